"""sRGB colours, their compositing and their WCAG contrast."""

from typing import TypeAlias

Colour: TypeAlias = tuple[float, float, float, float]
"""Red, green, blue and alpha, from 0 to 1."""

BLACK: Colour = (0, 0, 0, 1)
WHITE: Colour = (1, 1, 1, 1)
CLEAR: Colour = (0, 0, 0, 0)
DARK_PAGE: Colour = (0x0D / 255, 0x11 / 255, 0x17 / 255, 1)
"""GitHub's dark theme."""


def faded(paint: Colour, alpha: float) -> Colour:
    return paint[0], paint[1], paint[2], paint[3] * alpha


def over(top: Colour, bottom: Colour) -> Colour:
    shown, through = top[3], bottom[3] * (1 - top[3])
    if not through:
        return top
    alpha = shown + through
    return (
        (top[0] * shown + bottom[0] * through) / alpha,
        (top[1] * shown + bottom[1] * through) / alpha,
        (top[2] * shown + bottom[2] * through) / alpha,
        alpha,
    )


def hexadecimal(paint: Colour) -> str:
    return "#" + bytes(round(part * 255) for part in paint[:3]).hex()
