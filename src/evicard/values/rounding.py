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


def _nearest(value: Fraction, places: int) -> Decimal:
    whole = int(abs(value) * Fraction(10) ** places + Fraction(1, 2))
    return Decimal(whole if value > 0 else -whole).scaleb(-places, EXACT)


def rounded(exact: Number, digits: int, guards: Iterable[Guard] = ()) -> Formatted:
    """Never 0 for what is not zero, never 100 for what is less, and never across a guard's limit."""
    value, places = Fraction(exact), digits
    if value and not _nearest(value, places):
        while abs(value) * Fraction(10) ** places < 1:
            places += 1
    # A repeating decimal that equals its limit stays a hair away from it, however many digits it is given.
    sides = [(test, limit) for test, limit in guards if limit != value or terminates(value)]
    while True:
        near = _nearest(value, places)
        misleads = abs(value) < abs(near) == 100 or any(
            test(near, limit) != test(value, limit) for test, limit in sides
        )
        if not misleads or places > 4 * limits.DIGITS:
            return Formatted(exact, format(near, "f"))
        places += 1
