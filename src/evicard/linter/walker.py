"""Walks a document in paint order and fills in its scene. What it cannot follow is recorded, never left out."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from evicard.linter.css.cascade import STYLE_ATTRIBUTES
from evicard.linter.document import SHAPES, SVG, Element, href_of, tag_name
from evicard.linter.errors import UnsupportedError
from evicard.linter.geometry.primitives import EMPTY_BOX, union
from evicard.linter.scene.document_index import MAX_DEPTH, DocumentIndex, too_deep, too_many_copies
from evicard.linter.scene.model import Scene, Shape
from evicard.linter.scene.shapes import outline_of, painted_shapes, unknown_shape
from evicard.linter.scene.state import Attributes, GraphicsState
from evicard.linter.scene.state_builder import StateBuilder, is_cacheable, viewport_of
from evicard.linter.text.appearance import LineCache, appearance_of

_MAX_CACHED_PATH = 200
"""Longer path data, such as a chart's, is unlikely to come again and would only fill the cache."""

_LEAVES = {SVG + name: name for name in (*SHAPES, "text", "image")}
_GROUPS = {SVG + name: name for name in ("g", "a", "switch", "svg", "use", "foreignObject")}
_DRAWN = _LEAVES | _GROUPS
_METADATA = frozenset(SVG + name for name in ("title", "desc", "metadata"))
_CACHEABLE = frozenset((*SHAPES, "text", "g"))
_LAYOUT_ATTRIBUTES = frozenset(("dx", "dy", "rotate", "textLength"))


