"""Derives an element's graphics state from its parent's: the cascade, then its transform, opacity and clips."""

from collections.abc import Iterable

from msgspec.structs import replace

from evicard.linter.css.cascade import compute_style
from evicard.linter.document import SHAPES, Element
from evicard.linter.errors import UnsupportedError
from evicard.linter.geometry.primitives import multiply, translated
from evicard.linter.scene.document_index import DocumentIndex
from evicard.linter.scene.model import Layer, Scene
from evicard.linter.scene.shapes import clip_to
from evicard.linter.scene.state import Attributes, GraphicsState, checked_matrix, fit_view_box


class StateBuilder:
    """Builds graphics states, and records in the scene the external files that their styles load."""

    def __init__(self, scene: Scene, document: DocumentIndex) -> None:
        self.scene, self.document = scene, document
        self.use_target: Element | None = None
        """The element that the innermost `<use>` is copying."""

    def enter(
        self, element: Element, name: str, attributes: Iterable[tuple[str, str]], parent: GraphicsState
    ) -> GraphicsState:
        """Returns the state in which an element is drawn."""
        style = compute_style(parent.style, attributes, self.document.matched(element, self.use_target))
        state = GraphicsState(
            parent.requirements,
            style,
            parent.matrix,
            parent.viewport,
            parent.clips,
            parent.layers,
            hidden=parent.hidden,
        )
        if name == "tspan":
            # A span cannot be transformed, and the opacity of its <text> applies to it.
            state.alpha = parent.alpha
            if style.clip_path or style.mask or style.filter:
                state.style = replace(style, unsupported="a clip path, mask or filter on part of a text")
        else:
            try:
                state.matrix = parent.transformed(style)
                if name == "use":
                    if style.css_geometry:
                        raise UnsupportedError("a place or size in CSS on a <use>")
                    x, y = state.x(element.get("x", "0")), state.y(element.get("y", "0"))
                    state.matrix = translated(state.matrix, x, y)
            except UnsupportedError as error:
                state.style = replace(style, unsupported=str(error))
        self.apply_effects(element, name, state)
        return state

    def apply_effects(self, element: Element, name: str, state: GraphicsState) -> None:
        """Applies `display`, `opacity`, the clip path and the mask to a new state."""
        style = state.style
        self.scene.external += [(element, address) for address in style.external]
        if state.requirements.fonts and element.get("style") is not None:
            message = "a card is drawn with attributes only, not with the attribute style"
            self.scene.unverifiable.append((element, message))
        # An unsupported feature may show the element after all, so then it does not count as hidden.
        if not (state.hidden or style.unsupported):
            if not style.displayed:
                state.hidden = "display is none"
            elif not style.opacity and not style.unsupported_paint and name != "tspan":
                state.hidden = "its opacity is 0"
        if name in (*SHAPES, "text", "tspan", "image"):
            state.alpha *= style.opacity
        elif style.opacity < 1:
            state.layers += (Layer(style.opacity),)
        if (style.clip_path or style.mask) and name != "tspan" and not state.hidden:
            from evicard.linter.scene.clips import clips_of

            try:
                state.clips += clips_of(name, state, self.document, self.scene.budget)
            except UnsupportedError as error:
                state.style = replace(state.style, unsupported_paint=str(error))


def is_cacheable(state: GraphicsState, element: Element) -> bool:
    """Whether other elements and files may share a state.

    A layer belongs to one group, a link is resolved in one file, and a `style` attribute has to be reported on every
    card that has it.
    """
    return not (state.layers or state.style.is_linked or element.get("style") is not None)


def viewport_of(attributes: Attributes, state: GraphicsState) -> GraphicsState:
    """Returns the state for the content of an inner `<svg>` or a `<symbol>`."""
    if state.style.css_geometry:
        raise UnsupportedError("a size in CSS on an inner <svg> or <symbol>")
    area = state.area(attributes, "100%")
    fit, viewport = fit_view_box(attributes, area)
    inner = replace(state, matrix=checked_matrix(multiply(state.matrix, fit)), viewport=viewport)
    if area[0] >= area[2] or area[1] >= area[3]:
        inner.hidden = state.hidden or "its viewport has no area"
    elif state.style.overflow not in ("visible", "auto"):
        inner.clips += (clip_to(area, state, "an inner viewport"),)
    return inner
