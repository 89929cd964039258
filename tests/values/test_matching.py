"""`match` gives one figure, or stops."""

import pytest
from reports.reading import receipt

from evicard.base import limits
from evicard.base.findings import EvidenceError, UsageError
from evicard.values.matching import match


def test_a_number_is_kept_as_written_and_cites_its_line():
    found = match(receipt("log.txt", "start\r\nscore: \x1b[32m0.80\x1b[0m\r\nscore: 0.80\r\n"), r"^score: (\S+)$")
    assert (found.data.text, str(found.sources[0])) == ("0.80", "log.txt #L2")


def test_a_field_cites_its_pointer():
    found = match(receipt("run.json", {"stdout": "v 1.2.3"}).part("stdout"), r"[\d.]+")
    assert (found.data, str(found.sources[0])) == ("1.2.3", "run.json /stdout")


def test_nan_is_a_gap():
    assert match(receipt("log.txt", "loss nan"), r"loss (\S+)").data is None


@pytest.mark.parametrize(
    ("pattern", "error", "cause"),
    [
        (r"n=(\d)", EvidenceError, "disagree"),
        (r"m=(\d)", EvidenceError, "nothing matches"),
        ("(n)=(1)", UsageError, "2 groups"),
        ("(n", UsageError, "not a regular expression"),
    ],
)
def test_anything_but_one_answer_is_refused(pattern, error, cause):
    log = receipt("log.txt", "n=1 n=2")
    assert match(log, r"^n=(\d)").data == 1
    with pytest.raises(error, match=cause):
        match(log, pattern)


def test_a_runaway_pattern_is_stopped(monkeypatch):
    monkeypatch.setattr(limits, "REGEX_SECONDS", 0.05)
    with pytest.raises(EvidenceError, match="limit"):
        match(receipt("log.txt", "a" * 80 + "!"), r"^(a|aa)+$")
