"""What a command of the library returns."""

from collections.abc import Iterable
from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from evicard.base.findings import Finding

PARTIAL = "partial"
"""The rule of the notes in which `verify` says what it could not check."""
NOTHING = "(nothing)"


class PublishedChange(Struct, frozen=True, gc=False):
    """Something that a reader sees, or that guards it, as it was and as it is. None where it came or went."""

    kind: Literal["value", "verdict", "sentence", "card", "definition", "attempt", "edition"]
    name: str
    old: str | None
    new: str | None
    path: str
    line: int | None = None


def old_beside_new(name: str, old: str | None, new: str | None) -> str:
    """A change in one line. None is the side that has no such thing."""
    return f"{name}: {old or NOTHING} -> {new or NOTHING}"


class Report(Struct):
    """`findings` is what does not hold, and `notes` what is only worth knowing. Paths are relative to the root.

    After a dry run, `written`, `removed` and `pinned` say what would have happened.
    """

    findings: list[Finding] = []
    notes: list[Finding] = []
    cards: int = 0
    written: list[str] = []
    removed: list[str] = []
    pinned: list[str] = []
    changes: list[PublishedChange] = []
    """What `check` found changed since the git ref that it was given."""
    posts: list[str] = []
    """From `check`: the posts that it read."""
    unsearched: list[str] = []
    """From `check`: those of the posts whose unbound figures are allowed, and so were not looked for."""
    outdated: list[str] = []
    """From `check`: the captures whose inputs have changed, whether or not that is a finding."""
    failed: dict[str, int] = {}
    """From `capture` and `rerun`: each capture whose command failed, with the code that a shell would give for it."""
    undrawn: int = 0
    """How many of the `cards` have a definition with no blocks, and so an evidence file but no picture."""

    @property
    def ok(self) -> bool:
        return not self.findings

    @property
    def partial(self) -> bool:
        """Whether `verify` left something unchecked. The notes say what, and how to check it."""
        return any(note.rule == PARTIAL for note in self.notes)

    @property
    def exit_code(self) -> int:
        return 0 if self.ok else 1

    def add(self, findings: Iterable[Finding]) -> Self:
        for finding in findings:
            (self.notes if finding.level == "note" else self.findings).append(finding)
        return self


def as_notes(findings: Iterable[Finding]) -> list[Finding]:
    return [replace(finding, level="note") for finding in findings]
