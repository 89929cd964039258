"""Drafts for one benchmark report, and for two."""

import re

import pytest
from reports.reading import PUBLIC, REPOSITORY

FOLDER = REPOSITORY / "tests/fixtures/benchmarks"
RESULTS = PUBLIC.parent / "results"


def go(unit="ns/op", **figures):
    return "".join(
        f"Benchmark{name}-8 \t 100\t {figure + step} {unit}\n"
        for name, figure in figures.items()
        for step in (-1, 0, 1)
    )


def drafted(project, card, **files):
    """The card's text. Each file is named for its keyword."""
    for name, content in files.items():
        project.write(f"receipts/{name}.txt", content)
    project.ok("new", *(f"receipts/{name}.txt" for name in files))
    project.ok("build")
    return " ".join(project.texts(card))


def figures(project, *names):
    values = project.values("comparison")
    return [values[f"values.{name}"] for name in names]


def test_every_sample_gives_a_card_that_passes_only_if_nothing_broke(project):
    files = {path.name.replace(".", "-") + path.suffix: path for path in FOLDER.iterdir() if path.suffix != ".md"}
    for name, path in files.items():
        project.write(f"receipts/{name}", path.read_bytes())
    project.ok("new", "--separate", *(f"receipts/{name}" for name in files))
    project.ok("build")
    passing = {path.name for name, path in files.items() if project.values(name.partition(".")[0])["verdict"] == "PASS"}
    assert passing == {"go.txt", "criterion.txt", "criterion-bencher.txt", "pyperf.json"}


def test_times_and_rates_stand_apart_each_with_its_direction(project):
    text = drafted(project, "run", run=go(A=100) + go("rows/s", B=5000))
    assert re.search(r"shorter is faster.*100 ± 1 ns.*higher is better.*5,000 ± 1.*rows/s", text)


def test_a_median_is_not_called_a_mean_nor_a_benchmark_a_test(project):
    log = "running 1 test\ntest a ... bench: 1,500 ns/iter (+/- 20)\n"
    log += "test result: ok. 0 passed; 0 failed; 0 ignored; 1 measured; 0 filtered out\n"
    text = drafted(project, "run", run=log)
    assert "Median time" in text
    assert "+/- 20 ns" in text
    assert not re.search("Mean|Passed", text)


def test_namesakes_are_labelled_with_their_packages(project):
    assert "BenchmarkJoin-2 (sample/b)" in drafted(project, "run", run=(FOLDER / "go.txt").read_bytes())


def test_a_long_report_says_that_it_is_cut(project):
    assert "The first 40 of 45" in drafted(project, "run", run=go(**{f"N{n}": 100 + n for n in range(45)}))


def test_commands_of_one_program_are_told_apart_without_their_arguments(project):
    commands = {"gzip -1 a.txt": 1, "gzip -k -pSECRET": 2, "gzip -f b.txt": 3}
    rows = [{"command": name, "mean": n + 0.1, "times": [n, n + 0.1, n + 0.2]} for name, n in commands.items()]
    project.write("receipts/r.json", {"results": [row | {"exit_codes": [0]} for row in rows]})
    project.ok("new", "receipts/r.json", "--build")
    assert {"gzip -1 against gzip #2", "gzip -1 against gzip #3"} <= set(project.texts("r"))
    assert "SECRET" not in project.read("cards/r.svg") + project.read("cards/r.evidence.json")


def test_hyperfine_commands_are_compared_with_the_fastest(project):
    times = {"slow": [3.9, 4, 4.1], "quick": [0.99, 1, 1.01]}
    rows = [{"command": name, "mean": runs[1], "times": runs, "exit_codes": [0] * 3} for name, runs in times.items()]
    project.write("receipts/run.json", {"results": rows})
    project.ok("new", "receipts/run.json", "--build")
    assert re.search(r"quick against slow 4\.00×", " ".join(project.texts("run")))


