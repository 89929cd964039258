"""`[tolerance]`: how far a noisy value may move in a new run before `check --rerun` calls it another result."""

from collections.abc import Collection
from fractions import Fraction
from typing import Any

from msgspec import Struct

from evicard.base.findings import UsageError, did_you_mean, excerpt
from evicard.base.patterns import lazy_pattern
from evicard.base.text import NUMERAL
from evicard.values.arithmetic import NUMBERS
from evicard.values.estimates import SPREAD
from evicard.values.figures import read_figure
from evicard.values.model import Formatted, Value, Verdict
from evicard.values.units import PERCENT, Unit

_PLACE = lazy_pattern(r"block([1-9][0-9]{0,5})(?:\.[a-z]+[0-9]*)*")
"""A block, or the id of a value in one, as in `block2.item1.value`."""
_POINTS = "points"


class Tolerance(Struct, frozen=True):
    text: str
    amount: Fraction
    unit: Unit | None
    """A percentage is a share of the published value, also where that is itself a percentage."""

    def allows(self, old: Value, new: Value) -> bool:
        """Whether every number in `new` is near enough to the one in its place in `old`, and all else is the same."""
        before, after = _without_spreads(old.data), _without_spreads(new.data)
        if isinstance(before, list) and isinstance(after, list):
            return len(before) == len(after) and all(map(self.allows, old.elements(), new.elements()))
        if isinstance(before, dict) and isinstance(after, dict):
            return before.keys() == after.keys() and all(self.allows(old.part(key), new.part(key)) for key in before)
        if isinstance(before, Verdict | bool | None) or isinstance(after, Verdict | bool | None):
            return type(before) is type(after) and before == after
        if (was := _figure(before)) and (now := _figure(after)):
            return self._is_near(was, now)
        if isinstance(before, str) and isinstance(after, str):
            return before == after or self._allows_words(before, after)
        return False

    def _allows_words(self, old: str, new: str) -> bool:
        """For a text such as `3.1 times as fast`, whose words must stay."""
        if NUMERAL.sub("0", old) != NUMERAL.sub("0", new):
            return False
        for before, after in zip(NUMERAL.findall(old), NUMERAL.findall(new), strict=True):
            was, now = read_figure(before), read_figure(after)
            if before != after and not (was and now and self._is_near(was, now)):
                return False
        return True

    def _is_near(self, old: Formatted, new: Formatted) -> bool:
        if (old.unit and old.unit.kind) != (new.unit and new.unit.kind):
            return False
        before, after = _in_base_unit(old.exact, old.unit), _in_base_unit(new.exact, new.unit)
        return before == after or abs(after - before) <= self._margin(old)

    def _margin(self, old: Formatted) -> Fraction:
        """In the base unit of the value's kind."""
        if self.unit and self.unit.kind == PERCENT.kind:
            return abs(_in_base_unit(old.exact, old.unit)) * self.amount / 100
        if self.unit is None:
            # `350 ms` may be a number of seconds, and the next run may show another unit.
            if not (old.unit and old.shows_unit and old.unit.is_known and old.unit.kind != "factor"):
                return _in_base_unit(self.amount, old.unit)
        elif old.unit and old.unit.kind == (PERCENT.kind if self.unit.kind == _POINTS else self.unit.kind):
            return _in_base_unit(self.amount, self.unit)
        message = f"the tolerance {excerpt(self.text)} is not in a unit of the value {excerpt(old.text)}"
        fix = 'write a share such as "10%", or an amount in the unit of the value; points of a percentage are "2 pp"'
        raise UsageError("definition", message, fix=fix)


def _without_spreads(data: Any) -> Any:
    """An estimate is judged by its value, also within a text. Its spread moves far more from run to run."""
    return SPREAD.sub("", data) if isinstance(data, str) else data


def _figure(data: Any) -> Formatted | None:
    if isinstance(data, Formatted):
        return data
    if type(data) in NUMBERS:
        return Formatted(data, str(data))
    return read_figure(data) if isinstance(data, str) else None


def _in_base_unit(number: Any, unit: Unit | None) -> Fraction:
    return Fraction(number) * (unit.size if unit else 1)


def read_tolerance(given: str | int | float) -> Tolerance:
    text = str(given).strip("{} ")  # A typed 0.01 is loaded as a hole, which keeps its digits.
    figure = read_figure(text.removeprefix("±"))
    if figure is None or figure.exact < 0:
        fix = 'write a share such as "10%", or an amount such as "5 ms" or 0.01'
        raise UsageError("definition", f"{excerpt(text)} is not a tolerance", fix=fix)
    return Tolerance(text, Fraction(figure.exact), figure.unit)


def check_subject(name: str, values: Collection[str], blocks: int) -> None:
    """Raises unless `name` is one of the `values`, or a place in one of the blocks."""
    place = _PLACE.fullmatch(name)
    if name not in values and not (place and int(place[1]) <= blocks):
        known = [*values, *(f"block{number}" for number in range(1, blocks + 1))]
        message = f"the tolerance of {excerpt(name)} names neither one of the [values] nor a block"
        raise UsageError("definition", message, fix=did_you_mean(name, known))
