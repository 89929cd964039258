"""The proportions that bars and lines are drawn in.

They are stored in the evidence file, so they are rounded to what the picture shows: the digits that `round` hides on a
card cannot be read back from its evidence.
"""

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

from evicard.evidence.card import BarProportions, CardText, Item, Series

_STEPS_ACROSS = 5000
"""Cards are drawn to a tenth of a pixel, which at the default width is a little finer than this."""
_STEPS_UP = 2000

_FORMATTED_UNIT = re.compile(r"(%)$| (?:[nµm]?(s)|min|h|[kMGTP]?(B))$")
_NANOSECONDS = {"ns": 1, "µs": 10**3, "μs": 10**3, "us": 10**3, "ms": 10**6, "s": 10**9, "min": 60 * 10**9}
_MULTIPLES: dict[str, tuple[str, Fraction]] = {
    **{unit: ("s", Fraction(size, 10**9)) for unit, size in (_NANOSECONDS | {"h": 3600 * 10**9}).items()},
    **{unit: ("B", Fraction(1000**power)) for power, unit in enumerate(("B", "kB", "MB", "GB", "TB"))},
    **{unit: ("B", Fraction(1024**power)) for power, unit in enumerate(("KiB", "MiB", "GiB", "TiB"), 1)},
    "KB": ("B", Fraction(1000)),
}

_Scale: TypeAlias = tuple[str, Fraction | None]
"""A base unit, and the `max` of the bars on the scale if they have one."""


def implied_unit(text: CardText | None) -> str:
    """The unit of the exact number behind `percent`, `duration` and `bytes`."""
    if text is None or text.number is None or not (found := _FORMATTED_UNIT.search(text.text)):
        return ""
    return found[1] or found[3] or "s"


def _base_unit(item: Item) -> tuple[str, Fraction]:
    """What a bar measures and the size of its unit, so that 900 ms is shorter than 2 s."""
    unit = implied_unit(item.value) or (item.unit.text if item.unit else "")
    return _MULTIPLES.get(unit, (unit, Fraction(1)))


def amount_of(item: Item, text: CardText | None) -> Fraction | None:
    """One of an item's numbers in its base unit, or None if it is absent or no number."""
    if text is None or text.number is None:
        return None
    return Fraction(text.number) * _base_unit(item)[1]


def bar_proportions(items: Sequence[Item]) -> list[BarProportions]:
    """Bars of one base unit and one `max` share a scale. Bars with no `max` use a scale that fits all of their unit."""
    amounts: dict[_Scale, list[Fraction]] = {("%", None): [Fraction(0), Fraction(100)]}
    scales = []
    for item in items:
        unit, most = _base_unit(item)[0], amount_of(item, item.max)
        own = [amount_of(item, text) for text in (item.value, item.max, item.at_least, item.at_most)]
        for scale in {(unit, None), (unit, most)}:
            amounts.setdefault(scale, [Fraction(0)]).extend(amount for amount in own if amount is not None)
        scales.append((unit, most))
    ends = {scale: (min(amounts[scale]), max(amounts[scale])) for scale in scales}
    return [_bar(item, *ends[scale]) for item, scale in zip(items, scales, strict=True)]


def _bar(item: Item, low: Fraction, high: Fraction) -> BarProportions:
    def place(amount: Fraction) -> float:
        return round((amount - low) / (high - low or 1) * _STEPS_ACROSS) / _STEPS_ACROSS

    value = amount_of(item, item.value) or Fraction(0)
    most = amount_of(item, item.max)
    limits = [amount_of(item, limit) for limit in (item.at_least, item.at_most)]
    return BarProportions(
        zero=place(Fraction(0)),
        end=place(value),
        sign=(value > 0) - (value < 0),
        track=place(most) if most is not None and most > 0 else 1,
        limits=[place(limit) for limit in limits if limit is not None],
    )


def round_hidden_points(all_series: Sequence[Series], *, logarithmic: bool) -> None:
    """Rounds the points of one chart to its resolution, where the evidence file lists them with fewer digits."""
    xs = [point.x for series in all_series for point in series.points]
    ys = [point.y for series in all_series for point in series.points if point.y is not None]
    x_span = max(xs) - min(xs) if xs else 0
    y_span = max(ys) - min(ys) if ys else 0
    ratio = max(ys) / min(ys) if ys and logarithmic else 1
    for series in all_series:
        for point in series.points if series.hides_x else ():
            point.x = _to_resolution(point.x, x_span, _STEPS_ACROSS)
        for point in series.points if series.hides_y else ():
            if point.y is not None:
                # On a log scale a step is a share of the value. `frexp` counts doublings alike on every machine.
                span = point.y * min(ratio - 1, math.frexp(ratio)[1]) if logarithmic else y_span
                point.y = _to_resolution(point.y, span, _STEPS_UP)


def _to_resolution(number: float, span: float, steps: int) -> float:
    """`number` as a multiple of a round step, of which `span` has at most `steps`. A flat series spans its value."""
    least = Decimal(span or abs(number) or 1) / steps
    power = Decimal(1).scaleb(least.adjusted())
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
    return float(round(Decimal(number) / step) * step)
