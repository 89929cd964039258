"""The allowlist of CSS properties and presentation attributes, and how the value of each is read."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

from evicard.base.patterns import lazy_pattern
from evicard.linter.css import units
from evicard.linter.css.colours import Colour
from evicard.linter.css.style import PaintValue, Style
from evicard.linter.errors import UnsupportedError
from evicard.linter.geometry import numbers

Reader: TypeAlias = Callable[[str, Style], object]
"""Converts a property's text to its value. In the style passed to it, that property is still the inherited one."""

URL = re.compile(r"""url\(\s*["']?\s*([^"')]*?)\s*["']?\s*\)""", re.IGNORECASE)
SIZES = {"xx-small": 9, "x-small": 10, "small": 13, "medium": 16, "large": 18}
SIZES |= {"x-large": 24, "xx-large": 32, "xxx-large": 48}
_NUMERALS = {"normal", "none", "tabular-nums", "proportional-nums", "lining-nums", "oldstyle-nums", "slashed-zero"}
_DISPLAYS = "inline block inline-block flex inline-flex grid table table-cell table-row list-item inline-table"
_BASELINES = (
    "auto alphabetic baseline middle central hanging mathematical ideographic "
    "text-before-edge text-after-edge before-edge after-edge"
)


_HEX = re.compile("#(?:[0-9a-fA-F]{3}){1,2}")


@lru_cache(maxsize=4096)
def parse_colour(text: str, dark: bool) -> Colour:
    """Reads any supported CSS colour. `dark` chooses between the two arguments of `light-dark()`."""
    if _HEX.fullmatch(text):
        digits = text[1:]
        if len(digits) == 3:
            digits = "".join(digit * 2 for digit in digits)
        red, green, blue = bytes.fromhex(digits)
        return red / 255, green / 255, blue / 255, 1
    # Imported here because it loads tinycss2, which a card never needs.
    from evicard.linter.css.colour_functions import read_colour

    return read_colour(text, dark)


def _word(words: str) -> Reader:
    """A reader for a property that takes one of these space-separated keywords."""
    return _choice({word: word for word in words.split()})


def _choice(meanings: dict[str, object]) -> Reader:
    def read(text: str, _: Style) -> object:
        if text.lower() not in meanings:
            raise UnsupportedError
        return meanings[text.lower()]

    return read


def _flag(on: str, off: str) -> Reader:
    """A reader that gives True for the keywords in `on`, and False for those in `off`."""
    return _choice({**dict.fromkeys(on.split(), True), **dict.fromkeys(off.split(), False)})


def _size(text: str, style: Style) -> float:
    relative = {"smaller": style.size / 1.2, "larger": style.size * 1.2}
    size = SIZES.get(text.lower()) or relative.get(text.lower())
    if not size:
        size = units.length(text, em=style.size, rem=style.root_size or 16, whole=style.size)
    if not 0 <= size <= 10_000:  # Chromium caps a larger size.
        raise UnsupportedError
    return size


def _weight(text: str, style: Style) -> float:
    named = {"normal": 400, "bold": 700, "bolder": style.weight + 300, "lighter": 400}
    return named.get(text.lower()) or numbers.number(text)


def _spacing(text: str, style: Style) -> float:
    return 0 if text.lower() == "normal" else style.length(text)


def _shift(text: str, style: Style) -> float:
    named = {"baseline": 0, "sub": -0.57, "super": 0.57}  # Half of a font's height.
    return named[text] * style.size if text in named else style.length(text, style.size)


def _alpha(text: str, _: Style) -> float:
    return min(1, max(0, numbers.fraction(text)))


def _width(text: str, style: Style) -> float:
    if (width := style.length(text)) < 0:
        raise UnsupportedError
    return width


def _colour(text: str, style: Style) -> Colour | str:
    return "currentcolor" if text.lower() == "currentcolor" else parse_colour(text, style.is_dark)


def _paint(text: str, style: Style) -> PaintValue:
    if found := URL.match(text):
        return found[1]
    if text.lower() in ("context-fill", "context-stroke"):
        return text
    return None if text.lower() == "none" else _colour(text, style)


def _reference(text: str, _: Style) -> str | None:
    if found := URL.fullmatch(text):
        return found[1]
    if text.lower() == "none":
        return None
    raise UnsupportedError


