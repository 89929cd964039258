"""pytest-json-report. A test's phases decide, because its `outcome` is overwritten by teardowns and reruns."""

from collections import Counter

from msgspec import Struct

from evicard.base.language import sentence
from evicard.reports.document import Count, Document
from evicard.reports.tests.run import ERROR, FAILED, INTERRUPTED, PASSED, SKIPPED, UNKNOWN, TestRun, case, status_counts

_OUTCOMES = {
    "passed": PASSED,
    "xpassed": PASSED,
    "failed": FAILED,
    "error": ERROR,
    "skipped": SKIPPED,
    "xfailed": SKIPPED,
}
_EXIT_OK, _EXIT_INTERRUPTED, _EXIT_NO_TESTS = 0, 2, 5


class _Node(Struct, gc=False):
    outcome: str
    nodeid: str = ""


class _Test(_Node, gc=False):
    setup: _Node | None = None
    call: _Node | None = None
    teardown: _Node | None = None


class _Report(Struct):
    exitcode: int
    summary: dict[str, Count]
    tests: list[_Test] | None = None
    collectors: list[_Node] = []


def read(document: Document) -> TestRun | None:
    if not document.has("exitcode", "summary"):
        return None
    report = document.validated(_Report, "pytest-json-report")
    # A module that fails to import, or is skipped as a whole, counts as one test.
    modules = [
        case(node.nodeid, ERROR if node.outcome == "failed" else SKIPPED)
        for node in report.collectors
        if node.outcome != "passed"
    ]
    if report.tests is None:  # --json-report-summary
        run = TestRun.merged([TestRun(_summary(report.summary), document.at("/summary")), TestRun.of(modules, ())])
    else:
        statuses = [(test.nodeid, _status(test)) for test in report.tests]
        run = TestRun.of([case(name, status) for name, status in statuses if status] + modules, document.at("/tests"))
        run.doubt = None if all(status for _, status in statuses) else sentence("test_without_result")
        not_run = report.summary.get("collected", 0) - report.summary.get("deselected", 0) - len(report.tests)
        if report.tests and not_run > 0:
            run.doubt = sentence("not_run", count=not_run)
    if modules:
        run.sources += document.at("/collectors")
    if not run.failures and report.exitcode not in (_EXIT_OK, _EXIT_NO_TESTS):
        if report.exitcode == _EXIT_INTERRUPTED:
            run.run_error = INTERRUPTED
        else:
            run.run_error = sentence("failed_without_test", failure=sentence("exit", code=report.exitcode))
        run.sources += document.at("/exitcode")
    return run


def _summary(summary: dict[str, int]) -> Counter[str]:
    counts = status_counts()
    for outcome, status in _OUTCOMES.items():
        counts[status] += summary.get(outcome, 0)
    counts[UNKNOWN] = max(0, summary.get("total", 0) - counts.total())
    return counts


def _status(test: _Test) -> str | None:
    setup, call, teardown = (phase.outcome if phase else None for phase in (test.setup, test.call, test.teardown))
    if call == "failed" or test.outcome == "failed":
        return FAILED
    if "failed" in (setup, teardown):
        return ERROR
    if setup == "passed" and call is None:
        return None  # It was set up and never called: the run was interrupted, or ran only fixtures.
    if test.outcome == "rerun" or test.outcome.startswith("subtests "):  # These say nothing of the test's own end.
        return _OUTCOMES.get(call or setup or "", UNKNOWN)
    return _OUTCOMES.get(test.outcome, UNKNOWN)
