"""Display functions. They change how a number looks; comparisons and arithmetic still see all of it."""

import re
from collections.abc import Sequence
from fractions import Fraction

from evicard.base.findings import UsageError
from evicard.base.text import REMOVED
from evicard.values.arithmetic import divide, multiply
from evicard.values.functions.registry import function
from evicard.values.model import Formatted, Number, Value, sources_of
from evicard.values.operands import describe, number_of, text_of
from evicard.values.rounding import rounded
from evicard.values.scope import Scope

_WHOLE_PART = re.compile(r"\d+")
_SECONDS = [(Fraction(1, 10**9), "ns"), (Fraction(1, 10**6), "µs"), (Fraction(1, 1000), "ms"), (Fraction(1), "s")]
_BYTES = [(Fraction(1000) ** power, unit) for power, unit in enumerate(("B", "kB", "MB", "GB", "TB", "PB"))]


def whole_number(value: Value, name: str, least: int, most: int = 10**9) -> int:
    if type(value.data) is not int or not least <= value.data <= most:
        raise UsageError(
            "expression", f"{name} takes a whole number from {least} to {most}, not {describe(value.data)}"
        )
    return value.data


def _digits(digits: Value | None, default: int) -> int:
    return whole_number(digits, "digits", -30, 30) if digits else default


def _guarded(scope: Scope, number: Number, digits: int) -> str:
    return rounded(number, digits, scope.guards.on(number)).text


@function(not_drawn=["digits"])
def round_(scope: Scope, x: Value, digits: Value | None = None) -> Value:
    if (number := number_of(x)) is None:
        return Value(None, x.sources)
    sign = "%" if type(x.data) is Formatted and x.data.text.endswith("%") else ""
    return Value(Formatted(number, _guarded(scope, number, _digits(digits, 0)) + sign), x.sources)


@function(not_drawn=["part", "whole", "digits"])
def percent(scope: Scope, part: Value, whole: Value, digits: Value | None = None) -> Value:
    top, bottom, sources = number_of(part), number_of(whole), sources_of((part, whole))
    if top is None or not bottom:
        return Value(None, sources)
    share = divide(multiply(top, 100), bottom)
    scope.guards.scaled.append((share, top))
    return Value(Formatted(share, _guarded(scope, share, _digits(digits, 1)) + "%"), sources)


@function()
def signed(scope: Scope, x: Value) -> Value:
    if (number := number_of(x)) is None:
        return Value(None, x.sources)
    return Value(Formatted(number, ("+" if number > 0 else "-" if number else "") + text_of(x).lstrip("+-")), x.sources)


@function()
def thousands(scope: Scope, x: Value) -> Value:
    if (number := number_of(x)) is None:
        return Value(None, x.sources)
    text = text_of(x if type(x.data) is Formatted else Value(multiply(number, 1)))
    return Value(Formatted(number, _WHOLE_PART.sub(lambda whole: f"{int(whole[0]):,}", text, 1)), x.sources)


def _in_units(scope: Scope, number: Number, units: Sequence[tuple[Fraction, str]], digits: Value | None) -> str:
    """In the largest unit that `number` reaches, to three figures unless `digits` says otherwise."""
    magnitude = abs(Fraction(number)) or 1
    size, unit = next((pair for pair in reversed(units) if magnitude >= pair[0]), units[0])
    amount = Fraction(number) / size
    places = _digits(digits, 2 if abs(amount) < 10 else 1 if abs(amount) < 100 else 0)
    text = rounded(amount, places, scope.guards.on(number, 1 / size)).text
    return f"{text.rstrip('0').rstrip('.') if '.' in text and not digits else text} {unit}"


@function(not_drawn=["digits"])
def duration(scope: Scope, seconds: Value, digits: Value | None = None) -> Value:
    if (number := number_of(seconds)) is None:
        return Value(None, seconds.sources)
    if number < 60:
        return Value(Formatted(number, _in_units(scope, number, _SECONDS, digits)), seconds.sources)
    whole, point, decimals = _guarded(scope, number, _digits(digits, 0)).partition(".")
    parts = {
        "h": str(int(whole) // 3600),
        "min": str(int(whole) // 60 % 60),
        "s": f"{int(whole) % 60}{point}{decimals}",
    }
    text = " ".join(f"{amount} {unit}" for unit, amount in parts.items() if amount != "0")
    return Value(Formatted(number, text), seconds.sources)


@function(not_drawn=["digits"])
def bytes_(scope: Scope, x: Value, digits: Value | None = None) -> Value:
    number = number_of(x)
    return Value(None if number is None else Formatted(number, _in_units(scope, number, _BYTES, digits)), x.sources)


@function(not_drawn=["x"], conceals=["x"])
def redact(scope: Scope, x: Value) -> Value:
    if type(x.data) is str and x.data:
        scope.redacted.append(x.data)
    return Value(REMOVED, x.sources)
