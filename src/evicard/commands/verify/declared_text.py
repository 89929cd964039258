"""What can be checked of a card that cannot be drawn again: its text, against its outlines and its evidence file."""

import re
from collections.abc import Iterator

from evicard.base.findings import Finding, excerpt
from evicard.base.text import NUMERAL, plural, printable, without_spaces
from evicard.commands.verify.author_files import AuthorFiles
from evicard.commands.verify.evidence_file import DISTRUST, PublishedEvidence, unchecked
from evicard.commands.verify.redraw import CannotRedraw
from evicard.definitions.settings import Contract
from evicard.evidence.description import correction_text
from evicard.evidence.hard_coded import free_claims
from evicard.evidence.languages import recorded_language
from evicard.evidence.statement import Claim
from evicard.evidence.uncertainty import interval_note
from evicard.linter.card import DeclaredText, StoredCard
from evicard.linter.document import SVG
from evicard.pipeline.changes import claim_name
from evicard.typeset.shaping import Fonts

_NOT_CHECKED = "its bars, lines, marks and colours, where each text stands, and whether its words are all the author's"
_VISIBLE = Contract(material=1, text=1, contrast=1.2)
"""The author's contract was met when the card was built. Here text must only be visible at all."""
_DEPENDS_ON_KERNING = ("overlap", "overflow")
_ALWAYS_DRAWN = re.compile(r"title|subtitle|verdict|block\d+\.(result|.*\.(label|value|verdict|at_least|at_most))")
_SAID_BY_ITS_GROUP = ("true", "false", "GAP")
"""A `scope` block shows these by the group that it puts the item in."""


def check_declared_text(
    card: StoredCard, evidence: PublishedEvidence, files: AuthorFiles, obstacle: CannotRedraw
) -> list[Finding]:
    """Always holds a note that says what was not checked, and why."""
    message = f"the card cannot be drawn again, because {obstacle.why}. Not checked: {_NOT_CHECKED}"
    findings = [unchecked(message, card.path, obstacle.fix), *_outlines(card, evidence, files)]
    findings += _unlisted(card, evidence)
    findings += _other_footer(card, evidence)
    drawing = evidence.predicate.drawing
    has_templates = drawing.templates if drawing else card.root.findall(".//*[@data-template]")
    if not has_templates:  # A project's template may leave a value to the description.
        findings += _left_out(card, evidence)
    return findings


def _outlines(card: StoredCard, evidence: PublishedEvidence, files: AuthorFiles) -> Iterator[Finding]:
    if drawing := evidence.predicate.drawing:
        at_hand = [font for wanted in drawing.fonts if (font := files.font(wanted))]
        fonts, may_lack_fonts = Fonts(at_hand), len(at_hand) < len(drawing.fonts)
    else:
        fonts, may_lack_fonts = files.unlisted_fonts(), True
    without_font = 0
    for finding in card.lint(_VISIBLE, fonts):
        if finding.rule == "glyph" and may_lack_fonts:
            without_font += 1
        elif finding.rule not in _DEPENDS_ON_KERNING:
            yield Finding(finding.rule, finding.message, card.path, finding.line, DISTRUST)
    if without_font:
        message = f"the author's own font was not given. Not checked: the outlines of {plural(without_font, 'text')}"
        yield unchecked(f"{message}, and whether every text is visible", card.path, "pass each font with --font FILE")


def _unlisted(card: StoredCard, evidence: PublishedEvidence) -> Iterator[Finding]:
    """Numbers and verdicts in the card's other text, and in its description, that the evidence file does not hold."""
    predicate, words = evidence.predicate, evidence.verdict_words
    listed = " ".join([*(claim.text for claim in predicate.values), str(predicate.definition)])
    if predicate.correction:
        listed += " " + correction_text(predicate.correction, recorded_language(predicate))
    listed += " " + interval_note(predicate.values, recorded_language(predicate))
    known = {*NUMERAL.findall(listed), *free_claims(listed, (), words), "GAP"}
    texts = [text for text in card.texts if text.value is None and text.part == "body"]
    for element in card.root.iterchildren(SVG + "title", SVG + "desc"):
        texts.append(DeclaredText(element.text or "", element.sourceline, None, "body"))
    for text in texts:
        for token in free_claims(text.text, (), words):
            if token not in known:
                message = (
                    f"the card says {excerpt(token)}, in {excerpt(text.text)}, which its evidence file does not list"
                )
                yield Finding("value", message, card.path, text.line, DISTRUST)


def _other_footer(card: StoredCard, evidence: PublishedEvidence) -> Iterator[Finding]:
    """A release may word the footer otherwise, so only the day, the minute and the receipts' hashes are compared."""
    time = evidence.predicate.point_in_time.time
    iso = re.match(r"(\d{4}-\d\d-\d\d)[Tt ](\d\d:\d\d)", time)
    if not all(without_spaces(part) in without_spaces(card.footer) for part in (iso.groups() if iso else [time])):
        yield Finding("value", f"the footer's point in time is not {time}", card.path, None, DISTRUST)
    hashes = {subject.digest.sha256[:8] for subject in evidence.statement.subject}
    for cited in re.findall(r" ([0-9a-f]{8}) ·", card.footer):
        if cited not in hashes:
            message = f"the footer cites a receipt {cited} that the evidence file does not"
            yield Finding("value", message, card.path, None, DISTRUST)


def _left_out(card: StoredCard, evidence: PublishedEvidence) -> Iterator[Finding]:
    """Values that the card does not draw, and the headings and labels that say what they are."""
    predicate, drawn = evidence.predicate, card.lines_by_value()
    headings = [str(predicate.definition.get(key, "")) for key in ("title", "subtitle")]
    phrases = [printable(heading) for heading in headings if "{{" not in heading]
    blocks_with_items = {_block_of(claim) for claim in predicate.values if ".item" in claim.id}
    # The bars of a group share a label, which is drawn once.
    shown = [claim for index, claim in enumerate(predicate.values) if index in drawn]
    labels = {(_block_of(claim), claim.text) for claim in shown if claim.id.endswith(".label")}
    for index, claim in enumerate(predicate.values):
        if not _ALWAYS_DRAWN.fullmatch(claim.id) or claim.text.strip() in ("", *_SAID_BY_ITS_GROUP):
            continue
        if ".column" in claim.id and _block_of(claim) not in blocks_with_items:
            continue  # A table with no rows is left out.
        if index not in drawn and not (claim.id.endswith(".label") and (_block_of(claim), claim.text) in labels):
            message = f"{claim_name(claim)} is missing from the card: {excerpt(claim.text)}"
            yield Finding("value", message, card.path, None, DISTRUST)
        elif claim.label and ".item" in claim.id:
            phrases += claim.label.split(", ")
    declared = without_spaces("".join(text.text for text in card.texts))
    for phrase in dict.fromkeys(phrases):
        if without_spaces(phrase) not in declared:
            yield Finding("value", f"the card does not say {excerpt(phrase)}", card.path, None, DISTRUST)


def _block_of(claim: Claim) -> str:
    return claim.id.partition(".")[0]
