"""One font file: HarfBuzz shapes with it, and each glyph is outlined once."""

import re
from collections.abc import Callable
from functools import cache, cached_property
from hashlib import sha256
from operator import add
from pathlib import Path

import uharfbuzz as hb

from evicard.base.text import is_syllable
from evicard.typeset.pen import EM, PathPen
from evicard.typeset.runs import ID_PLACEHOLDER, GlyphTable, ShapedText, joined, raised

REGULAR = 400
BOLD = 700

# With any of these on, Pretendard draws 0x43 with a multiplication sign and a->b with an arrow.
_FEATURES = {"calt": False, "liga": False, "clig": False}
_TABULAR_FEATURES = {**_FEATURES, "tnum": True}
_LANGUAGE = "und"  # HarfBuzz would otherwise ask the locale.
_FIGURE = re.compile(r"[A-Za-z.,:/%+_-]*[0-9][0-9A-Za-z.,:/%+_-]*")
"""A number, a time, a hash or a numbered name."""
_MISSING_GLYPH = 0
_OUTLINE_HASH_DIGITS = 12


class Font:
    def __init__(
        self,
        id_letter: str | None,
        source: Path | bytes,
        table: GlyphTable,
        *,
        index: int = 0,
        weight: int = REGULAR,
        tabular: bool = False,
    ):
        """`id_letter` names a bundled font in the ids of its glyphs; a project's font has none.

        Outlines are added to `table`. `index` picks a font of a collection, and `weight` an instance of a variable one.
        """
        self._table = table
        self._id_letter, self._source, self._index, self._weight = id_letter, source, index, weight
        self._features = _TABULAR_FEATURES if tabular else _FEATURES
        self._glyphs: dict[int, ShapedText] = {}
        self._first_glyph = cache(lambda text: self._place(text)[0])

    @cached_property
    def _font(self) -> hb.Font:
        blob = hb.Blob.from_file_path(self._source) if isinstance(self._source, Path) else hb.Blob(self._source)
        font = hb.Font(hb.Face(blob, self._index))
        font.set_variations({"wght": self._weight})
        return font

    @cached_property
    def _units_per_em(self) -> int:
        return int(self._font.face.upem)

    @cached_property
    def _has_hangul(self) -> bool:
        return bool(self._place("가"))

    @cached_property
    def _draw_glyph(self) -> Callable[[int, PathPen], None]:
        # HarfBuzz opens a font far sooner than fontTools, but only its CFF outlines are the same in every version.
        if "CFF " in self._font.face.table_tags:
            return self._font.draw_glyph_with_pen  # type: ignore[no-any-return]
        from evicard.typeset.sfnt import glyph_drawer

        return glyph_drawer(self._source, self._index, self._weight)

    def shape(self, text: str) -> ShapedText | None:
        """`text` as kerned glyphs, or None if the font lacks one of them."""
        # A new word seldom has new parts. In the bundled fonts, each character of a figure is one glyph whose place
        # depends on nothing but the next, and a syllable of Hangul is one whose place depends on nothing.
        if self._id_letter and _FIGURE.fullmatch(text):
            glyphs = [*map(self._first_glyph, map(add, text, [*text[1:], ""]))]
        elif self._id_letter and all(map(is_syllable, text)) and self._has_hangul:
            glyphs = [*map(self._first_glyph, text)]
        else:
            glyphs = self._place(text)
        return joined(glyphs, 0, self._units_per_em) if glyphs else None

    def _place(self, text: str) -> list[ShapedText]:
        """Asks HarfBuzz. Advances and offsets are in the font's own units. Returns no glyphs if it lacks one."""
        buffer = hb.Buffer()
        buffer.add_str(text)
        buffer.language = _LANGUAGE
        buffer.guess_segment_properties()
        hb.shape(self._font, buffer, self._features)
        numbers = [info.codepoint for info in buffer.glyph_infos]
        if _MISSING_GLYPH in numbers:
            return []
        known, placed = self._glyphs, []
        for number, position in zip(numbers, buffer.glyph_positions, strict=True):
            x_offset, y_offset, advance, _ = position.position
            glyph = known.get(number) or self._outline(number)
            if y_offset:
                glyph = raised(glyph, y_offset * EM // self._units_per_em)
            placed.append(ShapedText(advance, glyph.ink, glyph.uses, glyph.glyphs, glyph.use_at_x, x_offset))
        return placed

    def _outline(self, number: int) -> ShapedText:
        pen = PathPen(self._units_per_em)
        self._draw_glyph(number, pen)
        path = pen.path()
        glyph_id = self._glyph_id(number, path)
        use = b'<use href="#%b%b"' % (ID_PLACEHOLDER, glyph_id.encode())
        code = self._table.code_of(glyph_id, path)
        glyph = self._glyphs[number] = ShapedText(0, pen.bounds(), use + b"/>", code, use + b' x="%d"/>')
        return glyph

    def _glyph_id(self, number: int, path: str) -> str:
        """The part of an id that follows the card's prefix. It names the same outline in every card."""
        if self._id_letter:
            return f"{self._id_letter}{number:x}"
        # A glyph's number means another shape in each project's font, and cards of two projects can share a page.
        return "U" + sha256(path.encode()).hexdigest()[:_OUTLINE_HASH_DIGITS]
