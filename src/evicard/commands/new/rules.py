"""What a draft may show and type, judged by the same rules as a build: privacy, glyphs, and typed numbers."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from evicard.base.findings import EvicardError
from evicard.base.text import printable
from evicard.commands.new import harmless
from evicard.commands.new.draft import hole, member, quoted
from evicard.evidence.hard_coded import free_claims
from evicard.evidence.typed_words import Place, typed_in
from evicard.privacy import Scanner
from evicard.typeset.shaping import Fonts
from evicard.values.functions.verdict_fields import VERDICT_KEYS
from evicard.values.model import Kind
from evicard.values.times import instant
from evicard.values.verdicts import folded

LONGEST_TEXT = 160
_DECIMALS = 4
_OWN_VERDICT = re.compile(r"[a-z_ -]{1,24}|[A-Z_ -]{1,40}|[A-Z][a-z]{1,16}|[가-힣 ]{1,8}")
"""A word such as `rejected`, which the project has yet to list under `[verdicts]`."""


class DraftRules:
    """Asks of a receipt's keys and values what a build would ask, so that a draft builds as it is."""

    def __init__(self, scanner: Scanner, fonts: Fonts, words: dict[str, Kind]) -> None:
        self._scanner, self._face, self._words = scanner, fonts.face(), words
        self._hosts: set[str] = set()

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

    def can_show_field(self, keys: tuple[str, ...], values: Iterable[Any], *, labels_rows: bool = False) -> bool:
        """Whether the field that `keys` lead to, with these values, is known to be harmless.

        Figures, verdicts and dates are. Other text is only if it names what was measured, or `labels_rows`.
        """
        values = list(values)
        if harmless.has_private_name(keys, values):
            return False
        if not self.can_show(*keys, longest=60) or not self.can_show(*values):
            return False
        texts = [data for data in values if isinstance(data, str) and not self.verdict_kind(data) and not instant(data)]
        if not texts:
            return True
        if not harmless.may_hold_text(keys[-1]):
            return False
        if keys[-1].lower() in VERDICT_KEYS and all(map(_OWN_VERDICT.fullmatch, texts)):
            return True
        if labels_rows or harmless.names_the_subject(keys[-1], of_a_row=False):
            return all(harmless.is_name(text) or harmless.is_figure(text) for text in texts)
        return all(map(harmless.is_figure, texts))

    def note_hosts(self, data: Any) -> None:
        """Keeps the hosts that a receipt names off the draft, under whatever other key they stand."""
        self._hosts |= harmless.hosts_in(data)

    def heading(self, words: str) -> str | None:
        """A key or a file name as a heading, unless typing it would break a rule."""
        text = " ".join(words.replace("_", " ").split())
        if text.isascii() and text.islower():
            text = text.capitalize()
        return self.verbatim(text)

    def verbatim(self, text: str) -> str | None:
        """`text` as it is, unless typing it would break a rule."""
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
        if harmless.shows_an_address(text, self._hosts):
            return False
        try:
            self._face.lines[" ".join(printable(text).split())]  # Shaping raises if a glyph is missing.
        except EvicardError:
            return False
        return True


def is_number(data: Any) -> bool:
    return isinstance(data, int | Decimal) and not isinstance(data, bool)


def rounded_if_noisy(expression: str, values: Iterable[Any]) -> str:
    """Rounds for display what is written with floating-point noise, such as 0.8999999761581421."""
    known = [data for data in values if data is not None]
    noisy = all(map(is_number, known)) and any(re.search(r"[.,]\d{9,}$", getattr(data, "text", "")) for data in known)
    return f"round({expression}, {_DECIMALS})" if noisy else expression
