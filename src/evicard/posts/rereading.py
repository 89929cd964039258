"""Finds where a new value may make the author's words false, so that they are read again before it is published.

Values are compared as a reader sees them, since the words were written about what the post showed.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import groupby, product
from typing import NamedTuple, TypeAlias

from evicard.base.findings import Finding
from evicard.base.patterns import lazy_pattern
from evicard.evidence.statement import Claim, Statement
from evicard.evidence.summary import Summary
from evicard.evidence.wording import leading_number, outcome_of
from evicard.posts import patterns
from evicard.posts.document import Document, Ranges
from evicard.posts.places import is_in_words
from evicard.posts.quoter import Quoter
from evicard.posts.shown import Shown, sources_of
from evicard.posts.stale_messages import is_withheld
from evicard.values.estimates import SPREAD, shown_ends
from evicard.values.figures import read_figure
from evicard.values.model import Kind
from evicard.values.units import COUNT, FACTOR, Unit, unit_named
from evicard.values.verdicts import Vocabulary, folded

RULE = "reread"
LastBuilt: TypeAlias = Callable[[str], Sequence[Statement]]
"""Gives the evidence that a card has published: two during a merge, and for a new name that of the names now gone."""

_FIX = "reword what is no longer true, then run `evicard build --accept`"
_UNDECIDED = "≈"
"""The order of two values whose confidence intervals meet."""
_DATE = lazy_pattern(r"\d{4}-\d\d-\d\d")
_NUMBER = lazy_pattern(r"(?<![\w.,])(?:(?<!\d )[-−])?\d+(?:[.,]\d+)*(?:[eE][-+]?\d+)?")
_UNIT_AFTER = lazy_pattern(r"(?:[*_`}$]|</\w+>)*(?: |~|\\,|&nbsp;)?\\?(%|×|[A-Za-zµμ/]+|밀리초|시간|퍼센트|[초분배])")
_COUNTER_AFTER = lazy_pattern(r"(?:[*_`}$]|</\w+>)*([점개건명])(?!월)")
_LONE_DIGITS = {word: Fraction(value) for value, word in enumerate("영일이삼사오육칠팔구")}
"""What `words` writes for zero, and before a measure. In prose, these syllables are mostly other words."""
_SIZE_BEFORE = lazy_pattern(
    r"""(?:\b(?:width|height|scale)=["']?|\bstyle="[^"]*|\\(?:[vh]space\*?|scalebox)\{|\\\\\[)\Z"""
)
_SIZE_AFTER = lazy_pattern(r"\\[a-z]+(?:width|height|skip)|e[mx]\b")
# In order: a name or a time, a path in an address, a footnote, and the day of a Korean date.
_NAME_BEFORE = lazy_pattern(r"(?:[A-Za-z\d][-_]|\d:|#|(?:://|\]\()[^\s)]*/|\[\^|\d월 )\Z")


class _Amount(NamedTuple):
    kind: str
    size: Fraction
    """In the base unit of its kind."""
    ends: tuple[Fraction, Fraction] | None = None
    """Those of its confidence interval."""


_EVEN = _Amount(FACTOR.kind, Fraction(1))
_BESIDE_ONE = {"<": "below 1", "=": "1", ">": "above 1", _UNDECIDED: "not clearly other than 1"}


class _Figure(NamedTuple):
    """A number of a sentence, before and after the build."""

    old: _Amount
    new: _Amount
    old_text: str
    new_text: str
    offset: int


class CitedCard(NamedTuple):
    card: Summary
    offset: int
    """Where the post first cites it."""


class Rereading:
    def __init__(self, path: str, document: Document, covered: Ranges, quoter: Quoter, words: Vocabulary) -> None:
        """`covered` is what is bound or literal in the post as it is stored."""
        self._path, self._document, self._covered, self._quoter, self._words = path, document, covered, quoter, words
        self.turned: list[tuple[int, Kind]] = []
        """The offset and the old kind of each verdict that `findings` has found changed."""

    def findings(self, shown: list[Shown], cited: Iterable[CitedCard], last_built: LastBuilt) -> list[Finding]:
        shown = [one if one.old and one.is_news else one._replace(old=one.claim.text) for one in shown]
        shown.sort(key=lambda one: one.start)
        changed = [one for one in shown if one.is_changed]
        replaced = {one.old: one.claim for one in changed}
        findings = [finding for one in changed for finding in self._of_value(one)]
        for card, offset in cited:
            for earlier in (one for one in last_built(card.name) if _is_of(card, one)):
                findings += self._of_verdict(card, earlier, offset)
                replaced = dict(_replaced_on_card(card, earlier)) | replaced
        if changed:
            for span, values in groupby(shown, lambda one: self._document.sentence(one.start)):
                findings += self._of_order(span, list(values))
        for old, claim in replaced.items():
            findings += self._of_old_value(old, claim)
        return sorted(dict.fromkeys(findings), key=lambda finding: (finding.line or 0, finding.column or 0))

    def _of_verdict(self, card: Summary, earlier: Statement, offset: int) -> Iterator[Finding]:
        before = {claim.id: claim for claim in earlier.predicate.values}
        for claim in card.claims:
            is_conclusion = claim.id == "verdict" or (card.verdict is None and claim.id.endswith(".result"))
            if is_conclusion and (old := before.get(claim.id)) and old.verdict != claim.verdict:
                self.turned += [(offset, old.verdict)] if old.verdict else []
                message = f"the card {card.name} changes its verdict, {self._arrow(old.text, claim)}"
                yield self._finding(f"{message}, and the post may rely on it", offset, claim)

    def _of_value(self, shown: Shown) -> Iterator[Finding]:
        if what := self._change_of_meaning(shown):
            if old := self._verdict(shown.old):
                self.turned.append((shown.start, old))
            sentence = self._quoter.source_sentence(self._document, shown.start, shown.end)
            message = f"a value {what}, {self._arrow(shown.old, shown.claim)}, in {sentence}"
            yield self._finding(message, shown.start, shown.claim)

    def _change_of_meaning(self, shown: Shown) -> str | None:
        old, new = self._verdict(shown.old), shown.claim.verdict or self._verdict(shown.claim.text)
        if old and new:
            return "changes its verdict" if old != new else None
        if new == "gap" and _amounts(shown.old, None):
            return "becomes GAP"
        if old == "gap":
            return "is no longer GAP"
        if old or (new and _amounts(shown.old, None)):
            return "changes its verdict"
        for figure in self._figures(shown):
            if (figure.old.size == 0) != (figure.new.size == 0):
                return "is no longer zero" if figure.old.size == 0 else "becomes zero"
            if (figure.old.size < 0) != (figure.new.size < 0):
                return "changes its sign"
            # A speed-up, which has two sample sizes, shows no difference at 1. Anything else shows none at 0.
            neutral = _Amount("", Fraction(any(isinstance(one.n, tuple) for one in shown.claim.intervals)))
            if figure.new.ends and (now := _order(figure.new, neutral)) != _order(figure.old, neutral):
                return f"has an interval that now {'includes' if now == _UNDECIDED else 'excludes'} {neutral.size}"
            is_ratio = figure.old.kind == figure.new.kind == FACTOR.kind
            if is_ratio and (now := _order(figure.new, _EVEN)) != _order(figure.old, _EVEN):
                return f"is a ratio that is now {_BESIDE_ONE[now]}"
        return None

    def _verdict(self, text: str) -> Kind | None:
        return self._words.get(folded(text)) or outcome_of(text)

    def _of_order(self, span: tuple[int, int], values: list[Shown]) -> Iterator[Finding]:
        """At most one finding for a sentence."""
        if not any(one.is_changed for one in values):
            return
        figures = [figure for one in values for figure in self._figures(one)] + list(self._typed(span, values))
        figures.sort(key=lambda figure: figure.offset)
        moved = (index for index, figure in enumerate(figures) if figure.old != figure.new)
        for first, second in ((figures[min(pair)], figures[max(pair)]) for pair in product(moved, range(len(figures)))):
            is_one_kind = first.old.kind == second.old.kind and first.new.kind == second.new.kind
            if is_one_kind and (old := _order(first.old, second.old)) != (new := _order(first.new, second.new)):
                was = self._quoter.text(f"{first.old_text} {old} {second.old_text}")
                now = self._quoter.text(f"{first.new_text} {new} {second.new_text}")
                sentence = self._quoter.source_sentence(self._document, first.offset, first.offset)
                changed = next(one for one in values if one.is_changed and one.start in (first.offset, second.offset))
                message = f"two values change their order, {was} -> {now}, in {sentence}"
                yield self._finding(message, changed.start, changed.claim)
                return

    def _figures(self, shown: Shown) -> list[_Figure]:
        """A value such as `42/43` has several."""
        unit = self._unit_after(shown.end)
        old, new = _amounts(shown.old, unit), _amounts(shown.claim.text, unit)
        if len(old) != len(new):
            return []
        if len(new) == 1 and [one.kind for one in shown.claim.intervals] == ["ci"]:
            old, new = [_with_ends(shown.old, old[0][1])], [_with_ends(shown.claim.text, new[0][1])]
        return [
            _Figure(was, now, old_text, new_text, shown.start)
            for (old_text, was), (new_text, now) in zip(old, new, strict=True)
        ]

    def _typed(self, span: tuple[int, int], values: list[Shown]) -> Iterator[_Figure]:
        """The measurements that the author typed in a sentence, such as a limit. A bare whole number may be a label."""
        bound = Ranges((one.start, one.end) for one in values)
        counters = {self._counter_after(one.end) for one in values} - {None}
        for found in _NUMBER.finditer(self._document.source, *self._document.positions(*span)):
            start, end = self._document.offsets(*found.span())
            unit = self._unit_after(end)
            is_measurement = unit or "." in found[0] or self._counter_after(end) in counters
            if is_measurement and not bound.touch(start, end) and not _is_size(found):
                yield from (_Figure(amount, amount, text, text, start) for text, amount in _amounts(found[0], unit))

    def _unit_after(self, offset: int) -> Unit | None:
        found = _UNIT_AFTER.match(self._document.source, self._document.positions(offset, offset)[0])
        return unit if found and (unit := unit_named(found[1])).is_known else None

    def _counter_after(self, offset: int) -> str | None:
        found = _COUNTER_AFTER.match(self._document.source, self._document.positions(offset, offset)[0])
        return found[1] if found else None

    def _of_old_value(self, old: str, claim: Claim) -> Iterator[Finding]:
        # The author may have typed `92.5 percent` beside a bound `92.5%`.
        number = re.fullmatch(r"(\d+[.,]\d+) ?[^\d.,]+", old)
        text = number[1] if number and number[1] not in claim.text else old
        if not _is_distinctive(text) or is_withheld(claim, self._quoter):
            return
        sentences = set()
        for found in patterns.speller_for(self._document).standing_alone(text).finditer(self._document.source):
            start, end = self._document.offsets(*found.span())
            place = self._document.line(start), self._document.sentence(start)
            is_figure = not (_is_part_of_name(found) or _is_size(found))
            if is_figure and place not in sentences and not self._covered.touch(start, end):
                sentences.add(place)
                sentence = self._quoter.source_sentence(self._document, start, end)
                message = f"a value changes, {self._arrow(old, claim)}, but the old one still stands in {sentence}"
                fix = "correct it and bind it; if it is right as it stands, run `evicard build --accept`"
                yield self._finding(message, start, claim, fix)

    def _arrow(self, old: str, claim: Claim) -> str:
        if is_withheld(claim, self._quoter):
            return "to a private or redacted one"
        return f"{self._quoter.text(old)} -> {self._quoter.text(claim.text)}"

    def _finding(self, message: str, offset: int, claim: Claim, fix: str = _FIX) -> Finding:
        line, column = self._document.line(offset), self._document.column(offset)
        return Finding(RULE, message, self._path, line, fix, sources_of(claim), column=column)


def _is_of(card: Summary, earlier: Statement) -> bool:
    """Whether the evidence is the card's own, or that of a card under another name that read one of its receipts."""
    now, before = (
        {source.receipt for claim in claims for source in claim.sources}
        for claims in (card.claims, earlier.predicate.values)
    )
    return earlier.predicate.card == card.name or not now.isdisjoint(before)


def _replaced_on_card(card: Summary, earlier: Statement) -> Iterator[tuple[str, Claim]]:
    """Each text that the card no longer publishes, with the claim that takes its place. The post may have typed it."""
    present = {(claim.id, claim.label, claim.expression): claim for claim in card.claims}
    texts = {claim.text for claim in card.claims}
    for old in earlier.predicate.values:
        # A post's own date is often the day of its first run, and stays true.
        if old.text not in texts and old.id != "at" and (new := present.get((old.id, old.label, old.expression))):
            yield old.text, new


def _amounts(text: str, unit: Unit | None) -> list[tuple[str, _Amount]]:
    """The numbers that a value shows, each with its text. `unit` is the one that the post writes after it."""
    text = SPREAD.sub("", text)  # An estimate is ordered by its value.
    if _DATE.match(text):
        return [(text, _Amount("date", Fraction(re.sub(r"\D", "", text)[:14].ljust(14, "0"))))]
    if text in _LONE_DIGITS:
        return [(text, _amount(_LONE_DIGITS[text], unit))]
    if is_in_words(text) and (spoken := leading_number(text) or leading_number(f"{text} 개")):
        return [(text, _amount(Fraction(spoken[0]), unit))]
    if figure := read_figure(text.removesuffix("+")):
        own = figure.unit if figure.unit and (figure.unit.is_known or figure.unit.size != 1) else None
        return [(text, _amount(Fraction(figure.exact), own or unit))]
    # So is one that a receipt or the author spelt out.
    parts = _NUMBER.findall(re.split(r"±|\[", text)[0])
    figures = [(part, read_figure(part)) for part in parts]
    if len(parts) == 1 and (named := re.search(r"[\d\]] ?([^\W\d]+|%)$", text)) and unit_named(named[1]).is_known:
        unit = unit_named(named[1])
    return [(part, _amount(Fraction(figure.exact), unit)) for part, figure in figures if figure]


def _amount(number: Fraction, unit: Unit | None) -> _Amount:
    unit = unit or COUNT
    return _Amount(unit.kind, number * unit.size)


def _with_ends(text: str, amount: _Amount) -> tuple[str, _Amount]:
    """`amount` with the interval that `text` shows around it."""
    ends, value = shown_ends(text), _NUMBER.search(text)
    if not (ends and value and (figure := read_figure(value[0]))):
        return text, amount
    unit_size = abs(amount.size / Fraction(figure.exact)) if figure.exact else 1
    return text, amount._replace(ends=(ends[0] * unit_size, ends[1] * unit_size))


def _order(first: _Amount, second: _Amount) -> str:
    if first.ends or second.ends:
        (low, high), (other_low, other_high) = (one.ends or (one.size, one.size) for one in (first, second))
        if low <= other_high and other_low <= high:
            return _UNDECIDED
    if first.size == second.size:
        return "="
    return "<" if first.size < second.size else ">"


def _is_distinctive(text: str) -> bool:
    """Whether the same figure elsewhere is likely to be the same fact: `0.92`, `36` and `7/7`, but not `2` or `100`."""
    if text.isdecimal():
        return len(text.strip("0")) > 1 and text not in ("11", "12")
    return len(re.findall(r"\d", text)) > 1


def _is_part_of_name(found: re.Match[str]) -> bool:
    """As the 36 of `SHA-36`, `#36`, `09:36` or `2026-08-36` is. The same signs set off the figure of a badge."""
    before, after = found.string[max(found.start() - 200, 0) : found.start()], found.string[found.end() :][:2]
    if not found[0].isdecimal() or re.search(r"/badge/\S*\Z", before):
        return False
    return bool(_NAME_BEFORE.search(before) or re.match(r"[-:]\d", after))


def _is_size(found: re.Match[str]) -> bool:
    """Whether it only lays out the page, as in `width="36"` and `0.92\\textwidth`."""
    before = found.string[max(found.start() - 200, 0) : found.start()]
    return bool(_SIZE_BEFORE.search(before) or _SIZE_AFTER.match(found.string, found.end()))
