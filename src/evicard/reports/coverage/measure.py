"""What every coverage reader gives: counts, never a rate, since the tools round theirs and mix in branches."""

from dataclasses import dataclass
from typing import NamedTuple

from evicard.values.model import Source


class Share(NamedTuple):
    covered: int | None = None
    total: int | None = None


@dataclass
class Measure:
    lines: Share
    branches: Share
    files: dict[str, Share] | None
    """Lines by file, if the report lists every file."""
    sources: tuple[Source, ...]


def added(shares: list[Share]) -> Share:
    return Share(sum(share.covered or 0 for share in shares), sum(share.total or 0 for share in shares))


def hit_share(hits: dict[str, bool]) -> Share:
    return Share(sum(hits.values()), len(hits))
