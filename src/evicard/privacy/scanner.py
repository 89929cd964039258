"""Holds claims and whole texts to the built-in shapes, the private keys and the project's patterns."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from evicard.base.findings import Finding
from evicard.base.text import REMOVED
from evicard.definitions.settings import Privacy
from evicard.privacy import shapes
from evicard.privacy.keys import Key
from evicard.privacy.patterns import Patterns
from evicard.privacy.shapes import Hit

MOST_REPEATS = 10
"""Findings of one kind in one text."""
BLANK = "\0"

ALLOW_ADVICE = "or, if it is public, add a pattern for it to [privacy] allow in evicard.toml"
# A key that is allowed on a card is allowed under any spelling in the sentence or alt text that repeats its value.
_USUAL_KEY = {shapes.PROCESS: "/pid", shapes.SESSION: "/session_id"}

_may_hold_any = lru_cache(16)(shapes.may_hold_any)
"""The cards of a batch cite the same pointers."""


class Scanner:
    def __init__(self, settings: Privacy) -> None:
        self._deny = Patterns("deny", settings.deny)
        self._allow = Patterns("allow", settings.allow)

    def text(self, text: str, path: str) -> list[Finding]:
        """What is private in a post or a receipt, by line."""
        data = _encoded(text)
        found = sorted((hit.secret, hit.kind) for hit in self._hits(data, text, MOST_REPEATS + 1))
        findings: dict[tuple[str, int], Finding] = {}
        counts: dict[str, int] = {}
        line, counted = 1, 0
        for start, kind in found:
            line, counted = line + data.count(b"\n", counted, start), start
            counts[kind] = counts.get(kind, 0) + 1
            if counts[kind] <= MOST_REPEATS + 1:
                more = "; any more of them are not listed" * (counts[kind] > MOST_REPEATS)
                message = f"the line holds {kind}{more}"
                findings[kind, line] = Finding("private", message, path, line, f"take it out, {ALLOW_ADVICE}")
        return list(findings.values())

    def blanked(self, text: str) -> str:
        """`text` with `BLANK` for each character of a private value, so that positions in it still hold."""
        if not self.kinds(text):
            return text
        data, parts, done = _encoded(text), [], 0
        for start, end in sorted((hit.secret, hit.end) for hit in self._hits(data, text, None)):
            start, end = max(start, done), max(end, done)
            # A pattern that counts bytes may stop inside a character.
            while data[end : end + 1] and data[end] & 0xC0 == 0x80:
                end += 1
            parts += [_decoded(data[done:start]), BLANK * len(_decoded(data[start:end]))]
            done = end
        return "".join(parts) + _decoded(data[done:])

    def masked(self, text: str) -> str:
        """`text` with `[removed]` for each private value, fit to be quoted in a message."""
        return spelt_out(self.blanked(text))

    def may_hold_any(self, text: str) -> bool:
        """A quick test: if it fails, no part of `text` is private."""
        return bool(self._deny) or _may_hold_any(text)

    def any_private(self, texts: Sequence[str]) -> bool:
        return bool(self._deny or shapes.may_hold_any("\n".join(texts))) and any(map(self.kinds, texts))

    def kinds(self, text: str) -> list[str]:
        if not shapes.may_hold_any(text) and not self._deny.match_any(text):
            return []
        return list({hit.kind: None for hit in self._hits(_encoded(text), text, 1)})

    def allows_key(self, key: Key, place: str) -> bool:
        """Whether `allow` makes public whatever is read from `key`, which the pointer or label `place` names."""
        return self._allow.match_any(place, key.name, _USUAL_KEY.get(key.kind, ""))

    def without_allowed(self, text: str) -> str:
        """`text` with spaces in place of all that `allow` matches."""
        return self._allow.removed_from(text)

    def _hits(self, data: bytes, text: str, most: int | None) -> Iterator[Hit]:
        """Up to `most` hits of each shape and of the `deny` list that are not allowed."""
        lowered = data.lower()
        judged: dict[bytes, bool] = {}

        def refused(hit: Hit) -> bool:
            whole = data[hit.start : hit.end]
            if whole not in judged:
                texts = _decoded(whole), _decoded(data[hit.secret : hit.end]), _USUAL_KEY.get(hit.kind, "")
                judged[whole] = not self._allow.match_any(*texts)
            return judged[whole]

        for found in (*(shapes.hits(data, shape, lowered) for shape in shapes.SHAPES), self._denied(text)):
            yield from islice(filter(refused, found), most)

    def _denied(self, text: str) -> Iterator[Hit]:
        pattern = characters = offset = 0
        for number, start, end in self._deny.spans(text):
            if number != pattern or start < characters:
                pattern, characters, offset = number, 0, 0
            offset, characters = offset + len(_encoded(text[characters:start])), start
            kind = f"text that matches pattern {number} of [privacy] deny"
            yield Hit(kind, offset, offset, offset + len(_encoded(text[start:end])))


def spelt_out(blanked: str) -> str:
    return re.sub(f"{BLANK}+", REMOVED, blanked)


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "replace")


def _decoded(data: bytes) -> str:
    return data.decode("utf-8", "replace")
