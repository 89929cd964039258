"""An embedded PNG, such as a heat map, as the colours of its pixels. Any other `<image>` is in doubt."""

from base64 import b64decode
from functools import cached_property
from io import BytesIO
from math import ceil, floor

from PIL import Image
from PIL.PngImagePlugin import PngImageFile

from evicard.base.colour import luminance
from evicard.linter.css.colours import Colour, faded
from evicard.linter.document import XLINK_HREF, refusal
from evicard.linter.geometry.index import Budget
from evicard.linter.geometry.primitives import ANYWHERE, Matrix, Polygon, bounds, inverse, mapped, mapped_box, multiply
from evicard.linter.scene.model import Shape
from evicard.linter.scene.shapes import clip_to, in_doubt
from evicard.linter.scene.state import Frame, Given, fitted

PIXELS = 16_000_000
_PNG = "data:image/png;base64,"
_RECOLOURING = {"icc_profile", "gamma", "chromaticity", "exif"}
_UNREAD = "the content of an <image>"
_UNDECODABLE = (OSError, ValueError, SyntaxError, Image.DecompressionBombError)


class Pixels:
    def __init__(self, image: Image.Image, to_pixels: Matrix, frame: Frame, budget: Budget) -> None:
        self._image, self._to_pixels, self._alpha, self._budget = image, to_pixels, frame.alpha, budget
        # Smoothing mixes a pixel into half of each neighbour.
        self._margin = 0 if frame.style.image_rendering == "pixelated" else 0.5

    @cached_property
    def _decoded(self) -> Image.Image:
        self._budget.spend(self._image.width * self._image.height // 200)
        try:
            return self._image.convert("RGBA")
        except _UNDECODABLE:
            raise refusal("an embedded PNG is damaged", fix="export the figure again") from None

    def colours(self, quad: Polygon) -> tuple[Colour, ...]:
        """Of pixels that are nearly alike in lightness and opacity, the darkest and the lightest."""
        left, top, right, bottom = bounds(mapped(self._to_pixels, quad))
        (x0, x1), (y0, y1) = self._span(left, right, self._image.width), self._span(top, bottom, self._image.height)
        counts = self._decoded.crop((x0, y0, x1, y1)).getcolors(PIXELS) or []
        self._budget.spend(len(counts) + (x1 - x0) * (y1 - y0) // 200)
        alike: dict[tuple[int, int], list[Colour]] = {}
        for _, (r, g, b, a) in counts:  # type: ignore[misc]
            colour = r / 255, g / 255, b / 255, a / 255
            alike.setdefault((round(16 * luminance(colour) ** 0.4), a // 16), []).append(colour)
        return tuple({faded(pick(each, key=luminance), self._alpha) for each in alike.values() for pick in (min, max)})

    def _span(self, low: float, high: float, size: int) -> tuple[int, int]:
        first = min(max(floor(low - self._margin), 0), size - 1)
        return first, min(max(ceil(high + self._margin), first + 1), size)


def picture(given: Given, frame: Frame, budget: Budget) -> Shape:
    style = frame.style
    if style.css_geometry or style.overflow or not {"width", "height"} <= given.keys():
        return in_doubt(frame, _UNREAD, ANYWHERE)
    area = frame.area(given)
    image = None if style.paint_doubt else _opened(given.get("href", given.get(XLINK_HREF, "")).strip())
    if image is not None:
        fit, _ = fitted({**given, "viewBox": f"0 0 {image.width} {image.height}"}, area)
        matrix = multiply(frame.matrix, fit)
        if to_pixels := inverse(matrix):
            extent = mapped_box(fit, (0, 0, image.width, image.height))
            clips = (*frame.clips, clip_to(area, frame, "the picture"), clip_to(extent, frame, "the picture"))
            paint = Pixels(image, to_pixels, frame, budget)
            return Shape(mapped_box(frame.matrix, area), paint, inner=ANYWHERE, clips=clips, layers=frame.layers)
    return in_doubt(frame, _UNREAD, mapped_box(frame.matrix, area))


def _opened(address: str) -> Image.Image | None:
    """Only a still PNG that a browser shows with the very values in it. Its pixels are not decoded yet."""
    if not address.startswith(_PNG):
        return None
    try:
        image = PngImageFile(BytesIO(b64decode("".join(address[len(_PNG) :].split()), validate=True)))
    except _UNDECODABLE:
        return None
    plain = image.mode in ("RGB", "RGBA", "P", "L", "LA") and _RECOLOURING.isdisjoint(image.info)
    return image if plain and not image.is_animated and image.width * image.height <= PIXELS else None
