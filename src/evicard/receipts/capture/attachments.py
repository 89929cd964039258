"""The files that a run wrote. One that was already there and is untouched is another run's, and counts as missing."""

import glob
import os
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePath
from typing import NamedTuple

from evicard.base import limits
from evicard.base.files import natural_sort_key, project_name, read_regular

_CLOCK_TICK = 0.02
_UNPORTABLE = re.compile(r'[\0-\x1f<>:"|?*\[\]\\\ud800-\udfff]')


class Attachment(NamedTuple):
    name: str
    """As the user gave it, or only the last part of an absolute path."""
    leaf: str | None = None
    """Its file name among the receipts; None if the run did not write it."""
    content: bytes = b""


class Watch:
    """Made before the run, to tell afterwards what it wrote."""

    def __init__(self, folder: Path, wanted: Sequence[str]) -> None:
        self._folder, self._wanted = folder, list(dict.fromkeys(wanted))
        self._before = {path: stamp for pattern in self._wanted for path, stamp in self._stamps(pattern)}
        if self._before:  # File times advance in ticks, and a write within the same one would not show.
            time.sleep(_CLOCK_TICK)

    def written(self) -> list[Attachment]:
        attachments: list[Attachment] = []
        seen: set[str] = set()
        leaves: set[str] = set()
        for pattern in self._wanted:
            fresh = [path for path, stamp in self._stamps(pattern) if self._before.get(path) != stamp]
            attachments += [self._read(path, leaves) for path in fresh if path not in seen]
            attachments += [] if fresh else [Attachment(_name(pattern))]
            seen.update(fresh)
        return attachments

    def _read(self, path: str, leaves: set[str]) -> Attachment:
        try:
            return Attachment(
                _name(path), _free_leaf(path, leaves), read_regular(self._folder / path, limits.RECEIPT_BYTES)
            )
        except OSError:
            return Attachment(_name(path))

    def _stamps(self, pattern: str) -> Iterator[tuple[str, tuple[int, ...]]]:
        given = self._folder / pattern
        pattern = os.path.join(glob.escape(pattern), "**") if os.path.isdir(given) else pattern
        paths = [pattern] if os.path.isfile(given) else glob.glob(pattern, root_dir=self._folder, recursive=True)
        for path in sorted(map(os.path.normpath, paths), key=natural_sort_key):
            with suppress(OSError):
                if os.path.isfile(self._folder / path):
                    status = os.stat(self._folder / path)
                    yield path, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def _name(path: str) -> str:
    return PurePath(path).name if os.path.isabs(path) else project_name(path)


def _free_leaf(path: str, taken: set[str]) -> str:
    """Never a dotfile, which `pin` passes over, nor a name that only letter case sets apart from another."""
    leaf = PurePath(_UNPORTABLE.sub("_", project_name(PurePath(path).name)).strip(". ") or "attachment")
    numbered = (f"{leaf.stem}-{number}{leaf.suffix}" for number in range(2, len(taken) + 3))
    free = next(name for name in (leaf.name, *numbered) if name.casefold() not in taken)
    taken.add(free.casefold())
    return free
