"""Where a project is, and what a path on the command line means in it."""

import os
from collections.abc import Container
from pathlib import Path
from typing import TypeAlias

from evicard.base import limits
from evicard.base.files import Root, project_name, read_regular
from evicard.base.findings import UsageError
from evicard.definitions.loading import SETTINGS_FILE
from evicard.receipts.pins import LOCK_FILE

Where: TypeAlias = str | os.PathLike[str]


def find_root(start: Where = ".") -> Root:
    """The nearest folder upward with settings or pins, else `start` itself."""
    here = Path(start).resolve()
    if not here.is_dir():
        raise UsageError("usage", "there is no such folder", os.fspath(start))
    marked = (
        one for one in (here, *here.parents) if any(os.path.lexists(one / name) for name in (SETTINGS_FILE, LOCK_FILE))
    )
    return Root(next(marked, here))


def name_in(root: Root, start: Where, path: Where, known: Container[str] = ()) -> str:
    """The project name of `path`, as seen from `start` if that finds a file or a `known` name, else from the root.

    A name that the system finds in another letter case is returned as it is on disk, so that it holds on Linux too.
    """
    name = _name_as_typed(root, start, path, known)
    return root.spelling(name) if name not in known and root.exists(name) else name


def _name_as_typed(root: Root, start: Where, path: Where, known: Container[str]) -> str:
    given = os.fspath(path).replace("\\", "/")
    near = Path(start).resolve() / given
    if near.is_relative_to(root.path) and ".." not in near.parts:
        name = project_name(near.relative_to(root.path).as_posix())
        return name if name in known or root.exists(name) or Path(given).is_absolute() else project_name(given)
    return root.name_of(near)


def read_given(start: Where, path: Where, limit: int = limits.SOURCE_BYTES) -> bytes:
    """A file named on the command line, which need not be in a project."""
    try:
        return read_regular(Path(start) / path, limit)
    except OSError as error:
        raise UsageError("unreadable", f"cannot read the file: {error.strerror}", os.fspath(path)) from None
