"""A table's column, held as text until its values are asked for. Most expressions read few of a table's columns."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any

_SEPARATOR = "\0"
"""No cell holds it, since a table with a NUL character is refused."""
_SHARED_VALUES = 2**17
_SPARE_OPENINGS = 8
"""Once batches have been split this many times more than there are batches, reading the whole column is cheaper."""


class Column(Sequence[Any]):
    """The cells as they are written, or their values once `read_by` has been called."""

    def __init__(self) -> None:
        self.has_text = self.has_missing = True
        """Whether any cell is a word, and whether any is a missing value."""
        self._batches: list[str] = []
        """The cells of each batch of rows, joined into one text."""
        self._starts = [0]
        """The first row of each batch, and then the number of rows."""
        self._value_of = SharedValues(str)
        self._values: list[Any] | None = None
        self._open: tuple[int, list[str]] = -1, []
        """The index and the cells of the batch that was split last."""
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
        if self._values is not None or self._times_opened > len(self._batches) + _SPARE_OPENINGS:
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
