"""The copies of cards that posts show. This module makes those that `assets` asks for."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import cached_property

from evicard.base.files import natural_sort_key, project_name
from evicard.base.findings import REBUILD, Finding, UsageError
from evicard.base.git import is_lfs_pointer
from evicard.base.outputs import (
    CARDS,
    COPIES,
    SVG_SUFFIX,
    cards_with_file,
    edition_folder,
    edition_of,
    evidence_path,
)
from evicard.base.writing import Stage, foreign_file
from evicard.definitions.loading import SETTINGS_FILE
from evicard.editions.frozen import FROZEN, how_to_correct
from evicard.editions.manifest import MANIFEST
from evicard.pipeline.card import CardBuilder
from evicard.pipeline.copies.by_hand import HandMade
from evicard.pipeline.copies.mentions import Mention, Shown, mentions
from evicard.pipeline.copies.originals import Originals, is_same
from evicard.pipeline.outputs import is_ours, not_ours, stored
from evicard.pipeline.posts import FilledPost
from evicard.posts.document import Document
from evicard.posts.placement import Placement, placement_of
from evicard.posts.scanner import scan
from evicard.posts.stored_files import StoredFiles, encode_copies


class Copies:
    """Works out what the copies must be. It changes nothing but through `write`."""

    def __init__(self, builder: CardBuilder, originals: Originals, posts: Sequence[FilledPost]) -> None:
        self._builder, self._root, self._originals = builder, builder.inputs.root, originals
        self._files = StoredFiles(self._root)
        self.wanted: dict[str, str] = {}
        """The original of each copy that a build makes."""
        self.shown: dict[str, list[Shown]] = {post.path: [] for post in posts}
        self.findings: list[Finding] = []
        """What no build mends."""
        hand_made = HandMade(self._root, builder.inputs.settings, originals, self._files)
        others = []
        for post in posts:
            document = scan(post.filled.content.decode(errors="replace").encode(), post.path)
            hand_made.check_inlined(post, document)
            others += [(post, mention) for mention in self._place_copies(post, document)]
        for post, mention in others:
            hand_made.check(post, mention, self.wanted)
        self.findings += hand_made.findings
        self.by_hand = hand_made.copies
        """For each post, the copies that its author made."""

    @cached_property
    def orphans(self) -> list[str]:
        """The copies of an earlier build that no post shows any more."""
        if not self._originals.is_whole:
            return []
        kept = {
            *self.wanted,
            *self._builder.store.pins,
            *(one.path for of_post in self.by_hand.values() for one in of_post),
        }
        listed = (path for path in self._files.copies if path not in kept)
        return sorted(filter(self._may_be_removed, listed), key=natural_sort_key)

    @cached_property
    def changed(self) -> list[str]:
        """The copies, and their list, that are not on disk as they must be."""
        paths = [path for path in self.wanted if not self._is_current(path)]
        listed = self._list()
        return [*paths, COPIES] if listed and listed != self._files.read(COPIES) else paths

    @property
    def removed(self) -> list[str]:
        """The orphans, and the list once it has nothing to list."""
        return [*self.orphans, COPIES] if self._files.copies and not self._list() else self.orphans

    def write(self, stage: Stage, paths: Sequence[str]) -> None:
        for path in paths:
            stage.put(path, self._list() if path == COPIES else self._originals.content(self.wanted[path]) or b"")

    def staleness(self) -> Iterator[Finding]:
        """What `check` reports of all that a build would mend."""
        for path in self.changed:
            content = self._files.read(path)
            if path == COPIES:
                yield Finding("stale", "the list of copies is missing or out of date", path, None, REBUILD)
            elif content is None:
                yield Finding("stale", f"this copy of {self.wanted[path]} is missing", path, None, REBUILD)
            elif content.replace(b"\r\n", b"\n") == self._originals.content(self.wanted[path]):
                fix = f"put `*.json -text` in the folder's .gitattributes, and {REBUILD}"
                yield Finding("stale", "only its line endings differ, as after git's autocrlf", path, None, fix)
            else:
                yield Finding("stale", f"this copy differs from {self.wanted[path]}", path, None, REBUILD)
        for path in self.removed:
            yield Finding("orphan", "no post needs this file any more", path, None, REBUILD)

    def copied_cards(self, post: str) -> dict[str, int]:
        """Today's cards of which the post shows or links to a copy, each with a line."""
        copies = [shown for shown in self.shown[post] if shown.path != shown.original] + self.by_hand[post]
        return {
            card: shown.mention.line
            for shown in reversed(copies)
            if (card := self._originals.card_with(shown.original))
        }

    def _list(self) -> bytes:
        # A build of some cards does not know which of the other copies are still shown.
        listed = self.wanted if self._originals.is_whole else self._files.copies | self.wanted
        return encode_copies(listed) if listed else b""

    def _place_copies(self, post: FilledPost, document: Document) -> Iterator[Mention]:
        """Adds the copies that the post needs, and yields its mentions of any other file."""
        placement = placement_of(self._builder.inputs.settings, post.path)
        found = [(mention, placement.file_at(mention.address) or "") for mention in mentions(document)]
        paths = {path for _, path in found}
        for mention, path in found:
            original = placement.original_of(path) if path else None
            if not original or not self._originals.has(original):
                yield mention
            elif path == original:
                self.shown[post.path].append(Shown(original, path, mention))
            elif self._is_free(placement, path) or placement.location(_companion(original)) in paths:
                self.shown[post.path].append(Shown(original, path, mention))
                for name in (original, _companion(original), *_manifest_of(original)):
                    self._want(placement, name)
                if post.frozen and not edition_of(original):
                    self.findings.append(_not_frozen(post.path, original, mention))
            else:
                yield mention  # The author's own picture has the name of a card.

    def _want(self, placement: Placement, original: str) -> None:
        path = placement.location(original)
        if path == original or not self._originals.has(original):
            return
        fix = f"move or rename it, or choose another folder for `assets` in {SETTINGS_FILE}"
        if self.wanted.setdefault(path, original) != original:
            message = f"both {self.wanted[path]} and {original} would be copied here"
            raise UsageError("name-clash", message, path, fix="choose `assets` folders that do not hold each other")
        if path in self._builder.store.pins or not self._is_free(placement, path):
            content = self._files.read(path) or b""
            raise not_ours(path, content) if is_lfs_pointer(content) else foreign_file(path, fix)

    def _is_free(self, placement: Placement, path: str) -> bool:
        """Whether a copy may be written here: over nothing, or over what evicard generated for that same file."""
        if self._files.original_at(placement, path):
            return True
        return self._files.at(path).is_listed and _is_generated(path, self._files.read(path))

    def _is_current(self, path: str) -> bool:
        expected = self._originals.content(self.wanted[path])
        return expected is None or is_same(path, stored(self._root, path), expected)

    def _may_be_removed(self, path: str) -> bool:
        """The list is only a file of the project, and so is not trusted with anything that is not a copy."""
        original = self._files.copies[path]
        is_copy = path != original and path.endswith(original.removeprefix(f"{CARDS}/"))
        if not is_copy or Placement("").original_of(project_name(posixpath.normpath(path))):
            return False
        return _is_generated(path, self._files.read(path))


def _companion(original: str) -> str:
    """The evidence file that goes with a drawing, so that a reader can verify the copy."""
    if not original.endswith(SVG_SUFFIX):
        return original
    folder = f"{edition_folder(digest)}/" if (digest := edition_of(original)) else ""
    return folder + evidence_path(cards_with_file(original.removeprefix(folder))[-1])


def _manifest_of(original: str) -> list[str]:
    return [f"{edition_folder(digest)}/{MANIFEST}"] if (digest := edition_of(original)) else []


def _is_generated(path: str, content: bytes | None) -> bool:
    if content is None:
        return False
    return is_ours(path, content) or (path.endswith(f"/{MANIFEST}") and b'"evicard_edition"' in content)


def _not_frozen(post: str, original: str, mention: Mention) -> Finding:
    if mention.form == "other":
        message = f"{original} is named here but not linked, and so this place is not frozen"
        return Finding(FROZEN, message, post, mention.line, level="note")
    message = f"the post is frozen, but shows {original}, which later builds change"
    return Finding(FROZEN, message, post, mention.line, how_to_correct(post))
