"""Playwright's JSON reporter. A test counts once for each project that runs it, by its last attempt."""

from collections.abc import Iterator

from msgspec import Struct

from evicard.base.language import sentence
from evicard.reports.document import Count, Document
from evicard.reports.tests import printed
from evicard.reports.tests.run import (
    ERROR,
    FAILED,
    INTERRUPTED,
    PASSED,
    SKIPPED,
    UNKNOWN,
    TestRun,
    case,
    without_folders,
)
from evicard.reports.tests.totals import apply_totals


class _Attempt(Struct, rename="camel", gc=False):
    status: str | None = None
    start_time: str | None = None


class _Test(Struct, rename="camel"):
    status: str
    results: list[_Attempt]
    expected_status: str = "passed"
    project_name: str = ""


class _Spec(Struct):
    title: str
    tests: list[_Test]


class _Suite(Struct):
    title: str
    specs: list[_Spec] = []
    suites: "list[_Suite]" = []


class _Location(Struct):
    file: str


class _Error(Struct):
    message: str = ""
    location: _Location | None = None


class _Stats(Struct):
    expected: Count = 0
    unexpected: Count = 0
    flaky: Count = 0
    skipped: Count = 0


class _Config(Struct, rename="camel"):
    fail_on_flaky_tests: bool = False


class _Report(Struct):
    config: _Config
    suites: list[_Suite]
    errors: list[_Error] = []
    stats: _Stats | None = None


def read(document: Document) -> TestRun | None:
    if not document.has("config", "suites") or not (document.has("errors") or document.has("stats")):
        return None
    report = document.validated(_Report, "Playwright")
    listed = [(file.title, name, test) for file in report.suites for name, test in _tests(file, "")]
    tests = [test for _, _, test in listed]
    several_projects = len({test.project_name for test in tests}) > 1
    cases = [
        case(f"[{test.project_name}] {name}" if several_projects else name, _status(test), file)
        for file, name, test in listed
    ]
    run = TestRun.of(cases, document.at("/suites"))
    if stats := report.stats:
        passed = stats.expected + stats.flaky
        apply_totals(run, passed + stats.unexpected + stats.skipped, passed, stats.unexpected, stats.skipped)

    # An error that has a place is a file that did not load, or a global setup or teardown that failed.
    errors = [
        error for error in report.errors if not error.message.startswith(("Error: No tests found", "No tests found"))
    ]
    files = [without_folders(error.location.file) for error in errors if error.location]
    run = TestRun.merged([run, TestRun.of([case(file, ERROR, file) for file in files], ())])
    started = [(file, name, test.project_name, each.start_time) for file, name, test in listed for each in test.results]
    if all(time for *_, time in started):
        run.suite_runs = {*started}
    if any(attempt.status == "interrupted" for test in tests for attempt in test.results):
        run.run_error = INTERRUPTED
    elif errors and not run.failures:
        run.run_error = sentence("suite_failed")
    elif report.config.fail_on_flaky_tests and any(test.status == "flaky" for test in tests):
        run.run_error = sentence("flaky_forbidden")
    if not_run := sum(test.status == "skipped" and test.expected_status != "skipped" for test in tests):
        run.doubt = sentence("not_run", count=not_run)
    return run


def read_printed(document: Document) -> TestRun | None:
    return printed.read_printed(document, r'\{\s*"config":\s*\{', read)


def _tests(suite: _Suite, prefix: str) -> Iterator[tuple[str, _Test]]:
    for spec in suite.specs:
        for test in spec.tests:
            yield prefix + spec.title, test
    for inner in suite.suites:
        yield from _tests(inner, f"{prefix}{inner.title} › ")


def _status(test: _Test) -> str:
    if test.status == "unexpected":
        return FAILED
    if test.status == "skipped":
        return SKIPPED
    # When a serial group is retried, the tests after a failure get an attempt that is only skipped.
    attempts = [attempt.status for attempt in test.results if attempt.status not in ("skipped", "interrupted")]
    if test.status not in ("expected", "flaky") or not attempts:
        return UNKNOWN
    if test.expected_status != "passed":
        return SKIPPED  # `test.fail()`, which is an expected failure.
    return {"passed": PASSED, "failed": FAILED, "timedOut": FAILED}.get(attempts[-1] or "", UNKNOWN)
