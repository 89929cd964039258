"""All that an item holds, set in a line or in a stack. What has no room moves down; nothing is left out."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from markupsafe import Markup

from evicard.evidence.card import CardText, Item
from evicard.evidence.proportions import implied_unit
from evicard.render.canvas import NOTHING, Canvas, short

Part = tuple[int, Callable[[float, float, float], Markup]]
"""A width, and what draws the part at an x and a y in the room given."""

_BETWEEN = 10
_STAR = "m0-8l2.4 5l5.4 .7l-4 3.8l1 5.4l-4.8-2.6l-4.8 2.6l1-5.4l-4-3.8l5.4-.7z"


def entry(
    page: Canvas, item: Item, x: float, y: float, width: float, size: int = 16, bold: bool = False, figure: int = 16
) -> Markup:
    """The label on the left, the figure, limits and verdict on the right or below it, and then the note."""
    if page.figure_width(item, figure) > width:
        figure = 16
    parts = list(_parts(page, item, figure))
    right = _span(parts)
    room = width - right - _apart(item) if parts else width
    wanted = page.measure(item.label, size, bold)
    if item.label and (room >= wanted or (room >= max(width * 0.45, wanted / 2.5, page.least(item.label, size, bold)))):
        tallest = max(size, figure)
        drawn = page.text(item.label, x, y + page.drop(tallest, size), room, size, None, bold)
        under = page.y
        drawn += _flow(page, parts, x + width - right, y + page.drop(tallest, figure), right)
        page.y = max(page.y, under)
    else:
        drawn = page.text(item.label, x, y, width, size, None, bold)
        drawn += _flow(page, parts, x, page.y, width)
    return drawn + page.text(item.note, x, page.y, width, 16, page.theme.muted)


def stack(
    page: Canvas, item: Item, x: float, y: float, width: float, align: str = "left", inline: bool = False
) -> Markup:
    """The label, the figure, the verdict and the note, one under the other. `inline` joins the middle two."""
    muted = page.theme.muted
    drawn = page.text(item.label, x, y, width, 16, muted if item.value or item.verdict else None, False, align)
    if inline:
        drawn += _flow(page, list(_parts(page, item, 16)), x, page.y, width)
    else:
        drawn += page.figure(item, x, page.y, width, 16, item.is_best, align)
        drawn += page.verdict(item.verdict, x, page.y, width, align)
    return drawn + page.text(item.note, x, page.y, width, 16, muted, False, align)


def legend(
    page: Canvas, items: Sequence[Item], y: float, width: int, key: int
) -> list[tuple[Item, float, float, float]]:
    """Each item's x, y and width for an `entry` that has `key` px free on its left: in one line if all fit."""
    widths = [min(_entry_width(page, item), width - key) for item in items]
    if sum(widths) + (key + 24) * len(items) - 24 > width:
        # In columns, a figure would stand nearer to the next label than to its own.
        figures = any(item.value or item.verdict for item in items)
        widths = [width - key if figures else max(widths)] * len(items)
    slots, x, bottom, before = [], 0, y, page.bottom
    for item, room in zip(items, widths, strict=True):
        if x + key + room > width:
            x, y = 0, bottom + 4
        slots.append((item, float(x + key), y, float(room)))
        entry(page, item, 0, y, room)  # Only to learn its height.
        x, bottom = x + key + room + 24, max(bottom, page.y, y + page.line_height())
    page.bottom = before
    return slots


def _entry_width(page: Canvas, item: Item) -> int:
    right = _span(list(_parts(page, item, 16)))
    return max(page.measure(item.label) + (right + _apart(item) if right else 0), page.measure(item.note))


def _apart(item: Item) -> int:
    """A unit with no value belongs to the label."""
    return 16 if item.value or item.verdict else 6


def _span(parts: Sequence[Part]) -> int:
    return sum(width + _BETWEEN for width, _ in parts) - _BETWEEN if parts else 0


def _flow(page: Canvas, parts: Sequence[Part], x: float, y: float, width: float) -> Markup:
    drawn, used, bottom = NOTHING, 0, y
    for needs, draw in parts:
        if used and used + needs > width:
            used, y = 0, bottom
        drawn += draw(x + used, y, width - used)
        used, bottom = used + needs + _BETWEEN, max(bottom, page.y)
    page.y = bottom
    return drawn


def _parts(page: Canvas, item: Item, size: int) -> Iterator[Part]:
    drop = page.drop(size)
    if item.is_best:
        yield 14, partial(_star, page, size)
    if item.value or item.unit:
        yield page.figure_width(item, size), lambda x, y, room: page.figure(item, x, y, room, size)
    # A score between 0 and 1 reads better without `/ 1` between it and its limit.
    most = None if item.max and item.max.text == "1" and (item.at_least or item.at_most) else item.max
    for sign, limit in (("/", most), ("≥", item.at_least), ("≤", item.at_most)):
        if limit:
            yield _limit(page, sign, limit, implied_unit(item.value) if not implied_unit(limit) else "", drop)
    if item.verdict:
        yield page.verdict_width(item.verdict), lambda x, y, room: page.verdict(item.verdict, x, y + drop, room)


def _star(page: Canvas, size: int, x: float, y: float, room: float) -> Markup:
    middle = y + page.line_height(size) / 2
    page.reach(middle + 8)
    return Markup(f'<path d="M{short(x + 8)} {short(middle)}{_STAR}" fill="{page.theme.accent}"/>\n')


def _limit(page: Canvas, sign: str, limit: CardText, unit: str, drop: int) -> Part:
    """A bare limit gets the unit it is in, or 0.5 seconds beside `120 ms` would read as milliseconds."""
    muted, unit = page.theme.muted, "" if limit.gap else unit
    before = page.measure(sign) + 4
    after = page.measure(unit) + 4 * (unit != "%") if unit else 0

    def draw(x: float, y: float, room: float) -> Markup:
        digits = min(page.measure(limit), room - before - after)
        drawn = page.text(sign, x, y + drop, before, 16, muted)
        drawn += page.text(unit, x + before + digits, y + drop, after, 16, muted, False, "right")
        return drawn + page.text(limit, x + before, y + drop, digits, 16, page.theme.gap if limit.gap else muted)

    return before + page.measure(limit) + after, draw
