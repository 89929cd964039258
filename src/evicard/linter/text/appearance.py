"""What all text in one frame has in common: its size, its paint, and why it may be hidden or in doubt."""

from typing import TYPE_CHECKING

from msgspec import Struct

from evicard.linter.css.style import Style
from evicard.linter.errors import UnknownError
from evicard.linter.geometry.primitives import scales
from evicard.linter.scene.document_index import Survey
from evicard.linter.scene.model import Paint, Text
from evicard.linter.scene.paints import paint_of, plain_luminance
from evicard.linter.scene.state import Frame, Terms
from evicard.linter.text.layout import ANCHORS, baseline_drop
from evicard.linter.text.metrics import face_of

if TYPE_CHECKING:
    from evicard.typeset.runs import ShapedText
    from evicard.typeset.shaping import Memo

# Stroke widths, in ems.
_HAIRLINE = 0.02
"""Enough to colour a glyph."""
_OUTLINE = 1 - 1e-9
"""The stroke, in shown pixels, that can draw a glyph with no fill in its full colour."""
_KEPT = 24
"""Texts remembered for one place."""


class Pen(Struct, gc=False):
    """What all text in one frame has in common."""

    size: float
    inks: tuple[Paint, ...] = ()
    luminance: float = 0
    halo: Paint | None = None
    stroked: bool = False
    """Whether one of the inks is a stroke."""
    hidden: str | None = None
    doubt: str | None = None
    lines: "Memo[ShapedText] | None" = None
    """The shaped lines of a known font, if text here is upright and has no spacing, shift or stroke."""


def least_size(terms: Terms, style: Style, by_content: bool) -> float | None:
    return terms.material if style.material or (by_content and not terms.by_marks) else terms.text


def pen_of(frame: Frame, survey: Survey) -> Pen:
    if frame.pen is None:
        frame.pen = _pen(frame, survey)
    return frame.pen  # type: ignore[no-any-return]


def _pen(frame: Frame, survey: Survey) -> Pen:
    style, (a, b, c, d, _, _) = frame.style, frame.matrix
    size = style.size * scales(frame.matrix)[0]
    mirrored = "a mirroring transform" if a * d < b * c else None
    if not frame.hidden and (
        doubt := style.doubt or style.text_doubt or style.glyph_doubt or style.paint_doubt or mirrored
    ):
        return Pen(size, doubt=doubt)
    unseen = f"visibility is {style.visibility}" if style.visibility != "visible" else None
    if hidden := frame.hidden or unseen or ("its size is 0" if size < 1e-9 else None):
        return Pen(size, hidden=hidden)
    try:
        pen = _inked(size, frame, survey)
    except UnknownError as error:
        return Pen(size, doubt=f"its paint ({error})")
    spaced = style.letter_spacing or style.word_spacing or style.shift or any(baseline_drop(style))
    recast = style.case != "none" or style.small_caps or style.direction != "ltr"
    if pen.inks and not (spaced or recast or style.stroke or b or c or a < 0):
        pen.lines = face_of(style, frame.terms.fonts).lines if frame.terms.fonts else None
    return pen


def _inked(size: float, frame: Frame, survey: Survey) -> Pen:
    style = frame.style
    fill = paint_of(style.fill, style.fill_opacity * frame.alpha, frame, survey, None)
    width = stroke_ems(frame)
    stroke = paint_of(style.stroke, style.stroke_opacity * frame.alpha, frame, survey, None)
    if stroke and width and not fill and (style.dashed or width * size < _OUTLINE or width < _HAIRLINE):
        return Pen(size, doubt="a thin or dashed stroke without a fill")
    if fill and stroke and width and style.stroke_first:
        return Pen(size, (fill,), plain_luminance(fill, frame), halo=stroke)
    inks = tuple(filter(None, (fill, stroke if width >= _HAIRLINE else None)))
    if not inks:
        return Pen(size, hidden="it has no fill" if style.fill is None else "its opacity is 0")
    return Pen(size, inks, plain_luminance(inks[0], frame) if len(inks) == 1 else 0, stroked=inks[-1] is stroke)


def stroke_ems(frame: Frame) -> float:
    style = frame.style
    em = style.size * (1 if style.vector_effect == "none" else scales(frame.matrix)[0])
    return style.stroke_width / em if style.stroke else 0


class Slot(dict[str, Text | None]):
    """One place for a line in known fonts, and the texts that it has held. Cards of a batch fill the same slots.

    A blank text, or one with a tab or a newline, gives None.
    """

    __slots__ = ("_frame", "_x", "_y")

    def __init__(self, frame: Frame, x: float, y: float) -> None:
        self._frame, self._x, self._y = frame, x, y

    def __missing__(self, content: str) -> Text | None:
        if not content.isprintable():
            return None
        frame = self._frame
        pen, style, (a, _, _, d, e, f) = frame.pen, frame.style, frame.matrix
        run, across, down = pen.lines[content], a * style.size / 1000, d * style.size / 1000
        if not (ink := run.ink):
            return None
        x, y = a * self._x + e - ANCHORS[style.anchor] * run.advance * across, d * self._y + f
        box = x + ink[0] * across, y + ink[1] * down, x + ink[2] * across, y + ink[3] * down
        least = least_size(frame.terms, style, False)
        text = Text(content, least, pen.size, style.size, box, pen.luminance, pen.inks, frame.clips, frame.layers)
        if len(self) < _KEPT:
            self[content] = text
        return text
