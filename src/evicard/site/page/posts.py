"""A post as part of the page, with its markers freshly filled. Its own text can run nothing and load nothing remote."""

import re
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple
from urllib.parse import quote, unquote

import nh3
from lxml import html
from lxml.html import HtmlElement
from markupsafe import Markup

from evicard.base.files import project_name
from evicard.base.findings import EvicardError
from evicard.base.text import escape
from evicard.definitions.settings import Settings
from evicard.evidence.languages import language_of_post
from evicard.evidence.phrases import Phrase
from evicard.evidence.statement import Claim
from evicard.posts import fill
from evicard.posts.formats import Format, format_of
from evicard.posts.markers import CARD, CODE, INDEX, VALUE
from evicard.posts.scanner import body_start, to_html
from evicard.site.links import Links
from evicard.site.page.cards import Cards, CitableCards, Trace
from evicard.site.page.phrases import Holes
from evicard.site.page.templates import macros

INDEX_ROWS = 24
"""How many rows of a batch's index are shown. The rest are in the batch's own section, which is paged."""
SELECTABLE_FIGURES = 24
"""How many figures of a post have selectable values. The rest are plain pictures, loaded when they come into view."""

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_TAGS = {*_HEADINGS, "p", "div", "span", "a", "img", "br", "hr", "blockquote", "pre", "code", "kbd", "samp", "var"}
_TAGS |= {"b", "strong", "i", "em", "u", "s", "del", "ins", "mark", "small", "sub", "sup", "abbr", "cite", "q", "time"}
_TAGS |= {"ul", "ol", "li", "dl", "dt", "dd", "details", "summary", "figure", "figcaption", "ruby", "rt", "rp"}
_TAGS |= {"table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td"}
_CELL_ATTRIBUTES = {"colspan", "rowspan", "style"}
"""`style` is how Markdown aligns a column. It is let through only to be replaced with `align`."""
_ATTRIBUTES = {
    "*": {"id", "title", "align"},
    "a": {"href"},
    "img": {"src", "alt", "width"},
    "ol": {"start"},
    "span": {VALUE},
    "div": {CARD, CODE, INDEX},
    "th": _CELL_ATTRIBUTES,
    "td": _CELL_ATTRIBUTES,
    "details": {"open"},
}
_TEXT_ALIGN = re.compile(r"text-align: (\w+)")
_SCHEMES = {"http", "https", "mailto", "data"}


def _replace(element: HtmlElement, markup: str) -> None:
    """Replaces `element`, and keeps the text after it."""
    new = html.fragment_fromstring(str(markup).strip())
    new.tail = element.tail
    if (parent := element.getparent()) is not None:
        parent.replace(element, new)


def _as_html(path: str, content: bytes) -> str:
    """A format that is not rendered is shown as its source."""
    format = format_of(path)
    if not format.has_markers:
        return f"<pre>{escape(content.decode('utf-8-sig', errors='replace'))}</pre>"
    text = content[body_start(content) :].decode(errors="replace")
    return to_html(text) if format is Format.MARKDOWN else text


class Wording(NamedTuple):
    """What the project says about a post's words."""

    phrases: Sequence[Phrase] = ()
    literals: Sequence[str] = ()


