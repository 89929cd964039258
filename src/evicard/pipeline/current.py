"""Judges outdated captures: a finding where the inputs were named, or where a post speaks of the present."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import groupby

from evicard.base.files import Root
from evicard.base.findings import Finding, Related, UsageError
from evicard.base.outputs import evidence_path
from evicard.evidence import statement
from evicard.pipeline.outdated import Outdated
from evicard.pipeline.outputs import stored
from evicard.pipeline.posts import FilledPost, named_files
from evicard.pipeline.project import ProjectBuild
from evicard.privacy import Scanner
from evicard.receipts.capture.inputs.comparison import PRIVATE_NAME
from evicard.receipts.capture.recorded import left_unwritten
from evicard.receipts.store import shell_word

OUTDATED = "outdated"
_MOST_NAMED = 8


def outdated_findings(built: ProjectBuild, outdated: list[Outdated]) -> Iterator[Finding]:
    """One finding, at its receipt, for each of the captures that may not be outdated."""
    # A card may read what a run wrote without reading its capture.
    capture_of = {file: one.capture.path for one in outdated for file in one.receipts}
    places: dict[str, dict[str, Related]] = {}
    receipts_of = cache(partial(_receipts_of, built.root))
    for post in _current_posts(built) if outdated else ():
        for line, receipts in _citations(built, post, receipts_of):
            for receipt in capture_of.keys() & receipts:
                places.setdefault(capture_of[receipt], {}).setdefault(post.path, Related(post.path, line=line))
    for one in outdated:
        citing = tuple(places.get(one.capture.path, {}).values())
        if citing or one.capture.named_inputs:
            message = _message(one, citing, built.builder.scanner)
            yield Finding(OUTDATED, message, one.capture.path, None, _ways_out(one), citing)


def _citations(
    built: ProjectBuild, post: FilledPost, receipts_of: Callable[[str], list[str]]
) -> Iterator[tuple[int, list[str]]]:
    """Lines of the post, with the receipts behind them: first each value's own, then those of each card as a whole."""
    for line, claim in sorted(post.filled.reads, key=lambda read: read[0]):
        yield line, [source.receipt for source in claim.sources]
    cited = (built.copies.copied_cards(post.path) if built.copies else {}) | post.filled.cited
    for card, line in sorted(cited.items(), key=lambda citation: citation[1]):
        yield line, receipts_of(card)


def _receipts_of(root: Root, card: str) -> list[str]:
    """By the card's stored evidence file. If that is missing or stale, `check` fails on it already."""
    path = evidence_path(card)
    with suppress(UsageError):
        return [subject.name for subject in statement.decode(stored(root, path) or b"", path).subject]
    return []


def _current_posts(built: ProjectBuild) -> Iterator[FilledPost]:
    """Each post that speaks of the present.

    A README does so unless its entry says otherwise. A frozen post never does.
    """
    said: dict[str, bool] = {}
    for entry in built.settings.listed_posts():
        if entry.current is not None:
            for path in named_files(built.root, entry.path, "posts", []):
                said[path] = said.get(path, False) or entry.current
    for post in built.posts:
        if said.get(post.path, _is_readme(post.path)) and not post.frozen:
            yield post


def _is_readme(path: str) -> bool:
    return path.rpartition("/")[2].casefold().startswith("readme")


def _message(outdated: Outdated, citing: tuple[Related, ...], scanner: Scanner) -> str:
    if outdated.unwritten:
        return left_unwritten(outdated.unwritten)
    message = "the inputs have changed since this run"
    if citing:
        message = f"{citing[0].path} cites this run as current, but its inputs have changed since"
    if not outdated.changes:
        return f"{message}; the capture has too many inputs to record which ones changed"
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
    if outdated.capture.why_not_repeatable:
        again = f"run `evicard capture {name} --update -- COMMAND...`"
    history = "capture it with --dated"
    if not outdated.capture.named_inputs:
        history += ", freeze the post, or give it `current = false` in `posts`"
    return f"{again} and `evicard build`; or, if the run is history, {history}"
