"""`evicard.lock`: a version line, then one JSON line a pin, sorted by path so that git merges it line by line.

Where two branches change neighbouring lines, a union merge keeps the lines of both and any other merge leaves conflict
markers. Git has merged the receipts too, so reading the lock lets those decide which pins hold.
"""

import codecs
from contextlib import suppress
from hashlib import sha256
from typing import Annotated, Final, TypeAlias

import msgspec
from msgspec import Meta, Struct

from evicard.base import limits
from evicard.base.conflicts import find_conflicts, sides
from evicard.base.files import Root
from evicard.base.findings import EvidenceError

LOCK_FILE: Final = "evicard.lock"
VERSION: Final = 1
_RESTORE = f"restore {LOCK_FILE} from version control"


class Pin(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    path: str
    sha256: Annotated[str, Meta(min_length=64, max_length=64)]
    size: int
    pinned_at: str


class ContestedPin(Pin, frozen=True, gc=False):
    """One of several pins that a merge left for a file that matches none. All are kept until the file is settled."""

    rivals: tuple[Pin, ...]
    """All of them, this one included."""


class _Header(Struct):
    evicard_lock: int


Pins: TypeAlias = dict[str, Pin]
_PIN = msgspec.json.Decoder(Pin)


class Lock(Struct):
    """The lock, with what a merge left in it settled by the files on disk."""

    pins: Pins = {}
    merged: bool = False
    """Whether the file holds conflict markers or a path twice, which writing it again would clear away."""
    conflict_line: int | None = None
    dropped: list[str] = []
    """The paths that only one side of a conflict pins, and whose files the merge removed."""


def read_pins(root: Root) -> Pins:
    """The pins, for a command that cannot settle a conflict in the lock, and so must not pass over one."""
    lock = read_lock(root)
    if lock.conflict_line:
        fix = "run `evicard pin`, which keeps the pins that match the files"
        raise EvidenceError("lock", "the file holds merge-conflict markers", LOCK_FILE, lock.conflict_line, fix)
    return lock.pins


def read_lock(root: Root) -> Lock:
    try:
        content = root.read(LOCK_FILE, limits.RECEIPT_BYTES).removeprefix(codecs.BOM_UTF8)
    except FileNotFoundError:
        return Lock()
    except OSError as error:
        raise EvidenceError("lock", f"cannot read the pins: {error.strerror}", LOCK_FILE) from None
    lock = Lock()
    by_side = [parse_pins(side) for side in sides(content)]
    listed = [pin for side in by_side for pin in side]
    if conflicts := find_conflicts(content):
        lock.conflict_line = content.count(b"\n", 0, conflicts[0].start) + 1
        ours, theirs = ({pin.path for pin in side} for side in by_side)
        lock.dropped = sorted(path for path in ours ^ theirs if not root.exists(path))
    rivals: dict[str, dict[str, Pin]] = {}
    for pin in listed:
        if (first := lock.pins.setdefault(pin.path, pin)).sha256 != pin.sha256:
            rivals.setdefault(pin.path, {first.sha256: first}).setdefault(pin.sha256, pin)
    lock.merged = bool(conflicts) or len(listed) > len(lock.pins)
    for path, by_hash in rivals.items():
        lock.pins[path] = _matching_pin(root, path, by_hash)
    for path in lock.dropped:
        del lock.pins[path]
    return lock


def _matching_pin(root: Root, path: str, by_hash: dict[str, Pin]) -> Pin:
    """Git merged the receipt as well as the lock, so the receipt tells which side's pin holds."""
    with suppress(OSError):
        if pin := by_hash.get(sha256(root.read(path, limits.RECEIPT_BYTES)).hexdigest()):
            return pin
    rivals = tuple(by_hash.values())
    return ContestedPin(path, rivals[0].sha256, rivals[0].size, rivals[0].pinned_at, rivals)


def parse_pins(content: bytes) -> list[Pin]:
    pins = []
    has_version_line = False
    for number, line in enumerate(content.splitlines(), 1):
        try:
            pins.append(_PIN.decode(line))
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            has_version_line |= _is_header(line, number, error)
    if pins and not has_version_line:
        raise EvidenceError(
            "lock", "the first line, which gives the file's version, is missing", LOCK_FILE, 1, _RESTORE
        )
    return pins


def _is_header(line: bytes, number: int, error: Exception) -> bool:
    """For a line that is no pin: True for the version line, False for a blank one, and an error for any other."""
    if not line.strip():
        return False
    if line.startswith((b"<<<<<<<", b"=======", b">>>>>>>", b"|||||||")):
        message = "the file holds merge-conflict markers, of which some were deleted"
        raise EvidenceError("lock", message, LOCK_FILE, number, "delete the other marker lines too, and keep every pin")
    try:
        version = msgspec.json.decode(line, type=_Header).evicard_lock
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise EvidenceError("lock", f"the line is not a pin: {error}", LOCK_FILE, number, _RESTORE) from None
    if version > VERSION:
        message = f"the file is of version {version}, newer than this evicard reads ({VERSION})"
        raise EvidenceError("lock", message, LOCK_FILE, number, "upgrade evicard")
    return True


def encode_pins(pins: Pins) -> bytes:
    lines: list[_Header | Pin] = [_Header(VERSION)]
    for _, pin in sorted(pins.items()):
        lines += pin.rivals if isinstance(pin, ContestedPin) else [pin]
    return msgspec.json.Encoder().encode_lines(lines)
