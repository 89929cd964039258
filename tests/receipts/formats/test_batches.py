"""A long file is read in batches, the plain ones by a quicker way. That changes no record and no error."""

import random

import pytest

from evicard.base.findings import EvidenceError
from evicard.base.numbers import WrittenNumber
from evicard.receipts.formats import jsonl
from evicard.receipts.formats.rows import cells_of
from evicard.receipts.receipt import Receipt

PLAIN = ["1", "0.80", "-0.0", "1E5", "2e-7", "9" * 30, "true", "null", '"a:b"', '"한\\n\u2028"', '{"a": [1.50]}', "[]"]
ODD = [
    *(
        "-0",
        "[-0]",
        "NaN",
        "-Infinity",
        "1e1001",
        "1E-1001",
        "9" * 1001,
        "-" + "9" * 1000,
        "0." + "1" * 999,
        "01",
        "1.",
    ),
    *('"\\ud800"', '"\\udc00"', '"\\ud83d\\ude00"', '"\\ud800\\u0041"', '"\\u003a"', '"a\tb"', '"\\x"', "1,", "1} {"),
    *('{"k": 1, "k": 2}', '{"k": 1, "\\u006b": "\\u003A"}', "[" * 199 + "]" * 199, "[" * 200 + "]" * 200, "[" * 5000),
]
ODD_LINES = ["", "  ", "-0", "3.10", "[1]", "null", "{", "text", '{"a": 1} {"a": 2}', '{"a": 1, "a": 2}', "\ufeff{}\r"]
KEYS = ["a", "값", 'q\\"']


def spelt(data):
    if type(data) is dict:
        return [(key, spelt(value)) for key, value in data.items()]
    if type(data) is list:
        return tuple(map(spelt, data))
    return type(data), data.text if type(data) is WrittenNumber else data


def outcome(name, text, keys=(), **options):
    receipt = Receipt(name, text.encode(), "", **options)
    try:
        rows = receipt.parsed
    except EvidenceError as error:
        return error.findings
    assert spelt([rows[index] for index in range(len(rows))]) == spelt(receipt.data)
    for key in keys:
        assert spelt(list(rows.cells(key))) == spelt(list(cells_of(receipt.data, key)))
    return spelt(receipt.data), receipt.totals


@pytest.mark.parametrize(
    "odd", [*(f'{{"a": {value}}}' for value in ODD), *ODD_LINES], ids=lambda line: ascii(line[:30])
)
def test_json_lines_are_read_as_the_exact_reader_reads_them(odd, monkeypatch):
    monkeypatch.setattr(jsonl, "BATCH", 3)
    rng, is_plain = random.Random(odd), jsonl._is_plain
    for _ in range(5):
        members = [[f'"{key}": {rng.choice(PLAIN)}' for key in rng.sample(KEYS, 2)] for _ in range(8)]
        lines = ["{" + ", ".join(pairs) + "}" for pairs in members]
        assert is_plain(lines)
        lines.insert(rng.randrange(9), odd)
        found = outcome("r.jsonl", "\n".join(lines), ["a", "값", 'q"', "absent"])
        with monkeypatch.context() as patch:
            patch.setattr(jsonl, "_is_plain", lambda lines: False)
            assert found == outcome("r.jsonl", "\n".join(lines))
