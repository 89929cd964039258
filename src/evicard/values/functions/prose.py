"""Numbers as running text gives them: in words, as a round floor, or in short. Each keeps its exact value and unit."""

import re
from decimal import Decimal
from fractions import Fraction
from math import floor

from evicard.base import limits
from evicard.base.language import Lang
from evicard.base.numbers import EXACT
from evicard.base.patterns import lazy_pattern
from evicard.values.arithmetic import terminates
from evicard.values.estimates import refuse_estimates
from evicard.values.functions.display import whole_number
from evicard.values.functions.quantities import number_in
from evicard.values.functions.registry import function
from evicard.values.model import Formatted, Number, Value, exact
from evicard.values.numerals import LARGEST, in_english, in_korean
from evicard.values.operands import text_of, wrong_type
from evicard.values.quantities import figure_of, unit_of, with_unit
from evicard.values.rounding import rounded
from evicard.values.scope import Scope
from evicard.values.units import COUNT

_MAGNITUDES: dict[Lang, dict[int, str]] = {
    "en": {1: "", 10**3: "K", 10**6: "M", 10**9: "B", 10**12: "T"},
    "ko": {1: "", 10**4: "만", 10**8: "억", 10**12: "조"},
}
_WHOLE_NUMBER = lazy_pattern(r"([-+]?\d[\d,]*)(?:\.0+)?( ?[^\d.,]*)")
"""One whole number, and perhaps its unit."""


def _figure(scope: Scope, x: Value) -> Number | Formatted | None:
    """A count such as `1.2k` becomes the plain number, since its unit is only a way to write it."""
    refuse_estimates([x], "a number in words or in short")
    figure = figure_of(x)
    unit = unit_of(figure)
    return number_in(scope, x, COUNT) if unit and unit.kind == COUNT.kind else figure


def _shown_as(figure: Number | Formatted, digits: str) -> Formatted:
    """`figure` with `digits` for its number, and with its unit if it showed one."""
    if not isinstance(figure, Formatted):
        return Formatted(figure, digits)
    text = with_unit(digits, figure.unit) if figure.unit and figure.shows_unit else digits
    return Formatted(figure.exact, text, figure.unit, figure.notation)


def _grouped(number: Decimal) -> str:
    text = f"{number:,f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


@function(not_drawn=["capital"])
def words(scope: Scope, x: Value, capital: Value | None = None) -> Value:
    """Spells the figure that `x` shows, so what rounding did to keep it from a limit holds for the words too."""
    if capital and type(capital.data) is not bool:
        raise wrong_type(capital, "true or false")
    if (figure := _figure(scope, x)) is None:
        return Value(None, x.sources)
    found = _WHOLE_NUMBER.fullmatch(text_of(Value(figure)))
    if not found or (found[2] and not unit_of(figure)) or not _is_plain(found[1]):
        return Value(figure, x.sources)  # Prose writes 2.5 and $3 in digits.
    number, unit = int(found[1].replace(",", "")), found[2].strip()
    is_joined = bool(unit) and unit == found[2]  # As the sign in `2,600+` and the letter in `120M` are.
    if abs(number) > LARGEST or (is_joined and unit not in ("%", "x", "×")):
        return Value(figure, x.sources)
    if scope.language.code == "ko":
        unit = {"%": "퍼센트", "x": "배", "×": "배"}.get(unit, unit)
        text = in_korean(number, f" {unit}")
    else:
        unit = {"%": "percent", "x": "times", "×": "times"}.get(unit, unit)
        text = in_english(number).capitalize() if capital and capital.data else in_english(number)
    text = f"{text} {unit}".rstrip()
    if isinstance(figure, Formatted):
        return Value(Formatted(figure.exact, text, figure.unit, figure.notation), x.sources)
    return Value(Formatted(figure, text), x.sources)


def _is_plain(digits: str) -> bool:
    """False for `1,5`, whose comma is decimal."""
    return bool(re.fullmatch(r"[-+]?(\d+|\d{1,3}(,\d{3})+)", digits))


@function(not_drawn=["figures"])
def about(scope: Scope, x: Value, figures: Value | None = None) -> Value:
    """Rounds down, so that the `+` is true."""
    wanted = whole_number(figures, "figures", 1, 30) if figures else 2
    if (figure := _figure(scope, x)) is None:
        return Value(None, x.sources)
    number = Fraction(exact(figure))
    guards = [(test, limit) for test, limit in scope.guards.on(exact(figure)) if limit != number or terminates(number)]
    first = wanted - 1 - _exponent(number)
    for places in range(first, first + 4 * limits.DIGITS):
        shown = Decimal(floor(number * Fraction(10) ** places)).scaleb(-places, EXACT)
        if all(test(shown, limit) == test(number, limit) for test, limit in guards):
            break
    digits = _grouped(shown) if shown == number else f"{_grouped(shown)}+"
    return Value(_shown_as(figure, digits), x.sources)


def _exponent(number: Fraction) -> int:
    """The power of ten of the first significant digit."""
    if not number:
        return 0
    estimate = Decimal(number.numerator).adjusted() - Decimal(number.denominator).adjusted()
    return estimate if abs(number) >= Fraction(10) ** estimate else estimate - 1


@function(not_drawn=["digits"])
def compact(scope: Scope, x: Value, digits: Value | None = None) -> Value:
    asked = whole_number(digits, "digits", 0, 30) if digits else None
    if (figure := _figure(scope, x)) is None:
        return Value(None, x.sources)
    number, names = exact(figure), _MAGNITUDES[scope.language.code]
    size = max(size for size in names if size <= max(abs(number), 1))
    places = max(1 - _exponent(Fraction(number) / size), 0) if asked is None else asked
    power = _exponent(Fraction(size))
    shown = Decimal(rounded(number, places - power, scope.guards.on(number)).text).scaleb(-power, EXACT)
    if (reached := abs(Fraction(shown)) * size) in names and reached > size:  # 999,999 is 1M, and not 1,000K.
        shown, size = Decimal(1).copy_sign(shown), int(reached)
    needed = len(_grouped(shown).partition(".")[2])
    text = f"{shown:,.{max(asked or 0, needed)}f}"
    return Value(_shown_as(figure, text + names[size]), x.sources)
