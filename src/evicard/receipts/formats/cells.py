"""Table cells to numbers. `1,234` is read by the decimal mark that its column or file shows, never guessed.

An empty cell, NaN and the infinities are None, and so is `NA` among figures. Whatever is not a number, `007` among
them, stays text, as does a column of versions.
"""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import filterfalse
from typing import Any, NamedTuple

from evicard.base.findings import EvidenceError
from evicard.base.numbers import parse_integer, parse_number
from evicard.receipts.formats.column import Cells, Column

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
_HIGH_MINOR = re.compile(r"[0-9]{1,4}\.[4-9][0-9]")
"""Few projects reach a version .40, and most columns of measurements soon have such a cell."""
_VERSION_COLUMN = re.compile(r"(?<![a-z])(?:ver|versions?|release|tag)(?![a-z])|version$|버전", re.IGNORECASE)
_LANGUAGE_COLUMN = re.compile(r"c?python|py|go|rust|ruby|php|julia|scala|kotlin|torch", re.IGNORECASE)
_GROUP_SEPARATORS = " \u00a0\u202f'’"
_NUMBER_LIKE = f"[-+−.,0-9eE{_GROUP_SEPARATORS}]++"
"""Matches every number, and also versions and a few words."""
_NUMBER_LIKE_OR_MISSING = f"{_NUMBER_LIKE}|{_MISSING.pattern}"
_NEGATIVE = r"[$€£¥₩]? ?[-−][^\0]+"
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


def figures(column: Cells) -> list[int | Decimal | None] | None:
    """A column's values as numbers that can be added up, with `85%` as 85. None if it has none, or several units."""
    if str not in column.types:
        return column if column.types - {type(None)} else None
    units: set[tuple[str, str]] = set()
    numbers: dict[str, Decimal] = {}
    for text in {cell for cell in column if type(cell) is str}:
        if figure := _figure(text):
            units.add((figure[1], figure[3]))
            is_decimal_comma = re.fullmatch(r"[^,.]+,(?:[0-9]{1,2}|[0-9]{4,})", figure[2])
            numbers[text] = Decimal(figure[2].replace(",", "." if is_decimal_comma else ""))
    found = [numbers.get(cell) if type(cell) is str else cell for cell in column]
    return found if len(units) < 2 and any(figure is not None for figure in found) else None


def _figure(text: str) -> re.Match[str] | None:
    return _FIGURE.fullmatch(text) if len(text) < 40 else None


def may_hold_figures(column: Column) -> bool:
    """False only where `figures` is None. It reads no cell, which spares a column of names or hashes."""
    units: set[tuple[str, str]] = set()
    for figure in filter(None, map(_figure, column.shapes_like(_FIGURE.pattern))):
        if figure[1] or figure[3]:
            units.add((figure[1], figure[3]))
        if len(units) > 1:
            return False
    return bool(units) or any(is_figure(shape) for shape in column.shapes_like(_NUMBER_LIKE))


def has_only_words(column: Column) -> bool:
    """Whether no cell is a figure or a missing value."""
    shapes = column.shapes_like(f"{_NUMBER_LIKE_OR_MISSING}|{_FIGURE.pattern}")
    return not any(is_missing(shape) or is_figure(shape) for shape in shapes)


def may_hold_negatives(column: Column) -> bool:
    return any(column.shapes_like(_NEGATIVE))


class _Shapes:
    """What a column holds. Whether a cell is a number, and by which mark, depends only on its shape."""

    def __init__(self, column: Column) -> None:
        self.numbers: dict[str, str] = {}
        """The possible marks of each shape that is a number."""
        self.missing: set[str] = set()
        """The cells that would be missing values among figures."""
        self.has_words, self.has_long_version = column.has_shape_unlike(_NUMBER_LIKE_OR_MISSING), False
        for shape in set(column.shapes_like(_NUMBER_LIKE_OR_MISSING)):
            if marks := _possible_marks(shape):
                self.numbers[shape] = marks
            elif is_missing(shape):
                self.missing.add(shape)
            else:
                self.has_words = True
                self.has_long_version |= bool(_LONG_VERSION.fullmatch(shape))
        self.proven = _proven_marks(self.numbers)


