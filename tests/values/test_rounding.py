import operator
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from evicard.values.arithmetic import OPERATIONS, terminates
from evicard.values.guards import Guards
from evicard.values.rounding import nearest, rounded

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


def test_a_long_figure_just_under_one_gains_no_more_digits_than_it_has():
    almost_one = "0." + "9" * 40
    assert rounded(Decimal(almost_one), 2).text == almost_one


def test_a_repeating_decimal_that_equals_its_limit_is_rounded_plainly():
    assert rounded(Fraction(1, 3), 2, [(operator.ge, Fraction(1, 3))]).text == "0.33"


@given(decimals | st.integers(), decimals | st.integers(), st.sampled_from("+-*/"))
def test_arithmetic_is_exact(left, right, sign):
    plain = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}[sign]
    expected = plain(Fraction(left), Fraction(right)) if right or sign != "/" else None
    assert OPERATIONS[sign](left, right) == expected


@given(st.fractions(max_denominator=10**6), st.integers(-3, 6))
def test_the_nearest_figure_is_within_half_a_step_and_a_tie_goes_away_from_zero(number, places):
    error, half = abs(Fraction(nearest(number, places))) - abs(number), Fraction(10) ** -places / 2
    assert -half < error <= half
    assert nearest(number, places) * number.numerator >= 0


@given(
    st.lists(st.fractions(0, 3, max_denominator=2000), min_size=1, max_size=3), st.fractions(0, 3, max_denominator=20)
)
def test_a_second_evaluation_is_left_out_only_if_it_would_show_the_same(numbers, limit):
    guards = Guards()
    first = [guards.text(number, 1) for number in numbers]
    guards.compared += [(number, operator.ge, limit) for number in numbers]
    learned = guards.with_limits()
    shown = [learned.text(number, 1) for number in numbers] if learned else first
    assert (learned is None) == (shown == first)
    for number, text in zip(numbers, shown, strict=True):
        if number and (number != limit or terminates(number)):
            assert (Decimal(text) >= limit) == (number >= limit)
