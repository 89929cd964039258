"""Table cells to numbers. `1,234` is read by the decimal mark that its column or file shows, never guessed.

An empty cell, NaN and the infinities are None, and so is `NA` among figures. Whatever is not a number, `007` among
them, stays text, as does a column of versions.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from itertools import filterfalse
from typing import Any

from evicard.base.findings import EvidenceError
from evicard.base.numbers import WrittenNumber, parse_integer, parse_number

BATCH = 2**16
_INTEGER = re.compile(r"-?(?:0|[1-9][0-9]*)")
_PLAIN_DECIMAL = re.compile(r"-?(?:0\.[0-9]+|[1-9][0-9]*\.(?:[0-9]{1,2}|[0-9]{4,}))")
"""The usual decimals, whose point cannot be one that groups thousands."""
_EMPTY_OR_NOT_FINITE = re.compile(r"|[-+]?(?:nan|inf|infinity)", re.IGNORECASE)
_NOT_AVAILABLE = re.compile(r"NA|<NA>|NaT|#?(?i:n/a)|#(?:DIV/0!|VALUE!|NUM!|REF!|NULL!|NAME\?|NV)")
"""What R, pandas and spreadsheets write for a missing value."""
_NO_VALUE = re.compile(r"na|n\.a\.|null|none|nil|missing|\\N|[-–—?.]|--+", re.IGNORECASE)
"""What stands for a missing value among figures, but may be a value among words."""
_MISSING = re.compile(f"(?i:{_EMPTY_OR_NOT_FINITE.pattern}|{_NO_VALUE.pattern})|{_NOT_AVAILABLE.pattern}")
_FIGURE = re.compile(r"([$€£¥₩]?) ?([-+]?[0-9][0-9,]*(?:\.[0-9]+)?) ?([%a-zA-Zµμ/€가-힣]{0,10})")
_VERSION = re.compile(r"[0-9]{1,4}(?:\.[0-9]{1,2})?")
_LONG_VERSION = re.compile(r"[0-9]{1,4}(?:\.[0-9]{1,2}){2}")
_VERSION_COLUMN = re.compile(r"(?<![a-z])(?:ver|versions?|release|tag)(?![a-z])|version$|버전", re.IGNORECASE)
_LANGUAGE_COLUMN = re.compile(r"c?python|py|go|rust|ruby|php|julia|scala|kotlin|torch", re.IGNORECASE)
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


def is_figure(cell: str) -> bool:
    """Whether the cell is a number, or one with a unit."""
    return is_number(cell) or bool(_FIGURE.fullmatch(cell))


def is_missing(cell: str) -> bool:
    """Whether the cell would be a missing value in a column of figures."""
    return bool(_MISSING.fullmatch(cell))


def figures(column: list[Any]) -> list[int | Decimal | None] | None:
    """A column's values as numbers that can be added up, with `85%` as 85. None if it has none, or several units."""
    units: set[tuple[str, str]] = set()
    numbers: dict[str, Decimal] = {}
    for text in {cell for cell in column if type(cell) is str and not cell[0].isalpha()}:
        if len(text) < 40 and (figure := _FIGURE.fullmatch(text)):
            units.add((figure[1], figure[3]))
            is_decimal_comma = re.fullmatch(r"[^,.]+,(?:[0-9]{1,2}|[0-9]{4,})", figure[2])
            numbers[text] = Decimal(figure[2].replace(",", "." if is_decimal_comma else ""))
    found = [numbers.get(cell) if type(cell) is str else cell for cell in column]
    return found if len(units) < 2 and any(figure is not None for figure in found) else None


