"""Clip paths as unions of shapes. A mask of plain opaque shapes is a clip too; any other is not understood."""

from collections.abc import Iterator

from evicard.linter.css.colours import WHITE
from evicard.linter.document import SHAPES, SVG, Element, href_of, name_of
from evicard.linter.errors import UnknownError
from evicard.linter.geometry.index import Budget
from evicard.linter.geometry.primitives import translated
from evicard.linter.scene.document_index import Survey
from evicard.linter.scene.model import Clip, Shape
from evicard.linter.scene.shapes import area_of, clip_to, outline_of
from evicard.linter.scene.state import Frame


def clips_of(name: str, frame: Frame, survey: Survey, budget: Budget) -> tuple[Clip, ...]:
    """What the `clip-path` and `mask` of the element with this name and frame leave of it."""
    clips: tuple[Clip, ...] = ()
    for kind, reference, read in ("clip-path", frame.style.clip_path, _clip), ("mask", frame.style.mask, _mask):
        if reference:
            if name in ("svg", "symbol"):
                raise UnknownError(f"{kind} on an <{name}>")
            try:
                clips += read(reference, frame, survey, budget)
            except UnknownError as error:
                raise UnknownError(f"{kind} ({error})") from None
    return clips


def _displayed(reference: str, name: str, survey: Survey, budget: Budget) -> Element:
    element = survey.linked(reference, name)
    budget.spend(survey.weight(element))
    if not all(survey.style_of(each).displayed for each in (element, *element.iterancestors())):
        raise UnknownError("it is not displayed")
    if "objectBoundingBox" in (element.get("clipPathUnits"), element.get("maskContentUnits")):
        raise UnknownError("its units are objectBoundingBox")
    return element


def _clip(reference: str, frame: Frame, survey: Survey, budget: Budget, *, nested: bool = False) -> tuple[Clip, ...]:
    element = _displayed(reference, "clipPath", survey, budget)
    style = survey.sure_style_of(element)
    if style.clip_path and (style.transform or nested):
        raise UnknownError("it is clipped itself")
    outer = _clip(style.clip_path, frame, survey, budget, nested=True) if style.clip_path else ()
    inside = Frame(frame.terms, style, frame.transformed(style), frame.viewport)
    parts = tuple(part for child in element for part in _clip_part(child, inside, survey))
    return *outer, Clip(f"the clip path {reference}", parts)


def _clip_part(element: Element, parent: Frame, survey: Survey, *, used: bool = False) -> Iterator[Shape]:
    name = name_of(element)
    if element.tag != SVG + name or name not in (*SHAPES, "use", "text"):
        return
    style = survey.sure_style_of(element)
    if name == "text" or style.clip_path or (used and name == "use"):
        raise UnknownError(f"<{name}> in a clip path")
    if not style.displayed or style.visibility != "visible":
        return
    frame = Frame(parent.terms, style, parent.transformed(style), parent.viewport)
    if name == "use":
        frame.matrix = translated(frame.matrix, frame.x(element.get("x", "0")), frame.y(element.get("y", "0")))
        if (target := survey.target(href_of(element))) is not None:
            yield from _clip_part(target, frame, survey, used=True)
    elif outline := outline_of(name, dict(element.items()), frame):
        if used and style.clip_rule != parent.style.clip_rule:
            raise UnknownError("clip-rule on a <use>")
        yield area_of(outline, frame, style.clip_rule)


def _mask(reference: str, frame: Frame, survey: Survey, budget: Budget) -> tuple[Clip, ...]:
    element = _displayed(reference, "mask", survey, budget)
    inside = Frame(frame.terms, survey.sure_style_of(element), frame.matrix, frame.viewport)
    name, given = f"the mask {reference}", dict(element.items())
    clip = Clip(name, tuple(part for child in element.iterchildren("*") for part in _mask_part(child, inside, survey)))
    if given.get("maskUnits") == "userSpaceOnUse":
        return clip, clip_to(frame.area({"x": "-10%", "y": "-10%", **given}, "120%"), frame, name)
    if given.keys() & {"x", "y", "width", "height"}:
        raise UnknownError("its region is relative")
    return (clip,)


def _mask_part(element: Element, parent: Frame, survey: Survey) -> Iterator[Shape]:
    name, style = name_of(element), survey.sure_style_of(element)
    plain = element.tag == SVG + name and name in SHAPES and not (style.is_linked or style.stroke)
    if not plain or not style.displayed or style.visibility != "visible" or style.opacity * style.fill_opacity < 1:
        raise UnknownError("it is more than opaque shapes")
    fill = style.colour_of(style.fill)
    if fill[3] < 1 or (fill != WHITE and parent.style.mask_type != "alpha"):
        raise UnknownError("it is not plain white")
    frame = Frame(parent.terms, style, parent.transformed(style), parent.viewport)
    if outline := outline_of(name, dict(element.items()), frame):
        yield area_of(outline, frame, style.fill_rule)
