"""What a project's template may say. A number or verdict that it draws must be one that its block lists."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec import Struct

from evicard.base.findings import CheckFailed, excerpt
from evicard.base.language import Language
from evicard.base.text import NUMERAL, without_spaces
from evicard.evidence.card import Block, CardText, texts_in, value_of
from evicard.evidence.hard_coded import free_claims
from evicard.evidence.typed_words import Place, typed_in
from evicard.evidence.wording import outcome_of
from evicard.render.custom.conditions import Condition
from evicard.render.custom.lines import Line
from evicard.values.figures import read_figure
from evicard.values.key_units import units_in_keys
from evicard.values.model import Kind
from evicard.values.stated_units import unit_at_start
from evicard.values.units import Unit, leading_unit

# A minus is a sign only where it follows no word or figure; in `3-5` it is a dash.
_SIGN = re.compile(r"(?<![\w%)])[-−]")
_NUMBER_START = re.compile(r"(?<!\d)(?<!\d[.,])")
_NUMBER_END = re.compile(r"(?![.,]?\d)")


class TextMatch(Struct, gc=False):
    text: CardText
    line_count: int


class AllowedText:
    """The texts of one block, against which the lines that a template drew for it are checked."""

    def __init__(
        self,
        block: Block,
        literals: Sequence[str],
        verdict_words: dict[str, Kind],
        language: Language,
        rounded: set[str],
    ) -> None:
        self._rounded = rounded
        self._block, self._literals, self._verdict_words, self._language = block, literals, verdict_words, language
        # Wrapping drops spaces and breaks words, so texts are looked up without their white space.
        self._texts: dict[str, list[CardText]] = {}
        for text in _written_texts(block):
            self._texts.setdefault(without_spaces(text.text), []).append(text)

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self._texts)

    @cached_property
    def axis_labels(self) -> set[str]:
        """What may stand on an axis, although it is no value."""
        from evicard.render.layout.axes import possible_labels

        labels = possible_labels(self._block, self._language)
        if any(text.number is not None and text.number < 0 for same in self._texts.values() for text in same):
            labels.add("0")  # A track with a negative bar labels its zero.
        return labels

    @cached_property
    def _values(self) -> list[str]:
        return [same[0].text for same in self._texts.values() if any(one.claim is not None for one in same)]

    @cached_property
    def _value_tokens(self) -> set[str]:
        return {token for value in self._values for token in self._claim_tokens(value, ())}

    def _claim_tokens(self, text: str, literals: Sequence[str]) -> list[str]:
        """The numbers and verdict words in `text`. A number keeps its minus sign, so that 5 does not pass for -5."""
        tokens = dict.fromkeys(free_claims(text, literals, self._verdict_words))
        return [signed for token in tokens for signed in _signed_occurrences(token, text)]

    def match(self, lines: Sequence[Line], start: int) -> TextMatch | None:
        """The longest text of the block that the lines from `start` on spell out in full, or None."""
        # A template can write any `data-value`, so that only decides between texts that read the same.
        cited = lines[start].style.get("data-value")
        joined, longest_match = "", None
        for end in range(start, len(lines)):
            if lines[end].style.get("data-value") != cited:
                break
            joined += without_spaces(lines[end].text)
            if candidates := self._texts.get(joined):
                text = candidates[0]
                if len(candidates) > 1:
                    text = next((one for one in candidates if str(one.claim) == str(cited)), text)
                is_verbatim = end == start and lines[end].text == text.text
                if is_verbatim or _has_same_numbers(lines[start : end + 1], text.text):
                    longest_match = TextMatch(text, end + 1 - start)
            elif not self._starts_a_text(joined):
                break
        return longest_match

    def _starts_a_text(self, start: str) -> bool:
        index = bisect_left(self._sorted, start)
        return index < len(self._sorted) and self._sorted[index].startswith(start)

    def refuse_unlisted(self, line: str) -> None:
        """Raises if a line holds a number or verdict that is in none of the block's values."""
        for token in self._claim_tokens(line, self._literals):
            if token not in self._value_tokens and token != "GAP":
                message = f"the template draws {excerpt(token)}, in {excerpt(line)}, which is no value of its block"
                raise CheckFailed("typed-number", message, fix="compute it in the definition, and draw that value")
        for numeral in NUMERAL.finditer(line):
            if (stated := unit_at_start(line[numeral.end() :])) and (own := self._other_unit(numeral[0], stated)):
                message = f"the template draws {numeral[0]} in '{stated.name}', in {excerpt(line)}"
                fix = "draw the value as it is, and give its `unit` in the definition"
                raise CheckFailed("typed-number", f"{message}, but that value is in '{own.name}'", fix=fix)

    def _other_unit(self, numeral: str, stated: Unit) -> Unit | None:
        """The unit of the values that hold `numeral`, if none of them can be in the stated one."""
        texts = [text for same in self._texts.values() for text in same if numeral in NUMERAL.findall(text.text)]
        units = [unit for text in texts if (unit := _unit_of(text)) and unit.is_known]
        is_other = all(not leading_unit(unit).equals(leading_unit(stated)) for unit in units)
        return units[0] if units and len(units) == len(texts) and is_other else None

    def refuse_rounded(self, line: str) -> None:
        """Raises if a line holds a value that the template rounded. 0.7996 would otherwise pass for its limit, 0.8."""
        for numeral in NUMERAL.findall(line) if self._rounded else ():
            if not self._rounded.isdisjoint((numeral, f"-{numeral}")):
                message = f"the template rounds a value to {numeral}, in {excerpt(line)}"
                raise CheckFailed("typed-number", message, fix="round it in the definition, which heeds its limits")

    def holds_value(self, line: str) -> bool:
        """Whether a line holds a value among other words, and so must be as large as the contract wants values."""
        return bool(self._claim_tokens(line, self._literals)) or any(value and value in line for value in self._values)

    def refuse_hard_coded(self, text: str, condition: Condition) -> None:
        """Raises if text from a template's source holds a number or verdict, even one that is right today."""
        typed = free_claims(text, self._literals, self._verdict_words)
        # Under a condition, as in `"✓" if item.verdict.kind == "pass"`, a sign or a claim follows from the block.
        place = Place.CELL if condition is Condition.PRESENCE and outcome_of(text.strip()) else Place.NAME
        words = typed_in(text.strip(), place, self._literals, self._verdict_words)
        typed += [wording.text for wording in words if wording.is_figure or condition is not Condition.RESULT]
        for token in typed:
            if token != "GAP":
                message = f"{excerpt(token)} is typed into the template, not read from a receipt"
                fix = "draw a value of the block, or list the phrase in the card's `literals` if it is not a result"
                if condition is Condition.PRESENCE:
                    fix = '`if item.verdict` holds for FAIL too: ask `item.verdict.kind == "pass"`; or else ' + fix
                raise CheckFailed("typed-number", message, fix=fix)


def _unit_of(text: CardText) -> Unit | None:
    """The unit of a text that is one figure, whether or not it shows it."""
    if len(NUMERAL.findall(text.text)) != 1:
        return None
    figure = read_figure(text.text)
    return (figure and figure.unit) or text.unit or next(iter(units_in_keys(value_of(text))), None)


def _signed_occurrences(token: str, text: str) -> Iterator[str]:
    """`token` with any minus sign before it, for each place where it is not a part of a longer number."""
    start = -1
    while (start := text.find(token, start + 1)) >= 0:
        if _NUMBER_START.match(text, start) and _NUMBER_END.match(text, start + len(token)):
            yield text[start - 1] + token if start and _SIGN.match(text, start - 1) else token


def _written_texts(block: Block) -> list[CardText]:
    """The texts of a block that a template may write. A series' lists are plotted, never written."""
    plotted = {text for item in block.items if not item.is_point for text in (item.x, item.y)}
    return [text for text in texts_in(block) if text not in plotted]


def _has_same_numbers(lines: Sequence[Line], text: str) -> bool:
    """Without spaces, `1 2` and `12` look alike. This tells them apart."""
    drawn = [number for line in lines for number in NUMERAL.findall(line.text)]
    return drawn == NUMERAL.findall(text)
