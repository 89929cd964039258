"""A bar ends at the nearest step to its exact share of the scale, whatever type its number has."""

from fractions import Fraction

from hypothesis import example, given
from hypothesis import strategies as st

from evicard.evidence.card import CardText, Item
from evicard.evidence.proportions import bar_proportions

numbers = st.integers(-20_000, 20_000) | st.decimals(-50, 50, places=3) | st.fractions(-9, 9, max_denominator=99)


def bar(number):
    value = CardText(str(number), 0)
    value.number = number
    return Item(value=value)


@given(st.lists(numbers, min_size=1, max_size=5))
@example([1, 3, 10_000])  # Both ties: 0.5 and 1.5 steps.
def test_each_bar_ends_at_its_share_of_the_scale(values):
    exact = [Fraction(value) for value in values]
    low, high = min(0, *exact), max(0, *exact)

    def place(amount):
        return round(Fraction(amount - low) * 5000 / (high - low or 1)) / 5000

    found = bar_proportions([bar(value) for value in values])
    assert [(one.zero, one.end) for one in found] == [(place(0), place(amount)) for amount in exact]
