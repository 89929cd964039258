"""SVG text layout: white space, positions, anchors, baselines, spacing and `textLength`, in user units."""

import re
import unicodedata
from collections.abc import Callable
from itertools import groupby, pairwise, takewhile

from msgspec import Struct

from evicard.linter.css.style import Style
from evicard.linter.document import Element
from evicard.linter.errors import UnknownError
from evicard.linter.geometry import numbers
from evicard.linter.geometry.primitives import NOWHERE, Box, union
from evicard.linter.scene.state import Frame
from evicard.linter.text.metrics import extents

ANCHORS = {"start": 0, "middle": 0.5, "end": 1}
_SPACE = re.compile("[ \t\r\n]")
_SPACES = re.compile("  +")
_CASES: dict[str, Callable[[str], str]] = {
    "none": str,
    "uppercase": str.upper,
    "lowercase": str.lower,
    "capitalize": str.title,
}
_CROWDED = 0.75
# How far each baseline moves text down, in ems: the least and the most among common fonts.
_BASELINES = {
    "middle": (0.22, 0.28),
    "central": (0.32, 0.39),
    "hanging": (0.71, 0.78),
    "mathematical": (0.44, 0.49),
    **dict.fromkeys(("text-before-edge", "before-edge"), (0.89, 0.97)),
    **dict.fromkeys(("text-after-edge", "after-edge", "ideographic"), (-0.26, -0.21)),
}


class Run(Struct):
    """Characters in one style that follow one another without a move."""

    text: str
    element: Element
    frame: Frame
    rise: float
    """The sum of the `baseline-shift`s around it."""
    start: int = 0
    """How many characters come before it."""
    moves: dict[str, float] = {}
    boxes: list[Box] = []
    """Its ink in the narrowest and in the widest font; none if it is blank."""
    reach: Box = NOWHERE
    """Where its ink may be, in any font."""
    stretch: float = 1
    crowded: bool = False


class Span(Struct):
    """A `<text>` or `<tspan>`, and the characters that its attributes address."""

    element: Element
    frame: Frame
    start: int
    end: int = 0


class Block:
    """The content of one `<text>`, gathered in document order."""

    def __init__(self) -> None:
        self.spans: list[Span] = []
        self.count = 0
        self._runs: list[Run] = []

    def add(self, raw: str, element: Element, frame: Frame, rise: float) -> None:
        text = _CASES[frame.style.case](_SPACE.sub(" ", raw))
        if not _keeps_spaces(frame):
            text = _SPACES.sub(" ", text)
            if not self._runs or self._runs[-1].text.endswith(" "):
                text = text.lstrip(" ")
        if text:
            self._runs.append(Run(text, element, frame, rise, self.count))
            self.count += len(text)

    def finished(self) -> list[Run]:
        if self._runs and not _keeps_spaces((last := self._runs[-1]).frame) and last.text.endswith(" "):
            last.text = last.text[:-1]
            self.count -= 1
        return [run for run in self._runs if run.text]

    def laid_out(self, runs: list[Run]) -> list[Run]:
        moves = self._moves()
        runs = [part for run in runs for part in _divided(run, moves)]
        fitted = [span for span in self.spans if span.element.get("textLength") and span.start < span.end]
        if any(inner.start < outer.end for outer, inner in pairwise(fitted)):
            raise UnknownError("nested textLength")
        for font in (0, 1):
            _place(runs, _fits(runs, fitted, font), font)
        return runs

    def _moves(self) -> dict[int, dict[str, float]]:
        moves: dict[int, dict[str, float]] = {}
        for span in self.spans:  # An inner span comes later, and wins.
            for name in ("x", "y", "dx", "dy"):
                read = span.frame.x if name[-1] == "x" else span.frame.y
                for place, item in zip(
                    range(span.start, span.end), numbers.items(span.element.get(name, "")), strict=False
                ):
                    moves.setdefault(place, {})[name] = read(item)
        return moves


def _keeps_spaces(frame: Frame) -> bool:
    """A card's outlines always collapse spaces."""
    return frame.style.keeps_spaces and frame.terms.fonts is None


def _divided(run: Run, moves: dict[int, dict[str, float]]) -> list[Run]:
    cuts = [0, *(cut for cut in range(1, len(run.text)) if run.start + cut in moves), len(run.text)]
    return [
        Run(run.text[start:end], run.element, run.frame, run.rise, run.start + start, moves.get(run.start + start, {}))
        for start, end in pairwise(cuts)
    ]


def _natural(run: Run, font: int) -> float:
    style = run.frame.style
    return extents(run.text, style, run.frame.terms.fonts)[font].advance * style.size / 1000


def _spacing(run: Run) -> float:
    style = run.frame.style
    return style.letter_spacing * len(run.text) + style.word_spacing * run.text.count(" ")


