"""The bins of a histogram: round edges, equally far apart on its axis. A bin holds its lower edge and not its upper."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import count, pairwise
from math import floor, isqrt

from evicard.base.numbers import EXACT

_USUAL_BINS = range(6, 41)
_FLOAT_DIGITS = 14
_DECADE = (100, 112, 126, 141, 158, 178, 200, 224, 251, 282, 316, 355, 398, 447, 501, 562, 631, 708, 794, 891)
"""Twenty steps to a power of ten, of one ratio to three digits, in hundredths."""
_LOG_STRIDES = (1, 2, 4, 5, 10, 20, 40, 100, 200, 400, 1000, 2000, 10_000)


def usual_bins(samples: int) -> int:
    """How many bins there may be at most, where the definition does not say."""
    return max(_USUAL_BINS[0], min(2 * isqrt(samples), _USUAL_BINS[-1]))


def linear_edges(samples: Sequence[float], most: int) -> list[Decimal]:
    """The edges of the narrowest bins, 1, 2 or 5 times a power of ten wide, of which `most` hold all samples."""
    low, high = Decimal(repr(min(samples))), Decimal(repr(max(samples)))
    # A float has no room for narrower bins.
    finest = max(abs(low), abs(high)).scaleb(-_FLOAT_DIGITS)
    if all(sample.is_integer() for sample in samples):
        if high - low < most and finest < 1:
            return [number - Decimal("0.5") for number in range(int(low), int(high) + 2)]
        finest = max(finest, Decimal(1))
    for step in _round_steps(max((high - low or abs(high)) / most, finest)):
        first, last = (floor(Fraction(end) / Fraction(step)) for end in (low, high))
        if last - first < most:
            break
    return [EXACT.multiply(step, multiple) for multiple in range(first, last + 2)]


def _round_steps(least: Decimal) -> Iterator[Decimal]:
    steps = (Decimal(digit).scaleb(power) for power in count(least.adjusted()) for digit in (1, 2, 5))
    return (step for step in steps if step >= least)


def logarithmic_edges(samples: Sequence[float], most: int) -> list[Decimal]:
    """The edges of the narrowest bins of one ratio, of which `most` hold all samples."""
    low, high = (_log_step_under(Decimal(repr(end))) for end in (min(samples), max(samples)))
    stride = next(stride for stride in _LOG_STRIDES if high // stride - low // stride < most)
    return [_log_edge(multiple * stride) for multiple in range(low // stride, high // stride + 2)]


def _log_edge(step: int) -> Decimal:
    power, place = divmod(step, len(_DECADE))
    return Decimal(_DECADE[place]).scaleb(power - 2).normalize()


def _log_step_under(number: Decimal) -> int:
    first = number.adjusted() * len(_DECADE)
    return max(step for step in range(first, first + len(_DECADE)) if _log_edge(step) <= number)


def counts(ordered: Sequence[float], edges: Sequence[Decimal]) -> list[int]:
    """How many of the `ordered` samples fall in each bin."""
    return [end - start for start, end in pairwise(bisect_left(ordered, float(edge)) for edge in edges)]
