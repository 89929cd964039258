"""A table's column, held as text until its values are asked for. Most expressions read few of a table's columns."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

_SEPARATOR = "\0"
"""No cell holds it, since a table with a NUL character is refused."""
_TO_SHAPE = bytes.maketrans(b"23456789", b"1" * 8)
_SHARED_VALUES = 2**17
_REMEMBERED_SHAPES = 2**15
_SPARE_OPENINGS = 8
"""Once batches have been split this many times more than there are batches, reading the whole column is cheaper."""


class Cells(list[Any]):
    """What each row holds in one column. It is not changed once it is made."""

    @cached_property
    def types(self) -> set[type]:
        return set(map(type, self))


class Column(Sequence[Any]):
    """The cells as they are written, or their values once `read_by` has been called."""

    def __init__(self, cells: Sequence[str] = ()) -> None:
        self.has_text = self.has_missing = True
        """Whether any cell is a word, and whether any is a missing value."""
        self._batches: list[str] = []
        """The cells of each batch of rows, joined into one text."""
        self._starts = [0]
        """The first row of each batch, and then the number of rows."""
        self._value_of = SharedValues(str)
        self._values: Cells | None = None
        self._open: tuple[int, list[str]] = -1, []
        """The index and the cells of the batch that was split last."""
        self._times_opened = 0
        self.add(cells)

    def add(self, cells: Sequence[str]) -> None:
        """Appends the cells, without the blanks around them."""
        if cells:
            batch = _SEPARATOR.join(cells)
            has_blanks = batch.split(maxsplit=1) != [batch]  # The quickest search for a blank of any kind.
            self._batches.append(_SEPARATOR.join(map(str.strip, cells)) if has_blanks else batch)
            self._starts.append(self._starts[-1] + len(cells))

    def written(self) -> Iterator[str]:
        return chain.from_iterable(batch.split(_SEPARATOR) for batch in self._batches)

    @cached_property
    def joined_shapes(self) -> list[str]:
        """The shapes of the cells, in which each digit but 0 is a 1: `10.25` has the shape `10.11`.

        A million cells have few shapes, unless they are hashes or prose. So that a pattern can look at those many at
        a time, each item holds several shapes, with a separator before and after each. A shape may come again.
        """
        found: list[str] = []
        seen: set[str] = set()
        for batch in self._batches:
            # Bytes are translated many times as fast as text that is not ASCII.
            shapes = batch.encode(errors="surrogatepass").translate(_TO_SHAPE).decode(errors="surrogatepass")
            if new := set(shapes.split(_SEPARATOR)) - seen:
                found.append(_SEPARATOR.join(["", *new, ""]))
                if len(seen) < _REMEMBERED_SHAPES:
                    seen |= new
        return found

    def shapes_like(self, pattern: str) -> Iterator[str]:
        """The shapes that the pattern matches in full."""
        whole = re.compile(f"{_SEPARATOR}({pattern})(?={_SEPARATOR})")
        return (found[1] for shapes in self.joined_shapes for found in whole.finditer(shapes))

    def has_shape_unlike(self, pattern: str) -> bool:
        other = re.compile(f"{_SEPARATOR}(?!(?:{pattern}){_SEPARATOR}|\\Z)")
        return any(map(other.search, self.joined_shapes))

    def read_by(self, value_of: Callable[[str], Any]) -> None:
        self._value_of, self._values = SharedValues(value_of), None

    def values(self) -> Cells:
        if self._values is None:
            self._values = Cells(map(self._value_of.__getitem__, self.written()))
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
