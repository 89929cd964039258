"""The copies of cards that posts show: those that a build makes for `assets`, and those that the author made."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from hashlib import sha256
from typing import Literal, NamedTuple

from evicard.base.files import natural_sort_key, project_name
from evicard.base.findings import REBUILD, CheckFailed, Finding, UsageError
from evicard.base.git import is_lfs_pointer
from evicard.base.outputs import (
    CARDS,
    COPIES,
    EVIDENCE_SUFFIX,
    SVG_SUFFIX,
    cards_with_file,
    edition_folder,
    edition_of,
    evidence_path,
)
from evicard.base.writing import Stage, foreign_file
from evicard.definitions.loading import SETTINGS_FILE
from evicard.editions.archive import Archive, read_frozen
from evicard.editions.frozen import FROZEN, how_to_correct
from evicard.editions.manifest import MANIFEST
from evicard.pipeline.card import CardBuilder
from evicard.pipeline.jobs import Job
from evicard.pipeline.outputs import is_ours, not_ours, stored
from evicard.pipeline.posts import FilledPost
from evicard.posts.addresses import addresses, named_pictures, split_address
from evicard.posts.document import Document
from evicard.posts.placement import Placement, placement_of
from evicard.posts.scanner import scan
from evicard.posts.stored_files import StoredFiles, encode_copies, named_original
from evicard.receipts.pins import LOCK_FILE
from evicard.site import png_files

_SUFFIXES = (SVG_SUFFIX, EVIDENCE_SUFFIX, ".png", f"/{MANIFEST}")
_SERVED_FOLDERS = ("static", "public", "docs", "assets")
"""Where site generators look for an address that starts at the site's root."""


class Mention(NamedTuple):
    """A place where a post names a picture or an evidence file."""

    address: str
    line: int
    form: Literal["image", "link", "html", "other"]
    """The first two are Markdown, and `other` is front matter, a shortcode and the like."""


class Shown(NamedTuple):
    """A public file of a card or an edition, which a post shows or links to at `path`."""

    original: str
    path: str
    mention: Mention


