"""A table's columns. Numbers are aligned by digit, and columns that do not fit side by side go on in another band."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import product
from math import ceil
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from evicard.evidence.card import Block, CardText, Item
from evicard.render.canvas import MARK_INDENT, UNIT_GAP, Canvas, estimate_parts

ARROW_WIDTH = 16
"""The room for the arrow that says which way is best."""
HIGHLIGHT_PADDING = 6
"""How far the highlight of a best cell reaches beyond its text."""

_COLUMN_GAP = 16
_INTEGER_PART = re.compile(r"[^\d]*[\d,]*")
_JOINT = re.compile(r"[_/-]+")
_SHORT_TEXT = 100
"""Text up to this width counts as a short entry and is never wrapped; longer text is prose."""
_LONG_WORD = 220
"""A word wider than this, such as a test's id, may be broken rather than make the table reflow."""


class Cell(Struct):
    item: Item
    x: float
    width: float
    align: str
    number_x: float | None = None
    """Where the value starts, if it is a number that is aligned by digit."""
    spread_x: float | None = None
    """Where its `±` or `[` starts, if it is an estimate."""
    is_stacked: bool = False
    """Whether that part stands under the value, and not beside it."""


class Band(Struct):
    """The first column and some of the others, with all their rows. A table that fits is one band."""

    heads: list[Cell]
    rows: list[tuple[Item, list[Cell]]]


class _Entry(NamedTuple):
    """A cell or a heading, as it counts towards the width of its column."""

    item: Item
    is_heading: bool
    arrow: int
    natural: int
    """The width at which nothing wraps, without the arrow."""


class _Digits(NamedTuple):
    """The widths of the parts of a number. Its unit counts towards the last part that it has."""

    integer: int
    fraction: int
    spread: int


class _Extent(NamedTuple):
    x: float
    width: float


def arrow_width(best: str | None) -> int:
    """The room to leave for the arrow of a column or row with this `best`."""
    return ARROW_WIDTH if best else 0


