"""Fills and strokes as the colours that they may have: one for a plain paint, a range for a gradient."""

from itertools import pairwise
from math import hypot

from msgspec import Struct

from evicard.base.colour import luminance
from evicard.linter.css import units
from evicard.linter.css.colours import CLEAR, Colour, faded, over
from evicard.linter.css.style import PaintValue, Style
from evicard.linter.document import SHAPES, SVG, Element, href_of
from evicard.linter.errors import UnknownError
from evicard.linter.geometry import numbers, paths
from evicard.linter.geometry.primitives import IDENTITY, Box, Matrix, Polygon, bounds, inverse, mapped, multiply
from evicard.linter.scene.document_index import Survey
from evicard.linter.scene.model import Flat, Paint
from evicard.linter.scene.state import Frame

_GRADIENTS = ("linearGradient", "radialGradient")
_PLAIN = frozenset(SVG + name for name in SHAPES)
_TILE = 4
"""The most shapes in a pattern."""
_SAMPLES = 8
"""Colours taken between two stops: enough that none can slip between samples at a legible contrast."""


class Gradient(Struct, frozen=True):
    stops: tuple[tuple[float, Colour], ...]
    to_unit: Matrix | None = None
    """Takes shown pixels to where the offset is x, or the radius. Without it, any offset may be anywhere."""
    radial: bool = False

    def colours(self, quad: Polygon) -> tuple[Colour, ...]:
        low, high = self._offsets(quad)
        found: dict[Colour, None] = {}
        for (start, first), (end, last) in pairwise(
            ((-1e30, self.stops[0][1]), *self.stops, (1e30, self.stops[-1][1]))
        ):
            if start < end and start <= high and low <= end:
                begin, finish = ((offset - start) / (end - start) for offset in (max(low, start), min(high, end)))
                for step in range(_SAMPLES + 1):
                    share = begin + (finish - begin) * step / _SAMPLES
                    r, g, b, a = (round(one + (other - one) * share, 3) for one, other in zip(first, last, strict=True))
                    found[r, g, b, a] = None
        return tuple(found)

    def _offsets(self, quad: Polygon) -> tuple[float, float]:
        if self.to_unit is None:
            return 0, 1
        points = mapped(self.to_unit, quad)
        left, top, right, bottom = bounds(points)
        if self.radial:
            return hypot(max(left, -right, 0), max(top, -bottom, 0)), max(hypot(*point) for point in points)
        return left, right


def paint_of(value: PaintValue, alpha: float, frame: Frame, survey: Survey, box: Box | None) -> Paint | None:
    """None if nothing is painted. `box` is the element's own bounding box, where that is known."""
    if isinstance(value, str) and value != "currentcolor":
        if not alpha:
            return None
        target = survey.target(value)
        if box and target is not None and target.tag == SVG + "pattern":
            return _pattern(target, alpha, survey)
        return _gradient(value, alpha, frame, survey, box)
    colour = faded(frame.style.colour_of(value), alpha)
    return Flat((colour,)) if colour[3] else None


def plain_luminance(paint: Paint, frame: Frame) -> float:
    """Zero unless the paint reaches the page as one opaque colour."""
    if isinstance(paint, Flat) and paint.possible[0][3] == 1 and not frame.layers:
        return luminance(paint.possible[0])
    return 0


def _pattern(pattern: Element, alpha: float, survey: Survey) -> Paint:
    """Where each shape of the tile falls is not followed, so any stack of them may be anywhere."""
    plain = all(shape.tag in _PLAIN and not survey.sure_style_of(shape).is_linked for shape in pattern)
    if href_of(pattern) or len(pattern) > _TILE or not plain:
        raise UnknownError("a <pattern> that is more than a few plain shapes")
    stacks = {CLEAR: None}
    for shape in pattern:
        coats = _coats(shape, survey.sure_style_of(shape))
        stacks |= {over(coat, below): None for below in stacks for coat in coats if coat[3]}
    return Flat(tuple(faded(stack, alpha) for stack in stacks))


def _coats(shape: Element, style: Style) -> list[Colour]:
    """The colours that a shape of a pattern may put on one point."""
    fill = CLEAR if _is_straight(shape) else faded(style.colour_of(style.fill), style.fill_opacity)
    stroke = faded(style.colour_of(style.stroke), style.stroke_opacity)
    both = over(fill, stroke) if style.stroke_first else over(stroke, fill)
    return [faded(coat, style.opacity) for coat in dict.fromkeys((fill, stroke, both))]


def _is_straight(shape: Element) -> bool:
    if shape.tag == SVG + "path":
        return all(len(contour.points) <= 2 for contour in paths.path(shape.get("d", ""), 1))
    return shape.tag == SVG + "line"


def _gradient(reference: str, alpha: float, frame: Frame, survey: Survey, box: Box | None) -> Paint | None:
    chain = [survey.linked(reference, *_GRADIENTS)]
    while href_of(chain[-1]):
        chain.append(survey.linked(href_of(chain[-1]), *_GRADIENTS))
        if len(chain) > 16:
            raise UnknownError("gradients that refer to one another")
    moved = any([survey.sure_style_of(element).transform for element in chain])  # noqa: C419 (each may raise)
    stops = next(filter(None, (_stops(element, alpha, survey) for element in chain)), None)
    if not stops:
        return None
    if box and (box[0] >= box[2] or box[1] >= box[3]) and _given(chain).get("gradientUnits") != "userSpaceOnUse":
        raise UnknownError("a gradient on a shape without an area")
    radial = chain[0].tag == SVG + "radialGradient"
    matrix = None if moved else _from_unit(_given(chain), radial, frame, box)
    return Gradient(stops, matrix and inverse(matrix), radial)


def _given(chain: list[Element]) -> dict[str, str]:
    return {name: value for element in reversed(chain) for name, value in element.items()}


def _stops(gradient: Element, alpha: float, survey: Survey) -> tuple[tuple[float, Colour], ...]:
    stops, offset = [], 0.0
    for stop in gradient.iterchildren(SVG + "stop"):
        style = survey.sure_style_of(stop)
        offset = min(1, max(offset, numbers.fraction(stop.get("offset", "0"))))
        stops.append((offset, faded(style.colour_of(style.stop_color), style.stop_opacity * alpha)))
    if len(stops) > 256:
        raise UnknownError("a gradient with more than 256 stops")
    return tuple(stops)


def _from_unit(given: dict[str, str], radial: bool, frame: Frame, box: Box | None) -> Matrix | None:
    if given.get("spreadMethod", "pad") != "pad" or given.keys() & {"fx", "fy", "fr"}:
        return None
    if given.get("gradientUnits") == "userSpaceOnUse":
        space, x, y, r = IDENTITY, frame.x, frame.y, frame.diagonal
    elif box:
        space = box[2] - box[0], 0, 0, box[3] - box[1], box[0], box[1]
        x = y = r = numbers.fraction
    else:
        return None
    if radial:
        radius = max(0, r(given.get("r", "50%")))
        unit = radius, 0.0, 0.0, radius, x(given.get("cx", "50%")), y(given.get("cy", "50%"))
    else:
        x1, y1 = x(given.get("x1", "0")), y(given.get("y1", "0"))
        dx, dy = x(given.get("x2", "100%")) - x1, y(given.get("y2", "0")) - y1
        unit = dx, dy, -dy, dx, x1, y1
    own = units.transform(given.get("gradientTransform", ""), css=False)
    return multiply(multiply(multiply(frame.matrix, space), own), unit)
