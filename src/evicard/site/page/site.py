"""The files of the page: `index.html` with the first entries of each section, and scripts that hold the rest.

The rest are scripts because a page that is opened from disk may load those, but may not fetch anything.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from hashlib import sha256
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
from evicard.site.page.drawings import FOLDER, Drawings
from evicard.site.page.editions import cards_of
from evicard.site.page.findings import Mask, failed_card_html
from evicard.site.page.posts import Post, Surroundings, Wording
from evicard.site.page.templates import Assets, macros
from evicard.site.page.traces import Tracer

INDEX = "index.html"
_POSTS_PER_PAGE = 4
_CARDS_PER_PAGE = 12
_COUNTED_AT_ONCE = 100
"""The verdicts of a longer batch reach a preview after its page, because counting them takes building every card."""


class Listing(NamedTuple):
    """What the filters know of an entry."""

    text: str
    verdict: str = ""
    """`pass`, `fail`, `gap`, `none` for a card that has no verdict, or `unbuilt`."""


class Section:
    """The posts, the cards that are in no batch, or one batch."""

    def __init__(
        self,
        key: str,
        title: str,
        names: Sequence[str],
        render_entry: Callable[[str], Markup],
        listing: Callable[[str], Listing],
    ) -> None:
        """`key` is its id in the page."""
        self.key, self.title, self.names = key, title, names
        self.kind = "posts" if key == "posts" else "cards"
        self.is_batch = key not in ("posts", "cards")
        self.page_size = _POSTS_PER_PAGE if self.kind == "posts" else _CARDS_PER_PAGE
        self.pages = math.ceil(len(names) / self.page_size)
        self._render_entry, self._listing = render_entry, listing

    def names_on(self, page: int) -> Sequence[str]:
        return self.names[page * self.page_size : (page + 1) * self.page_size]

    def cards_on(self, page: int) -> Sequence[str]:
        return self.names_on(page) if self.kind == "cards" else ()

    def render(self, page: int) -> list[str]:
        return [str(self._render_entry(name)) for name in self.names_on(page)]

    @cached_property
    def listings(self) -> list[Listing]:
        return [self._listing(name) for name in self.names]


class FirstPage(NamedTuple):
    """What `index.html` holds of a section."""

    section: Section
    entries: Markup
    version: str
    """Changes with any of the section's scripts."""
    counts: Counter[str] | None
    """By verdict. None if they are left to the page's script."""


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
        drawings: Drawings | None = None,
        digest_of: Callable[[str], str | None] = lambda name: None,
    ) -> None:
        """With a `mask` the page is a preview, which reloads itself and also shows the cards that do not build.

        `digest_of` gives the digest of a published receipt or of a card's file. A preview needs none.
        """
        self._cards = cards
        self._posts = posts
        self._links = links
        self._settings, self._language = settings, settings.language()
        self._macros = macros(self._language)
        self._mask = mask
        self._frozen = frozen or {}
        self._wording = wording
        pages = {path: number // _POSTS_PER_PAGE + 1 for number, path in enumerate(posts)}
        self._around = Surroundings(links, settings, drawings or Drawings(), Tracer(links), pages, digest_of)
        self._script_digests: dict[str, bytes] = {}
        self.assets = Assets(live=mask is not None)
        self._sections = [section for section in self._all_sections() if section.names]
        first_cards = [name for section in self._sections for name in section.cards_on(0)]
        self._scripts = [dict(self._scripts_of(*numbered)) for numbered in enumerate(self._sections)]
        self.files = {name: file for scripts in self._scripts for name, file in scripts.items()}
        """By name. None is rendered until it is asked for. The index is last, as it holds the others' digests."""
        self.files[INDEX] = SiteFile(first_cards, self.index)

    def index(self, version: str = "", findings: str = "") -> bytes:
        """Renders `index.html`. A preview begins with `findings`, and reloads when the server's `version` changes."""
        first_pages = [
            FirstPage(
                section, Markup("".join(section.render(0))), version or self._digest(scripts), self._counts(section)
            )
            for section, scripts in zip(self._sections, self._scripts, strict=True)
        ]
        title = self._first_post.title if self._posts else ""
        return str(self._macros.page(self.assets, title, first_pages, version, findings)).encode(errors="replace")

    def skip(self, name: str, digest: str) -> bool:
        """Takes the SHA-256 of a file in place of rendering it. Returns False unless it shows nothing but cards."""
        if name == INDEX or not self.files[name].cards:
            return False
        self._script_digests[name] = bytes.fromhex(digest)
        return True

    def _counts(self, section: Section) -> Counter[str] | None:
        if self._mask and len(section.names) > _COUNTED_AT_ONCE:
            return None
        return Counter(listing.verdict for listing in section.listings)

    def _all_sections(self) -> Iterator[Section]:
        say = self._language.say
        yield Section("posts", say("page_posts"), list(self._posts), self._render_post, Listing)
        for batch, names in sorted(self._cards.batches.items()):
            key = f"batch-{batch}" if batch else "cards"
            yield Section(key, batch or say("page_cards"), names, self._render_card, self._listing)

    def _scripts_of(self, number: int, section: Section) -> Iterator[tuple[str, SiteFile]]:
        """The names must agree with those that `paging.js` loads. A section of one page needs no script."""
        for page in range(1, section.pages):
            name = f"{FOLDER}/{number}-{page}.js"
            yield name, SiteFile(section.cards_on(page), partial(self._script, name, partial(section.render, page)))
        if section.pages > 1:
            name = f"{FOLDER}/{number}-words.js"
            yield name, SiteFile((), partial(self._script, name, lambda: section.listings))

    def _script(self, name: str, entries: Callable[[], Sequence[object]]) -> bytes:
        """Returns a script that hands its entries to `paging.js`."""
        script = b"evicardArrived(%b,%b)\n" % (msgspec.json.encode(name), msgspec.json.encode(entries()))
        self._script_digests[name] = sha256(script).digest()
        return script

    def _digest(self, scripts: Mapping[str, SiteFile]) -> str:
        for name, script in scripts.items():
            if name not in self._script_digests:
                script.render()
        return sha256(b"".join(self._script_digests[name] for name in scripts)).hexdigest()[:12]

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
            return Post(path, content, cards, self._around, wording, frozen=True)
        return Post(path, self._posts[path], self._cards, self._around, self._wording(path))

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
        drawings, traces = self._around.drawings.of(card), self._around.tracer.traces(card)
        return Markup(self._macros.card(card, drawings, traces, every_variant=self._mask is not None, png=has_png))

    def _listing(self, name: str) -> Listing:
        try:
            # An export has passed `check`. In a preview, a card may still fail when it is drawn.
            card = self._cards.draw(name) if self._mask else self._cards.evaluate(name)
        except EvicardError:
            return Listing(self._mask(name) if self._mask else name, "unbuilt")
        summary = card.summary
        return Listing(f"{summary.name} {summary.title} {summary.verdict or ''}", card.verdict or "none")
