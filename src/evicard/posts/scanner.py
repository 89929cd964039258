"""The one scanner for Markdown and the HTML in it. Whatever reads or edits a post starts from its `Document`.

It reads as GitHub does, so a tag or a link in code or in a comment is only an example. The indented body of a MkDocs
admonition or tab is read as MkDocs does: as text.
"""

import re
from typing import Any

import pyromark

from evicard.base.patterns import lazy_pattern
from evicard.posts.document import CELL, Code, Document, Html, Link, Passage, PlacedTag, Ranges, Role, TextKind
from evicard.posts.formats import Format, format_of
from evicard.posts.plain_scanner import is_prose_file, scan_plain
from evicard.posts.tags import Tag, html_pieces, parse_tag, scan_html

_OPTIONS = pyromark.Options
DIALECT = _OPTIONS.ENABLE_TABLES | _OPTIONS.ENABLE_FOOTNOTES | _OPTIONS.ENABLE_STRIKETHROUGH
_PARSER = pyromark.Markdown(options=DIALECT)

# A byte order mark and front matter. The parser's own option is not used, because it takes any two rules with text
# between them for front matter, anywhere in the file.
_PREAMBLE = lazy_pattern(
    rb"(?:\xef\xbb\xbf)?(?:(---|\+\+\+)[ \t]*\r?\n(?:[ \t]*\r?\n|#.*\n)*+[^\s:=][^\n:=]*[:=]"
    rb"(?s:.*?)\n(?:\1|\.\.\.)[ \t]*(?:\r?\n|\Z))?"
)
_LONE_CR = lazy_pattern(rb"\r(?!\n)")
_QUOTE_MARKS = lazy_pattern(rb"(?<=\n)[ \t>]+")
_MARKER_START = lazy_pattern(rb"(?i)(?<!\\)<\s*(?:span|div)[^<>\n]{0,200}?data-ev\b")
_ADMONITION = lazy_pattern(rb'(?m)^([ \t>]*)(?:(?:!!!|\?\?\?) (?=[\w"])|=== (?=")|(?:\?\?\?|===)[+!](?= [\w"]))( ?)')
# Fences that MyST, Obsidian and Quarto show as text.
_DIRECTIVE = lazy_pattern(
    r"ad-\w+|\{(?:note|tip|hint|important|warning|caution|attention|danger|error|seealso|admonition|dropdown|margin"
    r"|sidebar|card|grid\S*|tab-\w+|figure|table|list-table|div|raw|=html)\}"
)
# The end of a line that opens a component, whose children a site generator reads as text however they are indented.
_OPENS_COMPONENT = lazy_pattern(
    rb"(?m)^[ \t]*(?:<[A-Za-z][^\n]*(?<!/)>|\{\{[<%] *\w[^\n]*\}\}|\{%[^\n]*%\}|:::+ *\S.*)\s*\Z"
)
_LONGEST_MARKER_START = 220
# These HTML blocks end with the line that closes them, and not at a blank line.
_RAW_BLOCK = lazy_pattern(rb"(?i)<(?:[!?]|pre|script|style|textarea)")

_ROLES: dict[str, Role] = {"Heading": "heading", "TableHead": "header", "TableRow": "row"}
_EMPHASIS = {"Emphasis", "Strong", "Strikethrough"}
_CODE_ELEMENTS = {"code", "samp", "tt", "pre"}
_MARKUP_ELEMENTS = {"kbd", "var", "time", "svg", "math", "script", "style"}
_BLOCK_ELEMENT = lazy_pattern(
    "div|p|li|d[dt]|tr|h[1-6r]|summary|details|(?:fig)?caption|blockquote|table|center|pre|title"
)
_ROLES_OF_ELEMENTS: dict[str, Role] = {"tr": "row", "pre": "code", "title": "title"}
_ROLES_OF_ELEMENTS |= {f"h{level}": "heading" for level in range(1, 7)}
# What a tag adds to the visible text, so that the characters on either side of it are not read as one number.
_TEXT_OF_OPENING_TAG = {"br": "\n", "sup": "^", "img": " "}
_TEXT_OF_CLOSING_TAG = {"td": CELL, "th": CELL}


def scan(content: bytes, path: str = "") -> Document:
    """Scans a post, which must be UTF-8. Its `path` tells its format, which is Markdown by default."""
    format = format_of(path)
    if format.has_markers:
        return _Scanner(content, format).scan()
    document = scan_plain(content, format, path)
    pieces = (piece for passage in document.passages for piece in passage.pieces)
    examples = Ranges((piece.offset, piece.end) for piece in pieces if piece.kind == "code" and is_prose_file(path))
    markers = _MARKER_START.finditer(content)
    document.malformed_markers = [found.start() for found in markers if not examples.touch(*found.span())]
    return document


def body_start(content: bytes) -> int:
    """Returns the offset at which a post's text begins, after any byte order mark and front matter."""
    preamble = _PREAMBLE.match(_without_lone_cr(content))
    return preamble.end() if preamble else 0


def to_html(markdown: str) -> str:
    """Renders Markdown in the dialect that `scan` reads. The result is not sanitised."""
    return _PARSER.html(markdown)


