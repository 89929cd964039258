"""The public files of today's cards and of the editions, to which every copy is held."""

from collections.abc import Container, Mapping, Sequence
from functools import cached_property, lru_cache

from evicard.base.findings import CheckFailed
from evicard.base.outputs import (
    SVG_SUFFIX,
    cards_with_file,
    edition_of,
)
from evicard.editions.archive import Archive, read_frozen
from evicard.pipeline.card import CardBuilder
from evicard.pipeline.jobs import Job
from evicard.pipeline.outputs import stored
from evicard.pipeline.posts import FilledPost


class Originals:
    def __init__(
        self,
        builder: CardBuilder,
        jobs: Sequence[Job],
        outputs: Sequence[str],
        *,
        is_whole: bool,
        new_edition: Mapping[str, bytes] | None = None,
        up_to_date: Container[str] = (),
    ) -> None:
        """`is_whole` says that `jobs` are all the cards. `new_edition` are public files that are not on disk yet.

        `up_to_date` are outputs that a build has just found right on disk, and so need not draw again.
        """
        self._up_to_date = up_to_date
        self._root, self.is_whole = builder.inputs.root, is_whole
        self._jobs = {job.name: job for job in jobs}
        self.of_cards = set(outputs)
        self._new_edition = new_edition or {}
        self._built_files = lru_cache(maxsize=8)(lambda card: builder.build(self._jobs[card]).files)

    def has(self, original: str) -> bool:
        if edition_of(original):
            return original in self._new_edition or original in self._of_editions
        return original in self.of_cards

    def card_with(self, original: str) -> str | None:
        if original not in self.of_cards:
            return None
        return next((card for card in cards_with_file(original) if card in self._jobs), None)

    def content(self, original: str) -> bytes | None:
        """None for a damaged file of an edition, which has a finding."""
        if original in self._up_to_date and (content := stored(self._root, original)):
            return content
        if card := self.card_with(original):
            return self._built_files(card)[original]
        if original in self._new_edition:
            return self._new_edition[original]
        try:
            return read_frozen(self._root, original, self._of_editions[original])
        except CheckFailed:
            return None

    def as_of(self, post: FilledPost, original: str) -> str:
        """The file of the post's edition in the place of today's, if it has one."""
        edition = post.frozen.edition if post.frozen else None
        return edition.path(original) if edition and edition.path(original) in self._of_editions else original

    @cached_property
    def _of_editions(self) -> dict[str, str]:
        """The SHA-256 of each public file of an edition."""
        return {
            path: digest
            for edition in Archive(self._root).editions.values()
            for path, digest in edition.public_files().items()
        }


def is_same(path: str, content: bytes | None, expected: bytes) -> bool:
    """Git may convert a picture's line endings, which changes nothing. An evidence file is known by its hash."""
    if content and path.lower().endswith(SVG_SUFFIX):
        content = content.replace(b"\r\n", b"\n")
    return content == expected
