"""Tells the verdict words and claims that give a result from those that only speak of one.

"The gate was PASS" gives a verdict. "A PASS is not enough", "PASS를 센다" and "FAIL if it is missing" use the word
as a noun or in a rule.
"""

import re
from collections.abc import Iterator

from evicard.base.patterns import lazy_pattern
from evicard.evidence.wording import Wording, word_class
from evicard.posts.unbound.context import Context, is_past, names_a_measure, names_a_trial
from evicard.posts.unbound.notation import JOINER
from evicard.posts.unbound.settings import is_setting

_EVERYDAY_WORDS = ("OK", "TRUE", "FALSE", "NULL")
"""Ordinary prose writes these in capitals too: "it is OK to retry", "the column is NOT NULL"."""
_OPENS_FIELD = lazy_pattern(r"(?:\A|[:|→\n]|\.\.\.| {2})[ \t]*\Z")
_CLOSES_FIELD = lazy_pattern(r"[ \t]*(?:\.?$|[|(])", re.MULTILINE)
_LOG_LEVEL = lazy_pattern(r"TRACE|DEBUG|INFO|WARN|FATAL|CRITICAL|\b(?:level|logs?)\b|레벨|로그")
_CAPITALS = r"[A-Z][A-Z_]+"
_LISTED_BEFORE = lazy_pattern(rf"{_CAPITALS}(?:\s?[/·]\s?|,? (?:or|and) |(?:이?나| 또는|[와과]) )\Z")
_LISTED_AFTER = lazy_pattern(rf"(?:, {_CAPITALS})*(?!, ){JOINER}{_CAPITALS}|, {_CAPITALS}, {_CAPITALS}")
_AFTER_A_TALLY = lazy_pattern(r"\d/\d+ (?:[\w-]+ )?\Z|(?:\A|[,:(] ?|\b[a-z]+ )\d+[개건]? \Z|(?:\b[Aa]ll|모두|전부) \Z")

_COPULA = lazy_pattern(r"(?:이?[였었]|이?다|입니다|이?고|이?며|이?지만|임|예요|이에요|[했됐]|[하되][였었]|한다|합니다)")
_RECEIVED = lazy_pattern(
    r"(?: 판정| 상태)?(?:[을를이가]|으?로)? "
    r"(?:받|얻|기록|확인|나[왔오]|났|떴|끝|종료|판정|바뀌|마[쳤무]|유지|됐|되었)\w*"
)
_NEGATED = lazy_pattern(r"\w* (?:않|못|아니)")
_DETERMINER = lazy_pattern(
    r"(?i)\b(?:an?|the|each|every|any|no|this|that|one|its|their|word|as|not|never)\s(?:[a-z]+\s)?\Z"
)
_RULE = lazy_pattern(
    r"(?i)\b(?:if|when|unless|until|otherwise|must|should|can|may|will|would|means?|counts? as|treats?|returns?|prints?"
    r"|becomes?|gives?|shows? as|either)\b|[으이하되다]면\b|경우|때[에는만]?\b"
)
_GENERAL_SUBJECT = lazy_pattern(r"(?i)\W*(?:and )?(?:an?|any)\s")
_SHORT_LINE = 50
"""In characters. A tick beside a trial in a longer sentence is decoration."""
_NAMES_A_VERDICT = lazy_pattern(r"(?:판정|결론)(?: 결과)?(?:[은는이가]| ?[:—–]) *\Z")
_SENTENCE_FINAL = lazy_pattern(r"(?:다|요|음|함|됨)\Z")


_NTH_TRY = lazy_pattern(
    r"(?:passed|succeeded|worked|green|won)(?: \w+){0,3}? (?:on|at) (?:the|its|our) "
    r"(?P<english>\d+(?=st|nd|rd|th)|first|second|third|[a-z]+th)\w* (?:attempt|try|run)"
    r"|\b(?:rank(?:ed|s)|placed|finished|came(?: in)?) (?P<rank>\d+(?=st|nd|rd|th))"
    r"|\b(?:took|won|in) (?P<place>\d+(?=st|nd|rd|th)|first|second|third)\w* place"
    r"|(?<!\w)(?P<korean>\d+(?= ?차| ?번째| ?회차)|\w+ ?번째|첫) ?(?:차|번째|회차)? (?:시도|실행|후보)"
    r"(?:에|만에)\w* (?:\w+ )?(?:성공|통과)[했하]"
)


def winning_tries(text: str) -> Iterator[tuple[int, int]]:
    """An ordinal is a label, except as a rank or a number of tries: "ranked 2nd", "passed on the 3rd attempt"."""
    return (found.span(found.lastgroup or 0) for found in _NTH_TRY.finditer(text))


