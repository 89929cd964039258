"""One finding type feeds every report format; an exception carries findings and the exit code they earn."""

from collections.abc import Iterable
from typing import ClassVar, Literal, Self

from msgspec import Struct
from msgspec.structs import replace

REBUILD = "run `evicard build`"
"""The fix of a finding that a build mends. The preview knows such findings by it."""


class Related(Struct, frozen=True, omit_defaults=True):
    """A second place that explains a finding, such as the receipt field behind a stale number."""

    path: str
    pointer: str | None = None
    line: int | None = None


class Finding(Struct, frozen=True):
    """Something that does not hold: where, what was expected and found, and the fix. A note fails nothing."""

    rule: str
    message: str
    path: str | None = None
    line: int | None = None
    fix: str | None = None
    related: tuple[Related, ...] = ()
    level: Literal["error", "note"] = "error"

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}: " if self.line else f"{self.path}: " if self.path else ""
        return f"{place}{self.message} [{self.rule}]"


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
        error = cls("", "")
        error.findings = list(findings)
        return error

    def at(self, path: str, line: int | None = None) -> Self:
        """Give a place to the findings that have none, and relate it to those that name another file."""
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
    """Advice for a misspelt name: the closest known ones, else the first few."""
    from difflib import get_close_matches

    by_folded = {name.casefold(): name for name in known}
    if close := get_close_matches(word.casefold()[:200], list(by_folded)[:5000], n=3):
        return "did you mean " + " or ".join(f"'{by_folded[name]}'" for name in close) + "?"
    names = [name[:40] for name in by_folded.values()]
    return f"{otherwise}: {', '.join(names[:16]) or 'none'}{', ...' * (len(names) > 16)}"


def excerpt(text: str, most: int = 60) -> str:
    """Text in quotes, short enough for one line of a message."""
    text = " ".join(text.split())
    return f"'{text}'" if len(text) <= most else f"'{text[: most - 3]}...'"
