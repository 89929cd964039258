"""Where bars and shares start and end. Each is to scale from zero, and what is not zero is never drawn as nothing."""

import re
from collections.abc import Sequence
from fractions import Fraction

from msgspec import Struct

from evicard.base.findings import UsageError, excerpt
from evicard.evidence.card import CardText, Item

_DRESSED = re.compile(r"(%)$| (?:[nµm]?(s)|min|h|[kMGTP]?(B))$")
_SECONDS = {"ns": 1, "µs": 10**3, "μs": 10**3, "us": 10**3, "ms": 10**6, "s": 10**9, "min": 60 * 10**9}
_MULTIPLES: dict[str, tuple[str, Fraction]] = {
    **{unit: ("s", Fraction(size, 10**9)) for unit, size in (_SECONDS | {"h": 3600 * 10**9}).items()},
    **{unit: ("B", Fraction(1000**power)) for power, unit in enumerate(("B", "kB", "MB", "GB", "TB"))},
    **{unit: ("B", Fraction(1024**power)) for power, unit in enumerate(("KiB", "MiB", "GiB", "TiB"), 1)},
    "KB": ("B", Fraction(1000)),
}


class Bar(Struct):
    """Lengths in px from the left end of the track."""

    item: Item
    start: float
    length: float
    zero: float = 0
    track: float = 0
    """The length of the track, which a value or a limit beyond `max` overshoots."""
    limits: list[float] = []


def implied_unit(piece: CardText | None) -> str:
    """The unit of the exact number behind `percent`, `duration` and `bytes`."""
    if piece is None or piece.number is None or not (found := _DRESSED.search(piece.text)):
        return ""
    return found[1] or found[3] or "s"


def _quantity(item: Item) -> tuple[str, Fraction]:
    """What a bar measures and the size of its unit, so that 900 ms is shorter than 2 s."""
    unit = implied_unit(item.value) or (item.unit.text if item.unit else "")
    return _MULTIPLES.get(unit, (unit, Fraction(1)))


def _amount(item: Item, piece: CardText | None) -> Fraction | None:
    return None if piece is None or piece.number is None else Fraction(piece.number) * _quantity(item)[1]


def bars(items: Sequence[Item], width: float) -> list[Bar]:
    """Bars of one quantity and one `max` share a scale. Those with no `max` take the whole quantity's."""
    spans: dict[tuple[str, Fraction | None], list[Fraction]] = {("%", None): [Fraction(100)]}
    for item in items:
        amounts = [_amount(item, piece) for piece in (item.value, item.max, item.at_least, item.at_most)]
        for most in (None, amounts[1]):
            spans.setdefault((_quantity(item)[0], most), []).extend(one for one in amounts if one is not None)
    ends = {scale: (min([Fraction(), *amounts]), max([Fraction(), *amounts])) for scale, amounts in spans.items()}
    return [_bar(item, *ends[_quantity(item)[0], _amount(item, item.max)], width) for item in items]


def _bar(item: Item, low: Fraction, high: Fraction, width: float) -> Bar:
    def x_of(amount: Fraction) -> float:
        return round(float((amount - low) / (high - low or 1)) * width, 1)

    value, most = _amount(item, item.value) or Fraction(), _amount(item, item.max)
    zero, end = x_of(Fraction()), x_of(value)
    start, length = min(zero, end), round(abs(end - zero), 1)
    if value and length < 1:
        start, length = max(0, min(zero - (value < 0), width - 1)), 1
    limits = [_amount(item, limit) for limit in (item.at_least, item.at_most)]
    track = x_of(most) if most is not None and most > 0 else width
    return Bar(item, start, length, zero, track, [x_of(limit) for limit in limits if limit is not None])


def shares(items: Sequence[Item], width: float) -> list[Bar]:
    """The items' parts of one bar. With a GAP among them the whole is unknown, so none has a length."""
    amounts = [_share_of(item) for item in items]
    known = [amount for amount in amounts if amount is not None]
    if len(known) < len(amounts) or not (whole := sum(known)):
        return [Bar(item, 0, 0) for item in items]
    # One failure in ten thousand tests must still be seen. The room for that comes from the largest part.
    least = min(2, width / len(known) / len(known))
    lengths = [max(amount / whole * Fraction(width), Fraction(least)) if amount else Fraction() for amount in known]
    lengths[known.index(max(known))] -= sum(lengths) - Fraction(width)
    parts, start = [], Fraction()
    for item, length in zip(items, lengths, strict=True):
        parts.append(Bar(item, float(round(start, 1)), float(round(start + length, 1) - round(start, 1))))
        start += length
    return parts


def _share_of(item: Item) -> Fraction | None:
    amount = _amount(item, item.value)
    if item.value and (item.value.gap or (amount is not None and amount >= 0)):
        return amount
    found = excerpt(item.value.text) if item.value else "no value"
    raise UsageError("definition", f"the share '{item.label or ''}' has {found}", fix="give it a number from zero up")