def read(columns: dict[str, list[Any]], lines: Sequence[int], delimiter: str, decimal: str | None) -> None:
    """Replaces the cells of each column by their values. `decimal` is the mark, where the card names it."""
    sorted_cells = [_numbers_and_texts(column) for column in columns.values()]
    proven = [_proven_marks(numbers) for numbers, _ in sorted_cells]
    in_file = set().union(*proven)
    usual = "," if delimiter == ";" else "."  # Spreadsheets use semicolons where the comma is the decimal mark.
    for (name, column), in_column in zip(columns.items(), proven, strict=True):
        numbers, texts = sorted_cells.pop(0)
        missing = _missing(texts, len(numbers))
        has_text = not missing.issuperset(texts)
        read_as: dict[str, Any] = numbers  # Each cell's marks give way to its value.
        for cell, marks in numbers.items():
            if decimal is None:
                mark = _infer_mark(cell, marks, in_column, in_file, usual)
            else:
                mark = decimal if decimal in marks else None
            if mark == _AMBIGUOUS and not has_text:  # In a column of text, such a cell stays text.
                raise _ambiguous(cell, lines[column.index(cell)])
            read_as[cell] = _value(cell, mark, has_text)
        if _holds_versions(name, read_as, texts):
            read_as = {}
        if read_as or missing:
            read_as |= dict.fromkeys(missing)
            column[:] = map(read_as.get, column, column)


def distinct_in_batches(column: list[Any]) -> Iterator[Collection[Any]]:
    """Most columns repeat themselves. One set of all the cells of one that does not would double its memory."""
    return (dict.fromkeys(column[start : start + BATCH]) for start in range(0, len(column), BATCH))


def _numbers_and_texts(column: list[str]) -> tuple[dict[str, str], list[str]]:
    """The possible marks of each number, and the other cells with few repeats."""
    numbers: dict[str, str] = {}
    texts = []
    for batch in distinct_in_batches(column):
        for cell in filterfalse(numbers.__contains__, batch):
            if marks := _possible_marks(cell):
                numbers[cell] = marks
            else:
                texts.append(cell)
    return numbers, texts


def _missing(texts: list[str], numbers: int) -> set[str]:
    """Those of a column's texts that stand for no value. `numbers` counts its distinct numbers."""
    marks = set(filter(_MISSING.fullmatch, texts))
    empty = set(filter(_EMPTY_OR_NOT_FINITE.fullmatch, marks))
    if marks == empty:
        return empty
    others = set(texts) - marks
    with_figures = numbers + sum(text.lstrip("$€£¥₩+-")[:1].isdigit() for text in others)
    if with_figures and 2 * with_figures >= numbers + len(others):
        return marks
    # Among words, NA may be North America. A column of nothing else has no values.
    return empty if others else empty | set(filter(_NOT_AVAILABLE.fullmatch, marks))


def _holds_versions(name: str, values: dict[str, Any], texts: list[str]) -> bool:
    """Whether a column would lose by being read as numbers, as 3.10 does: it is not 3.1, and it comes after 3.9."""
    short = []
    has_long_version = False
    for cell, value in values.items():
        if type(value) is str:
            has_long_version = has_long_version or bool(_LONG_VERSION.fullmatch(cell))
        elif not _VERSION.fullmatch(cell):
            return False
        elif type(value) is WrittenNumber:
            short.append(cell.split("."))
    if not short:
        return False
    if has_long_version or any(map(_LONG_VERSION.fullmatch, texts)):
        return True
    if _VERSION_COLUMN.search(name):
        return any(len(minor) == 2 for _, minor in short)
    # A column named for a language may hold its timings instead. Those would not share their whole part.
    majors = {major for major, _ in short}
    is_one_series = len(majors) == 1 and majors != {"0"} and all(0 < int(minor) < 40 for _, minor in short)
    if _LANGUAGE_COLUMN.fullmatch(name) and is_one_series and {len(minor) for _, minor in short} == {1, 2}:
        return True
    # No program writes both 3.9 and 3.10 for measurements: it either pads every number with zeros, or none.
    padded = {major for major, minor in short if minor in ("10", "20", "30") and major != "0"}
    is_padded_elsewhere = any(minor[0] == "0" or minor > "39" for _, minor in short if len(minor) == 2)
    return not is_padded_elsewhere and any(len(minor) == 1 and major in padded for major, minor in short)


def _possible_marks(cell: str) -> str:
    """The decimal marks under which the cell is a number: both for `1,234`, the comma for `1,5`, none for text."""
    if not cell or cell[0].isalpha():
        return ""
    if _INTEGER.fullmatch(cell):
        return ".,"
    if _PLAIN_DECIMAL.fullmatch(cell):
        return "."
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
        return cell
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
