"""Puts the questions in order, one for each figure in each wording, and keeps the answers."""

from collections import defaultdict
from functools import partial
from typing import NamedTuple

from msgspec import Struct

from evicard.base.findings import UsageError
from evicard.commands.bind.confirm import Confirmer
from evicard.commands.bind.figures import Column, Figure
from evicard.commands.bind.model import Answer, Ask, Candidate, Prompt, Question
from evicard.commands.bind.ranking import fields_named, members_of
from evicard.commands.bind.search import Result, Search
from evicard.commands.bind.source import Source


class Topic(Struct, frozen=True):
    """What one question is about, and how it was answered."""

    figures: tuple[Figure, ...]
    answer: Answer | None = None
    source: Source | None = None


class Settled(NamedTuple):
    """A figure whose source is known."""

    text: str
    line: int
    end: int
    source: Source
    column: Column | None = None


class Interview:
    def __init__(
        self, post: str, figures: list[Figure], search: Search, confirmer: Confirmer, earlier: list[Settled]
    ) -> None:
        """`earlier` are the figures that were bound before this run."""
        self._earlier = earlier
        self._post, self._search, self._confirmer = post, search, confirmer
        self._results = {figure: search.find(figure, {}) for figure in figures}
        wordings = defaultdict[object, list[Figure]](list)
        for figure in figures:
            wordings[self._wording(figure)].append(figure)
        self.topics = [Topic(tuple(group)) for group in wordings.values()]

    def _wording(self, figure: Figure) -> object:
        """The same words under another heading may be about another run, so their likeliest source must agree too."""
        result = self._results[figure]
        likeliest = result.candidates[0] if result.candidates else None
        if figure.kind == "text":
            return figure.text, likeliest, result.unambiguous
        if not figure.context.naming:
            return figure
        labels = frozenset(word for word, weight in figure.context.weights.items() if " " in word and weight > 0.6)
        return figure.text, figure.unit, figure.context.naming, labels, likeliest, result.unambiguous

    def questions(self) -> list[Question]:
        return [_question(topic, self._results[topic.figures[0]]) for topic in self.topics]

    def take_unambiguous(self) -> None:
        for index, topic in enumerate(self.topics):
            if (result := self._results[topic.figures[0]]).unambiguous:
                first = result.candidates[0]
                self.topics[index] = Topic(topic.figures, Answer("bind", first), result.sources[first])

    def run(self, ask: Ask) -> None:
        history: list[list[Topic]] = []
        while (index := next((at for at, topic in enumerate(self.topics) if not topic.answer), None)) is not None:
            topic = self.topics[index]
            figure = topic.figures[0]
            result = self._search.find(figure, self._favoured(figure))
            later = [at for at, other in enumerate(self.topics) if at > index and _is_open_twin(other, figure)]
            typed = partial(self._confirmer.typed, figure)
            question, names = _question(topic, result), self._confirmer.names
            below = [at for at, other in enumerate(self.topics) if at > index and _is_open_in_column(other, figure)]
            answer = ask(
                Prompt(self._post, question, index + 1, len(self.topics), len(later), names, typed, len(below))
            )
            if answer.action == "quit":
                return
            if answer.action == "back":
                self.topics = history.pop() if history else self.topics
                continue
            history.append(list(self.topics))
            if answer.action == "split":
                self.topics[index : index + 1] = [Topic((one,)) for one in topic.figures]
                continue
            if (answer.action == "bind") != (answer.candidate is not None):
                raise UsageError("usage", "an answer has a candidate if, and only if, its action is `bind`")
            source = result.sources.get(answer.candidate) if answer.candidate else None
            self.topics[index] = Topic(topic.figures, answer, source)
            for at in below if answer.whole_column and not answer.candidate else ():
                self.topics[at] = Topic(self.topics[at].figures, answer)
            for at in later if answer.everywhere else ():
                self._repeat(at, answer, source)

    def _repeat(self, index: int, answer: Answer, source: Source | None) -> None:
        """Gives a later question the same answer, unless its words plainly name another source."""
        figures = self.topics[index].figures
        result = self._results[figures[0]]
        if answer.candidate and result.unambiguous and result.sources[result.candidates[0]] is not source:
            return
        if answer.candidate and answer.candidate.text:
            candidate = self._same_again(figures[0], answer.candidate, source)
            if not candidate or candidate.matches != answer.candidate.matches:
                return
            answer = Answer("bind", candidate)
        self.topics[index] = Topic(figures, answer, source)

    def _same_again(self, figure: Figure, chosen: Candidate, source: Source | None) -> Candidate | None:
        """Another sentence may rely on a limit where the first did not."""
        offered = (one for one, its in self._results[figure].sources.items() if its is source)
        return next(offered, None) or self._confirmer.first(figure, [chosen.text], None)

    def _favoured(self, figure: Figure) -> dict[str, float]:
        """What the author chose for the same figure or column, and the neighbours of their choices on the line."""
        favoured = defaultdict[str, float](float)
        if self._results[figure].unambiguous:
            return favoured
        answered = (
            Settled(other.text, other.place.line, other.end, topic.source, other.column)
            for topic in self.topics
            if topic.source
            for other in topic.figures
        )
        for other in (*self._earlier, *answered):
            siblings = members_of(other.source.parent)
            favoured[siblings] = max(favoured[siblings], _closeness(other, figure))
            if figure.column and other.column == figure.column and other.line != figure.place.line:
                # A column holds one field of several rows, so an equal figure in it is not the same value.
                if other.source.key:
                    favoured[fields_named(other.source.key)] = 1
            # A second 0 or PASS is no more likely to be the same thing than any other.
            elif other.text == figure.text and figure.kind != "verdict" and (len(figure.text) > 1 or figure.in_words):
                favoured[other.source.expression] = 1.2 if figure.in_words else 0.6
        return favoured


def _closeness(other: Settled, figure: Figure) -> float:
    if lines := figure.place.line - other.line:
        return 0.2 if 0 < lines <= 2 else 0
    # The PASS of `43/43 PASS`, or in the next cell, is the verdict on that figure.
    if figure.kind != "number" and 0 <= (gap := figure.start - other.end) <= 20:
        return 4 - gap / 10
    return 0.8


def _is_open_twin(topic: Topic, figure: Figure) -> bool:
    other = topic.figures[0]
    return not topic.answer and (other.text, other.unit) == (figure.text, figure.unit)


def _is_open_in_column(topic: Topic, figure: Figure) -> bool:
    return bool(figure.column) and not topic.answer and all(one.column == figure.column for one in topic.figures)


def _question(topic: Topic, result: Result) -> Question:
    first = topic.figures[0]
    places = [figure.place for figure in topic.figures]
    question = Question(first.text, first.kind, places, result.candidates, result.unambiguous)
    if topic.answer and topic.answer.action != "skip":
        question.answer = "bound" if topic.answer.candidate else "literal"
    return question
