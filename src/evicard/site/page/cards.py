"""A card as the page knows it, and a project's cards, each made when it is asked for."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote

from evicard.base.findings import EvicardError
from evicard.base.outputs import evidence_path, png_path, svg_path
from evicard.evidence.statement import Statement
from evicard.evidence.summary import Summary
from evicard.receipts.globs import Tree
from evicard.site.page.names import Names
from evicard.values.model import Kind


def versioned(name: str, digest: str) -> str:
    """The address of a file that keeps its name when it changes. The digest keeps a cache from giving the old one."""
    return f"{quote(name)}?v={digest[:12]}"


class PageCard:
    def __init__(self, summary: Summary, statement: Statement, files: Mapping[str, bytes], folder: str = "") -> None:
        """`files` are by project name. The drawings may be absent where only values are wanted.

        A frozen card's files lie under its edition's `folder`, which ends in a slash.
        """
        self.summary, self.statement, self.files, self.folder = summary, statement, files, folder
        self.claims = statement.predicate.values
        self.names = Names(statement.predicate)
        self.hashes = {subject.name: subject.digest.sha256 for subject in statement.subject}

    @property
    def verdict(self) -> Kind | None:
        """What the card's verdict means, in whatever word it is shown."""
        return next((claim.verdict for claim in self.claims if claim.id == "verdict"), None)

    def address(self, file: str) -> str:
        """The evidence file records all that decides a drawing, so its digest serves for each file of the card."""
        return versioned(self.folder + file, self.summary.digest)

    @property
    def evidence_address(self) -> str:
        return self.address(evidence_path(self.summary.name))

    @property
    def svg_address(self) -> str:
        return self.address(svg_path(self.summary.name))

    @property
    def png_address(self) -> str:
        return self.address(png_path(svg_path(self.summary.name)))

    def receipts(self, cited: str) -> Iterable[str]:
        """A source names one receipt, or a long list of them by its glob."""
        return [cited] if cited in self.hashes else self._tree.match(cited)

    @cached_property
    def _tree(self) -> Tree:
        return Tree(None, self.hashes)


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
