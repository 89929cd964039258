"""What a card says of its intervals. A `±` alone could be a confidence interval, a standard error or a deviation."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from evicard.base.language import Language
from evicard.evidence.card import Card, CardText, texts_in, value_of
from evicard.evidence.statement import Claim
from evicard.values.estimates import SPREAD
from evicard.values.model import Uncertainty
from evicard.values.scope import Scope

_DRAWN = ("title", "subtitle", "block")
"""How the ids of the claims that are in the picture begin."""


def _drawn_intervals(claims: Iterable[Claim]) -> list[Uncertainty]:
    return [one for claim in claims if claim.intervals and claim.id.startswith(_DRAWN) for one in claim.intervals]


def _said(key: str, uncertainty: Uncertainty, language: Language) -> str:
    level = format((Decimal(repr(uncertainty.level or 0)) * 100).normalize(), "f")
    return language.say(key, level=level)


def interval_meanings(intervals: Iterable[Uncertainty], language: Language) -> dict[str, str]:
    """The abbreviation of each meaning, and its full name."""
    return {_said(one.kind, one, language): _said(f"{one.kind}_in_full", one, language) for one in intervals}


def interval_note(claims: Sequence[Claim], language: Language) -> str:
    """Such as `Intervals: 95% CI (confidence interval), n = 10`. Empty for a card that draws no estimate."""
    if not (intervals := _drawn_intervals(claims)):
        return ""
    parts = list(interval_meanings(intervals, language).values())
    sizes = {one.n for one in intervals}
    if None not in sizes:
        counts = [n for size in sizes if size for n in (size if isinstance(size, tuple) else (size,))]
        least, most = min(counts), max(counts)
        parts.append(f"n\xa0=\xa0{least:,}" if least == most else f"n\xa0=\xa0{least:,}–{most:,}")
    return language.say("intervals", meanings=", ".join(parts))


def tell_intervals_apart(card: Card, scope: Scope) -> None:
    """Where a card's intervals have several meanings, writes each one's own after it, as in `12.3 ± 0.4 (SD)`."""
    if len(interval_meanings(_drawn_intervals(card.claims), scope.language)) < 2:
        return
    texts = [card.header[key] for key in ("title", "subtitle") if key in card.header]
    texts += [text for block in card.blocks for text in texts_in(block)]
    for text in dict.fromkeys(texts):
        if text.claim is not None and card.claims[text.claim].intervals:
            text.text = card.claims[text.claim].text = _with_meanings(text, scope)


def _with_meanings(text: CardText, scope: Scope) -> str:
    if text.interval:
        return f"{text.text} ({_said(text.interval.uncertainty.kind, text.interval.uncertainty, scope.language)})"

    def told(spread: re.Match[str]) -> str:
        quoted = [estimate.data.interval.uncertainty for estimate in scope.quoted_as(spread[0], value_of(text))]
        return f"{spread[0]} ({', '.join(interval_meanings(quoted, scope.language))})" if quoted else spread[0]

    return SPREAD.sub(told, text.text)
