"""Comparisons. One that meets a GAP is GAP; one that would be false only through spelling or type is an error."""

import operator
import re
import unicodedata
from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import Any, TypeAlias

from evicard.base.findings import EvicardError, excerpt
from evicard.values.arithmetic import NUMBERS
from evicard.values.estimates import ends_of, refuse_undecisive
from evicard.values.figures import read_figure
from evicard.values.key_units import refuse_two_units
from evicard.values.model import Formatted, Value, Verdict, exact, interval_of, sources_of
from evicard.values.operands import (
    describe,
    error_citing,
    is_gap,
    key_in,
    list_of,
    only_sibling,
    where_from,
    wrong_type,
)
from evicard.values.ordering import keys_of_figures
from evicard.values.quantities import align, figures_of, unit_of
from evicard.values.rounding import Test
from evicard.values.scope import Scope
from evicard.values.times import instant, read_times
from evicard.values.units import Unit
from evicard.values.verdicts import BUILT_IN, PLAIN, folded

Relation: TypeAlias = Callable[[Value, Value, Scope], bool | None]

TESTS: dict[str, tuple[Test, Test]] = {
    "lt": (operator.lt, operator.gt),
    "lteq": (operator.le, operator.ge),
    "gt": (operator.gt, operator.lt),
    "gteq": (operator.ge, operator.le),
    "eq": (operator.eq, operator.eq),
    "ne": (operator.eq, operator.eq),
}
"""By Jinja's names: each test, and the same with its sides swapped."""

NUMBER = object()
"""The `kind_of_key` of every type of number."""

_NUMERIC = re.compile(r"\s*[-+]?\d+(\.\d+)?\s*")
_SPECIFIC_WORDS = {"error", "skipped", "timeout", "not_run"}
"""Built-in verdict words that say more than their kind: `timeout` is a GAP, but not every GAP is a timeout."""


def relation(name: str, left_is_figure: bool = True, right_is_figure: bool = True) -> Relation:
    """The comparison that Jinja calls `name`: one of `TESTS`, `in` or `notin`.

    A side that is a figure is recorded with the other side as its limit, so that rounding cannot carry it across.
    """
    test, swapped = TESTS.get(name, TESTS["eq"])
    negated = name in ("ne", "notin")

    def compare(left: Value, right: Value, scope: Scope) -> bool | None:
        answer = _equal(left, right, scope) if test is operator.eq else _ordered(test, left, right)
        a, b = left.data, right.data
        if test is not operator.eq and _quantity_in(a) and _quantity_in(b):
            a, b = figures_of([left, right])
        if left_is_figure and type(a) is not str:
            scope.guards.compared.append((a, test, b))
        if right_is_figure and type(b) is not str:
            scope.guards.compared.append((b, swapped, a))
        return answer

    def run(left: Value, right: Value, scope: Scope) -> bool | None:
        if name not in TESTS:
            answer = _contains(right, left, scope)
        else:
            if type(left.data) is str or type(right.data) is str:
                left, right = _with_quantities_read(left, right, any_unit=test is not operator.eq)
            if interval_of(left.data) or interval_of(right.data):
                answer = _by_intervals(compare, test, left, right, scope)
            else:
                answer = compare(left, right, scope)
        return not answer if negated and answer is not None else answer

    return run


def _by_intervals(compare: Relation, test: Test, left: Value, right: Value, scope: Scope) -> bool | None:
    """The answer that holds wherever in its confidence interval each side lies. None if that depends on the place."""
    if is_gap(left.data) or is_gap(right.data):
        return None
    for side in (left, right):
        refuse_undecisive(side)
    (low, high), (other_low, other_high) = ends_of(left), ends_of(right)
    answers = {compare(low, other_high, scope), compare(high, other_low, scope)}
    if test is operator.eq and answers == {False}:
        are_apart = _ordered(operator.lt, high, other_low) or _ordered(operator.gt, low, other_high)
        return False if are_apart else None
    return answers.pop() if len(answers) == 1 else None


def _quantity_in(data: Any) -> Formatted | None:
    """The quantity that a text spells in a unit that evicard knows."""
    if type(data) is not str or data[:1].isalpha():
        return None
    figure = read_figure(data)
    return figure if figure and figure.unit and figure.unit.is_known else None


def _with_quantities_read(left: Value, right: Value, *, any_unit: bool) -> tuple[Value, Value]:
    """The two sides, with text such as `1.2 s` as a quantity where the other side is a number."""
    text, other = (left, right) if type(left.data) is str else (right, left)
    if type(exact(other.data)) not in NUMBERS:
        return left, right
    figure = read_figure(text.data)
    if figure is None or figure.unit is None or not (any_unit or figure.unit.is_known or unit_of(other.data)):
        return left, right
    a, b = figures_of([left, right])
    return Value(a, left.sources), Value(b, right.sources)