class Copies:
    """Works out what the copies must be. It changes nothing but through `write`."""

    def __init__(
        self,
        builder: CardBuilder,
        jobs: Sequence[Job],
        outputs: Sequence[str],
        posts: Sequence[FilledPost],
        *,
        is_whole: bool,
        new_edition: Mapping[str, bytes] | None = None,
    ) -> None:
        """`is_whole` says that `jobs` are all the cards. `new_edition` are public files that are not on disk yet."""
        self._builder, self._root, self._is_whole = builder, builder.inputs.root, is_whole
        self._jobs, self._outputs = {job.name: job for job in jobs}, set(outputs)
        self._new_edition = new_edition or {}
        self._files = StoredFiles(self._root)
        self._built_files = lru_cache(maxsize=8)(lambda card: builder.build(self._jobs[card]).files)
        self.wanted: dict[str, str] = {}
        """The original of each copy that a build makes."""
        self.shown: dict[str, list[Shown]] = {post.path: [] for post in posts}
        self.by_hand: dict[str, list[Shown]] = {post.path: [] for post in posts}
        """For each post, the copies that its author made."""
        self.findings: list[Finding] = []
        """What no build mends."""
        others = [(post, mention) for post in posts for mention in self._place_copies(post)]
        for post, mention in others:
            self._check_by_hand(post, mention)

    @cached_property
    def orphans(self) -> list[str]:
        """The copies of an earlier build that no post shows any more."""
        if not self._is_whole:
            return []
        kept = {*self.wanted, *self._builder.store.pins, *(one.path for all in self.by_hand.values() for one in all)}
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
            stage.put(path, self._list() if path == COPIES else self._content(self.wanted[path]) or b"")

    def staleness(self) -> Iterator[Finding]:
        """What `check` reports of all that a build would mend."""
        for path in self.changed:
            content = self._files.read(path)
            if path == COPIES:
                yield Finding("stale", "the list of copies is missing or out of date", path, None, REBUILD)
            elif content is None:
                yield Finding("stale", f"this copy of {self.wanted[path]} is missing", path, None, REBUILD)
            elif content.replace(b"\r\n", b"\n") == self._content(self.wanted[path]):
                fix = f"put `*.json -text` in the folder's .gitattributes, and {REBUILD}"
                yield Finding("stale", "only its line endings differ, as after git's autocrlf", path, None, fix)
            else:
                yield Finding("stale", f"this copy differs from {self.wanted[path]}", path, None, REBUILD)
        for path in self.removed:
            yield Finding("orphan", "no post needs this file any more", path, None, REBUILD)

    def copied_cards(self, post: str) -> dict[str, int]:
        """Today's cards of which the post shows or links to a copy, each with a line."""
        copies = [shown for shown in self.shown[post] if shown.path != shown.original] + self.by_hand[post]
        return {card: shown.mention.line for shown in reversed(copies) if (card := self._card_with(shown.original))}

    def _list(self) -> bytes:
        # A build of some cards does not know which of the other copies are still shown.
        listed = self.wanted if self._is_whole else self._files.copies | self.wanted
        return encode_copies(listed) if listed else b""

    @cached_property
    def _of_editions(self) -> dict[str, str]:
        """The SHA-256 of each public file of an edition."""
        return {
            path: digest
            for edition in Archive(self._root).editions.values()
            for path, digest in edition.public_files().items()
        }

    def _is_public(self, original: str) -> bool:
        if edition_of(original):
            return original in self._new_edition or original in self._of_editions
        return original in self._outputs

    def _card_with(self, original: str) -> str | None:
        if original not in self._outputs:
            return None
        return next((card for card in cards_with_file(original) if card in self._jobs), None)

    def _content(self, original: str) -> bytes | None:
        """Never read from `cards/`, which may be stale. None for a damaged file of an edition, which has a finding."""
        if card := self._card_with(original):
            return self._built_files(card)[original]
        if original in self._new_edition:
            return self._new_edition[original]
        try:
            return read_frozen(self._root, original, self._of_editions[original])
        except CheckFailed:
            return None

    def _place_copies(self, post: FilledPost) -> Iterator[Mention]:
        """Adds the copies that the post needs, and yields its mentions of any other file."""
        placement = placement_of(self._builder.inputs.settings, post.path)
        document = scan(post.filled.content.decode(errors="replace").encode(), post.path)
        self._check_inlined(post, document)
        found = [(mention, placement.file_at(mention.address) or "") for mention in _mentions(document)]
        paths = {path for _, path in found}
        for mention, path in found:
            original = placement.original_of(path) if path else None
            if not original or not self._is_public(original):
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
        if path == original or not self._is_public(original):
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
        expected = self._content(self.wanted[path])
        return expected is None or _is_same(path, stored(self._root, path), expected)

    def _may_be_removed(self, path: str) -> bool:
        """The list is only a file of the project, and so is not trusted with anything that is not a copy."""
        original = self._files.copies[path]
        is_copy = path != original and path.endswith(original.removeprefix(f"{CARDS}/"))
        if not is_copy or Placement("").original_of(project_name(posixpath.normpath(path))):
            return False
        return _is_generated(path, self._files.read(path))

    def _check_by_hand(self, post: FilledPost, mention: Mention) -> None:
        placement = placement_of(self._builder.inputs.settings, post.path)
        path = next(filter(self._root.exists, _possible_files(placement, mention)), None)
        if path is None:
            self._check_missing(post, placement, mention)
            return
        if path in self.wanted or path in self._outputs or edition_of(path):
            return
        if self._is_of_another_project(path):
            return
        content = self._files.read(path) or b""
        if png_files.has_signature(content):
            original, digest = png_files.source_of(content) or (_by_file_name(path, self._outputs), None)
        else:
            original, digest = named_original(path, content), None
        if original is None or original == path:  # A card's own file that no definition makes is an orphan.
            return
        self.by_hand[post.path].append(Shown(original, path, mention))
        original = self._as_of(post, original)
        if not self._is_public(original):
            if self._is_whole:
                message = f"{path} is a copy of {original}, which no definition makes, so it cannot be checked"
                fix = "take it out of the post, or show the original in its own project or at its URL"
                self.findings.append(Finding("stale", message, post.path, mention.line, fix))
            return
        expected = self._content(original)
        if expected and digest != sha256(expected).hexdigest() and not _is_same(path, content, expected):
            again = "export the card again, and copy its PNG" if path.lower().endswith(".png") else "copy it again"
            fix = f"{again}; or show the card itself, and let `assets` in {SETTINGS_FILE} keep a copy up to date"
            message = f"{path} is a copy of {original}, but not of the card as it is now"
            self.findings.append(Finding("stale", message, post.path, mention.line, fix))

    def _check_missing(self, post: FilledPost, placement: Placement, mention: Mention) -> None:
        """Reports an address among the cards that leads to no file. One from the root may be the site's own."""
        is_of_site = mention.address.startswith("/") and not placement.is_under_base_url(mention.address)
        if not self._is_whole or post.filled.errors or is_of_site:
            return
        if mention.form == "other":
            self._check_bare_name(post, placement, mention)
            return
        path = placement.file_at(mention.address) or ""
        original = placement.original_of(path) or ""
        drawing = original.removesuffix(".png") + SVG_SUFFIX
        if original.endswith(".png") and self._is_public(drawing):
            if placement.folder is not None:
                message = f"only an export has {original}, and so the site would not"
                fix = f"show {posixpath.basename(drawing)} in its place"
                self.findings.append(Finding("stale", message, post.path, mention.line, fix))
        elif original == path and path.startswith(f"{CARDS}/"):
            message = f"no definition makes {path}, and there is no such file"
            self.findings.append(Finding("stale", message, post.path, mention.line, "correct the name, or take it out"))

    def _check_bare_name(self, post: FilledPost, placement: Placement, mention: Mention) -> None:
        """A build gives a card's name its address only in an image, and not in a shortcode or a block of HTML."""
        original = f"{CARDS}/{mention.address}"
        is_argument = re.search(rb"""[("']""" + re.escape(mention.address.encode()), post.filled.content)
        if is_argument and placement.folder is not None and original in self._outputs:
            message = f"{mention.address} leads to no file, and stands where evicard changes no address"
            fix = f"write {placement.address(original)}, or make it a Markdown image with a blank line on either side"
            self.findings.append(Finding("stale", message, post.path, mention.line, fix))

    def _check_inlined(self, post: FilledPost, document: Document) -> None:
        """A card whose source was pasted into the post. White space aside, it must be today's or the edition's."""
        for tag in document.tags:
            if tag.name != "svg" or not (original := named_original(SVG_SUFFIX, tag.source)):
                continue
            line = document.line(tag.start)
            self.by_hand[post.path].append(Shown(original, post.path, Mention("", line, "other")))
            original = self._as_of(post, original)
            expected = self._content(original) if self._is_public(original) else None
            pasted = document.content[tag.start : tag.start + 2 * len(expected or b"")]
            is_current = expected and b"".join(pasted.split()).startswith(b"".join(expected.split()))
            if not is_current and (expected or self._is_whole):
                message = f"the post holds the source of {original}, but not of the card as it is now"
                fix = "paste it again, or show the card as an image"
                self.findings.append(Finding("stale", message, post.path, line, fix))

    def _as_of(self, post: FilledPost, original: str) -> str:
        """The file of the post's edition in the place of today's, if it has one."""
        edition = post.frozen.edition if post.frozen else None
        return edition.path(original) if edition and edition.path(original) in self._of_editions else original

    def _is_of_another_project(self, path: str) -> bool:
        """Whether the file is an original of a project in a subfolder, whose own `check` answers for it."""
        parts = path.split("/")
        for depth in range(1, len(parts) - 1):
            folder, below = "/".join(parts[:depth]), "/".join(parts[depth:])
            is_original = Placement("").original_of(below) is not None
            if is_original and any(self._root.exists(f"{folder}/{name}") for name in (SETTINGS_FILE, LOCK_FILE)):
                return True
        return False


