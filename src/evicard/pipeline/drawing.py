"""Draws an evaluated card as SVG. `build` and `verify` both draw here, so what one makes the other can make again."""

from collections.abc import Mapping, Sequence
from functools import cache

from evicard.base.outputs import Variant
from evicard.definitions.settings import Contract, Theme
from evicard.evidence.card import Card
from evicard.pipeline.inputs import block_of
from evicard.render.environment import bytecode_cache
from evicard.render.renderer import FrameText, Renderer, Templates
from evicard.typeset.outlines import Outliner, id_prefix
from evicard.typeset.shaping import Fonts
from evicard.values.model import Kind


class CardDrawer:
    def __init__(
        self, theme: Theme, contract: Contract, fonts: Fonts, templates: Mapping[str, str], *, cached: bool = False
    ) -> None:
        """`templates` has the text of the project's templates by path. `cached` loads built-in ones from bytecode."""
        by_block = {block_of(path): path for path in templates}
        loaded = Templates(templates, by_block, bytecode_cache() if cached else None)
        self._renderer = cache(lambda variant: Renderer(variant, theme, contract, fonts, loaded))
        self._outliner = Outliner(fonts)

    def typeset(
        self, card: Card, variant: Variant, frame: FrameText, literals: Sequence[str], verdict_words: dict[str, Kind]
    ) -> bytes:
        """The card with real `<text>`, which is what the linter judges."""
        return self._renderer(variant).typeset(card, frame, literals, verdict_words)

    def outline(self, typeset: bytes, card: Card, variant: Variant) -> bytes:
        """The finished file, with each text drawn as glyph outlines."""
        return self._outliner.outline(typeset, id_prefix(card.name, variant))
