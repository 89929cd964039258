"""`evicard.lock`: a version line, then one JSON line a pin, sorted by path, so that git merges it line by line."""

import codecs
from typing import Annotated, Final, TypeAlias

import msgspec
from msgspec import Meta, Struct

from evicard.base import limits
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


class _Header(Struct):
    evicard_lock: int


Pins: TypeAlias = dict[str, Pin]
_PIN = msgspec.json.Decoder(Pin)


def read_pins(root: Root) -> Pins:
    try:
        content = root.read(LOCK_FILE, limits.RECEIPT_BYTES)
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise EvidenceError("lock", f"cannot read the pins: {error.strerror}", LOCK_FILE) from None
    pins: Pins = {}
    has_version_line = False
    for number, line in enumerate(content.removeprefix(codecs.BOM_UTF8).splitlines(), 1):
        try:
            pin = _PIN.decode(line)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            has_version_line |= _is_header(line, number, error)
            continue
        # A union merge may repeat a path. The same hash twice is no conflict.
        if pins.setdefault(pin.path, pin).sha256 != pin.sha256:
            fix = "delete the line of the pin that no longer holds"
            raise EvidenceError("lock", f"{pin.path} has two different pins", LOCK_FILE, number, fix)
    if pins and not has_version_line:
        raise EvidenceError("lock", "the version line is missing", LOCK_FILE, 1, _RESTORE)
    return pins


def _is_header(line: bytes, number: int, error: Exception) -> bool:
    """For a line that is no pin: True for the version line, False for a blank one, and an error for any other."""
    if not line.strip():
        return False
    if line.startswith((b"<<<<<<<", b"=======", b">>>>>>>", b"|||||||")):
        fix = "delete the marker lines and keep one line for each receipt"
        raise EvidenceError("lock", "the file holds merge-conflict markers", LOCK_FILE, number, fix)
    try:
        version = msgspec.json.decode(line, type=_Header).evicard_lock
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise EvidenceError("lock", f"the line is not a pin: {error}", LOCK_FILE, number, _RESTORE) from None
    if version > VERSION:
        message = f"the file is of version {version}, newer than this evicard reads ({VERSION})"
        raise EvidenceError("lock", message, LOCK_FILE, number, "upgrade evicard")
    return True


def encode_pins(pins: Pins) -> bytes:
    return msgspec.json.Encoder().encode_lines([_Header(VERSION), *(pins[path] for path in sorted(pins))])
