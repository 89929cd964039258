"""Outcomes in English words, and claims about all or none: "the build succeeded", "no new regressions"."""

import re

from evicard.evidence.wording.english.vocabulary import (
    AUXILIARIES,
    COMPARATIVES,
    DETERMINERS,
    FAIL_VERBS,
    FAULTS,
    FUNCTION_WORDS,
    MOST_ADJECTIVES,
    NEGATIVES,
    PASS_VERBS,
    PLAIN_OUTCOMES,
    PREPOSITIONS,
    SINGLE_TRIALS,
    TRIALS,
    UNASSERTED,
    UNIVERSALS,
    VERBS,
    ends_phrase,
    is_cardinal,
    is_one_of,
    is_plural,
    word_at,
    word_set,
)
from evicard.evidence.wording.model import HOLE
from evicard.values.model import Kind

_LOSSES = word_set("survived escaped dropped lost leaked missed hung flaked")
_VERBS_OF_MEETING = word_set("meets met beats outperforms outperformed satisfies satisfied catches caught kills killed")
_PASS_STATES = word_set(
    "passing successful successfully green clean clear ok okay good fine healthy correct valid verified approved "
    "accepted met satisfied fixed resolved killed caught covered perfect flawless operational improved"
)
_FAIL_STATES = word_set("failing unsuccessful broken rejected unhealthy invalid unmet")
_STATES = _PASS_STATES | _FAIL_STATES
_PASS_WORDS = PASS_VERBS | _PASS_STATES | word_set("success done complete completed works lgtm")
_FAIL_WORDS = FAIL_VERBS | _FAIL_STATES | word_set("failure ng")
_LINKING = word_set("ran went came back turned stayed")
"""These join a subject to its state as `was` does: "the suite ran clean"."""
_NOT_IN_A_SUBJECT = UNASSERTED | UNIVERSALS | NEGATIVES | PREPOSITIONS | {"that"}
_CUES = UNIVERSALS | NEGATIVES | VERBS | _STATES | PLAIN_OUTCOMES | {"not", "neither"}
"""A rule that needs none of these words is never reached, so a new rule adds its word here."""
_LONGEST_SUBJECT = 6


def outcome_of(text: str) -> Kind | None:
    words = [word for word in text.split() if word not in ("all", "fully", "mostly", "looks")]
    is_negated = words[:1] == ["not"] or words[:2] == ["did", "not"]
    if len(words) != (words.index("not") + 2 if is_negated else 1):
        return None
    if words[-1] in _PASS_WORDS:
        return "fail" if is_negated else "pass"
    return "fail" if words[-1] in _FAIL_WORDS and not is_negated else None


def is_cue_of_claim(word: str) -> bool:
    """Each rule below needs one such word in its clause."""
    return word in _CUES or word.startswith("all-") or word.endswith("-free")


def is_bare_outcome(text: str, clause: re.Match[str], words: list[str]) -> bool:
    """Whether a lone outcome is all that the text says, or all that follows its colon or dash."""
    if len(words) != 1 or clause[0].strip().lower() not in PLAIN_OUTCOMES:
        return False
    before, after = text[: clause.start()].rstrip(), text[clause.end() :]
    return not after.strip(" .!") and (not before or before[-1] in ":—–")


def universal_end(words: list[str], at: int) -> int | None:
    """The place after the claim about all or none that starts at `at`, if one does."""
    word, following = words[at], word_at(words, at + 1)
    if word_at(words, at - 1) in ("of", "that"):
        return None  # It is part of a name: "share of all tests passed", "tests that always pass".
    if word in ("always", "never", "fully"):
        return at + 2 if following in VERBS | _STATES and ends_phrase(words, at + 1) else None
    if word in UNIVERSALS:
        return _predicate_end(words, at)
    if word.startswith("all-") and word.removeprefix("all-") in _PASS_WORDS:
        return at + 1
    if word == "not" and following in ("a", "one"):
        return _fault_end(words, at) or _loss_end(words, at)
    if word in COMPARATIVES and following in PREPOSITIONS | {"than"} and word_at(words, at + 2) in ("all", "every"):
        return min(at + 4, len(words))
    if word == "no" and word_at(words, at - 1) in ("found", "saw", "observed", "measured", "detected") and following:
        return at + 2
    if word in ("neither", "none") and at == 0 and (end := _past_verb_end(words)):
        return end
    if word in NEGATIVES:
        # "Runs with no errors" names a group, where "finished with no errors" states a result.
        owner = word_at(words, at - 2) if word_at(words, at - 1) == "with" else word_at(words, at - 1)
        if is_plural(owner) and owner not in VERBS and (word == "without" or words[at - 1] == "with"):
            return None
        return _fault_end(words, at) or _predicate_end(words, at) or _loss_end(words, at)
    is_whole = following == "the" and word_at(words, at + 2) in ("whole", "entire", "full")
    if word in PASS_VERBS and word != "pass" and is_whole:
        trials = (place for place in range(at + 3, at + 6) if is_one_of(word_at(words, place), TRIALS))
        return next((place + 1 for place in trials), None)
    if word.endswith("-free") and word.removesuffix("-free") in FAULTS and ends_phrase(words, at):
        return at + 1
    if following in ("all", "every", "everything") and word in VERBS | _VERBS_OF_MEETING and (at or word != "pass"):
        return min(at + 3, len(words))
    # What a thing did to every one of its inputs: "the verifier rejected every proof".
    if word.endswith("ed") and following == "every" and at > 1 and words[0] in DETERMINERS:
        is_active = AUXILIARIES.isdisjoint(words[:at]) and "be" not in words[:at]
        return min(at + 3, len(words)) if is_active else None
    return None


