"""Turns the HTML in a Markdown post into Markdown, for editors that take no HTML. All other bytes stay."""

import re
import unicodedata
from collections.abc import Iterator
from html import unescape
from itertools import groupby
from typing import Any
from urllib.parse import quote

from markdownify import ATX, MarkdownConverter

from evicard.base.findings import Finding
from evicard.posts.document import Document, Edit, Html, PlacedTag, apply_edits
from evicard.posts.figures import as_alt_text, fenced
from evicard.posts.inline import parse_emphasis
from evicard.posts.plain_figures.syntax import end_of_attributes
from evicard.posts.scanner import scan, to_html
from evicard.posts.tags import replace_tags

_DELIMITERS = {"b": "**", "strong": "**", "i": "*", "em": "*", "s": "~~", "del": "~~", "strike": "~~"}
_CODE_ELEMENTS = ("code", "kbd", "samp", "tt")
_WITHOUT_MARKDOWN = re.compile(rb"(?i)<(script|iframe|svg|audio|object|embed|form|canvas|math)\b")
_MARGIN = re.compile(rb"(?:[ \t>]|[-+*] |\d+[.)] )*")
_STARTS_BLOCK = re.compile(rb"(?:#+|[-+=]+|\d+[.)])(?:\s|\Z)")
_SPAN = re.compile(rb"</?span[^<>]*>")
_LONGEST_CHARACTER = 4


def without_html(path: str, content: bytes) -> tuple[bytes, list[Finding]]:
    """Returns the post, and a note on each kind of element that Markdown has nothing for."""
    document = scan(content, path)
    edits = [_block(document, html) for html in document.html if html.margin is not None]
    inline = {html.start: html for html in document.html if html.margin is None}
    tags = [tag for tag in document.tags if inline.pop(tag.start, None)]
    edits += [Edit(comment.start, comment.end, b"") for comment in inline.values()]
    # No editor reads an image's `{ width=50% }`, and each would show it as text.
    edits += [Edit(link.end, end_of_attributes(document, link), b"") for link in document.links if link.is_image]
    for _, of_block in groupby(tags, lambda tag: tag.block):
        edits += _inline(document, list(of_block))
    lost = {name.decode().lower() for html in document.html for name in _WITHOUT_MARKDOWN.findall(html.source)}
    messages = (f"Markdown has no <{name}>, so a plain post leaves it out" for name in sorted(lost))
    return _applied(content, edits), [Finding("plain", message, path, level="note") for message in messages]


def _applied(content: bytes, edits: list[Edit]) -> bytes:
    """An element that is replaced whole takes the edits inside it along."""
    kept: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
        if not kept or edit.start >= kept[-1].end:
            kept.append(edit)
    return apply_edits(content, kept)


