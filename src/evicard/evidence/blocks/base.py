"""What a block type can define. The defaults conclude nothing, so a new type inherits no other type's meaning."""

from collections.abc import Iterator
from typing import ClassVar

from msgspec import Struct

from evicard.base.language import Language
from evicard.definitions.card import BlockSpec
from evicard.evidence.card import Block, CardText, Item, unit_after
from evicard.evidence.conclusions import Result, results_of
from evicard.evidence.recorder import ClaimRecorder
from evicard.values.quantities import with_unit


class ItemContext(Struct, gc=False):
    """Where an item stands, for the claims and the messages that its block makes about it."""

    id: str
    """Such as `block1.item2`."""
    label: str | None
    expressions: dict[str, str]
    """The definition's string for each of the item's keys."""
    recorder: ClaimRecorder

    @property
    def name(self) -> str:
        return self.label or self.id


class BlockContext(Struct, gc=False):
    id: str
    """Such as `block1`."""
    card_verdict: CardText | None
    recorder: ClaimRecorder


class BlockType:
    spec: ClassVar[type[BlockSpec]]
    """The keys that a definition may give the block."""

    def finish_item(self, item: Item, context: ItemContext) -> None:
        """Called for each of the block's items once it is evaluated. An error names the item's line."""

    def finish_block(self, block: Block, context: BlockContext) -> None:
        """Called once all items are evaluated. An error names the block's line."""

    def results(self, block: Block) -> Iterator[Result]:
        """What the finished block shows of how things stand. A card may not say PASS above a failure among these."""
        for item in block.items:
            yield from results_of(item)

    def is_empty(self, block: Block) -> bool:
        """An empty block is left out, so that an empty list of failures, say, leaves no heading behind."""
        return not block.items

    def describe(self, block: Block, language: Language) -> list[str]:
        """The block as sentences, with every value that it draws. Its title is added by the caller."""
        return [describe_item(item, language) for item in block.items]


def describe_item(item: Item, language: Language) -> str:
    """Such as `Latency: 120 ms, at most 200, PASS`."""
    parts = []
    if item.value and item.unit:
        parts.append(f"{item.value.text} {item.unit.text}")
    elif figure := item.value or item.unit:
        parts.append(figure.text)
    for key, limit in (("out_of", item.max), ("at_least", item.at_least), ("at_most", item.at_most)):
        if limit:
            shown = with_unit(limit.text, limit.unit) if limit.unit and unit_after(limit, item.value) else limit.text
            parts.append(language.say(key, limit=shown))
    if item.is_best:
        parts.append(language.say("best"))
    if item.count:
        parts.append(item.count.text)
    if item.series:
        parts.append(item.series.summary)
    parts += [f"{mark.label} {mark.value}" for mark in item.marks or []]
    if item.omitted:
        parts.append(item.omitted.text)
    if item.verdict:
        parts.append(item.verdict.text)
    if item.note:
        parts.append(item.note.text)
    if inner := [*(item.gates or ()), *(item.cells or ())]:
        parts.append(f"({'; '.join(describe_item(one, language) for one in inner)})")
    details = ", ".join(filter(None, parts))
    mark = f" ({item.advisory})" if item.advisory else ""
    if not (item.label or item.series_name):
        return details + mark
    name = ", ".join(text.text for text in (item.label, item.series_name) if text) + mark
    return f"{name}: {details}" if details else name
