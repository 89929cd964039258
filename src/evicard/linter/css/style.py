"""A computed style: everything about an element that the rules need, and what about it was not understood."""

from typing import TypeAlias

from msgspec import Struct

from evicard.linter.css import units
from evicard.linter.css.colours import BLACK, CLEAR, Colour
from evicard.linter.errors import UnknownError
from evicard.linter.geometry.primitives import Matrix

PaintValue: TypeAlias = Colour | str | None
"""A colour, `currentcolor`, the target of a `url()`, or None for no paint."""
Declaration: TypeAlias = tuple[str, str, bool]
"""A property, its value, and whether it is important."""
DOUBT = "?"
"""Before a property, or alone for any: the value names something not understood that may set it."""


class Style(Struct, eq=False):
    """Styles are shared between elements and files, compared by identity, and never changed once computed."""

    dark: bool = False
    """Whether the reader prefers a dark scheme."""
    keyframes_move: bool = False
    """Whether any `@keyframes` of the file changes more than colour and opacity."""
    variables: dict[str, str] = {}
    schemes: str = "normal"
    material: bool = False

    size: float = 16
    size_keyword: str = "medium"
    """The keyword that gave the size, `relative` for a multiple of one, or nothing for an absolute size."""
    root_size: float | None = None
    family: str = ""
    weight: float = 400
    italic: bool = False
    tabular: bool = False
    small_caps: bool = False
    anchor: str = "start"
    direction: str = "ltr"
    letter_spacing: float = 0
    word_spacing: float = 0
    keeps_spaces: bool = False
    case: str = "none"
    baseline: str = "auto"

    visibility: str = "visible"
    color: Colour | None = None
    fill: PaintValue = BLACK
    fill_opacity: float = 1
    fill_rule: str = "nonzero"
    clip_rule: str = "nonzero"
    stroke: PaintValue = None
    stroke_opacity: float = 1
    stroke_width: float = 1
    cap: str = "butt"
    join: str = "miter"
    miter_limit: float = 4
    dashed: bool = False
    image_rendering: str = "auto"
    stroke_first: bool = False
    marker_start: str | None = None
    marker_mid: str | None = None
    marker_end: str | None = None

    displayed: bool = True
    opacity: float = 1
    transform: Matrix | None = None
    origin: str = "0 0"
    transform_box: str = "view-box"
    clip_path: str | None = None
    mask: str | None = None
    mask_type: str = "luminance"
    filter: str | None = None
    overflow: str | None = None
    alignment: str = "auto"
    shift: float = 0
    vector_effect: str = "none"
    background: str | None = None
    background_image: str = "none"
    stop_color: PaintValue = BLACK
    stop_opacity: float = 1
    flood_color: PaintValue = BLACK
    flood_opacity: float = 1
    css_geometry: tuple[tuple[str, str], ...] = ()
    css_box: str | None = None
    """An offset, margin, border, padding or box shadow, which only the root has."""
    external: tuple[str, ...] = ()

    glyph_doubt: str | None = None
    """Names what may change the glyphs of text below here, or turn them, while they stay near their place."""
    text_doubt: str | None = None
    """Names what may change the size, place or look of text below here. Shapes are unaffected."""
    paint_doubt: str | None = None
    """Names what may change how things below here look, though not where they are."""
    doubt: str | None = None
    """Names what may change anything below here."""

    @property
    def is_dark(self) -> bool:
        """Whether `color-scheme` lets the dark half of `light-dark()` apply."""
        return "dark" in self.schemes and (self.dark or "light" not in self.schemes)

    @property
    def has_markers(self) -> bool:
        return bool(self.marker_start or self.marker_mid or self.marker_end)

    @property
    def is_linked(self) -> bool:
        """Whether the style points at other elements, so that what it draws depends on the file."""
        paints = isinstance(self.fill, str) or isinstance(self.stroke, str)
        return bool(paints or self.has_markers or self.clip_path or self.mask or self.filter or self.external)

    def length(self, text: str, whole: float | None = None) -> float:
        if self.text_doubt and "em" in text.lower():
            raise UnknownError(self.text_doubt)
        return units.length(text, self.size, self.root_size or self.size, whole)

    def colour_of(self, paint: PaintValue) -> Colour:
        """A paint that is not a reference."""
        if paint == "currentcolor":
            return self.color or ((1, 1, 1, 1) if self.is_dark else BLACK)
        if isinstance(paint, str):
            raise UnknownError(f"the paint {paint}")
        return paint or CLEAR


INITIAL = Style()
NOT_INHERITED = (
    *("displayed", "opacity", "transform", "origin", "transform_box", "clip_path", "filter", "overflow", "alignment"),
    *("shift", "vector_effect", "background", "stop_color", "stop_opacity", "flood_color", "flood_opacity"),
    *("css_geometry", "css_box", "external", "background_image", "mask", "mask_type"),
)
