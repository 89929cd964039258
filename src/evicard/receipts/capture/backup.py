"""Copies of the files that a trial run may write over, to be put back when it has ended."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from evicard.base.findings import Finding, UsageError


class _Copy(NamedTuple):
    path: Path
    stamp: tuple[int, ...] | None
    """That of the original. None if there was no such file."""


class Backup:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._copies: dict[Path, _Copy] = {}
        self._links: dict[Path, str] = {}
        """Where each symbolic link among the files pointed."""

    def keep(self, files: Iterable[Path]) -> None:
        """Copies each file that is not kept already."""
        for given in files:
            if given.is_symlink():
                self._links.setdefault(given, os.readlink(given))
            if (file := _real(given)) not in self._copies and file.is_file():
                copy = _Copy(self._folder / f"{len(self._copies)}{file.suffix}", _stamp(file))
                shutil.copy2(file, copy.path)
                self._copies[file] = copy

    def note_created(self, files: Iterable[Path]) -> None:
        """Those of the files that were not kept before the run are its own, and will be removed.

        What a link leads to stays, since the run may have linked to a file that was there all along.
        """
        for file in files:
            if _real(file) == Path(os.path.abspath(file)):
                self._copies.setdefault(_real(file), _Copy(self._folder, None))

    def is_touched(self, file: Path) -> bool:
        copy = self._copies.get(_real(file))
        return copy is not None and copy.stamp != _stamp(_real(file))

    def release(self, file: Path) -> None:
        """Leaves the file as it is now."""
        self._copies.pop(_real(file), None)

    def restore(self) -> None:
        """Tries every file, and then raises for those that could not be put back."""
        failures: list[Finding] = []
        for link, target in self._links.items():
            try:
                if not (link.is_symlink() and os.readlink(link) == target):
                    link.unlink(missing_ok=True)
                    link.parent.mkdir(parents=True, exist_ok=True)
                    link.symlink_to(target)
            except OSError as error:
                failures += _not_undone(link, error, f"link it to {target} again")
        for file, copy in self._copies.items():
            if copy.stamp == _stamp(file):
                continue
            try:
                file.unlink(missing_ok=True)
                if copy.stamp:
                    file.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy2(copy.path, file)
            except OSError as error:
                failures += _not_undone(file, error, f"copy it back from {copy.path}" if copy.stamp else "delete it")
        if failures:
            raise UsageError.of(failures)


@contextmanager
def restoring() -> Iterator[Backup]:
    """Puts the files back however the block ends. The copies are deleted only once that has worked."""
    folder = Path(mkdtemp(prefix="evicard-rerun-"))
    backup = Backup(folder)
    try:
        yield backup
    finally:
        backup.restore()
        shutil.rmtree(folder, ignore_errors=True)


def _not_undone(file: Path, error: OSError, fix: str) -> Iterable[Finding]:
    message = f"cannot undo what the command did to this file: {error.strerror}"
    return UsageError("write", message, str(file), fix=fix).findings


def _real(file: Path) -> Path:
    return Path(os.path.realpath(file))


def _stamp(file: Path) -> tuple[int, ...] | None:
    with suppress(OSError):
        status = file.lstat()
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return None
