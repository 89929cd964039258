"""Judges whether one row of a table sums up others, by its label, its place and its figures."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from enum import IntEnum
from functools import cached_property
from itertools import filterfalse, pairwise
from typing import Any, TypeAlias

from evicard.receipts.formats import cells
from evicard.receipts.formats.column import Cells, Column
from evicard.receipts.formats.totals.fits import ROUNDING_SHARE, Fit, Number, Parts, is_far_from
from evicard.receipts.formats.totals.labels import DECORATION, LABEL_WORD, WORDS, Label, kind_of

Columns: TypeAlias = dict[str, Column]

_MAX_GROUPINGS = 16
"""How many ways to group the rows are tried. Each is a pass over the table."""
_NEAR_ROWS = 20
"""How many neighbours a total must outgrow."""
_FIRST_ROWS = 200
"""How many rows are added up to see whether the rest need be."""


class Certainty(IntEnum):
    RECORD = 0
    DOUBT = 1
    TOTAL = 2


class Judge:
    """A table's figures, in which the `labelled` rows are no records."""

    def __init__(self, columns: Columns, labelled: set[int], first: "Judge | None" = None) -> None:
        self.labelled = labelled
        self._first = first
        self._columns = columns
        self._length = len(next(iter(columns.values())))
        self._parts: dict[object, dict[str, Parts]] = {}
        self._groups: dict[tuple[str, ...], dict[tuple[Any, ...], list[int]]] = {}

    def with_labelled(self, labelled: set[int]) -> "Judge":
        """A judge of the same table, whose figures need not be read again."""
        return Judge(self._columns, labelled, self)

    @cached_property
    def _figures(self) -> dict[str, list[Number | None]]:
        """The columns that hold figures. One that numbers the rows is none: 3 follows 1 and 2 in any list."""
        if self._first:
            return self._first._figures
        columns = {key: column for key, column in self._columns.items() if key not in self._counters}
        likely = {key: column.values() for key, column in columns.items() if cells.may_hold_figures(column)}
        return {key: figures for key, values in likely.items() if (figures := cells.figures(values))}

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
    def _records(self) -> Sequence[int]:
        return self._rows_without(self.labelled)

    def _rows_without(self, rows: set[int]) -> Sequence[int]:
        return array("I", filterfalse(rows.__contains__, range(self._length)))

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
            self._parts[name] = {key: Parts(column, rows) for key, column in self._figures.items()}
        parts = self._parts[name]
        own = {key: figure for key, column in self._figures.items() if (figure := column[index]) is not None}
        fits = {key: fit for key, figure in own.items() if (fit := parts[key].fit(figure))}
        if weights := next((parts[key] for key, fit in fits.items() if fit is Fit.SUM), None):
            for key, fit in fits.items():
                if fit is Fit.BETWEEN and parts[key].has_weighted_mean(own[key], weights):
                    fits[key] = Fit.MEAN
        return list(fits.values())

    def certainty(self, index: int, label_column: str) -> Certainty:
        text = self._columns[label_column][index]
        label = kind_of(text)
        figures = {column[row] for column in self._figures.values() for row in (index, 0)} - {None}
        if label is Label.TOTAL and figures == {0} and not self._fits(index, "all", self._records):
            return Certainty.TOTAL  # Nothing but zeros.
        found = Certainty.RECORD
        for name, rows in self._candidates(index, label_column):
            found = max(found, _by_arithmetic(label, self._fits(index, name, rows), len(rows)))
        if found is Certainty.RECORD and self._stands_as_summary(index, text):
            return Certainty.DOUBT
        if label is Label.ALL and not WORDS[label].fullmatch(text.strip(DECORATION)) and " " not in text:
            return min(found, Certainty.DOUBT)  # A name such as `all-MiniLM`.
        return found

    def _stands_as_summary(self, index: int, text: str) -> bool:
        """Whether a row that does not add up may still be a summary, by its label and its place in the table."""
        label, bare = kind_of(text), text.strip(DECORATION)
        if label is Label.TOTAL:
            return True
        if len(self._records) < 2 or self._records[0] < index < self._records[-1]:
            return False
        fits = set(self._fits(index, "all", self._records))
        if label is Label.AVERAGE:
            return not fits or bool(fits & {Fit.MEAN, Fit.BETWEEN})
        if bare.lower() == "sum":
            return Fit.ABOVE_SUM in fits
        if WORDS[label].fullmatch(bare):
            return Fit.OTHER not in fits
        # `Total (wall)` closes a table, where `all-MiniLM` and `total_ms` are names.
        first_word = bare.split()[0].strip(DECORATION)
        is_summary_word = any(WORDS[kind].fullmatch(first_word) for kind in (Label.TOTAL, Label.AVERAGE))
        return is_summary_word and index > self._records[-1] and Fit.OTHER not in fits

    def sums_rows_above(self, index: int) -> bool:
        run = self._runs[index]
        for column in self._figures.values():
            figure = column[index]
            if figure is not None and not is_far_from(figure, sum(filter(None, column[run.start : run.stop]))):
                return Fit.SUM in self._fits(index, run, run)
        return False

    def looks_like_total(self, index: int) -> bool:
        """Whether the first or last row adds up too well for chance, though no known word calls it a total."""
        other = 1 if index == 0 else index - 1
        if self._length < 3 or not any(self._may_be_largest(key, index, other) for key in self._columns):
            return False
        rows = self._rows_without(self.labelled | {index})
        lacks_its_label = self._lacks_its_label(index, rows)
        if not lacks_its_label and not any(_may_be_sum(column, index, rows) for column in self._columns.values()):
            return False
        fits = self._fits(index, index, rows)
        sums = fits.count(Fit.SUM)
        if lacks_its_label:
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
        near: list[Any] | None = column[:_NEAR_ROWS] if index == 0 else column[: -_NEAR_ROWS - 1 : -1]
        if near and str in map(type, near):
            near = None if type(near[0]) is str and near[0][0].isalpha() else cells.figures(Cells(near))
        if not near or near[0] is None:
            return False
        rest = sum(filter(None, near[1:]))
        if self._length > len(near):
            return bool(rest and abs(near[0]) >= abs(rest))
        return bool(rest and abs(near[0] - rest) <= abs(near[0]) * ROUNDING_SHARE)

    def _lacks_its_label(self, index: int, rows: Sequence[int]) -> bool:
        """Whether the row leaves empty a column that names the other rows: one of text, or the first one."""
        for at, column in enumerate(self._columns.values()):
            is_naming = (type(column[row]) is str or (at == 0 and column[row] is not None) for row in rows)
            if column[index] is None and all(is_naming):
                return True
        return False


def _may_be_sum(column: Column, index: int, rows: Sequence[int]) -> bool:
    """False if the row has no figure, or if the first of `rows` already exceed it and no later one can take away."""
    figure, *first = cells.figures(Cells(column[row] for row in (index, *rows[:_FIRST_ROWS]))) or [None]
    if figure is None:
        return False
    so_far = sum(filter(None, first))
    return so_far < figure or not is_far_from(figure, so_far) or cells.may_hold_negatives(column)


def _names_a_group(cell: Any) -> bool:
    return type(cell) is str and not cell[0].isdigit() and not LABEL_WORD.fullmatch(cell)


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
