"""`[[phrase]]`: words of a post with holes in them. Each hole is a claim of the card, with its sources."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from evicard.base.files import project_name
from evicard.base.findings import Finding, UsageError
from evicard.base.text import printable
from evicard.definitions.card import PhraseSpec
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
    line: int | None = None
    """In the card's definition."""
    earlier: tuple[frozenset[str], ...] = ()
    """For each hole, what evicard last published there. After a merge, each side has its text."""

    @property
    def wording(self) -> str:
        return wording_of(self.words)

    def known_texts(self) -> list[set[str]]:
        """For each hole, the texts that are evicard's: the present one, and those that it may replace."""
        earlier = self.earlier or tuple(frozenset[str]() for _ in self.values)
        return [{claim.text, *texts} for claim, texts in zip(self.values, earlier, strict=True)]


def wording_of(words: Sequence[str]) -> str:
    """Names a phrase in a message, and labels its claims."""
    return " ".join(printable(_HOLE.join(words)).split())


def claim_id(phrase: int, hole: int) -> str:
    """Both are counted from 0."""
    return f"phrase{phrase + 1}.hole{hole + 1}"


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

    If its words have changed since, a hole is known by its expression. So a sentence can be reworded for its new
    figures before the build that writes them.
    """
    in_post = [one for one in published if one.post == phrase.post] or published
    same_words = [one for one in in_post if one.words == phrase.words]
    earlier = []
    for index, claim in enumerate(phrase.values):
        alike = (old for one in in_post for old in one.values if old.expression.split() == claim.expression.split())
        earlier.append(frozenset(old.text for old in [one.values[index] for one in same_words] or alike))
    return replace(phrase, earlier=tuple(earlier))
