"""A draft for a folder of attempts: all of them in order, the failed ones kept."""

import re
from itertools import islice
from typing import Any

from evicard.commands.new import reports
from evicard.commands.new.draft import Draft, Item, hole, member
from evicard.commands.new.plain import VERDICT_KEYS, Keys, fields, is_verdict, time_key
from evicard.commands.new.rules import Editor, is_number, tidy
from evicard.receipts.capture.record import is_capture
from evicard.values.model import Value
from evicard.values.scope import Attached

_NOTES = ("summary", "reason", "note", "message", "description", "title")
_NUMBERS = ("attempt", "run", "number", "iteration")
_GATES, _FIELDS, _ATTEMPTS = 6, 400, 50


def describe(draft: Draft, attempts: list[Value], attached: Attached, editor: Editor) -> None:
    """Fills the draft in for the list that it names `attempts`."""
    item: Item = {"each": "a in attempts", "label": "{{ stem(a) }}"}
    kinds = [reports.held(attempt, attached).keys() for attempt in attempts]
    data = [attempt.data for attempt in attempts]
    captures = all(map(is_capture, data))
    # A capture that crashed holds no report, and is still an attempt at the same thing.
    common = [
        kind
        for kind in ("tests", "findings", "coverage")
        if any(kind in held for held in kinds)
        and all(kind in held or (captures and each["exit"] != 0) for held, each in zip(kinds, data, strict=True))
    ]
    if common:
        item |= _REPORTS[common[0]]
    elif captures:
        item |= {"verdict": hole(reports.command_verdict("a", data)), "note": "exit {{ a.exit }}"}
    elif all(isinstance(each, dict) for each in data):
        item |= _records(draft, attempts, editor)
    draft.header["subtitle"] = f"Attempts in order: {draft.named('tried', 'count(attempts)')}"
    if len(attempts) > _ATTEMPTS:
        item["each"] += f"[-{_ATTEMPTS}:]"
        draft.header["subtitle"] += f", the last {hole(f'count(attempts[-{_ATTEMPTS}:])')} shown"
    if "verdict" in item:
        draft.header["verdict"] = re.sub(r"(?<=[ (])a(?=[.\[)])", "attempts[-1]", item["verdict"])
    draft.block("lineage", [item])


def _records(draft: Draft, attempts: list[Value], editor: Editor) -> Item:
    rows = [fields(attempt.data) for attempt in attempts]
    every = dict.fromkeys(keys for row in rows for keys in row)
    columns = {keys: [_at(attempt.data, keys) for attempt in attempts] for keys in islice(every, _FIELDS)}
    links = [keys for keys, column in columns.items() if _links(column, attempts)]
    columns = {keys: column for keys, column in columns.items() if editor.shows_field(keys, column)}

    def read(keys: Keys) -> str:
        return member("a", *keys) if all(keys in row for row in rows) else f"maybe({member('a', *keys)})"

    def first(names: tuple[str, ...], kind: Any) -> Keys | None:
        top = [(name,) for name in names if (name,) in columns]
        return next((keys for keys in top if any(isinstance(value, kind) for value in columns[keys])), None)

    item: Item = {}
    if links:
        item["each"] = f"a in chain(attempts, {member('it', *links[0])})"
    if (number := first(_NUMBERS, int)) and None not in columns[number]:
        item["label"] = f"{number[0].capitalize()} {hole(read(number))}"
    if (note := first(_NOTES, str)) and None not in columns[note]:
        item["note"] = hole(read(note))
    main = first(VERDICT_KEYS, str | bool)
    gates = [keys for keys in columns if keys != main and is_verdict(keys, columns[keys], editor)][:_GATES]
    figures = [keys for keys, column in columns.items() if keys != number and all(map(is_number, column))]
    if (
        main
        and is_verdict(main, columns[main], editor)
        and _agree(columns[main], [columns[keys] for keys in gates], editor)
    ):
        item["verdict"] = hole(read(main))
    elif main:
        item["value"] = hole(read(main))
        draft.hints.append(
            f"`{main[0]}` is shown as text: it needs words from [verdicts], and no PASS above a gate that is not."
        )
    if figures and "value" not in item and (label := editor.typed(figures[0][-1])):
        item |= {"value": hole(tidy(read(figures[0]), columns[figures[0]])), "unit": label.lower()}
    labels = {keys: editor.typed(" ".join(_without_verdict(keys))) for keys in gates}
    if listed := [{"label": label, "verdict": hole(read(keys))} for keys, label in labels.items() if label]:
        item["gates"] = listed
    if time := time_key([attempt.data for attempt in attempts]):
        draft.header["at"] = hole(member("attempts[-1]", time))
    return item


def _at(data: Any, keys: Keys) -> Any:
    """None where a key is absent, and a list, which is never shown, where the attempt has another shape."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None if data is None else []
    return data


def _links(column: list[Any], attempts: list[Value]) -> bool:
    """One true link is enough: if another is broken, the build should say so."""
    hashes = {attempt.receipt.sha256 for attempt in attempts if attempt.receipt}
    return any(isinstance(value, str) and value.lower().removeprefix("sha256:") in hashes for value in column)


def _agree(verdicts: list[Any], gates: list[list[Any]], editor: Editor) -> bool:
    passed = [at for at, verdict in enumerate(verdicts) if editor.kind_of(verdict) == "pass"]
    return all(editor.kind_of(gate[at]) == "pass" for gate in gates for at in passed)


def _without_verdict(keys: Keys) -> Keys:
    return keys[:-1] if len(keys) > 1 and keys[-1].lower() in VERDICT_KEYS else keys


_REPORTS: dict[str, Item] = {
    "tests": {
        "verdict": "{{ tests(a).verdict }}",
        "value": "{{ tests(a).passed }}/{{ tests(a).total }}",
        "note": "{{ tests(a).reason }}",
    },
    "findings": {"verdict": "{{ findings(a).verdict }}", "note": "{{ findings(a).reason }}"},
    "coverage": {"value": "{{ coverage(a).percent }}", "unit": "%"},
}
