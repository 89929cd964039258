"""Keeps git from converting an edition's files, and from passing over them."""

from collections.abc import Iterable, Iterator

from evicard.base import git
from evicard.base.files import Root
from evicard.base.findings import Finding
from evicard.definitions.loading import SETTINGS_FILE
from evicard.editions.manifest import Edition
from evicard.receipts.store import shell_word

_ATTRIBUTES = b"# These files are checked by their hashes, so git must not change their line endings.\n* -text\n"
_IGNORE = "# An edition is committed whole, whatever the rules of the folders above say.\n!*\n"
_KEPT_OUT = "# The project keeps these receipts out of git, and so does the edition.\n"


def git_files(edition: Edition) -> dict[str, bytes]:
    """By project name. They lie in the edition's own folder, where they overrule all others."""
    kept_out = "".join(f"/{git.literal_pattern(name)}\n" for name in edition.manifest.uncommitted)
    ignore = _IGNORE + _KEPT_OUT + kept_out if kept_out else _IGNORE
    return {edition.path(".gitattributes"): _ATTRIBUTES, edition.path(".gitignore"): ignore.encode()}


def ignored_editions(root: Root, editions: Iterable[Edition]) -> Iterator[Finding]:
    """A finding for each stored edition of which a clone would lack a file."""
    wanted: dict[str, Edition] = {}
    for edition in editions:
        kept_out = set(map(edition.path, edition.manifest.uncommitted))
        wanted |= {path: edition for path in edition.files() if path not in kept_out}
    return _ignored(root, wanted)


def ignored_folder(root: Root, edition: Edition) -> Iterator[Finding]:
    """For an edition that is yet to be written. Its own .gitignore will not help if git skips the whole folder."""
    return _ignored(root, {f"{edition.folder}/": edition})


def _ignored(root: Root, wanted: dict[str, Edition]) -> Iterator[Finding]:
    rules = git.ignored(root, [SETTINGS_FILE, *wanted]) if wanted else {}
    if SETTINGS_FILE in rules:
        return  # The project only lies in a repository's folder, and is no part of it.
    reported = set()
    for path, edition in wanted.items():
        if (rule := rules.get(path.removesuffix("/"))) and edition.digest not in reported:
            reported.add(edition.digest)
            message = (
                f"git ignores this ('{rule.pattern}' at {rule.source}:{rule.line}), so a clone will lack {edition}"
            )
            fix = f"change that rule, so that `git add {shell_word(edition.folder)}` takes the edition"
            yield Finding("ignored", message, path, fix=fix)
