"""NUnit's XML, in the format of version 3 and later and in that of version 2, which Pester writes too."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from evicard.base.language import sentence
from evicard.reports.document import Document, count_attribute
from evicard.reports.tests.run import (
    ERROR,
    FAILED,
    PASSED,
    SKIPPED,
    UNKNOWN,
    Case,
    TestRun,
    case,
    stamps_of,
    without_folders,
)
from evicard.reports.tests.totals import apply_totals

if TYPE_CHECKING:
    from lxml.etree import _Element

_STATUSES = {
    **dict.fromkeys(("Passed", "Success"), PASSED),
    **dict.fromkeys(("Failed", "Failure", "Cancelled"), FAILED),
    **dict.fromkeys(("Error", "NotRunnable"), ERROR),
    # NUnit's own adapter for `dotnet test` reports all of these as skipped.
    **dict.fromkeys(("Skipped", "Ignored", "Inconclusive", "Warning"), SKIPPED),
}


def read(document: Document) -> TestRun | None:
    root = document.xml
    if root is None or (root.get("total") is None and root.find(".//test-suite") is None):
        return None
    statuses = {test: _test_status(test) for test in root.iter("test-case")}
    cases = [case(test.get("name"), status, _suite_of(test)) for test, status in statuses.items()]
    run = TestRun.of(cases, document.at_xpath("//test-case" if cases else f"/{root.tag!s}"))

    total = count_attribute(root, "total")
    if root.tag == "test-results":
        # NUnit 2 leaves the tests that it did not run out of its total. Other writers of the format count them.
        if total is not None and total != len(cases):
            total += sum(test.get("executed", "").lower() == "false" for test in statuses)
        passed, skipped, failures = None, None, count_attribute(root, "failures")
    else:
        passed, skipped, failures = (count_attribute(root, name) for name in ("passed", "skipped", "failed"))
    suite_errors = list(_suite_errors(root, statuses))
    apply_totals(run, total, passed, failures, skipped)
    # A failure that only the header counts is what failed its suites.
    if run.failures == sum(status in (FAILED, ERROR) for status in statuses.values()):
        run = TestRun.merged([run, TestRun.of(suite_errors, ())])
    if not run.failures and (_status(root) in (FAILED, ERROR) or count_attribute(root, "errors")):
        run.run_error = run.run_error or sentence("report_says_failed")
    if root.tag == "test-results":
        suites = stamps_of(root.iterchildren("test-suite"), "time", "name")
        run.suite_runs = {(root.get("date"), root.get("time"), suite) for suite in suites if root.get("date")}
    else:
        stamp = "start-time", "fullname", "duration", "total"
        run.suite_runs = stamps_of(root.iterchildren("test-suite"), *stamp) or stamps_of([root], *stamp)
    return run


def _status(element: "_Element") -> str:
    executed, success = (element.get(name, "").lower() for name in ("executed", "success"))
    if result := element.get("result"):
        status = _STATUSES.get(result.partition("(")[0], UNKNOWN)  # Unity writes `Failed(Child)`.
        return UNKNOWN if status == PASSED and "false" in (executed, success) else status
    # Before version 2.5 there is no `result`.
    if executed == "false":
        return SKIPPED
    return {"true": PASSED, "false": FAILED}.get(success, UNKNOWN)


def _test_status(test: "_Element") -> str:
    status = _status(test)
    if status in (PASSED, UNKNOWN) and test.find("failure") is not None:
        return FAILED
    if status == FAILED and test.get("site") in ("Parent", "SetUp", "TearDown") and test.get("label") != "Invalid":
        return ERROR
    return status


def _suite_of(test: "_Element") -> str | None:
    suite = next(test.iterancestors("test-suite"), None)
    return test.get("classname") or (None if suite is None else _suite_name(suite))


def _suite_name(suite: "_Element") -> str | None:
    """An assembly or a script is named by its path."""
    name = suite.get("name")
    return without_folders(name) if name and name.lower().endswith((".dll", ".exe", ".ps1")) else name


def _suite_errors(root: "_Element", statuses: "dict[_Element, str]") -> Iterator[Case]:
    """The suites that failed by themselves: in their teardown, or with nothing inside them that failed."""
    explained: set[_Element | None] = set()
    for element in reversed(list(root.iter("test-suite", "results", "test-case"))):
        failed = (statuses.get(element) or _status(element)) in (FAILED, ERROR)
        site = element.get("site")
        is_own = site == "TearDown" or (site != "Parent" and element not in explained)
        if failed and element.tag == "test-suite" and is_own:
            yield case(_suite_name(element), ERROR)
        if element in explained or (failed and (is_own or element in statuses)):
            explained.add(element.getparent())
