"""The SVG that a project's template may draw: shapes and text with plain attributes. Anything else is refused."""

import re

from lxml import etree

from evicard.base.findings import CheckFailed, excerpt

Style = dict[str, str]
SHAPES = frozenset({"g", "rect", "circle", "ellipse", "line", "polyline", "polygon", "path"})
TYPE = frozenset({"font-size", "font-weight", "font-family", "font-variant", "text-anchor", "dominant-baseline"})
PLACE = frozenset({"x", "y", "dx", "dy"})
_GEOMETRY = frozenset({"width", "height", "rx", "ry", "cx", "cy", "r", "x1", "y1", "x2", "y2", "d", "points"})
_PAINT = re.compile(r"(fill|stroke)(-[a-z]+)?|opacity|transform|display|visibility|data-[a-z-]+")
_LENGTH = re.compile(r"\s*(-?[0-9]{1,6}(?:\.[0-9]*)?|-?\.[0-9]+)(?:px)?\s*")
_MOVED = re.compile(r"translate\(\s*[-0-9.]+[\s,]+(-?[0-9]{1,6}(?:\.[0-9]*)?)\s*\)")
_NUMBERS = re.compile(r"-?[0-9]{1,6}(?:\.[0-9]*)?")
_LOWEST: dict[str, list[tuple[str, ...]]] = {
    "rect": [("y", "height")],
    "circle": [("cy", "r")],
    "ellipse": [("cy", "ry")],
    "line": [("y1",), ("y2",)],
}


def attributes_of(element: etree._Element) -> Style:
    given = {str(key): str(value) for key, value in element.items()}
    for key, value in given.items():
        known = key in _GEOMETRY or key in TYPE or key in PLACE or _PAINT.fullmatch(key)
        if not known or (not key.startswith("data-") and ("url" in value.lower() or "\\" in value)):
            raise outside(f"{key}={excerpt(value)}")
    return given


def length(text: str) -> float:
    if not (found := _LENGTH.fullmatch(text)):
        message = f"the template gives the length {excerpt(text)}"
        raise CheckFailed("unverifiable", message, fix="write a number of px; `width` is the room that the block has")
    return float(found[1])


def moved_down(given: Style) -> float:
    return float(found[1]) if (found := _MOVED.match(given.get("transform", "").strip())) else 0


def lowest(tag: str, given: Style) -> float:
    """How far down a shape reaches. A path's template says so itself, with `reach`."""
    if tag in ("polyline", "polygon"):
        return max(map(float, _NUMBERS.findall(given.get("points", ""))[1::2]), default=0)
    ends = [[length(given.get(key, "0")) for key in keys] for keys in _LOWEST.get(tag, ())]
    return max((sum(end) for end in ends), default=0)


def outside(what: str) -> CheckFailed:
    fix = "draw the inside of an <svg> as shapes and text with plain attributes: no CSS, script, image, link or id"
    return CheckFailed("unverifiable", f"the template draws {what}, which a card may not hold", fix=fix)
