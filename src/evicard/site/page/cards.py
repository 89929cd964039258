"""A card as the page shows it: its drawings, where each value stands in them, and where each was read."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote

from evicard.base.findings import EvicardError
from evicard.base.outputs import EVIDENCE_SUFFIX
from evicard.evidence.statement import Claim, Statement
from evicard.evidence.summary import Summary
from evicard.linter.document import SVG, Element, parse
from evicard.receipts.globs import Tree

MOST_SOURCES = 6
"""Listed for one value. The evidence file has them all."""

_HOLE = re.compile(r"\{\{(.*?)\}\}", re.DOTALL)
_NAME = re.compile(r"""(?<![\w.'"])\w++(?!\()""")


class Place(NamedTuple):
    receipt: str
    pointer: str
    sha256: str


class Trace(NamedTuple):
    claim: Claim
    card: Summary
    named: dict[str, str]
    """The expression of each of the card's `[values]` that this one uses."""
    places: list[Place]
    more: int


class Box(NamedTuple):
    """Around one line of text, in the coordinates that its `transform` gives."""

    x: float
    y: float
    width: float
    height: float
    transform: str


class Drawing(NamedTuple):
    variant: str
    address: str
    width: str
    height: str
    spots: dict[int, list[Box]]
    """By the value's index in the evidence file."""


class PageCard:
    def __init__(self, summary: Summary, statement: Statement, files: Mapping[str, bytes]) -> None:
        """`files` are by project name. The drawings may be absent where only values are wanted."""
        self.summary, self.files = summary, files
        self.claims = statement.predicate.values
        self._hashes = {subject.name: subject.digest.sha256 for subject in statement.subject}

    def address(self, ending: str = EVIDENCE_SUFFIX) -> str:
        return quote(f"cards/{self.summary.name}{ending}")

    def trace(self, claim: Claim) -> Trace:
        places = [
            Place(name, source.pointer, self._hashes[name])
            for source in claim.sources
            for name in ([source.receipt] if source.receipt in self._hashes else self._tree.match(source.receipt))
        ]
        used = (name for hole in _HOLE.findall(claim.expression) for name in _NAME.findall(hole))
        named = {name: self._values[name].expression for name in used if self._values.get(name, claim) is not claim}
        return Trace(claim, self.summary, named, places[:MOST_SOURCES], max(0, len(places) - MOST_SOURCES))

    def traces(self) -> list[Trace]:
        return [self.trace(claim) for claim in self.claims]

    @cached_property
    def _values(self) -> dict[str, Claim]:
        return {claim.id.removeprefix("values."): claim for claim in self.claims if claim.id.startswith("values.")}

    @cached_property
    def _tree(self) -> Tree:
        """A long list of receipts is cited by its glob."""
        return Tree(None, self._hashes)

    @cached_property
    def drawings(self) -> list[Drawing]:
        return [self._drawing(variant) for variant in self.summary.variants]

    def _drawing(self, variant: str) -> Drawing:
        root = parse(self.files[f"cards/{self.summary.name}{variant}.svg"])
        spots: dict[int, list[Box]] = {}
        for text in root.iter(SVG + "text"):
            if (index := text.get("data-value", "")).isdecimal() and int(index) < len(self.claims):
                spots.setdefault(int(index), []).append(_box(text))
        return Drawing(variant, self.address(f"{variant}.svg"), root.get("width", ""), root.get("height", ""), spots)


def _box(text: Element) -> Box:
    x, y, size, length = (float(text.get(key, 0)) for key in ("x", "y", "font-size", "textLength"))
    transforms = filter(None, [group.get("transform") for group in text.iterancestors()])
    margin, height = max(3, (24 - length) / 2), size + 6
    top = y - 0.35 * size - height / 2
    return Box(round(x - margin, 1), round(top, 1), length + 2 * margin, height, " ".join([*transforms][::-1]))


class Cards(NamedTuple):
    """A project's cards, made only when they are asked for. One that cannot be made raises `EvicardError`."""

    batches: dict[str, list[str]]
    """The names by batch; under `""`, the cards that are in none."""
    stated: Callable[[str], PageCard]
    drawn: Callable[[str], PageCard]

    @classmethod
    def of(cls, names: Iterable[str], stated: Callable[[str], PageCard], drawn: Callable[[str], PageCard]) -> "Cards":
        """As for a post's index, the cards of any folder are a batch."""
        batches: dict[str, list[str]] = {}
        for name in names:
            batches.setdefault(name.rpartition("/")[0], []).append(name)
        return cls(batches, stated, drawn)


class Citable(Mapping[str, Summary]):
    """What a post can cite: any card that holds. Only the first `listed` of a batch go into an index of it."""

    def __init__(self, cards: Cards, listed: int) -> None:
        self._cards = cards
        self._names = {name for names in cards.batches.values() for name in names}
        self._listed: Sequence[str] = [name for names in cards.batches.values() for name in names[:listed]]
        self._built: dict[str, PageCard | None] = {}

    def built(self, name: str) -> PageCard | None:
        if name in self._names and name not in self._built:
            try:
                self._built[name] = self._cards.stated(name)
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
