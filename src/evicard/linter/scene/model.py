"""The scene: what a file paints, in paint order and in shown pixels. The rules read nothing else."""

from typing import NamedTuple, Protocol, TypeAlias

from msgspec import Struct

from evicard.base.findings import excerpt
from evicard.linter.css.colours import Colour
from evicard.linter.document import Element, tag_name
from evicard.linter.geometry.index import WorkBudget
from evicard.linter.geometry.primitives import EMPTY_BOX, Box, Polygon, bounds, box_contains, boxes_intersect, corners
from evicard.linter.geometry.regions import INSIDE, OUTSIDE, PARTIAL, Region


class Paint(Protocol):
    def colours(self, quad: Polygon) -> tuple[Colour, ...]:
        """Returns every colour that the paint may have inside `quad`."""


class FlatPaint(Struct, frozen=True):
    """A paint that does not depend on the place: one colour, or several of which any may be anywhere."""

    possible: tuple[Colour, ...]

    def colours(self, quad: Polygon) -> tuple[Colour, ...]:
        return self.possible


class Layer(Struct, eq=False):
    """One translucent group: its content is composited first, and then faded as a whole."""

    opacity: float


class Clip(Struct, frozen=True):
    """The union of `parts`, outside which nothing is painted. `name` is what a finding calls it."""

    name: str
    parts: "tuple[Shape, ...]"

    def coverage(self, quad: Polygon, budget: WorkBudget) -> int:
        return max((part.coverage(quad, budget) for part in self.parts), default=OUTSIDE)


class Shape(Struct, frozen=True, gc=False):
    """One fill or one stroke."""

    box: Box
    paint: Paint = FlatPaint(())
    region: Region | None = None
    """The exact area that is painted. If it is None, the shape may paint anywhere in its box."""
    inner: Box = EMPTY_BOX
    """A box that is known to be wholly painted, or wholly unpainted if `hollow`. It saves tracing the region."""
    hollow: bool = False
    """True for a stroke, which goes around `inner` and does not fill it."""
    luminance: float = 0
    """Set only if the shape is one opaque colour, neither clipped nor faded nor unsupported. Otherwise zero."""
    clips: tuple[Clip, ...] = ()
    layers: tuple[Layer, ...] = ()
    unsupported: str | None = None
    """The feature that makes its look unknown."""

    def coverage(self, quad: Polygon, budget: WorkBudget) -> int:
        """Whether a convex area is `OUTSIDE` what the shape paints, `INSIDE` it or `PARTIAL`, after clipping."""
        budget.spend(1)
        box = bounds(quad)
        if not boxes_intersect(self.box, box):
            return OUTSIDE
        if box_contains(self.inner, box):
            coverage = OUTSIDE if self.hollow else INSIDE
        else:
            coverage = self.region.coverage(quad, budget) if self.region else PARTIAL
        for clip in self.clips:
            if coverage == OUTSIDE:
                break
            coverage = min(coverage, clip.coverage(quad, budget))
        return coverage


class Text(Struct, frozen=True, gc=False):
    """A run of text in one style. If it is hidden or unsupported its box is empty, so it intersects nothing."""

    content: str
    min_size: float | None
    """The size that the contract asks of it, or None if it is not judged."""
    size: float | None = None
    """The font size in shown pixels, or None if that is not known."""
    font_size: float = 0
    """The font size in user units, as the author would write it."""
    box: Box = EMPTY_BOX
    luminance: float = 0
    """Set only if the text is one opaque colour. Otherwise zero."""
    paints: tuple[Paint, ...] = ()
    """The fill and the stroke that colour its glyphs."""
    clips: tuple[Clip, ...] = ()
    layers: tuple[Layer, ...] = ()
    rotated_corners: Polygon | None = None
    """Its corners if it is rotated or skewed, in which case `box` is only their bounding box."""
    block: object = None
    """An identity shared by the runs of one `<text>`. A reader sees them all in the same font, whichever that is."""
    glyph_quads: tuple[Polygon, ...] = ()
    """Its corners in the narrowest and in the widest font, for comparing runs of one block."""
    squeezed: bool = False
    """Whether `textLength` narrows its glyphs."""
    crowded: bool = False
    """Whether its spacing is so tight that its glyphs collide."""
    flooded: bool = False
    """Whether its own stroke is thick enough to fill the holes in its glyphs."""
    hidden: str | None = None
    """Why it paints nothing."""
    unsupported: str | None = None
    """The feature that keeps it from being judged."""

    @property
    def quad(self) -> Polygon:
        return self.rotated_corners or corners(self.box)


class Fault(NamedTuple):
    """What a rule finds. If `fix` is None, the finding gets the rule's general remedy."""

    element: Element
    message: str
    fix: str | None = None
    box: Box = EMPTY_BOX


class VisibilityProblem(Struct):
    """A text that may not stand out from the shapes behind or over it. `text` and `shape` index the scene."""

    rule: str
    text: int
    shape: int | None
    ratio: float = 1
    foreground: Colour = (0, 0, 0, 1)
    background: Colour = (0, 0, 0, 1)
    page: Colour | None = None
    """The page's colour, where it shows through."""
    unsupported: str | None = None


ElementNotes: TypeAlias = list[tuple[Element, str]]
"""Elements, each with an address or a message that belongs to it."""


class Scene(Struct):
    """All that one file paints.

    `Text` and `Shape` objects are cached and shared between files, so they cannot refer to their elements. Those are
    kept in parallel lists.
    """

    canvas: Box
    contrast: float
    """The contrast ratio that the contract requires."""
    pages: tuple[Colour, ...]
    """The page colours that may show through a transparent figure."""
    known_fonts: bool
    """True for a card, whose text is measured exactly. The text of other files is estimated."""
    budget: WorkBudget
    texts: list[Text] = []
    text_elements: list[Element] = []
    shapes_below: list[int] = []
    """For each text, how many shapes are painted before it."""
    shapes: list[Shape] = []
    shape_elements: list[Element] = []
    problems: list[VisibilityProblem] = []
    external: ElementNotes = []
    """The addresses of other files that this one loads."""
    unverifiable: ElementNotes = []
    """Complete messages about unsupported features that belong to no single text."""

    def add_text(self, element: Element, text: Text) -> None:
        self.texts.append(text)
        self.text_elements.append(element)
        self.shapes_below.append(len(self.shapes))

    def add_shape(self, element: Element, shape: Shape) -> None:
        self.shapes.append(shape)
        self.shape_elements.append(element)

    def shape_name(self, number: int) -> str:
        element = self.shape_elements[number]
        return f"the <{tag_name(element)}> on line {element.sourceline}"

    def fault(self, number: int, message: str, fix: str | None = None) -> Fault:
        """A fault of the text with this number. The message follows the quoted text."""
        text = self.texts[number]
        return Fault(self.text_elements[number], f"{excerpt(text.content)} {message}", fix, text.box)
