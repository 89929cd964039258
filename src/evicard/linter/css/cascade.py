"""Computes styles by the CSS cascade.

From weakest to strongest: inherited values, presentation attributes, style sheets, the `style` attribute, and
`!important` declarations.
"""

import re
from collections.abc import Iterable, Iterator
from copy import copy
from functools import lru_cache
from typing import TypeAlias

from evicard.base.patterns import lazy_pattern
from evicard.linter.css import properties, units, variables
from evicard.linter.css.properties import ATTRIBUTES, NEUTRAL, READERS, SIZES
from evicard.linter.css.style import INITIAL, NOT_INHERITED, UNSUPPORTED, Declaration, Style
from evicard.linter.errors import UnsupportedError
from evicard.linter.geometry.primitives import IDENTITY, multiply

_AttributePairs: TypeAlias = tuple[tuple[str, str], ...]

_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_CONDITIONS = ("systemLanguage", "requiredExtensions")
STYLE_ATTRIBUTES = ATTRIBUTES | {"style", "data-material", _XML_SPACE, *_CONDITIONS}
"""The attributes that a style depends on."""

_APPLIED_FIRST = ("color-scheme", "font-size", "color")  # Other values are read in terms of these.
_INVALID_VALUE = re.compile(r"|undefined|null|NaN|\d+\.")  # Exporters write these, and they are valid for no property.
_CSS_WIDE_KEYWORDS = ("inherit", "initial", "unset")
_FONT = lazy_pattern(
    r"(?P<leading>(?:(?:normal|italic|oblique|small-caps|bold|bolder|lighter|[1-9]\d\d|(?:semi-)?condensed)\s+){0,4})"
    r"(?P<size>[\d.]+(?:[a-z]+|%)|[a-z-]+|(?:calc|min|max|clamp)\((?:[^()]|\([^()]*\))*\))"
    r"""(?:\s*/\s*(?:normal|[\d.]+[a-z%]*))?(?:\s+|(?=["']))"""
    r"""(?P<family>(?:"[^"]*"|'[^']*'|[^\W\d][\w -]*|-[a-z][\w-]*)(?:\s*,\s*(?:"[^"]*"|'[^']*'|-?[^\W\d][\w -]*))*)"""
)
"""The `font` shorthand: keywords for style and weight, the size with an optional line height, then the families."""
_MONOSPACE_SIZES = dict(zip(SIZES, (9, 10, 12, 13, 16, 20, 26, 39), strict=True))
_FONT_PARTS = ("font-style", "font-variant", "font-variant-caps", "font-weight", "font-size", "font-family")
_INDIVIDUAL_TRANSFORMS = ("scale", "rotate", "translate")  # Each applies around those before it, and `transform`.


def compute_style(parent: Style, attributes: Iterable[tuple[str, str]], matched: tuple[Declaration, ...] = ()) -> Style:
    """Returns an element's style. `matched` are the style sheets' declarations that select it, weakest first."""
    # Other attributes, such as the position, are dropped so that elements that look alike share a cache entry.
    relevant = [pair for pair in attributes if pair[0] in STYLE_ATTRIBUTES]
    return _compute_style(parent, tuple(relevant), matched)


@lru_cache(maxsize=4096)
def _compute_style(parent: Style, attributes: _AttributePairs, matched: tuple[Declaration, ...]) -> Style:
    style, by_name = copy(parent), dict(attributes)
    for field in NOT_INHERITED:
        setattr(style, field, getattr(INITIAL, field))
    style.material = parent.material or by_name.get("data-material") == "true"
    if _XML_SPACE in by_name:
        style.preserves_spaces = by_name[_XML_SPACE] == "preserve"
    for name in by_name.keys() & _CONDITIONS:
        style.unsupported_paint = f"the attribute {name}"
    # Custom properties come first, because any other value may use them.
    css = _in_cascade_order(matched, by_name.get("style"))
    if own := {name: value for name, value in css if name.startswith("--")}:
        style.variables = variables.resolved(own, parent.variables)
    values = dict(_longhands([pair for pair in attributes if pair[0] in ATTRIBUTES], style))
    from_css = dict(_longhands(css, style))
    # The attribute has another grammar than the CSS property, so it is read separately.
    if "transform" in values and "transform" not in from_css:
        _apply_transform_attribute(style, values.pop("transform"))
    values |= from_css
    individual = [(name, values.pop(name)) for name in _INDIVIDUAL_TRANSFORMS if name in values]
    for name in sorted(values, key=_application_order):
        _apply(style, parent, name, values[name])
    for name, value in individual:
        _apply_individual_transform(style, name, value)
    _resolve_size_keyword(style, parent, values.get("font-size", "inherit").lower())
    return style


def _application_order(name: str) -> int:
    return _APPLIED_FIRST.index(name) if name in _APPLIED_FIRST else len(_APPLIED_FIRST)


def _in_cascade_order(matched: tuple[Declaration, ...], inline: str | None) -> list[tuple[str, str]]:
    """Returns the CSS declarations of an element, weakest first, so that a later one wins."""
    if inline:
        # Imported here because it loads tinycss2, which a card never needs.
        from evicard.linter.css.sheets import inline_declarations

        matched += inline_declarations(inline)
    # The sort is stable: it moves the important declarations to the end, and otherwise keeps the order.
    return [(name, value) for name, value, _ in sorted(matched, key=lambda declaration: declaration[2])]


