"""WCAG's measure of contrast, by which the themes choose colours and the linter judges them."""

from functools import lru_cache
from typing import TypeAlias

Channels: TypeAlias = tuple[float, ...]
"""Red, green and blue from 0 to 1. Anything after them is ignored."""


def linear(part: float) -> float:
    """An sRGB channel as linear light, by WCAG's formula."""
    return part / 12.92 if part <= 0.04045 else float(((part + 0.055) / 1.055) ** 2.4)


@lru_cache(maxsize=1024)
def luminance(paint: Channels) -> float:
    """Relative luminance plus WCAG's 0.05 of flare, so that a contrast is a plain quotient."""
    red, green, blue = map(linear, paint[:3])
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05


def contrast(one: Channels, other: Channels) -> float:
    """The contrast ratio, from 1 to 21, whichever colour is the lighter."""
    ratio = luminance(one) / luminance(other)
    return max(ratio, 1 / ratio)
