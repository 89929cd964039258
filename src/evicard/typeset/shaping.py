"""Lines of text as positioned glyphs. Layout, the linter and the outlines all measure with these same shapes."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Final, TypeVar

from msgspec import Struct
from unicode_segmentation_rs import graphemes

from evicard.base.findings import CheckFailed, excerpt
from evicard.typeset.font import Font
from evicard.typeset.runs import GlyphTable, ShapedText, composed

SANS: Final = "Pretendard, sans-serif"
MONO: Final = "'JetBrains Mono', monospace"

_UNKERNED = re.compile("[가-힣]+|[a-f]*[0-9][0-9a-f:]*").fullmatch
_BUNDLED = Path(__file__).parent / "fonts"
_T = TypeVar("_T")


class Memo(dict[str, _T]):
    """Results by text, bounded so that a long batch does not keep every word it has met."""

    def __init__(self, compute: Callable[[str], _T], most: int) -> None:
        self._compute, self._most = compute, most

    def __missing__(self, text: str) -> _T:
        if len(self) >= self._most:
            self.clear()
        result = self[text] = self._compute(text)
        return result


class Face:
    """A font and its fallbacks. `words` and `lines` map text to its `ShapedText`, and raise if a glyph is missing."""

    def __init__(self, fonts: Sequence[Font], emoji: Font) -> None:
        self._fonts, self._emoji = fonts, emoji
        self._characters = Memo(self._shaped, 12_000)
        self.words = Memo(self._word, 5000)
        self.lines = Memo(self._line, 1500)
        self.space = self.words[" "].advance

    def _line(self, text: str) -> ShapedText:
        """Spaces collapse, as they do in SVG."""
        if " " not in text:
            return self.words[text]
        words = self.words
        return composed([words[word] for word in text.split(" ") if word], self.space)

    def _word(self, text: str) -> ShapedText:
        if not text:
            return composed(())
        # Hangul, integers, times and hashes are set without kerning, so a new one is made of shapes already known.
        if _UNKERNED(text):
            return composed([*map(self._characters.__getitem__, text)])
        return self._shaped(text)

    def _shaped(self, text: str) -> ShapedText:
        if "\ufe0f" not in text and (shaped := self._fonts[0].shape(text)):
            return composed(shaped[0], 0, shaped[1])
        runs = []
        for font, clusters in groupby(graphemes(text, True), lambda cluster: self._font_for(cluster, text)):
            if (shaped := font.shape(part := "".join(clusters))) is None:
                raise _no_glyph(part[0], text)
            runs.append(composed(shaped[0], 0, shaped[1]))
        return composed(runs)

    def _font_for(self, cluster: str, word: str) -> Font:
        if any(unicodedata.bidirectional(character) in ("R", "AL", "AN") for character in cluster):
            message = f"{excerpt(word)} is right-to-left text, which a card cannot draw in the right order"
            raise CheckFailed("glyph", message, fix="keep that text in the post, outside the card")
        fonts = [self._emoji, *self._fonts] if "\ufe0f" in cluster else [*self._fonts, self._emoji]
        if font := next((font for font in fonts if font.shape(cluster)), None):
            return font
        raise _no_glyph(next((one for one in cluster if not any(font.shape(one) for font in fonts)), cluster[-1]), word)


def _no_glyph(character: str, word: str) -> CheckFailed:
    name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".rstrip()
    fix = 'add a font that has it to evicard.toml, as fonts = ["fonts/NotoSansCJK-Regular.ttc"], and pin that file'
    return CheckFailed("glyph", f"no font has '{character}' ({name}), in {excerpt(word)}", fix=fix)


class UserFont(Struct, frozen=True):
    path: str
    content: bytes
    index: int = 0


class Fonts:
    """The bundled fonts, then a project's own."""

    def __init__(self, extra: Sequence[UserFont] = ()) -> None:
        self.table = GlyphTable()
        self._extra = []
        for font in extra:
            from evicard.typeset.sfnt import unpacked

            self._extra.append((*unpacked(font.content, font.index, font.path), font.index))
        self._faces: dict[tuple[bool, bool, bool], Face] = {}

    def face(self, bold: bool = False, mono: bool = False, tabular: bool = False) -> Face:
        """`tabular` gives every digit one width. The monospaced font has one weight."""
        key = (bold, mono, tabular)
        if key not in self._faces:
            self._faces[key] = self._face(bold, mono, tabular)
        return self._faces[key]

    def _face(self, bold: bool, mono: bool, tabular: bool) -> Face:
        weight, table = "Bold" if bold else "Regular", self.table
        sans = Font(weight[0], _BUNDLED / f"Pretendard-{weight}.otf", table, tabular=tabular)
        code = Font("M", _BUNDLED / "JetBrainsMono-Regular.ttf", table)
        extra = [
            Font(f"{'V' if bold else 'U'}{number}_", content, table, index=index, weight=700 if bold else 400)
            for number, (content, _, index) in sorted(enumerate(self._extra), key=lambda font: font[1][1] != bold)
        ]
        bundled = [code, sans] if mono else [sans, code]
        return Face([*bundled, *extra], Font("E", _BUNDLED / "NotoEmoji-Regular.ttf", table))


@cache
def bundled_fonts() -> Fonts:
    return Fonts()
