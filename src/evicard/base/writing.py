"""All-or-nothing writing. Files are staged beside the project, and moved into place only once all of them exist.

A process that is killed leaves each file wholly old or wholly new, and the next writer clears its stage away.
"""

import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from evicard.base.exchange import exchange
from evicard.base.files import RefusedFileError, Root
from evicard.base.findings import UsageError

STAGE_FOLDER = ".evicard-stage"
WRITE_LOCK_FILE = ".evicard-writing"
NEEDS_MAIN_GUARD = 'each worker imports a script again, so call evicard under `if __name__ == "__main__":`'
_CREATE_FLAGS = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
_MANY_FILES = 100
"""With fewer, the quick ways to replace and delete files cost more to load than they save."""
_DELETING_THREADS = 8


class _Move(NamedTuple):
    """One change to the project, with what is needed to undo it."""

    backup: str | None
    """Where the earlier file is kept. None if there was none."""
    target: str
    inode: int | None = None
    """For an exchange, that of the earlier file. Until the exchange has happened, `backup` is still the new one."""


def cannot_write(name: str, error: OSError) -> UsageError:
    return UsageError("write", f"cannot write: {error.strerror or error}; nothing was changed", name)


def foreign_file(name: str, fix: str) -> UsageError:
    """Returns the error for a file that stands where an output belongs, and is someone else's."""
    return UsageError("foreign-file", "evicard did not generate this file, and will not replace it", name, fix=fix)


def _is_protected(path: str) -> bool:
    """Whether this is a read-only file on Windows, which can be neither replaced nor deleted as it is."""
    return os.name == "nt" and os.path.exists(path) and not os.path.islink(path) and not os.access(path, os.W_OK)


def _move_over(source: str, target: str) -> None:
    """`os.replace`, which takes a read-only target on every system."""
    if not _is_protected(target):
        os.replace(source, target)
        return
    os.chmod(target, stat.S_IWRITE)
    try:
        os.replace(source, target)
    except OSError:
        os.chmod(target, stat.S_IREAD)
        raise


def _keep_copy(path: str, backup: str) -> None:
    """The file is linked or copied, and not moved, so that its name is never missing."""
    # A link would share the read-only flag, and lose it when the file is replaced.
    if not _is_protected(path):
        with suppress(OSError):  # Not every file system has hard links.
            os.link(path, backup)
            return
    shutil.copy2(path, backup)


def _delete_protected(delete: Callable[..., object], path: str, _error: object) -> None:
    """The second try of `shutil.rmtree`. What still cannot be deleted is left."""
    if delete is os.unlink and _is_protected(path):
        with suppress(OSError):
            os.chmod(path, stat.S_IWRITE)
            os.unlink(path)


def _delete_side_by_side(paths: Sequence[str]) -> None:
    """Deleting a file may wait for the disk, so threads help on any number of cores. What fails here is tried again."""
    from concurrent.futures import ThreadPoolExecutor

    def delete(share: Sequence[str]) -> None:
        for path in share:
            with suppress(OSError):
                os.unlink(path)

    with ThreadPoolExecutor(_DELETING_THREADS) as pool:
        pool.map(delete, [paths[start::_DELETING_THREADS] for start in range(_DELETING_THREADS)])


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
        self,
        removed: Sequence[str] = (),
        *,
        first: Sequence[str] = (),
        last: Sequence[str] = (),
        expecting: Mapping[str, bytes] | None = None,
    ) -> None:
        """Moves everything into place, the names in `first` and `last` at those ends. On an error, puts all back.

        A file in `expecting` is replaced only if it still holds those bytes, since its author may be editing it.
        """
        undo: list[_Move] = []
        name = ""
        try:
            names = sorted(self._staged_names(""), key=lambda name: (name in last, name not in first, name))
            for name in names:
                if expecting and name in expecting and self._root.read(name) != expecting[name]:
                    raise RefusedFileError("it was edited while evicard ran, so run that again")
                self._replace(name, undo, may_exchange=len(names) >= _MANY_FILES)
            for name in removed:
                target, backup = self._root.locate(name), f"{self._path}/{len(undo)}"
                os.rename(target, backup)
                undo.append(_Move(backup, target))
        except BaseException as error:
            self._undo(undo)
            if isinstance(error, OSError):
                raise cannot_write(name, error) from None
            raise
        if len(backups := [move.backup for move in undo if move.backup]) >= _MANY_FILES:
            _delete_side_by_side(backups)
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

    def _replace(self, name: str, undo: list[_Move], may_exchange: bool) -> None:
        target, staged, backup = self._root.locate(name), f"{self._path}/new/{name}", None
        with suppress(FileNotFoundError):
            old = os.lstat(target)
            if not stat.S_ISREG(old.st_mode):
                raise RefusedFileError("a link, folder or device is in its place")
            if os.lstat(staged).st_mode != old.st_mode:
                os.chmod(staged, stat.S_IMODE(old.st_mode))
            if may_exchange:  # That leaves the old file as its own backup, and is much quicker.
                undo.append(_Move(staged, target, old.st_ino))
                if exchange(staged, target):
                    return
                undo.pop()
            backup = f"{self._path}/{len(undo)}"
            _keep_copy(target, backup)
        undo.append(_Move(backup, target))
        _move_over(staged, target)

    def _undo(self, undo: list[_Move]) -> None:
        for number, (backup, target, inode) in reversed(list(enumerate(undo))):
            with suppress(OSError):
                if backup and inode is not None and os.lstat(backup).st_ino != inode:
                    continue
                if backup:
                    _move_over(backup, target)
                else:  # Moving it into the stage removes a new file and a new folder alike.
                    os.rename(target, f"{self._path}/undone-{number}")

    def _clear(self) -> None:
        if os.path.islink(self._path):
            os.unlink(self._path)
        shutil.rmtree(self._path, onerror=_delete_protected)


def _is_starting_worker() -> bool:
    """Whether this is a spawned process that is still importing its parent's script. multiprocessing sets the flag."""
    multiprocessing = sys.modules.get("multiprocessing")
    return multiprocessing is not None and getattr(multiprocessing.current_process(), "_inheriting", False)


@contextmanager
def writing(root: Root) -> Iterator[Stage]:
    """Locks the project against other writers, and gives an empty stage.

    Read a file that you will change only inside the `with` block, or another writer's change to it may be lost.
    """
    from filelock import FileLock, Timeout

    lock_path, stage = os.path.join(root.path, WRITE_LOCK_FILE), Stage(root)
    try:
        # A starting worker would wait for its parent, which holds the lock while it waits for that worker.
        lock = FileLock(lock_path).acquire(blocking=not _is_starting_worker())
    except Timeout:
        raise UsageError("worker", NEEDS_MAIN_GUARD) from None
    except OSError as error:
        raise cannot_write(".", error) from None
    with lock:
        try:
            stage._clear()
            try:
                os.mkdir(stage._path)
            except FileExistsError:
                message = "an earlier run left this behind, and it cannot be removed; nothing was changed"
                fix = "close any program that has it open, and delete it"
                raise UsageError("write", message, STAGE_FOLDER, fix=fix) from None
            except OSError as error:
                raise cannot_write(".", error) from None
            yield stage
        finally:
            stage._clear()
            # A waiting process notices that the file it locked is gone, and locks a new one.
            with suppress(OSError):
                os.unlink(lock_path)