class Post:
    """A rendered post: its `html`, its plain `text`, its `title`, and the `traces` of the values that it cites."""

    def __init__(
        self,
        path: str,
        content: bytes,
        cards: Cards,
        links: Links,
        settings: Settings,
        wording: Wording,
        *,
        frozen: bool = False,
    ) -> None:
        """A `frozen` post is shown as it stands, and its `cards` are its edition's."""
        self._frozen = frozen
        self.path = path
        self._language = language_of_post(settings, path)
        self._macros = macros(self._language)
        self._cards = cards
        self._links = links
        self._citable = CitableCards(cards, INDEX_ROWS)
        # Several posts share the page, and their ids must not clash with each other's or with the page's own.
        self._id_prefix = f"post-{sha256(path.encode(errors='replace')).hexdigest()[:6]}-"
        self._figures = 0
        self._cited: dict[tuple[str, str], int] = {}
        self.traces: list[Trace] = []
        phrases, literals = wording
        if not frozen:
            content = fill(
                path,
                content,
                self._citable,
                settings,
                unbound=False,
                phrases=phrases,
                literals=literals,
                files=links.files,
            ).content
        holes = Holes(path, content, phrases, literals)
        body = self._render_safely(holes.content)
        for span, card, claim in holes.spans(body):
            self._make_selectable(span, self._trace_index(card, claim))
        self.text = body.text_content()
        self._rewrite_images(body)
        self._rewrite_links(body)
        self._nest_headings(body)
        self._adjust_tables(body)
        self._activate_markers(body)
        self.title = next((heading.text_content().strip() for heading in body.find_class("h1")), "")
        body.set("class", "prose")
        self.html = Markup(html.tostring(body, encoding="unicode"))

    def _render_safely(self, content: bytes) -> HtmlElement:
        rendered = _as_html(self.path, content)
        clean = nh3.clean(rendered, _TAGS, attributes=_ATTRIBUTES, url_schemes=_SCHEMES)
        body = html.fragment_fromstring(f"<div>{clean}</div>", create_parent=True)
        for element in body.iterfind(".//*[@id]"):
            element.set("id", self._id_prefix + element.get("id", ""))
        return body

    def _rewrite_images(self, body: HtmlElement) -> None:
        """Replaces each picture that is not published, a remote one included, with its alt text."""
        for image in list(body.iter("img")):
            source, alt = image.get("src", ""), image.get("alt", "")
            target = self._links.follow(self.path, source)
            if target.kind == "published" or source.startswith("data:image/"):
                image.attrib.update({"src": quote(target.name) or source, "alt": alt, "loading": "lazy"})
            else:
                say = self._language.say
                _replace(image, self._macros.placeholder(alt or say("page_picture"), say("page_picture_absent")))

    def _rewrite_links(self, body: HtmlElement) -> None:
        """Makes addresses relative to the page. A link to anything that is withheld or unsafe loses its address."""
        for link in body.iterfind(".//a[@href]"):
            address = link.attrib.pop("href")
            target = self._links.follow(self.path, address)
            if address.startswith("#"):
                link.set("href", "#" + quote(self._id_prefix + unquote(address[1:])))
            elif target.kind == "published":
                link.set("href", quote(target.name))
            elif target.kind == "external" and target.address.lower().startswith(("http:", "https:", "mailto:")):
                link.set("href", target.address)
            has_name = link.text_content().strip() or link.xpath(".//img[@alt != '']")
            if "href" in link.attrib and not has_name:
                link.set("aria-label", address)

    def _nest_headings(self, body: HtmlElement) -> None:
        """Moves the headings below the page's own three levels, with no level skipped, and adds GitHub's anchors."""
        above: list[str] = []
        seen: Counter[str] = Counter()
        for heading in list(body.iter(*_HEADINGS)):
            level, text = str(heading.tag), heading.text_content().strip()
            above = [*(outer for outer in above if outer < level), level]
            heading.tag = f"h{min(6, 3 + len(above))}" if text else "p"
            # The class keeps the look of the level that the author chose.
            heading.set("class", level)
            slug = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
            anchor = f"{slug}-{seen[slug]}" if seen[slug] else slug
            heading.set("id", heading.get("id") or self._id_prefix + anchor)
            seen[slug] += 1

    def _adjust_tables(self, body: HtmlElement) -> None:
        for table in body.iter("table"):
            # A wide table scrolls, which must be possible with the keyboard too.
            table.set("tabindex", "0")
        for cell in body.iter("th", "td"):
            # The page's policy allows no inline style.
            if alignment := _TEXT_ALIGN.fullmatch(cell.attrib.pop("style", "")):
                cell.set("align", alignment[1])
            # A screen reader would announce an empty header before each cell under it.
            if not cell.text_content().strip():
                cell.tag = "td"

    def _activate_markers(self, body: HtmlElement) -> None:
        """Lets each marker show its sources. Each `_activate_*` method returns whether its marker could be filled.

        One that could not be filled loses its old content, because no receipt supports that any more.
        """
        by_kind = {
            INDEX: self._activate_index,
            CODE: self._activate_code,
            VALUE: self._activate_value,
            CARD: self._activate_figure,
        }
        for kind, activate in by_kind.items():
            for marker in body.findall(f".//*[@{kind}]"):
                name = project_name(marker.attrib.pop(kind))
                if not activate(marker, name):
                    _replace(marker, self._macros.placeholder(name, self._language.say("page_marker_unfilled")))

    def _trace_index(self, card: str, claim: Claim) -> int | None:
        """Returns the place in `traces` of a value, which is added on first use, or None if its card does not build."""
        if (card, claim.id) not in self._cited and (built := self._citable.built(card)):
            self._cited[card, claim.id] = len(self.traces)
            self.traces.append(built.trace(claim))
        return self._cited.get((card, claim.id))

    def _trace_of_name(self, name: str) -> int | None:
        card, _, key = name.rpartition(".")
        built = self._citable.built(card)
        return self._trace_index(card, built.summary.named[key]) if built and key in built.summary.named else None

    def _activate_value(self, marker: HtmlElement, name: str) -> bool:
        index = self._trace_of_name(name)
        self._make_selectable(marker, index)
        return index is not None

    def _make_selectable(self, value: HtmlElement, index: int | None) -> None:
        # One control cannot stand inside another.
        in_control = next(value.iterancestors("a", "summary"), None) is not None
        if index is not None and value.text_content().strip() and not in_control:
            value.attrib.update({"role": "button", "tabindex": "0", "data-value": str(index)})

    def _activate_code(self, marker: HtmlElement, name: str) -> bool:
        if (index := self._trace_of_name(name)) is not None:
            marker.append(html.fragment_fromstring(str(self._macros.code_source_button(name, index))))
        return index is not None

    def _activate_index(self, marker: HtmlElement, name: str) -> bool:
        members = self._cards.batches.get(name, []) if name else []
        if len(members) > INDEX_ROWS and not self._frozen:  # The batch's own section has today's cards.
            marker.append(html.fragment_fromstring(str(self._macros.link_to_batch(name, INDEX_ROWS, len(members)))))
        return any(map(self._citable.built, members[:INDEX_ROWS]))

    def _activate_figure(self, marker: HtmlElement, name: str) -> bool:
        card = self._citable.built(name)
        if card is None or not card.summary.variants:
            return False
        self._figures += 1
        if self._figures <= SELECTABLE_FIGURES:
            try:
                _replace(marker, self._macros.figure(self._cards.draw(name)))
            except EvicardError:
                return False
        return True
