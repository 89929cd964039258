"""The captures of a project, with what each one records of how it was made."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

import msgspec
from msgspec import Struct

from evicard.base import limits
from evicard.base.conflicts import sides
from evicard.base.files import Root
from evicard.base.findings import EvidenceError
from evicard.base.text import REMOVED
from evicard.receipts import formats
from evicard.receipts.capture.inputs.state import InputState, from_lines, name_mark, name_part
from evicard.receipts.capture.record import is_capture
from evicard.receipts.store import Store


class _Copy(Struct):
    name: str
    path: str | None = None


class RecordedCapture(Struct, kw_only=True):
    """A capture's receipt, less the results. One of 0.1.0 has only `argv` and `attachments`."""

    path: str = ""
    """Of the receipt. It is not stored in it."""
    argv: list[str]
    attachments: list[_Copy]
    folder: str = "."
    """Where the command ran, from the project's folder."""
    attach: list[str] | None = None
    """The paths and globs of `--attach`, from `folder`."""
    timeout: float | None = None
    finished_at: str = ""
    commit: str | None = None
    wrote: list[str] = []
    """The marks of the files that the run wrote."""
    touched: list[str] = []
    """The marks of the names of the files that it wrote over, and that were not known to be results."""
    unwritten: dict[str, str] = {}
    """Each pinned file that an earlier run wrote, and that this one failed without writing, with its SHA-256."""
    dated: bool = True
    inputs: InputState | None = None
    """None for a dated capture, and for one that was made outside a repository with no input named."""

    @property
    def name(self) -> str:
        return self.path.removeprefix("receipts/").removesuffix(".json")

    @property
    def files(self) -> list[str]:
        """The receipt and the copies of its attachments."""
        return [self.path, *(copy.path for copy in self.attachments if copy.path)]

    @property
    def written_names(self) -> set[str]:
        """The marks of the names of all files that the run wrote, or wrote over."""
        return {*map(name_part, self.wrote), *self.touched}

    @property
    def named_inputs(self) -> list[str]:
        """Those of `--input`. It is empty if the inputs are the repository's files, or if there are none."""
        return self.inputs.named if self.inputs else []

    @property
    def attach_patterns(self) -> list[str]:
        """0.1.0 recorded the attachments' names, and not the patterns that found them."""
        return [copy.name for copy in self.attachments] if self.attach is None else self.attach

    @property
    def why_not_repeatable(self) -> str | None:
        """Says which part of the record has lost something private. None if it is whole."""
        recorded = {
            "command": self.argv,
            "folder": [self.folder],
            "--attach": self.attach_patterns,
            "--input": self.named_inputs,
        }
        for what, words in recorded.items():
            if any(REMOVED in word for word in words):
                return f"the capture cannot be run again: its {what} holds {REMOVED} in place of something private"
        return None

    def reads_output_of(self, other: "RecordedCapture") -> bool:
        """Whether one of the listed inputs is a file that the other run wrote, or a file of its capture."""
        listed = from_lines(self.inputs.files or ()) if self.inputs and self.inputs.named else {}
        written = set(map(name_part, other.wrote))
        return any(name in other.files or name_mark(name) in written for name in listed)


class WrittenInPlace:
    """The pinned files that commands wrote themselves. What another capture recorded meanwhile is not among them."""

    def __init__(self, pinned: Iterable[str], captures: Sequence[RecordedCapture]) -> None:
        recorded = {path for capture in captures for path in capture.files}
        self._paths = {name_mark(path): path for path in pinned if path not in recorded}
        in_order = sorted(captures, key=lambda capture: capture.finished_at)
        self._last_written = {key: capture.finished_at for capture in in_order for key in capture.written_names}

    def by(self, capture: RecordedCapture) -> list[str]:
        """A file that a later run wrote again is that run's."""
        keys = self._paths.keys() & capture.written_names
        return sorted(self._paths[key] for key in keys if self._last_written[key] == capture.finished_at)


def left_unwritten(paths: Iterable[str]) -> str:
    return f"the command failed without writing {', '.join(paths)}, which an earlier run left"


def decode(path: str, content: bytes) -> RecordedCapture | None:
    """None if the receipt is no capture. Raises for one whose record of its inputs cannot be read."""
    try:
        data = formats.parse(content, "json")
    except EvidenceError:
        return None
    if not is_capture(data):
        return None
    try:
        return msgspec.convert({**data, "path": path, "timeout": _seconds(data.get("timeout"))}, RecordedCapture)
    except msgspec.ValidationError as error:
        if data.get("inputs") is None:
            return None
        fix = "upgrade evicard, or record it again with `evicard capture --update`"
        raise EvidenceError("capture", f"cannot read how the capture was made: {error}", path, fix=fix) from None


def _seconds(value: object) -> float | None:
    with suppress(ValueError):
        return float(str(value))
    return None


def possible_captures(store: Store) -> Iterator[str]:
    """A batch may have a hundred thousand receipts, which are not to be hashed or parsed to find its captures."""
    for path in store.pins:
        with suppress(EvidenceError):
            if path.endswith(".json") and b'"argv"' in store.unverified(path):
                yield path


def pinned_captures(store: Store) -> Iterator[RecordedCapture]:
    """Those that match their pins. Reporting any other is left to the build."""
    for path in possible_captures(store):
        try:
            content = store.verified(path)
        except EvidenceError:
            continue
        if capture := decode(path, content):
            yield capture


def sides_of_capture(root: Root, path: str) -> list[RecordedCapture | None]:
    """The capture at `path` whatever its pin says, or each side of its merge conflict. None if it is no capture."""
    try:
        return [decode(path, side) for side in sides(root.read(path, limits.RECEIPT_BYTES))]
    except (OSError, EvidenceError):
        return [None]
