"""`verify`: a reader's check of a published card, with no project.

The card is drawn again from its evidence file and compared with the reader's copy. What could not be checked that way
is said in notes of the rule `partial`.
"""

import os
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from evicard.base import limits
from evicard.base.findings import CheckFailed, EvidenceError, Finding, UsageError
from evicard.base.outputs import EVIDENCE_SUFFIX, Variant, possible_variants
from evicard.base.report import Report
from evicard.commands.verify.author_files import AuthorFiles
from evicard.commands.verify.declared_text import check_declared_text
from evicard.commands.verify.editions import FrozenCopy
from evicard.commands.verify.evidence_file import DISTRUST, PublishedEvidence, unchecked
from evicard.commands.verify.recompute import recompute
from evicard.commands.verify.redraw import CannotRedraw, redraw
from evicard.evidence import statement
from evicard.linter.card import StoredCard, stored_card
from evicard.pipeline.comparison import difference, misstated_values
from evicard.pipeline.locate import Where, find_root, read_given
from evicard.render.revision import RELEASES, REVISION
from evicard.values.model import Number

_DOWNLOAD_AGAIN = "download the file again, byte for byte"


class Verification(Report):
    """The report of `verify`, which also says how far the check went."""

    recomputed: bool = False
    """Whether the values were computed again from the receipts."""
    edition: str | None = None
    """The folder of an edition that has the file's very hash."""


def verify(
    card: Where,
    root: Where = ".",
    *,
    receipts: Where | None = None,
    fonts: Sequence[Where] = (),
    templates: Where | None = None,
) -> Verification:
    """Draws `card` again from the evidence file beside it, and compares the two. `card` may be an evidence file alone.

    With `receipts`, a folder that holds them, their hashes and the values that they yield are checked too. `fonts` and
    the folder `templates` are the author's own, if the card was drawn with any. `report.partial` tells whether
    something could not be checked.
    """
    path = os.fspath(card)
    stored, variant = None, None
    try:
        if path.lower().endswith(".json"):
            evidence = _read_evidence(root, path)
        else:
            content = read_given(root, path)
            _refuse_png(content, path)
            stored = _read_card(content, path)
            evidence, variant = _evidence_beside(root, path)
            _refuse_unreleased_card(stored, evidence)
            _refuse_other_variant(stored, variant, evidence)
    except CheckFailed as error:
        return Verification(error.findings)
    project = find_root(root)
    frozen = FrozenCopy(evidence, Path(root, evidence.path), project)
    report = Verification(cards=1 if stored else 0)
    exact_numbers = None
    if receipts is not None:
        findings, exact_numbers = recompute(evidence, Path(root, receipts), _where_receipts_are_kept(frozen, root))
        report.add(findings)
        report.recomputed = exact_numbers is not None
    drawing = None
    if stored and variant is not None:
        drawing = content, variant
        files = AuthorFiles(root, project, fonts, templates, [receipts, frozen.folder])
        report.add(_check_card(stored, variant, evidence, files, exact_numbers))
    elif receipts is None:
        message = f"the values were not checked: the file is well-formed, and its digest is {evidence.digest}"
        report.add([unchecked(message, evidence.path, "pass --receipts DIR, or compare that digest with the post's")])
    report.add(frozen.compare(path, drawing))
    if report.ok and frozen.edition:
        report.edition = frozen.edition.folder if frozen.holds(drawing) else None
        report.add(filter(None, [frozen.superseded(path, variant)]))
    return report


def _where_receipts_are_kept(frozen: FrozenCopy, start: Where) -> str | None:
    """The edition's folder as the reader would type it. An export's has no receipts."""
    if frozen.edition is None or frozen.folder is None:
        return None
    if not any((frozen.folder / name).exists() for name in frozen.edition.manifest.inputs):
        return None
    here = Path(start).resolve()
    return frozen.folder.relative_to(here).as_posix() if frozen.folder.is_relative_to(here) else str(frozen.folder)


def _check_card(
    card: StoredCard,
    variant: Variant,
    evidence: PublishedEvidence,
    files: AuthorFiles,
    exact_numbers: dict[int, Number] | None,
) -> list[Finding]:
    findings = list(misstated_values(card, evidence.predicate.values, "its evidence file says", DISTRUST))
    if card.digest != evidence.digest:
        # Its drawing would differ too, in the footer, and saying so would add nothing.
        return [_other_digest(card, evidence), *findings]
    try:
        found = difference(card, redraw(evidence, variant, files, exact_numbers), DISTRUST)
    except CannotRedraw as obstacle:
        return findings + check_declared_text(card, evidence, files, obstacle)
    except CheckFailed as error:
        return findings + error.findings
    return [*findings, found] if found else findings


