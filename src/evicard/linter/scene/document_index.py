"""Facts about a whole file: its ids, style sheets, animations and references to other files."""

from functools import cached_property
from typing import TYPE_CHECKING

from evicard.linter.css.cascade import compute_style
from evicard.linter.css.properties import COLOURING
from evicard.linter.css.style import UNSUPPORTED, Declaration, Style
from evicard.linter.document import SVG, Element, href_of, refusal, tag_name
from evicard.linter.errors import UnsupportedError
from evicard.linter.scene.model import ElementNotes

if TYPE_CHECKING:
    from evicard.linter.css.sheets import StyleSheets

MAX_DEPTH = 100
"""The deepest nesting of elements, counted through `<use>`."""
MAX_COPIES = 50_000
"""Elements that `<use>` and markers may add, beyond ten for each element of the file."""

_ANIMATIONS = ("animate", "set", "animateTransform", "animateMotion", "animateColor", "discard")
_LOADERS = ("image", "feImage", "use", "script", "link", "img", "iframe", "object", "embed", "video", "audio")
_INSPECTED_TAGS = tuple("{*}" + name for name in ("style", "foreignObject", *_ANIMATIONS, *_LOADERS))
_XHTML = "{http://www.w3.org/1999/xhtml}"
_STYLES = (SVG + "style", _XHTML + "style")


