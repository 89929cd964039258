"""pytest-benchmark's JSON. It saves a benchmark only if the function returned, so every entry is `ok`."""

from collections import Counter

from evicard.reports.benchmarks.timing import Timing, are_rows_with, count_at, in_seconds, name_at, samples_at, timing
from evicard.reports.document import Document
from evicard.values.model import Value


def read(document: Document) -> list[Timing] | None:
    rows = document.get("benchmarks")
    is_empty_run = rows == [] and document.has("machine_info")
    if not are_rows_with(rows, "name", "stats") and not is_empty_run:
        return None
    uses = Counter(str(row["name"]) for row in rows)
    timings = []
    for index, row in enumerate(rows):
        pointer = f"/benchmarks/{index}"
        # Tests in different files or classes may share a name.
        key = "fullname" if uses[str(row["name"])] > 1 and "fullname" in row else "name"
        stated = in_seconds(document, row["stats"], f"{pointer}/stats") | {"ok": Value(True, document.at(pointer))}
        stated |= count_at(document, row["stats"].get("rounds"), f"{pointer}/stats/rounds")
        # `--benchmark-save` alone leaves the samples out. People also cut the list short, with "..." for the rest.
        samples = row["stats"].get("data")
        if isinstance(samples, list) and not any(isinstance(sample, str) and "..." in sample for sample in samples):
            place = f"{pointer}/stats/data"
            stated["samples"] = Value(samples_at(document, samples, "s", place), document.at(place))
        timings.append(timing("pytest-benchmark", name_at(document, row[key], f"{pointer}/{key}"), stated))
    return timings
