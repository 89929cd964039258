"""Flattens path data and basic shapes to polylines.

Each function's `scale` is the number of shown pixels in a user unit. It keeps the polyline within a fraction of a shown
pixel of the true curve.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from math import atan2, ceil, cos, dist, pi, radians, sin, sqrt

from msgspec import Struct

from evicard.base.patterns import lazy_pattern
from evicard.linter.errors import UnsupportedError
from evicard.linter.geometry.numbers import LARGEST, NUMBER
from evicard.linter.geometry.primitives import Box, Point

_COMMAND = re.compile("([MmZzLlHhVvCcSsQqTtAa])([^MmZzLlHhVvCcSsQqTtAa]*)")
_NUMBER = re.compile(NUMBER)
_GAP = r"\s*,?\s*"
_ARC = lazy_pattern(_GAP.join([f"({NUMBER})"] * 3 + ["([01])"] * 2 + [f"({NUMBER})"] * 2))
_ARITY = {"m": 2, "l": 2, "h": 1, "v": 1, "c": 6, "s": 4, "q": 4, "t": 2, "a": 7, "z": 0}


class Contour(Struct):
    """One subpath, flattened."""

    points: list[Point]
    vertices: list[int]
    """The indices of the points that end a path command. Markers are drawn at these."""
    closed: bool = False


def numbers(text: str) -> list[float]:
    """Reads the numbers of path data. Faulty data is unsupported, since a browser draws an unknown part of it."""
    values = [*map(float, _NUMBER.findall(text))]
    skeleton = _NUMBER.sub("0", text)
    has_stray_characters = skeleton.strip("0, \t\r\n")
    has_double_comma = ",," in "".join(skeleton.split())
    if has_stray_characters or has_double_comma or max(map(abs, values), default=0) > LARGEST:
        raise UnsupportedError(f"the path data '{text.strip()[:30]}'")
    return values


def _commands(data: str) -> Iterator[tuple[str, list[float]]]:
    """Yields each command with its arguments. One that is repeated implicitly is yielded each time."""
    if data.strip() and data.lstrip()[0] not in "Mm":
        raise UnsupportedError(f"the path data '{data[:30]}'")
    for command, text in _COMMAND.findall(data):
        arity = _ARITY[command.lower()]
        values = numbers(_spaced_arcs(text) if command in "Aa" else text)
        if not arity and not values:
            yield command, []
            continue
        if not arity or not values or len(values) % arity:
            raise UnsupportedError(f"the path data '{command}{text[:30]}'")
        for start in range(0, len(values), arity):
            yield command, values[start : start + arity]
            command = {"M": "L", "m": "l"}.get(command, command)  # Further points after a move are lines.


def _spaced_arcs(text: str) -> str:
    """Puts spaces between the arguments of arcs, whose two flags may be written with nothing between them."""
    return _ARC.sub(lambda arc: f" {' '.join(arc.groups())} ", text)


@lru_cache(maxsize=256)
def path(data: str, scale: float) -> list[Contour]:
    """Flattens the `d` attribute of a `<path>`. The result is cached, so it must not be changed."""
    contours: list[Contour] = []
    here = control = (0.0, 0.0)
    previous_kind = "m"
    for command, values in _commands(data):
        kind = command.lower()
        x, y = here if command.islower() else (0, 0)
        coordinates = values[5:] if kind == "a" else values  # An arc starts with its radii, rotation and flags.
        points = [(x + dx, y + dy) for dx, dy in zip(coordinates[::2], coordinates[1::2], strict=False)]
        if kind == "m":
            contours.append(Contour([points[0]], [0]))
        elif previous_kind == "z":
            contours.append(Contour([here], [0]))
        contour = contours[-1]
        if kind in "st":
            # A smooth curve mirrors the last control point, if it follows a curve of the same degree.
            mirrors = previous_kind in ("cs" if kind == "s" else "qt")
            points.insert(0, (2 * here[0] - control[0], 2 * here[1] - control[1]) if mirrors else here)
        if kind in "csqt":
            contour.points += _curve([here, *points], scale)
            control = points[-2]
        elif kind == "a":
            contour.points += _arc(here, points[0], values, scale)
        elif kind == "z":
            contour.points.append(contour.points[0])
            contour.closed = True
        elif kind == "l":
            contour.points.append(points[0])
        elif kind == "h":
            contour.points.append((x + values[0], here[1]))
        elif kind == "v":
            contour.points.append((here[0], y + values[0]))
        if kind != "m":
            contour.vertices.append(len(contour.points) - 1)
        here, previous_kind = contour.points[-1], kind
    return contours


def _steps(shown_length: float) -> int:
    """How many segments a curve needs. The error falls with the square of their number, hence the root."""
    return min(96, 1 + ceil(sqrt(shown_length) * 1.3))


def _curve(controls: list[Point], scale: float) -> list[Point]:
    """Flattens a quadratic or cubic Bézier curve. The start point is not among the points returned."""
    if len(controls) == 3:
        # A quadratic curve is rewritten as the cubic curve of the same shape.
        (x0, y0), (x, y), (x3, y3) = controls
        controls = [(x0, y0), ((x0 + 2 * x) / 3, (y0 + 2 * y) / 3), ((x3 + 2 * x) / 3, (y3 + 2 * y) / 3), (x3, y3)]
    (x0, y0), (x1, y1), (x2, y2), (x3, y3) = controls
    steps = _steps(sum(map(dist, controls, controls[1:])) * scale)
    points = []
    for step in range(1, steps):
        t, u = step / steps, 1 - step / steps
        a, b, c, d = u * u * u, 3 * u * u * t, 3 * u * t * t, t * t * t
        points.append((a * x0 + b * x1 + c * x2 + d * x3, a * y0 + b * y1 + c * y2 + d * y3))
    return [*points, (x3, y3)]


def _arc(start: Point, end: Point, values: list[float], scale: float) -> list[Point]:
    """Flattens an elliptical arc, by the SVG specification's conversion from end points to a centre."""
    rx, ry, tilt = abs(values[0]), abs(values[1]), radians(values[2])
    large, sweep = values[3], values[4]
    if min(rx, ry, dist(start, end)) < 1e-9:
        return [end]
    # The start point as seen from the middle of the chord, in a space where the ellipse is a unit circle.
    cosine, sine = cos(tilt), sin(tilt)
    dx, dy = (start[0] - end[0]) / 2, (start[1] - end[1]) / 2
    x, y = (cosine * dx + sine * dy) / rx, (cosine * dy - sine * dx) / ry
    if (half_chord := sqrt(x * x + y * y)) > 1:  # Radii that cannot span the chord are enlarged until they do.
        rx, ry = rx * half_chord, ry * half_chord
        x, y = x / half_chord, y / half_chord
    # The centre is on the chord's perpendicular bisector, and the flags choose the side.
    offset = sqrt(max(0, 1 / (x * x + y * y) - 1))
    if large == sweep:
        offset = -offset
    cx, cy = offset * y, -offset * x
    first = atan2(y - cy, x - cx)
    turn = (atan2(-y - cy, -x - cx) - first) % (2 * pi)
    if not sweep:
        turn -= 2 * pi
    middle_x, middle_y = start[0] - dx, start[1] - dy
    between = _ellipse_arc((cx * rx, cy * ry), rx, ry, first, turn, scale)[1:-1]
    points = [(middle_x + cosine * px - sine * py, middle_y + sine * px + cosine * py) for px, py in between]
    return [*points, end]


