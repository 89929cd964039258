"""Which files evicard generated. It replaces or deletes no other."""

from collections.abc import Container, Iterable, Iterator
from contextlib import suppress

from evicard.base import git, limits
from evicard.base.conflicts import sides
from evicard.base.files import Root, natural_sort_key
from evicard.base.findings import UsageError
from evicard.base.outputs import CARDS, EVIDENCE_SUFFIX, SVG_SUFFIX, evidence_path
from evicard.base.text import escape
from evicard.base.writing import foreign_file
from evicard.evidence import statement

_ROOT_TAG_BYTES = 4000


def stored(root: Root, name: str) -> bytes | None:
    """What stands at an output's place, or None if nothing does."""
    try:
        return root.read(name, limits.RECEIPT_BYTES, follow=False)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise UsageError(
            "write", f"cannot use this path for an output: {error.strerror}", name, fix="move it away"
        ) from None


def is_ours(name: str, content: bytes) -> bool:
    """Whether the file may be replaced. An empty one, as a crash or a full disk leaves it, holds nothing to lose."""
    mark = b' data-evicard="' if name.endswith(SVG_SUFFIX) else statement.PREDICATE_PREFIX.encode()
    return mark in content or not content


def not_ours(name: str, content: bytes = b"") -> UsageError:
    if git.is_lfs_pointer(content):
        return UsageError("foreign-file", "the file is a Git LFS pointer", name, fix=git.FETCH_FROM_LFS)
    return foreign_file(name, fix="move or delete it, or rename the card")


def orphans(root: Root, paths: Iterable[str], expected: Container[str]) -> Iterator[str]:
    """The generated files among `paths` that no definition makes any more."""
    candidates = (path for path in paths if path not in expected and path.endswith((SVG_SUFFIX, EVIDENCE_SUFFIX)))
    for path in sorted(candidates, key=natural_sort_key):
        with suppress(UsageError):
            if _was_generated_at(path, sides(stored(root, path) or b"")[0]):
                yield path


def _was_generated_at(path: str, content: bytes) -> bool:
    """Whether the file names itself as this path. A copy that someone saved under another name is theirs, and stays."""
    if path.endswith(EVIDENCE_SUFFIX):
        return evidence_path(statement.decode(content, path).predicate.card) == path
    name = path.removeprefix(f"{CARDS}/").removesuffix(SVG_SUFFIX)
    return f' data-evicard="{escape(name)}"'.encode() in content[:_ROOT_TAG_BYTES]
