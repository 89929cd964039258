"""What every findings reader gives: the results, and whether the scan was complete."""

from dataclasses import dataclass
from typing import Any

from evicard.base.language import Sentence
from evicard.values.model import Source


@dataclass
class Scan:
    results: list[dict[str, Any]]
    sources: tuple[Source, ...]
    incomplete: Sentence | None = None
    """Why the scan may have missed something."""
    undecided: int = 0
    """How many of the results the tool left for a person to judge."""
    exits: tuple[int, ...] = (1,)
    """The exit codes by which the tool says that it found these results. Any other means that it failed."""


def result(level: str, rule: str | None, message: str | None, path: str | None, line: int | None) -> dict[str, Any]:
    """`level` is error, warning or note."""
    return {"level": level, "rule": rule, "message": message, "path": path, "line": line}
