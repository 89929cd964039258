"""The verdicts that several blocks draw from their items: an item's own, and gates joined by AND."""

from collections.abc import Sequence

from evicard.base.findings import UsageError
from evicard.evidence.card import CardText, Item, value_of
from evicard.evidence.recorder import ClaimRecorder
from evicard.values.model import Value, sources_of
from evicard.values.operands import error_citing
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
