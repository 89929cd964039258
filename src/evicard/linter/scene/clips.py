"""Reads clip paths as unions of shapes. A mask of plain opaque shapes is a clip too; any other is unsupported."""

from collections.abc import Iterator

from evicard.linter.css.colours import WHITE
from evicard.linter.document import SHAPES, SVG, Element, href_of, tag_name
from evicard.linter.errors import UnsupportedError
from evicard.linter.geometry.index import WorkBudget
from evicard.linter.geometry.primitives import translated
from evicard.linter.scene.document_index import DocumentIndex
from evicard.linter.scene.model import Clip, Shape
from evicard.linter.scene.shapes import area_of, clip_to, outline_of
from evicard.linter.scene.state import GraphicsState


def clips_of(name: str, state: GraphicsState, document: DocumentIndex, budget: WorkBudget) -> tuple[Clip, ...]:
    """Returns the clips that an element's `clip-path` and `mask` add. `name` is the element's tag."""
    clips: tuple[Clip, ...] = ()
    for kind, reference, read in ("clip-path", state.style.clip_path, _clip), ("mask", state.style.mask, _mask):
        if reference:
            if name in ("svg", "symbol"):
                raise UnsupportedError(f"{kind} on an <{name}>")
            try:
                clips += read(reference, state, document, budget)
            except UnsupportedError as error:
                raise UnsupportedError(f"{kind} ({error})") from None
    return clips


def _displayed(reference: str, name: str, document: DocumentIndex, budget: WorkBudget) -> Element:
    """Returns the `<clipPath>` or `<mask>` that `reference` points to, if it is displayed and in user units."""
    element = document.linked(reference, name)
    budget.spend(document.weight(element))
    if not all(document.style_of(each).displayed for each in (element, *element.iterancestors())):
        raise UnsupportedError("it is not displayed")
    if "objectBoundingBox" in (element.get("clipPathUnits"), element.get("maskContentUnits")):
        raise UnsupportedError("its units are objectBoundingBox")
    return element


def _clip(
    reference: str, state: GraphicsState, document: DocumentIndex, budget: WorkBudget, *, nested: bool = False
) -> tuple[Clip, ...]:
    """Returns the clip of a `<clipPath>`, after the one that clips the `<clipPath>` itself, if there is one."""
    element = _displayed(reference, "clipPath", document, budget)
    style = document.supported_style_of(element)
    if style.clip_path and (style.transform or nested):
        raise UnsupportedError("it is clipped itself")
    outer = _clip(style.clip_path, state, document, budget, nested=True) if style.clip_path else ()
    inside = GraphicsState(state.requirements, style, state.transformed(style), state.viewport)
    parts = tuple(part for child in element for part in _clip_part(child, inside, document))
    return *outer, Clip(f"the clip path {reference}", parts)


def _clip_part(
    element: Element, parent: GraphicsState, document: DocumentIndex, *, used: bool = False
) -> Iterator[Shape]:
    """Yields the area that a child of a `<clipPath>` adds. `used` is set for the target of a `<use>` there."""
    name = tag_name(element)
    if element.tag != SVG + name or name not in (*SHAPES, "use", "text"):
        return
    style = document.supported_style_of(element)
    if name == "text" or style.clip_path or (used and name == "use"):
        raise UnsupportedError(f"<{name}> in a clip path")
    if not style.displayed or style.visibility != "visible":
        return
    state = GraphicsState(parent.requirements, style, parent.transformed(style), parent.viewport)
    if name == "use":
        state.matrix = translated(state.matrix, state.x(element.get("x", "0")), state.y(element.get("y", "0")))
        if (target := document.target(href_of(element))) is not None:
            yield from _clip_part(target, state, document, used=True)
    elif outline := outline_of(name, dict(element.items()), state):
        if used and style.clip_rule != parent.style.clip_rule:
            raise UnsupportedError("clip-rule on a <use>")
        yield area_of(outline, state, style.clip_rule)


def _mask(reference: str, state: GraphicsState, document: DocumentIndex, budget: WorkBudget) -> tuple[Clip, ...]:
    """Returns a mask's shapes as one clip and, if its region is in user units, that region as another."""
    element = _displayed(reference, "mask", document, budget)
    inside = GraphicsState(state.requirements, document.supported_style_of(element), state.matrix, state.viewport)
    name, attributes = f"the mask {reference}", dict(element.items())
    parts = [part for child in element.iterchildren("*") for part in _mask_part(child, inside, document)]
    clip = Clip(name, tuple(parts))
    if attributes.get("maskUnits") == "userSpaceOnUse":
        region = state.area({"x": "-10%", "y": "-10%", **attributes}, "120%")  # The defaults are SVG's.
        return clip, clip_to(region, state, name)
    if attributes.keys() & {"x", "y", "width", "height"}:
        raise UnsupportedError("its region is relative")
    return (clip,)


def _mask_part(element: Element, parent: GraphicsState, document: DocumentIndex) -> Iterator[Shape]:
    name, style = tag_name(element), document.supported_style_of(element)
    plain = element.tag == SVG + name and name in SHAPES and not (style.is_linked or style.stroke)
    opaque = style.displayed and style.visibility == "visible" and style.opacity * style.fill_opacity >= 1
    if not (plain and opaque):
        raise UnsupportedError("it is more than opaque shapes")
    fill = style.colour_of(style.fill)
    # A luminance mask lets everything through only where it is white.
    if fill[3] < 1 or (fill != WHITE and parent.style.mask_type != "alpha"):
        raise UnsupportedError("it is not plain white")
    state = GraphicsState(parent.requirements, style, parent.transformed(style), parent.viewport)
    if outline := outline_of(name, dict(element.items()), state):
        yield area_of(outline, state, style.fill_rule)
