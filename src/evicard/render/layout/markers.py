"""The markers of points, which differ by shape as well as by colour, and the whiskers of estimates."""

from collections.abc import Iterator
from typing import TypeAlias

from markupsafe import Markup

from evicard.base.text import escape
from evicard.evidence.card import Item, Point
from evicard.render.canvas import Canvas
from evicard.render.layout.axes import Plot
from evicard.render.markup import NOTHING, coordinate, fragment

Position: TypeAlias = tuple[float, float]
Segment: TypeAlias = tuple[Position, Position]

MARKER_RADIUS = 6
"""No marker reaches further from its centre."""
_SHAPES = (
    "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0z",
    "m-4-4h8v8h-8z",
    "m0-5.5l5.3 9.3h-10.6z",
    "m0-5.6l5.6 5.6l-5.6 5.6l-5.6-5.6z",
    "m0 5.5l5.3-9.3h-10.6z",
    "m-1.8-5.2h3.6v3.4h3.4v3.6h-3.4v3.4h-3.6v-3.4h-3.4v-3.6h3.4z",
    "m5.5 0l-9.3 5.3v-10.6z",
)
_CAP = 3
"""Half the length of the stroke that ends a whisker."""


def marker(canvas: Canvas, number: int, x: float, y: float, opacity: float = 1) -> Markup:
    """The marker of series `number`, centred on the point. Once the shapes are used up, they come again hollow."""
    colour, _ = canvas.theme.pen(number)
    round_, shape = divmod(number, len(_SHAPES))
    paint = f'fill="none" stroke="{colour}" stroke-width="1.5"' if round_ % 2 else f'fill="{colour}"'
    if opacity != 1:
        paint += f' opacity="{float(opacity):g}"'
    return fragment(f'<path d="M{coordinate(x)} {coordinate(y)}{_SHAPES[shape]}" {paint}/>\n')


def whiskers_of(point: Point, plot: Plot) -> Iterator[Segment]:
    """The strokes that show a point's intervals: for each, its length and its two ends."""
    if point.y is None:
        return
    if point.x_range:
        (left, y), (right, _) = (plot.position(end, point.y) for end in point.x_range)
        yield (left, y), (right, y)
        yield from (((x, round(y - _CAP, 1)), (x, round(y + _CAP, 1))) for x in (left, right))
    if point.y_range:
        (x, bottom), (_, top) = (plot.position(point.x, end) for end in point.y_range)
        yield (x, top), (x, bottom)
        yield from (((round(x - _CAP, 1), y), (round(x + _CAP, 1), y)) for y in (top, bottom))


def whiskers(plot: Plot, item: Item, color: str) -> Markup:
    """The whiskers of all of an item's points."""
    svg = NOTHING
    for point in item.series.points if item.series else ():
        svg += strokes(list(whiskers_of(point, plot)), color, 1.5)
    return svg


def strokes(segments: list[Segment], color: str, width: float) -> Markup:
    if not segments:
        return NOTHING
    path = "".join("M{} {}L{} {}".format(*map(coordinate, (*start, *end))) for start, end in segments)
    return fragment(f'<path d="{path}" fill="none" stroke="{escape(color)}" stroke-width="{width}"/>\n')
