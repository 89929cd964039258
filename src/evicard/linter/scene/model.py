"""What a file paints, in paint order and in shown pixels. The rules read only this."""

from typing import NamedTuple, Protocol, TypeAlias

from msgspec import Struct

from evicard.base.findings import excerpt
from evicard.linter.css.colours import Colour
from evicard.linter.document import Element, name_of
from evicard.linter.geometry.index import Budget
from evicard.linter.geometry.primitives import NOWHERE, Box, Polygon, bounds, box_holds, boxes_meet, corners
from evicard.linter.geometry.regions import FULL, OUT, PART, Region


class Paint(Protocol):
    def colours(self, quad: Polygon) -> tuple[Colour, ...]:
        """The colours that it may have in an area."""


class Flat(Struct, frozen=True):
    possible: tuple[Colour, ...]

    def colours(self, quad: Polygon) -> tuple[Colour, ...]:
        return self.possible


class Layer(Struct, eq=False):
    """One translucent group: its content is composited first, and then faded as a whole."""

    opacity: float


class Clip(Struct, frozen=True):
    name: str
    parts: "tuple[Shape, ...]"

    def share(self, quad: Polygon, budget: Budget) -> int:
        return max((part.share(quad, budget) for part in self.parts), default=OUT)


class Shape(Struct, frozen=True, gc=False):
    """One fill or one stroke."""

    box: Box
    paint: Paint = Flat(())
    region: Region | None = None
    """Without one, the shape may paint anywhere in its box."""
    inner: Box = NOWHERE
    """A box that is wholly painted or, if the shape is hollow, wholly left alone."""
    hollow: bool = False
    luminance: float = 0
    """Not zero only for one opaque colour that is neither clipped nor faded nor in doubt."""
    clips: tuple[Clip, ...] = ()
    layers: tuple[Layer, ...] = ()
    doubt: str | None = None

    def share(self, quad: Polygon, budget: Budget) -> int:
        budget.spend(1)
        box = bounds(quad)
        if not boxes_meet(self.box, box):
            return OUT
        if box_holds(self.inner, box):
            share = OUT if self.hollow else FULL
        else:
            share = self.region.share(quad, budget) if self.region else PART
        for clip in self.clips:
            share = share and min(share, clip.share(quad, budget))
        return share


class Text(Struct, frozen=True, gc=False):
    """A run of text in one style. One that is hidden or in doubt is nowhere, so it meets nothing."""

    content: str
    least: float | None
    """The size that the contract asks of it, or None if it is not judged."""
    size: float | None = None
    """As shown."""
    font_size: float = 0
    """As written, in the user units around it."""
    box: Box = NOWHERE
    luminance: float = 0
    """As for a shape."""
    inks: tuple[Paint, ...] = ()
    clips: tuple[Clip, ...] = ()
    layers: tuple[Layer, ...] = ()
    turned: Polygon | None = None
    """Its corners, where they are not those of the box."""
    block: object = None
    """Shared by the runs of one `<text>`, which are all drawn in the same font, whichever that is."""
    cores: tuple[Polygon, ...] = ()
    """Its corners in the narrowest and in the widest font, for comparing runs of one block."""
    squeezed: bool = False
    crowded: bool = False
    drowned: bool = False
    """Its own stroke fills its counters."""
    hidden: str | None = None
    doubt: str | None = None

    @property
    def quad(self) -> Polygon:
        return self.turned or corners(self.box)


class Fault(NamedTuple):
    """What a rule yields. Without a fix of its own, the rule's remedy is given."""

    element: Element
    message: str
    fix: str | None = None
    box: Box = NOWHERE


class Trouble(Struct):
    """Why a text cannot be told from the shapes about it."""

    rule: str
    text: int
    shape: int | None
    ratio: float = 1
    ink: Colour = (0, 0, 0, 1)
    paper: Colour = (0, 0, 0, 1)
    page: Colour | None = None
    """The page's colour, where it shows through."""
    doubt: str | None = None


Named: TypeAlias = list[tuple[Element, str]]


class Scene(Struct):
    """Texts and shapes are shared between files, so their elements are listed beside them."""

    canvas: Box
    contrast: float
    pages: tuple[Colour, ...]
    exact: bool
    """Whether the fonts are known."""
    budget: Budget
    texts: list[Text] = []
    text_elements: list[Element] = []
    depths: list[int] = []
    """For each text, how many shapes are painted before it."""
    shapes: list[Shape] = []
    shape_elements: list[Element] = []
    troubles: list[Trouble] = []
    external: Named = []
    doubts: Named = []
    """Whole sentences on what is not understood and belongs to no single text."""

    def add_text(self, element: Element, text: Text) -> None:
        self.texts.append(text)
        self.text_elements.append(element)
        self.depths.append(len(self.shapes))

    def add_shape(self, element: Element, shape: Shape) -> None:
        self.shapes.append(shape)
        self.shape_elements.append(element)

    def shape_name(self, number: int) -> str:
        element = self.shape_elements[number]
        return f"the <{name_of(element)}> on line {element.sourceline}"

    def fault(self, number: int, message: str, fix: str | None = None) -> Fault:
        """A fault of the text with this number. The message follows the quoted text."""
        text = self.texts[number]
        return Fault(self.text_elements[number], f"{excerpt(text.content)} {message}", fix, text.box)
