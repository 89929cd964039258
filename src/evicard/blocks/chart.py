"""The plot of a `line` block. This is the only module that uses svgwrite."""

from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from typing import Any

from markupsafe import Markup
from svgwrite import Drawing

from evicard.blocks import ticks
from evicard.blocks.page import Page
from evicard.evidence.card import Block, Point

_TICK = 13


def chart(page: Page, block: Block, y: float, width: int, height: int, labels: set[str]) -> Markup:
    """Axes and series. The ticks that it draws are added to `labels`."""
    points = [point for item in block.items if item.series for point in item.series.points]
    if not (known := [point.y for point in points if point.y is not None]):
        return page.text("GAP", 0, y, width, 16, page.theme.gap, True)
    low, high = min(known), max(known)
    most = max(3, min(7, height // (2 * page.line_height(_TICK)) + 2))
    # A small change must not fill the plot unless zero is far away; then the ticks say so.
    up = (
        ticks.logarithmic(low, high, most)
        if block.scale == "log"
        else ticks.linear(low if low > high / 3 else min(low, 0), high, most)
    )
    left = page.widest([label for _, label in up.ticks], _TICK) + 10
    top, plot = y + page.line_height(_TICK) // 2, width - left - 4
    across, placed = _across(page, block, points, left, plot, width)
    labels.update(label for _, label in (*up.ticks, *across.ticks))

    def place(x: float, value: float) -> tuple[float, float]:
        return round(left + across.share(x) * plot, 1), round(top + (1 - up.share(value)) * height, 1)

    svg, theme, parts = Drawing(debug=False), page.theme, ['<g data-axis="true">\n']
    for value, label in up.ticks:
        level = round(place(across.low, value)[1])
        parts.append(page.rect(left, level, plot + 4, 1, page.tint(theme.muted, 0.6) if value == 0 else theme.border))
        parts.append(page.text(label, 0, level - 10, left - 10, _TICK, theme.muted, align="right"))
    for at, start, room, label in placed:
        parts.append(page.rect(round(at), top + height, 1, 6, page.tint(theme.muted, 0.6)))
        parts.append(page.text(label, start, top + height + 9, room, _TICK, theme.muted))
    if block.scale == "log":
        parts.append(page.text("log scale", left, page.bottom, plot, _TICK, theme.muted, align="right"))
    parts.append("</g>\n")
    for number, item in enumerate(block.items):
        shapes = _series(svg, item.series.points if item.series else [], place, *theme.pen(number))
        parts += (shape.tostring() + "\n" for shape in shapes)
    page.reach(max(page.bottom, top + height + 6))
    return Markup("".join(parts))


def _across(
    page: Page, block: Block, points: list[Point], left: int, plot: int, width: int
) -> tuple[ticks.Axis, list[tuple[float, float, int, str]]]:
    """The x axis with as many ticks as have room for their labels, and each label's place."""
    xs = [point.x for point in points]
    offset = next(item.series.offset for item in block.items if item.series and item.series.points)
    for most in range(8, 0, -1):
        if offset is None:
            axis = ticks.linear(min(xs), max(xs), most, widen=False, whole=all(x.is_integer() for x in xs))
        else:
            axis = ticks.times(min(xs), max(xs), most, offset)
        placed = []
        for value, label in axis.ticks:
            at, room = left + axis.share(value) * plot, min(page.measure(label, _TICK), width)
            placed.append((at, max(0, min(at - room / 2, width - room)), room, label))
        if all(a[1] + a[2] + 14 <= b[1] for a, b in pairwise(placed)):
            break
    return axis, placed


def _series(
    svg: Any, points: list[Point], place: Callable[[float, float], tuple[float, float]], colour: str, dash: str
) -> Iterator[Any]:
    """A line for each stretch between GAPs. A dot marks each point of a short series, and any that stands alone."""
    for _, stretch in groupby(points, lambda point: point.y is None):
        placed = [place(point.x, point.y) for point in stretch if point.y is not None]
        if len(placed) > 1:
            line = svg.polyline(placed, fill="none", stroke=colour, stroke_width=2, stroke_linejoin="round")
            yield line.dasharray(dash.split()) if dash != "none" else line
        if len(placed) == 1 or len(points) <= 24:
            yield from (svg.circle(point, 3, fill=colour) for point in placed)
