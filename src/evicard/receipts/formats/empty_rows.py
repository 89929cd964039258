"""Tells whether a table's empty row is a spacer, or a record whose values are all missing. Doubt is an error."""

from itertools import pairwise

from evicard.base.findings import EvidenceError
from evicard.receipts.formats import cells
from evicard.receipts.formats.column import Column
from evicard.receipts.formats.header import Row
from evicard.receipts.formats.options import EmptyRows


def settle_empty_rows(rows: list[Row], width: int, option: EmptyRows | None) -> list[Row]:
    """The rows with each empty row either dropped, as a spacer, or kept, as a record whose values are all missing."""
    filled = [row for row in rows if any(row[1])]
    if len(filled) == len(rows) or option == "skip":
        return filled
    if width == 1:
        # pandas writes a missing value as "". A spreadsheet leaves the line blank, as anyone may between two lines.
        last = max((line for line, row in rows if row), default=0)
        body = [row for row in rows if row[0] <= last]
        doubtful = [line for line, row in body if not row]
        if option is None and len(doubtful) >= len(body) - len(doubtful) > 1:
            return [row for row in body if row[1]]  # Every line is followed by a blank one.
    else:
        body = [row for row in rows if any(row[1]) or len(row[1]) > 1]
        doubtful = [line for line, row in body if not any(row)]
        if option is None and has_row_labels(_columns_of(filled)):
            return filled
    if doubtful and option is None:
        message = "the row is empty: it may be a spacer, or a record whose values are all missing"
        fix = 'for this receipt, set empty_rows = "skip", or "keep" to read it as GAP (`show --empty-rows`)'
        raise EvidenceError("unreadable", message, line=doubtful[0], fix=fix)
    return [(line, row if any(row) else [""] * width) for line, row in body]


def may_have_empty_record(rows: list[Row]) -> bool:
    """Whether a row has several cells, all of them empty. Among several columns, a blank line is always a spacer."""
    return any(len(row) > 1 and not any(row) for _, row in rows)


def has_row_labels(columns: list[Column]) -> bool:
    """Whether every record has a name, or a step in an unbroken series. A record of missing values would too."""
    if not columns or any(map(cells.has_only_words, columns)):
        return True
    steps = [int(cell) for cell in columns[0].written() if cell.isdecimal() and len(cell) < 20]
    strides = {after - before for before, after in pairwise(steps)}
    return len(steps) == len(columns[0]) > 2 and len(strides) == 1 and strides != {0}


def _columns_of(rows: list[Row]) -> list[Column]:
    return [Column(written) for written in zip(*(row for _, row in rows), strict=False)]
