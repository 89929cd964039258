"""Shaped text. A word is composed from glyphs, and a line from words, in the same way."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Final

from msgspec import Struct

from evicard.typeset.pen import Box

ID_PLACEHOLDER: Final = b"\0"
"""Stands in cached markup for the prefix that makes a card's ids its own."""
_FAR: Final = 10**9


class ShapedText(Struct, frozen=True, gc=False):
    """In thousandths of an em, from the start of the baseline."""

    advance: int
    ink: Box | None
    uses: bytes
    """The `<use>` elements that draw it."""
    glyphs: str
    """One character for each glyph, its code in a `GlyphTable`. A string is far cheaper to join than a list."""
    moved: bytes | None = None
    """For one glyph, its `<use>` with a place for an x, which is shorter than a group around it."""


class GlyphTable:
    """The `<path>` elements of the glyphs met so far, each from just after the prefix of its id."""

    def __init__(self) -> None:
        self._codes: dict[bytes, str] = {}
        self._paths: dict[str, bytes] = {}
        self._numbers = count()

    def code_of(self, path: bytes) -> str:
        code = self._codes.setdefault(path, chr(next(self._numbers)))
        self._paths[code] = path
        return code

    def paths(self, codes: str) -> Iterator[bytes]:
        """Each glyph once, in the order of its first use."""
        return map(self._paths.__getitem__, dict.fromkeys(codes))


def raised(run: ShapedText, by: int) -> ShapedText:
    """A mark, moved up to sit on its letter."""
    if run.ink is None:
        return run
    left, top, right, bottom = run.ink
    uses = b'<g transform="translate(0 %d)">%b</g>' % (-by, run.uses)
    return ShapedText(run.advance, (left, top - by, right, bottom - by), uses, run.glyphs)


def composed(runs: Sequence[ShapedText], gap: int = 0, xs: Iterable[int] | None = None) -> ShapedText:
    """`runs` one after another, `gap` apart; or at `xs`, whose one further element is where they end."""
    places = None if xs is None else iter(xs)
    uses: list[bytes] = []
    glyphs = ""
    left = top = _FAR
    right = bottom = -_FAR
    x = 0
    for run in runs:
        if places:
            x = next(places)
        if ink := run.ink:
            moved = run.moved
            uses.append(
                run.uses if not x else moved % x if moved else b'<g transform="translate(%d)">%b</g>' % (x, run.uses)
            )
            glyphs += run.glyphs
            west, north, east, south = ink
            if x + west < left:
                left = x + west
            if x + east > right:
                right = x + east
            if north < top:
                top = north
            if south > bottom:
                bottom = south
        x += run.advance + gap
    advance = next(places) if places else x - gap if runs else 0
    if not uses:
        return ShapedText(advance, None, b"", "")
    alone = len(runs) == 1 and uses[0] is runs[0].uses
    return ShapedText(advance, (left, top, right, bottom), b"".join(uses), glyphs, runs[0].moved if alone else None)
