"""Which of several items is the best."""

from collections.abc import Sequence
from typing import Any

from evicard.base.findings import excerpt
from evicard.evidence.card import CardText, Item, value_of
from evicard.evidence.recorder import ClaimRecorder
from evicard.evidence.total_rows import competing
from evicard.values.estimates import ends_of, is_confidence_interval
from evicard.values.figures import read_figure
from evicard.values.key_units import refuse_mixed_units
from evicard.values.model import Value, sources_of
from evicard.values.operands import error_citing
from evicard.values.ordering import keys_of_figures
from evicard.values.quantities import align, shown_with_unit, unit_of


def mark_best(items: Sequence[Item], best: str | None, recorder: ClaimRecorder) -> None:
    """Marks the best exact value, and every item that ties with it or whose confidence interval meets its own.

    A GAP cannot win, nor can a command that was quick because it failed. Raises for what has no order.
    """
    if not best:
        return
    items = competing(items)
    rivals = [(item, item.value) for item in items if item.value and not _is_blank(item.value, recorder)]
    if rivals and recorder.scope.benchmarks:
        from evicard.evidence.failed_benchmarks import shows_failed  # It loads the readers, which few cards need.

        are_failed = shows_failed([text for _, text in rivals], recorder)
        rivals = [rival for rival, is_failed in zip(rivals, are_failed, strict=True) if not is_failed]
    if not rivals:
        return
    values = [value_of(text) for _, text in rivals]
    refuse_mixed_units(values)
    keys = lows = highs = _keys(values)
    if any(is_confidence_interval(value.data) for value in values):
        ends = [ends_of(value) if is_confidence_interval(value.data) else (value, value) for value in values]
        lows, highs = _keys([low for low, _ in ends]), _keys([high for _, high in ends])
    winning = (max if best == "max" else min)(keys)
    winners = [at for at, key in enumerate(keys) if key == winning]
    lowest, highest = min(lows[at] for at in winners), max(highs[at] for at in winners)
    for (item, _), low, high in zip(rivals, lows, highs, strict=True):
        item.is_best |= low <= highest and high >= lowest


def _is_blank(text: CardText, recorder: ClaimRecorder) -> bool:
    """Whether a cell says that it has no figure: a GAP, nothing at all, or words of the author's, such as a dash."""
    if text.number is not None:
        return False
    is_gap = text.gap or recorder.scope.verdicts.kind_of(text.text) == "gap"
    return is_gap or text.claim is None or not text.text.strip()


def _keys(values: list[Value]) -> list[Any]:
    if all(type(value.data) is str for value in values) and (keys := keys_of_figures(values)):
        return keys
    for value in values:
        if type(value.data) is str and not read_figure(value.data):
            message = f"`best` cannot compare {excerpt(value.data)}, which is not one number with its unit"
            fix = "show a number here, with the rest in a `note`; `x if x != 'OOM' else none` makes a word a GAP"
            raise error_citing("type", message, value.sources, fix)
    bare = [value for value in values if type(value.data) is not str and not unit_of(value.data)]
    measured = [value for value in values if type(value.data) is str or unit_of(value.data)]
    if bare and measured and align(measured).unit:
        message = f"`best` compares {shown_with_unit(measured[0], unit_of(measured[0].data))} with "
        message += f"{shown_with_unit(bare[0], None)}, which has no unit"
        fix = "give every cell, row or column its `unit`; a figure of another kind belongs in the row's label or note"
        raise error_citing("type", message, sources_of((measured[0], bare[0])), fix)
    return align(values).numbers
