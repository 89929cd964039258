"""The SVG elements that cards are made of, written as text. Whatever comes from a user is escaped here."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from markupsafe import Markup

from evicard.base.text import escape
from evicard.typeset.shaping import MONO

_MARKS = {
    "pass": '<path d="M{x} {y}m-4.5 0.5l3 3l6-7"',
    "fail": '<path d="M{x} {y}m-3.75-3.75l7.5 7.5m0-7.5l-7.5 7.5"',
    "gap": '<circle cx="{x}" cy="{y}" r="5.25" stroke-dasharray="1.5 4"',
}
_CACHED_ELEMENTS = 4096
"""The cards of a batch draw the same shapes in the same places again and again."""

MATERIAL = ' data-material="true"'
"""Marks a text that holds a value, which the contract wants larger than other text."""


class Fragment(Markup):
    """SVG that a helper drew. Adding two skips the escaping that `Markup` would try, which is most of its cost."""

    __slots__ = ()

    def __add__(self, other: Any) -> "Fragment":
        return fragment(str.__add__(self, other if type(other) is Fragment else self.escape(other)))


fragment: Callable[[str], Fragment] = partial(str.__new__, Fragment)
"""Declares a string to be finished SVG, without the checks of `Markup`'s constructor."""
NOTHING: Markup = fragment("")


def as_markup(value: object) -> Markup:
    """Autoescape. `markupsafe.escape` gives the same, but copies what is markup already."""
    return value if isinstance(value, Markup) else Markup.escape(value)


def coordinate(number: float) -> str:
    """A length or position, to a tenth of a pixel."""
    return str(number) if type(number) is int else f"{number:.1f}".removesuffix(".0")


def font_attributes(size: float, color: str, bold: bool, mono: bool, tabular: bool) -> str:
    """Defaults are left out: the outliner picks a face by which of these attributes are present."""
    attributes = [f'font-size="{size:g}"']
    if bold:
        attributes.append('font-weight="700"')
    if mono:
        attributes.append(f'font-family="{MONO}"')
    if tabular:
        attributes.append('font-variant="tabular-nums"')
    attributes.append(f'fill="{escape(color)}"')
    return " ".join(attributes)


def claim_attributes(claim: int | None) -> str:
    """What ties a text to a value of the evidence file. Text that was typed has no claim, and gets nothing."""
    return "" if claim is None else f'{MATERIAL} data-value="{claim}"'


@lru_cache(_CACHED_ELEMENTS)
def text_start_tag(x: float, baseline: float, attributes: str, claim: int | None = None) -> str:
    return f'<text x="{coordinate(x)}" y="{coordinate(baseline)}" {attributes}{claim_attributes(claim)}>'


@lru_cache(_CACHED_ELEMENTS)
def rect(x: float, y: float, width: float, height: float, fill: str, radius: float) -> Markup:
    position = f'x="{coordinate(x)}" y="{coordinate(y)}"'
    size = f'width="{coordinate(width)}" height="{coordinate(height)}"'
    corner = f' rx="{coordinate(radius)}"' if radius else ""
    return fragment(f'<rect {position} {size}{corner} fill="{escape(fill)}"/>\n')


@lru_cache(_CACHED_ELEMENTS)
def mark(kind: str, x: float, y: float, color: str) -> Markup:
    shape = _MARKS[kind].format(x=coordinate(x), y=coordinate(y))
    stroke = f'fill="none" stroke="{escape(color)}" stroke-width="2" stroke-linecap="round" stroke-linejoin="round"'
    return fragment(f"{shape} {stroke}/>\n")
