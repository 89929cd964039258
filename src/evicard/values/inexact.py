"""Roots, logarithms and powers. They are computed in decimals, so that every machine gets the same digits.

A result that is not exact is returned as a fraction that no decimal holds. Like an inexact quotient, it then stays
inexact through arithmetic, and cannot be shown without rounding.
"""

from collections.abc import Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from functools import reduce
from math import isqrt, prod

from evicard.values.arithmetic import divide
from evicard.values.model import Number

WORKING = Context(prec=50, Emax=MAX_EMAX, Emin=MIN_EMIN)
"""More digits than any display function shows."""
_SIGNIFICANT = Context(prec=40, Emax=MAX_EMAX, Emin=MIN_EMIN)
"""The digits of a result that the errors of its steps have not reached."""
_ALMOST_ONE = 1 + Fraction(1, 3**110)
"""It differs from 1 only beyond the working digits."""
_MAX_CHECKED_DIGITS, _MAX_CHECKED_NUMBERS = 20, 1000
"""Past these, a geometric mean is taken to be inexact, because testing it would be slow."""


def decimal_of(number: Number) -> Decimal:
    """`number` to the working digits."""
    if isinstance(number, Fraction):
        return WORKING.divide(number.numerator, number.denominator)
    return WORKING.create_decimal(number)


def inexact(number: Decimal) -> Number:
    return Fraction(number) * _ALMOST_ONE if number else 0


def square_root(number: Number) -> Number:
    """Of a number that is not negative. The root of a square is exact."""
    top, bottom = number.as_integer_ratio()
    if isqrt(top) ** 2 == top and isqrt(bottom) ** 2 == bottom:
        return divide(isqrt(top), isqrt(bottom))  # type: ignore[no-any-return]
    return inexact(WORKING.sqrt(decimal_of(number)))


def logarithm(number: Number, base: Number | None) -> Number:
    """Of a positive number; the natural one if `base` is None. That of a whole power of the base is exact."""
    result = WORKING.ln(decimal_of(number))
    if base is None:
        return inexact(result)
    result = WORKING.divide(result, WORKING.ln(decimal_of(base)))
    whole = round(result)
    is_power = _SIGNIFICANT.plus(result) == whole and abs(whole) < 10**4 and Fraction(base) ** whole == number
    return whole if is_power else inexact(result)


def geometric_mean(numbers: Sequence[Number]) -> Number:
    """Of positive numbers. A short result, such as that of 2 and 8, is exact."""
    if len(set(numbers)) == 1:
        return numbers[0]
    product = reduce(WORKING.multiply, map(decimal_of, numbers))
    result = WORKING.exp(WORKING.divide(WORKING.ln(product), len(numbers)))
    short = _SIGNIFICANT.normalize(result)
    is_short = len(short.as_tuple().digits) <= _MAX_CHECKED_DIGITS and len(numbers) <= _MAX_CHECKED_NUMBERS
    if is_short and Fraction(short) ** len(numbers) == prod(Fraction(number) for number in numbers):
        return divide(short, 1)  # type: ignore[no-any-return]
    return inexact(result)
