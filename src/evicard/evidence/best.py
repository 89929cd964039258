"""Which of several items is the best."""

from collections.abc import Sequence

from evicard.base.findings import UsageError
from evicard.evidence.card import Item


def mark_best(items: Sequence[Item], best: str | None) -> None:
    """Marks every item that ties for the best exact value. A GAP cannot win, and text is passed over."""
    if not best:
        return
    rivals = [(item.value.number, item) for item in items if item.value and item.value.number is not None]
    if not rivals:
        return
    if len({str(item.unit) for _, item in rivals}) > 1:
        raise UsageError("definition", "`best` compares values with different units", fix="give them one unit")
    winning = (max if best == "max" else min)(number for number, _ in rivals)
    for number, item in rivals:
        item.is_best |= number == winning
