"""Reads from a post what it cites, in the form in which a manifest stores it.

The form leaves out what an editor or git may change while the post shows the same: line endings, indentation, the
wrapping of a value, and how emphasis is spelt.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from evicard.base.outputs import edition_folder
from evicard.editions.links import THIS_EDITION, EditionLinks, portable
from evicard.editions.manifest import Citation
from evicard.posts.addresses import addresses
from evicard.posts.authorship import code_text, span_text
from evicard.posts.inline import parse_emphasis
from evicard.posts.markers import CARD, CODE, EDITION, INDEX, LITERAL, VALUE, Marker, find_markers
from evicard.posts.scanner import scan

KINDS = {VALUE: "value", CODE: "code", CARD: "figure", INDEX: "index", LITERAL: "literal", EDITION: "notice"}
"""The kind of citation that each marker makes."""
LINK = "link"
"""The kind of a link or an image of the author's own that leads to a card's file."""
WRITTEN_AS_HTML = (CARD, INDEX, EDITION)
_LINE_END = re.compile(r"\r\n?|\n")


class Cited(NamedTuple):
    citation: Citation
    offset: int
    marker: Marker | None


class ScannedPost:
    """A post with its markers. `content` must be UTF-8."""

    def __init__(self, path: str, content: bytes, base_url: str | None) -> None:
        self.path = path
        self.document = scan(content, path)
        self.links = EditionLinks(path, base_url)
        self.markers, _ = find_markers(self.document, path)
        self.edition_markers = [marker for marker in self.markers if marker.kind == EDITION]

    def inside(self, marker: Marker) -> str:
        return self.document.content[marker.opening.end : marker.closing.start].decode()

    def cited(self, own: str) -> list[Cited]:
        """All but the notice, in order. `own` is the digest of the post's edition."""
        markers = [marker for marker in self.markers if marker.kind != EDITION]
        found = [Cited(self.citation(marker, own), marker.opening.start, marker) for marker in markers]
        return sorted([*found, *self._links(own)], key=lambda cited: cited.offset)

    def citation(self, marker: Marker, own: str) -> Citation:
        content, text = self.inside(marker), ""
        if marker.kind in WRITTEN_AS_HTML:
            source = portable("\n".join(_unindented(content)), own)
        elif marker.kind == CODE:
            indent = (marker.opening.indent or b"").decode()
            source = "\n".join(_without(indent, line) for line in _LINE_END.split(content)).strip("\n")
            text = code_text(content).strip("\n")
        else:
            emphasis = parse_emphasis(content)
            source = " ".join(" ".join(_unindented(emphasis.with_tags())).split())
            text = " ".join(span_text(emphasis.value, in_code=emphasis.is_code_span).split())
        others = sorted(f"{one.name}={one.value}" for one in marker.opening.attributes() if one.name != marker.kind)
        return Citation(KINDS[marker.kind], marker.name, source, text, " ".join(others))

    def _links(self, own: str) -> Iterator[Cited]:
        written = [marker for marker in self.markers if marker.kind in WRITTEN_AS_HTML]
        edges = [offset for marker in written for offset in (marker.opening.start, marker.closing.end)]
        for address, offset in addresses(self.document):
            is_the_authors = bisect_right(edges, offset) % 2 == 0
            if is_the_authors and (name := self.links.card_file(address)):
                if name.startswith(f"{edition_folder(own)}/"):
                    name = THIS_EDITION + name.removeprefix(edition_folder(own))
                yield Cited(Citation(LINK, name, ""), offset, None)


def _unindented(content: str) -> list[str]:
    """The lines that are not blank, without the indentation and the quote marks of a list item or a quote."""
    first, *others = _LINE_END.split(content)
    lines = [first.strip(), *(line.lstrip(" \t>").rstrip() for line in others)]
    return [line for line in lines if line]


def _without(indent: str, line: str) -> str:
    """A line of code, whose own indentation counts."""
    return "" if line.rstrip() == indent.rstrip() else line.removeprefix(indent).rstrip()
