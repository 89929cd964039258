"""An estimate is a `Formatted` number with an interval: how one is made, taken apart, transformed and rounded."""

from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from math import ceil, floor
from typing import Any

from msgspec.structs import replace

from evicard.base import limits
from evicard.base.numbers import EXACT
from evicard.base.patterns import lazy_pattern
from evicard.values.arithmetic import add, subtract, terminates
from evicard.values.guards import Guards
from evicard.values.model import Formatted, Interval, Notation, Number, Uncertainty, Value, exact, interval_of
from evicard.values.operands import describe, error_citing, text_of
from evicard.values.quantities import Figure, quantity_of, unit_of, with_unit
from evicard.values.rounding import Guard, nearest, rounded
from evicard.values.units import Unit

_NUMBER = r"-?\d+(?:,\d{3})*(?:\.\d+)?"
SPREAD = lazy_pattern(rf" (?:± ({_NUMBER})|\[({_NUMBER}), ({_NUMBER})\])")
"""What an estimate's text has beyond its value and its unit."""
_SIGN_AFTER_BRACKET = lazy_pattern(rf"(?<=\d)(?P<ends> \[{_NUMBER}, {_NUMBER}\])(?P<sign>[×%배]|x\b)(?!\w)")
_ONE_NUMBER = lazy_pattern(rf"(\D*?)({_NUMBER})(\D*)")

_KIND_NAMES = {"se": "a standard error", "sd": "a standard deviation"}


def estimate_of(value: Number, interval: Interval, unit: Unit | None = None, notation: Notation = "bare") -> Formatted:
    """It has a text only if all its numbers can be shown as they are."""
    estimate = Formatted(value, "", unit, notation, is_rounded=False, interval=interval)
    numbers = (value, subtract(interval.high, value)) if interval.is_symmetric else (value, interval.low, interval.high)
    if Fraction in map(type, numbers):
        return estimate
    digits = [text_of(Value(number)) for number in numbers]
    return replace(estimate, text=_text(digits, _unit_writer(estimate)))


def around(value: Number, error: Number, uncertainty: Uncertainty) -> Interval:
    return Interval(subtract(value, error), add(value, error), uncertainty, is_symmetric=True)


def is_confidence_interval(data: Any) -> bool:
    interval = interval_of(data)
    return interval is not None and interval.uncertainty.kind == "ci"


def split_spread(text: str) -> tuple[str, str]:
    """An estimate's text before its spread, and from there on."""
    found = SPREAD.search(text)
    return (text[: found.start()], text[found.start() + 1 :]) if found else (text, "")


def shown_ends(text: str) -> tuple[Fraction, Fraction] | None:
    """The ends that an estimate's text shows, in the unit that it shows. None for any other text."""
    if not (spread := SPREAD.search(text)) or not (head := _ONE_NUMBER.fullmatch(text[: spread.start()])):
        return None
    value, *others = (Fraction(digits.replace(",", "")) for digits in (head[2], *spread.groups()) if digits)
    return (others[0], others[1]) if len(others) == 2 else (value - others[0], value + others[0])


def with_signs_at_values(text: str) -> str:
    """`3.1 [2.9, 3.3]× as fast` becomes `3.1× [2.9, 3.3] as fast`."""
    return _SIGN_AFTER_BRACKET.sub(r"\g<sign>\g<ends>", text)


def as_rounded(estimate: Formatted, value: Any, error: Any) -> Formatted:
    """An estimate from a value and an error of which the author rounded at least one.

    A standard deviation or error is a statistic of its own, and stays as it was rounded. Any other pair has to be
    rounded again as one, since a confidence interval that was rounded to the nearest digit may be too narrow.
    """
    if type(value) is type(error) is Formatted and not is_confidence_interval(estimate):
        first, second = _ONE_NUMBER.fullmatch(value.text), _ONE_NUMBER.fullmatch(error.text)
        if first and second and first.group(1, 3) == second.group(1, 3) and value.unit == error.unit:
            text = f"{first[1]}{first[2]} ± {second[2]}{second[3]}"
            return replace(value, text=text, is_rounded=True, interval=estimate.interval)
    return replace(estimate, text="")


def in_named_unit(estimate: Formatted, unit: Unit, notation: Notation) -> Formatted:
    """A rounded estimate that had no unit, with the same digits in `unit`."""
    interval = estimate.interval
    assert interval
    head, spread = split_spread(estimate.text)
    text = with_unit(estimate.text, unit) if interval.is_symmetric else f"{with_unit(head, unit)} {spread}"
    texts = interval.texts and tuple(with_unit(one, unit) for one in interval.texts)
    return replace(estimate, text=text, unit=unit, notation=notation, interval=replace(interval, texts=texts))


def _numbers_of(estimate: Value) -> list[Value]:
    """The value, the low end and the high end as plain figures. Those of a rounded estimate keep their rounding."""
    figure: Formatted = estimate.data
    assert figure.interval
    numbers = figure.exact, figure.interval.low, figure.interval.high
    figures: list[Figure]
    if texts := figure.interval.texts:
        pairs = zip(numbers, texts, strict=True)
        figures = [Formatted(number, text, figure.unit, figure.notation) for number, text in pairs]
    else:
        figures = [quantity_of(number, figure.unit, figure.notation) for number in numbers]
    return [Value(one, estimate.sources, measured_like=estimate.unit_sources) for one in figures]


