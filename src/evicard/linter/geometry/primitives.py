"""Affine maps, boxes and convex polygons. Things that only touch do not intersect."""

from collections.abc import Iterable, Sequence
from math import dist, hypot, inf
from typing import TypeAlias

Point: TypeAlias = tuple[float, float]
Box: TypeAlias = tuple[float, float, float, float]
"""Left, top, right, bottom."""
Matrix: TypeAlias = tuple[float, float, float, float, float, float]
"""The six numbers of SVG's `matrix(a b c d e f)`."""
Polygon: TypeAlias = Sequence[Point]

IDENTITY: Matrix = (1, 0, 0, 1, 0, 0)
EMPTY_BOX: Box = (inf, inf, -inf, -inf)
"""Intersects no box, and leaves a union unchanged."""
INFINITE_BOX: Box = (-1e30, -1e30, 1e30, 1e30)
"""Covers every drawing. Its sides are finite so that arithmetic on them never gives NaN."""


def multiply(outer: Matrix, inner: Matrix) -> Matrix:
    """Returns the matrix that applies `inner` first and then `outer`."""
    a, b, c, d, e, f = outer
    g, h, i, j, k, m = inner
    return a * g + c * h, b * g + d * h, a * i + c * j, b * i + d * j, a * k + c * m + e, b * k + d * m + f


def translated(matrix: Matrix, x: float, y: float) -> Matrix:
    return multiply(matrix, (1, 0, 0, 1, x, y))


def inverse(matrix: Matrix) -> Matrix | None:
    """Returns None for a matrix that flattens the plane to a line or a point."""
    a, b, c, d, e, f = matrix
    det = a * d - b * c
    if abs(det) < 1e-24:
        return None
    return d / det, -b / det, -c / det, a / det, (c * f - d * e) / det, (b * e - a * f) / det


def scales(matrix: Matrix) -> tuple[float, float]:
    """The smallest and the largest factor by which a length is scaled, over all directions: the singular values."""
    a, b, c, d = matrix[:4]
    turn, flip = hypot(a + d, b - c) / 2, hypot(a - d, b + c) / 2
    return abs(turn - flip), turn + flip


def keeps_axes(matrix: Matrix) -> bool:
    """Whether the matrix maps an axis-aligned box to an axis-aligned box."""
    return abs(matrix[1]) + abs(matrix[2]) < 1e-12 or abs(matrix[0]) + abs(matrix[3]) < 1e-12


def mapped(matrix: Matrix, points: Iterable[Point]) -> list[Point]:
    a, b, c, d, e, f = matrix
    return [(a * x + c * y + e, b * x + d * y + f) for x, y in points]


def corners(box: Box) -> Polygon:
    left, top, right, bottom = box
    return (left, top), (right, top), (right, bottom), (left, bottom)


def bounds(points: Polygon) -> Box:
    if not points:
        return EMPTY_BOX
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def mapped_box(matrix: Matrix, box: Box) -> Box:
    """The bounding box of `box` after the matrix is applied."""
    a, b, c, d, e, f = matrix
    if b or c or a < 0 or d < 0:
        return bounds(mapped(matrix, corners(box)))
    return a * box[0] + e, d * box[1] + f, a * box[2] + e, d * box[3] + f


def union(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(EMPTY_BOX, *boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def grown(box: Box, by: float) -> Box:
    return box[0] - by, box[1] - by, box[2] + by, box[3] + by


def boxes_intersect(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def box_contains(outer: Box, inner: Box) -> bool:
    return outer[0] <= inner[0] and outer[1] <= inner[1] and inner[2] <= outer[2] and inner[3] <= outer[3]


def edges(polygon: Polygon) -> Iterable[tuple[Point, Point]]:
    return zip(polygon, (*polygon[1:], *polygon[:1]), strict=True)


def polygons_intersect(one: Polygon, other: Polygon) -> bool:
    """Whether two convex polygons intersect: no edge of either separates them. A segment is a polygon too."""
    for (x0, y0), (x1, y1) in (*edges(one), *edges(other)):
        nx, ny = y1 - y0, x0 - x1
        if nx or ny:
            # Both are projected on the edge's normal. If the projections do not overlap, the edge separates them.
            first = [nx * x + ny * y for x, y in one]
            second = [nx * x + ny * y for x, y in other]
            if max(first) <= min(second) or max(second) <= min(first):
                return False
    return True


def polygon_contains(outer: Polygon, inner: Polygon) -> bool:
    """Whether every point of `inner` is in the convex polygon `outer`."""
    sides = [(x1 - x0) * (y - y0) - (y1 - y0) * (x - x0) for (x0, y0), (x1, y1) in edges(outer) for x, y in inner]
    # The sign of each cross product tells the side of an edge that a point is on. All must agree, whichever way the
    # polygon winds. If all are zero, `outer` has no area.
    return (min(sides) >= 0) != (max(sides) <= 0)


def part_of(quad: Polygon, fractions: Box) -> Polygon:
    """Returns a part of a parallelogram. `fractions` gives its sides, from 0 to 1 along the parallelogram's own."""
    (x, y), (x1, y1), _, (x3, y3) = quad
    return mapped((x1 - x, y1 - y, x3 - x, y3 - y, x, y), corners(fractions))


def halves(quad: Polygon) -> tuple[Polygon, Polygon]:
    """A parallelogram cut across its longer side."""
    if dist(quad[0], quad[1]) > dist(quad[0], quad[3]):
        return part_of(quad, (0, 0, 0.5, 1)), part_of(quad, (0.5, 0, 1, 1))
    return part_of(quad, (0, 0, 1, 0.5)), part_of(quad, (0, 0.5, 1, 1))
