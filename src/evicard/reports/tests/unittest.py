"""unittest's console output. Its last line counts subtests and class fixtures, which `Ran N tests` does not."""

import re
from collections import Counter

from evicard.reports.document import Document
from evicard.reports.tests.run import ERROR, FAILED, Run, case, sessions, tally, worse

_SUMMARY = re.compile(
    r"^Ran (\d{1,15}) tests? in [\d.]+s\s*?(?:^(OK|FAILED|NO TESTS RAN)(?: \((.*)\))? *$|\Z|^(?=\S))", re.MULTILINE
)
_HEADING = re.compile(r"^={70}\n(FAIL|ERROR|UNEXPECTED SUCCESS): (\S+(?: \(\S+\))?)", re.MULTILINE)
_FIXTURE = re.compile(r"(?:setUp|tearDown)(?:Class|Module) \(")
_SKIPPED_SUBTEST = re.compile(r"^  (\S+ \(\S+\)) .* \.\.\. skipped ", re.MULTILINE)
_SKIPPED_FIXTURE = re.compile(r"^(?:setUp(?:Class|Module) \(\S+\) \.\.\. )?skipped ['\"]", re.MULTILINE)
_PROGRESS = re.compile(r"^([.sxuEF]++)\n(?:={70}|-{70})$", re.MULTILINE)


def read(document: Document) -> Run | None:
    summaries = list(_SUMMARY.finditer(document.text))
    if not summaries:
        return None
    run = Run.merged([_run(*session) for session in sessions(document.text, summaries)])
    run.sources = document.at_offset(summaries[0].start()) if len(summaries) == 1 else document.at()
    return run


def _run(text: str, summary: re.Match[str]) -> Run:
    if not summary[2]:
        return Run(None, (), broke="the output ends before unittest's result")
    said = Counter({word: int(count) for word, count in re.findall(r"(\w[a-z ]*)=(\d{1,15})", summary[3] or "")})
    failed, errors = said["failures"] + said["unexpected successes"], said["errors"]
    headings = _HEADING.findall(text)
    named: dict[str, str] = {}
    for word, name in headings:
        named[name] = worse(named.get(name, ERROR), ERROR if word == "ERROR" else FAILED)
    failed -= sum(word != "ERROR" for word, _ in headings) - sum(status == FAILED for status in named.values())
    errors -= sum(word == "ERROR" for word, _ in headings) - sum(status == ERROR for status in named.values())
    subtests = _SKIPPED_SUBTEST.findall(text)
    skipped = said["skipped"] + said["expected failures"] - len(subtests) + len(set(subtests) - named.keys())
    fixtures = sum(bool(_FIXTURE.match(name)) for name in named) + len(_SKIPPED_FIXTURE.findall(text))
    others = [max(0, number) for number in (failed, errors, skipped)]
    passed = max(0, int(summary[1]) + fixtures - sum(others))
    if (marks := _PROGRESS.search(text)) and marks[1].count("s") == said["skipped"] > 0:
        # A skipped class or subtest is not among the tests run, and without -v only the dots show that.
        passed = max(passed, min(marks[1].count("."), int(summary[1])))
    run = Run(tally(passed, *others), (), [case(name, status) for name, status in named.items()])
    if summary[2] == "FAILED" and not run.failures:
        run.broke = "unittest reports the run as failed"
    return run
