"""Which of a card's values stand for a table's total row. A total is shown like any row, but is never the best."""

from collections.abc import Sequence

from msgspec.structs import replace

from evicard.evidence.card import Item, value_of
from evicard.receipts.formats.options import Total
from evicard.receipts.receipt import Receipt
from evicard.values.model import Source, Value
from evicard.values.totals import refuse_doubt


class TotalRows:
    """The total rows of a card's receipts."""

    def __init__(self, receipts: list[Receipt]) -> None:
        self._by_place = {
            (receipt.path, str(index)): total for receipt in receipts for index, total in receipt.totals.items()
        }

    def marked(self, value: Value, repeated: Total | None) -> Value:
        """`value`, marked if its item repeats for a total row, or if it was read from such a row and no other."""
        if repeated:
            return replace(value, total=repeated)
        rows = [self._by_place.get(_row_of(source)) for source in value.sources if source.pointer]
        return replace(value, total=rows[0] if rows and all(rows) else None)


def _row_of(source: Source) -> tuple[str, str]:
    return source.receipt, source.pointer.removeprefix("/").partition("/")[0]


def competing(items: Sequence[Item]) -> Sequence[Item]:
    """The items that `best` compares. A total competes with other totals, but not with the rows of its own table."""
    values = [value_of(item.value) if item.value else Value(None) for item in items]
    if not any(value.total for value in values):
        return items
    tables = {source.receipt for value in values if not value.total for source in value.sources}
    left_out = {at: value.total for at, value in enumerate(values) if value.total and value.total.receipt in tables}
    refuse_doubt(list(left_out.values()))
    return [item for at, item in enumerate(items) if at not in left_out]
