"""`benchmarks(r)`: one entry for each benchmark. The time of a command that failed is not `ok`."""

from evicard.reports.benchmarks.timing import Timing
from evicard.reports.gathering import ReportType, Shard
from evicard.reports.signs import keys, reader, words
from evicard.values.model import Value
from evicard.values.scope import Attached

_REPORT_TYPE = ReportType(
    "benchmark",
    "hyperfine JSON or CSV, pytest-benchmark",
    [
        reader("benchmarks.hyperfine_json", keys("results")),
        reader("benchmarks.hyperfine_csv", keys("command", "mean"), words("command,mean,")),
        reader("benchmarks.pytest_benchmark", keys("benchmarks")),
    ],
)


def read_benchmarks(r: Value, attached: Attached) -> Value:
    shards = _REPORT_TYPE.shards(r, attached)
    if not all(shard.reports for shard in shards):
        return Value(None, r.sources)
    entries = [_entry(timing, shard) for shard in shards for report in shard.reports for timing in report]
    return Value(entries, r.sources)


def _entry(timing: Timing, shard: Shard[list[Timing]]) -> Value:
    """The timing, with `ok` corrected by how the captured command ended."""
    ok = timing["ok"].data
    if shard.failure:
        ok = False
    elif shard.missing:
        ok = None
    return Value(timing | {"ok": Value(ok, timing["ok"].sources + shard.sources)}, timing["name"].sources)
