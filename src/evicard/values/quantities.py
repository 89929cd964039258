"""Numbers with units: how they are made, and how several are brought to one unit before they meet."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from evicard.base.findings import EvicardError
from evicard.values.arithmetic import NUMBERS, multiply
from evicard.values.figures import UNIT, among_times, read_figures
from evicard.values.key_units import refuse_other_unit, refuse_unit_from_elsewhere
from evicard.values.model import Formatted, Notation, Number, Value, exact, sources_of
from evicard.values.operands import describe, error_citing, number_of, text_of, where_from
from evicard.values.units import COUNT, CURRENCIES, FACTOR, PERCENT, Unit, is_rate, leading_unit, unit_named

Figure: TypeAlias = Number | Formatted | None
"""A number, with or without a unit, or None for a GAP."""


class Aligned(NamedTuple):
    """Several figures in one unit."""

    numbers: list[Number | None]
    unit: Unit | None = None
    notation: Notation = "bare"
    """That of a result computed from them."""

    def figure(self, number: Number | None) -> Figure:
        """A result in the same unit."""
        return quantity_of(number, self.unit, self.notation)


def unit_of(data: object) -> Unit | None:
    return data.unit if type(data) is Formatted else None


def with_unit(digits: str, unit: Unit) -> str:
    """Such as `1.2 s`, `85%`, `40/s` or `$3`."""
    if unit.name[:1] in tuple(CURRENCIES):
        magnitude = digits.lstrip("-")
        return digits.removesuffix(magnitude) + unit.name[0] + magnitude + unit.name[1:]
    is_attached = unit.name[:1] in ("%", "/", "") or unit.kind in (FACTOR.kind, COUNT.kind)
    return digits + unit.name if is_attached else f"{digits} {unit.name}"


def quantity_of(number: Number | None, unit: Unit | None, notation: Notation = "bare") -> Figure:
    """`number` in `unit`. By default its text is the number alone, as a report's reader gives it."""
    if number is None or unit is None:
        return number
    bare = bare_quantity(number, unit)
    if notation == "bare":
        return bare
    return replace(bare, text=bare.text and with_unit(bare.text, unit), notation=notation)


def bare_quantity(figure: Number | Formatted, unit: Unit) -> Formatted:
    """`figure`, shown as it is, and known to be in `unit`."""
    if isinstance(figure, Formatted):
        return replace(figure, unit=unit, notation="bare")
    return Formatted(figure, "" if type(figure) is Fraction else text_of(Value(figure)), unit, is_rounded=False)


def notation_of_result(operands: Collection[Notation]) -> Notation:
    """A result shows its unit if `quantity`, `convert` or a receipt's text gave one to an operand."""
    strictest_first: tuple[Notation, ...] = ("multiple", "written", "named")
    return next((notation for notation in strictest_first if notation in operands), "bare")


def converted(number: Number, source: Unit, target: Unit) -> Number:
    return number if source is target or source.size == target.size else multiply(number, source.size / target.size)


def figures_of(values: Sequence[Value]) -> list[Figure]:
    """Each value as a number or a quantity. Text must have a unit, since `"0"` is not 0. Anything else is an error."""
    texts = [value.data for value in values if type(value.data) is str]
    read = iter(read_figures(texts) if texts else ())
    figures: list[Figure] = []
    for value in values:
        figure = next(read) if type(value.data) is str else None
        if type(value.data) is Formatted:
            figures.append(value.data)
        elif figure and figure.unit:
            figures.append(figure)
        else:
            figures.append(number_of(value))
    if any((unit := unit_of(figure)) and unit.kind == "time" for figure in figures):
        return [among_times(figure) if type(figure) is Formatted else figure for figure in figures]
    return figures


def figure_of(value: Value) -> Figure:
    if type(value.data) in NUMBERS or type(value.data) is Formatted:
        return value.data  # type: ignore[no-any-return]
    return figures_of([value])[0]


def align(values: Sequence[Value], *, may_be_margin: bool = False, is_limit: bool = False) -> Aligned:
    """The values in the smallest of their units, in which most conversions come out even.

    Raises for two kinds, and for a bare number whose unit is in doubt. `may_be_margin` is for sums, where a typed
    number under 1 beside a percentage is a margin in points, as in `old.percent - 0.5`. `is_limit` is for an item's
    limit, which is in the unit of its value unless its key says otherwise.
    """
    if all(type(value.data) in NUMBERS for value in values):
        return Aligned([value.data for value in values])
    figures = figures_of(values)
    measured = [(value, figure) for value, figure in zip(values, figures, strict=True) if unit_of(figure)]
    if not measured:
        return Aligned([exact(figure) for figure in figures])
    units = [unit for figure in figures if (unit := unit_of(figure))]
    for (value, _), unit in zip(measured, units, strict=True):
        if unit.kind != units[0].kind:
            raise two_kinds(measured[0][0], units[0], value, unit)
    unit = COUNT if units[0].kind == COUNT.kind else min(units, key=lambda unit: unit.size)
    notations = {figure.notation for _, figure in measured if type(figure) is Formatted}
    notation = notation_of_result(notations if all(map(unit.equals, units)) else [*notations, "written"])
    numbers = []
    for value, figure in zip(values, figures, strict=True):
        number, own = exact(figure), unit_of(figure)
        if number and own is None:
            _refuse_doubtful_unit(value, measured[0][0], unit, notation, may_be_margin)
            refuse_other_unit(value, unit)
            if notation == "bare" and not is_limit:
                refuse_unit_from_elsewhere(value, measured[0][0], unit)
        numbers.append(converted(number, own, unit) if own else number)
    return Aligned(numbers, None if unit is COUNT else unit, notation)


