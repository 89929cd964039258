"""An item's `x` and `y` as points, for any block that draws a chart. Only a table's total is left out here."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from evicard.base.findings import UsageError
from evicard.base.language import Language
from evicard.base.text import plural
from evicard.evidence.card import Item, Point, Series, value_of
from evicard.evidence.recorder import ClaimRecorder
from evicard.values.arithmetic import NUMBERS
from evicard.values.estimates import ends_of, parts_of, rounded_estimate
from evicard.values.figures import read_figure
from evicard.values.guards import Guards
from evicard.values.key_units import refuse_other_unit
from evicard.values.model import Formatted, Number, Value, exact, interval_of, sources_of
from evicard.values.operands import error_citing, list_of, text_of, wrong_type
from evicard.values.quantities import align, converted, figures_of, labelled, with_unit
from evicard.values.rounding import rounded
from evicard.values.times import read_times
from evicard.values.totals import without_totals
from evicard.values.units import COUNT, Unit, unit_named

_LARGEST = 1e150
"""Beyond this size, or under its inverse, the arithmetic of an axis would overflow a float."""
_FRACTION_DIGITS = 6
_WIDTH_DIGITS = 3
_LEAST_PLAIN_TIME = 0.01


class Samples(Struct):
    """All that an item's `x` and `y` give, in the order of their lists."""

    xs: list[Value]
    ys: list[Value]
    points: list[Point]
    first_time: datetime | None
    """The first x, where the x are times."""
    x_unit: Unit | None = None
    y_unit: Unit | None = None
    omitted: int = 0
    """How many were left out for a GAP."""


def read_samples(item: Item, *, omit_gaps: bool = False) -> Samples:
    """Without `omit_gaps`, a GAP in `y` gives a point with no height, and one in `x` is an error."""
    if not (item.x and item.y):
        raise UsageError("definition", "a series needs both x and y", fix='add x = "{{ map(rows, it.step) }}"')
    whole_x, whole_y = value_of(item.x), value_of(item.y)
    xs, ys = ([whole_x], [whole_y]) if item.is_point else (list_of(whole_x), list_of(whole_y))
    if xs is None or ys is None:
        return Samples([], [], [], None)
    xs, ys = without_totals(xs), without_totals(ys)
    if len(xs) != len(ys):
        message = f"x has {plural(len(xs), 'element')}, but y has {len(ys)}"
        raise error_citing("type", message, sources_of((whole_x, whole_y)), "take both from the same list")
    given = len(xs)
    if omit_gaps:
        known = [at for at in range(given) if xs[at].data is not None and ys[at].data is not None]
        xs, ys = [xs[at] for at in known], [ys[at] for at in known]
    xs, ys = [*map(_listable, xs)], [*map(_listable, ys)]
    (x_figures, x_estimates), (y_figures, y_estimates) = _taken_apart(xs), _taken_apart(ys)
    positions, first_time, x_unit = _positions(x_figures)
    heights, y_unit = coordinates(y_figures, stated_unit(item))
    x_ranges, y_ranges = _ranges(positions[len(xs) :], x_estimates), _ranges(heights[len(ys) :], y_estimates)
    points = [Point(positions[at], heights[at], x_ranges.get(at), y_ranges.get(at)) for at in range(len(xs))]
    return Samples(xs, ys, points, first_time, x_unit, y_unit, given - len(xs))


def _listable(value: Value) -> Value:
    """An inexact estimate gets enough digits to give the width of its interval to about a percent."""
    if not (interval := interval_of(value.data)) or value.data.text:
        return value
    width = Decimal(float(Fraction(interval.high) - Fraction(interval.low)))
    digits = max(0, _WIDTH_DIGITS - 1 - width.adjusted()) if width else _FRACTION_DIGITS
    return replace(value, data=rounded_estimate(value.data, digits, Guards()))


def _taken_apart(values: list[Value]) -> tuple[list[Value], list[int]]:
    """The values as plain figures, followed by the low and high end of each estimate; and where the estimates are."""
    places = [at for at, value in enumerate(values) if interval_of(value.data)]
    figures = values.copy()
    for at in places:
        figures[at] = parts_of(values[at]).part("value")
        figures += ends_of(values[at])
    return figures, places


def _ranges(ends: Sequence[float | None], places: list[int]) -> dict[int, tuple[float, float]]:
    known = [end for end in ends if end is not None]
    return dict(zip(places, zip(known[::2], known[1::2], strict=True), strict=True))


def is_one_point(item: Item) -> bool:
    """Whether an item's `x` and `y` are single values."""
    return not any(isinstance(value_of(text).data, list | dict) for text in (item.x, item.y) if text)


def stated_unit(item: Item) -> Unit | None:
    return unit_named(item.unit.text) if item.unit and item.unit.text.strip() else None


