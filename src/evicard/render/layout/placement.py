"""Finds room for the labels of points: beside the point if that leaves no doubt, else at the end of a leader line."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from msgspec import Struct

from evicard.render.layout.markers import MARKER_RADIUS, Position, Segment

_CELL = 24
"""The side of the squares by which boxes are looked up."""
_BESIDE = MARKER_RADIUS + 2
_LEADER_LENGTHS = (20, 32, 46, 64, 86, 112)
_SIDES = ((1, 0), (-1, 0), (0, -1), (0, 1), (0.8, -0.6), (-0.8, -0.6), (0.8, 0.6), (-0.8, 0.6))
_STEEP = ((0.4, -0.9), (-0.4, -0.9), (0.4, 0.9), (-0.4, 0.9), (0.95, -0.3), (-0.95, -0.3), (0.95, 0.3), (-0.95, 0.3))
_DOUBT = 15
"""A label keeps this far from the centre of every other point, or it could be taken for that point's."""
_LEADER_STEP = 3
_LABEL_GAP = 5
"""The room around a label. With less, two labels would read as one."""


class Box(Struct, frozen=True, gc=False):
    left: float
    top: float
    right: float
    bottom: float

    def meets(self, other: "Box") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )

    def holds(self, other: "Box") -> bool:
        return (
            self.left <= other.left
            and other.right <= self.right
            and self.top <= other.top
            and other.bottom <= self.bottom
        )

    def grown(self, across: float, down: float) -> "Box":
        return Box(self.left - across, self.top - down, self.right + across, self.bottom + down)


class Place(NamedTuple):
    box: Box
    leader: Segment | None


class _Boxes:
    def __init__(self, boxes: Iterable[Box] = ()) -> None:
        self._cells: dict[tuple[int, int], list[Box]] = defaultdict(list)
        for box in boxes:
            self.add(box)

    def add(self, box: Box) -> None:
        for cell in _cells_of(box):
            self._cells[cell].append(box)

    def meeting(self, box: Box) -> set[Box]:
        return {other for cell in _cells_of(box) for other in self._cells.get(cell, ()) if other.meets(box)}

    def any_meets(self, box: Box, but: Container[Box] = ()) -> bool:
        if self._cells:
            for cell in _cells_of(box):
                for other in self._cells.get(cell, ()):
                    if other.meets(box) and other not in but:
                        return True
        return False


def _cells_of(box: Box) -> tuple[tuple[int, int], ...]:
    return _cells_between(box.left // _CELL, box.right // _CELL, box.top // _CELL, box.bottom // _CELL)


@lru_cache(maxsize=4096)
def _cells_between(left: float, right: float, top: float, bottom: float) -> tuple[tuple[int, int], ...]:
    return tuple(product(range(int(left), int(right) + 1), range(int(top), int(bottom) + 1)))


def _around(position: Position, radius: float) -> Box:
    x, y = position
    return Box(x - radius, y - radius, x + radius, y + radius)


class Room:
    """The free room on a plot. Each label that is placed takes some."""

    def __init__(self, bounds: Box, points: Iterable[Position], whiskers: Iterable[Segment]) -> None:
        self._bounds = bounds
        self._markers = _Boxes(_around(point, MARKER_RADIUS) for point in dict.fromkeys(points))
        self._whiskers = _Boxes(Box(*start, *end).grown(2, 2) for start, end in whiskers)
        self._labels, self._leaders = _Boxes(), _Boxes()

    def crowding(self, point: Position) -> int:
        """How many markers stand near a point."""
        return len(self._markers.meeting(_around(point, 2 * _CELL)))

    def place(self, point: Position, sizes: Sequence[tuple[float, float]]) -> Place | None:
        """Takes the nearest free room for the label of `point`, in the first of `sizes` that fits there, or None."""
        own = _around(point, MARKER_RADIUS)
        for (width, height), side in product(sizes, _SIDES):
            box = _box_at(point, side, _BESIDE, width, height)
            if self._is_free(box, own):
                self._labels.add(box)
                return Place(box, None)
        for length in _LEADER_LENGTHS:
            for (width, height), side in product(sizes, _SIDES + _STEEP):
                box = _box_at(point, side, length + 2, width, height)
                if self._is_free(box, own) and (leader := self._take_leader(point, side, length, own)):
                    self._labels.add(box)
                    return Place(box, leader)
        return None

    def _is_free(self, box: Box, own: Box) -> bool:
        return self._bounds.holds(box) and not (
            self._markers.any_meets(box.grown(_DOUBT - MARKER_RADIUS, _DOUBT - MARKER_RADIUS), but=(own,))
            or self._labels.any_meets(box.grown(_LABEL_GAP, _LABEL_GAP))
            or self._leaders.any_meets(box)
            or self._whiskers.any_meets(box)
        )

    def _take_leader(self, point: Position, side: Position, length: int, own: Box) -> Segment | None:
        """A line from `point`, unless it would cross a label, a leader or a marker, or run along a whisker."""
        # Markers that touch the point's own are not in the way: no line could leave it otherwise.
        touching = self._markers.meeting(own)
        steps = []
        for distance in (*range(_BESIDE, length, _LEADER_STEP), length):
            step = _along(point, side, distance)
            dot = _around(step, 2)
            is_blocked = self._markers.any_meets(_around(step, 0), but=touching)
            if is_blocked or self._labels.any_meets(dot) or self._leaders.any_meets(dot):
                return None
            steps.append(step)
        if 2 * sum(self._whiskers.any_meets(_around(step, 0)) for step in steps) > len(steps):
            return None
        for step in steps:
            self._leaders.add(_around(step, 2))
        return _along(point, side, MARKER_RADIUS - 1), steps[-1]


def _along(point: Position, side: Position, distance: float) -> Position:
    return point[0] + side[0] * distance, point[1] + side[1] * distance


def _box_at(point: Position, side: Position, distance: float, width: float, height: float) -> Box:
    """A box that touches the place `distance` from `point`, and lies beyond it."""
    x, y = _along(point, side, distance)
    across, down = side
    left = x - width / 2
    if across:
        left = x if across > 0 else x - width
    top = y - height / 2
    if abs(down) > 0.5:
        top = y if down > 0 else y - height
    return Box(left, top, left + width, top + height)
