from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evicard.base.findings import EvicardError
from evicard.base.language import Language
from evicard.values.functions import CORE_FUNCTIONS
from evicard.values.model import Source, Value
from evicard.values.operands import text_of
from evicard.values.scope import Scope
from evicard.values.text import Text


def shown(source, n, lang="en"):
    """The text, evaluated as a card is: once more if a rounded figure met a limit."""
    scope = Scope({}, None, Language(lang))
    scope["n"] = Value(Decimal(str(n)) if isinstance(n, float) else n, (Source("r.json", "/n"),))
    text = Text(source, ["n"], CORE_FUNCTIONS)
    value = text(scope)
    return text_of(text(scope) if scope.learn_limits() else value)


@pytest.mark.parametrize(
    ("n", "english", "korean"),
    [
        (0, "zero", "영"),
        (3, "three", "셋"),
        (3.0, "three", "셋"),
        (12, "twelve", "열둘"),
        (20, "twenty", "스물"),
        (99, "ninety-nine", "아흔아홉"),
        (100, "one hundred", "백"),
        (10_000, "ten thousand", "만"),
        (18_250, "eighteen thousand two hundred fifty", "만 팔천이백오십"),
        (100_010_000, "one hundred million ten thousand", "일억 일만"),
        (-2, "minus two", "마이너스 이"),
        (2.5, "2.5", "2.5"),
        (10**15, "1000000000000000", "1000000000000000"),
        (None, "GAP", "GAP"),
        ("85%", "eighty-five percent", "팔십오 퍼센트"),
        ("3 ms", "three ms", "삼 ms"),
        ("1,5 s", "1,5 s", "1,5 s"),
        ("2k", "two thousand", "이천"),
    ],
)
def test_words(n, english, korean):
    assert (shown("{{ words(n) }}", n), shown("{{ words(n) }}", n, "ko")) == (english, korean)


@pytest.mark.parametrize(
    ("n", "numeral", "following"),
    [
        *[
            (3, "세", after)
            for after in (" 번", "번을", " 가지", "가지다", " 도구가", " 분야", " 시간", " API", "** 개")
        ],
        *[(3, "삼", after) for after in (" 분", " 분이었다", "초", " 개월 동안", " 일간", " 회", "%", " ms")],
        *[(3, "셋", after) for after in ("이다", "을", "도 ", " 중 하나", " 모두", " 남았다", ".", "째", " 이상이다")],
        (1, "한", " 번"),
        (1, "첫", " 번째"),
        (1, "하나", "가"),
        (2, "두", " 배"),
        (20, "스무", " 개"),
        (21, "스물한", " 번째"),
        (20, "이십", " 초"),
        (0, "영", " 건"),
        (123, "백이십삼", " 개"),
    ],
)
def test_a_korean_numeral_follows_the_next_word(n, numeral, following):
    assert shown("{{ words(n) }}" + following, n, "ko") == numeral + following
    assert shown(f"{{{{ words(n) ~ '{following}' }}}}", n, "ko") == numeral + following


@pytest.mark.parametrize(
    ("source", "n", "english", "korean"),
    [
        ("words(n, capital=true)", 12, "Twelve", "열둘"),
        ("words(round(n))", 2.04, "two", "둘"),
        ("words(about(n))", 2641, "2,600+", "2,600+"),
        ("about(n)", 2641, "2,600+", "2,600+"),
        ("about(n)", 2699, "2,600+", "2,600+"),
        ("about(n)", 2600, "2,600", "2,600"),
        ("about(n)", 0, "0", "0"),
        ("about(n)", 0.0456, "0.045+", "0.045+"),
        ("about(n, 1)", 2641, "2,000+", "2,000+"),
        ("about(n / 3)", 1000, "330+", "330+"),
        ("about(n)", "2641 req/s", "2,600+ req/s", "2,600+ req/s"),
        ("compact(n)", 120_000_000, "120M", "1.2억"),
        ("compact(n)", 1234, "1.2K", "1,234"),
        ("compact(n)", -18_250, "-18K", "-1.8만"),
        ("compact(n)", 999_999, "1M", "100만"),
        ("compact(n)", 0, "0", "0"),
        ("compact(n, 2)", 1_500_000, "1.50M", "150.00만"),
        ("compact(n)", "$2500000", "$2.5M", "$250만"),
    ],
)
def test_short_forms(source, n, english, korean):
    assert [shown("{{ " + source + " }}", n, lang) for lang in ("en", "ko")] == [english, korean]


@pytest.mark.parametrize(
    ("source", "n", "expected"),
    [
        ("{{ about(n) }} {{ n >= 2630 }}", 2641, "2,640+ true"),
        ("{{ compact(n) }} {{ n >= 1200000 }}", 1_196_000, "1.196M false"),
        ("{{ words(round(n)) }} {{ n >= 2 }}", 1.96, "1.96 false"),
        ("{{ about(n) == 2641 and compact(n) == 2641 and words(n) == 2641 }}", 2641, "true"),
        ("{{ convert(about(n), 's') }}", "2641 ms", "2.641 s"),
    ],
)
def test_the_exact_value_is_kept_and_no_limit_is_crossed(source, n, expected):
    assert shown(source, n) == expected


@given(st.integers(1, 10**12))
def test_about_never_overstates(n):
    text = shown("{{ about(n) }}", n)
    floor = int(text.rstrip("+").replace(",", ""))
    assert n * 0.9 < floor <= n
    assert text.endswith("+") == (floor < n)


def test_text_is_refused():
    with pytest.raises(EvicardError):
        shown("{{ words(n) }}", "many")
