"""Figures that set something, as in a default, an instruction or a condition. None of those was measured."""

import re

from evicard.base.patterns import lazy_pattern
from evicard.posts.unbound.context import Context, is_past, names_a_measure

_DEFAULT_BEFORE = lazy_pattern(
    r"(?i)(?:\bdefault(?:s|ing)?(?:(?: \w+){0,2}(?: is| of|:)| to)?|\b(?:is|are|be) set to"
    r"|기본 ?(?:값|설정)[은이:]?|디폴트[는가:]?)\s?[-−]?\Z"
)
_DEFAULT_AFTER = lazy_pattern(
    r"(?:\s?\w+)?\s(?:by default|\(default\))|\w{0,3}(?: \w+){0,2} (?:설정|지정)[하한합해]|\w{0,3} 기본 ?값"
)
_DEFAULT_SUBJECT = lazy_pattern(r"기본 \w+(?: \w+)?[은는] \Z")
_IS_SO = lazy_pattern(r"(?![점배])\w{0,3}(?:입니다|이다|이며|이고)")
"""The present copula. `기본 모델은 72점이다` is a score all the same."""
_INSTRUCTION = lazy_pattern(
    r"\W*(?:(?:To|For) [^,]{1,60}, |(?:Then|First|Next|Now|Please|Just),? )?"
    r"(?i:set|use|pass|press|wait|choose|pick|select|enter|type|change|increase|keep|indent|specify|allocate|replace"
    r"|give|leave|make sure|you (?:can|may|should|must|need to) (?:also )?(?:set|use|pass|specify|change))\s(?!rate)"
)
# The first word may be a noun after all, as in "Type checking takes 4 s". Then another verb follows.
_ANOTHER_CLAUSE = lazy_pattern(r"[:;—(]|\b(?:that|which|is|are|has|have|takes?|needs|uses|costs|runs|gets?|reach\w*)\b")
_REQUEST = lazy_pattern(r"(?:세요|십시오|하라|하자|해야 (?:한다|합니다|해요)|면 (?:된다|됩니다))\W*\Z")
_SUPPOSED_AFTER = lazy_pattern(
    r"[^\s,]*(?: [^\s,]+)?(?:이라?면|으면|다면|[하되]면|[일인] 경우|[라다]고 (?:가정|하자|합시다|해 ?[보봅]))"
)
_AIM = lazy_pattern(r"(?i)\b(?:(?:goal|aim) is(?: to \w+)?|aims? (?:for|at)|install)\s\Z")
_REQUIREMENT = lazy_pattern(r"\bmust (?:be|have|contain) (?:at (?:least|most) |exactly |between )?\Z")
_RETURNS = lazy_pattern(r"\breturns [-−]?\Z")
_RETURNS_AFTER = lazy_pattern(r"[을를] (?:반환|리턴)[한합]")
_DESCRIBES_A_CASE = lazy_pattern(
    r" ?(?:이 ?[되된]면?[^었]|이면|이어도|인 |일 때|이 아[닌니]|보다 [크큰작]|means |은 .*(?:뜻|의미)[이입한합])"
)
_ABOUT_SETTINGS = lazy_pattern(
    r"(?i)\b(?:set|setting|default|value|option|flag|argument|parameter|means?|disables?|returns?|pass|use)s?\b"
    r"|설정|옵션|인자|값[은을이]"
)


def is_setting(figure: Context) -> bool:
    """Whether a figure is a default, or stands in an instruction or a condition. None of those was measured."""
    if _DEFAULT_BEFORE.search(figure.before) or _DEFAULT_AFTER.match(figure.after):
        return True
    if _DEFAULT_SUBJECT.search(figure.before) and _IS_SO.match(figure.after) and not names_a_measure(figure.before):
        return True
    if _AIM.search(figure.clause_before) or _REQUIREMENT.search(figure.before):
        return True
    if figure.text in ("0", "1") and (_RETURNS.search(figure.before) or _RETURNS_AFTER.match(figure.after)):
        return True
    if figure.text in ("0", "1") and _DESCRIBES_A_CASE.match(figure.after):
        return True
    if figure.is_supposed or _SUPPOSED_AFTER.match(figure.after):
        return True
    # What an instruction promises is a result again: "Use the cache for a 3x speedup".
    is_promise = names_a_measure(figure.after[:20]) or re.match(
        r"\s?(?:[%x×배]|times|\w+ (?:faster|less))", figure.after
    )
    if is_promise or is_past(figure.sentence):
        return False
    instruction = _INSTRUCTION.match(figure.before)
    if instruction and not _ANOTHER_CLAUSE.search(figure.before, instruction.end()):
        return True
    return bool(_REQUEST.search(figure.after)) and not names_a_measure(figure.sentence)


def is_value_of_an_option(figure: Context) -> bool:
    """Whether a figure in a code span is something to type, as in "`0` disables it"."""
    sentence = figure.sentence
    return bool(_ABOUT_SETTINGS.search(sentence)) and not (is_past(sentence) or names_a_measure(sentence))
