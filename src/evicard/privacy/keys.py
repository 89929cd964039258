"""Values that are private by where they were read: `17410` is any number until it comes from `/pid`."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from evicard.base.text import REMOVED
from evicard.privacy.shapes import CREDENTIAL, PROCESS, SESSION, UUID


class Key(NamedTuple):
    kind: str
    name: str
    value: str
    """A pattern for what the value looks like when it is shown."""


_MIXED = r"(?=[\w-]*\d)[\w-]{8,}"
_NO_STATE = r"(?is)\A(?!\s*(?:passed|failed|skipped|success|(?:en|dis)abled|required|missing)\s*\Z).*?"
_PASSWORDS = r"passw(?:or)?d|passphrase|secret|(?:api|access|secret|private)_?(?:keys?|키)|비밀_?번호|비밀_?키|인증_?키"
_KEYS = (
    (PROCESS, r"(?:^|_)(?:p?pids?|process_?ids?)$|^프로세스_?(?:id|번호)$", r"\d+"),
    (SESSION, r"(?:^|_)(?:session|세션)s?_?(?:uu)?ids?$", _MIXED),
    (SESSION, r"(?:^|_)(?:sessions?|세션|conversation_id|thread_id)$", f"(?i){UUID}"),
    (CREDENTIAL, rf"(?:^|_)(?:{_PASSWORDS})$", _NO_STATE + r"(?:[^\s\d]\S{5,}|\d{6,})"),
    (CREDENTIAL, r"(?:^|_)(?:token|토큰|authorization|cookie|credentials?)$", r"(?=\S*\d)(?=\S*[A-Za-z])\S{16,}"),
)
# Parts of the keys above, with few first letters between them, which keeps the search quick.
_HINT = re.compile("id(?!ence|ate)|session|pass[wp]|secret|key|kie|token|thoriz|tial|세션|번호|키(?!지|워)|토큰").search
_HOLE = r"(?s)\{\{-?(.*?)-?\}\}"
_HIDING = "(?:redact|count|known|verdict|all|agree)"


def may_announce(places: str) -> bool:
    """A quick test that nearly all pointers and labels fail."""
    return _HINT(places.lower()) is not None


@lru_cache(maxsize=4096)
def private_key(place: str) -> Key | None:
    """What kind of private value a pointer, an XPath or a label announces, if any."""
    if not may_announce(place):
        return None
    steps = [step for step in re.sub(r"\[\d+\]|@|text\(\)", "", place).split("/") if step and not step.isdigit()]
    # A bare `id` is named by its parent, as in `/session/id`.
    name = "_".join(steps[-2:] if steps[-1:] in (["id"], ["uuid"]) else steps[-1:])
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[ .-]", "_", name).lower()
    return next((Key(kind, steps[-1], value) for kind, key, value in _KEYS if re.search(key, words)), None)


def without_other_fields(key: Key, text: str, expression: str) -> str:
    """`text` without what its holes read straight from other keys, where the typed text tells the holes apart."""
    parts = re.split(_HOLE, expression)
    typed, holes = parts[::2], parts[1::2]
    between = typed[1:-1]
    if not between or not all(between) or not (text.startswith(typed[0]) and text.endswith(typed[-1])):
        return text
    separator = "|".join(map(re.escape, sorted(between, key=len, reverse=True)))
    cut = re.split(f"({separator})", text[len(typed[0]) : len(text) - len(typed[-1])])
    if cut[1::2] != between:
        return text
    other = [key.name not in hole and re.fullmatch(r"\s*\w+(?:\.[^\W\d]\w*)+\s*", hole) for hole in holes]
    cut[::2] = ["" if drop else shown for shown, drop in zip(cut[::2], other, strict=True)]
    return typed[0] + "".join(cut) + typed[-1]


def shows(key: Key, text: str, expression: str, named: Mapping[str, str]) -> bool:
    """Whether `text` may hold the value itself, and not just a count or a redaction of it. In doubt, it does."""
    typed = re.split(_HOLE, expression)[::2]
    for piece in (REMOVED, *typed):
        text = text.replace(piece, " ", 1 if piece in typed else -1) if piece.strip() else text
    if not re.search(key.value, text):
        return False
    holes = list(_holes(expression, named))
    plain = [hole for hole in holes if not _hides(hole)]
    if not any(key.name in hole for hole in holes):
        return bool(plain)
    return any(key.name in hole or re.search(r"(?<![\w.])_\w", hole) for hole in plain)


def _holes(expression: str, named: Mapping[str, str]) -> Iterator[str]:
    """The expression's holes, with a hole that only cites a named value replaced by that value's own."""
    for hole in map(str.strip, re.findall(_HOLE, expression)):
        if hole in named:
            yield from _holes(named[hole], {name: value for name, value in named.items() if name != hole})
        else:
            yield hole


def _hides(hole: str) -> bool:
    """Whether the outermost operation is one whose result does not give its argument away."""
    flat = re.sub(r"""'[^']*'|"[^"]*\"""", "", hole)
    while (shorter := re.sub(r"\([^()]*\)", "\0", flat)) != flat:
        flat = shorter
    return bool(re.fullmatch(rf"{_HIDING}\s*\0|[\w.\[\]\0|\s]+\|\s*{_HIDING}\0?", flat))
