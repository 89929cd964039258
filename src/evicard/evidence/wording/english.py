"""Results in English words. A text is cut into clauses, and each rule looks at the words around one place."""

import re
from collections.abc import Iterator
from typing import Literal

from evicard.evidence.wording.model import HOLE, Wording, WordingKind
from evicard.values.model import Kind


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_SMALL_NUMBERS = _words("zero one two")
"""These mostly serve as articles and names ("one core", "two ways", "zero copy"), so they count only results."""
_IN_ORDER = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
)
_VALUES = dict(zip(_IN_ORDER.split(), [*range(20), *range(20, 100, 10)], strict=True))
_SCALE_VALUES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_FACTORS = {"twice": 2, "double": 2, "doubled": 2, "thrice": 3, "triple": 3, "tripled": 3, "quadrupled": 4}
_CARDINALS = frozenset(_VALUES)
_SCALES = frozenset(_SCALE_VALUES)
_FRACTIONS = _words("half third thirds quarter quarters fifth fifths tenth tenths")
_MULTIPLES = _words("twice thrice double triple quadruple half")
_MULTIPLIED = _words("doubled tripled quadrupled halved")
_OTHER_NUMBERS = _words("nil nought naught zilch once dozens hundreds thousands millions billions")
_AROUND_A_NUMBER = _words("a an and of out in point about almost nearly over under only just exactly times percent x")
_SELECTORS = _words("phase stage step round day week part tier level version top bottom first last past next every")
"""A number after one of these names or chooses, and counts nothing: "Phase three results", "Last seven days"."""
_STATISTICS = _words("mean median average best worst minimum maximum")
"""In "median of five runs" the number is the method, and no result."""
_COMPARATIVES = _words("faster slower quicker smaller larger bigger higher lower better worse cheaper more less fewer")

_PASS_VERBS = _words("pass passes passed succeed succeeds succeeded")
_FAIL_VERBS = _words("fail fails failed crashed regressed errored broke")
_VERBS = _PASS_VERBS | _FAIL_VERBS
_TIME_SPANS = _words("millisecond second minute hour")
_LOSSES = _words("survived escaped dropped lost leaked missed hung flaked")
_VERBS_OF_MEETING = _words("meets met beats outperforms outperformed satisfies satisfied catches caught kills killed")
_PASS_STATES = _words(
    "passing successful successfully green clean clear ok okay good fine healthy correct valid verified approved "
    "accepted met satisfied fixed resolved killed caught covered perfect flawless operational improved"
)
_FAIL_STATES = _words("failing unsuccessful broken rejected unhealthy invalid unmet")
_STATES = _PASS_STATES | _FAIL_STATES
_PASS_WORDS = _PASS_VERBS | _PASS_STATES | _words("success done complete completed works lgtm")
_FAIL_WORDS = _FAIL_VERBS | _FAIL_STATES | _words("failure ng")
PLAIN_OUTCOMES = _words("passed passing succeeded success successful failed failing ok")

_FAULTS = _words(
    "failure error regression warning finding vulnerability bug issue defect crash leak violation problem flake "
    "timeout mismatch incident outage survivor loss downtime cve"
)
_TRIALS = _words("test check gate case suite job run build attempt retry benchmark mutant assertion")
_SINGLE_TRIALS = _words("build ci suite run pipeline gate release audit review lint qa deployment validation check")
_PARTS_OF_A_TEXT = _words("ways steps reasons things parts kinds types forms options rules ideas points sections")

_UNIVERSALS = _words("all every each both everything")
_NEGATIVES = _words("no zero none nothing without")
_AUXILIARIES = _words("is are was were has have had been now still remain remains stay stays")
_LINKING = _words("ran went came back turned stayed")
"""These join a subject to its state as `was` does: "the suite ran clean"."""
_DETERMINERS = _words("the our this these those its their")
_PREPOSITIONS = _words("in on at by for with without across under over after before since from to per against of")
_CONJUNCTIONS = _words("and or but so than as vs")
_CONDITIONS = _words("if when whenever unless until")
"""A clause that holds one of these gives a rule, and no result."""
_UNASSERTED = _CONDITIONS | _words(
    "whether where which once sure ensure ensures must should shall need needs "
    "require requires means how why goal target"
)
"""After one of these, a clause gives a condition, an instruction or a question, and no result."""
_FUNCTION_WORDS = _AUXILIARIES | _DETERMINERS | _PREPOSITIONS | _CONJUNCTIONS | _UNASSERTED | {"a", "an", "that"}
_LONGEST_SUBJECT = 6
_LONGEST_NUMBER = 8
_MOST_ADJECTIVES = 2

