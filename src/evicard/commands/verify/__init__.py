"""`verify`: a reader's check of a published card, with no project. It trusts nothing but the evidence file's digest."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from evicard.base import limits
from evicard.base.files import Root
from evicard.base.findings import CheckFailed, EvidenceError, Finding, UsageError, excerpt
from evicard.base.outputs import EVIDENCE_SUFFIX
from evicard.base.report import Report
from evicard.base.text import printable
from evicard.commands.lint import project_fonts
from evicard.definitions.loading import definition_of
from evicard.definitions.settings import Contract
from evicard.evidence import statement
from evicard.evidence.blocks import block_specs
from evicard.evidence.statement import Predicate, Statement
from evicard.linter.card import StoredCard, stored_card
from evicard.linter.claims import differences, lines_by_claim, missing, name_of, squeezed, unlisted
from evicard.pipeline.evaluate import Evaluator
from evicard.pipeline.inputs import Job
from evicard.pipeline.locate import Where, find_root, read_given
from evicard.pipeline.staleness import changes
from evicard.receipts.globs import Tree
from evicard.receipts.pins import Pin
from evicard.receipts.store import Store
from evicard.typeset.shaping import Fonts, UserFont
from evicard.values.verdicts import BUILT_IN, folded

_DISTRUST = "do not rely on this card; ask its author for the files as they were built"
_ALWAYS_DRAWN = re.compile(r"title|subtitle|verdict|block\d+\.(result|.*\.(label|value|verdict|at_least|at_most))")


def verify(card: Where, root: Where = ".", *, receipts: Where | None = None, fonts: Sequence[Where] = ()) -> Report:
    """Holds a card's outlines, text and digest to the evidence file beside it.

    With `receipts`, a folder that holds them, their hashes and the values that they yield are checked too. `fonts` are
    the author's own fonts, if the card was drawn with any.
    """
    path = os.fspath(card)
    try:
        drawn = stored_card(read_given(root, card), path)
    except CheckFailed as error:
        return Report(error.findings)
    if drawn is None:
        raise UsageError("usage", "evicard did not draw this file", path, fix="`evicard lint` judges any SVG")
    content, stated, beside = _evidence_beside(root, path)
    own = Fonts([_font(root, os.fspath(font)) for font in fonts]) if fonts else None
    # The author's contract is not known here, so the card is held only to being visible.
    report = Report(
        drawn.lint(Contract(material=1, text=1, contrast=1.2), own or project_fonts(find_root(root))), cards=1
    )
    if drawn.digest == statement.digest_of(content.replace(b"\r\n", b"\n")) != statement.digest_of(content):
        message = "the digest differs only by line endings, as after git's autocrlf"
        report.add([Finding("digest", message, beside, None, "download the file again, byte for byte")])
    report.add(differences(drawn, stated.predicate, statement.digest_of(content), "its evidence file says", _DISTRUST))
    # A project's own template may leave a value to the description.
    if not drawn.root.findall(".//*[@data-template]"):
        report.add(_left_out(drawn, stated.predicate))
    report.add(_added(drawn, stated))
    if receipts is not None:
        report.add(_recomputed(stated, beside, Path(root) / receipts))
    return report


def _font(root: Where, given: str) -> UserFont:
    """`FILE#2` is a font of a collection."""
    path, index = found.groups() if (found := re.fullmatch("(.+)#([0-9]{1,4})", given)) else (given, "0")
    return UserFont(path, read_given(root, path, limits.RECEIPT_BYTES), int(index))


def _evidence_beside(root: Where, path: str) -> tuple[bytes, Statement, str]:
    stem = os.path.splitext(path)[0]
    names = [
        name + EVIDENCE_SUFFIX
        for name in (stem, stem.removesuffix(".dark"), stem.removesuffix(".dark").removesuffix(".narrow"))
    ]
    beside = next((name for name in names if os.path.lexists(Path(root) / name)), names[-1])
    try:
        content = read_given(root, beside, limits.RECEIPT_BYTES)
        return content, statement.decode(content, beside), beside
    except UsageError as error:
        raise EvidenceError.of(error.findings) from None


def _left_out(card: StoredCard, predicate: Predicate) -> Iterator[Finding]:
    """Values, and the words that say what they are, which the card does not draw."""
    drawn, declared = lines_by_claim(card), squeezed("".join(text.text for text in card.texts))
    filled = {claim.id.partition(".")[0] for claim in predicate.values if ".item" in claim.id}
    headings = [str(predicate.definition.get(key, "")) for key in ("title", "subtitle")]
    words = [printable(heading) for heading in headings if "{{" not in heading]
    for index, claim in enumerate(predicate.values):
        if ".column" in claim.id and claim.id.partition(".")[0] not in filled:
            continue  # A table with no rows is left out.
        if claim.text.strip() and claim.text not in ("true", "false", "GAP") and _ALWAYS_DRAWN.fullmatch(claim.id):
            if index not in drawn:
                yield missing(card, claim, _DISTRUST)
            elif claim.label and ".item" in claim.id:
                words += claim.label.split(", ")
    for phrase in dict.fromkeys(words):
        if squeezed(phrase) not in declared:
            yield Finding("value", f"the card does not say {excerpt(phrase)}", card.path, None, _DISTRUST)


def _added(card: StoredCard, stated: Statement) -> Iterator[Finding]:
    """Numbers, verdicts and receipts on the card that the evidence file does not list."""
    listed = [*(claim.text for claim in stated.predicate.values), str(stated.predicate.definition)]
    yield from unlisted(card, " ".join(listed), _DISTRUST)
    hashes = {subject.digest.sha256[:8] for subject in stated.subject}
    for cited in re.findall(r" ([0-9a-f]{8}) ·", card.footer):
        if cited not in hashes:
            message = f"the footer cites a receipt {cited} that the evidence file does not"
            yield Finding("value", message, card.path, None, _DISTRUST)


class _ReadersCopy(Store):
    """The evidence file's subjects as pins, over a folder that is the project or any folder on their paths."""

    def __init__(self, folder: Path, stated: Statement) -> None:
        time = stated.predicate.point_in_time.time
        super().__init__(Root(folder), {one.name: Pin(one.name, one.digest.sha256, -1, time) for one in stated.subject})
        self.tree = Tree(None, self.pins)

    def unverified(self, path: str) -> bytes:
        parts = path.split("/")
        for name in ("/".join(parts[skipped:]) for skipped in range(len(parts))):
            if self.root.exists(name):
                return super().unverified(name)
        raise EvidenceError(
            "missing", f"the receipt is not in {self.root.path.name}/", path, fix="ask the author for it"
        )


