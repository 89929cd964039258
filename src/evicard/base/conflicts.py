"""The conflict markers that git leaves in a file when both sides of a merge changed the same lines."""

import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from evicard.base.patterns import lazy_pattern

# Git writes seven signs, or more where `conflict-marker-size` asks for them. `diff3` adds the common ancestor.
_MARKER = lazy_pattern(rb"^(?:(?:<{7,}|\|{7,}|>{7,})(?: [^\n]*)?|={7,})\r?(?:\n|\Z)", re.MULTILINE)


class Conflict(NamedTuple):
    start: int
    end: int
    ours: bytes
    theirs: bytes


def find_conflicts(content: bytes) -> list[Conflict]:
    """The complete conflicts in a file, in order."""
    if b"<<<<<<<" not in content:
        return []
    conflicts = []
    opening = ancestor = divider = None
    for marker in _MARKER.finditer(content):
        sign = marker[0][:1]
        if sign == b"<":
            opening, ancestor, divider = marker, None, None
        elif opening is None or _length(marker[0]) != _length(opening[0]):
            continue  # Text that only looks like a marker, such as the line under a Markdown heading.
        elif sign == b"|":
            ancestor = ancestor or marker
        elif sign == b"=":
            divider = divider or marker
        elif divider:
            ours = content[opening.end() : (ancestor or divider).start()]
            conflicts.append(Conflict(opening.start(), marker.end(), ours, content[divider.end() : marker.start()]))
            opening = None
    return conflicts


def resolve(content: bytes, conflicts: Sequence[Conflict], take_theirs: Container[Conflict] = ()) -> bytes:
    """`content` with our side in the place of each of `conflicts`, or their side for those in `take_theirs`."""
    parts, position = [], 0
    for conflict in conflicts:
        parts += [content[position : conflict.start], conflict.theirs if conflict in take_theirs else conflict.ours]
        position = conflict.end
    return b"".join([*parts, content[position:]])


def sides(content: bytes) -> list[bytes]:
    """The file as our side and as their side would have it. A file with no conflict has one side, itself."""
    if not (conflicts := find_conflicts(content)):
        return [content]
    return [resolve(content, conflicts), resolve(content, conflicts, set(conflicts))]


def _length(marker: bytes) -> int:
    return len(marker) - len(marker.lstrip(marker[:1]))