# A hyphen or an underscore joins words into a name, so `zero-shot` and `all_passed` are each one word.
_WORD = re.compile(rf"[A-Za-z0-9{HOLE}]+(?:[-_'’/@.][A-Za-z0-9{HOLE}]+)*%?")
_CLAUSE = re.compile(r"(?:[^.,;:!?()|·•—–\n]|[.,](?=\w)|\n(?=\w))+")
# The commas and brackets inside a subject end no clause: "all unit, fuzz and load tests (on Linux) pass".
_LONG_SUBJECT = re.compile(r"\b(?:all|every)(?: \w+(?:, \w+){1,4},? and| \w+(?: \w+)? \([\w ,]{1,40}\))", re.IGNORECASE)


def find(text: str) -> Iterator[Wording]:
    joined = _LONG_SUBJECT.sub(lambda subject: re.sub("[,()]", " ", subject[0]), text)
    for clause in _CLAUSE.finditer(joined):
        tokens = list(_WORD.finditer(text, *clause.span()))
        words = [token[0].lower() for token in tokens]
        if _is_bare_outcome(text, clause, words):
            yield Wording("outcome", tokens[0][0], *tokens[0].span())
        is_asserted = not text.startswith("?", clause.end()) and _CONDITIONS.isdisjoint(words)
        for kind, first, end in _phrases(words, is_asserted):
            start, stop = tokens[first].start(), tokens[end - 1].end()
            yield Wording(kind, text[start:stop], start, stop)


def _phrases(words: list[str], is_asserted: bool) -> Iterator[tuple[WordingKind, int, int]]:
    """The kind of each result in a clause, the place of its first word, and the place after its last."""
    at = 0
    while at < len(words):
        is_asserted = is_asserted and words[at] not in _UNASSERTED
        if is_asserted and (end := _universal_end(words, at)):
            yield "universal", at, end
        elif is_asserted and at == 0 and (end := _sentence_end(words)):
            yield "outcome", at, end
        elif end := _number_end(words, at):
            noun = words[end - 1]
            is_count = _is_plural(noun) and not _is_one_of(noun, _FAULTS) and _is_cardinal(words[at])
            yield "count" if is_count else "number", at, end
        else:
            end = at + 1
        at = end


def outcome_of(text: str) -> Kind | None:
    words = [word for word in text.split() if word not in ("all", "fully", "mostly", "looks")]
    is_negated = words[:1] == ["not"] or words[:2] == ["did", "not"]
    if len(words) != (words.index("not") + 2 if is_negated else 1):
        return None
    if words[-1] in _PASS_WORDS:
        return "fail" if is_negated else "pass"
    return "fail" if words[-1] in _FAIL_WORDS and not is_negated else None


def is_number(text: str) -> bool:
    words = [word for word in text.replace("-", " ").split() if word not in _AROUND_A_NUMBER]
    numbers = _CARDINALS | _SCALES | _OTHER_NUMBERS | _MULTIPLIED | {"half", "twice", "thrice"}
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
        if word in _VALUES:
            group += _VALUES[word]
        elif word in ("dozen", "hundred"):
            group = (group or 1) * _SCALE_VALUES[word]
        elif word in _SCALES:
            value, group = value + (group or 1) * _SCALE_VALUES[word], 0
        else:
            break
        end = token.start() + len(word)
    return (value + group, end) if end else None


def _counts(text: str, noun: str) -> bool:
    return "-" not in text and (_is_plural(noun) or _is_result_noun(noun) or noun in ("ms", "second", "minute", "hour"))


def _word(words: list[str], at: int) -> str:
    """The word at a place, or an empty one past either end of the clause."""
    return words[at] if 0 <= at < len(words) else ""


def _is_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us", "is", "'s", "’s")) and word not in _FUNCTION_WORDS


def _is_one_of(word: str, nouns: frozenset[str]) -> bool:
    """Whether it is one of `nouns`, in the singular or the plural."""
    return not nouns.isdisjoint((word, word.removesuffix("s"), word.removesuffix("es"), word.removesuffix("ies") + "y"))


def _is_result_noun(word: str) -> bool:
    return _is_one_of(word, _FAULTS) or (_is_plural(word) and _is_one_of(word, _TRIALS))


