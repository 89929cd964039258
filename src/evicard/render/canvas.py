"""The helpers that templates call. Text is measured, then wrapped, then escaped, and is never under the contract.

`y` is the top of what is drawn. After each helper `page.y` is its bottom, and `page.bottom` the lowest so far, which
is what gives a block its height.
"""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial
from math import ceil
from typing import Any

from jinja2 import Undefined
from markupsafe import Markup
from msgspec import Struct

from evicard.base.findings import CheckFailed, Finding
from evicard.base.text import escape, printable
from evicard.definitions.settings import Contract
from evicard.evidence.card import CardText, Item
from evicard.render.theme import Theme, blend
from evicard.typeset.shaping import MONO, Face, Fonts
from evicard.typeset.wrapping import narrowest, wrap

Words = CardText | str | None
_blend = lru_cache(256)(blend)
_MARK_SIZE = 16
_MARKS = {
    "pass": '<path d="M{x} {y}m-4.5 0.5l3 3l6-7"',
    "fail": '<path d="M{x} {y}m-3.75-3.75l7.5 7.5m0-7.5l-7.5 7.5"',
    "gap": '<circle cx="{x}" cy="{y}" r="5.25" stroke-dasharray="1.5 4"',
}


class UndrawableText(CheckFailed):
    """A text lacks a glyph or is too wide. `text` lets the caller name the field that it came from."""

    def __init__(self, findings: list[Finding], text: CardText) -> None:
        Exception.__init__(self)
        self.findings, self.text = findings, text


class Drawn(Markup):
    """What a helper drew. Plain Markup would escape each part again as it is added, which is most of its cost."""

    __slots__ = ()

    def __add__(self, other: Any) -> "Drawn":
        return str.__new__(Drawn, str.__add__(self, other if type(other) is Drawn else self.escape(other)))


_markup: Callable[[str], Markup] = partial(str.__new__, Drawn)
NOTHING = _markup("")


class Style(Struct, frozen=True, gc=False):
    face: Face
    size: float
    line: int
    baseline: int
    attributes: str


def short(number: float) -> str:
    """A coordinate, to a tenth of a pixel."""
    return str(number) if type(number) is int else f"{number:.1f}".removesuffix(".0")


