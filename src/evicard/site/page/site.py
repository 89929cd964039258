"""The page and the scripts beside it. It holds each section's first entries; the rest are made when asked for.

The rest come as scripts, because a page opened from disk may load those and may not fetch.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import msgspec
from markupsafe import Markup

from evicard.base.findings import REBUILD, EvicardError, Finding
from evicard.site.links import Links
from evicard.site.page.cards import Cards
from evicard.site.page.posts import Post
from evicard.site.page.templates import Shell, parts

INDEX = "index.html"
_POSTS_A_PAGE, _CARDS_A_PAGE = 4, 12
_FINDINGS = 30


class Section(NamedTuple):
    key: str
    title: str
    noun: str
    names: Sequence[str]
    size: int
    entry: Callable[[str], Markup]
    words: Callable[[str], str]
    """What the filter searches."""

    def page(self, number: int) -> list[Markup]:
        return [self.entry(name) for name in self.names[number * self.size : (number + 1) * self.size]]

    @property
    def pages(self) -> int:
        return -(-len(self.names) // self.size)


class Site:
    def __init__(
        self, cards: Cards, posts: Mapping[str, bytes], links: Links, masked: Callable[[str], str] | None = None
    ) -> None:
        """With `masked`, which hides what is private, the page is a preview: it also shows what does not build."""
        self._cards, self._posts, self._links, self._masked = cards, posts, links, masked
        self.shell = Shell(live=masked is not None)
        sections = [Section("posts", "Posts", "post", [*posts], _POSTS_A_PAGE, self._post, str)]
        for batch, names in sorted(cards.batches.items()):
            key = f"batch-{batch}" if batch else "cards"
            sections.append(Section(key, batch or "Cards", "card", names, _CARDS_A_PAGE, self._card, self._words))
        self._sections = [section for section in sections if section.names]
        self.scripts = dict(self._scripts())
        """What makes each script, by its name."""

    def index(self, version: str = "", findings: str = "") -> bytes:
        """A preview reloads when the server's `version` is another, and begins with its `findings`."""
        first = [(section, section.page(0)) for section in self._sections]
        heading = re.search(r'class="h1"[^>]*>([^<]+)</', "".join(first[0][1][:1])) if first else None
        title = Markup(heading[1]).unescape() if heading else ""
        return str(parts().page(self.shell, title, first, version, findings)).encode(errors="replace")

    def _scripts(self) -> Iterator[tuple[str, Callable[[], bytes]]]:
        for number, section in enumerate(self._sections):
            if section.pages > 1:
                contents = {str(page): partial(section.page, page) for page in range(1, section.pages)}
                for leaf, content in (contents | {"words": partial(_words_of, section)}).items():
                    name = f"index.files/{number}-{leaf}.js"
                    yield name, partial(_script, name, content)

    def _post(self, path: str) -> Markup:
        return Markup(parts().post(Post(path, self._posts[path], self._cards, self._links)))

    def _card(self, name: str) -> Markup:
        try:
            built = self._cards.drawn(name)
        except EvicardError as error:
            if self._masked is None:
                raise
            return Markup(
                parts().unbuilt(self._masked(name), _masked(error.findings, self._masked), len(error.findings))
            )
        return Markup(parts().card(built, self._masked is not None, self._links.publishes(f"cards/{name}.png")))

    def _words(self, name: str) -> str:
        try:
            card = self._cards.stated(name).summary
        except EvicardError:
            return self._masked(name) if self._masked else name
        return f"{card.name} {card.title} {card.verdict or ''}"


def findings_html(findings: Iterable[Finding], masked: Callable[[str], str], *, checking: bool) -> Markup:
    """What the next build would settle stands apart, since every edit causes some."""
    errors: list[Finding] = []
    notes: list[Finding] = []
    unwritten: list[Finding] = []
    for one in dict.fromkeys(findings):
        (notes if one.level == "note" else unwritten if one.fix == REBUILD else errors).append(one)
    counts = len(errors), len(notes), len(unwritten)
    return Markup(parts().findings(_masked(errors + notes, masked), _masked(unwritten, masked), *counts, checking))


def _masked(findings: Sequence[Finding], masked: Callable[[str], str]) -> list[Finding]:
    """The first of them, without any private value that they quote from a receipt."""
    return [
        Finding(one.rule, masked(one.message), masked(one.path or ""), one.line, masked(one.fix or ""), (), one.level)
        for one in findings[:_FINDINGS]
    ]


def _words_of(section: Section) -> list[str]:
    return [section.words(name) for name in section.names]


def _script(name: str, content: Callable[[], Sequence[str]]) -> bytes:
    return b"evicardArrived(%b)\n" % msgspec.json.encode([name, [str(one) for one in content()]])[1:-1]
