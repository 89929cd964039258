"""Rounding for display, half away from zero. Where the rounded figure would say something untrue, digits are added."""

from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

from evicard.base import limits
from evicard.base.numbers import EXACT
from evicard.values.arithmetic import terminates
from evicard.values.model import Formatted, Number

Test: TypeAlias = Callable[[Any, Any], bool]
Guard: TypeAlias = tuple[Test, Number]
"""A comparison and a limit. The rounded figure must stand on the same side of it as the exact one."""


def nearest(value: Fraction, places: int) -> Decimal:
    magnitude = int(abs(value) * Fraction(10) ** places + Fraction(1, 2))
    return Decimal(magnitude if value > 0 else -magnitude).scaleb(-places, EXACT)


def rounded(exact: Number, digits: int, guards: Iterable[Guard] = ()) -> Formatted:
    """`exact` rounded to `digits` places, or to more where that would mislead.

    It misleads if it shows 0 for what is not zero, shows 100 or 1.00 for what is less, or crosses the limit of a guard.
    """
    value, places = Fraction(exact), digits
    if value and not nearest(value, places):
        # Go on to the first significant digit.
        while abs(value) * Fraction(10) ** places < 1:
            places += 1
    # A repeating decimal that equals its limit stays a hair away from it, however many digits it is given.
    attainable = [(test, limit) for test, limit in guards if limit != value or terminates(value)]
    while True:
        shown = nearest(value, places)
        # A share is perfect at 100 or at 1. Only what is no share is rounded to a whole 1.
        looks_perfect = abs(value) < abs(shown) and (abs(shown) == 100 or (abs(shown) == 1 and digits > 0))
        crosses_limit = any(test(shown, limit) != test(value, limit) for test, limit in attainable)
        if not (looks_perfect or crosses_limit) or places > 4 * limits.DIGITS:
            return Formatted(exact, format(shown, "f"))
        places += 1
