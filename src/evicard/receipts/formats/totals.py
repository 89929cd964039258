"""Finds the rows of a table that sum up the others. It takes both a label and the arithmetic to be sure of one.

A row with only one of the two is marked as doubtful, and whatever depends on it asks for the `total` option.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal, localcontext
from enum import Enum, IntEnum
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeAlias

from evicard.base.findings import EvidenceError, excerpt
from evicard.base.numbers import EXACT
from evicard.receipts.formats import cells
from evicard.receipts.formats.column import Column
from evicard.receipts.formats.options import Total

Number: TypeAlias = int | Decimal
Columns: TypeAlias = dict[str, Column]


class Label(Enum):
    """What a cell's text says of its row."""

    TOTAL = (
        r"(?:grand |sub-? ?)?total(?:s|e|es|t)?|totaal|aggregated?|overall|(?:gesamt|zwischen)?summe|(?:ins)?gesamt"
        r"|[합총소누] ?계|(?:전체|총) ?합계|총 ?합계?|[合総总小總][計计]|итого|всего"
    )
    """A word that hardly ever names a record."""
    ALL = r"all|sum|summary|combined|Σ|∑|전 ?체|종 ?합|요약|[계합計]|全体|全部"
    """A word that may name a record too, as `all` does in a column of feature sets."""
    AVERAGE = (
        r"(?:(?:macro|micro|weighted|geometric)[ _-])?(?:average|avg|(?:geo)?mean|median)"
        r"|mittelwert|durchschnitt|moyenne|(?:전체 ?)?평 ?균|平均"
    )


_LABELS = {label: re.compile(label.value, re.IGNORECASE) for label in Label}
_LABEL_WORD = re.compile(rf"(?<![^\W_])(?:{'|'.join(label.value for label in Label)})(?![^\W_])", re.IGNORECASE)
_STATISTIC = re.compile(
    r"std(?:dev)?|stdev|s[de]|var(?:iance)?|min|max|count|accuracy|표준 ?편차|최[소대솟댓]값?", re.IGNORECASE
)
"""What names a record by itself, and a summary where it stands next to one."""
_NOTE = re.compile(r"[#*※]|[^:]{1,20}: \S")
_WITHOUT_DIGITS = str.maketrans("", "", "0123456789")
_DECORATION = " *_=-:.()[]<>#"
_LONGEST_LABEL = 40
_MAX_GROUPINGS = 16
"""How many ways to group the rows are tried. Each is a pass over the table."""
_ROUNDING_SHARE = Decimal("0.05")
"""Rounding explains no larger share of a total than this. Among very small figures it would explain anything."""


class Fit(Enum):
    """How a row's figure relates to the other figures of its column."""

    SUM = "their sum"
    POSSIBLE_SUM = "their sum, as it might well be by chance"
    MEAN = "their mean"
    BETWEEN = "between the least and the greatest, as any kind of average is"
    ABOVE_SUM = "more than their sum, as a total is when some rows are not listed"
    OTHER = "nothing that a summary of them would be"


class Certainty(IntEnum):
    RECORD = 0
    DOUBT = 1
    TOTAL = 2


def find(columns: Columns, lines: Sequence[int], named: tuple[str, ...] | None) -> list[Total]:
    """The marks, in the order of their rows. `named` is the `total` option, which leaves nothing to find out."""
    if named is not None:
        return _named(columns, lines, named)
    if len(lines) < 2:
        return []
    labelled = _labelled_rows(columns)
    with localcontext(EXACT):
        table = _Table(columns, {index for rows in labelled.values() for index in rows})
        totals = _judge_labelled(table, labelled, lines)
        for index in _unlabelled_subtotals(columns, table.labelled):
            totals[index] = Total(index, lines[index], None, f"line {lines[index]}", is_sure=False)
        for index, name in ((len(lines) - 1, "last"), (0, "first")):
            if index not in table.labelled and table.looks_like_total(index):
                totals[index] = Total(index, lines[index], None, name, is_sure=False)
    for index, key in _closing_rows(columns, lines, totals):
        totals[index] = Total(index, lines[index], key, columns[key][index], is_sure=False)
    return [totals[index] for index in sorted(totals)]


