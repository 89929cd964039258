"""Finds files on the disk, for a tree with no git and for the inputs that an author names."""

import os
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cache

from evicard.base.files import read_regular
from evicard.receipts.capture.inputs.ignore_file import IgnoreFile

_INSTALLED_FOLDERS = (".git", "node_modules")
_TOOL_FOLDER_SIGNS = ("pyvenv.cfg", "CACHEDIR.TAG", "conda-meta")


class Walker:
    """Paths are relative to `top` and spelt as on disk, and that of a folder ends in a slash. No link is followed."""

    def __init__(self, top: str) -> None:
        self._top = top
        self._rules_for: Callable[[str], list[tuple[int, IgnoreFile]]] = cache(self._find_rules)
        self.is_ignored: Callable[[str], bool] = cache(self._is_ignored)
        """Whether the `.gitignore` files leave out a file or a folder."""
        self.is_installed: Callable[[str], bool] = cache(self._is_installed)
        """Whether a folder is, or lies in, one that tools fill: an environment, a cache, or installed packages."""

    def below(self, folder: str, *, ignored_too: bool) -> Iterator[str]:
        for path in self._children(folder):
            if not ignored_too and self.is_ignored(path):
                continue
            if not path.endswith("/"):
                yield path
            elif not self._is_tool_folder(path):
                yield from self.below(path, ignored_too=ignored_too)

    def matching(self, folder: str, parts: Sequence[str]) -> Iterator[str]:
        """The files that the parts of a glob name, and all that is in the folders that they name."""
        if not parts or list(parts) == ["**"]:
            yield from self.below(folder, ignored_too=True)
            return
        first, *rest = parts
        if first == "**":
            yield from self.matching(folder, rest)
        for path in self._children(folder):
            leaf = unicodedata.normalize("NFC", path[len(folder) :].removesuffix("/"))
            is_folder = path.endswith("/")
            if is_folder and leaf != first and self._is_tool_folder(path):
                continue
            if first == "**":
                yield from self.matching(path, parts) if is_folder else ()
            elif leaf == first or fnmatchcase(leaf, first):
                if is_folder:
                    yield from self.matching(path, rest)
                elif not rest:
                    yield path

    def _children(self, folder: str) -> list[str]:
        with suppress(OSError), os.scandir(self._top + folder) as found:
            return [folder + one.name + ("/" if one.is_dir(follow_symlinks=False) else "") for one in found]
        return []

    def _is_tool_folder(self, folder: str) -> bool:
        if folder[len(_parent(folder)) : -1] in _INSTALLED_FOLDERS:
            return True
        return any(os.path.lexists(self._top + folder + sign) for sign in _TOOL_FOLDER_SIGNS)

    def _is_installed(self, folder: str) -> bool:
        return bool(folder) and (self.is_installed(_parent(folder)) or self._is_tool_folder(folder))

    def _is_ignored(self, path: str) -> bool:
        folder = _parent(path)
        if folder and self.is_ignored(folder):
            return True
        for start, rules in self._rules_for(folder):
            if (verdict := rules.ignores(path[start:])) is not None:
                return verdict
        return False

    def _find_rules(self, folder: str) -> list[tuple[int, IgnoreFile]]:
        """The rules that apply in a folder, the nearest first, each with the length of its own folder's path."""
        inherited = self._rules_for(_parent(folder)) if folder else []
        try:
            lines = read_regular(f"{self._top}{folder}.gitignore").decode("utf-8-sig", "replace").splitlines()
        except OSError:
            return inherited
        return [(len(folder), IgnoreFile(lines)), *inherited]


def _parent(path: str) -> str:
    return path[: path.rfind("/", 0, -1) + 1]
