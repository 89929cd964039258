"""How a plain figure is written: an image, perhaps its attributes, and the evidence link beside it."""

import re
import string
from collections.abc import Iterator
from html import unescape

from evicard.base.outputs import (
    EVIDENCE_SUFFIX,
)
from evicard.base.patterns import lazy_pattern
from evicard.posts.addresses import split_address
from evicard.posts.document import Document, Link, Ranges

_EVIDENCE_TEXT = lazy_pattern(rb"(?P<word>[^`]*)`(?P<digest>[0-9a-f]{12})`")
_ESCAPED = lazy_pattern(rf"\\([{re.escape(string.punctuation)}])")
_LINE_MARGIN = lazy_pattern(r"(?<=[\r\n])[ \t>]+")
_ATTRIBUTE_LIST = lazy_pattern(rb"\{(?![{%/])[^{}\r\n]*\}")
"""What MkDocs, kramdown, MyST and pandoc take for the attributes of the image just before it: `{ width=50% }`."""
_LINE_END = lazy_pattern(rb"[ \t]*(?:\r?\n|\Z)")
_HARD_BREAK = lazy_pattern(rb" *\r?\n")
"""Markdown's hard break is two spaces at a line's end, which an editor may have trimmed."""
_GAP = lazy_pattern(rb"(?:[\s>\\]|<br ?/?>)*")


def plain_text(document: Document, link: Link) -> str:
    """A link's text or an image's alt text, however an editor has wrapped and escaped it."""
    source = document.content[link.text_start : link.text_end].decode()
    return " ".join(unescape(_ESCAPED.sub(r"\1", _LINE_MARGIN.sub("", source))).split())


def cited_digest(document: Document, link: Link) -> re.Match[bytes] | None:
    """The `word` and `digest` of a link that reads as evicard writes one to an evidence file."""
    if link.is_image or not split_address(link.address)[0].endswith(EVIDENCE_SUFFIX):
        return None
    return _EVIDENCE_TEXT.fullmatch(document.content, link.text_start, link.text_end)


def end_of_attributes(document: Document, link: Link) -> int:
    attributes = _ATTRIBUTE_LIST.match(document.content, link.end)
    return attributes.end() if attributes else link.end


class MarkdownLinks:
    """The links and images of a post that stand in no marker."""

    def __init__(self, document: Document, in_markers: Ranges) -> None:
        self._document = document
        self.in_order = [link for link in document.links if not in_markers.touch(link.start, link.start)]
        self.in_order.sort(key=lambda link: link.start)
        self._starts = {link.start: link for link in self.in_order}
        self._around = dict(_enclosing_links(self.in_order))

    def end_of_figure(self, image: Link) -> int:
        """Where the evidence link goes: after the image's attributes, and outside a link that holds the image."""
        around = self._around.get(image.start)
        return self.end_of_figure(around) if around else end_of_attributes(self._document, image)

    def gap_after(self, image: Link) -> bytes:
        """What goes before a new evidence link: a hard line break after a figure that has its line to itself."""
        content, outermost = self._document.content, self._around.get(image.start, image)
        line_end = _LINE_END.match(content, self.end_of_figure(image))
        if not line_end or content[max(outermost.start - 1, 0) : outermost.start] not in (b"", b"\n"):
            return b" "
        return b"  \r\n" if b"\r\n" in content else b"  \n"

    def next_beside(self, image: Link) -> Link | None:
        gap = _GAP.match(self._document.content, self.end_of_figure(image))
        return self._starts.get(gap.end()) if gap else None

    def link_beside(self, image: Link) -> Link | None:
        """The evidence link that evicard wrote for an image. It stays that if the author changes the image's card."""
        following = self.next_beside(image) if image.is_image else None
        if not following or not cited_digest(self._document, following):
            return None
        is_of_the_card = split_address(image.address)[0].startswith(_stem(following.address))
        lines_apart = self._document.line(following.start) - self._document.line(image.end - 1)
        is_under_it = _HARD_BREAK.fullmatch(self._document.content, self.end_of_figure(image), following.start)
        return following if is_of_the_card or lines_apart == 0 or is_under_it else None


def _enclosing_links(links: list[Link]) -> Iterator[tuple[int, Link]]:
    """The start of each image that stands in a link, with that link. `links` are in order."""
    outer = None
    for link in links:
        if outer and link.start < outer.end:
            yield link.start, outer
        else:
            outer = link


def _stem(address: str) -> str:
    return split_address(address)[0].removesuffix(EVIDENCE_SUFFIX) + "."
