"""Reads fills and strokes as the colours that they may have: one for a plain paint, a range for a gradient."""

from itertools import pairwise
from math import hypot

from msgspec import Struct

from evicard.base.colour import luminance
from evicard.linter.css import units
from evicard.linter.css.colours import CLEAR, Colour, faded, over
from evicard.linter.css.style import PaintValue, Style
from evicard.linter.document import SHAPES, SVG, Element, href_of
from evicard.linter.errors import UnsupportedError
from evicard.linter.geometry import numbers, paths
from evicard.linter.geometry.primitives import IDENTITY, Box, Matrix, Polygon, bounds, inverse, mapped, multiply
from evicard.linter.scene.document_index import DocumentIndex
from evicard.linter.scene.model import FlatPaint, Paint
from evicard.linter.scene.state import GraphicsState

_GRADIENTS = ("linearGradient", "radialGradient")
_SHAPE_TAGS = frozenset(SVG + name for name in SHAPES)
_MAX_PATTERN_SHAPES = 4
"""Each shape multiplies the number of colours that a pattern may have."""
_SAMPLES = 8
"""Colours taken between two stops: enough that none can slip between samples at a legible contrast."""


class Gradient(Struct, frozen=True):
    stops: tuple[tuple[float, Colour], ...]
    to_unit: Matrix | None = None
    """Maps shown pixels to a space where the offset is x, or the radius. If None, any offset may be anywhere."""
    radial: bool = False

    def colours(self, quad: Polygon) -> tuple[Colour, ...]:
        low, high = self._offsets(quad)
        # The first and the last colour go on without end.
        stops = ((-1e30, self.stops[0][1]), *self.stops, (1e30, self.stops[-1][1]))
        samples = []
        for (start, first), (end, last) in pairwise(stops):
            if start < end and start <= high and low <= end:
                begin = (max(low, start) - start) / (end - start)
                finish = (min(high, end) - start) / (end - start)
                for step in range(_SAMPLES + 1):
                    samples.append(_interpolated(first, last, begin + (finish - begin) * step / _SAMPLES))
        return tuple(dict.fromkeys(samples))

    def _offsets(self, quad: Polygon) -> tuple[float, float]:
        """The lowest and the highest offset of the gradient inside `quad`."""
        if self.to_unit is None:
            return 0, 1
        points = mapped(self.to_unit, quad)
        left, top, right, bottom = bounds(points)
        if self.radial:
            nearest = hypot(max(left, -right, 0), max(top, -bottom, 0))
            farthest = max(hypot(*point) for point in points)
            return nearest, farthest
        return left, right


def _interpolated(first: Colour, last: Colour, fraction: float) -> Colour:
    """The result is rounded, so that samples which look the same are counted once."""
    red, green, blue, alpha = (round(one + (other - one) * fraction, 3) for one, other in zip(first, last, strict=True))
    return red, green, blue, alpha


def paint_of(
    value: PaintValue, alpha: float, state: GraphicsState, document: DocumentIndex, box: Box | None
) -> Paint | None:
    """Resolves a fill or a stroke, or returns None if it paints nothing. `box` is the element's bounds, if known."""
    if isinstance(value, str) and value != "currentcolor":
        if not alpha:
            return None
        target = document.target(value)
        if box and target is not None and target.tag == SVG + "pattern":
            return _pattern(target, alpha, document)
        return _gradient(value, alpha, state, document, box)
    colour = faded(state.style.colour_of(value), alpha)
    return FlatPaint((colour,)) if colour[3] else None


def opaque_luminance(paint: Paint, state: GraphicsState) -> float:
    """The luminance of a paint that reaches the page as one opaque colour. Zero for any other paint."""
    if isinstance(paint, FlatPaint) and paint.possible[0][3] == 1 and not state.layers:
        return luminance(paint.possible[0])
    return 0


def _pattern(pattern: Element, alpha: float, document: DocumentIndex) -> Paint:
    """Reads a `<pattern>`. Where its shapes fall is not worked out, so any stack of them may be at any point."""
    plain = all(shape.tag in _SHAPE_TAGS and not document.supported_style_of(shape).is_linked for shape in pattern)
    if href_of(pattern) or len(pattern) > _MAX_PATTERN_SHAPES or not plain:
        raise UnsupportedError("a <pattern> that is more than a few plain shapes")
    stacks = {CLEAR: None}  # A dict serves as an ordered set.
    for shape in pattern:
        colours = _possible_colours(shape, document.supported_style_of(shape))
        stacks |= {over(colour, below): None for below in stacks for colour in colours if colour[3]}
    return FlatPaint(tuple(faded(stack, alpha) for stack in stacks))


