"""`benchmarks(r)`: hyperfine's JSON and CSV, and pytest-benchmark. The time of a command that failed is not `ok`."""

from decimal import Decimal
from typing import Any

from evicard.receipts import formats
from evicard.reports.document import Document
from evicard.reports.gathering import Kind
from evicard.values.model import Value
from evicard.values.scope import Attached

Timing = dict[str, Value]
_FIGURES = ("mean", "stddev", "median", "min", "max")


def read_benchmarks(r: Value, attached: Attached) -> Value:
    timings = []
    shards = _KIND.shards(r, attached)
    for shard in shards:
        for timing in (timing for report in shard.reports for timing in report):
            ok = False if shard.failure else None if shard.missing else timing["ok"].data
            timings.append(
                Value(timing | {"ok": Value(ok, timing["ok"].sources + shard.sources)}, timing["name"].sources)
            )
    return Value(timings if all(shard.reports for shard in shards) else None, r.sources)


def _hyperfine_json(document: Document) -> list[Timing] | None:
    results: Any = document.data["results"] if document.has("results") else None
    if not _rows_with(results, "command", "mean"):
        return None
    timings = []
    for index, row in enumerate(results):
        place, codes, times = f"/results/{index}", row.get("exit_codes"), row.get("times")
        ok = all(type(code) is int and code == 0 for code in codes) if isinstance(codes, list) and codes else None
        timing = _timing(document, row["command"], f"{place}/command", row, place)
        timing["ok"] = Value(ok, document.at(place if ok is None else f"{place}/exit_codes"))
        if isinstance(times, list):
            timing["runs"] = Value(len(times), document.at(f"{place}/times"))
        timings.append(timing)
    return timings


def _hyperfine_csv(document: Document) -> list[Timing] | None:
    """The CSV has no exit codes, so whether a command succeeded is GAP."""
    rows = document.data
    if document.text.startswith("command,mean,stddev,"):
        rows = formats.parse(document.text.encode(), "csv-decimal-point")
    if not _rows_with(rows, "command", "user", "system", *_FIGURES):
        return None
    return [_timing(document, row["command"], f"/{index}/command", row, f"/{index}") for index, row in enumerate(rows)]


def _pytest_benchmark(document: Document) -> list[Timing] | None:
    """It saves a benchmark only if the function returned."""
    rows: Any = document.data["benchmarks"] if document.has("benchmarks") else None
    if not _rows_with(rows, "name", "stats") and not (rows == [] and document.has("machine_info")):
        return None
    timings = []
    for index, row in enumerate(rows):
        place = f"/benchmarks/{index}"
        timing = _timing(document, row["name"], f"{place}/name", row["stats"], f"{place}/stats")
        timing["ok"] = Value(True, document.at(place))
        if type(rounds := row["stats"].get("rounds")) is int:
            timing["runs"] = Value(rounds, document.at(f"{place}/stats/rounds"))
        timings.append(timing)
    return timings


def _rows_with(rows: Any, *keys: str) -> bool:
    return bool(rows) and isinstance(rows, list) and all(isinstance(r, dict) and r.keys() >= {*keys} for r in rows)


def _timing(document: Document, name: Any, name_place: str, figures: Any, place: str) -> Timing:
    if not isinstance(figures, dict) or "mean" not in figures:
        raise document.fault(f"{place} has no mean")
    if not isinstance(name, str | int | Decimal):
        raise document.fault(f"{name_place} is not a name")
    here = document.at(place)
    timing = {"name": Value(name, document.at(name_place))}
    for key in _FIGURES:
        figure = figures.get(key)
        if isinstance(figure, bool) or not isinstance(figure, int | Decimal | None):
            raise document.fault(f"{place}/{key} is not a number")
        timing[key] = Value(figure, document.at(f"{place}/{key}") if key in figures else here)
    return timing | {"unit": Value("s", here), "runs": Value(None, here), "ok": Value(None, here)}


_KIND = Kind(
    "benchmark", "hyperfine JSON or CSV, pytest-benchmark", [_hyperfine_json, _hyperfine_csv, _pytest_benchmark]
)
