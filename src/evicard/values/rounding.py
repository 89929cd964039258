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


def nearest(value: Number, places: int) -> Decimal:
    # In whole numbers, since each step with a `Fraction` would cost more than all of this.
    top, bottom = value.as_integer_ratio()
    top, bottom = (top * 10**places, bottom) if places >= 0 else (top, bottom * 10**-places)
    magnitude = (2 * abs(top) + bottom) // (2 * bottom)
    return Decimal(magnitude if top > 0 else -magnitude).scaleb(-places, EXACT)


def rounded(exact: Number, digits: int, guards: Iterable[Guard] = ()) -> Formatted:
    """`exact` rounded to `digits` places, or to more where that would mislead.

    It misleads if it shows 0 for what is not zero, shows 100 or 1.00 for what is less, or crosses the limit of a guard.
    """
    places, shown = digits, nearest(exact, digits)
    if exact and not shown:
        # Go on to the first significant digit.
        while abs(Fraction(exact)) * Fraction(10) ** places < 1:
            places += 1
        shown = nearest(exact, places)
    # A repeating decimal that equals its limit stays a hair away from it, however many digits it is given.
    attainable = [(test, limit) for test, limit in guards if limit != exact or terminates(Fraction(exact))]
    while True:
        # A share is perfect at 100 or at 1. Only what is no share is rounded to a whole 1.
        size = shown.copy_abs()  # `abs` would round to the context's precision.
        looks_perfect = (size == 100 or (size == 1 and digits > 0)) and abs(Fraction(exact)) < size
        crosses_limit = any(test(shown, limit) != test(exact, limit) for test, limit in attainable)
        if not (looks_perfect or crosses_limit) or places > 4 * limits.DIGITS:
            return Formatted(exact, format(shown, "f"))
        places += 1
        shown = nearest(exact, places)
