"""Ranks a figure's possible sources by the words near it, and judges whether one of them stands out."""

from collections.abc import Callable, Iterable, Mapping
from heapq import nlargest

from msgspec import Struct

from evicard.commands.bind.figures import Figure, is_distinctive
from evicard.commands.bind.source import Source
from evicard.commands.bind.words import Words, words_of

_TRIED = 40
"""How many of the likeliest are evaluated at most."""
_CLEAR_LEAD = 0.5
_FAR_FETCHED = 1
"""The cost from which a source is never taken without asking."""
_SAID_OF_ANYTHING = words_of("pass total count value result verdict status rate")


class Match(Struct):
    """A source that may be the figure's."""

    source: Source
    texts: Callable[[], Iterable[str]]
    """What may take the figure's place in a phrase."""
    cost: float = 0
    is_plain: bool = False
    """Whether the figure has all of the source's digits."""
    condition: str | None = None
    value: tuple[float, ...] = ()
    """Its numbers, in the figure's unit."""
    score: float = 0
    is_doubtful: bool = False
    """Whether the words after the figure may give it another size than the source has."""


def members_of(parent: str) -> str:
    """The key under which everything in one object or list is favoured."""
    return f"{parent}.*"


def fields_named(key: str) -> str:
    """The key under which one field is favoured in every row."""
    return f"*.{key}"


def _support(figure: Figure, source: Source) -> float:
    weights = figure.context.weights
    own = sorted((weights.get(word, 0) for word in source.own), reverse=True)
    score = sum(own) + (own[0] if own else 0) / 2 + sum(weights.get(word, 0) for word in source.words - source.own)
    # Of two keys that the post names alike, the one with no other word in it is the likelier.
    score -= 0.1 * own.count(0) + source.cost
    return score if source.row <= weights.keys() else score - 0.5


def ranked(figure: Figure, matches: Iterable[Match], favoured: Mapping[str, float]) -> list[Match]:
    def rank(match: Match) -> float:
        match.score = _support(figure, match.source) - match.cost
        if not favoured:
            return match.score
        keys = match.source.expression, members_of(match.source.parent), fields_named(match.source.key)
        return match.score + sum(favoured.get(key, 0) for key in keys)

    return nlargest(_TRIED, matches, key=rank)


def named_by(figure: Figure, source: Source, least: float = 0.5) -> Words:
    return frozenset(word for word in source.words if figure.context.weights.get(word, 0) >= least)


def _is_named(figure: Figure, source: Source) -> bool:
    """Whether the words beside the figure say that it is this field, of this row."""
    is_specific = bool(named_by(figure, source) - _SAID_OF_ANYTHING)
    return is_specific and bool(source.own & figure.context.naming) and source.row <= named_by(figure, source, 0.3)


def is_worth_a_wait(figure: Figure, match: Match) -> bool:
    is_rare = match.is_plain and any(abs(number) > 100 or is_distinctive(number) for number in figure.numbers)
    return is_rare or (bool(named_by(figure, match.source)) and match.source.row <= figure.context.weights.keys())


def is_near_miss(figure: Figure, match: Match, best: Match | None) -> bool:
    if figure.kind == "text":
        return best is None
    if not _is_named(figure, match.source):
        return False
    if best and (match.score <= best.score or named_by(figure, match.source) <= named_by(figure, best.source)):
        return False
    # A match that is named beside the figure yields only to its like in another row, or to a fuller name.
    if best and _is_named(figure, best.source) and best.source.key != match.source.key:
        naming = figure.context.naming
        if not naming & best.source.words < naming & match.source.words:
            return False
    pairs = zip(match.value, map(float, figure.numbers), strict=True)
    slack = min(int(figure.numbers[0]) // 10 + 1, 2) if figure.numbers[0] % 1 == 0 else 0
    is_close = all(abs(value - wanted) <= max(abs(wanted) * 0.15, slack) for value, wanted in pairs)
    # Where both the row and the column are named, any other value is worth showing.
    return is_close or bool(match.source.row and match.source.key and len(figure.numbers) == 1)


def stands_out(figure: Figure, exact: list[Match], rivals: list[Match]) -> bool:
    """Whether the first is the figure's source by its words or its digits, with nothing to say for any other."""
    # No receipt tells what a claim relies on, or whether "fixed in 1.2.3" is to follow the next release.
    if not exact or figure.kind == "claim" or (figure.kind == "text" and "." in figure.text):
        return False
    best, *others = exact
    if best.is_doubtful or figure.is_term:
        return False
    others = [other for other in others if not _is_far_fetched(figure, other, best)]
    named = named_by(figure, best.source)
    if best.source.cost >= _FAR_FETCHED or any(best.score - other.score < _CLEAR_LEAD for other in others):
        return False
    # The words may point to the same field of another run, or to another field, in which the post is out of date.
    rivals = [rival for rival in rivals if rival.source.key == best.source.key or _is_named(figure, rival.source)]
    if any(rival.score >= best.score and named_by(figure, rival.source) - named for rival in rivals):
        return False
    if _is_named(figure, best.source):
        # So many things are PASS that a word beside one is not enough.
        if figure.kind == "verdict" and others and len(named - _SAID_OF_ANYTHING) < 2:
            return False
        return all(named_by(figure, other.source) < named for other in others)
    is_rare = figure.kind == "text" or any(map(is_distinctive, figure.numbers))
    if len(figure.numbers) == 2 and named - _SAID_OF_ANYTHING:
        is_rare = True
    return is_rare and best.is_plain and not best.source.ratio and not others


def _is_far_fetched(figure: Figure, other: Match, best: Match) -> bool:
    """Whether `other` only computes the same figure, as a column's maximum does, and no word asks for that."""
    is_computed = other.source.cost - best.source.cost >= _CLEAR_LEAD
    return is_computed and best.score > other.score and named_by(figure, other.source) <= named_by(figure, best.source)
