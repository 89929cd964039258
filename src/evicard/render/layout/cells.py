"""A table's headings and cells, in a band or, where a row has become a list, beside each other."""

from markupsafe import Markup

from evicard.evidence.card import Item
from evicard.render.canvas import Canvas, short
from evicard.render.layout.columns import ARROW, HALO, Cell
from evicard.render.layout.entries import stack

_ARROWS = {"max": "m0 5v-10m-4 4l4-4l4 4", "min": "m0-5v10m-4-4l4 4l4-4"}


def heading(
    page: Canvas, item: Item, x: float, y: float, width: float, align: str = "left", bold: bool = True
) -> Markup:
    muted, room = page.theme.muted, width - ARROW * bool(item.best)
    used = room if align == "right" else min(page.measure(item.label, 16, bold), room)
    drawn = _arrow(page, item.best, x + used, y) + page.text(item.label, x, y, room, 16, muted, bold, align)
    under = max(page.y, y + page.line_height()) if item.best else page.y
    return drawn + stack(page, Item(None, item.value, item.unit, item.verdict, item.note), x, under, width, align)


def cell(page: Canvas, place: Cell, y: float, best: str | None = None) -> Markup:
    """`best` is that of the row which the cell names."""
    item, x, width, muted = place.item, place.x, place.width, page.theme.muted
    if place.digits is None:
        if not best:
            return _halo(page, item, place.align, x, y, width) + stack(page, item, x, y, width, place.align)
        room = width - ARROW
        used = min(room, max(page.figure_width(item, 16, item.is_best), page.measure(item.label)))
        return _arrow(page, best, x + used, y) + stack(page, item, x, y, room, place.align)
    drawn = page.text(item.label, x, y, width, 16, muted, False, "right")
    y, digits = page.y, page.measure(item.value, 16, item.is_best, False, True)
    unit = page.measure(item.unit) + 5 if item.unit else 0
    drawn += _highlight(page, place.digits, y, digits + unit) if item.is_best else ""
    drawn += page.text(item.unit, place.digits + digits + 5, y, unit, 16, muted)
    drawn += page.text(item.value, place.digits, y, digits, 16, None, item.is_best, tabular=True)
    return drawn + stack(page, Item(verdict=item.verdict, note=item.note), x, page.y, width, "right")


def field(page: Canvas, head: Item | None, item: Item, x: float, y: float, width: float) -> Markup:
    """A cell beside its heading if both have room, else below it."""
    if head is None or head == Item():
        return cell(page, Cell(item, x, width, "left"), y)
    needs = _width(page, item, item.is_best)
    room = width - needs - 16
    words = max(page.least(piece) for piece in (head.label, head.value, head.unit, head.note)) + ARROW
    if room < _width(page, head, False) and room < max(words, width * 0.45, page.verdict_width(head.verdict)):
        return heading(page, head, x, y, width, bold=False) + cell(page, Cell(item, x, width, "left"), page.y)
    drawn, under = heading(page, head, x, y, room, bold=False), page.y
    drawn += cell(page, Cell(item, x + width - needs, needs, "right"), y)
    page.y = max(page.y, under)
    return drawn


def row_name(page: Canvas, row: Item, head: Item | None, x: float, y: float, width: float) -> Markup:
    """A row's first cell, as the title of its list."""
    item = (row.cells or [row])[0]
    room = width - ARROW * bool(row.best)
    if item.label or item.verdict or item.note or item.is_best or (item.value and item.value.number is not None):
        return _arrow(page, row.best, x + room, y) + field(page, head, item, x, y, room)
    drawn = heading(page, head, x, y, width, bold=False) if head else page.text(None, x, y, width)
    drawn += _arrow(page, row.best, x + min(page.figure_width(item), room), page.y)
    return drawn + page.figure(item, x, page.y, room)


def _width(page: Canvas, item: Item, bold: bool) -> int:
    label = page.measure(item.label) + ARROW * bool(item.best)
    return max(label, page.figure_width(item, 16, bold), page.verdict_width(item.verdict), page.measure(item.note))


def _halo(page: Canvas, item: Item, align: str, x: float, y: float, width: float) -> Markup:
    used = page.figure_width(item)
    if not item.is_best or item.label or used > width:
        return Markup()
    return _highlight(page, x + width - used if align == "right" else x, y, used)


def _highlight(page: Canvas, x: float, y: float, width: float) -> Markup:
    return page.rect(x - HALO, y, width + 2 * HALO, page.line_height(), page.tint(page.theme.accent, 0.16), 6)


def _arrow(page: Canvas, best: str | None, x: float, y: float) -> Markup:
    if not best:
        return Markup()
    start = f"M{short(x + ARROW - 5)} {short(y + page.line_height() / 2)}"
    stroke = f'stroke="{page.theme.muted}" stroke-width="1.5" stroke-linecap="round" stroke-linejoin="round"'
    return Markup(f'<path d="{start}{_ARROWS[best]}" fill="none" {stroke}/>\n')
