"""Ordinary questions about long lists are answered within the limit on work, which quadratic work would pass."""

import json
from fractions import Fraction

import pytest

import evicard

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


def test_the_mean_of_many_rates_is_right_whatever_their_order(show):
    rate = "it.n / it.seconds"
    expected = sum(round(row["n"] / Fraction(str(row["seconds"])), 40) for row in ROWS) / len(ROWS)
    assert Fraction(show(f"round(mean(r.rows, {rate}), 20)")) == round(expected, 20)
    assert show(f"mean(r.rows, {rate}) == mean(r.rows[::-1], {rate})") == "true"
    with pytest.raises(evicard.UsageError, match="must be rounded"):
        show(f"sum(r.rows, {rate})")
