"""Builds the scene of a parsed document, in one colour scheme."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from evicard.definitions.settings import Contract
from evicard.linter.css.cascade import STYLE_ATTRIBUTES
from evicard.linter.css.colours import Colour
from evicard.linter.css.properties import read_background
from evicard.linter.document import Element, refusal
from evicard.linter.errors import UnsupportedError
from evicard.linter.geometry.index import WorkBudget
from evicard.linter.geometry.primitives import INFINITE_BOX, Box
from evicard.linter.scene.backdrop import visibility_problems
from evicard.linter.scene.document_index import DocumentIndex
from evicard.linter.scene.model import Scene, Shape
from evicard.linter.scene.paints import opaque_luminance, paint_of
from evicard.linter.scene.state import GraphicsState, Requirements, canvas
from evicard.linter.scene.state_builder import is_cacheable
from evicard.linter.text import unrendered
from evicard.linter.walker import Walker

MAX_STEPS = 1_000_000
"""The work budget of one file, in steps of geometry. Each text adds `_STEPS_PER_TEXT` to it."""

_STEPS_PER_TEXT = 400

_ROOT_ATTRIBUTES = STYLE_ATTRIBUTES | {"width", "height", "viewBox", "preserveAspectRatio"}
_MAX_CACHE_ENTRIES = 8000


class _RootCache(Struct):
    """The canvas and graphics state of the roots seen so far, by their attributes.

    The cards of a batch repeat most of their elements. What those draw is cached in `GraphicsState.cache`, in a tree
    that starts at these roots, so clearing the roots frees all of it.
    """

    roots: dict[Any, tuple[Box, GraphicsState]] = {}
    entries: int = 0

    def count(self, entries: int) -> None:
        """Records that entries were added somewhere in the tree, and empties the cache if it is now too large."""
        self.entries += entries
        if self.entries > _MAX_CACHE_ENTRIES:
            self.roots.clear()
            self.entries = 0


ROOT_CACHE = _RootCache()


def empty_scene(contract: Contract, requirements: Requirements, pages: tuple[Colour, ...]) -> Scene:
    """`pages` are the colours that may lie behind the figure."""
    return Scene(INFINITE_BOX, contract.contrast, pages, requirements.fonts is not None, WorkBudget(MAX_STEPS))


def scene_of(
    root: Element, contract: Contract, requirements: Requirements, pages: tuple[Colour, ...], *, dark: bool
) -> Scene:
    """Returns all that the document paints."""
    scene = empty_scene(contract, requirements, pages)
    document = DocumentIndex(root, dark)
    document.inspect(scene.external, scene.unverifiable, attributes_only=scene.known_fonts)
    walker = Walker(scene, document)

    # With a style sheet or an animation, equal attributes no longer mean an equal drawing, so the cache is not used.
    key = (requirements, dark, *[pair for pair in root.items() if pair[0] in _ROOT_ATTRIBUTES])
    cached = ROOT_CACHE.roots.get(key) if document.plain else None
    scene.canvas, state = cached or enter_root(root, requirements, walker, key)
    try:
        walker.draw(root, "root", {}, state)
    finally:
        ROOT_CACHE.count(walker.cache_entries)

    if walker.uses_with_text:
        from evicard.linter.text.alternates import ignore_hidden_originals

        ignore_hidden_originals(scene)
    # If the walk entered every element of a card, there is no unrendered text to search for.
    if walker.skipped or not scene.known_fonts:
        unrendered.add_unrendered_text(root, scene, requirements, walker.uses_with_text)
    if not scene.known_fonts:
        unrendered.report_outlined_text(root, scene, requirements)
    finish(scene)
    return scene


def finish(scene: Scene) -> None:
    """Works out what is behind and over each text, once all is painted."""
    scene.budget.grant(_STEPS_PER_TEXT * len(scene.texts))
    scene.problems = visibility_problems(scene)


def enter_root(root: Element, requirements: Requirements, walker: Walker, key: object) -> tuple[Box, GraphicsState]:
    """Returns the canvas and the root's graphics state, and adds the root's CSS background to the scene.

    If other files may share the two, they are cached under `key`.
    """
    style = walker.document.style_of(root)
    try:
        area, matrix, viewport = canvas(dict(root.items()), style, requirements.width)
        background = read_background(style)
    except UnsupportedError as error:
        fix = "give the root a plain viewBox, and draw any background as a shape"
        raise refusal(f"the canvas has {error}, which is not understood", root, fix) from None
    state = GraphicsState(requirements, style, matrix, viewport)
    walker.apply_effects(root, "svg", state)
    if style.filter:
        state.style = replace(state.style, unsupported=f"filter: {style.filter[:60]}", filter=None)
    visible = not state.hidden and style.visibility == "visible"
    if visible and (paint := paint_of(background, 1, state, walker.document, None)):
        luminance = opaque_luminance(paint, state)
        walker.scene.add_shape(
            root, Shape(INFINITE_BOX, paint, inner=INFINITE_BOX, luminance=luminance, layers=state.layers)
        )
    if walker.document.plain and is_cacheable(state, root):
        state.cache = {}
        ROOT_CACHE.roots[key] = area, state
        ROOT_CACHE.count(1)
    return area, state
