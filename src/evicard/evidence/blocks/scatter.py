"""`scatter`: labelled points, or lists of points. One that has no place for a GAP is named or counted instead."""

from typing import Annotated

from msgspec import Meta

from evicard.base.findings import UsageError
from evicard.base.language import Language
from evicard.definitions.card import ChartSpec, SeriesSpec, TextWithHoles
from evicard.evidence.blocks.base import BlockContext, BlockType, ItemContext
from evicard.evidence.blocks.charts import describe_axes, finish_chart, record_count, refuse_too_many_points
from evicard.evidence.card import Block, Item, value_of
from evicard.evidence.series import cloud_summary, is_one_point, publish_series, read_samples
from evicard.values.model import sources_of


class PointsSpec(SeriesSpec, frozen=True):
    """One labelled point, or the points of two lists."""

    series: Annotated[TextWithHoles, Meta(description="Single points of one series share a marker.")] | None = None


class ScatterSpec(ChartSpec, frozen=True):
    """Points over two axes, with a whisker for each estimate."""

    items: list[PointsSpec]


class Scatter(BlockType):
    spec = ScatterSpec

    def finish_item(self, item: Item, context: ItemContext) -> None:
        item.is_point = is_one_point(item)
        if item.series_name and not item.is_point:
            message = f"'{context.name}' has lists of points, which are a series already"
            raise UsageError("definition", message, fix="name it with `label`, and leave out `series`")
        samples = read_samples(item, omit_gaps=True)
        every, recorder = range(len(samples.points)), context.recorder
        publish_series(item, samples, every, context.id, context.label, context.expressions, recorder, cloud_summary)
        if item.is_point:
            return
        sources = sources_of(value_of(text) for text in (item.x, item.y) if text)
        item.count = record_count("points", len(every), "count", sources, context)
        if samples.omitted:
            item.omitted = record_count("omitted", samples.omitted, "omitted", sources, context)

    def finish_block(self, block: Block, context: BlockContext) -> None:
        refuse_too_many_points(block)
        finish_chart(block, context, has_legend=False, fits_time_units=True)

    def describe(self, block: Block, language: Language) -> list[str]:
        return [*describe_axes(block, language), *super().describe(block, language)]
