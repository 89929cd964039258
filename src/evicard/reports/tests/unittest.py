"""unittest's console output. Its last line counts subtests and class fixtures, which `Ran N tests` does not."""

import re
from collections import Counter

from evicard.reports.document import Document
from evicard.reports.tests.run import ERROR, FAILED, TestRun, case, split_sessions, status_counts, worse

_SUMMARY = re.compile(
    r"^Ran (\d{1,15}) tests? in [\d.]+s\s*?(?:^(OK|FAILED|NO TESTS RAN)(?: \((.*)\))? *$|\Z|^(?=\S))", re.MULTILINE
)
_HEADING = re.compile(r"^={70}\n(FAIL|ERROR|UNEXPECTED SUCCESS): (\S+(?: \(\S+\))?)", re.MULTILINE)
_FIXTURE = re.compile(r"(?:setUp|tearDown)(?:Class|Module) \(")
_SKIPPED_SUBTEST = re.compile(r"^  (\S+ \(\S+\)) .* \.\.\. skipped ", re.MULTILINE)
_SKIPPED_FIXTURE = re.compile(r"^(?:setUp(?:Class|Module) \(\S+\) \.\.\. )?skipped ['\"]", re.MULTILINE)
_PROGRESS = re.compile(r"^([.sxuEF]++)\n(?:={70}|-{70})$", re.MULTILINE)


def read(document: Document) -> TestRun | None:
    summaries = list(_SUMMARY.finditer(document.text))
    if not summaries:
        return None
    run = TestRun.merged([_session(*session) for session in split_sessions(document.text, summaries)])
    run.sources = document.at_offset(summaries[0].start()) if len(summaries) == 1 else document.at()
    return run


def _session(text: str, summary: re.Match[str]) -> TestRun:
    ran, outcome, details = int(summary[1]), summary[2], summary[3] or ""
    if not outcome:
        return TestRun(None, (), run_error="the output ends before unittest's result")
    stated = Counter({word: int(count) for word, count in re.findall(r"(\w[a-z ]*)=(\d{1,15})", details)})

    # Each failed subtest has a heading and is counted in the last line. Its test counts once, by its worst result.
    headings = [(name, ERROR if word == "ERROR" else FAILED) for word, name in _HEADING.findall(text)]
    named: dict[str, str] = {}
    for name, status in headings:
        named[name] = worse(named.get(name, ERROR), status)
    repeats = Counter(status for _, status in headings) - Counter(named.values())
    failed = max(0, stated["failures"] + stated["unexpected successes"] - repeats[FAILED])
    errors = max(0, stated["errors"] - repeats[ERROR])

    # So with skipped subtests: their test counts as skipped once, unless it also failed.
    parents_of_skipped = _SKIPPED_SUBTEST.findall(text)
    repeated_skips = len(parents_of_skipped) - len(set(parents_of_skipped) - named.keys())
    skipped = max(0, stated["skipped"] + stated["expected failures"] - repeated_skips)

    # A class or module fixture that fails or skips has a result, but is not among the tests that ran.
    fixtures = sum(bool(_FIXTURE.match(name)) for name in named) + len(_SKIPPED_FIXTURE.findall(text))
    passed = max(0, ran + fixtures - failed - errors - skipped)
    if (marks := _PROGRESS.search(text)) and marks[1].count("s") == stated["skipped"] > 0:
        # A skipped class or subtest is not among the tests run, and without -v only the dots show that.
        passed = max(passed, min(marks[1].count("."), ran))

    cases = [case(name, status) for name, status in named.items()]
    run = TestRun(status_counts(passed, failed, errors, skipped), (), cases)
    if outcome == "FAILED" and not run.failures:
        run.run_error = "unittest reports the run as failed"
    return run
