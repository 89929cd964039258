"""A post as part of the page, with its markers freshly filled. Its own text can run nothing and load nothing remote."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from hashlib import sha256
from typing import NamedTuple
from urllib.parse import quote, unquote

from lxml import html
from lxml.html import HtmlElement
from markupsafe import Markup

from evicard.base.files import project_name
from evicard.base.findings import EvicardError
from evicard.base.outputs import cards_with_file, edition_folder, edition_of, svg_path
from evicard.definitions.settings import Settings
from evicard.evidence.languages import language_of_post
from evicard.evidence.phrases import Phrase
from evicard.evidence.statement import Claim
from evicard.posts import fill
from evicard.posts.addresses import file_name, split_address
from evicard.posts.authorship import Published
from evicard.posts.document import Edit, apply_edits
from evicard.posts.markers import CARD, CODE, INDEX, VALUE, find_markers
from evicard.posts.scanner import scan
from evicard.site.links import Links
from evicard.site.page import markdown
from evicard.site.page.cards import Cards, CitableCards, PageCard, versioned
from evicard.site.page.drawings import Drawings
from evicard.site.page.phrases import Holes
from evicard.site.page.templates import macros
from evicard.site.page.traces import Trace, Tracer

INDEX_ROWS = 24
"""How many rows of a batch's index are shown. The rest are in the batch's own section, which is paged."""
SELECTABLE_FIGURES = 24
"""How many figures of a post have selectable values. The rest are only pictures, which keeps the page light."""

_TEXT_ALIGN = re.compile(r"text-align: (\w+)")


def _replace(element: HtmlElement, markup: str) -> None:
    """Replaces `element`, and keeps the text after it."""
    new = html.fragment_fromstring(str(markup).strip())
    new.tail = element.tail
    if (parent := element.getparent()) is not None:
        parent.replace(element, new)


def _anchor_of(post: str) -> str:
    """A post's id in the page. Its own ids start with this, because several posts share the page."""
    return f"post-{sha256(post.encode(errors='replace')).hexdigest()[:6]}"


def _shows(marker: HtmlElement, claim: Claim) -> bool:
    """Whether the marker holds the value and nothing else. One that holds its author's words was not filled."""
    return "".join(marker.text_content().split()) == "".join(claim.text.split())


def _with_empty_indexes(path: str, content: bytes) -> bytes:
    """`fill` would keep an index with rows that it cannot account for, and the page lists only some of the cards."""
    if INDEX.encode() not in content.lower():
        return content
    content = content.decode(errors="replace").encode()
    indexes = [marker for marker in find_markers(scan(content, path), path)[0] if marker.kind == INDEX]
    return apply_edits(content, [Edit(index.opening.end, index.closing.start, b"") for index in indexes])


def _is_in_control(element: HtmlElement) -> bool:
    """One control cannot stand inside another."""
    return next(element.iterancestors("a", "summary"), None) is not None


class Surroundings(NamedTuple):
    """What all the posts of a page share."""

    links: Links
    settings: Settings
    drawings: Drawings
    tracer: Tracer
    pages: Mapping[str, int]
    """On which page of the posts each one stands, counted from 1."""
    digest_of: Callable[[str], str | None]
    """Gives the digest of any other file that is published."""


class Wording(NamedTuple):
    """What the project says about a post's words."""

    phrases: Sequence[Phrase] = ()
    literals: Sequence[str] = ()
    published: Published = lambda card: ()
    """What earlier builds wrote, which a marker may hold without its being the author's words."""


