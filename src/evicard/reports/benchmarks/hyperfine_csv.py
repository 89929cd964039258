"""`hyperfine --export-csv`. It has no exit codes, so whether a command succeeded is GAP."""

from evicard.receipts import formats
from evicard.reports.benchmarks.timing import FIGURES, Timing, are_rows_with, in_seconds, name_at, timing
from evicard.reports.document import Document
from evicard.values.model import Value


def read(document: Document) -> list[Timing] | None:
    rows = document.data
    if document.text.startswith("command,mean,stddev,"):  # Printed by a captured command, or saved under another name.
        rows = formats.parse(document.text.encode(), "csv-decimal-point")
    if not are_rows_with(rows, "command", "user", "system", *FIGURES):
        return None
    timings = []
    for index, row in enumerate(rows):
        stated = in_seconds(document, row, f"/{index}") | {"ok": Value(None, document.at(f"/{index}"))}
        timings.append(timing("hyperfine", name_at(document, row["command"], f"/{index}/command"), stated))
    return timings
