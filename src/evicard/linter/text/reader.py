"""Adds `<text>` elements to the scene as runs, each with the size that the contract requires of it."""

from collections.abc import Callable, Iterable, Iterator

from evicard.linter.document import SVG, Element, tag_name
from evicard.linter.errors import UnsupportedError
from evicard.linter.geometry.paths import rounded_box
from evicard.linter.geometry.primitives import (
    INFINITE_BOX,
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
from evicard.linter.scene.document_index import MAX_DEPTH, DocumentIndex, too_deep
from evicard.linter.scene.model import Scene, Shape, Text
from evicard.linter.scene.shapes import unknown_shape
from evicard.linter.scene.state import GraphicsState
from evicard.linter.text.appearance import (
    MATERIAL_TOKEN,
    TextAppearance,
    appearance_of,
    required_size,
    stroke_width_in_ems,
)
from evicard.linter.text.layout import Span, TextLayout, TextRun
from evicard.linter.text.metrics import OVERHANG

_INLINE = (SVG + "tspan", SVG + "a", SVG + "textPath")
_MAX_QUOTED = 200
# Lengths in ems.
_TOUCH_TOLERANCE = 0.005
"""In a font that is only estimated, a touch of less than this is no collision."""
_KERNING_TOLERANCE = 0.03
"""How far a run may reach into its neighbour in a font wider than the one it was positioned for."""
_SOLID_HALO = 0.2
"""A stroke this wide, painted before the fill, is the glyphs' whole background."""
_FLOODING_STROKE = 0.2
"""A wider stroke, painted over the fill, closes the holes in the glyphs."""


class TextReader:
    """Reads one `<text>` into the scene. `enter` returns the graphics state of an element inside it."""

    def __init__(
        self, scene: Scene, document: DocumentIndex, enter: Callable[[Element, GraphicsState], GraphicsState]
    ) -> None:
        self._scene, self._document, self._enter = scene, document, enter
        self._layout = TextLayout()
        self._unsupported: str | None = None
        self._rotation: str | None = None

    def read(self, element: Element, state: GraphicsState) -> None:
        self._gather(element, state, baseline_shift=0, depth=0)
        runs = self._layout.finished()
        required_sizes = _required_sizes(runs, state)
        # A run that cannot be measured moves the others, so one unsupported run makes the whole text unsupported.
        styles = (run.state.style for run in runs)
        unsupported = self._unsupported or _first(style.unsupported or style.unsupported_text for style in styles)
        # A feature that only changes glyphs leaves the text near its place, so it threatens only its neighbours.
        glyph_feature = self._rotation or _first(map(_unsupported_glyphs, runs))
        box = INFINITE_BOX
        try:
            if state.hidden or not (unsupported or glyph_feature):
                self._add(runs, required_sizes)
                return
            if not unsupported:
                box = _possible_extent(self._layout.laid_out(runs), state)
        except UnsupportedError as error:
            unsupported = str(error)
        extent = unknown_shape(state, unsupported or glyph_feature or "", box)
        self._add_unsupported(element, runs, required_sizes, extent)

    def _add_unsupported(
        self, element: Element, runs: list[TextRun], required_sizes: dict[int, float | None], extent: Shape
    ) -> None:
        """Adds a text that cannot be measured.

        If it is judged, it is a finding itself. Otherwise `extent` is added as a shape, because it may cover judged
        text.
        """
        written = [run for run in runs if run.text.strip()]
        for run in written:
            self._scene.add_text(run.element, Text(run.text, required_sizes[run.start], unsupported=extent.unsupported))
        if written and all(required_sizes[run.start] is None for run in written):
            self._scene.add_shape(element, extent)

    def _gather(self, element: Element, state: GraphicsState, baseline_shift: float, depth: int) -> None:
        """Feeds the characters of an element and its descendants to the layout, in document order."""
        if depth > MAX_DEPTH:
            raise too_deep(element)
        span = Span(element, state, self._layout.count)
        baseline_shift += state.style.shift
        if element.tag == SVG + "textPath":
            self._unsupported = "<textPath>"
        if element.get("rotate", "0").strip("0 ,."):
            self._rotation = "the attribute rotate"
        if element.tag != SVG + "a":
            self._layout.spans.append(span)
        self._layout.add(element.text or "", element, state, baseline_shift)
        for child in element:
            if child.tag in _INLINE:
                inner = self._enter(child, state)
                if inner.hidden and not state.hidden:  # It takes no room in the line, so it is read by itself.
                    TextReader(self._scene, self._document, self._enter).read(child, inner)
                else:
                    self._gather(child, inner, baseline_shift, depth + 1)
            elif tag_name(child) in ("tref", "altGlyph"):
                self._unsupported = f"<{tag_name(child)}>"
            self._layout.add(child.tail or "", element, state, baseline_shift)
        span.end = self._layout.count

    def _add(self, whole_runs: list[TextRun], required_sizes: dict[int, float | None]) -> None:
        """Lays out the runs and adds them to the scene."""
        # Layout may split a run into single characters. A finding still quotes the whole run that a part came from.
        whole_by_start = {run.start: run for run in whole_runs}
        whole = None
        block = object()
        texts = []
        for run in self._layout.laid_out(whole_runs):
            whole = whole_by_start.get(run.start, whole) or run
            if not run.boxes:
                continue
            appearance = appearance_of(run.state, self._document)
            content = whole.text[:_MAX_QUOTED].strip()
            min_size = required_sizes[whole.start]
            texts.append((run.element, _text(run, appearance, content, min_size, block)))
            for shape in _shapes_around(run, appearance, min_size):
                self._scene.add_shape(run.element, shape)
        # The texts are added last, so that the halo of one run does not count as covering the run before it.
        for element, text in texts:
            self._scene.add_text(element, text)


def _required_sizes(runs: list[TextRun], state: GraphicsState) -> dict[int, float | None]:
    """The size that the contract requires of each run, keyed by the run's `start`."""
    # The runs are searched together, because one verdict word may span several.
    content = "".join(run.text for run in runs)
    material_places = {place for token in MATERIAL_TOKEN.finditer(content) for place in range(*token.span())}
    sizes = {}
    for run in runs:
        looks_material = not material_places.isdisjoint(range(run.start, run.start + len(run.text)))
        sizes[run.start] = required_size(state.requirements, run.state.style, looks_material)
    return sizes


def _first(features: Iterable[str | None]) -> str | None:
    return next(filter(None, features), None)


def _unsupported_glyphs(run: TextRun) -> str | None:
    style = run.state.style
    if style.unsupported_glyphs:
        return style.unsupported_glyphs
    if style.small_caps and run.text != run.text.upper():
        return "small capitals"
    return None


def _possible_extent(runs: list[TextRun], state: GraphicsState) -> Box:
    """Where a text may paint if its glyphs are twice as wide, or run in any direction."""
    if not (visible := [run for run in runs if run.boxes]):
        return INFINITE_BOX
    left, top, right, bottom = box = union(run.extent for run in visible)
    ems = max(2 * run.state.style.size + run.state.style.stroke_width for run in runs)
    return mapped_box(state.matrix, grown(box, max(right - left, bottom - top) + ems))


def _text(run: TextRun, appearance: TextAppearance, content: str, min_size: float | None, block: object) -> Text:
    """Converts a laid-out run from user units to the scene's `Text`."""
    state, style = run.state, run.state.style
    if appearance.hidden or appearance.unsupported:
        return Text(content, min_size, hidden=appearance.hidden, unsupported=appearance.unsupported)
    # A halo is a shape of its own. Any other stroke enlarges the glyphs by half its width.
    stroke = 0 if appearance.halo else stroke_width_in_ems(state)
    tolerance = 0 if state.requirements.fonts else _TOUCH_TOLERANCE
    box = _padded(run.extent, (min(stroke, 100) / 2 - tolerance) * style.size)
    stretched = multiply(state.matrix, (run.stretch, 0, 0, 1, 0, 0))
    glyph_quads = []
    for glyph_box, slack in zip(run.boxes, (_TOUCH_TOLERANCE, _KERNING_TOLERANCE), strict=True):
        core = _padded(_without_italic_overhang(run, glyph_box), -slack * style.size)
        glyph_quads.append(mapped(state.matrix, corners(core)))
    return Text(
        content,
        min_size,
        size=style.size * scales(stretched)[0],
        font_size=style.size,
        box=mapped_box(state.matrix, box),
        luminance=appearance.luminance,
        paints=appearance.paints,
        clips=state.clips,
        layers=state.layers,
        rotated_corners=None if keeps_axes(state.matrix) else mapped(state.matrix, corners(box)),
        block=block,
        glyph_quads=tuple(glyph_quads),
        squeezed=run.stretch < 1,
        crowded=run.crowded,
        flooded=stroke > _FLOODING_STROKE and appearance.stroked,
    )


def _without_italic_overhang(run: TextRun, box: Box) -> Box:
    """Neighbours in one text lean the same way, so the lean of italics brings them no closer."""
    (left, top, right, bottom), style = box, run.state.style
    if not style.italic or run.state.requirements.fonts:
        return left, top, right, bottom
    before, after = (lean * style.size * run.stretch / 1000 for lean in OVERHANG)
    return left + before, top, max(left + before, right - after), bottom


def _padded(box: Box, margin: float) -> Box:
    """Grows a box by a margin. A negative margin shrinks it, but never to less than half its width or height."""
    return grown(box, max(margin, (box[0] - box[2]) / 4, (box[1] - box[3]) / 4))


def _shapes_around(run: TextRun, appearance: TextAppearance, min_size: float | None) -> Iterator[Shape]:
    """Yields what a run paints besides its glyphs: its halo, or an unknown shape if its paint is unsupported."""
    state = run.state
    if appearance.hidden or not (appearance.halo or appearance.unsupported):
        return
    width = stroke_width_in_ems(state) if appearance.size > 1e-9 else 0
    box = grown(run.extent, width * state.style.size / 2)
    if appearance.halo:
        solid = width >= _SOLID_HALO and not state.style.dashed
        region = Fill(lambda: rounded_box(box, 0, 0, 1), state.matrix) if solid else None
        yield Shape(mapped_box(state.matrix, box), appearance.halo, region, clips=state.clips, layers=state.layers)
    elif min_size is None:
        yield unknown_shape(state, appearance.unsupported or "", mapped_box(state.matrix, box))