def _ellipse_arc(centre: Point, rx: float, ry: float, first: float, turn: float, scale: float) -> list[Point]:
    """Points of an upright ellipse, from the angle `first` through `turn` radians, both ends included."""
    steps = _steps(max(rx, ry) * scale * turn * turn)
    angles = (first + turn * step / steps for step in range(steps + 1))
    return [(centre[0] + rx * cos(angle), centre[1] + ry * sin(angle)) for angle in angles]


def rounded_box(box: Box, rx: float, ry: float, scale: float) -> list[Contour]:
    """The outline of a box with rounded corners. Depending on the radii it is a rectangle, a pill or an ellipse."""
    left, top, right, bottom = box[0] + rx, box[1] + ry, box[2] - rx, box[3] - ry
    points = [(right, bottom), (left, bottom), (left, top), (right, top)]
    if rx:
        quarters = (_ellipse_arc(centre, rx, ry, n * pi / 2, pi / 2, scale) for n, centre in enumerate(points))
        points = [point for quarter in quarters for point in quarter]
    return [Contour([*points, points[0]], [], closed=True)]


def polyline(values: list[float], *, closed: bool) -> list[Contour]:
    points = [*zip(values[::2], values[1::2], strict=False)]
    if closed:
        points += points[:1]
    return [Contour(points, [*range(len(points))], closed)] if points else []
