"""Which files of the editions may be published. What counts as private can have grown since they were frozen."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from evicard.base.findings import CheckFailed, Finding
from evicard.base.outputs import evidence_path
from evicard.editions.archive import Archive, read_frozen_evidence
from evicard.editions.manifest import Edition
from evicard.evidence.privacy import ClaimScanner


def publishable(
    archive: Archive, scanner: ClaimScanner, editions: Iterable[Edition] | None = None
) -> tuple[dict[str, str], list[Finding]]:
    """The SHA-256 of each public file of the `editions`, or of all, and why any is left out.

    Earlier editions stay public, since a notice links to them. One that holds a private value is left out with a note,
    because it may have been corrected for just that. In a post's latest edition, such a value is a finding.
    """
    files: dict[str, str] = {}
    findings: list[Finding] = []
    latest = {edition.digest for edition in archive.latest()}
    for edition in archive.editions.values() if editions is None else editions:
        private = list(_private_values(archive, edition, scanner))
        if not private:
            files |= edition.public_files()
        elif edition.digest in latest:
            fix = "take it off the card and run `evicard freeze` with --correct, or add it to `allow` under [privacy]"
            findings += [replace(finding, fix=fix) for finding in private]
        else:
            message = f"{edition} holds a private value, and is left out"
            findings.append(Finding("private", message, edition.folder, level="note"))
    return files, findings


def _private_values(archive: Archive, edition: Edition, scanner: ClaimScanner) -> Iterator[Finding]:
    for card in edition.manifest.cards:
        path = edition.path(evidence_path(card))
        try:
            evidence = read_frozen_evidence(archive.root, edition, card)
        except CheckFailed:
            continue  # `check` reports it, and it is hashed again before it is published.
        for _, finding in scanner.claims(evidence.predicate.values):
            yield replace(finding, path=path, line=None, related=())
