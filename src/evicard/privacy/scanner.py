"""Finds private values in text, by the built-in shapes, the secret names and the project's own patterns."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from evicard.base.findings import Finding
from evicard.base.text import REMOVED
from evicard.definitions.settings import Privacy
from evicard.privacy import assignments, shapes
from evicard.privacy.keys import PrivateKey
from evicard.privacy.names import STEMS
from evicard.privacy.patterns import Patterns
from evicard.privacy.shapes import Hit, Shape

MAX_FINDINGS_OF_A_KIND = 10
"""In one text. One more is listed, to say that the rest are not."""
BLANK = "\0"
"""Stands for one character of a private value."""

_SECRET_SHAPES = [shape for shape in shapes.SHAPES if shape.kind in (shapes.CREDENTIAL, shapes.SESSION)]
_CONTINUING_BYTES = bytes(range(0x80, 0xC0))
_NOT_ASCII = bytes(range(0x80, 0x100))
_LATIN_LITERALS = [literal for literal in (*shapes.BY_ANCHOR, *STEMS) if literal.isascii()]
_OTHER_LITERALS = [literal for literal in (*shapes.BY_ANCHOR, *STEMS) if not literal.isascii()]

ALLOW_ADVICE = "or, if it is public, add a pattern for it to [privacy] allow in evicard.toml"
# A project that allows `pid` on a card must also be able to repeat the value in a sentence or an alt text, where it may
# be spelt `process id`. So `allow` is tried on these too.
_USUAL_POINTER = {shapes.PROCESS: "/pid", shapes.SESSION: "/session_id"}


class Scanner:
    """Scans text under one project's `[privacy]` settings."""

    def __init__(self, settings: Privacy) -> None:
        self._deny = Patterns("deny", settings.deny)
        self._allow = Patterns("allow", settings.allow)

    def text(self, text: str, path: str) -> list[Finding]:
        """What is private in a post or a receipt, by line."""
        data = _encoded(text)
        hits = sorted((hit.secret, hit.kind) for hit in self._hits(data, text, MAX_FINDINGS_OF_A_KIND + 1))
        findings: dict[tuple[str, int], Finding] = {}
        counts: Counter[str] = Counter()
        line, previous_start = 1, 0
        for start, kind in hits:
            line += data.count(b"\n", previous_start, start)
            previous_start = start
            counts[kind] += 1
            if counts[kind] > MAX_FINDINGS_OF_A_KIND + 1:
                continue
            message = f"the line holds {kind}"
            if counts[kind] > MAX_FINDINGS_OF_A_KIND:
                message += "; any more of them are not listed"
            findings[kind, line] = Finding("private", message, path, line, f"take it out, {ALLOW_ADVICE}")
        return list(findings.values())

    def blanked(self, text: str) -> str:
        """`text` with `BLANK` for each character of a private value, so that positions in it still hold."""
        if not self.kinds(text):
            return text
        data, parts, done = _encoded(text), [], 0
        for start, end in sorted((hit.secret, hit.end) for hit in self._hits(data, text, None)):
            start, end = max(start, done), max(end, done)  # Hits may overlap.
            # A pattern that counts bytes may stop inside a character.
            while end < len(data) and _continues_character(data[end]):
                end += 1
            parts += [_decoded(data[done:start]), BLANK * len(_decoded(data[start:end]))]
            done = end
        return "".join(parts) + _decoded(data[done:])

    def masked(self, text: str) -> str:
        """`text` with `[removed]` for each private value, fit to be quoted in a message."""
        return spelt_out(self.blanked(text))

    def secret_spans(self, text: str) -> Iterator[tuple[int, int]]:
        """Where credentials and session ids stand in `text`."""
        data = _encoded(text)
        return _in_characters(data, self._not_allowed(data, _built_in_searches(data, _SECRET_SHAPES), None))

    def denied_spans(self, text: str) -> Iterator[tuple[int, int]]:
        """Where the matches of `deny` stand in `text`."""
        if self._deny:
            data = _encoded(text)
            yield from _in_characters(data, self._not_allowed(data, [self._denied(text)], None))

    def allows(self, value: str) -> bool:
        return self._allow.match_any(value)

    def may_hold_any(self, text: str) -> bool:
        """A quick test: False means that `text` is not private, nor is any run of its lines taken alone."""
        return bool(self._deny) or _may_hold_built_in(text)

    def any_private(self, texts: Sequence[str]) -> bool:
        return self.may_hold_any("\n".join(texts)) and any(map(self.kinds, texts))

    def kinds(self, text: str) -> list[str]:
        """The kinds of private value in `text`, each once, in the words of a finding."""
        if not _may_hold_built_in(text) and not self._deny.match_any(text):
            return []
        return list(dict.fromkeys(hit.kind for hit in self._hits(_encoded(text), text, 1)))

    def allows_key(self, key: PrivateKey, place: str) -> bool:
        """Whether `allow` makes public whatever is read from `key`, which the pointer or label `place` names."""
        return self._allow.match_any(place, key.name, _USUAL_POINTER.get(key.kind, ""))

    def without_allowed(self, text: str) -> str:
        """`text` with spaces in place of all that `allow` matches."""
        return self._allow.removed_from(text)

    def _hits(self, data: bytes, text: str, limit: int | None) -> Iterator[Hit]:
        """The hits of every search that `allow` does not cover. `data` is `text` in UTF-8."""
        return self._not_allowed(data, [*_built_in_searches(data, shapes.SHAPES), self._denied(text)], limit)

    def _not_allowed(self, data: bytes, searches: list[Iterator[Hit]], limit: int | None) -> Iterator[Hit]:
        """The hits that `allow` does not cover, up to `limit` from each search."""
        allowed: dict[bytes, bool] = {}  # A log may repeat one path a million times.

        def is_refused(hit: Hit) -> bool:
            whole = data[hit.start : hit.end]
            if whole not in allowed:
                value = _decoded(data[hit.secret : hit.end])
                allowed[whole] = self._allow.match_any(_decoded(whole), value, _USUAL_POINTER.get(hit.kind, ""))
            return not allowed[whole]

        for search in searches:
            yield from islice(filter(is_refused, search), limit)

    def _denied(self, text: str) -> Iterator[Hit]:
        """The matches of `deny`. Each byte offset is counted on from the last, which keeps the time linear."""
        previous_start = offset = 0
        for number, start, end in self._deny.spans(text):
            if start < previous_start:  # The next pattern starts again from the top.
                previous_start = offset = 0
            offset += len(_encoded(text[previous_start:start]))
            previous_start = start
            kind = f"text that matches pattern {number} of [privacy] deny"
            yield Hit(kind, offset, offset, offset + len(_encoded(text[start:end])))


