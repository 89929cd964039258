"""Results in English words. A text is cut into clauses, and each rule looks at the words around one place."""

import re
from collections.abc import Iterator
from functools import lru_cache

from evicard.base.patterns import lazy_pattern
from evicard.evidence.wording.english.claims import (
    is_bare_outcome,
    is_cue_of_claim,
    outcome_of,
    sentence_end,
    universal_end,
)
from evicard.evidence.wording.english.numbers import is_cue_of_number, is_number, leading_number, number_end
from evicard.evidence.wording.english.vocabulary import (
    CONDITIONS,
    FAULTS,
    PLAIN_OUTCOMES,
    UNASSERTED,
    is_cardinal,
    is_one_of,
    is_plural,
    word_class,
)
from evicard.evidence.wording.model import HOLE, Wording, WordingKind

__all__ = ["PLAIN_OUTCOMES", "find", "is_number", "leading_number", "outcome_of", "word_class"]

# A hyphen or an underscore joins words into a name, so `zero-shot` and `all_passed` are each one word.
_WORD = lazy_pattern(rf"[A-Za-z0-9{HOLE}]+(?:[-_'’/@.][A-Za-z0-9{HOLE}]+)*%?")
_CLAUSE = lazy_pattern(r"(?:[^.,;:!?()|·•—–\n]|[.,](?=\w)|\n(?=\w))+")
# The commas and brackets inside a subject end no clause: "all unit, fuzz and load tests (on Linux) pass".
_LONG_SUBJECT = lazy_pattern(
    r"\b(?:all|every)(?: \w+(?:, \w+){1,4},? and| \w+(?: \w+)? \([\w ,]{1,40}\))", re.IGNORECASE
)


def find(text: str) -> Iterator[Wording]:
    joined = _LONG_SUBJECT.sub(lambda subject: re.sub("[,()]", " ", subject[0]), text)
    for clause in _CLAUSE.finditer(joined):
        words = list(map(str.lower, _WORD.findall(text, *clause.span())))
        if not any(map(_is_cue, words)):
            continue
        tokens = list(_WORD.finditer(text, *clause.span()))
        if is_bare_outcome(text, clause, words):
            yield Wording("outcome", tokens[0][0], *tokens[0].span())
        is_asserted = not text.startswith("?", clause.end()) and CONDITIONS.isdisjoint(words)
        for kind, first, end in _phrases(words, is_asserted):
            start, stop = tokens[first].start(), tokens[end - 1].end()
            yield Wording(kind, text[start:stop], start, stop)


@lru_cache(maxsize=8192)
def _is_cue(word: str) -> bool:
    """A clause with no such word states no result. Most have none, and the rules are slow."""
    return is_cue_of_claim(word) or is_cue_of_number(word)


def _phrases(words: list[str], is_asserted: bool) -> Iterator[tuple[WordingKind, int, int]]:
    """The kind of each result in a clause, the place of its first word, and the place after its last."""
    at = 0
    while at < len(words):
        is_asserted = is_asserted and words[at] not in UNASSERTED
        if is_asserted and (end := universal_end(words, at)):
            yield "universal", at, end
        elif is_asserted and at == 0 and (end := sentence_end(words)):
            yield "outcome", at, end
        elif is_cue_of_number(words[at]) and (end := number_end(words, at)):
            noun = words[end - 1]
            is_count = is_plural(noun) and not is_one_of(noun, FAULTS) and is_cardinal(words[at])
            yield "count" if is_count else "number", at, end
        else:
            end = at + 1
        at = end
