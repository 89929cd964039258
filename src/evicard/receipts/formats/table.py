"""CSV and TSV as people and spreadsheets save them, read as a list of rows keyed by the header.

The delimiter is the one that gives the rows one width. A `sep=` line, titles above the header, blank rows, empty
columns, a repeated header, a row of units under it and a closing total are not data.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import islice
from typing import Any

from evicard.base import limits
from evicard.base.findings import EvidenceError, excerpt
from evicard.base.text import plural
from evicard.receipts.formats import cells
from evicard.receipts.formats.errors import duplicate_key

Row = tuple[int, list[str]]
"""A line number and its cells."""

_SEP_LINE = re.compile(r'"?sep=([^\r\n"])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_TOTAL_LABEL = re.compile(
    r"(?:(?:grand )?totals?|sum|summe|gesamt|all|overall|[합총소] ?계|총 ?합계?|전 ?체|계|合計|合计):?", re.IGNORECASE
)
_UNIT = re.compile(r"-?|\[[^\d\]]{1,12}\]|\([^\d)]{1,12}\)")
_SAMPLE_ROWS = 60


def parse(text: str, default_delimiter: str, decimal: str | None = None) -> list[dict[str, Any]]:
    if "\0" in text:
        raise EvidenceError("unreadable", "the file holds NUL characters", fix='for UTF-16 set encoding = "utf-16le"')
    csv.field_size_limit(limits.RECEIPT_BYTES)
    if declared := _SEP_LINE.match(text):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = _delimiter(text, default_delimiter)
    (line, header), *body = _from_header(list(_rows(text, delimiter)))
    body = [(number, row) for number, row in body if row != header]  # Files that were joined repeat their header.
    if len(header) > 1 and body and _is_row_of_units(body[0][1]):
        body = body[1:]
    columns = _columns(header, line, body)
    values = cells.read(list(columns.values()), [line for line, _ in body], delimiter, decimal)
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*values, strict=True)]
    return rows[:-1] if _ends_in_total(values) else rows


def _is_row_of_units(row: list[str]) -> bool:
    return all(_UNIT.fullmatch(cell) for cell in row)


def _ends_in_total(columns: list[list[Any]]) -> bool:
    """Whether the last row is labelled as the total and is the sum of the others. It would double every sum."""
    if len(columns[0]) < 2 or not any(_TOTAL_LABEL.fullmatch(str(column[-1])) for column in columns):
        return False
    figures = [[cell for cell in column if isinstance(cell, int | Decimal)] for column in columns if column[-1]]
    return any(len(column) > 1 and _adds_up(column[:-1], column[-1]) for column in figures)


def _adds_up(parts: list[int | Decimal], total: int | Decimal) -> bool:
    """Whether `total` is the sum. A spreadsheet sums before it rounds, so each part may be off by half a last place."""
    places = int(Decimal(total).as_tuple().exponent)
    slack = Decimal(len(parts)).scaleb(places) / 2 if places < 0 else Decimal(0)
    return -slack <= sum(parts) - total <= slack


def _rows(text: str, delimiter: str, strict: bool = True) -> Iterator[Row]:
    """The rows that are not blank, with their cells stripped."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict)
    try:
        for row in reader:
            if any(stripped := [cell.strip() for cell in row]):
                yield reader.line_num, stripped
    except csv.Error as error:
        fix = "close the quote, and double each quote inside a quoted cell"
        raise EvidenceError("unreadable", f"a quoted cell is broken: {error}", line=reader.line_num, fix=fix) from None


def _delimiter(text: str, default_delimiter: str) -> str:
    """The delimiter that gives most rows one width. The comma loses a tie, since numbers and names hold it too."""

    def agreeing_rows(delimiter: str) -> int:
        widths: Counter[int] = Counter()
        with suppress(EvidenceError):
            widths.update(len(row) for _, row in islice(_rows(text[: 2**20], delimiter, False), _SAMPLE_ROWS))
        most = max((count for width, count in widths.items() if width > 1), default=0)
        # Any delimiter but the default must split at least half of the rows alike.
        return most if 2 * most >= widths.total() or delimiter == default_delimiter else 0

    scores = {delimiter: agreeing_rows(delimiter) for delimiter in "\t;,|"}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else default_delimiter


def _from_header(rows: list[Row]) -> list[Row]:
    """The rows from the header on. Above it may stand titles, which have only a first cell, and `#` comments."""
    if not rows:
        raise EvidenceError("unreadable", "the file has no header row", fix="run the tool again")
    sample = [row for _, row in rows[:_SAMPLE_ROWS]]
    width = Counter(len(row) for row in reversed(sample)).most_common(1)[0][0]  # In a tie, the later rows win.
    has_several_columns = width > 1 and any(any(row[1:]) for row in sample)
    for start, (line, row) in enumerate(rows):
        is_title = has_several_columns and not any(row[1:])
        is_comment = row[0].startswith("#") and len(row) != width
        if is_title or is_comment:
            continue
        names = [cell for cell in row if cell]
        # Integers in the very first row may be names: years, or the 0, 1, 2 of pandas.
        may_be_names = start == 0 and all(name.isdigit() for name in names)
        if all(cells.is_number(name) for name in names) and not may_be_names:
            message = f"the header holds only numbers, such as {excerpt(max(row))}"
            raise EvidenceError("unreadable", message, line=line, fix="start with a row that names every column")
        return rows[start:]
    return rows


def _columns(header: list[str], header_line: int, body: list[Row]) -> dict[str, list[str]]:
    """The cells under each name. A row that does not fit the header is an error."""
    named = max(index for index, name in enumerate(header) if name) + 1
    for line, row in body:
        if len(row) < named or any(row[named:]):
            message = f"the row has {plural(len(row), 'cell')}, but the header on line {header_line} names {named}"
            fix = "keep one table a file, with a name for each column, and quote cells that hold the delimiter"
            raise EvidenceError("unreadable", message, line=line, fix=fix)
    columns: dict[str, list[str]] = {}
    for index, name in enumerate(header[:named]):
        column = [row[index] for _, row in body]
        if name in columns and (name or any(column)):
            raise duplicate_key(name, header_line)
        # pandas and R leave the header of the index column empty.
        if name or any(column):
            columns[name] = column
    return columns
