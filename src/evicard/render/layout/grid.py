"""How many tiles stand in a row, and how large their figures can be, so that no figure has to wrap."""

from collections.abc import Sequence

from msgspec import Struct

from evicard.evidence.card import Item
from evicard.render.canvas import Canvas

_SMALLEST = 22


class Grid(Struct, gc=False):
    rows: list[list[tuple[int, Item]]]
    """Each tile with its x."""
    width: int
    size: int


def _columns(count: int, most: int) -> int:
    """As few rows as `most` allows, filled evenly: five tiles are three and two, not four and one."""
    rows = -(-count // most)
    return most - 1 if most > 3 and count % most and not count % (most - 1) else -(-count // rows)


def grid(page: Canvas, items: Sequence[Item], width: int, gap: int, padding: int, size: int) -> Grid:
    """Tiles `gap` apart, whose figures are at most `size`."""
    needed = [
        (page.measure(item.value, size, True), page.figure_width(item, size))
        if item.unit
        else (page.figure_width(item, size),) * 2
        for item in items
    ]
    for most in range(max(1, min(4, (width + gap) // (128 + gap))), 0, -1):
        columns = _columns(len(items), most)
        tile = (width - gap * (columns - 1)) // columns
        room = tile - 2 * padding
        fitted = min(
            size if whole <= room else size * (room - whole + value - 1) // (value or 1) for value, whole in needed
        )
        if columns == 1 or (fitted >= _SMALLEST and all(_fits(page, item, room) for item in items)):
            break
    if fitted < _SMALLEST:
        widest = max(page.least(item.value, size, True, numbers=True) for item in items)
        fitted = min(_SMALLEST, size * (room - 1) // (widest or 1))
    placed = [(at % columns * (tile + gap), item) for at, item in enumerate(items)]
    return Grid([placed[at : at + columns] for at in range(0, len(placed), columns)], tile, fitted)


def _fits(page: Canvas, item: Item, room: int) -> bool:
    """Whether the words around a figure can wrap at their spaces."""
    for piece in (item.label, item.note):
        if piece and page.measure(piece) > room and page.least(piece) > room:
            return False
    return item.verdict is None or page.verdict_width(item.verdict) <= room


def gate_columns(page: Canvas, gates: Sequence[Item], width: int) -> int:
    """How many of an attempt's gates stand side by side. One means a list."""
    for most in range(min(4, width // 130), 1, -1):
        columns = _columns(len(gates), most)
        room = width // columns - 12
        if all(_fits(page, gate, room) and page.figure_width(gate) <= room for gate in gates):
            return columns
    return 1
