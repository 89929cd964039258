"""Lays out SVG text in user units: white space, positions, anchors, baselines, spacing and `textLength`.

The reader's font may be unknown, so text is laid out twice. The parameter `font` is 0 for the narrowest font and 1 for
the widest.
"""

import re
import unicodedata
from collections.abc import Callable
from itertools import pairwise, takewhile
from typing import NamedTuple

from msgspec import Struct

from evicard.linter.css.style import Style
from evicard.linter.document import Element
from evicard.linter.errors import UnsupportedError
from evicard.linter.geometry import numbers
from evicard.linter.geometry.primitives import EMPTY_BOX, Box, union
from evicard.linter.scene.state import GraphicsState
from evicard.linter.text.metrics import extents

ANCHORS = {"start": 0, "middle": 0.5, "end": 1}
"""For each `text-anchor`, the fraction of the text's width that lies before its position."""
_SPACE = re.compile("[ \t\r\n]")
_SPACES = re.compile("  +")
_CASES: dict[str, Callable[[str], str]] = {
    "none": str,
    "uppercase": str.upper,
    "lowercase": str.lower,
    "capitalize": str.title,
}
_CROWDED = 0.75
"""Glyphs collide once negative spacing leaves less than this fraction of their natural width."""
# How far each baseline moves text down, in ems: the least and the most among common fonts.
_BASELINES = {
    "middle": (0.22, 0.28),
    "central": (0.32, 0.39),
    "hanging": (0.71, 0.78),
    "mathematical": (0.44, 0.49),
    **dict.fromkeys(("text-before-edge", "before-edge"), (0.89, 0.97)),
    **dict.fromkeys(("text-after-edge", "after-edge", "ideographic"), (-0.26, -0.21)),
}


class TextRun(Struct):
    """Consecutive characters in one style. After layout, only the first of them has a position of its own."""

    text: str
    element: Element
    state: GraphicsState
    baseline_shift: float
    """The sum of the `baseline-shift`s around it."""
    start: int = 0
    """How many characters come before it."""
    positions: dict[str, float] = {}
    """The `x`, `y`, `dx` and `dy` that apply to its first character."""
    boxes: list[Box] = []
    """The box of its glyphs in the narrowest and in the widest font. Empty if it is blank."""
    extent: Box = EMPTY_BOX
    """A box that holds its glyphs in any font."""
    stretch: float = 1
    """The factor by which `textLength` widens its glyphs."""
    crowded: bool = False


class Span(Struct):
    """A `<text>` or `<tspan>`, and the characters that its attributes address."""

    element: Element
    state: GraphicsState
    start: int
    end: int = 0


class _Fit(NamedTuple):
    """How `textLength` changes one run."""

    stretch: float = 1
    gap: float = 0
    """The space added between characters."""
    is_last: bool = False
    """Whether the run ends the fitted span, so that no gap follows its last character."""


_NO_FIT = _Fit()


