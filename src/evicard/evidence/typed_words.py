"""Which of the results that `wording` finds a card's definition may not type. That depends on where the text stands."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache

from evicard.base.patterns import lazy_pattern
from evicard.base.text import printable
from evicard.evidence.hard_coded import literal_spans
from evicard.evidence.wording import (
    HOLE,
    PLAIN_OUTCOMES,
    SIGNS,
    Wording,
    find_wording,
    is_answer,
    is_number,
    outcome_of,
)
from evicard.reports.functions import FUNCTIONS
from evicard.values.queries import split_text
from evicard.values.text import Text
from evicard.values.verdicts import Vocabulary, folded

_LEGEND_END = lazy_pattern(rf"[(:,·/{HOLE}{''.join(SIGNS)}]")
_SET_UP_BEFORE = lazy_pattern(
    r"\b(?:of|over|across|on|for|between|with|among|comparing)(?: the| all)? \Z", re.IGNORECASE
)
_SET_UP_AFTER = lazy_pattern(r"(?: \w+)? (?:compared|each|side by side|비교|반복|측정|실행)\b", re.IGNORECASE)
_ZERO_OR_ONE = lazy_pattern(r"(?:zero|one|none|영|한|하나)\b", re.IGNORECASE)


class Place(Enum):
    RESULT = auto()
    """A `value` or the like. All that it says is a result."""
    CELL = auto()
    """It stands where a result would, but may be a name or a remark: a table's cell, or a note with no value."""
    COLUMN = auto()
    """A column's heading, or the name of a group. What stands under it answers it, whatever it says."""
    NAME = auto()
    """A label, a unit or a block's title. It may name an outcome, as the tile "Passed" does."""
    PROSE = auto()
    """A title, a caption or a paragraph."""


def typed_words(text: Text, place: Place, literals: Sequence[str], words: Vocabulary) -> list[Wording]:
    """The results in words or signs that a text can draw with no receipt to decide them."""
    found = typed_in(HOLE.join(map(printable, split_text(text.source, FUNCTIONS).fixed_text)), place, literals, words)
    for choices in text.literals_in_holes:
        # In `'✅' if ok else '❌'` a receipt decides. In `'✅' if ok else 'Passed'` it decides nothing.
        receipt_decides = len({outcome_of(choice) or choice for choice in choices}) > 1
        for choice in map(printable, choices):
            typed = typed_in(choice, place, literals, words)
            found += [one for one in typed if not receipt_decides or _is_figure(one)]
    return found


def _is_figure(wording: Wording) -> bool:
    """A condition can pick `none` or `one test` rightly. It cannot stand for any other count."""
    return wording.is_figure and not _ZERO_OR_ONE.match(wording.text)


def typed_in(text: str, place: Place, literals: Sequence[str], words: Vocabulary) -> list[Wording]:
    """The same for plain text, in which `HOLE` stands for each value."""
    if place in (Place.RESULT, Place.CELL) and (whole := _as_whole(text, words)):
        # A literal is for what claims nothing. As a value, only an answer can: `None` may be a setting.
        may_be_literal = place is Place.CELL or is_answer(text)
        return [] if may_be_literal and text.strip() in literals else [whole]
    if place is Place.NAME and text.strip().isalpha() and outcome_of(text):
        return []
    allowed = literal_spans(text, literals)
    return [wording for wording in _found_in(text, place) if not any(_covers(span, wording) for span in allowed)]


def _covers(literal: tuple[int, int], wording: Wording) -> bool:
    """A literal cannot hold a hole, so for wording around one, any part of it is enough."""
    start, end = literal
    if HOLE in wording.text:
        return start < wording.end and wording.start < end
    return start <= wording.start and wording.end <= end


def _as_whole(text: str, words: Vocabulary) -> Wording | None:
    """The text, if it is nothing but a result."""
    if is_number(text) or is_answer(text):
        return Wording("number" if is_number(text) else "sign", text.strip(), 0, len(text))
    # GAP says that nothing is known, which is always safe.
    if outcome_of(text) or words.get(folded(text), "gap") != "gap":
        return Wording("sign", text.strip(), 0, len(text))
    return None


@lru_cache(maxsize=1024)  # A project's definitions repeat their labels.
def _found_in(text: str, place: Place) -> tuple[Wording, ...]:
    return tuple(_in_running_text(text, place))


def _in_running_text(text: str, place: Place) -> Iterator[Wording]:
    for wording in find_wording(text):
        if place is Place.COLUMN and wording.kind != "number":
            continue
        if wording.kind == "count" and place is not Place.RESULT and _is_set_up(text, wording):
            continue
        if wording.kind == "sign" and place is Place.NAME and _is_legend(text, wording):
            continue
        yield wording
    if place in (Place.RESULT, Place.CELL) and (HOLE not in text or text.endswith(")")):
        # With no figure to count them, `Tests passed` and `테스트 통과` are results here. So is `120 ms (통과)`.
        *subject, last = text.split() or [""]
        word = last.strip("().!")
        if subject and word.lower() in PLAIN_OUTCOMES and (HOLE not in text or last.startswith("(")):
            yield Wording("sign", word, text.rindex(word), text.rindex(word) + len(word))


def _is_set_up(text: str, count: Wording) -> bool:
    """Whether a count says how something was measured, as in "averaged over five seeds" and `다섯 번 반복`."""
    return bool(_SET_UP_BEFORE.search(text, 0, count.start) or _SET_UP_AFTER.match(text, count.end))


def _is_legend(text: str, sign: Wording) -> bool:
    """Whether a sign only repeats the outcome that a name gives beside it, as in `✅ Passed` or `❌ Failing tests`."""
    beside = text[: sign.start] + " " + _LEGEND_END.split(text[sign.end :])[0]
    return any(outcome_of(word) == SIGNS[sign.text] for word in beside.replace("\ufe0f", " ").split())
