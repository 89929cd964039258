"""Notices when a project changes. It watches whatever was read, so there is no list of files to keep up to date."""

import os
from pathlib import Path

from evicard.base import limits
from evicard.base.files import Root
from evicard.base.findings import UsageError


def _file_state(path: str) -> tuple[int, ...] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


class WatchedRoot(Root):
    """A `Root` that records the state of each file that is read, even a missing one, and of each folder listed."""

    def __init__(self, path: str | Path) -> None:
        super().__init__(path)
        self._file_states: dict[str, tuple[int, ...] | None] = {}
        self._listings: dict[str, dict[str, bool] | None] = {}

    def read(self, name: str, limit: int = limits.SOURCE_BYTES, *, follow: bool = True) -> bytes:
        path = self.locate(name)
        # Recorded before the read, so that a save in the middle of it counts as a change.
        if path not in self._file_states:
            self._file_states[path] = _file_state(path)
        return super().read(name, limit, follow=follow)

    def entries(self, folder: str) -> dict[str, bool]:
        names = None
        try:
            names = super().entries(folder)
        finally:
            # A folder that cannot be listed is recorded too, so that mending it counts as a change.
            self._listings.setdefault(folder, names)
        return names

    def changed(self) -> bool:
        if any(_file_state(path) != state for path, state in self._file_states.items()):
            return True
        fresh = Root(self.path)
        return any(_listing(fresh, folder) != names for folder, names in self._listings.items())


def _listing(root: Root, folder: str) -> dict[str, bool] | None:
    try:
        return root.entries(folder)
    except UsageError:
        return None
