"""Stopping a test report's clock takes out its durations, and none of its results."""

from datetime import UTC, datetime

import pytest
from support import REPOSITORY

from evicard.reports.tests import is_test_report, read_tests
from evicard.reports.tests.clock import without_clock
from evicard.values.model import Source, Value

MOMENT = datetime(2001, 1, 1, tzinfo=UTC)


def results(text):
    report = read_tests(Value(text, (Source("report", ""),), True), None).data
    return [report[key].data for key in ("total", "passed", "failed", "errors", "skipped", "verdict")]


def test_every_report_of_the_corpus_keeps_its_results():
    files = (REPOSITORY / "tests/fixtures/receipts-corpus").glob("*/*")
    texts = {path: path.read_text("utf-8", errors="replace") for path in files}
    reports = {path: text for path, text in texts.items() if is_test_report(text)}
    assert len(reports) > 50
    assert [path for path, text in reports.items() if results(without_clock(text, 0, MOMENT)) != results(text)] == []


@pytest.mark.parametrize(
    ("report", "fast", "slow"),
    [
        ("3 passed in %s\n", "0.12s", "75.10s (0:01:15)"),
        ("Ran 3 tests in %s\n\nOK\n", "0.001s", "12.500s"),
        ("Test Suites: 1 passed, 1 total\nTests:       3 passed, 3 total\nTime:        %s\n", "0.4 s", "11 s"),
        ('<testsuite tests="1" time="%s"><testcase name="a"/></testsuite>', "0.1", "1,200.5"),
        ('{"Action":"pass","Package":"p","Test":"TestA","Elapsed":%s}\n', "0", "2.5"),
    ],
)
def test_two_runs_that_differ_only_in_time_become_one(report, fast, slow):
    assert without_clock(report % fast, 0, MOMENT) == without_clock(report % slow, 0, MOMENT)


def test_a_measured_time_is_no_clock():
    text = '{"name": "sort", "time": 1.5, "duration": 3}'
    assert without_clock(text, 0, MOMENT) == text
