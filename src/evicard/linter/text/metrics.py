"""How wide text is. A card's fonts are known; for other text, the narrowest and widest that a reader may get."""

import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import msgspec

from evicard.linter.css.style import Style
from evicard.linter.geometry.primitives import Box, union

if TYPE_CHECKING:
    from evicard.typeset.shaping import Face, Fonts

_Glyph: TypeAlias = tuple[int, int, int, int, int]
"""Advance, left bearing, top, right bearing and bottom."""

_SANS, _SERIF = ("arial", "wide-sans"), ("times", "wide-serif")
# Every system has these families, or a font with their widths, so what follows them in a list is never used.
_CERTAIN = {
    **dict.fromkeys(("arial", "helvetica", "trebuchet ms"), ("arial",)),
    **dict.fromkeys(("times", "times new roman", "times-roman"), ("times",)),
    **dict.fromkeys(("courier", "courier new", "monospace"), ("mono",)),
    **dict.fromkeys(("sans-serif", "system-ui"), _SANS),
    "serif": _SERIF,
}
_LIKELY = {
    "mono|code|courier|consol|menlo|monaco|typewriter": ("mono",),
    "black|heavy|bold|wide|expanded|extended": ("arial", "wide-sans bold"),
    "liberation sans|arimo|helvetica|arial|roboto|segoe|calibri|apple|blinkmac": ("arial",),
    "liberation serif|tinos|times": ("times",),
    "(?<!sans )serif|georgia": _SERIF,
}
OVERHANG = (50, 120)
"""How far italics may lean out before and after their upright box."""
_KERNING = 0.97
"""Kerning, which the tables lack, narrows a word by up to this."""


class Extent(NamedTuple):
    """In thousandths of an em from the start of the baseline."""

    advance: float
    ink: Box | None


def face_of(style: Style, fonts: "Fonts") -> "Face":
    return fonts.face(style.weight >= 600, "mono" in style.family, style.tabular)


def extents(text: str, style: Style, fonts: "Fonts | None") -> tuple[Extent, Extent]:
    """In the narrowest and in the widest font."""
    if fonts is None:
        return _range(text, style.family, style.weight > 500, style.italic)
    face = face_of(style, fonts)
    run = face.lines[text.strip(" ")]
    # A shaped line has no space at its ends, while one part of a text may.
    before, after = face.space * text.startswith(" "), face.space * (text.endswith(" ") and text != " ")
    ink = run.ink and (run.ink[0] + before, run.ink[1], run.ink[2] + before, run.ink[3])
    return Extent(before + run.advance + after, ink), Extent(before + run.advance + after, ink)


@lru_cache(maxsize=4096)
def _range(text: str, family: str, bold: bool, italic: bool) -> tuple[Extent, Extent]:
    names = [name + " bold" * (bold and "bold" not in name) for name in _candidates(family)]
    found = sorted((_measure(text, name) for name in names), key=lambda extent: extent.advance)
    narrow, wide = found[0], found[-1]
    if not (narrow.ink and wide.ink):
        return narrow, wide
    left, top, right, bottom = union(extent.ink for extent in found if extent.ink)
    before, after = OVERHANG if italic else (0, 0)
    return (
        Extent(narrow.advance * _KERNING, (left - before, top, narrow.ink[2] * _KERNING + after, bottom)),
        Extent(wide.advance, (wide.ink[0] - before, top, right + after, bottom)),
    )


@lru_cache(maxsize=256)
def _candidates(family: str) -> list[str]:
    names: set[str] = set()
    for name in filter(None, (part.strip(" \"'") for part in family.split(","))):
        if name in _CERTAIN:
            return sorted({*names, *_CERTAIN[name]})
        names.update(next((fonts for pattern, fonts in _LIKELY.items() if re.search(pattern, name)), _SANS))
    return sorted({*names, *(("times",) if names else _SERIF)})


def _measure(text: str, font: str) -> Extent:
    glyphs, x, boxes = _table()[font], 0, []
    for character in unicodedata.normalize("NFC", text):
        advance, left, top, right, bottom = glyphs.get(character) or _guess(character, glyphs)
        if top < bottom:
            boxes.append((x + left, top, x + advance - right, bottom))
        x += advance
    return Extent(x, union(boxes) if boxes else None)


def _guess(character: str, glyphs: dict[str, _Glyph]) -> _Glyph:
    """A generous box for a character that the tables lack."""
    kind = unicodedata.category(character)
    if kind in ("Cf", "Cc") or "\ufe00" <= character <= "\ufe0f":
        return 0, 0, 0, 0, 0
    if kind[0] == "Z":
        return 1000 if character in "\u2001\u2003\u3000" else 500, 0, 0, 0, 0
    if kind in ("Mn", "Me"):
        return 0, -500, -950, 0, 250
    if base := glyphs.get(unicodedata.normalize("NFD", character)[0]):
        return base[0], base[1], base[2] - 220, base[3], max(base[4], 200)
    if kind == "So" or character > "\U0001f000":
        return 1250, 0, -950, 0, 250
    if unicodedata.east_asian_width(character) in "WF":
        return 1000, 30, -860, 30, 130
    return 700 if "\u0590" <= character < "\u0700" or kind[0] == "N" else 950, 0, -900, 0, 250


@cache
def _table() -> dict[str, dict[str, _Glyph]]:
    fonts = msgspec.json.decode(Path(__file__).with_name("widths.json").read_bytes())
    characters = fonts.pop("characters")
    return {name: dict(zip(characters, rows, strict=True)) for name, rows in fonts.items()}
