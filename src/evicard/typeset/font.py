"""One font file: HarfBuzz shapes with it, and each glyph is outlined once."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import uharfbuzz as hb
from msgspec import Struct

from evicard.typeset.pen import EM, Box, PathPen

# With any of these on, Pretendard draws 0x43 with a multiplication sign and a->b with an arrow.
_FEATURES = {"calt": False, "liga": False, "clig": False}
_LANGUAGE = "und"  # HarfBuzz would otherwise ask the locale.


class Glyph(Struct, frozen=True, gc=False):
    key: bytes
    """Unique among a card's glyphs."""
    path: bytes
    """Its `<path>` element, from the key on."""
    ink: Box | None


Placed = tuple[Glyph, int, int]
"""A glyph and the x and y of its origin."""


class Font:
    def __init__(self, key: str, source: Path | bytes, *, index: int = 0, weight: int = 400, tabular: bool = False):
        self._key, self._source, self._index, self._weight = key, source, index, weight
        self._features = {**_FEATURES, "tnum": tabular}
        self._glyphs: dict[int, Glyph] = {}

    @cached_property
    def _font(self) -> hb.Font:
        blob = hb.Blob.from_file_path(self._source) if isinstance(self._source, Path) else hb.Blob(self._source)
        font = hb.Font(hb.Face(blob, self._index))
        font.set_variations({"wght": self._weight})
        return font

    @cached_property
    def _units(self) -> int:
        return int(self._font.face.upem)

    @cached_property
    def _draw(self) -> Callable[[int, PathPen], None]:
        """HarfBuzz opens a font at once, but only its CFF outlines are the same in every version."""
        if "CFF " in self._font.face.table_tags:
            return self._font.draw_glyph_with_pen  # type: ignore[no-any-return]
        from evicard.typeset.sfnt import outliner

        return outliner(self._source, self._index, self._weight)

    def shape(self, text: str) -> tuple[list[Placed], int] | None:
        """The glyphs of `text` and its advance, or None if the font lacks one."""
        buffer = hb.Buffer()
        buffer.add_str(text)
        buffer.language = _LANGUAGE
        buffer.guess_segment_properties()
        hb.shape(self._font, buffer, self._features)
        placed, x, scale, glyphs = [], 0, EM / self._units, self._glyphs
        for info, position in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            if not (number := info.codepoint):
                return None
            glyph = glyphs.get(number) or self._outline(number)
            placed.append((glyph, round((x + position.x_offset) * scale), round(position.y_offset * -scale)))
            x += position.x_advance
        return placed, round(x * scale)

    def _outline(self, number: int) -> Glyph:
        pen = PathPen(self._units)
        self._draw(number, pen)
        key = f"{self._key}{number:x}"
        self._glyphs[number] = Glyph(key.encode(), f'{key}" d="{pen.path()}"/>\n'.encode(), pen.bounds())
        return self._glyphs[number]