def spelt_out(blanked: str) -> str:
    """Replaces each run of `BLANK` with `[removed]`."""
    return re.sub(f"{BLANK}+", REMOVED, blanked)


def _built_in_searches(data: bytes, among: Sequence[Shape]) -> list[Iterator[Hit]]:
    lowered = data.lower()
    return [*(shapes.hits(data, shape, lowered) for shape in among), assignments.hits(data, lowered)]


def _in_characters(data: bytes, hits: Iterator[Hit]) -> Iterator[tuple[int, int]]:
    """The private part of each hit, in order, by its offsets in the text that `data` encodes."""
    previous_start = position = 0
    for hit in sorted(hits, key=lambda hit: hit.secret):
        position += _characters(data[previous_start : hit.secret])
        previous_start = hit.secret
        yield position, position + _characters(data[hit.secret : hit.end])


def _may_hold_built_in(text: str) -> bool:
    data = _encoded(text)
    lowered = data.lower()
    # Substring searches are much quicker in `str` than in `bytes`, and quicker still without the Hangul.
    latin = lowered.translate(None, _NOT_ASCII).decode()
    for literal in (*filter(latin.__contains__, _LATIN_LITERALS), *filter(text.__contains__, _OTHER_LITERALS)):
        if literal in STEMS and assignments.may_hold(literal, lowered):
            return True
        for shape in shapes.BY_ANCHOR.get(literal, ()):
            if shapes.may_hold(data, shape, lowered):
                return True
    return False


def _continues_character(byte: int) -> bool:
    """Whether this is the second or a later byte of a character in UTF-8."""
    return byte & 0xC0 == 0x80


def _characters(data: bytes) -> int:
    """How many characters start in this piece of UTF-8."""
    return len(data.translate(None, _CONTINUING_BYTES))


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "replace")


def _decoded(data: bytes) -> str:
    return data.decode("utf-8", "replace")
