"""The last step of drawing: each text of a typeset card becomes glyph outlines.

The `<text>` stays in the card, unpainted, so that it can still be selected, searched and read aloud.
"""

import re
from functools import lru_cache
from hashlib import sha256
from string import ascii_letters

from evicard.base.text import unescape
from evicard.typeset.pen import EM
from evicard.typeset.runs import ID_PLACEHOLDER
from evicard.typeset.shaping import Face, Fonts

_TEXT = re.compile(rb"<text ([^>]*)>([^<]*)</text>")
_ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')
_PREFIX_LETTERS = 3
_FOOTER_CHARACTERS = "0123456789abcdef:"
"""A footer's time and hashes use other ones of these after every run. Defining them all keeps the diff small."""


def id_prefix(name: str, variant: str) -> bytes:
    """The start of every id in one variant of the card `name`, which keeps ids apart when cards share a page.

    It does not depend on what the card says, so a changed value leaves the card's other lines as they were. The hash
    is short because every glyph repeats it. A collision does no harm: the rest of an id determines the outline.
    """
    digest = sha256(f"{name}{variant}".encode()).digest()
    return "".join(ascii_letters[byte % len(ascii_letters)] for byte in digest[:_PREFIX_LETTERS]).encode()


class Outliner:
    def __init__(self, fonts: Fonts) -> None:
        self._fonts = fonts
        self._footer_glyphs = fonts.face().words[_FOOTER_CHARACTERS].glyphs
        # The cards of a batch set text with the same attributes again and again.
        self._wrapper = lru_cache(4096)(self._new_wrapper)

    def _new_wrapper(self, attributes: bytes) -> tuple[Face, float, bytes, bytes]:
        """The face and scale of a `<text>` with these attributes, and the markup before and after its glyphs."""
        given = dict(_ATTRIBUTE.findall(attributes.decode()))
        # A typeset card writes each of these attributes only to depart from the default.
        face = self._fonts.face("font-weight" in given, "font-family" in given, "font-variant" in given)
        scale = float(given["font-size"]) / EM
        factor = f"{scale:g}".removeprefix("0")
        before = f'<g transform="matrix({factor} 0 0 {factor} {given["x"]} {given["y"]})" fill="{given["fill"]}">'
        # On a line of its own, the short `<text>` is the context of a diff in place of the long outlines.
        after = b'</g>\n<text %b fill-opacity="0" textLength="' % attributes
        return face, scale, before.encode(), after

    def outline(self, typeset: bytes, prefix: bytes) -> bytes:
        """The finished card. `prefix`, from `id_prefix`, starts every id."""
        # The split gives three parts for each text (what precedes it, its attributes, its content), then the rest.
        parts = _TEXT.split(typeset)
        body: list[bytes] = []
        glyphs = self._footer_glyphs
        for shapes, attributes, content in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
            face, scale, before, after = self._wrapper(attributes)
            text = content.decode()
            line = face.lines[unescape(text) if "&" in text else text]
            glyphs += line.glyphs
            # `textLength` holds the unpainted text to the width of its outlines, whichever font the reader has.
            body += shapes, before, line.uses, after, b'%d">' % (line.advance * scale + 1), content, b"</text>"
        body += parts[-1].removesuffix(b"</svg>\n"), b"<defs>\n"
        # The stored paths lack their start, so that one join writes it, the prefix and the whole card.
        pieces = [b"".join(body).replace(ID_PLACEHOLDER, prefix), *self._fonts.table.paths(glyphs)]
        pieces[-1] += b"</defs>\n</svg>\n"
        return (b'<path id="' + prefix).join(pieces)
