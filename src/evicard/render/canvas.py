"""Drawing and measuring text, verdicts and figures. Templates know the canvas as `page`.

Text is measured, then wrapped, then escaped, and is never smaller than the contract allows. A `y` that a method takes
is the top of what it draws.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from math import ceil

from jinja2 import Undefined
from markupsafe import Markup
from msgspec import Struct

from evicard.base.findings import CheckFailed, Finding, UsageError, did_you_mean
from evicard.base.labels import CARD
from evicard.base.language import ENGLISH
from evicard.base.text import escape, printable
from evicard.definitions.settings import Contract
from evicard.evidence.card import CardText, Item
from evicard.render import markup
from evicard.render.markup import NOTHING, fragment, text_start_tag
from evicard.render.theme import TINT, Theme, blend
from evicard.typeset.pen import EM
from evicard.typeset.shaping import Face, Fonts
from evicard.typeset.wrapping import widest_number, widest_word, wrap

TextLike = CardText | str | None
"""What can be drawn as text. None draws nothing."""

BODY_SIZE = 16
SMALL_SIZE = 13
"""The font size of the footer and of axis labels."""
UNIT_GAP = 5
"""The room between a value and its unit."""
_MARK_SIZE = 16
MARK_INDENT = _MARK_SIZE + 4
"""The room that a verdict's mark takes before its word."""

_LARGEST_BODY_SIZE = 18
_BODY_LEADING = 1.5
_HEADING_LEADING = 1.3
_BASELINE_BELOW_MIDDLE = 0.36
"""In em: half the height of a capital, which centres the text in its line."""
_ROUNDING_SLACK = 0.5
"""In thousandths of an em. Without it, a rounding error could wrap a text that is given exactly its measured width."""

_NO_WRAPPING = 10**9

_cached_blend = lru_cache(256)(blend)


class UndrawableText(CheckFailed):
    """A text lacks a glyph or is too wide. `text` lets the caller name the field that it came from."""

    def __init__(self, findings: list[Finding], text: CardText) -> None:
        Exception.__init__(self)
        self.findings, self.text = findings, text


class _TextStyle(Struct, frozen=True, gc=False):
    face: Face
    size: int
    line_height: int
    baseline: int
    """Its distance from the top of the line."""
    attributes: str


