"""The plot of a `line` block. This is the only module that uses svgwrite."""

from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from typing import Any

from markupsafe import Markup
from svgwrite import Drawing

from evicard.evidence.card import Block, Point, Series
from evicard.render.canvas import Canvas
from evicard.render.layout import ticks

_TICK = 13
_INSET = 4
"""Keeps the last point's dot on the plot."""
_DOTTED = 24
Label = tuple[float, float, int, str]
"""The x of a tick, and the x, width and text of its label."""


def chart(page: Canvas, block: Block, y: float, width: int, height: int, labels: set[str]) -> Markup:
    """Axes and series. The words that it draws on the axes are added to `labels`."""
    series = [item.series for item in block.items if item.series and item.series.points]
    if not (known := [point.y for one in series for point in one.points if point.y is not None]):
        return page.text("GAP", 0, y, width, 16, page.theme.gap, True)
    line = page.measure("00", _TICK) * 5 // 4  # A line of tick text, at whatever size the contract gives it.
    height = max(height, 5 * line)
    up = _upward(min(known), max(known), block.scale, max(3, min(7, height // (2 * line) + 2)))
    left = page.widest([label for _, label in up.ticks], _TICK) + 10
    parts = ['<g data-axis="true">\n', page.text(up.caption, 0, y, width, _TICK, page.theme.muted)]
    top, plot = page.y + line // 2 + 2 * bool(up.caption), width - left - _INSET
    across, placed = _across(page, series, left, plot, width)
    labels.update([up.caption, across.caption, *(label for _, label in (*up.ticks, *across.ticks))])

    def place(x: float, value: float) -> tuple[float, float]:
        return round(left + across.share(x) * plot, 1), round(top + (1 - up.share(value)) * height, 1)

    theme, strong = page.theme, page.tint(page.theme.muted, 0.6)
    for value, label in up.ticks:
        level = place(across.low, value)[1]
        parts.append(page.rect(left, level - 0.5, plot + _INSET, 1, strong if value == 0 else theme.border))
        parts.append(page.text(label, 0, level - line // 2, left - 10, _TICK, theme.muted, align="right"))
    for at, start, room, label in placed:
        parts.append(page.rect(at - 0.5, top + height, 1, 6, strong))
        parts.append(page.text(label, start, top + height + line // 2, room, _TICK, theme.muted))
    parts += page.text(across.caption, 0, page.bottom, width, _TICK, theme.muted, align="right"), "</g>\n"
    svg = Drawing(debug=False)
    for number, item in enumerate(block.items):
        shapes = _shapes(svg, item.series.points if item.series else [], place, *theme.pen(number))
        parts += (shape.tostring() + "\n" for shape in shapes)
    return Markup("".join(parts))


def _upward(low: float, high: float, scale: str, most: int) -> ticks.Axis:
    if scale == "log":
        return ticks.logarithmic(low, high, most)
    # The axis takes in zero unless that would flatten the series; then the ticks say where it starts.
    if 0 < low <= high / 3:
        low = 0
    elif low / 3 <= high < 0:
        high = 0
    return ticks.linear(low, high, most)


def _across(page: Canvas, series: list[Series], left: int, plot: int, width: int) -> tuple[ticks.Axis, list[Label]]:
    """The x axis with as many ticks as have room for their labels."""
    xs, offset = [point.x for one in series for point in one.points], series[0].offset
    low, high = min(xs), max(xs)
    whole = all(x.is_integer() if offset is None else (x + offset) % 86_400 == 0 for x in xs)
    for most in range(9, 0, -1):
        if offset is None:
            axis = ticks.linear(low, high, most, widen=False, whole=whole)
        else:
            axis = ticks.times(low, high, most, offset, series[0].zone, whole=whole)
        placed: list[Label] = []
        for value, label in axis.ticks:
            at, room = left + axis.share(value) * plot, min(page.measure(label, _TICK), width)
            placed.append((at, max(0, min(at - room / 2, width - room)), room, label))
        if all(a[1] + a[2] + 14 <= b[1] for a, b in pairwise(placed)):
            break
    return axis, placed


def _shapes(
    svg: Any, points: list[Point], place: Callable[[float, float], tuple[float, float]], colour: str, dash: str
) -> Iterator[Any]:
    """A line for each stretch between GAPs. Dots mark a short series, and whatever a line could hide."""
    for _, stretch in groupby(points, lambda point: point.y is None):
        placed = [place(point.x, point.y) for point in stretch if point.y is not None]
        if not placed:
            continue
        if len(placed) > 1:
            line = svg.polyline(placed, fill="none", stroke=colour, stroke_width=2, stroke_linejoin="round")
            yield line.dasharray(dash.split()) if dash != "none" else line
        if len(points) <= _DOTTED:
            yield from (svg.circle(point, 3, fill=colour) for point in placed)
        elif len(placed) < len(points) or len({*placed}) == 1:
            # Without its ends marked, a break would pass for the space between two dashes.
            yield from (svg.circle(end, 2.25, fill=colour) for end in dict.fromkeys((placed[0], placed[-1])))
        if len(points) > _DOTTED and dash != "none":
            # A peak may fall between two dashes.
            yield from (svg.circle(pick(placed, key=lambda at: at[1]), 1, fill=colour) for pick in (min, max))
