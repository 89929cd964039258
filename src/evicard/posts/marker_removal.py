"""Takes the markers out of a filled post, for publishing elsewhere. The result renders as the post did.

A tag also separates its content from what surrounds it: without it, `<span>3</span>. Next` starts a list. So each
removal is tried, the renderings are compared, and where they differ a plain `<span>` or `<div>` stays.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from evicard.posts.document import Document
from evicard.posts.filler import spliced
from evicard.posts.inline import undress
from evicard.posts.markers import VALUE, Marker, find_markers, without_marker
from evicard.posts.scanner import MARKDOWN, read

Edit = tuple[int, int, bytes]


def strip(content: bytes) -> bytes:
    """`content` must be UTF-8, as any post that was filled is."""
    document = read(content)
    markers, _ = find_markers(document, "")
    spans = [marker for marker in markers if marker.opening.name == "span"]
    divs = [marker for marker in markers if marker.opening.name == "div"]
    lines = groupby(spans, lambda marker: document.line(marker.opening.start))
    by_line = [edit for number, group in lines for edit in _line_edits(document, number, list(group))]
    rendering = _rendered(content)
    for span_edits in (by_line, _kept(spans)):
        for div_edits in (_removed(divs), _kept(divs)):
            stripped = spliced(content, sorted(span_edits + div_edits))
            if _rendered(stripped) == rendering:
                return stripped
    return stripped


def _line_edits(document: Document, number: int, markers: list[Marker]) -> list[Edit]:
    start, end = document.line_range(number)
    line = document.content[start:end]
    # GitHub would draw the value into a bare URL in front of it. The parser here knows no such links.
    in_url = any(
        re.search(rb"://|www", document.content[max(start, at - 200) : at].rpartition(b" ")[2])
        for at in [marker.opening.start for marker in markers]
    )
    if not in_url and all(marker.closing.end <= end for marker in markers):
        for edits in (_removed(markers), [*_removed(markers), *_emphasis_as_tags(document, markers)]):
            moved = sorted((first - start, last - start, new) for first, last, new in edits)
            if _rendered(spliced(line, moved).lstrip()) == _rendered(line.lstrip()):
                return edits
    return _kept(markers)


def _emphasis_as_tags(document: Document, markers: list[Marker]) -> Iterator[Edit]:
    for marker in markers:
        start, end = marker.opening.end, marker.closing.start
        if marker.kind == VALUE:
            yield start, end, undress(document.content[start:end].decode()).with_tags().encode()


def _kept(markers: list[Marker]) -> list[Edit]:
    return [(marker.opening.start, marker.opening.end, without_marker(marker.opening).encode()) for marker in markers]


def _removed(markers: list[Marker]) -> list[Edit]:
    """A tag that has other attributes, such as `align`, is still needed for them."""
    edits: list[Edit] = []
    for marker in markers:
        bare = re.fullmatch(r"<\w+\s*>", without_marker(marker.opening))
        edits += [(tag.start, tag.end, b"") for tag in (marker.opening, marker.closing)] if bare else _kept([marker])
    return edits


def _rendered(content: bytes) -> list[str]:
    html = MARKDOWN.html(content.decode("utf-8-sig"))
    return re.sub(r"(?i)</?div\b[^<>]*>", " ", re.sub(r"(?i)</?span\b[^<>]*>", "", html)).split()
