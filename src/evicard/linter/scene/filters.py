"""Filters. A drop shadow leaves its source as it is; any other filter is in doubt, as far as it reaches."""

import re

import tinycss2

from evicard.linter.css.calc import significant
from evicard.linter.css.colours import CLEAR, Colour, faded
from evicard.linter.css.properties import URL, parse_colour
from evicard.linter.css.style import Style
from evicard.linter.document import SVG, name_of
from evicard.linter.errors import UnknownError
from evicard.linter.geometry import numbers
from evicard.linter.geometry.index import Budget
from evicard.linter.geometry.primitives import (
    ANYWHERE,
    Box,
    grown,
    inverse,
    mapped_box,
    multiply,
    scales,
)
from evicard.linter.scene.document_index import Survey
from evicard.linter.scene.model import Clip, Flat, Shape
from evicard.linter.scene.shapes import clip_to, in_doubt
from evicard.linter.scene.state import Frame

_FIGMA_SHADOW = re.compile(r"(?:0 0 0 0 [\d.]+ ){3}0 0 0 [\d.]+ 0")
_RECOLOURING = re.compile(r"(?:brightness|contrast|grayscale|hue-rotate|invert|opacity|saturate|sepia)\([^()]*\)")
_BLUR = re.compile(r"blur\(([^()]+)\)")


def _spread(style: Style) -> float | None:
    """How far CSS functions that only blur and recolour paint outside their content."""
    rest = _RECOLOURING.sub("", str(style.filter).lower())
    return None if _BLUR.sub("", rest).strip() else 3 * sum(map(style.length, _BLUR.findall(rest)))


def _shadow_function(style: Style) -> tuple[list[Colour], float] | None:
    """The colour and the reach of a lone CSS `drop-shadow()`."""
    call = tinycss2.parse_one_component_value(style.filter)
    if call.type != "function" or call.lower_name != "drop-shadow":
        return None
    tokens = significant(call.arguments)
    lengths = [abs(style.length(token.serialize())) for token in tokens if token.type in ("number", "dimension")]
    colours = [token.serialize() for token in tokens if token.type not in ("number", "dimension")]
    if len(lengths) not in (2, 3) or len(colours) > 1:
        return None
    tint = parse_colour(colours[0], style.is_dark) if colours else style.colour_of("currentcolor")
    return [tint], max(lengths[:2]) + 2.5 * sum(lengths[2:])


class Filter:
    """The filter of the element that `frame` belongs to."""

    def __init__(self, frame: Frame, survey: Survey, budget: Budget) -> None:
        self._frame, self._survey = frame, survey
        self.name = f"filter: {str(frame.style.filter)[:60]}"
        found = URL.fullmatch(frame.style.filter or "")
        self._element = survey.linked(found[1], "filter") if found else None
        self._given = {"x": "-10%", "y": "-10%", "width": "120%", "height": "120%"}
        self._fixed = False
        self._function = None if found else _shadow_function(frame.style)
        self.is_shadow = self._function is not None
        if self._element is not None:
            budget.spend(survey.weight(self._element))
            self._given |= dict(self._element.items())
            self._fixed = self._given.get("filterUnits") == "userSpaceOnUse"
            self._steps = [step for step in self._element if name_of(step).startswith("fe")]
            for each in self._element.iter(SVG + "*"):
                survey.sure_style_of(each)
            self.is_shadow = self._keeps_source() and (self._fixed or self._holds_source())

    def clips(self) -> tuple[Clip, ...]:
        frame = self._frame
        return (clip_to(frame.area(self._given), frame, "a filter's region"),) if self._fixed else ()

    def underlay(self, content: Box) -> Shape:
        """What the filter may paint about its content, which fills the box `content`."""
        try:
            return self._underlay(content)
        except UnknownError:
            return in_doubt(self._frame, self.name)

    def _underlay(self, content: Box) -> Shape:
        frame, box = self._frame, self._region(content)
        tints, distance = self._function or ((self._tints(), self._reach()) if self.is_shadow else ([], 0))
        if not tints:
            return in_doubt(frame, self.name, box)
        reach = grown(content, distance * scales(frame.matrix)[1])
        box = max(box[0], reach[0]), max(box[1], reach[1]), min(box[2], reach[2]), min(box[3], reach[3])
        shades = (CLEAR, *(faded(tint, step / 4) for tint in tints for step in (1, 2, 3, 4)))
        return Shape(box, Flat(shades), clips=frame.clips, layers=frame.layers)

    def _fractions(self) -> Box:
        x, y, width, height = (numbers.fraction(self._given[name]) for name in ("x", "y", "width", "height"))
        return x, y, x + width, y + height

    def _holds_source(self) -> bool:
        left, top, right, bottom = self._fractions()
        return max(left, top) <= 0 and min(right, bottom) >= 1

    def _region(self, content: Box) -> Box:
        matrix = self._frame.matrix
        if self._fixed:
            return mapped_box(matrix, self._frame.area(self._given))
        if content[0] > content[2]:
            return content
        if self._element is None and (spread := _spread(self._frame.style)) is not None:
            return grown(content, spread * scales(matrix)[1])
        if self._element is None or not (back := inverse(matrix)):
            return ANYWHERE
        left, top, right, bottom = mapped_box(back, content)
        return mapped_box(multiply(matrix, (right - left, 0, 0, bottom - top, left, top)), self._fractions())

    def _keeps_source(self) -> bool:
        """Whether the last step paints the unchanged source on top."""
        if not self._steps or {*self._steps[-1].keys()} & {"x", "y", "width", "height"}:
            return False
        last, name = self._steps[-1], name_of(self._steps[-1])
        if name == "feDropShadow":
            return last.get("in", "SourceGraphic" if len(self._steps) == 1 else "") == "SourceGraphic"
        if name == "feMerge":
            return len(last) > 0 and last[-1].get("in") == "SourceGraphic"
        return name == "feBlend" and last.get("in") == "SourceGraphic" and last.get("mode", "normal") == "normal"

    def _tints(self) -> list[Colour]:
        """The shadow's colour, for `feDropShadow` and for the chain of steps that Figma writes."""
        if name_of(self._steps[-1]) == "feDropShadow":
            style = self._survey.style_of(self._steps[-1])
            return [faded(style.colour_of(style.flood_color), style.flood_opacity)]
        if "dropShadow" not in self._steps[-1].get("in2", "") or self._steps[0].get("flood-opacity") != "0":
            return []
        rows = [
            step.get("values", "") for step in self._steps if name_of(step) == "feColorMatrix" and not step.get("in")
        ]
        if not rows or not all(map(_FIGMA_SHADOW.fullmatch, rows)):
            return []
        values = [[min(1, numbers.number(value)) for value in row.split()] for row in rows]
        return [(row[4], row[9], row[14], min(1, sum(each[18] for each in values))) for row in values]

    def _reach(self) -> float:
        if self._given.get("primitiveUnits") == "objectBoundingBox":
            return numbers.LARGEST
        reach = 0.0
        for step in self._steps:
            default = "2" if name_of(step) == "feDropShadow" else "0"
            for name, factor in ("dx", 1), ("dy", 1), ("radius", 1), ("stdDeviation", 2.5):
                reach += factor * max(
                    (abs(numbers.number(item)) for item in numbers.items(step.get(name, default))), default=0
                )
        return reach
