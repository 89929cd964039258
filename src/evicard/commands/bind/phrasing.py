"""From answers to phrases and literals, each with just enough of the post's words to match only where it was meant."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from evicard.commands.bind.confirm import added_by
from evicard.commands.bind.figures import Figure
from evicard.commands.bind.model import Candidate
from evicard.commands.bind.windows import Span, overlap, windows
from evicard.posts.document import Document, Ranges
from evicard.posts.formats import Format
from evicard.posts.places import each_place
from evicard.values.parsing import split_holes
from evicard.values.verdicts import Vocabulary

_MARKS = {
    Format.MARKDOWN: r"\*+|`",
    Format.LATEX: r"\\(?:text(?:bf|it|tt|sc)|math(?:bf|rm)|emph|underline)\{|[{}$]",
}
"""Emphasis, which a phrase leaves out beside a hole or a space."""
_JOINS = re.compile(r"[^\w\n|&]{0,4}")
"""What stands between figures that belong in one phrase, as in `43/43 PASS` and `17+6+4`."""
_FEW_WORDS = re.compile(r"[^\d\n.!?,;]{0,16}")
_LINE = 100
"""Figures with only a few words between them share a phrase too, while it stays about this short."""
_NAMED_HOLE = 25
_LITERAL_WORDS = 5
_WIDER = 30


class Choice(NamedTuple):
    """A figure of the post, and what was chosen for it."""

    start: int
    end: int
    candidate: Candidate
    figure: Figure | None = None
    """None for a hole of an earlier phrase. A new phrase that needs the words beyond it takes the same hole."""
    is_redrafted: bool = False
    """Whether that earlier phrase is being replaced, so that the hole needs a new one."""

    @classmethod
    def of(cls, figure: Figure, candidate: Candidate) -> "Choice":
        return cls(figure.start, figure.end + len(added_by(candidate, figure)), candidate, figure)

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def needs_phrase(self) -> bool:
        return self.is_redrafted or self.figure is not None


class NewPhrase(NamedTuple):
    text: str
    values: tuple[str, ...]
    require: tuple[str, ...]
    places: int = 1


class Phraser:
    def __init__(
        self, document: Document, choices: list[Choice], others: list[Span], closed: Ranges, verdicts: Vocabulary
    ) -> None:
        """`others` are the figures that were skipped, or are bound already. No hole matches in what is `closed`."""
        self._document, self._source, self._closed, self._verdicts = document, document.source, closed, verdicts
        self._choices = sorted(choices, key=lambda choice: choice.span)
        self._others = others
        self.failed: list[Choice] = []
        """The choices whose words do not tell their place from another."""

    def phrases(self) -> list[NewPhrase]:
        found: list[tuple[NewPhrase, set[int]]] = []
        done: set[int] = set()
        for choice in self._choices:
            if choice.start in done or not choice.needs_phrase:
                continue
            if made := self._phrase_for(choice):
                found.append(made)
                done |= made[1]
            else:
                self.failed.append(choice)
        # A later phrase may have grown over all that an earlier one binds.
        for one in list(found):
            if one[1] <= {start for other in found if other is not one for start in other[1]}:
                found.remove(one)
        return [phrase for phrase, _ in found]

    def _phrase_for(self, choice: Choice) -> tuple[NewPhrase, set[int]] | None:
        """The phrase, and where each choice that it binds starts."""
        refused: list[Span] = []
        bound = [one.span for one in self._choices]
        # A version or a hash needs no words around it.
        alone = [choice.span] if choice.figure and choice.figure.kind == "text" and choice.candidate.matches else []
        for window in chain(alone, windows(self._source, self._core(choice), bound, self._others)):
            # Fewer words than some that matched too much will do no better.
            if any(start <= window[0] and window[1] <= end for start, end in refused):
                continue
            if any(overlap(window, span) and not _holds(window, span) for span in bound):
                continue
            for phrase in dict.fromkeys((self._draft(window, plain=True), self._draft(window, plain=False))):
                if (places := self._bound_by(phrase)) and any(choice in place for place in places):
                    starts = {one.start for place in places for one in place if one.needs_phrase}
                    return phrase._replace(places=len(places)), starts
            refused.append(window)
        return None

    def _core(self, choice: Choice) -> Span:
        start, end = choice.span
        length = 0
        for other in self._choices:
            if other.end <= start or not other.needs_phrase:
                continue
            length += min(len(other.candidate.text), _NAMED_HOLE) + max(other.start - end, 0)
            is_near = length < _LINE and bool(_FEW_WORDS.fullmatch(self._source, end, other.start))
            is_near = is_near and not any(overlap((end, other.start), span) for span in self._others)
            if not (other.start < end or is_near or _JOINS.fullmatch(self._source, end, other.start)):
                break
            start, end = min(start, other.start), max(end, other.end)
        return start, end

    def _within(self, window: Span) -> list[Choice]:
        return [choice for choice in self._choices if _holds(window, choice.span)]

    def _draft(self, window: Span, *, plain: bool) -> NewPhrase:
        text, values, position = "", list[str](), window[0]
        choices = self._within(window)
        for choice in choices:
            if choice.candidate.text and choice.start >= position:
                text += self._words(position, choice.start, plain) + choice.candidate.text
                values += choice.candidate.values
                position = choice.end
        text += self._words(position, window[1], plain)
        return NewPhrase(text.strip(), tuple(values), _conditions(choices))

    def _words(self, start: int, end: int, plain: bool) -> str:
        words = re.sub(r"[ \t]*(?:\r\n?|\n)[ \t>]*", "\n", self._source[start:end])
        words = re.sub(r"(?<!\n)\n(?!\n)|[ \t]+", " ", words)
        if plain and (marks := _MARKS.get(self._document.format)):
            words = re.sub(rf"(?<!\S)(?:{marks})+|(?:{marks})+(?!\S)", "", words)
        return words.rstrip("{")  # It would run into the braces of the hole.

    def _bound_by(self, phrase: NewPhrase) -> list[list[Choice]] | None:
        """The choices in each place that the phrase matches. None if it matches one for which it was not chosen."""
        words, holes = split_holes(phrase.text)
        known = [{value} for value in phrase.values]
        places = []
        for place in each_place(self._document, words, known, self._closed, self._verdicts):
            window = self._document.positions(place.start, place.end)
            choices = self._within(window)
            chosen = [hole for choice in choices for hole in split_holes(choice.candidate.text)[1]]
            spans = [self._document.positions(figure.start, figure.end) for figure in place.figures]
            is_placed = all(any(_holds(choice.span, span) for choice in choices) for span in spans)
            if chosen != holes or not is_placed or _conditions(choices) != phrase.require:
                return None
            places.append(choices)
        return places


def _holds(outer: Span, inner: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def _conditions(choices: Iterable[Choice]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(choice.candidate.require for choice in choices if choice.candidate.require))


def literal_patterns(source: str, figures: Sequence[Figure], others: list[Span]) -> list[str]:
    """Patterns that cover `figures` and none of the `others`."""
    spans = [(figure.start, figure.end) for figure in figures]
    covered: dict[str, set[Span]] = {}
    for span in spans:
        if any(span in its for its in covered.values()):
            continue
        for pattern in _patterns(source, span, spans, others):
            matches = [found.span() for found in re.finditer(pattern, source, re.MULTILINE)]
            is_exact = all(any(_holds(match, one) for one in spans) for match in matches)
            touched = (other for match in matches for other in others if overlap(match, other))
            # A claim may hold a figure that is still to be bound. Both are then literal.
            if any(_holds(match, span) for match in matches) and is_exact and all(_holds(span, one) for one in touched):
                its = {one for one in spans if any(_holds(match, one) for match in matches)}
                # A later pattern may have grown over all that an earlier one covers.
                covered = {other: theirs for other, theirs in covered.items() if not theirs <= its} | {pattern: its}
                break
    return list(covered)


def _patterns(source: str, span: Span, literal: list[Span], others: list[Span]) -> Iterator[str]:
    found = list(windows(source, span, literal, others))
    # A literal of few words would also excuse a result that is written later, so it takes more of its line.
    same_line = [window for window in found[:_WIDER] if "\n" not in source[window[0] : window[1]]]
    same_line = [window for window in same_line if not any(overlap(window, other) for other in others)]
    same_line.sort(key=lambda window: max(_LITERAL_WORDS - len(source[window[0] : window[1]].split()), 0))
    for start, end in same_line + found:
        if not any(overlap((start, end), other) and not _holds(span, other) for other in others):
            before = r"\b" if source[start].isdigit() else ""
            after = r"\b" if source[end - 1].isdigit() else ""
            yield before + _escaped(source[start:end]) + after
        # Only what a pattern consumes is literal, so it may look at a neighbour that is not.
        before, after = (
            re.sub(r"\r?\n", r"\\n", _plain(part)) for part in (source[start : span[0]], source[span[1] : end])
        )
        yield (before and f"(?<={before})") + _escaped(source[span[0] : span[1]]) + (after and f"(?={after})")


def _plain(text: str) -> str:
    return re.sub(r"[\\.^$*+?{}\[\]|()]", r"\\\g<0>", text)


def _escaped(text: str) -> str:
    return re.sub(r"\s*\n\s*|\s{2,}", r"\\s+", _plain(text))