def _unlabelled_subtotals(columns: Columns, labelled: set[int]) -> list[int]:
    """The rows that leave the last column of names empty, if most of them are the sum of the rows just above."""
    names = [column for column in columns.values() if type(column[0]) is str and not cells.is_figure(column[0])]
    if not names or not names[-1].has_missing:
        return []
    blanks = [index for index, cell in enumerate(names[-1]) if cell is None and index not in labelled]
    if not blanks or blanks == [len(names[-1]) - 1] or 2 * len(blanks) > len(names[-1]):
        return []
    table = _Table(columns, labelled | set(blanks))
    return blanks if 2 * sum(map(table.sums_rows_above, blanks)) >= len(blanks) else []


def _closing_rows(columns: Columns, lines: Sequence[int], totals: dict[int, Total]) -> list[tuple[int, str]]:
    """The rows at the end that may be no records, each with its label's column: notes, and `Std` next to `Mean`."""
    key, *others = columns
    notes, statistics = [], []
    index = len(lines) - 1
    while index > 0 and (index in totals or type(columns[key][index]) is str):
        text = columns[key][index]
        if index in totals:
            pass
        elif others and all(columns[other][index] is None for other in others):
            is_set_apart = index - 1 in totals or lines[index] - lines[index - 1] > lines[1] - lines[0]
            if not is_set_apart and not _NOTE.match(text):
                break
            notes.append(index)
        elif _STATISTIC.fullmatch(text):
            statistics.append(index)
        else:
            break
        index -= 1
    has_summary = any(marked > index for marked in totals)
    return [(row, key) for row in (notes + statistics if has_summary else notes)]


def _named(columns: Columns, lines: Sequence[int], names: tuple[str, ...]) -> list[Total]:
    totals: dict[int, Total] = {}
    by_place = {"first": 0, "last": len(lines) - 1} if lines else {}
    if any(name.startswith("line ") for name in names):
        by_place |= {f"line {line}": index for index, line in enumerate(lines)}
    for name in () if names == ("none",) else names:
        places: list[tuple[int, str | None]]
        if name in by_place:
            index = by_place[name]
            places = [(index, next((key for key, column in columns.items() if type(column[index]) is str), None))]
        else:
            places = [
                (index, key)
                for key, column in columns.items()
                for index, cell in enumerate(column)
                if type(cell) is str and cell.casefold() == name.casefold()
            ]
        if not places:
            fix = 'set total to a row\'s label as the file has it, or to "first", "last" or "none"'
            raise EvidenceError("missing-field", f"the table has no total row {excerpt(name)}", fix=fix)
        totals |= {index: Total(index, lines[index], key, name, is_sure=True) for index, key in places}
    return [totals[index] for index in sorted(totals)]


def _label(text: str) -> Label:
    """The kind of a text that holds one of the words. With more words, as in `Total time`, it may name a record."""
    bare = text.strip(_DECORATION)
    return next((label for label, words in _LABELS.items() if words.fullmatch(bare)), Label.ALL)


def _labelled_rows(columns: Columns) -> dict[tuple[str, str], list[int]]:
    """The rows under each column and label. A label that every row has sets none of them apart."""
    found: dict[tuple[str, str], list[int]] = defaultdict(list)
    for key, column in columns.items():
        # Names such as run1, run2, ... are many, but few without their digits.
        batches = column.translated(_WITHOUT_DIGITS) if column.has_text else ()
        if not (likely := {stem for stems in batches for stem in stems if _LABEL_WORD.search(stem)}):
            continue
        suspects = (text for text in set(column.written()) if text.translate(_WITHOUT_DIGITS) in likely)
        labels = {text for text in suspects if len(text) <= _LONGEST_LABEL and _LABEL_WORD.search(text)}
        if labels:
            rows = [index for index, cell in enumerate(column) if type(cell) is str and cell in labels]
            if len(rows) == len(column):  # Such as `mean_ms`, `total_ms` and `Total`: only a plain word stands out.
                rows = [index for index in rows if _label(column[index]) is Label.TOTAL]
            for index in rows if len(rows) < len(column) else ():
                found[key, column[index]].append(index)
    return found


