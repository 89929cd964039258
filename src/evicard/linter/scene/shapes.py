"""Turns shape elements into the fills and strokes that they paint."""

from collections.abc import Callable
from functools import partial

from msgspec import Struct

from evicard.linter.css.style import PaintValue
from evicard.linter.errors import UnsupportedError
from evicard.linter.geometry import paths
from evicard.linter.geometry.paths import Contour
from evicard.linter.geometry.primitives import (
    EMPTY_BOX,
    INFINITE_BOX,
    Box,
    bounds,
    grown,
    keeps_axes,
    mapped_box,
    scales,
    union,
)
from evicard.linter.geometry.regions import Fill, Region, Stroke
from evicard.linter.scene.document_index import DocumentIndex
from evicard.linter.scene.model import Clip, FlatPaint, Shape
from evicard.linter.scene.paints import opaque_luminance, paint_of
from evicard.linter.scene.state import Attributes, GraphicsState

_CORNER_INSET = 0.293
"""How far a quarter circle lies inside the corner that it rounds, in radii."""


class Outline(Struct, frozen=True, gc=False):
    """A shape in its own user units."""

    box: Box
    trace: Callable[[], list[Contour]]
    """Flattens the outline. It is a function because most shapes never need that."""
    inner: Box | None = None
    """A box that lies wholly inside the outline. Only rectangles and ellipses have one."""


def outline_of(name: str, attributes: Attributes, state: GraphicsState) -> Outline | None:
    """Returns the outline of a shape element, or None if a browser would not draw it."""
    if state.style.css_geometry:
        attributes = {**attributes, **dict(state.style.css_geometry)}
    scale = scales(state.matrix)[1]
    if name == "rect":
        box = state.area(attributes)
        rx, ry = _radii(attributes, state)
        width, height = box[2] - box[0], box[3] - box[1]
        return _rounded(box, min(rx, width / 2), min(ry, height / 2), scale)
    if name in ("circle", "ellipse"):
        x, y = state.x(attributes.get("cx", "0")), state.y(attributes.get("cy", "0"))
        if name == "ellipse":
            rx, ry = _radii(attributes, state)
        else:
            rx = ry = state.diagonal(attributes.get("r", "0"))
        return _rounded((x - rx, y - ry, x + rx, y + ry), rx, ry, scale)
    if name == "path":
        contours = paths.path(attributes.get("d", ""), scale)
    elif name == "line":
        x1, y1 = state.x(attributes.get("x1", "0")), state.y(attributes.get("y1", "0"))
        x2, y2 = state.x(attributes.get("x2", "0")), state.y(attributes.get("y2", "0"))
        contours = paths.polyline([x1, y1, x2, y2], closed=False)
    else:
        contours = paths.polyline(paths.numbers(attributes.get("points", "")), closed=name == "polygon")
    if not contours:
        return None
    return Outline(union(bounds(contour.points) for contour in contours), lambda: contours)


def _radii(attributes: Attributes, state: GraphicsState) -> tuple[float, float]:
    """Reads `rx` and `ry`. One that is missing or negative takes the value of the other."""
    x, y = attributes.get("rx") or "auto", attributes.get("ry") or "auto"
    rx = -1 if x == "auto" else state.x(x)
    ry = -1 if y == "auto" else state.y(y)
    if rx < 0:
        rx = ry
    if ry < 0:
        ry = rx
    return max(0, rx), max(0, ry)


def _rounded(box: Box, rx: float, ry: float, scale: float) -> Outline | None:
    left, top, right, bottom = box
    if left >= right or top >= bottom:
        return None
    if not (rx and ry):
        rx = ry = 0
    inset_x, inset_y = rx * _CORNER_INSET, ry * _CORNER_INSET
    inner = left + inset_x, top + inset_y, right - inset_x, bottom - inset_y
    return Outline(box, partial(paths.rounded_box, box, rx, ry, scale), inner)


def area_of(outline: Outline, state: GraphicsState, rule: str = "nonzero") -> Shape:
    """The inside of an outline, as a part of a clip."""
    box = mapped_box(state.matrix, outline.box)
    region = Fill(outline.trace, state.matrix, rule)
    return Shape(box, region=region, inner=_inner_box(outline, state, 0), clips=state.clips)


def clip_to(box: Box, state: GraphicsState, name: str) -> Clip:
    """Returns a clip to a rectangle in the user units of `state`."""
    outline = _rounded(box, 0, 0, 1)
    if outline is None:
        return Clip(name, ())
    unclipped = GraphicsState(state.requirements, state.style, state.matrix)
    return Clip(name, (area_of(outline, unclipped),))


def unknown_shape(state: GraphicsState, unsupported: str, box: Box = INFINITE_BOX) -> Shape:
    """A stand-in for something that may paint any colour anywhere in `box`, because of an unsupported feature."""
    return Shape(box, clips=state.clips, layers=state.layers, unsupported=unsupported)


def painted_shapes(outline: Outline, state: GraphicsState, document: DocumentIndex) -> list[Shape]:
    """Returns the fill and the stroke of an outline, in paint order."""
    style, matrix = state.style, state.matrix
    shapes = []
    box = mapped_box(matrix, outline.box)
    if (style.fill or style.unsupported_paint) and box[0] < box[2] and box[1] < box[3]:
        fill = Fill(outline.trace, matrix, style.fill_rule)
        area = _Area(box, fill, _inner_box(outline, state, 0), hollow=False)
        shapes += _paint_area(area, style.fill, style.fill_opacity, outline, state, document)
    if style.stroke and style.stroke_width > 1e-9:
        half_width = style.stroke_width / 2
        scale = scales(matrix)[1] if style.vector_effect == "none" else 1
        shown_half_width = half_width * scale
        # Corners stick out further than half the width: by the root of 2 at a right angle, and up to the miter limit at
        # the sharp corners that only paths and polygons have.
        corner_factor = max(1.5, style.miter_limit) if style.join == "miter" and not outline.inner else 1.5
        stroke = Stroke(outline.trace, matrix, style, half_width)
        inner = _inner_box(outline, state, shown_half_width)
        area = _Area(grown(box, shown_half_width * corner_factor), stroke, inner, hollow=True)
        strokes = _paint_area(area, style.stroke, style.stroke_opacity, outline, state, document)
        shapes = strokes + shapes if style.stroke_first else shapes + strokes
    return shapes


class _Area(Struct, gc=False):
    """The geometry of a `Shape` that has no paint yet."""

    box: Box
    region: Region
    inner: Box
    hollow: bool


def _inner_box(outline: Outline, state: GraphicsState, margin: float) -> Box:
    """The outline's inner box in shown pixels, less a margin. Empty if it has none, or is rotated."""
    if outline.inner and keeps_axes(state.matrix):
        return grown(mapped_box(state.matrix, outline.inner), -margin)
    return EMPTY_BOX


def _paint_area(
    area: _Area, value: PaintValue, alpha: float, outline: Outline, state: GraphicsState, document: DocumentIndex
) -> list[Shape]:
    """Returns the area as one shape with this paint, or no shape if the paint is invisible."""
    unsupported = state.style.unsupported_paint
    paint = None
    luminance = 0.0
    if not unsupported:
        try:
            paint = paint_of(value, alpha * state.alpha, state, document, outline.box)
            if paint is None:
                return []
            luminance = 0 if state.clips else opaque_luminance(paint, state)
        except UnsupportedError as error:
            unsupported = f"its paint ({error})"
    paint = paint or FlatPaint(())
    return [
        Shape(area.box, paint, area.region, area.inner, area.hollow, luminance, state.clips, state.layers, unsupported)
    ]
