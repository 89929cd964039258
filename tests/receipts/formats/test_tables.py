"""A table as people and spreadsheets save it gives the clean file's rows, or names what is in the way."""

from decimal import Decimal

import pytest

from evicard.base.findings import EvidenceError
from evicard.receipts.formats import parse

ROWS = [{"name": "a", "n": Decimal("0.5")}, {"name": "b", "n": 1200}]


def load(text, format="csv"):
    return parse(text.encode(), format)


@pytest.mark.parametrize(
    "text",
    [
        "name,n\na,0.5\nb,1200",
        '\ufeff"name","n"\r\n"a","0.5"\r\n"b","1,200"\r\n',
        "name;n\na;0,5\nb;1.200\n",
        "sep=;\nname;n\na;0,5\nb;1 200\n",
        "name\tn\ra\t0.5\rb\t1200\r",
        "Results, March\n\nname;n\na;0,5\nb;1200\n",
        "Results,,\n,,\nname,n,\na,0.5,\n,,\nb,1200,\n",
        "# by a, b, c\nname , n\n a , 0.5\nname,n\nb, 1200\n",
        "name,n\n,[ms]\na,0.5\nb,1200\nTotal,1200.5\n",
    ],
)
def test_ordinary_files_give_the_same_rows(text):
    assert load(text) == ROWS


@pytest.mark.parametrize(("last", "rows"), [("합 계,0.99", 3), ("전체,1.00", 3), ("Total,1.02", 4), ("평균,0.99", 4)])
def test_a_total_may_differ_from_the_sum_only_by_rounding(last, rows):
    assert len(load(f"name,share\na,0.33\nb,0.33\nc,0.33\n{last}")) == rows


def test_a_row_named_total_is_data_unless_it_is_the_sum():
    assert len(load("name,n\npassed,4\nfailed,1\ntotal,9")) == 3


def test_a_number_keeps_its_own_spelling():
    assert load("a;b\n0,80;1,234")[0]["a"].text == "0,80"
    assert load("a;b\nx;1,234")[0]["b"] == Decimal("1.234")


def test_what_only_looks_like_a_number_stays_text():
    rows = load("zip,ip,commit\n007,192.168.100.200,12e45678\n1,1.1.1.1,abc1234")
    assert rows[0] == {"zip": "007", "ip": "192.168.100.200", "commit": "12e45678"}


def test_an_index_column_may_have_no_name():
    assert load(",a\n0,x") == [{"": 0, "a": "x"}]


@pytest.mark.parametrize("text", ['a,b\nx,"1,234"', "a;b\nx;1.234", 'a,b\n"1,2",1.234'])
def test_an_ambiguous_number_is_refused_until_the_mark_is_named(text):
    with pytest.raises(EvidenceError, match=r"'1.234' is ambiguous"):
        load(text)
    readings = {load(text, f"csv-decimal-{mark}")[0]["b"] for mark in ("point", "comma")}
    assert readings == {1234, Decimal("1.234")}


@pytest.mark.parametrize(
    ("text", "cause", "line"),
    [
        ("a,b\n1,2\n3,4,5\n6,7", "has 3 cells", 3),
        ("a,b\n1,2\n3", "has 1 cell", 3),
        ('a,b\n1,"2\n3,4', "quoted cell", 3),
        ("x\n0,5\n0,7", "only numbers", 2),
        ("0.5,0.7\n0.1,0.2", "only numbers", 1),
        ("\n", "no header", None),
    ],
)
def test_a_broken_table_is_refused_at_its_line(text, cause, line):
    with pytest.raises(EvidenceError, match=cause) as refusal:
        load(text)
    assert refusal.value.findings[0].line == line
