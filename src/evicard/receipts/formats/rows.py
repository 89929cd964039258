"""The records of a table or a log, made only on demand. As objects they are many times the file's size."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Any

from evicard.receipts.formats.column import Cells, Column


class _Absent:
    """A type of its own, since cells are sorted by their types."""


ABSENT: Any = _Absent()
"""The cell of a record that lacks the key."""
UNKNOWN: Any = object()
"""Stands for a cell that a column cannot give, as when the record is not an object. Its row is evaluated as usual."""


def cells_of(records: "Sequence[Any] | Rows", key: str) -> Cells:
    """What each record holds under `key`."""
    try:
        return Cells(map(dict.get, records, repeat(key), repeat(ABSENT)))
    except TypeError:
        return Cells(record.get(key, ABSENT) if type(record) is dict else UNKNOWN for record in records)


class Rows:
    """Stands for a list of records, all of which were found to be readable."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def __getitem__(self, index: int) -> Any: ...

    @abstractmethod
    def cells(self, key: str) -> Cells:
        """As `cells_of`, without making the records."""

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))


class TableRows(Rows):
    def __init__(self, columns: dict[str, Column]) -> None:
        self._columns = columns

    def __len__(self) -> int:
        return len(next(iter(self._columns.values())))

    def __getitem__(self, index: int) -> dict[str, Any]:
        return {name: column[index] for name, column in self._columns.items()}

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self._columns, row, strict=True)) for row in zip(*self._columns.values(), strict=True))

    def cells(self, key: str) -> Cells:
        return self._columns[key].values() if key in self._columns else Cells(repeat(ABSENT, len(self)))
