"""Decides where the links of a published post may lead. Of the other files of a project, only pictures go with it."""

import posixpath
import re
from collections.abc import Container, Mapping
from functools import cache, partial
from typing import Literal, NamedTuple

from evicard.base import limits
from evicard.base.files import Root
from evicard.base.findings import Finding
from evicard.base.outputs import SVG_SUFFIX, edition_of
from evicard.definitions.settings import Settings
from evicard.posts.addresses import addresses, file_name, split_address
from evicard.posts.document import Document
from evicard.posts.placement import Placement, placement_of
from evicard.posts.stored_files import StoredFiles
from evicard.privacy import Scanner

_MEDIA_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".avif": "image/avif",
    ".svg": "image/svg+xml",
}
# How a PNG, JPEG, GIF, WebP, AVIF or SVG file begins. Any of them will do for any extension, because a picture saved
# under another picture's extension is an ordinary file, and browsers show it.
_PICTURE_START = re.compile(rb"\x89PNG|\xff\xd8|GIF8|RIFF.{4}WEBP|.{4}ftyp|.*?<(?:\w+:)?svg[\s>]", re.DOTALL)


def picture_type(name: str) -> str | None:
    """Returns the media type for a picture's file name, or None for any other name."""
    return _MEDIA_TYPES.get(posixpath.splitext(name)[1].lower())


class Target(NamedTuple):
    """What an address in a post leads to."""

    kind: Literal["external", "published", "withheld"]
    """`external` is anything but a file of the project: a URL, a place in the post, a page of the author's site."""
    address: str
    """What the published post should link to. Empty for a file that is withheld."""
    name: str = ""
    """The file's name in the project."""
    reason: str = ""
    """Why the file is withheld."""


class LinkedPictures(NamedTuple):
    files: dict[str, bytes]
    """The pictures that may be published, by name, with the very bytes that were inspected."""
    findings: list[Finding]
    """The private values in those that may not."""


class _Inspection(NamedTuple):
    """The result of looking at a linked file: its content if it may be published, or else the reason."""

    content: bytes | None = None
    reason: str = ""
    findings: tuple[Finding, ...] = ()


class Links:
    def __init__(
        self, root: Root, published: Container[str], pinned: Container[str], scanner: Scanner, settings: Settings
    ) -> None:
        """`published` names the cards' files and the posts, and `pinned` the receipts."""
        self.root = root
        self._published = published
        self._pinned = pinned
        self._scanner = scanner
        self._placement = cache(partial(placement_of, settings))
        self.files = StoredFiles(root)
        self._inspections: dict[str, _Inspection] = {}

    def publishes(self, name: str) -> bool:
        return name in self._published

    def follow(self, post: str, address: str) -> Target:
        """Returns what `address` leads to from the post named `post`."""
        name, placement = file_name(post, address), self._placement(post)
        original = self.files.original_at(placement, placement.file_at(address) or "")
        if original and original != name and self.publishes(original):
            # An address under a URL keeps working. One of a copy leads to the original, which is what is exported.
            if name is not None and placement.folder is not None:
                address = Placement(post).address(original) + split_address(address)[1]
            return Target("published", address, original)
        if name is None:
            return Target("external", address)
        path, suffix = split_address(address)
        from_root = path.startswith("/")
        if self.publishes(name) or self._inspect(name).content is not None:
            if from_root:
                # An export may be served from any folder, so its links are relative.
                address = Placement(post).address(name) + suffix
            return Target("published", address, name)
        if from_root and not (name and self.root.exists(name)):
            return Target("external", address)
        if placement.base_url and placement.folder is None and not name.startswith("..") and self.root.exists(name):
            return Target("external", placement.address(name) + suffix)
        return Target("withheld", "", name, self._inspect(name).reason)

    def pictures_of(self, posts: Mapping[str, Document]) -> LinkedPictures:
        """Returns the project's pictures that these posts show or link to, apart from the cards."""
        names = [self.follow(post, address).name for post, one in posts.items() for address, _ in addresses(one)]
        pictures = LinkedPictures({}, [])
        for name in dict.fromkeys(names):
            if name and not self.publishes(name):
                inspection = self._inspect(name)
                pictures.findings.extend(inspection.findings)
                if inspection.content is not None:
                    pictures.files[name] = inspection.content
        return pictures

    def picture(self, name: str) -> bytes | None:
        """Returns the content of a picture that may be published."""
        return self._inspect(name).content

    def _inspect(self, name: str) -> _Inspection:
        """Reads each file only once, so that a change to it cannot come between its inspection and its copy."""
        if name not in self._inspections:
            try:
                self._inspections[name] = self._read_picture(name)
            except FileNotFoundError:
                self._inspections[name] = _Inspection(reason="it is missing")
            except OSError as error:
                self._inspections[name] = _Inspection(reason=str(error.strerror))
        return self._inspections[name]

    def _read_picture(self, name: str) -> _Inspection:
        # A symbolic link with a picture's name can lead to a receipt, so both of its ends are judged.
        for end in (name, self.root.target(name)):
            if edition_of(end.casefold()):
                return _Inspection(reason="it is no public file of its edition")
            if end in self._pinned or end.casefold().startswith("receipts/"):
                return _Inspection(reason="it is a receipt")
            if not picture_type(end):
                return _Inspection(reason="it is no picture, and no card or post of this export")
        content = self.root.read(name, limits.RECEIPT_BYTES)
        if not _PICTURE_START.match(content):
            return _Inspection(reason="it does not hold a picture")
        if name.lower().endswith(SVG_SUFFIX):
            private = self._scanner.text(content.decode(errors="replace"), name)
            if private:
                return _Inspection(reason="it holds a private value", findings=tuple(private))
        return _Inspection(content)
