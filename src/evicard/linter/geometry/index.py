"""A spatial index of boxes, and the budget that limits how much geometry one file can ask for."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from evicard.linter.document import refusal
from evicard.linter.geometry.primitives import Box, union

_LEAF_SIZE = 12
_Node: TypeAlias = "tuple[Box, int | list[_Node]]"
"""A box with its position in the input, or a bounding box with the nodes inside it."""


class WorkBudget:
    """The steps of geometry left for one file. Many shapes on top of many texts take quadratic time."""

    __slots__ = ("_left",)

    def __init__(self, steps: int) -> None:
        self._left = steps

    def grant(self, steps: int) -> None:
        self._left += steps

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise refusal("too many shapes and texts lie on one another to be judged", fix="simplify the figure")


class BoxIndex:
    """A tree of bounding boxes that finds those near a given box in about logarithmic time."""

    def __init__(self, boxes: Sequence[Box]) -> None:
        self._top = _tree([(box, number) for number, box in enumerate(boxes) if box[0] <= box[2]])

    def intersecting(self, box: Box) -> Iterator[int]:
        """Yields the input positions of the boxes that intersect or touch `box`, in no particular order."""
        left, top, right, bottom = box
        pending = [self._top]
        while pending:
            for other, content in pending.pop():
                if other[0] <= right and left <= other[2] and other[1] <= bottom and top <= other[3]:
                    if isinstance(content, int):
                        yield content
                    else:
                        pending.append(content)


def _tree(nodes: list[_Node]) -> list[_Node]:
    """Splits the nodes in half, again and again, along the axis on which their centres are spread widest."""
    if len(nodes) <= _LEAF_SIZE:
        return nodes
    sample = [box for box, _ in nodes[:: len(nodes) // _LEAF_SIZE]]
    xs = sorted(box[0] + box[2] for box in sample)
    ys = sorted(box[1] + box[3] for box in sample)
    # The outermost centres are left out, so that one stray box does not decide the axis.
    axis = 0 if xs[-2] - xs[1] > ys[-2] - ys[1] else 1
    nodes.sort(key=lambda node: node[0][axis] + node[0][axis + 2])
    middle = len(nodes) // 2
    halves = _tree(nodes[:middle]), _tree(nodes[middle:])
    return [(union(box for box, _ in half), half) for half in halves]
