"""The rule against typed numbers and verdicts."""

import re
from collections.abc import Iterator, Sequence

from evicard.base.text import claims_in, printable
from evicard.values.model import Kind
from evicard.values.text import Text

_WORD = re.compile(r"[^\W\d]\w*")
_UPPER = re.compile(r"(?<![A-Za-z0-9_])[A-Z][A-Z0-9_]+(?![A-Za-z0-9_])")
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*|[¼-¾⅐-⅞①-⒛⓪-⓿❶-➓]+")


def free_claims(text: str, literals: Sequence[str], words: dict[str, Kind]) -> list[str]:
    """The free-standing numbers and upper-case verdict words in `text` that no literal phrase covers."""
    found = {match.span(): match[0] for match in claims_in(text)}
    found |= {match.span(): match[0] for match in _UPPER.finditer(text) if match[0].lower() in words}
    # A custom word such as NO-GO is more than one run of letters.
    for phrase in (word.upper() for word in words if word.isascii() and not word.isidentifier()):
        found |= {match.span(): phrase for match in re.finditer(rf"(?<!\w){re.escape(phrase)}(?!\w)", text, re.ASCII)}
    allowed = [match.span() for phrase in literals for match in re.finditer(re.escape(phrase), text)]
    return [token for (a, b), token in found.items() if not any(start <= a and b <= end for start, end in allowed)]


def typed_in(text: Text, strict: bool, literals: Sequence[str], words: dict[str, Kind]) -> Iterator[str]:
    """What `text` would draw that should have been read. A `strict` one, such as a value, may hold no digit at all."""
    for part in map(printable, text.typed):
        if strict:
            yield from _DIGITS.findall(part)
            yield from (
                word for word in {*_WORD.findall(part), *_UPPER.findall(part), part.strip()} if word.lower() in words
            )
        else:
            yield from free_claims(part, literals, words)
    for choices in text.typed_in_holes:
        # `'PASS' if ok else 'FAIL'` is decided by a receipt; a hole that can give only one verdict is not.
        decided = len({words.get(literal.strip().lower()) for literal in choices}) > 1
        for literal in choices:
            if (kind := words.get(literal.strip().lower())) is None:
                yield from free_claims(printable(literal), literals, words)
            elif not decided and kind != "gap" and (strict or literal.isupper()) and literal not in literals:
                yield literal
