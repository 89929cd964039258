"""The groups of a `scope` block, side by side where that breaks no word."""

from msgspec.structs import replace

from evicard.evidence.card import Block, Item
from evicard.render.canvas import Canvas, Words

_GAP = 28
_INDENT = 24


def groups(page: Canvas, block: Block, width: int) -> list[tuple[str, Words, list[Item], int, int]]:
    """Each group that has members: its kind, heading, members, x and width."""
    found = [
        (kind, title, [_shown(item) for item in block.items if item.holds == kind])
        for kind, title in (("pass", block.yes), ("fail", block.no), ("gap", "GAP"))
        if any(item.holds == kind for item in block.items)
    ]
    column = (width + _GAP) // len(found) - _GAP
    beside = column >= 170 and all(
        page.measure(title, 16, True) <= column and all(_fits(page, item, column - _INDENT) for item in members)
        for _, title, members in found
    )
    return [(*group, at * (column + _GAP), column) if beside else (*group, 0, width) for at, group in enumerate(found)]


def _shown(item: Item) -> Item:
    """The group says true, false or GAP already; a receipt's own word may say more."""
    said = item.label and item.label.text.strip() and item.value and item.value.text in ("true", "false", "GAP")
    return replace(item, value=None) if said else item


def _fits(page: Canvas, item: Item, room: int) -> bool:
    prose = all(page.least(piece) <= room >= page.measure(piece) / 2 for piece in (item.label, item.note))
    return prose and max(page.figure_width(item), page.verdict_width(item.verdict)) <= room
