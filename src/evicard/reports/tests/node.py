"""The totals that `node --test` prints after its spec, TAP and JUnit reports. Subtests count; suites do not."""

import re
from collections import Counter

from evicard.base.language import Sentence, sentence
from evicard.reports.document import Document
from evicard.reports.tests.run import FAILED, PASSED, TestRun, case, status_counts

_WORDS = ("tests", "suites", "pass", "fail", "cancelled", "skipped", "todo")
_FAILING = re.compile(r"^test at .*\n✖ (?!.*ms\) # )(.*?)(?: \([\d.]+ms\))?$", re.MULTILINE)
"""A todo is listed among the failures too, with its reason after a `#`."""
_PASSING = re.compile(r"^✔ (.*) \([\d.]+ms\)$", re.MULTILINE)
_FILE = re.compile(r"(?:(?:/|[A-Za-z]:\\).*|(?=\S*test)\S*)\.[cm]?[jt]s")


def doubt_if_only_files(counts: Counter[str], names: list[str | None]) -> Sentence | None:
    """Node reports a file in which no test ran as one test that passed."""
    files = sum(bool(name and _FILE.fullmatch(name)) for name in names)
    return sentence("node_no_tests") if 0 < counts[PASSED] <= files else None


def totals(text: str, prefix: str) -> Counter[str] | None:
    """The sum of the footers whose lines start with `prefix`. A cancelled test fails the run, so it is failed."""
    footer = "^" + r"\s*\n".join(rf"{prefix}{word} ([0-9]{{1,15}})" for word in _WORDS)
    counts = []
    for numbers in re.findall(footer, text, re.MULTILINE):
        _tests, _suites, passed, failed, cancelled, skipped, todo = map(int, numbers)
        counts.append(status_counts(passed, failed + cancelled, 0, skipped + todo))
    return sum(counts, Counter()) if counts else None


def read(document: Document) -> TestRun | None:
    counts = totals(document.text, "ℹ ")
    if counts is None:
        return None
    failing = _FAILING.findall(document.text)
    run = TestRun(
        counts, document.at_offset(document.text.rindex("ℹ tests ")), [case(name, FAILED) for name in failing]
    )
    run.doubt = doubt_if_only_files(counts, _PASSING.findall(document.text))
    if failing and not run.failures:
        run.run_error = sentence("suite_failed")
    return run