def publish_series(
    item: Item,
    samples: Samples,
    drawn: Sequence[int],
    id: str,
    label: str | None,
    expressions: dict[str, str],
    recorder: ClaimRecorder,
    summarize: Callable[[Samples, Sequence[int], Language], str] | None = None,
) -> Series:
    """Gives `item` a series of the samples whose indexes are `drawn`, and lists those as the claims `x` and `y`."""
    for key, elements in (("x", samples.xs), ("y", samples.ys)):
        whole = value_of(getattr(item, key))
        listed = _text(_listable(whole)) if item.is_point else ", ".join(_text(elements[at]) for at in drawn)
        like = elements[0].unit_sources if elements else ()
        text = recorder.record(Value(listed, whole.sources, measured_like=like), f"{id}.{key}", expressions[key], label)
        recorder.note_intervals(text, [elements[at] for at in drawn])
        setattr(item, key, text)
    language = recorder.scope.language
    if item.is_point:
        summary = language.say("point", x=str(item.x), y=str(item.y))
    else:
        summary = (summarize or _line_summary)(samples, drawn, language)
    series = item.series = Series([samples.points[at] for at in drawn], summary)
    if first := samples.first_time:
        series.offset = int((first.utcoffset() or timedelta()).total_seconds())
        series.zone = first.isoformat(timespec="seconds")[len("2026-08-12T09:41:00") :]
    series.x_unit, series.y_unit = samples.x_unit, samples.y_unit
    series.hides_x = any(_hides_digits(samples.xs[at]) for at in drawn)
    series.hides_y = any(_hides_digits(samples.ys[at]) for at in drawn)
    return series


def share_axes(items: Sequence[Item], *, has_legend: bool = True) -> None:
    """Brings the series of one chart to one unit for each axis, and leaves them the units that the axes must name."""
    drawn = [(item, item.series) for item in items if item.series and item.series.points]
    x_unit = _common_unit([series.x_unit for _, series in drawn], "x")
    with_heights = [series for _, series in drawn if any(point.y is not None for point in series.points)]
    y_unit = _common_unit([series.y_unit for series in with_heights], "y")
    stated = [stated_unit(item) for item, _ in drawn]
    legend_says_it = has_legend and y_unit and all(unit and unit.equals(y_unit) for unit in stated)
    for _, series in drawn:
        x_factor, y_factor = _factor(series.x_unit, x_unit), _factor(series.y_unit, y_unit)
        for point in series.points if x_factor != 1 or y_factor != 1 else ():
            point.move_x(partial(_times, factor=x_factor))
            point.move_y(partial(_times, factor=y_factor))
        series.x_unit, series.y_unit = x_unit, None if legend_says_it else y_unit


def fit_time_units(series: Sequence[Series], *, x: bool, y: bool) -> None:
    """On the axes named, draws times that are tiny in their unit in a smaller one: 10 µs, and not 0.00001 s."""
    points = [point for one in series for point in one.points]
    if x and (unit := _smaller_time_unit(series[0].x_unit, [at for point in points for at in point.xs])):
        for point in points:
            point.move_x(partial(_times, factor=_factor(series[0].x_unit, unit)))
        for one in series:
            one.x_unit = unit
    if y and (unit := _smaller_time_unit(series[0].y_unit, [at for point in points for at in point.ys])):
        for point in points:
            point.move_y(partial(_times, factor=_factor(series[0].y_unit, unit)))
        for one in series:
            one.y_unit = unit