def _judge_labelled(
    table: "_Table", labelled: dict[tuple[str, str], list[int]], lines: Sequence[int]
) -> dict[int, Total]:
    """Rows with one label, such as the subtotals of groups, are judged together: one of many may add up by chance."""
    totals: dict[int, Total] = {}
    for (key, text), rows in labelled.items():
        found = [table.judge(index, key) for index in rows]
        suspects = sum(certainty > Certainty.RECORD for certainty in found)
        if 2 * suspects < len(rows):
            continue
        is_sure = min(found) is Certainty.TOTAL
        for index in rows:
            if is_sure or index not in totals:
                totals[index] = Total(index, lines[index], key, text, is_sure)
    return totals


class _Parts:
    """The figures of one column in the rows that a total may stand for."""

    def __init__(self, column: Sequence[Number | None], rows: Iterable[int]) -> None:
        self.by_row = {row: figure for row in rows if (figure := column[row]) is not None}
        self.figures = list(self.by_row.values())
        self.sum: Number = sum(self.figures)
        self.nonzero = len(self.figures) - self.figures.count(0)
        self.least, self.greatest = min(self.figures, default=0), max(self.figures, default=0)
        self._weighted_sums: dict[_Parts, Number] = {}

    def fit(self, figure: Number) -> Fit | None:
        """None where the figure tells nothing, as a zero under zeros does."""
        count = len(self.figures)
        if not count or (figure == self.least == self.greatest and (count > 1 or figure == 0)):
            return None
        # A spreadsheet sums before it rounds, so each part may be off by half of the last place.
        slack = min(count * _half_place(figure), _size(figure) * _ROUNDING_SHARE) if type(figure) is not int else 0
        if _size(self.sum - figure) <= slack + _float_error(figure):
            is_next_in_series = count == 2 and figure - self.figures[1] == self.figures[1] - self.figures[0]
            return Fit.SUM if self.nonzero > 1 and not is_next_in_series else Fit.POSSIBLE_SUM
        if count > 1 and _is_quotient(figure, self.sum, count):
            return Fit.MEAN
        if self.least <= figure <= self.greatest:
            return Fit.BETWEEN
        return Fit.ABOVE_SUM if count > 1 and figure > self.sum else Fit.OTHER

    def has_weighted_mean(self, figure: Number, weights: "_Parts") -> bool:
        if weights not in self._weighted_sums:
            self._weighted_sums[weights] = sum(part * weights.by_row.get(row, 0) for row, part in self.by_row.items())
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


