"""Axes. Ticks are round, evenly spaced and labelled with exactly the value at which they stand."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor

from msgspec import Struct

from evicard.base.numbers import EXACT

_MINUTE, _HOUR, _DAY = 60, 3600, 86_400
_CLOCK_STEPS = [count * unit for unit in (1, _MINUTE) for count in (1, 2, 5, 10, 15, 30)]
_TIME_STEPS = [*_CLOCK_STEPS, *(n * _HOUR for n in (1, 2, 3, 6, 12)), *(n * _DAY for n in (1, 2, 7, 14))]
_MONTH_STEPS = (1, 2, 3, 6, *(12 * n for n in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)))
_EPOCH = datetime(1970, 1, 1)
_MONDAY = 4 * _DAY
_LOGARITHMS = Context(prec=20)


class Axis(Struct):
    low: float
    high: float
    ticks: list[tuple[float, str]]
    caption: str = ""
    """What the ticks leave unsaid, such as the day of their hours."""
    log: bool = False

    def share(self, value: float) -> float:
        """How far along the axis `value` lies, from 0 to 1."""
        low, high, at = map(_log if self.log else float, (self.low, self.high, value))
        return (at - low) / (high - low) if high > low else 0.5


@lru_cache(1024)
def _log(value: float) -> float:
    """Decimal's logarithm is the same on every platform, which the C library's is not."""
    return float(Decimal(value).log10(_LOGARITHMS))


def _labelled(ticks: Sequence[Decimal]) -> list[tuple[float, str]]:
    """One notation for a whole axis."""
    sizes = [tick.adjusted() for tick in ticks if tick] or [0]
    if min(sizes) < -5 or max(sizes) >= 9:
        labels = [f"{tick.normalize(EXACT):e}".replace("e+", "e").removesuffix("e0") for tick in ticks]
    else:
        labels = [format(tick, ",f" if max(sizes) >= 4 else "f") for tick in ticks]
    return [(float(tick), label if tick else "0") for tick, label in zip(ticks, labels, strict=True)]


def _steps(span: Decimal) -> Iterator[Decimal]:
    for power in range(span.adjusted() - 2, span.adjusted() + 3):
        yield from (Decimal(digit).scaleb(power, EXACT) for digit in (1, 2, 5))


def linear(low: float, high: float, most: int, *, widen: bool = True, whole: bool = False) -> Axis:
    """At most `most` ticks. `widen` ends the axis on ticks, and `whole` keeps them off fractions."""
    start, end = Decimal(repr(low)), Decimal(repr(high))
    if start == end and widen:
        start, end = min(start, Decimal(0)), max(end, Decimal(0)) if end else Decimal(1)
    # A float has no room for a finer step, so ticks that used one would not stand where they say.
    finest = max(abs(Fraction(start)), abs(Fraction(end))) / 10**14
    ticks: list[Decimal] = []
    for step in _steps(max(EXACT.subtract(end, start), Decimal(float(finest)))) if start < end else ():
        under, over = Fraction(start) / Fraction(step), Fraction(end) / Fraction(step)
        first, last = (floor(under), ceil(over)) if widen else (ceil(under), floor(over))
        if last - first < max(most, 3 * widen) and step >= finest and step >= whole:
            ticks = [EXACT.multiply(step, at) for at in range(first, last + 1)]
            break
    if len(ticks) < 2:  # One tick gives no scale.
        ticks = [tick.normalize(EXACT) for tick in sorted({start, end})[:most]]
    labelled = _labelled(ticks)
    return Axis(labelled[0][0], labelled[-1][0], labelled) if widen else Axis(low, high, labelled)


def logarithmic(low: float, high: float, most: int) -> Axis:
    bottom, top = Decimal(repr(low)), Decimal(repr(high))
    first, last = bottom.adjusted(), top.adjusted() + 1
    ticks = [Decimal(digit).scaleb(power, EXACT) for power in range(first, last + 1) for digit in (1, 2, 5)]
    start = max(tick for tick in ticks if tick <= bottom)
    end = min(tick for tick in ticks if tick >= top and tick > start)
    if len(ticks := [tick for tick in ticks if start <= tick <= end]) > most:
        last -= top == Decimal(1).scaleb(last - 1, EXACT)
        every = ceil((last - first) / (most - 1))
        ticks = [Decimal(1).scaleb(power, EXACT) for power in range(first, last + every, every)]
    return Axis(float(ticks[0]), float(ticks[-1]), _labelled(ticks), "log scale", True)


def times(low: float, high: float, most: int, offset: int, zone: str, *, whole: bool = False) -> Axis:
    """Ticks at round times of the series' own `offset`, which is written `zone`. `whole` keeps them on days."""
    first, last = (_EPOCH + timedelta(seconds=end + offset) for end in (low, high))
    moments, step = _round_times(first, last, most, _DAY if whole else 1)
    if len(moments) < 2:
        moments = sorted({first, last})[:most]
        step = _DAY if whole else 0 if first.microsecond or last.microsecond else 1
    # Each label is a slice of the ISO form. What all share before it goes to the caption.
    end = next(
        end
        for least, end in ((365 * _DAY, 4), (28 * _DAY, 7), (_DAY, 10), (_MINUTE, 16), (1, 19), (0, 26))
        if step >= least
    )
    start = 11 if end > 10 and first.date() == last.date() else 5 if end >= 10 and first.year == last.year else 0
    ticks = [((at - _EPOCH).total_seconds() - offset, at.isoformat(" ", "microseconds")[start:end]) for at in moments]
    shared = first.isoformat()[: max(start - 1, 0)]
    return Axis(low, high, ticks, f"{shared} {'' if whole else zone}".strip())


def _round_times(first: datetime, last: datetime, most: int, least: int) -> tuple[list[datetime], int]:
    start, end = ((at - _EPOCH).total_seconds() - _MONDAY for at in (first, last))
    for step in _TIME_STEPS:
        if step >= least and len(counts := range(ceil(start / step), floor(end / step) + 1)) <= most:
            return [_EPOCH + timedelta(seconds=_MONDAY + count * step) for count in counts], step
    months = range(first.year * 12 + first.month - 1, last.year * 12 + last.month)
    every = next((count for count in _MONTH_STEPS if len(months) <= count * most), _MONTH_STEPS[-1])
    starts = [datetime(month // 12, month % 12 + 1, 1) for month in months[-months[0] % every :: every]]
    return [at for at in starts if at >= first], (365 if every >= 12 else 28) * _DAY
