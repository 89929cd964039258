"""JMH's `-rf json`. The score is a mean, and the samples are the measured iterations of all forks.

A benchmark that throws is not in the file at all.
"""

from decimal import Decimal
from typing import Any

from evicard.reports.benchmarks.runs import Result, benchmarks_of, computed_number
from evicard.reports.benchmarks.timing import Timing, are_rows_with, figure, figures_at, name_at, samples_at
from evicard.reports.document import Document
from evicard.values.arithmetic import divide, multiply, subtract, total
from evicard.values.inexact import square_root
from evicard.values.model import Value

_SETTINGS = ("threads", "jdkVersion", "vmName", "measurementBatchSize")


def read(document: Document) -> list[Timing] | None:
    if not are_rows_with(document.data, "benchmark", "mode", "primaryMetric"):
        return None
    return benchmarks_of("JMH", (_result(document, row, f"/{index}") for index, row in enumerate(document.data)))


def _result(document: Document, row: dict[str, Any], pointer: str) -> Result:
    name = name_at(document, row["benchmark"], f"{pointer}/benchmark")
    if isinstance(parameters := row.get("params"), dict) and parameters:
        listed = ", ".join(f"{key}={value}" for key, value in parameters.items())
        name = Value(f"{name.data} ({listed})", name.sources + document.at(f"{pointer}/params"))
    metric, place = row["primaryMetric"], f"{pointer}/primaryMetric"
    if not isinstance(metric, dict) or "score" not in metric or not isinstance(unit := metric.get("scoreUnit"), str):
        raise document.error(f"{place} has no score with a unit")
    context = {"mode": str(row["mode"]), "_unit": unit, "_arguments": str(row.get("jvmArgs"))}
    context |= {key: f"{key}={row[key]}" for key in _SETTINGS if key in row}
    if metric["score"] in ("NaN", "+INF", "-INF"):
        return Result(name, unit=unit, status="failed", context=context)
    stated = figures_at(document, metric, unit, place, mean="score")
    forks = metric.get("rawData") or []
    if not isinstance(forks, list):
        raise document.error(f"{place}/rawData is not a list")
    samples = [
        sample for at, fork in enumerate(forks) for sample in samples_at(document, fork, unit, f"{place}/rawData/{at}")
    ]
    if not samples:
        percentiles = {"min": "0.0", "median": "50.0", "max": "100.0"}
        stated |= figures_at(
            document, metric.get("scorePercentiles", {}), unit, f"{place}/scorePercentiles", **percentiles
        )
        stated |= _of_histogram(document, metric.get("rawDataHistogram", []), unit, f"{place}/rawDataHistogram")
    return Result(name, stated, samples, unit, context=context)


def _of_histogram(document: Document, forks: Any, unit: str, pointer: str) -> dict[str, Value]:
    """`runs` and `stddev` in sample mode, where each iteration lists its times with how often each was seen."""
    shape = list[list[list[tuple[Any, int]]]]
    bins = [each for fork in document.validated(shape, "JMH", forks or []) for iteration in fork for each in iteration]
    if not all(isinstance(time, int | Decimal) and not isinstance(time, bool) and seen >= 0 for time, seen in bins):
        raise document.error(f"{pointer} is not a histogram")
    runs, sources = sum(seen for _, seen in bins), document.at(pointer)
    if runs < 2:
        return {}
    plain_sum = total([multiply(time, seen) for time, seen in bins])
    squares = total([multiply(multiply(time, time), seen) for time, seen in bins])
    variance = divide(subtract(multiply(runs, squares), multiply(plain_sum, plain_sum)), runs * (runs - 1))
    return {"runs": Value(runs, sources), "stddev": figure(computed_number(square_root(variance)), unit, sources)}
