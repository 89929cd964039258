"""What a project's template may say. A number or verdict that it draws must be one that its block lists."""

import re
from collections.abc import Iterator, Sequence

from evicard.base.findings import CheckFailed, excerpt
from evicard.base.text import NUMERAL
from evicard.evidence.card import Block, CardText, Item
from evicard.evidence.hard_coded import free_claims
from evicard.values.model import Kind


def pieces_of(holder: Block | Item) -> Iterator[CardText]:
    for name in holder.__struct_fields__:
        value = getattr(holder, name)
        if type(value) is CardText and name not in ("x", "y"):
            yield value
        elif type(value) is list:
            for item in value:
                yield from pieces_of(item)


def _squeezed(text: str) -> str:
    return "".join(text.split())


class Listed:
    def __init__(self, block: Block, literals: Sequence[str], words: dict[str, Kind]) -> None:
        self._literals, self._words = literals, words
        self._pieces: dict[str, list[CardText]] = {}
        for piece in pieces_of(block):
            self._pieces.setdefault(_squeezed(piece.text), []).append(piece)
        self._longest = max(map(len, self._pieces), default=0)
        self._values = [same[0].text for same in self._pieces.values() if any(one.claim is not None for one in same)]
        self._tokens = {token for text in self._values for token in self._claims(text, ())}
        self._starts = {text[:end] for text in self._pieces for end in range(1, min(len(text), 12) + 1)}

    def _claims(self, text: str, literals: Sequence[str]) -> list[str]:
        """A number counts with its minus sign, since without it it is another."""
        return [
            found[0]
            for token in dict.fromkeys(free_claims(text, literals, self._words))
            for found in re.finditer(rf"(?:(?<![\w%)])[-−])?(?<![\d])(?<!\d[.,]){re.escape(token)}(?![.,]?\d)", text)
        ]

    def whole(self, lines: Sequence[tuple[str, str | None]], start: int) -> tuple[CardText, int] | None:
        """The text of the block that the lines from `start` spell in full, and how many do. Each has its own claim."""
        joined, best = "", None
        for end in range(start, len(lines)):
            joined += _squeezed(lines[end][0])
            if joined[:12] not in self._starts or len(joined) > self._longest or lines[end][1] != lines[start][1]:
                break
            same = self._pieces.get(joined, [])
            piece = next((one for one in same if str(one.claim) == str(lines[start][1])), same[0] if same else None)
            if piece and _keeps_numbers([text for text, _ in lines[start : end + 1]], piece.text):
                best = piece, end + 1 - start
        return best

    def holds_value(self, text: str) -> bool:
        """Whether a line that is no whole text is material all the same. It raises if it claims something unlisted."""
        for token in self._claims(text, self._literals):
            if token not in self._tokens and token != "GAP":
                message = f"the template draws {excerpt(token)}, in {excerpt(text)}, which is no value of its block"
                raise CheckFailed("typed-number", message, fix="compute it in the definition, and draw that value")
        return bool(self._claims(text, self._literals)) or any(value and value in text for value in self._values)

    def refuse_typed(self, text: str) -> None:
        """A typed figure is refused even on a day when it is right."""
        if typed := [token for token in free_claims(text, self._literals, self._words) if token != "GAP"]:
            message = f"{excerpt(typed[0])} is typed into the template, not read from a receipt"
            fix = "draw a value of the block, or list the phrase in the card's `literals` if it claims nothing"
            raise CheckFailed("typed-number", message, fix=fix)


def _keeps_numbers(lines: Sequence[str], whole: str) -> bool:
    return [number for line in lines for number in NUMERAL.findall(line)] == NUMERAL.findall(whole)
