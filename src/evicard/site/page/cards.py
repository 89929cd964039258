"""A card as the page shows it: its drawings, where each value stands in them, and where each was read."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple
from urllib.parse import quote

from evicard.base.findings import EvicardError, UsageError
from evicard.base.outputs import Variant, evidence_path, png_path, svg_path
from evicard.evidence.statement import Claim, Statement
from evicard.evidence.summary import Summary
from evicard.linter.document import SVG, Element, parse
from evicard.receipts.globs import Tree
from evicard.reports.functions import FUNCTIONS
from evicard.values.parsing import parse_text
from evicard.values.queries import free_names

MOST_SOURCES = 6
"""How many sources the page lists for one value. The evidence file has them all."""
_SMALLEST_TARGET = 24
"""The least width in px of the area that selects a value."""


class Origin(NamedTuple):
    """A place in a receipt from which a value was read."""

    receipt: str
    pointer: str
    sha256: str


class Trace(NamedTuple):
    """What the page shows when a value is selected."""

    claim: Claim
    card: Summary
    helpers: dict[str, str]
    """The expression of each of the card's `[values]` that this one uses."""
    origins: list[Origin]
    more: int
    """How many origins are left out."""


class Box(NamedTuple):
    """The area that selects one line of text, in the coordinates that its `transform` gives."""

    x: float
    y: float
    width: float
    height: float
    transform: str


class Drawing(NamedTuple):
    variant: Variant
    address: str
    width: str
    height: str
    boxes: dict[int, list[Box]]
    """By the value's index in the evidence file."""


class PageCard:
    def __init__(self, summary: Summary, statement: Statement, files: Mapping[str, bytes], folder: str = "") -> None:
        """`files` are by project name. The drawings may be absent where only values are wanted.

        A frozen card's files lie under its edition's `folder`, which ends in a slash.
        """
        self._folder = folder
        self.summary, self.files = summary, files
        self.claims = statement.predicate.values
        self._hashes = {subject.name: subject.digest.sha256 for subject in statement.subject}

    @property
    def evidence_address(self) -> str:
        return quote(self._folder + evidence_path(self.summary.name))

    @property
    def png_address(self) -> str:
        return quote(self._folder + png_path(svg_path(self.summary.name)))

    def svg_address(self, variant: Variant = Variant.LIGHT) -> str:
        return quote(self._folder + svg_path(self.summary.name, variant))

    def trace(self, claim: Claim) -> Trace:
        origins = [
            Origin(receipt, source.pointer, self._hashes[receipt])
            for source in claim.sources
            for receipt in self._receipts(source.receipt)
        ]
        more = max(0, len(origins) - MOST_SOURCES)
        return Trace(claim, self.summary, self._helpers(claim), origins[:MOST_SOURCES], more)

    def _receipts(self, cited: str) -> Iterable[str]:
        """A source names one receipt, or a long list of them by its glob."""
        return [cited] if cited in self._hashes else self._tree.match(cited)

    def _helpers(self, claim: Claim) -> dict[str, str]:
        used = _names_used(claim.expression)
        return {name: value.expression for name, value in self._values.items() if name in used and value is not claim}

    def traces(self) -> list[Trace]:
        return [self.trace(claim) for claim in self.claims]

    @cached_property
    def _values(self) -> dict[str, Claim]:
        return {claim.id.removeprefix("values."): claim for claim in self.claims if claim.id.startswith("values.")}

    @cached_property
    def _tree(self) -> Tree:
        return Tree(None, self._hashes)

    @cached_property
    def drawings(self) -> list[Drawing]:
        return [self._drawing(variant) for variant in self.summary.variants]

    def _drawing(self, variant: Variant) -> Drawing:
        root = parse(self.files[svg_path(self.summary.name, variant)])
        boxes: dict[int, list[Box]] = {}
        for text in root.iter(SVG + "text"):
            if (index := text.get("data-value", "")).isdecimal() and int(index) < len(self.claims):
                boxes.setdefault(int(index), []).append(_box(text))
        return Drawing(variant, self.svg_address(variant), root.get("width", ""), root.get("height", ""), boxes)


@lru_cache(maxsize=1024)
def _names_used(expression: str) -> frozenset[str]:
    """Returns the names that an expression reads. It is cached, because the cards of a batch share expressions."""
    try:
        return frozenset(name for part in parse_text(expression) for name in free_names(part, FUNCTIONS))
    except UsageError:
        # A header field that is typed text stands as its own expression, and need not parse as one.
        return frozenset()


def _box(text: Element) -> Box:
    x, y, size, length = (float(text.get(key, 0)) for key in ("x", "y", "font-size", "textLength"))
    # A short value gets a wider margin, so that it is still easy to tap.
    margin = max(3, (_SMALLEST_TARGET - length) / 2)
    height = size + 6
    # `y` is the baseline, and the middle of a digit is about 0.35 em above it.
    top = y - 0.35 * size - height / 2
    outermost_first = reversed(list(text.iterancestors()))
    transform = " ".join(filter(None, [group.get("transform") for group in outermost_first]))
    return Box(round(x - margin, 1), round(top, 1), length + 2 * margin, height, transform)


class Cards(NamedTuple):
    """A project's cards, made only when they are asked for. One that cannot be made raises `EvicardError`."""

    batches: dict[str, list[str]]
    """The names by batch; under `""`, the cards that are in none."""
    evaluate: Callable[[str], PageCard]
    """Makes a card with its values but no drawings, which is much quicker."""
    draw: Callable[[str], PageCard]

    @classmethod
    def of(cls, names: Iterable[str], evaluate: Callable[[str], PageCard], draw: Callable[[str], PageCard]) -> "Cards":
        """Groups the cards by folder. Any folder counts as a batch, as it does for a post's index."""
        batches: dict[str, list[str]] = {}
        for name in names:
            batches.setdefault(name.rpartition("/")[0], []).append(name)
        return cls(batches, evaluate, draw)

    @classmethod
    def none(cls) -> "Cards":
        nothing: dict[str, PageCard] = {}
        return cls({}, nothing.__getitem__, nothing.__getitem__)


class CitableCards(Mapping[str, Summary]):
    """The cards that a post on the page can cite, each evaluated when it is first needed.

    Any card that builds can be looked up. Iteration gives only the first `listed` of each batch, which keeps an index
    of a large batch short.
    """

    def __init__(self, cards: Cards, listed: int) -> None:
        self._cards = cards
        self._names = {name for names in cards.batches.values() for name in names}
        self._listed: Sequence[str] = [name for names in cards.batches.values() for name in names[:listed]]
        self._built: dict[str, PageCard | None] = {}

    def built(self, name: str) -> PageCard | None:
        """Returns the card without its drawings, or None if there is none of that name or it does not build."""
        if name in self._names and name not in self._built:
            try:
                self._built[name] = self._cards.evaluate(name)
            except EvicardError:
                self._built[name] = None
        return self._built.get(name)

    def __getitem__(self, name: str) -> Summary:
        if (built := self.built(name)) is None:
            raise KeyError(name)
        return built.summary

    def __iter__(self) -> Iterator[str]:
        return filter(self.built, self._listed)

    def __len__(self) -> int:
        return sum(1 for _ in self)
