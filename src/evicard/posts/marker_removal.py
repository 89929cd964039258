"""Takes the markers out of a filled post, for publishing elsewhere. The result renders as the post did.

A tag also separates its content from what surrounds it: without it, `<span>3</span>. Next` starts a list. So each
removal is tried, the renderings are compared, and where they differ a plain `<span>` or `<div>` stays.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from evicard.posts.document import Document, Edit, apply_edits
from evicard.posts.formats import Format
from evicard.posts.inline import parse_emphasis
from evicard.posts.markers import MARKDOWN, VALUE, Marker, find_markers
from evicard.posts.scanner import scan, to_html
from evicard.posts.tags import Tag, replace_tags

_LONGEST_URL = 200


def strip(content: bytes, path: str = "") -> bytes:
    """Returns the post without its markers. `content` must be UTF-8, as any post that was filled is."""
    document = scan(content, path)
    markers, _ = find_markers(document, "")
    if not markers:
        return content
    if document.format is Format.HTML:  # Its tags may carry the layout, and stay.
        return apply_edits(content, _remove_attributes(markers))
    spans = [marker for marker in markers if marker.opening.name == "span"]
    divs = [marker for marker in markers if marker.opening.name == "div"]
    lines = groupby(spans, lambda marker: document.line(marker.opening.start))
    line_by_line = [edit for number, group in lines for edit in _line_edits(document, number, list(group))]
    rendering = _rendering(content)
    # From the cleanest result to the safest. The last only takes attributes away, and is used in any case.
    for span_edits in (line_by_line, _remove_attributes(spans)):
        for div_edits in (_remove_tags(divs), _remove_attributes(divs)):
            stripped = apply_edits(content, span_edits + div_edits)
            if _rendering(stripped) == rendering:
                return stripped
    return stripped


def _line_edits(document: Document, number: int, markers: list[Marker]) -> list[Edit]:
    """Returns the cleanest edits for the spans of one line that leave its rendering as it is."""
    start, end = document.line_range(number)
    line = document.content[start:end]
    if any(marker.closing.end > end or _follows_url(line, marker.opening.start - start) for marker in markers):
        return _remove_attributes(markers)
    rendering = _rendering(line.lstrip())
    removals = _remove_tags(markers)
    for edits in (removals, [*removals, *_emphasis_as_tags(document, markers)]):
        within_line = [Edit(edit.start - start, edit.end - start, edit.replacement) for edit in edits]
        if _rendering(apply_edits(line, within_line).lstrip()) == rendering:
            return edits
    return _remove_attributes(markers)


def _follows_url(line: bytes, offset: int) -> bool:
    """GitHub would make a value part of a bare URL just before it. Our parser knows no such links, and cannot tell."""
    word_before = line[max(0, offset - _LONGEST_URL) : offset].rpartition(b" ")[2]
    return bool(re.search(rb"://|www", word_before))


def _emphasis_as_tags(document: Document, markers: list[Marker]) -> Iterator[Edit]:
    for marker in markers:
        if marker.kind == VALUE:
            start, end = marker.opening.end, marker.closing.start
            yield Edit(start, end, parse_emphasis(document.content[start:end].decode()).with_tags().encode())


def _remove_attributes(markers: list[Marker]) -> list[Edit]:
    return [Edit(marker.attribute.start, marker.attribute.end, b"") for marker in markers]


def _remove_tags(markers: list[Marker]) -> list[Edit]:
    edits: list[Edit] = []
    for marker in markers:
        if any(attribute.name not in (marker.kind, MARKDOWN) for attribute in marker.opening.attributes()):
            # The tag is still needed for its other attributes, such as `align`.
            edits += _remove_attributes([marker])
        else:
            edits += [Edit(tag.start, tag.end, b"") for tag in (marker.opening, marker.closing)]
    return edits


def _rendering(content: bytes) -> list[str]:
    """Returns the rendered HTML in a form for comparing, in which spans, divs and white space make no difference."""
    return replace_tags(to_html(content.decode("utf-8-sig")), _without_wrapper).split()


def _without_wrapper(tag: Tag) -> str:
    if tag.name == "span":
        return ""
    return " " if tag.name == "div" else tag.source.decode()
