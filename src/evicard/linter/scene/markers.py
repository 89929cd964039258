"""Where markers stand on a path, and the frames in which their content is drawn."""

from collections.abc import Iterator
from math import atan2, cos, radians, sin

from msgspec.structs import replace

from evicard.linter.document import SVG, Element
from evicard.linter.errors import UnknownError
from evicard.linter.geometry import numbers
from evicard.linter.geometry.paths import Contour
from evicard.linter.geometry.primitives import Matrix, Point, mapped, multiply, translated
from evicard.linter.scene.document_index import Survey
from evicard.linter.scene.model import Layer
from evicard.linter.scene.shapes import clip_to
from evicard.linter.scene.state import Frame, fitted


def markers(contours: list[Contour], frame: Frame, survey: Survey) -> Iterator[tuple[Element, Frame]]:
    """Each marker of a path, and the frame that its content is drawn in."""
    style = frame.style
    vertices = [(contour, number) for contour in contours for number in contour.vertices]
    places = (style.marker_start, vertices[:1]), (style.marker_mid, vertices[1:-1]), (style.marker_end, vertices[-1:])
    for order, (reference, where) in enumerate(places):
        marker = survey.target(reference or "")
        if marker is not None and marker.tag == SVG + "marker":
            for contour, number in where:
                orient = marker.get("orient", "0")
                angle = (
                    _heading(contour, number)
                    if orient.startswith("auto")
                    else radians(numbers.number(orient.removesuffix("deg")))
                )
                side = -1 if orient == "auto-start-reverse" and order == 0 else 1
                scale = side * (1 if marker.get("markerUnits") == "userSpaceOnUse" else style.stroke_width)
                a, b = scale * cos(angle), scale * sin(angle)
                yield marker, _marker_frame(marker, (a, b, -b, a, *contour.points[number]), frame, survey)


def _heading(contour: Contour, number: int) -> float:
    """Halfway between the directions in which the path arrives and leaves."""
    points, (x, y) = contour.points, contour.points[number]
    before = points[max(0, number - 3) : number][::-1] or points[-2:-1] * contour.closed
    after = points[number + 1 : number + 4] or points[1:2] * contour.closed
    angles = [atan2(y - py, x - px) for px, py in before if (px, py) != (x, y)][:1]
    angles += [atan2(py - y, px - x) for px, py in after if (px, py) != (x, y)][:1]
    return atan2(sum(map(sin, angles)), sum(map(cos, angles)))


def _marker_frame(marker: Element, place: Matrix, frame: Frame, survey: Survey) -> Frame:
    given = dict(marker.items())
    own = Frame(frame.terms, survey.style_of(marker), viewport=frame.viewport, clips=frame.clips, layers=frame.layers)
    area = 0, 0, own.x(given.get("markerWidth", "3")), own.y(given.get("markerHeight", "3"))
    fit, viewport = fitted(given, area)
    reference: Point = own.x(given.get("refX", "0")), own.y(given.get("refY", "0"))
    [(x, y)] = mapped(fit, [reference])
    own.matrix = translated(multiply(frame.matrix, place), -x, -y)
    if own.style.overflow not in ("visible", "auto"):
        own.clips += (clip_to(area, own, "a marker's viewport"),)
    if (opacity := frame.alpha * own.style.opacity) < 1:
        own.layers += (Layer(opacity),)
    if own.style.transform or own.style.clip_path or own.style.mask or own.style.filter:
        raise UnknownError("a transform, clip path, mask or filter on a <marker>")
    if frame.style.paint_doubt:
        own.style = replace(own.style, paint_doubt=frame.style.paint_doubt)
    own.matrix, own.viewport = multiply(own.matrix, fit), viewport
    return own
