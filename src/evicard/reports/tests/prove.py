"""The summary of Perl's `prove`. Without `-v` it names no test, and shows skips only for a file that failed."""

import re

from evicard.reports.document import Document
from evicard.reports.tests.run import Run, tally

_TOTAL = re.compile(r"^Files=\d+, Tests=(\d{1,15}),", re.MULTILINE)
_RESULT = re.compile(r"^Result: (PASS|FAIL|NOTESTS)\s*$", re.MULTILINE)
_FAILED = re.compile(r"\(Wstat: .{0,80}Tests: \d+ Failed: (\d{1,15})\)")
_SKIPPED = re.compile(r"\(less (\d{1,15}) skipped subtest")
_BAILED = re.compile(r"^(?:FAILED--Further testing stopped|Bailout called\.)", re.MULTILINE)


def wrote(text: str) -> bool:
    return bool(_TOTAL.search(text) or _BAILED.search(text))


def checked(document: Document, verbose: Run | None) -> Run | None:
    """The run that the TAP in the text shows, corrected by prove's summary where there is one."""
    text = document.text
    totals = list(_TOTAL.finditer(text))
    if not totals:
        return verbose or (Run(None, document.at(), broke="the run bailed out") if _BAILED.search(text) else None)
    total = sum(int(found[1]) for found in totals)
    run = verbose
    if run is None or run.counts is None or run.counts.total() != total:
        failed, skipped = (sum(map(int, pattern.findall(text))) for pattern in (_FAILED, _SKIPPED))
        run = Run(tally(max(0, total - failed - skipped), failed, 0, skipped), document.at_offset(totals[-1].start()))
    results = _RESULT.findall(text)
    if len(results) < len(totals) or ("FAIL" in results and not run.failures):
        run.broke = run.broke or "a test file did not run to a clean end"
    return run
