"""`<text>` elements as the runs that they paint, each with what the contract asks of it."""

import re
from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from evicard.linter.document import SVG, Element, name_of
from evicard.linter.errors import UnknownError
from evicard.linter.geometry.paths import rounded_box
from evicard.linter.geometry.primitives import (
    ANYWHERE,
    Box,
    corners,
    grown,
    keeps_axes,
    mapped,
    mapped_box,
    multiply,
    scales,
    union,
)
from evicard.linter.geometry.regions import Fill
from evicard.linter.scene.document_index import DEPTH, Survey, too_deep
from evicard.linter.scene.model import Scene, Shape, Text
from evicard.linter.scene.shapes import in_doubt
from evicard.linter.scene.state import Frame
from evicard.linter.text.appearance import Pen, least_size, pen_of, stroke_ems
from evicard.linter.text.layout import Block, Run, Span
from evicard.linter.text.metrics import OVERHANG

MATERIAL = re.compile(
    r"\d|(?<![A-Za-z])(?:(?i:pass(?:ed)?|fail(?:ed|ure)?)|GAP|OK|SUCCESS|ERROR|SKIPPED|TIMEOUT|NOT_RUN)(?![A-Za-z])"
)
_INLINE = (SVG + "tspan", SVG + "a", SVG + "textPath")
_QUOTED = 200
# Lengths in ems.
_GRAZE = 0.005
"""In a font that is only estimated, a touch of less than this is no collision."""
_KERN = 0.03
"""How far a run may reach into its neighbour in a font wider than the one it was positioned for."""
_HALO = _FLOOD = 0.2
"""Stroke widths: enough to be a glyph's background when painted first, and to fill its counters."""


class TextReader:
    """Reads one `<text>` into the scene. `enter` gives the frame of an element inside it."""

    def __init__(self, scene: Scene, survey: Survey, enter: Callable[[Element, Frame], Frame]) -> None:
        self._scene, self._survey, self._enter = scene, survey, enter
        self._block = Block()
        self._doubt: str | None = None
        self._turned: str | None = None

    def read(self, element: Element, frame: Frame) -> None:
        self._gather(element, frame, 0, 0)
        runs = self._block.finished()
        leasts = _leasts(runs, frame)
        # One run that cannot be measured moves the others.
        doubt = self._doubt or _first(run.frame.style.doubt or run.frame.style.text_doubt for run in runs)
        near, box = self._turned or _first(map(_glyph_doubt, runs)), ANYWHERE
        try:
            if frame.hidden or not (doubt or near):
                self._add(runs, leasts)
                return
            if not doubt:
                box = _vicinity(self._block.laid_out(runs), frame)
        except UnknownError as error:
            doubt = str(error)
        self._add_unread(element, runs, leasts, in_doubt(frame, doubt or near or "", box))

    def _add_unread(self, element: Element, runs: list[Run], leasts: dict[int, float | None], extent: Shape) -> None:
        """A text in doubt is a finding if it is judged, and otherwise a hazard to those that it may reach."""
        written = [run for run in runs if run.text.strip()]
        for run in written:
            self._scene.add_text(run.element, Text(run.text, leasts[run.start], doubt=extent.doubt))
        if written and all(leasts[run.start] is None for run in written):
            self._scene.add_shape(element, extent)

    def _gather(self, element: Element, frame: Frame, rise: float, depth: int) -> None:
        if depth > DEPTH:
            raise too_deep(element)
        span, rise = Span(element, frame, self._block.count), rise + frame.style.shift
        if element.tag == SVG + "textPath":
            self._doubt = "<textPath>"
        if element.get("rotate", "0").strip("0 ,."):
            self._turned = "the attribute rotate"
        if element.tag != SVG + "a":
            self._block.spans.append(span)
        self._block.add(element.text or "", element, frame, rise)
        for child in element:
            if child.tag in _INLINE:
                inner = self._enter(child, frame)
                if inner.hidden and not frame.hidden:  # It takes no room.
                    TextReader(self._scene, self._survey, self._enter).read(child, inner)
                else:
                    self._gather(child, inner, rise, depth + 1)
            elif name_of(child) in ("tref", "altGlyph"):
                self._doubt = f"<{name_of(child)}>"
            self._block.add(child.tail or "", element, frame, rise)
        span.end = self._block.count

    def _add(self, whole_runs: list[Run], leasts: dict[int, float | None]) -> None:
        named = {run.start: run for run in whole_runs}
        block = object()
        texts, source = [], None
        for run in self._block.laid_out(whole_runs):
            source = named.get(run.start, source) or run
            if run.boxes:
                pen = pen_of(run.frame, self._survey)
                texts.append((run.element, _text(run, pen, source.text[:_QUOTED].strip(), leasts[source.start], block)))
                for shape in _surroundings(run, pen, leasts[source.start]):
                    self._scene.add_shape(run.element, shape)
        for element, text in texts:
            self._scene.add_text(element, text)