class TextLayout:
    """The content of one `<text>`, gathered in document order."""

    def __init__(self) -> None:
        self.spans: list[Span] = []
        self.count = 0
        self._runs: list[TextRun] = []

    def add(self, raw: str, element: Element, state: GraphicsState, baseline_shift: float) -> None:
        """Appends character data, after applying `text-transform` and collapsing white space."""
        text = _CASES[state.style.case](_SPACE.sub(" ", raw))
        if not _preserves_spaces(state):
            text = _SPACES.sub(" ", text)
            if not self._runs or self._runs[-1].text.endswith(" "):
                text = text.lstrip(" ")
        if text:
            self._runs.append(TextRun(text, element, state, baseline_shift, self.count))
            self.count += len(text)

    def finished(self) -> list[TextRun]:
        """Drops a collapsible space at the end of the text, and returns the runs."""
        if self._runs:
            last = self._runs[-1]
            if last.text.endswith(" ") and not _preserves_spaces(last.state):
                last.text = last.text[:-1]
                self.count -= 1
        return [run for run in self._runs if run.text]

    def laid_out(self, runs: list[TextRun]) -> list[TextRun]:
        """Splits the runs at each positioned character, and returns the parts with their boxes filled in."""
        positions = self._positions()
        runs = [part for run in runs for part in _split_at_positions(run, positions)]
        fitted = [span for span in self.spans if span.element.get("textLength") and span.start < span.end]
        if any(inner.start < outer.end for outer, inner in pairwise(fitted)):
            raise UnsupportedError("nested textLength")
        for font in (0, 1):
            _place_runs(runs, _text_length_fits(runs, fitted, font), font)
        return runs

    def _positions(self) -> dict[int, dict[str, float]]:
        """Maps the index of each positioned character to its `x`, `y`, `dx` and `dy`."""
        positions: dict[int, dict[str, float]] = {}
        for span in self.spans:  # An inner span comes later, and wins.
            for name in ("x", "y", "dx", "dy"):
                read = span.state.x if name[-1] == "x" else span.state.y
                items = numbers.items(span.element.get(name, ""))
                for place, item in zip(range(span.start, span.end), items, strict=False):
                    positions.setdefault(place, {})[name] = read(item)
        return positions


def _preserves_spaces(state: GraphicsState) -> bool:
    """A card's outlines always collapse spaces."""
    return state.style.preserves_spaces and state.requirements.fonts is None


def _split_at_positions(run: TextRun, positions: dict[int, dict[str, float]]) -> list[TextRun]:
    cuts = [cut for cut in range(1, len(run.text)) if run.start + cut in positions]
    parts = []
    for begin, end in pairwise([0, *cuts, len(run.text)]):
        start = run.start + begin
        parts.append(
            TextRun(run.text[begin:end], run.element, run.state, run.baseline_shift, start, positions.get(start, {}))
        )
    return parts


def _natural_advance(run: TextRun, font: int) -> float:
    style = run.state.style
    return extents(run.text, style, run.state.requirements.fonts)[font].advance * style.size / 1000


def _spacing(run: TextRun) -> float:
    style = run.state.style
    return style.letter_spacing * len(run.text) + style.word_spacing * run.text.count(" ")


def _text_length_fits(runs: list[TextRun], spans: list[Span], font: int) -> dict[int, _Fit]:
    """Works out how the `textLength` of each span changes its runs. The result is keyed by each run's `start`."""
    fits = {}
    index_by_start = {run.start: index for index, run in enumerate(runs)}
    for span in spans:
        first = index_by_start.get(span.start, len(runs))
        after = index_by_start.get(span.end, len(runs))
        inside = runs[first:after]
        wanted = span.state.x(span.element.get("textLength", ""))
        if wanted <= 0 or any(run.positions for run in inside[1:]):
            raise UnsupportedError("textLength on text that is also positioned inside")
        if span.state.requirements.fonts is None and _affects_later_text(runs, after, span):
            raise UnsupportedError("textLength on part of a line")
        natural = sum(_natural_advance(run, font) + _spacing(run) for run in inside)
        stretch, gap = 1.0, 0.0
        if span.element.get("lengthAdjust") == "spacingAndGlyphs":
            if natural > 0:
                stretch = wanted / natural
        else:
            gaps = sum(len(run.text) for run in inside) - 1
            if gaps > 0:
                gap = (wanted - natural) / gaps
        for run in inside:
            fits[run.start] = _Fit(stretch, gap, is_last=run is inside[-1])
    return fits


def _affects_later_text(runs: list[TextRun], after: int, span: Span) -> bool:
    """Whether later text depends on where a fitted span ends, which in Chromium is not at its `textLength`."""
    rest = takewhile(lambda run: "x" not in run.positions, (runs[number] for number in range(after, len(runs))))
    anchored = span.state.style.anchor != "start" or span.state.style.direction != "ltr"
    return any(anchored or run.text.strip() for run in rest)


