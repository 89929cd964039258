"""Which fields of a table were measured, likeliest first, each with its error and the way that is better."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise
from typing import Any

from evicard.commands.new.fields import Keys, fields
from evicard.commands.new.results import vocabulary
from evicard.commands.new.results.tables import NAME, Table, is_samples
from evicard.commands.new.results.vocabulary import Best, Rank
from evicard.commands.new.rules import DraftRules, is_number
from evicard.values.figures import read_figures
from evicard.values.key_units import unit_in_key

_SIGNIFICANT = 3
_LEAST_SORTED = 8
_STATED = {"higher_is_better": True, "greater_is_better": True, "bigger_is_better": True, "lower_is_better": False}


@dataclass(frozen=True)
class Measure:
    keys: Keys
    name: str
    """As `--value` names it."""
    rank: Rank
    best: Best | None
    word: str
    numbers: list[Any]
    """The numbers that the rows have for it, without the gaps."""
    unit: str | None = None
    is_text: bool = False
    """Whether it is written as text, as `"0.93"` and `1.2 s` are."""
    is_samples: bool = False
    is_sorted: bool = False
    """Whether the table's author ranked its rows by it."""
    error: Keys | None = None
    error_kind: str = ""
    has_blanks: bool = False
    """Whether some rows have a text such as `N/A` in its place."""

    @property
    def places(self) -> int:
        """The decimal places that give the smaller values three significant digits."""
        sizes = sorted(Decimal(abs(number)) for number in self.numbers if number) or [Decimal(1)]
        middle = sizes[(len(sizes) - 1) // 2].adjusted()
        if self.rank == Rank.SCORE and middle == 1:
            return 2  # The leaders of a board differ in the hundredths of a percent.
        # The smallest keep a digit fewer, as far as that does not bloat the others.
        exponent = max(min(sizes[(len(sizes) - 1) // 4].adjusted(), sizes[len(sizes) // 20].adjusted() + 1), middle - 2)
        return min(max(_SIGNIFICANT - 1 - exponent, 0), 12)

    def rounded(self, expression: str) -> str:
        """Rounds a value that is written with more digits than a reader needs."""
        written = [-number.as_tuple().exponent for number in self.numbers if not isinstance(number, int)]
        is_long = not self.is_text and max(written, default=0) > self.places + 1
        return f"round({expression}, {self.places})" if is_long else expression

    def shown(self, table: Table, row: str) -> str:
        """The expression for one row's value, with its error if the row gives one."""
        cell = table.cell(row, self.keys)
        if self.is_samples:
            return f"round(mean_ci({cell}), {self.places})"
        value = f"quantity({cell})" if self.is_text else self.rounded(cell)
        if not self.error:
            return value
        error = table.cell(row, self.error)
        estimate = f"plus_minus(round({cell}, {self.places}), round({error}, {self.places}), '{self.error_kind}')"
        pairs = zip(table.columns[self.keys], table.columns[self.error], strict=True)
        is_lacking = any(own is not None and its_error is None for own, its_error in pairs)
        return f"{estimate} if known({error}) else {value}" if is_lacking else estimate

    def mean(self, table: Table, rows: str, *, may_be_one: bool) -> str:
        """The expression for the mean of repeated runs, with its interval. A lone run has none."""
        cell = table.cell("it", self.keys)
        arguments = f"{rows}, quantity({cell})" if self.is_text else f"{rows}, {cell}"
        estimate = f"mean_ci({arguments})"
        if may_be_one:
            estimate += f" if count({rows}) > 1 else mean({arguments})"
        return f"round({estimate}, {self.places})"

    def why(self) -> str:
        """Why a draft chose it, for a comment."""
        reason = "its name is that of a result" if self.rank < Rank.UNKNOWN else "no other number can be"
        if self.is_sorted:
            reason = "the rows are sorted by it"
        better = {"max": "Higher is better", "min": "Lower is better", None: "Nothing says which way is better"}
        return f"The result is `{self.name}`, since {reason}. {better[self.best]}."


def find_measures(table: Table, receipt: Any, rules: DraftRules) -> list[Measure]:
    """Every field that holds figures and may be shown, likeliest result first. Errors go with their values."""
    found = {}
    for keys, column in table.columns.items():
        if not (table.is_object and keys == NAME) and (measure := _measure(table, keys, column, rules)):
            found[keys] = replace(measure, best=_stated_best(receipt, table.own(keys)[-1], measure.best))
    found = {keys: measure for keys, measure in found.items() if not vocabulary.error_of(keys[-1])}
    for keys in table.columns:
        if (error := vocabulary.error_of(keys[-1])) and rules.can_show_field(table.own(keys), []):
            _pair(table, found, keys, *error)
    if not any(vocabulary.axis_order(keys[-1]) is not None or vocabulary.is_clock(keys[-1]) for keys in table.columns):
        found = {keys: replace(measure, is_sorted=_is_sorted(measure)) for keys, measure in found.items()}
    # Of `pass_rate_1` and `pass_rate_2`, the last is the outcome.
    order = {keys: at for at, keys in enumerate(found)}
    for keys in found:
        if numbered := re.fullmatch(r"(.*_rate_?)(\d)", keys[-1]):
            order[keys] = -int(numbered[2])

    def likelihood(measure: Measure) -> tuple[int, ...]:
        is_constant = len(table.rows) > 1 and len(set(measure.numbers)) == 1 and len(measure.numbers) > 1
        is_rare = len(measure.numbers) * 2 < len(table.rows)
        prominence = vocabulary.prominence(measure.keys)
        # Beside the scores that it sums up, a bare `average` is the result.
        rank = Rank.SCORE if measure.rank == Rank.VALUE and not vocabulary.subject(measure.keys[-1]) else measure.rank
        return (
            measure.rank == Rank.SETTING,
            is_constant,
            not measure.is_sorted,
            rank,
            is_rare,
            prominence,
            order[measure.keys],
        )

    return sorted(found.values(), key=likelihood)


def _is_sorted(measure: Measure) -> bool:
    """Whether the values run from the best to the worst, and are too many to do so by chance."""
    numbers = measure.numbers
    if measure.rank in (Rank.SETTING, Rank.COST) or measure.is_samples or vocabulary.is_parameter(measure.keys[-1]):
        return False
    is_rising = [before < after for before, after in pairwise(numbers) if before != after]
    # A long board may have a few late entries at its end.
    misplaced = is_rising.count(measure.best != "min")
    return len(set(numbers)) >= _LEAST_SORTED and misplaced <= len(is_rising) // 10


def _measure(table: Table, keys: Keys, column: list[Any], rules: DraftRules) -> Measure | None:
    known = [value for value in column if value is not None]
    own = table.own(keys)
    if not known or not rules.can_show_field(own, []):
        return None
    rank, best, word = vocabulary.meaning(own)
    units = (unit_in_key(own[-1], kind) for kind in ("time", "size"))
    unit = next((unit.name for unit in units if unit), None) if "per" not in vocabulary.words(own[-1]) else None
    measure = Measure(keys, table.spelt(keys), rank, best, word, known, unit, has_blanks=keys in table.blanks)
    if all(map(is_samples, known)):
        known = [number for samples in known for number in samples if number is not None]
        measure = replace(measure, numbers=known, is_samples=True)
    if not known:
        return None
    if all(is_number(number) and (number == 0 or 1e-30 < abs(number) < 1e21) for number in known):
        is_clock = rank == Rank.SPEED and best == "min" and word == "time" and all(1e9 < n < 5e12 for n in known)
        return replace(measure, rank=Rank.SETTING, best=None) if is_clock else measure
    if all(isinstance(text, str) for text in known) and rank != Rank.SETTING:
        figures = [figure for figure in read_figures(known) if figure]
        if len(figures) < len(known) or len({figure.unit.kind if figure.unit else None for figure in figures}) > 1:
            return None
        # Digits in quotes may be a code, unless their key names a measure or some have a fraction.
        is_plain = all(re.fullmatch(r"-?\d{1,15}(?:\.\d{1,20})?", text) for text in known)
        if is_plain and (rank < Rank.UNKNOWN or any("." in text for text in known)):
            return replace(measure, numbers=[*map(Decimal, known)], is_text=True)
        if (rank < Rank.UNKNOWN or figures[0].unit) and rules.can_show_field(own, known[:100]):
            return replace(measure, numbers=[1], unit=None, is_text=True)
    return None


def _pair(table: Table, found: dict[Keys, Measure], error: Keys, kind: str, subject: str) -> None:
    """Gives the error to the value of the same subject beside it. A bare `stderr` follows its value."""
    numbers = [value for value in table.columns[error] if value is not None]
    if not numbers or not all(is_number(number) and number >= 0 for number in numbers):
        return
    beside = [keys for keys in found if keys[:-1] == error[:-1]]
    owners = [keys for keys in beside if vocabulary.subject(keys[-1]) == subject]
    if not owners and not subject:
        order = list(table.columns)
        before = order[order.index(error) - 1]
        is_central = before in beside and found[before].rank < Rank.UNKNOWN and vocabulary.prominence(before) < 2
        owners = [before] if is_central and "median" not in vocabulary.words(before[-1]) else []
    if len(owners) != 1:
        return
    measure = found[owners[0]]
    if not (measure.is_text or measure.is_samples or measure.error_kind == "se"):
        found[measure.keys] = replace(measure, error=error, error_kind=kind)


def _stated_best(receipt: Any, key: str, guessed: Best | None) -> Best | None:
    """The better way as the receipt itself states it, under a key such as `higher_is_better`."""
    if not isinstance(receipt, dict):
        return guessed
    said = set()
    for name, means_higher in _STATED.items():
        for keys, value in fields({name: receipt.get(name)}).items():
            if isinstance(value, bool) and keys[-1] == key.partition(",")[0]:
                said.add(value == means_higher)
    if len(said) == 1:
        return "max" if said.pop() else "min"
    return None if said else guessed
