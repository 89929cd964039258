"""A card after evaluation: all that it says, and nothing of how it is drawn. Templates get these objects.

The header and the blocks are also stored in the evidence file (see `drawing.py`), so that a reader can draw the card
again. A field that is added to `Item` or `Block` is therefore published, and must hold no more than the picture shows.
"""

from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct
from msgspec.structs import astuple

from evicard.base.language import ENGLISH, Language
from evicard.evidence.phrases import Phrase
from evicard.evidence.statement import Claim, Correction, PointInTime
from evicard.values.estimates import split_spread
from evicard.values.model import Interval, Kind, Number, Value
from evicard.values.units import Unit


class CardText:
    """One text of a card: a value that was read from a receipt, or words that the author wrote."""

    __slots__ = ("_value", "claim", "gap", "interval", "kind", "number", "shows_unit", "text", "unit")

    def __init__(self, text: str, claim: int | None = None, value: Value | None = None) -> None:
        self.text = text
        self.claim = claim
        """Its index among the evidence file's values; None for the author's own words."""
        self.kind: Kind | None = None
        """Set for a verdict, which is drawn with its mark."""
        self.number: Number | None = None
        """The exact number behind the text. Built-in blocks may only ask whether it is None: a card that is drawn
        again from its evidence file does not have the digits that rounding hid."""
        self.unit: Unit | None = None
        """The unit of that number."""
        self.shows_unit = False
        """Whether the text itself gives a unit, as `350 ms` does."""
        self.interval: Interval | None = None
        """Set for an estimate. Its `low` and `high` are exact and in `unit`, and like `number` they are hidden in a
        card that is drawn again."""
        self.gap = False
        self._value = value  # The underscore keeps a project's templates away from the receipt behind it.

    @property
    def parts(self) -> tuple[str, str]:
        """An estimate's value and its spread, such as `12.3` and `± 0.4 ms`, or `65.0%` and `[60.7, 69.1]`.

        A space joins them in the text. Any other text is all value.
        """
        return split_spread(self.text) if self.interval else (self.text, "")

    def __str__(self) -> str:
        return self.text


def value_of(text: CardText) -> Value:
    """The evaluated value behind a text, with its sources."""
    return text._value or Value(text.text)


def unit_after(limit: CardText, value: CardText | None) -> str:
    """The unit to write after a bare limit. Without it, 0.5 seconds beside `120 ms` would read as milliseconds."""
    if limit.unit is None or limit.shows_unit:
        return ""
    is_like_value = value and value.unit and not value.shows_unit and value.unit.equals(limit.unit)
    return "" if is_like_value else limit.unit.name


class Point(Struct, gc=False):
    x: float
    """A number, or for a time the seconds since 1970."""
    y: float | None
    """None for a GAP."""
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None
    """The low and the high end of an estimate's interval."""

    @property
    def xs(self) -> tuple[float, ...]:
        """All that the x axis has to hold for this point."""
        return (self.x, *(self.x_range or ()))

    @property
    def ys(self) -> tuple[float, ...]:
        return () if self.y is None else (self.y, *(self.y_range or ()))

    def move_x(self, to: Callable[[float], float]) -> None:
        """Applies `to` to the x and to the ends of its interval."""
        self.x = to(self.x)
        self.x_range = self.x_range and (to(self.x_range[0]), to(self.x_range[1]))

    def move_y(self, to: Callable[[float], float]) -> None:
        self.y = None if self.y is None else to(self.y)
        self.y_range = self.y_range and (to(self.y_range[0]), to(self.y_range[1]))


class Series:
    """The points that a chart draws for one item."""

    __slots__ = ("hides_x", "hides_y", "offset", "points", "summary", "x_unit", "y_unit", "zone")

    def __init__(self, points: list[Point], summary: str, offset: int | None = None, zone: str = "") -> None:
        self.points = points
        self.summary = summary
        """The series in words, for the card's description."""
        self.offset = offset
        """For times, the UTC offset in seconds in which to label them; None for numbers."""
        self.zone = zone
        """That offset as ISO 8601 writes it; empty for times that have none."""
        self.hides_x = self.hides_y = False
        """Whether the evidence file lists the x, or the y, with fewer digits than the points have."""
        self.x_unit: Unit | None = None
        self.y_unit: Unit | None = None
        """The units of the points. Once the chart is finished, only those that its axes have to name."""


