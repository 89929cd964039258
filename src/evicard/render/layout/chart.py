"""The plot of a `line` block. This is the only module that uses svgwrite."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from markupsafe import Markup

from evicard.evidence.card import Block, Point
from evicard.render.canvas import Canvas
from evicard.render.layout.axes import Plot, axes
from evicard.render.layout.markers import whiskers_of
from evicard.render.markup import fragment

_MOST_DOTTED_POINTS = 24
"""A series of up to this many points has a dot on each."""
_POINT_RADIUS = 3
_END_RADIUS = 2.25
_PEAK_RADIUS = 1
_BAND_OPACITY = 0.16


def chart(canvas: Canvas, block: Block, y: float, width: int, height: int) -> Markup:
    """The axes and each item's series, or the word GAP if no series has a value."""
    plot = axes(canvas, block, y, width, height)
    if plot is None:
        return canvas.text("GAP", 0, y, width, color=canvas.theme.gap, bold=True)
    from svgwrite import Drawing  # It is slow to import, and most cards have no chart.

    drawing = Drawing(debug=False)
    bands: list[Any] = []
    shapes: list[Any] = []
    for number, item in enumerate(block.items):
        if item.series:
            colour, dash = canvas.theme.pen(number)
            bands += _bands(drawing, item.series.points, plot, colour)
            shapes += _series_shapes(drawing, item.series.points, plot, colour, dash)
    return plot.svg + fragment("".join(shape.tostring() + "\n" for shape in bands + shapes))


def _bands(drawing: Any, points: list[Point], plot: Plot, colour: str) -> Iterator[Any]:
    """A band along each stretch of estimates. A lone estimate, and one in x, gets whiskers instead."""
    for has_band, stretch in groupby(points, lambda point: point.y_range is not None):
        members = list(stretch)
        ends = [(point.x, point.y_range) for point in members if point.y_range]
        lows = [plot.position(x, low) for x, (low, _) in ends]
        highs = [plot.position(x, high) for x, (_, high) in ends]
        is_wide = has_band and lows[0][0] != lows[-1][0]
        if is_wide:
            yield drawing.polygon(lows + highs[::-1], fill=colour, fill_opacity=_BAND_OPACITY)
        for point in members:
            if point.x_range or (has_band and not is_wide):
                for start, end in whiskers_of(point, plot):
                    yield drawing.line(start, end, stroke=colour, stroke_width=1.5)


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
