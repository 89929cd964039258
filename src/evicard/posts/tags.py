"""The HTML half of the scanner: tags and their attributes, with byte offsets.

An HTML parser will not do, because it gives no offsets and repairs what it reads, and a post is edited in place.
"""

import re
from collections.abc import Callable, Iterator
from html import unescape
from typing import NamedTuple

from msgspec import Struct

from evicard.base.patterns import lazy_pattern

RAW_TEXT_ELEMENTS = ("script", "style", "textarea")
"""What looks like a tag inside one of these is not one."""

_MARKUP = lazy_pattern(
    rb"""
      <!-- (?: -?> | .*? (?: --> | \Z ) )                   # a comment
    | < (?P<raw> %b ) \b .*? (?: </ (?P=raw) \s* > | \Z )   # a raw text element, whole
    | < [!?] [^<>]* >                                       # a doctype or a processing instruction
    | (?P<tag> </? [a-z] [\w:-]*+                           # a tag, which may hold > in a quoted value
        (?: [^<>"'=]++ | = \s*+ "[^"]*+" | = \s*+ '[^']*+' | = (?! \s* ["'] ) )*+ > )
    """
    % "|".join(RAW_TEXT_ELEMENTS).encode(),
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_REFERENCE = lazy_pattern(rb"(&#?\w+;)")
_NAME = lazy_pattern(rb"</?([A-Za-z][\w:-]*)")
_ATTRIBUTE = lazy_pattern(rb"""\s++([^\s=/>]++)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?""")


class Attribute(NamedTuple):
    name: str
    """In lower case."""
    value: str
    """With its character references decoded. Empty if the attribute has no value."""
    start: int
    """The offset of the white space before its name, so that removing the range leaves a tidy tag."""
    end: int


class Tag(Struct, gc=False):
    name: str
    """In lower case."""
    source: bytes
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.source)

    @property
    def is_closing(self) -> bool:
        return self.source.startswith(b"</")

    @property
    def is_self_closing(self) -> bool:
        return self.source.endswith(b"/>")

    def attributes(self) -> list[Attribute]:
        """Parses the attributes. It is not done in advance, because nobody asks for those of most tags."""
        attributes = []
        for found in _ATTRIBUTE.finditer(self.source):
            name, *spellings = found.groups(b"")
            value = unescape(b"".join(spellings).decode())
            attributes.append(
                Attribute(name.decode().lower(), value, self.start + found.start(), self.start + found.end())
            )
        return attributes


class HtmlText(NamedTuple):
    """The source between two pieces of markup."""

    source: bytes
    start: int


def parse_tag(source: bytes, start: int) -> Tag | None:
    """Returns the tag that `source` is, or None if it is other markup, such as a comment."""
    name = _NAME.match(source)
    return Tag(name[1].decode().lower(), source, start) if name else None


def leading_tag(html: str) -> Tag | None:
    """Returns the tag with which `html` begins, if it begins with one."""
    found = _MARKUP.match(html.encode())
    return parse_tag(found[0], 0) if found and found["tag"] else None


def scan_html(html: bytes, offset: int = 0) -> Iterator[Tag | HtmlText]:
    """Yields tags and text in order, leaving out comments and raw text elements. `html` starts at `offset`."""
    position = 0
    for found in _MARKUP.finditer(html):
        if position < found.start():
            yield HtmlText(html[position : found.start()], offset + position)
        if found["tag"] and (tag := parse_tag(found[0], offset + found.start())):
            yield tag
        position = found.end()
    if position < len(html):
        yield HtmlText(html[position:], offset + position)


def html_pieces(source: bytes, start: int) -> Iterator[tuple[str, int, int]]:
    """Yields HTML text with its offsets. A character reference is a piece alone, so that what follows keeps its own."""
    for part in filter(None, _REFERENCE.split(source)):
        yield unescape(part.decode()), start, start + len(part)
        start += len(part)


def replace_tags(html: str, replacement: Callable[[Tag], str]) -> str:
    """Returns `html` with each tag replaced by what `replacement` gives for it."""

    def replace(found: re.Match[bytes]) -> bytes:
        tag = parse_tag(found[0], found.start()) if found["tag"] else None
        return replacement(tag).encode() if tag else found[0]

    return _MARKUP.sub(replace, html.encode()).decode()
