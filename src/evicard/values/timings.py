"""The two sides of a speed-up: lists of times or of rates, or entries of `benchmarks()`, brought to one unit."""

import re
from decimal import Decimal
from typing import Any, NamedTuple

from evicard.values.arithmetic import divide, multiply
from evicard.values.estimates import estimate_of, refuse_estimates
from evicard.values.intervals import Speeds, Summary, speeds_of
from evicard.values.key_units import key_words, refuse_two_units
from evicard.values.model import Interval, Number, Source, Uncertainty, Value, sources_of
from evicard.values.operands import describe, error_citing, is_gap, list_of, wrong_type
from evicard.values.quantities import align, unit_of
from evicard.values.scope import Scope
from evicard.values.totals import without_totals
from evicard.values.units import Unit, is_rate

_ENTRY_KEYS = frozenset({"mean", "stddev", "runs", "samples", "ok"})
_READER_KEYS = _ENTRY_KEYS | {"value", "statistic", "better", "low", "high"}
_STATED_LEVEL = Decimal("0.95")
"""That of an entry's `low` and `high`. It is Criterion's default, and its output names no other."""
_RATE_KEY = re.compile(
    r"\b(?:per (?:m?s|secs?|second|min|minute|hour)|(?:[fqrt]|[kmgt]i?b ?)ps|[kmg]?i?ops|[kmg]?hz|[kmgt]?flops"
    r"|(?:[kmgt]i?b|bytes|tok|tokens|req|requests|rows|items|samples|img|images) (?:s|sec)"
    r"|throughput|bandwidth|speed|rate|score|처리량|초당|속도|점수)\b"
)
"""Keys of numbers that are better when higher."""


class Comparison(NamedTuple):
    new: Speeds
    old: Speeds
    are_rates: bool


class _Side(NamedTuple):
    figures: list[Value]
    """The samples, or else the mean and the standard deviation."""
    sources: tuple[Source, ...]
    runs: int | None = None
    """Set where the figures are no samples."""


def read_comparison(scope: Scope, new: Value, old: Value) -> tuple[Comparison | None, tuple[Source, ...]]:
    """The two sides and their sources. None if one has a GAP, a zero or too few samples, or its command failed."""
    first, second = _side(new), _side(old)
    sources = tuple(dict.fromkeys(first.sources + second.sources))
    if _are_entries(new, old) and _are_rates(new, old) is None:
        return None, sources
    figures = first.figures + second.figures
    scope.spend(len(figures))
    refuse_estimates(figures, "speedup()")
    if len(first.figures) < 2 or len(second.figures) < 2:
        return None, sources
    aligned = align(figures)
    numbers: list[Any] = aligned.numbers
    if None in numbers:
        return None, sources
    if aligned.unit is None:
        _refuse_doubtful_keys(first.figures[0], second.figures[0])
    are_rates = _is_rate(aligned.unit, sources)
    if (least := min(numbers)) < 0:
        if _are_entries(new, old):  # A tool that subtracts its own overhead may measure less than nothing.
            return None, sources
        raise error_citing("type", f"a time or a rate cannot be {describe(least)}", sources, "check the receipt")
    new_speeds = _speeds(numbers[: len(first.figures)], first.runs)
    old_speeds = _speeds(numbers[len(first.figures) :], second.runs)
    return (Comparison(new_speeds, old_speeds, are_rates) if new_speeds and old_speeds else None), sources


def speedup_from_ends(new: Value, old: Value, level: Decimal) -> Value | None:
    """The speed-up of two entries that have no samples, but each a confidence interval of their tool's.

    It runs from the least to the greatest ratio that those allow, which is wider than it need be.
    """
    found = _oriented(new, old, "value", "low", "high") if level <= _STATED_LEVEL else None
    if not found:
        return None
    (top, top_low, top_high), (bottom, bottom_low, bottom_high), sources = found
    uncertainty = Uncertainty("ci", "ratios of the ends of the tool's own intervals", float(level))
    interval = Interval(divide(top_low, bottom_high), divide(top_high, bottom_low), uncertainty, is_symmetric=False)
    return Value(estimate_of(divide(top, bottom), interval), sources)


