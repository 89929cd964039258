"""`calc()`, `min()`, `max()` and `clamp()`. A sum of a length and a bare number is not understood."""

from collections.abc import Callable
from typing import Any, TypeAlias

import tinycss2

from evicard.linter.errors import UnknownError
from evicard.linter.geometry.numbers import LARGEST, fraction

_Quantity: TypeAlias = tuple[float, int]
"""A value and its power of length: 0 for a number, 1 for a length."""
_Resolve: TypeAlias = Callable[[str], _Quantity]
"""Reads a dimension, a percentage or a name."""


def calculate(text: str, length: Callable[[str], float]) -> float:
    value, power = _operand(tinycss2.parse_one_component_value(text), lambda part: (length(part), 1))
    if power != 1 or not abs(value) <= LARGEST:
        raise UnknownError(f"the length '{text[:40]}'")
    return value


def evaluate(token: Any, names: dict[str, float]) -> float:
    """A plain number, which may be computed from named ones."""
    value, _ = _operand(token, lambda part: (names[part] if part in names else fraction(part), 0))
    if not abs(value) <= LARGEST:
        raise UnknownError("a calculation")
    return value


def significant(tokens: list[Any]) -> list[Any]:
    return [token for token in tokens if token.type != "whitespace"]


def _operand(token: Any, resolve: _Resolve) -> _Quantity:
    if token.type == "number":
        return token.value, 0
    if token.type in ("dimension", "percentage", "ident"):
        return resolve(token.serialize())
    if token.type == "() block":
        return _sum(token.content, resolve)
    if token.type == "function":
        values = [_sum(part, resolve) for part in split(token.arguments, ",")]
        match token.lower_name, [value for value, _ in values]:
            case "calc", [_]:
                return values[0]
            case "min" | "max", all_of:
                return (min if token.lower_name == "min" else max)(all_of), _power(values)
            case "clamp", [low, wanted, high]:
                return max(low, min(wanted, high)), _power(values)
    raise UnknownError("a calculation")


def split(tokens: list[Any], separator: str) -> list[list[Any]]:
    parts: list[list[Any]] = [[]]
    for token in tokens:
        if token == separator:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def _sum(tokens: list[Any], resolve: _Resolve) -> _Quantity:
    terms = []
    for added in split(significant(tokens), "+"):
        first, *taken = (_product(part, resolve) for part in split(added, "-"))
        terms += [first, *((-value, power) for value, power in taken)]
    return sum(value for value, _ in terms), _power(terms)


def _product(tokens: list[Any], resolve: _Resolve) -> _Quantity:
    if len(tokens) % 2 == 0:
        raise UnknownError("a calculation")
    value, power = _operand(tokens[0], resolve)
    for operator, token in zip(tokens[1::2], tokens[2::2], strict=True):
        other, other_power = _operand(token, resolve)
        if operator == "*":
            value, power = value * other, power + other_power
        elif operator == "/" and other:
            value, power = value / other, power - other_power
        else:
            raise UnknownError("a calculation")
    return value, power


def _power(quantities: list[_Quantity]) -> int:
    if len({power for _, power in quantities}) != 1:
        raise UnknownError("a calculation")
    return quantities[0][1]