def test_two_reports_give_before_and_after(project):
    before = go(A=800, B=100, C=100, Gone=50) + go("rows/s", R=100)
    after = go(Added=50, C=100, B=200, A=100) + go("rows/s", R=800)
    text = drafted(project, "comparison", a=before, b=after)
    assert "Before: a.txt · After: b.txt" in text
    assert re.search("Only before.*BenchmarkGone-8.*Only after.*BenchmarkAdded-8", text)
    counts = figures(project, "geomean_speedup", "faster_count", "slower_count", "unclear_count")
    assert counts == [f"{(8 * 0.5 * 1 * 8) ** 0.25:.2f}", "2", "1", "1"]


def test_names_that_say_old_and_new_outweigh_their_order(project):
    assert "Before: old.txt · After: new.txt" in drafted(project, "comparison", new=go(A=100), old=go(A=200))
    assert figures(project, "geomean_speedup") == ["2.00"]


def test_a_long_comparison_lists_the_largest_changes_and_counts_all(project):
    steady = {f"N{n}": 100 for n in range(49)}
    text = drafted(project, "comparison", a=go(**steady, Last=100), b=go(**steady, Last=400))
    assert "40 of 50, largest changes first" in text
    assert text.index("BenchmarkLast-8") < text.index("BenchmarkN")
    assert figures(project, "compared", "unclear_count", "geomean_speedup") == ["50", "49", "0.97"]


def test_a_failure_is_no_part_of_the_geometric_mean_and_the_card_follows_the_next_run(project):
    text = drafted(project, "comparison", a=go(A=200, B=200), b=go(A=100, B=10) + "--- FAIL: BenchmarkB-8\n")
    assert {"FAIL", "failed", "broken"} <= {*text.split()}
    assert figures(project, "geomean_speedup", "compared", "shared") == ["2.00", "1", "2"]
    project.write("receipts/b.txt", go(A=100, B=100))
    project.ok("pin", "--update", "receipts/b.txt")
    project.ok("build")
    assert not {"FAIL", "failed", "broken"} & {*" ".join(project.texts("comparison")).split()}


def test_sizes_are_shown_but_give_no_speedup(project):
    assert "2,000" in drafted(project, "comparison", a=go("B/op", A=2000), b=go("B/op", A=1000))
    assert figures(project, "geomean_speedup") == ["GAP"]


def test_reports_with_nothing_in_common_get_a_card_each(project):
    assert "BenchmarkA-8" in drafted(project, "a", a=go(A=100), b=go(B=100))


@pytest.mark.skipif(not RESULTS.exists(), reason="the public samples are not beside the repository")
def test_benchstats_own_example_gives_its_geometric_mean(project):
    old, new = ((RESULTS / f"go/crc-{name}.txt").read_bytes() for name in ("old", "new"))
    drafted(project, "comparison", old=old, new=new)
    assert figures(project, "geomean_speedup", "compared") == [f"{344.5 / 237.5:.2f}", "36"]


def test_two_runs_are_found_among_other_files(project):
    files = {"old": go(A=200), "notes": "no figures\n", "other": go(B=5), "new": go(A=100)}
    assert "Before: old.txt · After: new.txt" in drafted(project, "comparison", **files)
    assert sorted(path.stem for path in (project.path / "cards").glob("*.toml")) == ["comparison", "notes", "other"]


@pytest.mark.parametrize(("unit", "speedups"), [("ns/op", r"2\.00×.*4\.00×"), ("rows/s", r"0\.50×.*0\.25×")])
def test_three_runs_share_a_card_whose_mean_covers_what_all_of_them_have(project, unit, speedups):
    runs = {"alpha": go(unit, A=400, B=50), "beta": go(unit, A=200), "gamma": go(unit, A=100, B=5)}
    text = drafted(project, "comparison", **runs)
    assert re.search(f"over alpha · geometric mean of 1 of 2 benchmarks.*{speedups}", text)
    assert text.count("GAP") == 1


def test_times_of_very_different_sizes_are_a_table_in_one_unit(project):
    text = drafted(project, "run", run=go(**{"Checksum/table/size=small": 20, "Checksum/table/size=large": 70000}))
    assert re.search(r"time in ns.*runs of each: 3.*size=small-8 20\.0.*size=large-8 70,000", text)
    assert text.count("BenchmarkChecksum") == text.count("runs") == 1
