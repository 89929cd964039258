"""`line`: series over a number or a time. A long one is thinned without losing a peak, and a GAP breaks the line."""

from itertools import groupby

from evicard.base.findings import UsageError
from evicard.base.language import Language
from evicard.definitions.card import ChartSpec, SeriesSpec
from evicard.evidence.blocks.base import BlockContext, BlockType, ItemContext
from evicard.evidence.blocks.charts import describe_axes, finish_chart
from evicard.evidence.card import Block, CardText, Item, Point
from evicard.evidence.series import publish_series, read_samples

_STRETCHES = 200
"""A long series is cut into this many stretches of x, each about three pixels wide."""
_POINTS_A_STRETCH = 4


class LineSpec(ChartSpec, frozen=True):
    """Series over a number or a time. A GAP breaks the line."""

    items: list[SeriesSpec]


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
        finish_chart(block, context, fits_time_units=True)

    def describe(self, block: Block, language: Language) -> list[str]:
        return [*describe_axes(block, language), *super().describe(block, language)]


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
    """Keeps the ends, the extremes of the line and of its band, and one GAP between any two of those that had one."""
    heights = {place: y for place, at in enumerate(stretch) if (y := points[at].y) is not None}
    places = {0, len(stretch) - 1}
    if heights:
        places |= {min(heights, key=heights.__getitem__), max(heights, key=heights.__getitem__)}
    bands = {place: ends for place, at in enumerate(stretch) if (ends := points[at].y_range)}
    if bands:
        places |= {min(bands, key=lambda place: bands[place][0]), max(bands, key=lambda place: bands[place][1])}
    kept, previous = [], -1
    for place in sorted(places):
        gaps = [at for at in stretch[previous + 1 : place] if points[at].y is None]
        kept += [*gaps[:1], stretch[place]]
        previous = place
    return kept
