"""Reads filters. A drop shadow leaves its element unchanged; any other filter is unsupported as far as it reaches."""

import re

import tinycss2

from evicard.linter.css.calc import without_whitespace
from evicard.linter.css.colours import CLEAR, Colour, faded
from evicard.linter.css.properties import URL, parse_colour
from evicard.linter.css.style import Style
from evicard.linter.document import SVG, tag_name
from evicard.linter.errors import UnsupportedError
from evicard.linter.geometry import numbers
from evicard.linter.geometry.index import WorkBudget
from evicard.linter.geometry.primitives import (
    INFINITE_BOX,
    Box,
    grown,
    inverse,
    mapped_box,
    multiply,
    scales,
)
from evicard.linter.scene.document_index import DocumentIndex
from evicard.linter.scene.model import Clip, FlatPaint, Shape
from evicard.linter.scene.shapes import clip_to, unknown_shape
from evicard.linter.scene.state import GraphicsState

_FIGMA_SHADOW = re.compile(r"(?:0 0 0 0 [\d.]+ ){3}0 0 0 [\d.]+ 0")
"""The `feColorMatrix` with which Figma gives a shadow one flat colour."""
_RECOLOURING = re.compile(r"(?:brightness|contrast|grayscale|hue-rotate|invert|opacity|saturate|sepia)\([^()]*\)")
_BLUR = re.compile(r"blur\(([^()]+)\)")


def _spread(style: Style) -> float | None:
    """How far a CSS filter paints outside its content, or None if it does more than blur and recolour."""
    without_recolouring = _RECOLOURING.sub("", str(style.filter).lower())
    if _BLUR.sub("", without_recolouring).strip():
        return None
    # A Gaussian blur is invisible beyond three standard deviations.
    return 3 * sum(style.length(radius) for radius in _BLUR.findall(without_recolouring))


def _shadow_function(style: Style) -> tuple[list[Colour], float] | None:
    """Returns the colour of a CSS `drop-shadow()` and how far it reaches, or None for any other filter."""
    call = tinycss2.parse_one_component_value(style.filter)
    if call.type != "function" or call.lower_name != "drop-shadow":
        return None
    tokens = without_whitespace(call.arguments)
    lengths = [abs(style.length(token.serialize())) for token in tokens if token.type in ("number", "dimension")]
    colours = [token.serialize() for token in tokens if token.type not in ("number", "dimension")]
    if len(lengths) not in (2, 3) or len(colours) > 1:
        return None
    tint = parse_colour(colours[0], style.is_dark) if colours else style.colour_of("currentcolor")
    offset, blur = max(lengths[:2]), sum(lengths[2:])
    return [tint], offset + 2.5 * blur


