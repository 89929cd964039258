"""Which limits a card's rounded figures must not cross. A figure may be rounded before its limit is met, so a card is
evaluated once to learn them, and once more if there are any.
"""

import operator
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from evicard.values.arithmetic import NUMBERS
from evicard.values.model import Number, exact
from evicard.values.rounding import Guard, Test

_MOST_FORMS = 16


class Guards:
    __slots__ = ("_limits", "_rounded", "compared", "scaled")

    def __init__(self) -> None:
        self.compared: list[tuple[Any, Test, Any]] = []
        """Each figure, test and limit that met."""
        self.scaled: list[tuple[Any, Any]] = []
        """Each product or quotient, with an operand: a time may be compared in seconds and shown in milliseconds."""
        self._rounded: set[Number] = set()
        self._limits: dict[Number, dict[object, tuple[Test, Fraction]]] = {}

    def on(self, number: Number, factor: Fraction = Fraction(1)) -> list[Guard]:
        """The limits of a figure that shows `number` times `factor`."""
        self._rounded.add(number)
        return [(test, limit * factor) for test, limit in self._limits.get(number, {}).values()]

    def learn_limits(self) -> bool:
        """Learns the limits from what was noted so far, and says whether any figure has one."""
        if not (self._rounded and self.compared):
            return False
        forms = self._forms()
        for left, test, right in self.compared:
            number, limit = exact(left), exact(right)
            if type(number) in NUMBERS and type(limit) in NUMBERS:
                for shown, factor in forms.get(number, ()):
                    for side, bound in _bounds(Fraction(number), test, Fraction(limit), limit in forms):
                        self._keep(shown, side, bound * factor)
        return bool(self._limits)

    def _forms(self) -> dict[Number, list[tuple[Number, Fraction]]]:
        """For each quantity, the rounded figures that are a multiple of it, and by what factor."""
        operands: dict[Number, list[Number]] = {}
        for result, operand in self.scaled:
            operands.setdefault(result, []).append(operand)
        forms: dict[Number, list[tuple[Number, Fraction]]] = {}
        for shown in filter(None, self._rounded):
            # A share is often compared as a fraction and shown as a percentage.
            quantities = [shown, Fraction(shown) / 100]
            for quantity in quantities:
                more = [one for one in operands.get(quantity, [])[:_MOST_FORMS] if one not in quantities]
                quantities += more[: _MOST_FORMS - len(quantities)]
                if (factor := Fraction(shown) / Fraction(quantity)) > 0:
                    forms.setdefault(quantity, []).append((shown, factor))
        return forms

    def _keep(self, shown: Number, test: Test, limit: Fraction) -> None:
        """Of the limits on one side, a figure would cross the nearest first."""
        kept, value = self._limits.setdefault(shown, {}), Fraction(shown)
        key = test, limit > value, limit < value
        if key not in kept or abs(limit - value) < abs(kept[key][1] - value):
            kept[key] = test, limit


def _bounds(number: Fraction, test: Test, limit: Fraction, limit_is_rounded: bool) -> Iterator[tuple[Test, Fraction]]:
    if number == limit:
        yield test, limit
        return
    apart = operator.lt if number < limit else operator.gt
    yield apart if test is operator.eq else test, limit
    if limit_is_rounded and test(limit, limit) != test(number, limit):
        yield apart, (number + limit) / 2  # Or 0.796 and 0.804 would meet at 0.80.
