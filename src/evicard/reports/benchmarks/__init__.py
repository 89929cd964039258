"""`benchmarks(r)`: one entry for each benchmark. The time of a command that failed is not `ok`."""

from evicard.reports.benchmarks.labels import command_labels
from evicard.reports.benchmarks.timing import FIGURES, Timing
from evicard.reports.gathering import ReportType, Shard
from evicard.reports.signs import keys, reader, words
from evicard.values.model import Value
from evicard.values.scope import Attached

REPORT_TYPE = ReportType(
    "benchmark",
    "hyperfine JSON or CSV, the JSON of pytest-benchmark, pyperf, JMH, BenchmarkDotNet or Vitest, "
    "or the output of go test -bench, Google Benchmark, cargo bench or Criterion",
    [
        reader("benchmarks.hyperfine_json", keys("results")),
        reader("benchmarks.hyperfine_csv", keys("command", "mean"), words("command,mean,")),
        reader("benchmarks.pytest_benchmark", keys("benchmarks")),
        reader("benchmarks.google", keys("benchmarks"), function="read_json"),
        reader("benchmarks.pyperf", keys("benchmarks", "version")),
        reader("benchmarks.jmh", keys("benchmark", "primaryMetric")),
        reader("benchmarks.dotnet", keys("Benchmarks", "HostEnvironmentInfo")),
        reader("benchmarks.vitest", keys("files")),
        reader("benchmarks.criterion", keys("reason")),
        # Console output comes last, because it says less.
        reader("benchmarks.go", words("Benchmark"), keys("Action")),
        reader("benchmarks.google", words(" Iterations"), function="read_text"),
        reader("benchmarks.cargo", words("bench:", "time:", "Warming up for")),
    ],
)


def read_benchmarks(r: Value, attached: Attached) -> Value:
    shards = REPORT_TYPE.shards(r, attached)
    if not all(shard.reports for shard in shards):
        return Value(None, r.sources)
    entries = [_entry(timing, shard) for shard in shards for report in _reports(shard) for timing in report]
    commands = [entry.data for entry in entries if entry.data["tool"].data == "hyperfine"]
    for command, label in zip(commands, command_labels([str(each["name"].data) for each in commands]), strict=True):
        command["label"] = Value(label, command["name"].sources)
    return Value(entries, r.sources)


def is_failed(entry: Value) -> bool:
    return bool(entry.data["status"].data == "failed")


def figures_of(entry: Value) -> list[Value]:
    """The figures that an entry has."""
    return [entry.data[key] for key in ("value", *FIGURES) if entry.data[key].data is not None]


def _reports(shard: Shard[list[Timing]]) -> list[list[Timing]]:
    """A report in a second format is the same run again if it shares a name with the first, and else another tool's."""
    names = {timing["name"].data for report in shard.reports for timing in report} if shard.others else set()
    return shard.reports + [other for other in shard.others if names.isdisjoint(each["name"].data for each in other)]


def _entry(timing: Timing, shard: Shard[list[Timing]]) -> Value:
    """The timing, with `ok` corrected by how the captured command ended."""
    ok = timing["ok"].data
    if shard.failure:
        ok = False
    elif shard.missing:
        ok = None
    corrected = {"ok": Value(ok, timing["ok"].sources + shard.sources)}
    if ok is False:  # A command that crashes at once would otherwise be shown to be faster.
        corrected["samples"] = Value(None, corrected["ok"].sources)
    return Value(timing | corrected, timing["name"].sources)
