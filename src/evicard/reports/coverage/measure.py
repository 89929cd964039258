"""What every coverage reader gives: counts, never a rate, since the tools round theirs and mix in branches."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from evicard.base.findings import EvidenceError
from evicard.reports.document import Document
from evicard.values.model import Source

Unit: TypeAlias = Literal["lines", "statements"]


class Ratio(NamedTuple):
    """So many lines or branches covered out of so many. None is a count that the report does not give."""

    covered: int | None = None
    total: int | None = None

    def includes(self, part: "Ratio") -> bool:
        """Whether this can be `part` and some more: it has no fewer covered, and no fewer missed."""
        more_covered = (self.covered or 0) - (part.covered or 0)
        return 0 <= more_covered <= (self.total or 0) - (part.total or 0)


@dataclass
class Coverage:
    lines: Ratio
    branches: Ratio
    files: dict[str, Ratio] | None
    """Lines by file, if the report lists every file."""
    sources: tuple[Source, ...]
    unit: Unit = "lines"
    """What `lines` and `files` count."""


def disagreement(
    document: Document, stated: Ratio, counted: Ratio, unit: Unit = "lines", of: str = ""
) -> EvidenceError:
    """The error for a report whose total is not that of its parts. Nothing tells which of the two is right."""
    total, listed = (f"{ratio.covered} of {ratio.total}" for ratio in (stated, counted))
    whose = f"the total of {of}" if of else "the report's total"
    return document.error(f"{whose} is {total} {unit} covered, but it lists {listed}")


def sum_of(ratios: list[Ratio]) -> Ratio:
    return Ratio(sum(ratio.covered or 0 for ratio in ratios), sum(ratio.total or 0 for ratio in ratios))


def by_name(parts: Iterable[tuple[str, Ratio]]) -> dict[str, Ratio]:
    """The sum for each name."""
    named = defaultdict(list)
    for name, ratio in parts:
        named[name].append(ratio)
    return {name: sum_of(ratios) for name, ratios in named.items()}


def ratio_of_hits(hits: dict[str, bool]) -> Ratio:
    return Ratio(sum(hits.values()), len(hits))
