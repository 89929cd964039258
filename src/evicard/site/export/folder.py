"""The folder of an export. Its manifest lists what was written there, and nothing else is replaced or deleted."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from evicard.base import limits
from evicard.base.files import Root, natural_sort_key
from evicard.base.findings import UsageError
from evicard.base.writing import Stage, cannot_write, writing

MANIFEST = ".evicard-export.json"


class _Manifest(Struct):
    evicard_export: Literal[1]
    files: dict[str, str]
    """The SHA-256 of each file. One that no longer has it was edited, and is its editor's."""


class Folder:
    def __init__(self, root: Root, label: str, stage: Stage | None) -> None:
        """`label` is the folder's name in messages. Without a stage nothing is written."""
        self._root, self._label, self._stage = root, label, stage
        self._before = self._listed()
        self._now: dict[str, str] = {}
        self._written: list[str] = []

    def put(self, name: str, content: bytes, *, authored: bool = False) -> None:
        """An `authored` file, a post or its picture, that is there already may be the author's own copy."""
        digest, found = sha256(content).hexdigest(), self._digest(name)
        if found != digest:
            self._will_write(name, found)
            if self._stage:
                self._stage.put(name, content)
        if found != digest or name in self._before or not authored:
            self._now[name] = digest

    def foresee(self, name: str, made_from: str) -> None:
        """For a dry run: a file that is slow to make, and that changes whenever the one it is made from does."""
        found = self._digest(name)
        if found is None or found != self._before.get(name) or self._now[made_from] != self._before.get(made_from):
            self._will_write(name, found)
        self._now[name] = ""

    def commit(self) -> tuple[list[str], list[str]]:
        """The files that were written, and those of an earlier export that were removed."""
        stale = [name for name in self._before if name not in self._now and self._is_unedited(name)]
        if self._stage:
            if self._now != self._before:
                manifest = msgspec.json.encode(_Manifest(1, self._now), order="sorted")
                self._stage.put(MANIFEST, msgspec.json.format(manifest, indent=1) + b"\n")
            self._stage.commit(stale, last=[MANIFEST])
            folders = {folder for name in stale for folder in Path(name).parents[:-1]}
            for folder in sorted(folders, reverse=True):
                with suppress(OSError):
                    os.rmdir(self._root.path / folder)
        written, removed = (
            [*map(self._shown, sorted(names, key=natural_sort_key))] for names in (self._written, stale)
        )
        return written, removed

    def _will_write(self, name: str, found: str | None) -> None:
        if found is not None and found != self._before.get(name):
            why = "this file was edited after its export" if name in self._before else "evicard did not write this file"
            raise self._foreign(name, f"{why}, so it will not be replaced")
        self._written.append(name)

    def _read(self, name: str) -> bytes | None:
        try:
            return self._root.read(name, limits.RECEIPT_BYTES, follow=False)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise self._foreign(name, f"cannot use this path for an output: {error.strerror}") from None

    def _digest(self, name: str) -> str | None:
        return None if (content := self._read(name)) is None else sha256(content).hexdigest()

    def _is_unedited(self, name: str) -> bool:
        try:
            return self._digest(name) == self._before[name]
        except UsageError:
            return False

    def _listed(self) -> dict[str, str]:
        try:
            content = self._read(MANIFEST)
            return {} if content is None else msgspec.json.decode(content, type=_Manifest).files
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise self._foreign(MANIFEST, f"not a list of exported files that this version reads: {error}") from None

    def _shown(self, name: str) -> str:
        return f"{self._label.rstrip('/')}/{name}"

    def _foreign(self, name: str, message: str) -> UsageError:
        return UsageError("foreign-file", message, self._shown(name), fix="move it away, or export to another folder")


@contextmanager
def opened(path: Path, label: str, *, dry_run: bool) -> Iterator[Folder]:
    """A folder that had to be made for an export is gone again if that fails."""
    root = Root(path)
    if dry_run:
        yield Folder(root, label, None)
        return
    made = [folder for folder in (root.path, *root.path.parents) if not folder.exists()]
    try:
        try:
            root.path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise cannot_write(label, error) from None
        with writing(root) as stage:
            yield Folder(root, label, stage)
    except BaseException:
        for folder in made:
            with suppress(OSError):
                folder.rmdir()
        raise
