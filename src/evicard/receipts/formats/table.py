"""CSV and TSV as people, spreadsheets, pandas and R save them, read as a list of rows keyed by the header.

The delimiter is the one that gives the rows one width. A `sep=` line, titles above the header, a repeated header and
a row of units under it are not data. Every other row that holds something is kept, a total too.
"""

import csv
import io
import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, chain, compress, islice
from typing import TYPE_CHECKING

from evicard.base import limits
from evicard.base.findings import EvidenceError
from evicard.base.text import plural
from evicard.receipts.formats import cells, header, totals
from evicard.receipts.formats.column import Column
from evicard.receipts.formats.empty_rows import has_row_labels, may_have_empty_record, settle_empty_rows
from evicard.receipts.formats.errors import duplicate_key
from evicard.receipts.formats.header import SAMPLE_ROWS, Layout, Row
from evicard.receipts.formats.options import EmptyRows, TableOptions, Total
from evicard.receipts.formats.rows import Rows, TableRows

if TYPE_CHECKING:
    from _csv import Reader

_SEP_LINE = re.compile(r'"?sep=([^\r\n"])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_QUOTED_NAMES = re.compile(r'"[^"\r\n]*"(?:[ \t,;]"[^"\r\n]*")*\r?\n"')
"""How R's `write.table` starts a file: the quoted names of the columns, and then the quoted name of the first row."""
_SPACED_NAMES = re.compile(r'"[^"\r\n]*"(?: "[^"\r\n]*")+\r?\n|"[^"\r\n]*"\r?\n"[^"\r\n]*" \S')
_LINE_BREAK = re.compile(r"\r\n?|\n")
_JOINED_BOM = re.compile(r"(?<=[\r\n])\ufeff")
"""Files that were joined keep each one's byte order mark."""
_PIECE = re.compile(r"(?s:.{1,65536})[^\n]*\n?")
FIRST_ROWS = 4 * SAMPLE_ROWS
BATCH = 512


class Body:
    """The records below a header, by their columns."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.lines = array("I")
        """The line of each record."""
        self.columns = [Column() for _ in range(layout.width)]

    def add_columns(self, lines: Iterable[int], columns: Iterable[Sequence[str]]) -> None:
        self.lines.extend(lines)
        for column, more in zip(self.columns, columns, strict=False):
            column.add(more)

    def add_rows(self, rows: list[Row], empty_rows: EmptyRows | None) -> None:
        """A row that does not fit the header is an error."""
        records, width = settle_empty_rows(rows, len(self.layout.names), empty_rows), len(self.columns)
        for line, row in records:
            if len(row) < width or any(row[width:]):
                message = (
                    f"the row has {plural(len(row), 'cell')}, but the header on line {self.layout.line} names {width}"
                )
                fix = "keep one table a file, with a name for each column, and quote cells that hold the delimiter"
                raise EvidenceError("unreadable", message, line=line, fix=fix)
        for start in range(0, len(records), BATCH):
            lines, batch = zip(*records[start : start + BATCH], strict=True)
            self.add_columns(lines, zip(*batch, strict=False))


def parse(text: str, default_delimiter: str, decimal: str | None, options: TableOptions) -> tuple[Rows, list[Total]]:
    """The rows, and the marks of those that are or may be totals."""
    if "\0" in text:
        raise EvidenceError("unreadable", "the file holds NUL characters", fix='for UTF-16 set encoding = "utf-16le"')
    if "\ufeff" in text:
        text = _JOINED_BOM.sub("", text)
    csv.field_size_limit(limits.RECEIPT_BYTES)
    if declared := _SEP_LINE.match(text):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = _delimiter(text, default_delimiter)
    body = _read_long(text, delimiter, options) or _read_whole(text, delimiter, options)
    columns = _named(body.layout, body.columns)
    cells.read(columns, body.lines, delimiter, decimal)
    return TableRows(columns), totals.find(columns, body.lines, options.total)


def _read_whole(text: str, delimiter: str, options: TableOptions) -> Body:
    rows = list(_rows(text, delimiter))
    if options.header is not False and _has_row_names(rows, is_quoted=bool(_QUOTED_NAMES.match(text))):
        rows[0][1].insert(0, "")
    body = Body(header.split(rows, options.header))
    body.add_rows(body.layout.body, options.empty_rows)
    return body


def _read_long(text: str, delimiter: str, options: TableOptions) -> Body | None:
    """What `_read_whole` gives, without holding every row, if the first rows settle the layout.

    None for any other file, and for one with a fault: which fault is reported depends on all of its rows.
    """
    reader = _reader(text, delimiter)
    try:
        first = list(islice(_stripped(reader), FIRST_ROWS))
        if len(first) < FIRST_ROWS or _may_have_row_names(first):
            return None
        layout = header.split(first, options.header)
        if not _is_settled(layout, first):
            return None
        # Empty rows are skipped for now. If the whole table turns out to have no row labels, they are in doubt.
        body, empty_rows = Body(layout), options.empty_rows or "skip"
        body.add_rows(layout.body, empty_rows)
        has_empty_row = may_have_empty_record(layout.body)
        for lines, batch in _batches(reader):
            if columns := _plain_columns(batch, layout):
                body.add_columns(lines, columns)
                continue
            stripped = (list(map(str.strip, row)) for row in batch)
            rows = [(line, row) for line, row in zip(lines, stripped, strict=True) if row not in layout.head]
            body.add_rows(rows, empty_rows)
            has_empty_row |= may_have_empty_record(rows)
    except (EvidenceError, csv.Error):
        return None
    is_in_doubt = has_empty_row and options.empty_rows is None and not has_row_labels(body.columns)
    return None if is_in_doubt else body


def _batches(reader: "Reader") -> Iterator[tuple[Iterable[int], list[list[str]]]]:
    """The rest of the rows, without blank lines, and the line on which each ends."""
    last = reader.line_num
    while rows := list(islice(reader, BATCH)):
        lines: Sequence[int] = range(last + 1, reader.line_num + 1)
        if len(lines) > len(rows):  # A quoted cell holds a line break.
            ends = accumulate(1 + len(_LINE_BREAK.findall(",".join(row))) for row in rows)
            lines = [last + end for end in ends]
        last = reader.line_num
        if any(rows):
            yield (lines, rows) if all(rows) else (compress(lines, rows), list(filter(None, rows)))


def _is_settled(layout: Layout, first: list[Row]) -> bool:
    """Whether no later row can change the layout."""
    last = next(row for _, row in reversed(first) if any(row))
    is_past_titles = any(last[1:]) and not last[0].startswith("#") and layout.line <= first[-2 * SAMPLE_ROWS][0]
    return is_past_titles and layout.width > 1


def _plain_columns(rows: list[list[str]], layout: Layout) -> list[Sequence[str]] | None:
    """The rows' columns, if all are records of one length that fit the header. None is empty, or the header again."""
    try:
        columns: list[Sequence[str]] = list(zip(*rows, strict=True))
    except ValueError:
        return None
    if len(columns) < layout.width or any("".join(column).strip() for column in columns[layout.width :]):
        return None
    starts = list(map(str.strip, columns[0]))
    doubtful = {"", *(row[0] for row in layout.head)}
    if not doubtful.isdisjoint(starts):
        for row in compress(rows, map(doubtful.__contains__, starts)):
            if not any(stripped := list(map(str.strip, row))) or stripped in layout.head:
                return None
    return columns


