"""The changes that freezing makes to a post: its markers and links lead to the edition, and it gets the notice."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from evicard.base.findings import CheckFailed, Finding
from evicard.base.outputs import edition_folder, edition_of, png_path
from evicard.editions.citations import ScannedPost
from evicard.editions.manifest import Edition
from evicard.editions.phrases import frozen_evidence, frozen_phrases
from evicard.evidence.phrases import with_earlier
from evicard.pipeline.card import BuiltCard
from evicard.pipeline.earlier_builds import EarlierBuilds
from evicard.pipeline.project import ProjectBuild
from evicard.posts import Filled, figures, fill
from evicard.posts.addresses import split_address, with_addresses
from evicard.posts.document import Edit, Ranges, apply_edits
from evicard.posts.markers import CARD, EDITION, EVIDENCE, INDEX
from evicard.posts.scanner import scan
from evicard.posts.stored_files import StoredFiles


def refilled(
    post: ScannedPost,
    earlier: Edition | None,
    cards: Mapping[str, BuiltCard],
    digest: str,
    built: ProjectBuild,
    literals: Sequence[str],
) -> tuple[bytes, list[Finding]]:
    """The post, filled from the `cards` of the edition `digest`, and what to reread in it. Its notice is left empty."""
    frozen = set(earlier.manifest.citations) if earlier else set()
    own = earlier.digest if earlier else ""
    # What the earlier edition wrote is emptied first, since this release may no longer know it for evicard's.
    written = [one for one in post.markers if one.kind in (CARD, EVIDENCE, INDEX) and post.citation(one, own) in frozen]
    edits = [Edit(one.opening.end, one.closing.start, b"") for one in written + post.edition_markers]
    builds = EarlierBuilds(built.root)

    def published(card: str) -> Iterator[Collection[str]]:
        yield {one.text for one in frozen if one.name.rpartition(".")[0] == card}
        yield from builds.texts(card)

    # All cards are offered, so that a misspelt name gets its suggestion.
    summaries = {summary.name: summary for summary in built.result.summaries}
    summaries |= {name: card.summary() for name, card in cards.items()}
    files = StoredFiles(built.root, earlier.folder if earlier else None)
    of_edition = frozen_phrases(built.root, earlier)
    phrases = [
        with_earlier(phrase, [old for old in of_edition if old.card == name])
        for name in cards
        for phrase in summaries[name].phrases
        if phrase.post == post.path
    ]
    fill_post = partial(
        fill,
        post.path,
        cards=summaries,
        settings=built.settings,
        unbound=False,
        published=published,
        phrases=phrases,
        literals=literals,
        files=files,
        last_built=partial(frozen_evidence, built.root, earlier),
    )
    filled = fill_post(_thawed(post, apply_edits(post.document.content, edits), own))
    # Emptying has moved the lines, so they are counted in the post as it is.
    thawed = _thawed(post, post.document.content, own)
    as_it_is = fill_post(thawed)
    if filled.errors:
        lines = {error.message: error.line for error in as_it_is.errors}
        raise CheckFailed.of(replace(error, line=lines.get(error.message)) for error in filled.errors)
    if of_edition and (loose := _left_unbound(post.path, thawed, fill_post(thawed, phrases=of_edition), as_it_is)):
        raise CheckFailed.of(loose)
    return _relinked(post, filled.content, files, cards, digest), as_it_is.reread


def _left_unbound(path: str, content: bytes, by_edition: Filled, today: Filled) -> list[Finding]:
    """The figures that only the earlier edition's phrases bind. They would stay as they are under the new notice."""
    document, bound = scan(content, path), Ranges(stretch[:2] for stretch in today.bound)
    holes = (stretch for stretch in by_edition.bound if stretch.kind == "hole")
    lines = {document.line(hole.start) for hole in holes if not bound.touch(hole.start, hole.end)}
    message = "a phrase that no definition has any more binds a figure here, so it cannot be corrected"
    fix = "put the [[phrase]] back, and run `evicard build`; or delete the figure from the post"
    return [Finding("phrase", message, path, line, fix) for line in sorted(lines)]


def _thawed(post: ScannedPost, content: bytes, own: str) -> bytes:
    """Points all that leads to the edition `own` at today's cards, so that it is filled as in any other post."""

    def new_address(address: str) -> str:
        name = post.links.card_file(address, own) or ""
        if edition_of(name) != own:
            return address
        return post.links.placement.address(name.removeprefix(f"{edition_folder(own)}/")) + split_address(address)[1]

    return with_addresses(scan(content, post.path), new_address)


def _relinked(
    post: ScannedPost, content: bytes, stored: StoredFiles, cards: Mapping[str, BuiltCard], digest: str
) -> bytes:
    """Points all that shows or links to the `cards` at the edition `digest`."""
    placement = post.links.placement
    files = {name for card in cards.values() for name in card.files}

    def new_address(address: str) -> str:
        path = placement.file_at(address) or ""
        name = stored.original_at(placement, path)
        if name not in files and path not in pictures:
            return address
        return placement.address(f"{edition_folder(digest)}/{name or path}") + split_address(address)[1]

    pictures = set(map(png_path, files))
    return with_addresses(scan(content, post.path), new_address)


def marked(post: ScannedPost, digest: str, notice: list[str]) -> bytes:
    """The post with the edition's marker, which is added at its end unless it has one."""
    content = post.document.content
    if post.edition_markers:
        opening, closing = post.edition_markers[0].opening, post.edition_markers[0].closing
        start, end, indent, before, after = opening.start, closing.end, opening.indent, "", ""
        newline = post.document.newline(start)
    else:
        start = end = len(content)
        indent, newline = b"", post.document.newline(0)
        before = newline if content.endswith((b"\n", b"\r")) else newline + newline
        after = newline
    inside = figures.join_lines(notice, indent, newline) if notice else ""
    return apply_edits(content, [Edit(start, end, f'{before}<div {EDITION}="{digest}">{inside}</div>{after}'.encode())])
