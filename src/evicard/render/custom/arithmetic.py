"""Arithmetic in a project's template: on bounded numbers, alike in every Python, and never taking a GAP for zero."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from math import fsum
from typing import Any

from jinja2 import Undefined
from jinja2.exceptions import TemplateRuntimeError

from evicard.base.findings import excerpt
from evicard.evidence.card import Block, CardText, texts_in
from evicard.values.model import Number
from evicard.values.quantities import converted
from evicard.values.units import Unit

_LARGEST = 10**150
"""The product of two such numbers still fits in a float."""
_MOST_ROUNDING_DIGITS = 30
_WRITTEN_DECIMALS = 4


class BlockNumbers:
    """The values of one block as a template computes with them: in one unit, so that 2 s is more than 900 ms."""

    def __init__(self, block: Block) -> None:
        self._block = block
        self.rounded: set[str] = set()
        """What the template made of values by rounding them. Such a figure must not pass for another value."""

    @cached_property
    def _units(self) -> dict[str, Unit]:
        """The first unit of each kind. Values come before limits."""
        units: dict[str, Unit] = {}
        for text in (*(item.value for item in self._block.items), *texts_in(self._block)):
            if text and text.unit:
                units.setdefault(text.unit.kind, text.unit)
        return units

    def number_of(self, text: CardText) -> Number | None:
        if text.number is None or text.unit is None:
            return text.number
        return converted(text.number, text.unit, self._units.get(text.unit.kind, text.unit))

    def scaled(self, value: Any) -> Any:
        """The number of a value that has one. Anything else is returned as it is."""
        return self.number_of(value) if type(value) is CardText and value.number is not None else value

    def note_rounding(self, value: Any, result: float) -> float:
        if isinstance(value, CardText | Decimal | Fraction) and result != as_number(self.scaled(value)):
            self.rounded |= {format_number(result)}
        return result


def as_number(value: Any) -> int | float:
    """A value of the card counts as its number, so that `item.value / total * width` works."""
    if type(value) in (int, float) and -_LARGEST < value < _LARGEST:
        return value  # type: ignore[no-any-return]
    if isinstance(value, Undefined):
        value._fail_with_undefined_error()
    number = value.number if type(value) is CardText else value
    if not isinstance(number, int | float | Decimal | Fraction):
        raise TemplateRuntimeError(f"{_describe(value)} is not a number; ask `item.value.number is not none` first")
    is_nan = number != number
    if is_nan or not -_LARGEST < number < _LARGEST:
        raise TemplateRuntimeError("the number is too large for a drawing")
    return number if isinstance(number, int) else float(number)


def _describe(value: Any) -> str:
    if value is None:
        return "a GAP or an absent key"
    if type(value) in (CardText, str):
        return excerpt(str(value))
    return "it"


def to_layout_number(value: Any) -> Any:
    """An exact number as a float, which mixes with those of a layout. Anything else is returned as it is."""
    return as_number(value) if isinstance(value, float | Decimal | Fraction) else value


def as_float(value: Any) -> float:
    return float(as_number(float(value) if isinstance(value, str) else value))


def total(values: Iterable[Any]) -> int | float:
    numbers = [as_number(value) for value in values]
    # The built-in `sum` rounds floats differently from Python 3.12 on, and `fsum` is the same in all.
    return sum(numbers) if all(isinstance(one, int) for one in numbers) else fsum(numbers)


def rounded(value: Any, precision: int = 0, method: str = "common") -> float:
    from jinja2.filters import do_round

    # Jinja computes 10 ** precision, which must stay small.
    precision = max(-_MOST_ROUNDING_DIGITS, min(_MOST_ROUNDING_DIGITS, precision))
    return do_round(as_number(value), precision, method)  # type: ignore[arg-type]


def format_number(number: float) -> str:
    """A number as SVG text: with no exponent, and no digits that differ between platforms."""
    number = round(number, _WRITTEN_DECIMALS) + 0  # Adding zero turns -0.0 into 0.0.
    return f"{number:.{_WRITTEN_DECIMALS}f}".rstrip("0").removesuffix(".")
