"""Draws a card from its evidence file alone, with the same code that `build` draws it with."""

import msgspec

from evicard.base import limits
from evicard.base.findings import CheckFailed, EvicardError
from evicard.base.outputs import Variant
from evicard.base.watchdog import cpu_time_limit
from evicard.commands.verify.author_files import AuthorFiles
from evicard.commands.verify.evidence_file import DISTRUST, PublishedEvidence
from evicard.definitions.settings import Contract, Theme
from evicard.evidence.card import Card, texts_in
from evicard.evidence.description import describe
from evicard.evidence.drawing import HIDDEN_DIGITS, restored_card
from evicard.evidence.languages import check_label
from evicard.evidence.statement import Drawing
from evicard.pipeline.drawing import CardDrawer
from evicard.pipeline.inputs import block_of
from evicard.render.renderer import FrameText
from evicard.typeset.shaping import Fonts, bundled_fonts
from evicard.values.model import Number


class CannotRedraw(Exception):
    """The card may well be authentic, but something that is needed to draw it is not at hand."""

    def __init__(self, why: str, fix: str) -> None:
        super().__init__(why)
        self.why, self.fix = why, fix


def redraw(
    evidence: PublishedEvidence, variant: Variant, files: AuthorFiles, exact_numbers: dict[int, Number] | None
) -> bytes:
    """`exact_numbers` are those behind the formatted values, if the receipts were read.

    Raises `CannotRedraw` if something is lacking, and `CheckFailed` if the evidence file describes no card.
    """
    drawing, release = evidence.predicate.drawing, evidence.earlier_release
    if drawing is None or release:
        if drawing is None:
            fix = "ask the author to run `evicard build` with this release, whose cards can be drawn again"
        else:
            fix = f"verify it with evicard {release}"
        raise CannotRedraw(f"an earlier evicard ({release}) drew it", fix)
    fonts, templates = _author_files(drawing, files)
    try:
        with cpu_time_limit(limits.REDRAW_SECONDS, "drawing the card again"):
            for key, label in evidence.predicate.labels.items():
                check_label(key, label, evidence.verdict_words, of_card=True)
            card = restored_card(evidence.predicate, drawing.content, exact_numbers or {})
            _require_exact_numbers(card, templates)
            return _draw(card, variant, evidence, drawing, fonts, templates)
    except CannotRedraw:
        raise
    except Exception as error:  # The file is a stranger's, and layout assumes what only an evaluated card guarantees.
        reason = error.findings[0].message if isinstance(error, EvicardError) else str(error)
        message = f"the evidence file describes no card that evicard draws: {reason}"
        raise CheckFailed("evidence", message, evidence.path, fix=DISTRUST) from None


def _author_files(drawing: Drawing, files: AuthorFiles) -> tuple[Fonts, dict[str, str]]:
    fonts = [font for wanted in drawing.fonts if (font := files.font(wanted))]
    templates = {wanted.name: text for wanted in drawing.templates if (text := files.template(wanted)) is not None}
    found = {font.path for font in fonts} | templates.keys()
    lacking = [wanted for wanted in drawing.fonts + drawing.templates if wanted.name not in found]
    if not lacking:
        return Fonts(fonts) if fonts else bundled_fonts(), templates
    options = []
    if len(fonts) < len(drawing.fonts):
        options.append("each font with --font FILE")
    if len(templates) < len(drawing.templates):
        options.append("the folder of templates with --templates DIR")
    names = ", ".join(f"{wanted.name} (SHA-256 {wanted.sha256[:8]})" for wanted in lacking)
    why = f"that needs the author's {names}, and no file given has that content"
    raise CannotRedraw(why, f"ask the author, and pass {' and '.join(options)}")


def _require_exact_numbers(card: Card, templates: dict[str, str]) -> None:
    """A project's template may compute with the digits that a formatted value hides. Only the receipts have those."""
    drawn_by = {block_of(path): path for path in templates}
    for block in card.blocks:
        if block.type in drawn_by and any(text.number is HIDDEN_DIGITS for text in texts_in(block)):
            why = f"{drawn_by[block.type]} may compute with exact numbers, which the evidence file holds only as shown"
            raise CannotRedraw(why, "pass --receipts DIR")


def _draw(
    card: Card, variant: Variant, evidence: PublishedEvidence, drawing: Drawing, fonts: Fonts, templates: dict[str, str]
) -> bytes:
    theme, contract = msgspec.convert(drawing.theme, Theme), msgspec.convert(drawing.contract, Contract)
    drawer = CardDrawer(theme, contract, fonts, templates)
    frame = FrameText(describe(card), evidence.statement.subject, evidence.digest)
    typeset = drawer.typeset(card, variant, frame, evidence.predicate.literals, evidence.verdict_words)
    return drawer.outline(typeset, card, variant)
