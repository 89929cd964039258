"""The folder of an export. Its manifest lists what was written there, and nothing else is replaced or deleted."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from evicard.base import limits, user_cache
from evicard.base.files import Root, natural_sort_key
from evicard.base.findings import UsageError
from evicard.base.outputs import EXPORT_MANIFEST
from evicard.base.writing import Stage, cannot_write, writing

MANIFEST = EXPORT_MANIFEST


class _Manifest(Struct):
    evicard_export: Literal[1]
    files: dict[str, str]
    """The SHA-256 of each file. A file that no longer matches was edited, and is never replaced or deleted."""


class _ExportMemo(Struct):
    key: bytes
    files: dict[str, str]
    """The SHA-256 of each file that was made from what `key` covers."""


class Folder:
    def __init__(self, root: Root, label: str, stage: Stage | None) -> None:
        """`label` is the folder's name in messages. Without a stage nothing is written."""
        self._root = root
        self._label = label
        self._stage = stage
        self._previous = self._read_manifest()
        self._current: dict[str, str] = {}
        """The manifest of this export, as `_previous` is that of the last."""
        self._written: list[str] = []
        self._awaited: Iterable[tuple[str, bytes]] = ()

    def put(self, name: str, content: bytes, *, authored: bool = False) -> None:
        """Adds a file to the export. `authored` marks a post or its picture, as opposed to a generated file."""
        digest, found = sha256(content).hexdigest(), self._digest(name)
        if found != digest:
            self._record_write(name, found)
            if self._stage:
                self._stage.put(name, content)
        # An identical post that no export wrote may be the author's own copy, which a later export must not delete.
        is_authors_copy = authored and found == digest and name not in self._previous
        if not is_authors_copy:
            self._current[name] = digest

    def put_when_made(self, files: Iterable[tuple[str, bytes]]) -> None:
        """Adds the files of the previous call, and leaves these for the next, while workers are making them."""
        made, self._awaited = self._awaited, files
        for name, content in made:
            self.put(name, content)

    def remember(self, key: bytes) -> None:
        """Notes that the files so far follow from `key`."""
        if self._stage:
            user_cache.save(self._root, _ExportMemo(key, self._current))

    def recall(self, key: bytes) -> dict[str, str]:
        """Adds the files that followed from `key` last time, and returns their SHA-256. All, or none if one differs."""
        memo = user_cache.load(self._root, _ExportMemo)
        if not memo or memo.key != key or not all(self._holds(name, digest) for name, digest in memo.files.items()):
            return {}
        self._current |= memo.files
        return memo.files

    def keep_derived(self, name: str, source: str) -> bool:
        """Adds a file as it stands, if the last export made it from the same `source` and it is unedited since."""
        is_current = name in self._previous and self._current[source] == self._previous.get(source)
        if not is_current or not self._is_unedited(name):
            return False
        self._current[name] = self._previous[name]
        return True

    def plan(self, name: str) -> None:
        """For a dry run, adds a changed file without making it."""
        self._record_write(name, self._digest(name))
        self._current[name] = ""

    def commit(self) -> tuple[list[str], list[str]]:
        """Moves the files into place. Returns those written, and those of an earlier export that were removed."""
        stale = [name for name in self._previous if name not in self._current and self._is_unedited(name)]
        if self._stage:
            if self._current != self._previous:
                manifest = msgspec.json.encode(_Manifest(1, self._current), order="sorted")
                self._stage.put(MANIFEST, msgspec.json.format(manifest, indent=1) + b"\n")
            self._stage.commit(stale, last=[MANIFEST])
            folders = {folder for name in stale for folder in Path(name).parents[:-1]}
            # Deepest first. Removing a folder that still holds a file fails, as it should.
            for folder in sorted(folders, reverse=True):
                with suppress(OSError):
                    os.rmdir(self._root.path / folder)
        return self._display_names(self._written), self._display_names(stale)

    def _display_names(self, names: list[str]) -> list[str]:
        return [self._display_name(name) for name in sorted(names, key=natural_sort_key)]

    def _record_write(self, name: str, found: str | None) -> None:
        """`found` is the digest of the file that is there now. Raises unless the last export wrote just that."""
        if found is not None and found != self._previous.get(name):
            why = (
                "this file was edited after its export" if name in self._previous else "evicard did not write this file"
            )
            raise self._foreign_file(name, f"{why}, so it will not be replaced")
        self._written.append(name)

    def _read(self, name: str) -> bytes | None:
        try:
            return self._root.read(name, limits.RECEIPT_BYTES, follow=False)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise self._foreign_file(name, f"cannot use this path for an output: {error.strerror}") from None

    def _digest(self, name: str) -> str | None:
        return None if (content := self._read(name)) is None else sha256(content).hexdigest()

    def _is_unedited(self, name: str) -> bool:
        return self._holds(name, self._previous[name])

    def _holds(self, name: str, digest: str) -> bool:
        try:
            return self._digest(name) == digest
        except UsageError:
            return False

    def _read_manifest(self) -> dict[str, str]:
        try:
            content = self._read(MANIFEST)
            return {} if content is None else msgspec.json.decode(content, type=_Manifest).files
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise self._foreign_file(
                MANIFEST, f"not a list of exported files that this version reads: {error}"
            ) from None

    def _display_name(self, name: str) -> str:
        return f"{self._label.rstrip('/')}/{name}"

    def _foreign_file(self, name: str, message: str) -> UsageError:
        return UsageError(
            "foreign-file", message, self._display_name(name), fix="move it away, or export to another folder"
        )


@contextmanager
def open_folder(path: Path, label: str, *, dry_run: bool) -> Iterator[Folder]:
    """Opens the folder for an export, creating it if need be. If the export fails, created folders are removed."""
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
