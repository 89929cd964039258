"""The conclusions that several blocks draw from their items: gates joined by AND, limits, and the best value."""

import operator
from collections.abc import Sequence

from evicard.base.findings import UsageError
from evicard.evidence.card import CardText, Item, value_of
from evicard.evidence.recorder import ClaimRecorder
from evicard.values.comparing import relation
from evicard.values.model import Value, sources_of
from evicard.values.operands import error_citing, number_of
from evicard.values.verdicts import all_of

_NAMED_GATES = 5
"""How many failing gates a message names."""


def verdict_of(item: Item, recorder: ClaimRecorder) -> Value:
    """An item's `verdict`, or else its `value` read as one."""
    text = item.verdict or item.value
    if text is None:
        raise UsageError("definition", f"'{item.label or 'an item'}' has no verdict", fix='add verdict = "{{ ... }}"')
    value = value_of(text)
    return Value(recorder.scope.verdicts.read(value), value.sources)


def join_gates(gates: Sequence[Item], stated: CardText | None, owner: str, recorder: ClaimRecorder) -> Value:
    """The AND of `gates`. It is a contradiction if `owner` has `stated` a PASS above anything less."""
    verdicts = [verdict_of(gate, recorder) for gate in gates]
    result = all_of([verdict.data for verdict in verdicts])
    if stated and stated.kind == "pass" and result.kind != "pass":
        against = [pair for pair in zip(gates, verdicts, strict=True) if pair[1].data.kind != "pass"]
        reasons = [f"'{gate.label or 'a gate'}' is {verdict.data.word}" for gate, verdict in against[:_NAMED_GATES]]
        sources = sources_of([value_of(stated), *(verdict for _, verdict in against)])
        message = f"{owner} says {stated.text}, but {', '.join(reasons) or 'it has no gates'}"
        raise error_citing("contradiction", message, sources, "a PASS needs every gate to pass; check the receipts")
    for gate, verdict in zip(gates, verdicts, strict=True):
        if gate.verdict is None and gate.value:
            # A value that decided the gate is drawn as its verdict, with a mark.
            gate.value.kind = verdict.data.kind
            gate.value, gate.verdict = None, gate.value
    return Value(result, sources_of(verdicts))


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
