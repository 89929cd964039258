"""Finds room for the labels of points: beside the point if that leaves no doubt, else at the end of a leader line."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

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


class Box(NamedTuple):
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

    def meeting(self, box: Box) -> Iterator[Box]:
        return (other for cell in _cells_of(box) for other in self._cells.get(cell, ()) if other.meets(box))


def _cells_of(box: Box) -> Iterator[tuple[int, int]]:
    for column in range(int(box.left // _CELL), int(box.right // _CELL) + 1):
        for row in range(int(box.top // _CELL), int(box.bottom // _CELL) + 1):
            yield column, row


def _around(position: Position, radius: float) -> Box:
    return Box(*position, *position).grown(radius, radius)


class Room:
    """The free room on a plot. Each label that is placed takes some."""

    def __init__(self, bounds: Box, points: Iterable[Position], whiskers: Iterable[Segment]) -> None:
        self._bounds = bounds
        self._markers = _Boxes(_around(point, MARKER_RADIUS) for point in dict.fromkeys(points))
        self._whiskers = _Boxes(Box(*start, *end).grown(2, 2) for start, end in whiskers)
        self._labels, self._leaders = _Boxes(), _Boxes()

    def crowding(self, point: Position) -> int:
        """How many markers stand near a point."""
        return len(set(self._markers.meeting(_around(point, 2 * _CELL))))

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
        reach = box.grown(_DOUBT - MARKER_RADIUS, _DOUBT - MARKER_RADIUS)
        if not self._bounds.holds(box) or any(other != own for other in self._markers.meeting(reach)):
            return False
        is_crossed = any(self._whiskers.meeting(box)) or any(self._leaders.meeting(box))
        return not (is_crossed or any(self._labels.meeting(box.grown(_LABEL_GAP, _LABEL_GAP))))

    def _take_leader(self, point: Position, side: Position, length: int, own: Box) -> Segment | None:
        """A line from `point`, unless it would cross a label, a leader or a marker, or run along a whisker."""
        steps = [_along(point, side, distance) for distance in (*range(_BESIDE, length, _LEADER_STEP), length)]
        dots = [_around(step, 2) for step in steps]
        for step, dot in zip(steps, dots, strict=True):
            # Markers that touch the point's own are not in the way: no line could leave it otherwise.
            is_blocked = any(not other.meets(own) for other in self._markers.meeting(_around(step, 0)))
            if is_blocked or any(self._labels.meeting(dot)) or any(self._leaders.meeting(dot)):
                return None
        if 2 * sum(any(self._whiskers.meeting(_around(step, 0))) for step in steps) > len(steps):
            return None
        for dot in dots:
            self._leaders.add(dot)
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
