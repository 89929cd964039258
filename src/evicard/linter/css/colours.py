"""sRGB colours and their alpha compositing."""

from typing import TypeAlias

Colour: TypeAlias = tuple[float, float, float, float]
"""Red, green, blue and alpha, from 0 to 1."""

BLACK: Colour = (0, 0, 0, 1)
WHITE: Colour = (1, 1, 1, 1)
CLEAR: Colour = (0, 0, 0, 0)
DARK_PAGE: Colour = (0x0D / 255, 0x11 / 255, 0x17 / 255, 1)
"""The page colour of GitHub's dark theme."""


def faded(paint: Colour, alpha: float) -> Colour:
    return paint[0], paint[1], paint[2], paint[3] * alpha


def over(top: Colour, bottom: Colour) -> Colour:
    """The colour that results from painting `top` over `bottom`."""
    top_weight = top[3]
    bottom_weight = bottom[3] * (1 - top[3])
    if not bottom_weight:
        return top
    alpha = top_weight + bottom_weight
    return (
        (top[0] * top_weight + bottom[0] * bottom_weight) / alpha,
        (top[1] * top_weight + bottom[1] * bottom_weight) / alpha,
        (top[2] * top_weight + bottom[2] * bottom_weight) / alpha,
        alpha,
    )


def hexadecimal(paint: Colour) -> str:
    return "#" + bytes(round(part * 255) for part in paint[:3]).hex()
