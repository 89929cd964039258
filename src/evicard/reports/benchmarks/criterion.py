"""Criterion.rs: its console lines, which `cargo` finds in a log, and `cargo criterion --message-format=json`.

Its figure is the slope of a regression, or the mean where it sampled flat. The console does not say which, so there it
is an `estimate`. `low` and `high` are the ends of Criterion's own confidence interval.
"""

import re
from decimal import Decimal
from typing import Any

from evicard.reports.benchmarks.runs import Result, benchmarks_of
from evicard.reports.benchmarks.timing import NUMBER, Timing, figure, figures_at, name_at
from evicard.reports.document import Document
from evicard.values.model import Source, Value

_TIME = re.compile(r"time: ++\[" + " ".join([rf" *+({NUMBER}) ([^\s\]]++)"] * 3) + r"\]$")
_WARMING_UP = re.compile(r"Benchmarking (.*): Warming up for ")


class Console:
    """Reads a log line by line. A long name stands on the line above its times."""

    def __init__(self) -> None:
        self._above = ""
        self._started: Value | None = None
        self._unfinished: list[Value] = []

    def read(self, line: str, sources: tuple[Source, ...]) -> Result | None:
        above, self._above = self._above, line.strip() or self._above
        if started := _WARMING_UP.match(line):
            self._unfinished += [self._started] if self._started else []
            self._started = Value(started[1], sources)
        if not (times := _TIME.search(line)) or not (name := line[: times.start()].strip() or above):
            return None
        if self._started and not line[: times.start()].strip():
            name = self._started.data  # Standard error may have come between the name and the times.
        self._started = None
        low, value, high = (figure(Decimal(times[at]), times[at + 1], sources) for at in (1, 3, 5))
        stated = {"value": value, "low": low, "high": high}
        return Result(Value(name, sources), stated, unit=times[4], statistic="estimate")

    def unfinished(self) -> list[Result]:
        """The benchmarks that began and gave no times."""
        return [Result(name, status="failed") for name in (*self._unfinished, self._started) if name]


def read(document: Document) -> list[Timing] | None:
    results = [
        _result(document, record, f"/{index}" if isinstance(document.data, list) else "")
        for index, record in enumerate(document.records)
        if isinstance(record, dict) and record.get("reason") == "benchmark-complete"
    ]
    return benchmarks_of("cargo bench", results, centre="median") or None


def _result(document: Document, record: dict[str, Any], pointer: str) -> Result:
    unit = record.get("unit")
    if not isinstance(unit, str):
        raise document.error(f"{pointer}/unit is not a unit")
    ends = {"value": "estimate", "low": "lower_bound", "high": "upper_bound"}
    stated = figures_at(document, record.get("typical"), unit, f"{pointer}/typical", **ends)
    for key in ("mean", "median"):
        stated |= figures_at(document, record.get(key) or {}, unit, f"{pointer}/{key}", **{key: "estimate"})
    name = name_at(document, record.get("id"), f"{pointer}/id")
    return Result(name, stated, unit=unit, statistic="slope" if record.get("slope") else "mean")