def ratio_of_entries(new: Value, old: Value) -> Value:
    """How many times as fast `new` is, by the means, or else by central figures of one kind. It needs no samples."""
    for side in (new, old):
        if not _are_entries(side):
            raise wrong_type(side, "a benchmark", "pass one entry of benchmarks(r)")
    found = _oriented(new, old, "mean")
    if not found and new.part("statistic").data == old.part("statistic").data:
        found = _oriented(new, old, "value")
    if not found:
        return Value(None, sources_of((new, old)))
    (top,), (bottom,), sources = found
    return Value(divide(top, bottom), sources)


def _oriented(new: Value, old: Value, *keys: str) -> tuple[list[Number], list[Number], tuple[Source, ...]] | None:
    """These members of two entries in one unit: first the side that is the numerator of a speed-up, then the other."""
    are_rates = _are_rates(new, old) if _are_entries(new, old) else None
    if are_rates is None or any(side.part("ok").data is False for side in (new, old)):
        return None
    figures = [side.part(key) for side in ((new, old) if are_rates else (old, new)) for key in keys]
    numbers: list[Any] = align(figures).numbers
    if None in numbers or min(numbers) <= 0:
        return None
    return numbers[: len(keys)], numbers[len(keys) :], sources_of(figures)


def _are_entries(*sides: Value) -> bool:
    return all(type(side.data) is dict and side.data.keys() >= _READER_KEYS for side in sides)


def _are_rates(new: Value, old: Value) -> bool | None:
    """None unless the two entries are both times or both rates, of one kind. Bytes, say, tell nothing of speed."""
    first, second = (unit_of(side.part("value").data) for side in (new, old))
    if first is None or second is None or first.kind != second.kind:
        return None
    answer = is_rate(first)
    agrees = all(side.part("better").data == ("higher" if answer else "lower") for side in (new, old))
    return answer if agrees else None


def _side(given: Value) -> _Side:
    if type(given.data) is not dict:
        return _Side(without_totals(list_of(given) or []), given.sources)
    if not given.data.keys() >= _ENTRY_KEYS:
        fix = "pass a list of times, or one entry of benchmarks(r)"
        raise wrong_type(given, "a benchmark", fix)
    ok, samples, runs = given.part("ok"), given.part("samples"), given.part("runs")
    if ok.data is False:  # A command that fails early is quick, but not fast.
        return _Side([], sources_of((given, ok)))
    if not is_gap(samples.data):
        return _Side(list_of(samples) or [], sources_of((given, samples)))
    summary = [given.part("mean"), given.part("stddev")]
    sources = sources_of((given, *summary, runs))
    return _Side(summary, sources, runs.data) if type(runs.data) is int and runs.data > 1 else _Side([], sources)


def _speeds(numbers: list[Any], runs: int | None) -> Speeds | None:
    """None for a zero, which only says that the clock was too coarse."""
    if runs is None:
        return speeds_of(numbers) if all(numbers) else None
    mean, deviation = numbers
    return Speeds(Summary(mean, multiply(deviation, deviation), runs)) if mean else None


def _is_rate(unit: Unit | None, sources: tuple[Source, ...]) -> bool:
    if unit is None:
        return False
    if (answer := is_rate(unit)) is None:
        message = f"'{unit.name}' is neither a time nor a rate, so it does not tell which side is faster"
        raise error_citing("type", message, sources, "name a unit such as 'ms', 'ns/op' or 'req/s'")
    return answer


def _refuse_doubtful_keys(new: Value, old: Value) -> None:
    """Bare numbers are taken as times in one unit. For `ops_per_sec`, that would turn the verdict round."""
    refuse_two_units(new, old)
    for source in new.unit_sources + old.unit_sources:
        if _RATE_KEY.search(" ".join(key_words(source.pointer))):
            message = f"the numbers at {source.pointer} would be taken as times, but their key speaks of a rate"
            fix = "name their unit: map(xs, quantity(it, 'op/s')), or 'ms' if the key misleads"
            raise error_citing("type", message, (source,), fix)
