"""What every coverage reader gives: counts, never a rate, since the tools round theirs and mix in branches."""

from dataclasses import dataclass
from typing import NamedTuple

from evicard.values.model import Source


class Ratio(NamedTuple):
    """So many lines or branches covered out of so many. None is a count that the report does not give."""

    covered: int | None = None
    total: int | None = None


@dataclass
class Coverage:
    lines: Ratio
    branches: Ratio
    files: dict[str, Ratio] | None
    """Lines by file, if the report lists every file."""
    sources: tuple[Source, ...]


def sum_of(ratios: list[Ratio]) -> Ratio:
    return Ratio(sum(ratio.covered or 0 for ratio in ratios), sum(ratio.total or 0 for ratio in ratios))


def ratio_of_hits(hits: dict[str, bool]) -> Ratio:
    return Ratio(sum(hits.values()), len(hits))
