"""Which files evicard generated. It replaces or deletes no other."""

from collections.abc import Container, Iterator

from evicard.base import limits
from evicard.base.files import Root, natural_sort_key
from evicard.base.findings import UsageError
from evicard.base.outputs import EVIDENCE_SUFFIX
from evicard.base.text import escape
from evicard.evidence import statement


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
    """An empty file, as a crash or a full disk leaves one, holds nothing to lose."""
    mark = b' data-evicard="' if name.endswith(".svg") else statement.PREDICATE_PREFIX.encode()
    return mark in content or not content


def not_ours(name: str) -> UsageError:
    fix = "move or delete it, or rename the card"
    return UsageError("foreign-file", "evicard did not generate this file, and will not replace it", name, fix=fix)


def orphans(root: Root, folder: str, expected: Container[str]) -> Iterator[str]:
    """Generated files that no definition makes any more. A copy under another name is its maker's, and stays."""
    names = [name for name in root.walk(folder) if name not in expected and name.endswith((".svg", EVIDENCE_SUFFIX))]
    for name in sorted(names, key=natural_sort_key):
        try:
            content = stored(root, name) or b""
            if name.endswith(".svg"):
                own = f' data-evicard="{escape(name[len("cards/") : -len(".svg")])}"'.encode() in content[:4000]
            else:
                own = f"cards/{statement.decode(content, name).predicate.card}{EVIDENCE_SUFFIX}" == name
        except UsageError:
            continue
        if own:
            yield name
