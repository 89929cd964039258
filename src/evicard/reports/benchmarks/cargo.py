"""The console output of `cargo bench`. One log may hold the lines of libtest and those of Criterion.

libtest prints a median, and after `+/-` the range of its samples. Criterion's `--output-format bencher` prints the same
line with a standard deviation there, so that figure is only `spread`.
"""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import PureWindowsPath

from evicard.reports.benchmarks.criterion import Console
from evicard.reports.benchmarks.runs import Result, benchmarks_of, mark_incomplete, numbered_lines
from evicard.reports.benchmarks.timing import Timing, figure
from evicard.reports.document import Document
from evicard.values.model import Source, Value

_NUMBER = r"\d[\d,]{0,40}(?:\.\d{1,30})?"
_TEST = re.compile(r"\s*+test (.*?\S) ++\.\.\.(.*)")
_BENCH = re.compile(rf"bench: *+({_NUMBER}) (\S++) \(\+/- ({_NUMBER})\)")
_TARGET = re.compile(r"\s*+Running (?:.*\()?([^()]*[/\\][\w-]+-[0-9a-z]+)(?:\.exe)?\)?")
_RUNNING = re.compile(r"\s*+running \d+ tests?")
_BROKEN = re.compile(r"\s*+(?:test result: FAILED|error: (?:bench failed|could not compile|\d+ targets? failed))")
_PANIC = re.compile(r"thread 'main' (?:\(\d+\) )?panicked")


@dataclass
class _Section:
    """The output of one benchmark program."""

    target: str | None = None
    tests: list[str] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)


def read(document: Document) -> list[Timing] | None:
    sections, criterion = [_Section()], Console()
    name: Value | None = None
    is_broken = is_open = False
    for line, sources in numbered_lines(document):
        section = sections[-1]
        if target := _TARGET.fullmatch(line):
            sections.append(_Section(PureWindowsPath(target[1]).name))
        elif _RUNNING.fullmatch(line):
            is_broken, is_open = is_broken or is_open, True
            if section.tests or section.results or not section.target:
                sections.append(_Section())
        elif test := _TEST.fullmatch(line):
            name = Value(test[1], sources)
            section.tests.append(test[1])
            is_broken |= test[2].strip() == "FAILED"
        elif line.lstrip().startswith("test result:"):
            is_open = False
        elif result := criterion.read(line, sources):
            section.results.append(result)
        is_broken |= bool(_BROKEN.match(line) or _PANIC.match(line))
        # What a benchmark prints under `--nocapture` stands between its name and its figures.
        if name and (bench := _BENCH.search(line)):
            section.results.append(_result(name, bench, sources))
            name = None
    _tell_targets_apart(sections, is_one_run=document.argv[:1] == ("cargo",))
    results = [result for section in sections for result in section.results]
    # In a capture, Criterion's progress is in one stream and its results are in the other.
    unfinished = criterion.unfinished() if results else []
    if (is_broken or is_open) and not unfinished:
        mark_incomplete(results)
    return benchmarks_of("cargo bench", results + unfinished, centre="median") or None


def _result(name: Value, bench: re.Match[str], sources: tuple[Source, ...]) -> Result:
    median, spread = (figure(Decimal(bench[group].replace(",", "")), bench[2], sources) for group in (1, 3))
    return Result(name, {"median": median, "spread": spread}, unit=bench[2], statistic="median")


def _tell_targets_apart(sections: list[_Section], *, is_one_run: bool) -> None:
    """Cargo names each target on standard error. Without that, a section is a repeat only if the whole log repeats."""
    if not sections[0].tests and not sections[0].results:
        sections = sections[1:]
    shapes = [section.tests for section in sections]
    divisors = (size for size in range(1, len(shapes) + 1) if len(shapes) % size == 0)
    period = len(shapes) if is_one_run else next((size for size in divisors if shapes[size:] == shapes[:-size]), 1)
    for index, section in enumerate(sections):
        context = {"_place": str(index % period)}
        if section.target:
            context = {"target": section.target.rpartition("-")[0], "_program": section.target}
        for result in section.results:
            result.context = context
