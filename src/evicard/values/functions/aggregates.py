"""Aggregates and ordering. One that meets a GAP is GAP, and cites its list rather than every element."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace

from evicard.values.arithmetic import divide, total
from evicard.values.columns import Table, table_of
from evicard.values.estimates import ends_of, estimate_of, is_confidence_interval, refuse_estimates, refuse_undecisive
from evicard.values.functions.lists import ListPass
from evicard.values.functions.registry import function
from evicard.values.key_units import refuse_mixed_units
from evicard.values.model import Formatted, Interval, Value, interval_of
from evicard.values.ordering import sort_keys
from evicard.values.quantities import align
from evicard.values.scope import Compiled, Scope
from evicard.values.shortcuts import Each
from evicard.values.units import PERCENT


def aggregate(scope: Scope, xs: Value, each: Compiled | None, compute: Callable[[list[Any]], Any]) -> Value:
    """`compute` of the numbers, which it gets in one unit. The result has that unit."""
    if isinstance(each, Each) and (table := _table_of_numbers(scope, xs, each)):
        return _aggregate_column(scope, xs, each, table, compute)
    walk = ListPass(scope, xs, each)
    results = list(walk)
    refuse_estimates(results, "an aggregate")
    refuse_mixed_units(results)
    aligned = align(results)
    if walk.is_gap or any(number is None for number in aligned.numbers):
        return walk.result(None)
    result = walk.result(aligned.figure(compute(aligned.numbers)))
    return replace(result, measured_like=results[0].unit_sources) if results else result


def _table_of_numbers(scope: Scope, xs: Value, each: Each) -> Table | None:
    """The table of a long list, if `each` is a field that holds a bare number in every record."""
    table = table_of(xs, scope) if each.field else None
    if table is None or not table.holds_numbers(each.field):
        return None
    scope.spend(len(xs.data))
    return table


def _aggregate_column(scope: Scope, xs: Value, each: Each, table: Table, compute: Callable[[list[Any]], Any]) -> Value:
    """Bare numbers need no aligning. Only the totals are visited, and the first record, whose key may name a unit."""
    walk = ListPass(scope, xs, each, only=table.elements([table.records.rows[0], *table.totals]))
    (first,) = walk
    computed = partial(compute, table.records.cells(table.column(each.field)))
    # Only these are kept for the next card. Any other `compute` may depend on an argument, such as a percentile.
    number = table.records.once((compute, each.field), computed) if compute in (total, _mean, _median) else computed()
    return replace(walk.result(number), measured_like=first.unit_sources)


def _mean(numbers: list[Any]) -> Any:
    return divide(total(numbers), len(numbers))


def _median(numbers: list[Any]) -> Any:
    # One number for an odd count, and two for an even one. A single one keeps its spelling.
    middle = sorted(numbers)[(len(numbers) - 1) // 2 : len(numbers) // 2 + 1]
    return middle[0] if len(middle) == 1 else _mean(middle)


@function(not_drawn=["xs", "each"], takes_rows=True)
def sum_(scope: Scope, xs: Value, each: Compiled | None = None) -> Value:
    return aggregate(scope, xs, each, total)


@function(not_drawn=["xs", "each"], takes_rows=True)
def mean(scope: Scope, xs: Value, each: Compiled | None = None) -> Value:
    return aggregate(scope, xs, each, _mean)


@function(not_drawn=["each"], takes_rows=True)
def median(scope: Scope, xs: Value, each: Compiled | None = None) -> Value:
    return aggregate(scope, xs, each, _median)


def _extreme(scope: Scope, xs: Value, each: Compiled | None, pick: Callable[..., int]) -> Value:
    only = None
    if isinstance(each, Each) and (table := _table_of_numbers(scope, xs, each)):
        records, column = table.records, table.column(each.field)
        row = records.once((pick, each.field), lambda: pick(records.rows, key=column.__getitem__))
        only = table.elements([row, *table.totals])
    walk = ListPass(scope, xs, each, only=only)
    if not (results := walk.known()):
        return walk.result(None)
    keys = sort_keys(results)
    index = pick(range(len(results)), key=keys.__getitem__)
    data = results[index].data
    if any(is_confidence_interval(result.data) for result in results):
        data = _extreme_estimate(results, index, pick)
    return replace(walk.result(data), measured_like=results[index].unit_sources)


def _extreme_estimate(results: list[Value], index: int, pick: Callable[..., Any]) -> Formatted:
    """The least of several may lie as low as any of them may, so its ends are the least of theirs. So for the greatest.

    With its own interval alone, `min(...) >= limit` would pass although another element may be under the limit.
    """
    for result in results:
        refuse_undecisive(result)
    ends = [end for result in results for end in ends_of(result)]
    aligned = align([results[index], *ends])
    numbers: list[Any] = aligned.numbers
    low, high = pick(numbers[1::2]), pick(numbers[2::2])
    own = next(interval for result in (results[index], *results) if (interval := interval_of(result.data)))
    if interval_of(results[index].data) and [low, high] == numbers[2 * index + 1 : 2 * index + 3]:
        interval = Interval(low, high, own.uncertainty, own.is_symmetric)
    else:
        method = f"{pick.__name__} of several intervals"
        interval = Interval(low, high, replace(own.uncertainty, method=method, n=None), is_symmetric=False)
    # A share stays one: unlike a computed figure, a chosen one keeps the sign that `rate_ci` gave it.
    return estimate_of(numbers[0], interval, aligned.unit, "display" if aligned.unit == PERCENT else aligned.notation)


@function(not_drawn=["each"], takes_rows=True)
def min_(scope: Scope, xs: Value, each: Compiled | None = None) -> Value:
    return _extreme(scope, xs, each, min)


@function(not_drawn=["each"], takes_rows=True)
def max_(scope: Scope, xs: Value, each: Compiled | None = None) -> Value:
    return _extreme(scope, xs, each, max)


@function(not_drawn=["each", "reverse"])
def sort(scope: Scope, xs: Value, each: Compiled | None = None, reverse: Value | None = None) -> Value:
    walk = ListPass(scope, xs, each)
    if (results := walk.known()) is None:
        return walk.result(None)
    keys = sort_keys(results)
    descending = bool(reverse and scope.holds(reverse))
    order = sorted(range(len(results)), key=keys.__getitem__, reverse=descending)
    return walk.result([walk.elements[index] for index in order])
