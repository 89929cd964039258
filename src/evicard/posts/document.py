"""What a post is read into: passages of visible text, and the HTML tags among them. Offsets are the file's bytes."""

import re
from bisect import bisect_right
from typing import Literal

from msgspec import Struct, field

Role = Literal["text", "heading", "header", "row"]
CELL = " | "
"""What separates the cells of a table row in its passage."""


class CardText(Struct, gc=False):
    text: str
    offset: int
    quiet: bool
    """Whether it is code or a link, where a number claims nothing."""


class Passage(Struct, eq=False):
    """A paragraph, heading, list item or table row, as a reader sees it."""

    role: Role = "text"
    pieces: list[CardText] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    length: int = 0

    def add(self, text: str, offset: int, quiet: bool = False) -> None:
        self.pieces.append(CardText(text, offset, quiet))
        self.starts.append(self.length)
        self.length += len(text)

    def text(self) -> str:
        return "".join([piece.text for piece in self.pieces])

    def offset_of(self, position: int) -> int:
        """An offset on the line where the character at `position` was written."""
        return self.pieces[bisect_right(self.starts, position) - 1].offset


class Tag(Struct, gc=False):
    """A `span` or `div` tag, or another that has a marker's attribute."""

    name: str
    closing: bool
    source: str
    start: int
    end: int
    passage: Passage
    position: int
    """Where it stands in the passage's text."""
    leaf: int
    """Counts Markdown blocks and table cells: two tags with the same count stand in the same one."""
    paragraphs: int
    """Counts the Markdown paragraphs and headings before it."""
    indent: bytes | None
    """What further lines need in front to stay in its list item or quote. None where it must stay on one line."""


class Document(Struct):
    content: bytes
    passages: list[Passage] = field(default_factory=list)
    tags: list[Tag] = field(default_factory=list)
    broken: list[int] = field(default_factory=list)
    """Where something starts like a marker and is not a well-formed tag."""
    _line_starts: list[int] = field(default_factory=list)

    def line(self, offset: int) -> int:
        if not self._line_starts:
            self._line_starts = [0, *(found.end() for found in re.finditer(rb"\r\n?|\n", self.content))]
        return bisect_right(self._line_starts, offset)

    def line_range(self, number: int) -> tuple[int, int]:
        following = self._line_starts[number : number + 1]
        return self._line_starts[number - 1], following[0] if following else len(self.content)

    def newline(self, offset: int) -> str:
        """The line ending in use at `offset`."""
        following = self.line(offset)
        end = self._line_starts[min(following, len(self._line_starts) - 1)]
        ending = self.content[max(end - 2, 0) : end]
        return "\r\n" if ending == b"\r\n" else "\r" if ending.endswith(b"\r") else "\n"
