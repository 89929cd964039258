"""Says why a stored file is not what would be built now. `check` has already failed it: this only gives the reason."""

from evicard.base.conflicts import find_conflicts
from evicard.base.findings import REBUILD, EvicardError, Finding, OutdatedDrawing, Related
from evicard.base.git import is_lfs_pointer
from evicard.base.outputs import SVG_SUFFIX, evidence_path
from evicard.evidence import statement
from evicard.evidence.statement import Statement
from evicard.linter.card import StoredCard, stored_card
from evicard.pipeline.card import BuiltCard, CardBuilder
from evicard.pipeline.changes import changes
from evicard.pipeline.comparison import difference, misstated_values
from evicard.pipeline.outputs import not_ours, stored
from evicard.render.revision import RELEASES, REVISION


def why_stale(builder: CardBuilder, built: BuiltCard, path: str, content: bytes | None) -> list[Finding]:
    """At least one finding for the file at `path`, which holds `content` where `built` has other bytes."""
    if content is None:
        return [_stale("the file is missing", path)]
    if content.replace(b"\r\n", b"\n") == built.files[path]:
        fix = f"put `* -text` in cards/.gitattributes, and {REBUILD}"
        return [_stale("only its line endings differ, as after git's autocrlf", path, fix)]
    if is_lfs_pointer(content):
        return not_ours(path, content).findings
    if find_conflicts(content):
        return [_stale("the file holds merge-conflict markers", path)]
    try:
        if path.endswith(SVG_SUFFIX):
            findings = _why_card_is_stale(builder, built, path, content)
        else:
            findings = _why_evidence_is_stale(built, path, statement.decode(content, path))
    except EvicardError as error:
        findings = [Finding("stale", finding.message, path, finding.line, REBUILD) for finding in error.findings]
    return findings or [_stale("the file was edited, or its definition, template or settings were", path)]


def _stale(message: str, path: str, fix: str = REBUILD) -> Finding:
    return Finding("stale", message, path, None, fix)


def _why_evidence_is_stale(built: BuiltCard, path: str, old: Statement) -> list[Finding]:
    changed_values = _changed_values(old, built, path)
    if release := _of_another_release(old, path, values_hold=not changed_values):
        return [release, *changed_values]
    if changed_values:
        return changed_values
    names = sorted({name for name, _ in _receipts(old) ^ _receipts(built.statement)})
    return [_stale(f"no value differs, but the receipt {name} does", path) for name in names]


def _receipts(evidence: Statement) -> set[tuple[str, str]]:
    return {(subject.name, subject.digest.sha256) for subject in evidence.subject}


def _changed_values(old: Statement, built: BuiltCard, path: str) -> list[Finding]:
    # From the same receipts, another `reason` is an earlier release's wording. From others, it is another result.
    is_upgrade = old.revision in RELEASES and old.revision != REVISION and _receipts(old) == _receipts(built.statement)
    wording = built.card.wording if is_upgrade else set()
    return list(changes(old, built.statement, path, "stale", REBUILD, ignored_wording=wording))


def _of_another_release(old: Statement, path: str, *, values_hold: bool) -> Finding | None:
    if old.revision is not None and old.revision > REVISION:
        message = f"the file is of drawing revision {old.revision}, which this evicard does not know"
        return _stale(message, path, "upgrade evicard, if a newer one built it")
    if old.revision not in RELEASES or old.revision == REVISION:
        return None
    values = "its values still hold" if values_hold else "its values no longer hold"
    message = f"an earlier evicard ({RELEASES[old.revision]}) built this file; {values}, and `build` redraws the card"
    return _stale(message, path)


def _why_card_is_stale(builder: CardBuilder, built: BuiltCard, path: str, content: bytes) -> list[Finding]:
    card = stored_card(content, path)
    if card is None:
        return [*not_ours(path).findings]
    if card.digest != built.digest and (old := _cited_evidence(builder, built, card)):
        edited = list(misstated_values(card, old.predicate.values, "its evidence file says", REBUILD))
        values_hold = not edited and not _changed_values(old, built, path)
        release = _of_another_release(old, path, values_hold=values_hold)
        message = "the card was drawn from an evidence file that is out of date"
        evidence = evidence_path(built.card.name)
        return [release or OutdatedDrawing("stale", message, path, None, REBUILD, (Related(evidence),)), *edited]
    findings = list(misstated_values(card, built.statement.predicate.values, "its receipts give", REBUILD))
    if card.digest != built.digest:
        return [*findings, _stale(f"the footer cites the evidence digest {card.digest}, not {built.digest}", path)]
    found = difference(card, built.files[path], REBUILD)
    return [*findings, found] if found else findings


def _cited_evidence(builder: CardBuilder, built: BuiltCard, card: StoredCard) -> Statement | None:
    """The stored evidence file, if it is the one that the card's footer cites."""
    path = evidence_path(built.card.name)
    content = stored(builder.inputs.root, path)
    if content is None or statement.digest_of(content) != card.digest:
        return None
    return statement.decode(content, path)
