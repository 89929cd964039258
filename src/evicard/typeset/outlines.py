"""The last step of drawing: each text of a typeset card as glyph outlines, with the `<text>` kept but unpainted.

Cards of every revision are verified by outlining their declared text again, so this output is a stored format.
"""

import re
from typing import Final

from evicard.typeset.runs import ID
from evicard.typeset.shaping import Face, Fonts

UNPAINTED: Final = 'fill-opacity="0"'

# The one form in which a page writes text: its place, its style, and then data-* attributes.
_TEXT = re.compile(rb'<text x="([^"]*)" y="([^"]*)" (font-size[^>]*?fill="[^"]*")([^>]*)>([^<]*)</text>')
_ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')
_DRAWN = (
    b'<g transform="matrix(%b %b %b)" %b>%b</g><text x="%b" y="%b" %b%b '
    + UNPAINTED.encode()
    + b' textLength="%d">%b</text>'
)


def _unescape(text: str) -> str:
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", '"').replace("&amp;", "&")


class Outliner:
    def __init__(self, fonts: Fonts) -> None:
        self._fonts = fonts
        self._styles: dict[bytes, tuple[Face, float, bytes, bytes]] = {}

    def _style(self, attributes: bytes) -> tuple[Face, float, bytes, bytes]:
        style = dict(_ATTRIBUTE.findall(attributes.decode()))
        face = self._fonts.face("font-weight" in style, "font-family" in style, "font-variant" in style)
        scale = float(style["font-size"]) / 1000
        matrix = "{0} 0 0 {0}".format(f"{scale:g}".removeprefix("0"))
        self._styles[attributes] = face, scale, matrix.encode(), f'fill="{style["fill"]}"'.encode()
        return self._styles[attributes]

    def outline(self, typeset: bytes, prefix: bytes) -> bytes:
        """`prefix` starts every id, so that two cards can be inlined in one page."""
        parts = _TEXT.split(typeset)
        body: list[bytes] = []
        glyphs = ""
        styles = self._styles
        for before, x, y, style, data, content in zip(*[iter(parts)] * 6):  # noqa: B905 - the last part is no text.
            face, scale, matrix, fill = styles.get(style) or self._style(style)
            text = content.decode()
            run = face.lines[_unescape(text) if "&" in text else text]
            glyphs += run.glyphs
            body += before, _DRAWN % (matrix, x, y, fill, run.uses, x, y, style, data, run.advance * scale + 1, content)
        body.append(parts[-1].removesuffix(b"</svg>\n"))
        definitions = self._fonts.table.definitions(glyphs, prefix)
        return b"".join((b"".join(body).replace(ID, prefix), definitions, b"</defs>\n</svg>\n"))
