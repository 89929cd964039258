import operator
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from evicard.values.arithmetic import OPERATIONS
from evicard.values.rounding import rounded

decimals = st.decimals(-(10**6), 10**6, places=7)
digits = st.integers(0, 5)
orders = st.sampled_from([operator.ge, operator.gt, operator.le, operator.lt, operator.eq])


@given(decimals, digits)
def test_rounding_is_half_away_from_zero_unless_that_would_mislead(number, places):
    plain = number.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
    shown = Decimal(rounded(number, places).text)
    assert bool(shown) == bool(number)
    assert (abs(shown) < 100) == (abs(number) < 100)
    if plain and abs(plain) != 100:
        assert str(shown) == str(plain)


@given(decimals, st.decimals(-1, 1, places=9), digits, orders)
def test_a_rounded_figure_stays_on_its_side_of_a_limit(limit, distance, places, order):
    number = limit + distance / 1000
    assert order(Decimal(rounded(number, places, [(order, limit)]).text), limit) == order(number, limit)


def test_a_repeating_decimal_that_equals_its_limit_is_rounded_plainly():
    assert rounded(Fraction(1, 3), 2, [(operator.ge, Fraction(1, 3))]).text == "0.33"


@given(decimals | st.integers(), decimals | st.integers(), st.sampled_from("+-*/"))
def test_arithmetic_is_exact(left, right, sign):
    plain = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}[sign]
    expected = plain(Fraction(left), Fraction(right)) if right or sign != "/" else None
    assert OPERATIONS[sign](left, right) == expected
