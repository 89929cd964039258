"""Where bars start and end. Each is to scale from zero; those with no `max` of their own share a scale by unit."""

from collections.abc import Sequence
from fractions import Fraction

from msgspec import Struct

from evicard.evidence.card import Item, Piece


class Bar(Struct):
    item: Item
    zero: float
    start: float
    length: float
    limits: list[tuple[str, Piece, float | None]]
    """Each limit's sign, text and x."""


def _numbers(item: Item) -> list[Fraction]:
    pieces = (item.value, item.max, item.at_least, item.at_most)
    return [Fraction(piece.number) for piece in pieces if piece and piece.number is not None]


def _scale_of(item: Item) -> object:
    percentage = bool(item.value and item.value.text.endswith("%"))
    return (item.max.number,) if item.max and not item.max.gap else "%" if percentage else str(item.unit)


def bars(items: Sequence[Item], width: float) -> list[Bar]:
    spans: dict[object, list[Fraction]] = {"%": [Fraction(0), Fraction(100)]}
    for item in items:
        spans.setdefault(_scale_of(item), [Fraction(0)]).extend(_numbers(item))
    ends = {scale: (min(numbers), max(numbers)) for scale, numbers in spans.items()}
    return [_bar(item, *ends[_scale_of(item)], width) for item in items]


def _bar(item: Item, low: Fraction, high: Fraction, width: float) -> Bar:
    def x_of(piece: Piece | None) -> float | None:
        if piece is None or piece.number is None:
            return None
        return round(float((Fraction(piece.number) - low) / (high - low or 1)) * width, 1)

    zero = x_of(Piece("", number=0)) or 0
    end = x_of(item.value)
    start, length = (zero, 0.0) if end is None else (min(zero, end), abs(end - zero))
    if item.value and item.value.number and length < 1:
        start, length = min(start, width - 1), 1  # What is not zero is never drawn as nothing.
    limits = [(sign, limit, x_of(limit)) for sign, limit in (("≥", item.at_least), ("≤", item.at_most)) if limit]
    return Bar(item, zero, start, length, limits)
