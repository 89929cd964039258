"""Functions that make an estimate, and those that compare timings. Too few samples give GAP.

The methods are imported on first use, to keep them out of start-up.
"""

from decimal import Decimal
from typing import Any

from evicard.base.findings import UsageError
from evicard.values.arithmetic import NUMBERS, divide, multiply
from evicard.values.comparing import relation
from evicard.values.estimates import around, as_rounded, estimate_of, refuse_estimates
from evicard.values.functions.lists import ListPass
from evicard.values.functions.registry import function
from evicard.values.inexact import decimal_of
from evicard.values.key_units import names_unit, refuse_mixed_units, refuse_two_units
from evicard.values.model import Formatted, Uncertainty, Value, merged, sources_of
from evicard.values.operands import describe, error_citing, wrong_type
from evicard.values.quantities import align
from evicard.values.scope import Compiled, Scope
from evicard.values.units import PERCENT

_DEFAULT_LEVEL = Decimal("0.95")
_LOWEST_LEVEL, _HIGHEST_LEVEL = Decimal("0.5"), Decimal("0.999999")


def _level(level: Value | None) -> Decimal:
    if level is None:
        return _DEFAULT_LEVEL
    if type(level.data) not in NUMBERS or not _LOWEST_LEVEL <= level.data <= _HIGHEST_LEVEL:
        message = f"the level is a number from {_LOWEST_LEVEL} to {_HIGHEST_LEVEL}, not {describe(level.data)}"
        raise UsageError("expression", message, fix="for a 99% interval, write level=0.99")
    return decimal_of(level.data)


def _given(*values: Value | None) -> list[Value]:
    return [value for value in values if value]


@function(not_drawn=["xs", "each", "level"])
def mean_ci(scope: Scope, xs: Value, each: Compiled | None = None, level: Value | None = None) -> Value:
    from evicard.values.intervals import last_digit_interval, student_interval, summary_of, wilson_interval

    confidence, walk = _level(level), ListPass(scope, xs, each)
    samples = list(walk)
    refuse_estimates(samples, "mean_ci()")
    if samples and not any(sample.sources for sample in samples) and each:
        message = "the second argument of mean_ci() reads nothing from the elements"
        raise UsageError("expression", message, fix="write mean_ci(xs, it.key), or name the level: level=0.99")
    refuse_mixed_units(samples)
    aligned = align(samples)
    numbers: list[Any] = aligned.numbers
    sources = sources_of(_given(walk.result(None), level))
    if len(numbers) < 2 or None in numbers:
        return Value(None, sources)
    summary = summary_of(numbers)
    if set(numbers) <= {0, 1} and aligned.unit is None and not names_unit(samples[0]):
        # These may be passes and failures. Student's t is far too narrow where one of the two is rare.
        interval = wilson_interval(numbers.count(1), summary.n, confidence, whole=1)
    elif not summary.variance:
        interval = last_digit_interval(numbers, confidence)
    else:
        interval = student_interval(summary, confidence)
    estimate = estimate_of(summary.mean, interval, aligned.unit, aligned.notation)
    return Value(estimate, sources, measured_like=samples[0].unit_sources)


def _count(value: Value) -> int | None:
    refuse_estimates([value], "a count")
    aligned = align([value])
    (number,) = aligned.numbers
    if number is None:
        return None
    if number < 0 or number != int(number) or (aligned.unit and aligned.unit.is_known):
        raise wrong_type(
            value, "a count", "the interval depends on how many were tried, so it takes counts, not a rate"
        )
    return int(number)


@function(not_drawn=["total", "level"])
def rate_ci(scope: Scope, passed: Value, total: Value, level: Value | None = None) -> Value:
    from evicard.values.intervals import wilson_interval

    confidence, sources = _level(level), sources_of(_given(passed, total, level))
    hits, n = _count(passed), _count(total)
    if hits is None or n is None:
        return Value(None, sources)
    if hits > n:
        raise error_citing("type", f"rate_ci() got {hits} of only {n}", sources, "write rate_ci(passed, total)")
    if n < 2:
        return Value(None, sources)
    return Value(
        estimate_of(
            divide(multiply(hits, 100), n), wilson_interval(hits, n, confidence, whole=100), PERCENT, "display"
        ),
        sources,
    )


@function(not_drawn=["kind", "level"])
def plus_minus(
    scope: Scope, value: Value, error: Value, kind: Value, level: Value | None = None, n: Value | None = None
) -> Value:
    name: Any = kind.data.lower() if type(kind.data) is str else None
    if name not in ("se", "sd", "ci"):
        raise wrong_type(kind, "'se', 'sd' or 'ci'", "say what the error is, since the card has to")
    if level and name != "ci":
        raise UsageError("expression", "only a confidence interval has a level", fix="leave the level out")
    refuse_estimates([value, error], "plus_minus()")
    sources = sources_of(_given(value, error, kind, level, n))
    uncertainty = Uncertainty(name, "given", float(_level(level)) if name == "ci" else None, _count(n) if n else None)
    refuse_two_units(value, error)
    aligned = align([value, error])
    centre, reach = aligned.numbers
    if centre is None or reach is None or uncertainty.n in (0, 1):
        return Value(None, sources)
    if reach < 0:
        raise wrong_type(error, "an error, which cannot be negative")
    estimate = estimate_of(centre, around(centre, reach, uncertainty), aligned.unit, aligned.notation)
    if any(type(given.data) is Formatted and given.data.is_rounded for given in (value, error)):
        estimate = as_rounded(estimate, value.data, error.data)
    return Value(estimate, sources, measured_like=merged(value.unit_sources, error.unit_sources))


@function(not_drawn=["level"])
def speedup(scope: Scope, new: Value, old: Value, level: Value | None = None) -> Value:
    from evicard.values.intervals import speedup_of
    from evicard.values.timings import read_comparison, speedup_from_ends

    confidence = _level(level)
    sides, sources = read_comparison(scope, new, old)
    ratio = speedup_of(sides.new, sides.old, confidence, are_rates=sides.are_rates) if sides else None
    if not sides and (from_ends := speedup_from_ends(new, old, confidence)):
        ratio, sources = from_ends.data, from_ends.sources
    return scope.note_speed_up(Value(ratio, merged(sources, level.sources if level else ())))


@function()
def speed_ratio(scope: Scope, new: Value, old: Value) -> Value:
    from evicard.values.timings import ratio_of_entries

    return scope.note_speed_up(ratio_of_entries(new, old))


@function(not_drawn=["level"], conceals=["new", "old", "level"])
def faster(scope: Scope, new: Value, old: Value, level: Value | None = None) -> Value:
    ratio, one = speedup.run(scope, new, old, level), Value(1)
    answer = None
    if relation("gt")(ratio, one, scope):
        answer = True
    elif relation("lt")(ratio, one, scope):
        answer = False
    return Value(scope.verdicts.read(Value(answer)), ratio.sources)
