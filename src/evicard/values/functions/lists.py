"""List functions. One that meets a GAP is GAP, and cites its list rather than every element."""

from collections.abc import Iterator
from typing import Any

from evicard.base import limits
from evicard.base.findings import UsageError
from evicard.values.comparing import identity
from evicard.values.functions.display import whole_number
from evicard.values.functions.registry import function
from evicard.values.model import Source, Value, merged, sources_of
from evicard.values.operands import error_citing, is_gap, list_of, text_of, wrong_type
from evicard.values.scope import Compiled, Scope

_MAX_CITED = 32
"""How many places a result cites one by one. Past that it cites their list or their receipt."""


class ListPass:
    """One pass over a list. Iterating gives the result of `each` for every element, and collects their sources."""

    def __init__(self, scope: Scope, xs: Value, each: Compiled | None) -> None:
        elements = list_of(xs)
        self.is_gap = elements is None
        """Whether the list itself is GAP."""
        self.elements = elements or []
        self._scope, self._each = scope, each
        self._sources = dict.fromkeys(xs.sources)
        scope.spend(len(self.elements))

    def __iter__(self) -> Iterator[Value]:
        if self._each is None:
            return iter(self.elements)
        results = self._scope.apply(self._each, self.elements)
        for element, result in zip(self.elements, results, strict=True):
            if result.sources is element.sources:
                continue
            for source in result.sources:
                if source not in self._sources and not _lies_within(source, element):
                    self._cite(source)
        return iter(results)

    def _cite(self, source: Source) -> None:
        """Adds a source from outside the list. A look-up for each element would otherwise cite all of another list."""
        if len(self._sources) >= _MAX_CITED:
            source = Source(source.receipt, "")
        self._sources[source] = None

    def known(self) -> list[Value] | None:
        """The results, or None if the list or any result is GAP."""
        results = list(self)
        if self.is_gap or any(is_gap(result.data) for result in results):
            return None
        return results

    def matching(self) -> list[Value] | None:
        """The elements whose result holds, or None if that cannot be told for one of them."""
        answers = [self._scope.holds(result) for result in self]
        if self.is_gap or None in answers:
            return None
        return [element for element, answer in zip(self.elements, answers, strict=True) if answer]

    def result(self, data: Any) -> Value:
        """`data` as a value that cites what the pass has read so far."""
        return Value(data, tuple(self._sources))


def _lies_within(source: Source, element: Value) -> bool:
    """Whether `source` lies in the element, and so is covered by citing its list."""
    if not element.sources:
        return False
    own = element.sources[0]
    is_descendant = source.receipt == own.receipt and source.pointer.startswith(own.pointer + "/")
    return is_descendant or source in element.sources


@function(not_drawn=["xs", "each"], conceals=["xs", "each"])
def count(scope: Scope, xs: Value, each: Compiled | None = None) -> Value:
    if each is None and type(xs.data) in (list, dict):
        return Value(len(xs.data), xs.sources)
    walk = ListPass(scope, xs, each)
    matching = walk.matching()
    return walk.result(None if matching is None else len(matching))


@function(not_drawn=["each"])
def where(scope: Scope, xs: Value, each: Compiled) -> Value:
    walk = ListPass(scope, xs, each)
    return walk.result(walk.matching())


@function()
def map_(scope: Scope, xs: Value, each: Compiled) -> Value:
    walk = ListPass(scope, xs, each)
    return walk.result(None if walk.is_gap else list(walk))


@function(not_drawn=["each"])
def one(scope: Scope, xs: Value, each: Compiled | None = None) -> Value:
    walk = ListPass(scope, xs, each)
    matching = walk.matching() if each or walk.is_gap else walk.elements
    if matching is None:
        return walk.result(None)
    if len(matching) != 1:
        message = f"one() wants exactly one match, and found {len(matching)} of {len(walk.elements)}"
        raise error_citing("not-one", message, xs.sources, "narrow or widen the condition")
    return matching[0]


@function(not_drawn=["each"])
def unique(scope: Scope, xs: Value, each: Compiled | None = None) -> Value:
    walk = ListPass(scope, xs, each)
    if (results := walk.known()) is None:
        return walk.result(None)
    first: dict[object, Value] = {}
    for result in results:
        first.setdefault(identity(result, scope), result)
    return walk.result(list(first.values()))


@function(not_drawn=["ys"])
def without(scope: Scope, xs: Value, ys: Value) -> Value:
    kept, unwanted = ListPass(scope, xs, None).known(), ListPass(scope, ys, None).known()
    if kept is None or unwanted is None:
        return Value(None, sources_of((xs, ys)))
    dropped = {identity(element, scope) for element in unwanted}
    return Value([element for element in kept if identity(element, scope) not in dropped], sources_of((xs, ys)))


@function(not_drawn=["limit"])
def join(scope: Scope, xs: Value, sep: Value | None = None, limit: Value | None = None) -> Value:
    walk = ListPass(scope, xs, None)
    if walk.is_gap:
        return walk.result(None)
    shown = walk.elements[: whole_number(limit, "limit", 1)] if limit else walk.elements
    separator = text_of(sep) if sep else ", "
    texts = [text_of(element) for element in shown]
    if sum(map(len, texts)) + len(separator) * len(texts) > limits.CARD_TEXT:
        message = f"the joined text is past the limit of {limits.CARD_TEXT:,} characters"
        raise UsageError("limit", message, fix="add limit=10")
    more = len(walk.elements) - len(shown)
    # Each shown element is cited, because the privacy scan tells a private value by the key it was read from.
    cited = shown[:_MAX_CITED]
    cites_everything = 0 < len(cited) == len(walk.elements)
    sources = sources_of(cited if cites_everything else [xs, *cited])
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
