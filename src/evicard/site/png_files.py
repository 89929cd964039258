"""PNG files that evicard wrote carry its name, so that it never replaces anyone else's picture."""

import os
import struct
import zlib
from pathlib import Path

from evicard.base import limits
from evicard.base.files import Root, read_regular
from evicard.base.writing import cannot_write, foreign_file, writing

# A PNG chunk is the length of its data, its four-letter type, the data, and a checksum of type and data.
_TYPE_AND_DATA = b"tEXtSoftware\0evicard"
_SIGNATURE = struct.pack(">I", len(_TYPE_AND_DATA) - 4) + _TYPE_AND_DATA + struct.pack(">I", zlib.crc32(_TYPE_AND_DATA))
_HEADER_END = 33
"""Where the header chunk, which must come first, ends in every PNG."""


def add_signature(png: bytes) -> bytes:
    return png[:_HEADER_END] + _SIGNATURE + png[_HEADER_END:]


def has_signature(png: bytes) -> bool:
    return png.startswith(_SIGNATURE, _HEADER_END)


def write_picture(path: Path, png: bytes) -> None:
    """Writes a signed PNG. Refuses to replace a file that has no signature."""
    try:
        if os.path.lexists(path) and not has_signature(read_regular(path, limits.RECEIPT_BYTES)):
            raise foreign_file(str(path), fix="move or delete it, or choose another name")
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cannot_write(str(path), error) from None
    with writing(Root(path.parent)) as stage:
        stage.put(path.name, add_signature(png))
        stage.commit()
