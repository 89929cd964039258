"""Which file of a card an address in a post stands for, and which address should stand there."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from itertools import chain, islice
from typing import NamedTuple
from urllib.parse import quote, unquote

from evicard.base.files import project_name
from evicard.base.outputs import (
    CARDS,
    EVIDENCE_SUFFIX,
    SVG_SUFFIX,
    cards_with_file,
    edition_folder,
    edition_of,
    evidence_path,
    svg_path,
)
from evicard.evidence.summary import Summary
from evicard.posts.addresses import split_address
from evicard.posts.document import Document, Link
from evicard.posts.placement import Placement
from evicard.posts.plain_figures.syntax import MarkdownLinks, cited_digest
from evicard.posts.stored_files import StoredFiles

_MOST_COMPARED = 1000


class Reference(NamedTuple):
    """A Markdown image of a card's drawing, or a link to its evidence file."""

    link: Link
    original: str
    """Its name in `cards/`, even where the post shows it from an edition."""
    card: Summary | None
    """None if the card is not being built, or is frozen."""


class Targets:
    def __init__(
        self,
        document: Document,
        markdown: MarkdownLinks,
        cards: Mapping[str, Summary],
        placement: Placement,
        files: StoredFiles,
    ) -> None:
        self._document, self._markdown, self._cards = document, markdown, cards
        self._placement, self._files = placement, files

    def reference(self, link: Link) -> Reference | None:
        if not link.is_image and not split_address(link.address)[0].endswith(EVIDENCE_SUFFIX):
            return None
        original = self.original(link.address) or self._original_by_name(link)
        if original is None or not original.endswith(SVG_SUFFIX if link.is_image else EVIDENCE_SUFFIX):
            return None
        if digest := edition_of(original):
            if edition_folder(digest) != self._files.edition:
                return None
            return Reference(link, original.removeprefix(f"{edition_folder(digest)}/"), None)
        return Reference(link, original, self.card_with(original))

    def card_with(self, original: str) -> Summary | None:
        for name in cards_with_file(original):
            card = self._cards.get(name)
            if card and original in (evidence_path(name), *(svg_path(name, variant) for variant in card.variants)):
                return card
        return None

    def original(self, address: str) -> str | None:
        """The file that `address` stands for by where it leads, unless a file of the author's is there."""
        path = self._placement.file_at(address)
        if not path or not path.endswith((SVG_SUFFIX, EVIDENCE_SUFFIX)):
            return None
        stored, original = self._files.at(path), self._files.original_at(self._placement, path)
        # The author may keep a picture of their own among the cards.
        is_authors = original == path and stored.exists and not (stored.original and path.endswith(stored.original))
        if original and (self.card_with(original) or not is_authors):
            return original
        if stored.is_listed and (stored.original or not stored.exists):
            return self._files.copies[path]  # It was the location under earlier settings.
        return None

    def _original_by_name(self, link: Link) -> str | None:
        """The file that an address stands for though it leads to none.

        The author gave just the file's name, or evicard wrote the address before the post moved or its URL changed.
        """
        path = self._placement.file_at(link.address)
        stored = self._files.at(path) if path else None
        if stored and stored.exists and not stored.original:
            return None
        given = project_name(unquote(split_address(link.address)[0]))
        evidence = self._markdown.link_beside(link) if link.is_image else link
        if not (signature := evidence and cited_digest(self._document, evidence)):
            name = f"{CARDS}/{given.removeprefix(f'{CARDS}/')}"
            if not (link.is_image and given.endswith(SVG_SUFFIX) and stored and not stored.exists):
                return None
            return name if self.card_with(name) or self._is_misspelt(given) else None
        parts = given.split("/")
        for first in range(len(parts)):
            name = "/".join([CARDS, *parts[first:]])
            if (card := self.card_with(name)) and not any(map(edition_of, _tails(parts))):
                known = chain([card.digest], *self._files.figure_texts(card.name, with_git=False))
                is_broken = stored and not stored.exists and not given.startswith("/")
                # Any other address that works may be another project's card, or an old one that is shown on purpose.
                is_ours = not (stored and stored.exists) and signature["digest"].decode() in known
                return name if is_broken or is_ours else None
        return None

    def _is_misspelt(self, given: str) -> bool:
        stem = given.removesuffix(SVG_SUFFIX)
        return "/" not in stem and bool(
            get_close_matches(stem.lower(), list(islice(self._cards, _MOST_COMPARED)), 1, 0.8)
        )

    def address(self, address: str, original: str) -> str:
        """`address` if it leads to the location of `original` as the settings want, and else one that does."""
        placement = self._placement
        has_right_form = placement.is_under_base_url(address) or not placement.base_url
        if has_right_form and placement.file_at(address) == placement.location(original):
            return address
        return placement.address(original) + split_address(address)[1]

    def address_beside(self, address: str, original: str) -> str:
        """An address that starts at the root if the author's does."""
        placement = self._placement
        if address.startswith("/") and not placement.base_url and placement.original_at(address):
            return self.address("/" + quote(placement.location(original)), original)
        return placement.address(original)


def _tails(parts: list[str]) -> Iterator[str]:
    return ("/".join(parts[first:]) for first in range(len(parts)))