class _Reading(NamedTuple):
    """How the cells of one column become values."""

    missing: set[str]
    has_text: bool
    decimal: str | None
    in_column: set[str]
    in_file: set[str]
    usual: str

    def value(self, cell: str, line: int | None = None) -> Any:
        if not (marks := _possible_marks(cell)):
            return self.text(cell)
        mark = self.mark(cell, marks)
        if mark == _AMBIGUOUS and not self.has_text:  # In a column of text, such a cell stays text.
            raise _ambiguous(cell, line)
        return _value(cell, mark, self.has_text)

    def mark(self, cell: str, marks: str) -> str | None:
        if self.decimal is None:
            return _infer_mark(cell, marks, self.in_column, self.in_file, self.usual)
        return self.decimal if self.decimal in marks else None

    def reader(self, shapes: _Shapes) -> Callable[[str], Any]:
        """Returns `value`, or a quicker function with the same results if the shapes show only plain numbers."""
        point = "," if any("," in shape for shape in shapes.numbers) else "."
        are_plain = (
            self.mark(shape, marks) == point and shape.translate(_TO_PLAIN_DIGITS[point]) == shape.replace(point, ".")
            for shape, marks in shapes.numbers.items()
            if point in shape
        )
        if self.has_text or not all(are_plain):
            return self.value
        missing = self.missing

        def plain_value(cell: str) -> Any:
            if point in cell and cell not in missing:
                return parse_number(cell, cell.replace(point, "."))
            return parse_integer(cell) if cell.isdecimal() else self.value(cell)

        return plain_value

    def is_number(self, cell: str) -> bool:
        return not isinstance(self.value(cell), str | None)

    def text(self, cell: str) -> str | None:
        return None if cell in self.missing else cell


def read(columns: dict[str, Column], lines: Sequence[int], delimiter: str, decimal: str | None) -> None:
    """Settles how each column is read, or raises for a cell that cannot be. `decimal` is the mark that a card names."""
    surveyed = [_Shapes(column) for column in columns.values()]
    in_file = set().union(*(shapes.proven for shapes in surveyed))
    usual = "," if delimiter == ";" else "."  # Spreadsheets use semicolons where the comma is the decimal mark.
    for (name, column), shapes in zip(columns.items(), surveyed, strict=True):
        missing = _missing(shapes, column)
        has_text = shapes.has_words or missing != shapes.missing
        reading = _Reading(missing, has_text, decimal, shapes.proven, in_file, usual)
        try:
            for shape in shapes.numbers:
                reading.value(shape.replace("1", "9"))  # If the largest of a shape is within the limits, all are.
        except EvidenceError:
            for cell, line in zip(column.written(), lines, strict=True):
                reading.value(cell, line)
        is_text = not shapes.numbers or _holds_versions(name, column, shapes, reading)
        column.read_by(reading.text if is_text else reading.reader(shapes))
        column.has_text, column.has_missing = has_text, bool(missing)


def _missing(shapes: _Shapes, column: Column) -> set[str]:
    """The cells of a column that stand for no value."""
    marks = shapes.missing
    empty = set(filter(_EMPTY_OR_NOT_FINITE.fullmatch, marks))
    if marks == empty or (shapes.numbers and not shapes.has_words):
        return marks
    if not shapes.has_words:  # A column of nothing else has no values.
        return empty | set(filter(_NOT_AVAILABLE.fullmatch, marks))
    others = set(column.written()) - marks
    with_figures = sum(cell.lstrip("$€£¥₩+-")[:1].isdigit() or is_number(cell) for cell in others)
    # Among words, NA may be North America.
    return marks if 2 * with_figures >= len(others) else empty


def _holds_versions(name: str, column: Column, shapes: _Shapes, reading: _Reading) -> bool:
    """Whether a column would lose by being read as numbers, as 3.10 does: it is not 3.1, and it comes after 3.9."""
    alike = list(filter(_VERSION.fullmatch, shapes.numbers))
    if not any("." in shape and reading.is_number(shape) for shape in alike):
        return False
    unlike = filterfalse(_VERSION.fullmatch, column.written()) if len(alike) < len(shapes.numbers) else ()
    if any(map(reading.is_number, unlike)):
        return False
    if shapes.has_long_version:
        return True
    minor_lengths = {len(shape.partition(".")[2]) for shape in column.shapes_like(_VERSION.pattern)} - {0}
    if _VERSION_COLUMN.search(name):
        return 2 in minor_lengths
    if minor_lengths != {1, 2} or any(map(_HIGH_MINOR.fullmatch, column.written())):
        return False
    short = [cell.split(".") for cell in set(column.written()) if "." in cell and _VERSION.fullmatch(cell)]
    # A column named for a language may hold its timings instead. Those would not share their whole part.
    majors = {major for major, _ in short}
    is_one_series = len(majors) == 1 and majors != {"0"} and all(int(minor) for _, minor in short)
    if _LANGUAGE_COLUMN.fullmatch(name) and is_one_series:
        return True
    # No program writes both 3.9 and 3.10 for measurements: it either pads every number with zeros, or none.
    padded = {major for major, minor in short if minor in ("10", "20", "30") and major != "0"}
    is_padded_elsewhere = any(minor[0] == "0" for _, minor in short if len(minor) == 2)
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
        # Semicolons only suggest a decimal comma, and 1,234 is far too usual a way to write thousands.
        return "." if held == usual == "." else _AMBIGUOUS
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


def _ambiguous(cell: str, line: int | None) -> EvidenceError:
    message = f"'{cell}' is ambiguous: the file does not show whether its mark groups thousands or starts the decimals"
    fix = 'set format = "csv-decimal-point" (1,234.5) or "csv-decimal-comma" (1.234,5) for this receipt'
    return EvidenceError("unreadable", message, line=line, fix=fix)
