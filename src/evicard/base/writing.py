"""All-or-nothing writing. Files are staged beside the project, and moved into place only once all of them exist.

A process that is killed leaves each file wholly old or wholly new, and the next writer clears its stage away.
"""

import os
import shutil
import stat
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from evicard.base.files import RefusedFileError, Root
from evicard.base.findings import UsageError

STAGE_FOLDER = ".evicard-stage"
WRITE_LOCK_FILE = ".evicard-writing"
_CREATE_FLAGS = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)


class _Move(NamedTuple):
    """One change to the project, with what is needed to undo it."""

    backup: str | None
    """Where the earlier file is kept. None if there was none."""
    target: str


def cannot_write(name: str, error: OSError) -> UsageError:
    return UsageError("write", f"cannot write: {error.strerror or error}; nothing was changed", name)


def foreign_file(name: str, fix: str) -> UsageError:
    """Returns the error for a file that stands where an output belongs, and is someone else's."""
    return UsageError("foreign-file", "evicard did not generate this file, and will not replace it", name, fix=fix)


class Stage:
    """Files waiting to be written. Worker processes may `put` into one stage side by side."""

    def __init__(self, root: Root) -> None:
        self._root = root
        self._path = os.path.join(root.path, STAGE_FOLDER)
        self._folders: set[str] = set()

    def put(self, name: str, content: bytes, *, durable: bool = False) -> None:
        """Stages a file. Set `durable` for what no build can restore, such as a pin: it waits for the disk."""
        path = f"{self._path}/new/{name}"
        try:
            if (folder := name.rpartition("/")[0]) not in self._folders:
                self._root.locate(name)  # Raises if the folder leads outside the project.
                os.makedirs(os.path.dirname(path), exist_ok=True)
                self._folders.add(folder)
            descriptor = os.open(path, _CREATE_FLAGS, 0o666)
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
        undo: list[_Move] = []
        name = ""
        try:
            for name in sorted(self._staged_names(""), key=lambda name: (name in last, name)):
                if expecting and name in expecting and self._root.read(name) != expecting[name]:
                    raise RefusedFileError("it was edited while evicard ran, so run that again")
                self._replace(name, undo)
            for name in removed:
                target, backup = self._root.locate(name), f"{self._path}/{len(undo)}"
                os.rename(target, backup)
                undo.append(_Move(backup, target))
        except BaseException as error:
            self._undo(undo)
            if isinstance(error, OSError):
                raise cannot_write(name, error) from None
            raise
        # A subfolder goes with its last file, and `rmdir` leaves any other. Top folders such as cards/ stay.
        for folder in {name.rpartition("/")[0] for name in removed if name.count("/") > 1}:
            with suppress(OSError):
                os.rmdir(self._root.locate(folder))

    def _staged_names(self, folder: str) -> Iterator[str]:
        """What has to be moved into place. A folder that the project lacks is one name, since it can move whole."""
        if not os.path.isdir(staged := f"{self._path}/new/{folder}"):
            return
        with os.scandir(staged) as entries:
            for entry in entries:
                if entry.is_dir() and self._root.exists(folder + entry.name):
                    yield from self._staged_names(f"{folder}{entry.name}/")
                else:
                    yield folder + entry.name

    def _replace(self, name: str, undo: list[_Move]) -> None:
        target, staged, backup = self._root.locate(name), f"{self._path}/new/{name}", None
        with suppress(FileNotFoundError):
            mode = os.lstat(target).st_mode
            if not stat.S_ISREG(mode):
                raise RefusedFileError("a link, folder or device is in its place")
            os.chmod(staged, stat.S_IMODE(mode))
            backup = f"{self._path}/{len(undo)}"
            # The old file is linked and not moved, so that its name is never missing.
            try:
                os.link(target, backup)
            except OSError:  # Not every file system has hard links.
                shutil.copy2(target, backup)
        undo.append(_Move(backup, target))
        os.replace(staged, target)

    def _undo(self, undo: list[_Move]) -> None:
        for number, (backup, target) in reversed(list(enumerate(undo))):
            with suppress(OSError):
                if backup:
                    os.replace(backup, target)
                else:  # Moving it into the stage removes a new file and a new folder alike.
                    os.rename(target, f"{self._path}/undone-{number}")

    def _clear(self) -> None:
        if os.path.islink(self._path):
            os.unlink(self._path)
        shutil.rmtree(self._path, ignore_errors=True)


@contextmanager
def writing(root: Root) -> Iterator[Stage]:
    """Locks the project against other writers, and gives an empty stage.

    Read a file that you will change only inside the `with` block, or another writer's change to it may be lost.
    """
    from filelock import FileLock

    lock_path, stage = os.path.join(root.path, WRITE_LOCK_FILE), Stage(root)
    try:
        lock = FileLock(lock_path).acquire()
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
                os.unlink(lock_path)
