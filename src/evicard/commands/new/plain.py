"""Drafts for data of no known shape: figures as tiles, a list of records as a table or a chart, the rest as rows."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import islice, pairwise
from typing import Any

from evicard.commands.new import harmless, verdicts
from evicard.commands.new.draft import Draft, Item, hole, member
from evicard.commands.new.rules import DraftRules, is_number, rounded_if_noisy
from evicard.values.functions.verdict_fields import VERDICT_KEYS
from evicard.values.times import instant

Keys = tuple[str, ...]

TIME_KEYS = ("finished_at", "decided_at", "completed_at", "created_at", "generated_at", "timestamp", "time", "date")
_AXES = ("step", "global_step", "epoch", "iteration", "iter", "round", *TIME_KEYS)
_MAX_TILES = 12
_MAX_ROWS = 12
_MAX_COLUMNS = 5
_MAX_VERDICTS = 24
_MAX_LISTS = 3
_MAX_CHARTS = 3
_MAX_DEPTH = 3
_MAX_FIELDS = 400
"""How many fields of an object are looked at, so that a huge receipt is drafted quickly."""
_LONGEST_FIGURE = 23
_SUMMARY = {"min": "Lowest", "median": "Median", "max": "Highest"}
_EXAMPLE = r"'score: (\S+)'"


def fields(data: dict[str, Any]) -> dict[Keys, Any]:
    """`data` flattened: each scalar or list, under the keys that lead to it."""

    def walk(inner: dict[str, Any], keys: Keys) -> Iterator[tuple[Keys, Any]]:
        for key, value in inner.items():
            if not isinstance(value, dict):
                yield (*keys, key), value
            elif len(keys) + 1 < _MAX_DEPTH and not harmless.is_private_section(key):
                yield from walk(value, (*keys, key))

    return dict(islice(walk(data, ()), _MAX_FIELDS))


def is_verdict(keys: Keys, values: list[Any], rules: DraftRules) -> bool:
    """Whether a field holds verdicts. Words such as PASS count under any key, booleans only under one such as `ok`."""
    has_verdict_key = keys[-1].lower() in VERDICT_KEYS
    has_word = any(isinstance(data, str) for data in values)
    has_boolean = any(isinstance(data, bool) for data in values)
    return (has_word or (has_verdict_key and has_boolean)) and all(map(rules.verdict_kind, values))


def time_key(records: list[dict[str, Any]]) -> str | None:
    """The likeliest key that holds a date in every record."""
    for key in TIME_KEYS:
        texts = [record.get(key) for record in records]
        if all(isinstance(text, str) and instant(text) for text in texts) and records[-1][key].startswith(("19", "20")):
            return key
    return None


def fill_draft(draft: Draft, name: str, data: Any, rules: DraftRules) -> None:
    """Fills the draft in for the receipt that it calls `name`."""
    before = len(draft.blocks)
    shown: list[str] = []
    if isinstance(data, dict):
        shown = _add_object(draft, name, data, rules)
    elif isinstance(data, list):
        shown = _add_list(draft, name, (), data, rules)
    elif isinstance(data, str):
        draft.hints.append(f"Read a figure out of the text with a value such as {hole(f'match({name}, {_EXAMPLE})')}.")
    else:
        draft.block("tiles", [{"label": "Value", "value": hole(name)}])
    is_empty = len(draft.blocks) == before
    if isinstance(data, dict | list):
        draft.hints.append("Free text, commands, settings and hosts are left out; `evicard show` prints every field.")
        is_empty &= not _add_verdicts(draft, name, data, shown, rules)
    if is_empty:  # Nothing in the receipt can be shown, but a card needs a block.
        size = {"label": "Size", "value": hole(f"bytes(size({name}))")}
        draft.block("table", [size, {"label": "SHA-256", "value": hole(f"sha256({name})")}])


def _add_verdicts(draft: Draft, name: str, data: Any, shown: list[str], rules: DraftRules) -> bool:
    """Adds a table of every verdict that is not `shown`. False if it is empty today, and so is not drawn."""
    found = verdicts.listing(name, [data], shown, rules)
    if found.can_be_named and len(found.kinds[0]) > _MAX_VERDICTS:
        draft.values["_verdicts"] = hole(found.expression)
        title = f"The worst first ({hole(f'count(_verdicts[:{_MAX_VERDICTS}])')} of {hole('count(_verdicts)')})"
        draft.block("table", [found._replace(expression="_verdicts").item(_MAX_VERDICTS)], title=title)
    else:
        draft.block("table", [found.item()])
    return bool(found.kinds[0])


def _add_object(draft: Draft, name: str, data: dict[str, Any], rules: DraftRules) -> list[str]:
    """Adds the object's fields other than verdicts. Returns the dotted keys of the verdicts that it shows anyway."""
    found = fields(data)
    scalars = {keys: value for keys, value in found.items() if rules.can_show_field(keys, [value])}
    shown = _move_to_header(draft, name, data, scalars, rules)
    scalars = {keys: value for keys, value in scalars.items() if not is_verdict(keys, [value], rules)}

    figures = [keys for keys, value in scalars.items() if _fits_a_tile(value)][:_MAX_TILES]
    flags = [keys for keys, value in scalars.items() if isinstance(value, bool)][:_MAX_ROWS]
    if len(flags) <= 2:  # Too few for a block of their own.
        flags = []
    rest = [keys for keys in scalars if keys not in figures + flags]

    tiles = []
    for keys in figures:
        expression = rounded_if_noisy(member(name, *keys), [scalars[keys]])
        tiles.append({"label": rules.label(name, keys), "value": draft.named_after(keys, expression)})
    draft.block("tiles", tiles)
    draft.block("table", [_row(name, keys, scalars[keys], rules) for keys in rest[:_MAX_ROWS]])
    draft.block("scope", [_row(name, keys, scalars[keys], rules) for keys in flags], yes="Yes", no="No")

    lists = [keys for keys, value in found.items() if isinstance(value, list) and rules.can_show_field(keys, [])]
    lists = [keys for keys in lists if not harmless.is_private_section(keys[-1])]
    for keys in lists[:_MAX_LISTS]:
        shown += _add_list(draft, name, keys, found[keys], rules)
    if len(rest) > _MAX_ROWS or len(lists) > _MAX_LISTS:
        draft.hints.append("The receipt has more figures than fit here.")
    return shown


