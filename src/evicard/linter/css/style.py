"""An element's computed style: the properties that the rules need, and the unsupported features that affect it."""

from typing import TypeAlias

from msgspec import Struct

from evicard.linter.css import units
from evicard.linter.css.colours import BLACK, CLEAR, WHITE, Colour
from evicard.linter.errors import UnsupportedError
from evicard.linter.geometry.primitives import Matrix

PaintValue: TypeAlias = Colour | str | None
"""A colour, `currentcolor`, the target of a `url()`, or None for no paint."""
Declaration: TypeAlias = tuple[str, str, bool]
"""A property, its value, and whether it is important."""
UNSUPPORTED = "?"
"""The name of a pseudo-declaration, whose value names an unsupported feature.

`?fill` says that the feature may set `fill`, and `?` alone that it may set any property.
"""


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
    """The keyword that gave the size, `relative` for a multiple of such a size, or empty for an absolute size."""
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
    preserves_spaces: bool = False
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

    # The fields from here to `external` are not inherited: see `NOT_INHERITED`.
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
    """Geometry such as `x` or `width` that is set in CSS, where it overrides the attribute."""
    css_box: str | None = None
    """A declared offset, margin, border, padding or box shadow. These have an effect only on the root."""
    external: tuple[str, ...] = ()
    """The addresses of other files that the element's properties load."""

    # Each of these names an unsupported feature on the element or an ancestor. They differ in how much it can affect.
    unsupported_glyphs: str | None = None
    """It may change or rotate glyphs, but they stay near their place."""
    unsupported_text: str | None = None
    """It may change the size, place or look of text. Shapes are unaffected."""
    unsupported_paint: str | None = None
    """It may change how things look, but not where they are."""
    unsupported: str | None = None
    """It may change anything."""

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
        """Converts a length to user units. `whole` is what 100% stands for, where percentages are allowed."""
        # The unsupported feature may change the font size, and with it the em.
        if self.unsupported_text and "em" in text.lower():
            raise UnsupportedError(self.unsupported_text)
        return units.length(text, self.size, self.root_size or self.size, whole)

    def colour_of(self, paint: PaintValue) -> Colour:
        """Resolves a paint to one colour. Raises `UnsupportedError` for a gradient or a pattern."""
        if paint == "currentcolor":
            default = WHITE if self.is_dark else BLACK
            return self.color or default
        if isinstance(paint, str):
            raise UnsupportedError(f"the paint {paint}")
        return paint or CLEAR


INITIAL = Style()
NOT_INHERITED = (
    "displayed",
    "opacity",
    "transform",
    "origin",
    "transform_box",
    "clip_path",
    "mask",
    "mask_type",
    "filter",
    "overflow",
    "alignment",
    "shift",
    "vector_effect",
    "background",
    "background_image",
    "stop_color",
    "stop_opacity",
    "flood_color",
    "flood_opacity",
    "css_geometry",
    "css_box",
    "external",
)
