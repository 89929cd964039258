"""What a card may say about a table's layout, and what the reader tells of its rows besides their data."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from msgspec import Struct

EmptyRows: TypeAlias = Literal["keep", "skip"]


class TableOptions(Struct, frozen=True):
    """Each option settles one doubt. None leaves it to the file."""

    header: bool | None = None
    total: tuple[str, ...] | None = None
    """The rows that sum up the others, each as `first`, `last` or its label; or just `none`."""
    empty_rows: EmptyRows | None = None


NO_OPTIONS = TableOptions()


def table_options(header: bool | None, total: str | Sequence[str] | None, empty_rows: EmptyRows | None) -> TableOptions:
    """The options as a card or a command gives them, where one total row needs no list."""
    if isinstance(total, str):
        total = [total]
    return TableOptions(header, None if total is None else tuple(total), empty_rows)


class Total(Struct, frozen=True, gc=False):
    """The mark of a row that sums up other rows, or may do so."""

    index: int
    line: int
    label_column: str | None
    """The column in which the row is called a total, if there is one."""
    name: str
    """How the `total` option would name the row."""
    is_sure: bool
    receipt: str = ""
