"""The reports of .NET, TestNG, Mocha, Playwright and RSpec: as they were written, and with one thing changed."""

import json
import re
from datetime import UTC, datetime

import pytest
from reports.reading import REPOSITORY, captured, counts, read, receipt

from evicard.base.findings import EvidenceError
from evicard.reports.tests import read_tests
from evicard.reports.tests.clock import without_clock

FOLDER = REPOSITORY / "tests/fixtures/test-reports"
# As `passed failed errors skipped verdict`.
READINGS = {
    "mocha/passing.json": "3 0 0 2 PASS",
    "mocha/failing.json": "2 1 0 1 FAIL",
    "mocha/hooks.json": "1 0 2 0 FAIL",
    "mocha/late.json": "1 1 0 0 FAIL",
    "mocha/dry-run.json": "3 0 0 1 GAP",
    "mocha/printing.txt": "2 0 0 0 PASS",
    "mochawesome/passing.json": "3 0 0 2 PASS",
    "mochawesome/hooks.json": "1 0 2 2 FAIL",
    "nunit/v2-passing.xml": "2 0 0 2 PASS",
    "nunit/v2-failing.xml": "1 1 2 0 FAIL",
    "nunit/v2-setup.xml": "0 1 0 0 FAIL",
    "nunit/v2-teardown.xml": "1 0 1 0 FAIL",
    "nunit/v3.xml": "2 0 0 2 PASS",
    "playwright/passing.json": "2 0 0 2 PASS",
    "playwright/failing.json": "1 3 0 1 FAIL",
    "playwright/projects.json": "3 1 0 0 FAIL",
    "playwright/flaky-forbidden.json": "2 0 0 2 FAIL",
    "playwright/global-timeout.json": "1 0 0 1 FAIL",
    "playwright/interrupted.json": "1 0 0 2 FAIL",
    "playwright/unloadable.json": "0 0 1 0 FAIL",
    "playwright/listed.json": "0 0 0 4 GAP",
    "playwright/no-tests.json": "0 0 0 0 GAP",
    "rspec/passing.json": "2 0 0 2 PASS",
    "rspec/failing.json": "1 2 0 0 FAIL",
    "rspec/suite-hook.json": "1 0 1 0 FAIL",
    "rspec/unloadable.json": "0 0 1 0 FAIL",
    "rspec/exits.json": "1 0 0 0 GAP",
    "rspec/printing.txt": "1 0 0 0 PASS",
    "testng/passing.xml": "3 0 0 1 PASS",
    "testng/failing.xml": "1 1 0 1 FAIL",
    "testng/retried.xml": "2 0 0 0 PASS",
    "testng/percentage.xml": "3 1 0 0 FAIL",
    "testng/setup.xml": "0 0 1 1 FAIL",
    "testng/teardown.xml": "1 0 1 0 FAIL",
    "trx/passing.trx": "3 0 0 1 PASS",
    "xunit/v1.xml": "1 1 1 0 FAIL",
    "xunit/v3.xml": "2 0 0 2 PASS",
}
TRX, NUNIT, XUNIT = "trx/passing.trx", "nunit/v3.xml", "xunit/v3.xml"


def text_of(name):
    return (FOLDER / name).read_text("utf-8-sig")


def result_of(name, content=None):
    return read(read_tests, receipt(name, (FOLDER / name).read_bytes() if content is None else content))


@pytest.mark.parametrize(("name", "expected"), READINGS.items())
def test_a_report_is_read_as_its_run_went(name, expected):
    text = text_of(name)
    assert counts(result_of(name)) == expected
    for encoding in ("utf-8-sig", "utf-16"):
        assert counts(result_of(name, text.replace("\n", "\r\n").encode(encoding))) == expected
    assert counts(read(read_tests, *captured(stdout=text))) == expected
    assert counts(result_of(name, without_clock(text, 1, datetime(2001, 1, 1, tzinfo=UTC)))) == expected


