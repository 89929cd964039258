"""What every benchmark reader gives: a list of timings, one for each benchmark."""

from decimal import Decimal
from functools import lru_cache
from typing import Any, Literal, TypeAlias

from evicard.reports.document import Document
from evicard.values.arithmetic import divide, multiply
from evicard.values.model import Number, Source, Value
from evicard.values.quantities import quantity_of
from evicard.values.units import SECONDS, Unit, is_rate, unit_named

Timing: TypeAlias = dict[str, Value]
"""One benchmark, as `benchmarks()` gives it. Each member has its own source."""
Status: TypeAlias = Literal["measured", "incomplete", "skipped", "failed"]
"""From best to worst. `incomplete` is for one that was measured in a run that broke elsewhere."""

FIGURES = ("mean", "stddev", "median", "min", "max")
NUMBER = r"\d{1,30}(?:\.\d{1,30})?(?:[eE][-+]?\d{1,2})?"
"""A figure in console output."""

_OK: dict[Status, bool | None] = {"measured": True, "incomplete": None, "skipped": None, "failed": False}
_OPTIONAL = ("value", *FIGURES, "low", "high", "spread", "runs", "samples")
_TIMES = ("time", "time/'op'", "time/'it'")
_COSTS = ("time", "size", "'alloc'", "'cycle'", "'instruction'")


def are_rows_with(rows: Any, *keys: str) -> bool:
    """Whether `rows` is a list of one or more objects that all have these keys."""
    if not isinstance(rows, list) or not rows:
        return False
    return all(isinstance(row, dict) and row.keys() >= set(keys) for row in rows)


def timing(
    tool: str,
    name: Value,
    stated: dict[str, Value],
    *,
    statistic: str = "mean",
    unit: str = "s",
    status: Status = "measured",
) -> Timing:
    """An entry with the members that are `stated`, and GAP for the rest. `value` defaults to its `statistic`."""
    here, kept = name.sources, _kept_unit(unit)[0]
    gap = Value(None, here)
    entry = {"name": name, "label": name, **dict.fromkeys(_OPTIONAL, gap), "value": stated.get(statistic, gap)}
    about: dict[str, Any] = {"statistic": statistic, "unit": kept.name, "better": _better(kept), "metrics": {}}
    about |= {"tool": tool, "status": status, "ok": _OK[status]}
    return entry | {key: Value(data, here) for key, data in about.items()} | stated


def figure(number: Number | None, unit: str, sources: tuple[Source, ...]) -> Value:
    """A figure that the report gives in `unit`. A time, or a time per operation, comes back in seconds."""
    kept, factor = _kept_unit(unit)
    if number is not None and factor != 1:
        number = multiply(number, factor)
    return Value(quantity_of(number, kept), sources)


def figure_at(document: Document, number: Any, unit: str, pointer: str) -> Value:
    """The figure that stands at `pointer` in the data."""
    if isinstance(number, bool) or not isinstance(number, int | Decimal | None):
        raise document.error(f"{pointer} is not a number")
    return figure(number, unit, document.at(pointer))


def figures_at(document: Document, row: Any, unit: str, pointer: str, **keys: str) -> dict[str, Value]:
    """The figures in the object at `pointer`. `keys` gives the report's own key for each, which may be absent."""
    if not isinstance(row, dict):
        raise document.error(f"{pointer} is not an object")
    return {ours: figure_at(document, row[key], unit, f"{pointer}/{key}") for ours, key in keys.items() if key in row}


def samples_at(document: Document, samples: Any, unit: str, pointer: str) -> list[Value]:
    """The figure of each run, from the list at `pointer`."""
    if not isinstance(samples, list):
        raise document.error(f"{pointer} is not a list")
    return [figure_at(document, sample, unit, f"{pointer}/{index}") for index, sample in enumerate(samples)]


def name_at(document: Document, name: Any, pointer: str) -> Value:
    if not isinstance(name, str | int | Decimal):
        raise document.error(f"{pointer} is not a name")
    return Value(name, document.at(pointer))


def count_at(document: Document, count: Any, pointer: str) -> dict[str, Value]:
    """`runs`, if the report has a count at `pointer`."""
    return {"runs": Value(count, document.at(pointer))} if type(count) is int else {}


def in_seconds(document: Document, figures: Any, pointer: str) -> dict[str, Value]:
    """The `FIGURES` of an object that has them in seconds, under those very keys."""
    if not isinstance(figures, dict) or "mean" not in figures:
        raise document.error(f"{pointer} has no mean")
    return figures_at(document, figures, "s", pointer, **{key: key for key in FIGURES})


@lru_cache(maxsize=64)
def _kept_unit(name: str) -> tuple[Unit, Number]:
    """The unit in which an entry holds a figure that was written in `name`, and the factor between the two."""
    unit = unit_named(name)
    return (SECONDS, divide(unit.size, 1)) if unit.kind in _TIMES else (unit, 1)


def _better(unit: Unit) -> str | None:
    if is_rate(unit):
        return "higher"
    top, *bottoms = unit.kind.split("/")
    return "lower" if top in _COSTS and "time" not in bottoms else None