class _Converter(MarkdownConverter):
    """The library escapes neither addresses nor alt text, and a fence in the code would end its fence."""

    def convert_img(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return _image(el.get("src") or "", el.get("alt") or "")

    def convert_a(self, el: Any, text: str, parent_tags: set[str]) -> str:
        if not el.get("href") or not text.strip() or "_noformat" in parent_tags:
            return text
        before, after = (" " if edge.isspace() else "" for edge in (text[0], text[-1]))
        return f"{before}[{' '.join(text.split())}]({_destination(el['href'])}){after}"

    def convert_pre(self, el: Any, text: str, parent_tags: set[str]) -> str:
        code = el.get_text()
        if "_inline" in parent_tags:
            return _code_span(code, in_table=True)
        return "\n".join(["", *fenced(code.removeprefix("\n"), ""), ""])

    def convert_sup(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return f"^{text}"

    def convert_summary(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return f"\n\n{text.strip()}\n\n"

    def convert_svg(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return ""

    def convert_picture(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return text.strip()


def _block(document: Document, html: Html) -> Edit:
    converter = _Converter(heading_style=ATX, bullets="-", escape_misc=True, table_infer_header=True)
    lines = converter.convert(html.source.decode()).strip().split("\n")
    margin, newline = (html.margin or b"").decode(), document.newline(html.start)
    first, last = document.line(html.start), document.line(html.end - 1)
    # HTML may touch the paragraphs around it, and Markdown would run into them.
    starts_item = document.content[document.line_range(first)[0] : html.start].strip(b" \t>\xef\xbb\xbf")
    if html.start > document.body_start and not starts_item and _has_text(document, first - 1):
        lines.insert(0, "")
    if _has_text(document, last + 1) and document.line_range(last)[1] < len(document.content):
        lines.append("")
    others = [margin + line if line else margin.rstrip() for line in lines[1:]]
    return Edit(html.start, html.end, newline.join([lines[0], *others]).encode())


def _has_text(document: Document, line: int) -> bool:
    if not 1 <= line <= document.line(len(document.content)):
        return False
    return bool(document.content[slice(*document.line_range(line))].strip(b" \t>\r\n"))


def _inline(document: Document, tags: list[PlacedTag]) -> Iterator[Edit]:
    """The edits for the tags of one paragraph or table cell. A tag that Markdown has nothing for leaves its text."""
    opened: dict[str, list[PlacedTag]] = {}
    for tag in tags:
        if not tag.is_closing:
            opened.setdefault(tag.name, []).append(tag)
        elif opened.get(tag.name):
            yield from _element(document, opened[tag.name].pop(), tag)
        else:
            yield Edit(tag.start, tag.end, b"")
    for alone in opened.values():
        yield from (Edit(tag.start, tag.end, _void_element(document, tag).encode()) for tag in alone)


def _void_element(document: Document, tag: PlacedTag) -> str:
    if tag.name == "img":
        return _image(_attribute(tag, "src"), _attribute(tag, "alt"))
    if tag.name != "br":
        return ""
    if _is_in_one_line(document, tag):
        return " "
    ends_line = document.content.startswith((b"\r", b"\n"), tag.end)
    return "  " if ends_line else "  " + document.newline(tag.start)


def _is_in_one_line(document: Document, tag: PlacedTag) -> bool:
    """Whether the tag stands in a table row or a heading. A `div` in a cell hides the row's role."""
    line = document.content[document.line_range(document.line(tag.start))[0] : tag.start]
    return tag.passage.role in ("heading", "header", "row") or line.lstrip(b" \t>").startswith(b"|")


def _element(document: Document, opening: PlacedTag, closing: PlacedTag) -> Iterator[Edit]:
    inside = document.content[opening.end : closing.start].decode()
    before = after = ""
    if opening.name in _CODE_ELEMENTS:
        code = unescape(replace_tags(to_html(inside), lambda tag: "")).strip()
        yield Edit(opening.start, closing.end, _code_span(code, in_table=_is_in_one_line(document, opening)).encode())
        return
    if opening.name == "span" and "<" not in inside and (emphasis := parse_emphasis(inside)).layers:
        # The span kept the emphasis in it apart from the letters around it.
        yield from _parted(document, opening.start, closing.end, emphasis.value)
    elif opening.name in _DELIMITERS and inside.strip():
        yield from _parted(document, opening.start, closing.end, inside)
        delimiter = _DELIMITERS[opening.name]
        start = opening.end + len(inside.encode()) - len(inside.lstrip().encode())
        end = opening.end + len(inside.rstrip().encode())
        yield Edit(opening.start, start, document.content[opening.end : start] + delimiter.encode())
        yield Edit(end, closing.end, delimiter.encode() + document.content[end : closing.start])
        return
    elif opening.name == "a" and _attribute(opening, "href"):
        before, after = "[", f"]({_destination(_attribute(opening, 'href'))})"
    elif opening.name == "sup":
        before = "^"
    elif _would_start_block(document, opening):
        yield _as_reference(document, opening.end)
    yield Edit(opening.start, opening.end, before.encode())
    yield Edit(closing.start, closing.end, after.encode())


def _parted(document: Document, start: int, end: int, inside: str) -> Iterator[Edit]:
    """CommonMark sees no emphasis in `**42%**를`, unless the letter after the sign is written as a reference."""
    preceding = document.content[max(start - _LONGEST_CHARACTER, 0) : start].decode(errors="ignore")[-1:]
    if preceding.isalnum() and _is_sign(inside[:1]):
        yield _as_reference(document, start - len(preceding.encode()))
    if _character_at(document, end).isalnum() and _is_sign(inside[-1:]):
        yield _as_reference(document, end)


def _is_sign(character: str) -> bool:
    return bool(character) and unicodedata.category(character)[0] in "PS"


def _character_at(document: Document, offset: int) -> str:
    return document.content[offset : offset + _LONGEST_CHARACTER].decode(errors="ignore")[:1]


def _as_reference(document: Document, offset: int) -> Edit:
    character = _character_at(document, offset)
    return Edit(offset, offset + len(character.encode()), f"&#{ord(character)};".encode())


def _would_start_block(document: Document, tag: PlacedTag) -> bool:
    """Without its tags, `<span>3</span>. Next` would be an item of a list."""
    start, end = document.line_range(document.line(tag.start))
    rest = _SPAN.sub(b"", document.content[tag.end : end])
    is_first = _MARGIN.fullmatch(document.content, start, tag.start) and document.content[tag.end] != ord("<")
    return bool(is_first and _STARTS_BLOCK.match(rest))


def _attribute(tag: PlacedTag, name: str) -> str:
    return next((attribute.value for attribute in tag.attributes() if attribute.name == name), "")


def _image(address: str, alt: str) -> str:
    text = as_alt_text(" ".join(alt.split()))
    return f"![{text}]({_destination(address)})" if address else text


def _destination(address: str) -> str:
    return quote(address.strip(), safe="%/:@?=&+,;!#~")


def _code_span(code: str, *, in_table: bool) -> str:
    code = code.strip().replace("\n", " ")
    if not code:
        return ""
    ticks = "`" * (max(map(len, re.findall("`+", code)), default=0) + 1)
    space = " " if "`" in code else ""
    return ticks + space + (code.replace("|", r"\|") if in_table else code) + space + ticks
