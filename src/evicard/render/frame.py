"""The header and the footer. They are drawn here, around every card's blocks, so that no template can drop them."""

from collections.abc import Sequence

from evicard.base.findings import CheckFailed
from evicard.base.text import printable
from evicard.evidence.card import Block, Card, CardText, advisory_items
from evicard.evidence.description import correction_text
from evicard.evidence.point_in_time import footer_time
from evicard.evidence.statement import Subject
from evicard.evidence.uncertainty import interval_note
from evicard.render.canvas import SMALL_SIZE, Canvas

BADGE = "DATA-DERIVED"
TIME = "point-in-time"

_TITLE_SIZE = 26
_NARROW_TITLE_SIZE = 22
_SUBTITLE_GAP = 2
_CORRECTION_GAP = 8
_TITLE_SHARE = 0.72
"""The least share of the width in which a title is wrapped beside the verdict."""

# The pill is the rounded panel behind the card's verdict.
_PILL_PADDING_LEFT = 13
_PILL_PADDING_RIGHT = 15
_PILL_PADDING_Y = 5
_PILL_RADIUS = 17
_PILL_GAP_BESIDE = 16
_PILL_GAP_BELOW = 12

_ADVISORY_GAP = 8
_NOTE_RISE = 6
_NOTE_GAP = 10
_FOOTER_PADDING = 15
_BADGE_GAP = 10
_MOST_NAMED_RECEIPTS = 4
_SHORT_HASH_DIGITS = 8


def header(canvas: Canvas, card: Card, x: int, y: int, width: int, narrow: bool) -> str:
    """The verdict stands beside the title if the title keeps most of the width, and below it otherwise."""
    title, subtitle, verdict = (card.header.get(key) for key in ("title", "subtitle", "verdict"))
    size = _NARROW_TITLE_SIZE if narrow else _TITLE_SIZE
    pill_width, title_width, beside = 0, width, False
    if verdict:
        pill_width = min(_PILL_PADDING_LEFT + canvas.verdict_width(verdict) + _PILL_PADDING_RIGHT, width)
        room = width - pill_width - _PILL_GAP_BESIDE
        beside = room >= _TITLE_SHARE * width or (
            canvas.measure(title, size, bold=True) <= room and canvas.measure(subtitle) <= room
        )
        if beside:
            title_width = room

    parts: list[str] = [canvas.text(title, x, y, title_width, size, bold=True)]
    if subtitle:
        parts.append(canvas.text(subtitle, x, canvas.y + _SUBTITLE_GAP, title_width, color=canvas.theme.muted))
    if verdict:
        left, top = (x + width - pill_width, y) if beside else (x, canvas.y + _PILL_GAP_BELOW)
        parts.append(_pill(canvas, verdict, left, top, pill_width))
    if card.correction:
        said, top = CardText(correction_text(card.correction, card.language)), canvas.bottom + _CORRECTION_GAP
        parts.append(canvas.text(said, x, top, width, SMALL_SIZE, canvas.theme.gap, bold=True))
    return "".join(parts)


def _pill(canvas: Canvas, verdict: CardText, x: float, y: float, width: int) -> str:
    # The word is set first, because the pill's height is known only once it has wrapped.
    inner_width = width - _PILL_PADDING_LEFT - _PILL_PADDING_RIGHT
    word = canvas.verdict(verdict, x + _PILL_PADDING_LEFT, y + _PILL_PADDING_Y, inner_width)
    height = canvas.y + _PILL_PADDING_Y - y
    return canvas.rect(x, y, width, height, canvas.tint(canvas.theme.of(verdict.kind)), _PILL_RADIUS) + word


def advisory_line(canvas: Canvas, block: Block, width: int) -> str:
    """Names the advisory items under a block that a project's template drew, since the template may not mark them."""
    names = [
        str(item.label or item.value or item.verdict or canvas.word("unnamed_item")) for item in advisory_items(block)
    ]
    if not names:
        return ""
    words = CardText(f"{canvas.word('advisory')}: {', '.join(names)}")
    # As plain text, because markup would escape the block that it is added to.
    return str(canvas.advisory(words, 0, canvas.bottom + _ADVISORY_GAP, width))


def footer(canvas: Canvas, card: Card, receipts: Sequence[Subject], digest: str, x: int, y: float, width: int) -> str:
    """What any intervals mean, a rule, the badge with the point in time beside or below it, and then the citation."""
    muted, note = canvas.theme.muted, ""
    if words := interval_note(card.claims, card.language):
        note = str(canvas.text(CardText(words), x, y - _NOTE_RISE, width, SMALL_SIZE, muted))
        y = canvas.y + _NOTE_GAP
    top = y + _FOOTER_PADDING
    badge = CardText(BADGE)
    when = CardText(f"{TIME} {footer_time(card.point_in_time, card.language)}")
    parts = [canvas.rect(x, y, width, 1, canvas.theme.border), canvas.text(badge, x, top, width, SMALL_SIZE, bold=True)]
    indent = canvas.measure(badge, SMALL_SIZE, bold=True) + _BADGE_GAP
    if indent + canvas.measure(when, SMALL_SIZE) <= width:
        parts.append(canvas.text(when, x + indent, top, width - indent, SMALL_SIZE, muted))
    else:
        parts.append(canvas.text(when, x, canvas.y, width, SMALL_SIZE, muted))
    citation = _citation(canvas, receipts, f"{canvas.word('evidence')} {digest}", width)
    parts.append(canvas.text(citation, x, canvas.y, width, SMALL_SIZE, muted))
    return f'{note}<g data-footer="true">\n{"".join(parts)}</g>\n'


def _citation(canvas: Canvas, receipts: Sequence[Subject], evidence: str, width: int) -> CardText:
    """The receipts by name and short hash if that fits on a line, else their count."""
    if len(receipts) <= _MOST_NAMED_RECEIPTS:
        named = [f"{one.name.rpartition('/')[2]} {one.digest.sha256[:_SHORT_HASH_DIGITS]}" for one in receipts]
        citation = CardText(printable(" · ".join([*named, evidence])))
        try:
            if canvas.measure(citation, SMALL_SIZE) <= width:
                return citation
        except CheckFailed:
            pass  # A glyph that only a file's name needs is no reason to ask for another font.
    return CardText(f"{canvas.language.say('receipts', count=len(receipts))} · {evidence}")
