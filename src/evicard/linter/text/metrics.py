"""Measures text: exactly in a card's fonts, and otherwise in the narrowest and widest font that a reader may get."""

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
_UNIVERSAL_FAMILIES = {
    **dict.fromkeys(("arial", "helvetica", "trebuchet ms"), ("arial",)),
    **dict.fromkeys(("times", "times new roman", "times-roman"), ("times",)),
    **dict.fromkeys(("courier", "courier new", "monospace"), ("mono",)),
    **dict.fromkeys(("sans-serif", "system-ui"), _SANS),
    "serif": _SERIF,
}
# For any other family, the first pattern that matches its name gives the measured fonts that it resembles.
_SIMILAR_FONTS = {
    "mono|code|courier|consol|menlo|monaco|typewriter": ("mono",),
    "black|heavy|bold|wide|expanded|extended": ("arial", "wide-sans bold"),
    "liberation sans|arimo|helvetica|arial|roboto|segoe|calibri|apple|blinkmac": ("arial",),
    "liberation serif|tinos|times": ("times",),
    "(?<!sans )serif|georgia": _SERIF,
}
OVERHANG = (50, 120)
"""How far italics may lean out before and after their upright box, in thousandths of an em."""
_KERNING = 0.97
"""The table of widths has no kerning, which can narrow a word to this fraction of its width."""


class Extent(NamedTuple):
    """The measures of a string, in thousandths of an em from the start of its baseline."""

    advance: float
    glyph_box: Box | None
    """The bounding box of the glyphs, or None if the string is blank."""


def face_of(style: Style, fonts: "Fonts") -> "Face":
    return fonts.face(style.weight >= 600, "mono" in style.family, style.tabular)


def extents(text: str, style: Style, fonts: "Fonts | None") -> tuple[Extent, Extent]:
    """Measures a string in the narrowest and in the widest font. With a card's `fonts`, the two are the same."""
    if fonts is None:
        return _estimated_extents(text, style.family, style.weight > 500, style.italic)
    face = face_of(style, fonts)
    run = face.lines[text.strip(" ")]
    # A shaped line has no space at its ends, while one part of a text may.
    before = face.space if text.startswith(" ") else 0
    after = face.space if text.endswith(" ") and text != " " else 0
    glyph_box = None
    if run.ink:
        left, top, right, bottom = run.ink
        glyph_box = left + before, top, right + before, bottom
    extent = Extent(before + run.advance + after, glyph_box)
    return extent, extent


@lru_cache(maxsize=4096)
def _estimated_extents(text: str, family: str, bold: bool, italic: bool) -> tuple[Extent, Extent]:
    names = _candidate_fonts(family)
    if bold:
        names = [name if "bold" in name else f"{name} bold" for name in names]
    found = sorted((_measure(text, name) for name in names), key=lambda extent: extent.advance)
    narrow, wide = found[0], found[-1]
    if not (narrow.glyph_box and wide.glyph_box):
        return narrow, wide
    left, top, right, bottom = union(extent.glyph_box for extent in found if extent.glyph_box)
    before, after = OVERHANG if italic else (0, 0)
    return (
        Extent(narrow.advance * _KERNING, (left - before, top, narrow.glyph_box[2] * _KERNING + after, bottom)),
        Extent(wide.advance, (wide.glyph_box[0] - before, top, right + after, bottom)),
    )


@lru_cache(maxsize=256)
def _candidate_fonts(family: str) -> list[str]:
    """The fonts of the table of widths that stand for whatever a reader gets for this `font-family` list."""
    candidates: set[str] = set()
    for part in family.split(","):
        name = part.strip(" \"'")
        if name in _UNIVERSAL_FAMILIES:
            return sorted(candidates.union(_UNIVERSAL_FAMILIES[name]))
        if name:
            candidates.update(_similar_fonts(name))
    # The reader may have none of these families, and then gets the browser's default, which is a serif.
    fallback = ("times",) if candidates else _SERIF
    return sorted(candidates.union(fallback))


def _similar_fonts(name: str) -> tuple[str, ...]:
    for pattern, fonts in _SIMILAR_FONTS.items():
        if re.search(pattern, name):
            return fonts
    return _SANS


def _measure(text: str, font: str) -> Extent:
    glyphs = _table()[font]
    x = 0
    boxes = []
    for character in unicodedata.normalize("NFC", text):
        advance, left, top, right, bottom = glyphs.get(character) or _estimated_glyph(character, glyphs)
        if top < bottom:
            boxes.append((x + left, top, x + advance - right, bottom))
        x += advance
    return Extent(x, union(boxes) if boxes else None)


def _estimated_glyph(character: str, glyphs: dict[str, _Glyph]) -> _Glyph:
    """Generous measures for a character that the table of widths lacks."""
    category = unicodedata.category(character)
    if category in ("Cf", "Cc") or "\ufe00" <= character <= "\ufe0f":  # Controls and variation selectors.
        return 0, 0, 0, 0, 0
    if category[0] == "Z":  # Spaces, of which three are a full em wide.
        advance = 1000 if character in "\u2001\u2003\u3000" else 500
        return advance, 0, 0, 0, 0
    if category in ("Mn", "Me"):  # Combining marks, which sit on the character before.
        return 0, -500, -950, 0, 250
    if base := glyphs.get(unicodedata.normalize("NFD", character)[0]):  # A known letter, with room for accents.
        advance, left, top, right, bottom = base
        return advance, left, top - 220, right, max(bottom, 200)
    if category == "So" or character > "\U0001f000":  # Symbols and emoji.
        return 1250, 0, -950, 0, 250
    if unicodedata.east_asian_width(character) in "WF":  # Hangul, kana and ideographs.
        return 1000, 30, -860, 30, 130
    if "\u0590" <= character < "\u0700" or category[0] == "N":  # Hebrew, Arabic and numerals.
        return 700, 0, -900, 0, 250
    return 950, 0, -900, 0, 250


@cache
def _table() -> dict[str, dict[str, _Glyph]]:
    fonts = msgspec.json.decode(Path(__file__).with_name("widths.json").read_bytes())
    characters = fonts.pop("characters")
    return {name: dict(zip(characters, rows, strict=True)) for name, rows in fonts.items()}
