"""Finds results that are stated without digits: numbers in words, signs such as ✅, and claims such as "all pass".

The same word can state a result or name one. "Zero failures" states it, and "Zero-shot accuracy" and "Failures" do
not. So `english/` and `korean.py` list words only by their class, and grammar decides what a phrase is.
"""

import unicodedata
from functools import lru_cache

from evicard.base.patterns import lazy_pattern
from evicard.evidence.wording import english, korean
from evicard.evidence.wording.english import word_class
from evicard.evidence.wording.model import HOLE, Wording
from evicard.values.model import Kind

__all__ = [
    "HOLE",
    "PLAIN_OUTCOMES",
    "SIGNS",
    "Wording",
    "find_wording",
    "is_answer",
    "is_number",
    "leading_number",
    "outcome_of",
    "word_class",
]

PLAIN_OUTCOMES = english.PLAIN_OUTCOMES | frozenset(korean.PLAIN_OUTCOMES)
"""The words that state a result even with no verb, as in `Status: passed`."""
SIGNS: dict[str, Kind] = {
    **dict.fromkeys("✅✓✔☑🗸🗹🟢🟩💚👍👌🆗💯⭕", "pass"),
    **dict.fromkeys("❌❎✗✘☒🗴🗶🗷🔴🟥👎⛔🚫🛑", "fail"),
}
_LONE_SIGNS: dict[str, Kind] = {**dict.fromkeys("○◯√🎉", "pass"), **dict.fromkeys("×✕✖", "fail")}
"""Signs that mean something else beside other text, as in `3×`."""
_ANSWERS = frozenset({"yes", "no", "none", "nothing", "never", "always", "all", "예", "네", "아니요", "아니오"})
_KOREAN_ANSWERS = frozenset({"없음", "있음", "없다", "있다", "없습니다", "모두", "전부"})

# A sign that is being explained, as in `✓ = supported`, states nothing.
_SIGN = lazy_pattern(f"[{''.join(SIGNS)}](?!\ufe0f?(?: ?=| means | marks |[은는] ))")
_DECORATION = " \n.!*_~()[]\"'“”\ufe0e\ufe0f"


def find_wording(text: str) -> list[Wording]:
    """Returns the numbers in words, the result signs and the claims in running text, in order."""
    found = list(english.find(text))
    if not text.isascii():
        found += [Wording("sign", sign[0], *sign.span()) for sign in _SIGN.finditer(text)]
        found += korean.find(text)
    return sorted(found, key=lambda wording: wording.start)


@lru_cache(maxsize=1024)
def outcome_of(text: str) -> Kind | None:
    """The verdict that the whole of a text amounts to, as `Passed`, `not ok`, `✅` and `불합격` do. Else None."""
    bare = _bare(text)
    if bare in _LONE_SIGNS:
        return _LONE_SIGNS[bare]
    kinds: set[Kind | None] = {SIGNS[character] for character in bare if character in SIGNS}
    if words := _bare(_SIGN.sub("", bare)):
        kinds.add(english.outcome_of(words) or korean.outcome_of(words))
    return kinds.pop() if len(kinds) == 1 else None


def is_number(text: str) -> bool:
    """Whether the whole of a text is a number without digits, such as `zero`, `about a dozen`, `셋` or `Ⅻ`."""
    bare = _bare(text)
    return text.strip().isnumeric() or bare in ("∞", "∅") or english.is_number(bare) or korean.is_number(bare)


def leading_number(text: str) -> tuple[int, int] | None:
    """The value and the length of the number in words with which a text starts, as `forty-three tests` does."""
    return english.leading_number(text) if text[:1].isascii() else korean.leading_number(text)


def is_answer(text: str) -> bool:
    """Whether the whole of a text is an answer such as `yes` or `없음`, which may be a result or only a setting."""
    return _bare(text) in _ANSWERS | _KOREAN_ANSWERS or text.strip() in ("O", "X")


def _bare(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower().strip(_DECORATION)
