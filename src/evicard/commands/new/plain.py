"""Drafts for data of no known shape: figures as tiles, a list of records as a table or a chart, the rest as rows."""

from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Any

from evicard.commands.new.draft import Draft, Item, hole, member
from evicard.commands.new.rules import Editor, is_number, tidy
from evicard.values.ordering import instant

Keys = tuple[str, ...]

VERDICT_KEYS = (
    "verdict",
    "disposition",
    "conclusion",
    "outcome",
    "result",
    "status",
    "ok",
    "passed",
    "pass",
    "success",
)
TIME_KEYS = ("finished_at", "decided_at", "completed_at", "created_at", "generated_at", "timestamp", "time", "date")
_AXES = ("step", "global_step", "epoch", "iteration", "iter", "round", *TIME_KEYS)
_TILES, _ROWS, _COLUMNS, _DEPTH, _LOOKED_AT = 12, 12, 5, 3, 400
_SUMMARY = {"min": "Lowest", "median": "Median", "max": "Highest"}
_EXAMPLE = r"'score: (\S+)'"


def fields(data: dict[str, Any], within: Keys = ()) -> dict[Keys, Any]:
    """The first members that are not objects, by the keys that lead to them."""

    def walk(inner: dict[str, Any], keys: Keys) -> Iterator[tuple[Keys, Any]]:
        for key, value in inner.items():
            if not isinstance(value, dict):
                yield (*keys, key), value
            elif len(keys) + 1 < _DEPTH:
                yield from walk(value, (*keys, key))

    return dict(islice(walk(data, within), _LOOKED_AT))


def is_verdict(keys: Keys, values: list[Any], editor: Editor) -> bool:
    """A verdict word is one under any key; a boolean only under a key that says so."""
    named = keys[-1].lower() in VERDICT_KEYS
    worded = any(isinstance(data, str) or (named and isinstance(data, bool)) for data in values)
    return worded and all(map(editor.kind_of, values))


def time_key(records: list[dict[str, Any]]) -> str | None:
    timed = (key for key in TIME_KEYS if all(isinstance(each.get(key), str) and instant(each[key]) for each in records))
    return next((key for key in timed if records[-1][key].startswith(("19", "20"))), None)


def describe(draft: Draft, name: str, data: Any, editor: Editor) -> None:
    """Fills the draft in for the receipt that it calls `name`."""
    before = len(draft.blocks)
    if isinstance(data, dict):
        _object(draft, name, data, editor)
    elif isinstance(data, list):
        _list(draft, name, data, None, editor)
    elif not isinstance(data, str):
        draft.block("tiles", [{"label": "Value", "value": hole(name)}])
    if isinstance(data, str):
        draft.hints.append(f"Read a figure out of the text with a value such as {hole(f'match({name}, {_EXAMPLE})')}.")
    if len(draft.blocks) == before:
        size = {"label": "Size", "value": hole(f"bytes(size({name}))")}
        draft.block("table", [size, {"label": "SHA-256", "value": hole(f"sha256({name})")}])


def _object(draft: Draft, name: str, data: dict[str, Any], editor: Editor) -> None:
    found = fields(data)
    scalars = {keys: value for keys, value in found.items() if editor.shows_field(keys, [value])}
    main = next((keys for keys in _by_rank(scalars) if is_verdict(keys, [scalars[keys]], editor)), None)
    if main and "verdict" not in draft.header:
        draft.header["verdict"] = hole(member(name, *main))
        del scalars[main]
    if time := time_key([data]):
        draft.header["at"] = hole(member(name, time))
        scalars.pop((time,), None)
    figures = [keys for keys, value in scalars.items() if (is_number(value) or value is None) and len(str(value)) < 24]
    flags = [
        keys for keys, value in scalars.items() if isinstance(value, bool) and not is_verdict(keys, [value], editor)
    ]
    flags = flags[:_ROWS] if len(flags) > 2 else []
    # Verdicts come first among the rows, and failed ones first among those, so that a cut never hides a failure.
    rest = sorted(
        (keys for keys in scalars if keys not in figures[:_TILES] + flags),
        key=lambda keys: (
            not (judged := is_verdict(keys, [scalars[keys]], editor)),
            judged and editor.kind_of(scalars[keys]) == "pass",
        ),
    )
    tiles = [
        {"label": editor.label(name, keys), "value": draft.figure(keys, tidy(member(name, *keys), [scalars[keys]]))}
        for keys in figures[:_TILES]
    ]
    draft.block("tiles", tiles)
    draft.block("table", [_item(name, keys, scalars[keys], editor) for keys in rest[:_ROWS]])
    draft.block("scope", [_item(name, keys, scalars[keys], editor) for keys in flags], yes="Yes", no="No")
    lists = [keys for keys, value in found.items() if isinstance(value, list) and editor.shows_field(keys, [])]
    for keys in lists[:3]:
        _list(draft, member(name, *keys), found[keys], editor.label(name, keys), editor)
    if len(rest) > _ROWS or len(lists) > 3:
        draft.hints.append("The receipt has more fields than are shown here; `evicard show` prints them all.")


