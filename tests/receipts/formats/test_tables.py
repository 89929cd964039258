"""A table as people and spreadsheets save it gives the clean file's rows, or names what is in the way."""

from decimal import Decimal

import pytest

from evicard.base.findings import EvidenceError
from evicard.receipts.formats import parse, parse_table
from evicard.receipts.formats.options import TableOptions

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
        "\ufeffname,n\r\na,0.5\r\n\ufeffname,n\r\nb,1200\r\n",
        '\ufeff"name","n"\na,0.5\n\ufeff"name","n"\nb,1200\n',
        "name,n\n,[ms]\na,0.5\nb,1200\n",
        "name,n\n,-\na,0.5\nb,1200\n",
        "name,n\n,ms\na,0.5\nb,1200\n",
        "# by a, b\nname,n\na,0.5\nb,1200\n",
        "Exported,March\n\nname,n\na,0.5\nb,1200\n",
        '"Results"\n"name","n"\n"a",0.5\n"b",1200\n',
    ],
)
def test_ordinary_files_give_the_same_rows(text):
    assert load(text) == ROWS


@pytest.mark.parametrize("spacer", ["{},{},,{}", "{},{},{},,", "{},,{},,{},", ",{},{},{}"])
@pytest.mark.parametrize("first", [("a", "OOM", "OOM"), ("a", "1", "2"), ("a", "", "")])
def test_empty_columns_change_no_row(spacer, first):
    rows = [("name", "ms", "mb"), first, ("b", "1.5", "2.5"), ("c", "3.5", "4.5")]
    assert load("\n".join(spacer.format(*row) for row in rows)) == load("\n".join(map(",".join, rows)))


def test_empty_columns_after_a_single_one_change_no_row():
    assert load("acc,,\n0.5,,\n0.7,,\n0.9,,\n") == load("acc\n0.5\n0.7\n0.9\n")


def test_a_row_of_units_above_figures_with_units_is_no_record():
    assert load("name,share\n,[%]\na,85%\nb,90%\n") == load("name,share\na,85%\nb,90%\n")


def test_a_number_keeps_its_own_spelling():
    assert load("a;b\n0,80;1,234")[0]["a"].text == "0,80"
    assert load("a;b\n0,80;1,234")[0]["b"] == Decimal("1.234")


def test_what_only_looks_like_a_number_stays_text():
    rows = load("zip,ip,commit\n007,192.168.100.200,12e45678\n1,1.1.1.1,abc1234")
    assert rows[0] == {"zip": "007", "ip": "192.168.100.200", "commit": "12e45678"}


def test_an_index_column_may_have_no_name():
    assert load(",a\n0,x") == [{"": 0, "a": "x"}]


@pytest.mark.parametrize("text", ['a,b\nx,"1,234"', "a;b\nx;1.234", "a;b\nx;1,234", 'a,b\n"1,2",1.234'])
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
        ("name,score\na,0,81\nb,0,75", "has 3 cells", 2),
        ("ms\n1,200\n2,300", "ambiguous", 2),
        ("k,n\na,4\nb,7\nSource: us", "has 1 cell", 4),
        ("Results\nms\n10\n20", "below a title", 2),
        ("0.5,0.7\n0.1,0.2", "may be a record", 1),
        ("\n", "no header", None),
    ],
)
def test_a_broken_table_is_refused_at_its_line(text, cause, line):
    with pytest.raises(EvidenceError, match=cause) as refusal:
        load(text)
    assert refusal.value.findings[0].line == line


def load_with(text, **options):
    return parse_table(text.encode(), "csv", None, TableOptions(**options))[0]


def column(text, name):
    return [row[name] for row in load(text)]


@pytest.mark.parametrize(
    "text",
    [
        "alice,12\nbob,30",
        "acc;0,91\nf1;0,88",
        "alice,NA\nbob,30",
        "1,2\n3,4",
        "7\n9",
        "alice,PASS\nbob,FAIL",
        "alice,true\nbob,false",
        "2026-01-01,up\n2026-01-02,down",
        "alice,12 ms\nbob,1.5 s",
        "run1,slow\nrun2,fast",
        "alice,,3\nbob,4,5",
        "alice,timeout,12\nbob,3,30",
        "a,2000,2010\nb,1800,2200",
    ],
)
def test_a_file_with_no_header_never_loses_its_first_record(text):
    with pytest.raises(EvidenceError, match="may be a record") as refusal:
        load(text)
    assert "header = false" in refusal.value.findings[0].fix
    assert [next(iter(row)) for row in load_with(text, header=False)] == ["column1", "column1"]
    assert len(load_with(text, header=True)) == 1


@pytest.mark.parametrize(
    "text",
    [
        "0,1,2\n0.5,0.1,0.2\n0.3,0.2,0.1",
        ",0,1\n0,4,5\n1,6,7",
        "country,2023,2024\nkr,51,52\njp,125,124",
        "threads,1,2,4\na,0.5,0.3,0.2\nb,0.9,0.5,0.4",
        "model,p50,f1\nm1,3,0.5\nm2,4,0.6",
        "test,passed\na,PASS\nb,FAIL",
        "name,2026-01-01,25%\na,1,2\nb,3,4",
    ],
)
def test_names_that_hold_digits_are_still_a_header(text):
    assert len(load(text)) == 2