def identity(value: Value, scope: Scope) -> Hashable:
    """A key that is equal for equal values. `1.0` equals `1`, `true` does not, and Unicode forms do not matter."""
    data = exact(value.data)
    scope.spend(1)
    if interval_of(value.data):
        return ("estimate", *(identity(end, scope) for end in ends_of(value)))
    quantity = value.data if type(value.data) is Formatted else _quantity_in(data)
    if quantity and quantity.unit:
        kind, amount = _amount(quantity, quantity.unit)
        # What a reader or a display function gives equals the bare number too, as it does under `==`.
        return amount if quantity.notation in ("bare", "display") else (kind, amount)
    if type(data) is list:
        return ("list", *(identity(element, scope) for element in value.elements()))
    if type(data) is dict:
        return frozenset((key, identity(value.part(key), scope)) for key in data)
    if type(data) is str:
        return _nfc(data)
    if type(data) is Verdict:
        return PLAIN[data.kind].word if folded(data.word) in BUILT_IN else data.word
    return ("bool", data) if type(data) is bool else data


def _amount(quantity: Formatted, unit: Unit) -> tuple[str, Fraction]:
    return unit.kind, Fraction(quantity.exact) * unit.size


def lookup_key(data: Any) -> Any:
    """What an index files `data` under. Numbers, or texts with keys of one kind, are equal just if their keys are.

    Verdict words are the exception, since two spellings of one are an error. This must follow `_same_text`.
    """
    if type(data) is not str:
        return data
    if (quantity := _quantity_in(data)) and quantity.unit:
        return _amount(quantity, quantity.unit)
    return instant(data) or _nfc(data)


def kind_of_key(of: type) -> object:
    """Keys of two kinds tell nothing: the text `1 s` may equal a number, and `1 Jan 2026` an ISO date."""
    return NUMBER if of in NUMBERS else of


def _equal(left: Value, right: Value, scope: Scope) -> bool | None:
    if type(left.data) is not type(right.data) and str in (type(left.data), type(right.data)):
        left, right = _with_quantities_read(left, right, any_unit=False)
    if interval_of(left.data) or interval_of(right.data):
        return _by_intervals(_equal, operator.eq, left, right, scope)
    a, b = exact(left.data), exact(right.data)
    if type(a) is Verdict or type(b) is Verdict:
        return _same_verdict(left, right, scope)
    if a is None or b is None:
        return None
    if type(a) in NUMBERS and type(b) in NUMBERS:
        if unit_of(left.data) or unit_of(right.data):
            a, b = align([left, right]).numbers
        return bool(a == b)
    if type(a) is str and type(b) is str:
        return a == b or _same_text(left, right, scope)
    is_mixed_column = _is_word_among_figures(a, b, scope) or _is_word_among_figures(b, a, scope)
    if type(a) is not type(b) and not is_mixed_column:
        raise _mismatch(left, right, "compare like with like; verdict(x) reads a word, quantity(x) a figure in text")
    return identity(left, scope) == identity(right, scope)


def _is_word_among_figures(text: Any, other: Any, scope: Scope) -> bool:
    """Whether `text` is a word that simply differs from the number or boolean `other`.

    A column may mix those with words such as `n/a`. But `"0"` beside `0`, or `"true"` beside `true`, is a mistake.
    """
    if type(text) is not str or type(other) in (list, dict):
        return False
    if type(other) is bool:
        return not scope.verdicts.kind_of(text)
    return not _NUMERIC.fullmatch(text)


def _same_verdict(left: Value, right: Value, scope: Scope) -> bool | None:
    """Equality where one side is a verdict. A GAP is unknown, unless a typed word on the other side asks for it."""
    if not left.sources:
        left, right = right, left  # From here on, a typed side is on the right.
    found, asked = scope.verdicts.read(left), scope.verdicts.read(right)
    is_literal = not right.sources
    if found.kind != asked.kind:
        asks_for_gap = is_literal and asked.kind == "gap"
        if "gap" in (found.kind, asked.kind) and not asks_for_gap:
            return None
        return False
    if not is_literal:
        return None if found.kind == "gap" else True
    # 'FAIL' asks for any failure. 'timeout' or a custom word asks for that word, where the receipt gave one.
    word = folded(asked.word)
    receipt_gave_word = found is not PLAIN[found.kind]
    asks_for_word = word not in BUILT_IN or (word in _SPECIFIC_WORDS and receipt_gave_word)
    return not asks_for_word or word == folded(found.word)


