"""CSS colours other than `#rrggbb`: names and functions, and colours computed from others, in sRGB only."""

from typing import Any

import tinycss2
from tinycss2.color4 import parse_color

from evicard.base.colour import linear
from evicard.linter.css.calc import evaluate, significant, split
from evicard.linter.css.colours import Colour
from evicard.linter.errors import UnknownError


def read_colour(text: str, dark: bool) -> Colour:
    red, green, blue, alpha = (
        min(1.0, max(0.0, part)) for part in _colour(tinycss2.parse_one_component_value(text), dark)
    )
    return red, green, blue, alpha


def _colour(token: Any, dark: bool) -> Colour:
    if token.type == "function":
        parts = split(significant(token.arguments), ",")
        match token.lower_name, parts:
            case "light-dark", [[by_day], [by_night]]:
                return _colour(by_night if dark else by_day, dark)
            case "color-mix", [space, first, second] if _words(space) == ["in", "srgb"]:
                return _mixed(first, second, dark)
            case "color", [[start, origin, space, *channels]] if _words([start]) == ["from"]:
                return _relative(_colour(origin, dark), _words([space])[0], channels)
    parsed = parse_color(token)
    if getattr(parsed, "space", None) not in ("srgb", "hsl", "hwb"):
        raise UnknownError
    red, green, blue = (float(part or 0) for part in parsed.to("srgb").coordinates)
    return red, green, blue, parsed.alpha or 0


def _words(tokens: list[Any]) -> list[str]:
    return [getattr(token, "lower_value", "") for token in tokens]


def _mixed(first: list[Any], second: list[Any], dark: bool) -> Colour:
    (one, share), (other, rest) = _ingredient(first, dark), _ingredient(second, dark)
    share = share if share is not None else 0.5 if rest is None else 1 - rest
    rest = 1 - share if rest is None else rest
    if not share + rest:
        raise UnknownError
    a, b = share * one[3], rest * other[3]
    red, green, blue = ((one[n] * a + other[n] * b) / (a + b or 1) for n in range(3))
    return red, green, blue, (a + b) / max(1, share + rest)


def _ingredient(tokens: list[Any], dark: bool) -> tuple[Colour, float | None]:
    shares = [token.value / 100 for token in tokens if token.type == "percentage"]
    colours = [token for token in tokens if token.type != "percentage"]
    if len(colours) != 1 or len(shares) > 1 or not all(0 <= share <= 1 for share in shares):
        raise UnknownError
    return _colour(colours[0], dark), next(iter(shares), None)


def _relative(origin: Colour, space: str, tokens: list[Any]) -> Colour:
    channels, *alphas = split(tokens, "/")
    if space not in ("srgb", "srgb-linear") or len(channels) != 3 or [*map(len, alphas)] not in ([], [1]):
        raise UnknownError
    names = dict(zip("rgb", origin[:3] if space == "srgb" else map(linear, origin[:3]), strict=True), alpha=origin[3])
    values = [evaluate(token, names) for token in channels]
    red, green, blue = values if space == "srgb" else map(_encoded, values)
    return red, green, blue, min(1, max(0, evaluate(alphas[0][0], names))) if alphas else origin[3]


def _encoded(light: float) -> float:
    return light * 12.92 if light <= 0.0031308 else float(1.055 * light ** (1 / 2.4) - 0.055)
