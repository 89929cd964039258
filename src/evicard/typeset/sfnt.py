"""What needs fontTools, which is slow to import: users' font files, and outlines that are not plain CFF."""

from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import Any

from fontTools.pens.basePen import BasePen
from fontTools.ttLib import TTFont

from evicard.base.findings import UsageError
from evicard.typeset.pen import PathPen, Point

_OUTLINE_TABLES = ("glyf", "CFF ", "CFF2")
_COLOUR_TABLES = ("COLR", "SVG ", "sbix", "CBDT")
_LIGHTEST_BOLD = 600


class _SegmentPen(BasePen):  # type: ignore[misc]
    """Takes components and runs of off-curve points apart into single segments."""

    def __init__(self, glyphs: Any, pen: PathPen) -> None:
        super().__init__(glyphs)
        self._moveTo, self._lineTo, self._closePath = pen.moveTo, pen.lineTo, pen.closePath
        self._pen = pen

    def _curveToOne(self, *points: Point) -> None:
        self._pen.curveTo(*points)

    _qCurveToOne = _curveToOne


def glyph_drawer(source: Path | bytes, index: int, weight: int) -> Callable[[int, PathPen], None]:
    """A function that draws the glyph of a given number with a pen."""
    font = TTFont(BytesIO(source.read_bytes() if isinstance(source, Path) else source), fontNumber=index)
    glyphs = font.getGlyphSet(location={"wght": weight} if "fvar" in font else None)

    def draw(number: int, pen: PathPen) -> None:
        try:
            glyphs[font.getGlyphName(number)].draw(_SegmentPen(glyphs, pen))
        except Exception as error:  # fontTools raises whatever a damaged table runs into.
            raise UsageError("font", f"a font in `fonts` has a damaged glyph: {error}") from None

    return draw


def unpack_font(content: bytes, index: int, path: str) -> tuple[bytes, bool]:
    """A TTF, OTF, collection or WOFF file as bytes that HarfBuzz reads, and whether the font is a bold one."""
    try:
        if index and not content.startswith(b"ttcf"):
            raise ValueError(f"it is no collection, so it has no index {index}")
        font = TTFont(BytesIO(content), fontNumber=index, recalcTimestamp=False, recalcBBoxes=False)
        if not any(table in font for table in _OUTLINE_TABLES):
            raise ValueError("it has no outlines")
        if any(table in font for table in _COLOUR_TABLES):
            raise ValueError("it is a colour font, whose outlines are blank or partial")
        if not font.getBestCmap():
            raise ValueError("it maps no Unicode character")
        if font.flavor:  # WOFF or WOFF2, which HarfBuzz does not decompress.
            font.flavor = None
            font.save(plain := BytesIO())
            content = plain.getvalue()
        is_variable = "fvar" in font  # It serves as regular and as bold alike.
        is_bold = not is_variable and "OS/2" in font and font["OS/2"].usWeightClass >= _LIGHTEST_BOLD
        return content, is_bold
    except Exception as error:  # fontTools raises whatever a damaged table runs into.
        fix = "use a TTF, OTF, TTC or WOFF2 file with outlines in one colour"
        raise UsageError("font", f"cannot read the font: {error}", path, fix=fix) from None
