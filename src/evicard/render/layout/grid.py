"""How many tiles stand in a row, and how large their figures can be, so that no figure has to wrap."""

from collections.abc import Sequence
from math import ceil

from msgspec import Struct

from evicard.evidence.card import Item
from evicard.render.canvas import Canvas

_MOST_COLUMNS = 4
_NARROWEST_TILE = 128
_SMALLEST_FIGURE = 22
"""Tiles stand in fewer columns before their figures shrink under this font size."""
_NARROWEST_GATE = 130
_GATE_GAP = 12


class Grid(Struct, gc=False):
    rows: list[list[tuple[int, Item]]]
    """Each tile with its x."""
    width: int
    """The width of one tile."""
    size: int
    """The font size of every figure."""


def grid(canvas: Canvas, items: Sequence[Item], width: int, gap: int, padding: int, size: int) -> Grid:
    """Tiles `gap` apart, whose figures have a font size of at most `size`."""
    figures = [_figure_widths(canvas, item, size) for item in items]
    most_columns = max(1, min(_MOST_COLUMNS, (width + gap) // (_NARROWEST_TILE + gap)))
    for most in range(most_columns, 0, -1):
        columns = _balanced_columns(len(items), most)
        tile_width = (width - gap * (columns - 1)) // columns
        room = tile_width - 2 * padding
        fitted_size = min(_fitted_size(size, value_width, unit_width, room) for value_width, unit_width in figures)
        if columns == 1:
            break
        if fitted_size >= _SMALLEST_FIGURE and all(_wraps_at_spaces(canvas, item, room) for item in items):
            break
    if fitted_size < _SMALLEST_FIGURE:
        # Even one column is too narrow. Figures now wrap, and shrink further only to keep each number whole.
        longest = max(canvas.longest_number(item.value, size, bold=True) for item in items)
        fitted_size = min(_SMALLEST_FIGURE, _scaled_size(size, longest, room))
    tiles = [(index % columns * (tile_width + gap), item) for index, item in enumerate(items)]
    rows = [tiles[start : start + columns] for start in range(0, len(tiles), columns)]
    return Grid(rows, tile_width, fitted_size)


def gate_columns(canvas: Canvas, gates: Sequence[Item], width: int) -> int:
    """How many of an attempt's gates stand side by side. One means a list."""
    for most in range(min(_MOST_COLUMNS, width // _NARROWEST_GATE), 1, -1):
        columns = _balanced_columns(len(gates), most)
        room = width // columns - _GATE_GAP
        if all(_wraps_at_spaces(canvas, gate, room) and canvas.figure_width(gate) <= room for gate in gates):
            return columns
    return 1


def _balanced_columns(count: int, most: int) -> int:
    """A number of columns, up to `most`, that fills the rows evenly: five tiles are three and two, not four and one."""
    if most == _MOST_COLUMNS and count % most != 0 and count % (most - 1) == 0:
        return most - 1  # Full rows of three look better than a ragged grid of four.
    rows = ceil(count / most)
    return ceil(count / rows)


def _figure_widths(canvas: Canvas, item: Item, size: int) -> tuple[int, int]:
    """The width of the value, which shrinks with the font size, and of the unit, which does not."""
    full_width = canvas.figure_width(item, size)
    value_width = canvas.measure(item.value, size, bold=True) if item.unit else full_width
    return value_width, full_width - value_width


def _fitted_size(size: int, value_width: int, unit_width: int, room: int) -> int:
    """The largest font size, up to `size`, at which a value and its unit share one line."""
    if value_width + unit_width <= room:
        return size
    return _scaled_size(size, value_width, room - unit_width)


def _scaled_size(size: int, width: int, room: int) -> int:
    """The font size at which a text that is `width` wide at `size` fills `room`, less a pixel for rounding."""
    return size * (room - 1) // max(width, 1)


def _wraps_at_spaces(canvas: Canvas, item: Item, room: int) -> bool:
    """Whether the label, note and verdict fit in `room` with no word broken."""
    for text in (item.label, item.note):
        if text and canvas.measure(text) > room and canvas.longest_word(text) > room:
            return False
    return item.verdict is None or canvas.verdict_width(item.verdict) <= room
