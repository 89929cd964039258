"""Path data and basic shapes as polylines, within a fraction of a shown pixel of the true curve."""

import re
from collections.abc import Iterator
from functools import lru_cache
from math import atan2, ceil, cos, dist, pi, radians, sin, sqrt

from msgspec import Struct

from evicard.linter.errors import UnknownError
from evicard.linter.geometry.numbers import LARGEST, NUMBER
from evicard.linter.geometry.primitives import Box, Point

_COMMAND = re.compile("([MmZzLlHhVvCcSsQqTtAa])([^MmZzLlHhVvCcSsQqTtAa]*)")
_NUMBER = re.compile(NUMBER)
_GAP = r"\s*,?\s*"
_ARC = re.compile(_GAP.join([f"({NUMBER})"] * 3 + ["([01])"] * 2 + [f"({NUMBER})"] * 2))
_ARITY = {"m": 2, "l": 2, "h": 1, "v": 1, "c": 6, "s": 4, "q": 4, "t": 2, "a": 7, "z": 0}


class Contour(Struct):
    points: list[Point]
    vertices: list[int]
    """Which points end a command, and so take a marker."""
    closed: bool = False


def numbers(text: str) -> list[float]:
    """A browser draws up to a mistake in the data. Where exactly it stops is not guessed here."""
    values = [*map(float, _NUMBER.findall(text))]
    rest = _NUMBER.sub("0", text)
    if rest.strip("0, \t\r\n") or ",," in "".join(rest.split()) or max(map(abs, values), default=0) > LARGEST:
        raise UnknownError(f"the path data '{text.strip()[:30]}'")
    return values


def _commands(data: str) -> Iterator[tuple[str, list[float]]]:
    if data.strip() and data.lstrip()[0] not in "Mm":
        raise UnknownError(f"the path data '{data[:30]}'")
    for command, text in _COMMAND.findall(data):
        arity = _ARITY[command.lower()]
        # The two flags of an arc need nothing between them.
        values = numbers(_ARC.sub(lambda arc: " ".join(("", *arc.groups(), "")), text) if arity == 7 else text)
        if bool(values) != bool(arity) or len(values) % (arity or 1):
            raise UnknownError(f"the path data '{command}{text[:30]}'")
        for start in range(0, len(values) or 1, arity or 1):
            yield command, values[start : start + arity]
            command = {"M": "L", "m": "l"}.get(command, command)


@lru_cache(maxsize=256)
def path(data: str, scale: float) -> list[Contour]:
    contours: list[Contour] = []
    here = control = (0.0, 0.0)
    last = "m"
    for command, values in _commands(data):
        kind, (x, y) = command.lower(), here if command.islower() else (0, 0)
        given = [
            (x + dx, y + dy) for dx, dy in zip(values[kind == "a" :: 2], values[1 + (kind == "a") :: 2], strict=False)
        ]
        if kind == "m" or last == "z":
            contours.append(Contour([given[0] if kind == "m" else here], [0]))
        contour = contours[-1]
        if kind in "st":
            smooth = last in ("cs" if kind == "s" else "qt")
            given.insert(0, (2 * here[0] - control[0], 2 * here[1] - control[1]) if smooth else here)
        if kind in "csqt":
            contour.points += _curve([here, *given], scale)
            control = given[-2]
        elif kind == "a":
            contour.points += _arc(here, given[-1], values, scale)
        elif kind == "z":
            contour.points.append(contour.points[0])
            contour.closed = True
        elif kind != "m":
            contour.points.append(
                given[0] if given else (x + values[0], here[1]) if kind == "h" else (here[0], y + values[0])
            )
        if kind != "m":
            contour.vertices.append(len(contour.points) - 1)
        here, last = contour.points[-1], kind
    return contours


def _steps(shown_length: float) -> int:
    return min(96, 1 + ceil(sqrt(shown_length) * 1.3))


def _curve(controls: list[Point], scale: float) -> list[Point]:
    if len(controls) == 3:
        (x0, y0), (x, y), (x3, y3) = controls
        controls = [(x0, y0), ((x0 + 2 * x) / 3, (y0 + 2 * y) / 3), ((x3 + 2 * x) / 3, (y3 + 2 * y) / 3), (x3, y3)]
    (x0, y0), (x1, y1), (x2, y2), (x3, y3) = controls
    steps, points = _steps(sum(map(dist, controls, controls[1:])) * scale), []
    for step in range(1, steps):
        t, u = step / steps, 1 - step / steps
        a, b, c, d = u * u * u, 3 * u * u * t, 3 * u * t * t, t * t * t
        points.append((a * x0 + b * x1 + c * x2 + d * x3, a * y0 + b * y1 + c * y2 + d * y3))
    return [*points, (x3, y3)]


def _arc(start: Point, end: Point, values: list[float], scale: float) -> list[Point]:
    """The conversion from end points to a centre that the SVG specification gives."""
    rx, ry, tilt, large, sweep = abs(values[0]), abs(values[1]), radians(values[2]), values[3], values[4]
    if min(rx, ry, dist(start, end)) < 1e-9:
        return [end]
    c, s, dx, dy = cos(tilt), sin(tilt), (start[0] - end[0]) / 2, (start[1] - end[1]) / 2
    x, y = (c * dx + s * dy) / rx, (c * dy - s * dx) / ry
    if (reach := sqrt(x * x + y * y)) > 1:
        rx, ry, x, y = rx * reach, ry * reach, x / reach, y / reach
    offset = sqrt(max(0, 1 / (x * x + y * y) - 1)) * (-1 if large == sweep else 1)
    cx, cy = offset * y, -offset * x
    first = atan2(y - cy, x - cx)
    turn = (atan2(-y - cy, -x - cx) - first) % (2 * pi) - (0 if sweep else 2 * pi)
    middle = start[0] - dx, start[1] - dy
    points = _ellipse_arc((cx * rx, cy * ry), rx, ry, first, turn, scale)[1:-1]
    return [*((middle[0] + c * px - s * py, middle[1] + s * px + c * py) for px, py in points), end]


def _ellipse_arc(centre: Point, rx: float, ry: float, first: float, turn: float, scale: float) -> list[Point]:
    steps = _steps(max(rx, ry) * scale * turn * turn)
    angles = (first + turn * step / steps for step in range(steps + 1))
    return [(centre[0] + rx * cos(angle), centre[1] + ry * sin(angle)) for angle in angles]


def rounded_box(box: Box, rx: float, ry: float, scale: float) -> list[Contour]:
    """A rectangle, a pill or an ellipse."""
    left, top, right, bottom = box[0] + rx, box[1] + ry, box[2] - rx, box[3] - ry
    points = [(right, bottom), (left, bottom), (left, top), (right, top)]
    if rx:
        quarters = (_ellipse_arc(centre, rx, ry, n * pi / 2, pi / 2, scale) for n, centre in enumerate(points))
        points = [point for quarter in quarters for point in quarter]
    return [Contour([*points, points[0]], [], closed=True)]


def polyline(values: list[float], *, closed: bool) -> list[Contour]:
    points = [*zip(values[::2], values[1::2], strict=False)]
    points += points[:1] * closed
    return [Contour(points, [*range(len(points))], closed)] if points else []
