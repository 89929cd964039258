"""The arithmetic operators on values that may have units."""

from fractions import Fraction

from msgspec.structs import replace

from evicard.base.findings import EvicardError
from evicard.values.arithmetic import OPERATIONS, divide, multiply
from evicard.values.estimates import is_confidence_interval, refuse_estimates, transformed
from evicard.values.guards import Guards
from evicard.values.model import Formatted, Notation, Value, exact, interval_of, sources_of
from evicard.values.operands import error_citing
from evicard.values.quantities import (
    Figure,
    align,
    figures_of,
    notation_of_result,
    quantity_of,
    shown_with_unit,
    unit_of,
)
from evicard.values.units import COUNT, FACTOR, PERCENT, Unit, is_unit_step, unit_named


def calculate(sign: str, left: Value, right: Value) -> Figure:
    """`left` and `right` joined by the operator `sign`. The result is GAP if either is."""
    a, b = (_without_multiplier(figure) for figure in figures_of([left, right]))
    if a is None or b is None:
        return None
    left, right = replace(left, data=a), replace(right, data=b)
    first, second = unit_of(a), unit_of(b)
    is_ratio = sign in ("/", "//") and first and second and first.kind == second.kind
    if sign in ("+", "-", "%") or is_ratio:
        aligned = align([left, right], may_be_margin=True)
        result = OPERATIONS[sign](*aligned.numbers)  # type: ignore[arg-type]
        return result if is_ratio else aligned.figure(result)

    result = OPERATIONS[sign](exact(a), exact(b))
    notation = notation_of_result([one.notation for one in (a, b) if type(one) is Formatted and one.unit])
    if result is None or not (first or second):
        return result  # type: ignore[no-any-return]
    if sign in ("*", "/") and not (first and second) and (first or sign == "*"):
        if sign == "*" and notation != "bare" and PERCENT.kind in (first and first.kind, second and second.kind):
            notation = "multiple"
        return _scaled(result, left, right, notation) if first else _scaled(result, right, left, notation)
    if notation == "bare":
        return result  # type: ignore[no-any-return]
    if sign == "/" and second:
        return _quotient(result, first, second, notation)
    if sign == "*" and first and second:
        product = _product(result, first, second, notation)
        if product is None:
            product = _product(result, second, first, notation)
        if product is not None:
            return product
    raise _no_unit(sign, left, right)


def calculate_with_estimate(sign: str, left: Value, right: Value, guards: Guards) -> Figure:
    """An estimate may be shifted or scaled by a plain number, and its interval goes along. Anything else is refused."""
    if interval_of(left.data) and interval_of(right.data):
        fix = "compare them with speedup(new, old), < or >; x.value is the bare number, which has no interval"
        message = f"`{sign}` cannot join two estimates: the interval of the result depends on how they are related"
        raise error_citing("type", message, sources_of((left, right)), fix)
    is_left = interval_of(left.data) is not None
    estimate = left if is_left else right
    is_inverse = sign == "/" and not is_left
    if sign not in ("+", "-", "*", "/") or (is_inverse and not is_confidence_interval(estimate.data)):
        refuse_estimates([estimate], f"`{sign}`")
    if is_inverse and estimate.data.interval.low <= 0 <= estimate.data.interval.high:
        return None  # The divisor may be zero.

    def apply(number: Value) -> Figure:
        result = calculate(sign, number, right) if is_left else calculate(sign, left, number)
        if result is not None and sign in ("*", "/") and not is_inverse:
            guards.note_multiple(exact(result), exact(number.data), by_constant=True)
        elif result is not None and sign == "-" and is_left:
            guards.shifted.append((exact(result), exact(number.data)))
        return result

    return transformed(estimate, apply, is_linear=not is_inverse)


def _without_multiplier(figure: Figure) -> Figure:
    """`1.2k` as the plain number that it is."""
    unit = unit_of(figure)
    return multiply(exact(figure), unit.size) if unit and unit.kind == COUNT.kind else figure


def _scaled(result: Figure, quantity: Value, factor: Value, notation: Notation) -> Figure:
    """A multiple of a quantity keeps its unit, except where that is not shown and the factor may be meant to change it.

    `b.mean * 1000` may be milliseconds or the seconds of a thousand runs, so it is a bare number.
    """
    unit = quantity.data.unit
    if notation == "bare" and not factor.sources and is_unit_step(unit.kind, Fraction(exact(factor.data))):
        return result
    return quantity_of(exact(result), unit, notation)


def _quotient(result: Figure, top: Unit | None, bottom: Unit, notation: Notation) -> Figure:
    number = exact(result)
    if bottom.kind in (PERCENT.kind, FACTOR.kind):
        return quantity_of(multiply(number, 100 if bottom.kind == PERCENT.kind else 1), top, notation)
    over, _, under = bottom.name.partition("/")
    if not under:
        return quantity_of(number, unit_named(f"{top.name if top else ''}/{bottom.name}"), notation)
    # Dividing by a rate multiplies by its inverse: MB by MB/s gives seconds.
    if top and top.kind == unit_named(over).kind:
        return quantity_of(multiply(number, top.size / unit_named(over).size), unit_named(under), notation)
    name = "/".join(filter(None, (under, over)))
    if top is None:
        return quantity_of(number, unit_named(name), notation)
    raise _no_unit("/", Value(quantity_of(1, top, "named")), Value(quantity_of(1, bottom, "named")))


def _product(result: Figure, first: Unit, second: Unit, notation: Notation) -> Figure:
    """The product where `first` is a percentage or a factor, or a rate per `second`. None for any other."""
    number = exact(result)
    if first.kind in (PERCENT.kind, FACTOR.kind):
        return quantity_of(divide(number, 100 if first.kind == PERCENT.kind else 1), second, notation)
    over, _, under = first.name.rpartition("/")
    if "/" in first.name and unit_named(under).kind == second.kind:
        number = multiply(number, second.size / unit_named(under).size)
        return quantity_of(number, unit_named(over) if over else None, notation)
    return None


def _no_unit(sign: str, left: Value, right: Value) -> EvicardError:
    sides = [shown_with_unit(side, unit_of(side.data)) for side in (left, right)]
    message = f"{sides[0]} {sign} {sides[1]} has no unit that evicard knows"
    fix = "make a bare number first: x / quantity(1, 'ms') is x in milliseconds"
    return error_citing("type", message, sources_of((left, right)), fix)
