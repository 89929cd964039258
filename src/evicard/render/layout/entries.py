"""All that an item holds, set in a line or in a stack. What has no room moves down; nothing is left out."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import partial
from typing import NamedTuple

from markupsafe import Markup

from evicard.evidence.card import CardText, Item, unit_after
from evicard.render.canvas import BODY_SIZE, Canvas
from evicard.render.markup import NOTHING, coordinate, fragment

LABEL_GAP = 16
"""The least room between a label and the figure beside it."""
LABEL_SHARE = 0.45
"""The least share of the width in which a label is wrapped beside its figure."""

_LABEL_UNIT_GAP = 6
_MOST_LABEL_LINES = 2.5
_PART_GAP = 10
_LIMIT_GAP = 4
"""The room between a limit and its sign or unit."""
_LEGEND_COLUMN_GAP = 24
_LEGEND_ROW_GAP = 4
_STAR_WIDTH = 14
_STAR_RADIUS = 8
_STAR_PATH = "m0-8l2.4 5l5.4 .7l-4 3.8l1 5.4l-4.8-2.6l-4.8 2.6l1-5.4l-4-3.8l5.4-.7z"


class _Part(NamedTuple):
    """One of the things that follow an item's label: the star of the best, the figure, a limit or the verdict."""

    width: int
    draw: Callable[[float, float, float], Markup]
    """Takes an x, a y and the width that is left."""


def entry(
    canvas: Canvas,
    item: Item,
    x: float,
    y: float,
    width: float,
    size: int = BODY_SIZE,
    bold: bool = False,
    figure: int = BODY_SIZE,
) -> Markup:
    """The label on the left, the figure, limits and verdict on the right or below it, and then the note.

    `size` and `bold` are the label's, and `figure` is the font size of the value.
    """
    figure_size = figure if canvas.figure_width(item, figure) <= width else BODY_SIZE
    parts = list(_parts(canvas, item, figure_size))
    parts_width = _total_width(parts)
    label_room = width - parts_width - _label_gap(item) if parts else width
    if item.label and _label_fits(canvas, item.label, size, bold, label_room, width):
        largest = max(size, figure_size)
        svg = canvas.text(item.label, x, y + canvas.baseline_shift(largest, size), label_room, size, bold=bold)
        label_bottom = canvas.y
        parts_y = y + canvas.baseline_shift(largest, figure_size)
        svg += _flow(canvas, parts, x + width - parts_width, parts_y, parts_width)
        canvas.y = max(canvas.y, label_bottom)
    else:
        svg = canvas.text(item.label, x, y, width, size, bold=bold)
        svg += _flow(canvas, parts, x, canvas.y, width)
    return svg + canvas.text(item.note, x, canvas.y, width, color=canvas.theme.muted)


def _label_fits(canvas: Canvas, label: CardText, size: int, bold: bool, room: float, width: float) -> bool:
    """Whether a label reads well in `room`, out of an entry's `width`: on one line, or on a few with no word broken."""
    natural = canvas.measure(label, size, bold)
    if room >= natural:
        return True
    return room >= max(width * LABEL_SHARE, natural / _MOST_LABEL_LINES, canvas.longest_word(label, size, bold))


def stack(
    canvas: Canvas, item: Item, x: float, y: float, width: float, align: str = "left", inline: bool = False
) -> Markup:
    """The label, the figure, the verdict and the note, one under the other. `inline` joins the middle two."""
    muted = canvas.theme.muted
    # A label that stands alone is the content, so it keeps the full text colour.
    label_color = muted if item.value or item.verdict else None
    svg = canvas.text(item.label, x, y, width, color=label_color, align=align)
    if inline:
        svg += _flow(canvas, list(_parts(canvas, item, BODY_SIZE)), x, canvas.y, width)
    else:
        svg += canvas.figure(item, x, canvas.y, width, bold=item.is_best, align=align)
        svg += canvas.verdict(item.verdict, x, canvas.y, width, align)
        svg += canvas.advisory(item.advisory, x, canvas.y, width, align)
    return svg + canvas.text(item.note, x, canvas.y, width, color=muted, align=align)


def legend(
    canvas: Canvas, items: Sequence[Item], y: float, width: int, key: int
) -> list[tuple[Item, float, float, float]]:
    """Each item's x, y and width for an `entry` that has `key` px free on its left. It draws nothing.

    The entries share one line if all fit. Otherwise they stand in columns, or one to a line if they have figures.
    """
    widths = [min(_entry_width(canvas, item), width - key) for item in items]
    one_line = sum(key + entry_width + _LEGEND_COLUMN_GAP for entry_width in widths) - _LEGEND_COLUMN_GAP
    if one_line > width:
        # In columns, a figure would stand nearer to the next label than to its own.
        has_figures = any(item.value or item.verdict for item in items)
        widths = [width - key if has_figures else max(widths)] * len(items)
    slots, x, bottom = [], 0, y
    for item, entry_width in zip(items, widths, strict=True):
        if x + key + entry_width > width:
            x, y = 0, bottom + _LEGEND_ROW_GAP
        slots.append((item, float(x + key), y, float(entry_width)))
        x += key + entry_width + _LEGEND_COLUMN_GAP
        bottom = max(bottom, y + _entry_height(canvas, item, entry_width), y + canvas.line_height())
    return slots


