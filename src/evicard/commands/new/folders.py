"""What a folder that is given to `new` holds: results, attempts, or candidates that are each a folder of attempts."""

import codecs
from collections import Counter
from pathlib import PurePosixPath
from typing import NamedTuple

from evicard.base.findings import UsageError
from evicard.receipts.globs import Tree, literal
from evicard.receipts.store import Store

_NOTES = (".md", "")


class Attempts(NamedTuple):
    paths: dict[str, list[str]]
    """The attempts in order, under the folder of each candidate."""
    glob: str
    """What names one candidate's attempts in `[receipts]`."""
    each: str | None = None
    """What names the candidates, if the folder is a batch."""


def result_files(store: Store, folder: str) -> list[str]:
    """The files that a folder stands for: its own, or else those of its subfolders, without notes and pictures."""
    own, _, inner = _listing(store.tree, folder)
    paths = [path for path in (inner if _is_batch(own, inner) else own) if _is_text(store.unverified(path))]
    return [path for path in paths if _suffix(path) not in _NOTES] or paths


def likeliest_attempts(paths: list[str]) -> list[str]:
    """Those of these files that a lineage would list."""
    extension = _extension(paths) if paths else None
    return [path for path in paths if _suffix(path) == extension]


def _is_text(content: bytes) -> bool:
    return b"\0" not in content or content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def _listing(tree: Tree, folder: str) -> tuple[list[str], list[str], list[str]]:
    """The folder's files, its subfolders, and their files."""
    own = list(tree.match(f"{literal(folder)}/*"))
    # A capture keeps its attachments in the folder of its name, and that is no candidate.
    candidates = [
        path
        for path, is_folder in tree.match(f"{literal(folder)}/*", folders=True).items()
        if is_folder and f"{path}.json" not in own
    ]
    return own, candidates, [path for candidate in candidates for path in tree.match(f"{literal(candidate)}/*")]


def find_attempts(tree: Tree, folder: str) -> Attempts:
    own, candidates, inner = _listing(tree, folder)
    if _is_batch(own, inner):
        return _batch(tree, folder, candidates, _extension(inner))
    if not own:
        raise UsageError("nothing", "the folder holds no file", folder, fix="name a folder with one file an attempt")
    glob = f"{literal(folder)}/*{literal(_extension(own))}"
    return Attempts({folder: list(tree.match(glob))}, glob)


def _is_batch(own: list[str], inner: list[str]) -> bool:
    """Whether the evidence lies in the subfolders. A README or other notes may lie beside them."""
    if not inner or any(map(_is_first_attempt, own)):
        return False
    return any(map(_is_first_attempt, inner)) or all(_suffix(path) in _NOTES for path in own)


def _batch(tree: Tree, folder: str, candidates: list[str], extension: str) -> Attempts:
    files = f"*{literal(extension)}"
    paths = {candidate: list(tree.match(f"{literal(candidate)}/{files}")) for candidate in candidates}
    for candidate, attempts in paths.items():
        if not attempts:
            message = f"this candidate has no attempt in a {extension or 'plain'} file, as the others have"
            raise UsageError("nothing", message, candidate, fix=f"add one, or move the folder out of {folder}/")
    return Attempts(paths, f"{{each}}/{files}", f"{literal(folder)}/*/")


def _extension(paths: list[str]) -> str:
    """The extension of the attempts among these files: that of `capture --next`, or else the commonest."""
    if any(map(_is_first_attempt, paths)):
        return ".json"
    [(commonest, _)] = Counter(map(_suffix, paths)).most_common(1)
    return commonest


def _is_first_attempt(path: str) -> bool:
    return path.endswith("/1.json")


def _suffix(path: str) -> str:
    return PurePosixPath(path).suffix.lower()
