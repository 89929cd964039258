"""The verdicts that several blocks draw from their items: an item's own, gates joined by AND, and the card's."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from evicard.base.findings import UsageError
from evicard.evidence.card import CardText, Item, value_of
from evicard.evidence.recorder import ClaimRecorder
from evicard.evidence.wording import SIGNS, outcome_of
from evicard.values.model import Value, sources_of
from evicard.values.operands import error_citing
from evicard.values.verdicts import all_of

_NAMED_FAILURES = 5
"""How many failing items a message names."""
_OR_ADVISORY = "or if the item may fail, give it advisory = true"


class Result(NamedTuple):
    """A text that may show how an item turned out, and what a message calls that item."""

    name: str
    text: CardText


def results_of(item: Item, owner: str = "", is_judged: bool = False) -> Iterator[Result]:
    """The results that an item shows, with those of its gates and cells. An advisory item has none.

    A value without a mark is a result only where no verdict judges it: a test may well pass by getting `error`.
    """
    if item.advisory:
        return
    name = ", ".join(part for part in (owner, str(item.label or "")) if part)
    is_judged = is_judged or item.verdict is not None
    if item.verdict:
        yield Result(name, item.verdict)
    if item.value and (item.value.kind or not is_judged):
        yield Result(name, item.value)
    for inner in (item.gates or []) + (item.cells or []):
        yield from results_of(inner, name, is_judged)


def refuse_pass_above_failures(stated: CardText, results: Iterable[Result], recorder: ClaimRecorder) -> None:
    """`stated` is the card's PASS. A GAP does not contradict it: that is shown as unknown, and claims nothing."""
    failures = [result for result in results if _reads_as_failure(result.text, recorder)]
    if not failures:
        return
    named = failures[:_NAMED_FAILURES]
    reasons = [f"'{name or 'an item'}' is {text.text}" for name, text in named]
    sources = sources_of([value_of(stated), *(value_of(text) for _, text in named)])
    message = f"the card says {stated.text}, but {', '.join(reasons)}"
    fix = f'make the card\'s verdict depend on the item too, as in "{{{{ a and b }}}}", {_OR_ADVISORY}'
    raise error_citing("contradiction", message, sources, fix)


def _reads_as_failure(text: CardText, recorder: ClaimRecorder) -> bool:
    """A reader takes `FAIL` or `❌` for a failure with or without a mark. A plain `false` may be any setting."""
    if text.kind or text.claim is None or text.number is not None or text.text.lower() == "false":
        return text.kind == "fail"
    # A reason may follow, as in `FAIL (timeout)`. In lower case that would be a sentence: `error handling`.
    first_word = text.text.partition(" ")[0].rstrip(":,")
    word = first_word if first_word.isupper() or first_word[:1] in SIGNS else text.text
    return (recorder.scope.verdicts.kind_of(word) or outcome_of(word)) == "fail"


def verdict_of(item: Item, recorder: ClaimRecorder) -> Value:
    """An item's `verdict`, or else its `value` read as one."""
    text = item.verdict or item.value
    if text is None:
        raise UsageError("definition", f"'{item.label or 'an item'}' has no verdict", fix='add verdict = "{{ ... }}"')
    value = value_of(text)
    return Value(recorder.scope.verdicts.read(value), value.sources)


def join_gates(gates: Sequence[Item], stated: CardText | None, owner: str, recorder: ClaimRecorder) -> Value:
    """The AND of the gates that are not advisory. It is a contradiction if `owner` has `stated` a PASS above less."""
    verdicts = [verdict_of(gate, recorder) for gate in gates]
    binding = [(gate, verdict) for gate, verdict in zip(gates, verdicts, strict=True) if not gate.advisory]
    result = all_of([verdict.data for _, verdict in binding])
    against = [(gate, verdict) for gate, verdict in binding if verdict.data.kind != "pass"]
    if stated and stated.kind == "pass" and (against or not gates):
        reasons = [f"'{gate.label or 'a gate'}' is {verdict.data.word}" for gate, verdict in against[:_NAMED_FAILURES]]
        sources = sources_of([value_of(stated), *(verdict for _, verdict in against)])
        message = f"{owner} says {stated.text}, but {', '.join(reasons) or 'it has no gates'}"
        fix = f"a PASS needs every gate to pass; check the receipts, {_OR_ADVISORY}"
        raise error_citing("contradiction", message, sources, fix)
    for gate, verdict in zip(gates, verdicts, strict=True):
        if gate.verdict is None and gate.value:
            # A value that decided the gate is drawn as its verdict, with a mark.
            gate.value.kind = verdict.data.kind
            gate.value, gate.verdict = None, gate.value
    return Value(result, sources_of(verdicts))
