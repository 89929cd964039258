"""The order of values: numbers by size, times as instants, other text naturally. A doubtful order is an error."""

import re
from datetime import datetime
from itertools import pairwise
from typing import Any

from evicard.base.files import natural_sort_key
from evicard.values.model import Value, sources_of
from evicard.values.operands import error_citing, number_of, wrong_type

# Python alone would read the name 2026-01-01_10-15 as ten o'clock, fifteen hours west.
_TIME = re.compile(r"\d{4}-\d\d-\d\d(?:\s*$|[Tt ]\d\d(?::?\d\d|$))")
_VERSION = re.compile(r"\d+\.\d+\.\d")
_QUANTITY = re.compile(
    r"\s*[$€£₩]?(?P<number>[-+]?[0-9][0-9,]*(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)\s*"
    r"(?P<unit>%|[nµum]?s|sec|min|[mhx]|[kKMGTB]i?[Bb]?|)\s*"
)


def instant(text: str) -> datetime | None:
    """An ISO 8601 date or time, or None for other text."""
    try:
        return datetime.fromisoformat(text.strip().upper()) if _TIME.match(text) else None
    except ValueError:
        return None


def sort_keys(values: list[Value]) -> list[Any]:
    """A key for each value. Texts are ordered as times if all of them are times; any other mix must be numbers."""
    if not all(type(value.data) is str for value in values):
        return [number_of(value) for value in values]
    moments = [instant(value.data) for value in values]
    if not all(moments):
        _refuse_misordered_quantities(values)
        return [natural_sort_key(value.data) for value in values]
    if len({moment.tzinfo is None for moment in moments if moment}) > 1:
        message = "a time with an offset cannot be compared with one that has none"
        raise error_citing("type", message, sources_of(values), "write every time with its offset")
    return moments


def _refuse_misordered_quantities(texts: list[Value]) -> None:
    """Raises where texts hold figures that would sort wrongly: 95.5% before 95.25%, or 9 s before 10 ms."""
    if any(_VERSION.match(text.data) for text in texts):
        return  # Among versions, 3.10 does come after 3.9.
    ordered = sorted(texts, key=lambda text: natural_sort_key(text.data))
    quantities = [(found, text) for text in ordered if (found := _QUANTITY.fullmatch(text.data))]
    for (first, _), (second, text) in pairwise(quantities):
        earlier, later = (float(found["number"].replace(",", "")) for found in (first, second))
        if earlier > later or first["unit"] != second["unit"]:
            raise wrong_type(text, "a number", "match(x, '([0-9.]+)') reads a number out of text")
