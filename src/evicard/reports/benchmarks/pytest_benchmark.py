"""pytest-benchmark's JSON. It saves a benchmark only if the function returned, so every entry is `ok`."""

from collections import Counter
from typing import Any

from evicard.reports.benchmarks.timing import Timing, are_rows_with, samples_of, timing_of
from evicard.reports.document import Document
from evicard.values.model import Value


def read(document: Document) -> list[Timing] | None:
    rows: Any = document.data["benchmarks"] if document.has("benchmarks") else None
    is_empty_run = rows == [] and document.has("machine_info")
    if not are_rows_with(rows, "name", "stats") and not is_empty_run:
        return None
    uses = Counter(str(row["name"]) for row in rows)
    timings = []
    for index, row in enumerate(rows):
        pointer = f"/benchmarks/{index}"
        # Tests in different files or classes may share a name.
        key = "fullname" if uses[str(row["name"])] > 1 and "fullname" in row else "name"
        timing = timing_of(document, row[key], f"{pointer}/{key}", row["stats"], f"{pointer}/stats")
        timing["ok"] = Value(True, document.at(pointer))
        if type(rounds := row["stats"].get("rounds")) is int:
            timing["runs"] = Value(rounds, document.at(f"{pointer}/stats/rounds"))
        if isinstance(samples := row["stats"].get("data"), list):  # `--benchmark-save` alone leaves them out.
            timing["samples"] = samples_of(document, samples, f"{pointer}/stats/data")
        timings.append(timing)
    return timings
