"""The fields of data of no known shape, each under the keys that lead to it."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from evicard.commands.new import harmless
from evicard.commands.new.rules import DraftRules
from evicard.values.functions.verdict_fields import VERDICT_KEYS
from evicard.values.times import instant

Keys = tuple[str, ...]

TIME_KEYS = ("finished_at", "decided_at", "completed_at", "created_at", "generated_at", "timestamp", "time", "date")
_MAX_DEPTH = 3
MAX_FIELDS = 400
"""How many fields of an object are looked at, so that a huge receipt is drafted quickly."""


def fields(data: dict[str, Any], skip: Callable[[Keys], bool] | None = None) -> dict[Keys, Any]:
    """`data` flattened: each scalar or list, under the keys that lead to it."""

    def walk(inner: dict[str, Any], keys: Keys) -> Iterator[tuple[Keys, Any]]:
        for key, value in inner.items():
            if skip and skip((*keys, key)):
                continue
            if not isinstance(value, dict):
                yield (*keys, key), value
            elif len(keys) + 1 < _MAX_DEPTH and not harmless.is_private_section(key):
                yield from walk(value, (*keys, key))

    return dict(islice(walk(data, ()), MAX_FIELDS))


def value_at(data: Any, keys: Keys) -> Any:
    """The value that `keys` lead to, or None if one of them is absent."""
    for key in keys:
        if data is None:
            return None
        if not isinstance(data, dict):
            return []  # This record has another shape. A list is never shown, so the field is left out.
        data = data.get(key)
    return data


def is_verdict(keys: Keys, values: list[Any], rules: DraftRules) -> bool:
    """Whether a field holds verdicts. Words such as PASS count under any key, booleans only under one such as `ok`."""
    has_verdict_key = keys[-1].lower() in VERDICT_KEYS
    has_boolean = any(str(data).lower() in ("true", "false") for data in values)  # A CSV has them as text.
    has_word = any(isinstance(data, str) and data.lower() not in ("true", "false") for data in values)
    return (has_word or (has_verdict_key and has_boolean)) and all(map(rules.verdict_kind, values))


def time_key(records: list[dict[str, Any]]) -> str | None:
    """The likeliest key that holds a date in every record."""
    for key in TIME_KEYS:
        texts = [record.get(key) for record in records]
        if all(isinstance(text, str) and instant(text) for text in texts) and records[-1][key].startswith(("19", "20")):
            return key
    return None