def gives_verdict(word: Context) -> bool:
    if _LISTED_BEFORE.search(word.before) or _LISTED_AFTER.match(word.after) or word.is_quoted:
        # "It went from FAIL to PASS" tells of two verdicts, where other lists name the possible ones.
        return "from " in word.before[-20:] and is_past(word.before)
    if _OPENS_FIELD.search(word.before) and _CLOSES_FIELD.match(word.after):
        return True
    if word.text in _EVERYDAY_WORDS:
        return names_a_trial(word.before) and bool(re.search(r"\b(?:is|was|are|were) \Z|[은는이가] \Z", word.before))
    if word.text == "ERROR" and _LOG_LEVEL.search(word.sentence):
        return False
    if _AFTER_A_TALLY.search(word.before):
        return True
    if re.match(r" ?[가-힣]", word.after):
        return _is_korean_predicate(word)
    is_general = _RULE.search(word.sentence) or _GENERAL_SUBJECT.match(word.clause_before)
    if is_general and not is_past(word.clause_before):
        return False
    if re.search(r"\b(?:is|are) an? (?:\w+ )?\Z", word.before) and names_a_trial(word.before):
        return True
    if _DETERMINER.search(word.before):
        return is_past(word.clause_before) and not re.search(r"\b(?:not|never|no)\b|n't", word.clause_before)
    return not _heads_a_phrase(word)


def _is_korean_predicate(word: Context) -> bool:
    """A verdict is given with the copula, or with a verb of getting it. Any other particle makes a noun of it."""
    if _COPULA.match(word.after):
        return is_past(word.after[:3]) or not _RULE.search(word.before)
    received = _RECEIVED.match(word.after)
    return bool(received and is_past(received[0]) and not _NEGATED.match(word.after, received.end()))


def _heads_a_phrase(word: Context) -> bool:
    """Whether it is a subject, as in "FAIL stops the build", or describes a noun, as in "PASS rate"."""
    following = re.match(r" ([a-z]+)| =", word.after)
    if not following:
        return False
    if not word.clause_before.strip():
        return following[1] not in ("on", "in", "for", "with", "at", "after", "across")
    is_predicate = re.search(r"\b(?:is|are|was|were) \Z", word.before) or is_past(word.clause_before)
    return not is_predicate and word_class(following[1] or "") != "function"


def gives_result(wording: Wording, context: Context, column: str) -> bool:
    """Whether a number in words, a sign or a claim is a result of the post. `column` is its table's header, if any."""
    if context.is_quoted or context.after.endswith("?"):
        return False
    if wording.kind == "sign":
        # Ticks also mark features, to-do lists and good examples.
        return holds_results(column) or (names_a_trial(context.sentence) and len(context.sentence) < _SHORT_LINE)
    if wording.text.startswith("one of ") and not is_past(context.sentence) and not names_a_trial(context.after):
        return False  # It offers a choice: "takes one of three values".
    if wording.is_figure:
        return not is_setting(context) and (wording.kind == "number" or _is_counted(context))
    if _RULE.search(context.clause_before) or context.before.endswith(" to "):
        return False
    if wording.kind == "universal":
        # In the present passive it describes behaviour: "no errors are raised".
        return not re.match(r" (?:is|are) (?:raised|thrown|returned|printed|emitted|logged|shown)", context.after)
    if wording.text.isascii():
        return not _RULE.search(context.sentence) or is_past(wording.text)
    is_told = " " in wording.text or not context.after.strip(" .!|") or _SENTENCE_FINAL.search(wording.text)
    is_habit = wording.text.endswith(("한다", "된다", "합니다", "됩니다"))
    is_about_trial = names_a_trial(context.sentence + column) or names_a_measure(context.before)
    return bool(is_told and (is_about_trial or _NAMES_A_VERDICT.search(context.before))) and not is_habit


def holds_results(column: str) -> bool:
    """Whether a table's header says that verdicts stand under it."""
    return bool(re.search(r"(?i)result|verdict|outcome|pass|결과|판정|통과", column)) or names_a_trial(column)


def _is_counted(count: Context) -> bool:
    """A count that points at the text's own parts is none: "the following three files", "these four"."""
    if count.text.startswith("수") and not is_past(" ".join(count.after.split()[:3])):
        return False  # `수백만 개의 행` tells of a scale, unless a verb says that so many were counted.
    points_back = re.search(r"(?i)(?:\b(?:following|these|those)|아래|위의?|이|그)\s\Z", count.before[-12:])
    if points_back and not re.search(r"[가-힣][이그위]\s\Z", count.before):
        return False
    return not (count.after.rstrip().endswith(":") and not is_past(count.sentence) and not names_a_trial(count.text))
