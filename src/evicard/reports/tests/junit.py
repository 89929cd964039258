"""JUnit XML. It has no one specification: the elements are counted, and the headers say what they leave out."""

from collections import Counter
from collections.abc import Hashable
from typing import TYPE_CHECKING

from evicard.base.language import sentence
from evicard.reports.document import Document, count_attribute
from evicard.reports.tests import junit_headers, node
from evicard.reports.tests.junit_status import status_of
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


def read(document: Document) -> TestRun | None:
    root = document.xml
    if root is None:
        return None
    suites = {suite: list(suite.iterchildren("testcase")) for suite in root.iter("testsuites", "testsuite")}
    if sum(map(len, suites.values())) != sum(1 for _ in root.iter("testcase")):
        raise document.error("a <testcase> stands outside any <testsuite>")
    run = TestRun.merged([_suite(suite, elements, root) for suite, elements in suites.items()])
    run.sources = document.at_xpath("//testcase" if any(suites.values()) else f"/{root.tag!s}")
    if all(suite.get("timestamp") for suite, elements in suites.items() if elements):
        run.suite_runs = {_identity(suite, elements) for suite, elements in suites.items() if elements}
    # Node leaves a test that has subtests out of the elements, even if it failed, but not out of these comments.
    # (In lxml, the tag of a comment is a function.)
    comments = "\n".join(str(child.text).strip() for child in root if callable(child.tag))
    if (totals := node.totals(comments, "")) is not None:
        if not run.failures or totals[FAILED]:
            run.counts, run.sources = totals, document.at_xpath(f"/{root.tag!s}/comment()")
        run.doubt = node.doubt_if_only_files(totals, [each["name"] for each in run.named])
    else:
        # pytest's header counts phases and subtests, so it says nothing of tests that are not listed.
        others = {suite: tests for suite, tests in suites.items() if not (tests and _is_by_pytest(suite, root))}
        if root in others:
            junit_headers.add_unlisted(run, others)
        if not run.failures and junit_headers.hides_failure(root):
            run.run_error = sentence("header_failure")
    run.by_testng = any("org.testng.reporters" in (each.text or "") for each in root.itersiblings(preceding=True))
    if any(flag in word for word in document.argv for flag in ("--setup-only", "--setup-plan")):
        run.doubt = sentence("pytest_fixtures_only")
    return run


def _identity(suite: "_Element", elements: list["_Element"]) -> Hashable:
    """When and where a suite ran, with its first and last test. Its name is left out, as merging tools rewrite it."""
    ends = tuple((each.get("classname"), each.get("name"), each.get("time")) for each in (elements[0], elements[-1]))
    return suite.get("timestamp"), suite.get("hostname"), suite.get("time"), len(elements), ends


def _suite(suite: "_Element", elements: list["_Element"], root: "_Element") -> TestRun:
    """The tests directly inside one suite."""
    suite_errors = []
    if next(suite.iterchildren("error", "failure"), None) is not None:
        suite_errors.append(case(suite.get("name"), ERROR))
    cases = [case(each.get("name"), status_of(each), each.get("classname")) for each in elements]
    if suite.find("skipped") is not None:
        cases = [case(each["name"], worse(each["status"], SKIPPED), each["suite"]) for each in cases]
    declared = count_attribute(suite, "tests")
    was_interrupted = declared is not None and any(map(_is_unfinished, elements))
    by_pytest = bool(elements) and _is_by_pytest(suite, root)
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
    run = TestRun.of(cases + suite_errors, ())
    if by_pytest and _may_skip_subtests(suite, elements, cases):
        run.unsure = {PASSED, SKIPPED}
    return run


def _may_skip_subtests(suite: "_Element", elements: list["_Element"], cases: list[Case]) -> bool:
    """pytest marks a test as skipped if one of its subtests was. A surplus of passes in the header hints at it."""
    statuses = Counter(each["status"] for each in cases)
    if not statuses[SKIPPED]:
        return False
    not_passed = sum(count_attribute(suite, name) or 0 for name in ("failures", "errors", "skipped", "skips"))
    return (count_attribute(suite, "tests") or 0) - not_passed > statuses[PASSED] + len(elements) - len(cases)


def _is_unfinished(element: "_Element") -> bool:
    """pytest opens an element for the test that Ctrl-C stops, and never names it."""
    return element.keys() in ([], ["time"]) and not len(element)


def _merge_repeats(cases: list[Case]) -> list[Case]:
    """One case for each name, with its worst status. pytest writes an element for each rerun and failed teardown."""
    merged: dict[tuple[str, str | int], Case] = {}
    for index, each in enumerate(cases):
        key = each["suite"], each["name"] or index  # Nameless tests are never merged.
        first = merged.setdefault(key, each)
        if first is not each and worse(first["status"], each["status"]) != first["status"]:
            merged[key] = each
    return list(merged.values())


def _is_by_pytest(suite: "_Element", root: "_Element") -> bool:
    if suite.get("name") == "pytest" or root.get("name") == "pytest tests":
        return True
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
