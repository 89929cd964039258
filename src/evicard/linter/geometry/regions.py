"""Where a fill or a stroke paints, exactly. Nothing is traced until a text comes near enough to need it."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import groupby, pairwise
from math import dist, hypot
from typing import Final, Protocol

from evicard.linter.geometry.index import Budget, Index
from evicard.linter.geometry.paths import Contour, rounded_box
from evicard.linter.geometry.primitives import (
    IDENTITY,
    Matrix,
    Point,
    Polygon,
    bounds,
    edges,
    mapped,
    polygon_holds,
    polygons_meet,
    scales,
)

OUT: Final = 0
PART: Final = 1
"""Some of the area, or perhaps none or all of it."""
FULL: Final = 2


class Region:
    def __init__(self, trace: Callable[[], list[Contour]], matrix: Matrix) -> None:
        self._trace, self._matrix = trace, matrix

    def share(self, quad: Polygon, budget: Budget) -> int:
        """How much of a convex area is in the region."""
        raise NotImplementedError

    def _outline(self) -> Iterator[Polygon]:
        raise NotImplementedError

    @cached_property
    def _pieces(self) -> tuple[list[Polygon], Index]:
        pieces = [*self._outline()]
        return pieces, Index([*map(bounds, pieces)])

    def _near(self, area: Polygon, budget: Budget) -> Iterator[Polygon]:
        pieces, index = self._pieces
        for number in index.meeting(bounds(area)):
            budget.spend(4)
            yield pieces[number]


class Fill(Region):
    def __init__(self, trace: Callable[[], list[Contour]], matrix: Matrix, rule: str = "nonzero") -> None:
        super().__init__(trace, matrix)
        self._rule = rule

    def _outline(self) -> Iterator[Polygon]:
        for contour in self._trace():
            yield from edges(mapped(self._matrix, contour.points))

    def share(self, quad: Polygon, budget: Budget) -> int:
        if any(polygons_meet(quad, edge) for edge in self._near(quad, budget)):
            return PART
        x, y = (quad[0][0] + quad[2][0]) / 2, (quad[0][1] + quad[2][1]) / 2
        winding = 0
        for (x0, y0), (x1, y1) in self._near([(x, y), (1e30, y)], budget):
            if (y0 <= y) != (y1 <= y) and x0 + (y - y0) / (y1 - y0) * (x1 - x0) > x:
                winding += 1 if y1 > y0 else -1
        return FULL if (winding % 2 if self._rule == "evenodd" else winding) else OUT


class StrokeStyle(Protocol):
    """The properties of a computed style that decide the shape of a stroke."""

    cap: str
    join: str
    miter_limit: float
    dashed: bool
    vector_effect: str


class Stroke(Region):
    """The union of convex pieces: one for each segment, join and cap."""

    def __init__(self, trace: Callable[[], list[Contour]], matrix: Matrix, style: StrokeStyle, half: float) -> None:
        super().__init__(trace, matrix)
        self._style, self._half = style, half

    def share(self, quad: Polygon, budget: Budget) -> int:
        share = OUT
        for piece in self._near(quad, budget):
            if polygons_meet(quad, piece):
                if self._style.dashed:
                    return PART
                if polygon_holds(piece, quad):
                    return FULL
                share = PART
        return share

    def _outline(self) -> Iterator[Polygon]:
        unscaled = self._style.vector_effect != "none"
        before, after = (self._matrix, IDENTITY) if unscaled else (IDENTITY, self._matrix)
        half = self._half
        disc = rounded_box((-half, -half, half, half), half, half, scales(after)[1])[0].points
        disc = [point for point, following in pairwise(disc) if dist(point, following) > half * 1e-6]
        for contour in self._trace():
            if len(contour.points) > 1:
                points = [
                    point
                    for point, _ in groupby(mapped(before, contour.points), lambda p: (round(p[0], 9), round(p[1], 9)))
                ]
                yield from (mapped(after, piece) for piece in self._along(points, contour.closed, disc))

    def _along(self, points: list[Point], closed: bool, disc: Polygon) -> Iterator[Polygon]:
        normals = []
        for (x0, y0), (x1, y1) in pairwise(points):
            factor = self._half / hypot(x1 - x0, y1 - y0)
            nx, ny = (y1 - y0) * factor, (x0 - x1) * factor
            normals.append((nx, ny))
            yield (x0 + nx, y0 + ny), (x1 + nx, y1 + ny), (x1 - nx, y1 - ny), (x0 - nx, y0 - ny)
        for point, (one, other) in zip(points[1:], pairwise(normals + normals[:1] * closed), strict=False):
            yield self._join(point, one, other, disc)
        if self._style.cap != "butt" and not (closed and normals):
            normals = normals or [(0, self._half)]
            for (x, y), (nx, ny) in (points[0], normals[0]), (points[-1], normals[-1]):
                square = (nx - ny, ny + nx), (nx + ny, ny - nx), (ny - nx, -ny - nx), (-nx - ny, nx - ny)
                yield mapped((1, 0, 0, 1, x, y), disc if self._style.cap == "round" else square)

    def _join(self, point: Point, one: Point, other: Point, disc: Polygon) -> Polygon:
        side = 1 if one[0] * other[1] > one[1] * other[0] else -1
        closeness = 1 + (one[0] * other[0] + one[1] * other[1]) / self._half**2
        piece: Polygon = (0, 0), one, other
        if self._style.join == "round" and closeness < 1.9:
            piece = disc
        elif self._style.join == "miter" and closeness * self._style.miter_limit**2 >= 2:
            piece = (0, 0), one, ((one[0] + other[0]) / closeness, (one[1] + other[1]) / closeness), other
        return mapped((side, 0, 0, side, *point), piece)
