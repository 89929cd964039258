"""Real tools' output is read as expected.json says."""

from collections import Counter

import pytest
from reports.reading import CORPUS, ENTRIES, PUBLIC, captured, read, receipt

from evicard.base.findings import EvidenceError
from evicard.reports.benchmarks import read_benchmarks
from evicard.reports.coverage import read_coverage
from evicard.reports.findings import read_findings
from evicard.reports.tests import read_tests


def entries(key, within="expect"):
    chosen = [entry for entry in ENTRIES if key in (entry[within] if within else entry)]
    return pytest.mark.parametrize("entry", chosen, ids=[entry["file"] for entry in chosen])


def load(entry):
    path = (PUBLIC if entry["file"].startswith("public/") else CORPUS) / entry["file"]
    if not path.exists():
        pytest.skip("the public samples are not beside the repository")
    return receipt(entry["file"], path.read_bytes())


@entries("verdict")
def test_test_reports(entry):
    result = read(read_tests, load(entry))
    assert {key: result[key] for key in entry["expect"]} == entry["expect"]
    listed = Counter(case["status"] for case in result["cases"])
    assert [listed[status] for status in ("passed", "failed", "error", "skipped")] == [
        result[key] for key in ("passed", "failed", "errors", "skipped")
    ]


@entries("exit_code", None)
def test_a_capture_gives_the_verdict_of_the_real_run(entry):
    result = read(read_tests, *captured(load(entry), exit=entry["exit_code"]))
    assert result["verdict"] == entry.get("real_run", entry["expect"])["verdict"]
    if "real_run" in entry:
        assert result["reason"] == f"exit {entry['exit_code']} although no test failed"


@entries("covered")
def test_coverage_reports(entry):
    result = read(read_coverage, load(entry))
    assert {key: result[key] for key in entry["expect"]} == entry["expect"]
    assert result["percent"] == {2500: "99.96", 30: "76.67", 6: "66.67", 0: None}[result["total"]]
    assert sum(file["total"] for file in result["files"]) == result["total"]


@entries("warnings")
def test_findings_reports(entry):
    expected = {"complete": True} | entry["expect"]
    result = read(read_findings, load(entry))
    assert {key: result[key] for key in expected} == expected


@entries("benchmarks")
def test_benchmark_reports(entry):
    result = read(read_benchmarks, load(entry))
    assert [{"name": each["name"], "mean": float(each["mean"]), "unit": each["unit"]} for each in result] == entry[
        "expect"
    ]["benchmarks"]


@entries("values")
def test_plain_data(entry):
    if "ambiguous" in entry["expect"]:
        with pytest.raises(EvidenceError, match="duplicate key '1'"):
            load(entry)
        return
    for pointer, expected in (entry["expect"]["values"] | dict.fromkeys(entry["expect"].get("non_finite", ()))).items():
        data = load(entry).data
        for step in pointer.split("/")[1:]:
            data = data[int(step) if isinstance(data, list) else step.replace("~1", "/")]
        assert (float(data) if isinstance(expected, float) else data) == expected


@entries("unreadable")
def test_unreadable_files_are_refused(entry):
    with pytest.raises(EvidenceError):
        read_tests(load(entry), None)


@entries("file", None)
def test_no_report_is_taken_for_another_kind(entry):
    kinds = {"verdict": read_tests, "covered": read_coverage}
    kinds |= {"warnings": read_findings, "benchmarks": read_benchmarks}
    for key in kinds.keys() - entry["expect"].keys():
        with pytest.raises(EvidenceError):
            kinds[key](load(entry), None)
