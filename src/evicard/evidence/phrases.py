"""`[[phrase]]`: words of a post with holes in them. Each hole is a claim of the card, with its sources."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from evicard.base.files import project_name
from evicard.base.findings import Finding, UsageError
from evicard.base.text import printable, without_spaces
from evicard.definitions.card import PhraseSpec
from evicard.definitions.lines import line_of
from evicard.evidence.statement import Claim, Statement
from evicard.values.parsing import split_holes

_HOLE = "…"


class Phrase(Struct):
    """A phrase with its holes evaluated."""

    card: str
    post: str
    words: tuple[str, ...]
    """What stands before, between and after the holes, so there is one more of these than of holes."""
    values: tuple[Claim, ...]
    count: int = 1
    require: tuple[str, ...] = ()
    """The conditions that the wording relies on, as they were written."""
    unmet: tuple[Finding, ...] = ()
    """A finding for each of them that does not hold. They stop a build only where the post is not frozen."""
    definition: str = ""
    """The text of the card's definition, where that is at hand."""
    index: int = 0
    """Which of its phrases this is."""
    earlier: tuple[frozenset[str], ...] = ()
    """For each hole, what evicard last published there. After a merge, each side has its text."""

    @property
    def wording(self) -> str:
        return wording_of(self.words, [claim.expression for claim in self.values])

    @property
    def line(self) -> int | None:
        """Its line in the definition. Finding that is slow, so it is left until a finding needs it."""
        return line_of(self.definition, ("phrase", self.index, "text")) if self.definition else None

    def known_texts(self) -> list[set[str]]:
        """For each hole, the texts that are evicard's: the present one, and those that it may replace."""
        earlier = self.earlier or tuple(frozenset[str]() for _ in self.values)
        return [{claim.text, *texts} for claim, texts in zip(self.values, earlier, strict=True)]


def wording_of(words: Sequence[str], holes: Sequence[str]) -> str:
    """Names a phrase in a message, and labels its claims. One that has no words is named by its holes."""
    text = _HOLE.join(words) if "".join(words).strip() else " ".join(holes)
    return " ".join(printable(text).split())


def claim_id(phrase: int, hole: int) -> str:
    """Both are counted from 0."""
    return f"phrase{phrase + 1}.hole{hole + 1}"


def is_hole(id: str) -> bool:
    """Whether a claim with this id is a phrase's."""
    return id.startswith("phrase")


def hole_name(claim: Claim) -> str:
    """Names a phrase's claim by the phrase's words, since its id tells an author nothing."""
    words = claim.label or _HOLE
    figure = f"figure {claim.id.rpartition('hole')[2]}" if words.count(_HOLE) > 1 else "the figure"
    return f"{figure} in the phrase '{words}'"


def phrase_of(card: str, spec: PhraseSpec, words: Sequence[str], values: Sequence[Claim]) -> Phrase:
    return Phrase(card, project_name(spec.post), tuple(words), tuple(values), spec.count, spec.conditions)


def published_phrases(evidence: Statement) -> list[Phrase]:
    """The phrases that an evidence file states. One that was edited until it makes no sense states none."""
    predicate = evidence.predicate
    if "phrase" not in predicate.definition:
        return []
    claims = {claim.id: claim for claim in predicate.values}
    phrases = []
    try:
        for index, spec in enumerate(msgspec.convert(predicate.definition["phrase"], list[PhraseSpec])):
            words, holes = split_holes(spec.text)
            values = [claims[claim_id(index, hole)] for hole in range(len(holes))]
            phrases.append(phrase_of(predicate.card, spec, words, values))
    except (msgspec.ValidationError, UsageError, KeyError):
        return []
    return phrases


def with_earlier(phrase: Phrase, published: Sequence[Phrase]) -> Phrase:
    """`phrase` with what its card last `published` in its holes.

    A hole is known by its expression, so a sentence can be reworded before the build that writes its new figures. One
    whose expression was edited is known by its phrase's words.
    """
    in_post = [one for one in published if one.post == phrase.post] or published
    # Phrases that are only a hole have the same words, and are told apart by their expressions alone.
    same_words = [one for one in in_post if one.words == phrase.words and "".join(one.words).strip()]
    anywhere = [old for one in in_post for old in one.values]
    earlier = []
    for index, claim in enumerate(phrase.values):
        in_place = [one.values[index] for one in same_words]
        olds = _alike(claim, in_place) or in_place or _alike(claim, anywhere)
        earlier.append(frozenset(old.text for old in olds))
    return replace(phrase, earlier=tuple(earlier))


def _alike(claim: Claim, others: Sequence[Claim]) -> list[Claim]:
    return [other for other in others if without_spaces(other.expression) == without_spaces(claim.expression)]
