"""Arithmetic in a project's template: on bounded numbers, alike in every Python, and never taking a GAP for zero."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from math import fsum
from typing import Any

from jinja2 import Undefined
from jinja2.exceptions import TemplateRuntimeError

from evicard.base.findings import excerpt
from evicard.evidence.card import CardText

_LARGEST = 10**150


def amount(value: Any) -> int | float:
    """A value of the card counts as its number, so that `item.value / total * width` works."""
    if isinstance(value, Undefined):
        value._fail_with_undefined_error()
    number = value.number if type(value) is CardText else value
    if not isinstance(number, int | float | Decimal | Fraction):
        what = (
            "a GAP or an absent key"
            if value is None
            else excerpt(str(value))
            if type(value) in (CardText, str)
            else "it"
        )
        raise TemplateRuntimeError(f"{what} is not a number; ask `item.value.number is not none` first")
    if not (number == number and -_LARGEST < number < _LARGEST):
        raise TemplateRuntimeError("the number is too large for a drawing")
    return number if isinstance(number, int) else float(number)


def plain(value: Any) -> Any:
    """An exact number as one that mixes with the floats of a layout."""
    return amount(value) if isinstance(value, float | Decimal | Fraction) else value


def as_float(value: Any) -> float:
    return float(amount(float(value) if isinstance(value, str) else value))


def total(values: Iterable[Any]) -> int | float:
    amounts = [amount(value) for value in values]
    return sum(amounts) if all(isinstance(one, int) for one in amounts) else fsum(amounts)


def rounded(value: Any, precision: int = 0, method: str = "common") -> float:
    from jinja2.filters import do_round

    return do_round(amount(value), max(-30, min(30, precision)), method)  # type: ignore[arg-type]


def spelt(number: float) -> str:
    """With no exponent, and no digits that differ between platforms."""
    return f"{round(number, 4) + 0:.4f}".rstrip("0").removesuffix(".")
