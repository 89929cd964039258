"""`hyperfine --export-json`. With `--ignore-failure` it times commands that fail, which only their exit codes show."""

from typing import Any

from evicard.reports.benchmarks.timing import Timing, are_rows_with, samples_of, timing_of
from evicard.reports.document import Document
from evicard.values.model import Value


def read(document: Document) -> list[Timing] | None:
    results: Any = document.data["results"] if document.has("results") else None
    if not are_rows_with(results, "command", "mean"):
        return None
    timings = []
    for index, row in enumerate(results):
        pointer = f"/results/{index}"
        timing = timing_of(document, row["command"], f"{pointer}/command", row, pointer)
        exit_codes, times = row.get("exit_codes"), row.get("times")
        if isinstance(exit_codes, list) and exit_codes:
            ok = all(type(code) is int and code == 0 for code in exit_codes)
            timing["ok"] = Value(ok, document.at(f"{pointer}/exit_codes"))
        if isinstance(times, list):
            timing["runs"] = Value(len(times), document.at(f"{pointer}/times"))
            timing["samples"] = samples_of(document, times, f"{pointer}/times")
        timings.append(timing)
    return timings
