"""`scope`: items sorted into what holds, what does not, and what is GAP."""

from evicard.definitions.card import BlockSpec, ItemSpec, TextWithHoles
from evicard.evidence.blocks.base import BlockType, ItemContext, describe_item
from evicard.evidence.card import Block, Item, value_of
from evicard.evidence.conclusions import verdict_of
from evicard.evidence.recorder import ClaimRecorder
from evicard.values.model import Verdict


class ScopeSpec(BlockSpec, frozen=True):
    """What holds, what does not, and what is GAP, by each item's value."""

    items: list[ItemSpec]
    yes: TextWithHoles = "Holds"
    no: TextWithHoles = "Does not hold"


class Scope(BlockType):
    spec = ScopeSpec

    def finish_item(self, item: Item, context: ItemContext) -> None:
        # A value that is no verdict is a figure to show, such as a count, and then the item's `verdict` decides.
        deciding = Item(item.label, item.value) if _value_is_verdict(item, context.recorder) else item
        item.holds = verdict_of(deciding, context.recorder).data.kind

    def describe(self, block: Block) -> list[str]:
        sentences = []
        for heading, kind in ((block.yes, "pass"), (block.no, "fail"), ("GAP", "gap")):
            if members := [describe_item(item) for item in block.items if item.holds == kind]:
                sentences.append(f"{heading}: {'; '.join(members)}")
        return sentences


def _value_is_verdict(item: Item, recorder: ClaimRecorder) -> bool:
    if item.value is None:
        return False
    data = value_of(item.value).data
    if type(data) is str:
        return recorder.scope.verdicts.kind_of(data) is not None
    return data is None or type(data) in (bool, Verdict)
