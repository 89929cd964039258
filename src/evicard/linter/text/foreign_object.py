"""Reads the HTML in a `<foreignObject>`. The cascade gives its font size, but its position is not known."""

from collections.abc import Callable, Iterator

from evicard.linter.css.cascade import compute_style
from evicard.linter.css.style import Declaration, Style
from evicard.linter.document import Element, tag_name
from evicard.linter.geometry.primitives import INFINITE_BOX, mapped_box, scales
from evicard.linter.scene.document_index import MAX_DEPTH, too_deep
from evicard.linter.scene.model import Scene, Text
from evicard.linter.scene.shapes import unknown_shape
from evicard.linter.scene.state import GraphicsState
from evicard.linter.text.appearance import MATERIAL_TOKEN, required_size

_FOREIGN_HTML = "HTML in a <foreignObject>"
_TAGS_THAT_KEEP_SIZE = ("body", "div", "span", "p", "b", "i", "u", "a", "em", "strong", "br", "ul", "ol", "li")
_Matched = Callable[[Element], tuple[Declaration, ...]]


def read_foreign_object(element: Element, state: GraphicsState, scene: Scene, matched: _Matched) -> None:
    """Adds each piece of HTML text to the scene as unsupported, with its size where that is known."""
    has_judged_text = False
    unsupported = None if state.hidden else _FOREIGN_HTML
    for owner, content, style, keeps_size in _texts(element, state.style, matched, keeps_size=True, depth=0):
        min_size = required_size(state.requirements, style, bool(MATERIAL_TOKEN.search(content)))
        size = None
        if keeps_size and not (state.hidden or style.unsupported or style.unsupported_text or style.unsupported_glyphs):
            size = style.size * scales(state.matrix)[0]
        scene.add_text(owner, Text(content, min_size, size, style.size, hidden=state.hidden, unsupported=unsupported))
        if min_size is not None:
            has_judged_text = True

    # Judged text is already a finding. Other content matters only because it may cover text elsewhere.
    has_content = len(element) or (element.text or "").strip()
    if has_content and not (has_judged_text or state.hidden):
        style = state.style
        spills = style.unsupported or style.css_geometry or style.overflow in ("visible", "auto")
        box = INFINITE_BOX if spills else mapped_box(state.matrix, state.area(dict(element.items())))
        if box[0] < box[2] and box[1] < box[3]:
            scene.add_shape(element, unknown_shape(state, _FOREIGN_HTML, box))


def _texts(
    element: Element, style: Style, matched: _Matched, keeps_size: bool, depth: int
) -> Iterator[tuple[Element, str, Style, bool]]:
    """Yields each element that has text of its own, the text, its style, and whether the style's size is reliable.

    The size is not reliable inside a tag that a browser may resize by default, such as `<h1>` or `<small>`.
    """
    if depth > MAX_DEPTH:
        raise too_deep(element)
    pieces = [element.text, *(child.tail for child in element)]
    if content := " ".join(piece for piece in pieces if piece).strip():
        yield element, content, style, keeps_size
    for child in element.iterchildren("*"):
        name = tag_name(child)
        if name in ("style", "script", "title"):
            continue
        # HTML has no presentation attributes.
        attributes = [pair for pair in child.items() if pair[0] in ("style", "data-material")]
        child_style = compute_style(style, attributes, matched(child))
        child_keeps_size = keeps_size and name in _TAGS_THAT_KEEP_SIZE and not child_style.transform
        yield from _texts(child, child_style, matched, child_keeps_size, depth + 1)
