"""Bars and shares in pixels. Each is to scale from zero, and what is not zero is never drawn as nothing."""

from collections.abc import Sequence
from fractions import Fraction

from msgspec import Struct

from evicard.base.findings import UsageError, excerpt
from evicard.evidence.card import BarProportions, Item
from evicard.evidence.proportions import Amount, amount_of, bar_proportions

_THINNEST_BAR = 1
_THINNEST_SHARE = 2


class Bar(Struct):
    """Lengths in px from the left end of the track."""

    item: Item
    start: float
    length: float
    zero: float = 0
    track: float = 0
    """The length of the track, which a value or a limit beyond `max` overshoots."""
    limits: list[float] = []
    whisker: list[float] = []
    """The two ends of an estimate's interval."""


def bars(items: Sequence[Item], width: float) -> list[Bar]:
    """The items of a `bars` block carry their proportions. Those of a project's own block are scaled here."""
    proportions = [item.bar for item in items if item.bar]
    if len(proportions) < len(items):
        proportions = bar_proportions(items, whiskers=False)
    return [_bar(item, own, width) for item, own in zip(items, proportions, strict=True)]


def _bar(item: Item, proportions: BarProportions, width: float) -> Bar:
    zero, end = round(proportions.zero * width, 1), round(proportions.end * width, 1)
    start, length = min(zero, end), round(abs(end - zero), 1)
    if proportions.sign and length < _THINNEST_BAR:
        length = _THINNEST_BAR
        start = zero - length if proportions.sign < 0 else zero
        start = max(0, min(start, width - length))
    limits = [round(limit * width, 1) for limit in proportions.limits]
    whisker = [round(end * width, 1) for end in proportions.whisker]
    return Bar(item, start, length, zero, round(proportions.track * width, 1), limits, whisker)


def shares(items: Sequence[Item], width: float) -> list[Bar]:
    """The items' parts of one bar. With a GAP among them the whole is unknown, so none has a length."""
    amounts = [_share_of(item) for item in items]
    known = [amount for amount in amounts if amount is not None]
    total = sum(known)
    if len(known) < len(amounts) or not total:
        return [Bar(item, 0, 0) for item in items]
    # One failure in ten thousand tests must still be seen. The room for that comes from the largest part.
    thinnest = Fraction(min(_THINNEST_SHARE, width / len(known) / len(known)))
    lengths = [max(amount * Fraction(width) / total, thinnest) if amount else Fraction() for amount in known]
    lengths[known.index(max(known))] -= sum(lengths) - Fraction(width)
    parts, start = [], Fraction()
    for item, length in zip(items, lengths, strict=True):
        left, right = round(start, 1), round(start + length, 1)
        parts.append(Bar(item, float(left), float(right - left)))
        start += length
    return parts


def _share_of(item: Item) -> Amount | None:
    amount = amount_of(item.value)
    if item.value and (item.value.gap or (amount is not None and amount >= 0)):
        return amount
    found = excerpt(item.value.text) if item.value else "no value"
    raise UsageError("definition", f"the share '{item.label or ''}' has {found}", fix="give it a number from zero up")
