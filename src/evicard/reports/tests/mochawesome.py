"""The JSON of mochawesome, a reporter for Mocha and Cypress. It lists the tests that never started, as skipped."""

from collections.abc import Iterator

from msgspec import Struct

from evicard.base.language import sentence
from evicard.reports.document import Document
from evicard.reports.tests.mocha import Stats
from evicard.reports.tests.run import ERROR, FAILED, PASSED, SKIPPED, UNKNOWN, Case, TestRun, case, doubt_if_dry
from evicard.reports.tests.totals import apply_totals

_STATUSES = {"passed": PASSED, "failed": FAILED, "pending": SKIPPED, "skipped": SKIPPED}


class _Test(Struct, rename="camel", gc=False):
    full_title: str | None = None
    state: str | None = None
    fail: bool = False
    pending: bool = False
    skipped: bool = False


class _Suite(Struct, rename="camel"):
    title: str = ""
    uuid: str | None = None
    tests: list[_Test] = []
    before_hooks: list[_Test] = []
    after_hooks: list[_Test] = []
    suites: "list[_Suite]" = []


class _Stats(Stats):
    other: int = 0
    """Failures outside any test."""


class _Report(Struct):
    stats: _Stats
    results: list[_Suite | bool]
    """A run with no tests has `false` for its suite."""


def read(document: Document) -> TestRun | None:
    stats = document.data["stats"] if document.has("stats", "results") else None
    if not isinstance(stats, dict) or "testsRegistered" not in stats:
        return None
    report = document.validated(_Report, "mochawesome")
    suites = [suite for suite in report.results if isinstance(suite, _Suite)]
    cases = [each for suite in suites for each in _cases(suite)]
    run = TestRun.of(cases, document.at("/results"))
    if all(suite.uuid for suite in suites):
        run.suite_runs = {suite.uuid for suite in suites}
    hooks = sum(each["status"] == ERROR for each in cases)
    apply_totals(run, report.stats.tests + hooks, report.stats.passes, report.stats.failures, report.stats.pending)
    if report.stats.other > 0 and not run.failures:
        run.run_error = sentence("suite_failed")
    run.doubt = run.doubt or doubt_if_dry(document.argv)
    return run


def _cases(suite: _Suite) -> Iterator[Case]:
    for test in suite.tests:
        status = _STATUSES.get(test.state or "", SKIPPED if test.pending or test.skipped else UNKNOWN)
        yield case(test.full_title, FAILED if test.fail else status, suite.title or None)
    for hook in suite.before_hooks + suite.after_hooks:
        if hook.fail or hook.state == "failed":
            yield case(hook.full_title, ERROR, suite.title or None)
    for inner in suite.suites:
        yield from _cases(inner)
