"""A table's columns. Numbers are aligned by digit; a table that cannot fit its width is reflowed, never cut."""

import re
from collections.abc import Sequence

from msgspec import Struct

from evicard.blocks.page import Page
from evicard.evidence.card import Block, Item, Piece

GAP = 20
_WHOLE = re.compile(r"[^\d]*[\d,]*")
_LONG_WORD = 220
"""A word wider than this, such as a test's id, may be broken rather than make the table reflow."""


class Cell(Struct):
    item: Item
    x: float
    width: float
    numeric: bool
    """If so, `x` and `width` are those of the number itself."""
    align: str = "left"


class Table(Struct):
    heads: list[Cell]
    rows: list[tuple[Item, list[Cell]]]


class _Column:
    def __init__(self, page: Page, head: Item | None, cells: Sequence[Item]) -> None:
        self._page, self.head = page, head
        values = [cell.value for cell in cells if cell.value]
        self.numeric = (
            any(value.number is not None for value in values)
            and all(value.number is not None or (value.gap and not value.kind) for value in values)
            and not any(cell.label for cell in cells)
        )
        self.judged = bool(values) and all(value.kind for value in values)
        figures = [self._split(cell) for cell in cells if cell.value and self.numeric]
        self._after = max((after for _, after in figures), default=0)
        digits = max((before for before, _ in figures), default=0) + self._after
        everything = [*cells, head] if head else cells
        self.natural = max(digits, *(self._natural(cell, cell is head) for cell in everything))
        self.least = min(self.natural, max(digits, *(self._least(cell, cell is head) for cell in everything)))

    def _split(self, cell: Item) -> tuple[int, int]:
        """The widths of a number up to its decimal point, and from there to the end of its unit."""
        value, measure = cell.value or Piece(""), self._page.measure
        whole = Piece(found[0] if (found := _WHOLE.match(value.text)) else "", value.claim)
        before = measure(whole, 16, cell.is_best, False, True)
        return before, measure(value, 16, cell.is_best, False, True) - before + (
            5 + measure(cell.unit) if cell.unit else 0
        )

    def _natural(self, cell: Item, head: bool) -> int:
        page = self._page
        label = page.measure(cell.label, 16, head) + 18 * bool(cell.best)
        return max(
            label, page.figure_width(cell, 16, cell.is_best), page.measure(cell.note), page.verdict_width(cell.verdict)
        )

    def _least(self, cell: Item, head: bool) -> int:
        page = self._page
        pieces = [piece for piece in (cell.label, cell.value, cell.unit, cell.note, cell.verdict) if piece]
        bold = head or cell.is_best
        words = [page.verdict_width(piece) if piece.kind else page.least(piece, 16, bold) for piece in pieces]
        numbers = [page.least(piece, 16, bold, numbers=True) for piece in pieces]
        # Prose squeezed to one word a line is harder to read than a reflowed table.
        prose = 0 if head else min(self._natural(cell, head), 110)
        return max(min(max(words, default=0), _LONG_WORD) + 18 * bool(cell.best), *numbers, prose)

    def place(self, cell: Item, x: float, width: float) -> Cell:
        if not (self.numeric and cell.value) or cell.note or cell.verdict:
            return Cell(cell, x, width, False, "right" if self.numeric else "left")
        before, after = self._split(cell)
        return Cell(cell, x + width - self._after - before, before + after, True)


def table(page: Page, block: Block, width: float) -> Table | None:
    """The place of every cell, or None if the columns do not fit side by side."""
    cells = [row.cells or [] for row in block.items]
    heads: Sequence[Item | None] = block.columns or [None] * len(cells[0])
    columns = [_Column(page, head, [row[at] for row in cells]) for at, head in enumerate(heads)]
    for row in block.items:
        columns[0].natural = max(
            columns[0].natural, page.figure_width((row.cells or [row])[0], 16, False) + 18 * bool(row.best)
        )
    room = width - GAP * (len(columns) - 1)
    if sum(column.least for column in columns) > room:
        return None
    spans, x = [], 0.0
    for column, share in zip(columns, _shares(columns, room), strict=True):
        spans.append((column, x, share))
        x += share + GAP
    return Table(
        [Cell(column.head, x, share, column.numeric) for column, x, share in spans if column.head],
        [
            (
                row,
                [column.place(cell, x, share) for cell, (column, x, share) in zip(row.cells or [], spans, strict=True)],
            )
            for row in block.items
        ],
    )


def _shares(columns: Sequence[_Column], room: float) -> list[float]:
    natural, least = sum(column.natural for column in columns), sum(column.least for column in columns)
    if natural > room:
        return [
            column.least + (room - least) * (column.natural - column.least) // (natural - least) for column in columns
        ]
    # Spare room goes to columns of numbers and words. One of verdicts stays tight, so that the last ends the row.
    takers = [column for column in columns if not column.judged] or list(columns)
    return [column.natural + (room - natural) / len(takers) * (column in takers) for column in columns]
