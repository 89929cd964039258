"""Judges outdated captures: a finding where the inputs were named, or where a post speaks of the present."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import groupby
from urllib.parse import unquote

from evicard.base.files import Root, project_name
from evicard.base.findings import Finding, Related, UsageError
from evicard.base.outputs import EVIDENCE_SUFFIX, card_name, evidence_path, svg_path
from evicard.base.text import REMOVED
from evicard.definitions.settings import Post
from evicard.evidence import statement
from evicard.pipeline.outdated import Outdated
from evicard.pipeline.outputs import stored
from evicard.pipeline.posts import named_files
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
    places: dict[str, dict[str, Related]] = {}
    receipts_of = cache(partial(_receipts_of, built.root))
    for path, cited in _current_posts(built) if outdated else ():
        for card, line in sorted(cited.items(), key=lambda citation: citation[1]):
            for receipt in capture_of.keys() & receipts_of(card):
                places.setdefault(capture_of[receipt], {}).setdefault(path, Related(path, line=line))
    for one in outdated:
        citing = tuple(places.get(one.capture.path, {}).values())
        if citing or one.named:
            message = _message(one, citing, built.builder.scanner)
            yield Finding(OUTDATED, message, one.capture.path, None, _ways_out(one), citing)


def _receipts_of(root: Root, card: str) -> list[str]:
    """By the card's stored evidence file. If that is missing or stale, `check` fails on it already."""
    path = evidence_path(card)
    with suppress(UsageError):
        return [subject.name for subject in statement.decode(stored(root, path) or b"", path).subject]
    return []


def _current_posts(built: ProjectBuild) -> Iterator[tuple[str, dict[str, int]]]:
    """Each post that speaks of the present, with the cards that it cites and their lines.

    A README does so unless its entry says otherwise. A frozen post never does.
    """
    said: dict[str, bool] = {}
    for entry in built.settings.posts:
        if isinstance(entry, Post) and entry.current is not None:
            for path in named_files(built.root, entry.path, "posts", []):
                said[path] = said.get(path, False) or entry.current
    for post in built.posts:
        # A post with errors may not even be text, and `check` fails on it as it is.
        if said.get(post.path, _is_readme(post.path)) and not (post.frozen or post.filled.errors):
            yield post.path, _linked_cards(built, post.path, post.stored) | post.filled.cited
    # A README can show a card as a plain image without being listed as a post.
    listed = {post.path for post in built.posts}
    for path in sorted(filter(_is_readme, built.root.entries("").keys() - listed)):
        with suppress(OSError):
            yield path, _linked_cards(built, path, built.root.read(path).decode(errors="replace").encode())


def _is_readme(path: str) -> bool:
    return path.rpartition("/")[2].casefold().startswith("readme")


def _linked_cards(built: ProjectBuild, path: str, content: bytes) -> dict[str, int]:
    """Each card whose files the post shows or links to, with the first such line."""
    from evicard.posts.addresses import addresses, file_name, split_address
    from evicard.posts.scanner import scan

    evidence_files = (file for file in built.result.outputs if file.endswith(EVIDENCE_SUFFIX))
    card_of = {file: card_name(file) for file in evidence_files}
    card_of |= {svg_path(name, variant): name for name in card_of.values() for variant in built.builder.variants}
    base = (built.settings.base_url or "").rstrip("/") + "/"
    document = scan(content, path)
    lines: dict[str, int] = {}
    for address, offset in addresses(document):
        file = file_name(path, address)
        if file not in card_of and address.startswith(base):
            file = project_name(unquote(split_address(address.removeprefix(base))[0]))
        if file in card_of:
            lines.setdefault(card_of[file], document.line(offset))
    return lines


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
