"""`hyperfine --export-csv`. It has no exit codes, so whether a command succeeded is GAP."""

from evicard.receipts import formats
from evicard.reports.benchmarks.timing import FIGURES, Timing, are_rows_with, timing_of
from evicard.reports.document import Document


def read(document: Document) -> list[Timing] | None:
    rows = document.data
    if document.text.startswith("command,mean,stddev,"):  # Printed by a captured command, or saved under another name.
        rows = formats.parse(document.text.encode(), "csv-decimal-point")
    if not are_rows_with(rows, "command", "user", "system", *FIGURES):
        return None
    return [
        timing_of(document, row["command"], f"/{index}/command", row, f"/{index}") for index, row in enumerate(rows)
    ]