def ends_of(value: Value) -> tuple[Value, Value]:
    """The low and the high end of an estimate, with its unit and sources. Any other value is both of its ends."""
    if not interval_of(value.data):
        return value, value
    _, low, high = _numbers_of(value)
    return low, high


def parts_of(estimate: Value) -> Value:
    """The object whose keys an expression can read from an estimate."""
    figure: Formatted = estimate.data
    assert figure.interval
    about = figure.interval.uncertainty
    parts: dict[str, Any] = dict(zip(("value", "low", "high"), _numbers_of(estimate), strict=True))
    parts |= {
        "kind": about.kind,
        "level": None if about.level is None else Decimal(repr(about.level)),
        "method": about.method,
        "n": list(about.n) if isinstance(about.n, tuple) else about.n,
        "unit": figure.unit.name if figure.unit else None,
    }
    return Value(parts, estimate.sources)


def transformed(value: Value, change: Callable[[Value], Figure], *, is_linear: bool = True) -> Figure:
    """`change` of a value. Of an estimate, it changes the ends too, so it must keep or reverse their order."""
    if not (interval := interval_of(value.data)):
        return change(value)
    centre, *ends = map(change, _numbers_of(value))
    if centre is None or None in ends:
        return None
    low, high = sorted(map(exact, ends))
    changed = Interval(low, high, interval.uncertainty, interval.is_symmetric and is_linear)
    notation = centre.notation if isinstance(centre, Formatted) else "bare"
    return estimate_of(exact(centre), changed, unit_of(centre), notation)


def refuse_estimates(values: Iterable[Value], taker: str) -> None:
    """Raises for an estimate, where going on would drop its interval without a word."""
    for value in values:
        if interval_of(value.data):
            message = f"{taker} cannot take an estimate, because its interval would be lost"
            raise error_citing("type", message, value.sources, "for the bare number, write x.value")


def refuse_undecisive(value: Value) -> None:
    """Raises for an estimate whose interval is no confidence interval, and so settles no comparison."""
    interval = interval_of(value.data)
    if interval and interval.uncertainty.kind != "ci":
        kind = _KIND_NAMES[interval.uncertainty.kind]
        message = f"{describe(value.data)} has {kind}, and only a confidence interval decides a verdict"
        fix = 'use mean_ci(...) or rate_ci(...), or judge the bare number, as in verdict = "{{ x.value >= limit }}"'
        raise error_citing("type", message, value.sources, fix)


def _unit_writer(estimate: Formatted) -> Callable[[str], str]:
    unit = estimate.unit
    return (lambda digits: with_unit(digits, unit)) if unit and estimate.shows_unit else str


def _text(digits: list[str], add_unit: Callable[[str], str]) -> str:
    """From a value and its error, or a value and its two ends. The unit is written once."""
    if len(digits) == 3:
        return f"{add_unit(digits[0])} [{digits[1]}, {digits[2]}]"
    return add_unit(f"{digits[0]} ± {digits[1]}")


def _at_places(direction: Callable[[Fraction], int], number: Fraction, places: int) -> Decimal:
    return Decimal(direction(number * Fraction(10) ** places)).scaleb(-places, EXACT)


def _keeps_sides(shown: Decimal, number: Fraction, guards: list[Guard]) -> bool:
    attainable = ((test, limit) for test, limit in guards if limit != number or terminates(number))
    return all(test(shown, limit) == test(number, limit) for test, limit in attainable)


def rounded_estimate(
    estimate: Formatted,
    digits: int,
    guards: Guards,
    factor: Fraction = Fraction(1),
    add_unit: Callable[[str], str] | None = None,
) -> Formatted:
    """The estimate times `factor`, to `digits` places, with an interval that is never narrower than the exact one.

    It gets more places where its value would mislead, or where an end would cross a limit that it was compared with.
    """
    interval = estimate.interval
    assert interval
    numbers = estimate.exact, interval.low, interval.high
    value, low, high = (Fraction(number) * factor for number in numbers)
    on_value, on_low, on_high = (guards.on(number, factor) for number in numbers)
    for places in range(digits, 4 * limits.DIGITS):
        shown = nearest(value, places)
        if interval.is_symmetric:
            reach = high - value
            if interval.uncertainty.kind == "ci" and reach:
                reach += abs(Fraction(shown) - value)  # Rounding moved the centre, and both ends must still be inside.
            error = _at_places(ceil, reach, places)
            spread, ends = [error], [EXACT.subtract(shown, error), EXACT.add(shown, error)]
        else:
            spread = ends = [_at_places(floor, low, places), _at_places(ceil, high, places)]
        # An interval around zero shows that the value may be zero, so that value needs no digits of its own.
        is_plain = (not shown and low < 0 < high) or rounded(value, places, on_value).text == format(shown, "f")
        if is_plain and _keeps_sides(ends[0], low, on_low) and _keeps_sides(ends[1], high, on_high):
            break
    add_unit = add_unit or _unit_writer(estimate)
    text = _text([format(number, "f") for number in (shown, *spread)], add_unit)
    alone = [add_unit(format(number, "f")) for number in (shown, *ends)]
    return replace(
        estimate, text=text, is_rounded=True, interval=replace(interval, texts=(alone[0], alone[1], alone[2]))
    )
