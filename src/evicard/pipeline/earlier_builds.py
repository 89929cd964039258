"""What earlier builds published of a card, by which a post's markers tell evicard's text from the author's."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from itertools import zip_longest

from evicard.base import git
from evicard.base.conflicts import sides
from evicard.base.files import Root
from evicard.base.findings import UsageError
from evicard.base.outputs import CARDS, EVIDENCE_SUFFIX, definition_path, evidence_path, svg_path
from evicard.base.patterns import lazy_pattern
from evicard.evidence import statement
from evicard.evidence.phrases import Phrase, published_phrases, with_earlier
from evicard.evidence.plan import HEADER
from evicard.evidence.statement import Statement
from evicard.pipeline.changes import decoded_or_none
from evicard.pipeline.outputs import stored

_MOST_COMMITS = 30
_DESCRIPTION = lazy_pattern(rb"<desc>([^<]*)</desc>")


class EarlierBuilds:
    def __init__(self, root: Root) -> None:
        self._root = root
        self._on_disk = cache(self._read_from_disk)
        self.last_built = cache(self._read_evidence)
        self._phrases = cache(self._read_phrases)
        self._in_git = cache(self._read_from_git)

    def texts(self, card: str) -> Iterator[set[str]]:
        """The texts of the stored card, then of its earlier commits: a merged post may be older than its cards.

        Git is started only if the caller goes on past the first.
        """
        yield self._on_disk(card)
        yield from self._in_git(card)

    def with_earlier(self, phrase: Phrase) -> Phrase:
        return with_earlier(phrase, self._phrases(phrase.card))

    def _read_evidence(self, card: str) -> list[Statement]:
        """The card's stored evidence. A file with merge conflicts gives that of both sides.

        Git still knows a file that was deleted. It is not asked about each of the many new cards of a batch.
        A card with no evidence at all may have been renamed, so it gets that of the definitions that are gone.
        """
        with suppress(UsageError):
            if on_disk := _decoded(sides(stored(self._root, evidence_path(card)) or b"")):
                return on_disk
        return [] if "/" in card else self._read_committed(card) or self._left_behind

    @cached_property
    def _left_behind(self) -> list[Statement]:
        """The evidence that no longer has a definition."""
        with suppress(UsageError):
            leaves = sorted(leaf for leaf in self._root.entries(CARDS) if leaf.endswith(EVIDENCE_SUFFIX))
            names = [leaf.removesuffix(EVIDENCE_SUFFIX) for leaf in leaves]
            gone = [name for name in names if not self._root.exists(definition_path(name))]
            return _decoded(stored(self._root, evidence_path(name)) or b"" for name in gone)
        return []

    def _read_committed(self, card: str) -> list[Statement]:
        return _decoded(git.versions(self._root, evidence_path(card), 2))[:1]

    def _read_phrases(self, card: str) -> list[Phrase]:
        last = self.last_built(card)
        if not last and "/" in card:  # A card with phrases may lie in a folder, but is in no batch.
            last = self._read_committed(card)
        return [phrase for evidence in last for phrase in published_phrases(evidence)]

    def _read_from_git(self, card: str) -> list[set[str]]:
        histories = (git.versions(self._root, path, _MOST_COMMITS) for path in (evidence_path(card), svg_path(card)))
        versions = zip_longest(*histories, fillvalue=b"")
        return [_evidence_texts(evidence) | _descriptions(svg) for evidence, svg in versions]

    def _read_from_disk(self, card: str) -> set[str]:
        texts: set[str] = set()
        with suppress(UsageError):
            for side in sides(stored(self._root, evidence_path(card)) or b""):
                texts |= _evidence_texts(side)
            texts |= _descriptions(stored(self._root, svg_path(card)) or b"")
        return texts


def _decoded(contents: Iterable[bytes]) -> list[Statement]:
    return [evidence for content in contents if (evidence := decoded_or_none(content))]


def _evidence_texts(content: bytes) -> set[str]:
    try:
        predicate = statement.decode(content, "").predicate
    except UsageError:
        return set()
    # A heading with no hole in it has no claim, and stands only in the definition.
    headings = {text for key in HEADER if isinstance(text := predicate.definition.get(key), str)}
    return {predicate.card, *headings, *predicate.labels.values(), *(claim.text for claim in predicate.values)}


def _descriptions(svg: bytes) -> set[str]:
    from html import unescape

    return {unescape(found.decode(errors="replace")) for found in _DESCRIPTION.findall(svg)}
