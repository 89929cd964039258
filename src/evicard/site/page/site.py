"""The files of the page: `index.html` with the first entries of each section, and scripts that hold the rest.

The rest are scripts because a page that is opened from disk may load those, but may not fetch anything.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import msgspec
from markupsafe import Markup
from msgspec.structs import replace

from evicard.base.findings import EvicardError
from evicard.base.outputs import png_path, svg_path
from evicard.definitions.settings import Settings
from evicard.editions.frozen import FrozenPost
from evicard.editions.manifest import MANIFEST
from evicard.editions.phrases import frozen_phrases
from evicard.site.links import Links
from evicard.site.page.cards import Cards
from evicard.site.page.editions import cards_of
from evicard.site.page.findings import Mask, failed_card_html
from evicard.site.page.posts import Post, Wording
from evicard.site.page.templates import Assets, macros

INDEX = "index.html"
_POSTS_PER_PAGE = 4
_CARDS_PER_PAGE = 12


class Section(NamedTuple):
    """The posts, the cards that are in no batch, or one batch."""

    key: str
    """Its id in the page."""
    title: str
    kind: str
    """What its entries are: `posts` or `cards`."""
    names: Sequence[str]
    page_size: int
    render_entry: Callable[[str], Markup]
    search_text: Callable[[str], str]
    """Gives the text of an entry that the filter searches."""

    @property
    def pages(self) -> int:
        return math.ceil(len(self.names) / self.page_size)

    def names_on(self, page: int) -> Sequence[str]:
        return self.names[page * self.page_size : (page + 1) * self.page_size]

    def cards_on(self, page: int) -> Sequence[str]:
        return self.names_on(page) if self.kind == "cards" else ()

    def render(self, page: int) -> list[Markup]:
        return [self.render_entry(name) for name in self.names_on(page)]

    def search_texts(self) -> list[str]:
        return [self.search_text(name) for name in self.names]


class SiteFile(NamedTuple):
    cards: Sequence[str]
    """The cards that have their entry in this file. Each card is in exactly one file."""
    render: Callable[[], bytes]


class Site:
    def __init__(
        self,
        cards: Cards,
        posts: Mapping[str, bytes],
        links: Links,
        settings: Settings,
        mask: Mask | None = None,
        frozen: Mapping[str, FrozenPost] | None = None,
        wording: Callable[[str], Wording] = lambda post: Wording(),
    ) -> None:
        """With a `mask` the page is a preview, which reloads itself and also shows the cards that do not build."""
        self._cards = cards
        self._posts = posts
        self._links = links
        self._settings, self._language = settings, settings.language()
        self._macros = macros(self._language)
        self._mask = mask
        self._frozen = frozen or {}
        self._wording = wording
        self.assets = Assets(live=mask is not None)
        self._sections = [section for section in self._all_sections() if section.names]
        first_cards = [name for section in self._sections for name in section.cards_on(0)]
        self.files = {INDEX: SiteFile(first_cards, self.index), **dict(self._scripts())}
        """By name. None is rendered until it is asked for."""

    def index(self, version: str = "", findings: str = "") -> bytes:
        """Renders `index.html`. A preview begins with `findings`, and reloads when the server's `version` changes."""
        first_pages = [(section, section.render(0)) for section in self._sections]
        title = self._first_post.title if self._posts else ""
        return str(self._macros.page(self.assets, title, first_pages, version, findings)).encode(errors="replace")

    def _all_sections(self) -> Iterator[Section]:
        say = self._language.say
        yield Section("posts", say("page_posts"), "posts", list(self._posts), _POSTS_PER_PAGE, self._render_post, str)
        for batch, names in sorted(self._cards.batches.items()):
            key = f"batch-{batch}" if batch else "cards"
            title = batch or say("page_cards")
            yield Section(key, title, "cards", names, _CARDS_PER_PAGE, self._render_card, self._search_text)

    def _scripts(self) -> Iterator[tuple[str, SiteFile]]:
        """The names must agree with those that `paging.js` loads."""
        for number, section in enumerate(self._sections):
            for page in range(1, section.pages):
                name = f"index.files/{number}-{page}.js"
                yield name, SiteFile(section.cards_on(page), partial(_script, name, partial(section.render, page)))
            if section.pages > 1:
                name = f"index.files/{number}-words.js"
                yield name, SiteFile((), partial(_script, name, section.search_texts))

    @cached_property
    def _first_post(self) -> Post:
        """Kept, because it gives the page its title as well as its first entry."""
        return self._post(next(iter(self._posts)))

    def _post(self, path: str) -> Post:
        if frozen := self._frozen.get(path):
            content = replace(frozen, stored=self._posts[path]).readdressed(self._settings)
            is_public = frozen.edition and self._links.publishes(frozen.edition.path(MANIFEST))
            cards = cards_of(self._links.root, frozen.edition if is_public else None)
            wording = self._wording(path)._replace(phrases=frozen_phrases(self._links.root, frozen.edition))
            return Post(path, content, cards, self._links, self._settings, wording, frozen=True)
        return Post(path, self._posts[path], self._cards, self._links, self._settings, self._wording(path))

    def _render_post(self, path: str) -> Markup:
        post = self._first_post if path == self._first_post.path else self._post(path)
        return Markup(self._macros.post(post))

    def _render_card(self, name: str) -> Markup:
        try:
            card = self._cards.draw(name)
        except EvicardError as error:
            if self._mask is None:
                raise
            return failed_card_html(name, error.findings, self._mask, self._language)
        has_png = self._links.publishes(png_path(svg_path(name)))
        return Markup(self._macros.card(card, every_variant=self._mask is not None, png=has_png))

    def _search_text(self, name: str) -> str:
        try:
            card = self._cards.evaluate(name).summary
        except EvicardError:
            return self._mask(name) if self._mask else name
        return f"{card.name} {card.title} {card.verdict or ''}"


def _script(name: str, entries: Callable[[], Sequence[str]]) -> bytes:
    """Returns a script that hands its name and its entries to `paging.js`."""
    encoded_entries = msgspec.json.encode([str(entry) for entry in entries()])
    return b"evicardArrived(%b,%b)\n" % (msgspec.json.encode(name), encoded_entries)