def _reader(text: str, delimiter: str, strict: bool = True) -> "Reader":
    # A StringIO takes four bytes for each character, so it gets the text in pieces.
    lines = chain.from_iterable(io.StringIO(piece[0], newline="") for piece in _PIECE.finditer(text))
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _rows(text: str, delimiter: str, strict: bool = True) -> Iterator[Row]:
    return _stripped(_reader(text, delimiter, strict))


def _stripped(reader: "Reader") -> Iterator[Row]:
    """The rows with their cells stripped. A blank line has no cells at all."""
    try:
        for row in reader:
            yield reader.line_num, list(map(str.strip, row))
    except csv.Error as error:
        fix = "close the quote, and double each quote inside a quoted cell"
        raise EvidenceError("unreadable", f"a quoted cell is broken: {error}", line=reader.line_num, fix=fix) from None


def _sample(text: str, delimiter: str) -> list[list[str]]:
    """The first rows that hold something."""
    sample: list[list[str]] = []
    with suppress(EvidenceError):
        sample.extend(islice((row for _, row in _rows(text[: 2**18], delimiter, False) if any(row)), SAMPLE_ROWS))
    return sample


def _delimiter(text: str, default_delimiter: str) -> str:
    """The delimiter that gives most rows one width. The comma loses a tie, since numbers and names hold it too."""
    if _SPACED_NAMES.match(text):
        return " "
    samples = {delimiter: _sample(text, delimiter) for delimiter in "\t;,|" if delimiter in text}

    def agreeing_rows(delimiter: str) -> int:
        widths = Counter(map(len, samples[delimiter]))
        most = max((count for width, count in widths.items() if width > 1), default=0)
        # Any delimiter but the default must split at least half of the rows alike.
        return most if 2 * most >= widths.total() or delimiter == default_delimiter else 0

    scores = {delimiter: agreeing_rows(delimiter) for delimiter in samples}
    if not any(scores.values()):
        return default_delimiter
    best = max(scores, key=scores.__getitem__)
    return "\t" if best == "," and _is_one_column_of_numbers(samples[best]) else best


def _is_one_column_of_numbers(sample: list[list[str]]) -> bool:
    """Whether one name stands above cells such as `0,81`. A file of one column shows no other delimiter."""
    if len(sample[0]) > 1:
        return False
    is_value = [cells.is_number(cell) or cells.is_missing(cell) for cell in map(",".join, sample)]
    start = is_value.index(True) if True in is_value else 0
    return start > 0 and all(is_value[start:]) and len(sample[start - 1]) == 1


def _may_have_row_names(rows: list[Row]) -> bool:
    return len(rows) > 1 and any(rows[0][1]) and len(rows[1][1]) == len(rows[0][1]) + 1


def _has_row_names(rows: list[Row], is_quoted: bool) -> bool:
    """Whether each record starts with a name of its own for which the header has no cell, as R writes them."""
    if not _may_have_row_names(rows):
        return False
    width = len(rows[1][1])
    body = [row for _, row in rows[1:] if row]
    if any(len(row) != width for row in body) or not any(row[-1] for row in body):
        return False
    names = [row[0] for row in body]
    if all(name == str(number) for number, name in enumerate(names, 1)) and (
        is_quoted or (width > 2 and len(names) > 2)
    ):
        return True
    # A single name above a row of names is a title.
    is_record = width > 2 or cells.is_number(body[0][1]) or cells.is_missing(body[0][1])
    return is_quoted and is_record and len(set(names)) == len(names)


def _named(layout: Layout, texts: list[Column]) -> dict[str, Column]:
    """The cells under each name."""
    columns: dict[str, Column] = {}
    for index, (name, column) in enumerate(zip(layout.names, texts, strict=False)):
        if not name and not any(column.written()):
            continue
        # pandas and R leave the header of an index column empty, and pandas may write several.
        if not name and name in columns:
            name = f"column{index + 1}"
        if name in columns:
            raise duplicate_key(name, layout.line)
        columns[name] = column
    return columns
