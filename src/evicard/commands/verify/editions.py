"""What the editions near a card say of it: that it is one of theirs, and whether a correction has superseded it."""

import os
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

from evicard.base.files import Root
from evicard.base.findings import Finding
from evicard.base.outputs import EDITIONS, Variant, edition_of, evidence_path, svg_path
from evicard.commands.verify.evidence_file import DISTRUST, PublishedEvidence
from evicard.editions.archive import Archive
from evicard.editions.manifest import MANIFEST, RULE, Edition

SUPERSEDED = "superseded"


class FrozenCopy:
    """Looks in the project or export that holds the file, and then in the reader's `project`."""

    def __init__(self, evidence: PublishedEvidence, place: Path, project: Root) -> None:
        """`place` is where the evidence file lies."""
        self._evidence, self._card = evidence, evidence.predicate.card
        self._sha256 = sha256(evidence.content).hexdigest()
        self._is_in_edition = False
        place = Path(os.path.abspath(place))
        self._archive, self.edition = self._find(place, [*place.parents, project.path])

    @property
    def folder(self) -> Path | None:
        """Of the edition. In a project it also holds the card's receipts, fonts and templates."""
        return self._archive.root.path / self.edition.folder if self._archive and self.edition else None

    def compare(self, path: str, drawing: tuple[bytes, Variant] | None) -> Iterator[Finding]:
        """A finding if the files lie in an edition, and are not those that it lists."""
        if self._archive is None:
            return
        if self.edition is None:
            message = f"the edition that holds this file cannot vouch for it: its {MANIFEST} is damaged"
            yield Finding(RULE, message, path, fix=DISTRUST)
        elif self._is_in_edition and not self.holds(drawing):
            yield Finding(RULE, f"the file differs from the one in {self.edition}", path, fix=DISTRUST)

    def holds(self, drawing: tuple[bytes, Variant] | None) -> bool:
        """Whether the edition has the hashes of the evidence file and of the drawing."""
        if self.edition is None or self.edition.evidence_sha256(self._card) != self._sha256:
            return False
        files = self.edition.manifest.cards[self._card]
        return drawing is None or files.get(svg_path(self._card, drawing[1])) == sha256(drawing[0]).hexdigest()

    def superseded(self, path: str, variant: Variant | None) -> Finding | None:
        """A note, if the post's latest edition no longer shows this card. `variant` is None for an evidence file."""
        if self._archive is None or self.edition is None:
            return None
        later = list(self._archive.corrections_of(self.edition))
        if not later or later[-1].evidence_sha256(self._card) == self._sha256:
            return None
        correction = next(one for one in later if one.evidence_sha256(self._card) != self._sha256).manifest
        message = f"this file is from {self.edition}, which was corrected on {correction.date}: {correction.reason}"
        name = evidence_path(self._card) if variant is None else svg_path(self._card, variant)
        if name in later[-1].manifest.cards.get(self._card, ()):
            fix = f"cite {later[-1].path(name)}"
        else:
            fix = "read the notice in the post"
        return Finding(SUPERSEDED, message, path, fix=fix, level="note")

    def _find(self, place: Path, roots: list[Path]) -> tuple[Archive | None, Edition | None]:
        for root in dict.fromkeys(roots):
            if not os.path.isdir(root / EDITIONS):
                continue
            archive = Archive(Root(root))
            digest = edition_of(place.relative_to(root).as_posix()) if place.is_relative_to(root) else None
            # A reader may have downloaded a card into the same folders, without the manifest.
            if digest and os.path.lexists(root / EDITIONS / digest / MANIFEST):
                self._is_in_edition = True
                return archive, archive.editions.get(digest)
            holders = [one for one in archive.editions.values() if one.evidence_sha256(self._card) == self._sha256]
            if holders:
                # If any post still shows it, the card is not superseded.
                latest = archive.latest()
                return archive, max(holders, key=lambda one: (one in latest, one.manifest.number))
        return None, None
