"""An item's limits: `at_least`, `at_most` and `max`."""

import operator

from evicard.evidence.card import Item, value_of
from evicard.evidence.recorder import ClaimRecorder
from evicard.values.comparing import relation
from evicard.values.model import Value, sources_of
from evicard.values.operands import error_citing, number_of
from evicard.values.verdicts import all_of


def apply_limits(item: Item, id: str, label: str | None, recorder: ClaimRecorder) -> None:
    """Gives an item the verdict that follows from `at_least` and `at_most`, or checks the verdict that it states."""
    if not item.value:
        return
    value, scope = value_of(item.value), recorder.scope
    if item.max:
        # Noted so that a value short of `max` is not rounded up to it.
        scope.guards.compared.append((number_of(value), operator.lt, number_of(value_of(item.max))))
    limits = []
    if item.at_least:
        limits.append(("gteq", value_of(item.at_least), "value >= at_least"))
    if item.at_most:
        limits.append(("lteq", value_of(item.at_most), "value <= at_most"))
    if not limits:
        return
    verdict = all_of([scope.verdicts.read(Value(relation(order)(value, limit, scope))) for order, limit, _ in limits])
    sources = sources_of([value, *(limit for _, limit, _ in limits)])
    rule = " and ".join(rule for _, _, rule in limits)
    if item.verdict is None:
        item.verdict = recorder.record(Value(verdict, sources), f"{id}.verdict", rule, label)
    elif item.verdict.kind != verdict.kind:
        message = f"'{label or id}' says {item.verdict.text}, but {rule} is {verdict.word} for {item.value.text}"
        sources = value_of(item.verdict).sources + sources
        raise error_citing("contradiction", message, sources, "check the receipt and the limit")
