"""What all text in one graphics state has in common: its size, its paint, and whether it is hidden or unsupported."""

from typing import TYPE_CHECKING

from msgspec import Struct

from evicard.base.patterns import lazy_pattern
from evicard.linter.css.style import Style
from evicard.linter.errors import UnsupportedError
from evicard.linter.geometry.primitives import scales
from evicard.linter.scene.document_index import DocumentIndex
from evicard.linter.scene.model import Paint, Text
from evicard.linter.scene.paints import opaque_luminance, paint_of
from evicard.linter.scene.state import GraphicsState, Requirements
from evicard.linter.text.layout import ANCHORS, baseline_offset
from evicard.linter.text.metrics import face_of
from evicard.values.verdicts import BUILT_IN

if TYPE_CHECKING:
    from evicard.typeset.runs import ShapedText
    from evicard.typeset.shaping import TextCache

_IN_ANY_CASE = "|".join(word for word in BUILT_IN if word.startswith(("pass", "fail")))
_IN_CAPITALS = "|".join(word.upper() for word in BUILT_IN)
MATERIAL_TOKEN = lazy_pattern(rf"\d|(?<![A-Za-z])(?:(?i:{_IN_ANY_CASE})|{_IN_CAPITALS})(?![A-Za-z])")
"""What makes text material in a file without `data-material` marks: a digit or a verdict word."""
_MIN_STROKE_EMS = 0.02
"""A thinner stroke does not noticeably colour a glyph."""
_MIN_OUTLINE_PIXELS = 1 - 1e-9
"""A stroke needs one shown pixel to reach its full colour, which matters for a glyph that has no fill."""
_MAX_CACHED_LINES = 24
"""Labels repeat from card to card but values do not, so one position keeps only this many strings."""


class TextAppearance(Struct, gc=False):
    """How text looks in one graphics state. The fields that `Text` also has mean the same there."""

    size: float
    paints: tuple[Paint, ...] = ()
    luminance: float = 0
    halo: Paint | None = None
    """A stroke that is painted before the fill, and so acts as the glyphs' background."""
    stroked: bool = False
    """Whether one of `paints` is a stroke."""
    hidden: str | None = None
    unsupported: str | None = None
    lines: "TextCache[ShapedText] | None" = None
    """The font's shaped lines, by their text. Set only for a card's plain text, which needs no full layout."""


def required_size(requirements: Requirements, style: Style, looks_material: bool) -> float | None:
    """The smallest size that the contract allows a text, or None if the text is not judged."""
    if style.material or (looks_material and not requirements.marked_only):
        return requirements.material
    return requirements.text


def appearance_of(state: GraphicsState, document: DocumentIndex) -> TextAppearance:
    if state.appearance is None:
        state.appearance = _compute_appearance(state, document)
    return state.appearance  # type: ignore[no-any-return]


def _compute_appearance(state: GraphicsState, document: DocumentIndex) -> TextAppearance:
    style = state.style
    a, b, c, d, _, _ = state.matrix
    size = style.size * scales(state.matrix)[0]
    if state.hidden:
        return TextAppearance(size, hidden=state.hidden)
    # This comes before `visibility` and the size, because an unsupported feature may override either.
    unsupported = style.unsupported or style.unsupported_text or style.unsupported_glyphs or style.unsupported_paint
    if unsupported:
        return TextAppearance(size, unsupported=unsupported)
    if a * d < b * c:
        return TextAppearance(size, unsupported="a mirroring transform")
    if style.visibility != "visible":
        return TextAppearance(size, hidden=f"visibility is {style.visibility}")
    if size < 1e-9:
        return TextAppearance(size, hidden="its size is 0")
    try:
        appearance = _painted_appearance(size, state, document)
    except UnsupportedError as error:
        return TextAppearance(size, unsupported=f"its paint ({error})")

    spaced = style.letter_spacing or style.word_spacing or style.shift or any(baseline_offset(style))
    reshaped = style.case != "none" or style.small_caps or style.direction != "ltr"
    rotated = b or c or a < 0
    fonts = state.requirements.fonts
    if fonts and appearance.paints and not (spaced or reshaped or rotated or style.stroke):
        appearance.lines = face_of(style, fonts).lines
    return appearance


def _painted_appearance(size: float, state: GraphicsState, document: DocumentIndex) -> TextAppearance:
    style = state.style
    fill = paint_of(style.fill, style.fill_opacity * state.alpha, state, document, None)
    width = stroke_width_in_ems(state)
    stroke = paint_of(style.stroke, style.stroke_opacity * state.alpha, state, document, None)
    faint = style.dashed or width * size < _MIN_OUTLINE_PIXELS or width < _MIN_STROKE_EMS
    if stroke and width and not fill and faint:
        return TextAppearance(size, unsupported="a thin or dashed stroke without a fill")
    if fill and stroke and width and style.stroke_first:
        return TextAppearance(size, (fill,), opaque_luminance(fill, state), halo=stroke)
    if width < _MIN_STROKE_EMS:
        stroke = None
    paints = tuple(paint for paint in (fill, stroke) if paint)
    if not paints:
        return TextAppearance(size, hidden="it has no fill" if style.fill is None else "its opacity is 0")
    luminance = opaque_luminance(paints[0], state) if len(paints) == 1 else 0
    return TextAppearance(size, paints, luminance, stroked=stroke is not None)


def stroke_width_in_ems(state: GraphicsState) -> float:
    style = state.style
    em = style.size * (1 if style.vector_effect == "none" else scales(state.matrix)[0])
    return style.stroke_width / em if style.stroke else 0


class LineCache(dict[str, Text | None]):
    """Maps a string to the `Text` that it makes at one position of a card. Cards of a batch share positions.

    A string that is blank, or has a tab or a newline, gives None and is left to the full layout.
    """

    __slots__ = ("_min_size", "_origin", "_state")

    def __init__(self, state: GraphicsState, x: float, y: float) -> None:
        # The matrix only scales and translates, and a shaped line is measured in thousandths of an em.
        (a, _, _, d, e, f), style = state.matrix, state.style
        self._origin = a * x + e, d * y + f, a * style.size / 1000, d * style.size / 1000, ANCHORS[style.anchor]
        self._state, self._min_size = state, required_size(state.requirements, style, False)

    def __missing__(self, content: str) -> Text | None:
        if not content.isprintable():
            return None
        state = self._state
        appearance = state.appearance
        line = appearance.lines[content]
        if not line.ink:
            return None
        x, y, x_scale, y_scale, anchor = self._origin
        if anchor:
            x -= anchor * line.advance * x_scale
        left, top, right, bottom = line.ink
        text = Text(
            content,
            self._min_size,
            appearance.size,
            state.style.size,
            (x + left * x_scale, y + top * y_scale, x + right * x_scale, y + bottom * y_scale),
            appearance.luminance,
            appearance.paints,
            state.clips,
            state.layers,
        )
        if len(self) < _MAX_CACHED_LINES:
            self[content] = text
        return text
