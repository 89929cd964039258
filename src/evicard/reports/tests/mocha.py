"""Mocha's JSON reporter. A test's result is the list that it stands in, and a failure that is no test is an error."""

from collections import Counter
from typing import Any

from msgspec import Struct

from evicard.base.language import sentence
from evicard.reports.document import Count, Document
from evicard.reports.tests import printed
from evicard.reports.tests.run import (
    ERROR,
    FAILED,
    PASSED,
    SKIPPED,
    UNKNOWN,
    Case,
    TestRun,
    case,
    without_folders,
)
from evicard.reports.tests.totals import apply_totals


class Stats(Struct):
    tests: Count
    passes: Count
    failures: Count
    pending: Count = 0
    start: Any = None
    end: Any = None


class _Test(Struct, rename="camel", gc=False):
    title: str | None = None
    full_title: str | None = None
    file: str | None = None
    err: Any = None
    speed: Any = None
    duration: Any = None

    @property
    def key(self) -> tuple[str | None, str | None]:
        return self.full_title or self.title, self.file

    def as_case(self, status: str) -> Case:
        return case(self.full_title or self.title, status, self.file and without_folders(self.file))


class _Report(Struct):
    stats: Stats
    tests: list[_Test]
    passes: list[_Test]
    failures: list[_Test]
    pending: list[_Test] = []


def read(document: Document) -> TestRun | None:
    if not document.has("stats", "tests", "passes", "failures"):
        return None
    report = document.validated(_Report, "Mocha")
    # Two tests may have one title, so each entry of a list is used once.
    lists = ((SKIPPED, report.pending), (PASSED, report.passes), (FAILED, report.failures))
    unused = {status: Counter(test.key for test in tests) for status, tests in lists}
    cases, failed = [], set()
    for test in report.tests:
        # A test that fails after it has ended stays among the passes, with its error.
        status = FAILED if test.err else next((each for each in unused if unused[each][test.key] > 0), UNKNOWN)
        if status != UNKNOWN:
            unused[status][test.key] -= 1
        if status == FAILED:
            failed.add(test.key)
        cases.append(test.as_case(status))
    # What else failed is a hook, or an exception between tests, unless it is a failed test under another title.
    others = [each for each in report.failures if each.key not in failed]
    renamed = len(failed - {each.key for each in report.failures})
    errors = [each.as_case(ERROR) for each in others[renamed:]]

    run = TestRun.of(cases + errors, document.at("/tests"))
    stats = report.stats
    apply_totals(run, stats.tests + len(errors), stats.passes, stats.failures, stats.pending)
    if stats.start and report.tests:
        run.suite_runs = {(str(stats.start), str(stats.end), tuple(test.key for test in report.tests))}
    if report.passes and all(test.speed and test.duration is None for test in report.passes):
        run.doubt = sentence("dry_run")  # Mocha rates the speed of every pass, but times only a test that it ran.
    return run


def read_printed(document: Document) -> TestRun | None:
    return printed.read_printed(document, r'\{\s*"stats":\s*\{\s*"suites"', read)
