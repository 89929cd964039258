"""Keeps a rounded figure on the right side of its limit: 0.7996 must not be shown as 0.80 beside "at least 0.80".

A figure may be rounded before the comparison with its limit is evaluated. So a card is evaluated once to record its
comparisons and roundings, and once more if `with_limits` finds a figure that its limits may round in another way.
"""

import operator
from bisect import bisect_left
from collections.abc import Collection, Iterator
from fractions import Fraction
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

from evicard.values.arithmetic import NUMBERS
from evicard.values.model import Number, exact
from evicard.values.quantities import converted, unit_of
from evicard.values.rounding import Guard, Test, rounded

Factor: TypeAlias = int | Fraction

_MAX_ORIGINS = 16
"""How many earlier numbers a rounded figure is traced back to. It keeps long lists from taking quadratic time."""


class _ColumnComparison(NamedTuple):
    """The comparison of each of `cells` with each of `others`."""

    cells: list[Number]
    test: Test
    swapped: Test | None
    others: set[Number]


class Guards:
    __slots__ = ("_columns", "_limits", "_rounded", "_scaled", "_texts", "compared", "shifted")

    def __init__(self) -> None:
        self.compared: list[tuple[Any, Test, Any]] = []
        """Each comparison that was evaluated, as figure, test and limit. The two may have different units."""
        self._columns: dict[object, _ColumnComparison] = {}
        self._scaled: list[tuple[Any, Any]] = []
        """Each product or quotient, with an operand: a time may be compared in seconds and shown in milliseconds."""
        self.shifted: list[tuple[Any, Any]] = []
        """Each difference, with its left operand: a time may be compared as it is and shown as a change."""
        self._rounded: set[Number] = set()
        """The numbers that were given to `on`, whose callers round them in their own ways."""
        self._texts: dict[tuple[Number, int, Factor], str] = {}
        """What `text` gave, by its arguments."""
        self._limits: dict[Number, dict[object, tuple[Test, Fraction]]] = {}

    def note_multiple(self, result: Number, operand: Number, *, by_constant: bool) -> None:
        """Records a product or quotient. One by a constant may be a change of unit, so either may be shown."""
        if result:
            self._scaled.append((result, operand))
            if by_constant:
                self._scaled.append((operand, result))

    def note_column(self, cells: list[Number], test: Test, other: Number, swapped: Test | None) -> None:
        """Records that each cell was compared with `other`. With `swapped`, the cells are limits of `other` too."""
        test = operator.eq if test is operator.ne else test
        if (key := (id(cells), test, swapped)) not in self._columns:
            self._columns[key] = _ColumnComparison(cells, test, swapped, set())
        self._columns[key].others.add(other)

    def text(self, number: Number, digits: int, factor: Factor = 1) -> str:
        """`number` times `factor`, rounded so that it stays on its side of every limit that it is compared with."""
        amount = number if factor == 1 else Fraction(number) * factor
        text = self._texts[number, digits, factor] = rounded(amount, digits, self._guards_of(number, factor)).text
        return text

    def on(self, number: Number, factor: Factor = 1) -> list[Guard]:
        """Records that `number` is rounded, and returns its guards, for a figure that shows it times `factor`."""
        self._rounded.add(number)
        return self._guards_of(number, factor)

    def _guards_of(self, number: Number, factor: Factor) -> list[Guard]:
        if not self._limits:  # The hash of a fraction is slow.
            return []
        return [(test, limit * factor) for test, limit in self._limits.get(number, {}).values()]

    def with_limits(self) -> "Guards | None":
        """Guards that know each rounded figure's limits from what these recorded. None if they can change none."""
        if not ((self._rounded or self._texts) and (self.compared or self._columns)):
            return None
        learned = Guards()
        figures = self._figures_by_origin()
        for left, test, right in chain(self.compared, self._compared_in_columns(figures)):
            number, limit = exact(left), exact(right)
            if type(number) not in NUMBERS or type(limit) not in NUMBERS:
                continue
            limit_is_rounded = limit in figures
            if (own := unit_of(left)) and (other := unit_of(right)):
                limit = converted(limit, other, own)
            for shown, factor, offset in figures.get(number, ()):
                for side, bound in _guards_for(Fraction(number), test, Fraction(limit), limit_is_rounded):
                    learned._keep_nearest(shown, side, bound * factor + offset)
        return learned if self._would_change(learned) else None

    def _would_change(self, learned: "Guards") -> bool:
        """Whether any figure is rounded in another way, now that its limits are known."""
        if not self._rounded.isdisjoint(learned._limits):
            return True  # The callers of `on` round in their own ways, which cannot be repeated here.
        return any(
            number in learned._limits and learned.text(number, digits, factor) != text
            for (number, digits, factor), text in self._texts.items()
        )

    def _compared_in_columns(self, figures: Collection[Number]) -> Iterator[tuple[Number, Test, Number]]:
        for cells, test, swapped, others in self._columns.values():
            yield from _nearest_limits(cells, test, others, figures)
            if swapped:
                yield from _nearest_limits(others, swapped, cells, figures)

    def _figures_by_origin(self) -> dict[Number, list[tuple[Number, Fraction, Fraction]]]:
        """For each number, the rounded figures that were computed from it, each as a factor of it and an offset."""
        operands: dict[Number, list[tuple[Number, bool]]] = {}
        for pairs, is_shift in ((self._scaled, False), (self.shifted, True)):
            for result, operand in pairs:
                operands.setdefault(result, []).append((operand, is_shift))
        figures: dict[Number, list[tuple[Number, Fraction, Fraction]]] = {}
        for shown in filter(None, self._rounded.union(number for number, _, _ in self._texts)):
            value = Fraction(shown)
            # A share is often compared as a fraction and shown as a percentage.
            origins: list[tuple[Number, Fraction]] = [(shown, Fraction(1)), (value / 100, Fraction(100))]
            for origin, factor in origins:  # The list grows as it is walked, to follow a chain of operations.
                if factor > 0:
                    figures.setdefault(origin, []).append((shown, factor, value - factor * Fraction(origin)))
                for operand, is_shift in operands.get(origin, [])[:_MAX_ORIGINS]:
                    if len(origins) < _MAX_ORIGINS and all(operand != known for known, _ in origins):
                        step = 1 if is_shift else Fraction(origin) / Fraction(operand)
                        origins.append((operand, factor * step))
        return figures

    def _keep_nearest(self, shown: Number, test: Test, limit: Fraction) -> None:
        """Keeps only the nearest limit for each test and side, since rounding would cross that one first."""
        kept, value = self._limits.setdefault(shown, {}), Fraction(shown)
        key = test, limit > value, limit < value
        if key not in kept or abs(limit - value) < abs(kept[key][1] - value):
            kept[key] = test, limit


