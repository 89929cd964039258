"""The benchmark readers, on output of the tools themselves. JMH and BenchmarkDotNet are written from their sources."""

import json
import statistics

import pytest
from reports.reading import REPOSITORY, captured, read, receipt

import evicard
from evicard.base.findings import EvidenceError
from evicard.reports.benchmarks import read_benchmarks

FOLDER = REPOSITORY / "tests/fixtures/benchmarks"


def text(name):
    return (FOLDER / name).read_text(encoding="utf-8")


def entries(content, name="out.txt"):
    name = name if isinstance(content, str) else "out.json"
    return {entry["name"]: entry for entry in read(read_benchmarks, receipt(name, content))}


def fixture(name):
    return entries(text(name), name)


def column(found, key):
    return {name: entry[key] for name, entry in found.items()}


def about(number, rel=1e-12):
    return pytest.approx(number, rel=rel, abs=0)


def jmh(name, samples, unit="ops/s", mode="thrpt", **more):
    metric = {"score": statistics.mean(samples), "scoreUnit": unit, "rawData": [samples[:1], samples[1:]]}
    return {"benchmark": name, "mode": mode, "threads": 1, "primaryMetric": metric, **more}


def test_go_repeats_are_samples_and_a_namesake_in_another_package_is_not():
    found = fixture("go.txt")
    assert set(column(found, "runs").values()) == {3}
    join = found["BenchmarkJoin-2 (sample/a)"]
    assert [float(each) for each in join["samples"]] == [171.6e-9, 153.3e-9, 2561e-9]
    assert (float(join["value"]), join["statistic"], join["unit"], join["better"]) == (171.6e-9, "median", "s", "lower")
    assert float(join["mean"]) == about(2885.9e-9 / 3)
    assert join["metrics"] == {"MB/s": "372.98", "B/op": "64", "allocs/op": "1"}
    assert float(found["BenchmarkJoin-2 (sample/b)"]["value"]) == 14533e-9


def test_go_packages_are_told_apart_by_their_last_lines_too():
    without_headers = "".join(line for line in text("go.txt").splitlines(True) if not line.startswith("pkg:"))
    assert entries(without_headers) == fixture("go.txt")


@pytest.mark.parametrize("name", ["go-failed.txt", "go-verbose.txt", "go.jsonl"])
def test_go_failures_are_listed_and_a_benchmark_that_prints_is_not_lost(name):
    found = fixture(name)
    failed = {name for name, ok in column(found, "ok").items() if ok is False}
    assert failed == {"BenchmarkBad", "BenchmarkLate-2", "BenchmarkParent", "BenchmarkParent/bad"}
    assert (found["BenchmarkChatty-2"]["ok"], found["BenchmarkChatty-2"]["runs"]) == (True, 1)
    assert [found["BenchmarkRate-2"][key] for key in ("value", "unit", "better")] == ["1200", "rows/s", "higher"]
    if name != "go-failed.txt":  # Only `-v` names a skip.
        assert [found["BenchmarkSkipped"][key] for key in ("status", "ok", "value")] == ["skipped", None, None]


@pytest.mark.parametrize(
    ("rest", "statuses"),
    [
        ("PASS\n", ["measured"]),
        ("--- FAIL: BenchmarkA\nFAIL\n", ["failed"]),
        ("panic: no\nexit status 2\nFAIL\tp\t0.1s\n", ["incomplete"]),
        ("BenchmarkB-8 \tpanic: no\n", ["measured", "failed"]),
        ("BenchmarkB-8 \t 100\t 12", ["measured", "failed"]),
        ("PASS\nok  \tp\t1.0s\nFAIL\tq [build failed]\n", ["incomplete"]),
    ],
)
def test_a_go_run_that_breaks_is_never_all_ok(rest, statuses):
    assert list(column(entries("pkg: p\nBenchmarkA-8 \t 100\t 5 ns/op\n" + rest), "status").values()) == statuses


def test_go_settings_and_unit_lines_are_followed():
    found = entries("Unit hits better=higher\nnote: a\nBenchmarkX 1 5 hits\nnote: b\nBenchmarkX 1 7 hits\n")
    assert column(found, "value") == {"BenchmarkX (note: a)": "5", "BenchmarkX (note: b)": "7"}
    assert set(column(found, "better").values()) == {"higher"}
    assert entries("BenchmarkX 1 5 hits\n")["BenchmarkX"]["better"] is None


