"""What every benchmark reader gives: a list of timings."""

from decimal import Decimal
from typing import Any, TypeAlias

from evicard.reports.document import Document
from evicard.values.model import Value
from evicard.values.quantities import quantity_of
from evicard.values.units import SECONDS

Timing: TypeAlias = dict[str, Value]
"""One benchmark: `name`, the `FIGURES`, `unit`, `runs`, `samples` and `ok`, each with its own source."""

FIGURES = ("mean", "stddev", "median", "min", "max")


def are_rows_with(rows: Any, *keys: str) -> bool:
    """Whether `rows` is a list of one or more objects that all have these keys."""
    if not isinstance(rows, list) or not rows:
        return False
    return all(isinstance(row, dict) and row.keys() >= set(keys) for row in rows)


def timing_of(document: Document, name: Any, name_pointer: str, figures: Any, pointer: str) -> Timing:
    """The timing in `figures`, an object of seconds at `pointer`. `runs`, `samples` and `ok` start as GAP."""
    if not isinstance(figures, dict) or "mean" not in figures:
        raise document.error(f"{pointer} has no mean")
    if not isinstance(name, str | int | Decimal):
        raise document.error(f"{name_pointer} is not a name")
    here = document.at(pointer)
    timing = {"name": Value(name, document.at(name_pointer))}
    for key in FIGURES:
        figure = figures.get(key)
        if isinstance(figure, bool) or not isinstance(figure, int | Decimal | None):
            raise document.error(f"{pointer}/{key} is not a number")
        timing[key] = Value(quantity_of(figure, SECONDS), document.at(f"{pointer}/{key}") if key in figures else here)
    return timing | {"unit": Value("s", here), **dict.fromkeys(("runs", "samples", "ok"), Value(None, here))}


def samples_of(document: Document, samples: list[Any], pointer: str) -> Value:
    """The seconds of each run, from the list at `pointer`."""
    for index, sample in enumerate(samples):
        if isinstance(sample, bool) or not isinstance(sample, int | Decimal | None):
            raise document.error(f"{pointer}/{index} is not a number")
    return Value([quantity_of(sample, SECONDS) for sample in samples], document.at(pointer))
