"""`scope`: items sorted into what holds, what does not, and what is GAP."""

from evicard.base.language import Language
from evicard.definitions.card import BlockSpec, ItemSpec, TextWithHoles
from evicard.evidence.blocks.base import BlockContext, BlockType, ItemContext, describe_item
from evicard.evidence.card import Block, CardText, Item, value_of
from evicard.evidence.conclusions import verdict_of
from evicard.evidence.recorder import ClaimRecorder
from evicard.values.model import Verdict


class ScopeSpec(BlockSpec, frozen=True):
    """What holds, what does not, and what is GAP, by each item's value."""

    items: list[ItemSpec]
    yes: TextWithHoles | None = None
    no: TextWithHoles | None = None


class Scope(BlockType):
    spec = ScopeSpec

    def finish_item(self, item: Item, context: ItemContext) -> None:
        # A value that is no verdict is a figure to show, such as a count, and then the item's `verdict` decides.
        deciding = Item(item.label, item.value) if _value_is_verdict(item, context.recorder) else item
        item.holds = verdict_of(deciding, context.recorder).data.kind

    def finish_block(self, block: Block, context: BlockContext) -> None:
        language = context.recorder.scope.language
        block.yes = block.yes or CardText(language.say("holds"))
        block.no = block.no or CardText(language.say("does_not_hold"))

    def describe(self, block: Block, language: Language) -> list[str]:
        sentences = []
        for heading, kind in ((block.yes, "pass"), (block.no, "fail"), ("GAP", "gap")):
            if members := [describe_item(item, language) for item in block.items if item.holds == kind]:
                sentences.append(f"{heading}: {'; '.join(members)}")
        return sentences


def _value_is_verdict(item: Item, recorder: ClaimRecorder) -> bool:
    if item.value is None:
        return False
    data = value_of(item.value).data
    if type(data) is str:
        return recorder.scope.verdicts.kind_of(data) is not None
    return data is None or type(data) in (bool, Verdict)
