"""`go test -bench`, also with `-v` or `-json`, in Go's benchmark data format.

The runs of `-count` are a benchmark's samples, and their median is its value, as in benchstat. As there too, a line
such as `pkg: x` or `note: after` sets the context of the results below it.
"""

import re
from collections.abc import Iterator
from decimal import Decimal

from evicard.reports.benchmarks.runs import Result, benchmarks_of, mark_incomplete, numbered_lines
from evicard.reports.benchmarks.timing import NUMBER, Status, Timing, figure
from evicard.reports.document import Document, first_record_has
from evicard.values.model import Source, Value

_NAME = r"Benchmark(?![a-z])\S*+"
_START = re.compile(rf"({_NAME})(\s*+)(.*)")
_FIGURES = re.compile(rf"\s*+\d++((?:\s++(?:-?{NUMBER}|NaN|[-+]Inf)\s++[^\s\d]\S*+)++)")
"""The number of iterations, then pairs of a figure and its unit."""
_START_AFTER_OUTPUT = re.compile(rf"\S.*?({_NAME})( *+\t)(.*)")
_FIGURES_AFTER_OUTPUT = re.compile(r"(?<=\S) ++\d++\t")
"""These two are for a benchmark that prints with no newline at the end."""
_ENDED = re.compile(rf"--- (FAIL|SKIP): ({_NAME})")
_SETTING = re.compile(r"([a-z][^\sA-Z:]*+):(?:\s++(.*))?")
_DIRECTION = re.compile(r"Unit\s++(\S++)\s.*?\bbetter=(higher|lower)\b")
_PACKAGE_END = re.compile(r"(ok|FAIL)\s++(\S++)\s++(?:[\d.]++s|\(cached\)|\[\w+ failed\])")
_BROKEN = re.compile(r"FAIL$|panic: |fatal error: |signal: |exit status \d|--- FAIL: ")
_HOST = re.compile(r"^[^/.]++\.[^/]++/")
_OWN_SETTINGS = ("goos", "goarch", "pkg", "cpu")
_PROCESSORS = re.compile(r"-\d+$")


def read(document: Document) -> list[Timing] | None:
    log = _Log()
    for line, sources in _event_lines(document) if first_record_has(document, "Action") else numbered_lines(document):
        log.read(line, sources)
    log.end_package(None)
    if not log.results:
        return None
    _join_failures_to_their_runs(log.results)
    if log.is_broken and not any(result.status == "failed" for result in log.results):
        mark_incomplete(log.results)
    for result in log.results:
        # A package's host does not belong in a name that will be published.
        if package := result.context.get("pkg"):
            result.context = {**result.context, "_pkg": package, "pkg": _HOST.sub("", package)}
    timings = benchmarks_of("go", log.results, centre="median")
    for timing in timings:
        if direction := log.directions.get(timing["unit"].data):
            timing["better"] = direction
    return timings


