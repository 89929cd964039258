"""Places markers on a path, and builds the graphics states in which their content is drawn."""

from collections.abc import Iterator
from math import atan2, cos, radians, sin

from msgspec.structs import replace

from evicard.linter.document import SVG, Element
from evicard.linter.errors import UnsupportedError
from evicard.linter.geometry import numbers
from evicard.linter.geometry.paths import Contour
from evicard.linter.geometry.primitives import Matrix, Point, mapped, multiply, translated
from evicard.linter.scene.document_index import DocumentIndex
from evicard.linter.scene.model import Layer
from evicard.linter.scene.shapes import clip_to
from evicard.linter.scene.state import GraphicsState, fit_view_box


def markers(
    contours: list[Contour], state: GraphicsState, document: DocumentIndex
) -> Iterator[tuple[Element, GraphicsState]]:
    """Yields a `<marker>` and the state for its content, for each vertex of a path that has one."""
    style = state.style
    vertices = [(contour, number) for contour in contours for number in contour.vertices]
    places = (
        ("start", style.marker_start, vertices[:1]),
        ("mid", style.marker_mid, vertices[1:-1]),
        ("end", style.marker_end, vertices[-1:]),
    )
    for place, reference, marked_vertices in places:
        marker = document.target(reference or "")
        if marker is None or marker.tag != SVG + "marker":
            continue
        orient = marker.get("orient", "0")
        scale = 1 if marker.get("markerUnits") == "userSpaceOnUse" else style.stroke_width
        if orient == "auto-start-reverse" and place == "start":
            scale = -scale  # The same as half a turn.
        for contour, number in marked_vertices:
            if orient.startswith("auto"):
                angle = _heading(contour, number)
            else:
                angle = radians(numbers.number(orient.removesuffix("deg")))
            a, b = scale * cos(angle), scale * sin(angle)
            placement = (a, b, -b, a, *contour.points[number])
            yield marker, _marker_state(marker, placement, state, document)


def _heading(contour: Contour, number: int) -> float:
    """The angle halfway between the directions in which the path arrives at a point and leaves it."""
    points = contour.points
    x, y = points[number]
    # A point may be repeated, so up to three neighbours on each side are tried, nearest first.
    before = points[max(0, number - 3) : number][::-1]
    after = points[number + 1 : number + 4]
    if contour.closed:  # Its first and last points are the same, so the neighbour is one in from the other end.
        before = before or points[-2:-1]
        after = after or points[1:2]
    arriving = [atan2(y - py, x - px) for px, py in before if (px, py) != (x, y)]
    leaving = [atan2(py - y, px - x) for px, py in after if (px, py) != (x, y)]
    angles = arriving[:1] + leaving[:1]
    return atan2(sum(map(sin, angles)), sum(map(cos, angles)))


def _marker_state(marker: Element, place: Matrix, state: GraphicsState, document: DocumentIndex) -> GraphicsState:
    """A marker inherits its style from where it is defined, but its clips and opacity from the path."""
    attributes = dict(marker.items())
    own = GraphicsState(
        state.requirements, document.style_of(marker), viewport=state.viewport, clips=state.clips, layers=state.layers
    )
    area = 0, 0, own.x(attributes.get("markerWidth", "3")), own.y(attributes.get("markerHeight", "3"))
    fit, viewport = fit_view_box(attributes, area)
    reference: Point = own.x(attributes.get("refX", "0")), own.y(attributes.get("refY", "0"))
    # The marker is shifted so that its reference point lies on the vertex.
    [(x, y)] = mapped(fit, [reference])
    own.matrix = translated(multiply(state.matrix, place), -x, -y)
    if own.style.overflow not in ("visible", "auto"):
        own.clips += (clip_to(area, own, "a marker's viewport"),)
    if (opacity := state.alpha * own.style.opacity) < 1:
        own.layers += (Layer(opacity),)
    if own.style.transform or own.style.clip_path or own.style.mask or own.style.filter:
        raise UnsupportedError("a transform, clip path, mask or filter on a <marker>")
    if state.style.unsupported_paint:
        own.style = replace(own.style, unsupported_paint=state.style.unsupported_paint)
    own.matrix, own.viewport = multiply(own.matrix, fit), viewport
    return own