@pytest.mark.parametrize(
    ("text", "first"),
    [
        (",acc,acc\n,mean,std\nmodel,,\na,1,2\nb,3,4", {"model": "a", "acc_mean": 1, "acc_std": 2}),
        (",acc,ms\n,mean,max\n0,1,2\n1,3,4", {"": 0, "acc_mean": 1, "ms_max": 2}),
        ("acc,acc\nmean,std\n1,2\n3,4", {"acc_mean": 1, "acc_std": 2}),
        (",model,acc,acc\n,,mean,std\n0,a,1,2\n1,b,3,4", {"": 0, "model": "a", "acc_mean": 1, "acc_std": 2}),
        (",,n,n\n,,min,max\nm,k,,\na,x,1,2\na,y,3,4", {"m": "a", "k": "x", "n_min": 1, "n_max": 2}),
        (",n,n\nseed,1,2\nmodel,,\na,5,6\nb,3,4", {"model": "a", "n_1": 5, "n_2": 6}),
        (",acc,\nmodel,mean,std\na,1,2\nb,3,4", {"model": "a", "mean": 1, "std": 2}),
        (",,n\na,x,1\na,y,3", {"": "a", "column2": "x", "n": 1}),
        ('"","acc"\n"1",NA\n"2",3', {"": 1, "acc": None}),
        ('"acc"\t"ms"\n"a"\t1\t2\n"b"\tNA\t4', {"": "a", "acc": 1, "ms": 2}),
        ('"acc" "ms"\n"a b" 1 2\n"c" 3 4\n', {"": "a b", "acc": 1, "ms": 2}),
        ('"acc"\n"a" 1\n"b" 3\n', {"": "a", "acc": 1}),
    ],
)
def test_the_layouts_of_pandas_and_r_are_ordinary(text, first):
    rows = load(text)
    assert (rows[0], len(rows)) == (first, 2)


@pytest.mark.parametrize(
    "text", ["acc\n0,81\n1\n0,9\n", "Results\n\nacc\n0,81\n1\n0,9\n", "acc\r\r\n0.81\r\r\n1\r\r\n0.9\r\r\n"]
)
def test_one_column_is_read_as_one(text):
    assert column(text, "acc") == [Decimal("0.81"), 1, Decimal("0.9")]


@pytest.mark.parametrize("text", ["a,b\n0.8,0.7\n,\n0.9,0.6", "a,b\n0.8,0.7\n0.9,0.6\n,\n", "a\n0.8\n\n0.9\n"])
def test_an_empty_row_that_may_be_a_record_is_never_passed_over_silently(text):
    with pytest.raises(EvidenceError, match="may be a spacer") as refusal:
        load(text)
    assert "empty_rows" in refusal.value.findings[0].fix
    assert [row["a"] for row in load_with(text, empty_rows="keep")].count(None) == 1
    assert [row["a"] for row in load_with(text, empty_rows="skip")] == [Decimal("0.8"), Decimal("0.9")]


@pytest.mark.parametrize(
    "text", ["k,a\nx,1\n,\ny,2\nz,4\n,", "step,a\n10,1\n,\n20,2\n30,4", "a,b\n1,5\n\n2,6\n4,1\n\n"]
)
def test_an_empty_row_that_cannot_be_a_record_is_a_spacer(text):
    assert column(text, "a") == [1, 2, 4]


def test_a_record_of_missing_values_is_kept():
    assert column('ms\n10\n""\n30', "ms") == [10, None, 30]
    assert column("a,b\n-,-\n1,2\n3,4", "a") == [None, 1, 3]


@pytest.mark.parametrize("mark", ["NA", "n/a", "#N/A", "<NA>", "null", "None", "-", "#DIV/0!"])
def test_a_mark_of_no_value_is_gap_among_figures_and_text_among_words(mark):
    rows = load(f"id,n,share,region\na,1,5%,EU\nb,{mark},{mark},{mark}")
    assert rows[1] == {"id": "b", "n": None, "share": None, "region": mark}


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("x", "3.9 3.10 3.1"),
        ("x", "3.9 3.10 3.11"),
        ("Python", "3.9 3.12"),
        ("x", "1.10 1.2.3"),
        ("Go version", "1.9 1.11"),
    ],
)
def test_versions_are_not_numbers(name, cells):
    assert column("\n".join([name, *cells.split()]), name) == cells.split()


@pytest.mark.parametrize("cells", ["3.90 3.10 3.11", "0.5 0.10 0.1", "3.9 4.11 3.1", "1.5 1.10 1.75"])
def test_measurements_stay_numbers(cells):
    assert column("\n".join(["python", *cells.split()]), "python") == list(map(Decimal, cells.split()))


@pytest.mark.parametrize(
    "text",
    ["alice,london\nbob,paris\n", "Alice\nBob\nCarol\n", "민아,서울\n준호,부산\n", "test_a,slow\ntest_b,quick\n"],
)
def test_a_first_row_of_words_like_the_others_is_not_taken_for_a_header(text):
    with pytest.raises(EvidenceError, match="may be a record"):
        load(text)
    rows, _ = parse_table(text.encode(), "csv", options=TableOptions(header=False))
    assert len(rows) == text.count("\n")


@pytest.mark.parametrize(
    "text",
    [
        "name,town\nbob,paris",
        "Fruit,Colour\nfig,green",
        "이름,도시\n준호,부산",
        "who,mail\nbob,b@example.com",
        "job,ran\nlint,yes",
    ],
)
def test_a_header_of_words_that_stands_out_needs_no_option(text):
    assert len(load(text)) == 1


def test_a_numbered_level_of_a_pandas_header_is_no_record():
    rows = load("metric,acc,acc\nk,1,5\nm1,0.5,0.7\nm2,0.6,0.8\n")
    assert [row["acc_5"] for row in rows] == [Decimal("0.7"), Decimal("0.8")]
    for below in ("model,,\nm1,0.5,0.7\n", "0,0.5,0.7\n1,0.6,0.8\n"):
        with pytest.raises(EvidenceError, match="second level"):
            load(f"metric,acc,f1\nk,1,5\n{below}")
    assert len(load("model,acc,f1\nbase,0,1\nm1,0.5,0.7\nm2,0.6,0.8\n")) == 3