def test_what_a_running_go_benchmark_prints_is_no_setting():
    log = "".join(f"BenchmarkX\nsize: {time}\nBenchmarkX-8 \t 1\t {time} s/op\n" for time in (5, 7))
    assert column(entries(log), "samples") == {"BenchmarkX-8": ["5", "7"]}


def test_a_figure_cites_its_line():
    median = read_benchmarks(receipt("go.txt", text("go.txt")), None).part(1).part("value")
    assert [source.pointer for source in median.sources] == ["#L8", "#L9", "#L10"]


@pytest.mark.parametrize("run", ["google", "google-aggregates"])
def test_google_benchmark_gives_the_figures_of_its_own_aggregates(run):
    found, printed = fixture(f"{run}.json"), fixture(f"{run}.txt")
    oks = {"BM_Copy/64": True, "BM_Copy/65536": True, "BM_Broken": False, "BM_Slow": True}
    assert column(found, "ok") == column(printed, "ok") == oks
    assert found["BM_Broken"]["value"] is None
    rows = {row["name"]: row for row in json.loads(text(f"{run}.json"))["benchmarks"]}
    for name, unit in (("BM_Copy/64", 1e-9), ("BM_Slow", 1e-3)):
        for key in ("mean", "median", "stddev"):
            assert float(found[name][key]) == about(rows[f"{name}_{key}"]["real_time"] * unit, 1e-9)
        assert float(printed[name]["value"]) == about(float(found[name]["mean"]), 0.03)
        assert found[name]["runs"] == printed[name]["runs"] == 3


def test_google_aggregates_are_told_by_name_only_beside_their_siblings():
    names = {"BM_A_mean": 3, "BM_A_stddev": 1, "BM_B_mean": 7}
    rows = [{"name": name, "real_time": time, "cpu_time": time, "time_unit": "s"} for name, time in names.items()]
    assert column(entries({"benchmarks": rows}), "value") == {"BM_A": "3", "BM_B_mean": "7"}


def test_libtest_gives_a_median_and_its_failure_leaves_nothing_ok():
    found = fixture("cargo.txt")
    assert column(found, "ok") == {"repeat": None, "sum": None}
    assert (float(found["sum"]["value"]), float(found["sum"]["spread"])) == (2630.84e-9, 3863.1e-9)
    assert [found["sum"][key] for key in ("statistic", "mean", "stddev")] == ["median", None, None]


def section(*benches, target=None):
    lines = [f"     Running benches/{target}.rs (target/release/deps/{target}-0a1b)"] if target else []
    lines += [f"running {len(benches)} tests", *(f"test {n} ... bench: {t} s/iter (+/- 1)" for n, t in benches)]
    return "\n".join([*lines, "test result: ok. 0 passed; 0 failed\n"])


def test_cargo_targets_are_kept_apart_and_whole_runs_are_joined():
    named = section(("a", 1), target="old") + section(("a", 2), target="new")
    assert column(entries(named), "value") == {"a (old)": "1", "a (new)": "2"}
    unnamed = section() + section(("a", 1)) + section(("a", 2))
    assert column(entries(unnamed), "value") == {"a": "1", "a #2": "2"}
    repeated = entries("".join(section() + section(("a", time)) for time in (1, 2, 9)))["a"]
    assert [repeated[key] for key in ("samples", "value", "mean", "ok")] == [["1", "2", "9"], "2", None, True]
    assert entries(section(("a", 1)).partition("test result")[0])["a"]["status"] == "incomplete"


def test_criterion_gives_its_estimate_and_not_its_change():
    found = fixture("criterion-failed.txt")
    assert column(found, "ok") == {"repeat": True, "a group with a long name/sum": True, "broken": False}
    long = found["a group with a long name/sum"]
    assert [float(long[key]) for key in ("low", "value", "high")] == [7.2156e-6, 8.5773e-6, 9.96e-6]
    assert (long["statistic"], long["mean"]) == ("estimate", None)
    assert list(fixture("criterion.txt")) == list(fixture("criterion-bencher.txt")) == list(found)[:2]


def test_one_log_may_hold_libtest_and_criterion():
    assert list(entries(section(("a", 1)) + text("criterion.txt"))) == ["a", *fixture("criterion.txt")]


def test_criterions_progress_in_a_captures_other_stream_is_no_failure():
    progress = "Benchmarking repeat: Warming up for 3.0 s\nBenchmarking repeat: Analyzing\n"
    found = read(read_benchmarks, *captured(stdout=text("criterion.txt"), stderr=progress))
    assert [entry["ok"] for entry in found] == [True, True]


