"""What a project's template may say. A number or verdict that it draws must be one that its block lists."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from evicard.base.findings import CheckFailed, excerpt
from evicard.base.language import Language
from evicard.base.text import NUMERAL, without_spaces
from evicard.evidence.card import Block, CardText, texts_in
from evicard.evidence.hard_coded import free_claims
from evicard.evidence.typed_words import Place, typed_in
from evicard.render.layout.axes import possible_labels
from evicard.values.model import Kind

_PREFIX_LENGTH = 12
"""Lines are joined in search of a text only while their first characters, up to this many, start one."""
# A minus is a sign only where it follows no word or figure; in `3-5` it is a dash.
_OPTIONAL_SIGN = r"(?:(?<![\w%)])[-−])?"
_NUMBER_START = r"(?<![\d])(?<!\d[.,])"
_NUMBER_END = r"(?![.,]?\d)"


class DrawnLine(NamedTuple):
    text: str
    cited_claim: str | None
    """Its `data-value`. A template can write any, so it only decides between texts that read the same."""


class TextMatch(NamedTuple):
    text: CardText
    line_count: int


class AllowedText:
    """The texts of one block, against which the lines that a template drew for it are checked."""

    def __init__(
        self, block: Block, literals: Sequence[str], verdict_words: dict[str, Kind], language: Language
    ) -> None:
        self._literals, self._verdict_words = literals, verdict_words
        texts = _written_texts(block)
        # Wrapping drops spaces and breaks words, so texts are looked up without their white space.
        self._texts: dict[str, list[CardText]] = {}
        for text in texts:
            self._texts.setdefault(without_spaces(text.text), []).append(text)
        self._longest = max(map(len, self._texts), default=0)
        self._prefixes = {key[:end] for key in self._texts for end in range(1, min(len(key), _PREFIX_LENGTH) + 1)}
        self._values = [same[0].text for same in self._texts.values() if any(one.claim is not None for one in same)]
        self._value_tokens = {token for value in self._values for token in self._claim_tokens(value, ())}

        self.axis_labels = possible_labels(block, language)
        """What may stand on an axis, although it is no value."""
        if any(text.number is not None and text.number < 0 for text in texts):
            self.axis_labels.add("0")  # A track with a negative bar labels its zero.

    def _claim_tokens(self, text: str, literals: Sequence[str]) -> list[str]:
        """The numbers and verdict words in `text`. A number keeps its minus sign, so that 5 does not pass for -5."""
        tokens = []
        for token in dict.fromkeys(free_claims(text, literals, self._verdict_words)):
            tokens += re.findall(_OPTIONAL_SIGN + _NUMBER_START + re.escape(token) + _NUMBER_END, text)
        return tokens

    def match(self, lines: Sequence[DrawnLine], start: int) -> TextMatch | None:
        """The longest text of the block that the lines from `start` on spell out in full, or None."""
        cited = lines[start].cited_claim
        joined, longest_match = "", None
        for end in range(start, len(lines)):
            joined += without_spaces(lines[end].text)
            can_match = joined[:_PREFIX_LENGTH] in self._prefixes and len(joined) <= self._longest
            if not can_match or lines[end].cited_claim != cited:
                break
            if candidates := self._texts.get(joined):
                text = next((one for one in candidates if str(one.claim) == str(cited)), candidates[0])
                if _has_same_numbers(lines[start : end + 1], text.text):
                    longest_match = TextMatch(text, end + 1 - start)
        return longest_match

    def refuse_unlisted(self, line: str) -> None:
        """Raises if a line holds a number or verdict that is in none of the block's values."""
        for token in self._claim_tokens(line, self._literals):
            if token not in self._value_tokens and token != "GAP":
                message = f"the template draws {excerpt(token)}, in {excerpt(line)}, which is no value of its block"
                raise CheckFailed("typed-number", message, fix="compute it in the definition, and draw that value")

    def holds_value(self, line: str) -> bool:
        """Whether a line holds a value among other words, and so must be as large as the contract wants values."""
        return bool(self._claim_tokens(line, self._literals)) or any(value and value in line for value in self._values)

    def refuse_hard_coded(self, text: str, is_conditional: bool) -> None:
        """Raises if text from a template's source holds a number or verdict, even one that is right today."""
        typed = free_claims(text, self._literals, self._verdict_words)
        # Under a condition, as in `"✓" if item.verdict.kind == "pass"`, a sign or a claim follows from the block.
        words = typed_in(text.strip(), Place.NAME, self._literals, self._verdict_words)
        typed += [wording.text for wording in words if wording.is_figure or not is_conditional]
        for token in typed:
            if token != "GAP":
                message = f"{excerpt(token)} is typed into the template, not read from a receipt"
                fix = "draw a value of the block, or list the phrase in the card's `literals` if it claims nothing"
                raise CheckFailed("typed-number", message, fix=fix)


def _written_texts(block: Block) -> list[CardText]:
    """The texts of a block that a template may write. A series' lists are plotted, never written."""
    plotted = {text for item in block.items if not item.is_point for text in (item.x, item.y)}
    return [text for text in texts_in(block) if text not in plotted]


def _has_same_numbers(lines: Sequence[DrawnLine], text: str) -> bool:
    """Without spaces, `1 2` and `12` look alike. This tells them apart."""
    drawn = [number for line in lines for number in NUMERAL.findall(line.text)]
    return drawn == NUMERAL.findall(text)
