"""Holds claims and whole texts to the built-in shapes, the private keys and the project's patterns."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from evicard.base.findings import Finding, Related
from evicard.base.text import REMOVED
from evicard.definitions.settings import Privacy
from evicard.evidence.statement import Claim, cut_pointers
from evicard.privacy import shapes
from evicard.privacy.keys import Key, may_announce, private_key, shows, without_other_fields
from evicard.privacy.patterns import Patterns
from evicard.privacy.shapes import Hit

MOST_REPEATS = 10
"""Findings of one kind in one text."""
BLANK = "\0"

_ALLOW = "or, if it is public, add a pattern for it to [privacy] allow in evicard.toml"
# A key that is allowed on a card is allowed under any spelling in the sentence or alt text that repeats its value.
_USUAL_KEY = {shapes.PROCESS: "/pid", shapes.SESSION: "/session_id"}

_may_hold_any = lru_cache(16)(shapes.may_hold_any)
"""The cards of a batch cite the same pointers."""


class Scanner:
    def __init__(self, settings: Privacy) -> None:
        self._deny = Patterns("deny", settings.deny)
        self._allow = Patterns("allow", settings.allow)

    def claims(self, claims: Sequence[Claim], also: str = "") -> list[tuple[Claim | None, Finding]]:
        """What is private in a card's claims, and in the other text (`also`) that is published with them."""
        keyed = self._any_private_place(claims)
        if not self._any_private_text([also, *[claim.text for claim in claims]]) and not keyed:
            return []
        named = {claim.id[7:]: claim.expression for claim in claims if claim.id.startswith("values.")}
        found: list[tuple[Claim | None, Finding]] = []
        for claim in claims:
            kinds = dict.fromkeys((*self._kinds(claim.text), *self._kinds_by_key(claim, named)))
            related = tuple(Related(source.receipt, source.pointer or None) for source in claim.sources[:3])
            fix = f"leave it out, show redact(...) of it, {_ALLOW}"
            found += [(claim, _finding(f"{claim.id} shows {kind}", fix, related)) for kind in kinds]
        fix = f"reword or rename it, {_ALLOW}"
        message = "the card's typed text or a receipt's name holds"
        return found + [(None, _finding(f"{message} {kind}", fix)) for kind in self._kinds(also)]

    def conceal_keys(self, claims: Sequence[Claim]) -> None:
        """A key may be private too, as the home path is by which a coverage report lists a file."""
        pointers = "\n".join([source.pointer for claim in claims for source in claim.sources])
        if self._deny or _may_hold_any(pointers.replace("~1", "/")):
            cut_pointers(claims, self._kinds)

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
                findings[kind, line] = Finding("private", message, path, line, f"take it out, {_ALLOW}")
        return list(findings.values())

    def blanked(self, text: str) -> str:
        """`text` with `BLANK` for each character of a private value, so that positions in it still hold."""
        if not self._kinds(text):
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

    def _any_private_place(self, claims: Sequence[Claim]) -> bool:
        places = [source.pointer for claim in claims for source in claim.sources]
        places += [claim.label for claim in claims if claim.label]
        return may_announce("\n".join(places)) and any(map(private_key, places))

    def _any_private_text(self, texts: list[str]) -> bool:
        return bool(self._deny or shapes.may_hold_any("\n".join(texts))) and any(map(self._kinds, texts))

    def _kinds(self, text: str) -> list[str]:
        if not shapes.may_hold_any(text) and not self._deny.match_any(text):
            return []
        return list({hit.kind: None for hit in self._hits(_encoded(text), text, 1)})

    def _kinds_by_key(self, claim: Claim, named: dict[str, str]) -> Iterator[str]:
        if claim.verdict is not None:
            return
        places = [source.pointer for source in claim.sources]
        if claim.label and claim.id.endswith(".value"):
            places.append(claim.label)
        keys: dict[Key, None] = {
            key: None for place in places if (key := private_key(place)) and not self._allow.match_any(place, key.name)
        }
        for key in keys:
            allowed = self._allow.match_any(_USUAL_KEY.get(key.kind, ""))
            text = self._allow.removed_from(without_other_fields(key, claim.text, claim.expression))
            if not allowed and shows(key, text, claim.expression, named):
                yield key.kind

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


def _finding(message: str, fix: str, related: tuple[Related, ...] = ()) -> Finding:
    return Finding("private", message, fix=fix, related=related)


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "replace")


def _decoded(data: bytes) -> str:
    return data.decode("utf-8", "replace")
