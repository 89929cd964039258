"""`verify --receipts`: hashes the receipts, evaluates the published definition again, and compares the evidence."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from evicard.base import VERSION
from evicard.base.files import Root
from evicard.base.findings import CheckFailed, EvicardError, EvidenceError, Finding, UsageError, excerpt
from evicard.commands.verify.evidence_file import DISTRUST, PublishedEvidence, unchecked
from evicard.definitions.loading import definition_of
from evicard.evidence.blocks import block_specs
from evicard.evidence.card import Card, texts_in
from evicard.evidence.drawing import stored_content
from evicard.evidence.languages import recorded_language
from evicard.evidence.statement import Statement
from evicard.pipeline.changes import changes, claim_name, same_but_for_wording, value_changes
from evicard.pipeline.evaluate import Evaluator
from evicard.pipeline.jobs import Job
from evicard.receipts.globs import Tree
from evicard.receipts.pins import Pin
from evicard.receipts.store import Store, shell_word
from evicard.render.revision import REVISION
from evicard.values.model import Number, Source

_UNKNOWN_SIZE = -1
_LONGEST_PLACES = 200


class _ReadersStore(Store):
    """Takes the evidence file's subjects as the pins, in a folder that is the project or any folder on their paths."""

    def __init__(self, folder: Path, evidence: Statement) -> None:
        time = evidence.predicate.point_in_time.time
        pins = {one.name: Pin(one.name, one.digest.sha256, _UNKNOWN_SIZE, time) for one in evidence.subject}
        super().__init__(Root(folder), pins)
        self.tree = Tree(None, self.pins)

    def unverified(self, path: str) -> bytes:
        parts = path.split("/")
        for skipped in range(len(parts)):
            if self.root.exists(name := "/".join(parts[skipped:])):
                return super().unverified(name)
        message = f"the receipt is not in {self.root.path.name}/"
        raise EvidenceError("missing", message, path)


def recompute(
    evidence: PublishedEvidence, folder: Path, kept_in: str | None = None
) -> tuple[list[Finding], dict[int, Number] | None]:
    """The findings, and the exact number behind each value by its index, if the values could be computed.

    `kept_in` is the folder of an edition that has the receipts, in case `folder` has later ones.
    """
    if not folder.is_dir():
        raise UsageError("usage", "there is no such folder", str(folder))
    store = _ReadersStore(folder, evidence.statement)
    for subject in evidence.statement.subject:
        _require_published_hash(store, subject.name, kept_in)
    try:
        card, computed = _evaluate(evidence, store)
    except EvicardError as error:
        if release := evidence.earlier_release:
            return [_no_longer_evaluated(evidence, release, error)], None
        if not isinstance(error, CheckFailed):
            raise
        return error.findings, None
    findings = list(_differences(evidence, card, computed))
    texts = [text for block in card.blocks for text in texts_in(block)]
    return findings, {text.claim: text.number for text in texts if text.claim is not None and text.number is not None}


def _require_published_hash(store: Store, name: str, kept_in: str | None) -> None:
    try:
        store.receipt(name)
    except EvidenceError as error:
        # The store advises an author, who can pin the file again. A reader has no pins.
        fix = "ask the author for the receipt, byte for byte as it was when the card was built"
        if kept_in and not store.root.path.as_posix().endswith(kept_in):
            fix = f"the card is frozen, and its edition keeps its receipts: pass --receipts {shell_word(kept_in)}"
        raise EvidenceError.of(replace(finding, fix=fix) for finding in error.findings) from None


def _evaluate(evidence: PublishedEvidence, store: Store) -> tuple[Card, Statement]:
    predicate = evidence.predicate
    # Evaluating a block takes no template, so any type that is not built in is taken for one of the project's.
    blocks = predicate.definition.get("block")
    types = [str(block.get("type")) for block in blocks if isinstance(block, dict)] if isinstance(blocks, list) else []
    definition = definition_of(predicate.card, evidence.path, "", predicate.definition, block_specs(types))
    evaluator = Evaluator(definition, store, evidence.verdict_words, recorded_language(predicate), schemas=False)
    return evaluator.read(Job(predicate.card, predicate.card, predicate.each))


def _no_longer_evaluated(evidence: PublishedEvidence, release: str, error: EvicardError) -> Finding:
    """A later release may refuse what an earlier one guessed at. That does not make the earlier card forged."""
    message = f"the receipts have the published hashes, but evicard {VERSION} does not compute values from them: "
    message += f"{error.findings[0].message}. Not checked: whether the receipts yield the values"
    return unchecked(message, evidence.path, f"verify it with evicard {release}, which built it")