class _Column:
    """One column's heading and cells, measured."""

    def __init__(
        self,
        canvas: Canvas,
        head: Item | None,
        cells: Sequence[Item],
        *,
        is_first: bool,
        has_arrows: bool,
        stacks: bool,
    ) -> None:
        """The first column names the rows. It `has_arrows` if any row has a `best`.

        A column that `stacks` is narrower, because it sets the spread of each estimate under its value.
        """
        self._canvas, self._is_first, self._stacks = canvas, is_first, stacks
        self.head, self.cells = head, cells
        self.is_numeric = not has_arrows and _mostly_numbers(cells)
        self.align = "right" if self.is_numeric else "left"
        self.holds_verdicts = all(cell.value.kind if cell.value else cell.verdict for cell in cells)

        numbers = [self._digits(cell) for cell in cells if self._is_aligned_by_digit(cell)]
        self._spread_offset = max((one.fraction + UNIT_GAP for one in numbers if one.spread), default=0)
        tails = (self._spread_offset + one.spread if one.spread and not stacks else one.fraction for one in numbers)
        self._fraction_width = max(tails, default=0)
        numbers_width = max((one.integer for one in numbers), default=0) + self._fraction_width
        self._numbers_width = max([numbers_width, *(one.spread for one in numbers)])

        arrow = ARROW_WIDTH if has_arrows else 0
        self._entries = [self._entry(cell, arrow, is_heading=False) for cell in cells]
        is_short = all(entry.natural + arrow <= _SHORT_TEXT for entry in self._entries)
        self.is_compact = self.is_numeric or self.holds_verdicts or is_short
        if head:
            self._entries.append(self._entry(head, arrow_width(head.best), is_heading=True))
        self.natural = max(self._numbers_width, *(entry.natural + entry.arrow for entry in self._entries))
        """The width at which nothing wraps."""

    @cached_property
    def minimum(self) -> int:
        """The width under which the text is hard to read. A table that fits without wrapping never asks for it."""
        return max(self._numbers_width, *(self._least_width(entry) + entry.arrow for entry in self._entries))

    def _is_aligned_by_digit(self, cell: Item) -> bool:
        return self.is_numeric and cell.value is not None and cell.value.number is not None

    def _is_stacked(self, cell: Item) -> bool:
        return self._stacks and self._is_aligned_by_digit(cell) and bool(cell.value and cell.value.interval)

    def _digits(self, cell: Item) -> _Digits:
        value, measure = cell.value or CardText(""), self._canvas.measure
        value, spread = estimate_parts(value) if value.interval else (value, None)
        found = _INTEGER_PART.match(value.text)
        integer_part = CardText(found[0] if found else "", value.claim)
        integer_width = measure(integer_part, bold=cell.is_best, tabular=True)
        value_width = measure(value, bold=cell.is_best, tabular=True)
        unit_width = UNIT_GAP + measure(cell.unit) if cell.unit else 0
        if spread:
            return _Digits(integer_width, value_width - integer_width, measure(spread, tabular=True) + unit_width)
        return _Digits(integer_width, value_width - integer_width + unit_width, 0)

    def _entry(self, cell: Item, arrow: int, *, is_heading: bool) -> _Entry:
        canvas = self._canvas
        if not is_heading and self._is_stacked(cell):
            cell = replace(cell, value=None, unit=None)  # Those two are measured with the column's numbers.
        natural = max(
            canvas.measure(cell.label, bold=is_heading),
            canvas.figure_width(cell, bold=cell.is_best),
            canvas.measure(cell.note),
            canvas.verdict_width(cell.verdict),
            canvas.advisory_width(cell),
        )
        return _Entry(cell, is_heading, arrow, natural)

    def _least_width(self, entry: _Entry) -> int:
        cell, is_heading = entry.item, entry.is_heading
        # Prose squeezed to one word a line is harder to read than a reflowed table.
        minimum = max(0 if is_heading else _SHORT_TEXT, self._canvas.advisory_width(cell))
        for text in (cell.label, cell.value, cell.unit, cell.note, cell.verdict):
            if text:
                minimum = max(minimum, self._unbreakable_width(text, bold=is_heading or cell.is_best))
        return min(entry.natural, minimum)

    def _unbreakable_width(self, text: CardText, bold: bool) -> int:
        """The width of the longest part of `text` that should stay on one line."""
        canvas = self._canvas
        number = canvas.longest_number(text, bold=bold)
        if text.kind:
            word = canvas.verdict_width(text)
            number += MARK_INDENT
        elif self._is_first:
            # A row's name may wrap at its joints, which keeps far more tables whole on a phone.
            word = canvas.longest_word(CardText(_JOINT.sub(r"\g<0> ", text.text), text.claim), bold=bold)
        else:
            word = canvas.longest_word(text, bold=bold)
        return max(min(word, _LONG_WORD), number)

    def place(self, cell: Item, extent: _Extent) -> Cell:
        if not self._is_aligned_by_digit(cell):
            return Cell(cell, extent.x, extent.width, self.align)
        digits, point_x = self._digits(cell), extent.x + extent.width - self._fraction_width
        spread_x = point_x + self._spread_offset if digits.spread else None
        if is_stacked := self._is_stacked(cell):
            spread_x = extent.x + extent.width - digits.spread
        return Cell(cell, extent.x, extent.width, self.align, point_x - digits.integer, spread_x, is_stacked)


def _mostly_numbers(cells: Sequence[Item]) -> bool:
    """Whether at least half of the values are numbers. A missing value says nothing either way."""
    values = [cell.value for cell in cells if cell.value]
    known = [value for value in values if value.kind or not value.gap]
    numbers = [value for value in known if value.number is not None]
    return bool(values) and 2 * len(numbers) >= len(known)


def bands(canvas: Canvas, block: Block, width: float) -> list[Band]:
    """The table in as few bands as fit, each led by the first column.

    Spreads move under their values where that saves a band. Only a matrix is split: a table with headings, whose other
    columns are all compact. Returns no bands if any other table is too wide, or if a matrix has no room for two
    columns beside the first.
    """
    cells = [cell for row in block.items for cell in row.cells or []]
    if any(cell.is_best for cell in cells):
        width -= HIGHLIGHT_PADDING
    layouts = [_measured_columns(canvas, block, stacks=False)]
    if any(cell.value and cell.value.interval for cell in cells):
        layouts.append(_measured_columns(canvas, block, stacks=True))
    is_matrix = bool(block.columns) and all(column.is_compact for column in layouts[0][1:])
    for count, (first, *others) in product(_band_counts(len(layouts[0]) - 1, width, is_matrix), layouts):
        per_band = ceil(len(others) / count)
        groups = [[first, *others[index * per_band : (index + 1) * per_band]] for index in range(count)]
        if all(_fit([[column] for column in group], width) for group in groups):
            return _placed_bands(block, groups, width)
    return []


