"""Notices a change to whatever a run has read, so that no list of watched files can fall behind the pipeline."""

import os
from pathlib import Path

from evicard.base import limits
from evicard.base.files import Root
from evicard.base.findings import UsageError


def _stamp(path: str) -> tuple[int, ...] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


class WatchedRoot(Root):
    """Remembers each file as it was just before it was first read, even a missing one, and each folder's names."""

    def __init__(self, path: str | Path) -> None:
        super().__init__(path)
        self._stamps: dict[str, tuple[int, ...] | None] = {}
        self._listings: dict[str, dict[str, bool] | None] = {}

    def read(self, name: str, limit: int = limits.SOURCE_BYTES, *, follow: bool = True) -> bytes:
        if (path := self.locate(name)) not in self._stamps:
            self._stamps[path] = _stamp(path)
        return super().read(name, limit, follow=follow)

    def entries(self, folder: str) -> dict[str, bool]:
        found = None
        try:
            return (found := super().entries(folder))
        finally:
            self._listings.setdefault(folder, found)

    def changed(self) -> bool:
        if any(_stamp(path) != stamp for path, stamp in self._stamps.items()):
            return True
        fresh = Root(self.path)
        return any(_listing(fresh, folder) != names for folder, names in self._listings.items())


def _listing(root: Root, folder: str) -> dict[str, bool] | None:
    try:
        return root.entries(folder)
    except UsageError:
        return None