def _stroke_first(text: str, _: Style) -> bool:
    """Reads `paint-order`: whether the stroke is painted before the fill."""
    order = [] if text == "normal" else text.split()
    if not {*order} <= {"fill", "stroke", "markers"} or len({*order}) < len(order):
        raise UnsupportedError
    # What the value leaves out follows in the default order.
    order += ["fill", "stroke"]
    return order.index("stroke") < order.index("fill")


def _tabular(text: str, _: Style) -> bool:
    words = {*text.lower().split()}
    if not words <= _NUMERALS:
        raise UnsupportedError
    return "tabular-nums" in words


# Each table maps a property to its field of `Style` and its reader. A value that cannot be read is unsupported, and
# the table tells how much that affects: only text (TEXT), only the look of things (PAINT), or anything (PLACEMENT).
TEXT: dict[str, tuple[str, Reader]] = {
    "font-size": ("size", _size),
    "font-family": ("family", lambda text, _: text.lower()),
    "font-weight": ("weight", _weight),
    "font-style": ("italic", _flag("italic oblique", "normal")),
    "font-variant": ("tabular", _tabular),
    "font-variant-numeric": ("tabular", _tabular),
    "font-variant-caps": ("small_caps", _flag("small-caps", "normal")),
    "text-anchor": ("anchor", _word("start middle end")),
    "direction": ("direction", _word("ltr rtl")),
    "letter-spacing": ("letter_spacing", _spacing),
    "word-spacing": ("word_spacing", _spacing),
    "white-space": ("preserves_spaces", _flag("pre pre-wrap break-spaces", "normal nowrap pre-line")),
    "white-space-collapse": ("preserves_spaces", _flag("preserve break-spaces", "collapse")),
    "text-transform": ("case", _word("none uppercase lowercase capitalize")),
    "dominant-baseline": ("baseline", _word(_BASELINES)),
    "alignment-baseline": ("alignment", _word(_BASELINES)),
    "baseline-shift": ("shift", _shift),
}
PAINT: dict[str, tuple[str, Reader]] = {
    "color-scheme": ("schemes", lambda text, _: text.lower()),
    "color": ("color", lambda text, style: style.colour_of(_colour(text, style))),
    "visibility": ("visibility", _word("visible hidden collapse")),
    "opacity": ("opacity", _alpha),
    "fill": ("fill", _paint),
    "fill-opacity": ("fill_opacity", _alpha),
    "fill-rule": ("fill_rule", _word("nonzero evenodd")),
    "clip-rule": ("clip_rule", _word("nonzero evenodd")),
    "clip-path": ("clip_path", _reference),
    "mask": ("mask", _reference),
    "mask-type": ("mask_type", _word("luminance alpha")),
    "stroke-opacity": ("stroke_opacity", _alpha),
    "stroke-dasharray": ("dashed", lambda text, _: text.lower() not in ("none", "0")),
    "image-rendering": ("image_rendering", lambda text, _: text.lower()),
    "paint-order": ("stroke_first", _stroke_first),
    "stop-color": ("stop_color", _colour),
    "stop-opacity": ("stop_opacity", _alpha),
    "flood-color": ("flood_color", _colour),
    "flood-opacity": ("flood_opacity", _alpha),
}
PLACEMENT: dict[str, tuple[str, Reader]] = {
    "display": ("displayed", _flag(_DISPLAYS, "none")),
    "overflow": ("overflow", _word("visible auto hidden scroll clip")),
    "transform": ("transform", lambda text, _: units.transform(text, css=True)),
    "transform-origin": ("origin", lambda text, _: text.lower()),
    "transform-box": ("transform_box", lambda text, _: text.lower()),
    "filter": ("filter", lambda text, _: None if text.lower() == "none" else text),
    "stroke": ("stroke", _paint),
    "stroke-width": ("stroke_width", _width),
    "stroke-linecap": ("cap", _word("butt round square")),
    "stroke-linejoin": ("join", _word("miter round bevel")),
    "stroke-miterlimit": ("miter_limit", lambda text, _: max(1, numbers.number(text))),
    "vector-effect": ("vector_effect", _word("none non-scaling-stroke")),
    "marker-start": ("marker_start", _reference),
    "marker-mid": ("marker_mid", _reference),
    "marker-end": ("marker_end", _reference),
    # Only the root has a background, so it is read there.
    "background-color": ("background", lambda text, _: text),
    "background-image": ("background_image", lambda text, _: text),
}
READERS = TEXT | PAINT | PLACEMENT


