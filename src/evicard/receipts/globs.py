"""Globs over what is pinned and what is on disk, so that a receipt that vanished or appeared is noticed."""

import re
from collections.abc import Callable, Iterable, Iterator
from fnmatch import translate
from functools import cache, cached_property

from evicard.base.files import Root, natural_sort_key

_WILD = re.compile(r"[*?[]")


def is_glob(pattern: str) -> bool:
    return _WILD.search(pattern) is not None


def literal(path: str) -> str:
    """`path` as a glob that matches only itself."""
    return _WILD.sub(r"[\g<0>]", path)


@cache
def _matcher(part: str) -> Callable[[str], object]:
    """An attempt saved as .JSON is still an attempt, and leaving it out would change a count."""
    return re.compile(translate(part), re.IGNORECASE if is_glob(part) else 0).match


class Tree:
    def __init__(self, root: Root | None, pinned: Iterable[str] = ()) -> None:
        self._root, self._pinned = root, pinned

    @cached_property
    def _folders(self) -> dict[str, dict[str, bool]]:
        folders: dict[str, dict[str, bool]] = {}
        for path in self._pinned:
            is_folder = False
            while path:
                path, _, leaf = path.rpartition("/")
                seen = path in folders
                folders.setdefault(path, {})[leaf] = is_folder
                if seen:
                    break
                is_folder = True
        return folders

    def match(self, pattern: str, *, folders: bool = False) -> dict[str, bool]:
        """The matching files, and folders if asked, in natural order, and which are folders. Dotfiles never match."""
        found = {name: is_folder for name, is_folder in self._match("", pattern.split("/")) if folders or not is_folder}
        return {name: found[name] for name in sorted(found, key=natural_sort_key)}

    def _children(self, folder: str) -> dict[str, bool]:
        """A pin decides what is a folder: a link put in its place must not take its receipts out of a list."""
        return (self._root.entries(folder) if self._root else {}) | self._folders.get(folder, {})

    def _match(self, folder: str, parts: list[str]) -> Iterator[tuple[str, bool]]:
        part, rest, prefix = parts[0], parts[1:], folder + "/" if folder else ""
        if rest and not is_glob(part):
            yield from self._match(prefix + part, rest)
            return
        if part == "**":
            yield from self._match(folder, rest or ["*"])
            rest = parts
        fits = _matcher(part)
        for leaf, is_folder in self._children(folder).items():
            if leaf[0] != "." and (leaf == part or fits(leaf)):
                if not rest:
                    yield prefix + leaf, is_folder
                elif is_folder:
                    yield from self._match(prefix + leaf, rest)
