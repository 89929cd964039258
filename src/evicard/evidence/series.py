"""The points of a line. A long series is thinned without losing a peak, and no line is ever drawn across a GAP."""

from datetime import UTC, datetime, timedelta
from fractions import Fraction
from itertools import groupby

from evicard.base.findings import UsageError
from evicard.base.text import plural
from evicard.evidence.card import CardText, Item, Point, Series
from evicard.evidence.ledger import ClaimRecorder, value_of
from evicard.values.model import Number, Value, sources_of
from evicard.values.operands import error_citing, list_of, number_of, text_of, wrong_type
from evicard.values.ordering import sort_keys
from evicard.values.rounding import rounded

_BUCKETS = 200
_LARGEST = 1e150


def settle(item: Item, id: str, label: str | None, expressions: dict[str, str], ledger: ClaimRecorder) -> None:
    """Lists the points that will be drawn as the item's `x` and `y`."""
    if not (item.x and item.y):
        raise UsageError("definition", "a series needs both x and y", fix='add x = "{{ map(rows, it.step) }}"')
    across, up = value_of(item.x), value_of(item.y)
    xs, ys = list_of(across), list_of(up)
    if xs is None or ys is None:
        xs = ys = []
    if len(xs) != len(ys):
        message = f"x has {plural(len(xs), 'element')}, but y has {len(ys)}"
        raise error_citing("type", message, sources_of((across, up)), "take both from the same list")
    positions, first = _positions(xs)
    points = [Point(x, _float(y)) for x, y in zip(positions, ys, strict=True)]
    kept = _thinned(sorted(range(len(points)), key=positions.__getitem__), points)
    for key, whole, elements in (("x", across, xs), ("y", up, ys)):
        listed = Value(", ".join(_text(elements[at]) for at in kept), whole.sources)
        setattr(item, key, ledger.enter(listed, f"{id}.{key}", expressions[key], label))
    offset = None if first is None else int((first.utcoffset() or timedelta()).total_seconds())
    zone = first.isoformat(timespec="seconds")[19:] if first else ""
    item.series = Series([points[at] for at in kept], offset, _summary(kept, points, xs, ys), zone)
    if item.value is None and all(points[at].y is None for at in kept):
        item.value = CardText("GAP", gap=True)  # The legend must not promise a line that is not there.


def _float(value: Value) -> float | None:
    number = number_of(value)
    if number and not 1 / _LARGEST < _size(number) < _LARGEST:
        raise wrong_type(value, "a number of a size that can be drawn")
    return None if number is None else float(number)


def _size(number: Number) -> float:
    try:
        return abs(float(number))
    except OverflowError:
        return _LARGEST


def _text(value: Value) -> str:
    return rounded(value.data, 6).text if type(value.data) is Fraction else text_of(value)


def _positions(xs: list[Value]) -> tuple[list[float], datetime | None]:
    """With times, the first of them too."""
    if xs and all(type(x.data) is str for x in xs):
        moments = sort_keys(xs)
        if isinstance(moments[0], str):
            raise wrong_type(xs[0], "one of a list of numbers or of ISO 8601 times")
        for x, moment in zip(xs, moments, strict=True):
            if moment.year in (1, 9999):  # What programs write for a time that was never set.
                raise wrong_type(x, "a time that can be drawn", "leave it out with where(...)")
        return [(at if at.tzinfo else at.replace(tzinfo=UTC)).timestamp() for at in moments], moments[0]
    numbers = [_float(x) for x in xs]
    if None in numbers:
        raise wrong_type(xs[numbers.index(None)], "a position", "leave it out with where(rows, known(it.step))")
    return [number for number in numbers if number is not None], None


def _thinned(order: list[int], points: list[Point]) -> list[int]:
    if len(order) <= 4 * _BUCKETS:
        return order
    start = points[order[0]].x
    span = points[order[-1]].x - start or 1
    buckets = groupby(order, lambda at: int((points[at].x - start) / span * _BUCKETS))
    return [at for _, bucket in buckets for at in _essentials(list(bucket), points)]


def _essentials(bucket: list[int], points: list[Point]) -> list[int]:
    """A narrow stretch's ends, lowest and highest, and a GAP between any two of those that had one between them."""
    known = [place for place, at in enumerate(bucket) if points[at].y is not None]
    peaks = [pick(known, key=lambda place: points[bucket[place]].y or 0) for pick in (min, max) if known]
    kept, before = [], -1
    for place in sorted({0, len(bucket) - 1, *peaks}):
        gaps = [at for at in bucket[before + 1 : place] if points[at].y is None]
        kept += [*gaps[:1], bucket[place]]
        before = place
    return kept


def _summary(kept: list[int], points: list[Point], xs: list[Value], ys: list[Value]) -> str:
    known = [at for at in kept if points[at].y is not None]
    if not known:
        return "no points"
    low, high = (pick(known, key=lambda at: points[at].y or 0) for pick in (min, max))
    places = {"from": known[0], "to": known[-1], "lowest": low, "highest": high}
    gaps = ", with a GAP" if len(known) < len(kept) else ""
    return ", ".join(f"{word} {_text(ys[at])} at {_text(xs[at])}" for word, at in places.items()) + gaps
