"""The header and the footer, which the generator draws around every card's blocks."""

from collections.abc import Sequence

from evicard.base.findings import CheckFailed
from evicard.base.text import plural, printable
from evicard.evidence.card import Card, CardText
from evicard.evidence.point_in_time import footer_time
from evicard.evidence.statement import Subject
from evicard.render.canvas import Canvas

BADGE = "DATA-DERIVED"
TIME = "point-in-time"
DIGEST = "evidence"
_SMALL = 13


def header(page: Canvas, card: Card, x: int, y: int, width: int, narrow: bool) -> str:
    """The verdict stands beside the title if the title keeps most of the width, and below it otherwise."""
    title, subtitle, verdict = (card.header.get(key) for key in ("title", "subtitle", "verdict"))
    size = 22 if narrow else 26
    pill = min(page.verdict_width(verdict) + 28, width) if verdict else 0
    room = width - pill - 16 if pill else width
    beside = not verdict or room >= 0.72 * width or max(page.measure(title, size, True), page.measure(subtitle)) <= room
    parts = [page.text(title, x, y, room if beside else width, size, None, True)]
    if subtitle:
        parts.append(page.text(subtitle, x, page.y + 2, room if beside else width, 16, page.theme.muted))
    if verdict:
        left, top = (x + width - pill, y) if beside else (x, page.y + 12)
        words = page.verdict(verdict, left + 13, top + 5, pill - 28)
        parts += page.rect(left, top, pill, page.y + 5 - top, page.tint(page.theme.of(verdict.kind)), 17), words
    return "".join(parts)


def footer(page: Canvas, card: Card, receipts: Sequence[Subject], digest: str, x: int, y: float, width: int) -> str:
    badge, muted = CardText(BADGE), page.theme.muted
    parts = ['<g data-footer="true">\n', page.rect(x, y, width, 1, page.theme.border)]
    parts.append(page.text(badge, x, y + 15, width, _SMALL, None, True))
    indent = page.measure(badge, _SMALL, True) + 10
    when = CardText(f"{TIME} {footer_time(card.point_in_time)}")
    if indent + page.measure(when, _SMALL) <= width:
        parts.append(page.text(when, x + indent, y + 15, width - indent, _SMALL, muted))
    else:
        parts.append(page.text(when, x, page.y, width, _SMALL, muted))
    parts += (
        page.text(_citation(page, receipts, f"{DIGEST} {digest}", width), x, page.y, width, _SMALL, muted),
        "</g>\n",
    )
    return "".join(parts)


def _citation(page: Canvas, receipts: Sequence[Subject], evidence: str, width: int) -> CardText:
    """The receipts by name and short hash if that fits on a line, else their count."""
    if len(receipts) <= 4:
        named = [f"{receipt.name.rpartition('/')[2]} {receipt.digest.sha256[:8]}" for receipt in receipts]
        citation = CardText(printable(" · ".join([*named, evidence])))
        try:
            if page.measure(citation, _SMALL) <= width:
                return citation
        except CheckFailed:
            pass  # A file's name is no reason to ask for another font.
    return CardText(f"{plural(len(receipts), 'receipt')} · {evidence}")
