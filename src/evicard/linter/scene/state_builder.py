"""The frame of an element from its parent's: the cascade, its transform, its opacity and its clips."""

from collections.abc import Iterable

from msgspec.structs import replace

from evicard.linter.css.cascade import computed
from evicard.linter.document import SHAPES, Element
from evicard.linter.errors import UnknownError
from evicard.linter.geometry.primitives import multiply, translated
from evicard.linter.scene.document_index import Survey
from evicard.linter.scene.model import Layer, Scene
from evicard.linter.scene.shapes import clip_to
from evicard.linter.scene.state import Frame, Given, fitted, within_reach


class Entrance:
    """Makes frames, and notes in the scene what their styles load."""

    def __init__(self, scene: Scene, survey: Survey) -> None:
        self.scene, self.survey = scene, survey
        self.copy_of: Element | None = None
        """The element that the innermost `<use>` is copying."""

    def enter(self, element: Element, name: str, attributes: Iterable[tuple[str, str]], parent: Frame) -> Frame:
        """The frame in which an element is drawn."""
        style = computed(parent.style, attributes, self.survey.matched(element, self.copy_of))
        frame = Frame(
            parent.terms, style, parent.matrix, parent.viewport, parent.clips, parent.layers, 1, parent.hidden
        )
        if name == "tspan":
            frame.alpha = parent.alpha
            if style.clip_path or style.mask or style.filter:
                frame.style = replace(style, doubt="a clip path, mask or filter on part of a text")
        else:
            try:
                frame.matrix = parent.transformed(style)
                if name == "use":
                    if style.css_geometry:
                        raise UnknownError("a place or size in CSS on a <use>")
                    frame.matrix = translated(
                        frame.matrix, frame.x(element.get("x", "0")), frame.y(element.get("y", "0"))
                    )
            except UnknownError as error:
                frame.style = replace(style, doubt=str(error))
        self.settle(element, name, frame)
        return frame

    def settle(self, element: Element, name: str, frame: Frame) -> None:
        """Applies display, opacity and the clip path to a new frame."""
        style = frame.style
        self.scene.external += [(element, address) for address in style.external]
        if frame.terms.fonts and element.get("style") is not None:
            self.scene.doubts.append((element, "a card is drawn with attributes only, not with the attribute style"))
        if not (frame.hidden or style.doubt):
            if not style.displayed:
                frame.hidden = "display is none"
            elif not style.opacity and not style.paint_doubt and name != "tspan":
                frame.hidden = "its opacity is 0"
        if name in (*SHAPES, "text", "tspan", "image"):
            frame.alpha *= style.opacity
        elif style.opacity < 1:
            frame.layers += (Layer(style.opacity),)
        if (style.clip_path or style.mask) and name != "tspan" and not frame.hidden:
            from evicard.linter.scene.clips import clips_of

            try:
                frame.clips += clips_of(name, frame, self.survey, self.scene.budget)
            except UnknownError as error:
                frame.style = replace(frame.style, paint_doubt=str(error))


def is_self_contained(frame: Frame, element: Element) -> bool:
    """Whether a frame may serve other elements and files: it is no layer, links to nothing and reports nothing."""
    return not (frame.layers or frame.style.is_linked or element.get("style") is not None)


def viewport_of(given: Given, frame: Frame) -> Frame:
    if frame.style.css_geometry:
        raise UnknownError("a size in CSS on an inner <svg> or <symbol>")
    area = frame.area(given, "100%")
    fit, viewport = fitted(given, area)
    inner = replace(frame, matrix=within_reach(multiply(frame.matrix, fit)), viewport=viewport)
    if area[0] >= area[2] or area[1] >= area[3]:
        inner.hidden = frame.hidden or "its viewport has no area"
    elif frame.style.overflow not in ("visible", "auto"):
        inner.clips += (clip_to(area, frame, "an inner viewport"),)
    return inner
