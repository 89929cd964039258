"""The refusals that every format shares, so that one fault has one message."""

from typing import Any

from evicard.base import limits
from evicard.base.findings import EvidenceError, excerpt

_UNSEEN = {"\u00a0": "a no-break space", "\t": "a tab"}


def check_nesting(data: Any) -> None:
    level = [data]
    for _ in range(limits.NESTING + 1):
        containers = [item.values() if type(item) is dict else item for item in level if type(item) in (dict, list)]
        if not containers:
            return
        level = [item for container in containers for item in container]
    raise too_deep()


def too_deep() -> EvidenceError:
    return EvidenceError("limit", f"lists and objects are nested past the limit of {limits.NESTING} levels")


def duplicate(key: str, line: int | None = None) -> EvidenceError:
    message = f"duplicate key {excerpt(key.encode(errors='backslashreplace').decode())}: either value could be meant"
    return EvidenceError("unreadable", message, line=line, fix="have the tool write each key once")


def invalid_line(format: str, reason: str, text: str, line: int) -> EvidenceError:
    content = "".join(text.split("\n")[line - 1 : line])
    fix = next((f"the line holds {name}: use plain spaces" for sign, name in _UNSEEN.items() if sign in content), None)
    return EvidenceError("unreadable", f"not valid {format}: {reason} in {excerpt(content)}", line=line, fix=fix)
