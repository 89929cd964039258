"""Judges outdated captures: a finding where the inputs were named, or where a post speaks of the present."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from urllib.parse import unquote

from evicard.base.files import project_name
from evicard.base.findings import Finding, Related
from evicard.base.outputs import evidence_path, svg_path
from evicard.base.text import REMOVED
from evicard.definitions.settings import Post
from evicard.evidence.summary import Summary
from evicard.pipeline.outdated import Outdated
from evicard.pipeline.posts import FilledPost, named_files
from evicard.pipeline.project import ProjectBuild
from evicard.privacy import Scanner
from evicard.receipts.capture.inputs.comparison import PRIVATE_NAME
from evicard.receipts.store import shell_word

OUTDATED = "outdated"
_MOST_NAMED = 8


def outdated_findings(built: ProjectBuild, outdated: list[Outdated]) -> Iterator[Finding]:
    """One finding, at its receipt, for each of the captures that may not be outdated."""
    # A card may read the copy of an attachment without the capture that made it.
    capture_of = {file: one.capture.path for one in outdated for file in one.capture.files}
    cards = {card.name: card for card in built.result.summaries if not capture_of.keys().isdisjoint(card.receipts)}
    places: dict[str, dict[str, Related]] = {}
    for post in _current_posts(built) if cards else ():
        for card, line in _citations(built, post, cards):
            for receipt in capture_of.keys() & cards[card].receipts:
                places.setdefault(capture_of[receipt], {}).setdefault(post.path, Related(post.path, line=line))
    for one in outdated:
        citing = tuple(places.get(one.capture.path, {}).values())
        if citing or one.named:
            message = _message(one, citing, built.builder.scanner)
            yield Finding(OUTDATED, message, one.capture.path, None, _ways_out(one), citing)


def _current_posts(built: ProjectBuild) -> Iterator[FilledPost]:
    """A README speaks of the present unless its entry says otherwise. A frozen post never does."""
    said: dict[str, bool] = {}
    for entry in built.settings.posts:
        if isinstance(entry, Post) and entry.current is not None:
            for path in named_files(built.root, entry.path, "posts", []):
                said[path] = said.get(path, False) or entry.current
    for post in built.posts:
        is_readme = post.path.rpartition("/")[2].casefold().startswith("readme")
        if said.get(post.path, is_readme) and not post.frozen:
            yield post


def _citations(built: ProjectBuild, post: FilledPost, cards: Mapping[str, Summary]) -> Iterator[tuple[str, int | None]]:
    """Each of the `cards` that the post shows, links to or takes a value from, with the line if that is known."""
    from evicard.posts.addresses import addresses, file_name, split_address
    from evicard.posts.markers import CARD, EDITION, INDEX, LITERAL, find_markers
    from evicard.posts.scanner import scan

    if post.filled.errors:  # It may not even be text, and `check` fails on it as it is.
        return
    document = scan(post.stored, post.path)
    for marker in find_markers(document, post.path)[0]:
        if marker.kind in (LITERAL, EDITION):
            continue
        names = [marker.name if marker.kind == CARD else marker.name.rpartition(".")[0]]
        if marker.kind == INDEX:
            names = [name for name in cards if name.rpartition("/")[0] == marker.name]
        yield from ((name, document.line(marker.opening.start)) for name in names if name in cards)

    card_of = {evidence_path(name): name for name in cards}
    card_of |= {svg_path(name, variant): name for name, card in cards.items() for variant in card.variants}
    base = (built.settings.base_url or "").rstrip("/") + "/"
    for address, offset in addresses(document):
        file = file_name(post.path, address)
        if file not in card_of and address.startswith(base):
            file = project_name(unquote(split_address(address.removeprefix(base))[0]))
        if file in card_of:
            yield card_of[file], document.line(offset)

    for name, definition in built.builder.inputs.definitions.items():
        if name in cards and any(project_name(phrase.post) == post.path for phrase in definition.card.phrase):
            yield name, None


def _message(outdated: Outdated, citing: tuple[Related, ...], scanner: Scanner) -> str:
    message = "the inputs have changed since this run"
    if citing:
        message = f"{citing[0].path} cites this run as current, but its inputs have changed since"
    if not outdated.changes:
        return f"{message}; which of them is not known here, since a capture does not list so many"
    parts = []
    shown = sorted(outdated.changes, key=lambda change: change.kind, reverse=True)[:_MOST_NAMED]
    for kind, changes in groupby(shown, key=lambda change: change.kind):
        names = (PRIVATE_NAME if any(scanner.kinds(change.name)) else change.name for change in changes)
        parts.append(f"{kind} {', '.join(names)}")
    if more := len(outdated.changes) - len(shown):
        parts.append(f"and {more:,} more")
    return f"{message}: {'; '.join(parts)}"


def _ways_out(outdated: Outdated) -> str:
    name = shell_word(outdated.capture.name)
    again = f"run `evicard rerun {name}`"
    if any(REMOVED in word for word in outdated.capture.argv):
        again = f"run `evicard capture {name} --update -- COMMAND...`"
    history = "capture it with --dated"
    if not outdated.named:
        history += ", freeze the post, or give it `current = false` in `posts`"
    return f"{again} and `evicard build`; or, if the run is history, {history}"
