"""What the counts on a JUnit `<testsuite>` say beyond its `<testcase>` elements."""

from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

from evicard.base.findings import EvidenceError
from evicard.base.language import sentence
from evicard.reports.document import count_attribute
from evicard.reports.tests.junit_status import says_failed, status_of
from evicard.reports.tests.run import ERROR, FAILED, PASSED, SKIPPED, TOTAL, UNKNOWN, TestRun

if TYPE_CHECKING:
    from lxml.etree import _Element

Suites: TypeAlias = dict["_Element", list["_Element"]]
"""Every suite in document order, the root first, with the tests directly inside it."""

_SKIP_ATTRIBUTES = ("skipped", "skips", "skip", "ignored", "pending")


def add_unlisted(run: TestRun, suites: Suites) -> None:
    """Adds the tests that only the headers count, as Mocha's pending ones, with the status that they give."""
    root = next(iter(suites))
    if any(map(_counts_assertions, suites)):
        return
    counts = run.counts = run.counts or Counter()
    listed = sum(map(len, suites.values()))
    # Some versions of Surefire count every attempt at a test.
    attempts = listed + sum(1 for _ in root.iter("rerunFailure", "rerunError", "flakyFailure", "flakyError"))
    # A header may differ from the sum of those inside it. Only the tests that both count are surely there.
    fewest, most = (max(0, _tests_counted(suites, choose) - attempts) for choose in (min, max))
    # A test may be marked as skipped and count as worse.
    listed_skips = counts[SKIPPED] + sum(status_of(each) != SKIPPED for each in root.iterfind(".//testcase[skipped]"))
    not_listed = {
        FAILED: _results_counted(suites, lambda suite: count_attribute(suite, "failures") or 0) - run.failures,
        ERROR: _results_counted(suites, _errors) - run.failures,
        SKIPPED: _results_counted(suites, _skips) - listed_skips,
    }
    unlisted = +Counter(not_listed)
    if not listed and 0 < most < unlisted.total():
        raise EvidenceError("report", "the suite counts more results than tests", line=root.sourceline)
    for status, count in unlisted.items():
        added = min(count, most) if listed else count
        counts[status] += added
        fewest, most = fewest - added, most - added
        if status == SKIPPED and added < count and counts[PASSED]:
            # Either some of the listed tests were skipped, or the header leaves skipped tests out of its total.
            run.unsure |= {TOTAL, PASSED, SKIPPED}
            if counts[PASSED] <= count - added:
                run.doubt = sentence("header_skips")
    if fewest > 0:
        innermost = suites.keys() - {suite.getparent() for suite in suites}
        with_tests = [suite for suite in innermost if count_attribute(suite, "tests")]
        is_summary = not listed and all(map(_accounts_for_every_result, with_tests))
        counts[PASSED if is_summary else UNKNOWN] += fewest
    if (lost := _only_in_root(suites, counts.total(), attempts)) > 0:
        counts[UNKNOWN] += lost


def _only_in_root(suites: Suites, counted: int, attempts: int) -> int:
    """How many tests the root counts beyond all the suites inside it, as it does when a suite was lost."""
    root, *inner = suites
    declared = count_attribute(root, "tests") or 0
    if declared <= len(inner):  # Newman's root counts requests, each of which is a suite.
        return 0
    if root.find("properties/property[@name='result'][@value='Success']") is not None:
        return 0  # A converted xUnit.net report gives the result of the whole run, whatever it lists.
    in_suites = sum(count_attribute(suite, "tests") or 0 for suite in inner if suite.getparent() is root)
    return declared - max(counted, attempts, in_suites)


def hides_failure(root: "_Element") -> bool:
    """Whether a header counts a failure that no element explains. A flaky test's element does explain one."""
    headers = root.iter("testsuites", "testsuite")
    claimed = any(count_attribute(header, "failures") or _errors(header) or says_failed(header) for header in headers)
    return claimed and next(root.iter("failure", "flakyFailure", "flakyError"), None) is None


def _tests_counted(suites: Suites, choose: Callable[[int, int], int]) -> int:
    """How many tests the headers count, where `choose` decides between a header and the sum of those inside it."""
    inside: Counter[_Element | None] = Counter()
    listed: Counter[_Element | None] = Counter()
    for suite, elements in reversed(suites.items()):
        count, declared = inside[suite] + len(elements), count_attribute(suite, "tests")
        if declared is not None:
            count = choose(declared, count) if suite in inside else declared
        listed[suite] += len(elements)
        inside[suite.getparent()] += max(count, listed[suite])
        listed[suite.getparent()] += listed[suite]
    return inside[None]


def _results_counted(suites: Suites, count: Callable[["_Element"], int]) -> int:
    """How many results of one kind the headers count. A suite's header includes those of the suites inside it."""
    inside: Counter[_Element | None] = Counter()
    for suite in reversed(suites):
        inside[suite.getparent()] += max(count(suite), inside[suite])
    return inside[None]


def _errors(suite: "_Element") -> int:
    """Qt 5 counts each logged message as an error, and gives every test a `result`."""
    errors = count_attribute(suite, "errors") or 0
    if errors and suite.find("properties/property[@name='QTestVersion']") is not None:
        return 0 if suite.find("testcase[@result]") is not None else errors
    return errors


def _skips(suite: "_Element") -> int:
    skipped = max(count_attribute(suite, name) or 0 for name in _SKIP_ATTRIBUTES)
    return skipped + (count_attribute(suite, "disabled") or 0)


def _accounts_for_every_result(suite: "_Element") -> bool:
    """Whether the header counts both failures and skips, so that the rest of its tests passed."""
    return "failures" in suite.attrib and any(name in suite.attrib for name in _SKIP_ATTRIBUTES)


def _counts_assertions(suite: "_Element") -> bool:
    """Catch2 and doctest put the number of assertions where the number of tests belongs."""
    return suite.get("hostname") == "tbd" or "doctest_version" in suite.attrib
