"""The ticks of an axis: round, evenly spaced and labelled with exactly the value at which they stand."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor

from msgspec import Struct

from evicard.base.language import ENGLISH, Language
from evicard.base.numbers import EXACT

_SECOND, _MINUTE, _HOUR, DAY = 1, 60, 3600, 86_400
_MONTH, _YEAR = 28 * DAY, 365 * DAY
"""The shortest of each, in seconds."""
_TIME_STEPS = [
    *(count * _SECOND for count in (1, 2, 5, 10, 15, 30)),
    *(count * _MINUTE for count in (1, 2, 5, 10, 15, 30)),
    *(count * _HOUR for count in (1, 2, 3, 6, 12)),
    *(count * DAY for count in (1, 2, 7, 14)),
]
_MONTH_STEPS = (1, 2, 3, 6, *(12 * years for years in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)))
_EPOCH = datetime(1970, 1, 1)
_FIRST_MONDAY = 4 * DAY
"""Steps are counted from here, so that weekly ticks fall on Mondays."""

# A time's label is a slice of its ISO form. For steps of at least each length, this is how far the slice goes.
_LABEL_ENDS = (
    (_YEAR, len("2000")),
    (_MONTH, len("2000-01")),
    (DAY, len("2000-01-01")),
    (_MINUTE, len("2000-01-01 00:00")),
    (_SECOND, len("2000-01-01 00:00:00")),
    (0, len("2000-01-01 00:00:00.000000")),
)

_ROUND_DIGITS = (1, 2, 5)
_PLAIN_EXPONENTS = range(-5, 9)
"""An axis whose ticks have other powers of ten is written with exponents."""
_GROUPED_EXPONENT = 4
"""Thousands are separated from 10,000 up, so that a year keeps its usual form."""
_FLOAT_DIGITS = 14
_FEWEST_WIDENED_TICKS = 3
"""A range that crosses zero cannot be enclosed by fewer."""
_FEWEST_DOUBLINGS = 3
_LARGEST_DOUBLING = 24
"""Higher powers of two have too many digits to be read as ticks."""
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
        low, high = self.low, self.high
        if self.log:
            low, high, value = _log(low), _log(high), _log(value)
        return (value - low) / (high - low) if high > low else 0.5


@lru_cache(1024)
def _log(value: float) -> float:
    """Decimal's logarithm is the same on every platform, which the C library's is not."""
    return float(Decimal(value).log10(_LOGARITHMS))


def _labelled(ticks: Sequence[Decimal]) -> list[tuple[float, str]]:
    """Each tick with its label, in one notation for the whole axis."""
    exponents = [tick.adjusted() for tick in ticks if tick] or [0]
    if not all(exponent in _PLAIN_EXPONENTS for exponent in exponents):
        labels = [f"{tick.normalize(EXACT):e}".replace("e+", "e").removesuffix("e0") for tick in ticks]
    elif max(exponents) >= _GROUPED_EXPONENT:
        labels = [f"{tick:,f}" for tick in ticks]
    else:
        labels = [f"{tick:f}" for tick in ticks]
    return [(float(tick), label if tick else "0") for tick, label in zip(ticks, labels, strict=True)]


def _round_numbers(first_power: int, last_power: int) -> Iterator[Decimal]:
    """1, 2 and 5 times each power of ten, in rising order."""
    for power in range(first_power, last_power + 1):
        for digit in _ROUND_DIGITS:
            yield Decimal(digit).scaleb(power, EXACT)


def linear(low: float, high: float, most: int, *, widen: bool = True, whole: bool = False) -> Axis:
    """At most `most` ticks. `widen` ends the axis on ticks, and `whole` keeps them off fractions."""
    start, end = Decimal(repr(low)), Decimal(repr(high))
    if start == end and widen:
        # A constant series is shown against zero.
        end = max(end, Decimal(0)) if end else Decimal(1)
        start = min(start, Decimal(0))
    ticks = _linear_ticks(start, end, most, widen, whole) if start < end else []
    if len(ticks) < 2:  # One tick gives no scale.
        ticks = [tick.normalize(EXACT) for tick in sorted({start, end})[:most]]
    labelled = _labelled(ticks)
    if widen:
        low, high = labelled[0][0], labelled[-1][0]
    return Axis(low, high, labelled)


def _linear_ticks(start: Decimal, end: Decimal, most: int, widen: bool, whole: bool) -> list[Decimal]:
    """The multiples of the finest round step that gives few enough of them, or none if no step does."""
    # A float has no room for a finer step, so ticks that used one would not stand where they say.
    finest = max(abs(Fraction(start)), abs(Fraction(end))) / 10**_FLOAT_DIGITS
    power = max(EXACT.subtract(end, start), Decimal(float(finest))).adjusted()
    if widen:
        most = max(most, _FEWEST_WIDENED_TICKS)
    for step in _round_numbers(power - 2, power + 2):
        if step < finest or (whole and step < 1):
            continue
        low, high = Fraction(start) / Fraction(step), Fraction(end) / Fraction(step)
        first, last = (floor(low), ceil(high)) if widen else (ceil(low), floor(high))
        if last - first < most:
            return [EXACT.multiply(step, multiple) for multiple in range(first, last + 1)]
    return []


def logarithmic(low: float, high: float, most: int, language: Language = ENGLISH) -> Axis:
    """Ticks at 1, 2 and 5 times the powers of ten, or at powers alone if those would be more than `most`."""
    bottom, top = Decimal(repr(low)), Decimal(repr(high))
    first_power, last_power = bottom.adjusted(), top.adjusted() + 1
    candidates = list(_round_numbers(first_power, last_power))
    start = max(tick for tick in candidates if tick <= bottom)
    end = min(tick for tick in candidates if tick >= top and tick > start)
    ticks = [tick for tick in candidates if start <= tick <= end]
    if len(ticks) > most:
        if top == Decimal(1).scaleb(top.adjusted(), EXACT):
            last_power = top.adjusted()  # The top is itself a power of ten, so the axis can end there.
        stride = ceil((last_power - first_power) / (most - 1))
        ticks = [Decimal(1).scaleb(power, EXACT) for power in range(first_power, last_power + stride, stride)]
    return Axis(float(ticks[0]), float(ticks[-1]), _labelled(ticks), caption=language.say("log_scale"), log=True)


def widened_by_ratio(low: float, high: float, margin: float) -> tuple[float, float]:
    """The ends of a log axis with `margin`, a share of its length, added on each side."""
    decades = (_log(high) - _log(low)) * margin or margin
    ratio = float(_LOGARITHMS.power(10, Decimal(repr(decades))))
    return low / ratio, high * ratio


def logarithmic_within(low: float, high: float, most: int, language: Language = ENGLISH) -> Axis:
    """A log axis that ends at `low` and `high`, with at most `most` round ticks between them."""
    bottom, top = Decimal(repr(low)), Decimal(repr(high))
    ticks = [tick for tick in _round_numbers(bottom.adjusted(), top.adjusted()) if bottom <= tick <= top]
    if len(ticks) > most:
        powers = [tick for tick in ticks if tick == Decimal(1).scaleb(tick.adjusted(), EXACT)]
        ticks = powers if len(powers) > 1 else ticks
        ticks = ticks[:: ceil(len(ticks) / most)]
    # A range too short for two such ticks is all but linear.
    labelled = _labelled(ticks) if len(ticks) >= min(2, most) else linear(low, high, most, widen=False).ticks
    return Axis(low, high, labelled, caption=language.say("log_scale"), log=True)


def doublings(xs: Iterable[float], most: int) -> list[tuple[float, str]]:
    """At most `most` ticks at powers of two, if all `xs` are such, as numbers of threads are. Otherwise none."""
    distinct = set(xs)
    if len(distinct) < _FEWEST_DOUBLINGS or not all(
        x >= 1 and x.is_integer() and int(x).bit_count() == 1 for x in distinct
    ):
        return []
    powers = range(int(min(distinct)).bit_length() - 1, int(max(distinct)).bit_length())
    if powers[-1] > _LARGEST_DOUBLING:
        return []
    return _labelled([Decimal(2**power) for power in powers[:: ceil(len(powers) / most)]])


def times(
    low: float, high: float, most: int, offset: int, zone: str, *, whole: bool = False, language: Language = ENGLISH
) -> Axis:
    """Ticks at round times of the series' own `offset`, which is written `zone`. `whole` keeps them on days."""
    first, last = (_EPOCH + timedelta(seconds=end + offset) for end in (low, high))
    finest = DAY if whole else _SECOND
    moments, step = _round_times(first, last, most, finest)
    if len(moments) < 2:  # One tick gives no scale, so the two ends are labelled exactly.
        moments = sorted({first, last})[:most]
        step = 0 if not whole and (first.microsecond or last.microsecond) else finest

    # What all labels would start with is said once, in the caption.
    if step < DAY and first.date() == last.date():
        shared = first.date().isoformat()
    elif step < _MONTH and first.year == last.year:
        shared = f"{first.year:04}"
    else:
        shared = ""
    label_start = len(shared) + 1 if shared else 0
    label_end = next(end for shortest_step, end in _LABEL_ENDS if step >= shortest_step)
    ticks = [
        (_seconds(moment) - offset, moment.isoformat(" ", "microseconds")[label_start:label_end]) for moment in moments
    ]
    if shared.isdigit():
        shared = language.say("year", year=shared)
    caption = shared if whole else f"{shared} {zone}".strip()
    return Axis(low, high, ticks, caption)


def _round_times(first: datetime, last: datetime, most: int, finest: int) -> tuple[list[datetime], int]:
    """At most `most` round times from `first` to `last`, and the step between them in seconds, at least `finest`."""
    start, end = _seconds(first) - _FIRST_MONDAY, _seconds(last) - _FIRST_MONDAY
    for step in _TIME_STEPS:
        multiples = range(ceil(start / step), floor(end / step) + 1)
        if step >= finest and len(multiples) <= most:
            return [_EPOCH + timedelta(seconds=_FIRST_MONDAY + multiple * step) for multiple in multiples], step
    # Months differ in length, so they are counted, from January of the year 0.
    months = range(first.year * 12 + first.month - 1, last.year * 12 + last.month)
    stride = next((count for count in _MONTH_STEPS if len(months) <= count * most), _MONTH_STEPS[-1])
    starts = [datetime(month // 12, month % 12 + 1, 1) for month in months if month % stride == 0]
    return [moment for moment in starts if moment >= first], _YEAR if stride >= 12 else _MONTH


def _seconds(moment: datetime) -> float:
    return (moment - _EPOCH).total_seconds()
