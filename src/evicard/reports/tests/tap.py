"""TAP 12 to 14, bare or inside the output of `prove`. A stream whose plan is absent or not met is a broken run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from evicard.base.language import Sentence, sentence
from evicard.reports.document import Document
from evicard.reports.tests import node, prove
from evicard.reports.tests.run import FAILED, NO_PLAN, PASSED, SKIPPED, Case, TestRun, case

_SIGNATURE = re.compile(r"^(?:TAP version 1\d *$|1\.\.\d+ *(?:#.*)?$|(?:not )?ok 1(?: |$)|Bail out!)", re.MULTILINE)
_POINT = re.compile(r"( *)(not )?ok(?: +(\d{1,15}))?(?: (.*))?")
_PLAN = re.compile(r"1\.\.(\d{1,15})\s*(?:#.*)?")
_DIRECTIVE = re.compile(r"(?:^|\s)#\s*(?:(skip)|(todo)\b)?", re.IGNORECASE)
_LATER_SKIP = re.compile(r"(?:\s#\s*|(?<!\\)#\s+)skip", re.IGNORECASE)
_TIMED = re.compile(r" # time=[\d.]+ms")
_PROVE_FILE = re.compile(r"(?:\[[\d:]+\] )?\S+ \.{2,}(?: .*)?")
_OPENS_SUITE = re.compile(r" # (?:time=\S+|SKIP|TODO) \{$")
_PROVE_VERDICT = re.compile(r"ok(?: +\d+ m?s\b.*)?")


@dataclass
class _Point:
    """A test point: one `ok` or `not ok` line."""

    name: str | None
    status: str
    number: int | None
    indent: int
    todo: bool
    suite: bool = False

    @property
    def nested(self) -> bool:
        return self.indent > 0


@dataclass
class _Stream:
    points: list[_Point] = field(default_factory=list)
    plan: int | None = None
    ended: bool = False
    """Whether the plan came after the points, and so closed the stream."""

    def plan_error(self) -> Sentence | None:
        numbers = [point.number for point in self.points if not point.nested]
        if self.plan is None:
            return NO_PLAN if self.points else None
        if self.plan != len(numbers):
            return sentence("tap_other_count", planned=self.plan, reported=len(numbers))
        given = sorted(number or place for place, number in enumerate(numbers, 1))
        return None if given == list(range(1, self.plan + 1)) else sentence("tap_other_numbers")


def read(document: Document) -> TestRun | None:
    run = _tap(document) if _SIGNATURE.search(document.text) else None
    return prove.with_summary(document, run)


def _tap(document: Document) -> TestRun:
    text = document.text
    streams = _streams(text)
    points = [point for stream in streams for point in stream.points]
    run_error = _run_error(text, streams)
    totals = node.totals(text, "# ")
    # Node and Vitest nest tests in suites, which are not tests. Elsewhere what is nested belongs to its parent.
    if totals is None and not _is_vitest(text):
        return TestRun.of(list(_parents(points)), document.at(), run_error)
    named = [case(point.name, SKIPPED if point.todo else point.status) for point in points if not point.suite]
    run = TestRun.of(named, document.at(), run_error)
    if totals is not None:
        run.counts, run.sources = totals, document.at_offset(text.rindex("# tests "))
        run.doubt = node.doubt_if_only_files(totals, [each["name"] for each in named])
    if not run.failures and any(point.status == FAILED and not point.nested for point in points):
        run.run_error = run_error or sentence("suite_failed")
    return run


def _parents(points: list[_Point]) -> Iterator[Case]:
    """The outermost tests. One that is `ok` fails all the same if a subtest failed, unless a todo excuses that."""
    failed_indents: set[int] = set()
    for point in points:
        inside = {indent for indent in failed_indents if indent > point.indent}
        failed_indents -= inside
        status = FAILED if inside and point.status == PASSED and not point.todo else point.status
        if not point.nested:
            yield case(point.name, status)
        elif status == FAILED:
            failed_indents.add(point.indent)
    if failed_indents:  # A subtest failed, and its parent never ended.
        yield case(None, FAILED)


def _run_error(text: str, streams: list[_Stream]) -> Sentence | None:
    if re.search(r"(?im)^ *Bail out!", "\n".join(_outside_yaml(text))):
        return sentence("bailed_out")
    for stream in streams:
        if error := stream.plan_error():
            return error
    return NO_PLAN if all(stream.plan is None for stream in streams) else None


def _is_vitest(text: str) -> bool:
    """Vitest times its tests, and never announces a subtest as node-tap and Perl do."""
    return bool(_TIMED.search(text)) and "# Subtest" not in text


def _outside_yaml(text: str) -> Iterator[str]:
    """The lines that are TAP. Of a YAML block, only Node's mark of a suite is kept."""
    indent = ""
    for line in map(str.rstrip, text.split("\n")):
        if indent and (line.startswith(indent) or not line):
            if line == f"{indent}type: 'suite'":
                yield "# suite"
            indent = "" if line == f"{indent}..." else indent
        elif line.startswith(" ") and line.lstrip() == "---":
            indent = line[:-3]
        else:
            indent = ""
            yield line


def _streams(text: str) -> list[_Stream]:
    """`prove -v` and `cat` put several streams in one file."""
    streams = [stream := _Stream()]
    version_14, by_prove = "TAP version 14" in text, prove.is_output(text)
    for line in _outside_yaml(text):
        if by_prove and _PROVE_VERDICT.fullmatch(line):
            continue
        point, plan = _POINT.fullmatch(line), _PLAN.fullmatch(line)
        if point:
            starts_stream = stream.ended
        elif plan:
            starts_stream = stream.plan is not None
        else:
            starts_stream = line.startswith("TAP version ") or bool(by_prove and _PROVE_FILE.fullmatch(line))
        if starts_stream:
            streams.append(stream := _Stream())
        if point:
            stream.points.append(_point(point, version_14))
        elif plan:
            stream.plan, stream.ended = int(plan[1]), bool(stream.points)
        elif line == "# suite" and stream.points:
            stream.points[-1].suite = True
    return streams


def _point(found: re.Match[str], version_14: bool) -> _Point:
    indent, failed, number, rest = found.groups("")
    suite = bool(_OPENS_SUITE.search(rest))
    rest = _TIMED.sub("", rest.removesuffix(" {") if suite else rest)
    directive = _DIRECTIVE.search(rest)
    skip, todo = directive.groups() if directive else (None, None)
    if not failed and not skip and not todo and (later := _LATER_SKIP.search(rest)):
        # Some producers do not escape a `#` in the name. That never excuses a failure, but neither is this a pass.
        directive, skip = later, later[0]
    if directive and (skip or todo):
        rest = rest[: directive.start()]
    name = rest.strip().removeprefix("- ")
    if "\\" in name:
        name = re.sub(r"\\([\\#])", r"\1", name)
    if not failed:
        status = SKIPPED if skip else PASSED
    elif todo or (skip and version_14):  # Only TAP 14 forgives a skipped test that is "not ok".
        status = SKIPPED
    else:
        status = FAILED
    return _Point(name or None, status, int(number) if number else None, len(indent), bool(todo), suite)
