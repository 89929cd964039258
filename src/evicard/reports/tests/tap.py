"""TAP 12 to 14, bare or inside the output of `prove`. A stream whose plan is absent or not met is a broken run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from evicard.reports.document import Document
from evicard.reports.tests import node, prove
from evicard.reports.tests.run import FAILED, PASSED, SKIPPED, Run, case

UNPLANNED = "the output ends without a plan"

_SIGN = re.compile(r"^(?:TAP version 1\d *$|1\.\.\d+ *(?:#.*)?$|(?:not )?ok 1(?: |$)|Bail out!)", re.MULTILINE)
_POINT = re.compile(r"( *)(not )?ok(?: +(\d{1,15}))?(?: (.*))?")
_PLAN = re.compile(r"1\.\.(\d{1,15})\s*(?:#.*)?")
_DIRECTIVE = re.compile(r"(?:^|\s)#\s*(?:(skip)|(todo)\b)?", re.IGNORECASE)
_TIMED = re.compile(r" # time=[\d.]+ms")
_PROVE_FILE = re.compile(r"(?:\[[\d:]+\] )?\S+ \.{2,}(?: .*)?")
_OPENS_SUITE = re.compile(r" # (?:time=\S+|SKIP|TODO) \{$")
_PROVE_VERDICT = re.compile(r"ok(?: +\d+ m?s\b.*)?")


@dataclass
class _Point:
    name: str | None
    status: str
    number: int | None
    nested: bool
    todo: bool
    suite: bool = False


@dataclass
class _Stream:
    points: list[_Point] = field(default_factory=list)
    plan: int | None = None
    ended: bool = False

    def fault(self) -> str | None:
        numbers = [point.number for point in self.points if not point.nested]
        if self.plan is None:
            return UNPLANNED if self.points else None
        if self.plan != len(numbers):
            return f"{self.plan} planned, but {len(numbers)} reported"
        given = sorted(number or place for place, number in enumerate(numbers, 1))
        return None if given == list(range(1, self.plan + 1)) else "the test numbers do not match the plan"


def read(document: Document) -> Run | None:
    return prove.checked(document, _tap(document) if _SIGN.search(document.text) else None)


def _tap(document: Document) -> Run:
    text = document.text
    streams = _streams(text)
    points = [point for stream in streams for point in stream.points]
    bailed = "the run bailed out" if re.search(r"(?im)^ *Bail out!", "\n".join(_outside_yaml(text))) else None
    unplanned = None if any(stream.plan is not None for stream in streams) else UNPLANNED
    broke = bailed or next(filter(None, (stream.fault() for stream in streams)), unplanned)
    totals = node.totals(text, "# ")
    # Node and Vitest nest tests in suites, which are not tests. Elsewhere what is nested belongs to its parent.
    if totals is None and not _is_vitest(text):
        return Run.of([case(point.name, point.status) for point in points if not point.nested], document.at(), broke)
    named = [case(point.name, SKIPPED if point.todo else point.status) for point in points if not point.suite]
    run = Run.of(named, document.at(), broke)
    if totals is not None:
        run.counts, run.sources = totals, document.at_offset(text.rindex("# tests "))
        run.doubt = node.doubt(totals, [each["name"] for each in named])
    if not run.failures and any(point.status == FAILED and not point.nested for point in points):
        run.broke = broke or "a suite failed outside its tests"
    return run


def _is_vitest(text: str) -> bool:
    """It times its tests, and never announces one as node-tap and Perl do."""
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
    version_14, by_prove = "TAP version 14" in text, prove.wrote(text)
    for line in _outside_yaml(text):
        if by_prove and _PROVE_VERDICT.fullmatch(line):
            continue
        point, plan = _POINT.fullmatch(line), _PLAN.fullmatch(line)
        next_file = line.startswith("TAP version ") or (by_prove and _PROVE_FILE.fullmatch(line))
        if stream.ended if point else stream.plan is not None if plan else next_file:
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
    name = (rest[: directive.start()] if directive and (skip or todo) else rest).strip().removeprefix("- ")
    # Only TAP 14 forgives a skipped test that is "not ok".
    forgiven = todo or (skip and version_14)
    status = (SKIPPED if forgiven else FAILED) if failed else SKIPPED if skip else PASSED
    name = re.sub(r"\\([\\#])", r"\1", name) if "\\" in name else name
    return _Point(name or None, status, int(number) if number else None, bool(indent), bool(todo), suite)