def _move_to_header(
    draft: Draft, name: str, data: dict[str, Any], scalars: dict[Keys, Any], rules: DraftRules
) -> list[str]:
    """Gives the card the receipt's own time and verdict. Returns that verdict's key, if there is one."""
    if time := time_key([data]):
        draft.header["at"] = hole(member(name, time))
        scalars.pop((time,), None)
    main = next((keys for keys in _verdict_candidates(scalars) if is_verdict(keys, [scalars[keys]], rules)), None)
    if main is None:
        return []
    if rules.verdict_kind(scalars[main]) == "pass" and verdicts.holds_a_failure(data, rules):
        draft.hints.append(f"`{main[0]}` is not the card's verdict, since a PASS may not stand above a FAIL.")
        return []
    draft.verdict = member(name, *main)
    return [main[0]]


def _fits_a_tile(value: Any) -> bool:
    return value is None or (is_number(value) and len(str(value)) <= _LONGEST_FIGURE)


def _verdict_candidates(scalars: dict[Keys, Any]) -> list[Keys]:
    """The top-level keys that may hold the receipt's own verdict, likeliest first."""
    return [keys for wanted in VERDICT_KEYS for keys in scalars if len(keys) == 1 and keys[0].lower() == wanted]


def _row(name: str, keys: Keys, value: Any, rules: DraftRules) -> Item:
    return {"label": rules.label(name, keys), "value": hole(rounded_if_noisy(member(name, *keys), [value]))}


def _add_list(draft: Draft, name: str, keys: Keys, data: list[Any], rules: DraftRules) -> list[str]:
    """Adds the block that suits the list `data`, which `keys` lead to. Returns the dotted keys of its verdicts."""
    of, title = member(name, *keys), rules.label(name, keys)
    if data and all(isinstance(row, dict) for row in data):
        if _add_charts(draft, of, data, rules):
            return []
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
    elif data and rules.can_show_field(keys or ("",), data[:_MAX_ROWS]):
        draft.note(hole(f"join({of}, ', ', limit={_MAX_ROWS})"), title or None)
    else:
        draft.block("table", [{"label": title or "Entries", "value": hole(f"count({of})"), "unit": "listed"}])
    return []


