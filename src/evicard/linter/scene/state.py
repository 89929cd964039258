"""The graphics state in which an element is drawn, and the viewBox arithmetic that gives its matrix."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from msgspec import Struct

from evicard.linter.css.style import Style
from evicard.linter.errors import UnsupportedError
from evicard.linter.geometry import numbers
from evicard.linter.geometry.numbers import plain_number
from evicard.linter.geometry.primitives import IDENTITY, Box, Matrix, Point, multiply, translated
from evicard.linter.scene.model import Clip, Layer

if TYPE_CHECKING:
    from evicard.typeset.shaping import Fonts

Attributes: TypeAlias = Mapping[str, str]
"""An element's attributes."""

_SIDES = {"left": "0%", "top": "0%", "center": "50%", "right": "100%", "bottom": "100%"}
_ALIGN = {"Min": 0, "Mid": 0.5, "Max": 1}
_ALIGNMENTS = {f"x{x}Y{y}": (_ALIGN[x], _ALIGN[y]) for x in _ALIGN for y in _ALIGN}


class Requirements(Struct, frozen=True):
    """What the contract requires of one file's text. Sizes are in shown pixels."""

    width: float
    material: float
    """The smallest size of a material token."""
    text: float | None
    """The smallest size of other text, or None if only material tokens are judged."""
    marked_only: bool
    """Whether only `data-material` makes text material. Otherwise digits and verdict words do too."""
    fonts: "Fonts | None"
    """The fonts of a card, or None for a file that is drawn in the reader's fonts."""


class GraphicsState(Struct, eq=False):
    """An element's style, with the transform, clips and opacity that it has gathered from its ancestors."""

    requirements: Requirements
    style: Style
    matrix: Matrix = IDENTITY
    """Maps the element's user units to shown pixels."""
    viewport: Point = (0, 0)
    """The width and height that percentages refer to."""
    clips: tuple[Clip, ...] = ()
    layers: tuple[Layer, ...] = ()
    alpha: float = 1
    """The opacity of a shape or text itself, which needs no layer."""
    hidden: str | None = None
    """Why nothing is drawn in this state."""
    cache: dict[Any, Any] | None = None
    """The states and drawings of children, by their attributes. None if this state cannot be shared."""
    appearance: Any = None
    """The `TextAppearance` of text in this state, once `appearance_of` has computed it."""

    def x(self, text: str) -> float:
        """Converts a horizontal length to user units."""
        value = plain_number(text)
        return self.style.length(text, self.viewport[0]) if value is None else value

    def y(self, text: str) -> float:
        """Converts a vertical length to user units."""
        value = plain_number(text)
        return self.style.length(text, self.viewport[1]) if value is None else value

    def diagonal(self, text: str) -> float:
        """Converts a length without a direction, such as a radius, to user units."""
        width, height = self.viewport
        return self.style.length(text, ((width**2 + height**2) / 2) ** 0.5)

    def area(self, attributes: Attributes, size: str = "0") -> Box:
        """The box given by `x`, `y`, `width` and `height`. `size` is the default of the last two."""
        x, y = self.x(attributes.get("x", "0")), self.y(attributes.get("y", "0"))
        return x, y, x + self.x(attributes.get("width", size)), y + self.y(attributes.get("height", size))

    def transformed(self, style: Style) -> Matrix:
        """The matrix of a child with this style."""
        if style.transform is None:
            return self.matrix
        if style.transform_box != "view-box":
            raise UnsupportedError(f"transform-box: {style.transform_box}")
        if style.origin == "0 0":
            return checked_matrix(multiply(self.matrix, style.transform))
        x, y = _origin(style, self.viewport)
        at_origin = translated(self.matrix, x, y)
        return checked_matrix(translated(multiply(at_origin, style.transform), -x, -y))


def checked_matrix(matrix: Matrix) -> Matrix:
    """Returns the matrix, unless it is too large for a browser's arithmetic or holds NaN."""
    if not sum(map(abs, matrix)) < numbers.LARGEST:
        raise UnsupportedError("a transform too large to draw exactly")
    return matrix


def _origin(style: Style, viewport: Point) -> Point:
    """Reads `transform-origin`, whose two keywords may come in either order."""
    words = style.origin.split()
    if len(words) not in (1, 2):
        raise UnsupportedError(f"transform-origin: {style.origin}")
    first, second = [*words, "center"][:2]
    if first in ("top", "bottom") or second in ("left", "right"):
        first, second = second, first
    return style.length(_SIDES.get(first, first), viewport[0]), style.length(_SIDES.get(second, second), viewport[1])


def view_box(attributes: Attributes) -> list[float] | None:
    if "viewBox" not in attributes:
        return None
    values = [*map(numbers.number, numbers.items(attributes["viewBox"]))]
    if len(values) != 4 or min(values[2:]) < 1e-9:
        raise UnsupportedError(f'viewBox="{attributes["viewBox"][:60]}"')
    return values


def fit_view_box(attributes: Attributes, area: Box) -> tuple[Matrix, Point]:
    """Returns the matrix that fits an element's viewBox into `area`, and the size of the new viewport."""
    left, top, right, bottom = area
    width, height = right - left, bottom - top
    if not (view := view_box(attributes)):
        return (1, 0, 0, 1, left, top), (width, height)
    view_x, view_y, view_width, view_height = view
    sx, sy = width / view_width, height / view_height
    match attributes.get("preserveAspectRatio", "xMidYMid").split():
        case ["none"] | ["none", "meet" | "slice"]:
            pass
        case [align, *fit] if align in _ALIGNMENTS and fit in ([], ["meet"], ["slice"]):
            sx = sy = max(sx, sy) if fit == ["slice"] else min(sx, sy)
            align_x, align_y = _ALIGNMENTS[align]
            left += (width - view_width * sx) * align_x
            top += (height - view_height * sy) * align_y
        case _:
            raise UnsupportedError(f'preserveAspectRatio="{attributes["preserveAspectRatio"][:60]}"')
    matrix = sx, 0, 0, sy, left - view_x * sx, top - view_y * sy
    return checked_matrix(matrix), (view_width, view_height)


def canvas(attributes: Attributes, style: Style, shown_width: float) -> tuple[Box, Matrix, Point]:
    """Lays out the root as an `<img>` of the shown width would. Returns the canvas, the matrix and the viewport."""
    if style.transform not in (None, IDENTITY) or style.css_box:
        raise UnsupportedError(f"{style.css_box or 'a transform'} on the root")
    width, height = (_absolute_length(attributes.get(name, "auto"), style) for name in ("width", "height"))
    view = view_box(attributes)
    if width and height:
        shown_height = shown_width * height / width
    elif view and not attributes.get("preserveAspectRatio", "").strip().startswith("none"):
        shown_height = shown_width * view[3] / view[2]
    else:
        shown_height = height or 150  # A browser's height for a picture that has no proportions.
    area = 0, 0, shown_width, shown_height
    if view:
        return area, *fit_view_box(attributes, area)
    width, height = width or shown_width, height or shown_height
    return area, checked_matrix((shown_width / width, 0, 0, shown_height / height, 0, 0)), (width, height)


def _absolute_length(text: str, style: Style) -> float | None:
    """Reads the root's width or height. Returns None if it depends on the page around the figure."""
    if text.strip() in ("", "auto") or text.strip().endswith("%"):
        return None
    if (value := style.length(text)) < 1e-9:
        raise UnsupportedError(f"a canvas whose side is {text}")
    return value
