"""Draws a table's headings and cells: in columns, or as fields of a list where the table is too wide for that."""

from markupsafe import Markup

from evicard.evidence.card import Item
from evicard.render.canvas import UNIT_GAP, Canvas, estimate_parts
from evicard.render.layout.columns import ARROW_WIDTH, HIGHLIGHT_PADDING, Cell, arrow_width
from evicard.render.layout.entries import LABEL_GAP, LABEL_SHARE, stack
from evicard.render.markup import NOTHING, coordinate, fragment

_ARROW_PATHS = {"max": "m0 5v-10m-4 4l4-4l4 4", "min": "m0-5v10m-4-4l4 4l4-4"}
_ARROW_STEM_X = ARROW_WIDTH - 5
_HIGHLIGHT_TINT = 0.16
_HIGHLIGHT_RADIUS = 6


def heading(
    canvas: Canvas, item: Item, x: float, y: float, width: float, align: str = "left", bold: bool = True
) -> Markup:
    """A column's label with the arrow that says which way is best, over whatever else the heading holds."""
    room = width - arrow_width(item.best)
    label_width = room if align == "right" else min(canvas.measure(item.label, bold=bold), room)
    svg = _arrow(canvas, item.best, x + label_width, y)
    svg += canvas.text(item.label, x, y, room, color=canvas.theme.muted, bold=bold, align=align)
    # An arrow takes a line even where there is no label.
    label_bottom = max(canvas.y, y + canvas.line_height()) if item.best else canvas.y
    rest = Item(value=item.value, unit=item.unit, verdict=item.verdict, note=item.note, advisory=item.advisory)
    return svg + stack(canvas, rest, x, label_bottom, width, align)


def cell(canvas: Canvas, place: Cell, y: float, best: str | None = None) -> Markup:
    """One cell. A row's first cell is given the row's `best`, and shows its arrow."""
    if place.number_x is not None:
        return _number_cell(canvas, place, place.number_x, y)
    item, x, width = place.item, place.x, place.width
    if not best:
        return _highlight_if_best(canvas, place, y) + stack(canvas, item, x, y, width, place.align)
    room = width - ARROW_WIDTH
    text_width = max(canvas.figure_width(item, bold=item.is_best), canvas.measure(item.label))
    return _arrow(canvas, best, x + min(text_width, room), y) + stack(canvas, item, x, y, room, place.align)


def _number_cell(canvas: Canvas, place: Cell, number_x: float, y: float) -> Markup:
    """A cell whose number starts at `number_x`, so that its digits line up with those above and below."""
    item, muted = place.item, canvas.theme.muted
    svg = canvas.text(item.label, place.x, y, place.width, color=muted, align="right")
    y = canvas.y
    number, spread = estimate_parts(item.value) if item.value and place.spread_x else (item.value, None)
    number_width = canvas.measure(number, bold=item.is_best, tabular=True)
    spread_x, spread_width = place.spread_x or number_x + number_width, canvas.measure(spread, tabular=True)
    end = spread_x + spread_width
    unit_width = UNIT_GAP + canvas.measure(item.unit) if item.unit else 0
    spread_y = y + canvas.line_height() if place.is_stacked else y
    if item.is_best:
        left, right = min(number_x, spread_x), max(number_x + number_width, end + unit_width)
        svg += _highlight(canvas, left, y, right - left, lines=2 if place.is_stacked else 1)
    svg += canvas.text(item.unit, end + UNIT_GAP, spread_y, unit_width, color=muted)
    svg += canvas.text(number, number_x, y, number_width, bold=item.is_best, tabular=True)
    if spread:
        svg += canvas.text(spread, spread_x, spread_y, spread_width, color=muted, tabular=True)
    rest = Item(verdict=item.verdict, note=item.note, advisory=item.advisory)
    return svg + stack(canvas, rest, place.x, canvas.y, place.width, "right")


