"""Lays out a template's raw `<text>`. A card holds no `<tspan>` or anchor, so each span gets its own x and y."""

import re
from collections.abc import Iterator

from lxml import etree
from msgspec import Struct

from evicard.base.findings import CheckFailed, excerpt
from evicard.base.text import escape, printable
from evicard.render.custom.subset import FONT_KEYS, POSITION_KEYS, Attributes, checked_attributes, length, not_allowed
from evicard.render.markup import font_attributes, text_start_tag
from evicard.typeset.pen import EM
from evicard.typeset.shaping import Fonts

_LONGEST_LINE = 4000
_BASELINES = {"middle": 0.26, "central": 0.36, "hanging": 0.76, "text-before-edge": 0.95, "auto": 0, "alphabetic": 0}
"""How far under its `y` a text's baseline lies, in em."""
_DESCENT = 0.35
"""How far under its baseline a text reaches, in em."""
_ANCHORS = {"middle": 0.5, "end": 1}
"""The share of a line's width that lies before its `x`."""
_BOLD_WEIGHTS = ("bold", "bolder", "600", "700", "800", "900")


class Span(Struct):
    """Text in one style."""

    text: str
    style: Attributes
    x: float
    y: float

    @property
    def size(self) -> float:
        return length(self.style["font-size"])

    @property
    def bottom(self) -> float:
        return self.y + self.size * _DESCENT

    def to_svg(self, marks: str) -> str:
        """`marks` are the attributes that say whether it holds a value."""
        attributes = font_attributes(self.size, self.style["fill"], *_face_of(self.style)) + marks
        return f"{text_start_tag(self.x, self.y, attributes)}{escape(self.text)}</text>\n"


class Line(Struct):
    """Spans that follow each other, and so are read as one text."""

    spans: list[Span]
    text: str
    style: Attributes


def lay_out(element: etree._Element, inherited: Attributes, fonts: Fonts) -> Iterator[Line]:
    """The lines of a `<text>`. As in SVG, each `x` starts a new one, which is anchored by itself."""
    for chunk in _chunks(element, inherited, fonts):
        visible = [span for span in chunk if span.text.strip()]
        if not visible:
            continue
        first, last = visible[0], visible[-1]
        width = last.x + _width(last.text.rstrip(), last.style, fonts) - first.x
        anchor_offset = width * _ANCHORS.get(first.style.get("text-anchor", ""), 0)
        spans = [_on_baseline(span, anchor_offset, fonts) for span in visible]
        yield Line(spans, "".join(span.text for span in chunk).strip(), first.style)


def _chunks(element: etree._Element, inherited: Attributes, fonts: Fonts) -> list[list[Span]]:
    """The spans of each line, with each placed after those before it."""
    chunks: list[list[Span]] = []
    x = y = 0.0
    for text, style, position in _styled_texts(element, inherited):
        if "x" in position or not chunks:
            chunks.append([])
        if "x" in position:
            x = length(position["x"])
        if "y" in position:
            y = length(position["y"])
        x += length(position.get("dx", "0"))
        y += length(position.get("dy", "0"))
        chunk = chunks[-1]
        if not chunk or chunk[-1].text.endswith(" "):
            text = text.lstrip()  # Spaces collapse across spans too.
        if text:
            chunk.append(Span(text, style, x, y))
            x += _width(text, style, fonts)
    return chunks


def _styled_texts(element: etree._Element, inherited: Attributes) -> Iterator[tuple[str, Attributes, Attributes]]:
    """Each stretch of text in a `<text>` or `<tspan>`, with its style and the position that it asks for."""
    attributes = checked_attributes(element)
    style = inherited | {key: value for key, value in attributes.items() if key not in POSITION_KEYS}
    position = {key: value for key, value in attributes.items() if key in POSITION_KEYS}
    yield _collapse_spaces(element.text), style, position
    for child in element:
        tag = etree.QName(child).localname
        if tag != "tspan":
            raise not_allowed(f"<{tag}> in a <text>")
        for key in checked_attributes(child):
            if key not in FONT_KEYS | POSITION_KEYS and key != "fill" and not key.startswith("data-"):
                raise not_allowed(f"{key} on a <tspan>")
        yield from _styled_texts(child, style)
        yield _collapse_spaces(child.tail), style, {}


def _on_baseline(span: Span, anchor_offset: float, fonts: Fonts) -> Span:
    """The span without its outer spaces, at the point where its first letter meets the baseline."""
    baseline = span.style.get("dominant-baseline", "auto")
    if baseline not in _BASELINES:
        raise not_allowed(f"dominant-baseline={excerpt(baseline)}")
    indent = span.text.removesuffix(span.text.lstrip())
    x = span.x - anchor_offset + _width(indent, span.style, fonts)
    return Span(span.text.strip(), span.style, x, span.y + _BASELINES[baseline] * span.size)


def _width(text: str, style: Attributes, fonts: Fonts) -> float:
    if len(text) > _LONGEST_LINE:
        raise CheckFailed("overflow", f"{excerpt(text)} is too long for one line", fix="wrap it with text(...)")
    return fonts.face(*_face_of(style)).lines[text].advance * length(style["font-size"]) / EM


def _collapse_spaces(text: str | None) -> str:
    return re.sub("[ \t\n]+", " ", printable(text or ""))


def _face_of(style: Attributes) -> tuple[bool, bool, bool]:
    """Whether the style asks for bold, for the monospaced font, and for tabular digits."""
    bold = style.get("font-weight", "") in _BOLD_WEIGHTS
    mono = "mono" in style.get("font-family", "").lower()
    tabular = "tabular" in style.get("font-variant", "")
    return bold, mono, tabular
