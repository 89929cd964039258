"""`edition.json`, which lists all that an edition holds. Its SHA-256 names the edition's folder.

Every later release must read these types as they are. A key may be added if a release that ignores it still judges
rightly; any other change needs a new version.
"""

from collections.abc import Mapping
from hashlib import sha256
from typing import Annotated, Final

import msgspec
from msgspec import Meta, Struct

from evicard.base.findings import CheckFailed, Finding
from evicard.base.outputs import CARDS, EVIDENCE_SUFFIX, SVG_SUFFIX, edition_folder, edition_of, evidence_path
from evicard.evidence.statement import Sha256

MANIFEST: Final = "edition.json"
FORMAT_VERSION: Final = 1
RULE: Final = "edition"
RESTORE: Final = "restore it from git or a backup; an edition's files are never edited"
_DIGEST_DIGITS = 12


class Citation(Struct, frozen=True, omit_defaults=True):
    """One place at which a post shows something that must stay."""

    kind: str
    """`value`, `code`, `figure`, `index`, `literal` or `link`. Another way to bind a post's words is another kind."""
    name: str
    """The value, card, batch or file that is cited."""
    source: str
    """What stands there in the post's source."""
    text: str = ""
    """The same as a reader sees it, where it is text."""
    attributes: str = ""
    """The other attributes of its tag, which could hide it."""


class Manifest(Struct, kw_only=True, omit_defaults=True):
    evicard_edition: int
    post: str
    """The post's path on the day of the edition."""
    number: Annotated[int, Meta(ge=1)]
    date: str
    previous: Sha256 | None = None
    """Of the manifest of the edition that this one corrects."""
    reason: str | None = None
    cards: dict[str, dict[str, Sha256]]
    """For each card, its public files. Here and below, a file has the path that it had in the project."""
    inputs: dict[str, Sha256]
    """The receipts, fonts and templates behind the cards. They are never published."""
    uncommitted: list[str] = []
    """Those of the inputs that their author keeps out of git, and which a clone therefore lacks."""
    citations: list[Citation]
    """In the post's order."""
    notice: str = ""
    """The notices of this correction and of all earlier ones, as they stand in the post."""


class _Version(Struct):
    evicard_edition: int


class Edition(Struct):
    manifest: Manifest
    sha256: str
    """Of the manifest's file."""

    @property
    def digest(self) -> str:
        return short_digest(self.sha256)

    @property
    def folder(self) -> str:
        return edition_folder(self.digest)

    def path(self, name: str) -> str:
        """Where the edition keeps the file that was `name` in the project."""
        return f"{self.folder}/{name}"

    def public_files(self) -> dict[str, str]:
        """The SHA-256 of each file that may be published, by its path in the project."""
        cards = {self.path(name): digest for files in self.manifest.cards.values() for name, digest in files.items()}
        return {self.path(MANIFEST): self.sha256, **cards}

    def files(self) -> dict[str, str]:
        """The SHA-256 of each file, by its path in the project."""
        return self.public_files() | {self.path(name): digest for name, digest in self.manifest.inputs.items()}

    def evidence_sha256(self, card: str) -> str | None:
        return self.manifest.cards.get(card, {}).get(evidence_path(card))

    def __str__(self) -> str:
        return f"edition {self.manifest.number} of {self.manifest.post}"


def short_digest(full: str) -> str:
    return full[:_DIGEST_DIGITS]


def encode(manifest: Manifest) -> bytes:
    return msgspec.json.format(msgspec.json.encode(manifest), indent=1) + b"\n"


def decode(content: bytes, path: str) -> Edition:
    """The edition whose manifest lies at `path`. Raises `CheckFailed` unless it is the one that its folder names."""
    full = sha256(content).hexdigest()
    if short_digest(full) != edition_of(path):
        is_converted = short_digest(sha256(content.replace(b"\r\n", b"\n")).hexdigest()) == edition_of(path)
        raise CheckFailed.of([altered(path, only_line_endings=is_converted)])
    try:
        version = msgspec.json.decode(content, type=_Version).evicard_edition
        if version != FORMAT_VERSION:
            message = f"the edition is of format version {version}, which this evicard does not know"
            raise CheckFailed(RULE, message, path, fix="upgrade evicard")
        manifest = msgspec.json.decode(content, type=Manifest)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise CheckFailed(RULE, f"not the manifest of an edition: {error}", path, fix=RESTORE) from None
    if not _names_only_its_own_files(manifest):
        raise CheckFailed(RULE, "the manifest lists a file that no edition holds", path, fix=RESTORE)
    return Edition(manifest, full)


def altered(path: str, *, only_line_endings: bool) -> Finding:
    """The finding for a file of an edition that no longer has its stored hash."""
    if only_line_endings:
        fix = "put `* -text` in the edition's .gitattributes, and check the file out again"
        return Finding(RULE, "only the frozen file's line endings differ, as after git's autocrlf", path, fix=fix)
    return Finding(RULE, "the file was changed after it was frozen", path, fix=RESTORE)


def is_manifest(path: str) -> bool:
    digest = edition_of(path)
    return digest is not None and path == f"{edition_folder(digest)}/{MANIFEST}"


def editions_in(files: Mapping[str, bytes]) -> tuple[dict[str, Edition], list[Finding]]:
    """The editions among a project's files, by digest, and a finding for each manifest that cannot be trusted.

    `files` has project names as keys, and may come from anywhere, such as a git ref. Only the manifests are read.
    """
    editions: dict[str, Edition] = {}
    findings: list[Finding] = []
    for path in sorted(filter(is_manifest, files)):
        try:
            edition = decode(files[path], path)
            editions[edition.digest] = edition
        except CheckFailed as error:
            findings += error.findings
    return editions, findings


def _names_only_its_own_files(manifest: Manifest) -> bool:
    """A manifest can come with a stranger's pull request, and `export` publishes the cards' files that it lists."""
    public = [name for files in manifest.cards.values() for name in files]
    for name in (*public, *manifest.inputs):
        if "\\" in name or {"", ".", ".."} & {*name.split("/")}:
            return False
    if not all(evidence_path(card) in files for card, files in manifest.cards.items()):
        return False
    return all(name.startswith(f"{CARDS}/") and name.endswith((SVG_SUFFIX, EVIDENCE_SUFFIX)) for name in public)
