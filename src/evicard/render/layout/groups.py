"""The groups of a `scope` block, side by side where that breaks no word."""

from typing import NamedTuple

from msgspec.structs import replace

from evicard.evidence.card import Block, Item
from evicard.render.canvas import Canvas, TextLike

_COLUMN_GAP = 28
_NARROWEST_COLUMN = 170
_BULLET_INDENT = 24
_MOST_LINES = 2
"""About how many lines a label or note may take before the groups are stacked instead."""


class Group(NamedTuple):
    kind: str
    title: TextLike
    members: list[Item]
    x: int
    width: int


def groups(canvas: Canvas, block: Block, width: int) -> list[Group]:
    """The groups that have members: what holds, what does not, and what is GAP."""
    stacked = []
    for kind, title in (("pass", block.yes), ("fail", block.no), ("gap", "GAP")):
        members = [_without_redundant_value(item) for item in block.items if item.holds == kind]
        if members:
            stacked.append(Group(kind, title, members, 0, width))
    column = (width + _COLUMN_GAP) // len(stacked) - _COLUMN_GAP
    if column < _NARROWEST_COLUMN or not all(_group_fits(canvas, group, column) for group in stacked):
        return stacked
    return [group._replace(x=index * (column + _COLUMN_GAP), width=column) for index, group in enumerate(stacked)]


def _without_redundant_value(item: Item) -> Item:
    """The group says true, false or GAP already. A receipt's own word may say more, and stays."""
    has_label = item.label and item.label.text.strip()
    if has_label and item.value and item.value.text in ("true", "false", "GAP"):
        return replace(item, value=None)
    return item


def _group_fits(canvas: Canvas, group: Group, width: int) -> bool:
    if canvas.measure(group.title, bold=True) > width:
        return False
    return all(_item_fits(canvas, item, width - _BULLET_INDENT) for item in group.members)


def _item_fits(canvas: Canvas, item: Item, room: int) -> bool:
    for text in (item.label, item.note):
        if canvas.longest_word(text) > room or canvas.measure(text) > _MOST_LINES * room:
            return False
    return max(canvas.figure_width(item), canvas.verdict_width(item.verdict)) <= room
