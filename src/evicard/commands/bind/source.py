"""A source: something that an expression can read from the receipts, and the words that describe it."""

import re
from decimal import Decimal
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from evicard.commands.bind.words import Words, words_of
from evicard.commands.new.draft import member
from evicard.values.key_units import unit_in_key
from evicard.values.units import PERCENT, Unit

_LARGEST = 10**24
NO_WORDS: Words = frozenset()
_GENERIC = words_of("total count n num number value result verdict status percent pct mean median")
"""A key such as `total` is named by what holds it: `tests.total` is "288 tests"."""


class Source(Struct, gc=False):
    expression: str
    data: Any
    """A number, a text, or for a condition whether it holds. It steers the search, and is never shown."""
    own: Words = NO_WORDS
    """What it is: the words of its key."""
    about: Words = NO_WORDS
    """What it belongs to: the words of its file and of the keys above it."""
    row: Words = NO_WORDS
    """What a post must say to mean it, and not one of its like: the name of its row or run, or `mean`."""
    parent: str = ""
    """The expression of what holds it."""
    key: str = ""
    unit: Unit | None = None
    cost: float = 0
    """How much less likely a post means this than a plain field."""
    is_slow: bool = False
    """Whether evaluating it goes through a long list."""
    whole: "Source | None" = None
    """What it is a part of, as `total` is for `passed`."""
    ratio: tuple[str, str] | None = None
    """Where it is a quotient, the expressions above and below the line."""
    limit: str | None = None
    """The comparison with its limit that holds now, such as `qa.score >= qa.threshold`."""

    @property
    def words(self) -> Words:
        return self.own | self.about | self.row

    def member(self, key: str, data: Any) -> "Source":
        own = words_of(key)
        if own <= _GENERIC:
            own |= self.own
        unit = unit_of_key(key) or self.unit
        about = self.about | self.own
        expression, parent = member(self.expression, key), self.expression
        return Source(expression, data, own, about, self.row, parent, key, unit, self.cost, self.is_slow)

    def derived(self, expression: str, data: Any, cost: float, words: str = "") -> "Source":
        """What `expression` computes from this source, which `words` describe."""
        own = self.own | words_of(words)
        return replace(self, expression=expression, data=data, own=own, cost=self.cost + cost, whole=None, limit=None)


def is_number(data: Any) -> bool:
    """The search computes in floats and plain decimals, so it passes over numbers that no prose spells out."""
    return isinstance(data, int | Decimal | float) and not isinstance(data, bool) and -_LARGEST < data < _LARGEST


def unit_of_key(key: str) -> Unit | None:
    """The unit that a key such as `p95_ms` or `Size (MB)` names."""
    if re.search(r"(?i)%|(?<![a-z])(?:pct|percent)$", key):
        return PERCENT
    return unit_in_key(key, "time") or unit_in_key(key, "size")
