"""A long list of records seen by its columns, with the indexes that passes over it have needed so far.

Nothing here depends on a card, so the cards that share a receipt share its tables.
"""

import operator
from array import array
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from decimal import Decimal
from functools import cached_property, partial
from itertools import compress, repeat
from typing import Any, TypeAlias, TypeVar

from msgspec.structs import replace

from evicard.base.numbers import WrittenNumber
from evicard.receipts.formats.column import Cells
from evicard.receipts.formats.options import Total
from evicard.receipts.formats.rows import ABSENT, UNKNOWN, Rows, cells_of
from evicard.values.arithmetic import NUMBERS
from evicard.values.comparing import kind_of_key, lookup_key
from evicard.values.model import Value
from evicard.values.rounding import Test
from evicard.values.scope import Scope

T = TypeVar("T")
Field: TypeAlias = tuple[str, ...]
"""The keys that lead from a record to a cell: `("time", "ms")` for `it.time.ms`."""

SHORTEST = 40
"""A shorter list is quicker to walk."""
_KEPT_BY_A_CARD = 16
"""How many tables of computed lists are kept at a time."""
_LEAST_ROWS_A_SET = 8
"""With fewer on average, evaluating a clause once for each set of equal rows saves no time."""
_SCALARS = {str, int, bool, WrittenNumber, type(None), type(ABSENT)}


class _Elements(dict[int, Value]):
    """The elements of a receipt's list by their rows, each made when it is first asked for."""

    def __init__(self, xs: Value, totals: dict[int, Total]) -> None:
        self._xs, self._totals = xs, totals

    def __missing__(self, row: int) -> Value:
        element = self._xs.part(row)
        self[row] = element = replace(element, total=self._totals[row]) if row in self._totals else element
        return element


class Table:
    """The columns of one list. The list is either a receipt's own, or computed, with a `Value` for each element."""

    def __init__(self, xs: Value) -> None:
        self._xs = replace(xs, receipt=None)  # The receipt holds its tables, and a cycle would keep both in memory.
        self._is_computed = not xs.located
        self.totals: dict[int, Total] = xs.receipt.totals if xs.receipt else {}
        if self._is_computed:
            self.totals = {row: element.total for row, element in enumerate(xs.data) if element.total}
        rows: Sequence[int] = range(len(xs.data))
        self.records = RowSet(_packed(row for row in rows if row not in self.totals) if self.totals else rows)
        """The rows that are not totals."""
        self._columns: dict[Field, Cells] = {}
        self._elements = _Elements(self._xs, self.totals)

    def elements(self, rows: Sequence[int]) -> list[Value]:
        """These of the list's elements, as `Value.elements` gives them."""
        known = self._xs.data if self._is_computed else self._elements
        return list(map(known.__getitem__, rows))

    def column(self, field: Field) -> Cells:
        """The cell of each row: a scalar as a receipt holds it, `ABSENT`, or `UNKNOWN` for anything else."""
        if field not in self._columns:
            records = [element.data for element in self._xs.data] if self._is_computed else self._xs.data
            column = records.cells(field[0]) if isinstance(records, Rows) else cells_of(records, field[0])
            for key in field[1:]:
                column = cells_of(column, key)
            # A key that is not ASCII may be there in another Unicode form.
            known = _SCALARS if "".join(field).isascii() else _SCALARS - {type(ABSENT)}
            if not column.types <= known:
                column = Cells(cell if type(cell) in known else UNKNOWN for cell in column)
            self._columns[field] = column
        return self._columns[field]

    def holds_numbers(self, field: Field) -> bool:
        """Whether there are records, and each has a bare number there."""
        return bool(self.records.rows) and self.records.types(self.column(field)) <= NUMBERS

    @cached_property
    def has_sibling_rows(self) -> bool:
        """Whether the rows are different elements of one list in a receipt. Their places then differ only by index."""
        if not self._is_computed:
            return True
        if not all(element.located and len(element.sources) == 1 for element in self._xs.data):
            return False
        sources = {element.sources[0] for element in self._xs.data}
        lists = {(source.receipt, source.pointer.rstrip("0123456789")) for source in sources}
        return len(sources) == len(self._xs.data) and len(lists) == 1 and lists.pop()[1].endswith("/")


def table_of(xs: Value, scope: Scope) -> Table | None:
    """None unless `xs` is a long list, either of a receipt or of values that were taken from one."""
    if not (type(xs.data) is list or isinstance(xs.data, Rows)) or len(xs.data) < SHORTEST:
        return None
    receipt = scope.receipts.get(xs.sources[0].receipt) if xs.located else None
    tables = receipt.tables if receipt else scope.tables
    # A table keeps its list alive, so no other list can get the same id.
    key = id(xs.data), xs.located and xs.sources[0], xs.receipt is None
    if key not in tables:
        if not receipt:
            scope.spend(len(xs.data))
            if len(tables) >= _KEPT_BY_A_CARD:
                del tables[next(iter(tables))]
        if not _has_expected_elements(xs):
            return None
        tables[key] = Table(xs)
    tables[key] = table = tables.pop(key)  # The least recently used comes first.
    return table  # type: ignore[no-any-return]


