"""The drawings that the page shows of a card, which of them suits which screen, and where each value stands."""

from collections.abc import Callable, Container
from typing import NamedTuple
from urllib.parse import quote

from evicard.base.outputs import Variant, svg_path
from evicard.linter.document import SVG, Element, parse
from evicard.site.page.cards import PageCard

FOLDER = "index.files"
"""Where the page keeps the files that are only its own."""
_SMALLEST_TARGET = 24
"""The least width in px of the area that selects a value."""
# On a phone it matters more that a card can be read than that it is dark.
_CHOICES = {
    "wide-light": (Variant.LIGHT,),
    "wide-dark": (Variant.DARK, Variant.LIGHT),
    "narrow-light": (Variant.NARROW, Variant.LIGHT),
    "narrow-dark": (Variant.NARROW_DARK, Variant.NARROW, Variant.DARK, Variant.LIGHT),
}


class Box(NamedTuple):
    """The area that selects one line of text, in the coordinates that its `transform` gives."""

    x: float
    y: float
    width: float
    height: float
    transform: str


class Drawing(NamedTuple):
    variant: Variant
    address: str
    width: str
    height: str
    boxes: dict[int, list[Box]]
    """By the value's index in the evidence file."""
    screens: list[str]
    """Those on which it is the best drawing that the card has."""


class Drawings:
    """Gives the drawings that a build writes, as the preview shows them."""

    def of(self, card: PageCard) -> list[Drawing]:
        contents = self._contents(card)
        return [
            _drawing(variant, self._address(card, variant, content), content, len(card.claims), contents)
            for variant, content in contents.items()
        ]

    def _contents(self, card: PageCard) -> dict[Variant, bytes]:
        return {variant: card.files[svg_path(card.summary.name, variant)] for variant in card.summary.variants}

    def _address(self, card: PageCard, variant: Variant, content: bytes) -> str:
        return card.address(svg_path(card.summary.name, variant))


class ExportedDrawings(Drawings):
    """Adds the variants that the project does not build, and stores every drawing under its evidence file's digest.

    That is a folder and not a query, so a cache can neither give a new page an old card, nor an old page a new one.
    """

    def __init__(self, put: Callable[[str, bytes], None], draw: Callable[[PageCard, Variant], bytes | None]) -> None:
        """`draw` returns None for a variant that cannot be drawn, or would break the font contract."""
        self._put, self._draw = put, draw
        self._stored: set[str] = set()

    def _contents(self, card: PageCard) -> dict[Variant, bytes]:
        built = super()._contents(card)
        drawn = {variant: built.get(variant) or self._draw(card, variant) for variant in Variant} if built else {}
        return {variant: content for variant, content in drawn.items() if content}

    def _address(self, card: PageCard, variant: Variant, content: bytes) -> str:
        leaf = svg_path(card.summary.name, variant).rpartition("/")[2]
        name = f"{FOLDER}/{card.summary.digest}/{leaf}"
        if name not in self._stored:
            self._stored.add(name)
            self._put(name, content)
        return quote(name)


def _drawing(variant: Variant, address: str, content: bytes, values: int, available: Container[Variant]) -> Drawing:
    root = parse(content)
    boxes: dict[int, list[Box]] = {}
    for text in root.iter(SVG + "text"):
        if (index := text.get("data-value", "")).isdecimal() and int(index) < values:
            boxes.setdefault(int(index), []).append(_box(text))
    best = {screen: next(one for one in choices if one in available) for screen, choices in _CHOICES.items()}
    screens = [screen for screen, chosen in best.items() if chosen == variant]
    return Drawing(variant, address, root.get("width", ""), root.get("height", ""), boxes, screens)


def _box(text: Element) -> Box:
    x, y, size, length = (float(text.get(key, 0)) for key in ("x", "y", "font-size", "textLength"))
    # A short value gets a wider margin, so that it is still easy to tap.
    margin = max(3, (_SMALLEST_TARGET - length) / 2)
    height = size + 6
    # `y` is the baseline, and the middle of a digit is about 0.35 em above it.
    top = y - 0.35 * size - height / 2
    outermost_first = reversed(list(text.iterancestors()))
    transform = " ".join(filter(None, [group.get("transform") for group in outermost_first]))
    return Box(round(x - margin, 1), round(top, 1), length + 2 * margin, height, transform)
