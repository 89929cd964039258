"""Where a post finds the public files of cards and editions, and by which addresses: its `assets` and `base_url`."""

import posixpath
from typing import Final
from urllib.parse import quote, unquote

from msgspec import Struct

from evicard.base.files import project_name
from evicard.base.findings import UsageError, excerpt
from evicard.base.outputs import CARDS, SOURCE_FOLDERS, edition_of
from evicard.definitions.loading import SETTINGS_FILE
from evicard.definitions.settings import Post, Settings
from evicard.evidence.languages import entries_of_post
from evicard.posts.addresses import file_name, split_address

BESIDE: Final = "beside"


class Placement(Struct, frozen=True):
    """An *original* is a file in `cards/` or in an edition. Its *location* is the original itself, or its copy."""

    post: str
    folder: str | None = None
    """The folder of the copies, which is empty for the project's root. None if the post shows the originals."""
    base_url: str | None = None
    """The URL of `folder`, or without one, of the project's root."""

    def location(self, original: str) -> str:
        if self.folder is None:
            return original
        return posixpath.join(self.folder, original.removeprefix(f"{CARDS}/"))

    def address(self, original: str) -> str:
        """What the post writes in order to show or link to `original`."""
        location = self.location(original)
        if self.base_url:
            return self._base() + quote(location.removeprefix(self._prefix()))
        return quote(posixpath.relpath(f"/{location}", "/" + posixpath.dirname(self.post)))

    def is_under_base_url(self, address: str) -> bool:
        return bool(self.base_url) and unquote(address).startswith(unquote(self._base()))

    def file_at(self, address: str) -> str | None:
        """The name in the project that `address` would have. None for another site's URL, or a place in the post."""
        if not self.is_under_base_url(address):
            return file_name(self.post, address)
        below = unquote(split_address(address)[0]).removeprefix(unquote(self._base()))
        return project_name(posixpath.normpath(self._prefix() + below))

    def original_of(self, path: str) -> str | None:
        """The original whose location `path` is. Whether there is such a card is not known here."""
        if path.startswith(f"{CARDS}/") or edition_of(path):
            return path
        if self.folder is None or not path.startswith(self._prefix()) or path.startswith("../"):
            return None
        below = path.removeprefix(self._prefix())
        return below if edition_of(below) else f"{CARDS}/{below}"

    def original_at(self, address: str) -> str | None:
        path = self.file_at(address)
        return self.original_of(path) if path else None

    def _prefix(self) -> str:
        return f"{self.folder}/" if self.folder else ""

    def _base(self) -> str:
        return quote((self.base_url or "").rstrip("/"), safe="%/:@?=&+,;!#[]~") + "/"


def placement_of(settings: Settings, path: str) -> Placement:
    """Where several entries of `posts` name the file, the last that has `assets` or `base_url` decides both."""
    for entry in entries_of_post(settings, path):
        if entry.assets == BESIDE and path.partition("/")[0].casefold() in SOURCE_FOLDERS:
            break  # Such as `cards/README.md` under `**/*.md`. No copy may lie there, so it shows the originals.
        if entry.assets is not None:
            return Placement(path, _folder(entry, path), entry.base_url)
        if entry.base_url is not None:
            return Placement(path, None, entry.base_url)
    return Placement(path, None, settings.base_url)


def _folder(entry: Post, post: str) -> str:
    given = project_name(entry.assets or "")
    folder = posixpath.dirname(post) if given == BESIDE else project_name(posixpath.normpath(given))
    first = folder.partition("/")[0]
    if folder.startswith("/") or first == ".." or ":" in first:
        why = "lies outside the project"
    elif first.casefold() in SOURCE_FOLDERS:
        why = f"would put copies into {first}/"
    else:
        return folder
    fix = f'write "{BESIDE}", or a folder from the project\'s root, such as "assets/cards"; its URL is `base_url`'
    raise UsageError("settings", f"`assets` is {excerpt(given)}, which {why}", SETTINGS_FILE, fix=fix)
