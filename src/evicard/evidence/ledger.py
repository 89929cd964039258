"""The list of a card's claims. A value can reach a card only by being entered here."""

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

    def enter(self, value: Value, id: str, expression: str, label: str | None) -> CardText:
        data = value.data
        piece = CardText(
            printable(data if type(data) is str else text_of(value)), len(self.claims), None, None, False, value
        )
        if type(data) is Verdict:
            piece.kind, piece.gap = data.kind, data.kind == "gap"
        elif type(data) is not str:
            piece.number = data.exact if type(data) is Formatted else data if type(data) in NUMBERS else None
            piece.gap = data is None
        self.claims.append(Claim(id, piece.text, expression, value.sources, label, piece.kind))
        return piece


def value_of(piece: CardText) -> Value:
    return piece._value or Value(piece.text)
