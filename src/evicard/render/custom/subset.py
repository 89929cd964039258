"""The SVG that a project's template may draw: shapes and text with plain attributes. Anything else is refused."""

import re

from evicard.base.findings import CheckFailed, excerpt

Attributes = dict[str, str]
SHAPES = frozenset({"g", "rect", "circle", "ellipse", "line", "polyline", "polygon", "path"})
FONT_KEYS = frozenset({"font-size", "font-weight", "font-family", "font-variant", "text-anchor", "dominant-baseline"})
POSITION_KEYS = frozenset({"x", "y", "dx", "dy"})
_GEOMETRY_KEYS = frozenset({"width", "height", "rx", "ry", "cx", "cy", "r", "x1", "y1", "x2", "y2", "d", "points"})
_OTHER_KEYS = re.compile(r"(fill|stroke)(-[a-z]+)?|opacity|transform|display|visibility|data-[a-z-]+")
_LENGTH = re.compile(r"\s*(-?[0-9]{1,6}(?:\.[0-9]*)?|-?\.[0-9]+)(?:px)?\s*")
_TRANSLATE = re.compile(r"translate\(\s*[-0-9.]+[\s,]+(-?[0-9]{1,6}(?:\.[0-9]*)?)\s*\)")
_NUMBERS = re.compile(r"-?[0-9]{1,6}(?:\.[0-9]*)?")
_BOTTOM_EDGES: dict[str, list[tuple[str, ...]]] = {
    "rect": [("y", "height")],
    "circle": [("cy", "r")],
    "ellipse": [("cy", "ry")],
    "line": [("y1",), ("y2",)],
}
"""For each shape, the sums of attributes that may give its lowest y."""


def check_attributes(attributes: Attributes) -> None:
    """Raises if one is outside the subset."""
    for key, value in attributes.items():
        is_known = key in _GEOMETRY_KEYS or key in FONT_KEYS or key in POSITION_KEYS or _OTHER_KEYS.fullmatch(key)
        # A paint can refer to another file with `url(...)`, and a CSS escape could disguise that word.
        may_refer = not key.startswith("data-") and ("url" in value.lower() or "\\" in value)
        if not is_known or may_refer:
            raise not_allowed(f"{key}={excerpt(value)}")


def length(text: str) -> float:
    """A length in px. Other units depend on the viewer, so they are refused."""
    if not (found := _LENGTH.fullmatch(text)):
        message = f"the template gives the length {excerpt(text)}"
        raise CheckFailed("unverifiable", message, fix="write a number of px; `width` is the room that the block has")
    return float(found[1])


def translation_y(attributes: Attributes) -> float:
    """How far down a `transform` that starts with `translate` moves an element."""
    found = _TRANSLATE.match(attributes.get("transform", "").strip())
    return float(found[1]) if found else 0


def bottom_of(tag: str, attributes: Attributes) -> float:
    """How far down a shape reaches. A path is not measured: its template calls `reach`."""
    if tag in ("polyline", "polygon"):
        ys = _NUMBERS.findall(attributes.get("points", ""))[1::2]
        return max(map(float, ys), default=0)
    edges = [sum(length(attributes.get(key, "0")) for key in keys) for keys in _BOTTOM_EDGES.get(tag, ())]
    return max(edges, default=0)


def not_allowed(what: str) -> CheckFailed:
    fix = "draw the inside of an <svg> as shapes and text with plain attributes: no CSS, script, image, link or id"
    return CheckFailed("unverifiable", f"the template draws {what}, which a card may not hold", fix=fix)
