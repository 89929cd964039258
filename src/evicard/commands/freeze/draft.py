"""Makes an edition in memory. Its cards are built again from the checked inputs, and never copied from disk."""

import re
import secrets
from collections.abc import Iterator
from hashlib import sha256
from urllib.parse import unquote

from msgspec import Struct
from msgspec.structs import replace

from evicard.base import git
from evicard.base.files import project_name
from evicard.base.findings import CheckFailed, EvidenceError, Finding, UsageError
from evicard.base.outputs import CARDS, EDITIONS, edition_folder, evidence_path, png_path, svg_path
from evicard.commands.freeze.correction import Corrector
from evicard.commands.freeze.rewriting import marked, refilled
from evicard.editions import manifest
from evicard.editions.citations import LINK, ScannedPost
from evicard.editions.frozen import FrozenPost
from evicard.editions.git_files import git_files
from evicard.editions.links import THIS_EDITION
from evicard.editions.manifest import FORMAT_VERSION, MANIFEST, RULE, Citation, Edition, Manifest
from evicard.editions.notice import notice_lines
from evicard.evidence.languages import language_of_post
from evicard.pipeline.card import BuiltCard
from evicard.pipeline.jobs import list_jobs
from evicard.pipeline.posts import FilledPost
from evicard.pipeline.project import ProjectBuild
from evicard.receipts.ignored import is_deliberate

_PICTURE_NAME = re.compile(
    rf"(?P<edition>{EDITIONS}/[0-9a-f]{{12}}/)?(?P<name>{CARDS}/[^\s\"'<>]{{1,500}}?\.(?:svg|png))"
)
_LINK_DEFINITION = re.compile(r" {0,3}\[[^^\]][^\]]*\]:")


class NewEdition(Struct):
    edition: Edition
    files: dict[str, bytes]
    """By project name."""
    post: bytes
    notes: list[Finding]