class Canvas:
    def __init__(self, fonts: Fonts, theme: Theme, contract: Contract) -> None:
        self.theme = theme
        self.y: float = 0
        self.bottom: float = 0
        self._fonts, self._contract = fonts, contract
        self._style = cache(self._new_style)
        self.line_height, self.drop = cache(self._line_height), cache(self._drop)

    def _new_style(
        self, size: float, material: bool, color: str | None, bold: bool, mono: bool, tabular: bool
    ) -> Style:
        # Body text rises with the values beside it, so that they keep one baseline.
        size = ceil(max(size, self._contract.text, self._contract.material * (material or size >= 16), 1))
        line = round(size * (1.5 if size <= 18 else 1.3))
        attributes = f'font-size="{size}"' + ' font-weight="700"' * bold + f' font-family="{MONO}"' * mono
        attributes += ' font-variant="tabular-nums"' * tabular + f' fill="{escape(color or self.theme.text)}"'
        return Style(self._fonts.face(bold, mono, tabular), size, line, round(line / 2 + size * 0.36), attributes)

    def text(
        self,
        words: Words,
        x: float,
        y: float,
        width: float,
        size: float = 16,
        color: str | None = None,
        bold: bool = False,
        align: str = "left",
        mono: bool = False,
        tabular: bool = False,
    ) -> Markup:
        """`words` wrapped to `width`, and aligned within it: `left`, `center` or `right`."""
        if words is not None and type(words) is not CardText:
            words = _piece(words)
        if words is None or not words.text:
            self.y = y
            return NOTHING
        claim = words.claim
        style = self._style(size, claim is not None, color, bold, mono, tabular)
        drawn = ""
        try:
            for line in wrap(words.text, style.face, width * 1000 / style.size + 0.5):
                if line:
                    left = x
                    if align != "left":
                        left += (width - style.face.lines[line].advance * style.size / 1000) / (1 + (align == "center"))
                    drawn += f"{_opening(left, y + style.baseline, style.attributes, claim)}{escape(line)}</text>\n"
                y += style.line
        except CheckFailed as error:
            raise UndrawableText(error.findings, words) from None
        self.y = y
        if y > self.bottom:
            self.bottom = y
        return _markup(drawn)

    def measure(
        self, words: Words, size: float = 16, bold: bool = False, mono: bool = False, tabular: bool = False
    ) -> int:
        """The width of `words` if nothing is wrapped."""
        if words is None:
            return 0
        if type(words) is not CardText:
            words = _piece(words)
        style = self._style(size, words.claim is not None, None, bold, mono, tabular)
        lines = style.face.lines
        try:
            if "\n" in words.text or "\t" in words.text:
                return ceil(
                    max(lines[line].advance for line in wrap(words.text, style.face, 10**9)) * style.size / 1000
                )
            return ceil(lines[words.text].advance * style.size / 1000)
        except CheckFailed as error:
            raise UndrawableText(error.findings, words) from None

    def least(
        self, words: Words, size: float = 16, bold: bool = False, numbers: bool = False, tabular: bool = False
    ) -> int:
        """The least width that breaks no word of `words`, or with `numbers`, no number."""
        words = _piece(words)
        style = self._style(size, words.claim is not None, None, bold, False, tabular)
        try:
            return ceil(narrowest(words.text, style.face, words=not numbers) * style.size / 1000)
        except CheckFailed as error:
            raise UndrawableText(error.findings, words) from None

    def _line_height(self, size: float = 16) -> int:
        """The height of one line that holds a value."""
        return self._style(size, True, None, False, False, False).line

    def _drop(self, large: float, small: float = 16) -> int:
        """How far down text of size `small` must start to share a baseline with text of size `large`."""
        return (
            self._style(large, True, None, False, False, False).baseline
            - self._style(small, True, None, False, False, False).baseline
        )

    def reach(self, y: float) -> Markup:
        """Notes that something drawn by hand ends at `y`."""
        self.y = y
        if y > self.bottom:
            self.bottom = y
        return NOTHING

    def rect(self, x: float, y: float, width: float, height: float, fill: str, radius: float = 0) -> Markup:
        self.reach(y + height)
        return _rect(x, y, width, height, fill, radius)

    def tint(self, color: str, share: float = 0.11) -> str:
        """A pale form of `color`, on which it can still be read."""
        return _blend(color, self.theme.background, share)

    def mark(self, kind: str, x: float, y: float, color: str | None = None) -> Markup:
        """A tick, a cross or a dotted ring, centred on `x`, `y`, so that a verdict never rests on colour alone."""
        return _mark(kind, x, y, color or self.theme.of(kind))

    def verdict_width(self, piece: CardText | None) -> int:
        return _MARK_SIZE + 4 + self.measure(piece, 16, True) if piece else 0

    def verdict(self, piece: CardText | None, x: float, y: float, width: float, align: str = "left") -> Markup:
        """A verdict's mark and its own word."""
        if piece is None or piece.kind is None:
            return self.text(piece, x, y, width, 16, None, True, align)
        if align == "right" and (spare := width - self.verdict_width(piece)) > 0:
            x, width = x + spare, width - spare
        mark = self.mark(piece.kind, x + _MARK_SIZE / 2 - 1, y + self.line_height() / 2)
        indent = _MARK_SIZE + 4
        return mark + self.text(piece, x + indent, y, width - indent, 16, self.theme.of(piece.kind), True)

    def figure_width(self, item: Item, size: float = 16, bold: bool = True) -> int:
        value = item.value
        width = 0 if value is None else self.verdict_width(value) if value.kind else self.measure(value, size, bold)
        return width + 5 * bool(width) + self.measure(item.unit) if item.unit else width

    def figure(
        self, item: Item, x: float, y: float, width: float, size: float = 16, bold: bool = True, align: str = "left"
    ) -> Markup:
        """An item's value and unit. A GAP has its own colour, and a verdict its mark."""
        value, unit = item.value, item.unit
        if align == "right" and (spare := width - self.figure_width(item, size, bold)) > 0:
            x, width = x + spare, width - spare
        if value and value.kind:
            drawn = self.verdict(value, x, y + self.drop(size), width)
        else:
            drawn = self.text(value, x, y, width, size, self.theme.gap if value and value.gap else None, bold)
        if unit is None:
            return drawn
        whole, below = self.figure_width(item, size, bold), self.y
        if whole > width:
            return drawn + self.text(unit, x, below, width, 16, self.theme.muted)
        room = self.measure(unit)
        drawn += self.text(unit, x + whole - room, y + self.drop(size), room, 16, self.theme.muted)
        self.y = max(self.y, below)
        return drawn

    def widest(self, pieces: Iterable[Words], size: float = 16, bold: bool = False) -> int:
        return max([self.measure(piece, size, bold) for piece in pieces], default=0)


# The cards of a batch draw the same shapes in the same places again and again.
@lru_cache(4096)
def _opening(x: float, y: float, attributes: str, claim: int | None) -> str:
    marks = "" if claim is None else f' data-material="true" data-value="{claim}"'
    return f'<text x="{short(x)}" y="{short(y)}" {attributes}{marks}>'


@lru_cache(4096)
def _rect(x: float, y: float, width: float, height: float, fill: str, radius: float) -> Markup:
    corner = f' rx="{short(radius)}"' if radius else ""
    size = f'width="{short(width)}" height="{short(height)}"'
    return _markup(f'<rect x="{short(x)}" y="{short(y)}" {size}{corner} fill="{escape(fill)}"/>\n')


@lru_cache(4096)
def _mark(kind: str, x: float, y: float, color: str) -> Markup:
    stroke = f'fill="none" stroke="{escape(color)}" stroke-width="2" stroke-linecap="round" stroke-linejoin="round"'
    return _markup(f"{_MARKS[kind].format(x=short(x), y=short(y))} {stroke}/>\n")


def _piece(words: object) -> CardText:
    if words is not None and not isinstance(words, (CardText, str, int, float, Undefined)):
        raise TypeError("only text and numbers can be drawn; an item's are item.label, item.value and so on")
    return words if type(words) is CardText else CardText("" if words is None else printable(str(words)))
