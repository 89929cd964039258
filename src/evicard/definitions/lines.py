"""The line of a key in a TOML file. Only a finding needs one, so this may be slow."""

from functools import lru_cache
from typing import Any, TypeAlias

KeyPath: TypeAlias = tuple[str | int, ...]
_MARK = "evicard-looks-for-this-line"


@lru_cache(maxsize=1000)
def line_of(source: str, keys: KeyPath) -> int | None:
    """The line of the value that `keys` lead to, or of its nearest parent. None if it cannot be told.

    No TOML parser gives positions, but tomlkit writes a file back as it was. So the value is replaced with a mark,
    and the mark is looked for.
    """
    if not source or not keys or len(source) > 200_000:
        return None
    import tomlkit

    try:
        document = tomlkit.parse(source)
        parent, key = _first_scalar(document, keys)
        parent[key] = _MARK
        marked = tomlkit.dumps(document)
    except (LookupError, TypeError, ValueError, RecursionError):
        return line_of(source, keys[:-1])
    return marked.count("\n", 0, marked.find(_MARK)) + 1


def _first_scalar(document: Any, keys: KeyPath) -> tuple[Any, str | int]:
    """The container and the key of the value to mark. For a table or a list, that is its first value."""
    parent = document
    for key in keys[:-1]:
        parent = parent[key]
    key = keys[-1]
    while isinstance(inner := parent[key], dict | list) and inner:
        parent = inner
        key = next(iter(inner)) if isinstance(inner, dict) else 0
    return parent, key
