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

# Without O_NONBLOCK, opening a named pipe would wait for a writer.
_READ_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
_NO_LINK = getattr(os, "O_NOFOLLOW", 0)
_DIGITS = re.compile(r"([0-9]+)")


class RefusedFileError(OSError):
    """A path that exists but may not be read or written."""

    def __init__(self, reason: str) -> None:
        super().__init__(None, reason)


def read_regular(path: str | Path, limit: int = limits.SOURCE_BYTES, flags: int = 0) -> bytes:
    """The bytes of a regular file. The open descriptor is what is checked, so the path cannot be swapped."""
    descriptor = os.open(path, _READ_FLAGS | flags)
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
    parts = _DIGITS.split(path)  # Every second part is a number.
    for at in range(1, len(parts), 2):
        parts[at] = parts[at].zfill(40)
    # The separators sort before any real character. The path itself breaks the tie between `01` and `1`.
    return "\1".join(parts) + "\0" + path


def project_name(path: str) -> str:
    """The one spelling of a path in a project: forward slashes, composed Hangul, no `./`."""
    parts = unicodedata.normalize("NFC", path).replace("\\", "/").split("/")
    name = "/".join(part for part in parts if part not in ("", "."))
    # An absolute path stays one, so that it is refused later and not taken for a file of the project.
    return f"/{name}" if path.startswith("/") else name


class Root:
    """A project's folder. Its methods refuse what leads outside it.

    They take project names: paths relative to this folder, spelt as `project_name` spells them.
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).resolve()
        self._real_folders: dict[str, str] = {}
        self._names_on_disk: dict[str, dict[str, str]] = {}

    def name_of(self, path: str | Path) -> str:
        """The project name of a path given on the command line."""
        absolute = Path(os.path.abspath(path))
        located = absolute.parent.resolve() / absolute.name
        # Links are resolved only as far as is needed, so that a link inside the project keeps its own name.
        for candidate in (absolute, located, absolute.resolve()):
            if candidate.is_relative_to(self.path):
                return project_name(candidate.relative_to(self.path).as_posix())
        raise UsageError("path", "the path is outside the project", str(path), fix="copy the file into the project")

    def locate(self, name: str) -> str:
        """Where `name` is on disk. Its folder is inside the project; the last part may still be a link."""
        folder, _, leaf = name.rpartition("/")
        has_drive = name[1:2] == ":"
        if leaf == ".." or "\0" in name or name.startswith("/") or has_drive:
            raise RefusedFileError("it leads outside the project")
        if folder not in self._real_folders:
            path = self.locate(folder) if folder else str(self.path)
            # What lies above it is known to be real, so only a link here (or a junction) can lead elsewhere.
            resolved = self._resolve_inside(path) if os.name == "nt" or os.path.islink(path) else path
            self._real_folders[folder] = os.path.join(resolved, "")
        parent = self._real_folders[folder]
        return parent + (leaf if leaf.isascii() else self._name_on_disk(parent, leaf))

    def read(self, name: str, limit: int = limits.SOURCE_BYTES, *, follow: bool = True) -> bytes:
        """The file's bytes. A link is followed only if it stays in the project, and without `follow` not at all."""
        path = self.locate(name)
        try:
            if _NO_LINK or not os.path.islink(path):
                return read_regular(path, limit, _NO_LINK)
        except OSError as error:
            if error.errno not in (errno.ELOOP, errno.EMLINK):  # How O_NOFOLLOW reports a link.
                raise
        if not follow:
            raise RefusedFileError("it is a link")
        return read_regular(self._resolve_inside(path), limit)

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
        return project_name(Path(self._resolve_inside(self.locate(name))).relative_to(self.path).as_posix())

    def exists(self, name: str) -> bool:
        """Whether the name is taken. One that is refused counts as taken, so that reading it reports the reason."""
        try:
            return os.path.lexists(self.locate(name))
        except OSError:
            return True

    def spelling(self, name: str) -> str:
        """`name` in the letter case that it has on disk. Windows and macOS open it in any, and Linux only in that."""
        spelt = ""
        for part in name.split("/"):
            try:
                listed = self._listing(self.locate(spelt))
            except OSError:
                return name
            alike = [part] if part in listed else [leaf for leaf in listed if leaf.casefold() == part.casefold()]
            if len(alike) != 1:
                return name
            spelt += alike[0] + "/"
        return spelt.removesuffix("/")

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

    def _resolve_inside(self, path: str | Path) -> str:
        real = os.path.realpath(path)
        if not Path(real).is_relative_to(self.path):
            raise RefusedFileError("it leads outside the project")
        return real

    def _name_on_disk(self, parent: str, leaf: str) -> str:
        """How `leaf` is spelt on disk. A Mac may store Hangul decomposed, and a copy elsewhere keeps that form."""
        return self._listing(parent).get(leaf, leaf)

    def _listing(self, parent: str) -> dict[str, str]:
        """The names in a folder as they are on disk, by their composed form."""
        if parent not in self._names_on_disk:
            listed = sorted(os.listdir(parent)) if os.path.isdir(parent) else []
            self._names_on_disk[parent] = {unicodedata.normalize("NFC", name): name for name in listed}
        return self._names_on_disk[parent]
