"""How a draft names a benchmark and shows its figure."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import Any, TypeAlias

from evicard.commands.new.draft import Draft, Item, hole, quoted
from evicard.commands.new.rules import DraftRules
from evicard.values.model import Value, exact

Entry: TypeAlias = dict[str, Any]
"""An entry of `benchmarks()`, without its sources."""

MAX_ROWS = 40
_LABEL = "@.label"
_LONG_NAME = 24
_PARENT = re.compile(r"[A-Za-z][\w.:/]*(?:/|::|(?<!\d)\.)")
_PER_SECOND = {"s": 1, "ms": 10**3, "µs": 10**6, "ns": 10**9}
_STATISTICS = {"mean": "Mean", "median": "Median"}


def entries_of(result: Value) -> list[Entry]:
    return [{key: member.data for key, member in entry.data.items()} for entry in result.elements()]


def label_template(draft: Draft, entries: Sequence[Entry], rules: DraftRules) -> str:
    """The expression of a label, with `@` for the benchmark's entry."""
    if not rules.can_show(*(str(entry["label"]) for entry in entries), longest=300):
        draft.hints.append("A name may be private or cannot be drawn. To show the names, remove redact(...).")
        return "redact(@.name)"
    if any(entry["label"] != entry["name"] for entry in entries):
        draft.hints.append("A `label` is a program without its arguments. For whole commands, write `name` instead.")
    return _LABEL


def is_broken(entry: Entry) -> bool:
    return entry["ok"] is False or entry["status"] == "incomplete"


def are_times(entries: Sequence[Entry]) -> bool:
    return all(entry["unit"] == "s" for entry in entries)


def central(entry: str, entries: Sequence[Entry]) -> str:
    """The expression of the figure to show: the mean where there is one, since that is what a spread belongs to."""
    has_mean = {each["mean"] is not None for each in _measured(entries)}
    if has_mean == {True, False}:
        return f"({entry}.mean if known({entry}.mean) else {entry}.value)"
    return f"{entry}.mean" if has_mean == {True} else f"{entry}.value"


def rounded(figure: str, entries: Sequence[Entry]) -> str:
    """The expression that shows a figure of any of these entries with three digits or more."""
    if are_times(entries):
        return f"duration({figure})"
    return f"thousands(round({figure}, {_places(min(sizes(entries), default=100))}))"


def sizes(entries: Sequence[Entry]) -> list[Any]:
    """The magnitudes of the entries' figures, without zeros and gaps."""
    return [abs(number) for entry in entries if (number := exact(entry["value"]))]


def _places(least: Any) -> int:
    return next((places for places in range(9) if least * 10**places >= 100), 9)


def table_unit(entries: Sequence[Entry]) -> str | None:
    """The one unit of a table of times: that of the shortest, so that the digits show the differences in size."""
    if not are_times(entries) or not (found := sizes(entries)):
        return None
    return next((unit for unit, factor in _PER_SECOND.items() if min(found) * factor >= 1), "ns")


def in_table(figure: str, entries: Sequence[Entry], deviation: str | None = None) -> str:
    """The expression of a figure in a table, with its standard deviation if that is given."""
    unit = table_unit(entries)
    if not unit:
        return rounded(f"plus_minus({figure}, {deviation}, 'sd')" if deviation else figure, entries)
    one, found = f"quantity(1, '{unit}')", sizes(entries)
    shown = f"plus_minus({figure} / {one}, {deviation} / {one}, 'sd')" if deviation else f"{figure} / {one}"
    places = str(_places(min(found) * _PER_SECOND[unit]))
    if max(found) > 100 * min(found) and places != "0":
        places = f"0 if known({figure}) and {figure} / {one} >= 100 else {places}"
    return f"thousands(round({shown}, {places}))"


def cell(entry: str, entries: Sequence[Entry]) -> Item:
    """A table's cell for the figure of `entry`."""
    figure = central(entry, entries)
    others = [each for each in entries if each["unit"] != "s"]
    if not others:
        return {"value": hole(in_table(figure, entries))}
    if len(others) == len(entries):
        return {"value": hole(rounded(figure, others)), "unit": hole(f"{entry}.unit")}
    value = f"duration({figure}) if {entry}.unit == 's' else {rounded(figure, others)}"
    return {"value": hole(value), "unit": hole(f"'' if {entry}.unit == 's' else {entry}.unit")}


def name_column(entries: Sequence[Entry], names: str, label: str) -> tuple[str, str]:
    """The heading and the label template for the list `names`. What they all start with stands once, above them."""
    shared = _shared_prefix([entry["name"] for entry in entries])
    cut = len(shared.rstrip("./:"))
    prefix, parent, separator = map(re.escape, (shared, shared[:cut], shared[cut:]))
    if label != _LABEL or not prefix or any(entry["label"] != entry["name"] for entry in entries):
        return "Benchmark", label
    heading = hole(f"join(unique(flatten({names}, matches(it, {quoted(f'^({parent}){separator}')}))), '')")
    return heading, f"match(@.label, {quoted(f'^(?:{prefix})?(.+)')})"


def _shared_prefix(names: list[Any]) -> str:
    """The package or parent that several long names all start with."""
    if len(names) < 2 or not all(isinstance(name, str) for name in names) or max(map(len, names)) < _LONG_NAME:
        return ""
    letters = takewhile(lambda column: len(set(column)) == 1, zip(*(name[:-1] for name in names), strict=False))
    found = _PARENT.match("".join(column[0] for column in letters))
    return found[0] if found else ""


def caption(entries: Sequence[Entry], unit: str | None = None) -> str:
    """What the figures are, and which way is better."""
    statistics = {"mean" if entry["mean"] is not None else entry["statistic"] for entry in _measured(entries)}
    directions = {entry["better"] for entry in entries}
    statistic = _STATISTICS.get(statistics.pop(), "Estimated") if len(statistics) == 1 else "Typical"
    if are_times(entries):
        return f"{statistic} time{f' in {unit}' if unit else ''}; shorter is faster"
    if directions == {"higher"}:
        return f"{statistic} rate; higher is better"
    return f"{statistic} value; lower is better" if directions == {"lower"} else f"{statistic} value"


def _measured(entries: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry["value"] is not None]
