"""Pairs a post's tags into markers. Whatever is ill-formed is a finding, and its text is never replaced."""

import re
import unicodedata
from collections.abc import Iterator
from html import unescape

from msgspec import Struct

from evicard.base.findings import Finding, did_you_mean, excerpt
from evicard.posts.document import Document, Tag

VALUE, CARD, CODE, INDEX, LITERAL = "data-ev", "data-ev-card", "data-ev-code", "data-ev-index", "data-ev-literal"
_ELEMENTS = {VALUE: ("span",), CARD: ("div",), CODE: ("div",), INDEX: ("div",), LITERAL: ("span", "div")}
_ATTRIBUTE = re.compile(r"""\s++([^\s=/>]++)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?""")


class Marker(Struct, gc=False):
    kind: str
    """Its attribute."""
    name: str
    opening: Tag
    closing: Tag


class _Open(Struct):
    tag: Tag
    kind: str | None = None
    name: str = ""
    held: tuple[Marker, ...] = ()
    """The last marker of the same element that was closed directly inside it."""


def find_markers(document: Document, path: str) -> tuple[list[Marker], list[Finding]]:
    """The well-formed markers in order, and a finding for each of the others."""
    pairing = _Pairing(document, path)
    for tag in document.tags:
        pairing.take(tag)
    pairing.abandon("span")
    pairing.abandon("div")
    for offset in document.broken:
        pairing.refuse(offset, "this marker is not a well-formed tag", "check its quotes and its closing >")
    return list(pairing.apart()), pairing.errors


def without_marker(tag: Tag) -> str:
    """The tag's source with every other attribute kept."""
    return _ATTRIBUTE.sub(lambda found: "" if found[1].lower() in _ELEMENTS else found[0], tag.source)


class _Pairing:
    def __init__(self, document: Document, path: str) -> None:
        self.document, self.path = document, path
        self.open: dict[str, list[_Open]] = {"span": [], "div": []}
        self.markers: dict[int, Marker] = {}
        self.errors: list[Finding] = []

    def refuse(self, offset: int, message: str, fix: str) -> None:
        self.errors.append(Finding("marker", message, self.path, self.document.line(offset), fix))

    def take(self, tag: Tag) -> None:
        if self.open["span"] and self.open["span"][-1].tag.leaf != tag.leaf:
            self.abandon("span")
        stack = self.open.get(tag.name, [])
        if not tag.closing:
            opened = self._opened(tag)
            if not tag.source.endswith("/>"):
                stack.append(opened)
            elif opened.kind:
                self.refuse(tag.start, "a marker cannot close itself", f"write ></{tag.name}> in place of />")
        elif stack and (opened := stack.pop()).kind:
            marker = self.markers[opened.tag.start] = Marker(opened.kind, opened.name, opened.tag, tag)
            if stack:
                stack[-1].held = (marker,)

    def abandon(self, element: str) -> None:
        """Give up on the tags that are still open."""
        for opened in self.open[element]:
            if opened.kind:
                self._unclosed(opened.tag)
            # A marker that lacks its own closing tag takes that of the element around it, and the prose up to there.
            for marker in opened.held:
                if marker.closing.paragraphs != marker.opening.paragraphs:
                    del self.markers[marker.opening.start]
                    self._unclosed(marker.opening)
        self.open[element] = []

    def apart(self) -> Iterator[Marker]:
        """Markers that hold no other, literals aside."""
        ordered = [self.markers[start] for start in sorted(self.markers)]
        for marker, following in zip(ordered, [*ordered[1:], None], strict=False):
            if marker.kind != LITERAL and following and following.opening.start < marker.closing.start:
                fix = "close the first marker before the second opens"
                self.refuse(marker.opening.start, "this marker holds another one", fix)
            else:
                yield marker

    def _unclosed(self, tag: Tag) -> None:
        where = " in the same paragraph or table cell" * (tag.name == "span")
        self.refuse(tag.start, f"this marker is not closed{where}", f"add </{tag.name}>")

    def _opened(self, tag: Tag) -> _Open:
        ours = [
            (key, "".join(values))
            for name, *values in _ATTRIBUTE.findall(tag.source)
            if (key := name.lower()) in _ELEMENTS or (key.startswith("data-ev-") and tag.name in self.open)
        ]
        if not ours:
            return _Open(tag)
        kind, name = ours[0][0], unicodedata.normalize("NFC", unescape(ours[0][1])).strip()
        if kind not in _ELEMENTS:
            self.refuse(tag.start, f"{excerpt(kind)} is not a kind of marker", did_you_mean(kind, _ELEMENTS))
        elif len(ours) > 1:
            self.refuse(tag.start, "this tag has more than one marker attribute", "give each marker its own tag")
        elif tag.name not in _ELEMENTS[kind]:
            element = _ELEMENTS[kind][0]
            fix = f'write <{element} {kind}="..."></{element}>'
            self.refuse(tag.start, f"{kind} belongs on a <{element}>, not on a <{tag.name}>", fix)
        else:
            return _Open(tag, kind, name)
        return _Open(tag)
