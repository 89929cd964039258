"""Checks what no build keeps up to date: copies that an author made, and addresses that lead to no card."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Container
from hashlib import sha256

from evicard.base.files import Root
from evicard.base.findings import Finding
from evicard.base.outputs import (
    CARDS,
    SVG_SUFFIX,
    edition_of,
)
from evicard.definitions.loading import SETTINGS_FILE
from evicard.definitions.settings import Settings
from evicard.pipeline.copies.mentions import Mention, Shown
from evicard.pipeline.copies.originals import Originals, is_same
from evicard.pipeline.copies.search import FileSearch
from evicard.pipeline.posts import FilledPost
from evicard.posts.document import Document
from evicard.posts.placement import Placement, placement_of
from evicard.posts.stored_files import StoredFiles, named_original
from evicard.receipts.pins import LOCK_FILE
from evicard.site import png_files


class HandMade:
    """Its checks add to `copies` and `findings`."""

    def __init__(self, root: Root, settings: Settings, originals: Originals, files: StoredFiles) -> None:
        self._root, self._settings, self._originals, self._files = root, settings, originals, files
        self._search = FileSearch(root)
        self.copies: defaultdict[str, list[Shown]] = defaultdict(list)
        """By the path of the post that shows them."""
        self.findings: list[Finding] = []

    def check(self, post: FilledPost, mention: Mention, built: Container[str]) -> None:
        """`built` are the copies that a build makes."""
        placement = placement_of(self._settings, post.path)
        if path := self._search.by_path(placement, mention):
            paths = [path]
        else:
            self._check_missing(post, placement, mention)
            paths = self._search.by_ending(post.path, mention)
        if not any(path in built or path in self._originals.of_cards or edition_of(path) for path in paths):
            for path in paths:
                self._check_file(post, mention, path)

    def _check_file(self, post: FilledPost, mention: Mention, path: str) -> None:
        if self._is_of_another_project(path):
            return
        content = self._files.read(path) or b""
        if png_files.has_signature(content):
            original, digest = png_files.source_of(content) or (_by_file_name(path, self._originals.of_cards), None)
        else:
            original, digest = named_original(path, content), None
        if original is None or original == path:  # A card's own file that no definition makes is an orphan.
            return
        self.copies[post.path].append(Shown(original, path, mention))
        original = self._originals.as_of(post, original)
        if not self._originals.has(original):
            if self._originals.is_whole:
                message = f"{path} is a copy of {original}, which no definition makes, so it cannot be checked"
                fix = "take it out of the post, or show the original in its own project or at its URL"
                self.findings.append(Finding("stale", message, post.path, mention.line, fix))
            return
        expected = self._originals.content(original)
        if expected and digest != sha256(expected).hexdigest() and not is_same(path, content, expected):
            again = "export the card again, and copy its PNG" if path.lower().endswith(".png") else "copy it again"
            fix = f"{again}; or show the card itself, and let `assets` in {SETTINGS_FILE} keep a copy up to date"
            message = f"{path} is a copy of {original}, but not of the card as it is now"
            self.findings.append(Finding("stale", message, post.path, mention.line, fix))

    def check_inlined(self, post: FilledPost, document: Document) -> None:
        """A card whose source was pasted into the post. White space aside, it must be today's or the edition's."""
        for tag in document.tags:
            if tag.name != "svg" or not (original := named_original(SVG_SUFFIX, tag.source)):
                continue
            line = document.line(tag.start)
            self.copies[post.path].append(Shown(original, post.path, Mention("", line, "other")))
            original = self._originals.as_of(post, original)
            expected = self._originals.content(original) if self._originals.has(original) else None
            pasted = document.content[tag.start : tag.start + 2 * len(expected or b"")]
            is_current = expected and b"".join(pasted.split()).startswith(b"".join(expected.split()))
            if not is_current and (expected or self._originals.is_whole):
                message = f"the post holds the source of {original}, but not of the card as it is now"
                fix = "paste it again, or show the card as an image"
                self.findings.append(Finding("stale", message, post.path, line, fix))

    def _check_missing(self, post: FilledPost, placement: Placement, mention: Mention) -> None:
        """Reports an address among the cards that leads to no file. One from the root may be the site's own."""
        is_of_site = mention.address.startswith("/") and not placement.is_under_base_url(mention.address)
        if not self._originals.is_whole or post.filled.errors or is_of_site:
            return
        if mention.form == "other":
            self._check_bare_name(post, placement, mention)
            return
        path = placement.file_at(mention.address) or ""
        original = placement.original_of(path) or ""
        drawing = original.removesuffix(".png") + SVG_SUFFIX
        if original.endswith(".png") and self._originals.has(drawing):
            if placement.folder is not None:
                message = f"{original} exists only in an export, so the site would lack it"
                fix = f"show {posixpath.basename(drawing)} in its place"
                self.findings.append(Finding("stale", message, post.path, mention.line, fix))
        elif original == path and path.startswith(f"{CARDS}/"):
            message = f"no definition makes {path}, and there is no such file"
            self.findings.append(Finding("stale", message, post.path, mention.line, "correct the name, or take it out"))

    def _check_bare_name(self, post: FilledPost, placement: Placement, mention: Mention) -> None:
        """A build gives a card's name its address only in an image, and not in a shortcode or a block of HTML."""
        original = f"{CARDS}/{mention.address}"
        is_argument = re.search(rb"""[("']""" + re.escape(mention.address.encode()), post.filled.content)
        if is_argument and placement.folder is not None and original in self._originals.of_cards:
            message = f"{mention.address} leads to no file, and evicard cannot correct an address in this place"
            fix = f"write {placement.address(original)}, or make it a Markdown image with a blank line on either side"
            self.findings.append(Finding("stale", message, post.path, mention.line, fix))

    def _is_of_another_project(self, path: str) -> bool:
        """Whether the file is an original of a project in a subfolder, whose own `check` answers for it."""
        parts = path.split("/")
        for depth in range(1, len(parts) - 1):
            folder, below = "/".join(parts[:depth]), "/".join(parts[depth:])
            is_original = Placement("").original_of(below) is not None
            if is_original and any(self._root.exists(f"{folder}/{name}") for name in (SETTINGS_FILE, LOCK_FILE)):
                return True
        return False


def _by_file_name(png: str, outputs: set[str]) -> str | None:
    """An earlier release did not write into a PNG what it shows."""
    leaf = "/" + posixpath.basename(png).removesuffix(".png") + SVG_SUFFIX
    return min((name for name in outputs if name.endswith(leaf)), default=None)
