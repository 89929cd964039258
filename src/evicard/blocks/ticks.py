"""Axes. Ticks are round, evenly spaced and labelled with exactly the value at which they stand."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta, timezone
from decimal import Decimal
from math import ceil, floor

from msgspec import Struct

from evicard.values.arithmetic import EXACT

_MINUTE, _HOUR, _DAY = 60, 3600, 86_400
_TIME_STEPS = (
    1,
    5,
    15,
    30,
    *(n * _MINUTE for n in (1, 5, 15, 30)),
    *(n * _HOUR for n in (1, 3, 6, 12)),
    *(n * _DAY for n in (1, 2, 7, 14)),
)


class Axis(Struct):
    low: float
    high: float
    ticks: list[tuple[float, str]]
    position: Callable[[float], float] = float

    def share(self, value: float) -> float:
        """How far along the axis `value` lies, from 0 to 1."""
        low, high = self.position(self.low), self.position(self.high)
        return (self.position(value) - low) / (high - low) if high > low else 0.5


def _label(value: Decimal) -> str:
    if value and not -5 <= value.adjusted() < 9:
        return f"{value.normalize(EXACT):e}".replace("e+", "e")
    return f"{value:,f}" if abs(value) >= 10_000 else f"{value:f}"


def _steps(span: Decimal) -> Iterator[Decimal]:
    for power in range(span.adjusted() - 2, span.adjusted() + 3):
        yield from (Decimal(digit).scaleb(power) for digit in (1, 2, 5))


def linear(low: float, high: float, most: int, *, widen: bool = True, whole: bool = False) -> Axis:
    """At most `most` ticks. `widen` ends the axis on ticks, and `whole` keeps them off fractions."""
    start, end = Decimal(repr(low)), Decimal(repr(high))
    if start == end:
        if not widen:
            return Axis(low, high, [(low, _label(start.normalize(EXACT)))])
        start, end = min(start, Decimal(0)), max(end, Decimal(0)) if end else Decimal(1)
    for step in _steps(end - start):
        first, last = (floor(start / step), ceil(end / step)) if widen else (ceil(start / step), floor(end / step))
        if last - first < max(most, 3 if widen else 1) and (step >= 1 or not whole):
            break
    ticks = [(float(tick), _label(tick)) for tick in (EXACT.multiply(step, at) for at in range(first, last + 1))]
    return Axis(ticks[0][0], ticks[-1][0], ticks) if widen else Axis(low, high, ticks)


def _log(value: float) -> float:
    """Decimal's logarithm is the same on every platform, which the C library's is not."""
    return float(Decimal(value).log10())


def logarithmic(low: float, high: float, most: int) -> Axis:
    bottom, top = Decimal(repr(low)), Decimal(repr(high))
    first, last = bottom.adjusted(), top.adjusted() + 1
    ticks = [Decimal(digit).scaleb(power) for power in range(first, last + 1) for digit in (1, 2, 5)]
    start = max(tick for tick in ticks if tick <= bottom)
    end = min(tick for tick in ticks if tick >= top and tick > start)
    if len(ticks := [tick for tick in ticks if start <= tick <= end]) > most:
        last -= top == Decimal(1).scaleb(last - 1)
        every = ceil((last - first) / (most - 1))
        ticks = [Decimal(1).scaleb(power) for power in range(first, last + every, every)]
    return Axis(float(ticks[0]), float(ticks[-1]), [(float(tick), _label(tick)) for tick in ticks], _log)


def times(low: float, high: float, most: int, offset: int) -> Axis:
    """Ticks at round times of the series' own offset."""
    zone = timezone(timedelta(seconds=offset))
    first, last = (datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=end + offset) for end in (low, high))
    if step := next((step for step in _TIME_STEPS if (high - low) / step < most), None):
        clock = "%H:%M" if step >= _MINUTE else "%H:%M:%S"
        form = "%Y-%m-%d" if step >= _DAY or low == high else clock if first.date() == last.date() else f"%m-%d {clock}"
        counts = range(ceil((low + offset) / step), floor((high + offset) / step) + 1)
        moments = [datetime(1970, 1, 1, tzinfo=zone) + timedelta(seconds=count * step) for count in counts]
    else:
        months = range(first.year * 12 + first.month - 1, last.year * 12 + last.month)
        every = next((n for n in (1, 2, 3, 6, 12, 24, 60, 120, 600) if len(months) / n <= most), 12_000)
        form = "%Y-%m" if every < 12 else "%Y"
        moments = [datetime(month // 12, month % 12 + 1, 1, tzinfo=zone) for month in months if month % every == 0]
    ticks = [(moment.timestamp(), moment.strftime(form)) for moment in moments if low <= moment.timestamp() <= high]
    return Axis(low, high, ticks or [(low, first.strftime("%Y-%m-%d %H:%M:%S"))])