class _Log:
    def __init__(self) -> None:
        self.results: list[Result] = []
        self.directions: dict[str, Value] = {}
        self.is_broken = False
        self._settings: dict[str, str] = {}
        self._package_start = 0
        self._running: Value | None = None
        """A benchmark whose name was followed by its own output, so that its figures are still to come."""
        self._named: Value | None = None
        """The last name with no figures, which `-v` also prints for a benchmark that only runs others."""
        self._is_verbose = False
        """Whether this package has begun its benchmarks under `-v`, where their output stands between the results."""
        self._has_tabs = False
        """Whether `go test` wrote the log, and its tabs are still there."""

    def read(self, line: str, sources: tuple[Source, ...]) -> None:
        if start := _START.fullmatch(line) or _START_AFTER_OUTPUT.fullmatch(line):
            name = Value(start[1], sources)
            self._has_tabs |= "goos" in self._settings and "\t" in line
            self._is_verbose |= "goos" in self._settings and not start[2]
            if figures := self._figures(start[3]):
                self._measured(name, figures[1], sources)
                return
            if "\t" in start[2] or (start[2] and _PROCESSORS.search(start[1])):
                self._running = name
            self._named = name
            line = start[3]
        elif (last := self._running or self._named) and (figures := self._figures(line)):
            self._measured(last, figures[1], sources)
            return
        self._is_verbose &= line != "PASS"
        if ended := _ENDED.match(line.lstrip()):
            self._add(Value(ended[2], sources), "failed" if ended[1] == "FAIL" else "skipped")
        elif package := _PACKAGE_END.match(line):
            self.is_broken |= package[1] == "FAIL"
            self.end_package(package[2])
        elif _BROKEN.match(line):
            self.is_broken = True
        elif direction := _DIRECTION.match(line):
            self.directions[direction[1]] = Value(direction[2], sources)
        elif not start and (setting := _SETTING.fullmatch(line)):
            if (self._named or self._is_verbose) and setting[1] not in _OWN_SETTINGS:
                return  # A running benchmark printed it.
            self._settings = self._settings | {setting[1]: (setting[2] or "") if setting[1] == "pkg" else line}

    def _figures(self, text: str) -> re.Match[str] | None:
        """The figures of a result. What a benchmark prints may look like them, but has no tab after a number."""
        if figures := _FIGURES.fullmatch(text):
            is_printed = self._has_tabs and "\t" not in figures[1] and "ns/op" not in figures[1]
            return None if is_printed else figures
        after_output = _FIGURES_AFTER_OUTPUT.search(text) if "ns/op" in text else None
        return after_output and _FIGURES.fullmatch(text, after_output.start())

    def end_package(self, package: str | None) -> None:
        """Outside a module, only this last line of a package names it."""
        if self._running and (self.results or "goos" in self._settings):
            self._add(self._running, "failed")  # It crashed, or the log was cut short.
        self._running = self._named = None
        self._is_verbose = False
        for result in self.results[self._package_start :]:
            if package and "pkg" not in result.context:
                result.context = {**result.context, "pkg": package}
        self._package_start = len(self.results)
        self._settings = {key: value for key, value in self._settings.items() if key != "pkg"}

    def _add(self, name: Value, status: Status) -> Result:
        self._running = self._named = None
        self.results.append(Result(name, status=status, context=self._settings))
        return self.results[-1]

    def _measured(self, name: Value, pairs: str, sources: tuple[Source, ...]) -> None:
        words = pairs.split()
        numbers = (Decimal(word) for word in words[::2])
        figures = {
            unit: figure(number if number.is_finite() else None, unit, sources)
            for number, unit in zip(numbers, words[1::2], strict=True)
        }
        result = self._add(name, "measured")
        result.unit = "ns/op" if "ns/op" in figures else words[1]
        result.samples = [figures.pop(result.unit)]
        result.metrics, result.context = figures, self._settings | {"unit": result.unit}


def _join_failures_to_their_runs(results: list[Result]) -> None:
    """A run that fails has no unit, and one that fails at once is named without the `-8` of the other runs."""
    measured = {(result.name.data, result.context.get("pkg")): result for result in results if result.samples}
    known = {(_PROCESSORS.sub("", name), package): run for (name, package), run in measured.items()} | measured
    for result in results:
        if not result.samples and (run := known.get((result.name.data, result.context.get("pkg")))):
            result.name, result.context = run.name, run.context


def _event_lines(document: Document) -> Iterator[tuple[str, tuple[Source, ...]]]:
    """The console output inside `-json` events, a package at a time. An event may hold only a part of a line."""
    outputs: dict[str, list[tuple[str, int]]] = {}
    for index, event in enumerate(document.records):
        if isinstance(event, dict) and isinstance(event.get("Output"), str):
            outputs.setdefault(str(event.get("Package")), []).append((event["Output"], index))
    for pieces in outputs.values():
        begun: list[str] = []
        for text, index in [*pieces, ("\n", pieces[-1][1])]:
            begun.append(text)
            if text.endswith("\n"):
                yield from ((line.rstrip(), document.at(f"/{index}/Output")) for line in "".join(begun).splitlines())
                begun = []
