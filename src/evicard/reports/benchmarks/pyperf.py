"""pyperf's JSON, which pyperformance writes too. The samples are the values of all runs, without their warm-ups."""

from typing import Any

from evicard.reports.benchmarks.runs import Result, benchmarks_of
from evicard.reports.benchmarks.timing import Timing, are_rows_with, name_at, samples_at
from evicard.reports.document import Document

_UNITS = {"second": "s", "byte": "B", "integer": "count"}


def read(document: Document) -> list[Timing] | None:
    rows: Any = document.data["benchmarks"] if document.has("benchmarks", "version") else None
    if not are_rows_with(rows, "runs") or not all(are_rows_with(row["runs"]) for row in rows):
        return None
    if not any(run.keys() & {"values", "samples", "warmups"} for row in rows for run in row["runs"]):
        return None
    return benchmarks_of("pyperf", (_result(document, row, f"/benchmarks/{index}") for index, row in enumerate(rows)))


def _result(document: Document, row: dict[str, Any], pointer: str) -> Result:
    # What all runs, or all benchmarks, have in common is written once, above them.
    holders = {"": document.data, pointer: row, f"{pointer}/runs/0": row["runs"][0]}
    metadata = {
        key: (value, f"{place}/{member}/{key}")
        for place, holder in holders.items()
        for member in ("common_metadata", "metadata")
        if isinstance(holder.get(member), dict)
        for key, value in holder[member].items()
    }
    written, place = metadata.get("unit", ("second", ""))
    if not (unit := _UNITS.get(str(written))):
        raise document.error(f"{place} is not one of {', '.join(_UNITS)}")
    samples = [
        sample
        for index, run in enumerate(row["runs"])
        for key in ("values", "samples")  # The second was its name before pyperf 1.0.
        for sample in samples_at(document, run.get(key, []), unit, f"{pointer}/runs/{index}/{key}")
    ]
    name = name_at(document, *metadata.get("name", (None, f"{pointer}/metadata/name")))
    return Result(name, samples=samples, unit=unit, status="measured" if samples else "skipped")