def _mentions(document: Document) -> Iterator[Mention]:
    in_markdown = {link.start: link for link in document.links}
    for address, offset in addresses(document):
        if split_address(address)[0].lower().endswith(_SUFFIXES) and "{" not in address:
            if link := in_markdown.get(offset):
                yield Mention(address, document.line(offset), "image" if link.is_image else "link")
            else:
                yield Mention(address, document.line(offset), "html")
    for address, offset in named_pictures(document):
        yield Mention(address, document.line(offset), "other")


def _possible_files(placement: Placement, mention: Mention) -> Iterator[str]:
    """Where the file may lie: where the address leads in the project, or where a site generator would find it."""
    path = placement.file_at(mention.address)
    if path is None:
        return
    yield path
    if mention.address.startswith("/") or mention.form == "other":
        from_root = Placement("").file_at(mention.address) or ""
        # The site's root is a folder above the post, and its URL may begin with a folder that is none on disk.
        folders = [placement.post.rsplit("/", up)[0] for up in range(1, placement.post.count("/") + 1)]
        for name in (from_root, from_root.partition("/")[2]):
            for folder in [*folders, ""] if name else ():
                yield from (posixpath.join(folder, served, name) for served in ("", *_SERVED_FOLDERS))
    else:
        # A page has a folder of its own on most sites, and an address may be written from there.
        yield Placement(f"{placement.post}/page").file_at(mention.address) or path


def _companion(original: str) -> str:
    """The evidence file that goes with a drawing, so that a reader can verify the copy."""
    if not original.endswith(SVG_SUFFIX):
        return original
    folder = f"{edition_folder(digest)}/" if (digest := edition_of(original)) else ""
    return folder + evidence_path(cards_with_file(original.removeprefix(folder))[-1])


def _manifest_of(original: str) -> list[str]:
    return [f"{edition_folder(digest)}/{MANIFEST}"] if (digest := edition_of(original)) else []


def _by_file_name(png: str, outputs: set[str]) -> str | None:
    """An earlier release did not write into a PNG what it shows."""
    leaf = "/" + posixpath.basename(png).removesuffix(".png") + SVG_SUFFIX
    return min((name for name in outputs if name.endswith(leaf)), default=None)


def _is_generated(path: str, content: bytes | None) -> bool:
    if content is None:
        return False
    return is_ours(path, content) or (path.endswith(f"/{MANIFEST}") and b'"evicard_edition"' in content)


def _is_same(path: str, content: bytes | None, expected: bytes) -> bool:
    """Git may convert a picture's line endings, which changes nothing. An evidence file is known by its hash."""
    if content and path.lower().endswith(SVG_SUFFIX):
        content = content.replace(b"\r\n", b"\n")
    return content == expected


def _not_frozen(post: str, original: str, mention: Mention) -> Finding:
    if mention.form == "other":
        message = f"{original} is named here but not linked, and so this place is not frozen"
        return Finding(FROZEN, message, post, mention.line, level="note")
    message = f"the post is frozen, but shows today's {original}"
    return Finding(FROZEN, message, post, mention.line, how_to_correct(post))