def _past_verb_end(words: list[str]) -> int | None:
    """After a negative subject: what none of them did, as in "neither model solved it"."""
    for place in range(2, min(_LONGEST_SUBJECT, len(words))):
        if words[place] in ("is", "are", "be") or words[place - 1] in ("is", "are"):
            return None
        if re.search("[^e]ed$", words[place]) and words[place - 1] not in DETERMINERS | PREPOSITIONS:
            return place + 1
    return None


def _predicate_end(words: list[str], at: int) -> int | None:
    """After a quantifier at `at`: its subject, if it has one, and then an outcome."""
    for place in range(at + 1, min(at + _LONGEST_SUBJECT + 2, len(words))):
        word = words[place]
        if word in UNASSERTED or word in ("that", "to", "by", "per", "or"):
            return None
        is_outcome = word in VERBS or word in _STATES or word in ("work", "works")
        # Straight after the quantifier, `all passed and failed tests` is still the subject.
        is_listed = word_at(words, place + 1) in ("and", "or") and word_at(words, place + 2) in VERBS | {"skipped"}
        if is_outcome and ends_phrase(words, place) and not is_listed and not _is_noun(words, place):
            return place + 1
    return None


def _loss_end(words: list[str], at: int) -> int | None:
    """After a negative at `at`: a subject and what befell it, as in "none of the mutants survived"."""
    for place in range(at + 1, min(at + _LONGEST_SUBJECT + 2, len(words))):
        if words[place] in ("is", "are", "be", "that"):
            return None  # "No data is lost" is a promise.
        is_passive = words[place - 1] in ("was", "were") and words[place].endswith("ed")
        befell_a_trial = is_passive and is_one_of(words[place - 2], TRIALS)
        if (words[place] in _LOSSES or befell_a_trial) and ends_phrase(words, place):
            return place + 1
    return None


def _is_noun(words: list[str], at: int) -> bool:
    """Whether `pass` is a noun here, as in "each pass" and "all compiler passes", where a verb would not agree."""
    if words[at] in ("pass", "fail") and word_at(words, at - 1) == "a":
        return not {"as", "or"}.isdisjoint((word_at(words, at - 2), word_at(words, at + 1)))  # "marked as a pass"
    if words[at] == "pass":
        return not {"each", "every"}.isdisjoint(words[max(at - 2, 0) : at]) or word_at(words, at - 1) == "no"
    return words[at] == "passes" and not {"all", "both"}.isdisjoint(words[max(at - _LONGEST_SUBJECT, 0) : at])


def _fault_end(words: list[str], at: int) -> int | None:
    """After a negative at `at`: a fault, as in "no new regressions" and "no failing tests"."""
    for place in range(at + 1, min(at + MOST_ADJECTIVES + 2, len(words))):
        word = words[place]
        if word in FUNCTION_WORDS and word != "a":
            return None
        is_failed_trial = is_one_of(word, TRIALS) and words[place - 1] in ("failed", "failing", "flaky", "broken")
        if (is_one_of(word, FAULTS) or is_failed_trial) and (is_plural(word) or ends_phrase(words, place)):
            return place + 1
    return None


def sentence_end(words: list[str]) -> int | None:
    """A clause that gives an outcome with no quantifier: "the tests pass", "CI is green", "build succeeded"."""
    if words[0] in ("passed", "passing", "succeeded") and word_at(words, 1) in ("in", "on", "with", "without"):
        return 1
    for place in range(1, min(_LONGEST_SUBJECT, len(words))):
        word, previous = words[place], words[place - 1]
        # Where a figure or a condition is in the subject, the outcome only says what was counted.
        if previous in _NOT_IN_A_SUBJECT:
            return None
        if HOLE in previous or previous[0].isdigit() or is_cardinal(previous):
            return None
        if not ends_phrase(words, place) or word_at(words, place + 1) in ("per", "by", "over", "and", "or", "vs"):
            continue
        subject = next((one for one in reversed(words[:place]) if one not in AUXILIARIES | _LINKING), "")
        if not (is_one_of(subject, TRIALS) or subject in SINGLE_TRIALS):
            continue
        if previous in AUXILIARIES and (word in _STATES or word in VERBS):
            return place + 1
        if word in ("pass", "fail", "succeed"):
            is_stated = is_plural(subject)
        elif word == "passes":
            is_stated = words[0] in DETERMINERS
        elif word in ("green", "clean", "approved"):
            is_stated = True
        else:
            # A plural with a participle, "Tests passed", is the usual heading of a count.
            is_stated = word in VERBS | PLAIN_OUTCOMES and (subject in SINGLE_TRIALS or words[0] in DETERMINERS)
        if is_stated and word != "success":
            return place + 1
    return None
