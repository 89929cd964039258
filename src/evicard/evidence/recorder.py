"""The list of a card's claims. A value can reach a card only by being recorded here."""

from evicard.base.text import printable
from evicard.evidence.card import CardText
from evicard.evidence.statement import Claim
from evicard.values.arithmetic import NUMBERS
from evicard.values.model import Formatted, Value, Verdict
from evicard.values.operands import text_of
from evicard.values.scope import Scope


class ClaimRecorder:
    __slots__ = ("claims", "scope")

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.claims: list[Claim] = []

    def record(self, value: Value, id: str, expression: str, label: str | None) -> CardText:
        """Lists `value` as a claim, and returns the text that shows it on the card."""
        data = value.data
        text = CardText(printable(data if type(data) is str else text_of(value)), len(self.claims), value)
        if type(data) is Verdict:
            text.kind = data.kind
            text.gap = data.kind == "gap"
        elif type(data) is Formatted:
            text.number = data.exact
        elif type(data) in NUMBERS:
            text.number = data
        elif data is None:
            text.gap = True
        self.claims.append(Claim(id, text.text, expression, value.sources, label, text.kind))
        return text
