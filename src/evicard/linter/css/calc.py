"""Evaluates `calc()`, `min()`, `max()` and `clamp()`. Adding a length to a plain number is unsupported."""

from collections.abc import Callable
from typing import Any, TypeAlias

import tinycss2

from evicard.linter.errors import UnsupportedError
from evicard.linter.geometry.numbers import LARGEST, fraction

_Quantity: TypeAlias = tuple[float, int]
"""A value and its power of length: 0 for a number, 1 for a length."""
_Resolve: TypeAlias = Callable[[str], _Quantity]
"""Reads a dimension, a percentage or a name."""


def calculate(text: str, length: Callable[[str], float]) -> float:
    """Evaluates an expression that must give a length. `length` converts each operand that has a unit."""
    value, power = _operand(tinycss2.parse_one_component_value(text), lambda part: (length(part), 1))
    if power != 1 or not abs(value) <= LARGEST:
        raise UnsupportedError(f"the length '{text[:40]}'")
    return value


def evaluate(token: Any, names: dict[str, float]) -> float:
    """Evaluates an expression that gives a plain number, and may use the variables in `names`."""
    value, _ = _operand(token, lambda part: (names[part] if part in names else fraction(part), 0))
    if not abs(value) <= LARGEST:
        raise UnsupportedError("a calculation")
    return value


def without_whitespace(tokens: list[Any]) -> list[Any]:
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
            case "min", arguments:
                return min(arguments), _common_power(values)
            case "max", arguments:
                return max(arguments), _common_power(values)
            case "clamp", [low, wanted, high]:
                return max(low, min(wanted, high)), _common_power(values)
    raise UnsupportedError("a calculation")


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
    for added in split(without_whitespace(tokens), "+"):
        first, *subtracted = (_product(part, resolve) for part in split(added, "-"))
        terms.append(first)
        terms += [(-value, power) for value, power in subtracted]
    return sum(value for value, _ in terms), _common_power(terms)


def _product(tokens: list[Any], resolve: _Resolve) -> _Quantity:
    # Operands and operators alternate, so a valid product has an odd number of tokens.
    if len(tokens) % 2 == 0:
        raise UnsupportedError("a calculation")
    value, power = _operand(tokens[0], resolve)
    for operator, token in zip(tokens[1::2], tokens[2::2], strict=True):
        other, other_power = _operand(token, resolve)
        if operator == "*":
            value, power = value * other, power + other_power
        elif operator == "/" and other:
            value, power = value / other, power - other_power
        else:
            raise UnsupportedError("a calculation")
    return value, power


def _common_power(quantities: list[_Quantity]) -> int:
    """Quantities can be added or compared only if all are lengths, or all are numbers."""
    if len({power for _, power in quantities}) != 1:
        raise UnsupportedError("a calculation")
    return quantities[0][1]