def _ends_phrase(words: list[str], at: int) -> bool:
    """Whether no noun follows the word at `at`. One would make a name of it, as in "pass rate" and "failed tests"."""
    following = _word(words, at + 1)
    if not following or following.endswith(("ly", "ed")) or following in ("again", "today", "found", "left", "too"):
        return True
    return following in _FUNCTION_WORDS or following in _UNIVERSALS or following in ("remaining", "here", "yet")


def _is_bare_outcome(text: str, clause: re.Match[str], words: list[str]) -> bool:
    """Whether a lone outcome is all that the text says, or all that follows its colon or dash."""
    if len(words) != 1 or clause[0].strip().lower() not in PLAIN_OUTCOMES:
        return False
    before, after = text[: clause.start()].rstrip(), text[clause.end() :]
    return not after.strip(" .!") and (not before or before[-1] in ":—–")


def _universal_end(words: list[str], at: int) -> int | None:
    """The place after the claim about all or none that starts at `at`, if one does."""
    word, following = words[at], _word(words, at + 1)
    if _word(words, at - 1) in ("of", "that"):
        return None  # It is part of a name: "share of all tests passed", "tests that always pass".
    if word in ("always", "never", "fully"):
        return at + 2 if following in _VERBS | _STATES and _ends_phrase(words, at + 1) else None
    if word in _UNIVERSALS:
        return _predicate_end(words, at)
    if word.startswith("all-") and word.removeprefix("all-") in _PASS_WORDS:
        return at + 1
    if word == "not" and following in ("a", "one"):
        return _fault_end(words, at) or _loss_end(words, at)
    if word in _COMPARATIVES and following in _PREPOSITIONS | {"than"} and _word(words, at + 2) in ("all", "every"):
        return min(at + 4, len(words))
    if word == "no" and _word(words, at - 1) in ("found", "saw", "observed", "measured", "detected") and following:
        return at + 2
    if word in ("neither", "none") and at == 0 and (end := _past_verb_end(words)):
        return end
    if word in _NEGATIVES:
        # "Runs with no errors" names a group, where "finished with no errors" states a result.
        owner = _word(words, at - 2) if _word(words, at - 1) == "with" else _word(words, at - 1)
        if _is_plural(owner) and owner not in _VERBS and (word == "without" or words[at - 1] == "with"):
            return None
        return _fault_end(words, at) or _predicate_end(words, at) or _loss_end(words, at)
    is_whole = following == "the" and _word(words, at + 2) in ("whole", "entire", "full")
    if word in _PASS_VERBS and word != "pass" and is_whole:
        trials = (place for place in range(at + 3, at + 6) if _is_one_of(_word(words, place), _TRIALS))
        return next((place + 1 for place in trials), None)
    if word.endswith("-free") and word.removesuffix("-free") in _FAULTS and _ends_phrase(words, at):
        return at + 1
    if word in _VERBS | _VERBS_OF_MEETING and following in ("all", "every", "everything") and (at or word != "pass"):
        return min(at + 3, len(words))
    # What a thing did to every one of its inputs: "the verifier rejected every proof".
    if word.endswith("ed") and following == "every" and at > 1 and words[0] in _DETERMINERS:
        is_active = _AUXILIARIES.isdisjoint(words[:at]) and "be" not in words[:at]
        return min(at + 3, len(words)) if is_active else None
    return None


def _past_verb_end(words: list[str]) -> int | None:
    """After a negative subject: what none of them did, as in "neither model solved it"."""
    for place in range(2, min(_LONGEST_SUBJECT, len(words))):
        if words[place] in ("is", "are", "be") or words[place - 1] in ("is", "are"):
            return None
        if re.search("[^e]ed$", words[place]) and words[place - 1] not in _DETERMINERS | _PREPOSITIONS:
            return place + 1
    return None


def _predicate_end(words: list[str], at: int) -> int | None:
    """After a quantifier at `at`: its subject, if it has one, and then an outcome."""
    for place in range(at + 1, min(at + _LONGEST_SUBJECT + 2, len(words))):
        word = words[place]
        if word in _UNASSERTED or word in ("that", "to", "by", "per", "or"):
            return None
        is_outcome = word in _VERBS or word in _STATES or word in ("work", "works")
        # Straight after the quantifier, `all passed and failed tests` is still the subject.
        is_listed = _word(words, place + 1) in ("and", "or") and _word(words, place + 2) in _VERBS | {"skipped"}
        if is_outcome and _ends_phrase(words, place) and not is_listed and not _is_noun(words, place):
            return place + 1
    return None