def _recomputed(stated: Statement, path: str, folder: Path) -> Iterator[Finding]:
    if not folder.is_dir():
        raise UsageError("usage", "there is no such folder", str(folder))
    predicate, store = stated.predicate, _ReadersCopy(folder, stated)
    for subject in stated.subject:
        store.receipt(subject.name)
    words = {folded(word): kind for word, kind in predicate.verdict_words.items()} | BUILT_IN
    reader = Evaluator(
        definition_of(
            predicate.card,
            path,
            "",
            predicate.definition,
            block_specs(str(one.get("type")) for one in predicate.definition.get("block", ())),
        ),
        store,
        words,
        schemas=False,
    )
    try:
        _, again = reader.read(Job(predicate.card, predicate.card, predicate.each))
    except CheckFailed as error:
        yield from error.findings
        return
    for finding in changes(stated, again, path, "value", _DISTRUST):
        yield replace(finding, message=f"the receipts yield another value: {finding.message}")
    for claim, computed in zip(predicate.values, again.predicate.values, strict=False):
        if claim.text == computed.text and (claim.expression, claim.label) != (computed.expression, computed.label):
            message = f"{name_of(claim)} is listed as {excerpt(claim.expression)}, but the definition has "
            yield Finding(
                "value", f"{message}{name_of(computed)} as {excerpt(computed.expression)}", path, None, _DISTRUST
            )
