"""Jest and Vitest: their JSON, and the summary that each prints. A file that fails to load is one error."""

import re
from collections import Counter

from msgspec import Struct

from evicard.base.language import sentence
from evicard.reports.document import Count, Document
from evicard.reports.tests.run import (
    ERROR,
    FAILED,
    INTERRUPTED,
    PASSED,
    SKIPPED,
    UNKNOWN,
    Case,
    TestRun,
    case,
    split_sessions,
    status_counts,
    without_folders,
)

_STATUSES = {"passed": PASSED, "failed": FAILED, **dict.fromkeys(("pending", "skipped", "todo", "disabled"), SKIPPED)}
_SUMMARY = re.compile(
    r"^ ?Test (?:Suites:|Files) +(?P<files>.+)\n *Tests:? +(?P<tests>.+)(?:\n *Type Errors .*)?"
    r"(?:\n *Errors +(?P<errors>\d{1,15}) error)?",
    re.MULTILINE,
)
_NO_TESTS = re.compile(r"^No test(?:s| files) found, exiting with code", re.MULTILINE)
_TOTAL = re.compile(r"(\d{1,15}) total$|\((\d{1,15})\)$")
_COVERAGE_NOT_MET = re.compile(r"^(?:Jest: .*threshold.* not met|ERROR: Coverage .* does not meet)", re.MULTILINE)
_FAILING = re.compile(r"^  ● (?!Console$|Test suite failed to run$)(.+)|^ {3,}× (.+?)(?: \d+ms)?$", re.MULTILINE)
_LOAD_FAILED = re.compile(r"^ ?FAIL +(?:(.+?)(?: \([\d.]+ m?s\))?\n  ● Test suite failed to run|.* \[ (.+) \])$", re.M)
_VITEST_EMPTY = re.compile(r"^ ❯ (.+?) \(0 test\)", re.MULTILINE)


class _Test(Struct, rename="camel", gc=False):
    status: str
    full_name: str | None = None


class _File(Struct, rename="camel"):
    name: str
    status: str
    assertion_results: list[_Test]


class _Report(Struct, rename="camel"):
    success: bool
    num_total_tests: Count
    test_results: list[_File]
    num_failed_tests: Count = 0
    was_interrupted: bool = False


def read_json(document: Document) -> TestRun | None:
    if not document.has("numTotalTests", "testResults"):
        return None
    report = document.validated(_Report, "Jest")
    cases = [each for file in report.test_results for each in _cases(file)]
    run = TestRun.of(cases, document.at("/testResults"), INTERRUPTED if report.was_interrupted else None)
    if (report.num_failed_tests or not report.success) and not run.failures and cases:
        run.run_error = run.run_error or sentence("report_says_failed")
    if sum(len(file.assertion_results) for file in report.test_results) < report.num_total_tests:
        raise document.error("the report counts more tests than it lists")
    return run


def _cases(file: _File) -> list[Case]:
    leaf = without_folders(file.name)
    statuses = [_STATUSES.get(test.status, UNKNOWN) for test in file.assertion_results]
    cases = [case(test.full_name, status, leaf) for test, status in zip(file.assertion_results, statuses, strict=True)]
    if file.status == FAILED and FAILED not in statuses:  # It failed to load, or in a hook.
        cases.append(case(leaf, ERROR, leaf))
    return cases


def read_text(document: Document) -> TestRun | None:
    text = document.text
    summaries = list(_SUMMARY.finditer(text))
    if not summaries:
        return TestRun(status_counts(), document.at()) if _NO_TESTS.search(text) else None
    run = TestRun.merged([_session(*session) for session in split_sessions(text, summaries)])
    run.sources = document.at_offset(summaries[0].start("tests")) if len(summaries) == 1 else document.at()
    if not run.failures and _COVERAGE_NOT_MET.search(text):
        run.run_error = sentence("coverage_not_reached")
    return run


def _session(text: str, summary: re.Match[str]) -> TestRun:
    files, tests = _counts_by_word(summary["files"]), _counts_by_word(summary["tests"])
    # A long run repeats its failures before the summary.
    failing = dict.fromkeys(map("".join, _FAILING.findall(text)))
    unloaded = dict.fromkeys(map("".join, _LOAD_FAILED.findall(text)))
    if not unloaded and files["failed"]:  # Vitest gives the details on stderr, apart from its summary.
        unloaded = dict.fromkeys(_VITEST_EMPTY.findall(text))
    # If no test failed, every failed file failed to load. Otherwise only the listing tells how many did.
    load_errors = len(unloaded) if tests["failed"] else files["failed"]
    errors = load_errors + int(summary["errors"] or 0)
    counts = status_counts(
        tests["passed"], tests["failed"], errors, tests["skipped"] + tests["todo"] + tests["expected"]
    )
    run = TestRun(counts, (), [case(name, FAILED) for name in failing] + [case(name, ERROR) for name in unloaded])
    unfinished = _total(summary["files"]) - sum(files[word] for word in ("passed", "failed", "skipped", "todo"))
    if unfinished > 0 or _total(summary["tests"]) > counts.total() - errors:
        run.doubt = sentence("results_missing")
    return run


def _counts_by_word(line: str) -> Counter[str]:
    return Counter({word: int(count) for count, word in re.findall(r"(\d{1,15}) ([a-z]+)", line)})


def _total(line: str) -> int:
    return int(found[1] or found[2]) if (found := _TOTAL.search(line)) else 0