def _by_rank(scalars: dict[Keys, Any]) -> list[Keys]:
    """The top-level keys that may hold the receipt's own verdict, likeliest first."""
    return [keys for wanted in VERDICT_KEYS for keys in scalars if len(keys) == 1 and keys[0].lower() == wanted]


def _item(name: str, keys: Keys, value: Any, editor: Editor) -> Item:
    judged = is_verdict(keys, [value], editor)
    return {
        "label": editor.label(name, keys),
        "verdict" if judged else "value": hole(tidy(member(name, *keys), [value])),
    }


def _list(draft: Draft, of: str, data: list[Any], title: str | None, editor: Editor) -> None:
    if data and all(isinstance(row, dict) for row in data):
        if not _chart(draft, of, data, editor) and not _table(draft, of, data, title, editor):
            draft.block("tiles", [{"label": title or "Records", "value": hole(f"count({of})")}])
    elif len(data) > 2 and all(map(is_number, data)):
        tiles = [{"label": "Count", "value": hole(f"count({of})")}]
        tiles += [
            {"label": label, "value": hole(tidy(f"{function}({of})", data))} for function, label in _SUMMARY.items()
        ]
        draft.block("tiles", tiles, **({"title": title} if title else {}))
    elif data and editor.shows(*data[:_ROWS]):
        draft.blocks.append(
            {"type": "note", **({"title": title} if title else {}), "text": hole(f"join({of}, ', ', limit={_ROWS})")}
        )
    else:
        draft.block("table", [{"label": title or "Entries", "value": hole(f"count({of})"), "unit": "listed"}])


def _columns(rows: list[dict[str, Any]], editor: Editor) -> dict[str, list[Any]]:
    """The keys of the first row that may be shown, with their values in all rows."""
    keys = [
        key for key in islice(rows[0], _LOOKED_AT) if editor.shows_field((key,), [r.get(key) for r in rows[:_ROWS]])
    ]
    return {key: [row.get(key) for row in rows] for key in keys[: 4 * _COLUMNS]}


def _read(of: str, key: str, rows: list[dict[str, Any]]) -> str:
    return member(of, key) if all(key in row for row in rows) else f"maybe({member(of, key)})"


def _chart(draft: Draft, of: str, rows: list[dict[str, Any]], editor: Editor) -> bool:
    """A log whose records run along a step or a time. Each series has a chart of its own, since scales differ."""
    columns = _columns(rows, editor)
    axis = next((key for key in columns if key.lower() in _AXES and _ascends(columns[key])), None)
    series = [key for key in columns if key.lower() not in _AXES and _drawable(columns[key])][:3]
    if len(rows) < 4 or axis is None or not series:
        return False
    labels = {key: editor.label(f"{of}[0]", (key,)) for key in (axis, *series)}
    last = [{"label": labels[key], "value": hole(tidy(_read(f"{of}[-1]", key, rows), columns[key]))} for key in labels]
    draft.block("tiles", last[not is_number(rows[0][axis]) :], title="Last record")
    for key in series:
        x, y = (hole(f"map({of}, {_read('it', each, rows)})") for each in (axis, key))
        draft.block("line", [{"label": labels[key], "x": x, "y": y}])
    return True


def _drawable(column: list[Any]) -> bool:
    known = [value for value in column if value is not None]
    return len(set(map(str, known[:_LOOKED_AT]))) > 1 and all(
        is_number(v) and (not v or 1e-99 < abs(v) < 1e99) for v in known
    )


def _ascends(column: list[Any]) -> bool:
    if all(isinstance(value, str) for value in column):
        column = [instant(value) for value in column]
        if None in column or len({moment.tzinfo is None for moment in column}) > 1:
            return False
    elif None in column or not _drawable(column):
        return False
    return all(before < after for before, after in pairwise(column))


def _table(draft: Draft, of: str, rows: list[dict[str, Any]], title: str | None, editor: Editor) -> bool:
    columns = _columns(rows, editor)
    judged = [key for key, column in columns.items() if is_verdict((key,), column, editor)][:2]
    chosen = [*[key for key in columns if key not in judged][: _COLUMNS - len(judged)], *judged]
    if not chosen:
        return False
    cut = len(rows) > _ROWS
    if cut:  # The rows that are left out may hold the failures.
        passing = [
            {"label": editor.label(f"{of}[0]", (key,)), "verdict": hole(f"all({of}, {_read('it', key, rows)})")}
            for key in judged
        ]
        draft.block("tiles", [{"label": title or "Records", "value": hole(f"count({of})")}, *passing])
        title = f"The first {hole(f'count({of}[:{_ROWS}])')}"
    cells = [
        {"verdict": hole(_read("row", key, rows))}
        if key in judged
        else hole(tidy(_read("row", key, rows), columns[key]))
        for key in chosen
    ]
    item = {"each": f"row in {of}{f'[:{_ROWS}]' * cut}", "cells": cells}
    headings = [editor.label(f"{of}[0]", (key,)) for key in chosen]
    draft.block("table", [item], **({"title": title} if title else {}), columns=headings)
    return True
