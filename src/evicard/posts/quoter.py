"""Quotes a post in a message. A private value is taken out before the text is cut, so that no part of it shows."""

import re
from functools import cached_property
from html import unescape

from evicard.base.findings import excerpt
from evicard.base.text import printable
from evicard.definitions.settings import Privacy
from evicard.evidence.privacy import ClaimScanner
from evicard.posts.document import Passage
from evicard.privacy.scanner import spelt_out

_REACH = 70
_SENTENCE_END = re.compile(r"[.!?。]\s")


class Quoter:
    def __init__(self, privacy: Privacy) -> None:
        self._privacy = privacy
        self._passages: dict[Passage, str] = {}

    @cached_property
    def scanner(self) -> ClaimScanner:
        return ClaimScanner(self._privacy)

    def public(self, passage: Passage) -> str:
        """The passage's text with its private characters blanked."""
        if passage not in self._passages:
            self._passages[passage] = self.scanner.blanked(passage.text())
        return self._passages[passage]

    def text(self, text: str) -> str:
        return _quoted(self.scanner.blanked(text))

    def part(self, passage: Passage, start: int, end: int) -> str:
        return _quoted(self.public(passage)[start:end])

    def sentence(self, passage: Passage, start: int, end: int, instead: str | None = None) -> str:
        """The sentence around a part of a passage, with `instead` for that part if it is given."""
        text = self.public(passage)
        *earlier, before = _SENTENCE_END.split(text[max(0, start - _REACH) : start])
        after = text[end : end + _REACH]
        if stop := _SENTENCE_END.search(after):
            after = after[: stop.end()]
        elif end + _REACH < len(text):
            after = after.rpartition(" ")[0] + " ..."
        if start > _REACH and not earlier:
            before = "... " + before.partition(" ")[2]
        return _quoted((before + (text[start:end] if instead is None else instead) + after).strip(" |"), 240)

    def difference(self, old: str, new: str, *, html: bool) -> tuple[str, str]:
        """The first lines in which two contents differ, each from just before the difference."""
        olds, news = ([line.strip("> \t") for line in self._lines(text, html)] for text in (old, new))
        pairs = zip([*filter(None, olds), ""], [*filter(None, news), ""], strict=False)
        was, now = next(((was, now) for was, now in pairs if was != now), ("", ""))
        same = next((at for at, (a, b) in enumerate(zip(was, now, strict=False)) if a != b), min(len(was), len(now)))
        start = was.rfind(" ", 0, max(same - 30, 0)) + 1
        return _quoted("..." * bool(start) + was[start:], 90), _quoted("..." * bool(start) + now[start:], 90)

    def _lines(self, text: str, html: bool) -> list[str]:
        if html:
            text = unescape(re.sub(r'<(?:[^<>]*? (?:alt|srcset)="([^"]*)")?[^<>]*>', r" \1 ", text))
        return self.scanner.blanked(text).splitlines()


def _quoted(blanked: str, most: int = 60) -> str:
    return excerpt(printable(spelt_out(blanked)), most)
