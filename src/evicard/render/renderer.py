"""A card to typeset SVG: a header, a stack of blocks and the footer, with real `<text>`. Height follows content."""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache, partial
from math import ceil
from typing import TYPE_CHECKING, Any, Final

from jinja2 import BytecodeCache
from msgspec import Struct

from evicard.base.outputs import Variant
from evicard.base.text import escape
from evicard.definitions import settings
from evicard.evidence.card import Block, Card
from evicard.evidence.statement import Subject
from evicard.render import frame
from evicard.render.canvas import Canvas
from evicard.render.environment import SUFFIX, TrustedEnvironment
from evicard.render.helpers import helpers
from evicard.render.layout import grid
from evicard.render.theme import theme_of
from evicard.typeset.shaping import SANS, Fonts
from evicard.values.model import Kind

if TYPE_CHECKING:
    from evicard.render.custom.sandbox import Metered

REVISION: Final = 1
"""Raise it with any change to what is drawn: `check` then lets stored cards stand while their claims hold."""

_HELPERS = (
    "text",
    "measure",
    "least",
    "widest",
    "figure",
    "figure_width",
    "verdict",
    "verdict_width",
    "mark",
    "rect",
    "reach",
    "tint",
)


class Templates:
    """The built-in templates, and a project's own, which add to them or replace them."""

    def __init__(self, sources: Mapping[str, str], own: Mapping[str, str], cache: BytecodeCache | None) -> None:
        """`sources` gives each own template's text by its path, and `own` its path by the block type it draws."""
        self._sources, self.own = sources, own
        environment = TrustedEnvironment(cache)
        self.built_in, self.globals = lru_cache(environment.get_template), environment.globals

    @cached_property
    def metered(self) -> "Metered":
        from evicard.render.custom.sandbox import Metered

        return Metered(self._sources)


class FrameText(Struct):
    """What a card's frame says beside its values."""

    description: str
    receipts: Sequence[Subject]
    digest: str


class Renderer:
    """Draws one variant of any card."""

    def __init__(
        self, variant: Variant, colours: settings.Theme, contract: settings.Contract, fonts: Fonts, templates: Templates
    ) -> None:
        self.variant, self._fonts, self._templates = variant, fonts, templates
        self.contract = contract.of_variant(variant)
        self._width = int(self.contract.width)
        self._narrow = self._width < 480
        self._margin = 16 if self._narrow else 32
        theme = theme_of(colours, variant.is_dark, self.contract.contrast)
        self._page = page = Canvas(fonts, theme, self.contract)
        self._ticks: set[str] = set()
        self._context: dict[str, Any] = {name: getattr(page, name) for name in _HELPERS} | {
            "page": page,
            "theme": page.theme,
            "width": self._width - 2 * self._margin,
            "narrow": self._narrow,
            "grid": partial(grid.grid, page),
            "gate_columns": partial(grid.gate_columns, page),
            **helpers(page),
            "chart": self._chart,
            **templates.globals,
        }

    def typeset(self, card: Card, words: FrameText, literals: Sequence[str], verdict_words: dict[str, Kind]) -> bytes:
        """`literals` and `verdict_words` decide what a project's template may type."""
        page, margin, width = self._page, self._margin, self._width
        inner, space = width - 2 * margin, 20 if self._narrow else 24
        page.bottom = 0
        parts = [frame.header(page, card, margin, 18 if self._narrow else 28, inner, self._narrow)]
        y = ceil(page.bottom)
        for block in card.blocks:
            y += space
            if block.title:
                parts.append(page.text(block.title, margin, y, inner, 17, None, True))
                y = ceil(page.y) + 8
            page.y = page.bottom = 0
            parts.append(
                f'<g transform="translate({margin} {y})">\n{self._block(block, literals, verdict_words)}</g>\n'
            )
            y += ceil(page.bottom)
        parts.append(frame.footer(page, card, words.receipts, words.digest, margin, y + space, inner))
        height, theme = ceil(page.y) + margin * 3 // 4 + 2, page.theme
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" data-evicard="{escape(card.name + self.variant)}" '
            f'data-revision="{REVISION}" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
            f'role="img" font-family="{SANS}">\n'
            f"<title>{escape(card.header['title'].text)}</title>\n<desc>{escape(words.description)}</desc>\n"
            f'<rect x="0.5" y="0.5" width="{width - 1}" height="{height - 1}" rx="14" '
            f'fill="{theme.background}" stroke="{theme.border}"/>\n{"".join(parts)}</svg>\n'
        ).encode()

    def _block(self, block: Block, literals: Sequence[str], verdict_words: dict[str, Kind]) -> str:
        context = {**self._context, "block": block, "items": block.items}
        if (path := self._templates.own.get(block.type)) is None:
            template = self._templates.built_in(block.type + SUFFIX)
            return "".join(template.root_render_func(template.new_context(context, shared=True)))
        from evicard.render.custom.block import OwnBlock

        own = OwnBlock(self._page, self._fonts, self._templates.metered, path)
        self._ticks = own.ticks
        return own.draw(block, context, literals, verdict_words)

    def _chart(self, block: Block, y: float, width: int, height: int) -> str:
        from evicard.render.layout.chart import chart

        return chart(self._page, block, y, width, height, self._ticks)
