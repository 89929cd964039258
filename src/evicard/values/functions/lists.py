"""List functions. One that meets a GAP is GAP, and cites its list rather than every element."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from evicard.base import limits
from evicard.base.findings import EvicardError, UsageError
from evicard.base.numbers import WrittenNumber
from evicard.receipts.formats.rows import Rows
from evicard.values.columns import table_of
from evicard.values.comparing import identity
from evicard.values.functions.display import whole_number
from evicard.values.functions.registry import function
from evicard.values.model import Formatted, Source, Value, merged, sources_of, with_records
from evicard.values.operands import error_citing, is_gap, list_of, text_of, wrong_type
from evicard.values.scope import Compiled, Scope
from evicard.values.shortcuts import Each, Sieve
from evicard.values.totals import refuse_doubt, without_totals

_VERSION = re.compile(r"[1-9][0-9]*\.[1-9]")
_MAX_CITED = 32
"""How many places a result cites one by one. Past that it cites their list or their receipt."""


class ListPass:
    """One pass over a list. Iterating gives the result of `each` for every element, and collects their sources.

    A table's total rows are left out, unless `every_row` is set. One that may or may not be a total is an error.
    `only` limits the pass to some of the elements.
    """

    def __init__(
        self,
        scope: Scope,
        xs: Value,
        each: Compiled | None,
        *,
        every_row: bool = False,
        only: list[Value] | None = None,
    ) -> None:
        elements = list_of(with_records(xs)) if only is None else only
        self.is_gap = elements is None
        """Whether the list itself is GAP."""
        self.elements = elements or []
        if not every_row:
            self.elements = without_totals(self.elements)
        if each and every_row and any(element.total for element in self.elements):
            each = _lenient_on_totals(each)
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

    def matching(self) -> dict[int, Value] | None:
        """The elements whose result holds, by their places. None if that cannot be told for one of them."""
        answers = [self._scope.holds(result) for result in self]
        if self.is_gap:
            return None
        matching = {}
        for place, (element, answer) in enumerate(zip(self.elements, answers, strict=True)):
            # A total leaves empty the cells that cannot be added up. That is no unknown about the other rows.
            if answer is None and not (element.total and element.total.is_sure):
                return None
            if answer:
                is_asked_for = element.total and self._asks_by_label(element)
                matching[place] = replace(element, total=None) if is_asked_for else element
        return matching

    def _asks_by_label(self, row: Value) -> bool:
        """Whether a total matches only for its label, as in `it.phase == 'total'`. It is then wanted as a row."""
        column = row.total and row.total.label_column
        if self._each is None or type(row.data) is not dict or type(row.data.get(column)) is not str:
            return False
        renamed = replace(row, data=row.data | {column: row.data[column][0] + "_"})
        return self._scope.holds(self._scope.apply(self._each, [renamed])[0]) is False

    def result(self, data: Any) -> Value:
        """`data` as a value that cites what the pass has read so far."""
        return Value(data, tuple(self._sources))


class Search:
    """The elements of a list for which `each` holds. Of a long list, only those that a `Sieve` leaves are visited."""

    def __init__(self, scope: Scope, xs: Value, each: Compiled | None) -> None:
        self._sieve = only = None
        if isinstance(each, Each) and (table := table_of(xs, scope)) and table.has_sibling_rows:
            self._sieve = Sieve(scope, table, each.condition())
            scope.spend(len(self._sieve.matching))
            only = table.elements(self._sieve.to_visit)
        walk = ListPass(scope, xs, each, every_row=True, only=only)
        self.result = walk.result
        self._found = walk.matching()

    def count(self) -> int | None:
        """How many match, totals aside. A row that is in doubt makes no difference unless it matches."""
        if self._found is None:
            return None
        return len(without_totals(list(self._found.values()))) + (len(self._sieve.matching) if self._sieve else 0)

    def elements(self) -> list[Value] | None:
        if self._found is None:
            return None
        if self._sieve is None:
            return list(self._found.values())
        found = {self._sieve.to_visit[place]: element for place, element in self._found.items()}
        rows = sorted([*found, *self._sieve.matching])
        elements = self._sieve.table.elements(rows)
        for row, element in found.items():
            elements[bisect_left(rows, row)] = element
        return elements


def _lenient_on_totals(each: Compiled) -> Compiled:
    """`each`, but GAP for a total that it does not suit: the word `Total` may stand in a column of numbers."""

    def run(scope: Scope) -> Value:
        row = scope["it"]
        try:
            return each(scope)
        except EvicardError as error:
            if row.total and row.total.is_sure and error.findings[0].rule == "type":
                return Value(None, row.sources)
            raise

    return run


def _lies_within(source: Source, element: Value) -> bool:
    """Whether `source` lies in the element, and so is covered by citing its list."""
    if not element.sources:
        return False
    own = element.sources[0]
    is_descendant = source.receipt == own.receipt and source.pointer.startswith(own.pointer + "/")
    return is_descendant or source in element.sources


@function(not_drawn=["xs", "each"], conceals=["xs", "each"], takes_rows=True)
def count(scope: Scope, xs: Value, each: Compiled | None = None) -> Value:
    if each is None and isinstance(xs.data, list | dict | Rows):
        return Value(len(xs.data) - _count_totals(xs), xs.sources)
    search = Search(scope, xs, each)
    return search.result(search.count())


def _count_totals(xs: Value) -> int:
    """How many elements are totals. A list as a receipt holds it is not walked, so that counting it stays free."""
    if xs.receipt:
        totals = list(xs.receipt.totals.values())
    elif xs.located:
        return 0
    else:
        totals = [element.total for element in xs.data if type(element) is Value and element.total]
    refuse_doubt(totals)
    return len(totals)


@function(not_drawn=["each"], takes_rows=True)
def where(scope: Scope, xs: Value, each: Compiled) -> Value:
    search = Search(scope, xs, each)
    return search.result(search.elements())


@function()
def map_(scope: Scope, xs: Value, each: Compiled) -> Value:
    walk = ListPass(scope, xs, each, every_row=True)
    if walk.is_gap:
        return walk.result(None)
    pairs = zip(walk.elements, walk, strict=True)
    return walk.result([new if new.total is old.total else replace(new, total=old.total) for old, new in pairs])


@function(not_drawn=["each"], takes_rows=True)
def one(scope: Scope, xs: Value, each: Compiled | None = None) -> Value:
    search = Search(scope, xs, each or (lambda _: Value(True)))
    if (matching := search.elements()) is None:
        return search.result(None)
    if len(matching) != 1:
        message = f"one() needs exactly one element to match, and found {len(matching)} of {len(xs.data)}"
        raise error_citing("not-one", message, xs.sources, "narrow or widen the condition")
    return replace(matching[0], total=None)


@function(not_drawn=["each"])
def unique(scope: Scope, xs: Value, each: Compiled | None = None) -> Value:
    walk = ListPass(scope, xs, each)
    if (results := walk.known()) is None:
        return walk.result(None)
    first: dict[object, Value] = {}
    for result in results:
        _refuse_merged_versions(first.setdefault(identity(result, scope), result), result)
    _refuse_lookalikes(first.values())
    return walk.result(list(first.values()))


@function()
def group(scope: Scope, xs: Value, each: Compiled) -> Value:
    """GAP if a key is, since that row could belong to any group."""
    walk = ListPass(scope, xs, each)
    if (keys := walk.known()) is None:
        return walk.result(None)
    groups: dict[object, tuple[Value, list[Value]]] = {}
    for key, element in zip(keys, walk.elements, strict=True):
        first, rows = groups.setdefault(identity(key, scope), (key, []))
        _refuse_merged_versions(first, key)
        rows.append(element)
    _refuse_lookalikes(key for key, _ in groups.values())
    cited = walk.result(None).sources
    return walk.result([Value({"key": key, "rows": Value(rows, cited)}, cited) for key, rows in groups.values()])


@function()
def flatten(scope: Scope, xs: Value, each: Compiled | None = None) -> Value:
    """The elements of a list's lists, by one level. Totals stay marked."""
    walk = ListPass(scope, xs, each)
    if (lists := walk.known()) is None:
        return walk.result(None)
    elements = []
    for inner in lists:
        found = list_of(inner) or []
        scope.spend(len(found))
        elements += found
    return walk.result(elements)


