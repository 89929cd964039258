"""A block that a project's template draws. Its items may have gates and limits, which mean what they do elsewhere."""

from evicard.base.language import Language
from evicard.definitions.card import CustomSpec
from evicard.evidence.blocks.base import BlockType, ItemContext
from evicard.evidence.card import Block, Item
from evicard.evidence.conclusions import join_gates
from evicard.evidence.limits import apply_limits


class Custom(BlockType):
    spec = CustomSpec

    def finish_item(self, item: Item, context: ItemContext) -> None:
        if item.gates is not None:
            join_gates(item.gates, item.verdict or item.value, f"'{context.name}'", context.recorder)
        apply_limits(item, context.id, context.label, context.recorder)

    def is_empty(self, block: Block) -> bool:
        """A template may draw something with no items."""
        return False

    def describe(self, block: Block, language: Language) -> list[str]:
        items = super().describe(block, language)
        return [block.text.text, *items] if block.text else items
