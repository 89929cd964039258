"""The list of a card's claims. A value can reach a card only by being entered here."""

from evicard.base.text import printable
from evicard.evidence.card import Piece
from evicard.evidence.statement import Claim
from evicard.values.arithmetic import NUMBERS
from evicard.values.model import Shown, Value, Verdict
from evicard.values.operands import text_of
from evicard.values.scope import Scope


class Ledger:
    __slots__ = ("claims", "scope")

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.claims: list[Claim] = []

    def enter(self, value: Value, id: str, expression: str, label: str | None) -> Piece:
        data = value.data
        piece = Piece(
            printable(data if type(data) is str else text_of(value)), len(self.claims), None, None, False, value
        )
        if type(data) is Verdict:
            piece.kind, piece.gap = data.kind, data.kind == "gap"
        elif type(data) is not str:
            piece.number = data.exact if type(data) is Shown else data if type(data) in NUMBERS else None
            piece.gap = data is None
        self.claims.append(Claim(id, piece.text, expression, value.sources, label, piece.kind))
        return piece


def value_of(piece: Piece) -> Value:
    return piece._value or Value(piece.text)
