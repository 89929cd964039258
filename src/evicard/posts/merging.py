"""Settles the merge conflicts in a post that are only about what evicard writes there."""

from collections.abc import Callable

from evicard.base.conflicts import Conflict, find_conflicts, resolve
from evicard.posts.scanner import scan

_MOST_TRIED = 50
"""How many conflicts are tried one by one. Each costs a pass over the post."""


def split_conflicts(content: bytes, filled: Callable[[bytes], bytes]) -> tuple[list[Conflict], list[Conflict]]:
    """The conflicts that make no difference once the markers are `filled`, and those that the author must settle.

    A conflict that is shown in a code block, and is not about a marker, is an example and in neither list.
    """
    conflicts = [one for one in find_conflicts(content) if one.ours != one.theirs]  # Git writes no others.
    if not conflicts:
        return [], []
    ours = filled(resolve(content, conflicts))
    if ours == filled(resolve(content, conflicts, set(conflicts))):
        generated = conflicts
    else:
        generated = [one for one in conflicts[:_MOST_TRIED] if ours == filled(resolve(content, conflicts, {one}))]
    return generated, [one for one in conflicts if one not in generated and not _is_in_code(content, one, conflicts)]


def _is_in_code(content: bytes, conflict: Conflict, conflicts: list[Conflict]) -> bool:
    before = resolve(content[: conflict.start], [one for one in conflicts if one.end <= conflict.start])
    passages = scan(before + b"text\n").passages
    return bool(passages) and passages[-1].pieces[-1].kind == "code"
