"""Functions that say what a number or a text stands for: a quantity in some unit, or a time."""

import re
from datetime import datetime

from evicard.base.findings import UsageError, excerpt
from evicard.values.estimates import in_named_unit, transformed
from evicard.values.figures import among_times, read_figure
from evicard.values.functions.registry import function
from evicard.values.key_units import refuse_other_unit
from evicard.values.model import Formatted, Notation, Number, Value, exact, sources_of
from evicard.values.operands import error_citing, is_gap, text_of, wrong_type
from evicard.values.quantities import Figure, converted, figure_of, quantity_of, shown_with_unit, unit_of, with_unit
from evicard.values.scope import Scope
from evicard.values.times import read_times
from evicard.values.units import COUNT, Unit, is_per_operation, unit_named


def _unit(name: Value) -> Unit:
    if type(name.data) is not str or not name.data.strip() or re.match(r"\s*[-+.]?\d", name.data):
        raise wrong_type(name, "the name of a unit, such as 'ms'")
    return unit_named(name.data)


def _read(x: Value) -> Figure:
    """Like `figure_of`, but text may also be a plain number."""
    if type(x.data) is not str:
        return figure_of(x)
    if (figure := read_figure(x.data)) is None:
        fix = "take out the figure together with its unit, as in quantity(match(x, '[0-9.]+ ?[mµn]?s'))"
        raise wrong_type(x, "one number with its unit", fix)
    return figure


def number_in(scope: Scope, x: Value, unit: Unit) -> Number | None:
    """`x` in `unit`, which a bare number is taken to have already. None for a GAP."""
    figure = figure_of(x)
    if type(figure) is Formatted and unit.kind == "time":
        figure = among_times(figure)
    number, own = exact(figure), unit_of(figure)
    if own is None:
        if number:
            refuse_other_unit(x, unit)
        return number  # type: ignore[no-any-return]
    if own.kind != unit.kind and not (is_per_operation(own, unit) or is_per_operation(unit, own)):
        message = f"{shown_with_unit(x, own)} does not convert to '{unit.name}'"
        raise error_citing("type", message, x.sources, "name a unit of the same kind")
    result = converted(number, own, unit)
    if result:
        scope.guards.note_multiple(result, number, by_constant=True)
    return result


@function()
def quantity(scope: Scope, x: Value, unit: Value | None = None) -> Value:
    sources = sources_of((x, unit)) if unit else x.sources
    figure = _read(x)
    if figure is None or (unit and is_gap(unit.data)):
        return Value(None, sources)
    if unit is None:
        return Value(figure, sources)
    named, own = _unit(unit), unit_of(figure)
    # A unit that a receipt names may be another in the next row, so a bare number cannot be taken to share it.
    notation: Notation = "written" if unit.sources else "named"
    if type(figure) is Formatted and figure.interval:
        estimate = transformed(x, lambda number: quantity.run(scope, number, unit).data)
        return Value(in_named_unit(figure, named, notation) if own is None and figure.is_rounded else estimate, sources)
    if own and own.kind == COUNT.kind:
        figure = converted(exact(figure), own, COUNT)
    elif type(figure) is Formatted and own is None and figure.is_rounded:
        return Value(Formatted(figure.exact, with_unit(figure.text, named), named, notation), sources)
    number = number_in(scope, Value(figure, x.sources), named)
    return Value(quantity_of(number, named, notation), sources)


@function()
def convert(scope: Scope, x: Value, unit: Value) -> Value:
    figure = _read(x)
    if figure is not None and (unit_of(figure) or COUNT).kind == COUNT.kind:
        raise wrong_type(x, "a quantity", "name the unit that it has first: convert(quantity(x, 'UNIT'), ...)")
    return quantity.run(scope, x, unit)


@function(not_drawn=["format"])
def time(scope: Scope, x: Value, format: Value | None = None) -> Value:
    """The time in ISO 8601, which has one reading wherever it goes."""
    if is_gap(x.data):
        return Value(None, x.sources)
    text = Value(text_of(x).strip(), x.sources, x.located)
    if format:
        moment = _parsed(text, format)
    elif times := read_times([text]):
        moment = times[0]
    else:
        raise wrong_type(x, "a time in a spelling that evicard knows", "give its format, as in time(x, '%Y%m%d')")
    has_clock = re.search("%[HIcX]", format.data) if format else ":" in text.data
    is_day = not has_clock and moment.tzinfo is None and moment.time() == datetime.min.time()
    return Value(moment.date().isoformat() if is_day else moment.isoformat(), x.sources)


def _parsed(text: Value, format: Value) -> datetime:
    if type(format.data) is not str or not re.search("%[YyG]", format.data):
        raise UsageError("expression", "time() takes a format with a year", fix="write one such as '%d/%m/%Y'")
    if "%Z" in format.data or ("%I" in format.data) != ("%p" in format.data):
        # Python reads these and then ignores them, or reads them by the machine's own zone.
        raise UsageError("expression", "time() reads no %Z, and %I only with %p", fix="use %z, and %H or '%I:%M %p'")
    try:
        return datetime.strptime(text.data, format.data)
    except (ValueError, re.error):
        raise wrong_type(text, f"a time in the format {excerpt(format.data)}") from None
