"""The published values that a build replaces. Of a large batch, the first are listed and the rest are counted."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from evicard.base.findings import LIST_CHANGES, Finding
from evicard.base.outputs import definition_path, evidence_path, svg_path
from evicard.base.text import plural
from evicard.evidence.privacy import ClaimScanner
from evicard.pipeline.card import BuiltCard
from evicard.pipeline.changes import RULE, decoded_or_none, value_changes, without_private

LISTED_IN_A_BATCH = 40
"""So many verdicts are listed, and so many other values, so that no mass of figures hides a verdict that turned."""


class _Group(Struct):
    notes: list[Finding] = []
    count: int = 0


class ChangeLog(Struct):
    groups: dict[tuple[str, str], _Group] = {}
    """By the name of a batch, and `verdict` or `value`. The cards outside any batch share the empty name."""

    def add(self, stored: bytes, built: BuiltCard, scanner: ClaimScanner) -> None:
        """`stored` is the evidence file that `built` replaces."""
        if (old := decoded_or_none(stored)) is None or old.predicate.values == built.statement.predicate.values:
            return
        name = built.card.name
        batch = name.rpartition("/")[0] if built.statement.predicate.each else ""
        path = svg_path(name) if built.variants else evidence_path(name)
        for change in value_changes(without_private(old, scanner), built.statement):
            group = self.groups.setdefault((batch, "verdict" if change.is_verdict else "value"), _Group())
            group.count += 1
            if not batch or group.count <= LISTED_IN_A_BATCH:
                group.notes.append(replace(change.finding(RULE, path), related=(), level="note"))

    def extend(self, later: "ChangeLog") -> None:
        for (batch, kind), more in later.groups.items():
            group = self.groups.setdefault((batch, kind), _Group())
            group.count += more.count
            group.notes += more.notes
            if batch:
                del group.notes[LISTED_IN_A_BATCH:]

    def notes(self) -> Iterator[Finding]:
        """Verdicts come last, where they are still on the screen."""
        for batch, kind in sorted(self.groups):
            group = self.groups[batch, kind]
            yield from group.notes
            if unlisted := group.count - len(group.notes):
                message = f"not listed: the changes of {plural(unlisted, f'more {kind}')} in this batch"
                yield Finding(RULE, message, definition_path(batch), fix=LIST_CHANGES, level="note")
