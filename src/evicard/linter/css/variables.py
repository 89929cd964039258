"""Custom properties. A `var()` that cannot be resolved stays in the value, where no reader understands it."""

import re
from collections.abc import Callable

_START = re.compile(r"var\(\s*(--[\w-]+)\s*([,)])")
_BRACKET = re.compile("[()]")
_LONGEST = 20_000
"""Variables that double one another would otherwise grow without bound."""
_KEYWORDS = ("inherit", "initial", "unset", "revert", "revert-layer")


def resolved(own: dict[str, str], inherited: dict[str, str]) -> dict[str, str]:
    """All the variables of an element, with those that it defines expanded."""
    done: dict[str, str] = {}

    def look_up(name: str) -> str | None:
        if name in own and name not in done:
            done[name] = f"var({name})"  # What a cycle finds.
            if own[name].lower() not in _KEYWORDS:
                done[name] = substituted(own[name], look_up)
        return done.get(name, inherited.get(name))

    return inherited | {name: look_up(name) or "" for name in own}


def substituted(value: str, look_up: Callable[[str], str | None]) -> str:
    result, position = "", 0
    while found := _START.search(value, position):
        end = _closing(value, found.start())
        replacement = look_up(found[1])
        if replacement is None:
            replacement = substituted(value[found.end() : end - 1], look_up) if found[2] == "," else found[0]
        # The spaces keep `var(--n)px` two tokens, as it is in a browser.
        result += f"{value[position : found.start()]} {replacement} "
        position = end
        if len(result) > _LONGEST:
            return found[0]
    return (result + value[position:]).strip()


def _closing(value: str, start: int) -> int:
    depth = 0
    for bracket in _BRACKET.finditer(value, start):
        depth += 1 if bracket[0] == "(" else -1
        if not depth:
            return bracket.end()
    return len(value) + 1