def _other_digest(card: StoredCard, evidence: PublishedEvidence) -> Finding:
    if card.digest == statement.digest_of(evidence.content.replace(b"\r\n", b"\n")):
        message = "the digest differs only by line endings, as after git's autocrlf"
        return Finding("digest", message, evidence.path, None, _DOWNLOAD_AGAIN)
    if card.digest is None:
        return Finding("footer", "the footer lacks the evidence digest", card.path, None, DISTRUST)
    message = f"the footer cites the evidence digest {card.digest}, but the evidence file's is {evidence.digest}"
    return Finding("digest", message, card.path, None, DISTRUST)


def _refuse_png(content: bytes, path: str) -> None:
    """An export has a PNG beside each card, and that is often the file that a reader saved."""
    if content.startswith(b"\x89PNG"):
        svg = os.path.splitext(os.path.basename(path))[0] + ".svg"
        fix = f"get {svg} and its evidence file, verify those, and compare the two pictures by eye"
        raise UsageError("usage", "a PNG cannot be verified, only the SVG that it was made from", path, fix=fix)


def _read_card(content: bytes, path: str) -> StoredCard:
    try:
        card = stored_card(content, path)
    except CheckFailed as error:
        # The linter's advice is for whoever drew the file.
        raise CheckFailed.of(replace(finding, fix=_DOWNLOAD_AGAIN) for finding in error.findings) from None
    if card is None:
        raise UsageError("usage", "evicard did not draw this file", path, fix="`evicard lint` judges any SVG")
    return card


def _evidence_beside(root: Where, card: str) -> tuple[PublishedEvidence, Variant]:
    """The variant follows from the two file names, because the card's own word for it could have been edited."""
    candidates = possible_variants(os.path.splitext(card)[0])
    for stem, variant in candidates:
        if os.path.lexists(Path(root, stem + EVIDENCE_SUFFIX)):
            return _read_evidence(root, stem + EVIDENCE_SUFFIX), variant
    shortest_stem, _ = candidates[-1]
    fix = "download it into the card's folder, and keep the names that both files were published under"
    raise EvidenceError("unreadable", "the card's evidence file is missing", shortest_stem + EVIDENCE_SUFFIX, fix=fix)


def _read_evidence(root: Where, path: str) -> PublishedEvidence:
    try:
        content = read_given(root, path, limits.RECEIPT_BYTES)
        evidence = PublishedEvidence(path, content, statement.decode(content, path))
    except UsageError as error:
        raise EvidenceError.of(error.findings) from None
    drawing = evidence.predicate.drawing
    # Revision 1 was released only with version 1 of the evidence file, which has no `drawing`.
    if drawing and (drawing.revision not in RELEASES or evidence.statement.revision == 1):
        raise _never_released(drawing.revision, path)
    return evidence


def _refuse_unreleased_card(card: StoredCard, evidence: PublishedEvidence) -> None:
    """A card that will not be drawn again must at least be of the revision that its evidence file states."""
    revision = evidence.statement.revision
    if revision is None:
        raise CheckFailed("forged", "its evidence file is of a definition that draws no card", card.path, fix=DISTRUST)
    if revision == REVISION or card.revision == revision:
        return
    if card.revision not in RELEASES:
        raise _never_released(card.revision, card.path)
    message = f"the card says it is of drawing revision {card.revision}, but its evidence file is of {revision}"
    raise CheckFailed("revision", message, card.path, fix=DISTRUST)


def _refuse_other_variant(card: StoredCard, variant: Variant, evidence: PublishedEvidence) -> None:
    """A card that was saved under the name of another variant differs everywhere, and its reader should know why."""
    if evidence.earlier_release:
        return  # It is not drawn again, so its variant makes no difference.
    name = evidence.predicate.card
    for stated in Variant:
        if stated != variant and card.root.get("data-evicard") == name + stated:
            message = f"the card says it is {name}{stated}.svg, but its file is named as {name}{variant}.svg would be"
            fix = "give the file the name that it was published under, and verify it again"
            raise CheckFailed("forged", message, card.path, fix=fix)


def _never_released(revision: int | None, path: str) -> CheckFailed:
    if revision is not None and revision > REVISION:
        message = f"no release up to this one has drawing revision {revision}"
        return CheckFailed("revision", message, path, fix="upgrade evicard; if that does not help, " + DISTRUST)
    stated = "no drawing revision" if revision is None else f"drawing revision {revision}"
    return CheckFailed("revision", f"no release of evicard wrote such a file with {stated}", path, fix=DISTRUST)
