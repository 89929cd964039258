"""Decides a condition for most rows of a long list without evaluating it for each.

A condition is made of clauses, with `and`, `or` and `not`. Each clause splits the rows that reach it into sets that
must get one answer. The first rows of every set, and all rows that are in any doubt, are still evaluated as usual. So
errors, GAPs and sources come from the usual pass alone, and this module only has to know which rows are alike.
"""

import operator
from array import array
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, filterfalse
from typing import Any, TypeAlias

from msgspec import Struct

from evicard.base.findings import EvicardError
from evicard.receipts.formats.column import Cells
from evicard.receipts.formats.rows import UNKNOWN
from evicard.values.columns import Field, RowSet, Table
from evicard.values.comparing import NUMBER, kind_of_key, lookup_key
from evicard.values.model import Value
from evicard.values.operands import AbsentError
from evicard.values.rounding import Test
from evicard.values.scope import Compiled, Scope

_SAMPLE = 2
"""How many rows of each set are still evaluated as usual.

One is too few. A pass does not cite a source inside the current row, so it would miss `r[0].x` if it saw only row 0.
"""
_STEPS_A_SET = 4
"""What evaluating a clause for one set of rows counts towards the limit on visited elements."""
_OPPOSITE: dict[Test, Test] = {operator.eq: operator.ne, operator.lt: operator.ge, operator.gt: operator.le}
_OPPOSITE |= {opposite: test for test, opposite in _OPPOSITE.items()}


class Comparison(Struct, frozen=True):
    """A clause that compares one field with something that is the same for all rows, as `it.id == outer.id` does."""

    test: Test
    """With the field on its left."""
    other: Compiled
    swapped: Test | None
    """The test with its sides swapped. Set only if `other` is a figure, which rounding may not carry across a cell."""


class Clause(Struct, frozen=True):
    run: Compiled
    fields: tuple[Field, ...] | None
    """All that it reads of `it`. None if that may be more than fields."""
    comparison: Comparison | None = None
    asks_if_known: bool = False
    """Whether it is just `known(it.field)` or `known(maybe(it.field))`."""


class Junction(Struct, frozen=True):
    """`and` or `or`."""

    left: "Condition"
    right: "Condition"
    decisive: bool
    """The answer of `left` after which `right` is not evaluated."""


class Negation(Struct, frozen=True):
    operand: "Condition"


Condition: TypeAlias = Clause | Junction | Negation


class Each(partial[Value]):
    """The compiled `each` argument of a list function, with what its syntax tells."""

    field: Field
    """Empty unless it is nothing but a field of `it`."""
    condition: Callable[[], Condition]
    """Compiled when a long list first needs it."""


class Sieve:
    """Splits a table's rows by a condition. Those in neither `to_visit` nor `matching` do not match."""

    def __init__(self, scope: Scope, table: Table, condition: Condition) -> None:
        self._scope, self.table = scope, table
        self._to_visit = set(table.totals)
        with scope.keeping_invariants():
            found = list(self._giving(True, table.records, condition))
        self.to_visit = sorted(self._to_visit)
        """The rows for the usual pass."""
        self.matching = array("I", filterfalse(self._to_visit.__contains__, chain(*(part.rows for part in found))))
        """The other rows that match, in no order."""

    def _giving(self, answer: bool, rows: RowSet, condition: Condition) -> Iterator[RowSet]:
        """The parts of `rows` that are sure to give this answer. Rows that may give neither are marked for a visit."""
        if len(rows.rows) <= _SAMPLE:
            self._to_visit.update(rows.rows)
        elif isinstance(condition, Negation):
            yield from self._giving(not answer, rows, condition.operand)
        elif isinstance(condition, Junction):
            if answer is condition.decisive:
                yield from self._giving(answer, rows, condition.left)
            for part in self._giving(not condition.decisive, rows, condition.left):
                yield from self._giving(answer, part, condition.right)
        elif condition.fields is None:
            self._to_visit.update(rows.rows)
        elif condition.comparison or condition.asks_if_known:
            yield from self._by_kind(answer, rows, condition, self.table.column(condition.fields[0]))
        else:
            yield from self._by_cells(answer, rows, condition, list(map(self.table.column, condition.fields)))

    def _by_kind(self, answer: bool, rows: RowSet, clause: Clause, column: Cells) -> Iterator[RowSet]:
        for kind, part in rows.by_kind(column):
            if clause.asks_if_known:
                yield from self._as_one(answer, part, clause, [column])
            elif clause.comparison and (found := self._by_keys(answer, part, kind, clause.comparison, column)):
                yield found
            else:
                yield from self._by_cells(answer, part, clause, [column])

    def _by_cells(self, answer: bool, rows: RowSet, clause: Clause, columns: list[Cells]) -> Iterator[RowSet]:
        parts = rows.by_cells(columns) if columns else [rows]
        if parts is None:
            self._to_visit.update(rows.rows)
        for part in parts or ():
            yield from self._as_one(answer, part, clause, columns)

    def _as_one(self, answer: bool, rows: RowSet, clause: Clause, columns: list[Cells]) -> Iterator[RowSet]:
        """For rows that are alike in these columns, which are all that the clause reads."""
        is_unknown = any(column[rows.rows[0]] is UNKNOWN for column in columns)
        given = None if is_unknown else self._sampled(rows, clause.run)
        if given is answer:
            yield rows
        elif type(given) is not bool:
            self._to_visit.update(rows.rows)

    def _by_keys(self, answer: bool, rows: RowSet, kind: object, clause: Comparison, column: Cells) -> RowSet | None:
        """For rows whose cells are of one `kind`. None where keys cannot tell the answer."""
        other, test = self._sampled(rows, clause.other), clause.test if answer else _OPPOSITE[clause.test]
        key = lookup_key(other)
        if kind is not kind_of_key(type(key)):
            return None
        if kind is NUMBER:
            self._scope.guards.note_column(rows.cells(column), clause.test, other, clause.swapped)
        elif type(other) is not str or test not in (operator.eq, operator.ne) or self._scope.verdicts.kind_of(other):
            return None
        if test is operator.eq:
            return rows.equal_to(column, key)
        self._scope.spend(len(rows.rows))
        return rows.where(column, test, key)

    def _sampled(self, rows: RowSet, compiled: Compiled) -> Any:
        """The data that `compiled` gives for the first row. An error is left for the usual pass to raise."""
        self._scope.spend(_STEPS_A_SET)
        self._to_visit.update(rows.rows[:_SAMPLE])
        try:
            return self._scope.apply(compiled, self.table.elements(rows.rows[:1]))[0].data
        except (EvicardError, AbsentError):
            return None
