"""Pairs a post's tags into markers. A malformed marker is a finding, and its text is never replaced."""

import unicodedata
from collections.abc import Iterator
from itertools import zip_longest

from msgspec import Struct

from evicard.base.findings import Finding, did_you_mean, excerpt
from evicard.posts.document import Document, PlacedTag
from evicard.posts.tags import Attribute

VALUE = "data-ev"
CARD = "data-ev-card"
CODE = "data-ev-code"
INDEX = "data-ev-index"
EVIDENCE = "data-ev-evidence"
"""Links to the evidence file of the card that it names, or else to those of the post's phrases."""
LITERAL = "data-ev-literal"
EDITION = "data-ev-edition"
"""Names a frozen post's edition, and holds its notices of correction. Only `freeze` fills it."""
MARKDOWN = "markdown"
"""No marker: the attribute that makes kramdown read a code marker's content as Markdown."""
_ELEMENTS = {
    VALUE: ("span",),
    **dict.fromkeys((LITERAL, EVIDENCE), ("span", "div")),
    **dict.fromkeys((CARD, CODE, INDEX, EDITION), ("div",)),
}
"""The elements on which each kind of marker may stand."""


class Marker(Struct, gc=False):
    attribute: Attribute
    opening: PlacedTag
    closing: PlacedTag

    @property
    def kind(self) -> str:
        return self.attribute.name

    @property
    def name(self) -> str:
        """The value, card or batch that the marker stands for."""
        return unicodedata.normalize("NFC", self.attribute.value).strip()

    @property
    def asks_for_markdown(self) -> bool:
        return any(attribute.name == MARKDOWN for attribute in self.opening.attributes())

    def text_in(self, document: Document) -> str:
        """The source between its two tags."""
        return document.content[self.opening.end : self.closing.start].decode()


class _OpenElement(Struct):
    tag: PlacedTag
    attribute: Attribute | None
    """Its marker attribute. An ordinary element has none, and is followed only so that the right tags are paired."""
    last_child: Marker | None = None
    """The last marker of the same element name that was closed directly inside it."""


def find_markers(document: Document, path: str) -> tuple[list[Marker], list[Finding]]:
    """Returns the well-formed markers in order, and a finding for each of the others."""
    matcher = _TagMatcher(document, path)
    for tag in document.tags:
        matcher.add(tag)
    matcher.report_unclosed("span")
    matcher.report_unclosed("div")
    for offset in document.malformed_markers:
        if document.format.has_markers:
            matcher.report(offset, "this marker is not a well-formed tag", "check its quotes and its closing >")
        else:
            message = f"a marker is HTML, which {document.format.value} would show as it is"
            matcher.report(offset, message, "write just the figure here, and bind it with a [[phrase]]")
    for offset in document.unread_markers:
        message = "this marker cannot be filled: it stands in front matter, or in what Markdown reads as code"
        fix = "bind the figure with a [[phrase]], or take away the indentation; fence an example as `markdown`"
        matcher.report(offset, message, fix)
    return list(matcher.unnested_markers()), matcher.errors


class _TagMatcher:
    def __init__(self, document: Document, path: str) -> None:
        self._document = document
        self._path = path
        self._open: dict[str, list[_OpenElement]] = {"span": [], "div": []}
        self._markers: dict[int, Marker] = {}
        """By the offset at which each starts."""
        self.errors: list[Finding] = []

    def report(self, offset: int, message: str, fix: str) -> None:
        self.errors.append(Finding("marker", message, self._path, self._document.line(offset), fix))

    def add(self, tag: PlacedTag) -> None:
        # A span cannot reach beyond its paragraph or table cell.
        if self._open["span"] and self._open["span"][-1].tag.block != tag.block:
            self.report_unclosed("span")
        if tag.is_closing:
            self._close(tag)
            return
        attribute = self._marker_attribute(tag)
        if tag.is_self_closing:
            if attribute:
                self.report(tag.start, "a marker cannot close itself", f"write ></{tag.name}> in place of />")
        elif tag.name in self._open:
            self._open[tag.name].append(_OpenElement(tag, attribute))

    def report_unclosed(self, element: str) -> None:
        """Gives up on the elements of this name that are still open."""
        for opened in self._open[element]:
            if opened.attribute:
                self._report_not_closed(opened.tag)
            # A marker without a closing tag takes that of the element around it, which is then left open. Filling
            # such a marker would overwrite the paragraphs in between.
            child = opened.last_child
            if child and child.closing.paragraphs != child.opening.paragraphs:
                del self._markers[child.opening.start]
                self._report_not_closed(child.opening)
        self._open[element] = []

    def unnested_markers(self) -> Iterator[Marker]:
        """Yields the markers in order, and reports each that holds another. Only a literal may do that."""
        ordered = [self._markers[start] for start in sorted(self._markers)]
        for marker, following in zip_longest(ordered, ordered[1:]):
            if marker.kind != LITERAL and following and following.opening.start < marker.closing.start:
                fix = "close the first marker before the second opens"
                self.report(marker.opening.start, "this marker holds another one", fix)
            else:
                yield marker

    def _close(self, tag: PlacedTag) -> None:
        stack = self._open.get(tag.name)
        if not stack:
            return
        opened = stack.pop()
        if opened.attribute:
            marker = Marker(opened.attribute, opened.tag, tag)
            self._markers[opened.tag.start] = marker
            if stack:
                stack[-1].last_child = marker

    def _report_not_closed(self, tag: PlacedTag) -> None:
        where = " in the same paragraph or table cell" if tag.name == "span" else ""
        self.report(tag.start, f"this marker is not closed{where}", f"add </{tag.name}>")

    def _marker_attribute(self, tag: PlacedTag) -> Attribute | None:
        """Returns the attribute that makes `tag` a marker. If it is misused, reports that and returns None."""
        if VALUE.encode() not in tag.source.lower():
            return None
        # On a span or a div, any other `data-ev-` attribute is taken for a misspelt marker.
        candidates = [
            attribute
            for attribute in tag.attributes()
            if attribute.name in _ELEMENTS or (attribute.name.startswith("data-ev-") and tag.name in self._open)
        ]
        if not candidates:
            return None
        kind = candidates[0].name
        if kind not in _ELEMENTS:
            self.report(tag.start, f"{excerpt(kind)} is not a kind of marker", did_you_mean(kind, _ELEMENTS))
        elif len(candidates) > 1:
            self.report(tag.start, "this tag has more than one marker attribute", "give each marker its own tag")
        elif tag.name not in _ELEMENTS[kind]:
            element = _ELEMENTS[kind][0]
            fix = f'write <{element} {kind}="..."></{element}>'
            self.report(tag.start, f"{kind} belongs on a <{element}>, not on a <{tag.name}>", fix)
        else:
            return candidates[0]
        return None
