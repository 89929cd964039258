"""How the values of two evidence files of one card differ, old beside new."""

import re
from collections.abc import Collection, Iterator

from msgspec import Struct

from evicard.base.findings import Finding, Related, excerpt
from evicard.base.text import NUMERAL, printable
from evicard.evidence.statement import Claim, Statement

NOTHING = "(nothing)"
_CITED_SOURCES = 4
_LONGEST_VALUE = 200


def name_of(claim: Claim) -> str:
    return f"{claim.id} ({claim.label})" if claim.label else claim.id


def related_to(claim: Claim) -> tuple[Related, ...]:
    return tuple(Related(source.receipt, source.pointer) for source in claim.sources[:_CITED_SOURCES])


class Change(Struct):
    """A value that differs. One side is None for a value that came or went."""

    name: str
    old: Claim | None
    new: Claim | None

    def __str__(self) -> str:
        return f"{self.name}: {_quoted(self.old, self.new)} -> {_quoted(self.new, self.old)}"

    def is_rewording(self, wording: Collection[str]) -> bool:
        """Whether the two differ only where the new one holds `wording`, the sentences that evicard itself wrote."""
        if not (self.old and self.new) or self.old.verdict != self.new.verdict:
            return False
        return same_but_for_wording(self.old.text, self.new.text, wording)


def same_but_for_wording(old: str, new: str, wording: Collection[str]) -> bool:
    """Whether `old` is `new` with other words in the place of each sentence of `wording`."""
    # Rewording may add a figure or drop one. It never exchanges one for another, as in "2 failed" for "3 failed".
    before, after = set(NUMERAL.findall(old)), set(NUMERAL.findall(new))
    if before - after and after - before:
        return False
    sentences = sorted(filter(None, map(printable, wording)), key=len, reverse=True)
    if not sentences:
        return old == new
    first, *others = map(re.escape, re.split("|".join(map(re.escape, sentences)), new))
    # Atomic groups take the earliest place for each part in between, which keeps the search linear.
    middle = "".join(f"(?>.+?{part})" for part in others[:-1])
    last = f".+{others[-1]}" if others else ""
    return re.fullmatch(first + middle + last, old, re.DOTALL) is not None


def _quoted(claim: Claim | None, other: Claim | None) -> str:
    if claim is None:
        return NOTHING
    text = excerpt(claim.text, _LONGEST_VALUE)
    # A custom verdict word can keep its text and change its meaning.
    return f"{text} ({claim.verdict})" if other and other.text == claim.text else text


def value_changes(old: Statement, new: Statement) -> Iterator[Change]:
    before = {(claim.id, claim.label): claim for claim in old.predicate.values}
    after = {(claim.id, claim.label): claim for claim in new.predicate.values}
    relabelled = {claim.id: claim for key, claim in before.items() if key not in after}
    for key, claim in after.items():
        was = before.get(key) or relabelled.pop(claim.id, None)
        if was is None or (was.text, was.verdict) != (claim.text, claim.verdict):
            yield Change(name_of(claim), was, claim)
    for claim in relabelled.values():
        yield Change(name_of(claim), claim, None)


def changes(
    old: Statement, new: Statement, path: str, rule: str, fix: str | None, *, ignored_wording: Collection[str] = ()
) -> Iterator[Finding]:
    """A finding for each value that differs, and for another point in time."""
    for change in value_changes(old, new):
        if not change.is_rewording(ignored_wording):
            yield Finding(rule, str(change), path, None, fix, related_to(change.new) if change.new else ())
    is_a_value = any(claim.id == "at" for claim in new.predicate.values)
    if old.predicate.point_in_time != new.predicate.point_in_time and not is_a_value:
        times = f"{old.predicate.point_in_time.time} -> {new.predicate.point_in_time.time}"
        yield Finding(rule, f"the point in time: {times}", path, None, fix)
