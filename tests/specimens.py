"""Blocks that hold what is hard to lay out: every key present or absent, long words, GAPs and extreme numbers."""

from itertools import combinations, cycle, islice

from drawing import LONG_FAIL, LONG_PASS

KOREAN = (
    "옵션 약어로 고정 toolset을 덮어쓸 수 있는 경로가 남아 있어서 후속 후보에서 다시 심사해야 한다고 판단하지 않았다"
)
ENGLISH = "The wrapper rejects ordinary input when the query starts with a dash & is passed as <its own> argument"
TOKEN = "tests/integration/test_release_pipeline.py::test_rollback_leaves_no_listener[python3.13-linux]"
LABELS = ("Latency", "정확도", KOREAN, "p95", TOKEN, ENGLISH, "가나다라마바사아자차카타파하" * 6)
NUMBERS = (0.982, 1204, None, -37.5, 9223372036854775809, 0, 5.017e-09, 43)
VERDICTS = (True, LONG_FAIL, None, LONG_PASS, False, "skipped")
UNITS = ("ms", "개", "requests per second")
NOTES = ("warm cache", KOREAN, "예시", TOKEN)
KEYS = ("label", "value", "unit", "verdict", "note")
BLOCKS = ("tiles", "gate", "bars", "lineage", "scope", "table", "line", "scatter", "histogram", "note")


def items(count, needs=()):
    """The first has every key, and the rest go through each choice of keys that holds `needs`."""
    choices = [keys for size in range(5, 0, -1) for keys in combinations(KEYS, size) if {*needs} <= {*keys}]
    rows = zip(*map(cycle, (LABELS, NUMBERS, UNITS, VERDICTS, NOTES)), strict=False)
    return [
        {key: value for key, value in zip(KEYS, row, strict=True) if key in keys}
        for row, keys in islice(zip(rows, cycle(choices)), count)
    ]


def specimen(kind, count):
    if kind == "note":
        return {"type": kind, "title": "메모", "text": "\n".join(islice(cycle(LABELS[2:]), count))}
    block = {
        "type": kind,
        "items": items(count, {"gate": ["verdict"], "scope": ["verdict"], "bars": ["value"]}.get(kind, ())),
    }
    for at, item in enumerate(block["items"]):
        if kind == "bars" and "verdict" not in item:
            item |= ({"max": 2000, "at_least": 10}, {"at_least": -1, "at_most": 1500}, {"at_most": None})[at % 3]
        elif kind == "lineage":
            gates = items(1 + at % 5, ["verdict"]) if at % 2 else [{"label": "심사"}] * (1 + at % 5)
            item["gates"] = [gate | {"verdict": item.get("verdict", False)} for gate in gates]
        elif kind == "table":
            item["cells"] = [NUMBERS[at % 4], items(31)[at]]
            if "unit" in item and "value" not in item:
                item["unit"] = "points"  # The unit is then that of the row's cells, which `best` compares.
        elif kind == "line":
            item |= {"x": [*range(12)], "y": [None if step == at else (step - at) ** 2 / 7 for step in range(12)]}
            if "unit" in item:
                item["unit"] = UNITS[2]  # The series share an axis, and so a kind of unit.
        elif kind == "scatter":
            item |= {"x": [1, 2, at], "y": [at, None, 2]} if at % 4 == 1 else {"x": at % 7, "y": at % 3 or None}
        elif kind == "histogram":
            item["x"] = [None if step == at else (step - at) ** 2 / 7 for step in range(12 if at % 5 < 4 else 0)]
        if kind in ("scatter", "histogram") and "unit" in item:
            item["unit"] = UNITS[2]
    if kind == "table":
        block["columns"] = ["이름", {"label": "Score", "unit": "points", "best": "max"}, *items(4)[2:]]
    return block


def matrix(rows, columns):
    cells = [
        [round((row * 37 + at * 11) % 97 * 1.37 ** (at % 3), at % 3) for at in range(columns)] for row in range(rows)
    ]
    return {
        "type": "table",
        "columns": ["Model", *({"label": f"task-{chr(97 + at)}", "best": "max"} for at in range(columns))],
        "items": [{"label": f"모델-{chr(65 + at)}", "cells": row} for at, row in enumerate(cells)],
    }
