"""`line`: series over a number or a time. A long one is thinned without losing a peak, and a GAP breaks the line."""

from itertools import groupby
from typing import Literal

from evicard.base.findings import UsageError
from evicard.definitions.card import BlockSpec, SeriesSpec
from evicard.evidence.blocks.base import BlockContext, BlockType, ItemContext
from evicard.evidence.card import Block, CardText, Item, Point, value_of
from evicard.evidence.proportions import round_hidden_points
from evicard.evidence.series import publish_series, read_samples, share_axes
from evicard.values.operands import error_citing

_STRETCHES = 200
"""A long series is cut into this many stretches of x, each about three pixels wide."""
_POINTS_A_STRETCH = 4


class LineSpec(BlockSpec, frozen=True):
    """Series over a number or a time. A GAP breaks the line."""

    items: list[SeriesSpec]
    scale: Literal["linear", "log"] = "linear"


class Line(BlockType):
    spec = LineSpec

    def finish_item(self, item: Item, context: ItemContext) -> None:
        if not (item.x or item.y):
            fix = 'add y = "{{ map(rows, it.loss) }}", and x likewise'
            raise UsageError("definition", "a series has no points", fix=fix)
        samples = read_samples(item)
        drawn = _thin(samples.points)
        series = publish_series(item, samples, drawn, context.id, context.label, context.expressions, context.recorder)
        if item.value is None and all(point.y is None for point in series.points):
            # The legend must not promise a line that is not there.
            item.value = CardText("GAP")
            item.value.gap = True

    def finish_block(self, block: Block, context: BlockContext) -> None:
        drawn = [(item, item.series) for item in block.items if item.series and item.series.points]
        if len({series.offset is None for _, series in drawn}) > 1:
            raise UsageError("definition", "one series runs over times and another over numbers", fix="use two blocks")
        share_axes(block.items)
        for item, series in drawn:
            lowest = min((point.y for point in series.points if point.y is not None), default=1)
            if block.scale == "log" and item.y and lowest <= 0:
                message = f"'{item.label or context.id}' has a value that is not above zero, "
                message += "which a log scale cannot show"
                raise error_citing("type", message, value_of(item.y).sources, 'use scale = "linear"')
        round_hidden_points([series for _, series in drawn], logarithmic=block.scale == "log")


def _thin(points: list[Point]) -> list[int]:
    """The indexes of the points to draw, in the order of x."""
    order = sorted(range(len(points)), key=lambda at: points[at].x)
    if len(order) <= _POINTS_A_STRETCH * _STRETCHES:
        return order
    start = points[order[0]].x
    span = points[order[-1]].x - start or 1
    stretches = groupby(order, lambda at: int((points[at].x - start) / span * _STRETCHES))
    return [at for _, stretch in stretches for at in _thin_stretch(list(stretch), points)]


def _thin_stretch(stretch: list[int], points: list[Point]) -> list[int]:
    """Keeps the ends, the lowest and the highest point, and one GAP between any two of those that had one."""
    heights = {place: y for place, at in enumerate(stretch) if (y := points[at].y) is not None}
    places = {0, len(stretch) - 1}
    if heights:
        places |= {min(heights, key=heights.__getitem__), max(heights, key=heights.__getitem__)}
    kept, previous = [], -1
    for place in sorted(places):
        gaps = [at for at in stretch[previous + 1 : place] if points[at].y is None]
        kept += [*gaps[:1], stretch[place]]
        previous = place
    return kept