def _differences(evidence: PublishedEvidence, card: Card, computed: Statement) -> Iterator[Finding]:
    stated, path = evidence.statement, evidence.path
    if other_values := list(changes(stated, computed, path, "value", DISTRUST, ignored_wording=card.wording)):
        for finding in other_values:
            yield replace(finding, message=f"the receipts yield another value: {finding.message}")
        return
    for change in value_changes(stated, computed):
        message = f"this release words a value differently. Not checked: the wording of {change}"
        yield unchecked(message, path, "read the two side by side, or verify with the release that built the card")
    yield from _other_expressions(evidence, card, computed)
    if not evidence.earlier_release:
        yield from _other_sources(evidence, computed)
    read = {subject.name: subject for subject in computed.subject}
    for subject in stated.subject:
        if subject.name not in read:
            yield Finding("value", f"the definition does not read the receipt {subject.name}", path, None, DISTRUST)
        elif subject.annotations != read[subject.name].annotations:
            message = f"the commit or the inputs cited for {subject.name} are not those that it records"
            yield Finding("value", message, path, None, DISTRUST)
    if not set(stated.predicate.totals) <= set(computed.predicate.totals):
        yield Finding("value", "a row is listed as a total, but is not one", path, None, DISTRUST)
    drawing = stated.predicate.drawing
    if drawing and drawing.revision == REVISION and drawing.content != _as_read_back(stored_content(card)):
        message = "the evidence file draws proportions or words that the receipts and the definition do not give"
        yield Finding("value", message, path, None, DISTRUST)


def _as_read_back(content: object) -> object:
    """As it would come from the evidence file, in which a tuple has become a list."""
    return msgspec.json.decode(msgspec.json.encode(content))


def _other_expressions(evidence: PublishedEvidence, card: Card, computed: Statement) -> Iterator[Finding]:
    """Values that have the right text, but are listed under another expression or label than the definition's."""
    by_id = {claim.id: claim for claim in computed.predicate.values}
    same_order = evidence.statement.revision != REVISION or [*by_id] == [one.id for one in evidence.predicate.values]
    if not same_order or len(by_id) != len(evidence.predicate.values):
        yield Finding("value", "the values are not listed as the definition gives them", evidence.path, None, DISTRUST)
        return
    for claim in evidence.predicate.values:
        own = by_id[claim.id]
        if claim.unit != own.unit and evidence.statement.revision == REVISION:
            message = f"{claim_name(claim)} is listed with another unit than the receipts yield"
            yield Finding("value", message, evidence.path, None, DISTRUST)
        # An expression with no hole, such as `all(items)`, is evicard's own description of what a block concluded.
        same_expression = claim.expression == own.expression or "{{" not in own.expression
        if not same_expression or not same_but_for_wording(claim.label or "", own.label or "", card.wording):
            message = f"{claim_name(claim)} is listed as {excerpt(claim.expression)}, but the definition has "
            message += f"{claim_name(own)} as {excerpt(own.expression)}"
            yield Finding("value", message, evidence.path, None, DISTRUST)


def _other_sources(evidence: PublishedEvidence, computed: Statement) -> Iterator[Finding]:
    """Values that cite other places than they are read from. A note, because a release may cite a place otherwise."""
    read_from = {claim.id: claim.sources for claim in computed.predicate.values}
    for claim in evidence.predicate.values:
        read = read_from.get(claim.id, ())
        if not _cites(claim.sources, read):
            message = f"{claim_name(claim)} cites {_places(claim.sources)}, but is read from {_places(read)}. "
            message += "Not checked: the sources that the evidence file lists for it"
            yield unchecked(message, evidence.path, "verify with the release that built the card")


def _cites(cited: Sequence[Source], read: Sequence[Source]) -> bool:
    """A cited pointer may end early: the author's privacy settings cut it before a private key."""
    if {source.receipt for source in cited} != {source.receipt for source in read}:
        return False
    places = {Source(source.receipt, start) for source in read for start in _starts_of(source.pointer)}
    return places.issuperset(cited)


def _starts_of(pointer: str) -> list[str]:
    """`/a/b` gives the empty pointer, `/a` and `/a/b`."""
    keys = pointer.split("/")
    return ["/".join(keys[:count]) for count in range(len(keys) + 1)]


def _places(sources: Sequence[Source]) -> str:
    return excerpt(", ".join(f"{source.receipt} {source.pointer}" for source in sources), _LONGEST_PLACES)