def _leasts(runs: list[Run], frame: Frame) -> dict[int, float | None]:
    """The size asked of each run, by its start. A verdict word may span several."""
    marks = {place for found in MATERIAL.finditer("".join(run.text for run in runs)) for place in range(*found.span())}
    return {
        run.start: least_size(
            frame.terms, run.frame.style, not marks.isdisjoint(range(run.start, run.start + len(run.text)))
        )
        for run in runs
    }


def _first(doubts: Iterable[str | None]) -> str | None:
    return next(filter(None, doubts), None)


def _glyph_doubt(run: Run) -> str | None:
    style = run.frame.style
    return style.glyph_doubt or ("small capitals" if style.small_caps and run.text != run.text.upper() else None)


def _vicinity(runs: list[Run], frame: Frame) -> Box:
    """Where a text may paint if its glyphs are twice as wide, or run in any direction."""
    if not (inked := [run for run in runs if run.boxes]):
        return ANYWHERE
    left, top, right, bottom = box = union(run.reach for run in inked)
    ems = max(2 * run.frame.style.size + run.frame.style.stroke_width for run in runs)
    return mapped_box(frame.matrix, grown(box, max(right - left, bottom - top) + ems))


def _text(run: Run, pen: Pen, content: str, least: float | None, block: object) -> Text:
    frame, style = run.frame, run.frame.style
    if pen.hidden or pen.doubt:
        return Text(content, least, hidden=pen.hidden, doubt=pen.doubt)
    stroke = 0 if pen.halo else stroke_ems(frame)
    margin = (min(stroke, 100) / 2 - (0 if frame.terms.fonts else _GRAZE)) * style.size
    box = _padded(run.reach, margin)
    text = Text(
        content,
        least,
        style.size * scales(multiply(frame.matrix, (run.stretch, 0, 0, 1, 0, 0)))[0],
        style.size,
        mapped_box(frame.matrix, box),
        pen.luminance,
        pen.inks,
        frame.clips,
        frame.layers,
        block=block,
        cores=tuple(
            mapped(frame.matrix, corners(_padded(_upright(run, each), -slack * style.size)))
            for each, slack in zip(run.boxes, (_GRAZE, _KERN), strict=True)
        ),
        squeezed=run.stretch < 1,
        crowded=run.crowded,
        drowned=stroke > _FLOOD and pen.stroked,
    )
    return text if keeps_axes(frame.matrix) else replace(text, turned=mapped(frame.matrix, corners(box)))


def _upright(run: Run, box: Box) -> Box:
    """Neighbours in one text lean the same way, so the lean of italics brings them no closer."""
    (left, top, right, bottom), style = box, run.frame.style
    if not style.italic or run.frame.terms.fonts:
        return left, top, right, bottom
    before, after = (lean * style.size * run.stretch / 1000 for lean in OVERHANG)
    return left + before, top, max(left + before, right - after), bottom


def _padded(box: Box, margin: float) -> Box:
    """A negative margin never takes more than half of the box."""
    return grown(box, max(margin, (box[0] - box[2]) / 4, (box[1] - box[3]) / 4))


def _surroundings(run: Run, pen: Pen, least: float | None) -> Iterator[Shape]:
    """What a run paints that is not its glyphs: a halo, or something in doubt."""
    frame = run.frame
    if pen.hidden or not (pen.halo or pen.doubt):
        return
    width = stroke_ems(frame) if pen.size > 1e-9 else 0
    box = grown(run.reach, width * frame.style.size / 2)
    if pen.halo:
        solid = width >= _HALO and not frame.style.dashed
        region = Fill(lambda: rounded_box(box, 0, 0, 1), frame.matrix) if solid else None
        yield Shape(mapped_box(frame.matrix, box), pen.halo, region, clips=frame.clips, layers=frame.layers)
    elif least is None:
        yield in_doubt(frame, pen.doubt or "", mapped_box(frame.matrix, box))
