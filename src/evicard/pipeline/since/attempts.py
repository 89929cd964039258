"""Whether each attempt of a commit is still pinned as it was. A chain alone cannot show that its last link is gone."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from posixpath import basename, dirname, normpath
from typing import Any

import msgspec
from jinja2 import nodes

from evicard.base.conflicts import sides
from evicard.base.files import project_name
from evicard.base.findings import EvicardError, UsageError
from evicard.base.report import PublishedChange, Report
from evicard.evidence.plan import LOOP
from evicard.evidence.statement import Statement
from evicard.pipeline.evaluate import EACH
from evicard.pipeline.since.revision import Revision
from evicard.receipts.capture.attempts import is_attempt
from evicard.receipts.globs import Tree, is_glob, literal
from evicard.receipts.pins import LOCK_FILE, Pins, parse_pins
from evicard.reports.functions import FUNCTIONS
from evicard.values.parsing import parse_text
from evicard.values.queries import free_names, resolve_call

_NUMBERED = re.compile(r"(.*/[0-9]+)(?:\.json|/[^/]+)")
"""An attempt of `capture --next`, or one of its attachments."""


def compare_attempts(revision: Revision, pins: Pins, shown: set[str], report: Report) -> None:
    """`shown` are the receipts that the commit's cards showed as attempts.

    The pins are compared, not the files, so that a receipt in Git LFS or out of git is guarded too.
    """
    old = _pins_at(revision)
    lost = [path for path, pin in old.items() if path not in pins or pins[path].sha256 != pin.sha256]
    attempts = (shown & set(lost)) | _captured_attempts(revision, lost)
    moves = _moved_folders(old, pins, {dirname(path) for path in attempts})
    for folder, target in moves.items():
        report.changes.append(PublishedChange("attempt", "the folder of the attempts", folder, target, LOCK_FILE))
    for path in lost:
        is_attachment_of_lost = f"{dirname(path)}.json" in attempts
        if path in attempts and dirname(path) not in moves and not is_attachment_of_lost:
            message = f"the attempt was {'rewritten' if path in pins else 'dropped'} since {revision.ref}"
            report.add([revision.loss(message, path, "a correction belongs in a new attempt")])


def _pins_at(revision: Revision) -> Pins:
    content = (dict(revision.read([LOCK_FILE]))[LOCK_FILE] or b"").removeprefix(codecs.BOM_UTF8)
    try:
        listed = [pin for side in sides(content) for pin in parse_pins(side)]
    except EvicardError as error:
        message = f"the pins of {revision.ref} cannot be read: {error.findings[0].message}"
        raise UsageError("lock", message, LOCK_FILE, fix="compare with another commit") from None
    return {pin.path: pin for pin in listed}


def _captured_attempts(revision: Revision, paths: list[str]) -> set[str]:
    """Those of the paths that belong to a capture which names its predecessor, whether or not a card shows it."""
    owners = {path: f"{found[1]}.json" for path in paths if (found := _NUMBERED.fullmatch(path))}
    attempts = set()
    for path, content in revision.read(set(owners.values())):
        with suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            if is_attempt(msgspec.json.decode(content or b"")):
                attempts.add(path)
    return {path for path, owner in owners.items() if owner in attempts}


def _moved_folders(old: Pins, new: Pins, folders: set[str]) -> dict[str, str]:
    """The new name of each folder whose receipts all went, as they were, to one new folder. Nothing is lost there."""
    before, after = _by_folder(old), _by_folder(new)
    fresh = {folder: files for folder, files in after.items() if folder not in before}
    moves = {}
    for folder in sorted(folders - after.keys()):
        if targets := [target for target, files in fresh.items() if before[folder] <= files]:
            moves[folder] = targets[0]
    return moves


def _by_folder(pins: Pins) -> dict[str, set[tuple[str, str]]]:
    folders: dict[str, set[tuple[str, str]]] = {}
    for path, pin in pins.items():
        folders.setdefault(dirname(path), set()).add((basename(path), pin.sha256))
    return folders


def attempts_behind(card: Statement) -> Iterator[str]:
    """The receipts that a card passes to `chain`, or whose glob its lineage repeats over."""
    subjects = Tree(None, [subject.name for subject in card.subject])
    for pattern in _attempt_patterns(msgspec.json.encode(card.predicate.definition)):
        yield from subjects.match(normpath(project_name(pattern).replace(EACH, literal(card.predicate.each or ""))))


class _Entry(msgspec.Struct):
    path: str


class _Block(msgspec.Struct):
    type: str
    items: list[Any] = []


class _Definition(msgspec.Struct):
    """The parts of a stored definition that every release has."""

    receipts: dict[str, str | _Entry] = {}
    values: dict[str, Any] = {}
    block: list[_Block] = []


@lru_cache(maxsize=64)
def _attempt_patterns(encoded: bytes) -> list[str]:
    """The definition comes as JSON, so that the cards of a batch share one answer."""
    try:
        definition = msgspec.json.decode(encoded, type=_Definition)
    except msgspec.ValidationError:
        return []
    paths = {name: entry if isinstance(entry, str) else entry.path for name, entry in definition.receipts.items()}
    chained: set[str] = set()
    for hole in _holes(msgspec.json.decode(encoded)):
        for call in (hole, *hole.find_all((nodes.Call, nodes.Filter))):
            with suppress(UsageError):
                if isinstance(call, nodes.Call | nodes.Filter):
                    function, arguments = resolve_call(call, FUNCTIONS)
                    if function is FUNCTIONS["chain"]:
                        chained |= _names_behind(arguments["receipts"], definition)
    items = [item for block in definition.block if block.type == "lineage" for item in block.items]
    loops = [{"each": item.get("each")} for item in items if isinstance(item, dict)]
    repeated = {name for hole in _holes(loops) for name in _names_behind(hole, definition)}
    # One file that lists all the attempts has to change as they grow.
    return [path for name, path in paths.items() if name in chained or (name in repeated and is_glob(path))]


def _holes(data: Any, key: str = "") -> Iterator[nodes.Expr]:
    """The expressions anywhere in a part of a definition."""
    if isinstance(data, dict):
        for name, member in data.items():
            yield from _holes(member, name)
    elif isinstance(data, list):
        for element in data:
            yield from _holes(element)
    elif isinstance(data, str):
        loop = LOOP.fullmatch(data) if key == "each" else None
        with suppress(UsageError):
            yield from parse_text("{{ " + loop[2] + " }}" if loop else data)


def _names_behind(node: nodes.Expr, definition: _Definition) -> set[str]:
    """The names that an expression reads, directly or through `[values]`."""
    names: set[str] = set()
    pending = [node]
    while pending:
        with suppress(UsageError):
            for name in free_names(pending.pop(), FUNCTIONS) - names:
                names.add(name)
                pending += _holes(definition.values.get(name))
    return names
