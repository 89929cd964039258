"""One font file: HarfBuzz shapes with it, and each glyph is outlined once."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import uharfbuzz as hb

from evicard.typeset.pen import EM, PathPen
from evicard.typeset.runs import ID_PLACEHOLDER, GlyphTable, ShapedText, raised

# With any of these on, Pretendard draws 0x43 with a multiplication sign and a->b with an arrow.
_FEATURES = {"calt": False, "liga": False, "clig": False}
_LANGUAGE = "und"  # HarfBuzz would otherwise ask the locale.


class Font:
    def __init__(
        self,
        key: str,
        source: Path | bytes,
        table: GlyphTable,
        *,
        index: int = 0,
        weight: int = 400,
        tabular: bool = False,
    ):
        """`key` starts the ids of its glyphs, whose outlines it adds to `table`."""
        self._table = table
        self._key, self._source, self._index, self._weight = key, source, index, weight
        self._features = {**_FEATURES, "tnum": True} if tabular else _FEATURES
        self._glyphs: dict[int, ShapedText] = {}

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

    def shape(self, text: str) -> tuple[list[ShapedText], list[int]] | None:
        """The glyphs of `text`, and the x of each followed by the x at which they end. None if the font lacks one."""
        buffer = hb.Buffer()
        buffer.add_str(text)
        buffer.language = _LANGUAGE
        buffer.guess_segment_properties()
        hb.shape(self._font, buffer, self._features)
        numbers, glyphs = [info.codepoint for info in buffer.glyph_infos], self._glyphs
        if 0 in numbers:
            return None
        runs, xs, x, units = [], [], 0, self._units
        for number, position in zip(numbers, buffer.glyph_positions, strict=True):
            across, up, advance, _ = position.position
            glyph = glyphs.get(number) or self._outline(number)
            runs.append(raised(glyph, up * EM // units) if up else glyph)
            xs.append((x + across) * EM // units)
            x += advance
        xs.append(x * EM // units)
        return runs, xs

    def _outline(self, number: int) -> ShapedText:
        pen = PathPen(self._units)
        self._draw(number, pen)
        key = f"{self._key}{number:x}".encode()
        use = b'<use href="#%b%b"' % (ID_PLACEHOLDER, key)
        code = self._table.code_of(b'%b" d="%b"/>\n' % (key, pen.path().encode()))
        glyph = self._glyphs[number] = ShapedText(0, pen.bounds(), use + b"/>", code, use + b' x="%d"/>')
        return glyph
