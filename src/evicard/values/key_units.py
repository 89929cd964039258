"""The unit that a receipt's key names, as `p95_ms` does. It can stop a run, but never converts a number."""

import re
from collections.abc import Iterable
from functools import lru_cache

from evicard.base.patterns import lazy_pattern
from evicard.values.arithmetic import NUMBERS
from evicard.values.model import Source, Value, merged, sources_of
from evicard.values.operands import describe, error_citing
from evicard.values.units import Unit, unit_named

_KINDS = ("time", "size")
_LEAST_CONVERSION = 7
"""From weeks to days."""
_WORD = lazy_pattern(r"[KMGT]i?B|[A-Z]+(?![a-z])|[A-Z]?[a-zµμ]+\d*|[가-힣]+|\d+")
_DIVISOR = lazy_pattern(r"(?:(?<![A-Za-z])per|Per|PER)(?![a-z])|~1")
"""What follows is no unit of the number, as in `ms_per_mb`. A pointer writes a slash as `~1`."""
_UNIT = lazy_pattern(
    r"[mnµμ]s|[mnuµμ]?secs?|(?:milli|micro|nano)?seconds|millis|minutes|mins|hours|hrs|days|(?:밀리)?초"
    r"|[kmgt]i?b|(?:kilo|mega|giga)?bytes|바이트"
)
"""Not every spelling of a unit: as a key, `min` is a minimum and `day` a date."""
_ONLY_AS_SUFFIX = ("s", "us")


def unit_sources_after(sign: str, left: Value, right: Value) -> tuple[Source, ...]:
    """The places whose unit the result of an operator still has. A large typed factor may be a conversion by hand.

    Raises for a sum of two that have different units.
    """
    if sign in ("+", "-"):
        refuse_mixed_units((left, right))
        return merged(left.unit_sources, right.unit_sources)
    for factor in (left, right):
        is_typed = not factor.sources and type(factor.data) in NUMBERS
        if is_typed and not 1 / _LEAST_CONVERSION < abs(factor.data) < _LEAST_CONVERSION:
            return ()
    if sign == "*":
        return merged(left.unit_sources, right.unit_sources)
    is_ratio = names_unit(right)
    return left.unit_sources if sign in ("/", "//") and not is_ratio else ()


def refuse_other_unit(bare: Value, unit: Unit, *, called: str = "") -> None:
    """Raises where a bare number is about to be taken in `unit`, though its key names another of that kind."""
    if unit.kind not in _KINDS:
        return
    for named in _units_in_keys(bare.unit_sources, unit.kind):
        if not _may_mean(named, unit):
            message = (
                f"{called or describe(bare.data)} would be taken in '{unit.name}', but its key says '{named.name}'"
            )
            fix = f"name its unit: quantity(x, '{named.name}'), or quantity(x, '{unit.name}') if the key misleads"
            raise error_citing("type", message, bare.sources, fix)


def refuse_two_units(left: Value, right: Value) -> None:
    """Raises for two bare numbers such as `r.took_ms` and `r.limit_s`."""
    if left.sources and right.sources:
        for kind in _KINDS:
            for unit in _units_in_keys(right.unit_sources, kind):
                refuse_other_unit(left, unit)


def refuse_mixed_units(values: Iterable[Value]) -> None:
    """Raises where bare numbers are about to be added or ranked, though their keys name different units."""
    by_key = {
        value.unit_sources[0].pointer.rstrip("0123456789/").rpartition("/")[2]: value
        for value in values
        if value.unit_sources and type(value.data) is not str and not getattr(value.data, "unit", None)
    }
    if len(by_key) > 1:
        first_of_kind: dict[str, Unit] = {}
        for value in by_key.values():
            for unit in units_in_keys(value):
                refuse_other_unit(value, first_of_kind.setdefault(unit.kind, unit))


def refuse_unit_from_elsewhere(bare: Value, other: Value, unit: Unit) -> None:
    """A receipt's number whose key names no unit shares that of `other` only if one receipt gave both in one unit."""
    if not bare.sources or unit.kind not in _KINDS or _units_in_keys(bare.sources + bare.unit_sources, unit.kind):
        return
    has_same_receipt = {source.receipt for source in bare.sources} <= {source.receipt for source in other.sources}
    if has_same_receipt and all(_may_mean(named, unit) for named in _units_in_keys(other.sources, unit.kind)):
        return
    message = f"{describe(bare.data)} has no unit, and nothing says that it is in '{unit.name}' too"
    raise error_citing("type", message, sources_of((bare, other)), "name its unit with quantity(x, 'UNIT')")


def names_unit(bare: Value) -> bool:
    """Whether the key of a number says that it is a time or a size."""
    return bool(units_in_keys(bare))


def units_in_keys(bare: Value) -> list[Unit]:
    return [unit for kind in _KINDS for unit in _units_in_keys(bare.unit_sources, kind)]


def key_words(pointer: str) -> list[str]:
    """The words of a number's key and of the one around it, in lower case. A slash in a key is the word `per`."""
    keys = [key for key in pointer.split("/") if not key.isdecimal()][-2:]
    return [word.lower() for key in keys for word in _WORD.findall(key.replace("~1", " per "))]


def _may_mean(named: Unit, unit: Unit) -> bool:
    """Keys are written loosely: `rss_mb` often holds MiB. Any other two units differ by more than twice."""
    return 1 / 2 < named.size / unit.size < 2


def _units_in_keys(sources: tuple[Source, ...], kind: str) -> list[Unit]:
    """For each place, the unit of this kind that its keys name."""
    return [unit for source in sources if (unit := _unit_in_pointer(source.pointer, kind))]


@lru_cache(maxsize=4096)  # The cards of a batch read the same places.
def _unit_in_pointer(pointer: str, kind: str) -> Unit | None:
    """By the number's own key, or by that of the object around it, as in `/latency_ms/p95`."""
    *outer, key = re.sub(r"(/\d+)+$|\[\d+\]", "", pointer).split("/")
    if unit := unit_in_key(key, kind):
        return unit
    unit = unit_in_key(outer[-1], kind) if outer else None
    is_period = unit and kind == "time" and unit.size > 1  # `days` may hold a figure for each day.
    return None if is_period else unit


@lru_cache(maxsize=512)
def unit_in_key(key: str, kind: str) -> Unit | None:
    words = [word.lower() for word in _WORD.findall(_DIVISOR.split(key)[0])]
    for place, word in reversed(list(enumerate(words))):
        is_suffix = 0 < place == len(words) - 1
        is_amount = place > 0 and words[place - 1].isdecimal()  # As in `last_7_days`.
        if not is_amount and (_UNIT.fullmatch(word) or (is_suffix and word in _ONLY_AS_SUFFIX)):
            unit = unit_named(word)
            if unit.kind == kind:
                return unit
    return None
