"""JUnit XML. It has no one specification: the elements are counted, and a header only where there are none."""

from collections import Counter
from typing import TYPE_CHECKING

from evicard.base.findings import EvidenceError
from evicard.reports.document import Document, count_attribute
from evicard.reports.tests import node
from evicard.reports.tests.run import (
    ERROR,
    FAILED,
    INTERRUPTED,
    PASSED,
    SKIPPED,
    Case,
    TestRun,
    case,
    status_counts,
    worse,
)

if TYPE_CHECKING:
    from lxml.etree import _Element

_STATUS_BY_CHILD = {"failure": FAILED, "error": ERROR, "skipped": SKIPPED}
# GoogleTest, CTest and Ginkgo may give the result in an attribute alone.
_STATUS_BY_ATTRIBUTE = {
    **dict.fromkeys(("notrun", "disabled", "skipped", "skip", "pending", "ignored", "untested"), SKIPPED),
    **dict.fromkeys(("fail", "failed", "failure", "timedout", "panicked"), FAILED),
    **dict.fromkeys(("error", "aborted", "interrupted"), ERROR),
}


def read(document: Document) -> TestRun | None:
    root = document.xml
    if root is None or root.tag not in ("testsuites", "testsuite"):
        return None
    suites = {suite: list(suite.iterchildren("testcase")) for suite in root.iter("testsuites", "testsuite")}
    if sum(map(len, suites.values())) != sum(1 for _ in root.iter("testcase")):
        raise document.error("a <testcase> stands outside any <testsuite>")
    run = TestRun.merged([_suite(suite, elements, root) for suite, elements in suites.items()])
    run.sources = document.at_xpath("//testcase" if any(suites.values()) else f"/{root.tag}")
    # Node leaves a test that has subtests out of the elements, even if it failed, but not out of these comments.
    # (In lxml, the tag of a comment is a function.)
    comments = "\n".join(str(child.text).strip() for child in root if callable(child.tag))
    if (totals := node.totals(comments, "")) is not None:
        if not run.failures or totals[FAILED]:
            run.counts, run.sources = totals, document.at_xpath(f"/{root.tag}/comment()")
        run.doubt = node.doubt_if_only_files(totals, [each["name"] for each in run.named])
    elif not run.failures and _header_hides_failure(root):
        run.run_error = "the report's header counts a failure that no test shows"
    if any(flag in word for word in document.argv for flag in ("--setup-only", "--setup-plan")):
        run.doubt = "pytest ran only the fixtures, and reports their tests as passed"
    return run


def _suite(suite: "_Element", elements: list["_Element"], root: "_Element") -> TestRun:
    """The tests directly inside one suite."""
    suite_errors = []
    if next(suite.iterchildren("error", "failure"), None) is not None:
        suite_errors.append(case(suite.get("name"), ERROR))
    if not elements and not suite_errors and suite.find("testsuite") is None and suite.find("testsuites") is None:
        return TestRun(_header_counts(suite), ())
    cases = [case(each.get("name"), _status(each), each.get("classname")) for each in elements]
    declared = count_attribute(suite, "tests")
    was_interrupted = declared is not None and any(map(_is_unfinished, elements))
    by_pytest = suite.get("name") == "pytest" or root.get("name") == "pytest tests" or _failed_teardown(suite)
    if was_interrupted and (by_pytest or declared != len(cases)):
        finished = [each for each in cases if each["name"] is not None]
        return TestRun.of(_merge_repeats(finished), (), INTERRUPTED)
    surplus = 0 if declared is None else len(cases) - declared
    if surplus > 0 and not by_pytest and _is_by_jest(suite, root):
        return _with_todos(cases + suite_errors, elements, surplus)
    if by_pytest or surplus > 0:
        merged = _merge_repeats(cases)
        # Other tools may give two tests one name, so their repeats are merged only if the header then agrees.
        if by_pytest or len(merged) == declared:
            cases = merged
    return TestRun.of(cases + suite_errors, ())


def _is_unfinished(element: "_Element") -> bool:
    """pytest opens an element for the test that Ctrl-C stops, and never names it."""
    return element.keys() in ([], ["time"]) and not len(element)


def _status(element: "_Element") -> str:
    status = _STATUS_BY_ATTRIBUTE.get(word.lower(), PASSED) if (word := element.get("status")) else PASSED
    if len(element):  # Most tests have no children, and this is quicker than an empty loop.
        for child in element:
            if child.tag == "skipped" and child.get("type") == "todo":
                return SKIPPED
            status = worse(status, _STATUS_BY_CHILD.get(str(child.tag), PASSED))
    return status


def _merge_repeats(cases: list[Case]) -> list[Case]:
    """One case for each name, with its worst status. pytest writes an element for each rerun and failed teardown."""
    merged: dict[tuple[str, str | int], Case] = {}
    for index, each in enumerate(cases):
        key = each["suite"], each["name"] or index  # Nameless tests are never merged.
        first = merged.setdefault(key, each)
        if first is not each and worse(first["status"], each["status"]) != first["status"]:
            merged[key] = each
    return list(merged.values())


def _failed_teardown(suite: "_Element") -> bool:
    return any(error.get("message", "").startswith("failed on teardown with") for error in suite.iter("error"))


def _is_by_jest(suite: "_Element", root: "_Element") -> bool:
    """jest-junit's root may be renamed, but its suites always have exactly these attributes."""
    signature = {"name", "errors", "failures", "skipped", "timestamp", "time", "tests"}
    return root.get("name") == "jest tests" or (suite is not root and set(suite.keys()) - {"file"} == signature)


def _with_todos(cases: list[Case], elements: list["_Element"], todos: int) -> TestRun:
    """jest-junit writes a todo as a test that passed in no time, and leaves it out of the header."""
    untimed = {i for i, element in enumerate(elements) if cases[i]["status"] == PASSED and element.get("time") == "0"}
    todos = min(todos, len(untimed))
    # Which of the untimed tests are the todos can be told only if all of them are.
    named = [each for i, each in enumerate(cases) if i not in untimed or not todos]
    if todos == len(untimed):
        named += [case(cases[i]["name"], SKIPPED, cases[i]["suite"]) for i in sorted(untimed)]
    counts = Counter(each["status"] for each in cases) - status_counts(passed=todos) + status_counts(skipped=todos)
    return TestRun(counts, (), named)


def _header_counts(suite: "_Element") -> Counter[str]:
    total, failed, errors = (count_attribute(suite, name) or 0 for name in ("tests", "failures", "errors"))
    skipped = max(count_attribute(suite, name) or 0 for name in ("skipped", "skips", "skip")) + (
        count_attribute(suite, "disabled") or 0
    )
    if total and total < failed + errors + skipped:
        raise EvidenceError("report", "the suite counts more results than tests", line=suite.sourceline)
    return status_counts(max(0, total - failed - errors - skipped), failed, errors, skipped)


def _header_hides_failure(root: "_Element") -> bool:
    """Whether a header counts a failure that no element explains. A flaky test's element does explain one."""
    headers = root.iter("testsuites", "testsuite")
    claimed = any(count_attribute(header, "failures") or count_attribute(header, "errors") for header in headers)
    return claimed and next(root.iter("failure", "flakyFailure", "flakyError"), None) is None
