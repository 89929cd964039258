"""Indexes and columns give the value, the sources, the roundings and the errors of a walk over every row."""

import json
import random

import pytest

from evicard.base.findings import EvicardError
from evicard.receipts.receipt import Receipt
from evicard.reports.functions import FUNCTIONS
from evicard.values import columns
from evicard.values.model import Value, rows_value
from evicard.values.scope import Scope
from evicard.values.text import Text
from evicard.values.verdicts import BUILT_IN

NUMBERS = ["0", "1", "2", "3", "1.0", "2.50", "2.5", "0.7996", "0.80", "0.804", "1000", "-1"]
TEXTS = [
    ["a", "b", "é", "e\u0301", "한", "\u1112\u1161\u11ab", "n/a"],
    ["PASS", "pass", "FAIL", "error", "timeout", "GO", "a"],
    ["1 s", "1000 ms", "1.0 s", "2 s", "85%", "3 MB", "1k", "1"],
    ["2026-01-02", "2026-01-02T00:00", "2026-01-02T00:00Z", "2026-01-02T09:00+09:00", "2 Jan 2026", "02/01/2026"],
]
POOLS = [NUMBERS, NUMBERS, NUMBERS[:4], ["true", "false"], *([json.dumps(text) for text in pool] for pool in TEXTS)]
ODD = ["null", "null", None, '"n/a"', "true", "1", '"1"', "[1]", '{"x": 1}']
KEYS = ["a", "b", "t_ms", "cap_s", "값"]


def cells_of_column(rng, length):
    pool = rng.choice(POOLS)
    pool = rng.sample(pool, rng.randint(1, len(pool))) * 4 + rng.sample(ODD, rng.choice([0, 0, 0, 1, 2]))
    return [rng.choice(pool) for _ in range(length)]


def receipt(rng):
    """The receipt, and the cells of each column as JSON."""
    length = rng.choice([5, 24, 40])
    cells = {key: cells_of_column(rng, length) for key in KEYS}
    format = rng.choice(["json", "jsonl", "csv"])
    if format == "csv":
        numbers = [rng.randrange(1, 50) for _ in range(length)]
        lines = [
            ",".join([f"run{row}", str(number), *(as_csv(cells[key][row]) for key in KEYS)])
            for row, number in enumerate(numbers)
        ]
        lines += rng.choice([[], [f"Total,{sum(numbers)},,,,,"], ["Total,7,1,1,1,1,1"]])
        text = "\n".join([",".join(["name", "n", *KEYS]), *lines])
    else:
        members = [[f'"{key}": {cells[key][row]}' for key in KEYS if cells[key][row]] for row in range(length)]
        lines = [
            f'{{"name": "run{n}", "n": {n}, "in": {{{", ".join(row)}}}, {", ".join(row)}}}'
            for n, row in enumerate(members)
        ]
        text = "\n".join(lines) if format == "jsonl" else f"[{','.join(lines)}]"
    return Receipt(f"r.{format}", text.encode(), ""), cells


def as_csv(cell):
    return "" if cell in (None, "null") or cell[0] in "[{" else json.loads(cell) if cell[0] == '"' else cell


def clause(rng, cells, has_outer):
    key, second = rng.choice(KEYS), rng.choice(KEYS)
    field = rng.choice([f"it['{key}']"] * 6 + [f"it['in']['{key}']", f"maybe(it['{key}'])"])
    typed = rng.choice([cell for cell in cells[key] if cell and cell[0] not in "n[{"] or ["1"])
    typed = repr(json.loads(typed)) if typed[0] == '"' else typed
    others = [typed] * 4 + [f"r[{rng.randrange(3)}]['{rng.choice([key, second])}']"] * 2
    others += [f"outer['{key}']"] * 8 * has_outer + [f"it['{second}']", "quantity('1 s')", "mean(r, it.n)"]
    other, sign = rng.choice(others), rng.choice(["==", "==", "==", "!=", "<", ">="])
    return rng.choice(
        [f"{field} {sign} {other}"] * 8
        + [f"{other} {sign} {field}"] * 2
        + [
            f"known({field})",
            f"known(maybe({field}))",
            field,
            f"{field} in [{typed}]",
            f"{field} ~ '' == '1.0'",
            f"verdict({field}) == 'PASS'",
        ]
        + [f"({field} == {other} or it.n > 9)", "it.name == 'Total'", "it.name != 'run1'", "it.n > 9", "r[1].n > 0"]
    )


def expression(rng, cells):
    def condition(has_outer=False):
        text = clause(rng, cells, has_outer)
        for _ in range(rng.choice([0, 0, 1, 1, 2])):
            left = rng.choice([text, f"({text})", f"not ({text})"])
            text = f"{left} {rng.choice(['and', 'and', 'or'])} {clause(rng, cells, has_outer)}"
        return text

    rows = rng.choice(
        ["r"] * 5 + ["r[1:]", "r[::-1]", "where(r, it.n != 3)", "flatten([r[:1], r[:1], r])", "map(r, it)"]
    )
    function = rng.choice(["count", "where", "one"])
    return rng.choice(
        [f"{function}({rows}, {condition()})"] * 4
        + [f"map(r[:4], {function}({rows}, {condition(True)}))"] * 3
        + [f"{rng.choice(['sum', 'mean', 'median', 'min', 'max', 'stdev'])}({rows}, it['{rng.choice([*KEYS, 'n'])}'])"]
    )


def plain(value):
    """A value with nothing left that compares by identity, and with numbers as they are written."""
    if isinstance(value, Value):
        return plain(value.data), value.sources, value.located, value.total, value.measured_like
    return [plain(each) for each in value] if isinstance(value, list) else repr(value)


def outcome(source, found):
    scope = Scope(BUILT_IN | {"go": "pass"}, None)
    try:
        scope["r"] = rows_value(found)
        scope.receipts[found.path] = found
        value = Text("{{ " + source + " }}", {"r"}, FUNCTIONS, traced=False)(scope)
    except EvicardError as error:
        return "error", error.findings
    rounded = [Text("{{ " + number + " }}", (), FUNCTIONS, traced=False)(scope).data for number in NUMBERS[1::2]]
    for number in rounded:
        scope.guards.on(number)
    scope.learn_limits()
    return plain(value), [set(scope.guards.on(number)) for number in rounded], scope.verdicts.used


@pytest.mark.parametrize("seed", range(4))
def test_a_shortcut_changes_nothing(seed, monkeypatch):
    rng, answered = random.Random(seed), 0
    for _ in range(25):
        found, cells = receipt(rng)
        for _ in range(12):  # They share the receipt, and so its indexes.
            source = expression(rng, cells)
            monkeypatch.setattr(columns, "SHORTEST", 10**9)
            expected = outcome(source, found)
            monkeypatch.setattr(columns, "SHORTEST", 3)
            assert outcome(source, found) == expected, (source, found.content.decode())
            answered += expected[0] != "error"
    assert answered > 50, "too few expressions are free of errors"
