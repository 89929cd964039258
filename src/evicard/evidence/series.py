"""An item's `x` and `y` as points, for any block that draws a chart. No point is left out here."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from fractions import Fraction

from msgspec import Struct

from evicard.base.findings import UsageError
from evicard.base.text import plural
from evicard.evidence.card import Item, Point, Series, value_of
from evicard.evidence.recorder import ClaimRecorder
from evicard.values.model import Formatted, Number, Value, sources_of
from evicard.values.operands import error_citing, list_of, number_of, text_of, wrong_type
from evicard.values.ordering import sort_keys
from evicard.values.rounding import rounded

_LARGEST = 1e150
"""Beyond this size, or under its inverse, the arithmetic of an axis would overflow a float."""
_FRACTION_DIGITS = 6


class Samples(Struct):
    """All that an item's `x` and `y` give, in the order of their lists."""

    xs: list[Value]
    ys: list[Value]
    points: list[Point]
    first_time: datetime | None
    """The first x, where the x are times."""


def read_samples(item: Item) -> Samples:
    if not (item.x and item.y):
        raise UsageError("definition", "a series needs both x and y", fix='add x = "{{ map(rows, it.step) }}"')
    whole_x, whole_y = value_of(item.x), value_of(item.y)
    xs, ys = list_of(whole_x), list_of(whole_y)
    if xs is None or ys is None:
        return Samples([], [], [], None)
    if len(xs) != len(ys):
        message = f"x has {plural(len(xs), 'element')}, but y has {len(ys)}"
        raise error_citing("type", message, sources_of((whole_x, whole_y)), "take both from the same list")
    positions, first_time = _positions(xs)
    return Samples(xs, ys, [Point(x, _coordinate(y)) for x, y in zip(positions, ys, strict=True)], first_time)


def publish_series(
    item: Item,
    samples: Samples,
    drawn: Sequence[int],
    id: str,
    label: str | None,
    expressions: dict[str, str],
    recorder: ClaimRecorder,
) -> Series:
    """Gives `item` a series of the samples whose indexes are `drawn`, and lists those as the claims `x` and `y`."""
    for key, elements in (("x", samples.xs), ("y", samples.ys)):
        listed = Value(", ".join(_text(elements[at]) for at in drawn), value_of(getattr(item, key)).sources)
        setattr(item, key, recorder.record(listed, f"{id}.{key}", expressions[key], label))
    series = item.series = Series([samples.points[at] for at in drawn], _summary(samples, drawn))
    if first := samples.first_time:
        series.offset = int((first.utcoffset() or timedelta()).total_seconds())
        series.zone = first.isoformat(timespec="seconds")[len("2026-08-12T09:41:00") :]
    series.hides_x = any(_hides_digits(samples.xs[at]) for at in drawn)
    series.hides_y = any(_hides_digits(samples.ys[at]) for at in drawn)
    return series


def _hides_digits(value: Value) -> bool:
    return type(value.data) in (Formatted, Fraction)


def _text(value: Value) -> str:
    return rounded(value.data, _FRACTION_DIGITS).text if type(value.data) is Fraction else text_of(value)


def _coordinate(value: Value) -> float | None:
    number = number_of(value)
    if number and not 1 / _LARGEST < _magnitude(number) < _LARGEST:
        raise wrong_type(value, "a number of a size that can be drawn")
    return None if number is None else float(number)


def _magnitude(number: Number) -> float:
    try:
        return abs(float(number))
    except OverflowError:
        return _LARGEST


def _positions(xs: list[Value]) -> tuple[list[float], datetime | None]:
    """Each x as a float, and the first time if they are times."""
    if xs and all(type(x.data) is str for x in xs):
        times = sort_keys(xs)
        if isinstance(times[0], str):
            raise wrong_type(xs[0], "one of a list of numbers or of ISO 8601 times")
        for x, time in zip(xs, times, strict=True):
            if time.year in (1, 9999):  # What programs write for a time that was never set.
                raise wrong_type(x, "a time that can be drawn", "leave it out with where(...)")
        return [(time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp() for time in times], times[0]
    numbers = [_coordinate(x) for x in xs]
    if None in numbers:
        raise wrong_type(xs[numbers.index(None)], "a position", "leave it out with where(rows, known(it.step))")
    return [number for number in numbers if number is not None], None


def _summary(samples: Samples, drawn: Sequence[int]) -> str:
    """The first, last, lowest and highest point, in words."""
    heights = {at: y for at in drawn if (y := samples.points[at].y) is not None}
    if not heights:
        return "no points"
    known = list(heights)
    landmarks = {
        "from": known[0],
        "to": known[-1],
        "lowest": min(known, key=heights.__getitem__),
        "highest": max(known, key=heights.__getitem__),
    }
    parts = [f"{word} {_text(samples.ys[at])} at {_text(samples.xs[at])}" for word, at in landmarks.items()]
    if len(known) < len(drawn):
        parts.append("with a GAP")
    return ", ".join(parts)
