"""Benchmark reports that belong together: which they are, in what order, and the table for three or more."""

import re
from collections.abc import Iterator

from evicard.base.findings import EvidenceError
from evicard.commands.new.benchmarks import comparison, showing
from evicard.commands.new.benchmarks.showing import MAX_ROWS, Entry
from evicard.commands.new.draft import Draft, hole
from evicard.commands.new.request import Choices, Given
from evicard.commands.new.results.files import add_files, file_label, label_of
from evicard.commands.new.results.selection import count_of_total
from evicard.commands.new.rules import DraftRules
from evicard.reports.benchmarks import read_benchmarks
from evicard.values.scope import Attached

_EARLIER = frozenset({"old", "before", "base", "baseline", "이전"})
_LATER = frozenset({"new", "after", "head", "이후"})


def groups(files: list[Given], attached: Attached, rules: DraftRules, choices: Choices) -> Iterator[list[Given]]:
    """Groups of reports, in each of which some benchmark is in every file."""
    found: list[tuple[set[object], list[Given]]] = []
    for file in () if any(choices) else files:
        names = set(_entries_by_name(file, attached))
        if group := next((each for each in found if each[0] & names), None):
            group[0].intersection_update(names)
            group[1].append(file)
        else:
            found.append((names, [file]))
    return (group for _, group in found)


def fill_draft(draft: Draft, files: list[Given], attached: Attached, rules: DraftRules, choices: Choices) -> bool:
    """False if there are three or more, and no label that may be shown tells them apart."""
    files = _in_order(files)
    reports = [_entries_by_name(file, attached) for file in files]
    if len(files) == 2:
        comparison.fill_draft(draft, files, reports, rules)
        return True
    run = file_label(files, rules)
    if not run:
        return False
    add_files(draft, files)
    draft.hints.append("The first of `_files` is the baseline. To choose another, reorder that list.")
    draft.values |= {
        "_entries": hole("flatten(_files, benchmarks(it))"),
        "_groups": hole("group(_entries, it.name)"),
        "_compared": hole("where(_groups, count(it.rows, known(it.value)) == count(_files))"),
    }
    _add_speedups(draft, run)
    _add_table(draft, [entry for report in reports for entry in report.values()], run, rules)
    return True


def _in_order(files: list[Given]) -> list[Given]:
    """As they were given, unless their paths say otherwise: a shell lists `new.txt` ahead of `old.txt`."""
    words = {file.path: set(re.findall(r"[^\W\d_]+", file.path.lower())) for file in files}
    shared = set.intersection(*words.values())
    own = {path: found - shared for path, found in words.items()}
    return sorted(files, key=lambda file: bool(own[file.path] & _LATER) - bool(own[file.path] & _EARLIER))


def _entries_by_name(file: Given, attached: Attached) -> dict[object, Entry]:
    """Empty for a file that is no benchmark report, or in which a name does not tell one benchmark."""
    try:
        result = read_benchmarks(file.value, attached)
    except EvidenceError as error:
        if error.findings[0].rule != "unrecognised":
            raise
        return {}
    entries = showing.entries_of(result) if result.data else []
    by_name = {entry["name"]: entry for entry in entries}
    return by_name if len(by_name) == len(entries) else {}


def _add_speedups(draft: Draft, run: str) -> None:
    mean = "round(geomean(_compared, speed_ratio(it.rows[1:][n - 1], it.rows[0])), 2)"
    tile = {"each": "n in positions(_files[1:])", "label": label_of(run, "_files[1:][n - 1]")}
    baseline = label_of(run, "_files[0]")
    title = f"Speed-up over {baseline} · geometric mean of {count_of_total('_compared', '_groups')} benchmarks"
    draft.block("tiles", [tile | {"value": hole(mean) + "×"}], title=title)


def _add_table(draft: Draft, entries: list[Entry], run: str, rules: DraftRules) -> None:
    listed, title = "_groups", showing.caption(entries, showing.table_unit(entries))
    if len({entry["name"] for entry in entries}) > MAX_ROWS:
        listed += f"[:{MAX_ROWS}]"
        title += f" · the first {count_of_total(listed, '_groups')}"
    heading, label = showing.name_column(entries, "map(_groups, it.key)", showing.label_template(draft, entries, rules))
    own = "benchmarks(file), it.name == b.key"
    cell = showing.cell(f"one({own})", entries)
    # A benchmark that a run lacks is a GAP there, and has no unit.
    for key, absent in (("value", "none"), ("unit", "''")):
        if key in cell:
            cell[key] = hole(f"{absent} if count({own}) == 0 else {cell[key].strip('{} ')}")
    row = {"each": f"b in {listed}", "label": hole(label.replace("@", "b.rows[0]"))}
    columns = [heading, {"each": "file in _files", "label": run}]
    draft.block("table", [row | {"cells": [{"each": "file in _files"} | cell]}], title=title, columns=columns)
    if any(map(showing.is_broken, entries)):
        draft.verdict = "all(_entries, it.ok)"
