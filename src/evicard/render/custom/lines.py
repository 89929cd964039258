"""Lays out a template's raw `<text>`. A card holds no `<tspan>` or anchor, so each span gets its own x and y."""

import re
from collections.abc import Iterator
from math import inf

from lxml import etree
from msgspec import Struct

from evicard.base.findings import CheckFailed, excerpt
from evicard.base.text import escape, printable
from evicard.render.custom.subset import Attributes
from evicard.render.custom.tags import Tag, tag_of
from evicard.render.markup import text_start_tag
from evicard.typeset.pen import EM
from evicard.typeset.shaping import Fonts

_LONGEST_LINE = 4000
_DESCENT = 0.35
"""How far under its baseline a text reaches, in em."""
_SPACES = re.compile("[ \t\n]{2,}|[\t\n]")


class Span(Struct, gc=False):
    """Text in one style."""

    text: str
    tag: Tag
    x: float
    y: float


class Line(Struct, gc=False):
    """Spans that follow each other, and so are read as one text."""

    spans: list[Span]
    text: str
    style: Attributes
    bottom: float

    def to_svg(self, marks: str) -> str:
        """`marks` are the attributes that say whether it holds a value."""
        svg = ""
        for span in self.spans:
            svg += f"{text_start_tag(span.x, span.y, span.tag.font_attributes + marks)}{escape(span.text)}</text>\n"
        return svg


def lay_out(element: etree._Element, tag: Tag, fonts: Fonts) -> list[Line]:
    """The lines of a `<text>`. As in SVG, each `x` starts a new one, which is anchored by itself."""
    chunks: list[list[Span]] = []
    x = y = 0.0
    for text, owner, position in _texts_in(element, tag):
        if "x" in position or not chunks:
            chunks.append([])
        x = position.get("x", x) + position.get("dx", 0)
        y = position.get("y", y) + position.get("dy", 0)
        chunk = chunks[-1]
        if not chunk or chunk[-1].text.endswith(" "):
            text = text.lstrip()  # Spaces collapse across spans too.
        if text:
            chunk.append(Span(text, owner, x, y))
            x += _width(text, owner, fonts)
    # A chunk starts with no space, so one that has a span has a visible one.
    return [_line(chunk, fonts) for chunk in chunks if chunk]


def is_as_drawn(text: str) -> bool:
    """Whether a text is visible, and has no space or other character that `lay_out` would drop or change."""
    return bool(text) and _collapse_spaces(text).strip() == text


def one_line(text: str, tag: Tag, fonts: Fonts) -> Line:
    """What `lay_out` makes of a `<text>` that has no spans, and whose text `is_as_drawn`."""
    _width(text, tag, fonts)  # It refuses a text that is too long, or that no font can draw.
    return _line([Span(text, tag, *tag.start)], fonts)


def _texts_in(element: etree._Element, tag: Tag) -> Iterator[tuple[str, Tag, dict[str, float]]]:
    """Each stretch of text in a `<text>` or `<tspan>`, with its tag and the position that it asks for."""
    yield _collapse_spaces(element.text), tag, tag.position
    if len(element):
        for child in element:
            yield from _texts_in(child, tag_of(child, tag))
            yield _collapse_spaces(child.tail), tag, {}


def _line(chunk: list[Span], fonts: Fonts) -> Line:
    """Each span loses its outer spaces, and stands at the point where its first letter meets the baseline."""
    first, anchor_offset = chunk[0], 0.0
    if first.tag.anchor:
        last = next(span for span in reversed(chunk) if span.text.strip())
        anchor_offset = (last.x + _width(last.text.rstrip(), last.tag, fonts) - first.x) * first.tag.anchor
    spans, text, bottom = [], "", -inf
    for span in chunk:
        text += span.text
        if visible := span.text.strip():
            tag, x, y = span.tag, span.x - anchor_offset, span.y + span.tag.baseline_shift
            if indent := span.text.removesuffix(span.text.lstrip()):
                x += _width(indent, tag, fonts)
            spans.append(Span(visible, tag, x, y))
            bottom = max(bottom, y + tag.size * _DESCENT)
    return Line(spans, text.strip(), first.tag.style, bottom)


def _width(text: str, tag: Tag, fonts: Fonts) -> float:
    if len(text) > _LONGEST_LINE:
        raise CheckFailed("overflow", f"{excerpt(text)} is too long for one line", fix="wrap it with text(...)")
    return fonts.face(*tag.face).lines[text].advance * tag.size / EM


def _collapse_spaces(text: str | None) -> str:
    return _SPACES.sub(" ", printable(text or ""))