def _longhands(declarations: list[tuple[str, str]], style: Style) -> Iterator[tuple[str, str]]:
    """Expands variables and shorthands, and drops the invalid values that exporters write."""
    for name, written in declarations:
        if name.startswith("--") or _INVALID_VALUE.fullmatch(written.strip()):
            continue
        value = variables.substituted(written, style.variables.get)
        if name == "font":
            yield from _expand_font(value)
        elif name == "font-variant" and value.lower() == "small-caps":
            yield "font-variant-caps", value
        elif name == "marker":
            yield from ((f"marker-{place}", value) for place in ("start", "mid", "end"))
        elif name == "background":
            yield from (("background-color", value), ("background-image", "none"))
        else:
            yield name, value


def _expand_font(value: str) -> Iterable[tuple[str, str]]:
    """Splits the `font` shorthand. One that cannot be read is returned whole, and so counts as unsupported."""
    if value in _CSS_WIDE_KEYWORDS:
        return [(part, value) for part in _FONT_PARTS]
    if not (found := _FONT.fullmatch(value.lower())):
        return [("font", value)]
    words = [word for word in found["leading"].split() if word != "normal" and not word.endswith("condensed")]
    caps = "small-caps" if "small-caps" in words else "normal"
    slants = [word for word in words if word in ("italic", "oblique")] or ["normal"]
    weights = [word for word in words if word not in (*slants, caps)] or ["normal"]
    parts = " ".join(slants), "normal", caps, " ".join(weights), found["size"], found["family"]
    return zip(_FONT_PARTS, parts, strict=True)


def _apply_transform_attribute(style: Style, value: str) -> None:
    try:
        style.transform = units.transform(value, css=False)
    except UnsupportedError:
        style.unsupported = f'transform="{value[:60]}"'


def _apply_individual_transform(style: Style, name: str, value: str) -> None:
    try:
        style.transform = multiply(units.individual(name, value), style.transform or IDENTITY)
    except UnsupportedError:
        style.unsupported = f"{name}: {value[:60]}"


def _apply(style: Style, parent: Style, name: str, value: str) -> None:
    """Sets one property of `style`, or records there that the property or its value is unsupported."""
    if "(" in value:
        style.external += tuple(url for url in properties.URL.findall(value) if not url.startswith(("#", "data:")))
    try:
        if name in READERS:
            _apply_supported(style, parent, name, value)
        elif name in properties.GEOMETRY:
            style.css_geometry += ((name, value),)
        elif properties.BOX.fullmatch(name):
            if not set(value.split()) <= {"0", "0px", "none", "auto"}:
                style.css_box = f"{name}: {value}"
        elif name.startswith(UNSUPPORTED):
            setattr(style, _unsupported_field(name.removeprefix(UNSUPPORTED), style), value)
        elif not _has_no_effect(name, value):
            raise UnsupportedError
    except UnsupportedError:
        setattr(style, _unsupported_field(name, style), f"{name}: {value[:60]}")
        if name == "stroke":
            style.stroke = INITIAL.fill  # Any paint will do. Without one, the stroke's area would count as empty.


def _apply_supported(style: Style, parent: Style, name: str, value: str) -> None:
    field, read = READERS[name]
    keyword = value.lower()
    if keyword == "inherit":
        if name == "transform":
            raise UnsupportedError  # The parent's matrix includes its `scale`, `rotate` and `translate` as well.
        setattr(style, field, getattr(parent, field))
    elif keyword == "initial":
        setattr(style, field, getattr(INITIAL, field))
    elif keyword != "unset":  # `unset` asks for the value that the style starts with.
        setattr(style, field, read(value, style))


def _has_no_effect(name: str, value: str) -> bool:
    if name in NEUTRAL:
        return value.lower() in _CSS_WIDE_KEYWORDS or properties.is_neutral(name, value)
    return bool(properties.HARMLESS.fullmatch(name))


def _unsupported_field(name: str, style: Style) -> str:
    """Returns the narrowest `unsupported` field of `Style` that covers every value this property could have."""
    if name == "stroke" or (name in ("animation", "animation-name") and not style.keyframes_move):
        return "unsupported_paint"
    if properties.GLYPHS.fullmatch(name):
        return "unsupported_glyphs"
    if name in properties.TEXT or name in properties.NEUTRAL_TEXT or name.startswith(("font", "text-")):
        return "unsupported_text"
    if name in properties.PAINT or name in properties.NEUTRAL_PAINT:
        return "unsupported_paint"
    return "unsupported"


def _resolve_size_keyword(style: Style, parent: Style, value: str) -> None:
    """Applies a quirk of browsers: if the family is exactly `monospace`, `medium` is 13 px and not 16 px.

    It affects every size that derives from a keyword, so the style has to remember where its size came from.
    """
    inherited = value in ("inherit", "unset")
    relative = value in ("smaller", "larger") or (value.endswith(("em", "%")) and not value.endswith("rem"))
    monospace = style.family == "monospace"
    keyword = "medium" if value == "initial" else value
    if keyword in SIZES or (inherited and parent.size_keyword in SIZES):
        style.size_keyword = parent.size_keyword if inherited else keyword
        sizes = _MONOSPACE_SIZES if monospace else SIZES
        style.size = sizes[style.size_keyword]
    elif (inherited or relative) and parent.size_keyword:
        style.size_keyword = "relative"
        if monospace and parent.family != "monospace":
            style.size *= 13 / 16
        elif not monospace and parent.family == "monospace":
            style.size *= 16 / 13
    else:
        style.size_keyword = ""
    if style.root_size is None:
        style.root_size = style.size
