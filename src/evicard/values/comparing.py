"""Comparisons. One that meets a GAP is GAP; one that would be false only through spelling or type is an error."""

import operator
import re
import unicodedata
from collections.abc import Callable, Hashable
from typing import Any, TypeAlias

from evicard.base.findings import EvicardError, excerpt
from evicard.values.arithmetic import NUMBERS
from evicard.values.model import Value, Verdict, exact, sources_of
from evicard.values.operands import describe, error_citing, is_gap, key_in, list_of, number_of, where_from, wrong_type
from evicard.values.ordering import instant, sort_keys
from evicard.values.rounding import Test
from evicard.values.scope import Scope
from evicard.values.verdicts import BUILT_IN, PLAIN, folded

Relation: TypeAlias = Callable[[Value, Value, Scope], bool | None]

_TESTS: dict[str, tuple[Test, Test]] = {
    "lt": (operator.lt, operator.gt),
    "lteq": (operator.le, operator.ge),
    "gt": (operator.gt, operator.lt),
    "gteq": (operator.ge, operator.le),
    "eq": (operator.eq, operator.eq),
    "ne": (operator.eq, operator.eq),
}
"""By Jinja's names: each test, and the same with its sides swapped."""

_NUMERIC = re.compile(r"\s*[-+]?\d+(\.\d+)?\s*")
_OWN_MEANING = {"error", "skipped", "timeout", "not_run"}


def relation(name: str, left_is_figure: bool = True, right_is_figure: bool = True) -> Relation:
    """A comparison by its name in Jinja. A figure, if it is shown rounded, is kept on its side of the other."""
    test, swapped = _TESTS.get(name, (None, None))
    negated = name in ("ne", "notin")

    def run(left: Value, right: Value, scope: Scope) -> bool | None:
        if test is None or swapped is None:
            answer = _contains(right, left, scope)
        else:
            answer = _equal(left, right, scope) if test is operator.eq else _ordered(test, left, right)
            if left_is_figure and type(left.data) is not str:
                scope.guards.compared.append((left.data, test, right.data))
            if right_is_figure and type(right.data) is not str:
                scope.guards.compared.append((right.data, swapped, left.data))
        return not answer if negated and answer is not None else answer

    return run


def identity(value: Value, scope: Scope) -> Hashable:
    """Equal for equal values: `1.0` is `1`, `true` is not, and decomposed Hangul is composed."""
    data = exact(value.data)
    scope.spend(1)
    if type(data) is list:
        return ("list", *(identity(element, scope) for element in value.elements()))
    if type(data) is dict:
        return frozenset((key, identity(value.part(key), scope)) for key in data)
    if type(data) is str:
        return _composed(data)
    if type(data) is Verdict:
        return PLAIN[data.kind].word if folded(data.word) in BUILT_IN else data.word
    return ("bool", data) if type(data) is bool else data


def _equal(left: Value, right: Value, scope: Scope) -> bool | None:
    a, b = exact(left.data), exact(right.data)
    if type(a) is Verdict or type(b) is Verdict:
        return _same_verdict(left, right, scope)
    if a is None or b is None:
        return None
    if type(a) in NUMBERS and type(b) in NUMBERS:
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
    if not left.sources:
        left, right = right, left
    found, asked = scope.verdicts.read(left), scope.verdicts.read(right)
    if found.kind != asked.kind:
        asks_for_gap = asked.kind == "gap" and not right.sources
        return False if asks_for_gap or "gap" not in (found.kind, asked.kind) else None
    if right.sources:
        return None if found.kind == "gap" else True
    # 'FAIL' asks for any failure. 'timeout' or a custom word asks for that word, where the receipt gave one.
    word = folded(asked.word)
    narrow = word not in BUILT_IN or (word in _OWN_MEANING and found is not PLAIN[found.kind])
    return not narrow or word == folded(found.word)


def _same_text(left: Value, right: Value, scope: Scope) -> bool:
    a, b = left.data, right.data
    if not (a.isascii() and b.isascii()) and identity(left, scope) == identity(right, scope):
        return True
    if a[4:5] == "-" and (moment := instant(a)):
        return moment == instant(b)
    kind = scope.verdicts.kind_of(a) if len(a) < 200 else None  # A log is no verdict, and slow to fold.
    if not kind or kind != scope.verdicts.kind_of(b):
        return False
    found, typed = (left, right) if left.sources else (right, left)
    words = {folded(a), folded(b)}
    custom = not (words if typed.sources else {folded(typed.data)}) & BUILT_IN.keys()
    if len(words) == 2 and (custom or (words & _OWN_MEANING and a.isupper() == b.isupper())):
        return False
    message = f"{where_from(found)} is {excerpt(found.data)}, which is {excerpt(typed.data)} in another spelling"
    raise error_citing(
        "verdict-spelling", message, found.sources, f"compare verdict(x) == '{kind.upper()}', not the text"
    )


def _mismatch(left: Value, right: Value, fix: str) -> EvicardError:
    message = f"cannot compare {describe(left.data)} with {describe(right.data)}"
    return error_citing("type", message, sources_of((left, right)), fix)


def _ordered(test: Test, left: Value, right: Value) -> bool | None:
    if is_gap(left.data) or is_gap(right.data):
        return None
    if type(left.data) is str and type(right.data) is str:
        if not (instant(left.data) and instant(right.data)):
            raise _mismatch(left, right, "only numbers and ISO 8601 times have an order")
        return test(*sort_keys([left, right]))
    return test(number_of(left), number_of(right))


def _contains(whole: Value, part: Value, scope: Scope) -> bool | None:
    if whole.data is None or part.data is None:
        return None
    if type(whole.data) in (str, dict):
        if type(part.data) is not str:
            raise wrong_type(part, "text")
        if type(whole.data) is dict:
            return key_in(whole.data, part.data) is not None
        return part.data in whole.data or _composed(part.data) in _composed(whole.data)
    if (members := _members(whole, scope)) and type(key := _plain_key(part.data, scope)) is type(next(iter(members))):
        return key in members
    elements = list_of(whole) or []
    scope.spend(len(elements))
    if any(type(element.data) is str and element.data == part.data for element in elements):
        return True
    answers = {_equal(element, part, scope) for element in elements}
    return True if True in answers else None if None in answers else False


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _plain_key(data: Any, scope: Scope) -> int | str | None:
    """A whole number, or text that equals no other spelling of itself."""
    if type(data) is not str:
        return data if type(data) is int else None
    return None if scope.verdicts.kind_of(data) or instant(data) else _composed(data)


def _members(whole: Value, scope: Scope) -> set[object] | None:
    """A list of ids as a set, so that looking each element of another list up in it is not quadratic."""
    if scope.invariant is None or type(whole.data) is not list:
        return None
    if (key := id(whole.data)) not in scope.invariant:
        scope.spend(len(whole.data))
        data = [element.data for element in whole.elements()]
        kinds = set(map(type, data))
        members = set(data) if kinds == {int} else set(map(_composed, data)) if kinds == {str} else None
        scope.invariant[key] = members, whole  # Holding the list keeps its id from being used again.
    return scope.invariant[key][0]  # type: ignore[no-any-return]