class Filter:
    """The filter of one element: a `<filter>` that it links to, or CSS filter functions."""

    def __init__(self, state: GraphicsState, document: DocumentIndex, budget: WorkBudget) -> None:
        self._state, self._document = state, document
        self.name = f"filter: {str(state.style.filter)[:60]}"
        found = URL.fullmatch(state.style.filter or "")
        self._element = document.linked(found[1], "filter") if found else None
        self._attributes = {"x": "-10%", "y": "-10%", "width": "120%", "height": "120%"}
        self._in_user_space = False
        self._css_shadow = None if found else _shadow_function(state.style)
        self.is_shadow = self._css_shadow is not None
        if self._element is not None:
            budget.spend(document.weight(self._element))
            self._attributes |= dict(self._element.items())
            self._in_user_space = self._attributes.get("filterUnits") == "userSpaceOnUse"
            self._primitives = [primitive for primitive in self._element if tag_name(primitive).startswith("fe")]
            for each in self._element.iter(SVG + "*"):
                document.supported_style_of(each)  # Raises if, for example, a primitive is animated.
            self.is_shadow = self._keeps_source() and (self._in_user_space or self._region_contains_source())

    def clips(self) -> tuple[Clip, ...]:
        """A filter cuts its element off at its region. Only a region in user units is known in advance."""
        state = self._state
        if not self._in_user_space:
            return ()
        return (clip_to(state.area(self._attributes), state, "a filter's region"),)

    def shape_behind(self, content: Box) -> Shape:
        """Returns a shape for whatever the filter may paint around content with this bounding box."""
        try:
            return self._shape_behind(content)
        except UnsupportedError:
            return unknown_shape(self._state, self.name)

    def _shape_behind(self, content: Box) -> Shape:
        state, region = self._state, self._region(content)
        if self._css_shadow:
            colours, distance = self._css_shadow
        elif self.is_shadow:
            colours, distance = self._shadow_colours(), self._shadow_distance()
        else:
            colours, distance = [], 0
        if not colours:
            return unknown_shape(state, self.name, region)
        left, top, right, bottom = grown(content, distance * scales(state.matrix)[1])
        box = max(region[0], left), max(region[1], top), min(region[2], right), min(region[3], bottom)
        # A blurred shadow fades out, so any point of the box may have any strength of its colour.
        shades = [faded(colour, strength) for colour in colours for strength in (0.25, 0.5, 0.75, 1)]
        return Shape(box, FlatPaint((CLEAR, *shades)), clips=state.clips, layers=state.layers)

    def _relative_region(self) -> Box:
        """The filter region, in fractions of the content's bounding box."""
        x, y, width, height = (numbers.fraction(self._attributes[name]) for name in ("x", "y", "width", "height"))
        return x, y, x + width, y + height

    def _region_contains_source(self) -> bool:
        left, top, right, bottom = self._relative_region()
        return max(left, top) <= 0 and min(right, bottom) >= 1

    def _region(self, content: Box) -> Box:
        """The box, in shown pixels, outside which the filter paints nothing."""
        matrix = self._state.matrix
        if self._in_user_space:
            return mapped_box(matrix, self._state.area(self._attributes))
        if content[0] > content[2]:  # The element paints nothing.
            return content
        if self._element is None and (spread := _spread(self._state.style)) is not None:
            return grown(content, spread * scales(matrix)[1])
        if self._element is None or not (back := inverse(matrix)):
            return INFINITE_BOX
        left, top, right, bottom = mapped_box(back, content)
        from_fractions = right - left, 0, 0, bottom - top, left, top
        return mapped_box(multiply(matrix, from_fractions), self._relative_region())

    def _keeps_source(self) -> bool:
        """Whether the last primitive paints the unchanged element on top."""
        if not self._primitives or {*self._primitives[-1].keys()} & {"x", "y", "width", "height"}:
            return False
        last, name = self._primitives[-1], tag_name(self._primitives[-1])
        if name == "feDropShadow":
            # Without `in`, a primitive takes the result of the one before it. Only the first takes the element.
            default_input = "SourceGraphic" if len(self._primitives) == 1 else ""
            return last.get("in", default_input) == "SourceGraphic"
        if name == "feMerge":
            return len(last) > 0 and last[-1].get("in") == "SourceGraphic"
        return name == "feBlend" and last.get("in") == "SourceGraphic" and last.get("mode", "normal") == "normal"

    def _shadow_colours(self) -> list[Colour]:
        """The colours of an `feDropShadow` or of the shadows that Figma exports. Empty for any other filter."""
        if tag_name(self._primitives[-1]) == "feDropShadow":
            style = self._document.style_of(self._primitives[-1])
            return [faded(style.colour_of(style.flood_color), style.flood_opacity)]
        if "dropShadow" not in self._primitives[-1].get("in2", "") or self._primitives[0].get("flood-opacity") != "0":
            return []
        rows = [
            primitive.get("values", "")
            for primitive in self._primitives
            if tag_name(primitive) == "feColorMatrix" and not primitive.get("in")
        ]
        if not rows or not all(map(_FIGMA_SHADOW.fullmatch, rows)):
            return []
        values = [[min(1, numbers.number(value)) for value in row.split()] for row in rows]
        # The last column of each 4 x 5 matrix holds the colour. The shadows may overlap, so their alphas are added.
        alpha = min(1, sum(matrix[18] for matrix in values))
        return [(matrix[4], matrix[9], matrix[14], alpha) for matrix in values]

    def _shadow_distance(self) -> float:
        """An upper bound, in user units, on how far the primitives move and spread the shadow."""
        if self._attributes.get("primitiveUnits") == "objectBoundingBox":
            return numbers.LARGEST
        distance = 0.0
        for primitive in self._primitives:
            default = "2" if tag_name(primitive) == "feDropShadow" else "0"
            for name, factor in ("dx", 1), ("dy", 1), ("radius", 1), ("stdDeviation", 2.5):
                values = [abs(numbers.number(item)) for item in numbers.items(primitive.get(name, default))]
                distance += factor * max(values, default=0)
        return distance