class Post:
    """A rendered post: its `html`, its plain `text`, its `title`, and the `traces` of the values that it cites."""

    def __init__(
        self, path: str, content: bytes, cards: Cards, around: Surroundings, wording: Wording, *, frozen: bool = False
    ) -> None:
        """A `frozen` post is shown as it stands, and its `cards` are its edition's."""
        self._frozen = frozen
        self.path, self.anchor = path, _anchor_of(path)
        self._around, links, settings = around, around.links, around.settings
        self._language = language_of_post(settings, path)
        self._macros = macros(self._language)
        self._cards = cards
        self._links = links
        self._citable = CitableCards(cards, INDEX_ROWS)
        self._id_prefix = f"{self.anchor}-"
        self._figures = 0
        self._cited: dict[tuple[str, str], int] = {}
        self.traces: list[Trace] = []
        phrases, literals, published = wording
        if not frozen:
            content = fill(
                path,
                _with_empty_indexes(path, content),
                self._citable,
                settings,
                unbound=False,
                published=published,
                phrases=phrases,
                literals=literals,
                files=links.files,
            ).content
        holes = Holes(path, content, phrases, literals)
        body = self._render_safely(holes.content)
        for span, card, claim in holes.spans(body):
            self._make_selectable(span, self._trace_index(card, claim))
        self.text = body.text_content()
        self._rewrite_links(body)
        self._nest_headings(body)
        self._adjust_tables(body)
        self._flag_malformed_markers(body)
        self._rewrite_images(body)
        self._activate_markers(body)
        self.title = next((heading.text_content().strip() for heading in body.find_class("h1")), "")
        body.set("class", "prose")
        self.html = Markup(html.tostring(body, encoding="unicode"))

    def _render_safely(self, content: bytes) -> HtmlElement:
        body = markdown.render(self.path, content, self._language)
        for element in body.iterfind(".//*[@id]"):
            element.set("id", self._id_prefix + element.get("id", ""))
        return body

    def _rewrite_images(self, body: HtmlElement) -> None:
        """Replaces each picture that is not published, a remote one included, with its alt text."""
        for image in list(body.iter("img")):
            if image.xpath(f"ancestor::div[@{CARD}]"):
                continue  # Its marker is replaced as a whole.
            source, alt = image.get("src", ""), image.get("alt", "")
            target = self._links.follow(self.path, source)
            card = self._card_with(target.name) if target.kind == "published" else None
            if card and target.name == card.folder + svg_path(card.summary.name):
                self._show_plain_figure(image, card.summary.name, alt)
            elif target.kind == "published":
                image.attrib.update({"src": self._address(target.name), "alt": alt, "loading": "lazy"})
            elif source.startswith("data:image/"):
                image.set("alt", alt)
            else:
                self._leave_out_picture(image, alt)

    def _leave_out_picture(self, image: HtmlElement, alt: str) -> None:
        say = self._language.say
        _replace(image, self._macros.placeholder(alt or say("page_picture"), say("page_picture_absent")))

    def _show_plain_figure(self, image: HtmlElement, name: str, alt: str) -> None:
        """An image of a card suits the screen and shows its sources, as a marker's figure does."""
        for paragraph in image.iterancestors("p"):
            # A browser would end the paragraph where the figure starts.
            paragraph.tag = "div"
            paragraph.set("class", "paragraph")
        if not self._show_figure(image, name, alt=alt, captioned=False):
            self._leave_out_picture(image, name)

    def _card_with(self, file: str) -> PageCard | None:
        """The card whose file this is, if the post can cite it."""
        folder = f"{edition_folder(digest)}/" if (digest := edition_of(file)) else ""
        names = cards_with_file(file.removeprefix(folder))
        return next((card for name in names if (card := self._citable.built(name)) and card.folder == folder), None)

    def _address(self, file: str) -> str:
        """The address of a published file, with the digest of its content."""
        if edition_of(file):
            return quote(file)
        content = self._links.picture(file)
        digest = sha256(content).hexdigest() if content else self._around.digest_of(file)
        return versioned(file, digest) if digest else quote(file)

    def _rewrite_links(self, body: HtmlElement) -> None:
        """Makes addresses relative to the page. A link to anything that is withheld or unsafe loses its address."""
        for link in body.iterfind(".//a[@href]"):
            address = link.attrib.pop("href")
            target = self._links.follow(self.path, address)
            if address.startswith("#"):
                link.set("href", "#" + quote(self._id_prefix + unquote(address[1:])))
            elif (post := file_name(self.path, address)) and post in self._around.pages:
                fragment = unquote(split_address(address)[1].partition("#")[2])
                anchor = f"{_anchor_of(post)}-{fragment}" if fragment else _anchor_of(post)
                link.set("href", f"?posts.page={self._around.pages[post]}#{quote(anchor)}")
            elif target.kind == "published":
                link.set("href", self._address(target.name))
            elif target.kind == "external" and target.address.lower().startswith(("http:", "https:", "mailto:")):
                link.set("href", target.address)
            has_name = link.text_content().strip() or link.xpath(".//img[@alt != '']")
            if "href" in link.attrib and not has_name:
                link.set("aria-label", address)

    def _nest_headings(self, body: HtmlElement) -> None:
        """Moves the headings below the page's own three levels, with no level skipped, and adds GitHub's anchors."""
        above: list[str] = []
        seen: Counter[str] = Counter()
        for heading in list(body.iter(*markdown.HEADINGS)):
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

    def _flag_malformed_markers(self, body: HtmlElement) -> None:
        """Where such a marker ends is not known, so what follows it stays, as plain text behind a warning."""
        for marker in body.findall(f".//*[@{markdown.MALFORMED}]"):
            names = [marker.get(kind) for kind in (VALUE, CARD, CODE, INDEX) if kind in marker.attrib]
            marker.attrib.clear()
            if names:
                warning = html.fragment_fromstring(self._unfilled(project_name(names[0] or "")))
                warning.tail, marker.text = f" {marker.text or ''}", None
                marker.insert(0, warning)

    def _unfilled(self, name: str) -> str:
        return str(self._macros.placeholder(name, self._language.say("page_marker_unfilled")))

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
                    _replace(marker, self._unfilled(name))

    def _trace_index(self, card: str, claim: Claim) -> int | None:
        """Returns the place in `traces` of a value, which is added on first use, or None if its card does not build."""
        if (card, claim.id) not in self._cited and (built := self._citable.built(card)):
            self._cited[card, claim.id] = len(self.traces)
            self.traces.append(self._around.tracer.trace(built, claim))
        return self._cited.get((card, claim.id))

    def _trace_of_marker(self, marker: HtmlElement, name: str) -> int | None:
        card, _, key = name.rpartition(".")
        built = self._citable.built(card)
        claim = built.summary.named.get(key) if built else None
        return self._trace_index(card, claim) if claim and _shows(marker, claim) else None

    def _activate_value(self, marker: HtmlElement, name: str) -> bool:
        index = self._trace_of_marker(marker, name)
        self._make_selectable(marker, index)
        return index is not None

    def _make_selectable(self, value: HtmlElement, index: int | None) -> None:
        if index is not None and value.text_content().strip() and not _is_in_control(value):
            value.attrib.update({"role": "button", "tabindex": "0", "data-value": str(index)})

    def _activate_code(self, marker: HtmlElement, name: str) -> bool:
        if (index := self._trace_of_marker(marker, name)) is not None:
            marker.append(html.fragment_fromstring(str(self._macros.code_source_button(name, index))))
        return index is not None

    def _activate_index(self, marker: HtmlElement, name: str) -> bool:
        members = self._cards.batches.get(name, []) if name else []
        if not members:
            return False
        self._add_missing_rows(marker, members[:INDEX_ROWS])
        if len(members) > INDEX_ROWS and not self._frozen:  # The batch's own section has today's cards.
            marker.append(html.fragment_fromstring(str(self._macros.link_to_batch(name, INDEX_ROWS, len(members)))))
        return any(map(self._citable.built, members[:INDEX_ROWS]))

    def _add_missing_rows(self, index: HtmlElement, members: Sequence[str]) -> None:
        """The index was filled from the cards that build. Each of the others gets a row that says so."""
        rows = index.findall(".//tr")
        for number, name in enumerate(members, 1):
            if not self._citable.built(name) and number <= len(rows):
                row = html.fragment_fromstring(str(self._macros.unbuilt_row(name))).findall(".//tr")[0]
                rows[number - 1].addnext(row)
                rows.insert(number, row)

    def _activate_figure(self, marker: HtmlElement, name: str) -> bool:
        card = self._citable.built(name)
        return bool(card and card.summary.variants) and self._show_figure(marker, name, alt="", captioned=True)

    def _show_figure(self, element: HtmlElement, name: str, *, alt: str, captioned: bool) -> bool:
        """Puts the card in the place of `element`, and returns whether it could be drawn."""
        try:
            card = self._cards.draw(name)
        except EvicardError:
            return False
        self._figures += 1
        is_selectable = self._figures <= SELECTABLE_FIGURES and not _is_in_control(element)
        traces = self._around.tracer.traces(card) if is_selectable else []
        _replace(element, self._macros.figure(card, self._around.drawings.of(card), traces, alt, captioned))
        return True
