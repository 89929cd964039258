"""The Common Test Report Format. It has no status for an error, so `rawStatus` tells one from a failure."""

from typing import Any, Literal

from msgspec import Struct

from evicard.base.language import sentence
from evicard.reports.document import Count, Document
from evicard.reports.tests.run import ERROR, FAILED, INTERRUPTED, PASSED, SKIPPED, UNKNOWN, TestRun, case, status_counts


class _Test(Struct, rename="camel", gc=False):
    name: str
    status: Literal["passed", "failed", "skipped", "pending", "other"]
    raw_status: str | None = None
    start: Any = None
    stop: Any = None


class _Summary(Struct):
    tests: Count
    passed: Count = 0
    failed: Count = 0
    skipped: Count = 0
    pending: Count = 0
    other: Count = 0


class _Results(Struct):
    summary: _Summary
    tests: list[_Test]


def read(document: Document) -> TestRun | None:
    results = document.get("results")
    if not isinstance(results, dict) or not results.keys() >= {"summary", "tests"}:
        return None
    report = document.validated(_Results, "CTRF", results)
    summary = report.summary
    # pytest's plugin leaves the test that Ctrl-C stopped as passed, with a start and no stop.
    ended = [test for test in report.tests if not (test.status == "passed" and test.start and test.stop == 0)]
    run_error = INTERRUPTED if len(ended) < len(report.tests) else None
    run = TestRun.of([case(test.name, _status(test)) for test in ended], document.at("/results/tests"), run_error)
    # A report may list only some of its tests. Then the summary counts, unless it denies a failure that is listed.
    summary_hides_failure = run.failures and not summary.failed
    if summary.tests > len(report.tests) and not summary_hides_failure:
        run.counts = status_counts(summary.passed, summary.failed, 0, summary.skipped + summary.pending)
        run.counts[UNKNOWN] = max(summary.other, summary.tests - run.counts.total())
        run.sources = document.at("/results/summary")
    elif run.counts and summary.skipped + summary.pending > run.counts[SKIPPED] and summary.passed < run.counts[PASSED]:
        run.unsure = {PASSED, SKIPPED}
        run.doubt = sentence("summary_skips")
    if summary.failed and not run.failures:
        run.run_error = sentence("summary_failure")
    if summary.other or any(test.status == "other" for test in report.tests):
        run.doubt = sentence("other_ending")
    return run


def _status(test: _Test) -> str:
    if test.status == "failed":
        return ERROR if test.raw_status in ("setup_failed", "teardown_failed", "error") else FAILED
    if test.status == "other":
        return UNKNOWN
    return PASSED if test.status == "passed" else SKIPPED
