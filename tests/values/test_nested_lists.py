import pytest

import evicard
from evicard.base.findings import UsageError


def test_an_inner_it_is_not_compared_with_itself(tmp_path):
    (tmp_path / "t.csv").write_text("bench,ms\na,1\na,2\nb,4")
    assert evicard.show("t.csv", "count(r, it.bench == r[0].bench)", tmp_path) == "2"
    with pytest.raises(UsageError, match="the same element"):
        evicard.show("t.csv", "map(r, count(r, it.bench == it.bench))", tmp_path)
