"""The proportions that bars and lines are drawn in.

They are stored in the evidence file, so they are rounded to what the picture shows: the digits that `round` hides on a
card cannot be read back from its evidence.
"""

import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

from evicard.evidence.card import BarProportions, CardText, Item, Series
from evicard.values.units import COUNT, PERCENT

_STEPS_ACROSS = 5000
"""Cards are drawn to a tenth of a pixel, which at the default width is a little finer than this."""
_STEPS_UP = 2000

_Scale: TypeAlias = tuple[str | None, Fraction | None]
"""A kind of unit, and the `max` of the bars on the scale if they have one."""


def amount_of(text: CardText | None) -> Fraction | None:
    """A number in the base unit of its kind, so that 900 ms is less than 2 s. None if it is absent or no number."""
    if text is None or text.number is None:
        return None
    return Fraction(text.number) * text.unit.size if text.unit else Fraction(text.number)


def _interval_ends(text: CardText | None) -> list[Fraction]:
    """The ends of an estimate, in the base unit of its kind."""
    if text is None or text.interval is None:
        return []
    return [Fraction(end) * (text.unit.size if text.unit else 1) for end in (text.interval.low, text.interval.high)]


def _kind_of(item: Item) -> str | None:
    """What a bar measures. Where its value is a GAP, its limits tell."""
    texts = [text for text in (item.value, item.max, item.at_least, item.at_most) if text and text.number is not None]
    kind = texts[0].unit.kind if texts and texts[0].unit else None
    return None if kind == COUNT.kind else kind


def bar_proportions(items: Sequence[Item], *, whiskers: bool = True) -> list[BarProportions]:
    """Bars of one kind and one `max` share a scale. Bars with no `max` use a scale that fits all of their kind."""
    amounts: dict[_Scale, list[Fraction]] = {(PERCENT.kind, None): [Fraction(0), Fraction(100)]}
    scales = []
    intervals = [_interval_ends(item.value) if whiskers else [] for item in items]
    for item, interval in zip(items, intervals, strict=True):
        kind, most = _kind_of(item), amount_of(item.max)
        own = [amount_of(text) for text in (item.value, item.max, item.at_least, item.at_most)]
        own += interval
        for scale in {(kind, None), (kind, most)}:
            amounts.setdefault(scale, [Fraction(0)]).extend(amount for amount in own if amount is not None)
        scales.append((kind, most))
    rulers = {scale: _ruler(min(amounts[scale]), max(amounts[scale])) for scale in set(scales)}
    return [_bar(item, own, rulers[scale]) for item, own, scale in zip(items, intervals, scales, strict=True)]


def _ruler(low: Fraction, high: Fraction) -> Callable[[Fraction | int], float]:
    """Gives the place of an amount, from 0 at `low` to 1 at `high`."""
    steps_per_unit = _STEPS_ACROSS / (high - low or Fraction(1))
    start = low * steps_per_unit
    return lambda amount: round(amount * steps_per_unit - start) / _STEPS_ACROSS


def _bar(item: Item, interval: list[Fraction], place: Callable[[Fraction | int], float]) -> BarProportions:
    value = amount_of(item.value) or 0
    most = amount_of(item.max)
    limits = [amount_of(limit) for limit in (item.at_least, item.at_most)]
    return BarProportions(
        zero=place(0),
        end=place(value),
        sign=(value > 0) - (value < 0),
        track=place(most) if most is not None and most > 0 else 1,
        limits=[place(limit) for limit in limits if limit is not None],
        whisker=[place(end) for end in interval],
    )


def round_hidden_points(all_series: Sequence[Series], *, log_x: bool, log_y: bool) -> None:
    """Rounds the points of one chart to its resolution, where the evidence file lists them with fewer digits."""
    points = [point for series in all_series for point in series.points]
    round_x = _rounding([x for point in points for x in point.xs], _STEPS_ACROSS, log_x)
    round_y = _rounding([y for point in points for y in point.ys], _STEPS_UP, log_y)
    for series in all_series:
        for point in series.points if series.hides_x else ():
            point.move_x(round_x)
        for point in series.points if series.hides_y else ():
            point.move_y(round_y)


def _rounding(numbers: list[float], steps: int, logarithmic: bool) -> Callable[[float], float]:
    """Rounds to one of about `steps` places on an axis that holds `numbers`."""
    low, high = min(numbers, default=1), max(numbers, default=1)
    if not logarithmic:
        return lambda number: _to_resolution(number, high - low, steps)
    # On a log scale a step is a share of the value. `frexp` counts doublings alike on every machine.
    share = min(high / low - 1, math.frexp(high / low)[1])
    return lambda number: _to_resolution(number, number * share, steps)


def _to_resolution(number: float, span: float, steps: int) -> float:
    """`number` as a multiple of a round step, of which `span` has at most `steps`. A flat series spans its value."""
    least = Decimal(span or abs(number) or 1) / steps
    power = Decimal(1).scaleb(least.adjusted())
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
    return float(round(Decimal(number) / step) * step)
