"""Text that readers see although it is not in a post's body: titles and descriptions, alt text, and badges."""

import re
from collections.abc import Iterator
from html import unescape
from urllib.parse import unquote_plus

from evicard.base.patterns import lazy_pattern
from evicard.posts.addresses import addresses
from evicard.posts.document import Document, Passage, PlacedTag
from evicard.posts.tags import html_pieces

_FIELD = lazy_pattern(
    rb"""(?im)^(?P<indent>[ \t]*)["']?[\w.:-]{0,30}?
    (?:title|description|summary|excerpt|abstract|tagline|headline|caption|alt)
    ["']?[ \t]*[:=][ \t]*(?:[|>][-+]?(?=\s)|"{3}|'{3})?
    (?P<value>(?<="{3})(?s:.*?)(?="{3})|(?<='{3})(?s:.*?)(?='{3})|.*(?:\n(?P=indent)[ \t]+.*|\n\r?(?=\n))*)""",
    re.VERBOSE,
)
_BADGE = lazy_pattern(
    rb"(?:https?:)?//(?:img\.shields\.io|(?:flat\.)?badgen\.net)/"
    rb"(?:static/v1(?P<query>\?[^\s\"'<>()#]+)|(?:badge|static)/(?P<path>(?:[^\s\"'<>()?#]|\([^\s()]*\))+))"
)
_BADGE_TOKEN = lazy_pattern(rb"(?:%[0-9A-Fa-f]{2})+|--|__|[\x80-\xff]+|.")
_BADGE_SIGNS = {b"--": "-", b"__": "_", b"_": " ", b"-": " ", b"/": " "}
_DESCRIBING_META = lazy_pattern(rb"(?i)(?:name|property)=[\"']?(?:\w+:)?(?:description|title)")


def metadata(document: Document) -> Iterator[Passage]:
    for field in _FIELD.finditer(document.content, 0, document.body_start):
        value = field["value"].decode()
        passage = Passage("title")
        # The quotes around a value are syntax, and do not make a quotation of it.
        passage.add(re.sub(r"\A\"|\"(?=\s*\Z)", " ", value), field.start("value"))
        yield passage
    for tag in document.tags:
        yield from _attributes(document, tag)
    for link in document.links:
        start = document.content.find(link.title.encode(), link.text_end, link.end) if link.title else -1
        if start >= 0:
            passage = Passage()
            passage.add(link.title, start, "link")
            yield passage
    yield from _badges(document)


def _attributes(document: Document, tag: PlacedTag) -> Iterator[Passage]:
    if tag.name == "img" or (tag.name == "meta" and _DESCRIBING_META.search(tag.source)):
        for attribute in tag.attributes():
            if attribute.name in ("alt", "title", "content") and attribute.value:
                start = document.content.index(b"=", attribute.start) + 1
                source = document.content[start : attribute.end]
                value = source.strip(b"\"' \t\r\n")
                passage = Passage()
                for text, first, last in html_pieces(value, start + source.index(value)):
                    passage.add(text, first, "link", last)
                yield passage


def _badges(document: Document) -> Iterator[Passage]:
    """The words of each static badge. A service fills the other badges itself, so they do not go stale."""
    found = list(_BADGE.finditer(document.content))
    shown = [address for address, _ in addresses(document)] if found else []
    for badge in found:
        address = unescape(badge[0].decode())
        if document.format.has_markers and not any(one.startswith(address) for one in shown):
            continue  # It is an example in code.
        passage = Passage("badge")
        if badge["path"]:
            _add_words(passage, _without_colour(badge), badge.start("path"), is_shields=b"shields" in badge[0])
        for name in (b"label", b"message"):
            if value := re.search(rb"[?&;]%b=([^&]+)" % name, badge["query"] or b""):
                _add_words(passage, value[1], badge.start("query") + value.start(1), is_shields=False)
        yield passage


def _without_colour(badge: re.Match[bytes]) -> bytes:
    if b"shields" in badge[0]:
        return re.sub(rb"-[^-]*\Z", b"", badge["path"])
    return b"/".join(badge["path"].split(b"/")[:2])


def _add_words(passage: Passage, source: bytes, start: int, is_shields: bool) -> None:
    for token in _BADGE_TOKEN.finditer(source):
        is_sign = token[0] == b"/" or (is_shields and token[0] in _BADGE_SIGNS)
        text = _BADGE_SIGNS[token[0]] if is_sign else unquote_plus(token[0].decode())
        passage.add(text, start + token.start(), "link", start + token.end())
    passage.add(" ", start + len(source), "link", start + len(source))