def _measured_columns(canvas: Canvas, block: Block, *, stacks: bool) -> list[_Column]:
    rows = [row.cells or [] for row in block.items]
    heads: Sequence[Item | None] = block.columns or [None] * len(rows[0])
    rows_have_arrows = any(row.best for row in block.items)
    columns = []
    for index, head in enumerate(heads):
        cells, is_first = [row[index] for row in rows], index == 0
        has_arrows = is_first and rows_have_arrows
        columns.append(_Column(canvas, head, cells, is_first=is_first, has_arrows=has_arrows, stacks=stacks))
    return columns


def _band_counts(columns: int, width: float, is_matrix: bool) -> list[int]:
    """The numbers of bands to try for this many `columns` beside the first, the fewest first."""
    most_per_band = min(columns, int(width) // _COLUMN_GAP)
    if not is_matrix or most_per_band < 2:
        return [1]
    return sorted({ceil(columns / per_band) for per_band in range(2, most_per_band + 1)})


def _fit(slots: Sequence[Sequence[_Column]], width: float) -> bool:
    """Whether the widest columns of the `slots` fit side by side, wrapped if need be."""
    room = width - _COLUMN_GAP * (len(slots) - 1)
    if sum(max(column.natural for column in slot) for slot in slots) <= room:  # `minimum` is slow to measure.
        return True
    return sum(max(column.minimum for column in slot) for slot in slots) <= room


def _placed_bands(block: Block, groups: list[list[_Column]], width: float) -> list[Band]:
    """Where they can, all bands keep one grid, so that the eye finds the columns again."""
    # A slot is the columns, one from each band, that would stand under each other.
    slots = [[group[index] for group in groups if index < len(group)] for index in range(len(groups[0]))]
    if _fit(slots, width):
        shared = _extents(slots, width)
        return [_band(block, group, shared) for group in groups]
    return [_band(block, group, _extents([[column] for column in group], width)) for group in groups]


def _band(block: Block, columns: list[_Column], extents: list[_Extent]) -> Band:
    placed = list(zip(columns, extents, strict=False))  # The last band may have fewer columns than the grid.
    heads = [Cell(column.head, extent.x, extent.width, column.align) for column, extent in placed if column.head]
    rows = [
        (row, [column.place(column.cells[index], extent) for column, extent in placed])
        for index, row in enumerate(block.items)
    ]
    return Band(heads, rows)


def _extents(slots: Sequence[Sequence[_Column]], width: float) -> list[_Extent]:
    """Each slot's x and width. Spare room first evens out the columns of numbers, and then widens every gap."""
    room = width - _COLUMN_GAP * (len(slots) - 1)
    natural = [max(column.natural for column in slot) for slot in slots]
    numeric = [index for index, slot in enumerate(slots) if slot[0].is_numeric]
    evened = natural.copy()
    widest_numeric = max((natural[index] for index in numeric), default=0)
    for index in numeric:
        evened[index] = widest_numeric

    if sum(evened) <= room:
        widths = evened
    elif sum(natural) <= room:
        widths = natural
    else:
        minimum = [max(column.minimum for column in slot) for slot in slots]
        widths = _squeezed(natural, minimum, int(room))

    # Figures and verdicts end a row at its right edge. Words would look lost there, so they get a gap after them too.
    last = slots[-1][0]
    ends_at_edge = len(slots) > 1 and (last.is_numeric or last.holds_verdicts)
    gaps = len(slots) - 1 if ends_at_edge else len(slots)
    gap = _COLUMN_GAP + (room - sum(widths)) / gaps
    return [_Extent(round(sum(widths[:index]) + index * gap), size) for index, size in enumerate(widths)]


def _squeezed(natural: list[int], minimum: list[int], room: int) -> list[int]:
    """Widths that fit in `room`. The widest columns wrap first, so that short headings and names stay on one line."""
    for cap in range(min(max(natural), room), 0, -1):
        widths = [max(low, min(high, cap)) for low, high in zip(minimum, natural, strict=True)]
        if sum(widths) <= room:
            return widths
    return minimum
