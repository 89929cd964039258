"""A card after evaluation: all that it says, and nothing of how it is drawn. Templates get these."""

from msgspec import Struct

from evicard.definitions.card import BLOCKS
from evicard.evidence.statement import Claim, PointInTime
from evicard.values.model import Kind, Number, Value


class CardText(Struct, gc=False):
    """One text of a card."""

    text: str
    claim: int | None = None
    """Its index among the evidence file's values; None for text that was typed."""
    kind: Kind | None = None
    """Set for a verdict, which is drawn with its mark."""
    number: Number | None = None
    gap: bool = False
    _value: Value | None = None

    def __str__(self) -> str:
        return self.text


class Point(Struct, gc=False):
    x: float
    """A number, or for a time the seconds since 1970."""
    y: float | None


class Series(Struct):
    points: list[Point]
    offset: int | None
    """For times, the UTC offset in seconds in which to label them; None for numbers."""
    summary: str
    zone: str = ""
    """That offset as ISO 8601 writes it; empty for times that have none."""


class Item(Struct):
    label: CardText | None = None
    value: CardText | None = None
    unit: CardText | None = None
    verdict: CardText | None = None
    note: CardText | None = None
    max: CardText | None = None
    at_least: CardText | None = None
    at_most: CardText | None = None
    x: CardText | None = None
    y: CardText | None = None
    series: Series | None = None
    gates: "list[Item] | None" = None
    cells: "list[Item] | None" = None
    best: str | None = None
    """On a column or row: `max` or `min`."""
    is_best: bool = False
    holds: Kind | None = None
    """In a scope block, the group that the item falls in."""


class Block(Struct):
    type: str
    title: CardText | None = None
    items: list[Item] = []
    columns: list[Item] = []
    text: CardText | None = None
    yes: CardText | None = None
    no: CardText | None = None
    result: CardText | None = None
    best: str | None = None
    scale: str = "linear"

    @property
    def is_empty(self) -> bool:
        """Such a block is left out, so that an empty list of failures, say, leaves no heading behind."""
        return self.type in BLOCKS and not (self.items or self.result or (self.text and self.text.text))


class Card(Struct):
    name: str
    header: dict[str, CardText]
    """Those of `title`, `subtitle`, `verdict`, `at` and `caption` that the definition sets."""
    blocks: list[Block]
    claims: list[Claim]
    named: dict[str, Claim]
    verdict_words: dict[str, Kind]
    point_in_time: PointInTime
