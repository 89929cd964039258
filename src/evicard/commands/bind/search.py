"""Finds the sources that may be a figure's: those that have its value, and those that its words point to."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cache, cached_property
from itertools import islice

from msgspec import Struct

from evicard.base.text import NUMERAL
from evicard.commands.bind import ratios, spelling
from evicard.commands.bind.confirm import Confirmer
from evicard.commands.bind.figures import Figure
from evicard.commands.bind.model import Candidate
from evicard.commands.bind.ranking import Match, is_near_miss, is_worth_a_wait, named_by, ranked, stands_out
from evicard.commands.bind.source import Source, is_number
from evicard.commands.bind.words import words_of
from evicard.commands.new.draft import hole
from evicard.values.units import Unit
from evicard.values.verdicts import Vocabulary, folded

_SHOWN = 7
_MAX_BY_WORD = 2000
_COMPARES = re.compile(
    r"(?i)\b(?:(?-i:[Pp]ass|[Ff]ail)|exceed|above|below|under|over\b|within|meet|met\b|clear|beat|miss|short of)"
    r"|[<>≤≥]|통과|[을를] ?넘|초과|이상|이하|미만|이내|미달|충족|웃[돌도]|밑[돌도]"
)
"""Words by which a sentence relies on a figure's side of its limit. A PASS in capitals is bound by itself."""
_CHANGES = re.compile(
    r"(?i)\b(?:by|less|more|[a-z]{2,}er|up|down|gain|drop|cut|reduc\w+|improve\w*|(?:in|de)crease\w*|sav\w+)\b"
    r"|줄|늘|감소|증가|향상|개선|단축|절감|빠|빨|느[리려]|높|낮"
)
"""Words that make a percentage a change from one measurement to another."""


class Result(Struct):
    candidates: list[Candidate]
    sources: dict[Candidate, Source]
    unambiguous: bool


