"""`hyperfine --export-json`. With `--ignore-failure` it times commands that fail, which only their exit codes show."""

from evicard.reports.benchmarks.timing import Timing, are_rows_with, in_seconds, name_at, samples_at, timing
from evicard.reports.document import Document
from evicard.values.model import Value


def read(document: Document) -> list[Timing] | None:
    results = document.get("results")
    if not are_rows_with(results, "command", "mean"):
        return None
    timings = []
    for index, row in enumerate(results):
        pointer = f"/results/{index}"
        stated = in_seconds(document, row, pointer) | {"ok": Value(None, document.at(pointer))}
        exit_codes, times = row.get("exit_codes"), row.get("times")
        if isinstance(exit_codes, list) and exit_codes:
            ok = all(type(code) is int and code == 0 for code in exit_codes)
            stated["ok"] = Value(ok, document.at(f"{pointer}/exit_codes"))
        if isinstance(times, list):
            sources = document.at(f"{pointer}/times")
            stated["runs"] = Value(len(times), sources)
            stated["samples"] = Value(samples_at(document, times, "s", f"{pointer}/times"), sources)
        name = name_at(document, row["command"], f"{pointer}/command")
        timings.append(timing("hyperfine", name, stated, status="failed" if stated["ok"].data is False else "measured"))
    return timings
