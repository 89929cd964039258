"""Comparisons in a project's template. In Python's own, a value would equal nothing, and 0.8 would be under 0.8."""

import operator
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from jinja2 import Undefined
from jinja2.exceptions import TemplateRuntimeError

from evicard.evidence.card import CardText
from evicard.render.custom.arithmetic import as_number

TESTS = {"eq": "eq", "equalto": "eq", "==": "eq", "ne": "ne", "!=": "ne", "in": "in"}
TESTS |= {"lt": "lt", "lessthan": "lt", "<": "lt", "le": "lteq", "<=": "lteq"}
TESTS |= {"gt": "gt", "greaterthan": "gt", ">": "gt", "ge": "gteq", ">=": "gteq"}
"""The comparison behind each of Jinja's tests."""

_ORDERS = {"lt": operator.lt, "lteq": operator.le, "gt": operator.gt, "gteq": operator.ge}
_NUMBERS = (int, float, Decimal, Fraction)
_EXACT = (CardText, Decimal, Fraction)


def compare(left: Any, name: str, right: Any, scaled: Callable[[Any], Any]) -> bool:
    """The comparison that Jinja calls `name`. `scaled` brings a value to the unit of the others."""
    if name in ("in", "notin"):
        return _contains(right, left, scaled) == (name == "in")
    if name in ("eq", "ne"):
        return _equal(left, right, scaled) == (name == "eq")
    if isinstance(left, _EXACT) or isinstance(right, _EXACT):
        left, right = as_number(scaled(left)), as_number(scaled(right))
    return bool(_ORDERS[name](left, right))


def _equal(left: Any, right: Any, scaled: Callable[[Any], Any]) -> bool:
    if not isinstance(left, _EXACT):
        left, right = right, left
    if not isinstance(left, _EXACT) or right is None or isinstance(right, Undefined):
        return bool(right == left)
    if type(left) is CardText and type(right) is not CardText:
        _refuse_verdict(left)
    if _has_number(left) and _has_number(right):
        return as_number(scaled(left)) == as_number(scaled(right))
    if type(right) is bool:
        return str(left) == str(right).lower()
    return isinstance(right, str | CardText) and str(left) == str(right)


def _contains(container: Any, part: Any, scaled: Callable[[Any], Any]) -> bool:
    if isinstance(container, list | tuple | dict):
        return any(_equal(part, element, scaled) for element in container)
    for side in (container, part):
        if type(side) is CardText:
            _refuse_verdict(side)
    return _as_text(part) in _as_text(container)


def _has_number(value: Any) -> bool:
    return value.number is not None if type(value) is CardText else isinstance(value, _NUMBERS)


def _as_text(value: Any) -> Any:
    return value.text if type(value) is CardText else value


def _refuse_verdict(text: CardText) -> None:
    if text.kind:
        raise TemplateRuntimeError('a verdict has many spellings: compare its .kind with "pass", "fail" or "gap"')
