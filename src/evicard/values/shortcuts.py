"""Decides a condition for most rows of a long list without evaluating it for each.

A condition is a chain of clauses joined by `and`. Each clause splits the rows that reach it into sets that must get
one answer. The first rows of every set, and all rows that are in any doubt, are still evaluated as usual. So errors,
GAPs and sources come from the usual pass alone, and this module only has to know which rows are alike.
"""

import operator
from array import array
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import filterfalse
from typing import Any

from msgspec import Struct

from evicard.base.findings import EvicardError
from evicard.receipts.formats.rows import UNKNOWN
from evicard.values.columns import Field, RowSet, Table
from evicard.values.comparing import NUMBER, kind_of_key, lookup_key
from evicard.values.model import Value
from evicard.values.operands import AbsentError
from evicard.values.rounding import Test
from evicard.values.scope import Compiled, Scope

_SAMPLE = 2
"""A pass does not cite what lies within the row at hand. A source from elsewhere lies within one row at most."""
_STEPS_A_SET = 4
"""What looking at one set of rows costs, in visits to an element."""


class Comparison(Struct, frozen=True):
    """A clause that compares one field with something that is the same for all rows, as `it.id == outer.id` does."""

    test: Test
    """With the field on its left."""
    other: Compiled
    swapped: Test | None
    """The test as the other side sees it, if that side is a figure whose rounding must keep to the cells."""


class Clause(Struct, frozen=True):
    run: Compiled
    fields: tuple[Field, ...] | None
    """All that it reads of `it`. None if that may be more than fields."""
    comparison: Comparison | None = None
    asks_if_known: bool = False
    """Whether it is just `known(it.field)`."""


class Each(partial[Value]):
    """The compiled `each` argument of a list function, with what its syntax tells."""

    field: Field
    """Empty unless it is nothing but a field of `it`."""
    clauses: Callable[[], Sequence[Clause]]
    """Compiled when a long list first needs them."""


class Sieve:
    """Sorts a table's rows. Those in neither `to_visit` nor `matching` do not match, and the two may overlap."""

    def __init__(self, scope: Scope, table: Table, clauses: Sequence[Clause]) -> None:
        self._scope, self._table = scope, table
        self.to_visit = set(table.totals)
        self.matching = [table.records]
        with scope.keeping_invariants():
            for clause in clauses:
                self.matching = [part for rows in self.matching if rows.rows for part in self._passing(rows, clause)]

    def unvisited(self, rows: RowSet) -> Sequence[int]:
        """One of the `matching` sets, less the rows that the usual pass will find."""
        return array("I", filterfalse(self.to_visit.__contains__, rows.rows))

    def _passing(self, rows: RowSet, clause: Clause) -> Iterator[RowSet]:
        """The parts of `rows` for which the clause is surely true."""
        if clause.fields is None or len(rows.rows) <= _SAMPLE:
            self.to_visit.update(rows.rows)
            return
        if not clause.fields:
            yield from self._passing_as_one(rows, clause)
            return
        columns = [self._table.column(field) for field in clause.fields]
        if not (clause.comparison or clause.asks_if_known):
            yield from self._passing_by_cells(rows, clause, columns)
            return
        for kind, part in rows.by_kind(columns[0]):
            if clause.asks_if_known and columns[0][part.rows[0]] is not UNKNOWN:
                yield from self._passing_as_one(part, clause)
            elif clause.comparison and (found := self._compared(part, kind, clause.comparison, columns[0])):
                yield found
            else:
                yield from self._passing_by_cells(part, clause, columns)

    def _passing_by_cells(self, rows: RowSet, clause: Clause, columns: list[list[Any]]) -> Iterator[RowSet]:
        if (parts := rows.by_cells(columns)) is None:
            self.to_visit.update(rows.rows)
            return
        for part in parts.values():
            if any(column[part.rows[0]] is UNKNOWN for column in columns):
                self.to_visit.update(part.rows)
            else:
                yield from self._passing_as_one(part, clause)

    def _passing_as_one(self, rows: RowSet, clause: Clause) -> Iterator[RowSet]:
        answer = self._sampled(rows, clause.run)
        if answer is True:
            yield rows
        elif answer is not False:
            self.to_visit.update(rows.rows)

    def _compared(self, rows: RowSet, kind: object, comparison: Comparison, column: list[Any]) -> RowSet | None:
        """The rows that pass, or None where keys cannot tell. All their cells are of one `kind`."""
        other, test = self._sampled(rows, comparison.other), comparison.test
        key = lookup_key(other)
        if kind is not kind_of_key(type(key)):
            return None
        if kind is NUMBER:
            self._scope.guards.note_column(rows.cells(column), test, other, comparison.swapped)
        elif type(other) is not str or test not in (operator.eq, operator.ne) or self._scope.verdicts.kind_of(other):
            return None
        if test is operator.eq:
            return rows.equal_to(column, key)
        self._scope.spend(len(rows.rows))
        return rows.where(column, test, key)

    def _sampled(self, rows: RowSet, compiled: Compiled) -> Any:
        """The data that `compiled` gives for the first row. An error is left for the usual pass to raise."""
        self._scope.spend(_STEPS_A_SET)
        self.to_visit.update(rows.rows[:_SAMPLE])
        try:
            return self._scope.apply(compiled, self._table.elements(rows.rows[:1]))[0].data
        except (EvicardError, AbsentError):
            return None
