"""Reads lengths and transforms as a browser does. Any other spelling raises `UnsupportedError`."""

import re
from math import cos, pi, sin, tan

from evicard.linter.errors import UnsupportedError
from evicard.linter.geometry.numbers import dimension, fraction, items, number
from evicard.linter.geometry.primitives import IDENTITY, Matrix, multiply

_CALL = re.compile(r"\s*([a-zA-Z]+)\s*\(([^()]*)\)\s*(?:,(?=\s*\S))?", re.ASCII)
_PIXELS = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "q": 96 / 101.6}
_RADIANS = {"deg": pi / 180, "rad": 1, "grad": pi / 200, "turn": 2 * pi}


def length(text: str, em: float, rem: float, whole: float | None) -> float:
    """A length in user units. `whole` is what 100% stands for."""
    if "(" in text:
        # Imported here because it loads tinycss2, which a card never needs.
        from evicard.linter.css.calc import calculate

        return calculate(text, lambda part: length(part, em, rem, whole))
    value, unit = dimension(text)
    if unit in _PIXELS:
        return value * _PIXELS[unit]
    if unit == "%" and whole is not None:
        return value * whole / 100
    if unit in ("em", "rem"):
        return value * (em if unit == "em" else rem)
    raise UnsupportedError(f"the unit of '{text}'")


def transform(text: str, *, css: bool) -> Matrix:
    """Reads a list of transform functions, from a CSS property or from an attribute.

    The two grammars differ: an attribute takes plain numbers, and CSS takes units. A browser ignores a list in the
    wrong grammar, so that is unsupported.
    """
    if text.strip() == "none":
        return IDENTITY
    if _CALL.sub("", text).strip():
        raise UnsupportedError
    matrix = IDENTITY
    for name, arguments in _CALL.findall(text):
        if arguments.rstrip().endswith(","):
            raise UnsupportedError
        if css:
            step = _css_function(name.lower(), arguments)
        else:
            step = _svg_function(name, [number(item) for item in items(arguments)])
        matrix = multiply(matrix, step)
    return matrix


def individual(name: str, text: str) -> Matrix:
    """Reads the CSS property `translate`, `rotate` or `scale`."""
    return IDENTITY if text.lower() == "none" else _css_function(name, ",".join(text.split()))


def _svg_function(name: str, values: list[float]) -> Matrix:
    match name, values:
        case "matrix", [a, b, c, d, e, f]:
            return a, b, c, d, e, f
        case "translate", [x]:
            return 1, 0, 0, 1, x, 0
        case "translate", [x, y]:
            return 1, 0, 0, 1, x, y
        case "scale", [factor]:
            return factor, 0, 0, factor, 0, 0
        case "scale", [x, y]:
            return x, 0, 0, y, 0, 0
        case "rotate", [_] | [_, _, _]:
            x, y = values[1:] or (0, 0)
            # Rounding makes a quarter turn exact, so that boxes stay aligned with the axes.
            a, b = round(cos(values[0] * pi / 180), 15), round(sin(values[0] * pi / 180), 15)
            return a, b, -b, a, x - a * x + b * y, y - b * x - a * y
        case "skewX", [angle]:
            return 1, 0, tan(angle * pi / 180), 1, 0, 0
        case "skewY", [angle]:
            return 1, tan(angle * pi / 180), 0, 1, 0, 0
    raise UnsupportedError


def _css_function(name: str, arguments: str) -> Matrix:
    parts = arguments.split(",")
    match name, len(parts):
        case "matrix", _:
            return _svg_function(name, [*map(number, parts)])
        case "scale", _:
            return _svg_function(name, [*map(fraction, parts)])
        case "translate", _:
            return _svg_function(name, [_with_unit(part, _PIXELS) for part in parts])
        case "scalex" | "scaley", 1:
            return _css_function("scale", f"{arguments},1" if name[-1] == "x" else f"1,{arguments}")
        case "translatex" | "translatey", 1:
            return _css_function("translate", f"{arguments},0" if name[-1] == "x" else f"0,{arguments}")
        case "rotate" | "skewx" | "skewy", 1:
            degrees = _with_unit(arguments, _RADIANS) * 180 / pi
            svg_name = {"skewx": "skewX", "skewy": "skewY"}.get(name, name)
            return _svg_function(svg_name, [degrees])
    raise UnsupportedError


def _with_unit(text: str, units: dict[str, float]) -> float:
    """Converts a value by the factors in `units`. In CSS, only zero may be written without a unit."""
    value, unit = dimension(text)
    if (value and not unit) or (unit and unit not in units):
        raise UnsupportedError
    return value * units.get(unit, 0)