def read_background(style: Style) -> Colour:
    if style.background_image != "none":
        raise UnsupportedError("a background image")
    try:
        return style.colour_of(_paint(str(style.background or "none"), style))
    except UnsupportedError:
        raise UnsupportedError(f"the background '{style.background}'") from None


# These properties are supported only with values that cannot harm legibility. Each maps to a pattern of such values.
_FEATURE = r"""["'](tnum|pnum|lnum|zero|kern|liga|clig|calt|case|ss\d\d|cv\d\d)["']( ?(0|1|on|off))?"""
NEUTRAL_TEXT = {
    "font-size-adjust": "none",
    "font-stretch": "normal|100%|(semi-)?condensed",
    "font-variant-position": "normal",
    "font-variant-alternates": "normal",
    "font-variant-east-asian": "normal",
    "font-feature-settings": f"normal|{_FEATURE}( ?, ?{_FEATURE})*",
    "font-variation-settings": "normal",
    "writing-mode": "horizontal-tb|lr|lr-tb",
    "text-orientation": "mixed",
    "glyph-orientation-vertical": "auto",
    "unicode-bidi": "normal|embed|isolate",
    "text-decoration": "none( solid .*)?|underline",
    "text-decoration-line": "none|underline",
    "text-shadow": "none",
}
NEUTRAL_PAINT = {"color-interpolation": "auto|srgb", "mask-image": "none", "mix-blend-mode": "normal", "clip": "auto"}
NEUTRAL_PLACEMENT = dict.fromkeys(("animation", "animation-name", "offset-path"), "none")
NEUTRAL = NEUTRAL_TEXT | NEUTRAL_PAINT | NEUTRAL_PLACEMENT | {"outline": "none|0"}

GLYPHS = lazy_pattern(
    "font-(variant.*|feature-settings|variation-settings|stretch|style|weight)|text-decoration(-line)?|writing-mode"
    "|(dominant|alignment)-baseline"
)
"""Properties that, whatever their value, move a text by no more than its own length."""
COLOURING = ("opacity", "fill", "fill-opacity", "stroke-opacity", "visibility", "color", "stop-color", "stop-opacity")
"""Properties that, whatever their value, neither move nor enlarge anything."""


def is_neutral(name: str, value: str) -> bool:
    return name in NEUTRAL and bool(re.fullmatch(NEUTRAL[name], value.lower()))


GEOMETRY = frozenset(("x", "y", "width", "height", "cx", "cy", "r", "rx", "ry"))
BOX = lazy_pattern("(margin|padding|border)(-.*)?|box-shadow|top|left|right|bottom")
"""Properties of the CSS box model, which apply only to the root."""
HARMLESS = lazy_pattern(
    r"-inkscape-.*|inkscape-.*|solid-(color|opacity)|enable-background|isolation|lighting-color"
    r"|(shape|text|color)-rendering|color-interpolation-filters|stroke-dashoffset|-(webkit|moz-osx)-font-smoothing"
    r"|font-(kerning|variant-ligatures|optical-sizing|synthesis)|text-decoration-(color|style)|kerning"
    r"|cursor|pointer-events|(-\w+-)?user-select|touch-action|transition(-.*)?|will-change|outline-offset"
    r"|line-height|text-(align|indent|overflow|wrap|wrap-mode)|vertical-align|word-(wrap|break)|overflow-wrap"
    r"|inline-size|shape-(inside|padding|margin)|block-progression|(max|min)-(width|height)|box-sizing"
    r"|position|z-index|(align|justify)-(items|content|self)|flex(-.*)?|(row-|column-)?gap"
    r"|font-(smooth|display)|(-\w+-)?(text-size|(print|forced)-color)-adjust|-webkit-tap-highlight-color|hyphens"
    r"|animation-(delay|direction|duration|fill-mode|iteration-count|play-state|timing-function)"
)
"""Properties that are ignored: editors' notes, hints, and page layout that does not apply inside an SVG image."""

ATTRIBUTES = frozenset(
    (READERS.keys() | NEUTRAL_TEXT.keys() | {"clip", "color-interpolation"})
    - {"font-variant-numeric", "white-space", "white-space-collapse", "text-transform", "color-scheme", "transform-box"}
    - {"background-color", "background-image", "font-feature-settings", "font-variation-settings", "text-shadow"}
)
"""The properties that are also attributes. A browser ignores any other attribute with a property's name."""
