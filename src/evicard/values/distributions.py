"""Critical values of the normal distribution and of Student's t, in decimals, to some 35 digits.

scipy has them too, but in floats whose last digits differ between machines, and it takes longer to import than a build
takes to run.
"""

from collections.abc import Callable
from decimal import Decimal, localcontext
from functools import lru_cache
from itertools import count

from evicard.values.inexact import WORKING

_PI = Decimal("3.14159265358979323846264338327950288419716939937510582")
_HALF = Decimal("0.5")
_NEGLIGIBLE = Decimal("1e-46")
_CONVERGED = Decimal("1e-20")
"""Newton's method doubles the digits, so a step this small leaves an error near its square."""
_BERNOULLI = ((1, 6), (-1, 30), (1, 42), (-1, 30), (5, 66), (-691, 2730), (7, 6), (-3617, 510), (43867, 798))
"""The Bernoulli numbers B2 to B18."""
_STIRLING_FROM = 100
"""From here on, those are enough for Stirling's series."""


@lru_cache(maxsize=16)
def normal_critical(level: Decimal) -> Decimal:
    """The z for which a standard normal variable lies between -z and z with the probability `level`."""

    def coverage(z: Decimal) -> tuple[Decimal, Decimal]:
        slope = (2 / _PI).sqrt() * (-z * z / 2).exp()
        return slope * z * _series(lambda k: z * z / (2 * k + 3)), slope

    with localcontext(WORKING):
        return _solve(coverage, level, Decimal(0))


@lru_cache(maxsize=4096)
def t_critical(level: Decimal, freedom: Decimal) -> Decimal:
    """The same for Student's t. The degrees of freedom are at least 1, and need not be whole."""

    def coverage(t: Decimal) -> tuple[Decimal, Decimal]:
        # This is an incomplete beta function. Of its two hypergeometric series, one always converges quickly.
        share = t * t / (freedom + t * t)
        slope = peak * ((a + _HALF) * (1 - share).ln()).exp()
        if share < _HALF:
            return slope * t * _series(lambda k: share * (a + _HALF + k) / (k + 1 + _HALF)), slope
        return 1 - slope * t / freedom * _series(lambda k: (1 - share) * (a + _HALF + k) / (a + 1 + k)), slope

    with localcontext(WORKING):
        a = freedom / 2
        peak = 2 * (_log_gamma(a + _HALF) - _log_gamma(a)).exp() / (freedom * _PI).sqrt()
        z = normal_critical(level)
        # The first terms of Fisher's expansion, which stay below the result.
        start = z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
        return _solve(coverage, level, start)


def _series(ratio: Callable[[int], Decimal]) -> Decimal:
    """The sum of positive terms that start at 1, where `ratio(k)` leads from term k to the next."""
    total = term = Decimal(1)
    for k in count():
        term *= ratio(k)
        total += term
        if term < total * _NEGLIGIBLE:
            break
    return total


def _solve(coverage: Callable[[Decimal], tuple[Decimal, Decimal]], level: Decimal, start: Decimal) -> Decimal:
    """Newton's method. `coverage` gives a probability and its slope; being concave, it converges from any low start."""
    point = start
    while True:
        probability, slope = coverage(point)
        step = (level - probability) / slope
        point += step
        if abs(step) <= point * _CONVERGED:
            return point


def _log_gamma(x: Decimal) -> Decimal:
    """Less a constant, which cancels in the difference of two."""
    shifted_by = Decimal(1)
    while x < _STIRLING_FROM:
        shifted_by *= x
        x += 1
    terms = (top / (bottom * 2 * k * (2 * k - 1) * x ** (2 * k - 1)) for k, (top, bottom) in enumerate(_BERNOULLI, 1))
    return (x - _HALF) * x.ln() - x + sum(terms) - shifted_by.ln()
