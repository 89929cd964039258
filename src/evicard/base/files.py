"""Reading that stays inside the project, takes regular files only, and never waits on a pipe."""

import errno
import os
import re
import stat
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from evicard.base import limits
from evicard.base.findings import UsageError

_READ = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
_NO_LINK = getattr(os, "O_NOFOLLOW", 0)
_DIGITS = re.compile(r"([0-9]+)")


class RefusedFileError(OSError):
    """A path that exists but may not be read or written."""

    def __init__(self, reason: str) -> None:
        super().__init__(None, reason)


def read_regular(path: str | Path, limit: int = limits.SOURCE_BYTES, flags: int = 0) -> bytes:
    """The bytes of a regular file. The open descriptor is what is checked, so the path cannot be swapped."""
    descriptor = os.open(path, _READ | flags)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise RefusedFileError("it is not a regular file")
        if status.st_size > limit:
            raise RefusedFileError(f"its {status.st_size:,} bytes are past the limit of {limit // 2**20} MiB")
        data = os.read(descriptor, status.st_size + 1)
        while len(data) < status.st_size and (more := os.read(descriptor, status.st_size - len(data))):
            data += more
        return data
    finally:
        os.close(descriptor)


def natural_sort_key(path: str) -> str:
    """A sort key that puts 9 before 10."""
    parts = _DIGITS.split(path)
    for at in range(1, len(parts), 2):
        parts[at] = parts[at].zfill(40)
    return "\1".join(parts) + "\0" + path


def project_name(path: str) -> str:
    """The one spelling of a path in a project: forward slashes, composed Hangul, no `./`."""
    parts = unicodedata.normalize("NFC", path).replace("\\", "/").split("/")
    return "/" * path.startswith("/") + "/".join(part for part in parts if part not in ("", "."))


class Root:
    """A project's folder. Its methods take project names, and refuse those that lead outside it."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).resolve()
        self._folders: dict[str, str] = {}
        self._spellings: dict[str, dict[str, str]] = {}

    def name_of(self, path: str | Path) -> str:
        """The project name of a path given on the command line."""
        absolute = Path(os.path.abspath(path))
        located = absolute.parent.resolve() / absolute.name
        for candidate in (absolute, located, absolute.resolve()):
            if candidate.is_relative_to(self.path):
                return project_name(candidate.relative_to(self.path).as_posix())
        raise UsageError("path", "the path is outside the project", str(path), fix="copy the file into the project")

    def locate(self, name: str) -> str:
        """Where `name` is on disk. Its folder is inside the project; the last part may still be a link."""
        folder, _, leaf = name.rpartition("/")
        if leaf == ".." or "\0" in name or name.startswith("/") or ":" in name[1:2]:
            raise RefusedFileError("it leads outside the project")
        if folder not in self._folders:
            path = self.locate(folder) if folder else str(self.path)
            # What lies above it is known to be real, so only a link here (or a junction) can lead elsewhere.
            resolved = self._inside(path) if os.name == "nt" or os.path.islink(path) else path
            self._folders[folder] = os.path.join(resolved, "")
        parent = self._folders[folder]
        return parent + (leaf if leaf.isascii() else self._spelling(parent, leaf))

    def read(self, name: str, limit: int = limits.SOURCE_BYTES, *, follow: bool = True) -> bytes:
        """A link is followed only if it stays in the project, and without `follow` not at all."""
        path = self.locate(name)
        try:
            if _NO_LINK or not os.path.islink(path):
                return read_regular(path, limit, _NO_LINK)
        except OSError as error:
            if error.errno not in (errno.ELOOP, errno.EMLINK):
                raise
        if not follow:
            raise RefusedFileError("it is a link")
        return read_regular(self._inside(path), limit)

    def read_text(self, name: str) -> str:
        """A file that the user wrote for evicard: a definition, a template or a schema."""
        try:
            return self.read(name).decode("utf-8-sig")
        except OSError as error:
            raise UsageError("unreadable", f"cannot read the file: {error.strerror}", name) from None
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise UsageError("unreadable", "the file is not UTF-8", name, line, "save it as UTF-8") from None

    def target(self, name: str) -> str:
        """The name of the file that `name` is, or links to."""
        return project_name(Path(self._inside(self.locate(name))).relative_to(self.path).as_posix())

    def exists(self, name: str) -> bool:
        try:
            return os.path.lexists(self.locate(name))
        except OSError:
            return True

    def entries(self, folder: str) -> dict[str, bool]:
        """The names in a folder, dotfiles aside, and whether each is a real folder."""
        try:
            with os.scandir(self.locate(folder + "/" if folder else "")) as found:
                return {
                    unicodedata.normalize("NFC", entry.name): entry.is_dir(follow_symlinks=False)
                    for entry in found
                    if entry.name[0] != "."
                }
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except OSError as error:
            raise UsageError("path", f"cannot list the folder: {error.strerror}", folder) from None

    def walk(self, folder: str) -> Iterator[str]:
        """Everything below a folder that is not itself a folder. Links are listed, not followed."""
        for leaf, is_folder in self.entries(folder).items():
            name = f"{folder}/{leaf}" if folder else leaf
            if is_folder:
                yield from self.walk(name)
            else:
                yield name

    def _inside(self, path: str | Path) -> str:
        real = os.path.realpath(path)
        if not Path(real).is_relative_to(self.path):
            raise RefusedFileError("it leads outside the project")
        return real

    def _spelling(self, parent: str, leaf: str) -> str:
        """A Mac may store Hangul decomposed, and the name keeps that form when it is copied elsewhere."""
        if parent not in self._spellings:
            listed = sorted(os.listdir(parent)) if os.path.isdir(parent) else []
            self._spellings[parent] = {unicodedata.normalize("NFC", name): name for name in listed}
        return self._spellings[parent].get(leaf, leaf)