def test_cargo_criterion_messages():
    typical = {"estimate": 20, "lower_bound": 19, "upper_bound": 22, "unit": "ns"}
    message = {"reason": "benchmark-complete", "id": "a", "unit": "ns", "typical": typical, "slope": typical}
    lines = [message | {"mean": {"estimate": 21}}, {"reason": "group-complete"}]
    entry = entries("\n".join(map(json.dumps, lines)), "out.jsonl")["a"]
    assert (float(entry["value"]), entry["statistic"], float(entry["mean"])) == (20e-9, "slope", 21e-9)


def test_pyperf_gives_what_pyperf_computes():
    join = fixture("pyperf.json")["join"]
    by_pyperf = [1.5568542887379095e-06, 1.6884053981080972e-06, 8.152964782702499e-07]
    assert [float(join[key]) for key in ("value", "stddev", "median")] == about(by_pyperf)
    assert join["runs"] == 6


def test_pyperf_may_measure_memory():
    report = {"version": "1.0", "metadata": {"name": "a", "unit": "byte"}, "benchmarks": [{"runs": [{"values": [8]}]}]}
    assert [entries(report)["a"][key] for key in ("value", "unit", "better")] == ["8", "B", "lower"]


def test_vitest_namesakes_get_their_suites_and_one_that_threw_is_not_ok():
    found = fixture("vitest.json")
    assert column(found, "ok") == {"repeat (short)": True, "repeat (long)": True, "broken": False}
    assert (float(found["repeat (long)"]["value"]), found["repeat (long)"]["runs"]) == (0.1764905714285666e-3, 126)


def test_jmh_parameters_and_modes_make_other_benchmarks():
    rows = [jmh("a.B.c", [1, 3], params={"n": "1"}), jmh("a.B.c", [5, 7], params={"n": "2"})]
    found = entries([*rows, jmh("a.B.c", [2000, 4000], "ms/op", "avgt", params={"n": "2"})])
    assert {name: (float(entry["value"]), entry["unit"], entry["better"]) for name, entry in found.items()} == {
        "a.B.c (n=1)": (2, "ops/s", "higher"),
        "a.B.c (n=2) (thrpt)": (6, "ops/s", "higher"),
        "a.B.c (n=2) (avgt)": (3, "s", "lower"),
    }
    assert found["a.B.c (n=1)"]["samples"] == ["1", "3"]


def test_jmh_sample_mode_is_summed_up_from_its_histogram():
    metric = {"score": 2, "scoreUnit": "s/op", "rawDataHistogram": [[[[1, 3]], [[5, 1]]]]}
    entry = entries([{"benchmark": "a", "mode": "sample", "primaryMetric": metric}])["a"]
    assert [entry[key] for key in ("runs", "stddev", "samples")] == [4, "2", None]


def test_benchmarkdotnet_jobs_are_other_benchmarks_and_no_statistics_is_a_failure():
    figures = {"OriginalValues": [10, 30], "N": 2, "Mean": 20, "StandardDeviation": 14.1}
    rows = [
        {"DisplayInfo": f"B.M: {job} [N=1]", "Method": "M", "FullName": "A.B.M(N: 1)", "Statistics": stated}
        for job, stated in (("Short", figures), ("Long", None))
    ]
    found = entries({"HostEnvironmentInfo": {}, "Benchmarks": rows})
    assert column(found, "ok") == {"A.B.M(N: 1) (Short)": True, "A.B.M(N: 1) (Long)": False}
    assert [float(each) for each in found["A.B.M(N: 1) (Short)"]["samples"]] == [10e-9, 30e-9]


def test_a_capture_keeps_two_tools_and_counts_two_formats_of_one_run_once():
    files = [receipt(name, text(name)) for name in ("google.json", "google.txt", "pyperf.json")]
    names = [entry["name"] for entry in read(read_benchmarks, *captured(*files))]
    assert names == [*fixture("google.json"), *fixture("pyperf.json")]


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.txt")), ids=lambda path: path.name)
def test_a_log_saved_on_windows_reads_the_same(path):
    saved = text(path.name).replace("\n", "\r\n").encode("utf-16")
    assert read(read_benchmarks, receipt(path.name, saved)) == list(fixture(path.name).values())


@pytest.mark.parametrize("log", ["Benchmarks are slow\n", "Benchmark 1: sleep 1\n", "real time: [12:00]\n"])
def test_other_text_is_no_report(log):
    with pytest.raises(EvidenceError, match="not a benchmark report"):
        entries(log)


