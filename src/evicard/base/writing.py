"""All-or-nothing writing. Files are staged beside the project, and moved into place only once all of them exist.

A process that is killed leaves each file wholly old or wholly new, and the next writer clears its stage away.
"""

import os
import shutil
import stat
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

from evicard.base.files import RefusedFileError, Root
from evicard.base.findings import UsageError

STAGE = ".evicard-stage"
GUARD = ".evicard-writing"
_CREATE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)


def cannot_write(name: str, error: OSError) -> UsageError:
    return UsageError("write", f"cannot write: {error.strerror or error}; nothing was changed", name)


class Stage:
    """Files waiting to be written. Worker processes may `put` into one stage side by side."""

    def __init__(self, root: Root) -> None:
        self._root = root
        self._path = os.path.join(root.path, STAGE)
        self._folders: set[str] = set()

    def put(self, name: str, content: bytes, *, durable: bool = False) -> None:
        """`durable` waits for the disk, for what cannot be built again: pins, receipts and posts."""
        path = f"{self._path}/new/{name}"
        try:
            if (folder := name.rpartition("/")[0]) not in self._folders:
                self._root.locate(name)
                os.makedirs(os.path.dirname(path), exist_ok=True)
                self._folders.add(folder)
            descriptor = os.open(path, _CREATE, 0o666)
            try:
                done = os.write(descriptor, content)
                while done < len(content):
                    done += os.write(descriptor, memoryview(content)[done:])
                if durable:
                    os.fsync(descriptor)
            finally:
                os.close(descriptor)
        except OSError as error:
            raise cannot_write(name, error) from None

    def commit(
        self, removed: Sequence[str] = (), *, last: Sequence[str] = (), expecting: Mapping[str, bytes] | None = None
    ) -> None:
        """Moves everything into place, the names in `last` after the rest. On an error, puts back what was there.

        A file in `expecting` is replaced only if it still holds those bytes, since its author may be editing it.
        """
        undo: list[tuple[str | None, str]] = []
        name = ""
        try:
            for name in sorted(self._moves(""), key=lambda name: (name in last, name)):
                if expecting and name in expecting and self._root.read(name) != expecting[name]:
                    raise RefusedFileError("it was edited while evicard ran, so run that again")
                self._replace(name, undo)
            for name in removed:
                target, kept = self._root.locate(name), f"{self._path}/{len(undo)}"
                os.rename(target, kept)
                undo.append((kept, target))
        except BaseException as error:
            self._undo(undo)
            raise cannot_write(name, error) if isinstance(error, OSError) else error from None
        for name in {name.rpartition("/")[0] for name in removed if name.count("/") > 1}:
            with suppress(OSError):
                os.rmdir(self._root.locate(name))

    def _moves(self, folder: str) -> Iterator[str]:
        """A folder that does not exist yet moves whole, in one step."""
        if not os.path.isdir(staged := f"{self._path}/new/{folder}"):
            return
        with os.scandir(staged) as entries:
            for entry in entries:
                if entry.is_dir() and self._root.exists(folder + entry.name):
                    yield from self._moves(f"{folder}{entry.name}/")
                else:
                    yield folder + entry.name

    def _replace(self, name: str, undo: list[tuple[str | None, str]]) -> None:
        target, staged, kept = self._root.locate(name), f"{self._path}/new/{name}", None
        with suppress(FileNotFoundError):
            mode = os.lstat(target).st_mode
            if not stat.S_ISREG(mode):
                raise RefusedFileError("a link, folder or device is in its place")
            os.chmod(staged, stat.S_IMODE(mode))
            try:
                os.link(target, f"{self._path}/{len(undo)}")
            except OSError:  # Not every file system has hard links.
                shutil.copy2(target, f"{self._path}/{len(undo)}")
            kept = f"{self._path}/{len(undo)}"
        undo.append((kept, target))
        os.replace(staged, target)

    def _undo(self, undo: list[tuple[str | None, str]]) -> None:
        for number, (kept, target) in reversed(list(enumerate(undo))):
            with suppress(OSError):
                os.replace(kept, target) if kept else os.rename(target, f"{self._path}/undone-{number}")

    def _clear(self) -> None:
        if os.path.islink(self._path):
            os.unlink(self._path)
        shutil.rmtree(self._path, ignore_errors=True)


@contextmanager
def writing(root: Root) -> Iterator[Stage]:
    """A stage, held under the project's operating-system lock: read what you will change only once inside."""
    from filelock import FileLock

    guard, stage = os.path.join(root.path, GUARD), Stage(root)
    try:
        lock = FileLock(guard).acquire()
    except OSError as error:
        raise cannot_write(".", error) from None
    with lock:
        try:
            stage._clear()
            try:
                os.mkdir(stage._path)
            except OSError as error:
                raise cannot_write(".", error) from None
            yield stage
        finally:
            stage._clear()
            # A waiting process notices that the file it locked is gone, and locks a new one.
            with suppress(OSError):
                os.unlink(guard)
