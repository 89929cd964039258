"""The console output of `cargo test`: one result line for each test binary, added up."""

import re

from evicard.base.language import sentence
from evicard.reports.document import Document
from evicard.reports.tests.run import ERROR, FAILED, PASSED, SKIPPED, TestRun, case, status_counts

_RUNNING = re.compile(r"^running (\d{1,15}) tests? *$", re.MULTILINE)
_RESULT = re.compile(
    r"^test result: (ok|FAILED)\. (\d{1,15}) passed; (\d{1,15}) failed; (\d{1,15}) ignored; (\d{1,15}) measured",
    re.MULTILINE,
)
_TEST = re.compile(r"^test (.+?) \.\.\. (ok|FAILED|ignored|bench)\b", re.MULTILINE)
_STATUSES = {"ok": PASSED, "bench": PASSED, "FAILED": FAILED, "ignored": SKIPPED}
_COMPILE_ERROR = re.compile(r"^error: could not compile `([^`\n]+)`(.*)", re.MULTILINE)
_TARGET_FAILED = re.compile(r"^error: (?:(?:doc)?test failed|\d+ targets? failed)", re.MULTILINE)


def read(document: Document) -> TestRun | None:
    text = document.text
    # After the first, the pieces alternate: the number of tests that a binary announces, and its output.
    before, *pieces = _RUNNING.split(text)
    uncompiled = _COMPILE_ERROR.findall(text)
    has_results = _RESULT.search(text) or (pieces and _TEST.search(text))
    tests_did_not_compile = any("test" in target for _, target in uncompiled)
    if not has_results and not tests_did_not_compile:
        return None
    runs = [_from_result_line(result) for result in _RESULT.finditer(before)]
    runs += [_binary(int(planned), output) for planned, output in zip(pieces[::2], pieces[1::2], strict=True)]
    runs.append(TestRun.of([case(crate, ERROR) for crate in dict(uncompiled)], document.at()))
    run = TestRun.merged(runs)
    if not run.failures and _TARGET_FAILED.search(text):
        run.run_error = run.run_error or sentence("cargo_failed")
    if not run.failures and any(word == "FAILED" for _, word in _TEST.findall(text)):
        run.doubt = sentence("uncounted_failure")  # A test may have printed the line.
    return run


def _binary(planned: int, output: str) -> TestRun:
    """One test binary. A test may print something like a result line; the real one comes last and adds up."""
    named = [case(name, _STATUSES[word]) for name, word in _TEST.findall(output)]
    results = [found for found in _RESULT.finditer(output) if sum(map(int, found.groups()[1:])) == planned]
    if not results:
        return TestRun.of(named, (), sentence("cargo_cut_short"))
    run = _from_result_line(results[-1])
    run.named = named
    return run


def _from_result_line(result: re.Match[str]) -> TestRun:
    passed, failed, ignored, measured = map(int, result.groups()[1:])
    run_error = sentence("cargo_failed") if result[1] == "FAILED" and not failed else None
    return TestRun(status_counts(passed + measured, failed, 0, ignored), (), run_error=run_error)
