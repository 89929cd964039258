"""pytest's console output. Its summary counts phases and subtests, so it is brought back to one result a test."""

import re
from collections import Counter
from collections.abc import Collection

from evicard.reports.document import Document
from evicard.reports.tests.run import ERROR, FAILED, INTERRUPTED, Run, case, sessions, tally

Entries = list[tuple[str, str]]
"""Lines of the short summary as word and test, or headings as phase and title."""

_ITEM = r"\d{1,15} [a-z]+(?: [a-z]+)?"
_MARK = re.compile(
    r"^(?:(?P<start>=+ test session starts =+)"
    rf"|(?:=+ )?(?P<summary>no tests (?:ran|collected)|{_ITEM}(?:, {_ITEM})*)"
    r" in [\d.]+(?:s| seconds)(?: \(.{1,30}\))?(?: =+)?) *$",
    re.MULTILINE,
)
_OUTCOME = re.compile(r"no tests|\d (?:x?passed|x?failed|errors?|skipped|deselected|warnings?|tests? collected)\b")
_COLLECTED = re.compile(r"(?:^|\.\.\. )collected (\d{1,15}) items?(.*)", re.MULTILINE)
_LISTED = re.compile(r"^(FAILED|ERROR|SUBFAIL(?>.*?(?= [^\s:]+::))) (\S[^\[\n]*?(?:\[.*?\])?)(?: - .*)?$", re.M)
_HEADING = re.compile(r"^_+ (ERROR (?:at teardown of|at setup of|collecting) )?(\S.*) _+$", re.MULTILINE)
_SUBTEST = re.compile(r"([^\s\[]+(?:\[.*?\](?= [(\[]))?+) [(\[].*[)\]]")
_PROGRESS = re.compile(r"^(?:\S+ )?([.,sxyuEFRX-]++) +\[ *\d+%\]$", re.MULTILINE)
_SUBSKIPPED = re.compile(r"^(?:\S+::.*?|\[gw\d+\] \[ *\d+%\]) SUB(?:SKIP|XFAIL)", re.MULTILINE)
_BROKE = {
    INTERRUPTED: re.compile(r"^!+ (?:KeyboardInterrupt|Interrupted|\S*Exit\b|xdist\S*Interrupted).* !+$", re.MULTILINE),
    "pytest stopped with an internal error": re.compile(r"^INTERNALERROR>", re.MULTILINE),
    "the required coverage was not reached": re.compile(r"^FAIL Required test coverage", re.MULTILINE),
}


def read(document: Document) -> Run | None:
    text = document.text
    marks = [mark for mark in _MARK.finditer(text) if mark["start"] or _OUTCOME.search(mark["summary"])]
    if not marks:
        return None
    ends = _session_ends(marks, text)
    runs = [_session(output, end["summary"]) for output, end in sessions(text, ends)]
    if marks[-1]["start"] or not ends:
        runs.append(Run(None, (), broke="the output ends before pytest's summary"))
    run = Run.merged(runs)
    if not run.failures:  # pytest.exit() is announced after the summary.
        run.broke = run.broke or next((reason for reason, sign in _BROKE.items() if sign.search(text)), None)
    run.sources = document.at_offset(ends[0].start()) if len(runs) == len(ends) == 1 else document.at()
    return run


def _session_ends(marks: list[re.Match[str]], text: str) -> list[re.Match[str]]:
    """The summaries that end a session. tox runs several in a row, and a test may print a look-alike."""
    summaries = [mark for mark in marks if mark["summary"]]
    if len(summaries) == len(marks):  # With -q, a session shows only in its progress line.
        outputs = [output for output, _ in sessions(text, summaries)]
        whole = all("%]\n" in output for output in outputs)
        return summaries if whole and not any(map(_ends_quoting, outputs[:-1])) else summaries[-1:]
    ends: list[re.Match[str]] = []
    depth = 0
    for mark in marks:
        if mark["start"]:
            depth += 1
        elif depth == 0 and ends:
            ends[-1] = mark  # The one before was printed by a test.
        elif (depth := max(0, depth - 1)) == 0:
            ends.append(mark)
    return ends if depth == 0 or marks[-1]["start"] else []


