"""`vitest bench --outputJson`. Its times are in milliseconds, and a benchmark that threw has none."""

from typing import Any

from evicard.reports.benchmarks.runs import Result, benchmarks_of
from evicard.reports.benchmarks.timing import Timing, are_rows_with, count_at, figures_at, name_at, samples_at
from evicard.reports.document import Document

_KEYS = {"mean": "mean", "stddev": "sd", "median": "median", "min": "min", "max": "max"}


def read(document: Document) -> list[Timing] | None:
    files = document.get("files")
    if not are_rows_with(files, "filepath", "groups"):
        return None
    results = []
    for file_index, file in enumerate(files):
        groups = f"/files/{file_index}/groups"
        if file["groups"] != [] and not are_rows_with(file["groups"], "benchmarks"):
            raise document.error(f"{groups} is not a list of groups")
        for group_index, group in enumerate(file["groups"]):
            place = f"{groups}/{group_index}/benchmarks"
            if group["benchmarks"] != [] and not are_rows_with(group["benchmarks"], "name"):
                raise document.error(f"{place} is not a list of benchmarks")
            results += [_result(document, row, group, f"{place}/{at}") for at, row in enumerate(group["benchmarks"])]
    return benchmarks_of("Vitest", results)


def _result(document: Document, row: dict[str, Any], group: dict[str, Any], pointer: str) -> Result:
    name = name_at(document, row["name"], f"{pointer}/name")
    file, _, suite = str(group.get("fullName", "")).partition(" > ")
    context = {"file": file, "suite": suite, "_row": pointer}
    if row.get("mean") is None or row.get("error"):
        return Result(name, status="failed", context=context)
    stated = figures_at(document, row, "ms", pointer, **_KEYS)
    stated |= count_at(document, row.get("sampleCount"), f"{pointer}/sampleCount")
    samples = samples_at(document, row.get("samples") or [], "ms", f"{pointer}/samples")
    return Result(name, stated, samples, context=context)
