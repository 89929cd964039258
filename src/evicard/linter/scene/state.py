"""The state in which an element is drawn: its style, and the map from its user units to shown pixels."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from msgspec import Struct

from evicard.linter.css.style import Style
from evicard.linter.errors import UnknownError
from evicard.linter.geometry import numbers
from evicard.linter.geometry.numbers import bare
from evicard.linter.geometry.primitives import IDENTITY, Box, Matrix, Point, multiply, translated
from evicard.linter.scene.model import Clip, Layer

if TYPE_CHECKING:
    from evicard.typeset.shaping import Fonts

Given: TypeAlias = Mapping[str, str]
"""An element's attributes."""

_SIDES = {"left": "0%", "top": "0%", "center": "50%", "right": "100%", "bottom": "100%"}
_ALIGN = {"Min": 0, "Mid": 0.5, "Max": 1}
_ALIGNMENTS = {f"x{x}Y{y}": (_ALIGN[x], _ALIGN[y]) for x in _ALIGN for y in _ALIGN}


class Terms(Struct, frozen=True):
    """What is asked of the text of one file."""

    width: float
    material: float
    text: float | None
    """None if only material tokens are judged."""
    by_marks: bool
    """Whether marks alone say what is material."""
    fonts: "Fonts | None"


class Frame(Struct, eq=False):
    terms: Terms
    style: Style
    matrix: Matrix = IDENTITY
    viewport: Point = (0, 0)
    clips: tuple[Clip, ...] = ()
    layers: tuple[Layer, ...] = ()
    alpha: float = 1
    """The opacity of a shape or text itself, which needs no layer."""
    hidden: str | None = None
    known: dict[Any, Any] | None = None
    """What elements were found to draw here. Only a frame that depends on nothing else in its file has one."""
    pen: Any = None
    """What `texts` has worked out for this frame."""

    def x(self, text: str) -> float:
        return self.style.length(text, self.viewport[0]) if (value := bare(text)) is None else value

    def y(self, text: str) -> float:
        return self.style.length(text, self.viewport[1]) if (value := bare(text)) is None else value

    def diagonal(self, text: str) -> float:
        return self.style.length(text, ((self.viewport[0] ** 2 + self.viewport[1] ** 2) / 2) ** 0.5)

    def area(self, given: Given, size: str = "0") -> Box:
        x, y = self.x(given.get("x", "0")), self.y(given.get("y", "0"))
        return x, y, x + self.x(given.get("width", size)), y + self.y(given.get("height", size))

    def transformed(self, style: Style) -> Matrix:
        """The matrix of a child with this style."""
        if style.transform is None:
            return self.matrix
        if style.transform_box != "view-box":
            raise UnknownError(f"transform-box: {style.transform_box}")
        if style.origin == "0 0":
            return within_reach(multiply(self.matrix, style.transform))
        x, y = _origin(style, self.viewport)
        return within_reach(translated(multiply(translated(self.matrix, x, y), style.transform), -x, -y))


def within_reach(matrix: Matrix) -> Matrix:
    if not sum(map(abs, matrix)) < numbers.LARGEST:
        raise UnknownError("a transform too large to draw exactly")
    return matrix


def _origin(style: Style, viewport: Point) -> Point:
    words = style.origin.split()
    if len(words) not in (1, 2):
        raise UnknownError(f"transform-origin: {style.origin}")
    first, second = [*words, "center"][:2]
    if first in ("top", "bottom") or second in ("left", "right"):
        first, second = second, first
    return style.length(_SIDES.get(first, first), viewport[0]), style.length(_SIDES.get(second, second), viewport[1])


def view_box(given: Given) -> list[float] | None:
    if "viewBox" not in given:
        return None
    values = [*map(numbers.number, numbers.items(given["viewBox"]))]
    if len(values) != 4 or min(values[2:]) < 1e-9:
        raise UnknownError(f'viewBox="{given["viewBox"][:60]}"')
    return values


def fitted(given: Given, area: Box) -> tuple[Matrix, Point]:
    """How an element's viewBox is laid on `area`, and the size that percentages then refer to."""
    left, top, width, height = area[0], area[1], area[2] - area[0], area[3] - area[1]
    if not (view := view_box(given)):
        return (1, 0, 0, 1, left, top), (width, height)
    sx, sy = width / view[2], height / view[3]
    match given.get("preserveAspectRatio", "xMidYMid").split():
        case ["none"] | ["none", "meet" | "slice"]:
            pass
        case [align, *fit] if align in _ALIGNMENTS and fit in ([], ["meet"], ["slice"]):
            sx = sy = max(sx, sy) if fit == ["slice"] else min(sx, sy)
            left += (width - view[2] * sx) * _ALIGNMENTS[align][0]
            top += (height - view[3] * sy) * _ALIGNMENTS[align][1]
        case _:
            raise UnknownError(f'preserveAspectRatio="{given["preserveAspectRatio"][:60]}"')
    return within_reach((sx, 0, 0, sy, left - view[0] * sx, top - view[1] * sy)), (view[2], view[3])


def canvas(given: Given, style: Style, shown: float) -> tuple[Box, Matrix, Point]:
    """The root as an `<img>` of the shown width lays it out: the canvas, the matrix and the viewport."""
    if style.transform not in (None, IDENTITY) or style.css_box:
        raise UnknownError(f"{style.css_box or 'a transform'} on the root")
    width, height = (_absolute(given.get(name, "auto"), style) for name in ("width", "height"))
    view = view_box(given)
    if width and height:
        tall = shown * height / width
    elif view and not given.get("preserveAspectRatio", "").strip().startswith("none"):
        tall = shown * view[3] / view[2]
    else:
        tall = height or 150  # A browser's height for a picture that has no proportions.
    area = 0, 0, shown, tall
    if view:
        return area, *fitted(given, area)
    width, height = width or shown, height or tall
    return area, within_reach((shown / width, 0, 0, tall / height, 0, 0)), (width, height)


def _absolute(text: str, style: Style) -> float | None:
    if text.strip() in ("", "auto") or text.strip().endswith("%"):
        return None
    if (value := style.length(text)) < 1e-9:
        raise UnknownError(f"a canvas whose side is {text}")
    return value