def _nearest_limits(
    numbers: Collection[Number], test: Test, limits: Collection[Number], figures: Collection[Number]
) -> Iterator[tuple[Number, Test, Number]]:
    """Of the comparisons of every number with every limit, those that can guard one of `figures`.

    Only the nearest limit on each side is kept in the end, or the midpoint to the nearest one that is rounded itself.
    """
    if not (shown := set(filter(figures.__contains__, numbers))):
        return
    distinct = set(limits)
    for ordered in (sorted(distinct), sorted(filter(figures.__contains__, distinct))):
        for number in shown:
            at = bisect_left(ordered, number)
            for limit in ordered[max(at - 1, 0) : at + 2]:
                yield number, test, limit


def _guards_for(
    number: Fraction, test: Test, limit: Fraction, limit_is_rounded: bool
) -> Iterator[tuple[Test, Fraction]]:
    """The tests that must give the same answer for the rounded `number` as for the exact one."""
    if number == limit:
        yield test, limit
        return
    strict_order = operator.lt if number < limit else operator.gt
    yield (strict_order if test is operator.eq else test), limit
    a_tie_would_mislead = test(limit, limit) != test(number, limit)
    if limit_is_rounded and a_tie_would_mislead:
        # Both sides move when they are rounded: 0.796 and 0.804 would meet at 0.80. Neither may pass the midpoint.
        yield strict_order, (number + limit) / 2