@pytest.mark.parametrize(
    ("name", "changes", "expected"),
    [
        # A result that the reader does not know
        (TRX, {'"NotExecuted"': '"Pending"'}, "3 0 0 0 GAP"),
        (NUNIT, {'"Inconclusive"': '"Quarantined"'}, "2 0 0 1 GAP"),
        (XUNIT, {'"NotRun"': '"Quarantined"'}, "2 0 0 1 GAP"),
        ("nunit/v2-passing.xml", {'(1)" executed="True"': '(1)" executed="False"'}, "1 0 0 2 GAP"),
        ("testng/passing.xml", {'"SKIP"': '"STARTED"'}, "3 0 0 0 GAP"),
        ("playwright/passing.json", {'"status": "flaky"': '"status": "quarantined"'}, "1 0 0 2 GAP"),
        ("mochawesome/passing.json", {'"state": "passed"': '"state": null'}, "0 0 0 2 GAP"),
        # Tests that only the totals count
        (TRX, {'total="4"': 'total="6"', 'passed="3"': 'passed="5"'}, "3 0 0 1 GAP"),
        (TRX, {'total="4"': 'total="6"', 'failed="0"': 'failed="1"'}, "3 1 0 1 FAIL"),
        (NUNIT, {'total="4"': 'total="5"'}, "2 0 0 2 GAP"),
        (XUNIT, {'total="4"': 'total="5"'}, "2 0 0 2 GAP"),
        ("nunit/v2-passing.xml", {'total="3"': 'total="5"'}, "2 0 0 2 GAP"),
        ("testng/passing.xml", {'total="4"': 'total="5"'}, "3 0 0 1 GAP"),
        ("mocha/passing.json", {'"tests": 5': '"tests": 6'}, "3 0 0 2 GAP"),
        ("playwright/passing.json", {'"expected": 2': '"expected": 3'}, "2 0 0 2 GAP"),
        ("rspec/passing.json", {'"example_count":4': '"example_count":5'}, "2 0 0 2 GAP"),
        # Totals that contradict the list
        (TRX, {'failed="0"': 'failed="1"'}, "3 0 0 1 FAIL"),
        (TRX, {'passed="3"': 'passed="2"'}, "None 0 0 None GAP"),
        (NUNIT, {'failed="0"': 'failed="1"'}, "2 0 0 2 FAIL"),
        (XUNIT, {'failed="0"': 'failed="1"'}, "2 0 0 2 FAIL"),
        (XUNIT, {'errors="0"': 'errors="1"'}, "2 0 0 2 FAIL"),
        ("testng/passing.xml", {'failed="0"': 'failed="1"', 'skipped="1"': 'skipped="0"'}, "3 0 0 1 FAIL"),
        ("mocha/passing.json", {'"failures": 0': '"failures": 1'}, "3 0 0 2 FAIL"),
        ("rspec/passing.json", {'"pending_count":2': '"pending_count":4'}, "None 0 0 None GAP"),
        # A run that broke or did not end
        (TRX, {'"Completed"': '"Failed"'}, "3 0 0 1 FAIL"),
        (TRX, {'"Completed"': '"Aborted"'}, "3 0 0 1 FAIL"),
        (TRX, {'"Completed"': '"InProgress"'}, "3 0 0 1 GAP"),
        (TRX, {'"Warning"': '"Error"'}, "3 0 0 1 GAP"),
        (NUNIT, {'"9" result="Passed"': '"9" result="Failed" label="Cancelled"'}, "2 0 0 2 FAIL"),
        (XUNIT, {' total="4" passed="2" failed="0" skipped="1"': ""}, "2 0 0 2 GAP"),
        # Failures outside a test
        (TRX, {'"Passed" resultType="DataDrivenTest"': '"Failed"'}, "3 1 0 1 FAIL"),
        (NUNIT, {'result="Passed" duration="0.04"': 'result="Failed" label="Error" site="TearDown"'}, "2 0 1 2 FAIL"),
        (NUNIT, {'"Inconclusive"': '"Failed" label="Error" site="Parent"'}, "2 0 1 1 FAIL"),
        (
            NUNIT,
            {"</test-run>": '<test-suite name="B.dll" result="Failed" label="Invalid"/></test-run>'},
            "2 0 1 2 FAIL",
        ),
        (XUNIT, {"<errors />": '<errors><error type="fatal"/></errors>'}, "2 0 1 2 FAIL"),
        # Other versions and writers
        (TRX, {'total="4"': 'total="5"', 'passed="3"': 'passed="4"'}, "3 0 0 1 PASS"),
        (TRX, {'(2)" computerName="host" outcome="Passed"': '(2)" outcome="Timeout"'}, "2 1 0 1 FAIL"),
        (TRX, {' outcome="NotExecuted"': ""}, "3 0 1 0 FAIL"),
        (TRX, {'"NotExecuted"': '"NotRunnable"'}, "3 0 1 0 FAIL"),
        (TRX, {'"NotExecuted"': '"NotRunnable"', "mstestadapter/v2": "0/xunit.v3/3.0"}, "3 0 0 1 PASS"),
        ("nunit/v2-passing.xml", {'total="3"': 'total="4"'}, "2 0 0 2 PASS"),
        ("testng/passing.xml", {'total="4"': 'total="6" ignored="2"'}, "3 0 0 1 PASS"),
        ("testng/retried.xml", {'"SKIP"': '"SKIP" retried="true"', 'skipped="1"': 'retried="1"'}, "2 0 0 0 PASS"),
        ("testng/retried.xml", {"java.lang.AssertionError": "org.testng.SkipException"}, "2 0 0 1 PASS"),
        ("rspec/suite-hook.json", {',"errors_outside_of_examples_count":1': ""}, "1 0 1 0 FAIL"),
    ],
)
def test_a_changed_report(name, changes, expected):
    text = text_of(name)
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    assert counts(result_of(name, text)) == expected


