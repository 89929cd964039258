"""`lineage`: attempts in order. An attempt may be PASS only if all its gates are."""

from evicard.definitions.card import BlockSpec, ItemSpec
from evicard.evidence.blocks.base import BlockType, ItemContext
from evicard.evidence.card import Item
from evicard.evidence.conclusions import join_gates


class AttemptSpec(ItemSpec, frozen=True):
    """An attempt, which may be PASS only if all its gates are."""

    gates: list[ItemSpec] | None = None


class LineageSpec(BlockSpec, frozen=True):
    """Attempts in order, the failed ones kept."""

    items: list[AttemptSpec]


class Lineage(BlockType):
    spec = LineageSpec

    def finish_item(self, item: Item, context: ItemContext) -> None:
        if item.gates is not None:
            join_gates(item.gates, item.verdict or item.value, f"'{context.name}'", context.recorder)
