"""Exact arithmetic. A quotient that no decimal can hold stays a fraction until it is rounded for display."""

import operator
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from math import log
from typing import Any

from evicard.base import limits
from evicard.base.findings import EvidenceError, UsageError
from evicard.base.numbers import EXACT, WrittenNumber
from evicard.values.model import Number

NUMBERS = frozenset({int, Decimal, WrittenNumber, Fraction})
"""Types are compared exactly, because `true` is not 1."""

_MOST_DIGITS = 4 * limits.DIGITS
_MOST = 10**_MOST_DIGITS


def _too_long() -> EvidenceError:
    return EvidenceError("limit", f"a result is past the limit of {_MOST_DIGITS} digits")


def terminates(number: Fraction) -> bool:
    """Whether a decimal can hold it: its denominator is twos and fives."""
    odd = number.denominator // (number.denominator & -number.denominator)
    return bool(odd == 5 ** round(log(odd, 5)))


def _settled(number: Number) -> Number:
    """`number` in the simplest type that holds it."""
    if isinstance(number, Decimal):
        if len(str(number)) > _MOST_DIGITS or abs(number.adjusted()) > _MOST_DIGITS:
            raise _too_long()
        return number
    top, bottom = number.numerator, number.denominator
    if abs(top) >= _MOST or bottom >= _MOST:
        raise _too_long()
    if bottom == 1:
        return top
    if not terminates(Fraction(number)):
        return number
    places = bottom.bit_length()
    return Decimal(top * 10**places // bottom).scaleb(-places, EXACT).normalize(EXACT)


def _keeping_places(plain: Callable[[Any, Any], Any], decimal: Callable[[Any, Any], Decimal]) -> "Operation":
    def apply(left: Number, right: Number) -> Number:
        if type(left) is int and type(right) is int:
            return _settled(plain(left, right))
        if type(left) is Fraction or type(right) is Fraction:
            return _settled(plain(Fraction(left), Fraction(right)))
        return _settled(decimal(left, right))

    return apply


def _dividing(plain: Callable[[Fraction, Fraction], Number]) -> "Operation":
    return lambda left, right: _settled(plain(Fraction(left), Fraction(right))) if right else None


def _power(base: Number, exponent: Number) -> Number | None:
    if exponent != int(exponent):
        raise UsageError("expression", "`**` takes a whole exponent, because other powers are not exact")
    fraction = Fraction(base)
    if abs(int(exponent)) * max(abs(fraction.numerator), fraction.denominator).bit_length() > 8 * _MOST_DIGITS:
        raise _too_long()
    return _settled(fraction ** int(exponent)) if base or exponent >= 0 else None


Operation = Callable[[Number, Number], Any]
"""Gives a number, or None (GAP) where it would divide by zero."""

add = _keeping_places(operator.add, EXACT.add)
subtract = _keeping_places(operator.sub, EXACT.subtract)
multiply = _keeping_places(operator.mul, EXACT.multiply)
divide = _dividing(operator.truediv)


def total(numbers: Sequence[Number]) -> Number:
    """Exact, unless the common denominator of its quotients is past the limit, as a few hundred rates' can be.

    Each is then taken to 1,900 places. The grid is one of thirds, so that the sum must still be rounded to be shown.
    """
    try:
        return reduce(add, numbers, 0)
    except EvidenceError:
        if Fraction not in map(type, numbers):
            raise
    grid = 3**_MOST_DIGITS
    return _settled(
        Fraction(sum(top * grid // bottom for top, bottom in (n.as_integer_ratio() for n in numbers)), grid)
    )


OPERATIONS: dict[str, Operation] = {
    "+": add,
    "-": subtract,
    "*": multiply,
    "/": divide,
    "//": _dividing(operator.floordiv),
    "%": _dividing(operator.mod),
    "**": _power,
}
