"""`Finding`, which every report format prints, and the exceptions that carry findings and an exit code."""

from collections.abc import Iterable
from typing import ClassVar, Literal, Self

from msgspec import Struct
from msgspec.structs import replace

REBUILD = "run `evicard build`"
"""The fix of a finding that a build mends."""
LIST_CHANGES = "to list them all, run `evicard check --since HEAD` after the build"

_MAX_NAMES = 16


class Related(Struct, frozen=True, omit_defaults=True):
    """A second place that explains a finding, such as the receipt field behind a stale number."""

    path: str
    pointer: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        return f"{location(self.path, self.line)} {self.pointer or ''}".rstrip()


class Finding(Struct, frozen=True):
    """Something that does not hold: where, what was expected and found, and the fix. A note is only advice."""

    rule: str
    message: str
    path: str | None = None
    line: int | None = None
    fix: str | None = None
    related: tuple[Related, ...] = ()
    level: Literal["error", "note"] = "error"
    column: int | None = None
    """Counted in characters, from 1."""

    def __str__(self) -> str:
        text = f"{self.message} [{self.rule}]"
        return f"{location(self.path, self.line, self.column)}: {text}" if self.path else text


class ValueChange(Finding, frozen=True):
    """A card's value differs. Of many on one card, the text format lists the first and counts the rest."""


class VerdictChange(ValueChange, frozen=True):
    """A card's verdict differs. It is always listed."""


class OutdatedDrawing(Finding, frozen=True):
    """A drawing is stale only because its evidence file is, which is the first place in `related`."""


def location(path: str | None, line: int | None, column: int | None = None) -> str:
    """`path:line:column`, or as much of it as is known."""
    if not path:
        return ""
    if line and column:
        return f"{path}:{line}:{column}"
    return f"{path}:{line}" if line else path


class EvicardError(Exception):
    """The work could not be done. `findings` says why, and `exit_code` is what the command line returns."""

    exit_code: ClassVar[int]
    findings: list[Finding]

    def __init__(
        self, rule: str, message: str, path: str | None = None, line: int | None = None, fix: str | None = None
    ) -> None:
        super().__init__(rule, message)
        self.findings = [Finding(rule, message, path, line, fix)]

    @classmethod
    def of(cls, findings: Iterable[Finding]) -> Self:
        """An error that carries these findings."""
        error = cls("", "")
        error.findings = list(findings)
        return error

    def at(self, path: str, line: int | None = None) -> Self:
        """Sets this place on findings that have none, and adds it to `related` on those that name another file."""
        self.findings = [_placed(finding, path, line) for finding in self.findings]
        return self

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings))


def _placed(finding: Finding, path: str, line: int | None) -> Finding:
    if finding.path is None:
        return replace(finding, path=path, line=finding.line or line)
    if finding.path == path or any(place.path == path for place in finding.related):
        return finding
    return replace(finding, related=(*finding.related, Related(path, line=line)))


class CheckFailed(EvicardError):
    """A card may not be published as it is. The library's functions return these as plain findings."""

    exit_code = 1


class UsageError(EvicardError):
    """Wrong usage, settings, card definition or template."""

    exit_code = 2


class EvidenceError(EvicardError):
    """A receipt fails: its pin, its syntax, its schema, or what a card needs from it."""

    exit_code = 3


def did_you_mean(word: str, known: Iterable[str], otherwise: str = "known") -> str:
    """Advice for a misspelt name: the closest known ones, or else the first few under the heading `otherwise`."""
    from difflib import get_close_matches

    by_folded = {name.casefold(): name for name in known}
    # Both sides are cut, because a receipt may have a million keys, or one that is a megabyte long.
    if close := get_close_matches(word.casefold()[:200], list(by_folded)[:5000], n=3):
        return "did you mean " + " or ".join(f"'{by_folded[name]}'" for name in close) + "?"
    names = [name[:40] for name in by_folded.values()]
    if len(names) > _MAX_NAMES:
        names = [*names[:_MAX_NAMES], "..."]
    return f"{otherwise}: {', '.join(names) or 'none'}"


def excerpt(text: str, most: int = 60) -> str:
    """Text in quotes, short enough for one line of a message."""
    text = " ".join(text.split())
    return f"'{text}'" if len(text) <= most else f"'{text[: most - 3]}...'"
