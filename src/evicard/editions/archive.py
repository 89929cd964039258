"""The editions in a project or an export, as they are on disk."""

from collections.abc import Iterator
from hashlib import sha256

from evicard.base import git, limits
from evicard.base.files import Root
from evicard.base.findings import CheckFailed, Finding
from evicard.base.outputs import EDITIONS, edition_folder, edition_of, evidence_path
from evicard.editions.manifest import MANIFEST, RESTORE, RULE, Edition, altered, editions_in, short_digest
from evicard.evidence import statement
from evicard.evidence.statement import Statement


class Archive:
    """Reads the manifests at once, and any other file only when it is asked for."""

    def __init__(self, root: Root) -> None:
        self.root = root
        self._unreadable: list[Finding] = []
        self.editions, untrusted = editions_in(self._read_manifests())
        self._unreadable += untrusted
        self._corrections: dict[str, list[Edition]] = {}
        """By the SHA-256 of the edition that they correct. Only a merge can leave more than one."""
        for edition in self.editions.values():
            if edition.manifest.previous:
                self._corrections.setdefault(edition.manifest.previous, []).append(edition)

    @property
    def is_readable(self) -> bool:
        """Whether every manifest could be read. If not, it is unknown which posts are frozen."""
        return not self._unreadable

    def latest(self) -> list[Edition]:
        """The editions that none corrects."""
        return [edition for edition in self.editions.values() if edition.sha256 not in self._corrections]

    def corrections_of(self, edition: Edition) -> Iterator[Edition]:
        """The later editions of the same post, the earliest first."""
        while later := self._corrections.get(edition.sha256):
            edition = later[0]
            yield edition

    def findings(self) -> Iterator[Finding]:
        """All that is wrong with the stored files."""
        yield from self._unreadable
        for edition in self.editions.values():
            yield from self._check_lineage(edition)
            yield from self._check_files(edition)

    def _check_lineage(self, edition: Edition) -> Iterator[Finding]:
        path, previous = edition.path(MANIFEST), edition.manifest.previous
        if previous is None:
            return
        folder = edition_folder(short_digest(previous))
        if not self.root.exists(folder):
            yield Finding(RULE, f"{edition} corrects {folder}, which is missing", path, fix=RESTORE)
        first, *others = self._corrections[previous]
        if edition in others:
            message = f"both this edition and {first.folder} correct {folder}, as after a merge"
            yield Finding(RULE, message, path, fix="keep the one that was published, and delete the other's folder")

    def _check_files(self, edition: Edition) -> Iterator[Finding]:
        manifest, uncommitted = edition.manifest, set(edition.manifest.uncommitted)
        for files in (*manifest.cards.values(), manifest.inputs):
            for name, digest in files.items():
                if name in uncommitted and not self.root.exists(edition.path(name)):
                    message = "this receipt of an edition is kept out of git and is not here, so it was not checked"
                    yield Finding(RULE, message, edition.path(name), level="note")
                    continue
                try:
                    read_frozen(self.root, edition.path(name), digest)
                except CheckFailed as error:
                    yield from error.findings

    def _read_manifests(self) -> dict[str, bytes]:
        manifests = {}
        for leaf in sorted(self.root.entries(EDITIONS)):
            folder = f"{EDITIONS}/{leaf}"
            if edition_of(folder):
                try:
                    manifests[f"{folder}/{MANIFEST}"] = _read(self.root, f"{folder}/{MANIFEST}")
                except CheckFailed as error:
                    self._unreadable += error.findings
        return manifests


def read_frozen(root: Root, path: str, expected: str) -> bytes:
    """A file of an edition. Raises `CheckFailed` unless it has the SHA-256 `expected`."""
    content = _read(root, path)
    if sha256(content).hexdigest() != expected:
        is_converted = sha256(content.replace(b"\r\n", b"\n")).hexdigest() == expected
        raise CheckFailed.of([altered(path, only_line_endings=is_converted)])
    return content


def read_frozen_evidence(root: Root, edition: Edition, card: str) -> Statement:
    """The evidence file of one of an edition's cards. Raises `CheckFailed` unless it is the one that was frozen."""
    path = edition.path(evidence_path(card))
    return statement.decode(read_frozen(root, path, edition.evidence_sha256(card) or ""), path)


def _read(root: Root, path: str) -> bytes:
    try:
        # A link could lead to a file that a later build replaces.
        content = root.read(path, limits.RECEIPT_BYTES, follow=False)
    except FileNotFoundError:
        raise CheckFailed(RULE, "this file of an edition is missing", path, fix=RESTORE) from None
    except OSError as error:
        raise CheckFailed(RULE, f"cannot read this file of an edition: {error.strerror}", path, fix=RESTORE) from None
    if git.is_lfs_pointer(content):
        raise CheckFailed(RULE, "the file is a Git LFS pointer", path, fix=git.FETCH_FROM_LFS)
    return content
