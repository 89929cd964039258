"""The confidence intervals, from plain numbers: Student's t, Wilson's score interval, and that of a speed-up."""

from collections.abc import Sequence
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from evicard.values.arithmetic import divide, multiply, subtract, total
from evicard.values.distributions import normal_critical, t_critical
from evicard.values.estimates import around, estimate_of
from evicard.values.inexact import WORKING, decimal_of, inexact
from evicard.values.model import Formatted, Interval, Number, Uncertainty

_LARGEST_LOG = 200
_SAMPLE_LOGS = Context(prec=24)
"""A logarithm is taken of every sample, and its cost grows quickly with its digits."""


class Summary(NamedTuple):
    """Two or more samples."""

    mean: Number
    variance: Number
    n: int


def summary_of(samples: Sequence[Number]) -> Summary:
    """Exact, except for the variance of fractions, whose squares would have no common denominator within the limit."""
    n = len(samples)
    numbers = [inexact(decimal_of(sample)) if isinstance(sample, Fraction) else sample for sample in samples]
    plain_sum, squares = total(numbers), total([multiply(number, number) for number in numbers])
    variance = divide(subtract(multiply(n, squares), multiply(plain_sum, plain_sum)), n * (n - 1))
    return Summary(divide(total(samples), n), variance, n)


def student_interval(samples: Summary, level: Decimal) -> Interval:
    with localcontext(WORKING):
        error = t_critical(level, Decimal(samples.n - 1)) * (decimal_of(samples.variance) / samples.n).sqrt()
    return around(samples.mean, inexact(error), Uncertainty("ci", "Student's t", float(level), samples.n))


def last_digit_interval(samples: Sequence[Number], level: Decimal) -> Interval:
    """For samples that are all equal. They show only that any spread is hidden below their last digit."""
    exponent = max(int(decimal_of(sample).as_tuple().exponent) for sample in samples)
    uncertainty = Uncertainty("ci", "no spread: half of the last digit", float(level), len(samples))
    return around(samples[0], Decimal(5).scaleb(exponent - 1), uncertainty)


def wilson_interval(passed: int, n: int, level: Decimal, *, whole: int) -> Interval:
    """`whole` is 100 for percent, or 1."""
    with localcontext(WORKING):
        z = normal_critical(level)
        centre = (passed + z * z / 2) / (n + z * z)
        reach = z * (Decimal(passed) * (n - passed) / n + z * z / 4).sqrt() / (n + z * z)
        low = 0 if passed == 0 else inexact(whole * (centre - reach))
        high = whole if passed == n else inexact(whole * (centre + reach))
    return Interval(low, high, Uncertainty("ci", "Wilson score", float(level), n), is_symmetric=False)


class Speeds(NamedTuple):
    """Positive times or rates. `logs` summarises their logarithms, where the samples themselves are known."""

    values: Summary
    logs: Summary | None = None


def speeds_of(samples: Sequence[Number]) -> Speeds:
    return Speeds(summary_of(samples), summary_of([_log(decimal_of(sample)) for sample in samples]))


@lru_cache(maxsize=2**15)
def _log(sample: Decimal) -> Decimal:
    """A card asks for one speed-up several times: to show it, to judge it and to count it."""
    return _SAMPLE_LOGS.ln(sample)


def speedup_of(new: Speeds, old: Speeds, level: Decimal, *, are_rates: bool) -> Formatted | None:
    """The ratio of the means, with the span of three t intervals on a log scale. None for too few samples.

    Each covers a weakness of the others:
    - Welch's for that ratio, by the delta method, keeps a program from passing that is usually quick, but stalls so
      often that it takes longer in all.
    - Welch's on the logarithms of the samples holds for log-normal timings, where the first is too narrow.
    - The pooled one lends a small sample the spread of a large one, since it has often missed the rare slow runs.
      With samples of one size it lies within Welch's.
    """
    sizes = new.values.n, old.values.n
    top, bottom = (new, old) if are_rates else (old, new)
    ratio = divide(top.values.mean, bottom.values.mean)
    if not (new.values.variance or old.values.variance):
        if _may_be_constant_by_chance(sizes, level):
            return None
        return estimate_of(
            ratio, Interval(ratio, ratio, Uncertainty("ci", "no spread", float(level), sizes), is_symmetric=False)
        )
    with localcontext(WORKING):
        # To first order, the variance of a logarithm is the relative variance.
        centre = decimal_of(ratio).ln()
        variances = [decimal_of(side.values.variance) / decimal_of(side.values.mean) ** 2 for side in (new, old)]
        ends, method = _welch(centre, variances, sizes, level), "Welch and pooled t on a log scale, from summaries"
        if new.logs and old.logs:
            shift = decimal_of(subtract(old.logs.mean, new.logs.mean))
            centre = -shift if are_rates else shift
            variances = [decimal_of(new.logs.variance), decimal_of(old.logs.variance)]
            ends += _welch(centre, variances, sizes, level)
            method = "Welch and pooled t on a log scale"
        ends += _pooled(centre, variances, sizes, level)
        # Two samples far apart can give ends with more digits than any number may have.
        if max(map(abs, ends)) > _LARGEST_LOG:
            return None
        low, high = inexact(min(ends).exp()), inexact(max(ends).exp())
    return estimate_of(ratio, Interval(low, high, Uncertainty("ci", method, float(level), sizes), is_symmetric=False))


def _welch(centre: Decimal, variances: Sequence[Decimal], sizes: Sequence[int], level: Decimal) -> list[Decimal]:
    """The ends of the interval for a difference of two means."""
    of_means = [variance / n for variance, n in zip(variances, sizes, strict=True)]
    variance = of_means[0] + of_means[1]
    if not variance:
        return [centre]
    freedom = variance**2 / sum(part**2 / (n - 1) for part, n in zip(of_means, sizes, strict=True))
    reach = t_critical(level, freedom) * variance.sqrt()
    return [centre - reach, centre + reach]


def _pooled(centre: Decimal, variances: Sequence[Decimal], sizes: Sequence[int], level: Decimal) -> list[Decimal]:
    """The same, if both sides have one variance."""
    freedom = Decimal(sum(sizes) - 2)
    variance = sum(part * (n - 1) for part, n in zip(variances, sizes, strict=True)) / freedom
    reach = t_critical(level, freedom) * (variance / sizes[0] + variance / sizes[1]).sqrt()
    return [centre - reach, centre + reach]


def _may_be_constant_by_chance(sizes: tuple[int, int], level: Decimal) -> bool:
    """Whether a coarse clock could too often give one program only its lower reading, and an equal one the higher."""
    with localcontext(WORKING):
        share = Decimal(sizes[0]) / sum(sizes)  # The chance of the lower reading that makes this most likely.
        return share ** sizes[0] * (1 - share) ** sizes[1] > (1 - level) / 2
