"""Holds a stored card's declared text to its evidence file's values, and says which value differs."""

from collections.abc import Iterator, Sequence

from evicard.base.findings import Finding, Related, excerpt
from evicard.base.text import NUMERAL
from evicard.evidence.hard_coded import free_claims
from evicard.evidence.point_in_time import footer_time
from evicard.evidence.statement import Claim, Predicate
from evicard.linter.card import Declared, StoredCard
from evicard.linter.document import SVG
from evicard.values.verdicts import BUILT_IN

_SPOKEN = (SVG + "title", SVG + "desc")


def name_of(claim: Claim) -> str:
    return f"{claim.id} ({claim.label})" if claim.label else claim.id


def related_to(claim: Claim) -> tuple[Related, ...]:
    return tuple(Related(source.receipt, source.pointer) for source in claim.sources[:4])


def squeezed(text: str) -> str:
    """Wrapping may fall anywhere, so texts are compared without their white space."""
    return "".join(text.split())


def lines_by_claim(card: StoredCard) -> dict[int, list[Declared]]:
    lines: dict[int, list[Declared]] = {}
    for text in card.texts:
        if text.claim is not None and text.text.strip():
            lines.setdefault(text.claim, []).append(text)
    return lines


def missing(card: StoredCard, claim: Claim, fix: str) -> Finding:
    return Finding("value", f"{name_of(claim)} is missing from the card: {excerpt(claim.text)}", card.path, None, fix)


def differences(card: StoredCard, predicate: Predicate, digest: str, source: str, fix: str) -> Iterator[Finding]:
    """`source` words where the right values come from, such as "its receipts give"."""
    for index, lines in lines_by_claim(card).items():
        drawn = " ".join(line.text for line in lines)
        if index >= len(predicate.values):
            yield Finding(
                "value", f"the card shows {excerpt(drawn)}, which is no listed value", card.path, lines[0].line, fix
            )
            continue
        claim = predicate.values[index]
        # A reflowed table repeats its headings, and a space inside a number would make it two.
        if squeezed(drawn).replace(squeezed(claim.text), "") or _numbers(lines) - {*NUMERAL.findall(claim.text)}:
            message = f"{name_of(claim)} is {excerpt(drawn)} on the card, but {source} {excerpt(claim.text)}"
            yield Finding("value", message, card.path, lines[0].line, fix, related_to(claim))
    if squeezed(moment := footer_time(predicate.point_in_time)) not in squeezed(card.footer):
        yield Finding("value", f"the footer's point in time is not {moment}", card.path, None, fix)
    if card.digest != digest:
        yield Finding(
            "digest", f"the footer cites the evidence digest {card.digest}, not {digest}", card.path, None, fix
        )


def _numbers(lines: Sequence[Declared]) -> set[str]:
    return {number for line in lines for number in NUMERAL.findall(line.text)}


def unlisted(card: StoredCard, allowed: str, fix: str) -> Iterator[Finding]:
    """Numbers and verdicts in the rest of the card's text and in its description that `allowed` does not hold."""
    known = {*NUMERAL.findall(allowed), *free_claims(allowed, (), BUILT_IN), "GAP"}
    spoken = [
        Declared(element.text or "", element.sourceline, None, "body")
        for element in card.root
        if element.tag in _SPOKEN
    ]
    for text in (*card.texts, *spoken):
        if text.claim is None and text.part == "body":
            for token in (found for found in free_claims(text.text, (), BUILT_IN) if found not in known):
                message = f"the card says {excerpt(token)}, in {excerpt(text.text)}, which is no listed value"
                yield Finding("value", message, card.path, text.line, fix)
