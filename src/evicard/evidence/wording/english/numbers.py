"""Counts, shares and multiples in English words: "twelve tests", "two thirds of", "twice as fast"."""

import re
from functools import lru_cache

from evicard.evidence.wording.english.vocabulary import (
    CARDINALS,
    COMPARATIVES,
    DETERMINERS,
    FUNCTION_WORDS,
    MOST_ADJECTIVES,
    SCALE_VALUES,
    SCALES,
    VALUES,
    VERBS,
    ends_phrase,
    is_cardinal,
    is_plural,
    is_result_noun,
    word_at,
    word_set,
)
from evicard.evidence.wording.model import HOLE

_SMALL_NUMBERS = word_set("zero one two")
"""These mostly serve as articles and names ("one core", "two ways", "zero copy"), so they count only results."""
_FACTORS = {"twice": 2, "double": 2, "doubled": 2, "thrice": 3, "triple": 3, "tripled": 3, "quadrupled": 4}
_FRACTIONS = word_set("half third thirds quarter quarters fifth fifths tenth tenths")
_MULTIPLES = word_set("twice thrice double triple quadruple half")
_MULTIPLIED = word_set("doubled tripled quadrupled halved")
_OTHER_NUMBERS = word_set("nil nought naught zilch once dozens hundreds thousands millions billions")
_AROUND_A_NUMBER = word_set("a an and of out in point about almost nearly over under only just exactly times percent x")
_SELECTORS = word_set("phase stage step round day week part tier level version top bottom first last past next every")
"""A number after one of these names or chooses, and counts nothing: "Phase three results", "Last seven days"."""
_STATISTICS = word_set("mean median average best worst minimum maximum")
"""In "median of five runs" the number is the method, and no result."""
_TIME_SPANS = word_set("millisecond second minute hour")
_PARTS_OF_A_TEXT = word_set("ways steps reasons things parts kinds types forms options rules ideas points sections")
_CUES = _MULTIPLES | _MULTIPLIED | _FRACTIONS | _TIME_SPANS | {"order", "orders"}
"""A rule that needs none of these words is never reached, so a new rule adds its word here."""
_LONGEST_NUMBER = 8


def is_number(text: str) -> bool:
    words = [word for word in text.replace("-", " ").split() if word not in _AROUND_A_NUMBER]
    numbers = CARDINALS | SCALES | _OTHER_NUMBERS | _MULTIPLIED | {"half", "twice", "thrice"}
    if not words or not (words[0] in numbers or _is_multiple(words[0])):
        return False
    # What follows a number after a space is what it counts: `zero ms`, `one test`. After a hyphen it is a name.
    return all(word in numbers | _FRACTIONS for word in words[1:]) or (len(words) == 2 and _counts(text, words[1]))


def leading_number(text: str) -> tuple[int, int] | None:
    value = group = end = 0
    for token in re.finditer(r"[a-z]+", text.lower()):
        word = token[0].removesuffix("fold")
        if not end and word in _FACTORS:
            return _FACTORS[word], token.end()
        if word in VALUES:
            group += VALUES[word]
        elif word in ("dozen", "hundred"):
            group = (group or 1) * SCALE_VALUES[word]
        elif word in SCALES:
            value, group = value + (group or 1) * SCALE_VALUES[word], 0
        else:
            break
        end = token.start() + len(word)
    return (value + group, end) if end else None


def _counts(text: str, noun: str) -> bool:
    return "-" not in text and (is_plural(noun) or is_result_noun(noun) or noun in ("ms", "second", "minute", "hour"))


def _is_multiple(word: str) -> bool:
    return word.endswith("fold") and is_cardinal(word.removesuffix("fold").removesuffix("-"))


@lru_cache(maxsize=8192)
def is_cue_of_number(word: str) -> bool:
    """Each rule of `number_end` starts at such a word."""
    is_beside_hole = word.startswith(HOLE + "/")
    return (
        word in _CUES or is_cardinal(word) or word.removesuffix("s") in SCALES or _is_multiple(word) or is_beside_hole
    )


