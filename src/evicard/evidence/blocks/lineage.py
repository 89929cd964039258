"""`lineage`: attempts in order. An attempt may be PASS only if all its gates are."""

from collections.abc import Iterator

from evicard.definitions.card import BlockSpec, ItemSpec
from evicard.evidence.blocks.base import BlockType, ItemContext
from evicard.evidence.card import Block, Item
from evicard.evidence.conclusions import Result, join_gates, results_of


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

    def results(self, block: Block) -> Iterator[Result]:
        """Only the last attempt says how things stand. Those before it are history."""
        for attempt in block.items[-1:]:
            yield from results_of(attempt, "the last attempt")
