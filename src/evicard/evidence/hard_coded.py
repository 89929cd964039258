"""Finds numbers and verdicts that were written by hand, where they should have been read from a receipt.

Cards, templates and posts all ask `find_hard_coded`, so they agree on what a number or a verdict is.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from evicard.base.text import NUMERAL, printable
from evicard.values.text import Text
from evicard.values.verdicts import Vocabulary, prose_pattern

# Digits are part of a name when Latin letters stand before them (p95, SHA-256, v2.1, pass@1), in 2D, 3D and 2FA, and
# in a hash, where letters and more digits follow. A unit or a Korean counter after a number does not make it a name.
_NAME_START = r"(?:[A-Za-z]|[23][DF]|\d+[a-f]+\d(?=[\da-f]{3}))"
_REST_OF_WORD = r"\w*?(?![A-Za-z0-9_])"
_NAME = rf"{_NAME_START}{_REST_OF_WORD}(?:[-.@]\d{_REST_OF_WORD})*"

_WORD = re.compile(r"[^\W\d]\w*")
_ANY_DIGITS = re.compile(rf"{NUMERAL.pattern}|[¼-¾⅐-⅞①-⒛⓪-⓿❶-➓]+")


class HardCoded(NamedTuple):
    """A number or a verdict word, and where it stands in the text that was searched."""

    kind: Literal["number", "verdict"]
    text: str
    start: int
    end: int


def literal_spans(text: str, literals: Sequence[str]) -> list[tuple[int, int]]:
    """Where a definition's `literals` stand in a text."""
    return [match.span() for phrase in literals for match in re.finditer(re.escape(phrase), text)]


def find_hard_coded(text: str, words: Vocabulary, literals: Sequence[str] = ()) -> list[HardCoded]:
    """Returns the numbers and verdict words in running text, in order, except those inside one of the `literals`."""
    allowed = literal_spans(text, literals)
    found = []
    for match in _pattern(tuple(words)).finditer(text):
        # Names are matched, without a group, only so that the search steps over their digits.
        if match.lastgroup is None or any(start <= match.start() and match.end() <= end for start, end in allowed):
            continue
        found.append(HardCoded("verdict" if match["verdict"] else "number", match[0], *match.span()))
    return found


def free_claims(text: str, literals: Sequence[str], words: Vocabulary) -> list[str]:
    """Returns just the text of each thing that `find_hard_coded` finds."""
    return [found.text for found in find_hard_coded(text, words, literals)]


def hard_coded_in(text: Text, strict: bool, literals: Sequence[str], words: Vocabulary) -> Iterator[str]:
    """Yields each hard-coded number and verdict that a text of a card's definition can draw.

    `strict` is for a field that holds a result, such as a value. It may have no digit, even in a name, and no verdict
    word in any letter case.
    """
    for part in map(printable, text.fixed_text):
        if strict:
            yield from _in_result(part, words)
        else:
            yield from free_claims(part, literals, words)
    for choices in text.literals_in_holes:
        yield from _in_choices(choices, strict, literals, words)


def _in_result(text: str, words: Vocabulary) -> Iterator[str]:
    yield from _ANY_DIGITS.findall(text)
    yield from (found.text for found in find_hard_coded(text, words) if found.kind == "verdict")
    yield from (word for word in {*_WORD.findall(text), text.strip()} if word.lower() in words)


def _in_choices(choices: Sequence[str], strict: bool, literals: Sequence[str], words: Vocabulary) -> Iterator[str]:
    """`choices` are the constants of which an expression draws one."""
    kinds = [words.get(choice.strip().lower()) for choice in choices]
    # In `'PASS' if ok else 'FAIL'` a receipt decides. An expression that can give only one verdict decides nothing.
    receipt_decides = len(set(kinds)) > 1
    for choice, kind in zip(choices, kinds, strict=True):
        if kind is None:
            yield from free_claims(printable(choice), literals, words)
        elif not receipt_decides and kind != "gap" and (strict or choice.isupper()) and choice not in literals:
            yield choice


@lru_cache(maxsize=8)
def _pattern(words: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(f"(?P<verdict>{prose_pattern(words)})|{_NAME}|(?P<number>{NUMERAL.pattern})")
