"""The line of a key in a TOML file. Only a finding needs one, so this may be slow."""

from functools import lru_cache
from typing import Any, TypeAlias

KeyPath: TypeAlias = tuple[str | int, ...]
_MARK = "evicard-looks-for-this-line"


@lru_cache(maxsize=1000)
def line_of(source: str, keys: KeyPath) -> int | None:
    """No TOML parser gives positions, but tomlkit writes a file back as it was: mark the value, and look for it."""
    if not source or not keys or len(source) > 200_000:
        return None
    import tomlkit

    try:
        document = tomlkit.parse(source)
        parent, key = _leaf(document, keys)
        parent[key] = _MARK
        marked = tomlkit.dumps(document)
    except (LookupError, TypeError, ValueError, RecursionError):
        return line_of(source, keys[:-1])
    return marked.count("\n", 0, marked.find(_MARK)) + 1


def _leaf(document: Any, keys: KeyPath) -> tuple[Any, str | int]:
    """A table or list stands where its first value does."""
    parent = document
    for key in keys[:-1]:
        parent = parent[key]
    key = keys[-1]
    while isinstance(inner := parent[key], dict | list) and inner:
        parent, key = inner, next(iter(inner)) if isinstance(inner, dict) else 0
    return parent, key