def _possible_colours(shape: Element, style: Style) -> list[Colour]:
    """The colours that a shape of a pattern may put on one point."""
    fill = CLEAR if _is_straight(shape) else faded(style.colour_of(style.fill), style.fill_opacity)
    stroke = faded(style.colour_of(style.stroke), style.stroke_opacity)
    both = over(fill, stroke) if style.stroke_first else over(stroke, fill)
    return [faded(colour, style.opacity) for colour in dict.fromkeys((fill, stroke, both))]


def _is_straight(shape: Element) -> bool:
    """Whether a shape is only straight lines, which enclose nothing to fill."""
    if shape.tag == SVG + "path":
        return all(len(contour.points) <= 2 for contour in paths.path(shape.get("d", ""), 1))
    return shape.tag == SVG + "line"


def _gradient(
    reference: str, alpha: float, state: GraphicsState, document: DocumentIndex, box: Box | None
) -> Paint | None:
    # A gradient inherits the stops and attributes that it lacks from the one that it links to.
    chain = [document.linked(reference, *_GRADIENTS)]
    while href_of(chain[-1]):
        chain.append(document.linked(href_of(chain[-1]), *_GRADIENTS))
        if len(chain) > 16:
            raise UnsupportedError("gradients that refer to one another")
    styles = [document.supported_style_of(element) for element in chain]
    is_transformed = any(style.transform for style in styles)
    stops = next(filter(None, (_stops(element, alpha, document) for element in chain)), None)
    if not stops:
        return None
    attributes = _merged_attributes(chain)
    has_no_area = box is not None and (box[0] >= box[2] or box[1] >= box[3])
    if has_no_area and attributes.get("gradientUnits") != "userSpaceOnUse":
        raise UnsupportedError("a gradient on a shape without an area")
    radial = chain[0].tag == SVG + "radialGradient"
    matrix = None if is_transformed else _gradient_matrix(attributes, radial, state, box)
    return Gradient(stops, inverse(matrix) if matrix else None, radial)


def _merged_attributes(chain: list[Element]) -> dict[str, str]:
    return {name: value for element in reversed(chain) for name, value in element.items()}


def _stops(gradient: Element, alpha: float, document: DocumentIndex) -> tuple[tuple[float, Colour], ...]:
    stops, offset = [], 0.0
    for stop in gradient.iterchildren(SVG + "stop"):
        style = document.supported_style_of(stop)
        # As in a browser, a stop is never before the one that precedes it.
        offset = min(1, max(offset, numbers.fraction(stop.get("offset", "0"))))
        stops.append((offset, faded(style.colour_of(style.stop_color), style.stop_opacity * alpha)))
    if len(stops) > 256:
        raise UnsupportedError("a gradient with more than 256 stops")
    return tuple(stops)


def _gradient_matrix(attributes: dict[str, str], radial: bool, state: GraphicsState, box: Box | None) -> Matrix | None:
    """The inverse of `Gradient.to_unit`. None if the gradient repeats, has a focal point or needs an unknown box."""
    if attributes.get("spreadMethod", "pad") != "pad" or attributes.keys() & {"fx", "fy", "fr"}:
        return None
    if attributes.get("gradientUnits") == "userSpaceOnUse":
        space, x, y, r = IDENTITY, state.x, state.y, state.diagonal
    elif box:
        space = box[2] - box[0], 0, 0, box[3] - box[1], box[0], box[1]
        x = y = r = numbers.fraction
    else:
        return None
    if radial:
        radius = max(0, r(attributes.get("r", "50%")))
        unit = radius, 0.0, 0.0, radius, x(attributes.get("cx", "50%")), y(attributes.get("cy", "50%"))
    else:
        x1, y1 = x(attributes.get("x1", "0")), y(attributes.get("y1", "0"))
        dx, dy = x(attributes.get("x2", "100%")) - x1, y(attributes.get("y2", "0")) - y1
        unit = dx, dy, -dy, dx, x1, y1
    own = units.transform(attributes.get("gradientTransform", ""), css=False)
    return multiply(multiply(multiply(state.matrix, space), own), unit)
