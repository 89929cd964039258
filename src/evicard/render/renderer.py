"""A card to typeset SVG: a header, a stack of blocks and the footer, with real `<text>`. Height follows content."""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from math import ceil
from typing import TYPE_CHECKING, Any

from jinja2 import BytecodeCache
from msgspec import Struct

from evicard.base.outputs import Variant
from evicard.base.text import escape
from evicard.definitions import settings
from evicard.evidence.card import Block, Card
from evicard.evidence.statement import Subject
from evicard.render import frame
from evicard.render.canvas import Canvas
from evicard.render.environment import SUFFIX, BuiltInEnvironment, BuiltInLoader, run_template
from evicard.render.helpers import bind_helpers
from evicard.render.revision import REVISION
from evicard.render.theme import theme_of
from evicard.typeset.shaping import SANS, Fonts
from evicard.values.model import Kind

if TYPE_CHECKING:
    from evicard.render.custom.sandbox import SandboxedEnvironment

_NARROW_BELOW = 480
"""A card under this width, in px, is laid out for a phone."""
_CORNER_RADIUS = 14
_BLOCK_TITLE_SIZE = 17
_BLOCK_TITLE_GAP = 8


class _Spacing(Struct, frozen=True):
    """A card's margins, and the room between its blocks, in px."""

    side: int
    top: int
    bottom: int
    between: int


_WIDE_SPACING = _Spacing(side=32, top=28, bottom=26, between=24)
_NARROW_SPACING = _Spacing(side=16, top=18, bottom=14, between=20)


class Templates:
    """The built-in templates, and a project's own, which add to them or replace them."""

    def __init__(self, sources: Mapping[str, str], own: Mapping[str, str], cache: BytecodeCache | None) -> None:
        """`sources` gives each own template's text by its path, and `own` its path by the block type it draws."""
        self._sources, self.own = sources, own
        environment = BuiltInEnvironment(BuiltInLoader(), cache)
        self._built_in = lru_cache(environment.get_template)

    def render_built_in(self, block_type: str, context: dict[str, Any]) -> str:
        return run_template(self._built_in(block_type + SUFFIX), context)

    @cached_property
    def sandbox(self) -> "SandboxedEnvironment":
        """Runs the project's own templates. Most projects have none, and never import it."""
        from evicard.render.custom.sandbox import SandboxedEnvironment

        return SandboxedEnvironment(self._sources)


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
        self._narrow = self._width < _NARROW_BELOW
        self._spacing = _NARROW_SPACING if self._narrow else _WIDE_SPACING
        self._inner_width = self._width - 2 * self._spacing.side
        theme = theme_of(colours, variant.is_dark, self.contract.contrast)
        self._canvas = Canvas(fonts, theme, self.contract)
        self._context: dict[str, Any] = {
            **bind_helpers(self._canvas),
            "page": self._canvas,
            "theme": theme,
            "width": self._inner_width,
            "narrow": self._narrow,
        }

    def typeset(self, card: Card, words: FrameText, literals: Sequence[str], verdict_words: dict[str, Kind]) -> bytes:
        """`literals` and `verdict_words` decide what a project's template may type."""
        canvas, spacing, width = self._canvas, self._spacing, self._inner_width
        x = spacing.side
        canvas.bottom, canvas.language = 0, card.language
        parts = [frame.header(canvas, card, x, spacing.top, width, self._narrow)]
        y = ceil(canvas.bottom)
        for block in card.blocks:
            y += spacing.between
            if block.title:
                parts.append(canvas.text(block.title, x, y, width, _BLOCK_TITLE_SIZE, bold=True))
                y = ceil(canvas.y) + _BLOCK_TITLE_GAP
            # A template draws from its own origin, and its group moves it into place.
            canvas.y = canvas.bottom = 0
            svg = self._draw_block(block, literals, verdict_words)
            parts.append(f'<g transform="translate({x} {y})">\n{svg}</g>\n')
            y += ceil(canvas.bottom)
        parts.append(frame.footer(canvas, card, words.receipts, words.digest, x, y + spacing.between, width))
        return self._document(card, words.description, "".join(parts), ceil(canvas.y) + spacing.bottom)

    def _draw_block(self, block: Block, literals: Sequence[str], verdict_words: dict[str, Kind]) -> str:
        context = {**self._context, "block": block, "items": block.items}
        path = self._templates.own.get(block.type)
        if path is None:
            return self._templates.render_built_in(block.type, context)
        from evicard.render.custom.block import CustomTemplate

        template = CustomTemplate(self._canvas, self._fonts, self._templates.sandbox, path)
        svg = template.draw(block, context, literals, verdict_words)
        return svg + frame.advisory_line(self._canvas, block, self._inner_width)

    def _document(self, card: Card, description: str, body: str, height: int) -> bytes:
        width, theme = self._width, self._canvas.theme
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" data-evicard="{escape(card.name + self.variant)}" '
            f'data-revision="{REVISION}" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
            f'role="img" font-family="{SANS}">\n'
            f"<title>{escape(card.header['title'].text)}</title>\n<desc>{escape(description)}</desc>\n"
            # Half a pixel in, so that the border's stroke covers whole pixels.
            f'<rect x="0.5" y="0.5" width="{width - 1}" height="{height - 1}" rx="{_CORNER_RADIUS}" '
            f'fill="{theme.background}" stroke="{theme.border}"/>\n{body}</svg>\n'
        ).encode()
