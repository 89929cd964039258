"""The last step of drawing: each text of a typeset card as glyph outlines, with the `<text>` kept but unpainted.

Cards of every revision are verified by outlining their declared text again, so this output is a stored format.
"""

import re
from functools import lru_cache

from evicard.typeset.runs import ID
from evicard.typeset.shaping import Face, Fonts

_TEXT = re.compile(rb"<text ([^>]*)>([^<]*)</text>")
_ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')


def _unescape(text: str) -> str:
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", '"').replace("&amp;", "&")


class Outliner:
    def __init__(self, fonts: Fonts) -> None:
        self._fonts = fonts
        self._around = lru_cache(4096)(self._new_around)

    def _new_around(self, attributes: bytes) -> tuple[Face, float, bytes, bytes]:
        """A text's face and scale, and the markup before and after its glyphs."""
        given = dict(_ATTRIBUTE.findall(attributes.decode()))
        face = self._fonts.face("font-weight" in given, "font-family" in given, "font-variant" in given)
        scale = float(given["font-size"]) / 1000
        matrix = "{0} 0 0 {0} {x} {y}".format(f"{scale:g}".removeprefix("0"), x=given["x"], y=given["y"])
        before = f'<g transform="matrix({matrix})" fill="{given["fill"]}">'.encode()
        return face, scale, before, b'</g><text %b fill-opacity="0" textLength="' % attributes

    def outline(self, typeset: bytes, prefix: bytes) -> bytes:
        """`prefix` starts every id, so that two cards can be inlined in one page."""
        parts = _TEXT.split(typeset)
        body: list[bytes] = []
        glyphs = ""
        for shapes, attributes, content in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
            face, scale, before, after = self._around(attributes)
            text = content.decode()
            run = face.lines[_unescape(text) if "&" in text else text]
            glyphs += run.glyphs
            body += shapes, before, run.uses, after, b'%d">' % (run.advance * scale + 1), content, b"</text>"
        body += parts[-1].removesuffix(b"</svg>\n"), b"<defs>\n"
        pieces = [b"".join(body).replace(ID, prefix), *self._fonts.table.paths(glyphs)]
        pieces[-1] += b"</defs>\n</svg>\n"
        return (b'<path id="' + prefix).join(pieces)
