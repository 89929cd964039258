"""Reads a post as GitHub does, so that a tag in code, a comment or front matter is never taken for a marker."""

import re
from html import unescape
from typing import Any

import pyromark

from evicard.posts.document import CELL, Document, Passage, Role, Tag

_OPTIONS = pyromark.Options
MARKDOWN = pyromark.Markdown(options=_OPTIONS.ENABLE_TABLES | _OPTIONS.ENABLE_FOOTNOTES | _OPTIONS.ENABLE_STRIKETHROUGH)

# The parser's own option takes any two rules with text between them for front matter, anywhere in the file.
PREAMBLE = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:(---|\+\+\+)[ \t]*\r?\n(?:[ \t]*\r?\n|#.*\n)*+[^\s:=][^\n:=]*[:=]"
    rb"(?s:.*?)\n(?:\1|\.\.\.)[ \t]*(?:\r?\n|\Z))?"
)
HTML = re.compile(
    rb"""(?is)<!--(?:-?>|.*?(?:-->|\Z))|<(script|style|textarea)\b.*?(?:</\1\s*>|\Z)|<[!?][^<>]*>"""
    rb"""|(?P<tag></?[a-z][\w:-]*+(?:[^<>"'=]++|=\s*+"[^"]*+"|=\s*+'[^']*+'|=(?!\s*["']))*+>)"""
)
_NAME = re.compile(r"<(/?)([A-Za-z][\w:-]*)")
_BROKEN = re.compile(rb"(?i)(?<!\\)<\s*(?:span|div)[^<>\n]{0,200}?data-ev\b")
_ROLES: dict[str, Role] = {"Heading": "heading", "TableHead": "header", "TableRow": "row"}
_INLINE = {"Emphasis", "Strong", "Strikethrough"}
_QUIET = {"Link", "Image", "CodeBlock"}
_QUIET_HTML = {"a", "code", "kbd", "samp", "tt", "var", "time", "pre", "svg", "math", "script", "style"}
_BLOCK_HTML = re.compile("div|p|li|d[dt]|tr|h[1-6r]|summary|details|(?:fig)?caption|blockquote|table|center")


def read(content: bytes) -> Document:
    """`content` must be UTF-8."""
    return _Reader(content).read()


class _Reader:
    def __init__(self, content: bytes) -> None:
        self.document = Document(content)
        # A lone CR ends a line too. The replacement keeps every offset.
        self.source = re.sub(rb"\r(?!\n)", b"\n", content)
        preamble = PREAMBLE.match(self.source)
        self.first = preamble.end() if preamble else 0
        self.passage = Passage()
        self.leaf = self.paragraphs = self.quiet = 0
        self.quiet_tags: set[str] = set()
        self.html: list[tuple[int, int]] = []

    def read(self) -> Document:
        events: Any = MARKDOWN.events_with_range(self.source[self.first :].decode())
        for event, place in events:
            [(kind, detail)] = event.items() if isinstance(event, dict) else [(event, None)]
            self._event(kind, detail, self.first + place["start"], self.first + place["end"])
        self._new_passage()
        return self.document

    def _event(self, kind: str, detail: Any, start: int, end: int) -> None:
        if kind == "Text":
            self._text(detail, start, end)
        elif kind == "InlineHtml":
            self._tag(detail, start, end, None)
        elif kind in ("Start", "End"):
            self._boundary(detail if isinstance(detail, str) else next(iter(detail)), kind == "Start", start)
        elif kind == "Html":
            self.html.append((start, end))
        elif kind == "Code":
            self.passage.add(detail, start, quiet=True)
        elif kind in ("SoftBreak", "HardBreak"):
            self.passage.add("\n", start)

    def _boundary(self, name: str, opening: bool, start: int) -> None:
        if name in _QUIET:
            self.quiet += 1 if opening else -1
        if name in _INLINE or name in ("Link", "Image"):
            return
        if self.html:
            self._html_block()
        self.leaf += 1
        self.paragraphs += opening and name in ("Paragraph", "Heading")
        # An unclosed tag must not hide the rest of the post from the search for typed numbers.
        self.quiet_tags.clear()
        if name != "TableCell":
            self._new_passage(_ROLES.get(name, "text") if opening else "text")
        elif not opening:
            self.passage.add(CELL, start)

    def _new_passage(self, role: Role = "text") -> None:
        if self.passage.pieces:
            self.document.passages.append(self.passage)
        self.passage = Passage(role)

    def _text(self, text: str, start: int, end: int) -> None:
        self.passage.add(text, start, bool(self.quiet or self.quiet_tags))
        if "<" in text and not self.quiet:
            found = _BROKEN.search(self.source, start, end + 220)
            if found and found.start() < end:
                self.document.broken.append(found.start())

    def _html_block(self) -> None:
        """The block's lines are put side by side as in the file, with spaces for the quote marks between them."""
        first = self.html[0][0]
        block = bytearray(b" " * (self.html[-1][1] - first))
        for start, end in self.html:
            block[start - first : end - first] = self.source[start:end]
        self.html = []
        indent, done = self._indent(first + len(block) - len(block.lstrip())), 0
        for found in HTML.finditer(block):
            self._html_text(bytes(block[done : found.start()]), first + done)
            if found["tag"]:
                self._tag(found[0].decode(), first + found.start(), first + found.end(), indent)
            done = found.end()
        self._html_text(bytes(block[done:]), first + done)

    def _html_text(self, text: bytes, start: int) -> None:
        for line in text.splitlines(keepends=True):
            self._text(unescape(line.decode()), start, start + len(line))
            start += len(line)

    def _indent(self, start: int) -> bytes | None:
        # These blocks end with the line that closes them, and not at a blank line.
        if re.match(rb"(?i)<(?:[!?]|pre|script|style|textarea)", self.source[start : start + 10]):
            return None
        before = self.source[max(self.source.rfind(b"\n", 0, start) + 1, self.first) : start]
        indent = re.sub(rb"[^>\t]", b" ", re.sub(rb"\[\^[^\]]*\]:\s*", b"    ", before))
        return re.sub(rb">(?![ \t])", b"> ", indent)

    def _tag(self, source: str, start: int, end: int, indent: bytes | None) -> None:
        found = _NAME.match(source)
        if not found:
            return
        closing, name = bool(found[1]), found[2].lower()
        if name in ("span", "div") or "data-ev" in source.lower():
            place = self.passage, self.passage.length, self.leaf, self.paragraphs
            self.document.tags.append(Tag(name, closing, source, start, end, *place, indent))
        if name in _QUIET_HTML:
            if closing:
                self.quiet_tags.discard(name)
            elif not source.endswith("/>") and (name != "a" or "href" in source.lower()):
                self.quiet_tags.add(name)
        elif _BLOCK_HTML.fullmatch(name):
            self._new_passage("heading" if name[1:].isdigit() and not closing else "text")
        elif stand_in := {"br": "\n", "/td": CELL, "/th": CELL, "sup": "^", "img": " "}.get(found[1] + name):
            self.passage.add(stand_in, start)