class _Table:
    def __init__(self, columns: Columns, labelled: set[int]) -> None:
        self.labelled = labelled
        self._columns = columns
        self._length = len(next(iter(columns.values())))
        self._parts: dict[object, dict[str, _Parts]] = {}
        self._groups: dict[tuple[str, ...], dict[tuple[Any, ...], list[int]]] = {}

    @cached_property
    def _figures(self) -> dict[str, list[Number | None]]:
        """The columns that hold figures. One that numbers the rows is none: 3 follows 1 and 2 in any list."""
        found = {key: cells.figures(column) for key, column in self._columns.items() if key not in self._counters}
        return {key: figures for key, figures in found.items() if figures}

    @cached_property
    def _counters(self) -> set[str]:
        return {
            key
            for key, column in self._columns.items()
            if len(column) > 2
            and column[0] in (0, 1)
            and all(cell == at for at, cell in enumerate(column, int(column[0])))
        }

    @cached_property
    def _records(self) -> list[int]:
        return [index for index in range(self._length) if index not in self.labelled]

    @cached_property
    def _runs(self) -> dict[int, range]:
        """The records between two labelled rows, under the index of the labelled row that ends them."""
        return {end: range(start + 1, end) for start, end in pairwise([-1, *sorted(self.labelled), self._length])}

    @cached_property
    def _runs_after(self) -> dict[int, range]:
        return {run.start - 1: run for run in self._runs.values()}

    def _candidates(self, index: int, label_column: str) -> Iterable[tuple[object, Sequence[int]]]:
        """The sets of rows that a labelled row may sum up, each under a key: all, its neighbours, and its group."""
        yield "all", self._records
        # Among other subtotals, one may stand for a group of a single row.
        shortest = 1 if len(self.labelled) > 1 else 2
        for run, least in ((self._runs[index], shortest), (self._runs_after[index], 2)):
            if least <= len(run) < len(self._records):
                yield run, run
        others = self._columns.items()
        keys = tuple(key for key, column in others if key != label_column and _names_a_group(column[index]))
        for shared in dict.fromkeys([keys, keys[:1]] if keys else []):
            if shared not in self._groups:
                if len(self._groups) >= _MAX_GROUPINGS:
                    continue
                self._groups[shared] = defaultdict(list)
                for row in self._records:
                    self._groups[shared][self._cells(row, shared)].append(row)
            group = self._cells(index, shared)
            yield (shared, group), self._groups[shared].get(group, [])

    def _cells(self, index: int, keys: tuple[str, ...]) -> tuple[Any, ...]:
        return tuple(self._columns[key][index] for key in keys)

    def _fits(self, index: int, name: object, rows: Sequence[int]) -> list[Fit]:
        if name not in self._parts:
            self._parts[name] = {key: _Parts(column, rows) for key, column in self._figures.items()}
        parts = self._parts[name]
        own = {key: figure for key, column in self._figures.items() if (figure := column[index]) is not None}
        fits = {key: fit for key, figure in own.items() if (fit := parts[key].fit(figure))}
        if weights := next((parts[key] for key, fit in fits.items() if fit is Fit.SUM), None):
            for key, fit in fits.items():
                if fit is Fit.BETWEEN and parts[key].has_weighted_mean(own[key], weights):
                    fits[key] = Fit.MEAN
        return list(fits.values())

    def judge(self, index: int, label_column: str) -> Certainty:
        text = self._columns[label_column][index]
        label = _label(text)
        figures = {column[row] for column in self._figures.values() for row in (index, 0)} - {None}
        if label is Label.TOTAL and figures == {0} and not self._fits(index, "all", self._records):
            return Certainty.TOTAL  # Nothing but zeros.
        found = Certainty.RECORD
        for name, rows in self._candidates(index, label_column):
            found = max(found, _by_arithmetic(label, self._fits(index, name, rows), len(rows)))
        if found is Certainty.RECORD and self._stands_as_summary(index, text):
            return Certainty.DOUBT
        if label is Label.ALL and not _LABELS[label].fullmatch(text.strip(_DECORATION)) and " " not in text:
            return min(found, Certainty.DOUBT)  # A name such as `all-MiniLM`.
        return found

    def _stands_as_summary(self, index: int, text: str) -> bool:
        """Whether a row that does not add up may still be a summary, by its label and its place in the table."""
        label, bare = _label(text), text.strip(_DECORATION)
        if label is Label.TOTAL:
            return True
        if len(self._records) < 2 or self._records[0] < index < self._records[-1]:
            return False
        fits = set(self._fits(index, "all", self._records))
        if label is Label.AVERAGE:
            return not fits or bool(fits & {Fit.MEAN, Fit.BETWEEN})
        if bare.lower() == "sum":
            return Fit.ABOVE_SUM in fits
        if _LABELS[label].fullmatch(bare):
            return Fit.OTHER not in fits
        # `Total (wall)` closes a table, where `all-MiniLM` and `total_ms` are names.
        first_word = bare.split()[0].strip(_DECORATION)
        is_summary_word = any(_LABELS[kind].fullmatch(first_word) for kind in (Label.TOTAL, Label.AVERAGE))
        return is_summary_word and index > self._records[-1] and Fit.OTHER not in fits

    def sums_rows_above(self, index: int) -> bool:
        run = self._runs[index]
        return Fit.SUM in self._fits(index, run, run)

    def looks_like_total(self, index: int) -> bool:
        """Whether the first or last row adds up too well for chance, though no known word calls it a total."""
        other = 1 if index == 0 else index - 1
        if self._length < 3 or not any(self._may_be_largest(key, index, other) for key in self._columns):
            return False
        rows = [row for row in self._records if row != index]
        fits = self._fits(index, index, rows)
        sums = fits.count(Fit.SUM)
        if self._lacks_its_label(index, rows):
            return bool(sums or Fit.POSSIBLE_SUM in fits) or (bool(fits) and set(fits) == {Fit.MEAN})
        if not sums or Fit.OTHER in fits or Fit.ABOVE_SUM in fits:
            return False
        parts = self._parts[index].items()
        is_long = any(
            part.fit(figure) is Fit.SUM and _has_many_digits(figure)
            for key, part in parts
            if (figure := self._figures[key][index])
        )
        has_name = any(type(column[index]) is str for key, column in self._columns.items() if key not in self._figures)
        # Among three named rows, single digits such as 2, 3 and 5 add up by chance too often.
        is_digit = all(column[index] in (None, *range(10)) for column in self._figures.values())
        is_chance = len(rows) == 2 and has_name and is_digit
        is_whole_row = sums == len(fits) and not is_chance and not self._counters
        return is_long or sums > 1 or is_whole_row

    def _may_be_largest(self, key: str, index: int, neighbour: int) -> bool:
        """A quick look that spares most tables the sums: a total lacks a label, or outgrows the rows near it."""
        column = self._columns[key]
        if column[index] is None:
            return column[neighbour] is not None
        near: list[Any] | None = column[:20] if index == 0 else column[:-21:-1]
        if near and str in map(type, near):
            near = None if type(near[0]) is str and near[0][0].isalpha() else cells.figures(near)
        if not near or near[0] is None:
            return False
        rest = sum(filter(None, near[1:]))
        if self._length > len(near):
            return bool(rest and abs(near[0]) >= abs(rest))
        return bool(rest and abs(near[0] - rest) <= abs(near[0]) * _ROUNDING_SHARE)

    def _lacks_its_label(self, index: int, rows: list[int]) -> bool:
        """Whether the row leaves empty a column that names the other rows: one of text, or the first one."""
        for at, column in enumerate(self._columns.values()):
            is_naming = (type(column[row]) is str or (at == 0 and column[row] is not None) for row in rows)
            if column[index] is None and all(is_naming):
                return True
        return False


