"""TRX, from `dotnet test`, VSTest and MSTest. The rows of a data-driven test count, and their container does not."""

from collections import Counter
from typing import TYPE_CHECKING

from evicard.base.language import sentence
from evicard.reports.document import Document, count_attribute
from evicard.reports.tests.run import (
    ERROR,
    FAILED,
    INTERRUPTED,
    PASSED,
    SKIPPED,
    UNKNOWN,
    TestRun,
    case,
    in_name_order,
    stamps_of,
    worse,
)
from evicard.reports.tests.totals import apply_totals

if TYPE_CHECKING:
    from lxml.etree import _Element

_STATUSES = {
    **dict.fromkeys(("Passed", "PassedButRunAborted"), PASSED),
    **dict.fromkeys(("Failed", "Timeout"), FAILED),
    **dict.fromkeys(("Error", "Aborted", "Disconnected", "NotRunnable"), ERROR),
    **dict.fromkeys(("NotExecuted", "Inconclusive"), SKIPPED),
}
_STOPPED = ("Aborted", "PassedButRunAborted", "Disconnected", "Timeout")
_COMPLETED = ("Completed", "Passed", "Warning", "Inconclusive", "NotExecuted")


def read(document: Document) -> TestRun | None:
    root = document.xml
    if root is None or next(root.iterchildren("Results", "ResultSummary", "Times"), None) is None:
        return None
    methods = {test.get("id"): test.find("TestMethod") for test in root.iterfind("TestDefinitions/*")}
    cases = []
    containers: Counter[str] = Counter()
    worst_inside: dict[_Element, str] = {}
    results = root.findall("Results/*")
    for result in results:  # The list grows, so that each container comes before its rows.
        results += result.findall("InnerResults/*")
    for result in reversed(results):
        method = methods.get(result.get("testId"))
        status, inside = _status(result, method), worst_inside.get(result)
        # A container counts only for a failure of its own, as in a cleanup after rows that all passed.
        if inside is None or (status not in (PASSED, SKIPPED) and inside in (PASSED, SKIPPED)):
            # MSTest writes the assembly after the name of the class.
            suite = None if method is None else method.get("className", "").partition(",")[0]
            cases.append(case(result.get("testName"), status, suite or None))
        else:
            containers[status] += 1
        if (holder := next(result.iterancestors("InnerResults"), None)) is not None:
            parent = next(holder.iterancestors())
            worst_inside[parent] = worse(worst_inside.get(parent, PASSED), worse(status, inside or PASSED))

    run = TestRun.of(in_name_order(cases), document.at_xpath("/TestRun/Results" if results else "/TestRun"))
    if (counters := root.find("ResultSummary/Counters")) is not None:
        _apply_counters(run, counters, containers)
    _apply_outcome(run, root)
    run.suite_runs = stamps_of(root.iterfind("Results/*"), "executionId", "testName", "startTime", "duration")
    return run


def _status(result: "_Element", method: "_Element | None") -> str:
    outcome = result.get("outcome", "Error")  # MSTest leaves out an attribute that has its default value.
    if outcome == "NotRunnable" and method is not None and "xunit" in method.get("adapterTypeName", ""):
        return SKIPPED  # xUnit.net's word for an explicit test that was not asked for.
    return _STATUSES.get(outcome, UNKNOWN)


def _apply_counters(run: TestRun, counters: "_Element", containers: Counter[str]) -> None:
    total, passed = count_attribute(counters, "total"), count_attribute(counters, "passed")
    failures = sum(count_attribute(counters, name) or 0 for name in ("failed", "error", "timeout", "aborted"))
    # Older loggers count the containers too.
    if total is not None and total >= len(run.named) + containers.total():
        total -= containers.total()
        if passed is not None and total == len(run.named):
            passed -= containers[PASSED]
        failures = max(0, failures - containers[FAILED] - containers[ERROR])
    apply_totals(run, total, passed, failures)


def _apply_outcome(run: TestRun, root: "_Element") -> None:
    """What the summary says of the whole run. A test host that crashed shows nowhere else."""
    summary = root.find("ResultSummary")
    outcome = None if summary is None else summary.get("outcome", "Error")
    if outcome in _STOPPED or root.find("Results/*[@outcome='PassedButRunAborted']") is not None:
        run.run_error = INTERRUPTED
    elif outcome in ("Failed", "Error", "NotRunnable"):
        if not run.failures:
            run.run_error = run.run_error or sentence("report_says_failed")
    elif outcome not in _COMPLETED:
        run.doubt = sentence("not_completed")
    elif root.find("ResultSummary/RunInfos/RunInfo[@outcome='Error']") is not None:
        run.doubt = sentence("runner_error")
