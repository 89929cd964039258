"""HTML in a `<foreignObject>`. The cascade gives its size; where a browser would lay it out is not known."""

from collections.abc import Callable, Iterator

from evicard.linter.css.cascade import computed
from evicard.linter.css.style import Declaration, Style
from evicard.linter.document import Element, name_of
from evicard.linter.geometry.primitives import ANYWHERE, mapped_box, scales
from evicard.linter.scene.document_index import DEPTH, too_deep
from evicard.linter.scene.model import Scene, Text
from evicard.linter.scene.shapes import in_doubt
from evicard.linter.scene.state import Frame
from evicard.linter.text.appearance import least_size
from evicard.linter.text.reader import MATERIAL

FOREIGN = "HTML in a <foreignObject>"
_SAME_SIZE = ("body", "div", "span", "p", "b", "i", "u", "a", "em", "strong", "br", "ul", "ol", "li")
_Matched = Callable[[Element], tuple[Declaration, ...]]


def read_foreign(element: Element, frame: Frame, scene: Scene, matched: _Matched) -> None:
    judged = False
    for owner, content, style, sized in _texts(element, frame.style, matched, True, 0):
        least = least_size(frame.terms, style, bool(MATERIAL.search(content)))
        known = sized and not (frame.hidden or style.doubt or style.text_doubt or style.glyph_doubt)
        size = style.size * scales(frame.matrix)[0] if known else None
        scene.add_text(
            owner, Text(content, least, size, style.size, hidden=frame.hidden, doubt=None if frame.hidden else FOREIGN)
        )
        judged |= least is not None
    if not (judged or frame.hidden) and (len(element) or (element.text or "").strip()):
        style = frame.style
        spills = style.doubt or style.css_geometry or style.overflow in ("visible", "auto")
        box = ANYWHERE if spills else mapped_box(frame.matrix, frame.area(dict(element.items())))
        if box[0] < box[2] and box[1] < box[3]:
            scene.add_shape(element, in_doubt(frame, FOREIGN, box))


def _texts(
    element: Element, style: Style, matched: _Matched, sized: bool, depth: int
) -> Iterator[tuple[Element, str, Style, bool]]:
    if depth > DEPTH:
        raise too_deep(element)
    if content := " ".join(filter(None, [element.text, *(child.tail for child in element)])).strip():
        yield element, content, style, sized
    for child in element.iterchildren("*"):
        if name_of(child) not in ("style", "script", "title"):
            inner = computed(
                style, [pair for pair in child.items() if pair[0] in ("style", "data-material")], matched(child)
            )
            yield from _texts(
                child, inner, matched, sized and name_of(child) in _SAME_SIZE and not inner.transform, depth + 1
            )
