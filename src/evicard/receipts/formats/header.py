"""Finds a table's header: below titles and comments, over several rows as pandas writes it, or short as R does."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import TypeAlias

from msgspec import Struct

from evicard.base.findings import EvidenceError, excerpt
from evicard.receipts.formats import cells, column_names

Row: TypeAlias = tuple[int, list[str]]
"""A line number and its cells."""

SAMPLE_ROWS = 60
_UNIT = re.compile(
    r"\[[^\d\]]{1,12}\]|\([^\d)]{1,12}\)|[nuµμm]?s|sec|min|h|[kKMGT]i?B|B|bytes|%|[^\W\d]{1,6}/(?:s|sec|op)|초|건|개"
)
_OUTCOME = re.compile(r"pass(?:ed)?|fail(?:ed)?|ok|error|skip(?:ped)?|success|failure|통과|성공|실패", re.IGNORECASE)
_BOOLEAN = re.compile(r"true|false|yes|no", re.IGNORECASE)
_DIGITS = re.compile(r"\d+")
_YEARS = range(1900, 2101)


class Layout(Struct):
    names: list[str]
    line: int
    """The line of the header, or of the first record if there is none."""
    body: list[Row]
    """The rows below the header, with the empty ones."""
    head: list[list[str]]
    """The rows of the header, which are no records where they come again."""

    @property
    def width(self) -> int:
        """How many cells a record has: as many as reach the last name."""
        return _filled_width(self.names)


def split(rows: list[Row], has_header: bool | None) -> Layout:
    """`has_header` is the `header` option."""
    rows = _below_titles(rows, has_header)
    line, first = rows[0]
    if has_header is False:
        width = max(_filled_width(row) for _, row in rows)
        return Layout([f"column{number}" for number in range(1, width + 1)], line, rows, [])
    sample = [row for row in rows[1:SAMPLE_ROWS] if any(row[1]) and row[1] != first]
    if has_header is None:
        _refuse_record(first, line, [row for _, row in sample])
        _refuse_row_of_words(first, line, [row for _, row in sample])
    head = [first]
    while len(sample) > 1 and _continues_header(head, [row for _, row in sample]):
        head.append(sample.pop(0)[1])
    if has_header is None and len(head) == 1 and _may_be_numbered_level(head, [row for _, row in sample]):
        message = "the row may be a record, or a second level of the header as pandas writes it"
        fix = "save the table with one header row; if this is a record, set header = true (`show --header`)"
        raise EvidenceError("unreadable", message, line=sample[0][0], fix=fix)
    names = _joined(head) if len(head) > 1 else first
    if len(sample) > 1 and len(head) > 1 and _names_the_index(head, sample[0][1]):
        head.append(sample.pop(0)[1])
        names = [index_name or name for index_name, name in zip(head[-1], names, strict=True)]
    if len(sample) > 1 and _is_row_of_units([row for _, row in sample]):
        head.append(sample.pop(0)[1])
    start = sample[0][0] if sample and len(head) > 1 else line
    # Files that were joined repeat their header.
    if len(head) == 1:
        return Layout(names, line, [row for row in rows if row[1] != first], head)
    return Layout(
        names, line, [row for row in rows if row[0] >= start and (row[1] not in head or row[0] == start)], head
    )


def _filled_width(row: list[str]) -> int:
    return max((index + 1 for index, cell in enumerate(row) if cell), default=0)


def _below_titles(rows: list[Row], has_header: bool | None) -> list[Row]:
    """The rows from the header on. Above it may stand titles, which have only a first cell, and `#` comments."""
    sample = [row for _, row in rows[:SAMPLE_ROWS] if any(row)]
    if not any(any(row) for _, row in rows):
        raise EvidenceError("unreadable", "the file has no header row", fix="run the tool again")
    widths = Counter(len(row) for row in reversed(sample))
    width = max(widths, key=widths.__getitem__, default=1)  # In a tie, the later rows win.
    has_several_columns = width > 1 and any(any(row[1:]) for row in sample)
    for start, (_, row) in enumerate(rows):
        if not any(row):
            continue
        if has_several_columns and not any(row[1:]):
            # With no header, a full-width row that has only its first cell is a record with values missing.
            if has_header is False and len(row) == width:
                return rows[start:]
            continue
        is_comment = row[0].startswith("#")
        if is_comment and len(row) != width:
            continue
        below = [row for _, row in rows[start + 1 : start + SAMPLE_ROWS]]
        is_set_apart = bool(below) and not any(below[0])
        if (is_comment or is_set_apart or width == 1) and has_header is not False and _starts_with_names(below, row):
            if width == 1 and not (is_comment or is_set_apart):
                _refuse_second_name(rows[start + 1], has_header)
                return rows[start:]
            continue
        return rows[start:]
    return [row for row in rows if any(row[1])]


def _refuse_second_name(row: Row, has_header: bool | None) -> None:
    if has_header is None:
        message = f"{excerpt(row[1][0])} stands above numbers: it may be the header, below a title, or a record"
        fix = (
            "remove the title or leave an empty line below it; if this is a record, set header = true (`show --header`)"
        )
        raise EvidenceError("unreadable", message, line=row[0], fix=fix)


def _starts_with_names(rows: list[list[str]], above: list[str]) -> bool:
    """Whether the first of the rows has a word above each column of numbers, as a header does."""
    filled = [row for row in rows if any(row) and row != above]
    if len(filled) < 2 or _is_row_of_units(filled):
        return False
    over_numbers = _over_numbers(filled)
    return bool(over_numbers) and all(map(_is_name, over_numbers))


def _column(rows: list[list[str]], index: int) -> list[str]:
    """The cells of a column that hold something."""
    return [row[index] for row in rows if index < len(row) and not cells.is_missing(row[index])]


def _over_numbers(rows: list[list[str]], is_number: Callable[[str], bool] = cells.is_number) -> list[str]:
    """The cells of the first row that stand above columns of which at least half are numbers."""
    columns = ((cell, _column(rows[1:], index)) for index, cell in enumerate(rows[0]))
    return [cell for cell, column in columns if column and 2 * sum(map(is_number, column)) >= len(column)]


def _is_name(cell: str) -> bool:
    return not cells.is_missing(cell) and not cells.is_number(cell)


def _refuse_record(first: list[str], line: int, body: list[list[str]]) -> None:
    """Raises if the first row is no different from the others. Taking it for the header would lose a record."""
    over_numbers = _over_numbers([first, *body])
    is_name_over_numbers = list(map(_is_name, over_numbers))
    if any(is_name_over_numbers) and not any(cell[:1].isdigit() for cell in first):
        return
    alike = [cell for index, cell in enumerate(first) if cell and _is_like(cell, _column(body, index))]
    if not body and all(cells.is_number(cell) for cell in first[1:] or first):
        alike = [cell for cell in first if cell]
    if not any(is_name_over_numbers):
        alike = alike or [cell for cell in over_numbers if cell]  # Such as NA.
    figures = [cell for cell in alike if cell[0].isdigit()]
    if not alike or (any(is_name_over_numbers) and len(figures) < sum(is_name_over_numbers)):
        return
    if _is_numbered_header(first, body) or (not first[0] and len(_column(body, 0)) == len(body) > 0):
        return  # pandas and R leave the header of the index column empty.
    raise _may_be_record((figures or alike)[0], line)


def _refuse_row_of_words(first: list[str], line: int, body: list[list[str]]) -> None:
    """Raises for `alice,london` above `bob,paris`, where nothing shows that the first row is a header."""
    columns = [_column(body, index) for index in range(len(first))]
    if not body or not all(map(_is_name, first[: _filled_width(first)])) or _over_numbers([first, *body]):
        return
    has_outcomes = any(
        column and all(map(kind.fullmatch, column)) for column in columns for kind in (_OUTCOME, _BOOLEAN)
    )
    if not has_outcomes and not column_names.has_names(first, columns):
        raise _may_be_record(first[0], line)


def _may_be_record(cell: str, line: int) -> EvidenceError:
    message = f"the first row may be a record and not a header: {excerpt(cell)} is like the cells below"
    fix = "for this receipt, set header = false (the columns are then column1, column2, ...) or header = true"
    return EvidenceError(
        "unreadable", message, line=line, fix=fix + " (`--no-header` or `--header`, for `new` and `show`)"
    )


def _is_like(cell: str, column: list[str]) -> bool:
    """Whether a cell is of the kind that its column holds: a number, an outcome, a date, `run7`, or a repeated word."""
    if cells.is_number(cell):
        return not cell.isdecimal() or any(map(cells.is_number, column))
    if cell in column:
        return True
    for kind in (_OUTCOME, _BOOLEAN):
        if kind.fullmatch(cell) and any(
            kind.fullmatch(other) and other.islower() == cell.islower() for other in column
        ):
            return True
    if cell[0].isdigit():
        return any(other[0].isdigit() and not cells.is_number(other) for other in column)
    shape = _DIGITS.sub("0", cell)
    return "0" in shape and any(_DIGITS.sub("0", other) == shape for other in column)


def _is_numbered_header(first: list[str], body: list[list[str]]) -> bool:
    """Whether the row's numbers are plainly names: rising whole numbers above decimals, or years above no years."""
    numbered = [index for index, cell in enumerate(first) if cells.is_number(cell)]
    if not numbered or not all(first[index].isdecimal() and len(first[index]) < 10 for index in numbered):
        return False
    names = [int(first[index]) for index in numbered]
    columns = [_column(body, index) for index in numbered]
    if not all(columns) or not all(before < after for before, after in pairwise(names)):
        return False
    is_over_decimals = not any(cell.lstrip("-").isdecimal() for column in columns for cell in column)
    if all(name in _YEARS for name in names) and len(names) > 1:
        near_years = range(_YEARS.start // 2, _YEARS.stop * 2)
        are_years = (
            cell.isdecimal() and len(cell) < 5 and int(cell) in near_years for column in columns for cell in column
        )
        return not any(are_years)
    is_default_of_pandas = len(first) > 1 and names == list(range(len(first)))
    return is_over_decimals and (is_default_of_pandas or len(names) > 2 or (len(names) > 1 and len(body) > 2))


def _continues_header(head: list[list[str]], rows: list[list[str]]) -> bool:
    """Whether the first of `rows` is a further level of names, as `mean,std` is below `acc,acc`."""
    if len(rows[0]) != len(head[0]):
        return False
    head, rows = _without_empty_columns(head, rows)
    top, row = head[0], rows[0]
    is_distinct = all(top) and len(set(top)) == len(top)
    if len(head) > 3 or (is_distinct and any(rows[1][1:])) or _is_row_of_units(rows):
        return False
    index_width = _index_width(top)
    if len(set(top)) < len(top) and _names_the_index([*head, row], rows[1]):
        return True  # Whatever this level holds: a pivot table may have numbers in it.
    if len(set(top)) < len(top) and _may_be_numbered_level(head, rows):
        return True  # As a record, it would leave two columns with one name.
    below = [other for other in rows[1:] if any(other[index_width or 1 :])]
    levels = _over_numbers([row[index_width:], *(other[index_width:] for other in below)])
    if not any(levels) or not all(_is_name(cell) or not cell for cell in levels):
        return False
    names = _joined(head) if len(head) > 1 else top
    named = names[index_width : _filled_width(row)]
    is_incomplete = len(set(named)) < len(named) or "" in named
    return is_incomplete or (index_width > 0 and not any(row[:index_width])) or _names_the_index([*head, row], rows[1])


def _without_empty_columns(head: list[list[str]], rows: list[list[str]]) -> tuple[list[list[str]], list[list[str]]]:
    """A spreadsheet saves the empty columns between and after the others. They are no merged or repeated names."""
    filled = {index for row in (*head, *rows) for index, cell in enumerate(row) if cell}
    kept = [[cell for index, cell in enumerate(row) if index in filled] for row in (*head, *rows)]
    return kept[: len(head)], kept[len(head) :]


def _may_be_numbered_level(head: list[list[str]], rows: list[list[str]]) -> bool:
    """Whether the first row has whole numbers above decimals, as `k,1,5` has, and stands above pandas' index."""
    if len(rows) < 2 or len(rows[0]) != len(head[0]) or len(rows[0]) < 2:
        return False
    level_name, *numbers = rows[0]
    if cells.is_number(level_name) or not all(map(str.isdecimal, numbers)):
        return False
    below = [cell for index in range(1, len(rows[0])) for cell in _column(rows[1:], index)]
    if not below or not all(cells.is_number(cell) and not cell.lstrip("-").isdecimal() for cell in below):
        return False
    has_default_index = all(row[0] == str(number) for number, row in enumerate(rows[1:]))
    return has_default_index or len(set(head[0])) < len(head[0]) or _names_the_index([*head, rows[0]], rows[1])


def _index_width(top: list[str]) -> int:
    """How many columns the header leaves without a name at its start."""
    return next(index for index, cell in enumerate(top) if cell)


def _names_the_index(head: list[list[str]], row: list[str]) -> bool:
    """Whether the row is the one in which pandas names the index columns, below a header of several rows."""
    width = _filled_width(row)
    if len(row) != len(head[0]) or not all(map(_is_name, row[:width])):
        return False
    return width <= max(1, _index_width(head[0])) or not any(cell for level in head for cell in level[1:width])


def _joined(head: list[list[str]]) -> list[str]:
    """One name for each column, such as `acc_mean`. A merged cell reaches over the empty ones after it."""
    is_merged = "" in head[0][_index_width(head[0]) :]
    if is_merged and all(head[-1]) and len(set(head[-1])) == len(head[-1]):
        return head[-1]  # The names are whole, and what stands above them only groups them.
    levels = [list(level) for level in head]
    for upper, lower in pairwise(levels):
        for index in range(1, len(upper)):
            if not upper[index] and lower[index]:
                upper[index] = upper[index - 1]
    return ["_".join(filter(None, parts)) for parts in zip(*levels, strict=True)]


def _is_row_of_units(rows: list[list[str]]) -> bool:
    """Whether the first row has units above the columns of numbers, and nothing that could be data."""
    row = rows[0]
    if len(row) < 2 or not all(cell in ("", "-") or _UNIT.fullmatch(cell) for cell in row):
        return False
    over_numbers = _over_numbers(rows, cells.is_figure)
    # Dashes alone are missing values, unless the row also lacks the label that the records have.
    has_labels = len(over_numbers) < sum(bool(_column(rows[1:], index)) for index in range(len(row)))
    return any(cell not in ("", "-") for cell in over_numbers) or (has_labels and set(row) <= {"", "-"})
