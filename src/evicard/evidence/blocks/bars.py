"""`bars`: values to scale from zero, each with the verdict that follows from its limits."""

from evicard.base.findings import UsageError
from evicard.definitions.card import BarSpec, Best, BlockSpec
from evicard.evidence.best import mark_best
from evicard.evidence.blocks.base import BlockContext, BlockType, ItemContext
from evicard.evidence.card import Block, CardText, Item, bar_groups, value_of
from evicard.evidence.item_limits import apply_limits
from evicard.evidence.proportions import bar_proportions
from evicard.values.figures import read_figures
from evicard.values.model import Formatted
from evicard.values.operands import error_citing
from evicard.values.units import AMBIGUOUS_LETTERS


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
        values = [item.value for item in block.items if item.value]
        _refuse_mixed_commas(values)
        recorder.read_quantities(values)
        for item in block.items:
            recorder.label(item.value, item.unit)
        _refuse_ambiguous_letters(values)
        is_grouped = any(item.series_name for item in block.items)
        for rivals in bar_groups(block.items) if is_grouped else [block.items]:
            mark_best(rivals, block.best, recorder)
        for item, proportions in zip(block.items, bar_proportions(block.items), strict=True):
            item.bar = proportions


def _refuse_ambiguous_letters(values: list[CardText]) -> None:
    """`350M` and `7B` would each fill a scale of its own, though they may be of one kind."""
    units = {text.unit.name: text.unit for text in values if text.unit}
    for letter in filter(units.__contains__, AMBIGUOUS_LETTERS):
        for name, unit in units.items():
            if name != letter and (name in AMBIGUOUS_LETTERS or unit.kind in ("count", "size", "time")):
                message = f"bars in '{letter}' and in '{name}' may or may not belong on one scale"
                fix = "give the values one unit, or spell the unit out, as 'min', 'MB' or 'metres'"
                raise UsageError("definition", message, fix=fix)


def _refuse_mixed_commas(values: list[CardText]) -> None:
    """A bar with a limit is judged before the others are read, and `1,200 s` is another time beside `1,5 s`."""
    texts = [text for text in values if "," in text.text]
    for text, figure in zip(texts, read_figures([text.text for text in texts]), strict=True):
        data = value_of(text).data
        was_read_alone = type(data) is Formatted and data.notation == "written" and not data.is_rounded
        if was_read_alone and figure and figure.unit == data.unit and figure.exact != data.exact:
            message = f"the comma in {text.text} may group thousands, but in another bar it is a decimal point"
            raise error_citing("type", message, value_of(text).sources, "write the values with decimal points")
