"""Reports from other projects' fixtures are read as their expected.json says. They are not part of the repository."""

import json

import pytest
from reports.reading import PUBLIC, read, receipt

from evicard.base.findings import EvidenceError
from evicard.reports.benchmarks import read_benchmarks
from evicard.reports.coverage import read_coverage
from evicard.reports.findings import read_findings
from evicard.reports.tests import read_tests

FOLDER = PUBLIC.parent / "more-reports"
if not FOLDER.exists():
    pytest.skip("the public samples are not beside the repository", allow_module_level=True)

READERS = {"tests": read_tests, "coverage": read_coverage, "findings": read_findings, "benchmarks": read_benchmarks}
ENTRIES = json.loads((FOLDER / "expected.json").read_bytes())
every_entry = pytest.mark.parametrize("entry", ENTRIES, ids=[f"{each['function']}:{each['file']}" for each in ENTRIES])


def load(entry):
    return receipt(entry["file"], (FOLDER / entry["file"]).read_bytes())


@every_entry
def test_a_report_is_read_as_expected(entry):
    result, expected = read(READERS[entry["function"]], load(entry)), entry["expect"]
    if entry["function"] != "benchmarks":
        assert {key: result[key] for key in expected} == expected
        return
    # The file calls a tool's central figure `mean`, whichever statistic that is, and gives it in seconds.
    assert [(each["name"], float(each["value"]), each["unit"]) for each in result] == [
        (each["name"], pytest.approx(each["mean"], rel=1e-9, abs=0), "s") for each in expected["benchmarks"]
    ]


@every_entry
def test_a_report_is_not_taken_for_another_kind(entry):
    # The log of a coverage or benchmark run may also hold the summary of its tests.
    fitting = {entry["function"], "tests"} if entry["file"].endswith(".txt") else {entry["function"]}
    for kind in READERS.keys() - fitting:
        with pytest.raises(EvidenceError) as refusal:
            READERS[kind](load(entry), None)
        assert refusal.value.findings[0].rule == "unrecognised"