def _entry_height(canvas: Canvas, item: Item, width: float) -> float:
    """The height of an `entry`. It is laid out on a copy of the canvas, so the card's own does not move."""
    scratch = copy(canvas)
    entry(scratch, item, 0, 0, width)
    return scratch.y


def _entry_width(canvas: Canvas, item: Item) -> int:
    """The width at which nothing in an `entry` wraps."""
    first_line = canvas.measure(item.label)
    if parts_width := figures_width(canvas, item):
        first_line += _label_gap(item) + parts_width
    return max(first_line, canvas.measure(item.note))


def figures_width(canvas: Canvas, item: Item) -> int:
    """The width of what follows an entry's label, on one line."""
    return _total_width(list(_parts(canvas, item, BODY_SIZE)))


def _label_gap(item: Item) -> int:
    """A unit with no value belongs to the label, and stands closer to it."""
    return LABEL_GAP if item.value or item.verdict else _LABEL_UNIT_GAP


def _total_width(parts: Sequence[_Part]) -> int:
    if not parts:
        return 0
    return sum(part.width for part in parts) + _PART_GAP * (len(parts) - 1)


def _flow(canvas: Canvas, parts: Sequence[_Part], x: float, y: float, width: float) -> Markup:
    """Draws `parts` from left to right, going on to a new line where one does not fit."""
    svg, used, bottom = NOTHING, 0, y
    for part in parts:
        if used and used + part.width > width:
            used, y = 0, bottom
        svg += part.draw(x + used, y, width - used)
        used += part.width + _PART_GAP
        bottom = max(bottom, canvas.y)
    canvas.y = bottom
    return svg


def _parts(canvas: Canvas, item: Item, size: int) -> Iterator[_Part]:
    """`size` is the figure's. The other parts are body text, shifted down to its baseline."""
    shift = canvas.baseline_shift(size)
    if item.is_best:
        yield _Part(_STAR_WIDTH, partial(_star, canvas, size))
    if item.value or item.unit:
        yield _Part(canvas.figure_width(item, size), partial(canvas.figure, item, size=size))
    maximum = item.max
    if maximum and maximum.text == "1" and (item.at_least or item.at_most):
        maximum = None  # A score between 0 and 1 reads better without `/ 1` between it and its limit.
    for sign, limit in (("/", maximum), ("≥", item.at_least), ("≤", item.at_most)):
        if limit:
            yield _limit(canvas, sign, limit, unit_after(limit, item.value), shift)
    if verdict := item.verdict:
        yield _Part(canvas.verdict_width(verdict), lambda x, y, room: canvas.verdict(verdict, x, y + shift, room))
    if word := item.advisory:
        yield _Part(canvas.advisory_width(item), lambda x, y, room: canvas.advisory(word, x, y + shift, room))


def _star(canvas: Canvas, size: int, x: float, y: float, room: float) -> Markup:
    middle = y + canvas.line_height(size) / 2
    canvas.reach(middle + _STAR_RADIUS)
    centre = f"M{coordinate(x + _STAR_RADIUS)} {coordinate(middle)}"
    return fragment(f'<path d="{centre}{_STAR_PATH}" fill="{canvas.theme.accent}"/>\n')


def _limit(canvas: Canvas, sign: str, limit: CardText, unit: str, shift: int) -> _Part:
    """A limit between its sign and its unit, as in `≥ 0.5 s`."""
    muted = canvas.theme.muted
    sign_width = canvas.measure(sign) + _LIMIT_GAP
    unit_width = canvas.measure(unit) if unit else 0
    if unit and unit != "%":
        unit_width += _LIMIT_GAP

    def draw(x: float, y: float, room: float) -> Markup:
        top, limit_x = y + shift, x + sign_width
        limit_width = min(canvas.measure(limit), room - sign_width - unit_width)
        svg = canvas.text(sign, x, top, sign_width, color=muted)
        svg += canvas.text(unit, limit_x + limit_width, top, unit_width, color=muted, align="right")
        # The limit is drawn last, since it alone can wrap, and `canvas.y` must end at its bottom.
        return svg + canvas.text(limit, limit_x, top, limit_width, color=canvas.theme.gap if limit.gap else muted)

    return _Part(sign_width + canvas.measure(limit) + unit_width, draw)
