"""TestNG's `testng-results.xml`. A configuration method is no test, but one that fails is an error."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

from evicard.reports.document import Document, count_attribute
from evicard.reports.tests.run import (
    ERROR,
    FAILED,
    PASSED,
    SKIPPED,
    UNKNOWN,
    TestRun,
    case,
    doubt_if_dry,
    in_name_order,
    stamps_of,
)
from evicard.reports.tests.totals import apply_totals

if TYPE_CHECKING:
    from lxml.etree import _Element

# A failure within a test's `successPercentage` is one in TestNG's summary and exit code too.
_STATUSES = {"PASS": PASSED, "FAIL": FAILED, "SUCCESS_PERCENTAGE_FAILURE": FAILED, "SKIP": SKIPPED}


def read(document: Document) -> TestRun | None:
    root = document.xml
    if root is None:
        return None
    cases, errors, unmarked_retries = [], [], 0
    for group in dict.fromkeys(next(method.iterancestors()) for method in root.iter("test-method")):
        suite = group.get("name")
        methods = [each for each in group.iterchildren("test-method") if each.get("retried") != "true"]
        tests = [each for each in methods if each.get("is-config") != "true"]
        broken = [each for each in methods if each.get("is-config") == "true" and _status(each) == FAILED]
        # A failed setup also leaves a skip with an exception, beside the other invocations of its test.
        last_attempts = tests if broken else _without_retries(tests)
        unmarked_retries += len(tests) - len(last_attempts)
        cases += [case(test.get("name"), _status(test), suite) for test in last_attempts]
        errors += [case(method.get("name"), ERROR, suite) for method in broken]

    run = TestRun.of(cases, document.at_xpath("//test-method" if cases or errors else "/testng-results"))
    total, failed, skipped, ignored, retried = (
        count_attribute(root, name) or 0 for name in ("total", "failed", "skipped", "ignored", "retried")
    )
    passed = count_attribute(root, "passed")
    # `ignored` counts the methods that were disabled or not selected. TestNG's own summary leaves them out.
    total = max(total - ignored - retried, (passed or 0) + failed + skipped)
    apply_totals(run, total - unmarked_retries, passed, failed, skipped - unmarked_retries)
    run = TestRun.merged([run, TestRun.of(errors, ())])
    run.by_testng = True
    # TestNG's times are in whole seconds and its suites often have default names, so only the whole file is a stamp.
    if methods_run := stamps_of(root.iter("test-method"), "started-at", "signature", "duration-ms"):
        run.suite_runs = {frozenset(methods_run)}
    run.named = in_name_order(run.named)
    run.doubt = run.doubt or doubt_if_dry(document.argv, "testng.mode.dryrun=true")
    return run


def _status(method: "_Element") -> str:
    return _STATUSES.get(method.get("status", ""), UNKNOWN)


def _without_retries(tests: list["_Element"]) -> list["_Element"]:
    """Before version 7, an attempt that was retried is only a skip that holds its failure."""
    suspects = {test for test in tests if _status(test) == SKIPPED and _holds_failure(test)}
    if not suspects:
        return tests
    ended = {_invocation(test) for test in tests if _status(test) != SKIPPED}
    return [test for test in tests if test not in suspects or _invocation(test) not in ended]


def _holds_failure(test: "_Element") -> bool:
    return any(not each.get("class", "").endswith("SkipException") for each in test.iterchildren("exception"))


def _invocation(test: "_Element") -> Hashable:
    arguments = tuple((value.text or "").strip() for value in test.iterfind("params/param/value"))
    return test.get("name"), test.get("signature"), arguments
