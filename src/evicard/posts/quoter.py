"""Quotes a post in a message. A private value is taken out before the text is cut, so that no part of it shows."""

from functools import cached_property
from html import unescape
from itertools import zip_longest

from evicard.base.findings import excerpt
from evicard.base.patterns import lazy_pattern
from evicard.base.text import escape, printable
from evicard.definitions.settings import Privacy
from evicard.evidence.privacy import ClaimScanner
from evicard.posts.document import Document, Passage
from evicard.posts.full_stops import SENTENCE_END
from evicard.posts.tags import Tag, replace_tags
from evicard.privacy.scanner import spelt_out

_CONTEXT = 70
"""The most characters that are quoted on either side of a part of a sentence."""
_LEAD_IN = 30
"""About how many characters are quoted before the first difference between two lines."""
_TAG = lazy_pattern(r"</?(?:span|div|p|li|t[rdh]|h[1-6]|b|strong|em)\b[^<>]*>")


class Quoter:
    def __init__(self, privacy: Privacy) -> None:
        self._privacy = privacy
        self._passages: dict[Passage, str] = {}
        self._sources: dict[bytes, str] = {}

    @cached_property
    def scanner(self) -> ClaimScanner:
        return ClaimScanner(self._privacy)

    def public(self, passage: Passage) -> str:
        """Returns the passage's text with each private character blanked, so that positions stay the same."""
        if passage not in self._passages:
            self._passages[passage] = self.scanner.blanked(passage.text())
        return self._passages[passage]

    def text(self, text: str, most: int = 60) -> str:
        return _quoted(self.scanner.blanked(text), most)

    def part(self, passage: Passage, start: int, end: int) -> str:
        return _quoted(self.public(passage)[start:end])

    def sentence(self, passage: Passage, start: int, end: int, instead: str | None = None) -> str:
        """Quotes the sentence around a part of a passage, with `instead` for that part if it is given."""
        text = self.public(passage)
        *earlier, before = SENTENCE_END.split(text[max(0, start - _CONTEXT) : start])
        after = text[end : end + _CONTEXT]
        if stop := SENTENCE_END.search(after):
            after = after[: stop.end()]
        elif end + _CONTEXT < len(text):
            after = after.rpartition(" ")[0] + " ..."
        if start > _CONTEXT and not earlier:
            before = "... " + before.partition(" ")[2]
        part = text[start:end] if instead is None else instead
        return _quoted((before + part + after).strip(" |"), 240)

    def source(self, document: Document, start: int, end: int) -> str:
        """Quotes the post's source between two offsets."""
        return _quoted(self._public_source(document)[slice(*document.positions(start, end))])

    def source_sentence(self, document: Document, start: int, end: int) -> str:
        """Quotes the sentence of the source around two offsets, without its tags."""
        text = self._public_source(document)
        first, last = document.positions(document.sentence(start)[0], document.sentence(max(start, end - 1))[1])
        start, end = document.positions(start, end)
        before, after = _TAG.sub("", text[first:start]), _TAG.sub("", text[end:last])
        if len(before) > _CONTEXT:
            before = "... " + before[-_CONTEXT:].partition(" ")[2]
        if len(after) > _CONTEXT:
            after = after[:_CONTEXT].rpartition(" ")[0] + " ..."
        return _quoted(before + _TAG.sub("", text[start:end]) + after, 240)

    def _public_source(self, document: Document) -> str:
        if document.content not in self._sources:
            self._sources[document.content] = self.scanner.blanked(document.source)
        return self._sources[document.content]

    def difference(self, old: str, new: str, *, html: bool) -> tuple[str, str]:
        """Quotes the first line that differs between `old` and `new`, from each, starting just before the change."""
        pairs = zip_longest(self._lines(old, html), self._lines(new, html), fillvalue="")
        was, now = next(((was, now) for was, now in pairs if was != now), ("", ""))
        same = _common_length(was, now)
        start = was.rfind(" ", 0, max(same - _LEAD_IN, 0)) + 1
        ellipsis = "..." if start else ""
        return _quoted(ellipsis + was[start:], 90), _quoted(ellipsis + now[start:], 90)

    def _lines(self, text: str, html: bool) -> list[str]:
        """Returns the lines that are not empty, without indentation, quote marks or private values."""
        if html:
            text = unescape(replace_tags(text, _readable_part))
        lines = [line.strip("> \t") for line in self.scanner.blanked(text).splitlines()]
        return [line for line in lines if line]


def _common_length(first: str, second: str) -> int:
    """Returns how many characters the two texts share at their start."""
    return next((at for at, (a, b) in enumerate(zip_longest(first, second)) if a != b), len(first))


def _readable_part(tag: Tag) -> str:
    """Returns what of a tag is worth quoting: its alt text or its `srcset`, still escaped like the text around it."""
    values = [attribute.value for attribute in tag.attributes() if attribute.name in ("alt", "srcset")]
    return f" {escape(values[0]) if values else ''} "


def _quoted(blanked: str, most: int = 60) -> str:
    return excerpt(printable(spelt_out(blanked)), most)
