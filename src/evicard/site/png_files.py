"""PNG files that evicard wrote carry its name, so that it never replaces anyone else's picture."""

import os
import re
import struct
import zlib
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote, unquote

from evicard.base import limits
from evicard.base.files import Root, read_regular
from evicard.base.outputs import SVG_SUFFIX
from evicard.base.writing import cannot_write, foreign_file, writing
from evicard.posts.stored_files import named_original

_HEADER_END = 33
"""Where the header chunk, which must come first, ends in every PNG."""
_SOURCE = re.compile(rb"tEXtSource\0(?P<digest>[0-9a-f]{64}) (?P<name>[!-~]+) ")


def _text_chunk(keyword: str, text: str) -> bytes:
    """A PNG chunk is the length of its data, its four-letter type, the data, and a checksum of type and data."""
    type_and_data = f"tEXt{keyword}\0{text}".encode("ascii")
    return struct.pack(">I", len(type_and_data) - 4) + type_and_data + struct.pack(">I", zlib.crc32(type_and_data))


_SIGNATURE = _text_chunk("Software", "evicard")


def add_signature(png: bytes, svg: bytes = b"") -> bytes:
    """With the `svg` of a card, the PNG also says what it shows, so that a copy of it can be checked."""
    name = named_original(SVG_SUFFIX, svg)
    source = _text_chunk("Source", f"{sha256(svg).hexdigest()} {quote(name)} ") if name else b""
    return png[:_HEADER_END] + _SIGNATURE + source + png[_HEADER_END:]


def source_of(png: bytes) -> tuple[str, str] | None:
    """The file in `cards/` that a signed PNG was drawn from, and its SHA-256."""
    found = _SOURCE.match(png, _HEADER_END + len(_SIGNATURE) + 4)
    return (unquote(found["name"].decode()), found["digest"].decode()) if found else None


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
