"""What the scanner finds in a post: visible text, code, links and HTML tags. Every offset counts the file's bytes."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate
from typing import Literal, NamedTuple

from msgspec import Struct, field

from evicard.posts.formats import Format
from evicard.posts.full_stops import FULL_STOP
from evicard.posts.tags import Tag

Role = Literal["text", "heading", "header", "row", "code", "title", "badge"]
"""`header` and `row` are the rows of a table, `code` is a block of it, and `title` a field of the front matter."""
TextKind = Literal["prose", "code", "link", "markup"]
"""`link` includes an image's alt text. `markup` is neither prose nor code, as in `<kbd>` and `<math>`."""
CELL = " | "
"""Follows each cell of a table row in its passage."""
_END_OF_BLOCK = r"""
      \n (?= [ \t>]* (?: \r?\n | [-*+][ ] | \d+[.)][ ] | [#|] | ``` | ~~~ | ---
                       | (?:title|description|summary) [ ]?[:=] | \\item ) )
    | ^ (?:title|description|summary) [ ]?[:=] .* (?= \n [\w-]+ [ ]?[:=] )
    | ^ (?: \# | [ ]*``` ) .* | \| [ \t\r]* $ | </ (?: p | li | tr | h[1-6] ) >
    | \\\\ (?: [ ]* \\ (?: hline | [a-z]+rule ) )? [ \t\r]* $
    | ^ [ ]* \\ (?: begin | end | (?:sub)*section ) \b [^\r\n]* \} [ \t\r]* $
"""
"""What ends a sentence that has no full stop: a blank line, an item, a heading or a row, in Markdown, HTML or LaTeX."""
_END_OF_SENTENCE = f"(?xm) {FULL_STOP} | {_END_OF_BLOCK}".encode()


class Piece(Struct, gc=False):
    """A stretch of visible text of one kind."""

    text: str
    offset: int
    kind: TextKind
    end: int
    """Where its source ends. That of a character reference, for one, is longer than its text."""

    def offset_at(self, position: int) -> int:
        """Returns the offset of the character at `position` of the text, or of its end."""
        if position >= len(self.text):
            return self.end
        return min(self.offset + len(self.text[:position].encode()), self.end)


class Passage(Struct, eq=False):
    """A paragraph, heading, list item or table row, as a reader sees it."""

    role: Role = "text"
    pieces: list[Piece] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    """Where each piece starts in `text()`."""
    length: int = 0
    language: str = ""
    """Of a code block, in lower case."""

    def add(self, text: str, offset: int, kind: TextKind = "prose", end: int | None = None) -> None:
        """Without `end`, the text is as the source has it."""
        self.pieces.append(Piece(text, offset, kind, offset + len(text.encode()) if end is None else end))
        self.positions.append(self.length)
        self.length += len(text)

    def text(self) -> str:
        return "".join([piece.text for piece in self.pieces])

    def piece_at(self, position: int) -> Piece:
        return self.pieces[bisect_right(self.positions, position) - 1]

    def offsets(self, start: int, end: int) -> tuple[int, int]:
        """Returns where the source has the characters of `text()` from `start` to `end`."""
        first, last = bisect_right(self.positions, start) - 1, bisect_right(self.positions, end - 1) - 1
        return (
            self.pieces[first].offset_at(start - self.positions[first]),
            self.pieces[last].offset_at(end - self.positions[last]),
        )


class PlacedTag(Tag, gc=False):
    """An HTML tag, with its place among the post's Markdown."""

    passage: Passage
    position: int
    """Where it stands in the passage's text."""
    block: int
    """Two tags have the same number if they stand in the same Markdown block or table cell."""
    paragraphs: int
    """How many Markdown paragraphs and headings start before it."""
    indent: bytes | None
    """What a new line after it must start with to stay in its list item or quote. None if no line may be added."""


class Link(Struct, gc=False):
    """A Markdown link or image, inline or by reference. The links of HTML are attributes of its tags."""

    address: str
    title: str
    start: int
    text_start: int
    """Just after the opening bracket."""
    text_end: int
    """At the closing bracket."""
    end: int

    @property
    def is_image(self) -> bool:
        return self.text_start == self.start + len("![")


class Code(NamedTuple):
    """A Markdown code span or code block, in which nothing can be escaped."""

    start: int
    end: int
    is_block: bool


class Html(NamedTuple):
    """A block of HTML in Markdown, or a tag or comment in a paragraph."""

    start: int
    end: int
    source: bytes
    """Without the quote marks and the indentation of the Markdown around it."""
    margin: bytes | None
    """Of a block: what a new line must start with to stay in its list item or quote."""


