"""What of a project decides how its cards look (contract, theme, fonts and templates), as evidence files record it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, cached_property
from hashlib import sha256
from typing import Any

import msgspec
from jinja2 import Environment, TemplateSyntaxError

from evicard.base.findings import CheckFailed
from evicard.evidence.card import Card
from evicard.evidence.drawing import stored_content
from evicard.evidence.statement import Drawing, ProjectFile
from evicard.pipeline.inputs import TEMPLATES, Inputs, block_of, load_fonts
from evicard.receipts.store import Store
from evicard.render.revision import REVISION
from evicard.typeset.shaping import Fonts, UserFont, bundled_fonts


class Appearance:
    def __init__(self, inputs: Inputs, store: Store) -> None:
        self._settings, self._templates, self._store = inputs.settings, inputs.templates, store
        contract = inputs.settings.contract
        self._contract = {key: float(getattr(contract, key)) for key in ("width", "material", "text", "contrast")}
        self._theme = _without_unset(msgspec.json.decode(msgspec.json.encode(inputs.settings.theme)))
        self._templates_behind = cache(self._find_templates_behind)

    @cached_property
    def _own_fonts(self) -> list[UserFont]:
        return load_fonts(self._settings, self._store)

    @cached_property
    def fonts(self) -> Fonts:
        return Fonts(self._own_fonts) if self._own_fonts else bundled_fonts()

    @cached_property
    def _font_files(self) -> tuple[ProjectFile, ...]:
        return tuple(ProjectFile(font.path, sha256(font.content).hexdigest(), font.index) for font in self._own_fonts)

    def record(self, card: Card, text: str) -> Drawing:
        """The `drawing` of a card's evidence file. `text` has every word that the built-in blocks and the frame draw.

        Fonts and templates are named only if the card may need them, so that a reader can redraw other cards without.
        """
        drawing = Drawing(revision=REVISION, contract=self._contract, theme=self._theme, content=stored_content(card))
        if self._templates:
            drawing.templates = self._templates_behind(frozenset(block.type for block in card.blocks))
        # A template can compute characters that stand nowhere in the card or in its source, so it may need any font.
        if self._settings.fonts and (drawing.templates or self._needs_own_fonts(text)):
            drawing.fonts = self._font_files
        return drawing

    def _needs_own_fonts(self, text: str) -> bool:
        words = set(re.split(r"[ \t\n]", text))  # Other white space is drawn from a font, like any character.
        return any(_glyphs(word, self.fonts) != _glyphs(word, bundled_fonts()) for word in words if not word.isascii())

    def _find_templates_behind(self, block_types: frozenset[str]) -> tuple[ProjectFile, ...]:
        """The templates that draw these blocks, and all that they import or include."""
        waiting = [path for path in self._templates if block_of(path) in block_types]
        needed = set(waiting)
        while waiting:
            more = _referenced(self._templates[waiting.pop()], self._templates) - needed
            needed |= more
            waiting += more
        return tuple(ProjectFile(path, template_digest(self._templates[path])) for path in sorted(needed))


def template_digest(text: str) -> str:
    """Jinja reads every line ending alike, so a checkout with other line endings has the same template."""
    return sha256(text.replace("\r\n", "\n").encode()).hexdigest()


def _referenced(source: str, templates: Mapping[str, str]) -> set[str]:
    from jinja2.meta import find_referenced_templates

    try:
        names = list(find_referenced_templates(Environment().parse(source)))
    except (TemplateSyntaxError, RecursionError):
        return set()  # Drawing the block reports the mistake, with its line.
    if None in names:  # A name that is computed could be any file's.
        return set(templates)
    return {f"{TEMPLATES}/{name}" for name in names} & templates.keys()


def _glyphs(word: str, fonts: Fonts) -> bytes | None:
    """The markup that draws `word`, or None if the fonts lack one of its characters."""
    with suppress(CheckFailed):
        return fonts.face().words[word].uses
    return None


def _without_unset(table: dict[str, Any]) -> dict[str, Any]:
    kept = {key: _without_unset(value) if isinstance(value, dict) else value for key, value in table.items()}
    return {key: value for key, value in kept.items() if value}
