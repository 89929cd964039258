"""The message for a stale marker of each kind. It shows the old text beside the new, where that is safe."""

import re

from evicard.base.text import REMOVED
from evicard.evidence.statement import Claim
from evicard.evidence.summary import Summary
from evicard.posts.markers import CARD, CODE, EVIDENCE, INDEX, Marker
from evicard.posts.quoter import Quoter

_NOUNS = {CARD: "figure", CODE: "code block", INDEX: "index", EVIDENCE: "evidence link"}


def of_value(marker: Marker, claim: Claim, quoter: Quoter) -> str:
    passage, start = marker.opening.passage, marker.opening.position
    end = marker.closing.position if marker.closing.passage is passage else passage.length
    old = quoter.part(passage, start, end)
    new = quoter.text(claim.text)
    sentence = quoter.sentence(passage, start, end)
    if is_withheld(claim, quoter):
        return f"{marker.name} does not hold its present value, which is private or redacted"
    if start == end:
        return f"{marker.name} is empty and should read {new}, in {quoter.sentence(passage, start, end, '_')}"
    if old == new:
        return f"{marker.name} differs from its value {new} in spacing, in markup or further on, in {sentence}"
    return f"{marker.name} reads {old} but is {new}, in {sentence}"


def of_figure(marker: Marker, card: Summary, old: str, new: str, quoter: Quoter) -> str:
    cited = re.findall(r"<code>([0-9a-f]{12})</code></a>", old)
    if cited and cited[-1] != card.digest:
        return f"the figure of {card.name} cites the stale evidence digest {cited[-1]}; the card's is {card.digest}"
    return of_lines(marker, old, new, quoter)


def of_code(marker: Marker, claim: Claim, old: str, new: str, quoter: Quoter) -> str:
    if is_withheld(claim, quoter):
        return f"the code block of {marker.name} does not hold its present value, which is private or redacted"
    return of_lines(marker, old, new, quoter)


def of_lines(marker: Marker, old: str, new: str, quoter: Quoter) -> str:
    what = f"the {_NOUNS[marker.kind]} of {marker.name or 'the phrases'}"
    if not old.strip():
        return f"{what} is not filled in"
    was, now = quoter.difference(old, new, html=marker.kind != CODE)
    if was == now:
        return f"{what} differs in its links or markup"
    return f"{what} reads {was} but should read {now}"


def of_typed_words(marker: Marker, typed: str, quoter: Quoter) -> tuple[str, str]:
    """The message and the fix for a marker that is not filled, because its author's words would be lost."""
    name = marker.name or "the evidence link"
    message = f"the marker of {name} holds words that evicard did not write, and filling it would delete them"
    if typed:
        message += f": {quoter.text(typed, 200)}"
    fix = f"move them after the </{marker.opening.name}>, or empty the marker if they may go"
    if marker.kind == CARD:
        fix += "; a caption can also be the card's `caption`"
    return message, fix


def is_withheld(claim: Claim, quoter: Quoter) -> bool:
    """Whether the value is private or redacted. The marker's old text may then be the secret, and is not quoted."""
    return REMOVED in claim.text or bool(quoter.scanner.claims([claim]))