class Document(Struct, dict=True):
    content: bytes
    format: Format = Format.MARKDOWN
    passages: list[Passage] = field(default_factory=list)
    tags: list[PlacedTag] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    code: list[Code] = field(default_factory=list)
    html: list[Html] = field(default_factory=list)
    malformed_markers: list[int] = field(default_factory=list)
    """The offsets at which something starts like a marker but is not a well-formed tag."""
    unread_markers: list[int] = field(default_factory=list)
    """The offsets of the markers that a site would show as text, but that stand where Markdown has no tags."""
    body_start: int = 0
    """Where the text begins, after any byte order mark and front matter."""
    _line_starts: list[int] = field(default_factory=list)

    @cached_property
    def source(self) -> str:
        """The content as text, in which patterns are searched. A place in it is a position, and counts characters."""
        return self.content.decode()

    def offsets(self, start: int, end: int) -> tuple[int, int]:
        """Returns the offsets of two positions of `source`."""
        return self._offsets[start], self._offsets[end]

    def positions(self, start: int, end: int) -> tuple[int, int]:
        """Returns the positions in `source` of two offsets."""
        return bisect_left(self._offsets, start), bisect_left(self._offsets, end)

    @cached_property
    def _offsets(self) -> range | list[int]:
        if self.content.isascii():
            return range(len(self.content) + 1)
        return list(accumulate(map(len, map(str.encode, self.source)), initial=0))

    def sentence(self, offset: int) -> tuple[int, int]:
        """Returns the offsets of the source's sentence at `offset`. A heading, a list item or a table row ends one."""
        index = bisect_right(self._sentence_starts, offset)
        end = self._sentence_starts[index] if index < len(self._sentence_starts) else len(self.content)
        return self._sentence_starts[index - 1], end

    @cached_property
    def _sentence_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer(_END_OF_SENTENCE, self.content))]

    def line(self, offset: int) -> int:
        """Returns the number of the line that holds `offset`, counted from 1."""
        return bisect_right(self._lines(), offset)

    def column(self, offset: int) -> int:
        """Returns which character of its line stands at `offset`, counted from 1."""
        before = self.content[self._lines()[self.line(offset) - 1] : offset]
        return len(before.decode("utf-8-sig", errors="replace")) + 1

    def line_range(self, number: int) -> tuple[int, int]:
        """Returns the offsets at which a line starts and ends, its line ending included."""
        starts = self._lines()
        end = starts[number] if number < len(starts) else len(self.content)
        return starts[number - 1], end

    def newline(self, offset: int) -> str:
        """Returns the ending of the line at `offset`, or of the line before if it is the last and has none."""
        starts = self._lines()
        end = starts[min(self.line(offset), len(starts) - 1)]
        if self.content.endswith(b"\r\n", 0, end):
            return "\r\n"
        return "\r" if self.content.endswith(b"\r", 0, end) else "\n"

    def _lines(self) -> list[int]:
        if not self._line_starts:
            self._line_starts = [0, *(found.end() for found in re.finditer(rb"\r\n?|\n", self.content))]
        return self._line_starts


class Ranges:
    """A set of a post's bytes. The ranges that make it up may overlap."""

    def __init__(self, ranges: Iterable[tuple[int, int]] = ()) -> None:
        self._edges: list[int] = []
        """Starts and ends, by turns."""
        for start, end in sorted(ranges):
            if self._edges and start <= self._edges[-1]:
                self._edges[-1] = max(self._edges[-1], end)
            else:
                self._edges += [start, end]

    def hold(self, start: int, end: int) -> bool:
        """Whether all bytes from `start` to `end` are in the set."""
        index = bisect_right(self._edges, start)
        return index % 2 == 1 and end <= self._edges[index]

    def touch(self, start: int, end: int) -> bool:
        """Whether any of them is."""
        index = bisect_right(self._edges, start)
        return index % 2 == 1 or (index < len(self._edges) and self._edges[index] < end)


class Edit(NamedTuple):
    """Replaces the bytes from `start` to `end`."""

    start: int
    end: int
    replacement: bytes


def apply_edits(content: bytes, edits: Iterable[Edit]) -> bytes:
    """Returns `content` with the edits made and every other byte as it was. The edits must not overlap."""
    parts = []
    position = 0
    for edit in sorted(edits):
        parts += [content[position : edit.start], edit.replacement]
        position = edit.end
    return b"".join([*parts, content[position:]])
