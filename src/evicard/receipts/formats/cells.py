"""Table cells to numbers. `1,234` is read by the decimal mark that its column or file shows, never guessed.

An empty cell, NaN and the infinities are None. Whatever is not a number, `007` among them, stays text.
"""

import re
from typing import Any

from evicard.base.findings import EvidenceError
from evicard.base.numbers import parse_integer, parse_number

_INTEGER = re.compile(r"-?(?:0|[1-9][0-9]*)")
_EMPTY_OR_NOT_FINITE = re.compile(r"|[-+]?(?:nan|inf|infinity)", re.IGNORECASE)
_GROUP_SEPARATORS = " \u00a0\u202f'’"
_OTHER_MARK = {".": ",", ",": "."}
_AMBIGUOUS = "?"
# Plain digits, or groups of three with one separator throughout. `%s` takes the separators that are allowed.
_INTEGER_PART = "(?:0|[1-9][0-9]*|[1-9][0-9]{0,2}([%s])[0-9]{3}(?:\\1[0-9]{3})*)"
_NUMBER_BY_MARK = {
    ".": re.compile(
        rf"[-+−]?(?:{_INTEGER_PART % (',' + _GROUP_SEPARATORS)}(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
    ),
    ",": re.compile(rf"[-+−]?{_INTEGER_PART % ('.' + _GROUP_SEPARATORS)}(?:,[0-9]+)?(?:[eE][-+]?[0-9]+)?"),
}
_TO_PLAIN_DIGITS = {
    mark: str.maketrans({mark: ".", "−": "-"} | dict.fromkeys(other + _GROUP_SEPARATORS, ""))
    for mark, other in _OTHER_MARK.items()
}


def is_number(cell: str) -> bool:
    return bool(_possible_marks(cell))


def read(columns: list[list[str]], lines: list[int], delimiter: str, decimal: str | None) -> list[list[Any]]:
    """The values of each column. `decimal` is the mark, where the card names it."""
    # Each distinct cell is read once: most columns repeat themselves.
    possible = [{cell: _possible_marks(cell) for cell in column} for column in columns]
    proven = [_proven_marks(column) for column in possible]
    in_file = set().union(*proven)
    usual = "," if delimiter == ";" else "."  # Spreadsheets use semicolons where the comma is the decimal mark.
    values = []
    for column, marks_by_cell, in_column in zip(columns, possible, proven, strict=True):
        has_text = any(not marks and not _EMPTY_OR_NOT_FINITE.fullmatch(cell) for cell, marks in marks_by_cell.items())
        read_as = {}
        for cell, marks in marks_by_cell.items():
            if decimal is None:
                mark = _infer_mark(cell, marks, in_column, in_file, usual)
            else:
                mark = decimal if decimal in marks else None
            if mark == _AMBIGUOUS and not has_text:  # In a column of text, such a cell stays text.
                raise _ambiguous(cell, lines[column.index(cell)])
            read_as[cell] = _value(cell, mark, has_text)
        values.append([read_as[cell] for cell in column])
    return values


def _possible_marks(cell: str) -> str:
    """The decimal marks under which the cell is a number: both for `1,234`, the comma for `1,5`, none for text."""
    if _INTEGER.fullmatch(cell):
        return ".,"
    marks = ""
    for mark, number in _NUMBER_BY_MARK.items():
        if number.fullmatch(cell):
            marks += mark
    return marks


def _proven_marks(possible: dict[str, str]) -> set[str]:
    """The marks of the cells that have only one reading. `10.100.200.250` proves nothing: it may be an address."""
    return {marks for cell, marks in possible.items() if len(marks) == 1 and not _has_several_points(cell)}


def _has_several_points(cell: str) -> bool:
    return cell.count(".") > 1 and "," not in cell


def _infer_mark(cell: str, marks: str, in_column: set[str], in_file: set[str], usual: str) -> str | None:
    """The decimal mark to read the cell by: None for text, and `_AMBIGUOUS` where two readings remain.

    `marks` are possible for the cell, `in_column` and `in_file` are proven by other cells, and `usual` goes with the
    file's delimiter.
    """
    if not marks:
        return None
    if len(marks) == 1:
        is_address_or_version = _has_several_points(cell) and usual == "." and "," not in in_column
        return None if is_address_or_version else marks
    if "," not in cell and "." not in cell:
        return "."  # Both readings give the same number.
    if in_column:
        return next(iter(in_column)) if len(in_column) == 1 else _AMBIGUOUS

    held = "," if "," in cell else "."
    if len(in_file) != 1:
        return usual if held == usual else _AMBIGUOUS
    # Another column proves a mark. That may make this cell a decimal, but makes it thousands only if `usual` agrees.
    if held in in_file:
        return held
    return _AMBIGUOUS if held == usual else usual


def _value(cell: str, mark: str | None, has_text: bool) -> Any:
    if mark not in _TO_PLAIN_DIGITS:
        return None if _EMPTY_OR_NOT_FINITE.fullmatch(cell) else cell
    try:
        return (
            parse_integer(cell)
            if _INTEGER.fullmatch(cell)
            else parse_number(cell, cell.translate(_TO_PLAIN_DIGITS[mark]))
        )
    except EvidenceError:
        if has_text:  # Among commit hashes, 12e45678 is one more.
            return cell
        raise


def _ambiguous(cell: str, line: int) -> EvidenceError:
    message = f"'{cell}' is ambiguous: the file does not show whether its mark groups thousands or starts the decimals"
    fix = 'set format = "csv-decimal-point" (1,234.5) or "csv-decimal-comma" (1.234,5) for this receipt'
    return EvidenceError("unreadable", message, line=line, fix=fix)
