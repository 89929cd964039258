"""What a draft may show and type, judged by the same rules as a build: privacy, glyphs, and typed numbers."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from evicard.base.findings import EvicardError
from evicard.base.text import printable
from evicard.commands.new.draft import hole, member, quoted
from evicard.evidence.hard_coded import free_claims
from evicard.evidence.typed_words import Place, typed_in
from evicard.privacy import Scanner
from evicard.privacy.keys import private_key
from evicard.receipts.receipt import step
from evicard.typeset.shaping import Fonts
from evicard.values.model import Kind
from evicard.values.verdicts import folded

LONGEST_TEXT = 160
_DECIMALS = 4
# Not private by any rule, but nobody means to publish them.
_PERSONAL = re.compile(
    r"(?:^|[_ -])(?:host(?:name)?|user_?name|user|login|e?-?mail|cwd|ip|env|environ|호스트명?|사용자명?|이?메일)$",
    re.IGNORECASE,
)
# An e-mail address, or an IP address of a private network.
_ADDRESS = re.compile(r"\w@[A-Za-z][\w-]*\.[A-Za-z]{2}|(?<![\w.])(?:10\.\d+|192\.168|172\.[123]\d)\.\d+\.\d+")


class DraftRules:
    """Asks of a receipt's keys and values what a build would ask, so that a draft builds as it is."""

    def __init__(self, scanner: Scanner, fonts: Fonts, words: dict[str, Kind]) -> None:
        self._scanner, self._face, self._words = scanner, fonts.face(), words

    def verdict_kind(self, data: Any) -> Kind | None:
        """The verdict that `data` is, if it is one."""
        if isinstance(data, bool):
            return "pass" if data else "fail"
        if data is None:
            return "gap"
        return self._words.get(folded(data)) if isinstance(data, str) else None

    def can_show(self, *values: Any, longest: int = LONGEST_TEXT) -> bool:
        """Whether every one of these scalars can be published and drawn."""
        return all(not isinstance(data, list | dict) and self._can_draw(str(data), longest) for data in values)

    def can_show_field(self, keys: tuple[str, ...], values: Iterable[Any]) -> bool:
        """Whether the field that `keys` lead to, with these values, is fit for a draft."""
        values = list(values)
        personal = any(map(_PERSONAL.search, keys)) and any(isinstance(data, str) for data in values)
        if personal or _is_private_field(keys, values):
            return False
        if not self.can_show(*keys, longest=60) or not self.can_show(*values):
            return False
        return not any(isinstance(data, str) and _ADDRESS.search(data) for data in values)

    def heading(self, words: str) -> str | None:
        """A key or a file name as a heading, unless typing it would break a rule."""
        text = " ".join(words.replace("_", " ").split())
        if text.isascii() and text.islower():
            text = text.capitalize()
        shown = printable(text)
        is_result = free_claims(shown, (), self._words) or typed_in(shown, Place.NAME, (), self._words)
        allowed = text and "{{" not in text and self.can_show(text) and not is_result
        return text if allowed else None

    def label(self, of: str, keys: tuple[str, ...]) -> str:
        """A label for the field that `keys` lead to in the expression `of`.

        A key such as `top 5` holds a number, which may not be typed, so the label reads it from the receipt.
        """
        parts = [
            self.heading(key) or hole(f"one(entries({member(of, *keys[:at])}), it.key == {quoted(key)}).key")
            for at, key in enumerate(keys)
            if key.strip()
        ]
        return " · ".join(parts)

    def _can_draw(self, text: str, longest: int) -> bool:
        if len(text) > longest or "<U+" in printable(text) or self._scanner.masked(text) != text:
            return False
        try:
            self._face.lines[" ".join(printable(text).split())]  # Shaping raises if a glyph is missing.
        except EvicardError:
            return False
        return True


def _is_private_field(keys: tuple[str, ...], values: list[Any]) -> bool:
    """Whether the field, an object that holds it, or the label that it would get has a private name."""
    pointers = ["".join(map(step, keys[:end])) for end in range(1, len(keys) + 1)]
    for place in (*pointers, " ".join(keys)):
        key = private_key(place)
        # An ambiguous name is judged by its values, since `pass` may well hold the verdict.
        if key and (not key.ambiguous or any(key.matches(str(data)) for data in values)):
            return True
    return False


def is_number(data: Any) -> bool:
    return isinstance(data, int | Decimal) and not isinstance(data, bool)


def rounded_if_noisy(expression: str, values: Iterable[Any]) -> str:
    """Rounds for display what is written with floating-point noise, such as 0.8999999761581421."""
    known = [data for data in values if data is not None]
    noisy = all(map(is_number, known)) and any(re.search(r"[.,]\d{9,}$", getattr(data, "text", "")) for data in known)
    return f"round({expression}, {_DECIMALS})" if noisy else expression
