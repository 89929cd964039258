"""Whether a group of outlines draws the text that a card declares beside it.

The text is outlined again, and the two are compared as geometry: the same shapes, in the same order and place. How the
markup is written makes no difference, so it is free to change between releases.
"""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from math import isclose
from typing import TypeAlias

from msgspec import Struct

from evicard.base.text import escape
from evicard.linter.css.units import transform
from evicard.linter.document import SVG, Element, parse
from evicard.linter.errors import UnsupportedError
from evicard.linter.geometry.primitives import IDENTITY, Matrix, Point, multiply, translated
from evicard.typeset.outlines import Outliner
from evicard.typeset.shaping import Fonts

TEXT_STYLE = ("font-size", "font-weight", "font-family", "font-variant", "fill")
_ROUNDING = 0.005
"""How far a point may lie from its place, in em, through the rounding of coordinates."""
_KERNING = 0.2
"""How far a glyph may be kerned towards or away from the one before it, in em."""

_Segments: TypeAlias = list[tuple[str, tuple[Point, ...]]]


class _Glyph(Struct):
    segments: _Segments
    matrix: Matrix
    """From the path's coordinates to those of the text's parent."""


class OutlineChecker:
    def __init__(self, root: Element, fonts: Fonts, *, any_kerning: bool) -> None:
        """`any_kerning` is for a card of another release, which may have spaced its glyphs otherwise."""
        self._paths, self._outliner = _glyph_paths(root), Outliner(fonts)
        self._spacing = _KERNING if any_kerning else _ROUNDING
        self._segments = cache(_segments)

    def draws(self, outline: Element, text: Element) -> bool:
        """Raises `CheckFailed` if no font has one of the text's characters."""
        is_unpainted = text.get("fill-opacity") == "0" and not len(text)
        if not is_unpainted or outline.get("fill") != text.get("fill"):
            return False
        try:
            fresh = self._outlined_again(text)
            expected = list(self._glyphs(fresh[0], IDENTITY, _glyph_paths(fresh), outermost=True))
            drawn = list(self._glyphs(outline, IDENTITY, self._paths, outermost=True))
            return self._match(drawn, expected, float(text.get("font-size", "")))
        except (UnsupportedError, LookupError, ValueError, ArithmeticError):
            return False  # The text or its outlines are written in a way that no release writes them.

    def _outlined_again(self, text: Element) -> Element:
        keys = ["x", "y", *(key for key in TEXT_STYLE if key in text.attrib)]
        attributes = " ".join(f'{key}="{escape(text.get(key, ""))}"' for key in keys)
        typeset = f'<svg xmlns="{SVG[1:-1]}"><text {attributes}>{escape(text.text or "")}</text></svg>\n'
        return parse(self._outliner.outline(typeset.encode(), b"g"))

    def _glyphs(
        self, element: Element, matrix: Matrix, paths: dict[str, str], *, outermost: bool = False
    ) -> Iterator[_Glyph]:
        """Raises `UnsupportedError` for anything but groups and references that only place glyphs."""
        keys = set(element.attrib) - {"fill"} if outermost else set(element.attrib)
        matrix = multiply(matrix, transform(element.get("transform", ""), css=False))
        if element.tag == SVG + "g" and keys <= {"transform"}:
            for child in element:
                yield from self._glyphs(child, matrix, paths)
        elif element.tag == SVG + "use" and keys <= {"href", "x", "y", "transform"} and not len(element):
            matrix = translated(matrix, float(element.get("x", "0")), float(element.get("y", "0")))
            yield _Glyph(self._segments(paths[element.get("href", "")]), matrix)
        else:
            raise UnsupportedError

    def _match(self, drawn: list[_Glyph], expected: list[_Glyph], font_size: float) -> bool:
        if len(drawn) != len(expected):
            return False
        pairs = list(zip(drawn, expected, strict=True))
        if not all(_same_shape(one, other, _ROUNDING * font_size) for one, other in pairs):
            return False
        shifts = [0.0, *(one.matrix[4] - other.matrix[4] for one, other in pairs)]
        return all(abs(after - before) <= self._spacing * font_size for before, after in pairwise(shifts))


def _same_shape(one: _Glyph, other: _Glyph, tolerance: float) -> bool:
    """Whether two glyphs are the same but for where they stand along the line."""
    if [kind for kind, _ in one.segments] != [kind for kind, _ in other.segments]:
        return False
    coordinates = zip(_coordinates(one), _coordinates(other), strict=True)
    return all(isclose(first, second, rel_tol=0, abs_tol=tolerance) for first, second in coordinates)


def _coordinates(glyph: _Glyph) -> Iterator[float]:
    a, b, c, d, _, f = glyph.matrix
    for _, points in glyph.segments:
        for x, y in points:
            yield a * x + c * y
            yield b * x + d * y + f


def _segments(path_data: str) -> _Segments:
    """A path in absolute coordinates, however its commands were abbreviated."""
    from fontTools.pens.recordingPen import RecordingPen
    from fontTools.svgLib.path import parse_path

    pen = RecordingPen()
    try:
        parse_path(path_data, pen)
    except (AttributeError, TypeError) as error:  # What fontTools runs into in some ill-formed paths.
        raise UnsupportedError from error
    return list(pen.value)


def _glyph_paths(root: Element) -> dict[str, str]:
    """The path data that each reference draws. An id that is given twice is left out: a renderer may pick either."""
    paths: dict[str, str] = {}
    seen: set[str] = set()
    for element in root.iterfind(".//*[@id]"):
        reference, parent = "#" + element.get("id", ""), element.getparent()
        in_plain_defs = parent is not None and parent.tag == SVG + "defs" and not parent.attrib
        is_plain_path = element.tag == SVG + "path" and set(element.attrib) == {"id", "d"} and not len(element)
        if reference not in seen and in_plain_defs and is_plain_path:
            paths[reference] = element.get("d", "")
        else:
            paths.pop(reference, None)
        seen.add(reference)
    return paths
