"""BenchmarkDotNet's JSON, brief or full. Its times are in nanoseconds, and a failed benchmark has no statistics."""

from typing import Any

from evicard.reports.benchmarks.runs import Result, benchmarks_of
from evicard.reports.benchmarks.timing import Timing, are_rows_with, count_at, figures_at, name_at, samples_at
from evicard.reports.document import Document
from evicard.values.model import Value

_KEYS = {"mean": "Mean", "stddev": "StandardDeviation", "median": "Median", "min": "Min", "max": "Max"}


def read(document: Document) -> list[Timing] | None:
    rows: Any = document.data["Benchmarks"] if document.has("Benchmarks", "HostEnvironmentInfo") else None
    if rows != [] and not are_rows_with(rows, "Method"):
        return None
    return benchmarks_of(
        "BenchmarkDotNet", (_result(document, row, f"/Benchmarks/{at}") for at, row in enumerate(rows))
    )


def _result(document: Document, row: dict[str, Any], pointer: str) -> Result:
    # `DisplayInfo` is `Type.Method: Job [parameters]`. Nothing else names the job, and no two rows are repeats.
    context = {"job": str(row.get("DisplayInfo") or "").partition(": ")[2].partition(" [")[0], "_row": pointer}
    name, statistics, place = _name(document, row, pointer), row.get("Statistics"), f"{pointer}/Statistics"
    if not statistics:
        return Result(name, status="failed", context=context)
    stated = figures_at(document, statistics, "ns", place, **_KEYS)
    if "mean" not in stated:
        raise document.error(f"{place} has no mean")
    stated |= count_at(document, statistics.get("N"), f"{place}/N")
    if statistics.get("N") == 1:
        stated.pop("stddev", None)  # It is written as 0.
    samples = samples_at(document, statistics.get("OriginalValues") or [], "ns", f"{place}/OriginalValues")
    memory = row.get("Memory") or {}
    metrics = figures_at(document, memory, "B/op", f"{pointer}/Memory", **{"B/op": "BytesAllocatedPerOperation"})
    return Result(name, stated, samples, context=context, metrics=metrics)


def _name(document: Document, row: dict[str, Any], pointer: str) -> Value:
    if row.get("FullName"):
        return name_at(document, row["FullName"], f"{pointer}/FullName")
    name = ".".join(str(row[key]) for key in ("Namespace", "Type", "Method") if row.get(key))
    return Value(f"{name}({row['Parameters']})" if row.get("Parameters") else name, document.at(pointer))
