"""What the walk cannot see: marks and values that are never drawn, text drawn as shapes, and event handlers."""

import re

from evicard.linter.document import SVG, Element, href_of, name_of
from evicard.linter.scene.model import Scene, Text
from evicard.linter.scene.state import Terms
from evicard.linter.text.reader import MATERIAL

OUTLINES = "text drawn as shapes"
MARKED = "descendant-or-self::*[@data-material='true']"
_EXPORTED_TEXT = re.compile(r"text_\d+")  # matplotlib's group for one label.


def add_undrawn(root: Element, scene: Scene, terms: Terms, with_text: list[Element]) -> None:
    """Material text that no walk reached is hidden, and a mark on anything but text cannot be judged."""
    reached: set[Element | None] = {None}
    for element in (*scene.text_elements, *with_text):
        each: Element | None = element
        while each is not None and each not in reached:
            reached.add(each)
            each = each.getparent()
    candidates = root.xpath(MARKED) if terms.by_marks else root.iter(SVG + "text", SVG + "flowRoot")
    for element in candidates:
        if element in reached:
            continue
        content = _content(element)
        if not terms.by_marks and (not MATERIAL.search(content) or any(map(_is_switch, element.iterancestors()))):
            continue
        if content:
            scene.add_text(
                element,
                Text(
                    content,
                    terms.material,
                    hidden="it is in a definition that nothing draws, or where no text is drawn",
                ),
            )
        elif terms.fonts is None:
            scene.add_text(element, Text(f"<{name_of(element)}>", terms.material, doubt=OUTLINES))


def _is_switch(element: Element) -> bool:
    return element.tag == SVG + "switch"


def _content(element: Element) -> str:
    return " ".join(
        element.xpath("descendant::text()[not(parent::*[local-name()='title' or local-name()='desc'])]")
    ).strip()


def add_outlines(root: Element, scene: Scene, terms: Terms) -> None:
    """Outlined text looks like any other shape, so a figure with no text, or with an exporter's traces, is in doubt."""
    if terms.by_marks and terms.text is None:
        return
    for element in root.iter(SVG + "g", SVG + "use", SVG + "path"):
        name = element.get("id", "")
        matplotlib = _EXPORTED_TEXT.fullmatch(name) and len(element)
        inkscape = name.startswith("text") and element.get("aria-label")
        if href_of(element).startswith("#glyph") or ((matplotlib or inkscape) and not _has_text(element)):
            scene.doubts.append((element, f"the figure has {OUTLINES}, whose size cannot be measured"))
            return
    drawing = next(root.iter(SVG + "path", SVG + "image"), None)
    if not scene.texts and drawing is not None:
        scene.doubts.append((drawing, f"the figure has no text element, and {OUTLINES} cannot be measured"))


def _has_text(element: Element) -> bool:
    return element.find(f".//{SVG}text") is not None


def add_handlers(root: Element, scene: Scene) -> None:
    """Handlers for the pointer need a reader's action; those that run unasked can change the figure."""
    for handler in root.xpath("//@onload | //@onerror | //@onbegin | //@onresize"):
        scene.doubts.append(
            (handler.getparent(), f"the script in {handler.attrname} can change anything in the figure")
        )
