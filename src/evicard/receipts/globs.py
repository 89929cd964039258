"""Globs over what is pinned and what is on disk, so that a receipt that vanished or appeared is noticed."""

import re
from collections.abc import Callable, Iterable, Iterator
from fnmatch import translate
from functools import cache, cached_property

from evicard.base.files import Root, natural_sort_key
from evicard.base.outputs import edition_of

_WILD = re.compile(r"[*?[]")


def is_glob(pattern: str) -> bool:
    return _WILD.search(pattern) is not None


def literal(path: str) -> str:
    """`path` as a glob that matches only itself."""
    return _WILD.sub(r"[\g<0>]", path)


@cache
def _matcher(part: str) -> Callable[[str], object]:
    """A test for one part of a path. A wildcard ignores case, so that `*.json` does not silently miss `3.JSON`."""
    return re.compile(translate(part), re.IGNORECASE if is_glob(part) else 0).match


class Tree:
    """The files on disk under `root`, together with the `pinned` paths, which need not exist."""

    def __init__(self, root: Root | None, pinned: Iterable[str] = ()) -> None:
        self._root, self._pinned = root, pinned

    @cached_property
    def _folders(self) -> dict[str, dict[str, bool]]:
        """For each folder that holds a pinned path, its entries, and whether each is a folder."""
        folders: dict[str, dict[str, bool]] = {}
        for path in self._pinned:
            is_folder = False
            while path:
                path, _, leaf = path.rpartition("/")
                seen = path in folders
                folders.setdefault(path, {})[leaf] = is_folder
                if seen:  # Its parents are listed already.
                    break
                is_folder = True
        return folders

    def match(self, pattern: str, *, folders: bool = False) -> dict[str, bool]:
        """The matching paths in natural order, each with whether it is a folder. Dotfiles never match."""
        found = {name: is_folder for name, is_folder in self._match("", pattern.split("/")) if folders or not is_folder}
        return {name: found[name] for name in sorted(found, key=natural_sort_key)}

    def children(self, folder: str) -> dict[str, bool]:
        """The pins overrule the disk, so that a link in place of a pinned folder cannot hide its receipts."""
        return (self._root.entries(folder) if self._root else {}) | self._folders.get(folder, {})

    def _match(self, folder: str, parts: list[str]) -> Iterator[tuple[str, bool]]:
        part, *rest = parts
        prefix = folder + "/" if folder else ""
        if rest and not is_glob(part):
            yield from self._match(prefix + part, rest)
            return
        if part == "**":
            # It stands for no folder at all, or for any folder followed by `**` again.
            yield from self._match(folder, rest or ["*"])
            rest = parts
        fits = _matcher(part)
        for leaf, is_folder in self.children(folder).items():
            if is_folder and edition_of(prefix + leaf):
                continue  # An edition's copies of receipts and cards are not the project's own.
            if leaf[0] != "." and (leaf == part or fits(leaf)):
                if not rest:
                    yield prefix + leaf, is_folder
                elif is_folder:
                    yield from self._match(prefix + leaf, rest)