def shown_with_unit(value: Value, unit: Unit | None) -> str:
    """How an error message shows a quantity."""
    data = value.data
    if type(data) is str:
        return data.strip()
    if unit is None or (type(data) is Formatted and data.shows_unit and data.text):
        return describe(data)
    if type(data) is Fraction or (type(data) is Formatted and not data.text):
        return f"{describe(data)} in '{unit.name}'"
    return with_unit(describe(data), unit)


def two_kinds(first: Value, first_unit: Unit, second: Value, second_unit: Unit) -> EvicardError:
    message = f"{shown_with_unit(first, first_unit)} and {shown_with_unit(second, second_unit)} "
    message += "have units that do not convert to each other"
    fix = "use values of one kind, or spell their units alike; where(...) leaves the others out"
    return error_citing("type", message, sources_of((first, second)), fix)


def _refuse_doubtful_unit(bare: Value, other: Value, unit: Unit, notation: Notation, may_be_margin: bool) -> None:
    """A bare number takes the unit that the definition gave the other side. A receipt's text may change its unit."""
    number = exact(bare.data)
    sources, beside = sources_of((bare, other)), shown_with_unit(other, unit_of(other.data))
    if unit.kind == PERCENT.kind and notation == "multiple":
        message = f"{beside} is a multiple of a percentage, and {describe(bare.data)} may be a count or a percentage"
        fix = "for a share of a count write n * (p / quantity(100, '%')); for a percentage, quantity(x, '%')"
        raise error_citing("type", message, sources, fix)
    if unit.kind == PERCENT.kind:
        is_margin = may_be_margin and not bare.sources and abs(number) < 1
        if abs(number) <= 1 and not is_margin:
            message = f"{describe(bare.data)} beside {beside} may be a fraction or a percentage"
            fix = "write percent(x, 1) if it is a fraction of 1, or quantity(x, '%') if it is a percentage"
            raise error_citing("type", message, sources, fix)
    elif notation in ("written", "multiple") and not _is_only_unit_of_its_kind(unit):
        message = f"{describe(bare.data)} has no unit, but {beside} has one"
        raise error_citing("type", message, sources, "name its unit with quantity(x, 'UNIT')")


def _is_only_unit_of_its_kind(unit: Unit) -> bool:
    return unit.kind in (FACTOR.kind, COUNT.kind) or unit.name in tuple(CURRENCIES)


def labelled(value: Value, unit: Unit) -> Figure:
    """The figure that a reader sees where `unit` is written after `value`. Its text stays as it is."""
    figure = figure_of(value)
    if figure is None:
        return None
    if unit_of(figure) is None:
        refuse_other_unit(value, leading_unit(unit) if is_rate(unit) is False else unit)
    if not isinstance(figure, Formatted):
        return bare_quantity(figure, unit)
    own = figure.unit
    if own and (fix := fix_for_label(own, unit, shows_unit=figure.shows_unit)):
        message = f"{where_from(value)} is {shown_with_unit(value, own)}, but is labelled '{unit.name}'"
        raise error_citing("type", message, value.sources, fix)
    if own and (figure.shows_unit or (own.is_known and not unit.is_known)):
        return figure
    return bare_quantity(figure, unit)


def fix_for_label(own: Unit, label: Unit, *, shows_unit: bool = False) -> str | None:
    """None if a figure in `own` may stand beside `label`. Seconds may be labelled `s/op`, but not `ns/op` or `op/s`."""
    if not shows_unit and {is_rate(own), is_rate(label)} == {True, False}:
        return "a time is no rate: remove the label, or compute the one from the other"
    if own.kind != label.kind and not shows_unit and not is_rate(own):
        own, label = leading_unit(own), leading_unit(label)
    if own.kind == label.kind and own.size != label.size:
        return f"write convert(x, '{label.name}'), which shows its own unit, and remove the label"
    return None


def joined(before: str, value: Value, after: str) -> Formatted | str:
    """A formatted number between two texts. If those are just its unit, the result keeps the exact number.

    As plain text, `{{ round(x, 1) }} ms` would be compared without the digits that rounding hid.
    """
    figure: Formatted = value.data
    text = before + text_of(value) + after
    name = after.strip()
    is_price = len(before) == 1 and before in CURRENCIES
    if (before and not is_price) or not (UNIT.fullmatch(name) if name else is_price):
        return text
    if figure.unit and figure.shows_unit:
        if before or not name.startswith(("/", "per ")):
            return text
        unit = unit_named(f"{figure.unit.name} {name}".replace(" /", "/"))
        return replace(figure, text=text, unit=unit, notation="display")
    unit = unit_named(before + name)
    labelled(value, unit)  # Refuses seconds that are followed by `ms`.
    return replace(figure, text=text, unit=unit, notation="named")
