"""unittest's console output. Its last line counts subtests and class fixtures, which `Ran N tests` does not."""

import re
from collections import Counter

from evicard.base.language import sentence
from evicard.reports.document import Document
from evicard.reports.tests.run import (
    ERROR,
    FAILED,
    PASSED,
    SKIPPED,
    TOTAL,
    TestRun,
    case,
    split_sessions,
    status_counts,
    worse,
)

_SUMMARY = re.compile(
    r"^Ran (\d{1,15}) tests? in [\d.]+s\s*?(?:^(OK|FAILED|NO TESTS RAN)(?: \((.*)\))? *$|\Z|^(?=\S))", re.MULTILINE
)
_HEADING = re.compile(r"^={70}\n(FAIL|ERROR|UNEXPECTED SUCCESS): (\S+(?: \(\S+\))?)", re.MULTILINE)
_FIXTURE = re.compile(r"(?:setUp|tearDown)(?:Class|Module) \(")
_SKIPPED_SUBTEST = re.compile(r"^  (\S+ \(\S+\)) .* \.\.\. skipped ", re.MULTILINE)
_SKIP = re.compile(r"(?:^|\.\.\. )skipped ['\"]", re.MULTILINE)
_SKIPPED_FIXTURE = re.compile(r"^setUp(?:Class|Module) \(\S+\) \.\.\. skipped ['\"]", re.MULTILINE)
# Before Python 3.11, a skipped fixture has a line with no name. A test that logs and then skips has one too.
_UNNAMED_SKIP = re.compile(r"(?: \.\.\. (?:ok|FAIL|ERROR|skipped .*|expected failure)\n|\A)(?=skipped ['\"])")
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
        return TestRun(None, (), run_error=sentence("unittest_cut_short"))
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
    fixtures = sum(bool(_FIXTURE.match(name)) for name in named)
    fixtures += len(_SKIPPED_FIXTURE.findall(text)) + len(_UNNAMED_SKIP.findall(text))
    passed_or_skipped = max(0, ran + fixtures - failed - errors)
    passed = max(0, passed_or_skipped - skipped)

    # Without -v, a skip may be that of a test, of a subtest, or of a class that is not among the tests that ran.
    unsure: set[str] = set()
    if len(_SKIP.findall(text)) < stated["skipped"]:
        marks = found[1] if (found := _PROGRESS.search(text)) else ""
        if marks.count("s") == stated["skipped"] and len(marks) >= ran:
            passed = min(marks.count("."), ran)
            skipped_tests = passed_or_skipped - passed - stated["expected failures"]
            only_fixtures_skipped = skipped_tests == 0 and not named
            if skipped_tests != stated["skipped"] and not only_fixtures_skipped:
                unsure = {TOTAL, SKIPPED}
        else:
            unsure = {TOTAL, PASSED, SKIPPED}

    cases = [case(name, status) for name, status in named.items()]
    run = TestRun(status_counts(passed, failed, errors, skipped), (), cases, unsure=unsure)
    if outcome == "FAILED" and not run.failures:
        run.run_error = sentence("unittest_failed")
    return run