def field(canvas: Canvas, head: Item | None, item: Item, x: float, y: float, width: float) -> Markup:
    """A cell beside its heading if both have room, else below it."""
    full_width_cell = Cell(item, x, width, "left")
    if head is None or head == Item():
        return cell(canvas, full_width_cell, y)
    cell_width = _natural_width(canvas, item, item.is_best)
    heading_room = width - cell_width - LABEL_GAP
    if not _heading_fits(canvas, head, heading_room, width):
        svg = heading(canvas, head, x, y, width, bold=False)
        return svg + cell(canvas, full_width_cell, canvas.y)
    svg = heading(canvas, head, x, y, heading_room, bold=False)
    heading_bottom = canvas.y
    svg += cell(canvas, Cell(item, x + width - cell_width, cell_width, "right"), y)
    canvas.y = max(canvas.y, heading_bottom)
    return svg


def _heading_fits(canvas: Canvas, head: Item, room: float, width: float) -> bool:
    """Whether a heading reads well in `room`, out of a field's `width`: unwrapped, or wrapped with no word broken."""
    if room >= _natural_width(canvas, head, bold=False):
        return True
    longest_word = max(canvas.longest_word(text) for text in (head.label, head.value, head.unit, head.note))
    longest_word = max(longest_word, canvas.advisory_width(head))
    return room >= max(longest_word + ARROW_WIDTH, width * LABEL_SHARE, canvas.verdict_width(head.verdict))


def row_name(canvas: Canvas, row: Item, head: Item | None, x: float, y: float, width: float) -> Markup:
    """A row's first cell, as the title of its list. One that is more than a plain name is drawn as a field."""
    item = row.cells[0] if row.cells else row
    room = width - arrow_width(row.best)
    is_number = item.value is not None and item.value.number is not None
    if is_number or item.label or item.verdict or item.note or item.advisory or item.is_best:
        return _arrow(canvas, row.best, x + room, y) + field(canvas, head, item, x, y, room)
    svg = NOTHING
    if head:
        svg = heading(canvas, head, x, y, width, bold=False)
        y = canvas.y
    svg += _arrow(canvas, row.best, x + min(canvas.figure_width(item), room), y)
    return svg + canvas.figure(item, x, y, room)


def _natural_width(canvas: Canvas, item: Item, bold: bool) -> int:
    """The width at which nothing in a cell or heading wraps."""
    return max(
        canvas.measure(item.label) + arrow_width(item.best),
        canvas.figure_width(item, bold=bold),
        canvas.verdict_width(item.verdict),
        canvas.measure(item.note),
        canvas.advisory_width(item),
    )


def _highlight_if_best(canvas: Canvas, place: Cell, y: float) -> Markup:
    """The highlight covers one line at `y`, so a figure that wraps or stands under a label gets none."""
    item = place.item
    if not item.is_best or item.label:
        return NOTHING
    figure_width = canvas.figure_width(item)
    if figure_width > place.width:
        return NOTHING
    x = place.x + place.width - figure_width if place.align == "right" else place.x
    return _highlight(canvas, x, y, figure_width)


def _highlight(canvas: Canvas, x: float, y: float, width: float, lines: int = 1) -> Markup:
    fill = canvas.tint(canvas.theme.accent, _HIGHLIGHT_TINT)
    padded_width = width + 2 * HIGHLIGHT_PADDING
    return canvas.rect(x - HIGHLIGHT_PADDING, y, padded_width, lines * canvas.line_height(), fill, _HIGHLIGHT_RADIUS)


def _arrow(canvas: Canvas, best: str | None, x: float, y: float) -> Markup:
    if not best:
        return NOTHING
    centre = f"M{coordinate(x + _ARROW_STEM_X)} {coordinate(y + canvas.line_height() / 2)}"
    stroke = f'stroke="{canvas.theme.muted}" stroke-width="1.5" stroke-linecap="round" stroke-linejoin="round"'
    return fragment(f'<path d="{centre}{_ARROW_PATHS[best]}" fill="none" {stroke}/>\n')
