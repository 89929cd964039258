"""What stands on disk where a post's addresses lead: nothing, a file of the author's, or a card's file or its copy."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from html import unescape
from itertools import zip_longest
from typing import NamedTuple

from evicard.base import git, limits
from evicard.base.conflicts import sides
from evicard.base.files import Root, natural_sort_key
from evicard.base.findings import UsageError
from evicard.base.outputs import COPIES, EVIDENCE_SUFFIX, SVG_SUFFIX, edition_of, evidence_path, svg_path
from evicard.base.patterns import lazy_pattern
from evicard.evidence import statement
from evicard.posts.figures import alt_text
from evicard.posts.placement import Placement

_HEADING = "# The copies that `evicard build` made for `assets`, each with its original. Commit this file.\n"
_ROOT_TAG_BYTES = 4000
_MOST_COMMITS = 30
_NAME = lazy_pattern(rb"""<svg\b[^>]*?\sdata-evicard=["']([^"']+)["']""")
_TITLE_AND_DESCRIPTION = lazy_pattern(rb"<title>([^<]*)</title>\s*<desc>([^<]*)</desc>")


class Stored(NamedTuple):
    exists: bool
    original: str | None = None
    """The file in `cards/` that its content says it is."""
    is_listed: bool = False


def named_original(path: str, content: bytes) -> str | None:
    """The file in `cards/` that evicard generated `content` as, or None if it is someone else's."""
    content = sides(content)[0]
    if path.lower().endswith(SVG_SUFFIX):
        name = _NAME.search(content[:_ROOT_TAG_BYTES])
        return svg_path(unescape(name[1].decode(errors="replace"))) if name else None
    if path.endswith(EVIDENCE_SUFFIX):
        with suppress(UsageError):
            return evidence_path(statement.decode(content, path).predicate.card)
    return None


def encode_copies(copies: Mapping[str, str]) -> bytes:
    lines = (f"{path}\t{copies[path]}\n" for path in sorted(copies, key=natural_sort_key))
    return (_HEADING + "".join(lines)).encode()


class StoredFiles:
    def __init__(self, root: Root | None, edition: str | None = None) -> None:
        """`edition` is the folder of the edition from which the post was last filled, if it is frozen."""
        self._root = root
        self.edition = edition
        self.at = cache(self._look_at)
        self._in_git = cache(self._read_from_git)

    @cached_property
    def copies(self) -> dict[str, str]:
        """The original of each listed copy. After a merge conflict, those of both sides."""
        lines = (self.read(COPIES) or b"").decode(errors="replace").splitlines()
        return {path: original for path, tab, original in (line.partition("\t") for line in lines) if tab}

    def read(self, path: str) -> bytes | None:
        try:
            return self._root.read(path, limits.RECEIPT_BYTES) if self._root else None
        except OSError:
            return None

    def original_at(self, placement: Placement, path: str) -> str | None:
        """The original whose location `path` is, unless it is a copy's and holds a file of the author's."""
        original = placement.original_of(path) if path else None
        if original is None or original == path:
            return original
        found = self.at(path)
        if found.original:
            return original if found.is_listed or original.endswith(found.original) else None
        # An edition's manifest does not name itself.
        return original if not found.exists or (found.is_listed and edition_of(original)) else None

    def figure_texts(self, card: str, *, with_git: bool) -> Iterator[set[str]]:
        """The alt text and the digest of each earlier build of a card, the latest first."""
        for prefix in [f"{self.edition}/", ""] if self.edition else [""]:
            svg, evidence = (self.read(prefix + path) or b"" for path in (svg_path(card), evidence_path(card)))
            yield _figure_texts(card, svg, evidence)
        if with_git:
            yield from self._in_git(card)

    def _read_from_git(self, card: str) -> list[set[str]]:
        if (root := self._root) is None:
            return []
        histories = (git.versions(root, path, _MOST_COMMITS) for path in (svg_path(card), evidence_path(card)))
        return [_figure_texts(card, svg, evidence) for svg, evidence in zip_longest(*histories, fillvalue=b"")]

    def _look_at(self, path: str) -> Stored:
        content = self.read(path) if path.lower().endswith((SVG_SUFFIX, EVIDENCE_SUFFIX)) else None
        if content is None:
            # Not `Root.exists`, for which any name outside the project is taken.
            exists = self._root is not None and os.path.lexists(os.path.join(self._root.path, path))
            return Stored(exists, is_listed=path in self.copies)
        # An empty file, as a crash leaves it, holds nothing to lose.
        return Stored(bool(content), named_original(path, content), path in self.copies)


def _figure_texts(card: str, svg: bytes, evidence: bytes) -> set[str]:
    texts = {statement.digest_of(side) for side in sides(evidence)}
    for side in sides(svg):
        if found := _TITLE_AND_DESCRIPTION.search(side):
            title, description = (unescape(part.decode(errors="replace")) for part in found.groups())
            texts.add(alt_text(card, title, description))
    return texts
