"""Finds the boxes that meet a box in about logarithmic time, and bounds the work that one file can ask for."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from evicard.linter.document import refusal
from evicard.linter.geometry.primitives import Box, union

_LEAF = 12
_Node: TypeAlias = "tuple[Box, int | list[_Node]]"


class Budget:
    """Steps of geometry left for one file. Heaps of shapes on heaps of text would otherwise take quadratic time."""

    __slots__ = ("_left",)

    def __init__(self, steps: int) -> None:
        self._left = steps

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise refusal("too many shapes and texts lie on one another to be judged", fix="simplify the figure")


class Index:
    """A tree of boxes, each level halved along its longer side."""

    def __init__(self, boxes: Sequence[Box]) -> None:
        self._top = _tree([(box, number) for number, box in enumerate(boxes) if box[0] <= box[2]])

    def meeting(self, box: Box) -> Iterator[int]:
        """The positions of the boxes that meet or touch `box`, in no useful order."""
        left, top, right, bottom = box
        pending = [self._top]
        while pending:
            for other, held in pending.pop():
                if other[0] <= right and left <= other[2] and other[1] <= bottom and top <= other[3]:
                    if isinstance(held, int):
                        yield held
                    else:
                        pending.append(held)


def _tree(nodes: list[_Node]) -> list[_Node]:
    if len(nodes) <= _LEAF:
        return nodes
    sample = [box for box, _ in nodes[:: len(nodes) // _LEAF]]
    xs, ys = sorted(box[0] + box[2] for box in sample), sorted(box[1] + box[3] for box in sample)
    axis = 0 if xs[-2] - xs[1] > ys[-2] - ys[1] else 1
    nodes.sort(key=lambda node: node[0][axis] + node[0][axis + 2])
    halves = _tree(nodes[: len(nodes) // 2]), _tree(nodes[len(nodes) // 2 :])
    return [(union(box for box, _ in half), half) for half in halves]
