"""Whether a figure is the sum or the mean of others, as far as rounding lets one tell."""

from collections.abc import Sequence
from decimal import Decimal
from enum import Enum
from typing import TypeAlias

Number: TypeAlias = int | Decimal

ROUNDING_SHARE = Decimal("0.05")
"""Rounding explains no larger share of a total than this. Among very small figures it would explain anything."""
_BEYOND_ROUNDING = 2 * ROUNDING_SHARE


class Fit(Enum):
    """How a row's figure relates to the other figures of its column."""

    SUM = "their sum"
    POSSIBLE_SUM = "their sum, as it might well be by chance"
    MEAN = "their mean"
    BETWEEN = "between the least and the greatest, as any kind of average is"
    ABOVE_SUM = "more than their sum, as a total is when some rows are not listed"
    OTHER = "nothing that a summary of them would be"


class Parts:
    """The figures of one column in the rows that a total may stand for."""

    def __init__(self, column: Sequence[Number | None], rows: Sequence[int]) -> None:
        self._column, self._rows = column, rows
        self.figures = [figure for row in rows if (figure := column[row]) is not None]
        self.sum: Number = sum(self.figures)
        self.nonzero = len(self.figures) - self.figures.count(0)
        self.least, self.greatest = min(self.figures, default=0), max(self.figures, default=0)
        self._weighted_sums: dict[Parts, Number] = {}

    def fit(self, figure: Number) -> Fit | None:
        """None where the figure tells nothing, as a zero under zeros does."""
        count = len(self.figures)
        if not count or (figure == self.least == self.greatest and (count > 1 or figure == 0)):
            return None
        # A spreadsheet sums before it rounds, so each part may be off by half of the last place.
        slack = min(count * _half_place(figure), _size(figure) * ROUNDING_SHARE) if type(figure) is not int else 0
        if _size(self.sum - figure) <= slack + _float_error(figure):
            is_next_in_series = count == 2 and figure - self.figures[1] == self.figures[1] - self.figures[0]
            return Fit.SUM if self.nonzero > 1 and not is_next_in_series else Fit.POSSIBLE_SUM
        if count > 1 and _is_quotient(figure, self.sum, count):
            return Fit.MEAN
        if self.least <= figure <= self.greatest:
            return Fit.BETWEEN
        return Fit.ABOVE_SUM if count > 1 and figure > self.sum else Fit.OTHER

    def has_weighted_mean(self, figure: Number, weights: "Parts") -> bool:
        """`weights` are another column's figures in the same rows."""
        if weights not in self._weighted_sums:
            pairs = ((self._column[row], weights._column[row]) for row in self._rows)
            self._weighted_sums[weights] = sum(part * weight for part, weight in pairs if part and weight)
        return _is_quotient(figure, self._weighted_sums[weights], weights.sum)


def _size(number: Number) -> Decimal:
    return Decimal(number).copy_abs()


def _half_place(figure: Number) -> Decimal:
    return Decimal(5).scaleb(int(Decimal(figure).as_tuple().exponent) - 1)


def _float_error(figure: Number) -> Number:
    """What binary floats lose in a sum that is written with all its digits."""
    return 0 if type(figure) is int else _size(figure).scaleb(-12)


def _is_quotient(figure: Number, dividend: Number, divisor: Number) -> bool:
    return _size(figure * divisor - dividend) <= (_half_place(figure) + _float_error(figure)) * _size(divisor)


def is_far_from(figure: Number, total: Number) -> bool:
    """A quick look that rules out `Fit.SUM`: the two differ by more than any rounding."""
    return _size(total - figure) > _size(figure) * _BEYOND_ROUNDING
