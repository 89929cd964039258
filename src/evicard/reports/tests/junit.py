"""JUnit XML. It has no one specification: elements are counted, and headers believed only where they are silent."""

from collections import Counter
from typing import TYPE_CHECKING

from evicard.base.findings import EvidenceError
from evicard.reports.document import Document, count
from evicard.reports.tests import node
from evicard.reports.tests.run import ERROR, FAILED, INTERRUPTED, PASSED, SKIPPED, Case, Run, case, tally, worse

if TYPE_CHECKING:
    from lxml.etree import _Element

_CHILDREN = {"failure": FAILED, "error": ERROR, "skipped": SKIPPED}
# GoogleTest, CTest and Ginkgo may give the result in an attribute alone.
_ATTRIBUTE = {
    **dict.fromkeys(("notrun", "disabled", "skipped", "skip", "pending", "ignored", "untested"), SKIPPED),
    **dict.fromkeys(("fail", "failed", "failure", "timedout", "panicked"), FAILED),
    **dict.fromkeys(("error", "aborted", "interrupted"), ERROR),
}


def read(document: Document) -> Run | None:
    root = document.xml
    if root is None or root.tag not in ("testsuites", "testsuite"):
        return None
    suites = {suite: list(suite.iterchildren("testcase")) for suite in root.iter("testsuites", "testsuite")}
    if sum(map(len, suites.values())) != sum(1 for _ in root.iter("testcase")):
        raise document.fault("a <testcase> stands outside any <testsuite>")
    run = Run.merged([_suite(suite, elements, root) for suite, elements in suites.items()])
    run.sources = document.at_xpath("//testcase" if any(suites.values()) else f"/{root.tag}")
    # Node leaves a test that has subtests out of the elements, even if it failed, but not out of these comments.
    comments = "\n".join(str(child.text).strip() for child in root if callable(child.tag))
    if (totals := node.totals(comments, "")) is not None:
        if not run.failures or totals[FAILED]:
            run.counts, run.sources = totals, document.at_xpath(f"/{root.tag}/comment()")
        run.doubt = node.doubt(totals, [each["name"] for each in run.named])
    elif not run.failures and _header_hides_failure(root):
        run.broke = "the report's header counts a failure that no test shows"
    if any(flag in word for word in document.argv for flag in ("--setup-only", "--setup-plan")):
        run.doubt = "pytest ran only the fixtures, and reports their tests as passed"
    return run


def _suite(suite: "_Element", elements: list["_Element"], root: "_Element") -> Run:
    """The tests directly inside one suite."""
    own = [case(suite.get("name"), ERROR) for _ in suite.iterchildren("error", "failure")][:1]
    if not elements and not own and suite.find("testsuite") is None and suite.find("testsuites") is None:
        return Run(_header(suite), ())
    cases = [case(each.get("name"), _status(each), each.get("classname")) for each in elements]
    declared = count(suite, "tests")
    # pytest opens an element for the test that Ctrl-C stops, and never names it.
    cut = declared is not None and any(
        each["name"] is None and element.keys() in ([], ["time"]) and not len(element)
        for each, element in zip(cases, elements, strict=True)
    )
    by_pytest = suite.get("name") == "pytest" or root.get("name") == "pytest tests" or _failed_teardown(suite)
    if cut and (by_pytest or declared != len(cases)):
        return Run.of(_once_each([each for each in cases if each["name"] is not None]), (), INTERRUPTED)
    surplus = 0 if declared is None else len(cases) - declared
    if surplus > 0 and not by_pytest and _by_jest(suite, root):
        return _with_todos(cases + own, elements, surplus)
    if by_pytest or surplus > 0:
        merged = _once_each(cases)
        cases = merged if by_pytest or len(merged) == declared else cases
    return Run.of(cases + own, ())


def _status(element: "_Element") -> str:
    status = _ATTRIBUTE.get(word.lower(), PASSED) if (word := element.get("status")) else PASSED
    if len(element):
        for child in element:
            if child.tag == "skipped" and child.get("type") == "todo":
                return SKIPPED
            status = worse(status, _CHILDREN.get(str(child.tag), PASSED))
    return status


def _once_each(cases: list[Case]) -> list[Case]:
    """pytest writes an element for each rerun, and another for a failed teardown. Earlier attempts look passed."""
    merged: dict[tuple[str, str | int], Case] = {}
    for index, each in enumerate(cases):
        key = each["suite"], each["name"] or index
        first = merged.setdefault(key, each)
        if first is not each and worse(first["status"], each["status"]) != first["status"]:
            merged[key] = each
    return list(merged.values())


def _failed_teardown(suite: "_Element") -> bool:
    return any(error.get("message", "").startswith("failed on teardown with") for error in suite.iter("error"))


def _by_jest(suite: "_Element", root: "_Element") -> bool:
    signature = {"name", "errors", "failures", "skipped", "timestamp", "time", "tests"}
    return root.get("name") == "jest tests" or (suite is not root and set(suite.keys()) - {"file"} == signature)


def _with_todos(cases: list[Case], elements: list["_Element"], todos: int) -> Run:
    """jest-junit writes a todo as a test that passed in no time, and leaves it out of the header."""
    instant = {i for i, element in enumerate(elements) if cases[i]["status"] == PASSED and element.get("time") == "0"}
    todos = min(todos, len(instant))
    named = [each for i, each in enumerate(cases) if i not in instant or not todos]
    if todos == len(instant):
        named += [case(cases[i]["name"], SKIPPED, cases[i]["suite"]) for i in sorted(instant)]
    counts = Counter(each["status"] for each in cases) - tally(passed=todos) + tally(skipped=todos)
    return Run(counts, (), named)


def _header(suite: "_Element") -> Counter[str]:
    total, failed, errors = (count(suite, name) or 0 for name in ("tests", "failures", "errors"))
    skipped = max(count(suite, name) or 0 for name in ("skipped", "skips", "skip")) + (count(suite, "disabled") or 0)
    if total and total < failed + errors + skipped:
        raise EvidenceError("report", "the suite counts more results than tests", line=suite.sourceline)
    return tally(max(0, total - failed - errors - skipped), failed, errors, skipped)


def _header_hides_failure(root: "_Element") -> bool:
    headers = root.iter("testsuites", "testsuite")
    claimed = any(count(header, "failures") or count(header, "errors") for header in headers)
    return claimed and next(root.iter("failure", "flakyFailure", "flakyError"), None) is None