class Canvas:
    def __init__(self, fonts: Fonts, theme: Theme, contract: Contract) -> None:
        self.theme = theme
        self.language = ENGLISH
        self.y: float = 0
        """The bottom of what was drawn last."""
        self.bottom: float = 0
        """The lowest point drawn so far, which gives a block its height."""
        self._fonts, self._contract = fonts, contract
        # A card uses a handful of styles, hundreds of times.
        self._style = cache(self._new_style)
        self.line_height = cache(self._line_height)
        self.baseline_shift = cache(self._baseline_shift)

    def _new_style(
        self,
        size: float,
        material: bool,
        color: str | None = None,
        bold: bool = False,
        mono: bool = False,
        tabular: bool = False,
    ) -> _TextStyle:
        """`material` text holds a value, and has its own minimum size in the contract."""
        smallest = max(self._contract.text, 1)
        # Body text grows with the values beside it, so that they keep one baseline.
        if material or size >= BODY_SIZE:
            smallest = max(smallest, self._contract.material)
        size = ceil(max(size, smallest))
        line_height = round(size * (_BODY_LEADING if size <= _LARGEST_BODY_SIZE else _HEADING_LEADING))
        baseline = round(line_height / 2 + size * _BASELINE_BELOW_MIDDLE)
        attributes = markup.font_attributes(size, color or self.theme.text, bold, mono, tabular)
        return _TextStyle(self._fonts.face(bold, mono, tabular), size, line_height, baseline, attributes)

    def word(self, key: str) -> CardText:
        """A built-in word, such as `result`, in the language of the card that is being drawn."""
        if key not in CARD:
            raise UsageError("template", f"there is no word '{key}'", fix=did_you_mean(str(key), CARD, "the words"))
        return CardText(self.language.say(key))

    def text(
        self,
        words: TextLike,
        x: float,
        y: float,
        width: float,
        size: float = BODY_SIZE,
        color: str | None = None,
        bold: bool = False,
        align: str = "left",
        mono: bool = False,
        tabular: bool = False,
    ) -> Markup:
        """`words` wrapped to `width`, and aligned within it: `left`, `center` or `right`."""
        if words is not None and type(words) is not CardText:
            words = _as_card_text(words)
        if words is None or not words.text:
            self.y = y
            return NOTHING
        claim = words.claim
        style = self._style(size, claim is not None, color, bold, mono, tabular)
        svg = ""
        try:
            for line in wrap(words.text, style.face, width * EM / style.size + _ROUNDING_SLACK):
                if line:
                    left = x
                    if align != "left":
                        spare = width - style.face.lines[line].advance * style.size / EM
                        left += spare / 2 if align == "center" else spare
                    svg += f"{text_start_tag(left, y + style.baseline, style.attributes, claim)}{escape(line)}</text>\n"
                y += style.line_height
        except CheckFailed as error:
            raise UndrawableText(error.findings, words) from None
        self.reach(y)
        return fragment(svg)

    def measure(
        self, words: TextLike, size: float = BODY_SIZE, bold: bool = False, mono: bool = False, tabular: bool = False
    ) -> int:
        """The width of `words` if nothing is wrapped."""
        if words is None:
            return 0
        if type(words) is not CardText:
            words = _as_card_text(words)
        style = self._style(size, words.claim is not None, None, bold, mono, tabular)
        lines = style.face.lines
        try:
            if "\n" in words.text or "\t" in words.text:
                advance = max(lines[line].advance for line in wrap(words.text, style.face, _NO_WRAPPING))
            else:
                advance = lines[words.text].advance
        except CheckFailed as error:
            raise UndrawableText(error.findings, words) from None
        return ceil(advance * style.size / EM)

    def longest_word(self, words: TextLike, size: float = BODY_SIZE, bold: bool = False) -> int:
        """The least width at which no word of `words` is broken."""
        return self._measure_with(widest_word, words, size, bold)

    def longest_number(self, words: TextLike, size: float = BODY_SIZE, bold: bool = False) -> int:
        """The least width at which `words` can be drawn at all, since a number is never broken."""
        return self._measure_with(widest_number, words, size, bold)

    def _measure_with(self, advance_of: Callable[[str, Face], int], words: TextLike, size: float, bold: bool) -> int:
        words = _as_card_text(words)
        style = self._style(size, words.claim is not None, None, bold)
        try:
            return ceil(advance_of(words.text, style.face) * style.size / EM)
        except CheckFailed as error:
            raise UndrawableText(error.findings, words) from None

    def _line_height(self, size: float = BODY_SIZE) -> int:
        """The height of one line that holds a value."""
        return self._style(size, material=True).line_height

    def _baseline_shift(self, large: float, small: float = BODY_SIZE) -> int:
        """How far down text of size `small` must start to share a baseline with text of size `large`."""
        return self._style(large, material=True).baseline - self._style(small, material=True).baseline

    def reach(self, y: float) -> Markup:
        """Notes that something ends at `y`. It returns empty markup, so that a template can write the call."""
        self.y = y
        if y > self.bottom:
            self.bottom = y
        return NOTHING

    def rect(self, x: float, y: float, width: float, height: float, fill: str, radius: float = 0) -> Markup:
        self.reach(y + height)
        return markup.rect(x, y, width, height, fill, radius)

    def tint(self, color: str, share: float = TINT) -> str:
        """A pale form of `color`, on which text in `color` can still be read."""
        return _cached_blend(color, self.theme.background, share)

    def mark(self, kind: str, x: float, y: float, color: str | None = None) -> Markup:
        """A tick, a cross or a dotted ring, centred on `x`, `y`, so that a verdict never rests on colour alone."""
        return markup.mark(kind, x, y, color or self.theme.of(kind))

    def verdict_width(self, verdict: CardText | None) -> int:
        return MARK_INDENT + self.measure(verdict, bold=True) if verdict else 0

    def verdict(self, verdict: CardText | None, x: float, y: float, width: float, align: str = "left") -> Markup:
        """A verdict's mark and its own word. Any other text is drawn in bold, with no mark."""
        if verdict is None or verdict.kind is None:
            return self.text(verdict, x, y, width, bold=True, align=align)
        if align == "right":
            x, width = _right_aligned(x, width, self.verdict_width(verdict))
        mark = self.mark(verdict.kind, x + _MARK_SIZE / 2 - 1, y + self.line_height() / 2)
        color = self.theme.of(verdict.kind)
        return mark + self.text(verdict, x + MARK_INDENT, y, width - MARK_INDENT, color=color, bold=True)

    def advisory(self, word: CardText | None, x: float, y: float, width: float, align: str = "left") -> Markup:
        """The word that marks an advisory item."""
        return self.text(word, x, y, width, color=self.theme.muted, bold=True, align=align)

    def advisory_width(self, item: Item) -> int:
        return self.measure(item.advisory, bold=True)

    def figure_width(self, item: Item, size: float = BODY_SIZE, bold: bool = True) -> int:
        """The width of an item's value and unit on one line."""
        value = item.value
        if value and value.interval:
            centre, spread = estimate_parts(value)
            width = self.measure(centre, size, bold) + UNIT_GAP + self.measure(spread)
        else:
            width = self.verdict_width(value) if value and value.kind else self.measure(value, size, bold)
        if not item.unit:
            return width
        gap = UNIT_GAP if width else 0
        return width + gap + self.measure(item.unit)

    def figure(
        self,
        item: Item,
        x: float,
        y: float,
        width: float,
        size: float = BODY_SIZE,
        bold: bool = True,
        align: str = "left",
    ) -> Markup:
        """An item's value, with its unit beside it or else below. A GAP has its own colour, and a verdict its mark."""
        value, unit = item.value, item.unit
        if align == "right":
            x, width = _right_aligned(x, width, self.figure_width(item, size, bold))
        if value and value.kind:
            svg = self.verdict(value, x, y + self.baseline_shift(size), width)
        elif value and value.interval:
            svg = self._estimate(value, x, y, width, size, bold)
        else:
            color = self.theme.gap if value and value.gap else None
            svg = self.text(value, x, y, width, size, color, bold)
        if unit is None:
            return svg
        full_width, value_bottom = self.figure_width(item, size, bold), self.y
        if full_width > width:
            return svg + self.text(unit, x, value_bottom, width, color=self.theme.muted)
        unit_width = self.measure(unit)
        unit_x, unit_y = x + full_width - unit_width, y + self.baseline_shift(size)
        svg += self.text(unit, unit_x, unit_y, unit_width, color=self.theme.muted)
        self.y = max(self.y, value_bottom)
        return svg

    def _estimate(self, value: CardText, x: float, y: float, width: float, size: float, bold: bool) -> Markup:
        """The spread is set more quietly than the value: beside it, or else below."""
        centre, spread = estimate_parts(value)
        svg = self.text(centre, x, y, width, size, bold=bold)
        indent, bottom = self.measure(centre, size, bold) + UNIT_GAP, self.y
        if indent + self.measure(spread) > width:
            return svg + self.text(spread, x, bottom, width, color=self.theme.muted)
        svg += self.text(spread, x + indent, y + self.baseline_shift(size), width - indent, color=self.theme.muted)
        self.y = max(self.y, bottom)
        return svg


def estimate_parts(value: CardText) -> tuple[CardText, CardText]:
    """An estimate's value and its spread as two texts, both of which cite its claim."""
    centre, spread = value.parts
    return CardText(centre, value.claim), CardText(spread, value.claim)


def _right_aligned(x: float, width: float, needed: int) -> tuple[float, float]:
    """The x and width of a box of width `needed` at the right end of the given one, or that one if it is too narrow."""
    spare = width - needed
    return (x + spare, width - spare) if spare > 0 else (x, width)


def _as_card_text(words: object) -> CardText:
    if type(words) is CardText:
        return words
    if words is None:
        return CardText("")
    # An `Undefined` passes, because turning it into text raises the error that names what is missing.
    if not isinstance(words, str | int | float | Undefined):
        raise TypeError("only text and numbers can be drawn; an item's are item.label, item.value and so on")
    # A `set` block or a macro gives markup, in which the text is escaped already.
    return CardText(printable(words.unescape() if isinstance(words, Markup) else str(words)))
