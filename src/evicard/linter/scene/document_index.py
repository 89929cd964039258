"""What holds for a file as a whole: its ids, style sheets, animation and references to other files."""

from functools import cached_property
from typing import TYPE_CHECKING

from evicard.linter.css.cascade import computed
from evicard.linter.css.properties import COLOURING
from evicard.linter.css.style import DOUBT, Declaration, Style
from evicard.linter.document import SVG, Element, href_of, name_of, refusal
from evicard.linter.errors import UnknownError
from evicard.linter.scene.model import Named

if TYPE_CHECKING:
    from evicard.linter.css.sheets import Sheets

DEPTH = 100
"""Levels of elements, counting through `<use>`."""
COPIES = 50_000
"""Elements that `<use>` and markers may add, beyond ten for each element of the file."""

_ANIMATIONS = ("animate", "set", "animateTransform", "animateMotion", "animateColor", "discard")
_LOADERS = ("image", "feImage", "use", "script", "link", "img", "iframe", "object", "embed", "video", "audio")
_NOTABLE = tuple("{*}" + name for name in ("style", "foreignObject", *_ANIMATIONS, *_LOADERS))
_XHTML = "{http://www.w3.org/1999/xhtml}"
_STYLES = (SVG + "style", _XHTML + "style")


class Survey:
    """A file that needs no survey gets an empty one; `inspect` fills it in."""

    sheets: "Sheets | None" = None
    plain = True
    """No style sheet or animation: an element's attributes say all there is to say of it."""

    def __init__(self, root: Element, dark: bool) -> None:
        self.root, self.dark = root, dark

    def inspect(self, external: Named, doubts: Named, *, attributes_only: bool) -> None:
        """Adds what is wrong with the file as a whole to the two lists."""
        root, styles, copies = self.root, [], False
        for instruction in (*root.itersiblings(preceding=True), *root.itersiblings()):
            if getattr(instruction, "target", None) == "xml-stylesheet":
                external.append((instruction, instruction.get("href") or "a style sheet"))
        for element in root.iter(*_NOTABLE):
            name = name_of(element)
            address = href_of(element) or element.get("src") or element.get("data")
            if address and not address.startswith(("#", "data:")):
                external.append((element, address))
            if attributes_only and name in ("style", "foreignObject"):
                doubts.append((element, f"a card is drawn with attributes only, not with <{name}>"))
            elif name == "script" or element.tag == _XHTML + "link":
                doubts.append((element, f"a <{name}> can change anything in the figure"))
            elif element.tag in _STYLES:
                styles.append(element)
            elif name in _ANIMATIONS:
                self._animate(element, name)
            copies |= name == "use"
        if copies:
            self.refuse_runaway_copies()
        if styles:
            from evicard.linter.css.sheets import Sheets

            self.sheets, self.plain = Sheets(styles, self.dark), False
            external += self.sheets.external
            doubts += [
                (element, f"the style sheet has {what}, which is not understood")
                for element, what in self.sheets.doubts
            ]

    def _animate(self, element: Element, name: str) -> None:
        target = self.target(href_of(element)) if href_of(element) else element.getparent()
        changed = element.get("attributeName", "")
        bounded = changed in COLOURING and name in ("animate", "set")
        if target is not None:
            self.plain = False
            doubt = DOUBT + changed * bounded, f"animation by <{name}>", True
            self._animated[target] = tuple(sorted({*self._animated.get(target, ()), doubt}))

    @cached_property
    def _animated(self) -> dict[Element, tuple[Declaration, ...]]:
        return {}

    @cached_property
    def _ids(self) -> dict[str | None, Element]:
        """Of two elements with one id, a browser takes the first."""
        return {element.get("id"): element for element in reversed(self.root.getroottree().findall(".//*[@id]"))} | {
            self.root.get("id"): self.root
        }

    def target(self, reference: str) -> Element | None:
        if "%" in reference:
            from urllib.parse import unquote

            reference = unquote(reference)
        return self._ids.get(reference[1:]) if reference.startswith("#") else None

    def linked(self, reference: str, *names: str) -> Element:
        """The element that a `url()` points to, which must have one of these names."""
        element = self.target(reference)
        if element is None or element.tag not in [SVG + name for name in names]:
            raise UnknownError(f"url({reference[:40]})" if element is None else f"a <{name_of(element)}>")
        return element

    def matched(self, element: Element, copy_of: Element | None = None) -> tuple[Declaration, ...]:
        """What the sheets and animations say of an element, in the document or in a `<use>` copy."""
        if self.plain:
            return ()
        top = self.root if copy_of is None else copy_of
        found = self.sheets.matched(top, copied=copy_of is not None).get(element, ()) if self.sheets else ()
        return found + self._animated.get(element, ())

    def style_of(self, element: Element) -> Style:
        """The style of an element where it stands, as for a gradient, a clip path or a marker."""
        style = _START[self.dark, bool(self.sheets and self.sheets.keyframes_move)]
        for each in (*reversed([*element.iterancestors()]), element):
            if each not in self._styles:
                self._styles[each] = computed(style, each.items(), self.matched(each))
            style = self._styles[each]
        return style

    def sure_style_of(self, element: Element) -> Style:
        style = self.style_of(element)
        if doubt := style.doubt or style.paint_doubt:
            raise UnknownError(doubt)
        return style

    @cached_property
    def _styles(self) -> dict[Element, Style]:
        return {}

    @cached_property
    def allowance(self) -> int:
        """The most weight that may be drawn."""
        return COPIES + 10 * sum(map(_own_weight, self.root.iter()))

    def refuse_runaway_copies(self) -> None:
        """A `<use>` cycle or explosion is found by counting, before any copy is drawn."""
        if self.weight(self.root) > self.allowance:
            raise too_many_copies()

    @cached_property
    def _weights(self) -> dict[Element, int]:
        return {}

    def weight(self, element: Element, depth: int = 0) -> int:
        """About how many plain elements it takes as long to draw as this one, with all its copies."""
        weights = self._weights
        if weights.get(element) == 0:
            raise refusal("<use> elements refer to one another in a cycle", element, "break the cycle")
        if element not in weights:
            if depth > DEPTH:
                raise too_deep(element)
            weights[element] = 0
            target = self.target(href_of(element)) if element.tag == SVG + "use" else None
            below = element if target is None else [target]
            weights[element] = _own_weight(element) + sum(self.weight(child, depth + 1) for child in below)
        return weights[element]


def _own_weight(element: Element) -> int:
    return 1 + len(element.get("d") or element.get("points") or "") // 400 + len(element.text or "") // 100


_START = {(dark, move): Style(dark, move) for dark in (False, True) for move in (False, True)}


def too_deep(element: Element) -> Exception:
    return refusal(
        f"elements nest or refer to one another past the limit of {DEPTH} levels", element, "flatten the groups"
    )


def too_many_copies() -> Exception:
    return refusal(f"<use> and markers multiply the elements past the limit of {COPIES:,}", fix="nest fewer copies")
