"""Reads named colours and colour functions such as `rgb()`, `light-dark()` and `color-mix()`, in sRGB only."""

from typing import Any

import tinycss2
from tinycss2.color4 import parse_color

from evicard.base.colour import linear
from evicard.linter.css.calc import evaluate, split, without_whitespace
from evicard.linter.css.colours import Colour
from evicard.linter.errors import UnsupportedError


def read_colour(text: str, dark: bool) -> Colour:
    unclamped = _colour(tinycss2.parse_one_component_value(text), dark)
    red, green, blue, alpha = (min(1.0, max(0.0, part)) for part in unclamped)
    return red, green, blue, alpha


def _colour(token: Any, dark: bool) -> Colour:
    if token.type == "function":
        parts = split(without_whitespace(token.arguments), ",")
        match token.lower_name, parts:
            case "light-dark", [[light_value], [dark_value]]:
                return _colour(dark_value if dark else light_value, dark)
            case "color-mix", [space, first, second] if _words(space) == ["in", "srgb"]:
                return _mixed(first, second, dark)
            case "color", [[start, origin, space, *channels]] if _words([start]) == ["from"]:
                return _relative(_colour(origin, dark), _words([space])[0], channels)
    parsed = parse_color(token)
    if getattr(parsed, "space", None) not in ("srgb", "hsl", "hwb"):
        raise UnsupportedError
    red, green, blue = (float(part or 0) for part in parsed.to("srgb").coordinates)
    return red, green, blue, parsed.alpha or 0


def _words(tokens: list[Any]) -> list[str]:
    return [getattr(token, "lower_value", "") for token in tokens]


def _mixed(first: list[Any], second: list[Any], dark: bool) -> Colour:
    """Evaluates `color-mix(in srgb, first, second)`."""
    one, share = _mix_operand(first, dark)
    other, other_share = _mix_operand(second, dark)
    # A missing percentage is what the other one leaves, or half if both are missing.
    if share is None:
        share = 0.5 if other_share is None else 1 - other_share
    if other_share is None:
        other_share = 1 - share
    if not share + other_share:
        raise UnsupportedError
    # CSS mixes with premultiplied alpha, and percentages that add up to less than 100 make the result translucent.
    weight, other_weight = share * one[3], other_share * other[3]
    total = weight + other_weight
    red, green, blue = ((one[n] * weight + other[n] * other_weight) / (total or 1) for n in range(3))
    return red, green, blue, total / max(1, share + other_share)


def _mix_operand(tokens: list[Any], dark: bool) -> tuple[Colour, float | None]:
    """Returns one colour of a `color-mix()`, and its percentage as a fraction if it has one."""
    shares = [token.value / 100 for token in tokens if token.type == "percentage"]
    colours = [token for token in tokens if token.type != "percentage"]
    if len(colours) != 1 or len(shares) > 1 or not all(0 <= share <= 1 for share in shares):
        raise UnsupportedError
    return _colour(colours[0], dark), next(iter(shares), None)


def _relative(origin: Colour, space: str, tokens: list[Any]) -> Colour:
    """Evaluates `color(from origin space r g b / alpha)`, where the alpha is optional."""
    channels, *after_slash = split(tokens, "/")
    has_alpha = len(after_slash) == 1 and len(after_slash[0]) == 1
    if space not in ("srgb", "srgb-linear") or len(channels) != 3 or (after_slash and not has_alpha):
        raise UnsupportedError
    origin_channels = origin[:3] if space == "srgb" else map(linear, origin[:3])
    names = dict(zip("rgb", origin_channels, strict=True), alpha=origin[3])
    values = [evaluate(token, names) for token in channels]
    red, green, blue = values if space == "srgb" else map(_gamma_encoded, values)
    alpha = min(1, max(0, evaluate(after_slash[0][0], names))) if has_alpha else origin[3]
    return red, green, blue, alpha


def _gamma_encoded(light: float) -> float:
    return light * 12.92 if light <= 0.0031308 else float(1.055 * light ** (1 / 2.4) - 0.055)