class BarProportions(Struct, omit_defaults=True, gc=False):
    """Where the parts of a bar stand, from 0 at the left end of the room for bars to 1 at the right end."""

    zero: float = 0
    end: float = 0
    sign: int = 0
    """The sign of the value, so that a value too small for its scale still gets a sliver. 0 draws no bar."""
    track: float = 1
    """The end of the track, which a value or a limit beyond `max` overshoots."""
    limits: list[float] = []
    whisker: list[float] = []
    """The low and the high end of an estimate's interval."""


class Item(Struct, omit_defaults=True):
    label: CardText | None = None
    value: CardText | None = None
    unit: CardText | None = None
    verdict: CardText | None = None
    note: CardText | None = None
    advisory: CardText | None = None
    """The word that marks an item whose verdict counts towards no other. None for any other item."""
    max: CardText | None = None
    at_least: CardText | None = None
    at_most: CardText | None = None
    series_name: CardText | None = None
    """The definition's `series`: which of a group's bars this is, or which points this one belongs with."""
    x: CardText | None = None
    y: CardText | None = None
    series: Series | None = None
    is_point: bool = False
    """Whether `x` and `y` are single values, and not lists."""
    count: CardText | None = None
    """Says how many samples a histogram has, or how many points a scatter's list."""
    omitted: CardText | None = None
    """Says how many samples are a GAP, and so have no place in the chart."""
    marks: "list[Item] | None" = None
    """A histogram's percentiles, each with a `label`, a `value` and a `position`."""
    position: float | None = None
    bar: BarProportions | None = None
    gates: "list[Item] | None" = None
    cells: "list[Item] | None" = None
    best: str | None = None
    """On a column or row: `max` or `min`."""
    is_best: bool = False
    holds: Kind | None = None
    """In a scope block, the group that the item falls in."""


class Block(Struct, omit_defaults=True):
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
    x_scale: str = "linear"
    x_title: CardText | None = None
    y_title: CardText | None = None
    x_interval: str = ""
    y_interval: str = ""
    """What the whiskers or bands along each axis mean, such as `95% CI`."""
    bins: int | None = None
    percentiles: tuple[float, ...] | None = None


def texts_in(holder: Block | Item) -> Iterator[CardText]:
    """Every text of a block or an item, and of the items in it."""
    for member in filter(None, astuple(holder)):
        if type(member) is CardText:
            yield member
        elif type(member) is list:
            for item in member:
                yield from texts_in(item)


def advisory_items(holder: Block | Item) -> Iterator[Item]:
    """The advisory items in a block or an item, at any depth."""
    inner = holder.columns + holder.items if isinstance(holder, Block) else (holder.gates or []) + (holder.cells or [])
    for item in inner:
        if item.advisory:
            yield item
        else:
            yield from advisory_items(item)


def bar_groups(items: Iterable[Item]) -> list[list[Item]]:
    """The bars that name a series, gathered by label in order of first appearance. Any other bar stands alone."""
    groups: dict[str | int, list[Item]] = {}
    for at, item in enumerate(items):
        groups.setdefault(str(item.label or "") if item.series_name else at, []).append(item)
    return list(groups.values())


class Card(Struct):
    name: str
    header: dict[str, CardText]
    """Those of `title`, `subtitle`, `verdict`, `at` and `caption` that the definition sets."""
    blocks: list[Block]
    """The blocks that have something to draw."""
    claims: list[Claim]
    named: dict[str, Claim]
    """The claims that a post can cite by name: those of the header and of `[values]`."""
    verdict_words: dict[str, Kind]
    point_in_time: PointInTime
    wording: set[str] = set()
    """The sentences that evicard itself put into values, such as a report's `reason`. A release may reword them."""
    phrases: list[Phrase] = []
    correction: Correction | None = None
    language: Language = ENGLISH
