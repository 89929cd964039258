"""What `bind` asks, what it takes for an answer, and what it returns."""

from collections.abc import Callable
from typing import Literal, TypeAlias

from msgspec import Struct, field

from evicard.base.report import Report

FigureKind: TypeAlias = Literal["number", "verdict", "claim", "text"]
"""A claim is a result in words, such as "all tests pass". A text is a version, a hash or the like."""


class Candidate(Struct, frozen=True):
    """A way to bind a figure. It was evaluated as `build` will evaluate it."""

    text: str
    """What takes the figure's place in the phrase, such as `{{ r.passed }}/{{ r.total }}`. Empty for a claim."""
    gives: str
    values: tuple[str, ...]
    """What each hole gives."""
    sources: tuple[str, ...]
    """The first few places that it reads, each a receipt and a pointer."""
    require: str | None = None
    """The condition that the wording relies on."""
    matches: bool = True
    """False for a near miss: a likely source that gives another figure than the post has."""


class Place(Struct, frozen=True):
    line: int
    column: int
    before: str
    """With `after`, the rest of the sentence."""
    after: str


class Question(Struct):
    """One figure in one wording."""

    figure: str
    kind: FigureKind
    places: list[Place]
    candidates: list[Candidate]
    """The likeliest first, which may be a near miss."""
    unambiguous: bool
    """Whether `yes` takes the first candidate."""
    answer: Literal["bound", "literal"] | None = None


class Prompt(Struct):
    """A question as it is put."""

    post: str
    question: Question
    number: int
    total: int
    later: int
    """How many open questions after it are about the same figure."""
    receipts: str
    """The names that an expression may read, as a line of text."""
    candidate_for: Callable[[str], Candidate]
    """Evaluates an expression of the author's own. Raises `EvicardError` if it cannot stand for the figure."""
    in_column: int = 0
    """How many open questions after it are about the same column of a table."""


class Answer(Struct, frozen=True):
    action: Literal["bind", "literal", "skip", "split", "back", "quit"]
    candidate: Candidate | None = None
    """For `bind`."""
    everywhere: bool = False
    """Also answers the later questions about the same figure."""
    whole_column: bool = False
    """For `literal` and `skip`: also answers the later questions about the same column of a table."""


Ask: TypeAlias = Callable[[Prompt], Answer]


class BindReport(Report):
    questions: list[Question] = field(default_factory=list)
    phrases: int = 0
    """How many were added."""

    def places(self, answer: str | None) -> int:
        """How many figures of the post got this answer."""
        return sum(len(question.places) for question in self.questions if question.answer == answer)
