import re

import pytest

from evicard.base.patterns import lazy_pattern


def test_it_matches_as_a_compiled_pattern_does():
    digits = lazy_pattern(r"\d+")
    assert digits.findall("1 and 23") == ["1", "23"]
    assert digits.findall("none") == []
    assert digits.fullmatch("1a") is None


def test_it_is_compiled_only_when_a_method_is_used():
    broken = lazy_pattern("(")
    assert broken.pattern == "("
    with pytest.raises(re.error):
        broken.search("")