def _smaller_time_unit(unit: Unit | None, coordinates: list[float]) -> Unit | None:
    """The largest unit in which the typical coordinate is at least one. None if `unit` reads well enough."""
    sizes = sorted(abs(coordinate) for coordinate in coordinates if coordinate)
    if not unit or unit.kind != "time" or not sizes or (typical := sizes[len(sizes) // 2]) >= _LEAST_PLAIN_TIME:
        return None
    smaller = [other for other in map(unit_named, ("s", "ms", "µs", "ns")) if other.size < unit.size]
    return next((other for other in smaller if typical * _factor(unit, other) >= 1), smaller[-1] if smaller else None)


def _common_unit(units: list[Unit | None], axis: str) -> Unit | None:
    """The smallest of `units`. None if some are absent or mere words; then no two known ones may differ."""
    known = [unit for unit in units if unit and unit.is_known]
    named = [unit for unit in units if unit]
    if named and len(named) == len(units) and len({unit.kind for unit in named}) == 1:
        return min(named, key=lambda unit: unit.size)
    if other := next((unit for unit in known if not unit.equals(known[0])), None):
        message = f"series in '{known[0].name}' and in '{other.name}' cannot share the {axis} axis"
        if other.kind == known[0].kind:
            message += " with a third that has no such unit"
        raise UsageError("definition", message, fix="give every series a unit of one kind, or use two blocks")
    return None


def _factor(source: Unit | None, target: Unit | None) -> Fraction:
    return source.size / target.size if source and target else Fraction(1)


def _times(coordinate: float, factor: Fraction) -> float:
    """By way of its decimal digits, so that 2.1 s is 2100 ms and not a hair more."""
    return float(Fraction(repr(coordinate)) * factor)


def _hides_digits(value: Value) -> bool:
    data = value.data
    return type(exact(data)) is Fraction or (type(data) is Formatted and data.is_rounded)


def _text(value: Value) -> str:
    data = value.data
    if type(data) is Fraction:
        return rounded(data, _FRACTION_DIGITS).text
    if type(data) is Formatted and not data.text:
        digits = rounded(data.exact, _FRACTION_DIGITS).text
        return with_unit(digits, data.unit) if data.unit and data.shows_unit else digits
    return text_of(value)


def coordinates(values: list[Value], label: Unit | None) -> tuple[list[float | None], Unit | None]:
    """The values as floats in one unit, and that unit. `label` is the unit of those that do not show their own."""
    if label and values and type(values[0].data) in NUMBERS:
        refuse_other_unit(values[0], label)
    if label and any(type(value.data) in (Formatted, str) for value in values):
        figures = figures_of(values)
        values = [Value(figure, value.sources, value.located) for figure, value in zip(figures, values, strict=True)]
        for value in values:
            if not (type(value.data) is Formatted and value.data.shows_unit):
                value.data = labelled(value, label)
    aligned = align([_as_shown(value) for value in values])
    floats = [_coordinate(number, value) for number, value in zip(aligned.numbers, values, strict=True)]
    return floats, aligned.unit or label


def _as_shown(value: Value) -> Value:
    """A rounded value as the number that its text gives. An axis would magnify the digits that rounding hid."""
    data = value.data
    if type(data) is not Formatted or not data.is_rounded or not data.exact or not (shown := read_figure(data.text)):
        return value
    number, unit = shown.exact, data.unit or COUNT
    if shown.unit:
        if shown.unit.kind != unit.kind:
            return value
        number = converted(number, shown.unit, unit)
    # Rounding at most doubles a number. Anything more is a receipt's own spelling, such as `1,500` for 1.5.
    if not Fraction(1, 2) <= Fraction(number) / Fraction(data.exact) <= 2:
        return value
    return replace(value, data=replace(data, exact=number))


def _coordinate(number: Number | None, value: Value) -> float | None:
    if number and not 1 / _LARGEST < _magnitude(number) < _LARGEST:
        raise wrong_type(value, "a number of a size that can be drawn")
    return None if number is None else float(number)


def _magnitude(number: Number) -> float:
    try:
        return abs(float(number))
    except OverflowError:
        return _LARGEST


def _positions(xs: list[Value]) -> tuple[list[float], datetime | None, Unit | None]:
    """Each x as a float, the first time if they are times, and their unit if they are quantities."""
    are_texts = xs and all(type(x.data) is str for x in xs)
    if are_texts and (times := read_times(xs)):
        for x, time in zip(xs, times, strict=True):
            if time.year in (1, 9999):  # What programs write for a time that was never set.
                raise wrong_type(x, "a time that can be drawn", "leave it out with where(...)")
        return [(time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp() for time in times], times[0], None
    if are_texts and (unread := next((x for x in xs if not read_figure(x.data)), None)):
        raise wrong_type(unread, "one of a list of numbers or of times", "time(x, FORMAT) reads any other date")
    numbers, unit = coordinates(xs, None)
    if None in numbers:
        raise wrong_type(xs[numbers.index(None)], "a position", "leave it out with where(rows, known(it.step))")
    return [number for number in numbers if number is not None], None, unit


def cloud_summary(samples: Samples, drawn: Sequence[int], language: Language) -> str:
    """Points that have no order, in words: how many, how far they reach, and the lowest and the highest."""
    heights = {at: y for at in drawn if (y := samples.points[at].y) is not None}
    if not heights:
        return language.say("no_points")
    left, right = (extreme(heights, key=lambda at: samples.points[at].x) for extreme in (min, max))
    parts = [language.say("x_extent", low=_text(samples.xs[left]), high=_text(samples.xs[right]))]
    for key, extreme in (("lowest_point", min), ("highest_point", max)):
        at = extreme(heights, key=heights.__getitem__)
        parts.append(language.say(key, x=_text(samples.xs[at]), y=_text(samples.ys[at])))
    return ", ".join(parts)


def _line_summary(samples: Samples, drawn: Sequence[int], language: Language) -> str:
    """The first, last, lowest and highest point, in words."""
    heights = {at: y for at in drawn if (y := samples.points[at].y) is not None}
    if not heights:
        return language.say("no_points")
    known = list(heights)
    landmarks = {
        "first_point": known[0],
        "last_point": known[-1],
        "lowest_point": min(known, key=heights.__getitem__),
        "highest_point": max(known, key=heights.__getitem__),
    }
    parts = [language.say(key, x=_text(samples.xs[at]), y=_text(samples.ys[at])) for key, at in landmarks.items()]
    if len(known) < len(drawn):
        parts.append(language.say("with_gap"))
    return ", ".join(parts)
