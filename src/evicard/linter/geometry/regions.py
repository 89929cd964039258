"""The exact area that a fill or a stroke covers. An outline is only traced once a text comes near it."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import groupby, pairwise
from math import dist, hypot
from typing import Final, Protocol

from evicard.linter.geometry.index import BoxIndex, WorkBudget
from evicard.linter.geometry.paths import Contour, rounded_box
from evicard.linter.geometry.primitives import (
    IDENTITY,
    Matrix,
    Point,
    Polygon,
    bounds,
    edges,
    mapped,
    polygon_contains,
    polygons_intersect,
    scales,
)

# The coverage of an area by a region. The values are ordered, so `min` intersects regions and `max` unites them.
OUTSIDE: Final = 0
PARTIAL: Final = 1
"""An edge is near, so the region may cover any part of the area, even none or all of it."""
INSIDE: Final = 2


class Region:
    """An area in shown pixels. `trace` returns its contours in user units, and `matrix` maps those."""

    def __init__(self, trace: Callable[[], list[Contour]], matrix: Matrix) -> None:
        self._trace, self._matrix = trace, matrix

    def coverage(self, quad: Polygon, budget: WorkBudget) -> int:
        """Whether a convex area is `OUTSIDE` the region, `INSIDE` it or `PARTIAL`."""
        raise NotImplementedError

    def _outline(self) -> Iterator[Polygon]:
        """Yields the convex pieces that are indexed: the edges of a fill, or the parts of a stroke."""
        raise NotImplementedError

    @cached_property
    def _pieces(self) -> tuple[list[Polygon], BoxIndex]:
        pieces = [*self._outline()]
        return pieces, BoxIndex([*map(bounds, pieces)])

    def _pieces_near(self, area: Polygon, budget: WorkBudget) -> Iterator[Polygon]:
        pieces, index = self._pieces
        for number in index.intersecting(bounds(area)):
            budget.spend(4)
            yield pieces[number]


class Fill(Region):
    def __init__(self, trace: Callable[[], list[Contour]], matrix: Matrix, rule: str = "nonzero") -> None:
        super().__init__(trace, matrix)
        self._rule = rule

    def _outline(self) -> Iterator[Polygon]:
        for contour in self._trace():
            yield from edges(mapped(self._matrix, contour.points))

    def coverage(self, quad: Polygon, budget: WorkBudget) -> int:
        if any(polygons_intersect(quad, edge) for edge in self._pieces_near(quad, budget)):
            return PARTIAL
        # No edge crosses the area, so its centre speaks for all of it. Count the crossings of a ray from there to the
        # right.
        x, y = (quad[0][0] + quad[2][0]) / 2, (quad[0][1] + quad[2][1]) / 2
        winding = 0
        for (x0, y0), (x1, y1) in self._pieces_near([(x, y), (1e30, y)], budget):
            if (y0 <= y) != (y1 <= y) and x0 + (y - y0) / (y1 - y0) * (x1 - x0) > x:
                winding += 1 if y1 > y0 else -1
        if self._rule == "evenodd":
            winding %= 2
        return INSIDE if winding else OUTSIDE


def _without_repeats(points: list[Point]) -> list[Point]:
    """Drops each point that repeats the one before it, since a segment of no length has no direction."""
    groups = groupby(points, lambda point: (round(point[0], 9), round(point[1], 9)))
    return [point for point, _ in groups]


class StrokeStyle(Protocol):
    """The properties of a computed style that decide the shape of a stroke."""

    cap: str
    join: str
    miter_limit: float
    dashed: bool
    vector_effect: str


class Stroke(Region):
    """The union of convex pieces: one for each segment, join and cap."""

    def __init__(
        self, trace: Callable[[], list[Contour]], matrix: Matrix, style: StrokeStyle, half_width: float
    ) -> None:
        super().__init__(trace, matrix)
        self._style, self._half_width = style, half_width

    def coverage(self, quad: Polygon, budget: WorkBudget) -> int:
        coverage = OUTSIDE
        for piece in self._pieces_near(quad, budget):
            if polygons_intersect(quad, piece):
                if self._style.dashed:  # Where the gaps fall is not worked out.
                    return PARTIAL
                if polygon_contains(piece, quad):
                    return INSIDE
                coverage = PARTIAL
        return coverage

    def _outline(self) -> Iterator[Polygon]:
        # A non-scaling stroke gets its width after the transform, and any other stroke before it.
        if self._style.vector_effect == "none":
            before, after = IDENTITY, self._matrix
        else:
            before, after = self._matrix, IDENTITY
        radius = self._half_width
        circle = rounded_box((-radius, -radius, radius, radius), radius, radius, scales(after)[1])[0].points
        disc = [point for point, following in pairwise(circle) if dist(point, following) > radius * 1e-6]
        for contour in self._trace():
            if len(contour.points) > 1:
                points = _without_repeats(mapped(before, contour.points))
                for piece in self._stroke_pieces(points, contour.closed, disc):
                    yield mapped(after, piece)

    def _stroke_pieces(self, points: list[Point], closed: bool, disc: Polygon) -> Iterator[Polygon]:
        """Yields a rectangle for each segment, then the joins, then the caps. `disc` is a round join or cap."""
        normals = []
        for (x0, y0), (x1, y1) in pairwise(points):
            factor = self._half_width / hypot(x1 - x0, y1 - y0)
            nx, ny = (y1 - y0) * factor, (x0 - x1) * factor
            normals.append((nx, ny))
            yield (x0 + nx, y0 + ny), (x1 + nx, y1 + ny), (x1 - nx, y1 - ny), (x0 - nx, y0 - ny)
        # A closed contour also joins its last segment to its first.
        joined = normals + normals[:1] if closed else normals
        for point, (one, other) in zip(points[1:], pairwise(joined), strict=False):
            yield self._join(point, one, other, disc)
        if self._style.cap != "butt" and not (closed and normals):
            # A contour of no length is still drawn, as a dot.
            normals = normals or [(0, self._half_width)]
            for (x, y), (nx, ny) in (points[0], normals[0]), (points[-1], normals[-1]):
                square = (nx - ny, ny + nx), (nx + ny, ny - nx), (ny - nx, -ny - nx), (-nx - ny, nx - ny)
                yield mapped((1, 0, 0, 1, x, y), disc if self._style.cap == "round" else square)

    def _join(self, point: Point, one: Point, other: Point, disc: Polygon) -> Polygon:
        """The piece that fills the outer corner between two segments, whose normals are `one` and `other`."""
        outer_side = 1 if one[0] * other[1] > one[1] * other[0] else -1
        # One plus the cosine of the turn: 2 if the path goes straight on, and 0 if it turns right back.
        straightness = 1 + (one[0] * other[0] + one[1] * other[1]) / self._half_width**2
        piece: Polygon
        if self._style.join == "round" and straightness < 1.9:  # At a slighter turn, a bevel is as good.
            piece = disc
        elif self._style.join == "miter" and straightness * self._style.miter_limit**2 >= 2:
            tip = (one[0] + other[0]) / straightness, (one[1] + other[1]) / straightness
            piece = (0, 0), one, tip, other
        else:
            piece = (0, 0), one, other
        return mapped((outer_side, 0, 0, outer_side, *point), piece)
