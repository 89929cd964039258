"""`bars`: values to scale from zero, each with the verdict that follows from its limits."""

from evicard.base.findings import UsageError
from evicard.definitions.card import BarSpec, Best, BlockSpec
from evicard.evidence.best import mark_best
from evicard.evidence.blocks.base import BlockContext, BlockType, ItemContext
from evicard.evidence.card import Block, Item
from evicard.evidence.limits import apply_limits
from evicard.evidence.proportions import bar_proportions


class BarsSpec(BlockSpec, frozen=True):
    """Values to scale from zero, against a limit or each other."""

    items: list[BarSpec]
    best: Best | None = None


class Bars(BlockType):
    spec = BarsSpec

    def finish_item(self, item: Item, context: ItemContext) -> None:
        if item.value is None:
            raise UsageError("definition", f"the bar '{item.label or ''}' has no value", fix='add value = "{{ ... }}"')
        apply_limits(item, context.id, context.label, context.recorder)

    def finish_block(self, block: Block, context: BlockContext) -> None:
        recorder = context.recorder
        recorder.read_quantities([item.value for item in block.items if item.value])
        for item in block.items:
            recorder.label(item.value, item.unit)
        mark_best(block.items, block.best, recorder)
        for item, proportions in zip(block.items, bar_proportions(block.items), strict=True):
            item.bar = proportions