class Walker(StateBuilder):
    """Draws elements into a scene.

    A leaf that depends only on its own attributes and its parent's state is read once, and then found in that state's
    `cache`. This is what makes a batch of similar cards quick.

    The modules for images, markers, filters, HTML and text layout are imported on first use. Few cards need any of
    them, and some load Pillow or tinycss2.
    """

    def __init__(self, scene: Scene, document: DocumentIndex) -> None:
        super().__init__(scene, document)
        self.cache_entries = 0
        """How many entries this walk has added to the caches of graphics states."""
        self.skipped = False
        """Whether there are elements that the walk did not enter."""
        self.uses_with_text: list[Element] = []
        """The `<use>` elements that drew text."""
        self._open_markers: tuple[Element, ...] = ()
        self._depth = 0
        self._marker_weight = 0

    def draw_children(self, parent: Any, state: GraphicsState) -> None:
        """Draws the children of `parent`, which is an element or a list of elements."""
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise too_deep(parent)
        # This loop runs for every element of every card. So it keeps the scene's lists in local variables, and appends
        # to them directly instead of calling `add_text` and `add_shape`.
        scene, cache = self.scene, state.cache
        texts, text_elements, shapes_below, shapes = scene.texts, scene.text_elements, scene.shapes_below, scene.shapes
        for element in parent:
            tag = element.tag
            if tag not in _LEAVES or cache is None or len(element):
                if tag in _DRAWN:
                    self._draw_element(element, _DRAWN[tag], state)
                elif tag not in _METADATA or len(element):
                    self.skipped = True
                continue
            key = (tag, *element.keys(), *element.values())
            if (drawn := cache.get(key)) is None:
                drawn = self._cache_leaf(element, key, state, cache)
            # A shape is cached as a list of its fills and strokes, and a text as a `LineCache`.
            if drawn.__class__ is list:
                shapes += drawn
                scene.shape_elements += [element] * len(drawn)
            elif drawn is not None and (content := element.text) and (text := drawn[content]):
                texts.append(text)
                text_elements.append(element)
                shapes_below.append(len(shapes))
            else:
                self._draw_element(element, _LEAVES[tag], state)
        self._depth -= 1

    def _cache_leaf(self, element: Element, key: tuple[str, ...], parent: GraphicsState, cache: dict[Any, Any]) -> Any:
        """Reads a childless element into the cache, and returns its list of shapes or its `LineCache`.

        Returns None if the element has to be drawn in full each time.
        """
        # The key is the tag, the attribute names and then their values. That is quicker than asking lxml again.
        name, middle = _LEAVES[key[0]], len(key) // 2 + 1
        attributes = dict(zip(key[1:middle], key[middle:], strict=True))
        if name == "image":
            return None
        drawn = self.read_leaf(name, attributes, self.state_for(element, name, attributes, parent))
        if drawn is not None and is_worth_caching(attributes):
            cache[key] = drawn
            self.cache_entries += 1
        return drawn

    def read_leaf(self, name: str, attributes: Attributes, state: GraphicsState) -> LineCache | list[Shape] | None:
        """What a childless text or shape draws in its own `state`, or None if other files may not share that."""
        if state.cache is None:
            return None
        with suppress(UnsupportedError):
            if name != "text":
                return self._shapes(name, attributes, state)
            if appearance_of(state, self.document).lines is not None and _LAYOUT_ATTRIBUTES.isdisjoint(attributes):
                return LineCache(state, state.x(attributes.get("x", "0")), state.y(attributes.get("y", "0")))
        return None

    def _draw_element(self, element: Element, name: str, parent: GraphicsState) -> None:
        attributes = dict(element.items())
        self.draw(element, name, attributes, self.state_for(element, name, attributes, parent))

    def state_for(self, element: Element, name: str, attributes: Attributes, parent: GraphicsState) -> GraphicsState:
        """Returns an element's graphics state. Siblings with the same style attributes share one, where they can."""
        if parent.cache is None or name not in _CACHEABLE:
            return self.enter(element, name, attributes.items(), parent)
        # Opacity makes a layer of a group but not of a leaf, so the two cannot share a state.
        key = (name == "g", *[pair for pair in attributes.items() if pair[0] in STYLE_ATTRIBUTES])
        state: GraphicsState | None = parent.cache.get(key)
        if state is None:
            state = self.enter(element, name, attributes.items(), parent)
            if is_cacheable(state, element):
                state.cache = {}
                parent.cache[key] = state
                self.cache_entries += 1
        return state

    def draw(self, element: Element, name: str, attributes: Attributes, state: GraphicsState) -> None:
        """Draws an element whose own graphics state is `state`. `name` is its tag, or "root" for the root."""
        try:
            if state.style.filter and not state.hidden:
                self._draw_filtered(element, state, lambda inner: self._draw_content(element, name, attributes, inner))
            else:
                self._draw_content(element, name, attributes, state)
        except UnsupportedError as error:
            unsupported = str(error) or f"the <{name}>"
            self.scene.add_shape(element, unknown_shape(state, unsupported))
            # The text inside still has to be reported, so the content is read again with everything marked unsupported.
            if name in ("text", "g", "a", "root", "svg"):
                style = replace(state.style, unsupported=unsupported)
                unsupported_state = replace(state, style=style, cache=None, appearance=None)
                self._draw_content(element, "text" if name == "text" else "g", attributes, unsupported_state)

    def _draw_content(self, element: Element, name: str, attributes: Attributes, state: GraphicsState) -> None:
        if name in ("g", "a", "root"):
            self.draw_children(element, state)
        elif name == "text":
            from evicard.linter.text.reader import TextReader

            self.skipped |= len(element) > 0
            TextReader(self.scene, self.document, self._enter_span).read(element, state)
        elif name in ("svg", "symbol"):
            self.draw_children(element, viewport_of(attributes, state))
        elif name == "use":
            self._draw_use(element, attributes, state)
        elif name == "switch":
            self._draw_switch(element, state)
        elif name == "foreignObject":
            from evicard.linter.text.foreign_object import read_foreign_object

            read_foreign_object(element, state, self.scene, lambda child: self.document.matched(child, self.use_target))
        else:
            self.skipped |= len(element) > 0
            for shape in self._shapes(name, attributes, state):
                self.scene.add_shape(element, shape)
            if name in ("path", "line", "polyline", "polygon") and state.style.has_markers:
                self._draw_markers(name, attributes, state)

    def _enter_span(self, element: Element, parent: GraphicsState) -> GraphicsState:
        return self.enter(element, "tspan", element.items(), parent)

    def _shapes(self, name: str, attributes: Attributes, state: GraphicsState) -> list[Shape]:
        style = state.style
        if style.unsupported and not state.hidden:
            return [unknown_shape(state, style.unsupported)]
        if not _may_paint(state):
            return []
        if name == "image":
            from evicard.linter.scene.images import image_shape

            return [image_shape(attributes, state, self.scene.budget)]
        outline = outline_of(name, attributes, state)
        return painted_shapes(outline, state, self.document) if outline else []

    def _draw_markers(self, name: str, attributes: Attributes, state: GraphicsState) -> None:
        from evicard.linter.scene.markers import markers

        style = state.style
        if style.unsupported or not _may_paint(state) or not (outline := outline_of(name, attributes, state)):
            return
        for marker, inner in markers(outline.trace(), state, self.document):
            if marker not in self._open_markers:  # A browser leaves out a marker inside itself.
                self._marker_weight += self.document.weight(marker)
                if self._marker_weight > self.document.max_weight:
                    raise too_many_copies()
                # Selectors match a marker's content where it is defined, even if the path is in a `<use>` copy.
                outer = self.use_target, self._open_markers
                self.use_target, self._open_markers = None, (*self._open_markers, marker)
                self.draw_children(marker, inner)
                self.use_target, self._open_markers = outer

    def _draw_use(self, element: Element, attributes: Attributes, state: GraphicsState) -> None:
        if state.style.unsupported and not state.hidden:
            self.scene.add_shape(element, unknown_shape(state, state.style.unsupported))
        target = self.document.target(href_of(element))
        if target is None:
            return
        # A <symbol> is drawn only through <use>, so it is not among the tags that the walk draws.
        name = "symbol" if target.tag == SVG + "symbol" else _DRAWN.get(str(target.tag))
        if name is None:
            return
        target_attributes = dict(target.items())
        if name in ("svg", "symbol"):
            target_attributes |= {key: attributes[key] for key in ("width", "height") if key in attributes}

        texts_before = len(self.scene.texts)
        outer_target, self.use_target = self.use_target, target
        self.draw(target, name, target_attributes, self.enter(target, name, target.items(), state))
        self.use_target = outer_target
        if len(self.scene.texts) > texts_before:
            self.uses_with_text.append(element)

    def _draw_switch(self, element: Element, state: GraphicsState) -> None:
        """Draws the first child that applies. If that depends on the reader, each candidate is unsupported."""
        self.skipped = True
        for child in element:
            if child.tag in _DRAWN:
                self.draw_children([child], state)
                if child.get("systemLanguage") is None and child.get("requiredExtensions") is None:
                    return
                state = _with_unsupported_paint(state, "a conditional <switch>")
            elif str(child.tag).startswith(SVG):  # Chromium chooses even a <title>, and then draws nothing.
                state = _with_unsupported_paint(state, f"<{tag_name(child)}> in a <switch>")

    def _draw_filtered(self, element: Element, state: GraphicsState, content: Callable[[GraphicsState], None]) -> None:
        """Calls `content` to draw the element, and puts what its filter may paint behind that."""
        from evicard.linter.scene.filters import Filter

        scene, effect = self.scene, Filter(state, self.document, self.scene.budget)
        inner = replace(state, clips=state.clips + effect.clips(), cache=None, appearance=None)
        if not effect.is_shadow:
            inner.style = replace(state.style, unsupported_paint=effect.name)
        first_text, shadow_index = len(scene.texts), len(scene.shapes)
        scene.add_shape(element, Shape(EMPTY_BOX))  # A placeholder: the filter's extent depends on the content.
        content(inner)
        boxes = [text.box for text in scene.texts[first_text:]]
        boxes += [shape.box for shape in scene.shapes[shadow_index:]]
        scene.shapes[shadow_index] = effect.shape_behind(union(boxes))


def is_worth_caching(attributes: Attributes) -> bool:
    return len(attributes.get("d") or attributes.get("points") or "") < _MAX_CACHED_PATH


def _with_unsupported_paint(state: GraphicsState, feature: str) -> GraphicsState:
    return replace(state, style=replace(state.style, unsupported_paint=feature))


def _may_paint(state: GraphicsState) -> bool:
    """An unsupported feature, such as an animation, may show an element whose `visibility` hides it."""
    style = state.style
    return not state.hidden and (style.visibility == "visible" or bool(style.unsupported_paint))
