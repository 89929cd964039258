"""Why a stored file is not what would be built now, in terms of the values that differ."""

from collections.abc import Iterator

from evicard.base.findings import REBUILD, EvicardError, Finding, excerpt
from evicard.base.outputs import evidence_path
from evicard.evidence import statement
from evicard.evidence.statement import Claim, Statement
from evicard.linter.card import StoredCard, stored_card
from evicard.linter.claims import differences, lines_by_claim, missing, name_of, related_to, squeezed, unlisted
from evicard.pipeline.card import BuiltCard, CardBuilder
from evicard.pipeline.outputs import stored
from evicard.render import renderer

NOTHING = "(nothing)"


def changes(old: Statement, new: Statement, path: str, rule: str, fix: str | None) -> Iterator[Finding]:
    """Each value that differs, old beside new."""
    before, after = ({(claim.id, claim.label): claim for claim in one.predicate.values} for one in (old, new))
    by_id = {claim.id: claim for key, claim in before.items() if key not in after}
    for key, claim in after.items():
        was = before.get(key) or by_id.pop(claim.id, None)
        if was is None or (was.text, was.verdict) != (claim.text, claim.verdict):
            message = f"{name_of(claim)}: {_said(was, claim)} -> {_said(claim, was)}"
            yield Finding(rule, message, path, None, fix, related_to(claim))
    for claim in by_id.values():
        yield Finding(rule, f"{name_of(claim)}: {_said(claim, None)} -> {NOTHING}", path, None, fix)
    if old.predicate.point_in_time != new.predicate.point_in_time and ("at", None) not in after:
        times = " -> ".join(one.predicate.point_in_time.time for one in (old, new))
        yield Finding(rule, f"the point in time: {times}", path, None, fix)


def _said(claim: Claim | None, other: Claim | None) -> str:
    if claim is None:
        return NOTHING
    return excerpt(claim.text, 200) + (f" ({claim.verdict})" if other and other.text == claim.text else "")


def why_stale(builder: CardBuilder, made: BuiltCard, path: str, content: bytes | None) -> list[Finding]:
    if content is None:
        return [Finding("stale", "the file is missing", path, None, REBUILD)]
    if content.replace(b"\r\n", b"\n") == made.files[path]:
        fix = f"put `* -text` in cards/.gitattributes, and {REBUILD}"
        return [Finding("stale", "only its line endings differ, as after git's autocrlf", path, None, fix)]
    try:
        findings = _card(builder, made, path, content) if path.endswith(".svg") else _evidence(made, path, content)
    except EvicardError as error:
        findings = [Finding("stale", finding.message, path, finding.line, REBUILD) for finding in error.findings]
    return findings or [
        Finding("stale", "the file was edited, or its definition, template or settings were", path, None, REBUILD)
    ]


def _evidence(made: BuiltCard, path: str, content: bytes) -> list[Finding]:
    old = statement.decode(content, path)
    if findings := list(changes(old, made.statement, path, "stale", REBUILD)):
        return findings
    before, after = (
        {(subject.name, subject.digest.sha256) for subject in one.subject} for one in (old, made.statement)
    )
    names = sorted({name for name, _ in before ^ after})
    return [Finding("stale", f"no value differs, but the receipt {name} does", path, None, REBUILD) for name in names]


def _card(builder: CardBuilder, made: BuiltCard, path: str, content: bytes) -> list[Finding]:
    card, fresh = stored_card(content, path), stored_card(made.files[path], path)
    if card is None or fresh is None:
        return [Finding("stale", "evicard did not generate this file", path, None, f"move it away, and {REBUILD}")]
    evidence = stored(builder.inputs.root, evidence_path(made.card.name))
    if card.digest != made.digest and evidence and card.digest == statement.digest_of(evidence):
        return [Finding("stale", "the card is as out of date as its evidence file", path, None, REBUILD)]
    findings = [
        *differences(card, made.statement.predicate, made.digest, "its receipts give", REBUILD),
        *_lost(card, fresh, made),
    ]
    findings += card.lint(card.contract(builder.inputs.settings.contract), builder.fonts)
    if findings or card.revision is None or card.revision == renderer.REVISION:
        return findings
    if card.revision > renderer.REVISION:
        return [Finding("stale", "a newer evicard drew this card", path, None, "upgrade evicard")]
    message = f"the card's claims hold; it is of drawing revision {card.revision}, and would now be drawn differently"
    return [Finding("revision", message, path, None, f"{REBUILD} when it suits you", level="note")]


def _lost(card: StoredCard, fresh: StoredCard, made: BuiltCard) -> Iterator[Finding]:
    """What a fresh drawing says and the stored one does not, and any number that only the stored one says."""
    claims, drawn = made.statement.predicate.values, lines_by_claim(card)
    for index in sorted(lines_by_claim(fresh).keys() - drawn.keys()):
        yield missing(card, claims[index], REBUILD)
    declared = squeezed("".join(text.text for text in card.texts))
    typed = squeezed(str(made.statement.predicate.definition))
    for text in fresh.texts:
        if (
            text.claim is None
            and text.part == "body"
            and squeezed(text.text) in typed
            and squeezed(text.text) not in declared
        ):
            yield Finding("stale", f"the card does not say {excerpt(text.text)}", card.path, None, REBUILD)
    yield from unlisted(
        card, " ".join([made.description, *(text.text for text in fresh.texts if text.part == "body")]), REBUILD
    )