def _without_lone_cr(content: bytes) -> bytes:
    """A lone CR ends a line too. Replacing it with LF keeps every offset."""
    return _LONE_CR.sub(b"\n", content)


def _with_admonitions_as_items(source: bytes) -> bytes:
    """A list item holds what is indented by four spaces, as an admonition does. Its bullet keeps every offset."""
    return _ADMONITION.sub(lambda opening: opening[1] + b"-   " + b"." * len(opening[2]), source)


class _Scanner:
    """Turns the Markdown parser's events into a `Document`."""

    def __init__(self, content: bytes, format: Format) -> None:
        self._document = Document(content, format)
        self._source = _without_lone_cr(content)
        self._body_start = self._document.body_start = body_start(content)
        self._passage = Passage()
        self._block = 0
        self._paragraphs = 0
        self._quote_depth = 0
        self._in_code_block = False
        self._open_links: list[dict[str, Any]] = []
        self._open_elements: set[str] = set()
        """The open HTML elements whose text is no prose."""
        self._html_lines: list[tuple[int, int]] = []
        """The ranges of the lines of the HTML block that is being read."""
        self._read_up_to = 0
        """Where the previous event left off. A link's closing bracket is the first one after that."""

    def scan(self) -> Document:
        self._note_unread_markers(0, self._body_start)
        if self._document.format is Format.HTML:
            self._html_file()
            return self._document
        body = _with_admonitions_as_items(self._source[self._body_start :])
        events: Any = _PARSER.events_with_range(body.decode())
        for event, place in events:
            kind, detail = _unpack(event)
            self._event(kind, detail, self._body_start + place["start"], self._body_start + place["end"])
        self._new_passage()
        return self._document

    def _event(self, kind: str, detail: Any, start: int, end: int) -> None:
        if kind == "Code" or (kind == "Start" and _unpack(detail)[0] == "CodeBlock"):
            self._document.code.append(Code(start, end, is_block=kind != "Code"))
        if kind == "Text":
            self._text(detail, start, end)
        elif kind == "Start":
            self._start(*_unpack(detail), start, end)
        elif kind == "End":
            end = self._end(_unpack(detail)[0], start, end)
        elif kind == "InlineHtml":
            self._inline_html(start, end)
        elif kind == "Html":
            self._html_lines.append((start, end))
        elif kind == "Code":
            self._code_span(detail, start, end)
        elif kind in ("SoftBreak", "HardBreak"):
            self._passage.add("\n", start, end=end)
        # The range of a start event covers the whole element, of which nothing is read yet.
        self._read_up_to = start if kind == "Start" else end

    def _start(self, element: str, detail: Any, start: int, end: int) -> None:
        if element in ("Link", "Image"):
            self._open_links.append(detail)
        elif element not in _EMPHASIS:
            self._block_boundary()
            if element == "BlockQuote":
                self._quote_depth += 1
            if element in ("Paragraph", "Heading"):
                self._paragraphs += 1
            if element != "TableCell":
                self._new_passage(_ROLES.get(element, "text"))
            if element == "CodeBlock":
                self._code_block(_unpack(detail)[1], start, end)

    def _code_block(self, info: str | None, start: int, end: int) -> None:
        """`info` is what follows the opening fence. An indented block has none."""
        if info is None:
            before = self._source[max(start - _LONGEST_MARKER_START, 0) : start]
            is_component = _OPENS_COMPONENT.search(before) and b"</" not in before.rstrip().rpartition(b"\n")[2]
            is_shown_as_text = bool(is_component)
        else:
            is_shown_as_text = bool(_DIRECTIVE.match(info))
        self._in_code_block = True
        if is_shown_as_text:
            self._note_unread_markers(start, end)
        else:
            self._passage.role = "code"
            self._passage.language = re.split(r"[^\w+#-]", (info or "").lstrip("{. ").lower())[0]

    def _note_unread_markers(self, start: int, end: int) -> None:
        found = _MARKER_START.finditer(self._source, start, end)
        self._document.unread_markers += [
            one.start() for one in found if not self._source.endswith(b"`", 0, one.start())
        ]

    def _end(self, element: str, start: int, end: int) -> int:
        """Returns the offset at which the element really ends."""
        if element in ("Link", "Image"):
            return self._link(self._open_links.pop(), start, end)
        if element not in _EMPHASIS:
            self._block_boundary()
            self._in_code_block = False
            if element == "BlockQuote":
                self._quote_depth -= 1
            if element == "TableCell":
                self._passage.add(CELL, end, end=end)
            else:
                self._new_passage()
        return end

    def _link(self, link: dict[str, Any], start: int, end: int) -> int:
        """Records a link that has brackets, and returns the offset at which it ends."""
        if link["link_type"] in ("Autolink", "Email"):
            return end
        # The parser's range leaves out the empty brackets of `[text][]`.
        if link["link_type"] == "Collapsed" and self._source.startswith(b"[]", end):
            end += 2
        text_start = self._source.find(b"[", start) + 1
        text_end = self._source.find(b"]", self._read_up_to)
        self._document.links.append(Link(link["dest_url"], link["title"], start, text_start, text_end, end))
        return end

    def _block_boundary(self) -> None:
        if self._html_lines:
            self._html_block()
        self._block += 1
        # An unclosed tag must not hide the rest of the post from the search for hard-coded numbers.
        self._open_elements.clear()

    def _new_passage(self, role: Role = "text") -> None:
        if self._passage.pieces:
            self._document.passages.append(self._passage)
        self._passage = Passage(role)

    def _text(self, text: str, start: int, end: int) -> None:
        self._passage.add(text, start, self._text_kind(), end)
        # The parser gives a malformed tag as text, often in several events, so the source is searched past `end`.
        if "<" in text and not (self._in_code_block or self._open_links):
            found = _MARKER_START.search(self._source, start, end + _LONGEST_MARKER_START)
            if found and found.start() < end:
                self._document.malformed_markers.append(found.start())

    def _code_span(self, text: str, start: int, end: int) -> None:
        # The source differs from the text where the span runs over two lines, or holds `\|` in a table.
        at = self._source.find(text.encode(), start + 1, end)
        self._passage.add(text, max(at, start), "code", None if at >= 0 else end)

    def _text_kind(self) -> TextKind:
        if self._open_elements & _MARKUP_ELEMENTS:
            return "markup"
        if self._passage.role == "code" or self._open_elements & _CODE_ELEMENTS:
            return "code"
        return "link" if self._open_links or "a" in self._open_elements else "prose"

    def _inline_html(self, start: int, end: int) -> None:
        source = self._source[start:end]
        if self._quote_depth:
            # Where a tag runs over several lines, the quote mark that starts a line would seem to end it.
            source = _QUOTE_MARKS.sub(lambda marks: b" " * len(marks[0]), source)
        self._document.html.append(Html(start, end, source, None))
        if tag := parse_tag(source, start):
            self._tag(tag, indent=None)

    def _html_block(self) -> None:
        # Each line keeps its offset, and the quote marks and indentation between the lines become spaces.
        first = self._html_lines[0][0]
        block = bytearray(b" " * (self._html_lines[-1][1] - first))
        for start, end in self._html_lines:
            block[start - first : end - first] = self._source[start:end]
        source = b"".join(self._source[start:end] for start, end in self._html_lines)
        self._html_lines = []
        start = first + len(block) - len(block.lstrip())
        margin = self._margin(start)
        self._document.html.append(Html(start, first + len(block.rstrip()), source, margin))
        indent = None if _RAW_BLOCK.match(self._source, start) else margin
        for token in scan_html(bytes(block), first):
            if isinstance(token, Tag):
                self._tag(token, indent)
            else:
                self._html_text(token.source, token.start)

    def _html_file(self) -> None:
        for token in scan_html(self._source[self._body_start :], self._body_start):
            if isinstance(token, Tag):
                self._tag(token, indent=b"")
            else:
                self._html_text(token.source, token.start)
        self._new_passage()

    def _html_text(self, source: bytes, start: int) -> None:
        for text, first, last in html_pieces(source, start):
            self._text(text, first, last)

    def _margin(self, start: int) -> bytes:
        """Returns `Html.margin` for the HTML block at `start`."""
        line_start = max(self._source.rfind(b"\n", 0, start) + 1, self._body_start)
        prefix = self._source[line_start:start]
        # A footnote goes on under four spaces, a list item under spaces as wide as its bullet, a quote under its mark.
        prefix = re.sub(rb"\[\^[^\]]*\]:\s*", b"    ", prefix)
        prefix = re.sub(rb"[^>\t]", b" ", prefix)
        return re.sub(rb">(?![ \t])", b"> ", prefix)

    def _tag(self, tag: Tag, indent: bytes | None) -> None:
        passage = self._passage
        self._document.tags.append(
            PlacedTag(tag.name, tag.source, tag.start, passage, passage.length, self._block, self._paragraphs, indent)
        )
        if tag.name == "a" or tag.name in _CODE_ELEMENTS or tag.name in _MARKUP_ELEMENTS:
            self._track_element(tag)
        if tag.name in ("th", "td") and passage.role in ("header", "row"):
            passage.role = "header" if tag.name == "th" else "row"  # A header has no other kind of cell.
        if _BLOCK_ELEMENT.fullmatch(tag.name):
            self._new_passage("text" if tag.is_closing else _ROLES_OF_ELEMENTS.get(tag.name, "text"))
        elif text := (_TEXT_OF_CLOSING_TAG if tag.is_closing else _TEXT_OF_OPENING_TAG).get(tag.name):
            passage.add(text, tag.start, end=tag.start)

    def _track_element(self, tag: Tag) -> None:
        is_only_anchor = tag.name == "a" and b"href" not in tag.source.lower()
        if tag.is_closing:
            self._open_elements.discard(tag.name)
        elif not (tag.is_self_closing or is_only_anchor):
            self._open_elements.add(tag.name)


def _unpack(event: str | dict[str, Any]) -> tuple[str, Any]:
    """The parser gives an event or an element as its name, or as a dict of its name to its details."""
    return (event, None) if isinstance(event, str) else next(iter(event.items()))
