"""The classes of English words that the rules for numbers and for claims share."""

from typing import Literal


def word_set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_IN_ORDER = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
)
VALUES = dict(zip(_IN_ORDER.split(), [*range(20), *range(20, 100, 10)], strict=True))
SCALE_VALUES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
CARDINALS = frozenset(VALUES)
SCALES = frozenset(SCALE_VALUES)
COMPARATIVES = word_set("faster slower quicker smaller larger bigger higher lower better worse cheaper more less fewer")

PASS_VERBS = word_set("pass passes passed succeed succeeds succeeded")
FAIL_VERBS = word_set("fail fails failed crashed regressed errored broke")
VERBS = PASS_VERBS | FAIL_VERBS
PLAIN_OUTCOMES = word_set("passed passing succeeded success successful failed failing ok")

FAULTS = word_set(
    "failure error regression warning finding vulnerability bug issue defect crash leak violation problem flake "
    "timeout mismatch incident outage survivor loss downtime cve"
)
TRIALS = word_set("test check gate case suite job run build attempt retry benchmark mutant assertion")
SINGLE_TRIALS = word_set("build ci suite run pipeline gate release audit review lint qa deployment validation check")

UNIVERSALS = word_set("all every each both everything")
NEGATIVES = word_set("no zero none nothing without")
AUXILIARIES = word_set("is are was were has have had been now still remain remains stay stays")
DETERMINERS = word_set("the our this these those its their")
PREPOSITIONS = word_set("in on at by for with without across under over after before since from to per against of")
_CONJUNCTIONS = word_set("and or but so than as vs")
CONDITIONS = word_set("if when whenever unless until")
"""A clause that holds one of these gives a rule, and no result."""
UNASSERTED = CONDITIONS | word_set(
    "whether where which once sure ensure ensures must should shall need needs "
    "require requires means how why goal target"
)
"""After one of these, a clause gives a condition, an instruction or a question, and no result."""
FUNCTION_WORDS = AUXILIARIES | DETERMINERS | PREPOSITIONS | _CONJUNCTIONS | UNASSERTED | {"a", "an", "that"}
MOST_ADJECTIVES = 2


def word_at(words: list[str], at: int) -> str:
    """The word at a place, or an empty one past either end of the clause."""
    return words[at] if 0 <= at < len(words) else ""


def is_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us", "is", "'s", "’s")) and word not in FUNCTION_WORDS


def is_one_of(word: str, nouns: frozenset[str]) -> bool:
    """Whether it is one of `nouns`, in the singular or the plural."""
    return not nouns.isdisjoint((word, word.removesuffix("s"), word.removesuffix("es"), word.removesuffix("ies") + "y"))


def is_result_noun(word: str) -> bool:
    return is_one_of(word, FAULTS) or (is_plural(word) and is_one_of(word, TRIALS))


def ends_phrase(words: list[str], at: int) -> bool:
    """Whether no noun follows the word at `at`. One would make a name of it, as in "pass rate" and "failed tests"."""
    following = word_at(words, at + 1)
    if not following or following.endswith(("ly", "ed")) or following in ("again", "today", "found", "left", "too"):
        return True
    return following in FUNCTION_WORDS or following in UNIVERSALS or following in ("remaining", "here", "yet")


def is_cardinal(word: str) -> bool:
    return all(part in CARDINALS or part in SCALES for part in word.split("-"))


def word_class(word: str) -> Literal["function", "outcome", "trial", "fault", "plural"] | None:
    """The class of an English word in any letter case, if it is in one that the rules know."""
    word = word.lower()
    if word in FUNCTION_WORDS or word in UNIVERSALS or word in NEGATIVES:
        return "function"
    if word in VERBS or word in PLAIN_OUTCOMES or word == "skipped":
        return "outcome"
    if is_one_of(word, TRIALS) or word in SINGLE_TRIALS:
        return "trial"
    if is_one_of(word, FAULTS):
        return "fault"
    return "plural" if is_plural(word) else None