class Draft:
    def __init__(self, built: ProjectBuild, post: FilledPost, date: str, reason: str | None, *, accept: bool) -> None:
        self._accept, self._literals = accept, post.literals
        self._built, self._builder, self._settings = built, built.builder, built.settings
        self._path, self._date, self._reason = post.path, date, reason
        self._earlier = post.frozen.edition if post.frozen else None
        self._summaries = {summary.name: summary for summary in built.result.summaries}
        self.card_of_file = dict(self._card_files())
        # A post that is not UTF-8 has a finding, and gets no further than this.
        self._post = ScannedPost(post.path, post.stored.decode(errors="replace").encode(), built.settings)
        cited = self._post.cited(self._earlier.digest if self._earlier else "")
        phrases = (phrase for summary in built.result.summaries for phrase in summary.phrases)
        with_phrases = {phrase.card for phrase in phrases if phrase.post == post.path}
        copied = set(built.copies.copied_cards(post.path) if built.copies else ())
        by_citations = {card for one in cited for card in self._cards_behind(one.citation)}
        self.cards = sorted(by_citations | with_phrases | copied)
        """Those that the post cites."""

    def finish(self) -> NewEdition:
        """Raises `CheckFailed` if the post cannot be filled, or may not be published."""
        language = language_of_post(self._settings, self._path)
        corrector = Corrector(self._built.root, self._earlier, self._date, language) if self._earlier else None
        cards = self._build_cards(corrector)
        if not cards and not corrector:
            fix = "give it a phrase or a figure, and run `evicard build`"
            raise UsageError("nothing", "the post cites no card, so there is nothing to freeze", self._path, fix=fix)
        # The digest follows from what the post shows, so the post is first written with a stand-in.
        stand_in = secrets.token_hex(6)
        content, reread = refilled(self._post, self._earlier, cards, stand_in, self._built, self._literals)
        if reread and not self._accept:
            fix = "reword what is no longer true, then run the command again with --accept"
            raise CheckFailed.of(replace(finding, fix=fix) for finding in reread)
        citations = [one.citation for one in self._scan(content).cited(stand_in)]
        notice: list[str] = []
        notes = [replace(finding, fix=None, level="note") for finding in reread]
        if corrector:
            mask, corrected = self._builder.scanner.masked, self._scan(content).document
            differences = corrector.differences(citations, cards, mask, self._path, corrected)
            notice = notice_lines(
                corrector.earlier, self._date, self._reason or "", differences, corrector.replaced, language
            )
            notes += [
                Finding("change", "{}: '{}' -> '{}'".format(*row), self._path, level="note") for row in differences
            ]
        format = self._post.document.format
        if format.has_markers:
            content = marked(self._scan(content), stand_in, notice)
        elif corrector:
            message = f"evicard writes no notice of correction into {format.value}"
            notes.append(Finding(RULE, message, self._path, fix="tell its readers in your own words", level="note"))
        inputs = self._inputs(cards)
        encoded = manifest.encode(self._manifest(cards, inputs, citations, self._stored_notice(content, stand_in)))
        digest = manifest.short_digest(sha256(encoded).hexdigest())
        edition = manifest.decode(encoded, f"{edition_folder(digest)}/{MANIFEST}")
        frozen = FrozenPost(self._path, content.replace(stand_in.encode(), digest.encode()), edition)
        frozen.stored = frozen.readdressed(self._settings)
        self._require_publishable(frozen, edition)
        files = {name: data for card in cards.values() for name, data in card.files.items()} | inputs
        kept = {edition.path(name): data for name, data in (files | {MANIFEST: encoded}).items()}
        notes += [_kept_out_of_git(edition.path(name)) for name in edition.manifest.uncommitted]
        notes += self._unfrozen_pictures(frozen.stored, edition)
        return NewEdition(edition, kept | git_files(edition), frozen.stored, notes)

    def _scan(self, content: bytes) -> ScannedPost:
        return ScannedPost(self._path, content, self._settings)

    def _card_files(self) -> Iterator[tuple[str, str]]:
        """Each file that a build or an export writes for a card, with that card."""
        for name, summary in self._summaries.items():
            yield evidence_path(name), name
            for variant in summary.variants:
                yield svg_path(name, variant), name
                yield png_path(svg_path(name, variant)), name

    def _cards_behind(self, citation: Citation) -> list[str]:
        """A marker that names no card is reported when the post is filled."""
        if citation.kind == "index":
            return [name for name in self._summaries if name.rpartition("/")[0] == citation.name]
        if citation.kind == LINK:
            name = self.card_of_file.get(citation.name.removeprefix(f"{THIS_EDITION}/"), "")
        elif citation.kind in ("value", "code"):
            name = citation.name.rpartition(".")[0]
        else:
            name = citation.name
        return [name] if name in self._summaries else []

    def _build_cards(self, corrector: Corrector | None) -> dict[str, BuiltCard]:
        jobs = {job.name: job for job in list_jobs(self._builder.inputs, self._builder.store.tree)}
        cards = {}
        for name in self.cards:
            today = self._builder.evaluate(jobs[name]) if name in jobs else None
            if today is None or today.digest != self._summaries[name].digest:
                message = "the receipts changed after they were checked"
                raise EvidenceError("pin-mismatch", message, fix="run the command again")
            correction = corrector.correction_of(today) if corrector else None
            cards[name] = self._builder.build(replace(jobs[name], correction=correction))
        return cards

    def _inputs(self, cards: dict[str, BuiltCard]) -> dict[str, bytes]:
        """All that `verify` needs to compute the cards' values and to draw them again."""
        pinned, templates = set(), set()
        for card in cards.values():
            pinned |= {subject.name for subject in card.statement.subject}
            if drawing := card.statement.predicate.drawing:
                pinned |= {font.name for font in drawing.fonts}
                templates |= {template.name for template in drawing.templates}
        if clash := pinned & {MANIFEST, ".gitignore", ".gitattributes"}:
            message = "an edition has a file of its own under this name"
            raise UsageError("name-clash", message, min(clash), fix="move the receipt into receipts/")
        inputs = {name: self._builder.store.verified(name) for name in sorted(pinned)}
        return inputs | {name: self._builder.inputs.templates[name].encode() for name in sorted(templates)}

    def _manifest(
        self, cards: dict[str, BuiltCard], inputs: dict[str, bytes], citations: list[Citation], notice: str
    ) -> Manifest:
        ignored = git.ignored(self._built.root, inputs)
        return Manifest(
            evicard_edition=FORMAT_VERSION,
            post=self._path,
            number=self._earlier.manifest.number + 1 if self._earlier else 1,
            date=self._date,
            previous=self._earlier.sha256 if self._earlier else None,
            reason=self._reason and self._reason.encode(errors="replace").decode(),
            cards={name: _hashes(card.files) for name, card in cards.items()},
            inputs=_hashes(inputs),
            uncommitted=sorted(name for name, rule in ignored.items() if is_deliberate(name, rule)),
            citations=citations,
            notice=notice,
        )

    def _stored_notice(self, content: bytes, digest: str) -> str:
        post = self._scan(content)
        if not post.document.format.has_markers:
            return ""
        if not post.edition_markers:
            message = "the post ends inside a code block or a comment, where the edition's marker would not count"
            raise CheckFailed("marker", message, self._path, fix="close it")
        return post.citation(post.edition_markers[0], digest).source

    def _require_publishable(self, post: FrozenPost, edition: Edition) -> None:
        """The post as it will be written must pass `check`. The reason is new text, and may hold a private value."""
        private = self._builder.scanner.text(self._reason or "", self._path)
        findings = [replace(one, message=f"in the reason, {one.message}", line=None) for one in private]
        findings = findings or self._builder.scanner.text(post.stored.decode(), self._path)
        findings += post.findings(self._settings)
        if self._built.root.exists(edition.folder):
            findings.append(Finding(RULE, "the edition's folder exists already", edition.folder, fix="move it away"))
        if findings:
            raise CheckFailed.of(findings)

    def _unfrozen_pictures(self, post: bytes, edition: Edition) -> Iterator[Finding]:
        """Notes on a card's picture that is named where no link can be told: in front matter, a shortcode or a URL."""
        for number, line in enumerate(post.decode().splitlines(), 1):
            if _LINK_DEFINITION.match(line):
                continue  # The links that used it have been written out, and lead to the edition.
            for found in _PICTURE_NAME.finditer(line):
                name = project_name(unquote(found["name"]))
                if not found["edition"] and name in self.card_of_file:
                    message = f"{name} is named here but not linked in the project, and so this place is not frozen"
                    fix = (
                        f"if it shows the card, write {edition.path(name)}"
                        if edition.path(name) in edition.files()
                        else None
                    )
                    yield Finding(RULE, message, self._path, number, fix, level="note")


def _hashes(files: dict[str, bytes]) -> dict[str, str]:
    return {name: sha256(content).hexdigest() for name, content in files.items()}


def _kept_out_of_git(path: str) -> Finding:
    message = "git is told to ignore the receipt, and so it ignores this copy too"
    return Finding("ignored", message, path, fix="keep a backup of it", level="note")
