"""Whether a text that was computed from a private key shows that key's value, judged by the text's expression."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from evicard.base.text import REMOVED
from evicard.privacy.keys import PrivateKey
from evicard.reports.functions import FUNCTIONS
from evicard.values.queries import Hole, SplitText, split_text


def computed_text(key: PrivateKey, text: str, expression: str) -> str:
    """The part of `text` that may have come from `key`: not what was typed, nor what was read from another field."""
    fixed_text, holes = _split(expression)
    shown = _text_of_holes(text, fixed_text)
    if shown is None:
        for piece in filter(str.strip, fixed_text):
            text = text.replace(piece, " ", 1)
    else:
        text = " ".join(part for part, hole in zip(shown, holes, strict=True) if not _is_other_field(hole, key))
    return text.replace(REMOVED, " ")


def exposes(key: PrivateKey, expression: str, named: Mapping[str, str]) -> bool:
    """Whether `expression` may give the value of `key` itself, and not just a count or a redaction of it.

    `named` holds the expressions of the card's named values. In doubt, the answer is yes.
    """
    holes = list(_resolved_holes(expression, named))
    revealing = [hole for hole in holes if not hole.is_concealed]
    if not any(_reads(hole, key) for hole in holes):
        # The key was reached by a way that cannot be seen from here, so any hole may hold its value.
        return bool(revealing)
    return any(_reads(hole, key) or _uses_helper(hole) for hole in revealing)


@lru_cache(maxsize=1024)  # The cards of a batch share their expressions.
def _split(expression: str) -> SplitText:
    return split_text(expression, FUNCTIONS)


def _text_of_holes(text: str, fixed_text: Sequence[str]) -> list[str] | None:
    """What each hole put into `text`. None if there are not several holes that the typed text tells apart."""
    opening, between, closing = fixed_text[0], list(fixed_text[1:-1]), fixed_text[-1]
    if not between or not all(between) or not text.startswith(opening) or not text.endswith(closing):
        return None
    separators = "|".join(map(re.escape, sorted(between, key=len, reverse=True)))
    pieces = re.split(f"({separators})", text[len(opening) : len(text) - len(closing)])
    # If a value holds a separator too, there are several ways to cut the text.
    return pieces[::2] if pieces[1::2] == between else None


def _resolved_holes(expression: str, named: Mapping[str, str]) -> Iterator[Hole]:
    """The expression's holes. One that only cites a named value is replaced by that value's own holes."""
    for hole in _split(expression).holes:
        if hole.bare_name and hole.bare_name in named:
            others = {name: source for name, source in named.items() if name != hole.bare_name}
            yield from _resolved_holes(named[hole.bare_name], others)
        else:
            yield hole


def _reads(hole: Hole, key: PrivateKey) -> bool:
    """Whether the hole names the key: as a value's name, as a member, or as a word of a string such as an XPath."""
    words = {word for spelt in hole.keys for word in re.findall(r"\w+", spelt)}
    return key.name in {*hole.names, *hole.keys, *words}


def _is_other_field(hole: Hole, key: PrivateKey) -> bool:
    """Whether the hole is a plain path, such as `r.version`, that does not lead through the key."""
    return hole.is_field and not _reads(hole, key)


def _uses_helper(hole: Hole) -> bool:
    """A helper, whose name starts with `_`, is no claim. So it is not scanned by itself, and may hold anything."""
    return any(name.startswith("_") for name in hole.names)