def number_end(words: list[str], at: int) -> int | None:
    """The place after the count, share or multiple that starts at `at`, if one does."""
    word, previous, following = words[at], word_at(words, at - 1), word_at(words, at + 1)
    is_command = at == 0 and word in ("double", "triple", "quadruple")
    if word in _MULTIPLES and not is_command and (following in ("as", "the", "of") or following in COMPARATIVES):
        return None if previous in ("first", "second", "last", "each") else min(at + 3, len(words))
    if word.removesuffix("s") in SCALES and word not in SCALES and following == "of":
        return min(at + 3, len(words))
    if words[at : at + 3] in (["order", "of", "magnitude"], ["orders", "of", "magnitude"]):
        return at + 3 if word_at(words, at + 3) in COMPARATIVES else None
    if word.startswith(HOLE + "/") and is_cardinal(word[2:]):
        return at + 1
    # Before a noun it is a verb only after its subject: "the cache halved latency", but "a doubled quote".
    is_verb = previous not in FUNCTION_WORDS and word_at(words, at - 2) in DETERMINERS
    if word in _MULTIPLIED and previous and (is_verb or ends_phrase(words, at)):
        return at + 1
    if word in _FRACTIONS and previous == "a" and following == "of":
        return min(at + 4, len(words))
    if word in _TIME_SPANS and previous in ("a", "an") and word_at(words, at - 2) in ("under", "within", "than"):
        return at + 1
    if word == "twice" and previous.endswith("ed"):
        return at + 1
    if word == "half" and previous in ("in", "by") and ends_phrase(words, at):
        return at + 1
    if _is_multiple(word) and (not following or following in COMPARATIVES | {"speedup", "increase", "reduction"}):
        return at + 1  # Before any other noun it is a method, such as five-fold cross-validation.
    if not is_cardinal(word):
        return None
    if word in SCALES and (previous in ("per", "in") or HOLE in previous or previous[:1].isdigit()):
        return None  # A unit: `per million tokens`, `3 million rows`.
    if previous == "of" and HOLE in (word_at(words, at - 2), word_at(words, at - 3)):
        return at + 1  # The whole, typed beside a part that was read.
    if previous in _SELECTORS or (previous == "of" and word_at(words, at - 2) in _STATISTICS):
        return None
    end = at + 1
    while end - at < _LONGEST_NUMBER and is_cardinal(word_at(words, end)):
        end += 1
    return _counted_end(words, end, is_small=end == at + 1 and word in _SMALL_NUMBERS)


def _counted_end(words: list[str], at: int, is_small: bool) -> int | None:
    """The place after what a number counts. The number stands just before `at`."""
    word, following = word_at(words, at), word_at(words, at + 1)
    if word == "percent" or (word in ("times", "x") and (following in COMPARATIVES or following == "as")):
        return at + 1
    if following == "in" and word_at(words, at + 2) == "a" and word_at(words, at + 3) in SCALES:
        return at + 4  # "One request in a thousand".
    if word == "of" and following in ("them", "these", "those", "which") and not is_small:
        return at + 2
    if word in ("of", "out", "in"):
        total = at + 2 if following in ("of", "the") else at + 1
        if is_cardinal(word_at(words, total)) or HOLE in word_at(words, total):
            return total + 1
        is_of_trials = word == "of" and not is_small and is_result_noun(word_at(words, total))
        return total + 1 if is_of_trials else None
    if word in _FRACTIONS and following == "of":
        return at + 1
    if word.endswith("est") and word != "test":
        return None  # "Ten slowest tests" is a choice of what to show.
    for place in range(at, min(at + MOST_ADJECTIVES + 1, len(words))):
        word = words[place]
        if word in FUNCTION_WORDS or word in _PARTS_OF_A_TEXT:
            return None
        if word in VERBS and word not in ("pass", "passes") and ends_phrase(words, place):
            return place + 1
        if is_small:
            if is_result_noun(word) and (is_plural(word) or ends_phrase(words, place)):
                return place + 1
        elif is_plural(word):
            return place + 1
    return None