class DocumentIndex:
    """Looks up elements and their styles.

    Call `inspect` first, or style sheets and animations are ignored. Every table is built on first use, because a card
    needs almost none of them.
    """

    sheets: "StyleSheets | None" = None
    plain = True
    """True if there is no style sheet or animation, so that styles come from attributes alone."""

    def __init__(self, root: Element, dark: bool) -> None:
        self.root, self.dark = root, dark

    def inspect(self, external: ElementNotes, unverifiable: ElementNotes, *, attributes_only: bool) -> None:
        """Reads the style sheets and animations, and appends the faults of the whole file to the two lists.

        `attributes_only` is set for a card, which may have neither `<style>` nor `<foreignObject>`.
        """
        root = self.root
        styles = []
        has_use = False
        for instruction in (*root.itersiblings(preceding=True), *root.itersiblings()):
            if getattr(instruction, "target", None) == "xml-stylesheet":
                external.append((instruction, instruction.get("href") or "a style sheet"))
        for element in root.iter(*_INSPECTED_TAGS):
            name = tag_name(element)
            address = href_of(element) or element.get("src") or element.get("data")
            if address and not address.startswith(("#", "data:")):
                external.append((element, address))
            if attributes_only and name in ("style", "foreignObject"):
                unverifiable.append((element, f"a card is drawn with attributes only, not with <{name}>"))
            elif name == "script" or element.tag == _XHTML + "link":
                unverifiable.append((element, f"a <{name}> can change anything in the figure"))
            elif element.tag in _STYLES:
                styles.append(element)
            elif name in _ANIMATIONS:
                self._record_animation(element, name)
            elif name == "use":
                has_use = True
        if has_use:
            self.refuse_runaway_copies()
        if styles:
            # Imported here because it loads tinycss2, which a card never needs.
            from evicard.linter.css.sheets import StyleSheets

            self.sheets, self.plain = StyleSheets(styles, self.dark), False
            external += self.sheets.external
            unverifiable += [
                (element, f"the style sheet has {what}, which is not understood")
                for element, what in self.sheets.unverifiable
            ]

    def _record_animation(self, element: Element, name: str) -> None:
        """Marks the target of an animation as unsupported. If only its colour can change, only its paint is marked."""
        target = self.target(href_of(element)) if href_of(element) else element.getparent()
        if target is None:
            return
        self.plain = False
        changed = element.get("attributeName", "")
        only_recolours = changed in COLOURING and name in ("animate", "set")
        declaration = (UNSUPPORTED + changed if only_recolours else UNSUPPORTED, f"animation by <{name}>", True)
        self._animated[target] = tuple(sorted({*self._animated.get(target, ()), declaration}))

    @cached_property
    def _animated(self) -> dict[Element, tuple[Declaration, ...]]:
        return {}

    @cached_property
    def _ids(self) -> dict[str | None, Element]:
        # Of two elements with one id a browser takes the first, so the earlier ones are written last.
        descendants = self.root.getroottree().findall(".//*[@id]")
        return {element.get("id"): element for element in (*reversed(descendants), self.root)}

    def target(self, reference: str) -> Element | None:
        """Returns the element that a reference such as `#id` points to, or None if it is not in this file."""
        if "%" in reference:
            from urllib.parse import unquote

            reference = unquote(reference)
        return self._ids.get(reference[1:]) if reference.startswith("#") else None

    def linked(self, reference: str, *names: str) -> Element:
        """The element that a `url()` points to, which must have one of these names."""
        element = self.target(reference)
        if element is None or element.tag not in [SVG + name for name in names]:
            raise UnsupportedError(f"url({reference[:40]})" if element is None else f"a <{tag_name(element)}>")
        return element

    def matched(self, element: Element, use_target: Element | None = None) -> tuple[Declaration, ...]:
        """The declarations that style sheets and animations give an element, in the document or in a `<use>` copy."""
        if self.plain:
            return ()
        top = self.root if use_target is None else use_target
        animated = self._animated.get(element, ())
        if self.sheets is None:
            return animated
        by_element = self.sheets.matched(top, copied=use_target is not None)
        return by_element.get(element, ()) + animated

    def style_of(self, element: Element) -> Style:
        """The style that an element inherits where it is defined, as a gradient, a clip path or a marker does."""
        keyframes_move = self.sheets is not None and self.sheets.keyframes_move
        style = _INITIAL_STYLES[self.dark, keyframes_move]
        for each in (*reversed([*element.iterancestors()]), element):
            if each not in self._styles:
                self._styles[each] = compute_style(style, each.items(), self.matched(each))
            style = self._styles[each]
        return style

    def supported_style_of(self, element: Element) -> Style:
        """Like `style_of`, but raises `UnsupportedError` if an unsupported feature may change the element's look."""
        style = self.style_of(element)
        if unsupported := style.unsupported or style.unsupported_paint:
            raise UnsupportedError(unsupported)
        return style

    @cached_property
    def _styles(self) -> dict[Element, Style]:
        return {}

    @cached_property
    def max_weight(self) -> int:
        """The largest total `weight` that this file may draw."""
        return MAX_COPIES + 10 * sum(map(_own_weight, self.root.iter()))

    def refuse_runaway_copies(self) -> None:
        """Refuses a cycle or an explosion of `<use>` copies. It counts them, so none has to be drawn."""
        if self.weight(self.root) > self.max_weight:
            raise too_many_copies()

    @cached_property
    def _weights(self) -> dict[Element, int]:
        return {}

    def weight(self, element: Element, depth: int = 0) -> int:
        """Estimates the cost of drawing an element with its descendants and copies. A simple element costs 1."""
        weights = self._weights
        if weights.get(element) == 0:
            raise refusal("<use> elements refer to one another in a cycle", element, "break the cycle")
        if element not in weights:
            if depth > MAX_DEPTH:
                raise too_deep(element)
            weights[element] = 0  # Marks the element as being counted, so that a cycle is noticed.
            target = self.target(href_of(element)) if element.tag == SVG + "use" else None
            below = element if target is None else [target]
            weights[element] = _own_weight(element) + sum(self.weight(child, depth + 1) for child in below)
        return weights[element]


def _own_weight(element: Element) -> int:
    """Long path data and long text take as much time as several simple elements."""
    path_data = element.get("d") or element.get("points") or ""
    return 1 + len(path_data) // 400 + len(element.text or "") // 100


_INITIAL_STYLES = {(dark, move): Style(dark, move) for dark in (False, True) for move in (False, True)}
"""What the root inherits. Styles are cached by the identity of their parent, so all files share these."""


def too_deep(element: Element) -> Exception:
    return refusal(
        f"elements nest or refer to one another past the limit of {MAX_DEPTH} levels", element, "flatten the groups"
    )


def too_many_copies() -> Exception:
    return refusal(f"<use> and markers multiply the elements past the limit of {MAX_COPIES:,}", fix="nest fewer copies")
