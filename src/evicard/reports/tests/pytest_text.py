"""pytest's console output. Its summary counts phases and subtests, so it is brought back to one result a test."""

import re
from collections import Counter
from itertools import groupby
from operator import itemgetter

from evicard.base.language import sentence
from evicard.reports.document import Document
from evicard.reports.tests import pytest_teardowns
from evicard.reports.tests.run import (
    ERROR,
    FAILED,
    INTERRUPTED,
    SKIPPED,
    TOTAL,
    TestRun,
    case,
    split_sessions,
    status_counts,
)

Entries = list[tuple[str, str]]
"""Lines of the short summary as word and test, or headings as phase and title."""

_ITEM = r"\d{1,15} [a-z]+(?: [a-z]+)?"
_START_OR_SUMMARY = re.compile(
    r"^(?:(?P<start>=+ test session starts =+)"
    rf"|(?:=+ )?(?P<summary>no tests (?:ran|collected)|{_ITEM}(?:, {_ITEM})*)"
    r" in [\d.]+(?:s| seconds)(?: \(.{1,30}\))?(?: =+)?) *$",
    re.MULTILINE,
)
_OUTCOME = re.compile(r"no tests|\d (?:x?passed|x?failed|errors?|skipped|deselected|warnings?|tests? collected)\b")
_KNOWN_WORD = re.compile(r"x?passed|x?failed|errors?|skipped|deselected|warnings?|rerun|retried|(?:sub)?tests? \w+")
_COLLECTED = re.compile(r"(?:^|\.\.\. )collected (\d{1,15}) items?(.*)", re.MULTILINE)
_STOPPED_EARLY = re.compile(r"^!+ .* !+$", re.MULTILINE)
_VERBOSE_RESULT = re.compile(r"^(\S+::.*?) (PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)\b", re.MULTILINE)
_MARKS = {"PASSED": ".", "FAILED": "F", "ERROR": "E", "SKIPPED": "s", "XFAIL": "x", "XPASS": "X"}
_SHORT_SUMMARY_LINE = re.compile(
    r"^(FAILED|ERROR|SUBFAIL(?>.*?(?= [^\s:]+::))) (\S[^\[\n]*?(?:\[.*?\])?)(?: - .*)?$", re.M
)
_HEADING = re.compile(r"^_+ (ERROR (?:at teardown of|at setup of|collecting) )?(\S.*) _+$", re.MULTILINE)
_SUBTEST = re.compile(r"([^\s\[]+(?:\[.*?\](?= [(\[]))?+) [(\[].*[)\]]")
_PROGRESS = re.compile(r"^(?:\S+ )?([.,sxyuEFRX-]++) +\[ *\d+%\]$", re.MULTILINE)
_SKIPPED_SUBTEST = re.compile(r"^(?:\S+::.*?|\[gw\d+\] \[ *\d+%\]) SUB(?:SKIP|XFAIL)", re.MULTILINE)
_SKIPPED_TEST = re.compile(r"^\[gw\d+\] \[ *\d+%\] (?:SKIPPED|XFAIL) ", re.MULTILINE)
_RUN_ERRORS = {
    INTERRUPTED: re.compile(r"^!+ (?:KeyboardInterrupt|Interrupted|\S*Exit\b|xdist\S*Interrupted).* !+$", re.MULTILINE),
    sentence("pytest_crashed"): re.compile(r"^INTERNALERROR>", re.MULTILINE),
    sentence("coverage_not_reached"): re.compile(r"^FAIL Required test coverage", re.MULTILINE),
}


def read(document: Document) -> TestRun | None:
    text = document.text
    marks = [mark for mark in _START_OR_SUMMARY.finditer(text) if mark["start"] or _OUTCOME.search(mark["summary"])]
    if not marks:
        return None
    ends = _session_ends(marks, text)
    runs = [_session(output, end["summary"]) for output, end in split_sessions(text, ends)]
    if marks[-1]["start"] or not ends:
        runs.append(TestRun(None, (), run_error=sentence("pytest_cut_short")))
    run = TestRun.merged(runs)
    if not run.failures:  # pytest.exit() is announced after the summary.
        run.run_error = run.run_error or next(
            (reason for reason, sign in _RUN_ERRORS.items() if sign.search(text)), None
        )
    run.sources = document.at_offset(ends[0].start()) if len(runs) == len(ends) == 1 else document.at()
    return run


def _session_ends(marks: list[re.Match[str]], text: str) -> list[re.Match[str]]:
    """The summaries that end a session. tox runs several in a row, and a test may print a look-alike."""
    summaries = [mark for mark in marks if mark["summary"]]
    if len(summaries) == len(marks):  # With -q, a session shows only in its progress line.
        outputs = [output for output, _ in split_sessions(text, summaries)]
        each_has_progress = all("%]\n" in output for output in outputs)
        if each_has_progress and not any(map(_ends_in_captured_output, outputs[:-1])):
            return summaries
        return summaries[-1:]
    # A test may run pytest itself, so sessions nest. Only the summary of an outermost one counts.
    ends: list[re.Match[str]] = []
    depth = 0
    for mark in marks:
        if mark["start"]:
            depth += 1
        elif depth == 0 and ends:
            ends[-1] = mark  # The one before was printed by a test.
        else:
            depth = max(0, depth - 1)
            if depth == 0:
                ends.append(mark)
    if depth > 0 and not marks[-1]["start"]:
        return []  # The last summary closed an inner session, and the outer one never ended.
    return ends


