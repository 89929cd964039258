"""The summary of Perl's `prove`. Without `-v` it names no test, and a skipped test looks like one that passed."""

import re

from evicard.base.language import sentence
from evicard.reports.document import Document
from evicard.reports.tests.run import PASSED, SKIPPED, TestRun, status_counts

_TOTAL = re.compile(r"^Files=\d+, Tests=(\d{1,15}),", re.MULTILINE)
_RESULT = re.compile(r"^Result: (PASS|FAIL|NOTESTS)\s*$", re.MULTILINE)
_FAILED = re.compile(r"\(Wstat: .{0,80}Tests: \d+ Failed: (\d{1,15})\)")
_SKIPPED = re.compile(r"\(less (\d{1,15}) skipped subtest")
_BAILED = re.compile(r"^(?:FAILED--Further testing stopped|Bailout called\.)", re.MULTILINE)


def is_output(text: str) -> bool:
    return bool(_TOTAL.search(text) or _BAILED.search(text))


def with_summary(document: Document, verbose: TestRun | None) -> TestRun | None:
    """The run that the TAP in the text shows, corrected by prove's summary where there is one."""
    text = document.text
    totals = list(_TOTAL.finditer(text))
    if not totals:
        if verbose is None and _BAILED.search(text):
            return TestRun(None, document.at(), run_error=sentence("bailed_out"))
        return verbose
    total = sum(int(found[1]) for found in totals)
    run = verbose
    if run is None or run.counts is None or run.counts.total() != total:
        failed, skipped = (sum(map(int, pattern.findall(text))) for pattern in (_FAILED, _SKIPPED))
        passed = max(0, total - failed - skipped)
        run = TestRun(status_counts(passed, failed, 0, skipped), document.at_offset(totals[-1].start()))
        if passed:
            run.unsure = {PASSED, SKIPPED}
            run.doubt = sentence("prove_terse")
    results = _RESULT.findall(text)
    if len(results) < len(totals) or ("FAIL" in results and not run.failures):
        run.run_error = run.run_error or sentence("prove_unclean")
    return run
