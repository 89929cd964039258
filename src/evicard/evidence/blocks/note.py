"""`note`: a paragraph."""

from evicard.base.language import Language
from evicard.definitions.card import BlockSpec, TextWithHoles
from evicard.evidence.blocks.base import BlockType
from evicard.evidence.card import Block


class NoteSpec(BlockSpec, frozen=True):
    """A wrapped paragraph."""

    text: TextWithHoles


class Note(BlockType):
    spec = NoteSpec

    def is_empty(self, block: Block) -> bool:
        return not str(block.text)

    def describe(self, block: Block, language: Language) -> list[str]:
        return [str(block.text)]
