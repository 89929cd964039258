"""Finds what the walk in paint order misses: text that is never drawn, text drawn as shapes, and event handlers."""

import re

from evicard.linter.document import SVG, Element, href_of, tag_name
from evicard.linter.scene.model import Scene, Text
from evicard.linter.scene.state import Requirements
from evicard.linter.text.appearance import MATERIAL_TOKEN

_OUTLINED_TEXT = "text drawn as shapes"
MARKED_XPATH = "descendant-or-self::*[@data-material='true']"
_MATPLOTLIB_LABEL = re.compile(r"text_\d+")  # matplotlib's group for one label.


def add_unrendered_text(root: Element, scene: Scene, requirements: Requirements, uses_with_text: list[Element]) -> None:
    """Adds material text that the walk never reached as hidden, and marked elements without text as unsupported."""
    reached: set[Element] = set()  # The elements that drew text, and their ancestors.
    for element in (*scene.text_elements, *uses_with_text):
        each: Element | None = element
        while each is not None and each not in reached:
            reached.add(each)
            each = each.getparent()
    candidates = root.xpath(MARKED_XPATH) if requirements.marked_only else root.iter(SVG + "text", SVG + "flowRoot")
    for element in candidates:
        if element in reached:
            continue
        content = _content(element)
        # The unused branches of a `<switch>` are fallbacks, and meant to stay hidden.
        if not requirements.marked_only and (
            not MATERIAL_TOKEN.search(content) or any(map(_is_switch, element.iterancestors()))
        ):
            continue
        if content:
            reason = "it is in a definition that nothing draws, or where no text is drawn"
            scene.add_text(element, Text(content, requirements.material, hidden=reason))
        elif requirements.fonts is None:
            scene.add_text(element, Text(f"<{tag_name(element)}>", requirements.material, unsupported=_OUTLINED_TEXT))


def _is_switch(element: Element) -> bool:
    return element.tag == SVG + "switch"


def _content(element: Element) -> str:
    """All the text inside an element, except that of `<title>` and `<desc>`."""
    pieces = element.xpath("descendant::text()[not(parent::*[local-name()='title' or local-name()='desc'])]")
    return " ".join(pieces).strip()


def report_outlined_text(root: Element, scene: Scene, requirements: Requirements) -> None:
    """Reports a figure whose text seems to have been converted to shapes.

    Outlined text looks like any other path. The signs are the ids that exporters give it, or a drawing with no text at
    all.
    """
    # Only marked elements are judged here, and `add_unrendered_text` reports a marked one that is outlined.
    if requirements.marked_only and requirements.text is None:
        return
    for element in root.iter(SVG + "g", SVG + "use", SVG + "path"):
        name = element.get("id", "")
        matplotlib = _MATPLOTLIB_LABEL.fullmatch(name) and len(element)
        inkscape = name.startswith("text") and element.get("aria-label")
        if href_of(element).startswith("#glyph") or ((matplotlib or inkscape) and not _has_text(element)):
            scene.unverifiable.append((element, f"the figure has {_OUTLINED_TEXT}, whose size cannot be measured"))
            return
    drawing = next(root.iter(SVG + "path", SVG + "image"), None)
    if not scene.texts and drawing is not None:
        scene.unverifiable.append((drawing, f"the figure has no text element, and {_OUTLINED_TEXT} cannot be measured"))


def _has_text(element: Element) -> bool:
    return element.find(f".//{SVG}text") is not None


def report_event_handlers(root: Element, scene: Scene) -> None:
    """Reports scripts that run by themselves. Those that wait for a click leave the figure as it is first shown."""
    for handler in root.xpath("//@onload | //@onerror | //@onbegin | //@onresize"):
        scene.unverifiable.append(
            (handler.getparent(), f"the script in {handler.attrname} can change anything in the figure")
        )
