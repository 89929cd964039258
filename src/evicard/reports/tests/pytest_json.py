"""pytest-json-report. A test's phases decide, because its `outcome` is overwritten by teardowns and reruns."""

from collections import Counter

from msgspec import Struct

from evicard.reports.document import Count, Document
from evicard.reports.tests.run import ERROR, FAILED, INTERRUPTED, PASSED, SKIPPED, Run, case, tally

_OUTCOMES = {"passed": PASSED, "xpassed": PASSED, "failed": FAILED, "error": ERROR, "skipped": SKIPPED}
_OUTCOMES["xfailed"] = SKIPPED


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


def read(document: Document) -> Run | None:
    if not document.has("exitcode", "summary"):
        return None
    report = document.typed(_Report, "pytest-json-report")
    modules = [
        case(node.nodeid, ERROR if node.outcome == "failed" else SKIPPED)
        for node in report.collectors
        if node.outcome != "passed"
    ]
    if report.tests is None:  # --json-report-summary
        run = Run.merged([Run(_summary(report.summary), document.at("/summary")), Run.of(modules, ())])
    else:
        statuses = [(test.nodeid, _status(test)) for test in report.tests]
        run = Run.of([case(name, status) for name, status in statuses if status] + modules, document.at("/tests"))
        run.doubt = None if all(status for _, status in statuses) else "a test has no result"
    run.sources += document.at("/collectors") * bool(modules)
    if not run.failures and report.exitcode not in (0, 5):
        run.broke = INTERRUPTED if report.exitcode == 2 else f"exit {report.exitcode} although no test failed"
        run.sources += document.at("/exitcode")
    return run


def _summary(summary: dict[str, int]) -> Counter[str]:
    counts = tally()
    for outcome, status in _OUTCOMES.items():
        counts[status] += summary.get(outcome, 0)
    return counts


def _status(test: _Test) -> str | None:
    setup, call, teardown = (phase.outcome if phase else None for phase in (test.setup, test.call, test.teardown))
    if call == "failed" or test.outcome == "failed":
        return FAILED
    if "failed" in (setup, teardown):
        return ERROR
    if setup == "passed" and call is None:
        return None
    return _OUTCOMES.get(test.outcome) or _OUTCOMES.get(call or setup or "")
