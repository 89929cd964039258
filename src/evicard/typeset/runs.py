"""Shaped text. A word is composed from glyphs, and a line from words, in the same way."""

from collections.abc import Iterable, Sequence
from itertools import count
from struct import pack
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from evicard.typeset.pen import EM, Box

ID_PLACEHOLDER: Final = b"\0"
"""Stands for a card's id prefix in cached markup, which all cards share. XML cannot hold this byte."""
_BEYOND_ANY_INK: Final = 10**9


class ShapedText(Struct, frozen=True, gc=False):
    """A glyph, a word or a line. Lengths are in thousandths of an em, from the start of the baseline."""

    advance: int
    ink: Box | None
    """The box around what it paints; None for white space."""
    uses: bytes
    """The `<use>` elements that draw it."""
    glyphs: bytes
    """The code of each glyph in a `GlyphTable`. Bytes are far cheaper to join than lists."""
    use_at_x: bytes | None = None
    """For a single glyph, its `<use>` with `%d` for an x. That is shorter than a translated group around it."""
    offset: int = 0
    """How far to the right of the pen it stands, as a combining mark does.

    For a glyph fresh from HarfBuzz, this and `advance` are in the font's own units. `joined` converts them.
    """


class GlyphTable:
    """The `<path>` element of every glyph met so far, stored from just after the prefix of its id."""

    def __init__(self) -> None:
        self._numbers = count()
        self._codes: dict[str, bytes] = {}
        self._ids: dict[int, str] = {}
        self._paths: dict[int, bytes] = {}

    def code_of(self, glyph_id: str, outline: str) -> bytes:
        """The packed number that stands for this glyph in `ShapedText.glyphs`. An id always names the same outline."""
        number = next(self._numbers)
        self._ids[number], self._paths[number] = glyph_id, f'{glyph_id}" d="{outline}"/>\n'.encode()
        return self._codes.setdefault(glyph_id, pack("I", number))

    def paths(self, codes: bytes) -> Iterable[bytes]:
        """The path of each distinct glyph, sorted by id, so that a changed text moves no other glyph's line."""
        numbers = set(memoryview(codes).cast("I"))
        return map(self._paths.__getitem__, sorted(numbers, key=self._ids.__getitem__))


def raised(glyph: ShapedText, rise: int) -> ShapedText:
    """A combining mark, moved up to sit on its letter."""
    if glyph.ink is None:
        return glyph
    left, top, right, bottom = glyph.ink
    uses = b'<g transform="translate(0 %d)">%b</g>' % (-rise, glyph.uses)
    return replace(glyph, ink=(left, top - rise, right, bottom - rise), uses=uses, use_at_x=None)


def joined(runs: Sequence[ShapedText], gap: int = 0, units: int = EM) -> ShapedText:
    """`runs` one after another, `gap` apart. Their advances and offsets have `units` to the em.

    Glyphs give theirs in their font's own units, so that rounding errors do not add up along a word.
    """
    uses: list[bytes] = []
    glyphs = b""
    left = top = _BEYOND_ANY_INK
    right = bottom = -_BEYOND_ANY_INK
    pen = 0
    for run in runs:
        x = (pen + run.offset) * EM // units
        pen += run.advance + gap
        if run.ink is None:
            continue
        if x == 0:
            uses.append(run.uses)
        elif run.use_at_x:
            uses.append(run.use_at_x % x)
        else:
            uses.append(b'<g transform="translate(%d)">%b</g>' % (x, run.uses))
        glyphs += run.glyphs
        # This loop runs for every glyph of every new word, and comparisons are quicker than `min` and `max`.
        run_left, run_top, run_right, run_bottom = run.ink
        if x + run_left < left:
            left = x + run_left
        if x + run_right > right:
            right = x + run_right
        if run_top < top:
            top = run_top
        if run_bottom > bottom:
            bottom = run_bottom
    advance = (pen - gap) * EM // units if runs else 0
    if not uses:
        return ShapedText(advance, None, b"", b"")
    is_unmoved_single = len(runs) == 1 and uses[0] is runs[0].uses
    use_at_x = runs[0].use_at_x if is_unmoved_single else None
    return ShapedText(advance, (left, top, right, bottom), b"".join(uses), glyphs, use_at_x)
