"""Drafts for a list: records as a table, and numbers as a summary."""

from decimal import Decimal
from typing import Any

from evicard.commands.new import harmless
from evicard.commands.new.draft import Draft, Item, hole, member
from evicard.commands.new.fields import TIME_KEYS, Keys, fields, is_verdict, value_at
from evicard.commands.new.results import vocabulary
from evicard.commands.new.results.selection import count_of_total
from evicard.commands.new.results.vocabulary import Rank
from evicard.commands.new.rules import DraftRules, is_number, rounded_if_noisy

MAX_ROWS = 12
_AXES = ("step", "global_step", "epoch", "iteration", "iter", "round", *TIME_KEYS)
_MAX_COLUMNS = 5
_MAX_GRID_ROWS = 50
_SUMMARY = {"min": "Lowest", "median": "Median", "max": "Highest"}


def add_list(draft: Draft, name: str, keys: Keys, data: list[Any], rules: DraftRules) -> list[str]:
    """Adds the block that suits the list `data`, which `keys` lead to. Returns the dotted keys of its verdicts."""
    of, title = member(name, *keys), rules.label(name, keys)
    if data and all(isinstance(row, dict) for row in data):
        columns = _columns(data, rules)
        verdict_keys = [key for key, column in columns.items() if is_verdict(key, column, rules)][:2]
        if columns:
            _add_table(draft, of, data, title, columns, verdict_keys, rules)
        else:
            draft.block("tiles", [{"label": title or "Records", "value": hole(f"count({of})")}])
        return [".".join((*keys, *key)) for key in verdict_keys]
    if len(data) > 2 and all(map(is_number, data)):
        tiles = [{"label": "Count", "value": hole(f"count({of})")}]
        tiles += [
            {"label": label, "value": hole(rounded_if_noisy(f"{function}({of})", data))}
            for function, label in _SUMMARY.items()
        ]
        draft.block("tiles", tiles, title=title or None)
    elif _is_grid(data):
        _add_grid(draft, of, data, title)
    elif data and rules.can_show_field(keys or ("",), data[:MAX_ROWS]):
        draft.note(hole(f"join({of}, ', ', limit={MAX_ROWS})"), title or None)
    else:
        draft.block("table", [{"label": title or "Entries", "value": hole(f"count({of})"), "unit": "listed"}])
    return []


def _is_grid(rows: list[Any]) -> bool:
    """Whether these are short lists of numbers, all of one length, as the runs of each query are."""
    if not rows or not all(isinstance(row, list) and 0 < len(row) == len(rows[0]) <= _MAX_COLUMNS for row in rows):
        return False
    return all(cell is None or (is_number(cell) and len(str(cell)) < 24) for row in rows for cell in row)


def _add_grid(draft: Draft, of: str, rows: list[list[Any]], title: str) -> None:
    """Nothing names the rows or the columns, so they are numbered."""
    places = f"positions({of})"
    if len(rows) > _MAX_GRID_ROWS:
        places += f"[:{_MAX_GRID_ROWS}]"
        title = " · ".join(filter(None, [title, f"the first {count_of_total(places, of)} rows"]))
    cell = {"each": f"x in {of}[n - 1]", "value": hole(rounded_if_noisy("x", [x for row in rows for x in row]))}
    columns = ["Row", {"each": f"n in positions({of}[0])", "label": "#{{ n }}"}]
    item = {"each": f"n in {places}", "label": "#{{ n }}", "cells": [cell]}
    draft.block("table", [item], title=title or None, columns=columns)


def _columns(rows: list[dict[str, Any]], rules: DraftRules) -> dict[Keys, list[Any]]:
    """The fields of the first row that may be shown, with their values in all rows.

    Names and measurements come before constants.
    """
    first = list(fields(rows[0]))
    labels: list[Keys] = [
        keys for keys in first if len(keys) == 1 and harmless.names_the_subject(keys[0], of_a_row=True)
    ]
    samples = {keys: [value_at(row, keys) for row in rows[:MAX_ROWS]] for keys in first}
    if not labels:  # A table's first column names its rows.
        labels = [keys for keys in first[:1] if not any(map(harmless.could_be_a_host, samples[keys]))]
    shown = [keys for keys in first if rules.can_show_field(keys, samples[keys], labels_rows=keys in labels)]
    names = [keys for keys in shown if keys in labels and isinstance(samples[keys][0], str)]
    names = sorted(names, key=lambda keys: keys[-1].lower().endswith(("version", "unit", "mode")))[:2]

    def rank(keys: Keys) -> int:
        sample = samples[keys]
        if keys in names:
            return 0
        if len(set(map(str, sample))) > 1 and (keys == first[0] or keys[-1].lower() in _AXES):
            return 1
        if is_verdict(keys, sample, rules) or vocabulary.meaning(keys).rank < Rank.UNKNOWN:
            return 2
        if any(isinstance(value, Decimal) for value in sample):
            return 3
        return 4 if len(set(map(str, sample))) > 1 else 5

    # More than a table takes, since a verdict may need a later one.
    columns = {keys: [value_at(row, keys) for row in rows] for keys in sorted(shown, key=rank)[: 4 * _MAX_COLUMNS]}
    return {keys: column for keys, column in columns.items() if len(keys) == 1 or [] not in column}


def _cell(of: str, keys: Keys, rows: list[dict[str, Any]]) -> str:
    """The expression for a row's field, which gives GAP if some rows lack it."""
    is_everywhere = all(keys[-1] in (value_at(row, keys[:-1]) or ()) for row in rows)
    return member(of, *keys) if is_everywhere else f"maybe({member(of, *keys)})"


def _add_table(
    draft: Draft,
    of: str,
    rows: list[dict[str, Any]],
    title: str,
    columns: dict[Keys, list[Any]],
    verdict_keys: list[Keys],
    rules: DraftRules,
) -> None:
    """Adds a table of the first rows."""
    other_keys = [key for key in columns if key not in verdict_keys]
    chosen = other_keys[: _MAX_COLUMNS - len(verdict_keys)] + verdict_keys
    if len(chosen) < len(columns):
        draft.left_out.add("columns")
    headings = {key: rules.label(f"{of}[0]", key) for key in chosen}

    shown_rows = of
    if len(rows) > MAX_ROWS:
        # The rows that are left out may hold the failures, so a tile judges them all.
        tiles = [{"label": title or "Records", "value": hole(f"count({of})")}]
        for key in verdict_keys:
            tiles.append({"label": headings[key], "verdict": hole(f"all({of}, {_cell('it', key, rows)})")})
        draft.block("tiles", tiles)
        shown_rows = f"{of}[:{MAX_ROWS}]"
        title = f"The first {count_of_total(shown_rows, of)}"

    cells: list[Item | str] = []
    for key in chosen:
        cell = _cell("row", key, rows)
        cells.append({"verdict": hole(cell)} if key in verdict_keys else hole(rounded_if_noisy(cell, columns[key])))
    item = {"each": f"row in {shown_rows}", "cells": cells}
    draft.block("table", [item], title=title or None, columns=list(headings.values()))
