"""Display functions. They change how a number looks; comparisons and arithmetic still see all of it."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from msgspec.structs import replace

from evicard.base.findings import UsageError
from evicard.base.patterns import lazy_pattern
from evicard.base.text import REMOVED
from evicard.values.arithmetic import divide, multiply
from evicard.values.estimates import refuse_estimates, rounded_estimate, transformed
from evicard.values.functions.quantities import number_in
from evicard.values.functions.registry import function
from evicard.values.model import Formatted, Number, Value, exact, interval_of, sources_of
from evicard.values.operands import describe, text_of
from evicard.values.quantities import Figure, align, figure_of, figures_of, quantity_of, unit_of, with_unit
from evicard.values.scope import Scope
from evicard.values.units import BYTES, PERCENT, SECONDS, Unit

_INTEGER_PART = lazy_pattern(r"(?<!\d)(?<!\d[.,])\d+")
_SECONDS = [(Fraction(1, 10**9), "ns"), (Fraction(1, 10**6), "µs"), (Fraction(1, 1000), "ms"), (Fraction(1), "s")]
_BYTES = [(Fraction(1000) ** power, unit) for power, unit in enumerate(("B", "kB", "MB", "GB", "TB", "PB"))]


def whole_number(value: Value, name: str, least: int, most: int = 10**9) -> int:
    if type(value.data) is not int or not least <= value.data <= most:
        raise UsageError(
            "expression", f"{name} takes a whole number from {least} to {most}, not {describe(value.data)}"
        )
    return value.data


def _digits(digits: Value | None, default: int) -> int:
    """The number of decimal places that was asked for, or `default`."""
    return whole_number(digits, "digits", -30, 30) if digits else default


@function(not_drawn=["digits"])
def round_(scope: Scope, x: Value, digits: Value | None = None) -> Value:
    if (figure := figure_of(x)) is None:
        return Value(None, x.sources)
    places, unit = _digits(digits, 0), unit_of(figure)
    notation = figure.notation if type(figure) is Formatted else "bare"
    if unit and notation == "display" and unit.kind != PERCENT.kind:
        notation = "bare"
    if type(figure) is Formatted and figure.interval:
        estimate = rounded_estimate(replace(figure, notation=notation), places, scope.guards)
        return Value(estimate, x.sources, measured_like=x.unit_sources)
    text = scope.guards.text(exact(figure), places)
    if unit is None:
        return Value(Formatted(exact(figure), text), x.sources, measured_like=x.unit_sources)
    return Value(
        Formatted(exact(figure), text if notation == "bare" else with_unit(text, unit), unit, notation), x.sources
    )


@function(not_drawn=["part", "whole", "digits"])
def percent(scope: Scope, part: Value, whole: Value, digits: Value | None = None) -> Value:
    sources = sources_of((part, whole))
    refuse_estimates([whole], "the whole of percent()")
    if interval_of(part.data):
        shares = transformed(part, lambda number: percent.run(scope, number, whole).data)
        return round_.run(scope, Value(shares, sources), digits or Value(1))
    top, bottom = figures_of([part, whole])
    unit = unit_of(top)
    if unit and unit.kind == PERCENT.kind and bottom == 1:
        whole = Value(100)  # The fraction is a percentage already.
    numerator, denominator = align([part, whole]).numbers
    if numerator is None or not denominator:
        return Value(None, sources)
    share = divide(multiply(numerator, 100), denominator)
    scope.guards.note_multiple(share, exact(top), by_constant=not whole.sources)
    text = scope.guards.text(share, _digits(digits, 1)) + "%"
    return Value(Formatted(share, text, PERCENT, "display"), sources)


def _respelt(figure: Number | Formatted, text: str) -> Formatted:
    return replace(figure, text=text) if isinstance(figure, Formatted) else Formatted(figure, text)


@function()
def signed(scope: Scope, x: Value) -> Value:
    if (figure := figure_of(x)) is None:
        return Value(None, x.sources)
    text = text_of(Value(figure)).lstrip("+-−")
    if exact(figure) > 0:
        text = "+" + text
    elif exact(figure) < 0:
        text = "-" + text
    return Value(_respelt(figure, text), x.sources)


def _grouped(digits: re.Match[str]) -> str:
    return f"{int(digits[0]):,}"


@function()
def thousands(scope: Scope, x: Value) -> Value:
    if (figure := figure_of(x)) is None:
        return Value(None, x.sources)
    if type(figure) is Formatted and figure.interval:
        return Value(replace(figure, text=_INTEGER_PART.sub(_grouped, text_of(x))), x.sources)
    # Multiplying by one drops the receipt's own spelling, such as `1e6` or `1 234`, which could not be grouped.
    plain: Figure = figure
    if not isinstance(figure, Formatted):
        plain = multiply(figure, 1)
    elif not figure.is_rounded and not figure.text.startswith("+"):
        plain = quantity_of(multiply(figure.exact, 1), figure.unit, figure.notation)
    grouped = _INTEGER_PART.sub(_grouped, text_of(Value(plain)), count=1)
    return Value(_respelt(figure, grouped), x.sources)


def _in_units(scope: Scope, number: Number, units: Sequence[tuple[Fraction, str]], digits: Value | None) -> str:
    """`number` in the largest unit that it reaches, to three figures unless `digits` says otherwise."""
    size, unit = _largest_unit(number, units)
    amount = Fraction(number) / size
    places = _digits(digits, _places_for_three_figures(amount))
    text = scope.guards.text(number, places, 1 / size)
    if "." in text and not digits:
        text = text.rstrip("0").rstrip(".")
    return _followed_by_unit(scope, unit, text)


def _largest_unit(number: Number, units: Sequence[tuple[Fraction, str]]) -> tuple[Fraction, str]:
    magnitude = abs(Fraction(number)) or 1  # Zero is shown in the base unit.
    return next((pair for pair in reversed(units) if magnitude >= pair[0]), units[0])


def _followed_by_unit(scope: Scope, unit: str, amount: str) -> str:
    return scope.language.say("seconds", amount=amount) if unit == "s" else f"{amount} {unit}"


def _estimate_in_units(
    scope: Scope, x: Value, base: Unit, units: Sequence[tuple[Fraction, str]], digits: Value | None
) -> Value:
    """The value and its interval share one unit, so a long time stays in seconds."""
    estimate = transformed(x, lambda number: quantity_of(number_in(scope, number, base), base, "display"))
    assert isinstance(estimate, Formatted)
    size, unit = _largest_unit(estimate.exact, units)
    places = _digits(digits, _places_for_three_figures(Fraction(estimate.exact) / size))
    shown = rounded_estimate(estimate, places, scope.guards, 1 / size, partial(_followed_by_unit, scope, unit))
    return Value(shown, x.sources)


def _places_for_three_figures(amount: Fraction) -> int:
    if abs(amount) < 10:
        return 2
    return 1 if abs(amount) < 100 else 0


@function(not_drawn=["digits"])
def duration(scope: Scope, seconds: Value, digits: Value | None = None) -> Value:
    if interval_of(seconds.data):
        return _estimate_in_units(scope, seconds, SECONDS, _SECONDS, digits)
    if (number := number_in(scope, seconds, SECONDS)) is None:
        return Value(None, seconds.sources)
    if number < 60:
        return Value(Formatted(number, _in_units(scope, number, _SECONDS, digits), SECONDS, "display"), seconds.sources)
    # The total is rounded before it is split, so that 119.6 s is "2 min" and not "1 min 60 s".
    integer_part, point, decimals = scope.guards.text(number, _digits(digits, 0)).partition(".")
    minutes, rest = divmod(int(integer_part), 60)
    hours, minutes = divmod(minutes, 60)
    parts = {"hours": str(hours), "minutes": str(minutes), "seconds": f"{rest}{point}{decimals}"}
    text = " ".join(scope.language.say(key, amount=amount) for key, amount in parts.items() if amount != "0")
    return Value(Formatted(number, text, SECONDS, "display"), seconds.sources)


@function(not_drawn=["digits"])
def bytes_(scope: Scope, x: Value, digits: Value | None = None) -> Value:
    if interval_of(x.data):
        return _estimate_in_units(scope, x, BYTES, _BYTES, digits)
    if (number := number_in(scope, x, BYTES)) is None:
        return Value(None, x.sources)
    return Value(Formatted(number, _in_units(scope, number, _BYTES, digits), BYTES, "display"), x.sources)


@function(not_drawn=["x"], conceals=["x"])
def redact(scope: Scope, x: Value) -> Value:
    if type(x.data) is str and x.data:
        scope.redacted.append(x.data)
    return Value(REMOVED, x.sources)
