"""Arranges findings for a reader of text, so that each cause is said once. JSON and annotations keep every finding."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from evicard.base.findings import LIST_CHANGES, REBUILD, Finding, OutdatedDrawing, ValueChange, VerdictChange
from evicard.base.text import plural

_VALUES_IN_A_FINDING = 5
_VALUES_IN_NOTES = 10


class Entry(NamedTuple):
    lead: Finding
    also: Sequence[str] = ()
    """What else has the same cause and the same fix."""


def arranged(findings: Sequence[Finding]) -> list[Entry]:
    """One entry for all that a card's new values make stale. What `build` does not mend comes first."""
    groups: dict[object, list[Finding]] = {}
    for number, finding in enumerate(findings):
        if isinstance(finding, OutdatedDrawing):
            cause: object = finding.related[0].path, finding.rule, finding.fix
        elif isinstance(finding, ValueChange):
            cause = finding.path, finding.rule, finding.fix
        else:
            cause = number
        groups.setdefault(cause, []).append(finding)
    return sorted(map(_entry, groups.values()), key=lambda entry: entry.lead.fix == REBUILD)


def _entry(group: list[Finding]) -> Entry:
    verdicts = [one for one in group if isinstance(one, VerdictChange)]
    values = [one for one in group if type(one) is ValueChange]
    first, *others = [*verdicts, *values[:_VALUES_IN_A_FINDING]] or group[:1]
    also = [one.message for one in others]
    if unlisted := values[_VALUES_IN_A_FINDING:]:
        also.append(f"{plural(len(unlisted), 'more value')}, which `--format json` lists")
    if drawings := [str(one.path) for one in group if isinstance(one, OutdatedDrawing) and one is not first]:
        also.append(f"out of date: {', '.join(drawings)}")
    return Entry(first, also)


def shortened(notes: Sequence[Finding]) -> Iterator[Finding]:
    """The notes, with only the first of each card's changed values. No verdict is left out."""
    totals = Counter(note.path for note in notes if type(note) is ValueChange)
    seen = Counter[str | None]()
    for note in notes:
        if type(note) is not ValueChange:
            yield note
            continue
        seen[note.path] += 1
        if seen[note.path] <= _VALUES_IN_NOTES:
            yield note
        elif seen[note.path] == totals[note.path]:
            unlisted = plural(totals[note.path] - _VALUES_IN_NOTES, "more value")
            message = f"not listed: the changes of {unlisted} on this card"
            yield replace(note, message=message, fix=LIST_CHANGES, related=())