class _Numbers:
    """Sources by their unit and size."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self._sources = defaultdict[Unit | None, list[Source]](list)
        for source in sorted(filter(_has_size, sources), key=lambda source: float(source.data)):
            self._sources[source.unit].append(source)
        self._sizes = {unit: [float(source.data) for source in group] for unit, group in self._sources.items()}

    def between(self, unit: Unit | None, low: float, high: float) -> list[Source]:
        margin = abs(high) * 1e-12
        sizes = self._sizes.get(unit, [])
        return self._sources.get(unit, [])[bisect_left(sizes, low - margin) : bisect_right(sizes, high + margin)]

    def matches(self, figure: Figure) -> Iterator[Match]:
        # No other number is ever rounded to zero.
        low, high = spelling.rounding_range(figure) if figure.numbers[0] else (0.0, 0.0)
        for unit in self._sizes:
            for scale in spelling.scales(figure, unit):
                for source in self.between(unit, low / scale.factor, high / scale.factor):
                    match = _number_match(figure, source, scale)
                    # A count such as 1 or 12 is no rounding of a score such as 0.98.
                    if match.is_plain or figure.unit or scale.factor != 1 or spelling.decimals(figure) or high > 20:
                        yield match


class Search:
    def __init__(
        self, sources: list[Source], confirmer: Confirmer, verdicts: Vocabulary, speedups: Iterable[ratios.Comparison]
    ) -> None:
        self._speedups = speedups
        self._confirmer, self._verdicts = confirmer, verdicts
        self._numbers = [source for source in sources if is_number(source.data)]
        self._others = [source for source in sources if isinstance(source.data, str | bool)]
        self._shares = list(ratios.shares(self._numbers))
        self._by_size, self._shares_by_size = _Numbers(self._numbers), _Numbers(self._shares)
        self._by_word = defaultdict[str, list[Source]](list)
        for source in (*self._numbers, *self._shares):
            for word in source.own | source.row:
                self._by_word[word].append(source)

    @cached_property
    def _comparisons(self) -> tuple[_Numbers, _Numbers]:
        pairs = [*self._speedups, *ratios.comparisons(self._numbers)]
        return _Numbers(pair.times for pair in pairs), _Numbers(change for pair in pairs for change in pair.changes)

    def source_of(self, expression: str) -> Source | None:
        """The number that an earlier phrase's hole reads."""
        read = (source for source in self._numbers if source.expression in expression)
        return max(read, key=lambda source: len(source.expression), default=None)

    def find(self, figure: Figure, favoured: Mapping[str, float]) -> Result:
        """`favoured` adds to the score of what the author chose nearby, by a source's expression or its parent's."""
        exact = self._confirmed(figure, ranked(figure, self._matches(figure), favoured), matches=True)
        best = exact[0][0] if exact else None
        taken = {match.source.expression for match, _ in exact}
        rivals = [match for match in ranked(figure, self._by_words(figure), {}) if match.source.expression not in taken]
        near = self._confirmed(figure, [match for match in rivals if is_near_miss(figure, match, best)], matches=False)
        if not exact and not near:
            near = self._confirmed(figure, ranked(figure, self._off_by_one(figure), {}), matches=False)
        likely = [
            (match, one) for at, (match, one) in enumerate(exact) if at < 3 or match.score > exact[2][0].score - 1
        ]
        # Beside matches, a near miss is shown only if the words point to it more, so it comes first.
        shown = near + likely
        unambiguous = not near and stands_out(figure, [match for match, _ in exact], rivals)
        return Result([one for _, one in shown], {one: match.source for match, one in shown}, unambiguous)

    def _confirmed(self, figure: Figure, likeliest: list[Match], *, matches: bool) -> list[tuple[Match, Candidate]]:
        found: dict[str, tuple[Match, Candidate]] = {}
        for match in likeliest:
            if match.source.expression in found or (match.source.is_slow and not is_worth_a_wait(figure, match)):
                continue
            condition = match.condition
            if figure.kind == "number" and _COMPARES.search(f"{figure.place.before} {figure.place.after}"):
                condition = match.source.limit
            candidate = self._confirmer.first(figure, match.texts(), condition)
            if candidate and candidate.matches == matches and (matches or "GAP" not in candidate.values):
                found[match.source.expression] = match, candidate
            if len(found) == (_SHOWN if matches else 2):
                break
        return list(found.values())

    def _matches(self, figure: Figure) -> Iterator[Match]:
        if figure.kind == "claim":
            yield from self._conditions(figure)
        elif figure.kind != "number":
            yield from self._texts(figure)
        elif len(figure.numbers) == 2:
            yield from self._pairs(figure)
        elif len(figure.numbers) == 1:
            yield from self._by_size.matches(figure)
            kind = figure.unit.kind if figure.unit else None
            if kind == "percent" or 0 < figure.numbers[0] < 1:
                shares = self._shares_by_size.matches(figure)
                yield from (match for match in shares if kind or named_by(figure, match.source))
            if kind == "percent" and _CHANGES.search(f"{figure.place.before[-30:]} {figure.place.after[:30]}"):
                yield from self._comparisons[1].matches(figure)
            elif kind == "factor" or figure.following.startswith(" times"):
                yield from self._comparisons[0].matches(figure)
        if figure.kind == "number":
            # A receipt may hold `43/43` or `1.10` as text.
            yield from (_as_it_is(source) for source in self._others if source.data == figure.text)

    def _pairs(self, figure: Figure) -> Iterator[Match]:
        first, second = (self._by_size.between(None, float(number), float(number)) for number in figure.numbers)
        beside = defaultdict[str, list[Source]](list)
        for source in second:
            beside[source.parent].append(source)
        for part in first:
            if part.whole and part.whole.data == figure.numbers[1]:
                yield _pair_match(figure, part, part.whole, 0)
            elif part.key and not part.whole and part.own.isdisjoint(("total", "exit")):
                others = (other for other in beside[part.parent][:5] if other.key and other is not part)
                yield from (_pair_match(figure, part, other, 0.8) for other in others)

    def _kind(self, source: Source) -> str | None:
        if isinstance(source.data, bool):
            return "pass" if source.data else "fail"
        return self._verdicts.get(source.data.lower())

    def _texts(self, figure: Figure) -> Iterator[Match]:
        kind = self._verdicts.get(folded(figure.text))
        for source in self._others:
            if source.data == figure.text or (
                isinstance(source.data, bool) and figure.text == str(source.data).lower()
            ):
                yield _as_it_is(source)
            elif kind and self._kind(source) == kind:
                yield _as_it_is(source, "verdict({})", 0.1)
            elif figure.kind == "text" and isinstance(source.data, str):
                if source.data.startswith(figure.text):
                    yield _as_it_is(source, f"{{}}[:{len(figure.text)}]")
                elif source.data == f"v{figure.text}":
                    yield _as_it_is(source, "{}[1:]")
                elif f"v{source.data}" == figure.text:
                    yield Match(source, [f"v{hole(source.expression)}"].copy, is_plain=True)

    def _conditions(self, figure: Figure) -> Iterator[Match]:
        """What holds now, and so may be what a claim relies on."""
        denies = not words_of(figure.text).isdisjoint(words_of("fail not 못했다"))
        says_none = bool(re.search(r"(?i)\b(?:no|none|zero|without|never)\b|없", figure.text))
        for source in self._others:
            if (kind := self._kind(source)) == "pass":
                yield Match(source, [""].copy, 0.5 if denies else 0, condition=source.expression)
            elif kind == "fail" and "=" not in source.expression.rpartition(")")[2]:
                yield Match(source, [""].copy, 0 if denies else 1, condition=f"not {source.expression}")
        for source in self._by_size.between(None, 0, 0):
            yield Match(source, [""].copy, 0 if says_none else 0.6, condition=f"{source.expression} == 0")

    def _off_by_one(self, figure: Figure) -> Iterator[Match]:
        """The lists that a figure with no source may miscount. The post may name them in words that no key has."""
        if len(figure.numbers) == 1 and not figure.unit and not spelling.decimals(figure) and figure.numbers[0] > 2:
            number = float(figure.numbers[0])
            for source in self._by_size.between(None, number - 1, number + 1):
                if re.fullmatch(r"count\([^(),]+\)", source.expression):
                    yield _number_match(figure, source, spelling.Scale(Fraction(1)))

    def _by_words(self, figure: Figure) -> Iterator[Match]:
        """The sources that the words point to, whatever their value."""
        if figure.kind == "text":
            series = figure.text.removeprefix("v").rpartition(".")[0]
            prefix = "v" if figure.text.startswith("v") else ""
            for source in self._others:
                if series and str(source.data).startswith(f"{series}."):
                    yield Match(source, [prefix + hole(source.expression)].copy)
        if figure.kind != "number" or len(figure.numbers) not in (1, 2):
            return
        near = (word for word, weight in figure.context.weights.items() if weight >= 0.5)
        sources = {id(source): source for word in near for source in islice(self._by_word.get(word, ()), _MAX_BY_WORD)}
        scales_of = cache(lambda unit: list(spelling.scales(figure, unit)))
        for source in sources.values():
            if len(figure.numbers) == 2:
                if source.whole:
                    yield _pair_match(figure, source, source.whole, 0)
            elif scales := scales_of(source.unit):
                scale = _closest(scales, source, figure)
                if not source.ratio or scale.factor == 100:
                    yield _number_match(figure, source, scale)


