"""A heading such as `Time (ms)` gives a unit to the bare numbers under it, so it may not contradict their own."""

from collections.abc import Iterable

from evicard.base.findings import UsageError
from evicard.evidence.card import Block, CardText, Item, value_of
from evicard.values.quantities import fix_for_label
from evicard.values.stated_units import refuse_other_unit_above, unit_in_heading
from evicard.values.units import Unit


def refuse_untrue_headings(block: Block) -> None:
    """Holds each item's figures to its label. If that names no unit, the block's title stands for it."""
    for item in block.items:
        if item.label and unit_in_heading(item.label.text):
            refuse_untrue_heading(item.label, [item, *(item.cells or ())])
        elif block.title:
            refuse_untrue_heading(block.title, [item])


def refuse_untrue_heading(heading: CardText | None, items: Iterable[Item]) -> None:
    for item in items:
        if heading and item.value and not item.unit:
            refuse_other_unit_above(value_of(item.value), heading.text)


def refuse_untrue_axis(title: CardText | None, drawn_in: Unit | None) -> None:
    if title and drawn_in and (stated := unit_in_heading(title.text)) and fix_for_label(drawn_in, stated):
        message = f"the axis is titled '{title.text}', but is drawn in '{drawn_in.name}'"
        fix = "leave the unit out of the title, since the axis writes its own; convert(x, 'UNIT') changes that"
        raise UsageError("definition", message, fix=fix)
