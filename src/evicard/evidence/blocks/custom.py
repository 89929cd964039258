"""A block that a project's template draws. Its items may have gates, limits and points, as in other blocks."""

from evicard.base.language import Language
from evicard.definitions.card import CustomSpec
from evicard.evidence.blocks.base import BlockContext, BlockType, ItemContext
from evicard.evidence.blocks.charts import describe_axes, finish_chart, refuse_too_many_points
from evicard.evidence.card import Block, Item
from evicard.evidence.conclusions import join_gates
from evicard.evidence.item_limits import apply_limits
from evicard.evidence.proportions import bar_proportions
from evicard.evidence.series import is_one_point, publish_series, read_samples


class Custom(BlockType):
    spec = CustomSpec

    def finish_item(self, item: Item, context: ItemContext) -> None:
        if item.gates is not None:
            join_gates(item.gates, item.verdict or item.value, f"'{context.name}'", context.recorder)
        apply_limits(item, context.id, context.label, context.recorder)
        if item.x or item.y:
            item.is_point = is_one_point(item)
            samples = read_samples(item)
            every = range(len(samples.points))
            publish_series(item, samples, every, context.id, context.label, context.expressions, context.recorder)

    def finish_block(self, block: Block, context: BlockContext) -> None:
        if any(item.value and item.value.interval for item in block.items):
            # The ends of an interval are not at hand when the card is drawn again, so `bars` cannot work them out.
            for item, proportions in zip(block.items, bar_proportions(block.items), strict=True):
                item.bar = proportions
        if any(item.series for item in block.items):
            refuse_too_many_points(block)
            finish_chart(block, context, has_legend=False)

    def is_empty(self, block: Block) -> bool:
        """A template may draw something with no items."""
        return False

    def describe(self, block: Block, language: Language) -> list[str]:
        items = [*describe_axes(block, language), *super().describe(block, language)]
        return [block.text.text, *items] if block.text else items