def _loss_end(words: list[str], at: int) -> int | None:
    """After a negative at `at`: a subject and what befell it, as in "none of the mutants survived"."""
    for place in range(at + 1, min(at + _LONGEST_SUBJECT + 2, len(words))):
        if words[place] in ("is", "are", "be", "that"):
            return None  # "No data is lost" is a promise.
        is_passive = words[place - 1] in ("was", "were") and words[place].endswith("ed")
        befell_a_trial = is_passive and _is_one_of(words[place - 2], _TRIALS)
        if (words[place] in _LOSSES or befell_a_trial) and _ends_phrase(words, place):
            return place + 1
    return None


def _is_noun(words: list[str], at: int) -> bool:
    """Whether `pass` is a noun here, as in "each pass" and "all compiler passes", where a verb would not agree."""
    if words[at] in ("pass", "fail") and _word(words, at - 1) == "a":
        return not {"as", "or"}.isdisjoint((_word(words, at - 2), _word(words, at + 1)))  # "marked as a pass"
    if words[at] == "pass":
        return not {"each", "every"}.isdisjoint(words[max(at - 2, 0) : at]) or _word(words, at - 1) == "no"
    return words[at] == "passes" and not {"all", "both"}.isdisjoint(words[max(at - _LONGEST_SUBJECT, 0) : at])


def _fault_end(words: list[str], at: int) -> int | None:
    """After a negative at `at`: a fault, as in "no new regressions" and "no failing tests"."""
    for place in range(at + 1, min(at + _MOST_ADJECTIVES + 2, len(words))):
        word = words[place]
        if word in _FUNCTION_WORDS and word != "a":
            return None
        is_failed_trial = _is_one_of(word, _TRIALS) and words[place - 1] in ("failed", "failing", "flaky", "broken")
        if (_is_one_of(word, _FAULTS) or is_failed_trial) and (_is_plural(word) or _ends_phrase(words, place)):
            return place + 1
    return None


def _sentence_end(words: list[str]) -> int | None:
    """A clause that gives an outcome with no quantifier: "the tests pass", "CI is green", "build succeeded"."""
    if words[0] in ("passed", "passing", "succeeded") and _word(words, 1) in ("in", "on", "with", "without"):
        return 1
    for place in range(1, min(_LONGEST_SUBJECT, len(words))):
        word, previous = words[place], words[place - 1]
        # Where a figure or a condition is in the subject, the outcome only says what was counted.
        if previous in _UNASSERTED | _UNIVERSALS | _NEGATIVES | _PREPOSITIONS or previous == "that":
            return None
        if HOLE in previous or previous[0].isdigit() or _is_cardinal(previous):
            return None
        if not _ends_phrase(words, place) or _word(words, place + 1) in ("per", "by", "over", "and", "or", "vs"):
            continue
        subject = next((one for one in reversed(words[:place]) if one not in _AUXILIARIES | _LINKING), "")
        if not (_is_one_of(subject, _TRIALS) or subject in _SINGLE_TRIALS):
            continue
        if previous in _AUXILIARIES and (word in _STATES or word in _VERBS):
            return place + 1
        if word in ("pass", "fail", "succeed"):
            is_stated = _is_plural(subject)
        elif word == "passes":
            is_stated = words[0] in _DETERMINERS
        elif word in ("green", "clean", "approved"):
            is_stated = True
        else:
            # A plural with a participle, "Tests passed", is the usual heading of a count.
            is_stated = word in _VERBS | PLAIN_OUTCOMES and (subject in _SINGLE_TRIALS or words[0] in _DETERMINERS)
        if is_stated and word != "success":
            return place + 1
    return None


def _is_cardinal(word: str) -> bool:
    return all(part in _CARDINALS or part in _SCALES for part in word.split("-"))


def _is_multiple(word: str) -> bool:
    return word.endswith("fold") and _is_cardinal(word.removesuffix("fold").removesuffix("-"))


