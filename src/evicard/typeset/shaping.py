"""Lines of text as positioned glyphs. Layout, the linter and the outlines all measure with these same shapes."""

import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Final, TypeVar

from msgspec import Struct
from unicode_segmentation_rs import graphemes

from evicard.base.findings import CheckFailed, excerpt
from evicard.typeset.font import BOLD, REGULAR, Font
from evicard.typeset.runs import GlyphTable, ShapedText, joined

SANS: Final = "Pretendard, sans-serif"
MONO: Final = "'JetBrains Mono', monospace"

_BUNDLED = Path(__file__).parent / "fonts"
_EMOJI_SELECTOR = "\ufe0f"
"""Asks for the emoji form of the character before it."""
_RIGHT_TO_LEFT = ("R", "AL", "AN")
_CACHED_WORDS = 10_000
_CACHED_LINES = 1000
_T = TypeVar("_T")


class TextCache(dict[str, _T]):
    """Results by text, bounded so that a long batch does not keep every word it has met.

    When it is full it sets its results aside, and forgets those that are not asked for before it is full again.
    """

    def __init__(self, compute: Callable[[str], _T], capacity: int) -> None:
        self._compute, self._capacity = compute, capacity
        self._earlier: dict[str, _T] = {}

    def __missing__(self, text: str) -> _T:
        if len(self) >= self._capacity:
            self._earlier = dict(self)
            self.clear()
        result = self[text] = self._earlier.get(text) or self._compute(text)
        return result


class Face:
    """A font and its fallbacks. `words` and `lines` map text to its `ShapedText`, and raise if a glyph is missing."""

    def __init__(self, fonts: Sequence[Font], emoji: Font) -> None:
        self._fonts, self._emoji = fonts, emoji
        self.words = TextCache(self._shape_word, _CACHED_WORDS)
        self.lines = TextCache(self._shape_line, _CACHED_LINES)
        self.space = self.words[" "].advance

    def _shape_line(self, text: str) -> ShapedText:
        """Spaces collapse, as they do in SVG. Words are shaped one by one, since they recur far more than lines."""
        if " " not in text:
            return self.words[text]
        return joined([*map(self.words.__getitem__, filter(None, text.split(" ")))], self.space)

    def _shape_word(self, word: str) -> ShapedText:
        if not word:
            return joined(())
        # Nearly every word is in the first font, which spares choosing a font for each character.
        if _EMOJI_SELECTOR not in word and (shaped := self._fonts[0].shape(word)):
            return shaped
        runs = []
        for font, clusters in groupby(graphemes(word, True), lambda cluster: self._font_for(cluster, word)):
            part = "".join(clusters)
            shaped = font.shape(part)
            if shaped is None:
                raise _no_glyph(part[0], word)
            runs.append(shaped)
        return joined(runs)

    def _font_for(self, cluster: str, word: str) -> Font:
        """The first font that can draw a grapheme cluster. `word` is quoted if none can."""
        if any(unicodedata.bidirectional(character) in _RIGHT_TO_LEFT for character in cluster):
            message = f"{excerpt(word)} is right-to-left text, which a card cannot draw in the right order"
            raise CheckFailed("glyph", message, fix="keep that text in the post, outside the card")
        fonts = [self._emoji, *self._fonts] if _EMOJI_SELECTOR in cluster else [*self._fonts, self._emoji]
        for font in fonts:
            if font.shape(cluster):
                return font
        missing = [character for character in cluster if not any(font.shape(character) for font in fonts)]
        # With none missing, each character is in some font, but no one font has them all.
        raise _no_glyph(missing[0] if missing else cluster[-1], word)


def _no_glyph(character: str, word: str) -> CheckFailed:
    name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".rstrip()
    fix = 'add a font that has it to evicard.toml, as fonts = ["fonts/NotoSansCJK-Regular.ttc"], and pin that file'
    return CheckFailed("glyph", f"no font has '{character}' ({name}), in {excerpt(word)}", fix=fix)


class UserFont(Struct, frozen=True):
    """A font file that a project lists, or that a reader gives to `verify`."""

    path: str
    content: bytes
    index: int = 0


class _UnpackedFont(Struct, frozen=True):
    content: bytes
    index: int
    is_bold: bool


def _unpack(font: UserFont) -> _UnpackedFont:
    from evicard.typeset.sfnt import unpack_font

    content, is_bold = unpack_font(font.content, font.index, font.path)
    return _UnpackedFont(content, font.index, is_bold)


class Fonts:
    """The bundled fonts, then a project's own."""

    def __init__(self, extra: Sequence[UserFont] = ()) -> None:
        self.table = GlyphTable()
        self._extra = [_unpack(font) for font in extra]
        self._faces: dict[tuple[bool, bool, bool], Face] = {}

    def face(self, bold: bool = False, mono: bool = False, tabular: bool = False) -> Face:
        """`tabular` gives every digit one width. The monospaced font has one weight."""
        key = (bold, mono, tabular)
        if key not in self._faces:
            self._faces[key] = self._new_face(bold, mono, tabular)
        return self._faces[key]

    def _new_face(self, bold: bool, mono: bool, tabular: bool) -> Face:
        table = self.table
        if bold:
            sans = Font("B", _BUNDLED / "Pretendard-Bold.otf", table, tabular=tabular)
        else:
            sans = Font("R", _BUNDLED / "Pretendard-Regular.otf", table, tabular=tabular)
        monospaced = Font("M", _BUNDLED / "JetBrainsMono-Regular.ttf", table)
        fonts = [monospaced, sans] if mono else [sans, monospaced]
        # Fonts of the wanted weight come first. The sort is stable, so the project's order decides the rest.
        for extra in sorted(self._extra, key=lambda font: font.is_bold != bold):
            fonts.append(Font(None, extra.content, table, index=extra.index, weight=BOLD if bold else REGULAR))
        return Face(fonts, Font("E", _BUNDLED / "NotoEmoji-Regular.ttf", table))


@cache
def bundled_fonts() -> Fonts:
    return Fonts()
