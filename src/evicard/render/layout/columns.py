"""A table's columns. Numbers are aligned by digit, and columns that do not fit side by side go on in another band."""

import re
from collections.abc import Sequence

from msgspec import Struct

from evicard.evidence.card import Block, CardText, Item
from evicard.render.canvas import Canvas

ARROW = 16
"""The room for the arrow that says which way is best."""
HALO = 6
"""How far the highlight of a best cell reaches beyond its text."""
_GAP = 16
_WHOLE = re.compile(r"[^\d]*[\d,]*")
_JOINT = re.compile(r"[_/-]+")
_SHORT = 100
_LONG_WORD = 220
"""A word wider than this, such as a test's id, may be broken rather than make the table reflow."""


class Cell(Struct):
    item: Item
    x: float
    width: float
    align: str
    digits: float | None = None
    """The x of a number that is aligned by digit."""


class Band(Struct):
    heads: list[Cell]
    rows: list[tuple[Item, list[Cell]]]


class _Column:
    """`natural` is the width at which nothing wraps, and `least` the one under which the column is hard to read."""

    def __init__(self, page: Canvas, head: Item | None, cells: Sequence[Item], first: bool, arrow: bool) -> None:
        self._page, self.head, self.cells, self._first = page, head, cells, first
        known = [cell.value for cell in cells if cell.value and (cell.value.kind or not cell.value.gap)]
        numbers = sum(value.number is not None for value in known)
        self.numeric = 2 * numbers >= len(known) and any(cell.value for cell in cells) and not arrow
        self.judged = all(cell.value.kind if cell.value else cell.verdict for cell in cells)
        figures = [self._split(cell) for cell in cells if self._is_figure(cell)]
        self._after = max((after for _, after in figures), default=0)
        digits = max((before for before, _ in figures), default=0) + self._after
        sizes = [self._sizes(cell, False, arrow) for cell in cells]
        self.brief = self.numeric or self.judged or all(natural <= _SHORT for natural, _ in sizes)
        sizes += [self._sizes(head, True, bool(head.best))] if head else []
        self.natural = max(digits, *(natural for natural, _ in sizes))
        self.least = max(digits, *(least for _, least in sizes))

    def _is_figure(self, cell: Item) -> bool:
        return self.numeric and cell.value is not None and cell.value.number is not None

    def _split(self, cell: Item) -> tuple[int, int]:
        """The widths of a number up to its decimal point, and from there to the end of its unit."""
        value, measure = cell.value or CardText(""), self._page.measure
        whole = CardText(found[0] if (found := _WHOLE.match(value.text)) else "", value.claim)
        before = measure(whole, 16, cell.is_best, False, True)
        unit = 5 + measure(cell.unit) if cell.unit else 0
        return before, measure(value, 16, cell.is_best, False, True) - before + unit

    def _sizes(self, cell: Item, head: bool, arrow: bool) -> tuple[int, int]:
        page, bold = self._page, head or cell.is_best
        natural = max(
            page.measure(cell.label, 16, head),
            page.figure_width(cell, 16, cell.is_best),
            page.measure(cell.note),
            page.verdict_width(cell.verdict),
        )
        # Prose squeezed to one word a line is harder to read than a reflowed table.
        least = 0 if head else _SHORT
        for piece in filter(None, (cell.label, cell.value, cell.unit, cell.note, cell.verdict)):
            # A row's name may wrap at its joints, which keeps far more tables whole on a phone.
            parted = CardText(_JOINT.sub(r"\g<0> ", piece.text), piece.claim) if self._first else piece
            word = page.verdict_width(piece) if piece.kind else page.least(parted, 16, bold)
            least = max(least, min(word, _LONG_WORD), page.least(piece, 16, bold, numbers=True) + 20 * bool(piece.kind))
        return natural + ARROW * arrow, min(natural, least) + ARROW * arrow

    def place(self, cell: Item, x: float, width: float) -> Cell:
        digits = x + width - self._after - self._split(cell)[0] if self._is_figure(cell) else None
        return Cell(cell, x, width, "right" if self.numeric else "left", digits)


def bands(page: Canvas, block: Block, width: float) -> list[Band]:
    """The table in as few bands as fit, each led by its first column. None do where that would not be a matrix."""
    rows = [row.cells or [] for row in block.items]
    heads: Sequence[Item | None] = block.columns or [None] * len(rows[0])
    arrows = any(row.best for row in block.items)
    first, *rest = (
        _Column(page, head, [row[at] for row in rows], not at, arrows and not at) for at, head in enumerate(heads)
    )
    width -= HALO * any(cell.is_best for row in rows for cell in row)
    matrix = bool(block.columns) and all(column.brief for column in rest)
    for across in range(min(len(rest), int(width) // _GAP), 1 if matrix else len(rest) - 1, -1) or [len(rest)]:
        count = -(-len(rest) // across) if rest else 1
        size = -(-len(rest) // count)
        groups = [[first, *rest[at * size : (at + 1) * size]] for at in range(count)]
        if all(sum(column.least + _GAP for column in group) - _GAP <= width for group in groups):
            return _placed(block, groups, width)
    return []


def _placed(block: Block, groups: list[list[_Column]], width: float) -> list[Band]:
    """Where they can, all bands keep one grid, so that the eye finds the columns again."""
    slots = [[group[at] for group in groups if at < len(group)] for at in range(len(groups[0]))]
    if sum(max(column.least for column in slot) + _GAP for slot in slots) - _GAP <= width:
        spans = [_spans(slots, width)] * len(groups)
    else:
        spans = [_spans([[column] for column in group], width) for group in groups]
    return [_band(block, list(zip(group, places, strict=False))) for group, places in zip(groups, spans, strict=True)]


def _band(block: Block, columns: list[tuple[_Column, tuple[float, float]]]) -> Band:
    heads = [Cell(one.head, *span, "right" if one.numeric else "left") for one, span in columns if one.head]
    rows = [(row, [one.place(one.cells[at], *span) for one, span in columns]) for at, row in enumerate(block.items)]
    return Band(heads, rows)


def _spans(slots: Sequence[Sequence[_Column]], width: float) -> list[tuple[float, float]]:
    """Each column's x and width. Spare room first evens out the columns of numbers, and then widens every gap."""
    room = width - _GAP * (len(slots) - 1)
    natural = [max(column.natural for column in slot) for slot in slots]
    least = [max(column.least for column in slot) for slot in slots]
    numeric = [slot[0].numeric for slot in slots]
    widest = max((size for size, figures in zip(natural, numeric, strict=True) if figures), default=0)
    even = [widest if figures else size for size, figures in zip(natural, numeric, strict=True)]
    sizes = even if sum(even) <= room else natural if sum(natural) <= room else _squeezed(natural, least, int(room))
    # Figures and verdicts end a row at its right edge; words would look lost there.
    ends = len(slots) > 1 and (numeric[-1] or slots[-1][0].judged)
    spare = (room - sum(sizes)) / (len(slots) - ends)
    return [(round(sum(sizes[:at]) + at * (_GAP + spare)), size) for at, size in enumerate(sizes)]


def _squeezed(natural: list[int], least: list[int], room: int) -> list[int]:
    """The widest columns wrap first, so that short headings and names stay on one line."""
    for most in range(min(max(natural), room), 0, -1):
        sizes = [max(low, min(high, most)) for low, high in zip(least, natural, strict=True)]
        if sum(sizes) <= room:
            return sizes
    return least
