"""Reads from a post what it cites, in the form in which a manifest stores it.

The form leaves out what an editor or git may change while the post shows the same: line endings, indentation, the
wrapping of a value, and how emphasis is spelt.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

from evicard.base.outputs import edition_folder
from evicard.base.text import without_spaces
from evicard.definitions.settings import Settings
from evicard.editions.links import THIS_EDITION, EditionLinks, portable
from evicard.editions.manifest import Citation
from evicard.posts.addresses import addresses, attribute_edits, link_edits
from evicard.posts.authorship import code_text, span_text
from evicard.posts.document import Link, Ranges, apply_edits
from evicard.posts.inline import parse_emphasis
from evicard.posts.markers import CARD, CODE, EDITION, EVIDENCE, INDEX, LITERAL, VALUE, Marker, find_markers
from evicard.posts.placement import placement_of
from evicard.posts.plain_figures.syntax import cited_digest, plain_text
from evicard.posts.scanner import scan

KINDS = {
    VALUE: "value",
    CODE: "code",
    CARD: "figure",
    INDEX: "index",
    LITERAL: "literal",
    EDITION: "notice",
    EVIDENCE: "evidence",
}
"""The kind of citation that each marker makes."""
LINK = "link"
"""The kind of a link or an image of the author's own that leads to a card's file."""
WRITTEN_AS_HTML = (CARD, INDEX, EVIDENCE, EDITION)
# Stored manifests depend on these patterns, so they do not follow the rules for unbound numbers, which may change.
_FIGURE = re.compile(r"(?:(?<!\w)[-+−])?\d+(?:[.,]\d+)*%?|PASS[A-Z_]*|FAIL[A-Z_]*|GAP")
_BEFORE = re.compile(r"(?:(?<!\w)[-+−])?(?:\d[\d.,]*)?\Z")
_AFTER = re.compile(r"(?:[.,]?\d)*(?:\s?%)?")
_LONGEST_ADJOINING = 40
_IN_QUOTE = re.compile(rb"[-*+\d.) \t]*>")
_LINE_END = re.compile(r"\r\n?|\n")


class Cited(NamedTuple):
    citation: Citation
    offset: int
    marker: Marker | None


class ScannedPost:
    """A post with its markers. `content` must be UTF-8."""

    def __init__(self, path: str, content: bytes, settings: Settings) -> None:
        self.path = path
        self.document = scan(content, path)
        self.links = EditionLinks(placement_of(settings, path))
        self.markers, _ = find_markers(self.document, path)
        self.edition_markers = [marker for marker in self.markers if marker.kind == EDITION]

    def cited(self, own: str) -> list[Cited]:
        """All but the notice, in order. `own` is the digest of the post's edition."""
        markers = [marker for marker in self.markers if marker.kind != EDITION]
        found = [Cited(self.citation(marker, own), marker.opening.start, marker) for marker in markers]
        return sorted([*found, *self._links(own)], key=lambda cited: cited.offset)

    def citation(self, marker: Marker, own: str) -> Citation:
        content, text = marker.text_in(self.document), ""
        if marker.kind in WRITTEN_AS_HTML:
            source = portable("\n".join(self._unindented(marker, content)), own)
        elif marker.kind == LITERAL:
            text = self._literal(marker)
            before, after = _adjoining(marker)
            source = before + text + after
        elif marker.kind == CODE:
            indent = (marker.opening.indent or b"").decode()
            source = "\n".join(_without(indent, line) for line in _LINE_END.split(content)).strip("\n")
            text = code_text(content).strip("\n")
        else:
            emphasis = parse_emphasis(content)
            before, after = _adjoining(marker)
            source = before + " ".join(" ".join(self._unindented(marker, emphasis.with_tags())).split()) + after
            text = " ".join(span_text(emphasis.value, in_code=emphasis.is_code_span).split())
        others = sorted(f"{one.name}={one.value}" for one in marker.opening.attributes() if one.name != marker.kind)
        return Citation(KINDS[marker.kind], marker.name, source, text, " ".join(others))

    def _unindented(self, marker: Marker, content: str) -> list[str]:
        """The lines that are not blank, without the indentation of a list item and the marks of a quote."""
        line_start, _ = self.document.line_range(self.document.line(marker.opening.start))
        margin = " \t>" if _IN_QUOTE.match(self.document.content, line_start) else " \t"
        first, *others = _LINE_END.split(content)
        lines = [first.strip(), *(line.lstrip(margin).rstrip() for line in others)]
        return [line for line in lines if line]

    def _literal(self, marker: Marker) -> str:
        """Its text, less that of the markers in it. Of a `div` only the figures, so that its words can be mended."""
        start, end = (
            bisect_left(self._own_text, (offset, "")) for offset in (marker.opening.end, marker.closing.start)
        )
        text = "".join(text for _, text in self._own_text[start:end])
        return " ".join(text.split() if marker.opening.name == "span" else _FIGURE.findall(text))

    @cached_property
    def _own_text(self) -> list[tuple[int, str]]:
        """The visible text that is in no marker but a literal, in pieces with their offsets."""
        edges = _edges(marker for marker in self.markers if marker.kind != LITERAL)
        found = []
        for passage in self.document.passages:
            for piece in passage.pieces:
                if bisect_right(edges, piece.offset) % 2 == 0:
                    found.append((piece.offset, "\n" + piece.text if piece is passage.pieces[0] else piece.text))
        return sorted(found, key=lambda piece: piece[0])

    def readdressed(self, own: str) -> bytes:
        """The post, with the addresses of editions as they must be where it lies now. Nothing else changes."""
        as_written = partial(self.links.readdressed, own=own, is_written=True)
        as_typed = partial(self.links.readdressed, own=own, is_written=False)
        edits = [edit for link in self.document.links for edit in link_edits(link, as_typed)]
        edits += [one for one in attribute_edits(self.document, as_typed) if not self._written.touch(*one[:2])]
        edits += [one for one in attribute_edits(self.document, as_written) if self._written.touch(*one[:2])]
        return apply_edits(self.document.content, edits)

    @cached_property
    def _written(self) -> Ranges:
        return Ranges((one.opening.start, one.closing.end) for one in self.markers if one.kind in WRITTEN_AS_HTML)

    def _links(self, own: str) -> Iterator[Cited]:
        links = {link.start: link for link in self.document.links}
        is_linked = any(cited_digest(self.document, link) for link in links.values())
        for address, offset in addresses(self.document):
            if not self._written.touch(offset, offset) and (name := self.links.card_file(address, own)):
                if name.startswith(f"{edition_folder(own)}/"):
                    name = THIS_EDITION + name.removeprefix(edition_folder(own))
                source = self._stated_by(links[offset]) if is_linked and offset in links else ""
                yield Cited(Citation(LINK, name, source), offset, None)

    def _stated_by(self, link: Link) -> str:
        """What must stay of a plain figure: the numbers and verdicts of its alt text, and the digest in its link."""
        if link.is_image:
            return " ".join(_FIGURE.findall(plain_text(self.document, link)))
        text = cited_digest(self.document, link)
        return text["digest"].decode() if text else ""


def _edges(markers: Iterable[Marker]) -> list[int]:
    """The offsets at which the markers start and end, by turns."""
    return [offset for marker in markers for offset in (marker.opening.start, marker.closing.end)]


def _adjoining(marker: Marker) -> tuple[str, str]:
    """The sign and digits just before a span, and the digits and percent sign after it. They are read as part of it."""
    if marker.opening.name != "span":
        return "", ""
    start = marker.opening.position
    before = _BEFORE.search(marker.opening.passage.text(), max(start - _LONGEST_ADJOINING, 0), start)
    after = _AFTER.match(marker.closing.passage.text(), marker.closing.position)
    return before[0] if before else "", without_spaces(after[0]) if after else ""


def _without(indent: str, line: str) -> str:
    """A line of code, whose own indentation counts."""
    return "" if line.rstrip() == indent.rstrip() else line.removeprefix(indent).rstrip()