def _names_a_group(cell: Any) -> bool:
    return type(cell) is str and not cell[0].isdigit() and not _LABEL_WORD.fullmatch(cell)


def _has_many_digits(figure: Number) -> bool:
    """Round figures such as 300 add up by chance. One with three significant digits hardly does."""
    return len(Decimal(figure).normalize().as_tuple().digits) > 2


def _by_arithmetic(label: Label, fits: list[Fit], parts: int) -> Certainty:
    kinds = set(fits)
    has_sum = bool(kinds & {Fit.SUM, Fit.POSSIBLE_SUM})
    is_contradicted = bool(kinds & {Fit.OTHER, Fit.ABOVE_SUM})
    if label is Label.TOTAL:
        if Fit.SUM in kinds or (has_sum and not is_contradicted):
            return Certainty.TOTAL
        return Certainty.TOTAL if kinds == {Fit.MEAN} and len(fits) > 1 else Certainty.RECORD
    if label is Label.AVERAGE:
        if kinds == {Fit.MEAN} and len(fits) > 1 and parts > 2:
            return Certainty.TOTAL
        return Certainty.DOUBT if Fit.MEAN in kinds and Fit.OTHER not in kinds else Certainty.RECORD
    if Fit.SUM in kinds:
        return Certainty.DOUBT if is_contradicted or Fit.BETWEEN in kinds else Certainty.TOTAL
    return Certainty.DOUBT if has_sum and not is_contradicted else Certainty.RECORD