def _place_runs(runs: list[TextRun], fits: dict[int, _Fit], font: int) -> None:
    x = y = 0.0
    for chunk in _chunks(runs):
        placed, edges = [], []
        for run in chunk:
            x = run.positions.get("x", x) + run.positions.get("dx", 0)
            y = run.positions.get("y", y) + run.positions.get("dy", 0)
            advance, glyph_box = _place_run(run, fits.get(run.start, _NO_FIT), font, x, y)
            placed.append((run, glyph_box))
            edges += [x, x + advance]
            x += advance
        _anchor(placed, max(edges) - min(edges))


def _chunks(runs: list[TextRun]) -> list[list[TextRun]]:
    """Groups runs into SVG's text chunks: each absolute position starts one, and each is anchored by itself."""
    chunks: list[list[TextRun]] = []
    for run in runs:
        if not chunks or "x" in run.positions or "y" in run.positions:
            chunks.append([])
        chunks[-1].append(run)
    return chunks


def _place_run(run: TextRun, fit: _Fit, font: int, x: float, y: float) -> tuple[float, Box | None]:
    """Returns the advance of a run that starts at `x` and `y`, and the box of its glyphs unless it is blank."""
    style, count = run.state.style, len(run.text)
    measured = extents(run.text, style, run.state.requirements.fonts)[font]
    natural = _natural_advance(run, font)
    # Spacing after the last character moves the next run, but does not widen this one's box.
    inner_spacing = _spacing(run) - style.letter_spacing + fit.gap * (count - 1)
    final_gap = 0 if fit.is_last else fit.gap
    advance = (natural + inner_spacing + style.letter_spacing + final_gap) * fit.stretch
    run.stretch = fit.stretch

    added_width = (style.letter_spacing + fit.gap) * count if count > 1 else 0
    letters_collide = added_width < (_CROWDED - 1) * natural
    words_collide = " " in run.text and style.word_spacing < -0.3 * style.size
    if letters_collide or words_collide:
        run.crowded = True

    if not measured.glyph_box:
        return advance, None
    left, top, right, bottom = (side * (style.size / 1000) for side in measured.glyph_box)
    spaced_right = right + inner_spacing
    # Negative spacing can pull the last glyph back past the first, which is taken to be of average width.
    first_glyph_right = right / count
    highest, lowest = (y - run.baseline_shift + offset * style.size for offset in baseline_offset(style))
    return advance, (
        x + min(left, spaced_right) * fit.stretch,
        highest + top,
        x + max(left, spaced_right, first_glyph_right) * fit.stretch,
        lowest + bottom,
    )


def baseline_offset(style: Style) -> tuple[float, float]:
    """How far the chosen baseline moves text down, in ems: the least and the most among common fonts."""
    baseline = style.baseline if style.alignment in ("auto", "baseline") else style.alignment
    return _BASELINES.get(baseline, (0, 0))


def _anchor(placed: list[tuple[TextRun, Box | None]], width: float) -> None:
    """Shifts one chunk by its `text-anchor`, and records the final boxes in its runs."""
    style = placed[0][0].state.style
    fraction = ANCHORS[style.anchor] if style.direction == "ltr" else 1 - ANCHORS[style.anchor]
    shift = -fraction * width
    # Right-to-left text may put the runs of a chunk in any order, so each may then be anywhere in the chunk.
    may_reorder = len(placed) > 1 and any(_is_right_to_left(run) for run, _ in placed)
    chunk_box = union(box for _, box in placed if box)
    for run, box in placed:
        if box:
            run.boxes.append(_shifted(box, shift))
            possible = chunk_box if may_reorder else box
            run.extent = union((run.extent, _shifted(possible, shift)))


def _shifted(box: Box, dx: float) -> Box:
    left, top, right, bottom = box
    return left + dx, top, right + dx, bottom


def _is_right_to_left(run: TextRun) -> bool:
    if run.state.style.direction == "rtl":
        return True
    return not run.text.isascii() and any(unicodedata.bidirectional(one) in ("R", "AL", "RLO") for one in run.text)
