"""A post's source as sanitised HTML, with task lists, alerts and footnotes as GitHub shows them."""

from urllib.parse import quote

import nh3
import pyromark
from lxml import html
from lxml.html import Element, HtmlElement

from evicard.base.language import Language
from evicard.base.text import escape
from evicard.posts.document import Edit, apply_edits
from evicard.posts.formats import Format, format_of
from evicard.posts.markers import CARD, CODE, INDEX, VALUE, find_markers
from evicard.posts.scanner import DIALECT, body_start, scan

MALFORMED = "data-malformed"
"""Stands on each marker that `build` would not fill because of its tags, such as one that is not closed."""
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")

_PARSER = pyromark.Markdown(options=DIALECT | pyromark.Options.ENABLE_TASKLISTS | pyromark.Options.ENABLE_GFM)
_ALERTS = {
    f"markdown-alert-{kind}": f"page_alert_{kind}" for kind in ("note", "tip", "important", "warning", "caution")
}
_TAGS = {*HEADINGS, "p", "div", "span", "a", "img", "br", "hr", "blockquote", "pre", "code", "kbd", "samp", "var"}
_TAGS |= {"b", "strong", "i", "em", "u", "s", "del", "ins", "mark", "small", "sub", "sup", "abbr", "cite", "q", "time"}
_TAGS |= {"ul", "ol", "li", "dl", "dt", "dd", "details", "summary", "figure", "figcaption", "ruby", "rt", "rp"}
_TAGS |= {"table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td", "input"}
_CELL_ATTRIBUTES = {"colspan", "rowspan", "style"}
"""`style` is how Markdown aligns a column. It is let through only to be replaced with `align`."""
_ATTRIBUTES = {
    "*": {"id", "title", "align"},
    "a": {"href"},
    "img": {"src", "alt", "width"},
    "input": {"type", "checked"},
    "ol": {"start"},
    "span": {VALUE, MALFORMED},
    "div": {CARD, CODE, INDEX, MALFORMED},
    "th": _CELL_ATTRIBUTES,
    "td": _CELL_ATTRIBUTES,
    "details": {"open"},
}
_CLASSES = {
    "blockquote": set(_ALERTS),
    "div": {"footnote-definition"},
    "sup": {"footnote-reference", "footnote-definition-label"},
}
_SCHEMES = {"http", "https", "mailto", "data"}


def render(path: str, content: bytes, language: Language) -> HtmlElement:
    clean = nh3.clean(
        _as_html(path, content), _TAGS, attributes=_ATTRIBUTES, allowed_classes=_CLASSES, url_schemes=_SCHEMES
    )
    body = html.fragment_fromstring(f"<div>{clean}</div>", create_parent=True)
    _show_tasks(body, language)
    _title_alerts(body, language)
    _gather_footnotes(body, language)
    return body


def _as_html(path: str, content: bytes) -> str:
    """A format that is not rendered is shown as its source."""
    format = format_of(path)
    if not format.has_markers:
        return f"<pre>{escape(content.decode('utf-8-sig', errors='replace'))}</pre>"
    content = _with_malformed_flagged(path, content.decode(errors="replace").encode())
    text = content[body_start(content) :].decode()
    return _PARSER.html(text) if format is Format.MARKDOWN else text


def _with_malformed_flagged(path: str, content: bytes) -> bytes:
    """An HTML parser closes any tag, after which a malformed marker would look like one that was filled."""
    document = scan(content, path)
    markers, errors = find_markers(document, path)
    if not errors:
        return content
    sound = {marker.opening.start for marker in markers}
    after_names = [
        tag.start + len(f"<{tag.name}")
        for tag in document.tags
        if tag.name in ("span", "div") and tag.start not in sound and VALUE.encode() in tag.source.lower()
    ]
    return apply_edits(content, [Edit(offset, offset, f' {MALFORMED}=""'.encode()) for offset in after_names])


def _show_tasks(body: HtmlElement, language: Language) -> None:
    """Keeps a checkbox, which cannot be changed, and drops every other field of a form."""
    for box in list(body.iter("input")):
        if box.get("type") != "checkbox":
            box.drop_tree()
            continue
        state = language.say("page_task_done" if "checked" in box.attrib else "page_task_open")
        box.attrib.update({"disabled": "", "aria-label": state})
        if (item := next(box.iterancestors("li"), None)) is not None:
            item.set("class", "task")


def _title_alerts(body: HtmlElement, language: Language) -> None:
    for quotation in body.iter("blockquote"):
        if key := _ALERTS.get(quotation.get("class", "")):
            title = Element("p", {"class": "alert-title"})
            title.text = language.say(key)
            quotation.insert(0, title)


def _gather_footnotes(body: HtmlElement, language: Language) -> None:
    """Moves the notes to a list at the end, numbered in the order of their use, each with a link back."""
    definitions = {note.get("id", "").casefold(): note for note in body.find_class("footnote-definition")}
    numbers: dict[str, int] = {}
    for link in body.findall(".//sup[@class='footnote-reference']/a"):
        if (name := link.get("href", "")[1:].casefold()) not in definitions:
            continue
        if name not in numbers:
            numbers[name] = len(numbers) + 1
            link.set("id", f"fnref:{numbers[name]}")
        link.text = f"[{numbers[name]}]"
        link.set("href", "#" + quote(f"fn:{numbers[name]}"))
    if not definitions:
        return
    notes = Element("ol", {"class": "footnotes", "aria-label": language.say("page_footnotes")})
    # A note that nothing refers to is still the author's words.
    for number, name in enumerate(dict.fromkeys([*numbers, *definitions]), 1):
        note = definitions[name]
        for label in note.findall("sup[@class='footnote-definition-label']"):
            label.drop_tree()
        note.drop_tree()
        note.tag, note.tail = "li", None
        note.attrib.clear()
        note.set("id", f"fn:{number}")
        if name in numbers:
            back = {"href": "#" + quote(f"fnref:{number}"), "class": "back", "aria-label": language.say("page_back")}
            link = Element("a", back)
            link.text = "↑"
            (note[-1] if len(note) and note[-1].tag == "p" else note).append(link)
        notes.append(note)
    body.append(notes)
