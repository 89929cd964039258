"""The cascade: attributes, then style sheets, then `style`, then what is important; and inheritance."""

import re
from collections.abc import Iterable, Iterator
from copy import copy
from functools import lru_cache
from typing import TypeAlias

from evicard.linter.css import properties, units, variables
from evicard.linter.css.properties import ATTRIBUTES, NEUTRAL, READ, SIZES
from evicard.linter.css.style import DOUBT, INITIAL, NOT_INHERITED, Declaration, Style
from evicard.linter.errors import UnknownError
from evicard.linter.geometry.primitives import IDENTITY, multiply

Attributes: TypeAlias = tuple[tuple[str, str], ...]

_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_CONDITIONS = ("systemLanguage", "requiredExtensions")
STYLING = ATTRIBUTES | {"style", "data-material", _XML_SPACE, *_CONDITIONS}
"""The attributes that a style depends on."""

_FIRST = ("color-scheme", "font-size", "color")  # Other values are read in terms of these.
_DROPPED = re.compile(r"|undefined|null|NaN|\d+\.")  # Exporters write these, and they are valid for no property.
_WIDE = ("inherit", "initial", "unset")
_FONT = re.compile(
    r"(?P<leading>(?:(?:normal|italic|oblique|small-caps|bold|bolder|lighter|[1-9]\d\d|(?:semi-)?condensed)\s+){0,4})"
    r"(?P<size>[\d.]+(?:[a-z]+|%)|[a-z-]+|(?:calc|min|max|clamp)\((?:[^()]|\([^()]*\))*\))"
    r"""(?:\s*/\s*(?:normal|[\d.]+[a-z%]*))?(?:\s+|(?=["']))"""
    r"""(?P<family>(?:"[^"]*"|'[^']*'|[^\W\d][\w -]*|-[a-z][\w-]*)(?:\s*,\s*(?:"[^"]*"|'[^']*'|-?[^\W\d][\w -]*))*)"""
)
_MONOSPACE_SIZES = dict(zip(SIZES, (9, 10, 12, 13, 16, 20, 26, 39), strict=True))
_FONT_PARTS = ("font-style", "font-variant", "font-variant-caps", "font-weight", "font-size", "font-family")
_INDIVIDUAL = ("scale", "rotate", "translate")  # Each applies around those before it, and `transform`.


def computed(parent: Style, attributes: Iterable[tuple[str, str]], matched: tuple[Declaration, ...] = ()) -> Style:
    """`matched` is what the style sheets say of the element, weakest first."""
    return _computed(parent, tuple([pair for pair in attributes if pair[0] in STYLING]), matched)


@lru_cache(maxsize=4096)
def _computed(parent: Style, attributes: Attributes, matched: tuple[Declaration, ...]) -> Style:
    style, given = copy(parent), dict(attributes)
    for field in NOT_INHERITED:
        setattr(style, field, getattr(INITIAL, field))
    style.material = parent.material or given.get("data-material") == "true"
    if _XML_SPACE in given:
        style.keeps_spaces = given[_XML_SPACE] == "preserve"
    for name in given.keys() & _CONDITIONS:
        style.paint_doubt = f"the attribute {name}"
    css = _ordered(matched, given.get("style"))
    if own := {name: value for name, value in css if name.startswith("--")}:
        style.variables = variables.resolved(own, parent.variables)
    values = dict(_longhands([pair for pair in attributes if pair[0] in ATTRIBUTES], style))
    from_css = dict(_longhands(css, style))
    if "transform" in values and "transform" not in from_css:
        _transform_attribute(style, values.pop("transform"))
    values |= from_css
    individual = [(name, values.pop(name)) for name in _INDIVIDUAL if name in values]
    for name in sorted(values, key=lambda name: name not in _FIRST or _FIRST.index(name) - 9):
        _apply(style, parent, name, values[name])
    for name, value in individual:
        _transform_further(style, name, value)
    _settle_size(style, parent, values.get("font-size", "inherit").lower())
    return style


def _ordered(matched: tuple[Declaration, ...], inline: str | None) -> list[tuple[str, str]]:
    if inline:
        from evicard.linter.css.sheets import inline_declarations

        matched += inline_declarations(inline)
    return [(name, value) for name, value, _ in sorted(matched, key=lambda declaration: declaration[2])]


