"""Jest and Vitest: their JSON, and the summary that each prints. A file that fails to load is one error."""

import re
from collections import Counter

from msgspec import Struct

from evicard.reports.document import Count, Document
from evicard.reports.tests.run import ERROR, FAILED, INTERRUPTED, PASSED, SKIPPED, Case, Run, case, sessions, tally

_SUMMARY = re.compile(
    r"^ ?Test (?:Suites:|Files) +(?P<files>.+)\n *Tests:? +(?P<tests>.+)(?:\n *Type Errors .*)?"
    r"(?:\n *Errors +(?P<errors>\d{1,15}) error)?",
    re.MULTILINE,
)
_NO_TESTS = re.compile(r"^No test(?:s| files) found, exiting with code", re.MULTILINE)
_TOTAL = re.compile(r"(\d{1,15}) total$|\((\d{1,15})\)$")
_UNCOVERED = re.compile(r"^(?:Jest: .*threshold.* not met|ERROR: Coverage .* does not meet)", re.MULTILINE)
_FAILING = re.compile(r"^  ● (?!Console$|Test suite failed to run$)(.+)|^ {3,}× (.+?)(?: \d+ms)?$", re.MULTILINE)
_UNLOADED = re.compile(r"^ ?FAIL +(?:(.+?)(?: \([\d.]+ m?s\))?\n  ● Test suite failed to run|.* \[ (.+) \])$", re.M)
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
    was_interrupted: bool = False


def read_json(document: Document) -> Run | None:
    if not document.has("numTotalTests", "testResults"):
        return None
    report = document.typed(_Report, "Jest")
    cases = [each for file in report.test_results for each in _cases(file)]
    run = Run.of(cases, document.at("/testResults"), INTERRUPTED if report.was_interrupted else None)
    if not report.success and not run.failures and cases:
        run.broke = run.broke or "the report calls the run a failure although no test failed"
    if sum(len(file.assertion_results) for file in report.test_results) < report.num_total_tests:
        raise document.fault("the report counts more tests than it lists")
    return run


def _cases(file: _File) -> list[Case]:
    """The file is named without its folders, which start at the root of the machine."""
    leaf = re.split(r"[/\\]", file.name)[-1]
    statuses = [test.status if test.status in (PASSED, FAILED) else SKIPPED for test in file.assertion_results]
    cases = [case(test.full_name, status, leaf) for test, status in zip(file.assertion_results, statuses, strict=True)]
    return cases + [case(leaf, ERROR, leaf)] * (file.status == FAILED and FAILED not in statuses)


def read_text(document: Document) -> Run | None:
    text = document.text
    summaries = list(_SUMMARY.finditer(text))
    if not summaries:
        return Run(tally(), document.at()) if _NO_TESTS.search(text) else None
    run = Run.merged([_run(*session) for session in sessions(text, summaries)])
    run.sources = document.at_offset(summaries[0].start("tests")) if len(summaries) == 1 else document.at()
    if not run.failures and _UNCOVERED.search(text):
        run.broke = "the required coverage was not reached"
    return run


def _run(text: str, summary: re.Match[str]) -> Run:
    files, said = _numbers(summary["files"]), _numbers(summary["tests"])
    # A long run repeats its failures before the summary.
    failing = dict.fromkeys(map("".join, _FAILING.findall(text)))
    unloaded = dict.fromkeys(map("".join, _UNLOADED.findall(text)))
    if not unloaded and files["failed"]:  # Vitest gives the details on stderr, apart from its summary.
        unloaded = dict.fromkeys(_VITEST_EMPTY.findall(text))
    errors = (len(unloaded) if said["failed"] else files["failed"]) + int(summary["errors"] or 0)
    counts = tally(said["passed"], said["failed"], errors, said["skipped"] + said["todo"] + said["expected"])
    run = Run(counts, (), [case(name, FAILED) for name in failing] + [case(name, ERROR) for name in unloaded])
    unfinished = _total(summary["files"]) - sum(files[word] for word in ("passed", "failed", "skipped", "todo"))
    if unfinished > 0 or _total(summary["tests"]) > counts.total() - errors:
        run.doubt = "not every test has a result"
    return run


def _numbers(line: str) -> Counter[str]:
    return Counter({word: int(count) for count, word in re.findall(r"(\d{1,15}) ([a-z]+)", line)})


def _total(line: str) -> int:
    return int(found[1] or found[2]) if (found := _TOTAL.search(line)) else 0
