"""A card's header and blocks as the evidence file stores them, and back, so that a reader can draw the card again.

A text that shows a value is stored as that value's index, so no value stands in the file twice. The form may change
with each drawing revision: it is read only for the current one.
"""

from collections.abc import Sequence
from decimal import Decimal
from functools import partial
from typing import Any, Literal

import msgspec
from msgspec import Struct

from evicard.evidence.card import Block, Card, CardText, Point, Series, value_of
from evicard.evidence.description import DRAWN_HEADER
from evicard.evidence.languages import recorded_language
from evicard.evidence.statement import Claim, Predicate
from evicard.values.model import Formatted, Interval, Kind, Number
from evicard.values.units import unit_named

HIDDEN_DIGITS = Decimal("NaN")
"""Stands for the exact number behind a formatted one, such as `round(x, 2)`, which only the receipts hold."""


class _Content(Struct):
    header: dict[str, CardText]
    blocks: list[Block]


class _StoredText(Struct, forbid_unknown_fields=True):
    value: int | None = None
    text: str = ""
    type: Literal["number", "formatted", "gap"] | None = None
    verdict: Kind | None = None
    shows_unit: bool = False


class _StoredSeries(Struct, forbid_unknown_fields=True):
    x: str
    y: str
    summary: str
    offset: int | None
    zone: str
    x_unit: str = ""
    y_unit: str = ""
    x_ranges: str = ""
    y_ranges: str = ""


def stored_content(card: Card) -> dict[str, Any]:
    """The card's drawn parts as JSON types."""
    header = {key: card.header[key] for key in DRAWN_HEADER if key in card.header}
    content: dict[str, Any] = msgspec.to_builtins(_Content(header, card.blocks), enc_hook=_store)
    return content


def _store(part: CardText | Series) -> object:
    if isinstance(part, Series):
        # As text, because JSON with indentation would give every coordinate a line.
        x = " ".join(repr(point.x) for point in part.points)
        y = " ".join("GAP" if point.y is None else repr(point.y) for point in part.points)
        units = {key: unit.name for key, unit in (("x_unit", part.x_unit), ("y_unit", part.y_unit)) if unit}
        ranges = {
            "x_ranges": _store_ranges([point.x_range for point in part.points]),
            "y_ranges": _store_ranges([point.y_range for point in part.points]),
        }
        optional = units | {key: text for key, text in ranges.items() if text}
        return {"x": x, "y": y, "summary": part.summary, "offset": part.offset, "zone": part.zone, **optional}
    if part.claim is None and not (part.gap or part.kind):
        return part.text
    stored: dict[str, object] = {"text": part.text} if part.claim is None else {"value": part.claim}
    if part.gap:
        stored["type"] = "gap"
    elif part.number is not None:
        stored["type"] = "number" if _spells_its_number(part) else "formatted"
    if part.shows_unit:
        stored["shows_unit"] = True
    if part.kind:
        stored["verdict"] = part.kind
    return stored


def _store_ranges(ranges: list[tuple[float, float] | None]) -> str:
    """Such as `1.5:2.5 - 3.0:4.0`, with a dash for a point that has no interval. Empty if none has one."""
    return " ".join(f"{ends[0]!r}:{ends[1]!r}" if ends else "-" for ends in ranges) if any(ranges) else ""


def _restore_ranges(stored: str, count: int) -> list[tuple[float, float] | None]:
    pairs = [word.partition(":") for word in stored.split()]
    return [(float(low), float(high)) if high else None for low, _, high in pairs] or [None] * count


def _spells_its_number(text: CardText) -> bool:
    """Asked of the value's type before its digits, so that the answer does not tell whether rounding changed it."""
    data = value_of(text).data
    if type(data) is Formatted and not data.is_rounded:
        data = data.exact
    return isinstance(data, int | Decimal) and str(data) == text.text


def restored_card(predicate: Predicate, content: dict[str, Any], exact: dict[int, Number]) -> Card:
    """The card that `content` stores. `exact` has the numbers behind formatted values, by index, where they are known.

    Raises `msgspec.ValidationError` if `content` is not what `stored_content` writes.
    """
    restored = msgspec.convert(content, _Content, dec_hook=partial(_restore, predicate.values, exact))
    return Card(
        name=predicate.card,
        header=restored.header,
        blocks=restored.blocks,
        claims=predicate.values,
        named={},
        verdict_words=predicate.verdict_words,
        point_in_time=predicate.point_in_time,
        correction=predicate.correction,
        language=recorded_language(predicate),
    )


def _restore(claims: Sequence[Claim], exact: dict[int, Number], kind: type, stored: Any) -> CardText | Series:
    if kind is Series:
        return _restore_series(msgspec.convert(stored, _StoredSeries))
    if isinstance(stored, str):
        return CardText(stored)
    parts = msgspec.convert(stored, _StoredText)
    if parts.value is None:
        text = CardText(parts.text)
    elif 0 <= parts.value < len(claims):
        text = CardText(claims[parts.value].text, parts.value)
        if (unit := claims[parts.value].unit) is not None:
            text.unit, text.shows_unit = unit_named(unit), parts.shows_unit
    else:
        raise ValueError(f"there is no value {parts.value}")
    text.kind, text.gap = parts.verdict, parts.type == "gap"
    if parts.type == "number":
        text.number = int(text.text) if text.text.lstrip("-").isdigit() else Decimal(text.text)
    elif parts.type == "formatted" and parts.value is not None:
        text.number = exact.get(parts.value, HIDDEN_DIGITS)
        for uncertainty in claims[parts.value].intervals:
            text.interval = Interval(HIDDEN_DIGITS, HIDDEN_DIGITS, uncertainty, "±" in text.text)
    return text


def _restore_series(stored: _StoredSeries) -> Series:
    xs = stored.x.split()
    ranges = _restore_ranges(stored.x_ranges, len(xs)), _restore_ranges(stored.y_ranges, len(xs))
    rows = zip(xs, stored.y.split(), *ranges, strict=True)
    points = [Point(float(x), None if y == "GAP" else float(y), x_range, y_range) for x, y, x_range, y_range in rows]
    series = Series(points, stored.summary, stored.offset, stored.zone)
    series.x_unit, series.y_unit = (unit_named(name) if name else None for name in (stored.x_unit, stored.y_unit))
    return series
