"""Walks a document in paint order into a scene. What it cannot follow becomes a doubt, never a gap."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from evicard.linter.css.cascade import STYLING
from evicard.linter.document import SHAPES, SVG, Element, href_of, name_of
from evicard.linter.errors import UnknownError
from evicard.linter.geometry.primitives import NOWHERE, union
from evicard.linter.scene.document_index import DEPTH, Survey, too_deep, too_many_copies
from evicard.linter.scene.model import Scene, Shape
from evicard.linter.scene.shapes import in_doubt, outline_of, painted
from evicard.linter.scene.state import Frame, Given
from evicard.linter.scene.state_builder import Entrance, is_self_contained, viewport_of
from evicard.linter.text.appearance import Slot, pen_of
from evicard.linter.text.reader import TextReader

_LEAVES = {SVG + name: name for name in (*SHAPES, "text", "image")}
_GROUPS = {SVG + name: name for name in ("g", "a", "switch", "svg", "use", "foreignObject")}
_DRAWN = _LEAVES | _GROUPS
_NOTES = frozenset(SVG + name for name in ("title", "desc", "metadata"))
_SHARING = frozenset((*SHAPES, "text", "g"))
_LAID_OUT = frozenset(("dx", "dy", "rotate", "textLength"))


class Walker(Entrance):
    """Elements that draw the same wherever they stand are looked up in `Frame.known`, and not read again."""

    def __init__(self, scene: Scene, survey: Survey) -> None:
        super().__init__(scene, survey)
        self.learnt = 0
        """How many entries this walk has added to frames."""
        self.skipped = False
        """Whether there are elements that the walk did not enter."""
        self.with_text: list[Element] = []
        """The `<use>` elements that drew text."""
        self._open_markers: tuple[Element, ...] = ()
        self._depth = self._marked = 0

    def children(self, parent: Any, frame: Frame) -> None:
        self._depth += 1
        if self._depth > DEPTH:
            raise too_deep(parent)
        scene, known = self.scene, frame.known
        texts, text_elements, depths, shapes = scene.texts, scene.text_elements, scene.depths, scene.shapes
        for element in parent:
            if (tag := element.tag) not in _LEAVES or known is None or len(element):
                if tag in _DRAWN:
                    self._element(element, _DRAWN[tag], frame)
                elif tag not in _NOTES or len(element):
                    self.skipped = True
                continue
            key = (tag, *element.keys(), *element.values())
            if (drawn := known.get(key)) is None:
                drawn = self._learn(element, key, frame, known)
            if drawn.__class__ is list:
                shapes += drawn
                scene.shape_elements += [element] * len(drawn)
            elif drawn is not None and (content := element.text) and (text := drawn[content]):
                texts.append(text)
                text_elements.append(element)
                depths.append(len(shapes))
            else:
                self._element(element, _LEAVES[tag], frame)
        self._depth -= 1

    def _learn(self, element: Element, key: tuple[str, ...], parent: Frame, known: dict[Any, Any]) -> Any:
        """The shapes of a childless shape or the slot of a childless text, if they depend on nothing else."""
        name, middle = _LEAVES[key[0]], len(key) // 2 + 1
        given = dict(zip(key[1:middle], key[middle:], strict=True))
        if name == "image" or (frame := self._frame(element, name, given, parent)).known is None:
            return None
        drawn: Slot | list[Shape]
        try:
            if name != "text":
                drawn = self._shapes(name, given, frame)
            elif pen_of(frame, self.survey).lines is not None and _LAID_OUT.isdisjoint(given):
                drawn = Slot(frame, frame.x(given.get("x", "0")), frame.y(given.get("y", "0")))
            else:
                return None
        except UnknownError:
            return None
        if len(given.get("d") or given.get("points") or "") < 200:  # A chart's data is large, and never comes again.
            known[key] = drawn
            self.learnt += 1
        return drawn

    def _element(self, element: Element, name: str, parent: Frame) -> None:
        given = dict(element.items())
        self.draw(element, name, given, self._frame(element, name, given, parent))

    def _frame(self, element: Element, name: str, given: Given, parent: Frame) -> Frame:
        if parent.known is None or name not in _SHARING:
            return self.enter(element, name, given.items(), parent)
        key = (name == "g", *[pair for pair in given.items() if pair[0] in STYLING])
        frame: Frame | None = parent.known.get(key)
        if frame is None:
            frame = self.enter(element, name, given.items(), parent)
            if is_self_contained(frame, element):
                frame.known, parent.known[key] = {}, frame
                self.learnt += 1
        return frame

    def draw(self, element: Element, name: str, given: Given, frame: Frame) -> None:
        try:
            if frame.style.filter and not frame.hidden:
                self._filtered(element, frame, lambda inner: self._content(element, name, given, inner))
            else:
                self._content(element, name, given, frame)
        except UnknownError as error:
            doubt = str(error) or f"the <{name}>"
            self.scene.add_shape(element, in_doubt(frame, doubt))
            if name in ("text", "g", "a", "root", "svg"):
                lost = replace(frame, style=replace(frame.style, doubt=doubt), known=None, pen=None)
                self._content(element, "text" if name == "text" else "g", given, lost)

    def _content(self, element: Element, name: str, given: Given, frame: Frame) -> None:
        if name in ("g", "a", "root"):
            self.children(element, frame)
        elif name == "text":
            self.skipped |= len(element) > 0
            reader = TextReader(
                self.scene, self.survey, lambda child, at: self.enter(child, "tspan", child.items(), at)
            )
            reader.read(element, frame)
        elif name in ("svg", "symbol"):
            self.children(element, viewport_of(given, frame))
        elif name == "use":
            self._use(element, given, frame)
        elif name == "switch":
            self._switch(element, frame)
        elif name == "foreignObject":
            from evicard.linter.text.foreign_object import read_foreign

            read_foreign(element, frame, self.scene, lambda child: self.survey.matched(child, self.copy_of))
        else:
            self.skipped |= len(element) > 0
            for shape in self._shapes(name, given, frame):
                self.scene.add_shape(element, shape)
            if name in ("path", "line", "polyline", "polygon") and frame.style.has_markers:
                self._markers(name, given, frame)

    def _shapes(self, name: str, given: Given, frame: Frame) -> list[Shape]:
        style = frame.style
        if style.doubt and not frame.hidden:
            return [in_doubt(frame, style.doubt)]
        if not _paints(frame):
            return []
        if name == "image":
            from evicard.linter.scene.images import picture

            return [picture(given, frame, self.scene.budget)]
        outline = outline_of(name, given, frame)
        return painted(outline, frame, self.survey) if outline else []

    def _markers(self, name: str, given: Given, frame: Frame) -> None:
        from evicard.linter.scene.markers import markers

        style = frame.style
        if style.doubt or not _paints(frame) or not (outline := outline_of(name, given, frame)):
            return
        for marker, inner in markers(outline.trace(), frame, self.survey):
            if marker not in self._open_markers:  # A browser leaves out a marker inside itself.
                self._marked += self.survey.weight(marker)
                if self._marked > self.survey.allowance:
                    raise too_many_copies()
                outer = self.copy_of, self._open_markers
                self.copy_of, self._open_markers = None, (*self._open_markers, marker)
                self.children(marker, inner)
                self.copy_of, self._open_markers = outer

    def _use(self, element: Element, given: Given, frame: Frame) -> None:
        if frame.style.doubt and not frame.hidden:
            self.scene.add_shape(element, in_doubt(frame, frame.style.doubt))
        target = self.survey.target(href_of(element))
        name = None if target is None else "symbol" if target.tag == SVG + "symbol" else _DRAWN.get(str(target.tag))
        if target is None or name is None:
            return
        outer, self.copy_of, before = self.copy_of, target, len(self.scene.texts)
        attributes = target.items()
        inner = self.enter(target, name, attributes, frame)
        sizes = {key: given[key] for key in ("width", "height") if key in given and name in ("svg", "symbol")}
        self.draw(target, name, dict(attributes) | sizes, inner)
        self.copy_of = outer
        if len(self.scene.texts) > before:
            self.with_text.append(element)

    def _switch(self, element: Element, frame: Frame) -> None:
        """The first child that applies is drawn. Where that depends on the reader, each candidate is in doubt."""
        self.skipped = True
        for child in element:
            if child.tag in _DRAWN:
                self.children([child], frame)
                if child.get("systemLanguage") is None and child.get("requiredExtensions") is None:
                    return
                frame = replace(frame, style=replace(frame.style, paint_doubt="a conditional <switch>"))
            elif str(child.tag).startswith(SVG):  # Chromium chooses even a <title>, and then draws nothing.
                frame = replace(frame, style=replace(frame.style, paint_doubt=f"<{name_of(child)}> in a <switch>"))

    def _filtered(self, element: Element, frame: Frame, content: Callable[[Frame], None]) -> None:
        from evicard.linter.scene.filters import Filter

        scene, effect = self.scene, Filter(frame, self.survey, self.scene.budget)
        inner = replace(frame, clips=frame.clips + effect.clips(), known=None, pen=None)
        if not effect.is_shadow:
            inner.style = replace(frame.style, paint_doubt=effect.name)
        first_text, slot = len(scene.texts), len(scene.shapes)
        scene.add_shape(element, Shape(NOWHERE))  # Its size is known once the content is.
        content(inner)
        boxes = [*(text.box for text in scene.texts[first_text:]), *(shape.box for shape in scene.shapes[slot:])]
        scene.shapes[slot] = effect.underlay(union(boxes))


def _paints(frame: Frame) -> bool:
    style = frame.style
    return not frame.hidden and (style.visibility == "visible" or bool(style.paint_doubt))