def _same_text(left: Value, right: Value, scope: Scope) -> bool:
    """Whether two texts that differ character by character mean the same.

    Raises for two spellings of one verdict, because `it.status == 'FAIL'` must not count 0 where a file says `fail`.
    """
    a, b = left.data, right.data
    may_be_spelt_otherwise = not (a.isascii() and b.isascii()) or (_quantity_in(a) and _quantity_in(b))
    if may_be_spelt_otherwise and identity(left, scope) == identity(right, scope):
        return True
    # An ISO date asks for that day, however the other side spells it. The hyphen after the year is a quick first test.
    if "-" in (a[4:5], b[4:5]) and any(moments := (instant(a), instant(b))):
        times = moments if all(moments) else read_times([left, right])
        return times is not None and times[0] == times[1]
    kind = scope.verdicts.kind_of(a) if len(a) < 200 else None  # A log is no verdict, and slow to fold.
    if not kind or kind != scope.verdicts.kind_of(b):
        return False

    found, asked = (left, right) if left.sources else (right, left)
    words = {folded(a), folded(b)}
    if len(words) == 2:
        # A custom word, or `error` beside `failed` in the same letter case, is meant as a word of its own.
        asked_words = words if asked.sources else {folded(asked.data)}
        is_custom = asked_words.isdisjoint(BUILT_IN)
        is_specific = bool(words & _SPECIFIC_WORDS) and a.isupper() == b.isupper()
        if is_custom or is_specific:
            return False
    message = f"{where_from(found)} is {excerpt(found.data)}, which is {excerpt(asked.data)} in another spelling"
    fix = f"compare verdict(x) == '{kind.upper()}', not the text"
    raise error_citing("verdict-spelling", message, found.sources, fix)


def _mismatch(left: Value, right: Value, fix: str) -> EvicardError:
    message = f"cannot compare {describe(left.data)} with {describe(right.data)}"
    return error_citing("type", message, sources_of((left, right)), fix)


def _ordered(test: Test, left: Value, right: Value) -> bool | None:
    if is_gap(left.data) or is_gap(right.data):
        return None
    if type(left.data) is str and type(right.data) is str:
        if (keys := keys_of_figures([left, right])) is None:
            raise _mismatch(left, right, "only numbers, quantities, times and versions have an order")
        return test(*keys)
    if type(left.data) in NUMBERS and type(right.data) in NUMBERS:
        refuse_two_units(left, right)
        return test(left.data, right.data)
    return test(*align([left, right]).numbers)


def _contains(container: Value, part: Value, scope: Scope) -> bool | None:
    if container.data is None or part.data is None:
        return None
    if container.is_siblings and type(part.data) is str:
        container = only_sibling(container)
    if type(container.data) in (str, dict):
        if type(part.data) is not str:
            raise wrong_type(part, "text")
        if type(container.data) is dict:
            return key_in(container.data, part.data) is not None
        return part.data in container.data or _nfc(part.data) in _nfc(container.data)
    if members := _as_set(container, scope):
        key = _set_key(part.data, scope)
        if type(key) is type(next(iter(members))):
            return key in members
    elements = list_of(container) or []
    scope.spend(len(elements))
    if any(type(element.data) is str and element.data == part.data for element in elements):
        return True
    answers = {_equal(element, part, scope) for element in elements}
    if True in answers:
        return True
    return None if None in answers else False


def _nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _set_key(data: Any, scope: Scope) -> int | str | None:
    """What to look `data` up by in a set. None where that could miss an equal element, as for verdicts and times."""
    if type(data) is not str:
        return data if type(data) is int else None
    key = lookup_key(data)
    return key if type(key) is str and not scope.verdicts.kind_of(data) else None


def _as_set(container: Value, scope: Scope) -> set[object] | None:
    """A list of only integers or only texts as a set, or None for any other.

    It is made once for a pass over another list, so that `count(xs, it.id in ids)` does not take quadratic time.
    """
    if scope.invariant is None or type(container.data) is not list:
        return None
    key = id(container.data)
    if key not in scope.invariant:
        scope.spend(len(container.data))
        data = [element.data for element in container.elements()]
        types = set(map(type, data))
        members: set[object] | None = None
        if types == {int}:
            members = set(data)
        elif types == {str}:
            members = set(map(_nfc, data))
        scope.invariant[key] = members, container  # Holding the list keeps its id from being used again.
    return scope.invariant[key][0]  # type: ignore[no-any-return]