def _number_end(words: list[str], at: int) -> int | None:
    """The place after the count, share or multiple that starts at `at`, if one does."""
    word, previous, following = words[at], _word(words, at - 1), _word(words, at + 1)
    is_command = at == 0 and word in ("double", "triple", "quadruple")
    if word in _MULTIPLES and not is_command and (following in ("as", "the", "of") or following in _COMPARATIVES):
        return None if previous in ("first", "second", "last", "each") else min(at + 3, len(words))
    if word.removesuffix("s") in _SCALES and word not in _SCALES and following == "of":
        return min(at + 3, len(words))
    if words[at : at + 3] in (["order", "of", "magnitude"], ["orders", "of", "magnitude"]):
        return at + 3 if _word(words, at + 3) in _COMPARATIVES else None
    if word.startswith(HOLE + "/") and _is_cardinal(word[2:]):
        return at + 1
    # Before a noun it is a verb only after its subject: "the cache halved latency", but "a doubled quote".
    is_verb = previous not in _FUNCTION_WORDS and _word(words, at - 2) in _DETERMINERS
    if word in _MULTIPLIED and previous and (is_verb or _ends_phrase(words, at)):
        return at + 1
    if word in _FRACTIONS and previous == "a" and following == "of":
        return min(at + 4, len(words))
    if word in _TIME_SPANS and previous in ("a", "an") and _word(words, at - 2) in ("under", "within", "than"):
        return at + 1
    if word == "twice" and previous.endswith("ed"):
        return at + 1
    if word == "half" and previous in ("in", "by") and _ends_phrase(words, at):
        return at + 1
    if _is_multiple(word) and (not following or following in _COMPARATIVES | {"speedup", "increase", "reduction"}):
        return at + 1  # Before any other noun it is a method, such as five-fold cross-validation.
    if not _is_cardinal(word):
        return None
    if word in _SCALES and (previous in ("per", "in") or HOLE in previous or previous[:1].isdigit()):
        return None  # A unit: `per million tokens`, `3 million rows`.
    if previous == "of" and HOLE in (_word(words, at - 2), _word(words, at - 3)):
        return at + 1  # The whole, typed beside a part that was read.
    if previous in _SELECTORS or (previous == "of" and _word(words, at - 2) in _STATISTICS):
        return None
    end = at + 1
    while end - at < _LONGEST_NUMBER and _is_cardinal(_word(words, end)):
        end += 1
    return _counted_end(words, end, is_small=end == at + 1 and word in _SMALL_NUMBERS)


def _counted_end(words: list[str], at: int, is_small: bool) -> int | None:
    """The place after what a number counts. The number stands just before `at`."""
    word, following = _word(words, at), _word(words, at + 1)
    if word == "percent" or (word in ("times", "x") and (following in _COMPARATIVES or following == "as")):
        return at + 1
    if following == "in" and _word(words, at + 2) == "a" and _word(words, at + 3) in _SCALES:
        return at + 4  # "One request in a thousand".
    if word == "of" and following in ("them", "these", "those", "which") and not is_small:
        return at + 2
    if word in ("of", "out", "in"):
        total = at + 2 if following in ("of", "the") else at + 1
        if _is_cardinal(_word(words, total)) or HOLE in _word(words, total):
            return total + 1
        is_of_trials = word == "of" and not is_small and _is_result_noun(_word(words, total))
        return total + 1 if is_of_trials else None
    if word in _FRACTIONS and following == "of":
        return at + 1
    if word.endswith("est") and word != "test":
        return None  # "Ten slowest tests" is a choice of what to show.
    for place in range(at, min(at + _MOST_ADJECTIVES + 1, len(words))):
        word = words[place]
        if word in _FUNCTION_WORDS or word in _PARTS_OF_A_TEXT:
            return None
        if word in _VERBS and word not in ("pass", "passes") and _ends_phrase(words, place):
            return place + 1
        if is_small:
            if _is_result_noun(word) and (_is_plural(word) or _ends_phrase(words, place)):
                return place + 1
        elif _is_plural(word):
            return place + 1
    return None


def word_class(word: str) -> Literal["function", "outcome", "trial", "fault", "plural"] | None:
    """The class of an English word in any letter case, if it is in one that the rules know."""
    word = word.lower()
    if word in _FUNCTION_WORDS or word in _UNIVERSALS or word in _NEGATIVES:
        return "function"
    if word in _VERBS or word in PLAIN_OUTCOMES or word == "skipped":
        return "outcome"
    if _is_one_of(word, _TRIALS) or word in _SINGLE_TRIALS:
        return "trial"
    if _is_one_of(word, _FAULTS):
        return "fault"
    return "plural" if _is_plural(word) else None
