"""Expands CSS custom properties. A `var()` that cannot be resolved is left in, which makes the value unsupported."""

import re
from collections.abc import Callable

_VAR_CALL = re.compile(r"var\(\s*(--[\w-]+)\s*([,)])")
_BRACKET = re.compile("[()]")
_MAX_LENGTH = 20_000
"""Variables that each repeat the one before would otherwise grow exponentially."""
_KEYWORDS = ("inherit", "initial", "unset", "revert", "revert-layer")


def resolved(own: dict[str, str], inherited: dict[str, str]) -> dict[str, str]:
    """All the variables of an element, with those that it defines expanded."""
    done: dict[str, str] = {}

    def look_up(name: str) -> str | None:
        if name in own and name not in done:
            done[name] = f"var({name})"  # A cycle that comes back to this name finds it unresolved.
            if own[name].lower() not in _KEYWORDS:
                done[name] = substituted(own[name], look_up)
        return done.get(name, inherited.get(name))

    return inherited | {name: look_up(name) or "" for name in own}


def substituted(value: str, look_up: Callable[[str], str | None]) -> str:
    """Replaces each `var()` in a value by the variable, or by its fallback if `look_up` returns None."""
    result, position = "", 0
    while found := _VAR_CALL.search(value, position):
        end = _end_of_call(value, found.start())
        replacement = look_up(found[1])
        if replacement is None:
            replacement = substituted(value[found.end() : end - 1], look_up) if found[2] == "," else found[0]
        # The spaces keep `var(--n)px` two tokens, as it is in a browser.
        result += f"{value[position : found.start()]} {replacement} "
        position = end
        if len(result) > _MAX_LENGTH:
            return found[0]
    return (result + value[position:]).strip()


def _end_of_call(value: str, start: int) -> int:
    """The position after the bracket that closes the call at `start`. CSS closes an open call at the value's end."""
    depth = 0
    for bracket in _BRACKET.finditer(value, start):
        depth += 1 if bracket[0] == "(" else -1
        if not depth:
            return bracket.end()
    return len(value) + 1