def _has_expected_elements(xs: Value) -> bool:
    """Whether a receipt's list holds only plain data, or a computed list only `Value`s, as `Table` assumes."""
    if isinstance(xs.data, Rows):
        return True
    types = set(map(type, xs.data))
    return Value not in types if xs.located else types == {Value}


class RowSet:
    """Some rows of a table, in order. It remembers how it was split, so that its parts can be indexed in their turn."""

    __slots__ = ("_known", "rows")

    def __init__(self, rows: Sequence[int]) -> None:
        self.rows = rows
        self._known: dict[Hashable, Any] = {}

    def once(self, question: Hashable, answer: Callable[[], T]) -> T:
        """The answer, worked out only the first time. It may depend on nothing but the question and the table."""
        if question not in self._known:
            self._known[question] = answer()
        return self._known[question]  # type: ignore[no-any-return]

    def cells(self, column: Cells) -> list[Any]:
        if len(self.rows) == len(column):
            return column
        return self.once(("cells", id(column)), lambda: list(map(column.__getitem__, self.rows)))

    def types(self, column: Cells) -> set[type]:
        if len(self.rows) == len(column) or (self.rows and len(column.types) == 1):
            return column.types
        return self.once(("types", id(column)), lambda: set(map(type, self.cells(column))))

    def _keys(self, column: Cells) -> list[Any]:
        """The `lookup_key` of each cell."""

        def keys() -> list[Any]:
            cells = self.cells(column)
            texts = (cell for cell in set(cells) if type(cell) is str) if str in self.types(column) else ()
            changed = {text: key for text in texts if (key := lookup_key(text)) is not text}
            return list(map(changed.get, cells, cells)) if changed else cells

        return self.once(("keys", id(column)), keys)

    def by_kind(self, column: Cells) -> list[tuple[object, "RowSet"]]:
        """The rows by the `kind_of_key` of their cells."""
        keys = self._keys(column)
        if keys is self.cells(column):
            types = self.types(column)
        else:
            types = self.once(("key types", id(column)), lambda: set(map(type, keys)))
        kinds = {of: kind_of_key(of) for of in types}
        if len(distinct := set(kinds.values())) == 1:
            return [(distinct.pop(), self)]
        parts = self.once(("kinds", id(column)), lambda: self._grouped(map(kinds.__getitem__, map(type, keys))))
        return list(parts.items())

    def by_cells(self, columns: list[Cells]) -> list["RowSet"] | None:
        """The rows by their cells, as they are written. None if too many differ for that to save any work."""

        def split() -> list[RowSet] | None:
            spellings = [self._spellings(column) for column in columns]
            if len(set(zip(*spellings, strict=True))) > max(1, len(self.rows) // _LEAST_ROWS_A_SET):
                return None
            return list(self._grouped(zip(*spellings, strict=True)).values())

        return self.once(("spellings", *map(id, columns)), split)

    def _spellings(self, column: Cells) -> list[Any]:
        """The cells, changed where Python would take `1`, `1.0` and `true` for one."""
        cells, types = self.cells(column), self.types(column)
        if WrittenNumber not in types and not types >= {int, bool}:
            return cells
        return [(type(cell), cell.text if type(cell) is WrittenNumber else cell) for cell in cells]

    def where(self, column: Cells, test: Test, key: Any) -> "RowSet":
        """The rows whose `lookup_key` passes the test against `key`."""
        if type(key) is int and self.types(column) == {WrittenNumber}:
            key = Decimal(key)  # Each comparison would convert it.
        return RowSet(_packed(compress(self.rows, map(test, self._keys(column), repeat(key)))))

    def equal_to(self, column: Cells, key: Any) -> "RowSet":
        """As `where`, but by an index once a second key is asked for. One look-up does not repay making it."""
        first, found = self.once(("first", id(column)), lambda: (key, self.where(column, operator.eq, key)))
        if key == first:
            return found
        rows = self.once(("index", id(column)), lambda: self._index(self._keys(column))).get(key, ())
        return rows if isinstance(rows, RowSet) else RowSet(rows)

    def _index(self, keys: list[Any]) -> "Mapping[Hashable, RowSet | tuple[int]]":
        """The rows by their keys. Ids, which all differ, are spared a set for each."""
        single = dict(zip(keys, zip(self.rows), strict=True))
        return single if len(single) == len(keys) else self._grouped(keys)

    def _grouped(self, keys: Iterable[Hashable]) -> dict[Hashable, "RowSet"]:
        groups: dict[Hashable, array[int]] = defaultdict(_packed)
        for key, row in zip(keys, self.rows, strict=True):
            groups[key].append(row)
        return {key: RowSet(rows) for key, rows in groups.items()}


_packed = partial(array, "I")
"""Row numbers at four bytes each, where a list would take forty."""
