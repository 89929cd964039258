"""A post as part of the page, with its markers freshly filled. Its own text can run nothing and load nothing remote."""

import re
from collections import Counter
from hashlib import sha256
from urllib.parse import quote, unquote

import nh3
from lxml import html
from lxml.html import HtmlElement
from markupsafe import Markup

from evicard.base.files import project_name
from evicard.base.findings import EvicardError
from evicard.definitions.settings import Settings
from evicard.posts import fill
from evicard.posts.markers import CARD, CODE, INDEX, VALUE
from evicard.posts.scanner import MARKDOWN
from evicard.site.export.post_links import body_start
from evicard.site.links import Links
from evicard.site.page.cards import Cards, Citable, Trace
from evicard.site.page.templates import parts

INDEX_ROWS = 24
"""Of a batch's index. The rest are in the batch's own section, which is paged."""
SELECTABLE_FIGURES = 24
"""In one post. Any more are plain pictures, which are drawn only when they scroll into view."""

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_TAGS = {*_HEADINGS, "p", "div", "span", "a", "img", "br", "hr", "blockquote", "pre", "code", "kbd", "samp", "var"}
_TAGS |= {"b", "strong", "i", "em", "u", "s", "del", "ins", "mark", "small", "sub", "sup", "abbr", "cite", "q", "time"}
_TAGS |= {"ul", "ol", "li", "dl", "dt", "dd", "details", "summary", "figure", "figcaption", "ruby", "rt", "rp"}
_TAGS |= {"table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td"}
_CELL = {"colspan", "rowspan"}
_ATTRIBUTES = {"*": {"id", "title", "align"}, "a": {"href"}, "img": {"src", "alt", "width"}, "ol": {"start"}}
_ATTRIBUTES |= {"span": {VALUE}, "div": {CARD, CODE, INDEX}, "th": _CELL, "td": _CELL, "details": {"open"}}
_ALIGNED = re.compile(r'<(t[hd]) style="text-align: (\w+)"')
_SCHEMES = {"http", "https", "mailto", "data"}


def _put(element: HtmlElement, markup: str) -> None:
    """Replaces `element`, and keeps the text after it."""
    new = html.fragment_fromstring(str(markup).strip())
    new.tail = element.tail
    if (parent := element.getparent()) is not None:
        parent.replace(element, new)


class Post:
    def __init__(self, path: str, content: bytes, cards: Cards, links: Links) -> None:
        self.path, self._cards, self._links = path, cards, links
        self._citable = Citable(cards, INDEX_ROWS)
        self._prefix = f"post-{sha256(path.encode(errors='replace')).hexdigest()[:6]}-"
        self._figures = 0
        self._cited: dict[str, int] = {}
        self.traces: list[Trace] = []
        # Default settings, because the page shows its own cards and not those under `base_url`.
        body = self._cleaned(fill(path, content, self._citable, Settings(), unbound=False).content)
        self.text = body.text_content()
        self._addresses(body)
        self._headings(body)
        self._tables(body)
        self._markers(body)
        body.set("class", "prose")
        self.html = Markup(html.tostring(body, encoding="unicode"))

    def _cleaned(self, content: bytes) -> HtmlElement:
        rendered = MARKDOWN.html(content[body_start(content) :].decode(errors="replace"))
        rendered = _ALIGNED.sub(r'<\1 align="\2"', rendered)
        clean = nh3.clean(rendered, _TAGS, attributes=_ATTRIBUTES, url_schemes=_SCHEMES)
        body = html.fragment_fromstring(f"<div>{clean}</div>", create_parent=True)
        for element in body.iterfind(".//*[@id]"):
            element.set("id", self._prefix + element.get("id", ""))
        return body

    def _addresses(self, body: HtmlElement) -> None:
        for image in list(body.iter("img")):
            source, alt = image.get("src", ""), image.get("alt", "")
            target = self._links.follow(self.path, source)
            if target.kind == "published" or source.startswith("data:image/"):
                image.attrib.update({"src": quote(target.name) or source, "alt": alt, "loading": "lazy"})
            else:
                _put(image, parts().absent(alt or "picture", "This picture is not loaded here"))
        for link in body.iterfind(".//a[@href]"):
            address = link.attrib.pop("href")
            target = self._links.follow(self.path, address)
            if address.startswith("#"):
                link.set("href", "#" + quote(self._prefix + unquote(address[1:])))
            elif target.kind == "published":
                link.set("href", quote(target.name))
            elif target.kind == "away" and target.address.lower().startswith(("http:", "https:", "mailto:")):
                link.set("href", target.address)
            if "href" in link.attrib and not link.text_content().strip() and not link.xpath(".//img[@alt != '']"):
                link.set("aria-label", address)

    def _headings(self, body: HtmlElement) -> None:
        """They go below the page's own three levels, skip none, and get the anchors that GitHub gives them."""
        above: list[str] = []
        seen: Counter[str] = Counter()
        for heading in list(body.iter(*_HEADINGS)):
            level, text = str(heading.tag), heading.text_content().strip()
            above = [*(outer for outer in above if outer < level), level]
            heading.tag = f"h{min(6, 3 + len(above))}" if text else "p"
            heading.set("class", level)
            slug = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
            heading.set("id", heading.get("id") or self._prefix + slug + (f"-{seen[slug]}" if seen[slug] else ""))
            seen[slug] += 1

    def _tables(self, body: HtmlElement) -> None:
        for table in body.iter("table"):
            table.set("tabindex", "0")  # A wide one scrolls.
        for cell in body.iter("th"):
            cell.tag = "th" if cell.text_content().strip() else "td"

    def _markers(self, body: HtmlElement) -> None:
        """A marker that could not be filled loses its old content, which nothing vouches for any more."""
        for kind, show in ((INDEX, self._index), (CODE, self._code), (VALUE, self._value), (CARD, self._figure)):
            for marker in body.findall(f".//*[@{kind}]"):
                name = project_name(marker.attrib.pop(kind))
                if not show(marker, name):
                    _put(marker, parts().absent(name, "This marker cannot be filled; see the findings"))

    def _trace(self, name: str) -> int | None:
        card, _, key = name.rpartition(".")
        if name not in self._cited and (built := self._citable.built(card)) and key in built.summary.named:
            self._cited[name] = len(self.traces)
            self.traces.append(built.trace(built.summary.named[key]))
        return self._cited.get(name)

    def _value(self, marker: HtmlElement, name: str) -> bool:
        index = self._trace(name)
        # One control cannot stand inside another.
        if index is not None and marker.text_content().strip() and not [*marker.iterancestors("a", "summary")]:
            marker.attrib.update({"role": "button", "tabindex": "0", "data-value": str(index)})
        return index is not None

    def _code(self, marker: HtmlElement, name: str) -> bool:
        if (index := self._trace(name)) is not None:
            marker.append(html.fragment_fromstring(str(parts().source_of(name, index))))
        return index is not None

    def _index(self, marker: HtmlElement, name: str) -> bool:
        members = self._cards.batches.get(name, []) if name else []
        if len(members) > INDEX_ROWS:
            marker.append(html.fragment_fromstring(str(parts().rest_of(name, INDEX_ROWS, len(members)))))
        return any(map(self._citable.built, members[:INDEX_ROWS]))

    def _figure(self, marker: HtmlElement, name: str) -> bool:
        if not (stated := self._citable.built(name)) or not stated.summary.variants:
            return False
        self._figures += 1
        if self._figures <= SELECTABLE_FIGURES:
            try:
                _put(marker, parts().figure(self._cards.drawn(name)))
            except EvicardError:
                return False
        return True