def _ends_quoting(output: str) -> bool:
    """Whether what follows stands in a test's captured output."""
    return output.rfind("- Captured ") > output.rfind("short test summary info")


def _session(text: str, summary: str) -> Run:
    said = _numbers(summary)
    passed, skipped = said["passed"] + said["xpassed"], said["skipped"] + said["xfailed"]
    counts = tally(passed, said["failed"], said["error"] + said["errors"], skipped)
    _, found, short = text.rpartition(" short test summary info ")
    listed = _LISTED.findall(short) if found else []
    headings = _HEADING.findall(text)
    failing = dict.fromkeys(name for word, name in listed if word != "ERROR")
    erring = [name for word, name in listed if word == "ERROR"]
    settled = _fold_subtests(counts, listed, headings)
    _fold_teardowns(counts, erring, failing, headings)
    surplus = counts.total() - expected if (expected := _expected(text)) else 0
    if surplus > 0 and settled:  # With --tb=no a failed teardown has no heading; with -v a skipped subtest counts.
        teardowns = 0 if headings else min(surplus, counts[ERROR])
        counts -= tally(passed=teardowns, skipped=surplus - teardowns)
    elif not expected:
        counts -= tally(skipped=_skipped_subtests(text))
    named = [case(name, FAILED) for name in failing]
    named += [case(name, ERROR) for name in dict.fromkeys(erring) if name not in failing]
    run = Run(+counts, (), named)
    if not run.failures:
        run.doubt = f"{-surplus} of the tests collected did not run" if surplus < 0 and passed else None
    return run


def _fold_subtests(counts: Counter[str], listed: Entries, headings: Entries) -> bool:
    """Counts a test once however many of its subtests failed. False if the output does not list the failures."""
    own = [name for word, name in listed if word == "FAILED"]
    parents = [name for word, name in listed if word.startswith("SUB")]
    if len(own) + len(parents) != counts[FAILED]:
        titles = [(title, _SUBTEST.fullmatch(title)) for phase, title in headings if not phase]
        own, parents = [title for title, sub in titles if not sub], [sub[1] for _, sub in titles if sub]
    if len(own) + len(parents) != counts[FAILED]:
        return False
    # A unittest method whose subtests failed is itself reported as passed.
    unlisted = len({*parents} - {*own})
    counts.update(tally(passed=-unlisted, failed=unlisted - len(parents)))
    return True


def _fold_teardowns(counts: Counter[str], erring: list[str], failing: Collection[str], headings: Entries) -> None:
    """A test whose teardown failed is in the summary twice: as an error, and as whatever it was before."""
    teardowns = [title for phase, title in headings if "teardown" in phase] if counts[ERROR] else []
    if len(erring) == counts[ERROR]:
        twice = len(erring) - len({*erring} - {*failing})
    else:
        earlier = {title for phase, title in headings if "teardown" not in phase}
        twice = sum(title in earlier for title in teardowns)
    counts.subtract(tally(passed=max(0, len(teardowns) - twice), errors=twice))


def _skipped_subtests(text: str) -> int:
    """With -q and under xdist, no count of the tests collected gives them away."""
    marks = "".join(_PROGRESS.findall(text))
    return marks.count("-") + marks.count("y") + len(_SUBSKIPPED.findall(text))


def _numbers(text: str) -> Counter[str]:
    return Counter({word: int(count) for count, word in re.findall(r"(\d{1,15}) ([a-z]+(?: [a-z]+)?)", text)})


def _expected(text: str) -> int | None:
    """How many results the session should have: a module that fails or is skipped as a whole has one too."""
    found = _COLLECTED.search(text)
    if not found:
        return None
    also = _numbers(found[2])
    return int(found[1]) - also["deselected"] + also["error"] + also["errors"] + also["skipped"]
