"""Quotients that a post may state: a part's share of its whole, and how one measurement compares with another."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import permutations
from typing import NamedTuple

from evicard.commands.bind.source import Source
from evicard.commands.bind.words import words_of

_MAX_COMPARED = 12
_MAX_GROUPS = 200
_STATISTICS = words_of("mean median min max stddev std total count exit threshold seed")


class Comparison(NamedTuple):
    times: Source
    """How many times the one measurement is the other."""
    changes: tuple[Source, ...]
    """Their difference, as a share."""


def shares(numbers: Iterable[Source]) -> Iterator[Source]:
    for part in numbers:
        if part.whole and part.whole.data:
            yield _quotient(part, part.expression, part.whole, float(part.data), 0.4, "rate")


def comparisons(numbers: Iterable[Source]) -> Iterator[Comparison]:
    """For each two measurements of one thing, how many times the one is the other, and their relative difference."""
    groups = defaultdict[object, list[Source]](list)
    for source in numbers:
        if (
            source.key
            and source.data > 0
            and not (source.whole or source.is_slow)
            and not source.expression.startswith("sum(")
            and not _is_a_speed(source)
        ):
            groups[source.key].append(source)
            # `before_ms` and `after_ms` stand side by side.
            if words_of(source.key).isdisjoint(_STATISTICS):
                groups[source.parent, source.unit].append(source)
    for group in [group for group in groups.values() if len(group) > 1][:_MAX_GROUPS]:
        for one, other in permutations(group, 2) if len(group) <= _MAX_COMPARED else ():
            if one.unit == other.unit and one.data != other.data:
                larger, smaller = (one, other) if one.data > other.data else (other, one)
                difference = f"{larger.expression} - {smaller.expression}"
                saved = float(larger.data) - float(smaller.data)
                yield Comparison(
                    _quotient(one, one.expression, other, float(one.data), 1, "faster slower speedup"),
                    (_quotient(one, difference, other, saved, 1.2, "faster slower"),),
                )


def _is_a_speed(source: Source) -> bool:
    """A benchmark's central figure, which `Benchmarks` compares with `speedup`."""
    return source.key in ("mean", "value") and source.parent.startswith(("benchmarks(", "one(benchmarks("))


def _quotient(of: Source, top: str, bottom: Source, amount: float, cost: float, words: str) -> Source:
    dividend = top if top == of.expression else f"({top})"
    found = of.derived(f"{dividend} / {bottom.expression}", amount / float(bottom.data), cost, words)
    found.ratio, found.unit, found.key = (top, bottom.expression), None, ""
    found.about = of.about | bottom.words
    return found
