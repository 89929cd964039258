"""Exact arithmetic. A quotient that no decimal can hold stays a fraction until it is rounded for display."""

import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal, localcontext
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

_MAX_DIGITS = 4 * limits.DIGITS
_TOO_LARGE = 10**_MAX_DIGITS


def _too_long() -> EvidenceError:
    return EvidenceError("limit", f"a result is past the limit of {_MAX_DIGITS} digits")


def terminates(number: int | Fraction) -> bool:
    """Whether a decimal can hold it: its denominator is twos and fives."""
    # `n & -n` is the largest power of two that divides n.
    odd = number.denominator // (number.denominator & -number.denominator)
    return bool(odd == 5 ** round(log(odd, 5)))


def _simplified(number: Number) -> Number:
    """`number` in the simplest type that holds it exactly. A Decimal keeps its places. Raises if it is too long."""
    if isinstance(number, Decimal):
        if len(str(number)) > _MAX_DIGITS or abs(number.adjusted()) > _MAX_DIGITS:
            raise _too_long()
        return number
    numerator, denominator = number.numerator, number.denominator
    if abs(numerator) >= _TOO_LARGE or denominator >= _TOO_LARGE:
        raise _too_long()
    if denominator == 1:
        return numerator
    if not terminates(number):
        return number
    places = denominator.bit_length()  # At least as many as it has factors of two or of five.
    return Decimal(numerator * 10**places // denominator).scaleb(-places, EXACT).normalize(EXACT)


def _keeping_places(plain: Callable[[Any, Any], Any], decimal: Callable[[Any, Any], Decimal]) -> "Operation":
    """An operation that keeps decimal places, so that `0.80 + 0.10` is `0.90`."""

    def apply(left: Number, right: Number) -> Number:
        if type(left) is int and type(right) is int:
            return _simplified(plain(left, right))
        if type(left) is Fraction or type(right) is Fraction:
            return _simplified(plain(Fraction(left), Fraction(right)))
        return _simplified(decimal(left, right))

    return apply


def divide(left: Number, right: Number) -> Any:
    """Gives a number, or None for a divisor of zero. Division is common, so it makes one `Fraction` and not three."""
    if not right:
        return None
    (top, bottom), (other_top, other_bottom) = left.as_integer_ratio(), right.as_integer_ratio()
    return _simplified(Fraction(top * other_bottom, bottom * other_top))


def _dividing(plain: Callable[[Fraction, Fraction], Number]) -> "Operation":
    """An operation on fractions that gives None for a divisor of zero."""

    def apply(left: Number, right: Number) -> Number | None:
        return _simplified(plain(Fraction(left), Fraction(right))) if right else None

    return apply


def _power(base: Number, exponent: Number) -> Number | None:
    if exponent != int(exponent):
        raise UsageError("expression", "`**` takes a whole exponent, because other powers are not exact")
    fraction = Fraction(base)
    # The size is estimated first, because computing a huge power would itself take too long.
    bits = max(abs(fraction.numerator), fraction.denominator).bit_length()
    if abs(int(exponent)) * bits > 8 * _MAX_DIGITS:
        raise _too_long()
    if not base and exponent < 0:
        return None
    return _simplified(fraction ** int(exponent))


Operation = Callable[[Number, Number], Any]
"""Gives a number, or None (GAP) where it would divide by zero."""

add = _keeping_places(operator.add, EXACT.add)
subtract = _keeping_places(operator.sub, EXACT.subtract)
multiply = _keeping_places(operator.mul, EXACT.multiply)


def total(numbers: Sequence[Number]) -> Number:
    """The sum. It is exact unless the common denominator grows past the limit, as it can for a few hundred rates.

    Each term is then cut to about 1,900 places. They are cut to multiples of a power of 1/3, not of 1/10, so that
    the sum stays a fraction and cannot be shown without rounding.
    """
    if Fraction not in set(map(type, numbers)):
        with localcontext(EXACT):
            return _simplified(sum(numbers))
    with suppress(EvidenceError):
        return reduce(add, numbers, 0)
    grid = 3**_MAX_DIGITS
    ratios = (number.as_integer_ratio() for number in numbers)
    steps = sum(numerator * grid // denominator for numerator, denominator in ratios)
    return _simplified(Fraction(steps, grid))


OPERATIONS: dict[str, Operation] = {
    "+": add,
    "-": subtract,
    "*": multiply,
    "/": divide,
    "//": _dividing(operator.floordiv),
    "%": _dividing(operator.mod),
    "**": _power,
}
