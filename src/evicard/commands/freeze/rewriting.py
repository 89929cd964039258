"""The changes that freezing makes to a post: its markers and links lead to the edition, and it gets the notice."""

from collections.abc import Collection, Iterator, Mapping

from msgspec.structs import replace

from evicard.base.findings import CheckFailed
from evicard.base.outputs import edition_folder, edition_of, png_path
from evicard.editions.citations import ScannedPost
from evicard.editions.manifest import Edition
from evicard.pipeline.card import BuiltCard
from evicard.pipeline.project import ProjectBuild
from evicard.pipeline.published import EarlierBuilds
from evicard.posts import figures, fill
from evicard.posts.addresses import split_address, with_addresses
from evicard.posts.document import Edit, apply_edits
from evicard.posts.markers import CARD, EDITION, INDEX
from evicard.posts.scanner import scan


def refilled(
    post: ScannedPost, earlier: Edition | None, cards: Mapping[str, BuiltCard], digest: str, built: ProjectBuild
) -> bytes:
    """The post, filled from the `cards` of the edition `digest`. Its notice is left empty."""
    frozen = set(earlier.manifest.citations) if earlier else set()
    own = earlier.digest if earlier else ""
    # What the earlier edition wrote is emptied first, since this release may no longer know it for evicard's.
    written = [one for one in post.markers if one.kind in (CARD, INDEX) and post.citation(one, own) in frozen]
    edits = [Edit(one.opening.end, one.closing.start, b"") for one in written + post.edition_markers]
    builds = EarlierBuilds(built.root)

    def published(card: str) -> Iterator[Collection[str]]:
        yield {one.text for one in frozen if one.name.rpartition(".")[0] == card}
        yield from builds.texts(card)

    # All cards are offered, so that a misspelt name gets its suggestion.
    summaries = {summary.name: summary for summary in built.result.summaries}
    summaries |= {name: card.summary() for name, card in cards.items()}
    settings = replace(built.settings, base_url=edition_folder(digest))
    emptied = apply_edits(post.document.content, edits)
    filled = fill(post.path, emptied, summaries, settings, unbound=False, published=published)
    if filled.errors:
        # Emptying has moved the lines, so they are counted in the post as it is.
        as_it_is = fill(post.path, post.document.content, summaries, settings, unbound=False, published=published)
        lines = {error.message: error.line for error in as_it_is.errors}
        raise CheckFailed.of(replace(error, line=lines.get(error.message)) for error in filled.errors)
    return _relinked(post, filled.content, own, cards, digest)


def _relinked(post: ScannedPost, content: bytes, own: str, cards: Mapping[str, BuiltCard], digest: str) -> bytes:
    """Points the author's own links and images of cards at the edition `digest`. `own` is the one that it corrects."""
    files = {name for card in cards.values() for name in card.files}
    files |= set(map(png_path, files))

    def new_address(address: str) -> str:
        name = post.links.card_file(address) or ""
        if own and edition_of(name) == own:
            name = name.removeprefix(f"{edition_folder(own)}/")
        if name not in files:
            return address
        return post.links.address(f"{edition_folder(digest)}/{name}") + split_address(address)[1]

    return with_addresses(scan(content), new_address)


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
