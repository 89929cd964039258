"""What a post says of benchmark reports: each benchmark's figures, and how much faster one is than another."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, permutations
from math import exp, fsum, log
from typing import Any, NamedTuple

from msgspec.structs import replace

from evicard.commands.bind import lists
from evicard.commands.bind.collector import FEW, Collector, plain
from evicard.commands.bind.public import Public
from evicard.commands.bind.ratios import Comparison
from evicard.commands.bind.source import Source, is_number
from evicard.commands.bind.words import words_of
from evicard.commands.new.draft import quoted
from evicard.values.model import Value
from evicard.values.quantities import unit_of

_CENTRAL = ("mean", "value")
_OTHER_FIGURES = ("median", "min", "max", "stddev", "low", "high", "runs", "metrics", "ok")
_MAX_COMPARED = 12
"""Of more reports, or of more benchmarks in one report, no post is taken to compare any two."""
_SPEED = "faster speedup speed"
_COST = 1.1
"""High enough that `--yes` takes no comparison."""
_ROW_COST = 0.2
_PREFIX = words_of("benchmark")


class _Entry(NamedTuple):
    source: Source
    centre: Source | None
    """Its mean, or else the tool's central figure. None unless that is a positive time or rate."""
    is_rate: bool
    has_interval: bool


class _Report(NamedTuple):
    source: Source
    entries: dict[str, _Entry]


class Benchmarks:
    """Single samples are not offered: among so many, some quotient gives any figure by chance."""

    def __init__(self, collector: Collector, public: Public) -> None:
        self._collector, self._public = collector, public
        self._reports: list[_Report] = []

    def add(self, report: Source) -> None:
        """`report` is a call of `benchmarks`, with its result as data."""
        rows: list[dict[str, Any]] = [plain(row) for row in report.data]
        columns: lists.Columns = {("ok",): [plain(row["ok"]) for row in rows]} if rows else {}
        self._collector.add_summaries(report, len(rows), columns)
        names = [str(plain(row["name"])) for row in rows]
        entries, uses = {}, Counter(names)
        for index, (name, row) in enumerate(zip(names, rows, strict=True)):
            is_unique = uses[name] == 1
            source = self._row(report, index, name if is_unique else "", plain(row["tool"]))
            source.row |= words_of(name) if len(rows) > 1 else frozenset()
            entries[name if is_unique else f"{name} {index}"] = _entry(source, row)
            if index < FEW or self._collector.is_mentioned(words_of(name.rpartition("-")[0] or name) - _PREFIX):
                self._add_figures(source, row)
        self._reports.append(_Report(report, entries))

    def _row(self, report: Source, index: int, name: str, tool: str) -> Source:
        """By its name, so that it may move. Hyperfine's names may be command lines, which are not published."""
        may_name = self._public.name(name) if tool == "hyperfine" else self._public.text(name)
        if name and may_name:
            return report.derived(f"one({report.expression}, it.name == {quoted(name)})", None, _ROW_COST)
        return report.derived(f"{report.expression}[{index}]", None, 2 * _ROW_COST)

    def _add_figures(self, of: Source, row: dict[str, Any]) -> None:
        central = {key: row[key] for key in _CENTRAL}
        if plain(row["value"]) == plain(row["mean"]):
            del central["value"]
        self._collector.add(replace(of, data=central))
        self._collector.add(
            replace(of, data={key: row[key] for key in _OTHER_FIGURES if key in row}, cost=of.cost + 0.3)
        )
        samples = plain(row["samples"])
        if samples and all(is_number(plain(sample)) for sample in samples):
            column = replace(of.member("samples", None), unit=unit_of(samples[0].data))
            numbers = [float(plain(sample)) for sample in samples]
            self._collector.sources += lists.percentiles(column, column.expression, "", numbers, self._collector.shares)

    def comparisons(self) -> Iterator[Comparison]:
        """Two benchmarks of one report, one benchmark in two reports, and the geometric mean over two reports."""
        for report in self._reports:
            if len(report.entries) <= _MAX_COMPARED:
                for one, other in combinations(report.entries.values(), 2):
                    yield from _compared(one, other)
        for first, second in combinations(self._reports[:_MAX_COMPARED], 2):
            for name, entry in first.entries.items():
                if name in second.entries:
                    yield from _compared(entry, second.entries[name])
        for new, old in permutations(self._reports[:_MAX_COMPARED], 2):
            if overall := _geometric_mean(new, old):
                yield Comparison(overall, ())


def _entry(source: Source, row: dict[str, Value]) -> _Entry:
    key = "mean" if plain(row["mean"]) is not None else "value"
    number, better = plain(row[key]), plain(row["better"])
    centre = None
    if is_number(number) and number > 0 and better:
        centre = replace(source.member(key, float(number)), unit=unit_of(row[key].data))
    has_interval = (plain(row["runs"]) or 0) > 1 or plain(row["low"]) is not None
    return _Entry(source, centre, better == "higher", has_interval)


def _speed_ratio(new: _Entry, old: _Entry) -> float | None:
    if not (new.centre and old.centre) or new.centre.unit != old.centre.unit:
        return None
    ratio: float = new.centre.data / old.centre.data
    return ratio if new.is_rate else 1 / ratio


def _compared(one: _Entry, other: _Entry) -> Iterator[Comparison]:
    ratio = _speed_ratio(one, other)
    if ratio is None or ratio == 1:
        return
    fast, slow, ratio = (one, other, ratio) if ratio > 1 else (other, one, 1 / ratio)
    assert fast.centre
    assert slow.centre
    arguments = f"{fast.source.expression}, {slow.source.expression}"
    # With `speedup`, the word "faster" after the figure is held to the confidence interval.
    times = f"speedup({arguments}).value" if fast.has_interval and slow.has_interval else f"speed_ratio({arguments})"
    about = replace(fast.source, about=fast.source.about | slow.source.words)
    changes = [_ratio(about, f"{times} - 1", "1", ratio - 1, _COST, _SPEED)]
    if not fast.is_rate:
        saved = f"{slow.centre.expression} - {fast.centre.expression}"
        changes.append(_ratio(about, saved, slow.centre.expression, 1 - 1 / ratio, _COST, "time cut less"))
    yield Comparison(_ratio(about, times, "1", ratio, _COST, _SPEED), tuple(changes))


def _geometric_mean(new: _Report, old: _Report) -> Source | None:
    shared = new.entries.keys() & old.entries.keys()
    ratios = [ratio for name in shared if (ratio := _speed_ratio(new.entries[name], old.entries[name]))]
    if len(shared) < 2 or len(ratios) < len(shared):
        return None
    both = f"flatten([{new.source.expression}, {old.source.expression}])"
    pairs = f"where(group({both}, it.name), count(it.rows) == 2)"
    expression = f"geomean({pairs}, speed_ratio(it.rows[0], it.rows[1]))"
    mean = exp(fsum(map(log, ratios)) / len(ratios))
    return _ratio(new.source, expression, "1", mean, _COST + _ROW_COST, f"{_SPEED} geometric geomean mean overall")


def _ratio(of: Source, top: str, bottom: str, amount: float, cost: float, words: str) -> Source:
    dividend = f"({top})" if " - " in top else top
    found = of.derived(dividend if bottom == "1" else f"{dividend} / {bottom}", amount, cost, words)
    return replace(found, ratio=(top, bottom), unit=None, key="")
