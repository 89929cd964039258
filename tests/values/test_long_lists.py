"""Ordinary questions about long lists are answered within the limit on work, which quadratic work would pass."""

import json
from fractions import Fraction

import pytest

import evicard
from evicard.base import limits

ROWS = [{"id": f"case-{n}", "n": n, "seconds": 1 + n * 0.123456789123} for n in range(3000)]


@pytest.fixture(scope="module")
def show(tmp_path_factory):
    folder = tmp_path_factory.mktemp("long")
    (folder / "r.json").write_text(json.dumps({"rows": ROWS, "old": ROWS[::2], "by_id": {"case-1": 1}}))
    return lambda expression: evicard.show("r.json", expression, folder)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("count(r.rows, it.n > mean(r.rows, it.n))", "1500"),
        ("count(r.rows, it.id not in map(r.old, it.id))", "1500"),
        ("count(r.rows, it.n in map(r.old, it.n))", "1500"),
        ("count(r.rows, known(maybe(r.by_id[it.id])))", "1"),
    ],
)
def test_what_is_the_same_for_every_element_is_computed_once(show, expression, expected):
    assert show(expression) == expected


@pytest.mark.parametrize(
    "match",
    [
        "one(r.rows, it.id == outer.id)",
        "one(r.rows, outer.n == it.n)",
        "one(r.rows, known(it.id) and it.id == outer.id and it.seconds > 0)",
        "one(sort(r.rows, -it.n), it['id'] == outer.id)",
    ],
)
def test_a_join_is_answered(show, match):
    assert show(f"sum(r.old, {match}.n)") == str(sum(row["n"] for row in ROWS[::2]))


def test_a_join_by_two_keys_is_answered(tmp_path):
    rows = [f"2026-01-{n % 3 + 1:02},{n // 3},{n}" for n in range(3000)]
    (tmp_path / "r.csv").write_text("\n".join(["day,seed,ms", *rows]))
    joined = "sum(r, one(r, it.day == outer.day and it.seed == outer.seed).ms)"
    assert evicard.show("r.csv", joined, tmp_path) == str(sum(range(3000)))


@pytest.mark.parametrize("inner", ["it.n > outer.n", "it.n != outer.n", "it.seconds - outer.n == 0"])
def test_quadratic_work_is_still_refused(tmp_path, monkeypatch, inner):
    monkeypatch.setattr(limits, "EXPRESSION_STEPS", 0)
    (tmp_path / "r.json").write_text(json.dumps([{"n": n, "seconds": n} for n in range(300)]))
    assert evicard.show("r.json", "sum(r, count(r, it.n == outer.n))", tmp_path) == "300"
    with pytest.raises(evicard.UsageError, match="past the limit on"):
        evicard.show("r.json", f"sum(r, count(r, {inner}))", tmp_path)


def test_equal_numbers_that_are_written_differently_are_not_taken_for_one(tmp_path):
    (tmp_path / "r.jsonl").write_text('{"v": 1}\n{"v": 1.0}\n{"v": 1.00}\n{"v": true}\n' * 50)
    assert evicard.show("r.jsonl", "count(r, it.v ~ '' == '1.0')", tmp_path) == "50"


def test_the_mean_of_many_rates_is_right_whatever_their_order(show):
    rate = "it.n / it.seconds"
    expected = sum(round(row["n"] / Fraction(str(row["seconds"])), 40) for row in ROWS) / len(ROWS)
    assert Fraction(show(f"round(mean(r.rows, {rate}), 20)")) == round(expected, 20)
    assert show(f"mean(r.rows, {rate}) == mean(r.rows[::-1], {rate})") == "true"
    with pytest.raises(evicard.UsageError, match="must be rounded"):
        show(f"sum(r.rows, {rate})")
