"""Shape elements as the fills and strokes that they paint."""

from collections.abc import Callable
from functools import partial

from msgspec import Struct

from evicard.linter.css.style import PaintValue
from evicard.linter.errors import UnknownError
from evicard.linter.geometry import paths
from evicard.linter.geometry.paths import Contour
from evicard.linter.geometry.primitives import (
    ANYWHERE,
    NOWHERE,
    Box,
    bounds,
    grown,
    keeps_axes,
    mapped_box,
    scales,
    union,
)
from evicard.linter.geometry.regions import Fill, Region, Stroke
from evicard.linter.scene.document_index import Survey
from evicard.linter.scene.model import Clip, Flat, Shape
from evicard.linter.scene.paints import paint_of, plain_luminance
from evicard.linter.scene.state import Frame, Given

_CORNER = 0.293
"""How far a quarter circle lies inside the corner that it rounds, in radii."""


class Outline(Struct, frozen=True, gc=False):
    """A shape in its own user units."""

    box: Box
    trace: Callable[[], list[Contour]]
    inner: Box | None = None
    """A box that the outline goes around."""


def outline_of(name: str, given: Given, frame: Frame) -> Outline | None:
    """None for a shape that a browser does not draw."""
    if frame.style.css_geometry:
        given = {**given, **dict(frame.style.css_geometry)}
    scale = scales(frame.matrix)[1]
    if name == "rect":
        box = frame.area(given)
        rx, ry = _radii(given, frame)
        return _rounded(box, min(rx, (box[2] - box[0]) / 2), min(ry, (box[3] - box[1]) / 2), scale)
    if name in ("circle", "ellipse"):
        x, y = frame.x(given.get("cx", "0")), frame.y(given.get("cy", "0"))
        rx, ry = _radii(given, frame) if name == "ellipse" else [frame.diagonal(given.get("r", "0"))] * 2
        return _rounded((x - rx, y - ry, x + rx, y + ry), rx, ry, scale)
    if name == "path":
        contours = paths.path(given.get("d", ""), scale)
    elif name == "line":
        ends = [read(given.get(axis + end, "0")) for end in "12" for axis, read in (("x", frame.x), ("y", frame.y))]
        contours = paths.polyline(ends, closed=False)
    else:
        contours = paths.polyline(paths.numbers(given.get("points", "")), closed=name == "polygon")
    return Outline(union(bounds(contour.points) for contour in contours), lambda: contours) if contours else None


def _radii(given: Given, frame: Frame) -> tuple[float, float]:
    """A radius that is missing or negative is the other one."""
    x, y = given.get("rx") or "auto", given.get("ry") or "auto"
    rx, ry = -1 if x == "auto" else frame.x(x), -1 if y == "auto" else frame.y(y)
    return max(0, ry if rx < 0 else rx), max(0, rx if ry < 0 else ry)


def _rounded(box: Box, rx: float, ry: float, scale: float) -> Outline | None:
    left, top, right, bottom = box
    if left >= right or top >= bottom:
        return None
    if not (rx and ry):
        rx = ry = 0
    inner = left + rx * _CORNER, top + ry * _CORNER, right - rx * _CORNER, bottom - ry * _CORNER
    return Outline(box, partial(paths.rounded_box, box, rx, ry, scale), inner)


def area_of(outline: Outline, frame: Frame, rule: str = "nonzero") -> Shape:
    """The inside of an outline, as a part of a clip."""
    box = mapped_box(frame.matrix, outline.box)
    return Shape(
        box, region=Fill(outline.trace, frame.matrix, rule), inner=_inner(outline, frame, 0), clips=frame.clips
    )


def clip_to(box: Box, frame: Frame, name: str) -> Clip:
    outline = _rounded(box, 0, 0, 1)
    return Clip(name, (area_of(outline, Frame(frame.terms, frame.style, frame.matrix)),) if outline else ())


def in_doubt(frame: Frame, doubt: str, box: Box = ANYWHERE) -> Shape:
    """Something of unknown look, somewhere in `box`."""
    return Shape(box, clips=frame.clips, layers=frame.layers, doubt=doubt)


def painted(outline: Outline, frame: Frame, survey: Survey) -> list[Shape]:
    style, matrix, shapes = frame.style, frame.matrix, []
    box = mapped_box(matrix, outline.box)
    if (style.fill or style.paint_doubt) and box[0] < box[2] and box[1] < box[3]:
        fill = Fill(outline.trace, matrix, style.fill_rule)
        area = _Area(box, fill, _inner(outline, frame, 0), False)
        shapes += _filled(area, style.fill, style.fill_opacity, outline, frame, survey)
    if style.stroke and style.stroke_width > 1e-9:
        half = style.stroke_width / 2
        shown = half * (scales(matrix)[1] if style.vector_effect == "none" else 1)
        spike = max(1.5, style.miter_limit) if style.join == "miter" and not outline.inner else 1.5
        stroke = Stroke(outline.trace, matrix, style, half)
        area = _Area(grown(box, shown * spike), stroke, _inner(outline, frame, shown), True)
        strokes = _filled(area, style.stroke, style.stroke_opacity, outline, frame, survey)
        shapes = strokes + shapes if style.stroke_first else shapes + strokes
    return shapes


class _Area(Struct, gc=False):
    box: Box
    region: Region
    inner: Box
    hollow: bool


def _inner(outline: Outline, frame: Frame, margin: float) -> Box:
    if outline.inner and keeps_axes(frame.matrix):
        return grown(mapped_box(frame.matrix, outline.inner), -margin)
    return NOWHERE


def _filled(
    area: _Area, value: PaintValue, alpha: float, outline: Outline, frame: Frame, survey: Survey
) -> list[Shape]:
    doubt, paint, luminance = frame.style.paint_doubt, None, 0.0
    if not doubt:
        try:
            paint = paint_of(value, alpha * frame.alpha, frame, survey, outline.box)
            if paint is None:
                return []
            luminance = 0 if frame.clips else plain_luminance(paint, frame)
        except UnknownError as error:
            doubt = f"its paint ({error})"
    paint = paint or Flat(())
    return [Shape(area.box, paint, area.region, area.inner, area.hollow, luminance, frame.clips, frame.layers, doubt)]
