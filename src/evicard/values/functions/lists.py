"""List functions. An aggregate that meets a GAP is GAP, and cites its list rather than every element."""

from collections.abc import Callable, Iterator
from typing import Any

from evicard.base import limits
from evicard.base.findings import UsageError
from evicard.values.arithmetic import divide, total
from evicard.values.comparing import identity
from evicard.values.functions.display import whole_number
from evicard.values.functions.registry import function
from evicard.values.model import Source, Value, merged, sources_of
from evicard.values.operands import error_citing, is_gap, list_of, number_of, text_of, wrong_type
from evicard.values.ordering import sort_keys
from evicard.values.scope import Compiled, Scope


class Visit:
    """One pass over a list: its elements, each one's result, and the sources that the pass rests on."""

    def __init__(self, scope: Scope, xs: Value, each: Compiled | None) -> None:
        elements = list_of(xs)
        self.absent = elements is None
        self.elements = elements or []
        self._scope, self._each = scope, each
        self._sources = dict.fromkeys(xs.sources)
        scope.spend(len(self.elements))

    def __iter__(self) -> Iterator[Value]:
        if self._each is None:
            return iter(self.elements)
        results = self._scope.apply(self._each, self.elements)
        for element, result in zip(self.elements, results, strict=True):
            for source in () if result.sources is element.sources else result.sources:
                if source not in self._sources and not _within(source, element):
                    self._cite(source)
        return iter(results)

    def _cite(self, source: Source) -> None:
        """Looking up another list for each element would cite all of it, piece by piece."""
        self._sources[source if len(self._sources) < 32 else Source(source.receipt, "")] = None

    def known(self) -> list[Value] | None:
        results = list(self)
        return None if self.absent or any(is_gap(result.data) for result in results) else results

    def chosen(self) -> list[Value] | None:
        """The elements whose result holds, or None if that cannot be told for one of them."""
        answers = [self._scope.holds(result) for result in self]
        if self.absent or None in answers:
            return None
        return [element for element, answer in zip(self.elements, answers, strict=True) if answer]

    def gives(self, data: Any) -> Value:
        return Value(data, tuple(self._sources))


def _within(source: Source, element: Value) -> bool:
    """Whether `source` lies in the element, and so is covered by citing its list."""
    if not element.sources:
        return False
    own = element.sources[0]
    return (source.receipt == own.receipt and source.pointer.startswith(own.pointer + "/")) or source in element.sources


@function(not_drawn=["xs", "each"], conceals=["xs", "each"])
def count(scope: Scope, xs: Value, each: Compiled | None = None) -> Value:
    if each is None and type(xs.data) in (list, dict):
        return Value(len(xs.data), xs.sources)
    visit = Visit(scope, xs, each)
    chosen = visit.chosen()
    return visit.gives(None if chosen is None else len(chosen))


@function(not_drawn=["each"])
def where(scope: Scope, xs: Value, each: Compiled) -> Value:
    visit = Visit(scope, xs, each)
    return visit.gives(visit.chosen())


@function()
def map_(scope: Scope, xs: Value, each: Compiled) -> Value:
    visit = Visit(scope, xs, each)
    return visit.gives(None if visit.absent else list(visit))


@function(not_drawn=["each"])
def one(scope: Scope, xs: Value, each: Compiled | None = None) -> Value:
    visit = Visit(scope, xs, each)
    chosen = visit.chosen() if each or visit.absent else visit.elements
    if chosen is None:
        return visit.gives(None)
    if len(chosen) != 1:
        message = f"one() wants exactly one match, and found {len(chosen)} of {len(visit.elements)}"
        raise error_citing("not-one", message, xs.sources, "narrow or widen the condition")
    return chosen[0]


def _of_numbers(visit: Visit, compute: Callable[[list[Any]], Any]) -> Value:
    numbers = [number_of(result) for result in visit]
    return visit.gives(None if visit.absent or any(number is None for number in numbers) else compute(numbers))


def _mean(numbers: list[Any]) -> Any:
    return divide(total(numbers), len(numbers))