def _closest(scales: list[spelling.Scale], source: Source, figure: Figure) -> spelling.Scale:
    if len(scales) == 1:
        return scales[0]
    return min(scales, key=lambda one: abs(float(source.data) * float(one.factor) - float(figure.numbers[0])))


def _has_size(source: Source) -> bool:
    """A quotient of two numbers may be out of range."""
    return is_number(source.data)


def _as_it_is(source: Source, template: str = "{}", cost: float = 0) -> Match:
    return Match(source, [hole(template.format(source.expression))].copy, cost, is_plain=True)


def _number_match(figure: Figure, source: Source, scale: spelling.Scale) -> Match:
    value, wanted = float(source.data) * float(scale.factor), float(figure.numbers[0])
    is_plain = abs(value - wanted) <= abs(wanted) * 1e-12
    match = Match(source, lambda: map(hole, spelling.spellings(figure, source, scale.factor)), scale.cost, is_plain)
    match.value = (value,)
    match.is_doubtful = scale.drops_magnitude or spelling.may_be_no_percentage(figure, source, scale)
    match.cost += 0 if is_plain else 0.3
    if figure.unit and source.unit:
        match.cost -= 0.3
    return match


def _pair_match(figure: Figure, part: Source, whole: Source, cost: float) -> Match:
    def texts() -> Iterator[str]:
        holes = iter((part.expression, whole.expression))
        yield NUMERAL.sub(
            lambda found: hole(f"thousands({next(holes)})" if "," in found[0] else next(holes)), figure.text, 2
        )

    # `7/7` alone is more likely those that passed than those that were skipped.
    match = Match(part, texts, cost if "pass" in part.own else cost + 0.1, is_plain=not cost)
    match.value = (float(part.data), float(whole.data))
    return match
