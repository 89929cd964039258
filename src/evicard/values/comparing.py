"""Comparisons. One that meets a GAP is GAP; one that would be false only through spelling or type is an error."""

import operator
import re
import unicodedata
from collections.abc import Callable, Hashable
from datetime import datetime
from typing import Any

from evicard.base.files import natural
from evicard.base.findings import EvicardError, excerpt
from evicard.values.arithmetic import NUMBERS
from evicard.values.model import Shown, Value, Verdict, sources_of
from evicard.values.operands import describe, fault, is_gap, list_of, number_of, where_from, wrong_type
from evicard.values.scope import Scope
from evicard.values.verdicts import BUILT_IN, folded

ORDERS: dict[str, tuple[Callable[[Any, Any], bool], Callable[[Any, Any], bool]]] = {
    "lt": (operator.lt, operator.gt),
    "lteq": (operator.le, operator.ge),
    "gt": (operator.gt, operator.lt),
    "gteq": (operator.ge, operator.le),
}
"""Each order, and the same with its sides swapped."""

_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_NUMERIC = re.compile(r"\s*[-+]?\d+(\.\d+)?\s*")
_OWN_MEANING = {"error", "skipped", "timeout", "not_run"}


def instant(text: str) -> datetime | None:
    """An ISO 8601 date or time, or None for other text."""
    try:
        return datetime.fromisoformat(text.strip().upper()) if _DATE.match(text) else None
    except ValueError:
        return None


def _exact(data: Any) -> Any:
    return data.exact if type(data) is Shown else data


def identity(value: Value, scope: Scope) -> Hashable:
    """Equal for equal values: `1.0` is `1`, `true` is not, and decomposed Hangul is composed."""
    data = _exact(value.data)
    scope.spend(1)
    if type(data) is list:
        return ("list", *(identity(element, scope) for element in value.elements()))
    if type(data) is dict:
        return frozenset((key, identity(value.part(key), scope)) for key in data)
    if type(data) is str:
        return unicodedata.normalize("NFC", data)
    return ("bool", data) if type(data) is bool else data


def equal(left: Value, right: Value, scope: Scope) -> bool | None:
    a, b = _exact(left.data), _exact(right.data)
    if type(a) is Verdict or type(b) is Verdict:
        return _same_verdict(left, right, scope)
    if a is None or b is None:
        return None
    if type(a) in NUMBERS and type(b) in NUMBERS:
        _note(scope, (operator.eq, operator.eq), a, b)
        return bool(a == b)
    if type(a) is str and type(b) is str:
        return a == b or _same_text(left, right, scope)
    if type(a) is not type(b) and not _may_differ(a, b, scope) and not _may_differ(b, a, scope):
        raise _mismatch(left, right, "compare like with like; verdict(x) reads a word, match(x, ...) a number in text")
    return identity(left, scope) == identity(right, scope)


def _may_differ(text: Any, other: Any, scope: Scope) -> bool:
    """A column may mix numbers or booleans with words, but `"0"` beside `0` is a slip."""
    if type(text) is not str or type(other) in (list, dict):
        return False
    return not (scope.verdicts.kind_of(text) if type(other) is bool else _NUMERIC.fullmatch(text))


def _same_verdict(left: Value, right: Value, scope: Scope) -> bool | None:
    a, b = scope.verdicts.read(left).kind, scope.verdicts.read(right).kind
    asks_for_gap = (a == "gap" and not left.sources) or (b == "gap" and not right.sources)
    return a == b if asks_for_gap or "gap" not in (a, b) else None


def _same_text(left: Value, right: Value, scope: Scope) -> bool:
    a, b = left.data, right.data
    if not (a.isascii() and b.isascii()) and identity(left, scope) == identity(right, scope):
        return True
    if a[4:5] == "-" and (moment := instant(a)):
        return moment == instant(b)
    kind = scope.verdicts.kind_of(a) if len(a) < 200 else None
    if not kind or kind != scope.verdicts.kind_of(b):
        return False
    words = {folded(a), folded(b)}
    distinct = not words & BUILT_IN.keys() or (words & _OWN_MEANING and a.isupper() == b.isupper())
    if len(words) == 2 and distinct:
        return False
    found, typed = (left, right) if left.sources else (right, left)
    message = f"{where_from(found)} is {excerpt(found.data)}, which is {excerpt(typed.data)} in another spelling"
    raise fault("verdict-spelling", message, found.sources, f"compare verdict(x) == '{kind.upper()}', not the text")


def _mismatch(left: Value, right: Value, fix: str) -> EvicardError:
    message = f"cannot compare {describe(left.data)} with {describe(right.data)}"
    return fault("type", message, sources_of((left, right)), fix)


def _note(scope: Scope, tests: tuple[Callable[[Any, Any], bool], ...], a: Any, b: Any) -> None:
    if not scope.iterating:
        scope.guard(a, tests[0], b)
        scope.guard(b, tests[1], a)


def ordered(order: str, left: Value, right: Value, scope: Scope) -> bool | None:
    if is_gap(left.data) or is_gap(right.data):
        return None
    if type(left.data) is str and type(right.data) is str:
        if not (instant(left.data) and instant(right.data)):
            raise _mismatch(left, right, "only numbers and ISO 8601 times have an order")
        return ORDERS[order][0](*sort_keys([left, right]))
    a, b = number_of(left), number_of(right)
    _note(scope, ORDERS[order], a, b)
    return ORDERS[order][0](a, b)


def contains(whole: Value, part: Value, scope: Scope) -> bool | None:
    if whole.data is None or part.data is None:
        return None
    if type(whole.data) in (str, dict):
        if type(part.data) is not str:
            raise wrong_type(part, "text")
        return part.data in whole.data or (type(whole.data) is str and identity(part, scope) in identity(whole, scope))  # type: ignore[operator]
    elements = list_of(whole) or []
    scope.spend(len(elements))
    if any(type(element.data) is str and element.data == part.data for element in elements):
        return True
    answers = {equal(element, part, scope) for element in elements}
    return True if True in answers else None if None in answers else False


def sort_keys(values: list[Value]) -> list[Any]:
    """Keys that order numbers by size, times as instants, and other text naturally."""
    if not all(type(value.data) is str for value in values):
        return [number_of(value) for value in values]
    moments = [instant(value.data) for value in values]
    if not all(moments):
        if values and all(_NUMERIC.fullmatch(value.data) for value in values):
            number_of(values[0])  # Refuses: as text, 0.9 would sort before 0.10.
        return [natural(value.data) for value in values]
    if len({moment.tzinfo is None for moment in moments if moment}) > 1:
        message = "a time with an offset cannot be compared with one that has none"
        raise fault("type", message, sources_of(values), "write every time with its offset")
    return moments
