"""The proportions that bars and lines are drawn in.

They are stored in the evidence file, so they are rounded to what the picture shows: the digits that `round` hides on a
card cannot be read back from its evidence.
"""

import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

from msgspec import Struct

from evicard.evidence.card import BarProportions, CardText, Item, Series
from evicard.values.model import Number
from evicard.values.units import COUNT, PERCENT, Unit

_STEPS_ACROSS = 5000
"""Cards are drawn to a tenth of a pixel, which at the default width is a little finer than this."""
_STEPS_UP = 2000

Amount: TypeAlias = int | Fraction
"""Whole numbers stay `int`, whose arithmetic is many times quicker."""
_Scale: TypeAlias = tuple[str | None, Amount | None]
"""A kind of unit, and the `max` of the bars on the scale if they have one."""


class _BarAmounts(Struct, gc=False):
    """What one bar shows, in the base unit of its kind."""

    kind: str | None
    value: Amount
    most: Amount | None
    limits: list[Amount]
    interval: list[Amount]


def amount_of(text: CardText | None) -> Amount | None:
    """A number in the base unit of its kind, so that 900 ms is less than 2 s. None if it is absent or no number."""
    return None if text is None or text.number is None else _in_base_unit(text.number, text.unit)


def _in_base_unit(number: Number, unit: Unit | None) -> Amount:
    amount = number if type(number) is int else Fraction(number)
    return amount * unit.size if unit and unit.size != 1 else amount


def _kind_of(item: Item) -> str | None:
    """What a bar measures. Where its value is a GAP, its limits tell."""
    for text in (item.value, item.max, item.at_least, item.at_most):
        if text and text.number is not None:
            return text.unit.kind if text.unit and text.unit.kind != COUNT.kind else None
    return None


def _amounts_of(item: Item, whiskers: bool) -> _BarAmounts:
    value, interval = item.value, []
    if whiskers and value and value.interval:
        interval = [_in_base_unit(end, value.unit) for end in (value.interval.low, value.interval.high)]
    limits = [amount for amount in (amount_of(item.at_least), amount_of(item.at_most)) if amount is not None]
    return _BarAmounts(_kind_of(item), amount_of(value) or 0, amount_of(item.max), limits, interval)


def bar_proportions(items: Sequence[Item], *, whiskers: bool = True) -> list[BarProportions]:
    """Bars of one kind and one `max` share a scale. Bars with no `max` use a scale that fits all of their kind."""
    bars = [_amounts_of(item, whiskers) for item in items]
    held: dict[_Scale, list[Amount]] = {(PERCENT.kind, None): [0, 100]}
    for bar in bars:
        for scale in {(bar.kind, None), (bar.kind, bar.most)}:
            held.setdefault(scale, [0]).extend((bar.value, bar.most or 0, *bar.limits, *bar.interval))
    rulers = {scale: _ruler(min(amounts), max(amounts)) for scale, amounts in held.items()}
    return [_placed(bar, rulers[bar.kind, bar.most]) for bar in bars]


def _ruler(low: Amount, high: Amount) -> Callable[[Amount], float]:
    """Gives the place of an amount, from 0 at `low` to 1 at `high`."""
    span = high - low or 1
    return lambda amount: round(Fraction((amount - low) * _STEPS_ACROSS, span)) / _STEPS_ACROSS


def _placed(bar: _BarAmounts, place: Callable[[Amount], float]) -> BarProportions:
    return BarProportions(
        zero=place(0),
        end=place(bar.value),
        sign=(bar.value > 0) - (bar.value < 0),
        track=place(bar.most) if bar.most is not None and bar.most > 0 else 1,
        limits=[*map(place, bar.limits)],
        whisker=[*map(place, bar.interval)],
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
