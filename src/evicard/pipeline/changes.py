"""How the values of two evidence files of one card differ, old beside new."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from evicard.base.conflicts import sides
from evicard.base.findings import Finding, Related, UsageError, ValueChange, VerdictChange, excerpt
from evicard.base.report import old_beside_new
from evicard.base.text import NUMERAL, REMOVED, printable
from evicard.evidence import statement
from evicard.evidence.phrases import hole_name, is_hole
from evicard.evidence.privacy import ClaimScanner
from evicard.evidence.statement import Claim, Statement

RULE = "change"
WITHHELD = "(withheld)"
"""Stands for an old text that holds what its author has now redacted."""
_CITED_SOURCES = 4
_LONGEST_VALUE = 200


def decoded_or_none(content: bytes | None) -> Statement | None:
    """A stored evidence file. Of one that is in a merge conflict, our side."""
    try:
        return statement.decode(sides(content or b"")[0], "")
    except UsageError:
        return None


def without_private(old: Statement, scanner: ClaimScanner) -> Statement:
    """An earlier statement as it may be quoted today. A value is often changed just because it was private."""
    private = {claim.id for claim, _ in scanner.claims(old.predicate.values) if claim}
    if not private:
        return old
    labels = [claim.text for claim in old.predicate.values if claim.id in private]
    values = []
    for claim in old.predicate.values:
        text = REMOVED if claim.id in private else claim.text
        is_label_private = any(label in (claim.label or "") for label in labels)
        values.append(replace(claim, text=text, label=REMOVED if is_label_private else claim.label))
    return replace(old, predicate=replace(old.predicate, values=values))


def claim_name(claim: Claim) -> str:
    if is_hole(claim.id):
        return hole_name(claim)
    return f"{claim.id} ({claim.label})" if claim.label else claim.id


def related_to(claim: Claim) -> tuple[Related, ...]:
    return tuple(Related(source.receipt, source.pointer) for source in claim.sources[:_CITED_SOURCES])


class Change(Struct):
    """A value that differs. One side is None for a value that came or went."""

    name: str
    old: Claim | None
    new: Claim | None

    def __str__(self) -> str:
        quoted = partial(excerpt, most=_LONGEST_VALUE)
        return old_beside_new(self.name, _text(self.old, self.new, quoted), _text(self.new, self.old, quoted))

    @property
    def id(self) -> str:
        return next(claim.id for claim in (self.new, self.old) if claim)

    @property
    def is_verdict(self) -> bool:
        return any(claim and claim.verdict for claim in (self.old, self.new))

    @property
    def texts(self) -> tuple[str | None, str | None]:
        """The old text and the new. None for the side that has no such value."""
        return _text(self.old, self.new, str), _text(self.new, self.old, str)

    def finding(self, rule: str, path: str, fix: str | None = None) -> Finding:
        related = related_to(self.new) if self.new else ()
        if self.is_verdict:
            return VerdictChange(rule, str(self), path, None, fix, related)
        if is_hole(self.id):  # It stands in a post, so it is never one of many that are only counted.
            return Finding(rule, str(self), path, None, fix, related)
        return ValueChange(rule, str(self), path, None, fix, related)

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


def _text(claim: Claim | None, other: Claim | None, spelt: Callable[[str], str]) -> str | None:
    if claim is None:
        return None
    text = spelt(claim.text)
    # A custom verdict word can keep its text and change its meaning.
    return f"{text} ({claim.verdict})" if other and other.text == claim.text else text


def value_changes(old: Statement, new: Statement) -> Iterator[Change]:
    before, after = _by_identity(old), _by_identity(new)
    relabelled = {claim.id: claim for key, claim in before.items() if key not in after}
    for key, claim in after.items():
        was = before.get(key) or relabelled.pop(_earlier_id(claim, relabelled), None)
        if was is None or (was.text, was.verdict) != (claim.text, claim.verdict):
            yield _change(was, claim)
    for claim in relabelled.values():
        yield Change(claim_name(claim), claim, None)


def _earlier_id(claim: Claim, relabelled: dict[str, Claim]) -> str:
    """A reworded phrase keeps its expressions. A redacted value is always paired, to withhold its old text."""
    if not is_hole(claim.id) or REMOVED in claim.text:
        return claim.id
    return next((id for id, old in relabelled.items() if is_hole(id) and old.expression == claim.expression), "")


def _by_identity(card: Statement) -> dict[tuple[str, str | None, int], Claim]:
    """A hole is known by its phrase's words. Its phrase's number changes when an earlier phrase is removed."""
    claims, seen = {}, Counter[tuple[str, str | None]]()
    for claim in card.predicate.values:
        key = claim.id.partition(".")[2] if is_hole(claim.id) else claim.id, claim.label
        claims[*key, seen[key]] = claim
        seen[key] += 1
    return claims


def _change(old: Claim | None, new: Claim) -> Change:
    name = claim_name(new)
    if old and REMOVED in new.text and REMOVED not in old.text:
        old = replace(old, text=WITHHELD)
    if old and old.label and new.label and old.label != new.label and REMOVED not in new.label:
        # Another row has moved here, or the phrase was reworded.
        if is_hole(new.id):
            name += f", in the place of '{old.label}'"
        else:
            name = f"{new.id} ({new.label}, in the place of {old.label})"
    return Change(name, old, new)


def changes(
    old: Statement, new: Statement, path: str, rule: str, fix: str | None, *, ignored_wording: Collection[str] = ()
) -> Iterator[Finding]:
    """A finding for each value that differs. Another point in time is one only where no value does."""
    changed = [change for change in value_changes(old, new) if not change.is_rewording(ignored_wording)]
    for change in changed:
        yield change.finding(rule, path, fix)
    if not changed and (times := other_times(old, new)):
        yield Finding(rule, old_beside_new("the point in time", *times), path, None, fix)


def other_times(old: Statement, new: Statement) -> tuple[str, str] | None:
    """The two points in time, if they differ and no value says so already."""
    before, after = old.predicate.point_in_time, new.predicate.point_in_time
    if before == after or any(claim.id == "at" for claim in new.predicate.values):
        return None
    return before.time, after.time
