"""PNG files that evicard wrote carry its name, so that it never replaces anyone else's picture."""

import os
import struct
import zlib
from pathlib import Path

from evicard.base import limits
from evicard.base.files import Root, read_regular
from evicard.base.findings import UsageError
from evicard.base.writing import cannot_write, writing

_TEXT = b"tEXtSoftware\0evicard"
_CHUNK = struct.pack(">I", len(_TEXT) - 4) + _TEXT + struct.pack(">I", zlib.crc32(_TEXT))
_HEADER_END = 33


def signed(png: bytes) -> bytes:
    return png[:_HEADER_END] + _CHUNK + png[_HEADER_END:]


def is_signed(png: bytes) -> bool:
    return png.startswith(_CHUNK, _HEADER_END)


def write_picture(path: Path, png: bytes) -> None:
    try:
        if os.path.lexists(path) and not is_signed(read_regular(path, limits.RECEIPT_BYTES)):
            raise UsageError("foreign-file", "evicard did not generate this file, and will not replace it", str(path))
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cannot_write(str(path), error) from None
    with writing(Root(path.parent)) as stage:
        stage.put(path.name, signed(png))
        stage.commit()
