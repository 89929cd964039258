import pytest

import evicard
from evicard.base.findings import UsageError


def test_an_inner_it_is_not_compared_with_itself(tmp_path):
    (tmp_path / "t.csv").write_text("bench,ms\na,1\na,2\nb,4")
    assert evicard.show("t.csv", "count(r, it.bench == r[0].bench)", tmp_path) == "2"
    with pytest.raises(UsageError, match="the same element"):
        evicard.show("t.csv", "map(r, count(r, it.bench == it.bench))", tmp_path)


def test_versions_that_are_one_number_are_never_merged(tmp_path):
    (tmp_path / "v.yaml").write_text("[3.9, 3.10, 3.1]")
    with pytest.raises(evicard.EvicardError, match="two versions"):
        evicard.show("v.yaml", "unique(r)", tmp_path)
    assert evicard.show("v.yaml", "count(unique(r, it ~ ''))", tmp_path) == "3"
    assert evicard.show("v.yaml", "count(unique(r, it + 0))", tmp_path) == "2"


def test_rounding_never_leaves_two_groups_under_one_name(tmp_path):
    (tmp_path / "r.json").write_text("[10.7, 11.0, 25]")
    for function in ("group", "unique"):
        with pytest.raises(evicard.EvicardError, match="both show as 11"):
            evicard.show("r.json", f"count({function}(r, round(it)))", tmp_path)
        assert evicard.show("r.json", f"count({function}(r, it // 10))", tmp_path) == "2"
        assert evicard.show("r.json", f"count({function}(r, round(it, 1)))", tmp_path) == "3"


def test_the_place_of_a_total_is_left_out_with_the_total(tmp_path):
    (tmp_path / "t.csv").write_text("model,n\na,80\nb,82\nc,70\nTotal,232\n")
    assert evicard.show("t.csv", "max(positions(r))", tmp_path) == "3"