def _columns(rows: list[dict[str, Any]], rules: DraftRules) -> dict[Keys, list[Any]]:
    """The fields of the first row that may be shown, with their values in all rows.

    Names and measurements come before constants.
    """
    first = list(fields(rows[0]))
    labels = [keys for keys in first if len(keys) == 1 and harmless.names_the_subject(keys[0], of_a_row=True)]
    labels = labels or first[:1]  # A table's first column names its rows.
    samples = {keys: [value_at(row, keys) for row in rows[:_MAX_ROWS]] for keys in first}
    shown = [keys for keys in first if rules.can_show_field(keys, samples[keys], labels_rows=keys in labels)]
    names = [keys for keys in shown if keys in labels and isinstance(samples[keys][0], str)]
    names = sorted(names, key=lambda keys: keys[-1].lower().endswith(("version", "unit", "mode")))[:2]

    def rank(keys: Keys) -> int:
        sample = samples[keys]
        if keys in names:
            return 0
        if len(set(map(str, sample))) > 1 and (keys == first[0] or keys[-1].lower() in _AXES):
            return 1
        if is_verdict(keys, sample, rules) or any(isinstance(value, Decimal) for value in sample):
            return 2
        return 3 if len(set(map(str, sample))) > 1 else 4

    # More than a table takes, since a chart or a verdict may need a later one.
    columns = {keys: [value_at(row, keys) for row in rows] for keys in sorted(shown, key=rank)[: 4 * _MAX_COLUMNS]}
    return {keys: column for keys, column in columns.items() if len(keys) == 1 or [] not in column}


def value_at(data: Any, keys: Keys) -> Any:
    """The value that `keys` lead to, or None if one of them is absent."""
    for key in keys:
        if data is None:
            return None
        if not isinstance(data, dict):
            return []  # This record has another shape. A list is never shown, so the field is left out.
        data = data.get(key)
    return data


def _cell(of: str, keys: Keys, rows: list[dict[str, Any]]) -> str:
    """The expression for a row's field, which gives GAP if some rows lack it."""
    is_everywhere = all(keys[-1] in (value_at(row, keys[:-1]) or ()) for row in rows)
    return member(of, *keys) if is_everywhere else f"maybe({member(of, *keys)})"


def _add_charts(draft: Draft, of: str, rows: list[dict[str, Any]], rules: DraftRules) -> bool:
    """Charts a log whose records run along a step or a time. Returns False, and adds nothing, for other rows.

    Each series gets a chart of its own, since their scales differ.
    """
    columns = _columns(rows, rules)
    axis = next((key for key in columns if key[-1].lower() in _AXES and _ascends(columns[key])), None)
    series = [key for key in columns if key[-1].lower() not in _AXES and _is_plottable(columns[key])][:_MAX_CHARTS]
    if len(rows) < 4 or axis is None or not series:
        return False
    labels = {key: rules.label(f"{of}[0]", key) for key in (axis, *series)}
    # A step is a figure worth a tile. A time is not.
    tiled = [axis, *series] if is_number(columns[axis][0]) else series
    tiles = []
    for key in tiled:
        last = rounded_if_noisy(_cell(f"{of}[-1]", key, rows), columns[key])
        tiles.append({"label": labels[key], "value": hole(last)})
    draft.block("tiles", tiles, title="Last record")
    for key in series:
        x, y = (hole(f"map({of}, {_cell('it', each, rows)})") for each in (axis, key))
        draft.block("line", [{"label": labels[key], "x": x, "y": y}])
    return True


def _is_plottable(column: list[Any]) -> bool:
    """Whether the column holds numbers that vary, and that are neither too large nor too small for an axis."""
    known = [value for value in column if value is not None]
    varies = len(set(map(str, known[:_MAX_FIELDS]))) > 1
    return varies and all(is_number(value) and (value == 0 or 1e-99 < abs(value) < 1e99) for value in known)


def _ascends(column: list[Any]) -> bool:
    if all(isinstance(value, str) for value in column):
        column = [instant(value) for value in column]
        # A time with an offset cannot be compared with one without.
        if None in column or len({moment.tzinfo is None for moment in column}) > 1:
            return False
    elif None in column or not _is_plottable(column):
        return False
    return all(before < after for before, after in pairwise(column))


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
    headings = {key: rules.label(f"{of}[0]", key) for key in chosen}

    shown_rows = of
    if len(rows) > _MAX_ROWS:
        # The rows that are left out may hold the failures, so a tile judges them all.
        tiles = [{"label": title or "Records", "value": hole(f"count({of})")}]
        for key in verdict_keys:
            tiles.append({"label": headings[key], "verdict": hole(f"all({of}, {_cell('it', key, rows)})")})
        draft.block("tiles", tiles)
        shown_rows = f"{of}[:{_MAX_ROWS}]"
        title = f"The first {hole(f'count({shown_rows})')}"

    cells: list[Item | str] = []
    for key in chosen:
        cell = _cell("row", key, rows)
        cells.append({"verdict": hole(cell)} if key in verdict_keys else hole(rounded_if_noisy(cell, columns[key])))
    item = {"each": f"row in {shown_rows}", "cells": cells}
    draft.block("table", [item], title=title or None, columns=list(headings.values()))