@function()
def positions(scope: Scope, xs: Value) -> Value:
    """The place of each element, from 1: the x of a series that is only a list of values."""
    elements = list_of(xs)
    if elements is None:
        return Value(None, xs.sources)
    scope.spend(len(elements))
    return Value([Value(place, xs.sources, total=each.total) for place, each in enumerate(elements, 1)], xs.sources)


def _refuse_merged_versions(kept: Value, equal: Value) -> None:
    """3.1 and 3.10 are one number, but two versions."""
    if type(kept.data) is not WrittenNumber or type(equal.data) is not WrittenNumber:
        return
    short, long = sorted((kept.data.text, equal.data.text), key=len)
    if long == short + "0" and _VERSION.fullmatch(short):
        message = f"{short} and {long} are one number, but would be two versions"
        fix = "for versions, compare the text with it.key ~ ''; for numbers, write it.key + 0"
        raise error_citing("type", message, sources_of((kept, equal)), fix)


def _refuse_lookalikes(distinct: Iterable[Value]) -> None:
    """Rounding is for display only, so it would leave two groups under one name."""
    shown: dict[str, Value] = {}
    for key in distinct:
        is_rounded = type(key.data) is Formatted and key.data.is_rounded and key.data.text
        if is_rounded and (first := shown.setdefault(key.data.text, key)) is not key:
            message = f"two different numbers both show as {key.data.text}, and rounding does not make them equal"
            fix = "to put numbers into ranges, divide them down, as in it.ms // 10 * 10"
            raise error_citing("type", message, sources_of((first, key)), fix)


