"""Google Benchmark's JSON and console table. The figure is the real time, and `metrics.cpu_time` the CPU time.

Repetitions are a benchmark's samples. The rows that sum them up are no benchmarks, and are read only in their absence.
"""

import re
from decimal import Decimal
from typing import Any, NamedTuple

from evicard.reports.benchmarks.runs import Result, benchmarks_of, numbered_lines
from evicard.reports.benchmarks.timing import NUMBER, Timing, are_rows_with, figure, figures_at, name_at
from evicard.reports.document import Document
from evicard.values.model import Value

_UNITS = ("ns", "us", "ms", "s")
_HEADER = re.compile(r"Benchmark ++Time ++CPU ++Iterations")
_ROW = re.compile(rf"(.*?\S) ++({NUMBER}) ([num]?s) ++({NUMBER}) [num]?s ++(\d{{1,30}})(?: .*)?")
_STOPPED = re.compile(r"(.*?\S) ++(ERROR OCCURRED|SKIPPED): '.*")
_SUMMARIES = ("mean", "median", "stddev")


class _Row(NamedTuple):
    result: Result
    statistic: str | None = None
    """Set for an aggregate."""
    runs: Any = None
    """For an aggregate, the number of repetitions."""


def read_json(document: Document) -> list[Timing] | None:
    rows = document.get("benchmarks")
    if not are_rows_with(rows, "name") or not any(row.keys() >= {"real_time", "cpu_time"} for row in rows):
        return None
    read = [_json_row(document, row, f"/benchmarks/{index}") for index, row in enumerate(rows)]
    # Before version 1.5, only its name marked an aggregate.
    is_marked = all(row.get("run_type") == "iteration" or "aggregate_name" in row for row in rows)
    return _benchmarks(read if is_marked else _aggregates_by_name(read)) or None


def _json_row(document: Document, row: dict[str, Any], pointer: str) -> _Row:
    name, unit = name_at(document, row["name"], f"{pointer}/name"), row.get("time_unit", "ns")
    if unit not in _UNITS:
        raise document.error(f"{pointer}/time_unit is not one of {', '.join(_UNITS)}")
    if row.get("error_occurred") or row.get("skipped"):  # Its times are written as 0.
        return _Row(Result(name, status="failed" if row.get("error_occurred") else "skipped"))
    times = figures_at(document, row, unit, pointer, real="real_time", cpu_time="cpu_time")
    result = Result(name, samples=[times.pop("real")] if "real" in times else [], metrics=times)
    if statistic := str(row.get("aggregate_name") or ""):
        result.name = Value(str(name.data).removesuffix(f"_{statistic}"), name.sources)
        return _Row(result, statistic, row.get("repetitions") or row.get("iterations"))
    if row.get("run_type") == "iteration" and not result.samples:
        raise document.error(f"{pointer} has no real_time")
    return _Row(result)


def read_text(document: Document) -> list[Timing] | None:
    rows: list[_Row] = []
    has_header = False
    for line, sources in numbered_lines(document):
        if not has_header:
            has_header = bool(_HEADER.match(line))
        elif stopped := _STOPPED.fullmatch(line):
            name = Value(stopped[1], sources)
            rows.append(_Row(Result(name, status="skipped" if stopped[2] == "SKIPPED" else "failed")))
        elif row := _ROW.fullmatch(line):
            real, cpu = (figure(Decimal(number), row[3], sources) for number in (row[2], row[4]))
            result = Result(Value(row[1], sources), samples=[real], metrics={"cpu_time": cpu})
            rows.append(_Row(result, runs=int(row[5])))
    return _benchmarks(_aggregates_by_name(rows)) or None


def _aggregates_by_name(rows: list[_Row]) -> list[_Row]:
    """Tells the aggregates where only their names do. A benchmark may be called `BM_mean`, but has no `BM_stddev`."""
    names = [str(row.result.name.data).rpartition("_") for row in rows]
    summed_up = {base for base, _, suffix in names if suffix == "stddev"}
    summed_up &= {base for base, _, suffix in names if suffix == "mean"}
    told: list[_Row] = []
    for row, (base, _, suffix) in zip(rows, names, strict=True):
        # A statistic that the program adds, such as `max`, follows the others and counts the same repetitions.
        above = told[-1] if told else row
        is_added = above.statistic and (above.result.name.data, above.runs) == (base, row.runs)
        is_complexity = row.result.status == "measured" and not row.result.samples
        if not row.statistic and (is_complexity or (base in summed_up and (suffix in _SUMMARIES or is_added))):
            row.result.name = Value(base, row.result.name.sources)
            row = row._replace(statistic=suffix)
        told.append(row)
    return told


def _benchmarks(rows: list[_Row]) -> list[Timing]:
    repeated = {result.name.data for result, statistic, _ in rows if not statistic}
    results: list[Result] = []
    summaries: dict[str, Result] = {}
    for result, statistic, repetitions in rows:
        name = result.name.data
        if not statistic:
            results.append(result)
        elif statistic in _SUMMARIES and result.samples and name not in repeated:
            if name not in summaries or statistic in summaries[name].stated:
                summaries[name] = Result(result.name)
                results.append(summaries[name])
            summary = summaries[name]
            summary.stated[statistic] = result.samples[0]
            if statistic == "mean":
                summary.metrics = result.metrics
                if type(repetitions) is int:
                    summary.stated["runs"] = Value(repetitions, result.name.sources)
    return benchmarks_of("Google Benchmark", results)
