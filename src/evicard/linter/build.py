"""From a parsed document to its scene in one colour scheme, keeping what later files can use again."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from evicard.definitions.settings import Contract
from evicard.linter.css.cascade import STYLING
from evicard.linter.css.colours import Colour
from evicard.linter.css.properties import read_background
from evicard.linter.document import Element, refusal
from evicard.linter.errors import UnknownError
from evicard.linter.geometry.index import Budget
from evicard.linter.geometry.primitives import ANYWHERE, Box
from evicard.linter.scene.backdrop import troubles
from evicard.linter.scene.document_index import Survey
from evicard.linter.scene.model import Scene, Shape
from evicard.linter.scene.paints import paint_of, plain_luminance
from evicard.linter.scene.state import Frame, Terms, canvas
from evicard.linter.scene.state_builder import is_self_contained
from evicard.linter.text import unrendered
from evicard.linter.walker import Walker

STEPS = 1_000_000
"""Steps of geometry for one file, beyond 400 for each text."""

_ROOT = STYLING | {"width", "height", "viewBox", "preserveAspectRatio"}
_MOST_KEPT = 8000


class _Memory(Struct):
    """The roots of files seen before. All that is known below them hangs from their frames, and goes with them."""

    roots: dict[Any, tuple[Box, Frame]] = {}
    entries: int = 0

    def count(self, entries: int) -> None:
        self.entries += entries
        if self.entries > _MOST_KEPT:
            self.roots.clear()
            self.entries = 0


_MEMORY = _Memory()


def scene_of(root: Element, contract: Contract, terms: Terms, pages: tuple[Colour, ...], *, dark: bool) -> Scene:
    scene = Scene(ANYWHERE, contract.contrast, pages, terms.fonts is not None, Budget(STEPS))
    survey = Survey(root, dark)
    survey.inspect(scene.external, scene.doubts, attributes_only=scene.exact)
    walker = Walker(scene, survey)
    key = (terms, dark, *[pair for pair in root.items() if pair[0] in _ROOT])
    if not (survey.plain and (start := _MEMORY.roots.get(key))):
        start = _start(root, terms, walker)
        if survey.plain and is_self_contained(start[1], root):
            start[1].known, _MEMORY.roots[key] = {}, start
            _MEMORY.count(1)
    scene.canvas, frame = start
    try:
        walker.draw(root, "root", {}, frame)
    finally:
        _MEMORY.count(walker.learnt)
    if walker.with_text:
        from evicard.linter.text.alternates import excuse_originals

        excuse_originals(scene)
    if walker.skipped or not scene.exact:
        unrendered.add_undrawn(root, scene, terms, walker.with_text)
    if not scene.exact:
        unrendered.add_outlines(root, scene, terms)
    scene.budget.spend(-400 * len(scene.texts))
    scene.troubles = troubles(scene)
    return scene


def _start(root: Element, terms: Terms, walker: Walker) -> tuple[Box, Frame]:
    style = walker.survey.style_of(root)
    try:
        area, matrix, viewport = canvas(dict(root.items()), style, terms.width)
        background = read_background(style)
    except UnknownError as error:
        fix = "give the root a plain viewBox, and draw any background as a shape"
        raise refusal(f"the canvas has {error}, which is not understood", root, fix) from None
    frame = Frame(terms, style, matrix, viewport)
    walker.settle(root, "svg", frame)
    if style.filter:
        frame.style = replace(frame.style, doubt=f"filter: {style.filter[:60]}", filter=None)
    if (
        not frame.hidden
        and style.visibility == "visible"
        and (paint := paint_of(background, 1, frame, walker.survey, None))
    ):
        luminance = plain_luminance(paint, frame)
        walker.scene.add_shape(root, Shape(ANYWHERE, paint, inner=ANYWHERE, luminance=luminance, layers=frame.layers))
    return area, frame