@function(not_drawn=["ys"])
def without(scope: Scope, xs: Value, ys: Value) -> Value:
    kept, unwanted = (ListPass(scope, given, None, every_row=True).known() for given in (xs, ys))
    if kept is None or unwanted is None:
        return Value(None, sources_of((xs, ys)))
    dropped = {identity(element, scope) for element in unwanted}
    return Value([element for element in kept if identity(element, scope) not in dropped], sources_of((xs, ys)))


@function(not_drawn=["limit"])
def join(scope: Scope, xs: Value, sep: Value | None = None, limit: Value | None = None) -> Value:
    walk = ListPass(scope, xs, None, every_row=True)
    if walk.is_gap:
        return walk.result(None)
    shown = walk.elements[: whole_number(limit, "limit", 1)] if limit else walk.elements
    separator = text_of(sep) if sep else ", "
    scope.note_quoted(shown)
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
        note = scope.language.say("more", count=more)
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


@function(not_drawn=["names"])
def records(scope: Scope, table: Value, names: Value | None = None) -> Value:
    """A table's rows as objects: from lists under `names` or under the first list, or from an object of columns."""
    if table.data is None:
        return table
    if names is None and type(table.data) is dict:
        keys = list(table.data)
        columns = [list_of(table.part(key)) or [] for key in keys]
        if len({*map(len, columns)}) > 1:
            raise wrong_type(table, "lists of one length")
        rows = [list(row) for row in zip(*columns, strict=True)]
    else:
        lists = list(list_of(table) or [])
        names = lists.pop(0) if names is None and lists else names
        keys = [name.data for name in (list_of(names) if names else None) or []]
        if names and not (all(type(key) is str for key in keys) and len({*keys}) == len(keys)):
            raise wrong_type(names, "a list of different names")
        rows = [list(list_of(row) or []) for row in lists]
        for row, cells in zip(lists, rows, strict=True):
            if len(cells) != len(keys):
                raise wrong_type(row, f"a list of {len(keys)} values, one for each name")
    scope.spend(len(rows) * len(keys))
    return Value([Value(dict(zip(keys, row, strict=True)), table.sources) for row in rows], table.sources)
