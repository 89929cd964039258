"""The files around a project as they are now, with or without git. An instance remembers what it has read."""

import os
import posixpath
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path

from evicard.base import git
from evicard.base.files import Root
from evicard.receipts.capture.inputs.contents import content_ids
from evicard.receipts.capture.inputs.state import ID_DIGITS, Entry
from evicard.receipts.capture.inputs.walking import Walker


class WorkTree:
    """Everything below `top`, which is the project's folder or one above it. Names are relative to the project."""

    def __init__(self, project: Root, top: Path, *, use_git: bool = True, digits: int = git.SHA1_DIGITS) -> None:
        """`digits` is the length of the repository's object names, where git is not there to tell."""
        self.project, self.top = project, Root(top)
        self.prefix = unicodedata.normalize("NFC", "/".join(project.path.relative_to(top).parts))
        """The project's folder, as seen from `top`."""
        self._base = os.path.join(top, "")
        self._paths: dict[str, str] = {}
        """For each name that was listed, its path from `top` as it is on disk."""
        self._folder_name = cache(self._name_of_folder)
        self.name = cache(self._name)  # The index and a commit list the same paths.
        self._ids: dict[str, str | None] = {}
        self.walker = Walker(self._base)
        index = git.index(self.top) if use_git else None
        self.has_git = index is not None
        self.tracked = {self.name(entry.path): entry for entry in index or ()}
        self._digits = len(index[0].object_id) if index else digits

    def _name(self, path: str) -> str:
        """The name of a path from `top`: the same on every system, and fit for JSON."""
        folder, _, leaf = path.rpartition("/")
        name = self._folder_name(folder) + leaf
        if not name.isascii():
            name = unicodedata.normalize("NFC", os.fsencode(name).decode(errors="backslashreplace"))
        self._paths.setdefault(name, path)
        return name

    def _name_of_folder(self, folder: str) -> str:
        relative = posixpath.relpath(f"/{unicodedata.normalize('NFC', folder)}", f"/{self.prefix}")
        return "" if relative == "." else f"{relative}/"

    def from_top(self, name: str) -> str | None:
        """The path that a name stands for, once its links are followed. None if that leads out of the tree."""
        try:
            real = Path(os.path.realpath(self.project.path / name))
        except ValueError:
            return None
        return "/".join(real.relative_to(self.top.path).parts) if real.is_relative_to(self.top.path) else None

    def path(self, name: str) -> str:
        """Where a file is on disk. It is empty for a name that leads out of the tree."""
        if name in self._paths:
            return self._base + self._paths[name]
        path = posixpath.normpath(posixpath.join(self.prefix, name))
        try:
            return "" if path.startswith("../") else self.top.locate(path)
        except OSError:
            return ""

    @property
    def tracks_project(self) -> bool:
        return any(not name.startswith("../") for name in self.tracked)

    @cached_property
    def untracked(self) -> set[str]:
        """The files that are neither tracked nor ignored. With no git, that is all that are not ignored."""
        if not self.has_git:
            return set(map(self.name, self.walker.below("", ignored_too=False)))
        paths = git.untracked(self.top)
        return {self.name(path) for path in paths if not self.walker.is_installed(path[: path.rfind("/") + 1])}

    def committed(self, commit: str) -> dict[str, Entry] | None:
        """The files of a commit. None if this clone lacks it."""
        files = git.files_of(self.top, commit) if self.has_git else None
        if files is None:
            return None
        return {self.name(path): Entry(blob[:ID_DIGITS], mode == git.EXECUTABLE) for path, mode, blob in files}

    def tracked_since(self, commit: str | None) -> set[str]:
        """The files that the commits after `commit` have added, as far as this clone's history goes."""
        return set(map(self.name, git.added_since(self.top, commit))) if self.has_git else set()

    def ids(self, name: str) -> Iterator[str]:
        """Each id that the file's content can have, the cheapest first. There is none if the file is not there."""
        path, entry = self.path(name), self.tracked.get(name)
        if entry and entry.mode == git.SUBMODULE:
            yield _submodule_id(path, entry.object_id)
            return
        if entry and entry.describes(path):
            yield entry.object_id[:ID_DIGITS]
        for content_id in content_ids(path, self._digits):
            yield content_id[:ID_DIGITS]

    def id(self, name: str) -> str | None:
        """The id to record: git's own where that is still true, since every clone has the same."""
        if name not in self._ids:
            ids = self.ids(name)
            found = next(ids, None)
            if (entry := self.tracked.get(name)) and found != (staged := entry.object_id[:ID_DIGITS]) and staged in ids:
                found = staged
            self._ids[name] = found
        return self._ids[name]

    def entries(self, names: Iterable[str]) -> dict[str, Entry]:
        """Those of the files that are there."""
        return {name: Entry(found, self._is_executable(name)) for name in names if (found := self.id(name))}

    def holds(self, name: str, entry: Entry) -> bool:
        """Whether the file is as it was recorded.

        Only git's record of a mode is the same on every system, and only losing the right to run can break a run.
        """
        if entry.executable and name in self.tracked and self.tracked[name].mode == git.REGULAR:
            return False
        return self.id(name) == entry.id or entry.id in self.ids(name)

    def _is_executable(self, name: str) -> bool:
        return (
            name in self.tracked and self.tracked[name].mode == git.EXECUTABLE and os.access(self.path(name), os.X_OK)
        )


def _submodule_id(path: str, recorded: str) -> str:
    """The commit that a submodule is at, mixed with any edits in it. One that was not fetched is as git records it."""
    if os.path.islink(path) or not os.path.lexists(os.path.join(path, ".git")):
        return recorded[:ID_DIGITS]
    inner = Root(path)
    commit = git.head(inner) or recorded
    tree = WorkTree(inner, inner.path)
    files = tree.committed(commit) or {}
    edited = [
        name for name in sorted({*files, *tree.tracked}) if name not in files or not tree.holds(name, files[name])
    ]
    if not edited:
        return commit[:ID_DIGITS]
    return sha256(repr([commit, *((name, tree.id(name)) for name in edited)]).encode()).hexdigest()[:ID_DIGITS]