def damaged(data):
    """Each copy of `data` in which one member is something else."""
    yield from (None, "x", [], [[]], {}, {"x": []}, True, -1)
    members = data.items() if isinstance(data, dict) else enumerate(data[:2]) if isinstance(data, list) else ()
    for key, member in members:
        for other in damaged(member):
            copy = data.copy()
            copy[key] = other
            yield copy


def test_a_damaged_report_is_read_or_refused_and_never_crashes():
    histogram = {"score": 2, "scoreUnit": "s/op", "rawDataHistogram": [[[[1, 3]]]], "scorePercentiles": {"0.0": 1}}
    dotnet = {"Method": "M", "FullName": "M", "Statistics": {"Mean": 1, "OriginalValues": [1]}, "Memory": {}}
    reports = [json.loads(text(name)) for name in ("google-aggregates.json", "pyperf.json", "vitest.json")]
    reports += [[jmh("a", [1, 2], params={"n": "1"}), jmh("a", [1, 2]) | {"primaryMetric": histogram}]]
    reports += [{"HostEnvironmentInfo": {}, "Benchmarks": [dotnet]}]
    outcomes = set()
    for report in (copy for whole in reports for copy in damaged(whole)):
        try:
            outcomes.add(bool(read(read_benchmarks, receipt("r.json", json.dumps(report)))))
        except EvidenceError:
            outcomes.add("refused")
    assert outcomes >= {True, "refused"}


@pytest.fixture
def compared(tmp_path):
    def compare(content):
        name = "r.txt" if isinstance(content, str) else "r.json"
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
        expression = "[faster(B[0], B[1]), faster(B[1], B[0]), round(speed_ratio(B[0], B[1]), 1)]"
        return json.loads(evicard.show(name, expression.replace("B", "benchmarks(r)"), tmp_path))

    return compare


def test_a_higher_rate_is_faster_in_whatever_unit(compared):
    assert compared([jmh("a", [1.9, 2, 2.1], "ops/ms"), jmh("b", [990, 1000, 1010])]) == ["PASS", "FAIL", 2]


@pytest.mark.parametrize(
    "content",
    [
        [jmh("a", [19, 20, 21]), jmh("b", [1, 2, 3], "s/op", "avgt")],
        "".join(f"Benchmark{name} 1 {size} B/op\n" for name, size in zip("AAABBB", (1, 2, 3, 71, 72, 73), strict=True)),
        "Unit errors/s better=lower\nBenchmarkA 1 9 errors/s\nBenchmarkB 1 1 errors/s\n",
        "BenchmarkA 1 1 ns/op\n--- FAIL: BenchmarkB\n",
        "test a ... bench: 1 ns/iter (+/- 0)\nb  time:   [8 ns 9 ns 10 ns]\n",
    ],
)
def test_entries_that_cannot_tell_give_gap(compared, content):
    assert compared(content) == ["GAP", "GAP", None]


def test_single_runs_give_a_ratio_but_no_verdict(compared):
    assert compared(section(("a", 1), ("b", 3))) == ["GAP", "GAP", 3]


def test_criterions_intervals_decide_only_if_they_do_not_meet(compared):
    assert compared("a  time:   [900 ns 1 µs 1.1 µs]\nb  time:   [1.2 µs 2 µs 3 µs]\n") == ["PASS", "FAIL", 2]
    assert compared("a  time:   [900 ns 1 µs 1.3 µs]\nb  time:   [1.2 µs 2 µs 3 µs]\n") == ["GAP", "GAP", 2]


GO_HEADER = "goos: linux\npkg: shop\nBenchmarkFirst-2 \t     100\t       5 ns/op\n"


@pytest.mark.parametrize(
    "log",
    [
        "BenchmarkA\nsize: 1\nBenchmarkA-2 \t     100\t 10 ns/op\nsize: 1\nBenchmarkA-2 \t     100\t 30 ns/op\n",
        ".BenchmarkA-2 \t.     100\t 10 ns/op\nBenchmarkA-2 \t..     100\t 30 ns/op\n",
        "BenchmarkA-2 \t100 20 rows\n     100\t 10 ns/op\nBenchmarkA-2 \t1 20 rows\n     100\t 30 ns/op\n",
    ],
    ids=["a setting under -v", "no newline", "numbers and a word"],
)
def test_what_a_go_benchmark_prints_changes_none_of_its_runs(log):
    _, entry = read(read_benchmarks, receipt("go.txt", GO_HEADER + log + "PASS\n"))
    assert (entry["name"], entry["samples"]) == ("BenchmarkA-2", ["0.000000010", "0.000000030"])
