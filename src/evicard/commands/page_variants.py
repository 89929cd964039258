"""The drawings that the exported page needs for a phone and for a dark theme, where the project builds none."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

import msgspec

from evicard.base.findings import EvicardError
from evicard.base.outputs import Variant, evidence_path, svg_path
from evicard.commands.lint import lint_file
from evicard.commands.verify.author_files import AuthorFiles
from evicard.commands.verify.evidence_file import PublishedEvidence
from evicard.commands.verify.redraw import CannotRedraw, redraw
from evicard.definitions.settings import Contract
from evicard.pipeline.card import BuiltCard, CardBuilder
from evicard.pipeline.jobs import Job
from evicard.site.page import PageCard


class PageVariants:
    def __init__(self, builder: CardBuilder, jobs: Mapping[str, Job]) -> None:
        self._builder, self._jobs = builder, jobs
        # A card's variants are asked for one after the other.
        self._evaluated = lru_cache(maxsize=1)(self._evaluate)

    def draw(self, card: PageCard, variant: Variant) -> bytes | None:
        """Returns None if the card cannot be drawn so, or would then break the font contract."""
        with suppress(EvicardError, CannotRedraw):
            return self._of_frozen(card, variant) if card.folder else self._of_current(card, variant)
        return None

    def _evaluate(self, name: str) -> BuiltCard:
        return self._builder.evaluate(self._jobs[name])

    def _of_current(self, card: PageCard, variant: Variant) -> bytes | None:
        name = card.summary.name
        built = self._evaluated(name)
        if built.digest != card.summary.digest:
            return None
        return self._builder.draw_variant(built, self._jobs[name].definition, variant)

    def _of_frozen(self, card: PageCard, variant: Variant) -> bytes | None:
        """Draws from the evidence file as `verify` does, if that gives the edition's own drawing byte for byte."""
        name, root = card.summary.name, self._builder.inputs.root
        evidence = PublishedEvidence(card.folder + evidence_path(name), card.files[evidence_path(name)], card.statement)
        files = AuthorFiles(root.path, root, (), None, [card.folder])
        drawing = card.statement.predicate.drawing
        if drawing is None or redraw(evidence, Variant.LIGHT, files, None) != card.files[svg_path(name)]:
            return None
        content = redraw(evidence, variant, files, None)
        contract = msgspec.convert(drawing.contract, Contract)
        findings = lint_file(content, svg_path(name, variant), contract, lambda: self._builder.appearance.fonts)
        return None if findings else content
