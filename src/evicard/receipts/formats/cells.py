"""Table cells to numbers. `1,234` is read by the decimal mark that its column or file shows, never guessed.

An empty cell, NaN and the infinities are None. Whatever is not a number, `007` among them, stays text.
"""

import re
from typing import Any

from evicard.base.findings import EvidenceError
from evicard.base.numbers import parse_integer, parse_number

_INTEGER = re.compile(r"-?(?:0|[1-9][0-9]*)")
_NOTHING = re.compile(r"|[-+]?(?:nan|inf|infinity)", re.IGNORECASE)
_SPACERS = " \u00a0\u202f'’"
_OTHER = {".": ",", ",": "."}
_WHOLE = "(?:0|[1-9][0-9]*|[1-9][0-9]{0,2}([%s])[0-9]{3}(?:\\1[0-9]{3})*)"
_SPELT = {
    ".": re.compile(rf"[-+−]?(?:{_WHOLE % (',' + _SPACERS)}(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"),
    ",": re.compile(rf"[-+−]?{_WHOLE % ('.' + _SPACERS)}(?:,[0-9]+)?(?:[eE][-+]?[0-9]+)?"),
}
_PLAIN = {
    mark: str.maketrans({mark: ".", "−": "-"} | dict.fromkeys(other + _SPACERS, "")) for mark, other in _OTHER.items()
}


def is_number(cell: str) -> bool:
    return bool(_readings(cell))


def read(columns: list[list[str]], lines: list[int], delimiter: str, decimal: str | None) -> list[list[Any]]:
    """The values of each column. `decimal` is the mark, where the card names it."""
    # Each distinct cell is read once: most columns repeat themselves.
    readings = [{cell: _readings(cell) for cell in column} for column in columns]
    shown = [_marks_shown(column) for column in readings]
    in_file = set().union(*shown)
    usual = "," if delimiter == ";" else "."
    values = []
    for column, known, in_column in zip(columns, readings, shown, strict=True):
        wordy = any(not marks and not _NOTHING.fullmatch(cell) for cell, marks in known.items())
        read_as = {}
        for cell, marks in known.items():
            mark = _mark(cell, marks, in_column, in_file, usual) if decimal is None else decimal * (decimal in marks)
            if mark == "?" and not wordy:
                raise _ambiguous(cell, lines[column.index(cell)])
            read_as[cell] = _value(cell, mark, wordy)
        values.append([read_as[cell] for cell in column])
    return values


def _readings(cell: str) -> str:
    """The decimal marks under which the cell is a number."""
    if _INTEGER.fullmatch(cell):
        return ".,"
    return "." * bool(_SPELT["."].fullmatch(cell)) + "," * bool(_SPELT[","].fullmatch(cell))


def _marks_shown(readings: dict[str, str]) -> set[str]:
    """Several points in a cell show nothing, since they may be an address."""
    return {marks for cell, marks in readings.items() if len(marks) == 1 and not _dotted(cell)}


def _dotted(cell: str) -> bool:
    return cell.count(".") > 1 and "," not in cell


def _mark(cell: str, marks: str, in_column: set[str], in_file: set[str], usual: str) -> str | None:
    """The decimal mark to read the cell by; None for text, and `?` where two readings remain."""
    if len(marks) < 2:
        return None if _dotted(cell) and usual == "." and "," not in in_column else marks or None
    held = "," if "," in cell else "." if "." in cell else None
    if held is None:
        return "."
    if in_column:
        return next(iter(in_column)) if len(in_column) == 1 else "?"
    if len(in_file) == 1:
        # Another column outweighs the delimiter's custom only when it leaves the cell a decimal.
        return held if held in in_file else "?" if held == usual else usual
    return usual if held == usual else "?"


def _value(cell: str, mark: str | None, wordy: bool) -> Any:
    if mark not in _PLAIN:
        return None if _NOTHING.fullmatch(cell) else cell
    try:
        return parse_integer(cell) if _INTEGER.fullmatch(cell) else parse_number(cell, cell.translate(_PLAIN[mark]))
    except EvidenceError:
        if wordy:  # Among commit hashes, 12e45678 is one more.
            return cell
        raise


def _ambiguous(cell: str, line: int) -> EvidenceError:
    message = f"'{cell}' is ambiguous: the file does not show whether its mark groups thousands or starts the decimals"
    fix = 'set format = "csv-decimal-point" (1,234.5) or "csv-decimal-comma" (1.234,5) for this receipt'
    return EvidenceError("unreadable", message, line=line, fix=fix)