def _median(numbers: list[Any]) -> Any:
    middle = sorted(numbers)[(len(numbers) - 1) // 2 : len(numbers) // 2 + 1]
    return middle[0] if len(middle) == 1 else _mean(middle)


@function(not_drawn=["xs", "each"])
def sum_(scope: Scope, xs: Value, each: Compiled | None = None) -> Value:
    return _of_numbers(Visit(scope, xs, each), total)


@function(not_drawn=["xs", "each"])
def mean(scope: Scope, xs: Value, each: Compiled | None = None) -> Value:
    return _of_numbers(Visit(scope, xs, each), _mean)


@function(not_drawn=["xs", "each"])
def median(scope: Scope, xs: Value, each: Compiled | None = None) -> Value:
    return _of_numbers(Visit(scope, xs, each), _median)


def _extreme(visit: Visit, pick: Callable[..., int]) -> Value:
    if not (results := visit.known()):
        return visit.gives(None)
    return visit.gives(results[pick(range(len(results)), key=sort_keys(results).__getitem__)].data)


@function(not_drawn=["xs", "each"])
def min_(scope: Scope, xs: Value, each: Compiled | None = None) -> Value:
    return _extreme(Visit(scope, xs, each), min)


@function(not_drawn=["xs", "each"])
def max_(scope: Scope, xs: Value, each: Compiled | None = None) -> Value:
    return _extreme(Visit(scope, xs, each), max)


@function(not_drawn=["each", "reverse"])
def sort(scope: Scope, xs: Value, each: Compiled | None = None, reverse: Value | None = None) -> Value:
    visit = Visit(scope, xs, each)
    if (results := visit.known()) is None:
        return visit.gives(None)
    order = sorted(
        range(len(results)), key=sort_keys(results).__getitem__, reverse=bool(reverse and scope.holds(reverse))
    )
    return visit.gives([visit.elements[index] for index in order])


@function(not_drawn=["each"])
def unique(scope: Scope, xs: Value, each: Compiled | None = None) -> Value:
    visit = Visit(scope, xs, each)
    if (results := visit.known()) is None:
        return visit.gives(None)
    first: dict[object, Value] = {}
    for result in results:
        first.setdefault(identity(result, scope), result)
    return visit.gives(list(first.values()))


@function(not_drawn=["ys"])
def without(scope: Scope, xs: Value, ys: Value) -> Value:
    kept, unwanted = Visit(scope, xs, None).known(), Visit(scope, ys, None).known()
    if kept is None or unwanted is None:
        return Value(None, sources_of((xs, ys)))
    dropped = {identity(element, scope) for element in unwanted}
    return Value([element for element in kept if identity(element, scope) not in dropped], sources_of((xs, ys)))


@function(not_drawn=["limit"])
def join(scope: Scope, xs: Value, sep: Value | None = None, limit: Value | None = None) -> Value:
    visit = Visit(scope, xs, None)
    if visit.absent:
        return visit.gives(None)
    shown = visit.elements[: whole_number(limit, "limit", 1)] if limit else visit.elements
    separator, texts = text_of(sep) if sep else ", ", [text_of(element) for element in shown]
    if sum(map(len, texts)) + len(separator) * len(texts) > limits.CARD_TEXT:
        message = f"the joined text is past the limit of {limits.CARD_TEXT:,} characters"
        raise UsageError("limit", message, fix="add limit=10")
    more = len(visit.elements) - len(shown)
    # What is spelt out is cited piece by piece while that stays short, since its keys tell whether it is private.
    sources = sources_of(shown if 0 < len(shown) <= 32 and not more else [xs, *shown[:32]])
    text = separator.join(texts)
    if more:
        note = f"(+{more} more)"
        scope.wording.add(note)
        text += f" {note}"
    return Value(text, merged(sources, sep.sources if sep else ()))


@function(not_drawn=["obj"])
def entries(scope: Scope, obj: Value) -> Value:
    if obj.data is None:
        return obj
    if type(obj.data) is not dict:
        raise wrong_type(obj, "an object")
    scope.spend(len(obj.data))
    parts = {key: obj.part(key) for key in obj.data}
    pairs = [Value({"key": Value(key, obj.sources), "value": part}, part.sources) for key, part in parts.items()]
    return Value(pairs, obj.sources)
