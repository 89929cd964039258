"""The files that a run wrote. One that was already there and is untouched is another run's, and counts as missing."""

import glob
import os
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePath
from typing import NamedTuple

from evicard.base import limits
from evicard.base.files import natural_sort_key, project_name, read_regular

_CLOCK_TICK_SECONDS = 0.02
_UNPORTABLE = re.compile(r'[\0-\x1f<>:"|?*\[\]\\\ud800-\udfff]')


class Attachment(NamedTuple):
    name: str
    """As the user gave it, or only the last part of an absolute path."""
    file_name: str | None = None
    """Its file name among the receipts; None if the run did not write it."""
    content: bytes = b""
    source: Path | None = None
    """The file that the run wrote."""


class AttachmentWatcher:
    """Notes the state of the files that `patterns` name before a run, to tell afterwards which of them it wrote."""

    def __init__(self, folder: Path, patterns: Sequence[str]) -> None:
        self._folder, self._patterns = folder, list(dict.fromkeys(patterns))
        self._before = {path: stamp for pattern in self._patterns for path, stamp in self._stamps(pattern)}
        if self._before:  # File times advance in ticks, and a write within the same one would not show.
            time.sleep(_CLOCK_TICK_SECONDS)

    def files(self) -> list[Path]:
        """The files that the patterns name now."""
        return [self._folder / path for pattern in self._patterns for path, _ in self._stamps(pattern)]

    def untouched(self) -> list[str]:
        """The patterns whose files were there before the run, and are as they were."""
        found = {pattern: list(self._stamps(pattern)) for pattern in self._patterns}
        return [pattern for pattern, now in found.items() if now and all(one in self._before.items() for one in now)]

    def written(self, public: Callable[[str], str]) -> list[Attachment]:
        """Each file that is new or changed, and a missing attachment for each pattern that has none.

        `public` takes what is private out of a name.
        """
        attachments: list[Attachment] = []
        seen: set[str] = set()
        taken_names: set[str] = set()
        for pattern in self._patterns:
            fresh = [path for path, stamp in self._stamps(pattern) if self._before.get(path) != stamp]
            for path in fresh:
                # One file is one attachment, also where a link gives it a second path.
                if (real := os.path.realpath(self._folder / path)) not in seen:
                    seen.add(real)
                    attachments.append(self._read(path, public, taken_names))
            if not fresh:
                attachments.append(Attachment(public(_recorded_name(pattern))))
        return attachments

    def _read(self, path: str, public: Callable[[str], str], taken_names: set[str]) -> Attachment:
        name = public(_recorded_name(path))
        file_name = _free_file_name(name, taken_names)
        try:
            source = self._folder / path
            return Attachment(name, file_name, read_regular(source, limits.RECEIPT_BYTES), source)
        except OSError:
            return Attachment(name)

    def _stamps(self, pattern: str) -> Iterator[tuple[str, tuple[int, ...]]]:
        """Each file that a name, a folder or a glob stands for, with numbers that change when it is written."""
        given = self._folder / pattern
        if os.path.isfile(given):
            paths = [pattern]
        else:
            if os.path.isdir(given):
                pattern = os.path.join(glob.escape(pattern), "**")
            paths = glob.glob(pattern, root_dir=self._folder, recursive=True)
        for path in sorted(map(os.path.normpath, paths), key=natural_sort_key):
            with suppress(OSError):
                if os.path.isfile(self._folder / path):
                    status = os.stat(self._folder / path)
                    yield path, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def _recorded_name(path: str) -> str:
    """An absolute path would tell where the run took place, so only its last part is recorded."""
    return PurePath(path).name if os.path.isabs(path) else project_name(path)


def _free_file_name(path: str, taken: set[str]) -> str:
    """A portable name for the copy of `path`, numbered if need be, which is then added to `taken`.

    It never starts with a dot, since `pin` passes over such files. Names that differ only in letter case count as one.
    """
    portable = _UNPORTABLE.sub("_", project_name(PurePath(path).name)).strip(". ")
    wanted = PurePath(portable or "attachment")
    name, number = wanted.name, 1
    while name.casefold() in taken:
        number += 1
        name = f"{wanted.stem}-{number}{wanted.suffix}"
    taken.add(name.casefold())
    return name
