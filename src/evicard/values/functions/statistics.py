"""Statistics and functions of one number. One that meets a GAP, or has too few samples, is GAP."""

from typing import Any

from evicard.base.findings import UsageError
from evicard.values.arithmetic import NUMBERS, add, divide, multiply, subtract
from evicard.values.estimates import refuse_estimates
from evicard.values.functions.aggregates import aggregate
from evicard.values.functions.registry import function
from evicard.values.inexact import decimal_of, geometric_mean, logarithm, square_root
from evicard.values.model import Number, Value, merged, sources_of
from evicard.values.operands import describe, error_citing, wrong_type
from evicard.values.quantities import align, shown_with_unit
from evicard.values.scope import Compiled, Scope


@function(not_drawn=["xs", "each"])
def stdev(scope: Scope, xs: Value, each: Compiled | None = None) -> Value:
    from evicard.values.intervals import summary_of  # Not at the top, to keep the distributions out of start-up.

    def compute(numbers: list[Any]) -> Number | None:
        return square_root(summary_of(numbers).variance) if len(numbers) > 1 else None

    return aggregate(scope, xs, each, compute)


@function(not_drawn=["q", "each"])
def quantile(scope: Scope, xs: Value, q: Value, each: Compiled | None = None) -> Value:
    if q.data is None:
        return Value(None, sources_of((xs, q)))
    if type(q.data) not in NUMBERS or not 0 <= q.data <= 1:
        message = f"quantile() takes a share from 0 to 1, not {describe(q.data)}"
        raise UsageError("expression", message, fix="the 95th percentile is quantile(xs, 0.95)")

    def compute(numbers: list[Any]) -> Any:
        if not numbers:
            return None
        ordered, position = sorted(numbers), multiply(q.data, len(numbers) - 1)
        below = int(position)
        if position == below:
            return ordered[below]  # A sample keeps its spelling.
        step = multiply(subtract(position, below), subtract(ordered[below + 1], ordered[below]))
        return divide(add(ordered[below], step), 1)  # Dividing drops the zeros that the product added.

    result = aggregate(scope, xs, each, compute)
    return Value(result.data, merged(result.sources, q.sources), measured_like=result.measured_like)


@function(not_drawn=["xs", "each"])
def geomean(scope: Scope, xs: Value, each: Compiled | None = None) -> Value:
    def compute(numbers: list[Any]) -> Number | None:
        if not numbers:
            return None
        if (least := min(numbers)) < 0:
            message = f"geomean() takes no negative number, and found {describe(least)}"
            raise error_citing("type", message, xs.sources, "average ratios such as new / old, and not changes")
        return geometric_mean(numbers) if least else 0

    return aggregate(scope, xs, each, compute)


def _bare_number(x: Value, name: str) -> Number | None:
    """A unit that is not shown is dropped, as in a product. One that is shown would be wrong for the result."""
    refuse_estimates([x], f"{name}()")
    aligned = align([x])
    if aligned.unit and aligned.notation != "bare":
        message = f"{name}() of {shown_with_unit(x, aligned.unit)} has no unit that evicard knows"
        fix = f"make a bare number first: x / quantity(1, '{aligned.unit.name}')"
        raise error_citing("type", message, x.sources, fix)
    return aligned.numbers[0]


@function()
def sqrt(scope: Scope, x: Value) -> Value:
    number = _bare_number(x, "sqrt")
    return Value(None if number is None or number < 0 else square_root(number), x.sources)


@function(not_drawn=["base"])
def log(scope: Scope, x: Value, base: Value | None = None) -> Value:
    if base and (type(base.data) not in NUMBERS or base.data <= 0 or decimal_of(base.data) == 1):
        raise wrong_type(base, "a base, which is above 0 and is not 1")
    number = _bare_number(x, "log")
    result = None if number is None or number <= 0 else logarithm(number, base.data if base else None)
    return Value(result, sources_of((x, base)) if base else x.sources)


@function()
def abs_(scope: Scope, x: Value) -> Value:
    refuse_estimates([x], "abs()")
    aligned = align([x])
    (number,) = aligned.numbers
    if number is not None and number < 0:
        scope.guards.note_multiple(subtract(0, number), number, by_constant=True)
        number = subtract(0, number)
    return Value(aligned.figure(number), x.sources, measured_like=x.unit_sources)
