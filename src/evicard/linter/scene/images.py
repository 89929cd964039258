"""Reads an embedded PNG, such as a heat map, as the colours of its pixels. Any other `<image>` is unsupported."""

from base64 import b64decode
from functools import cached_property
from io import BytesIO
from math import ceil, floor

from PIL import Image
from PIL.PngImagePlugin import PngImageFile

from evicard.base.colour import luminance
from evicard.linter.css.colours import Colour, faded
from evicard.linter.document import XLINK_HREF, refusal
from evicard.linter.geometry.index import WorkBudget
from evicard.linter.geometry.primitives import (
    INFINITE_BOX,
    Matrix,
    Polygon,
    bounds,
    inverse,
    mapped,
    mapped_box,
    multiply,
)
from evicard.linter.scene.model import Shape
from evicard.linter.scene.shapes import clip_to, unknown_shape
from evicard.linter.scene.state import Attributes, GraphicsState, fit_view_box

MAX_PIXELS = 16_000_000
_PNG = "data:image/png;base64,"
_COLOUR_CHANGING_CHUNKS = {"icc_profile", "gamma", "chromaticity", "exif"}
_IMAGE_CONTENT = "the content of an <image>"
_UNDECODABLE = (OSError, ValueError, SyntaxError, Image.DecompressionBombError)


class Pixels:
    """The paint of an image. It is decoded only if a text comes near it."""

    def __init__(self, image: Image.Image, to_pixels: Matrix, state: GraphicsState, budget: WorkBudget) -> None:
        self._image, self._to_pixels, self._alpha, self._budget = image, to_pixels, state.alpha, budget
        # Smoothing mixes a pixel into half of each neighbour.
        self._margin = 0 if state.style.image_rendering == "pixelated" else 0.5

    @cached_property
    def _decoded(self) -> Image.Image:
        self._budget.spend(self._image.width * self._image.height // 200)
        try:
            return self._image.convert("RGBA")
        except _UNDECODABLE:
            raise refusal("an embedded PNG is damaged", fix="export the figure again") from None

    def colours(self, quad: Polygon) -> tuple[Colour, ...]:
        """The colours under `quad`. Of those that are nearly alike, only the darkest and the lightest are kept."""
        left, top, right, bottom = bounds(mapped(self._to_pixels, quad))
        x0, x1 = self._span(left, right, self._image.width)
        y0, y1 = self._span(top, bottom, self._image.height)
        counts = self._decoded.crop((x0, y0, x1, y1)).getcolors(MAX_PIXELS) or []
        self._budget.spend(len(counts) + (x1 - x0) * (y1 - y0) // 200)
        alike: dict[tuple[int, int], list[Colour]] = {}
        for _, (r, g, b, a) in counts:  # type: ignore[misc]
            colour = r / 255, g / 255, b / 255, a / 255
            lightness = round(16 * luminance(colour) ** 0.4)
            alike.setdefault((lightness, a // 16), []).append(colour)
        extremes = set()
        for group in alike.values():
            extremes.add(faded(min(group, key=luminance), self._alpha))
            extremes.add(faded(max(group, key=luminance), self._alpha))
        return tuple(extremes)

    def _span(self, low: float, high: float, size: int) -> tuple[int, int]:
        """The range of pixels that affect `low` to `high` on one axis: at least one, and all inside the image."""
        first = min(max(floor(low - self._margin), 0), size - 1)
        return first, min(max(ceil(high + self._margin), first + 1), size)


def image_shape(attributes: Attributes, state: GraphicsState, budget: WorkBudget) -> Shape:
    style = state.style
    if style.css_geometry or style.overflow or not {"width", "height"} <= attributes.keys():
        return unknown_shape(state, _IMAGE_CONTENT, INFINITE_BOX)
    area = state.area(attributes)
    address = attributes.get("href", attributes.get(XLINK_HREF, "")).strip()
    image = None if style.unsupported_paint else _open_png(address)
    if image is not None:
        # An image is fitted into its area as if its pixels were a viewBox.
        fit, _ = fit_view_box({**attributes, "viewBox": f"0 0 {image.width} {image.height}"}, area)
        matrix = multiply(state.matrix, fit)
        if to_pixels := inverse(matrix):
            extent = mapped_box(fit, (0, 0, image.width, image.height))
            clips = (*state.clips, clip_to(area, state, "the picture"), clip_to(extent, state, "the picture"))
            paint = Pixels(image, to_pixels, state, budget)
            return Shape(mapped_box(state.matrix, area), paint, inner=INFINITE_BOX, clips=clips, layers=state.layers)
    return unknown_shape(state, _IMAGE_CONTENT, mapped_box(state.matrix, area))


def _open_png(address: str) -> Image.Image | None:
    """Opens a data URL without decoding it. Returns None unless it is a still PNG with no colour correction."""
    if not address.startswith(_PNG):
        return None
    try:
        encoded = "".join(address.removeprefix(_PNG).split())
        image = PngImageFile(BytesIO(b64decode(encoded, validate=True)))
    except _UNDECODABLE:
        return None
    plain = image.mode in ("RGB", "RGBA", "P", "L", "LA") and _COLOUR_CHANGING_CHUNKS.isdisjoint(image.info)
    if not plain or image.is_animated or image.width * image.height > MAX_PIXELS:
        return None
    return image
