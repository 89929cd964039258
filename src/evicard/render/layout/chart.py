"""The plot of a `line` block. This is the only module that uses svgwrite."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from markupsafe import Markup

from evicard.evidence.card import Block, Point
from evicard.render.canvas import Canvas
from evicard.render.layout.axes import Plot, draw_axes, plotted_series
from evicard.render.markup import fragment

_MOST_DOTTED_POINTS = 24
"""A series of up to this many points has a dot on each."""
_POINT_RADIUS = 3
_END_RADIUS = 2.25
_PEAK_RADIUS = 1


def chart(canvas: Canvas, block: Block, y: float, width: int, height: int) -> Markup:
    """The axes and each item's series, or the word GAP if no series has a value."""
    series = plotted_series(block)
    if not series:
        return canvas.text("GAP", 0, y, width, color=canvas.theme.gap, bold=True)
    from svgwrite import Drawing  # It is slow to import, and most cards have no chart.

    axes, plot = draw_axes(canvas, series, block.scale, y, width, height)
    drawing = Drawing(debug=False)
    shapes: list[Any] = []
    for number, item in enumerate(block.items):
        if item.series:
            colour, dash = canvas.theme.pen(number)
            shapes += _series_shapes(drawing, item.series.points, plot, colour, dash)
    return axes + fragment("".join(shape.tostring() + "\n" for shape in shapes))


def _series_shapes(drawing: Any, points: list[Point], plot: Plot, colour: str, dash: str) -> Iterator[Any]:
    """A line for each stretch between GAPs. Dots mark a short series, and whatever a line could hide."""
    is_dashed = dash != "none"
    for _, stretch in groupby(points, lambda point: point.y is None):
        positions = [plot.position(point.x, point.y) for point in stretch if point.y is not None]
        if not positions:
            continue
        if len(positions) > 1:
            line = drawing.polyline(positions, fill="none", stroke=colour, stroke_width=2, stroke_linejoin="round")
            yield line.dasharray(dash.split()) if is_dashed else line
        if len(points) <= _MOST_DOTTED_POINTS:
            for position in positions:
                yield drawing.circle(position, _POINT_RADIUS, fill=colour)
            continue
        has_gaps, has_no_length = len(positions) < len(points), len(set(positions)) == 1
        if has_gaps or has_no_length:
            # Without its ends marked, a break would pass for the space between two dashes.
            for end in dict.fromkeys((positions[0], positions[-1])):
                yield drawing.circle(end, _END_RADIUS, fill=colour)
        if is_dashed:
            # A peak may fall between two dashes.
            for extreme in (min, max):
                yield drawing.circle(extreme(positions, key=lambda position: position[1]), _PEAK_RADIUS, fill=colour)
