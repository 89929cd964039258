"""The errors that the formats share, so that a problem reads the same in each of them."""

from itertools import chain
from typing import Any

from evicard.base import limits
from evicard.base.findings import EvidenceError, excerpt

_CONTAINERS = {dict, list}
_INVISIBLE = {"\u00a0": "a no-break space", "\t": "a tab"}


def check_nesting(data: Any) -> None:
    """Raises if the data is nested past the limit. It walks level by level, since recursion could overflow."""
    level = [data]
    for _ in range(limits.NESTING + 1):
        if _CONTAINERS.isdisjoint(map(type, level)):
            return
        containers = (item.values() if type(item) is dict else item for item in level if type(item) in _CONTAINERS)
        level = list(chain.from_iterable(containers))
    raise too_deep()


def too_deep() -> EvidenceError:
    return EvidenceError("limit", f"lists and objects are nested past the limit of {limits.NESTING} levels")


def duplicate_key(key: str, line: int | None = None) -> EvidenceError:
    message = f"duplicate key {excerpt(key.encode(errors='backslashreplace').decode())}: either value could be meant"
    return EvidenceError("unreadable", message, line=line, fix="have the tool write each key once")


def invalid_line(format: str, reason: str, text: str, line: int) -> EvidenceError:
    """A syntax error that quotes its line, and names any character in it that an editor would not show."""
    content = "".join(text.split("\n")[line - 1 : line])
    fix = next(
        (f"the line holds {name}: use plain spaces" for sign, name in _INVISIBLE.items() if sign in content), None
    )
    return EvidenceError("unreadable", f"not valid {format}: {reason} in {excerpt(content)}", line=line, fix=fix)
