"""Korean particles, whose form follows the sound before them: `0.98로` but `0.73으로`, `PASS였다` but `FAIL이었다`."""

import re
import unicodedata
from enum import Enum, auto
from itertools import takewhile
from typing import NamedTuple

from evicard.base.patterns import lazy_pattern
from evicard.base.text import is_syllable


class Sound(Enum):
    """How a word ends when it is read aloud."""

    VOWEL = auto()
    RIEUL = auto()
    """ㄹ, which takes `로` as a vowel does, and otherwise counts as a consonant."""
    CONSONANT = auto()


class Particle(NamedTuple):
    written: str
    after_consonant: str
    after_vowel: str

    @property
    def forms(self) -> tuple[str, str]:
        return self.after_consonant, self.after_vowel

    def after(self, sound: Sound) -> str:
        if sound is Sound.CONSONANT or (sound is Sound.RIEUL and self.after_vowel != "로"):
            return self.after_consonant
        # `2이다` is as right as `2다`, so the author's choice stays.
        return self.written if self.after_vowel in _COPULA else self.after_vowel


_COPULA = ("다", "고", "며", "지만", "므로", "라서", "라면", "니까", "죠", "거나", "든", "네요")
"""The endings of 이다, less those that are also counters, such as 면."""
_PAIRS = (
    # After a consonant, after a vowel, and what may follow in the same word. `5이상` and `3가지` have no particle.
    ("으로", "로", "(?:서|써|부터)?(?:[는도만의]|까지)?"),
    ("과", "와", "(?:[는도의]|만|같이|같은|달리)?"),
    ("은", "는", ""),
    ("을", "를", ""),
    ("이", "가", ""),
    ("이었", "였", ".*"),
    ("이어", "여", "[서도야]"),
    ("이에요", "예요", ""),
    ("이라", "라", "(?:[고는도]|고[는도])?"),
    *((f"이{ending}", ending, "") for ending in ("나", "란", "랑", "야", *_COPULA)),
)

_RIEUL_JAMO = 8
_DIGITS = dict(zip("0123456789", "영일이삼사오육칠팔구", strict=True))
_LETTERS = {"l": "엘", "r": "알", "m": "엠", "n": "엔"}
"""The names of all other letters end in a vowel."""
_SIGNS = {"%": "퍼센트", "％": "퍼센트", "×": "배", "+": "플러스", "°": "도", "℃": "도"}
_UNITS = {
    "s": "초",
    "sec": "초",
    "min": "분",
    "h": "시간",
    "hr": "시간",
    "d": "일",
    "op": "오피",
    "it": "잇",
    "pt": "포인트",
}
_UNITS |= dict.fromkeys(("g", "kg", "mg"), "그램") | dict.fromkeys(("m", "km", "cm", "mm", "nm"), "미터")
_UNITS |= dict.fromkeys(("bit", "kbit", "Mbit", "Gbit"), "비트") | {"px": "픽셀"}
_CURRENCIES = {"$": "달러", "€": "유로", "£": "파운드", "₩": "원", "¥": "엔"}
_CLOSERS = " \n)]}\"'’”.!"
_CLOSED_SYLLABLE = lazy_pattern(r"(?:(?<![aeiou])[aeiou](?:p|b|c|ck|k|t)|ook|out|m|n|ng|[mn]e)$")


def leading(text: str) -> Particle | None:
    """The particle with which `text` starts, if it is one that has two forms."""
    if not (word := "".join(takewhile(is_syllable, text))):
        return None
    for after_consonant, after_vowel, rest in _PAIRS:
        for written in (after_consonant, after_vowel):
            if word.startswith(written) and re.fullmatch(rest, word.removeprefix(written)):
                return Particle(written, after_consonant, after_vowel)
    return None


def sound_of(text: str) -> Sound | None:
    """How a value ends as a Korean reader says it. None where that cannot be told, as for an emoji."""
    text = unicodedata.normalize("NFC", text).rstrip(_CLOSERS)
    if not text:
        return None
    if is_syllable(text[-1]):
        return _of_hangul(text)
    if currency := re.fullmatch(rf"[-+−]?([{''.join(_CURRENCIES)}])[\d.,]+[A-Za-z]?", text):
        return _of_hangul(_CURRENCIES[currency[1]])
    if text[-1] in _SIGNS:
        return _of_hangul(_SIGNS[text[-1]])
    if number := re.search(r"(\.?)([0-9][0-9,]*)$", text):
        return _of_number(number[2].replace(",", ""), is_fraction=bool(number[1]))
    if word := re.search(r"[A-Za-z]+$", text):
        return _of_latin(word[0], text[: word.start()])
    return None


def _of_hangul(word: str) -> Sound:
    final = (ord(word[-1]) - ord("가")) % 28
    if final == _RIEUL_JAMO:
        return Sound.RIEUL
    return Sound.CONSONANT if final else Sound.VOWEL


def _of_number(digits: str, is_fraction: bool) -> Sound:
    """The digits after a point are read one by one. Before it, zeros are read as 십, 백, 천, 만, 억, 조 or 경."""
    zeros = len(digits) - len(digits.rstrip("0"))
    if not is_fraction and 12 <= zeros < min(16, len(digits)):
        return _of_hangul("조")
    return _of_hangul(_DIGITS[digits[-1]])


def _of_latin(word: str, before: str) -> Sound:
    if re.search(r"[\d/] ?$", before) and word in _UNITS:
        is_minutes = word == "m" and re.search(r"\d ?h \d+$", before)
        return _of_hangul("분" if is_minutes else _UNITS[word])
    if re.fullmatch("[kKMGTP]i?B", word):
        return _of_hangul("바이트")
    lower = word.lower()
    is_abbreviation = word.isupper() and len(word) <= 3 and not re.fullmatch(r"[^aeiou][aeiou][^aeiou]", lower)
    if is_abbreviation or len(word) == 1 or not re.search("[aeiouy]", lower) or before[-1:].isdigit():
        return _of_hangul(_LETTERS.get(lower[-1], "이"))
    # A word ends as Hangul writes it: 페일 for FAIL, 갭 for GAP, 패스 for PASS.
    if re.search("le?$", lower):
        return Sound.RIEUL
    return Sound.CONSONANT if _CLOSED_SYLLABLE.search(lower) else Sound.VOWEL
