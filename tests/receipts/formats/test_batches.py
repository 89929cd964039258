"""A long file is read in batches, the plain ones by a quicker way. That changes no record and no error."""

import random

import pytest

from evicard.base.findings import EvidenceError
from evicard.base.numbers import WrittenNumber
from evicard.receipts.formats import jsonl, table
from evicard.receipts.formats.options import TableOptions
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


HEADS = [
    *["name,ms,n"] * 6,
    *("Results\n\nname,ms,n", "# by a tool\nname,ms,n", "name,ms,n\n,[ms],", ",acc,acc\n,mean,std", "ms,n", ""),
    *("name,ms,", "name,ms,ms", "name,ms,n,", "title,,\n" * 200 + "name,ms,n", "# a,b\n" + "title,,\n" * 300 + "a,b,c"),
]
ODD_ROWS = [
    *(
        "",
        " ",
        ",,",
        "name,ms,n",
        ",[ms],",
        ",mean,std",
        "a,1",
        "a,1,2,",
        "a,1,2,3",
        '"a\nb", 1 ,2',
        '"a"b,1,2',
        '"a,1,2',
    ),
    *("a,NA,", 'a,"1,234",2', "a,1,1.234", "a,1.2.3,n/a", "Total,1,2", "all,,", ",1,2", "a,1e9999,2", "a,slow,2"),
]


@pytest.mark.parametrize("seed", range(4))
def test_a_long_table_is_read_as_a_short_one_is(seed, monkeypatch):
    rng, read_long, in_batches = random.Random(seed), table._read_long, 0
    for _ in range(40):
        lines = [f"run{n}, {rng.randrange(999) / 10},{rng.randrange(9)}" for n in range(table.FIRST_ROWS + 30)]
        for odd in rng.sample(ODD_ROWS, rng.randrange(3)):
            lines.insert(rng.choice([0, 100, -25, -3, len(lines)]), odd)
        text = rng.choice(["\n", "\r\n", "\r", "\n\n"]).join([rng.choice(HEADS), *lines])
        options = TableOptions(rng.choice([None, None, True, False]), None, rng.choice([None, None, "keep", "skip"]))
        with monkeypatch.context() as patch:
            patch.setattr(table, "BATCH", rng.choice([1, 7]))
            found = outcome("r.csv", text, ["ms", "absent"], table=options)
            in_batches += read_long(text, ",", options) is not None
        with monkeypatch.context() as patch:
            patch.setattr(table, "_read_long", lambda *_: None)
            assert found == outcome("r.csv", text, table=options), text
    assert in_batches > 5


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_fault_far_down_a_table_has_its_line(end):
    lines = ["name,ms", *(f'"run{end}{n}",{n}' for n in range(9000)), "last,1,2"]
    (finding,) = outcome("r.csv", end.join(lines))
    assert (finding.line, finding.message) == (18002, "the row has 3 cells, but the header on line 1 names 2")
