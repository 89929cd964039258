"""A start tag of a template's output, checked, with all that it inherits. Cards repeat tags, so each is read once."""

from functools import cached_property, lru_cache

from lxml import etree

from evicard.base.findings import excerpt
from evicard.base.text import escape
from evicard.render.canvas import BODY_SIZE
from evicard.render.custom import subset
from evicard.render.custom.subset import FONT_KEYS, POSITION_KEYS, Attributes, length, not_allowed
from evicard.render.markup import font_attributes

_BASELINES = {"middle": 0.26, "central": 0.36, "hanging": 0.76, "text-before-edge": 0.95, "auto": 0, "alphabetic": 0}
"""How far under its `y` a text's baseline lies, in em."""
_ANCHORS = {"middle": 0.5, "end": 1}
"""The share of a line's width that lies before its `x`."""
_BOLD_WEIGHTS = ("bold", "bolder", "600", "700", "800", "900")
_PARSER = etree.XMLParser(remove_comments=True, remove_pis=True)

END_OF_GROUP = "</g>\n"


class Tag:
    """Each property raises if its attributes are wrong, so a value that nothing uses is not refused."""

    def __init__(self, name: str, attributes: Attributes, parent: "Tag | None") -> None:
        self.name, self._attributes = name, attributes
        # Font and data attributes are handed down to the text that they apply to, and `fill` is both.
        self._kept = {key: value for key, value in attributes.items() if not _applies_to_text_only(key)}
        handed_down = {key: value for key, value in attributes.items() if key not in self._kept or key == "fill"}
        self.style: Attributes = parent.style | handed_down if parent else handed_down
        self.offset_y: float = (parent.offset_y if parent else 0) + subset.translation_y(attributes)
        """The sum of the translations around it, with its own."""
        self.anchor = _ANCHORS.get(self.style.get("text-anchor", ""), 0)

    @cached_property
    def markup(self) -> str:
        """A shape, the start of a group, or the start of the group that stands for a `<text>`."""
        if self.name == "text":
            # A transform or opacity must reach the outlines too, so it moves to a group. A stroke would blur them.
            group = {key: value for key, value in self._kept.items() if key not in POSITION_KEYS and key != "fill"}
            return f"<g{_attribute_markup(group | {'stroke': 'none'})}>\n"
        return f"<{self.name}{_attribute_markup(self._kept)}{'>' if self.name == 'g' else '/>'}\n"

    @cached_property
    def bottom(self) -> float:
        """How far down a shape reaches in its block."""
        return self.offset_y + subset.bottom_of(self.name, self._attributes)

    @cached_property
    def position(self) -> dict[str, float]:
        """Those of `x`, `y`, `dx` and `dy` that a text or a span gives."""
        return {key: length(value) for key, value in self._attributes.items() if key in POSITION_KEYS}

    @cached_property
    def start(self) -> tuple[float, float]:
        """Where a text's first line is anchored."""
        position = self.position
        return position.get("x", 0.0) + position.get("dx", 0), position.get("y", 0.0) + position.get("dy", 0)

    @cached_property
    def size(self) -> float:
        return length(self.style["font-size"])

    @cached_property
    def baseline_shift(self) -> float:
        baseline = self.style.get("dominant-baseline", "auto")
        if baseline not in _BASELINES:
            raise not_allowed(f"dominant-baseline={excerpt(baseline)}")
        return _BASELINES[baseline] * self.size

    @cached_property
    def face(self) -> tuple[bool, bool, bool]:
        """Whether the style asks for bold, for the monospaced font, and for tabular digits."""
        bold = self.style.get("font-weight", "") in _BOLD_WEIGHTS
        mono = "mono" in self.style.get("font-family", "").lower()
        tabular = "tabular" in self.style.get("font-variant", "")
        return bold, mono, tabular

    @cached_property
    def font_attributes(self) -> str:
        return font_attributes(self.size, self.style["fill"], *self.face)


@lru_cache(maxsize=8)
def block_tag(text_colour: str) -> Tag:
    """What the outermost elements of a block inherit from."""
    return Tag("g", {"font-size": str(BODY_SIZE), "fill": text_colour}, None)


def parse(svg: str) -> etree._Element:
    return etree.fromstring(svg.encode(), _PARSER)


def tag_of(element: etree._Element, parent: Tag) -> Tag:
    """Raises if the element, or one of its attributes, may not stand in `parent`."""
    return _known_tag(parent, str(element.tag), *element.items())


def read_tag(parent: Tag, qualified_name: str, *pairs: tuple[str, str]) -> Tag:
    name = qualified_name.rpartition("}")[2]
    if parent.name in ("text", "tspan"):
        if name != "tspan":
            raise not_allowed(f"<{name}> in a <text>")
    elif parent.name != "g":
        raise not_allowed(f"<{name}> in a <{parent.name}>")
    elif name not in subset.SHAPES and name != "text":
        raise not_allowed(f"<{name}>")
    attributes = dict(pairs)
    subset.check_attributes(attributes)
    if name == "tspan":
        for key in attributes:
            if not (_applies_to_text_only(key) or key in POSITION_KEYS or key == "fill"):
                raise not_allowed(f"{key} on a <tspan>")
    return Tag(name, attributes, parent)


_known_tag = lru_cache(maxsize=2048)(read_tag)


def _applies_to_text_only(key: str) -> bool:
    return key in FONT_KEYS or key.startswith("data-")


def _attribute_markup(attributes: Attributes) -> str:
    return "".join([f' {key}="{escape(value)}"' for key, value in attributes.items()])