@pytest.mark.parametrize(
    ("name", "failing"),
    [
        ("playwright/projects.json", [("projects.spec.js", "[small] fits")]),
        ("playwright/unloadable.json", [("unloadable.spec.js", "unloadable.spec.js")]),
        ("mocha/failing.json", [("failing.js", "cart same name")]),
        ("nunit/v2-teardown.xml", [(None, "Cart")]),
        ("testng/setup.xml", [("Setup", "open")]),
        ("xunit/v1.xml", [(None, "Shop.Stock"), ("Shop.Cart", "Shop.Cart.Subtracts")]),
    ],
)
def test_failures_are_named_without_folders(name, failing):
    assert [(each["suite"], each["name"]) for each in result_of(name)["failing"]] == failing


def test_the_order_in_which_tests_ended_does_not_show():
    lines = text_of(TRX).split("\n")
    lines[7:9] = lines[8], lines[7]
    assert result_of(TRX, "\n".join(lines))["cases"] == result_of(TRX)["cases"]


def test_testngs_whole_output_folder_counts_each_test_once():
    names = ("testng/passing.xml", "testng/folder/suite.xml", "testng/folder/TEST-Passing.xml")
    files = [receipt(name, text_of(name)) for name in names]
    page = receipt("index.html", "<!DOCTYPE html>\n<html><head><meta charset='utf-8'></head></html>")
    result = read(read_tests, *captured(page, *files))
    assert (counts(result), result["reason"]) == ("3 0 0 1 PASS", "every test that ran passed")


def test_a_capture_tells_what_rspec_leaves_out():
    interrupted, dry = (receipt("r.json", text_of(f"rspec/{name}.json")) for name in ("interrupted", "dry-run"))
    assert read(read_tests, *captured(interrupted, exit=1))["verdict"] == "FAIL"
    assert read(read_tests, *captured(dry, argv=["rspec", "--dry-run"]))["verdict"] == "GAP"
    assert read(read_tests, *captured(dry, argv=["rspec"]))["verdict"] == "PASS"


@pytest.mark.parametrize(("tool", "both"), [("mocha", "5 1 0 3"), ("playwright", "3 3 0 3"), ("rspec", "3 2 0 2")])
def test_reports_in_a_log_are_added_up_unless_one_is_cut_short(tool, both):
    passing, failing = text_of(f"{tool}/passing.json"), text_of(f"{tool}/failing.json")
    assert counts(result_of("log.txt", f"> shop@1.0.0 test\n{passing}\ndone\n")) == READINGS[f"{tool}/passing.json"]
    assert counts(result_of("log.txt", f"{passing}\n{failing}")) == f"{both} FAIL"
    assert counts(result_of("log.txt", f"{passing}\n{failing[:300]}")) == "None None None None FAIL"


def test_a_report_that_a_test_prints_is_not_the_run():
    assert counts(result_of("log.txt", text_of("mocha/passing.json") + "\n7 passed in 0.1s\n")) == "7 0 0 0 PASS"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("bin.xml", "<assembly><id>bin</id></assembly>"),
        ("list.xml", '<assemblies><assembly name="Shop"/></assemblies>'),
        ("run.xml", "<TestRun><Voltage>3</Voltage></TestRun>"),
        ("lab.xml", "<test-results><sample/></test-results>"),
        ("eval.json", json.dumps({"examples": [], "summary": {"accuracy": 1}})),
        ("eval.json", json.dumps({"stats": {"tests": 1}, "results": []})),
    ],
)
def test_a_file_that_only_shares_a_name_is_no_report(name, content):
    with pytest.raises(EvidenceError, match="not a test report"):
        result_of(name, content)


@pytest.mark.parametrize("name", [TRX, NUNIT, XUNIT, "nunit/v2-passing.xml", "testng/passing.xml"])
def test_a_stopped_clock_leaves_no_time(name):
    stopped = without_clock(text_of(name), 0, datetime(2001, 1, 1, tzinfo=UTC))
    assert not re.findall(r'(?<!name)="(?:2027|01/04|16:|0\.[0-9]|00:00:00\.)', stopped)
