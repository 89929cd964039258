"""A table's column, held as text until its values are asked for. Most expressions read few of a table's columns."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any

_SEPARATOR = "\0"
"""No cell holds it."""
_SHARED_VALUES = 2**17


class Column(Sequence[Any]):
    """The cells as they are written, or their values once `read_by` has been called."""

    def __init__(self) -> None:
        self.has_text = self.has_missing = True
        """Whether any cell is a word, and whether any is a missing value."""
        self._batches: list[str] = []
        self._starts = [0]
        self._value_of = SharedValues(str)
        self._values: list[Any] | None = None
        self._open: tuple[int, list[str]] = -1, []
        self._times_opened = 0

    def add(self, cells: Sequence[str]) -> None:
        if cells:
            self._batches.append(_SEPARATOR.join(cells))
            self._starts.append(self._starts[-1] + len(cells))

    def written(self) -> Iterator[str]:
        return chain.from_iterable(batch.split(_SEPARATOR) for batch in self._batches)

    def translated(self, table: dict[int, Any]) -> Iterator[set[str]]:
        """For each batch of cells, the different texts that `str.translate` makes of them."""
        return (set(batch.translate(table).split(_SEPARATOR)) for batch in self._batches)

    def read_by(self, value_of: Callable[[str], Any]) -> None:
        self._value_of, self._values = SharedValues(value_of), None

    def values(self) -> list[Any]:
        if self._values is None:
            self._values = list(map(self._value_of.__getitem__, self.written()))
            self._value_of.clear()
        return self._values

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.values())

    def __getitem__(self, index: Any) -> Any:
        # To go back and forth among the batches costs more than to read them all.
        if self._values is not None or self._times_opened > len(self._batches) + 8:
            return self.values()[index]
        row = range(len(self))[index]
        if isinstance(row, range):
            return [self[each] for each in row]
        batch = bisect_right(self._starts, row) - 1
        if self._open[0] != batch:
            self._open = batch, self._batches[batch].split(_SEPARATOR)
            self._times_opened += 1
        return self._value_of[self._open[1][row - self._starts[batch]]]


class SharedValues(dict[str, Any]):
    """Each different cell is read once, and its rows share the value: most columns repeat themselves."""

    def __init__(self, value_of: Callable[[str], Any]) -> None:
        self._value_of = value_of

    def __missing__(self, cell: str) -> Any:
        if len(self) > _SHARED_VALUES:
            self.clear()
        value = self[cell] = self._value_of(cell)
        return value
