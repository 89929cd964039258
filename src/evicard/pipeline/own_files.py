"""Lists the files that a project's authors keep in it, and not its dependencies, exports or inner projects."""

import os
import posixpath
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from evicard.base import git
from evicard.base.files import Root, natural_sort_key, project_name
from evicard.base.outputs import EDITIONS, EXPORT_MANIFEST
from evicard.definitions.loading import SETTINGS_FILE

_NOT_WRITTEN_HERE = (EDITIONS, "receipts", "templates")
_DEPENDENCIES = ("node_modules", "site-packages", "__pycache__")
SITE_OUTPUTS = ("_site", "_build", "site", "public", "build", "dist", "target", "htmlcov")
"""HTML in a folder of one of these names is taken to be generated, unless git tracks it."""
_OWN_FOLDER_MARKS = (SETTINGS_FILE, "evicard.lock", EXPORT_MANIFEST, "pyvenv.cfg")
"""A folder that holds one of these is another project, an export or a virtual environment."""


def own_files(root: Root, suffixes: tuple[str, ...]) -> list[str]:
    """Those with one of the `suffixes`, less what git ignores."""

    @cache
    def is_own(folder: str) -> bool:
        if not folder:
            return True
        if folder in _NOT_WRITTEN_HERE or posixpath.basename(folder) in _DEPENDENCIES:
            return False
        marks = (os.path.join(root.path, folder, mark) for mark in _OWN_FOLDER_MARKS)
        return is_own(posixpath.dirname(folder)) and not any(map(os.path.lexists, marks))

    def walk(folder: str) -> Iterator[str]:
        with suppress(OSError), os.scandir(os.path.join(root.path, folder)) as entries:
            for entry in entries:
                name = posixpath.join(folder, entry.name)
                if not entry.is_dir(follow_symlinks=False):
                    if not _is_built_page(name):
                        yield name
                elif not entry.name.startswith(".") and is_own(name):
                    yield from walk(name)

    listed = git.ask(root, "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
    # Git lists nothing of a project that lies in an ignored folder.
    names = _names_in(os.fsdecode(listed)) if listed else walk("")
    found = {name for name in names if name.lower().endswith(suffixes) and is_own(posixpath.dirname(name))}
    return sorted(map(project_name, found), key=natural_sort_key)


def _names_in(listing: str) -> Iterator[str]:
    """Git puts `?` before a file that it does not track."""
    for status, _, name in (entry.partition(" ") for entry in listing.split("\0")):
        if status != "?" or not _is_built_page(name):
            yield name


def _is_built_page(name: str) -> bool:
    return name.endswith(".html") and not set(name.split("/")).isdisjoint(SITE_OUTPUTS)
