"""Memos of builds and exports. They lie in the user's cache folder, so they are never committed, published or cloned.

One is read back only whole, and only by the code and libraries that wrote it. Failing to read or write is no error.
"""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec
from xxhash import xxh3_128_digest

from evicard.base import limits
from evicard.base.files import Root, read_regular

FOLDER_VARIABLE = "EVICARD_CACHE_DIR"
_SUFFIX = ".evicard-memo"
_KEPT_SECONDS = 30 * 24 * 3600
_FINGERPRINT_BYTES = 16
_T = TypeVar("_T")


def fingerprint(data: object) -> bytes:
    """A 128-bit hash that tells whether `data` changed. It guards against accidents, and no pin rests on it."""
    return xxh3_128_digest(msgspec.msgpack.encode(data))


def load(root: Root, kind: type[_T]) -> _T | None:
    try:
        content = read_regular(_path(root, kind), limits.RECEIPT_BYTES)
        seal, encoded = content[:_FINGERPRINT_BYTES], content[_FINGERPRINT_BYTES:]
        return msgspec.msgpack.decode(encoded, type=kind) if seal == _seal(encoded) else None
    except (OSError, RuntimeError):  # The second is for a user who has no home.
        return None


def save(root: Root, data: object) -> None:
    """Call it under the folder's write lock. A write that is cut short leaves a file whose seal does not fit."""
    encoded = msgspec.msgpack.encode(data)
    with suppress(OSError, RuntimeError):
        path = _path(root, type(data))
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.write_bytes(_seal(encoded) + encoded)
        for other in path.parent.glob(f"*{_SUFFIX}"):  # Those of projects that are gone would pile up.
            if other.stat().st_mtime < time.time() - _KEPT_SECONDS:
                other.unlink()


def _path(root: Root, kind: type) -> Path:
    from platformdirs import user_cache_dir

    folder = os.environ.get(FOLDER_VARIABLE) or user_cache_dir("evicard", appauthor=False)
    return Path(folder, fingerprint([os.fsencode(root.path), kind.__name__]).hex() + _SUFFIX)


def _seal(encoded: bytes) -> bytes:
    return fingerprint([_installation(), encoded])


@cache
def _installation() -> bytes:
    """Changes with Python, with any file of evicard (its fonts and templates too), and with any installed library."""
    package = os.path.dirname(os.path.dirname(__file__))
    return fingerprint([sys.version, sorted(_file_states(package)), sorted(set(_distributions()))])


def _file_states(folder: str) -> Iterator[tuple[bytes, int, int, int]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if not entry.is_dir():
                status = entry.stat()
                yield os.fsencode(entry.path), status.st_size, status.st_mtime_ns, status.st_ctime_ns
            elif entry.name != "__pycache__":
                yield from _file_states(entry.path)


def _distributions() -> Iterator[bytes]:
    """The names of their metadata folders, which hold the versions. `importlib.metadata` would take longer to ask."""
    for folder in sys.path:
        with suppress(OSError):
            names = os.listdir(folder or ".")
            yield from (os.fsencode(name) for name in names if name.endswith((".dist-info", ".egg-info")))
