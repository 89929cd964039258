"""`gate`: verdicts joined by AND. The card's own verdict may not be PASS above any other result."""

from evicard.base.language import Language
from evicard.definitions.card import BlockSpec, ItemSpec
from evicard.evidence.blocks.base import BlockContext, BlockType
from evicard.evidence.card import Block
from evicard.evidence.conclusions import join_gates


class GateSpec(BlockSpec, frozen=True):
    """Verdicts joined by AND."""

    items: list[ItemSpec]


class Gate(BlockType):
    spec = GateSpec

    def finish_block(self, block: Block, context: BlockContext) -> None:
        result = join_gates(block.items, context.card_verdict, "the card", context.recorder)
        label = block.title.text if block.title else None
        block.result = context.recorder.record(result, f"{context.id}.result", "all(items)", label)

    def is_empty(self, block: Block) -> bool:
        """A gate with no items is drawn, as GAP."""
        return False

    def describe(self, block: Block, language: Language) -> list[str]:
        return [*super().describe(block, language), f"{language.say('result')}: {block.result}"]
