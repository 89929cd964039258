"""The unit that a receipt's key names, as `p95_ms` does. It can stop a run, but never converts a number."""

import re
from functools import lru_cache

from evicard.values.model import Value
from evicard.values.units import Unit, unit_named

_WORD = re.compile(r"[KMGT]i?B|[A-Z]+(?![a-z])|[A-Z]?[a-zµμ]+\d*|[가-힣]+|\d+")
_DIVISOR = re.compile(r"(?:(?<![A-Za-z])per|Per|PER)(?![a-z])|~1")
"""What follows is no unit of the number, as in `ms_per_mb`. A pointer writes a slash as `~1`."""
_UNIT = re.compile(
    r"[mnµμ]s|[mnuµμ]?secs?|(?:milli|micro|nano)?seconds|millis|minutes|mins|hours|hrs|days|(?:밀리)?초"
    r"|[kmgt]i?b|(?:kilo|mega|giga)?bytes|바이트"
)
"""Not every spelling of a unit: as a key, `min` is a minimum and `day` a date."""
_ONLY_AS_SUFFIX = ("s", "us")


def units_in_keys(value: Value, kind: str) -> list[Unit]:
    """For each place that `value` was read from, the unit of this kind that its innermost such key names."""
    found = (_unit_in_pointer(source.pointer, kind) for source in value.sources)
    return [unit for unit in found if unit]


def _unit_in_pointer(pointer: str, kind: str) -> Unit | None:
    for key in reversed(pointer.split("/")):
        if not key.isdecimal() and (unit := _unit_in_key(key, kind)):
            return unit
    return None


@lru_cache(maxsize=512)
def _unit_in_key(key: str, kind: str) -> Unit | None:
    words = [word.lower() for word in _WORD.findall(_DIVISOR.split(key)[0])]
    for place, word in reversed(list(enumerate(words))):
        is_suffix = 0 < place == len(words) - 1
        is_amount = place > 0 and words[place - 1].isdecimal()  # As in `last_7_days`.
        if not is_amount and (_UNIT.fullmatch(word) or (is_suffix and word in _ONLY_AS_SUFFIX)):
            unit = unit_named(word)
            if unit.kind == kind:
                return unit
    return None
