"""How a draft names a benchmark and shows its figure."""

import re
from collections.abc import Sequence
from typing import Any, TypeAlias

from evicard.commands.new.draft import Draft, quoted
from evicard.commands.new.rules import DraftRules
from evicard.values.model import Value, exact

Entry: TypeAlias = dict[str, Any]
"""An entry of `benchmarks()`, without its sources."""

MAX_ROWS = 40
_PROGRAM = r"^(?:\w+=\S+ +)*(?:\S*/)?([\w.+-]+(?: [\w-]+\.(?:py|js|ts|rb|sh)| \d{1,5}(?:\.\d+)?)*)(?![^\s;])"
"""The start of a command line: its program, and any script or figures that follow it directly."""
_STATISTICS = {"mean": "Mean", "median": "Median"}


def entries_of(result: Value) -> list[Entry]:
    return [{key: member.data for key, member in entry.data.items()} for entry in result.elements()]


def label_template(draft: Draft, entries: Sequence[Entry], rules: DraftRules) -> str:
    """The expression of a label, with `@` for the benchmark's name."""
    names, label = [str(entry["name"]) for entry in entries], "@"
    # Hyperfine's names are commands, whose arguments may be private.
    if any(entry["tool"] == "hyperfine" for entry in entries):
        programs = [found[1] if (found := re.match(_PROGRAM, name)) else "\0" for name in names]
        if programs != names and all(isinstance(entry["name"], str) for entry in entries):
            names, label = programs, f"match(@, {quoted(_PROGRAM)})"
            draft.hints.append("Each label is a program without its arguments. For whole commands, remove match(...).")
    if rules.can_show(*names, longest=300):
        return label
    draft.hints.append("A name may be private or cannot be drawn. To show the names, remove redact(...).")
    return "redact(@)"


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
    least = min((abs(number) for entry in entries if (number := exact(entry["value"]))), default=100)
    places = next((places for places in range(9) if least * 10**places >= 100), 9)
    return f"thousands(round({figure}, {places}))"


def caption(entries: Sequence[Entry]) -> str:
    """What the figures are, and which way is better."""
    statistics = {"mean" if entry["mean"] is not None else entry["statistic"] for entry in _measured(entries)}
    directions = {entry["better"] for entry in entries}
    statistic = _STATISTICS.get(statistics.pop(), "Estimated") if len(statistics) == 1 else "Typical"
    if are_times(entries):
        return f"{statistic} time; shorter is faster"
    if directions == {"higher"}:
        return f"{statistic} rate; higher is better"
    return f"{statistic} value; lower is better" if directions == {"lower"} else f"{statistic} value"


def _measured(entries: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry["value"] is not None]