def _ends_in_captured_output(output: str) -> bool:
    """Whether what follows stands in a test's captured output."""
    return output.rfind("- Captured ") > output.rfind("short test summary info")


def _session(text: str, summary: str) -> TestRun:
    stated = _counts_by_word(summary)
    passed, skipped = stated["passed"] + stated["xpassed"], stated["skipped"] + stated["xfailed"]
    counts = status_counts(passed, stated["failed"], stated["error"] + stated["errors"], skipped)
    _, found, short = text.rpartition(" short test summary info ")
    listed = _SHORT_SUMMARY_LINE.findall(short) if found else []
    headings = _HEADING.findall(text)
    failing = dict.fromkeys(name for word, name in listed if word != "ERROR")
    errored = [name for word, name in listed if word == "ERROR"]
    subtests_folded = _fold_subtests(counts, listed, headings)
    expected = _expected_results(text)
    if not expected or counts.total() > expected:
        counts[SKIPPED] = max(0, counts[SKIPPED] - _skipped_subtests(text))
    unsure: set[str] = set()
    if counts[ERROR]:
        ran_all = expected and subtests_folded and not _STOPPED_EARLY.search(text)
        tests = expected if ran_all else None
        unsure = pytest_teardowns.fold(counts, errored, failing, headings, _marks_in_order(text), tests)
    surplus = counts.total() - expected if expected else 0
    if surplus > 0 and subtests_folded and not unsure:  # With -v or a plugin, a skipped subtest counts.
        counts -= status_counts(skipped=surplus)
    elif not expected and _has_unexplained_skips(text, stated, counts[SKIPPED]):
        unsure |= {TOTAL, SKIPPED}
    named = [case(name, FAILED) for name in failing]
    named += [case(name, ERROR) for name in dict.fromkeys(errored) if name not in failing]
    run = TestRun(+counts, (), named, unsure=unsure)  # The unary plus drops counts that are not positive.
    if not run.failures and stated["subtests failed"]:
        run.run_error = sentence("subtest_failed")
    elif not run.failures and surplus < 0 and passed:
        run.doubt = sentence("not_run", count=-surplus)
    elif not expected and not all(map(_KNOWN_WORD.fullmatch, stated)) and summary[0].isdigit():
        run.doubt = sentence("pytest_plugin_outcome")
        run.unsure.add(TOTAL)
    return run


def _marks_in_order(text: str) -> str:
    """A progress mark for each result. Empty under xdist, where the results of several tests are interleaved."""
    if "bringing up nodes" in text or re.search(r"(?m)^(?:\d+ workers? \[|gw0 )", text):
        return ""
    # With -v each result names its test, and a space then sets the marks of one test apart from the next.
    by_test = groupby(_VERBOSE_RESULT.findall(text), key=itemgetter(0))
    named_marks = " ".join("".join(_MARKS[word] for _, word in results) for _, results in by_test)
    return named_marks or "".join(_PROGRESS.findall(text))


def _fold_subtests(counts: Counter[str], listed: Entries, headings: Entries) -> bool:
    """Counts a test once however many of its subtests failed. False if the output does not list the failures."""
    own = [name for word, name in listed if word == "FAILED"]
    parents = [name for word, name in listed if word.startswith("SUB")]
    if len(own) + len(parents) != counts[FAILED]:
        # The short summary does not list them all, so the headings of the tracebacks are tried.
        titles = [(title, _SUBTEST.fullmatch(title)) for phase, title in headings if not phase]
        own = [title for title, subtest in titles if not subtest]
        parents = [subtest[1] for _, subtest in titles if subtest]
    if len(own) + len(parents) != counts[FAILED]:
        return False
    # A unittest method whose subtests failed is itself reported as passed.
    unlisted = len({*parents} - {*own})
    counts.update(status_counts(passed=-unlisted, failed=unlisted - len(parents)))
    return True


def _skipped_subtests(text: str) -> int:
    """How many subtests were skipped, for output (-q, xdist) that does not say how many tests were collected."""
    marks = "".join(_PROGRESS.findall(text))
    return marks.count("-") + marks.count("y") + len(_SKIPPED_SUBTEST.findall(text))


def _has_unexplained_skips(text: str, stated: Counter[str], skipped: int) -> bool:
    """Whether a run with subtests counts a skip that has no progress mark. It may be a subtest's, or a module's."""
    if not stated["subtests passed"] and not _skipped_subtests(text) and "\nSUBSKIP" not in text:
        return False
    marks = "".join(_PROGRESS.findall(text))
    return skipped > marks.count("s") + marks.count("x") + len(_SKIPPED_TEST.findall(text))


def _counts_by_word(text: str) -> Counter[str]:
    return Counter({word: int(count) for count, word in re.findall(r"(\d{1,15}) ([a-z]+(?: [a-z]+)?)", text)})


def _expected_results(text: str) -> int | None:
    """How many results the session should have: a module that fails or is skipped as a whole has one too."""
    found = _COLLECTED.search(text)
    if not found:
        return None
    also = _counts_by_word(found[2])
    return int(found[1]) - also["deselected"] + also["error"] + also["errors"] + also["skipped"]