def _fits(runs: list[Run], spans: list[Span], font: int) -> dict[int, tuple[float, float]]:
    """By the start of each run under a `textLength`: its stretch, and the space added after each character."""
    fits: dict[int, tuple[float, float]] = {}
    order = {run.start: number for number, run in enumerate(runs)}
    for span in spans:
        inside = runs[order.get(span.start, len(runs)) : order.get(span.end, len(runs))]
        wanted = span.frame.x(span.element.get("textLength", ""))
        if wanted <= 0 or any(run.moves for run in inside[1:]):
            raise UnknownError("textLength on text that is also positioned inside")
        if span.frame.terms.fonts is None and _carries_on(runs, order.get(span.end, len(runs)), span):
            raise UnknownError("textLength on part of a line")
        natural = sum(_natural(run, font) + _spacing(run) for run in inside)
        if span.element.get("lengthAdjust") == "spacingAndGlyphs":
            fit = (wanted / natural if natural > 0 else 1, 0.0)
        else:
            gaps = sum(len(run.text) for run in inside) - 1
            fit = (1, (wanted - natural) / gaps if gaps > 0 else 0)
        fits |= {run.start: fit for run in inside}
        if inside:
            fits[-1 - inside[-1].start] = fit  # Marks the last run, whose last character gets no space.
    return fits


def _carries_on(runs: list[Run], after: int, span: Span) -> bool:
    """Whether later text depends on where a fitted span ends, which in Chromium is not at its `textLength`."""
    rest = takewhile(lambda run: "x" not in run.moves, (runs[number] for number in range(after, len(runs))))
    anchored = span.frame.style.anchor != "start" or span.frame.style.direction != "ltr"
    return any(anchored or run.text.strip() for run in rest)


def _place(runs: list[Run], fits: dict[int, tuple[float, float]], font: int) -> None:
    x = y = 0.0
    chunk_of, number = {}, 0
    for run in runs:
        number += "x" in run.moves or "y" in run.moves
        chunk_of[run.start] = number
    for _, members in groupby(runs, lambda run: chunk_of[run.start]):
        placed, reach = [], []
        for run in members:
            x = run.moves.get("x", x) + run.moves.get("dx", 0)
            y = run.moves.get("y", y) + run.moves.get("dy", 0)
            advance, ink = _set(run, fits, font, x, y)
            placed.append((run, ink))
            reach += [x, x + advance]
            x += advance
        _anchor(placed, reach)


def _set(run: Run, fits: dict[int, tuple[float, float]], font: int, x: float, y: float) -> tuple[float, Box | None]:
    """The advance of a run that starts at `x` and `y`, and its ink."""
    style, count = run.frame.style, len(run.text)
    (stretch, gap), natural = fits.get(run.start, (1, 0)), _natural(run, font)
    within = _spacing(run) - style.letter_spacing + gap * (count - 1)
    advance = (natural + within + style.letter_spacing + gap * (-1 - run.start not in fits)) * stretch
    run.stretch = stretch
    lost = (style.letter_spacing + gap) * count if count > 1 else 0
    run.crowded |= lost < (_CROWDED - 1) * natural or (" " in run.text and style.word_spacing < -0.3 * style.size)
    if not (ink := extents(run.text, style, run.frame.terms.fonts)[font].ink):
        return advance, None
    unit = style.size / 1000
    edges = ink[0] * unit, ink[2] * unit + within, ink[2] * unit / count
    least, most = (y - run.rise + drop * style.size for drop in baseline_drop(style))
    return advance, (
        x + min(edges[:2]) * stretch,
        least + ink[1] * unit,
        x + max(edges) * stretch,
        most + ink[3] * unit,
    )


def baseline_drop(style: Style) -> tuple[float, float]:
    return _BASELINES.get(style.baseline if style.alignment in ("auto", "baseline") else style.alignment, (0, 0))


def _anchor(placed: list[tuple[Run, Box | None]], reach: list[float]) -> None:
    style = placed[0][0].frame.style
    share = ANCHORS[style.anchor] if style.direction == "ltr" else 1 - ANCHORS[style.anchor]
    shift = -share * (max(reach) - min(reach))
    # Right-to-left text may put the runs of a chunk in any order.
    mixed = len(placed) > 1 and any(_is_reversed(run) for run, _ in placed)
    whole = union(ink for _, ink in placed if ink)
    for run, ink in placed:
        if ink:
            own, reach_of_ink = (
                (box[0] + shift, box[1], box[2] + shift, box[3]) for box in (ink, whole if mixed else ink)
            )
            run.boxes.append(own)
            run.reach = union((run.reach, reach_of_ink))


def _is_reversed(run: Run) -> bool:
    if run.frame.style.direction == "rtl":
        return True
    return not run.text.isascii() and any(unicodedata.bidirectional(one) in ("R", "AL", "RLO") for one in run.text)
