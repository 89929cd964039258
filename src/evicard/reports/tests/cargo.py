"""The console output of `cargo test`: one result line for each test binary, added up."""

import re

from evicard.reports.document import Document
from evicard.reports.tests.run import ERROR, FAILED, PASSED, SKIPPED, Run, case, tally

_RUNNING = re.compile(r"^running (\d{1,15}) tests? *$", re.MULTILINE)
_RESULT = re.compile(
    r"^test result: (ok|FAILED)\. (\d{1,15}) passed; (\d{1,15}) failed; (\d{1,15}) ignored; (\d{1,15}) measured",
    re.MULTILINE,
)
_TEST = re.compile(r"^test (.+?) \.\.\. (ok|FAILED|ignored|bench)\b", re.MULTILINE)
_STATUSES = {"ok": PASSED, "bench": PASSED, "FAILED": FAILED, "ignored": SKIPPED}
_UNBUILT = re.compile(r"^error: could not compile `([^`\n]+)`(.*)", re.MULTILINE)
_GAVE_UP = re.compile(r"^error: (?:(?:doc)?test failed|\d+ targets? failed)", re.MULTILINE)


def read(document: Document) -> Run | None:
    text = document.text
    before, *pieces = _RUNNING.split(text)
    unbuilt = _UNBUILT.findall(text)
    if (
        not _RESULT.search(text)
        and not (pieces and _TEST.search(text))
        and not any("test" in how for _, how in unbuilt)
    ):
        return None
    runs = [_counted(result) for result in _RESULT.finditer(before)]
    runs += [_binary(int(planned), output) for planned, output in zip(pieces[::2], pieces[1::2], strict=True)]
    runs.append(Run.of([case(crate, ERROR) for crate in dict(unbuilt)], document.at()))
    run = Run.merged(runs)
    if not run.failures and _GAVE_UP.search(text):
        run.broke = run.broke or "cargo reports a test target as failed"
    return run


def _binary(planned: int, output: str) -> Run:
    """A test may print a look-alike of the result line; the real one comes last and adds up."""
    named = [case(name, _STATUSES[word]) for name, word in _TEST.findall(output)]
    results = [found for found in _RESULT.finditer(output) if sum(map(int, found.groups()[1:])) == planned]
    if not results:
        return Run.of(named, (), "a test binary stopped before its result line")
    run = _counted(results[-1])
    run.named = named
    return run


def _counted(result: re.Match[str]) -> Run:
    passed, failed, ignored, measured = map(int, result.groups()[1:])
    broke = "cargo reports a test target as failed" if result[1] == "FAILED" and not failed else None
    return Run(tally(passed + measured, failed, 0, ignored), (), broke=broke)
