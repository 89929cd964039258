"""A text as it reads without its escapes. A secret is looked for there, so no list of its spellings is needed."""

import html
import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cache, lru_cache
from urllib.parse import unquote

_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}
_WORTH_KEEPING = 10_000


class View:
    """`text` is the original with some escapes undone, and `original` leads back from a place in it."""

    def __init__(self, text: str, parent: "View | None" = None) -> None:
        self.text, self._parent = text, parent
        self._ends: list[int] = []
        """Where each undone escape ends in `text`."""
        self._shifts = [0]
        """How much longer the parent's text is, up to each of those places."""

    def original(self, position: int) -> int:
        """The same place in the original. It is never inside an escape, so replacing a span leaves them all whole."""
        if self._parent is None:
            return position
        return self._parent.original(position + self._shifts[bisect_right(self._ends, position)])

    def without(self, escape: re.Pattern[str], meaning: Callable[[str], str]) -> "View":
        view = View("", self)
        meaning = cache(meaning)  # A log repeats a few escapes many times.

        def undo(found: re.Match[str]) -> str:
            plain = meaning(found[0])
            view._shifts.append(view._shifts[-1] + len(found[0]) - len(plain))
            view._ends.append(found.end() - view._shifts[-1])
            return plain

        view.text = escape.sub(undo, self.text)
        return view


def views(text: str) -> list[View]:
    """The text itself, and then with each further layer of escapes undone."""
    return _views(text) if len(text) < _WORTH_KEEPING else _kept_views(text)


def _views(text: str) -> list[View]:
    found = [View(text)]
    for escape, meaning in _LAYERS:
        if escape.search(found[-1].text):
            found.append(found[-1].without(escape, meaning))
    return found


_kept_views = lru_cache(maxsize=2)(_views)
"""One text is searched several times, and the short names that are searched in between must not displace it."""


def _backslash_meaning(escape: str) -> str:
    if len(escape) == 2:
        return _CONTROLS.get(escape[1], escape[1])
    if escape[1] == "x":  # Python's repr of bytes.
        return bytes.fromhex(escape.replace("\\x", "")).decode(errors="replace")
    return bytes.fromhex(escape.replace("\\u", "")).decode("utf-16-be", "replace")


_BYTE = "[0-9A-Fa-f]{2}"
_CONTINUING_BYTE = "[89ABab][0-9A-Fa-f]"
_BACKSLASH = re.compile(
    rf"\\(?:[nrt\\/'\"]|u[dD][89abAB]{_BYTE}\\u{_BYTE}{_BYTE}|u{_BYTE}{_BYTE}|x{_BYTE}(?:\\x{_CONTINUING_BYTE})*)"
)
_LAYERS: tuple[tuple[re.Pattern[str], Callable[[str], str]], ...] = (
    (re.compile(r"&(?:amp|lt|gt|quot|apos|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});"), html.unescape),
    # Twice, since a JSON report quotes a repr.
    (_BACKSLASH, _backslash_meaning),
    (_BACKSLASH, _backslash_meaning),
    # A coloured diff has codes in the middle of a value. JUnit XML spells their first character `#x1B`.
    # Without its zero bytes, UTF-16 output reads as ASCII.
    (re.compile(r"(?:\x1b|#x1B)\[[0-9;]*m|\0+"), lambda _: ""),
    (re.compile(rf"%{_BYTE}(?:%{_CONTINUING_BYTE})*"), unquote),
)