def _longhands(declarations: list[tuple[str, str]], style: Style) -> Iterator[tuple[str, str]]:
    for name, written in declarations:
        if name.startswith("--") or _DROPPED.fullmatch(written.strip()):
            continue
        value = variables.substituted(written, style.variables.get)
        if name == "font":
            yield from _font(value)
        elif name == "font-variant" and value.lower() == "small-caps":
            yield "font-variant-caps", value
        elif name == "marker":
            yield from ((f"marker-{place}", value) for place in ("start", "mid", "end"))
        elif name == "background":
            yield from (("background-color", value), ("background-image", "none"))
        else:
            yield name, value


def _font(value: str) -> Iterable[tuple[str, str]]:
    if value in _WIDE:
        return [(part, value) for part in _FONT_PARTS]
    if not (found := _FONT.fullmatch(value.lower())):
        return [("font", value)]
    words = [word for word in found["leading"].split() if word != "normal" and not word.endswith("condensed")]
    caps = "small-caps" if "small-caps" in words else "normal"
    slants = [word for word in words if word in ("italic", "oblique")] or ["normal"]
    weights = [word for word in words if word not in (*slants, caps)] or ["normal"]
    parts = " ".join(slants), "normal", caps, " ".join(weights), found["size"], found["family"]
    return zip(_FONT_PARTS, parts, strict=True)


def _transform_attribute(style: Style, value: str) -> None:
    try:
        style.transform = units.transform(value, css=False)
    except UnknownError:
        style.doubt = f'transform="{value[:60]}"'


def _transform_further(style: Style, name: str, value: str) -> None:
    try:
        style.transform = multiply(units.individual(name, value), style.transform or IDENTITY)
    except UnknownError:
        style.doubt = f"{name}: {value[:60]}"


def _apply(style: Style, parent: Style, name: str, value: str) -> None:
    if "(" in value:
        style.external += tuple(url for url in properties.URL.findall(value) if not url.startswith(("#", "data:")))
    try:
        if name in READ:
            field, read = READ[name]
            if value.lower() not in _WIDE:
                setattr(style, field, read(value, style))
            elif name == "transform" and value.lower() == "inherit":
                raise UnknownError  # The parent's matrix holds its individual transforms too.
            elif value.lower() != "unset":
                setattr(style, field, getattr(parent if value.lower() == "inherit" else INITIAL, field))
        elif name in properties.GEOMETRY:
            style.css_geometry += ((name, value),)
        elif properties.BOX.fullmatch(name):
            style.css_box = style.css_box if {*value.split()} <= {"0", "0px", "none", "auto"} else f"{name}: {value}"
        elif name.startswith(DOUBT):
            setattr(style, _doubt_of(name.removeprefix(DOUBT), style), value)
        elif not _is_inert(name, value):
            raise UnknownError
    except UnknownError:
        setattr(style, _doubt_of(name, style), f"{name}: {value[:60]}")
        if name == "stroke":
            style.stroke = INITIAL.fill  # Some paint, so that the doubt has the stroke's extent.


def _is_inert(name: str, value: str) -> bool:
    if name in NEUTRAL:
        return value.lower() in _WIDE or properties.is_neutral(name, value)
    return bool(properties.HARMLESS.fullmatch(name))


def _doubt_of(name: str, style: Style) -> str:
    """The narrowest doubt that covers whatever value the property has."""
    if name == "stroke" or (name in ("animation", "animation-name") and not style.keyframes_move):
        return "paint_doubt"
    if properties.GLYPHS.fullmatch(name):
        return "glyph_doubt"
    if name in properties.TEXT or name in properties.NEUTRAL_TEXT or name.startswith(("font", "text-")):
        return "text_doubt"
    return "paint_doubt" if name in properties.PAINT or name in properties.NEUTRAL_PAINT else "doubt"


def _settle_size(style: Style, parent: Style, value: str) -> None:
    """Where the family is exactly `monospace`, a size that comes from a keyword starts from 13 px, not 16."""
    inherited, small = value in ("inherit", "unset"), style.family == "monospace"
    relative = value in ("smaller", "larger") or (value.endswith(("em", "%")) and not value.endswith("rem"))
    keyword = "medium" if value == "initial" else value
    if keyword in SIZES or (inherited and parent.size_keyword in SIZES):
        style.size_keyword = parent.size_keyword if inherited else keyword
        style.size = (_MONOSPACE_SIZES if small else SIZES)[style.size_keyword]
    elif (inherited or relative) and parent.size_keyword:
        style.size_keyword = "relative"
        style.size *= (13 / 16) ** (small - (parent.family == "monospace"))
    else:
        style.size_keyword = ""
    if style.root_size is None:
        style.root_size = style.size
