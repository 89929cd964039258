"""Copies of the files that a trial run may write over, to be put back when it has ended."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from evicard.base.findings import UsageError


class _Copy(NamedTuple):
    path: Path
    stamp: tuple[int, ...] | None
    """That of the original. None if there was no such file."""


class Backup:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._copies: dict[Path, _Copy] = {}

    def keep(self, files: Iterable[Path]) -> None:
        """Copies each file that is not kept already."""
        for file in map(_real, files):
            if file not in self._copies and file.is_file():
                copy = _Copy(self._folder / f"{len(self._copies)}{file.suffix}", _stamp(file))
                shutil.copy2(file, copy.path)
                self._copies[file] = copy

    def note_created(self, files: Iterable[Path]) -> None:
        """Those of the files that were not kept before the run are its own, and will be removed."""
        for file in map(_real, files):
            self._copies.setdefault(file, _Copy(self._folder, None))

    def is_touched(self, file: Path) -> bool:
        copy = self._copies.get(_real(file))
        return copy is not None and copy.stamp != _stamp(_real(file))

    def release(self, file: Path) -> None:
        """Leaves the file as it is now."""
        self._copies.pop(_real(file), None)

    def restore(self) -> None:
        """Tries every file, and then raises for those that could not be put back."""
        failures = []
        for file, copy in self._copies.items():
            if copy.stamp == _stamp(file):
                continue
            try:
                file.unlink(missing_ok=True)
                if copy.stamp:
                    file.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy2(copy.path, file)
            except OSError as error:
                message = f"cannot undo what the command did to this file: {error.strerror}"
                fix = f"copy it back from {copy.path}" if copy.stamp else "delete it"
                failures += UsageError("write", message, str(file), fix=fix).findings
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


def _real(file: Path) -> Path:
    return Path(os.path.realpath(file))


def _stamp(file: Path) -> tuple[int, ...] | None:
    with suppress(OSError):
        status = file.lstat()
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return None
