"""What every findings reader gives: the results, and why the scan cannot be trusted to have found them all."""

from dataclasses import dataclass
from typing import Any

from evicard.values.model import Source


@dataclass
class Scan:
    results: list[dict[str, Any]]
    sources: tuple[Source, ...]
    fault: str | None = None


def result(level: str, rule: str | None, message: str | None, path: str | None, line: int | None) -> dict[str, Any]:
    """`level` is error, warning or note."""
    return {"level": level, "rule": rule, "message": message, "path": path, "line": line}
