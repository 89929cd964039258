"""Results in Korean words. Particles and endings join their word, so the rules are patterns over syllables."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal

from evicard.evidence.wording.model import HOLE, Wording
from evicard.values.model import Kind

_START = rf"(?<![\w{HOLE}])"
_END_OF_CLAUSE = r"(?= *(?:$|[^\w ?/" + HOLE + "]))"
_PARTICLE = r"(?:[이가은는을를의도만와과로에씩나뿐]|으로|에서|이나|까지|부터|밖에|[이였][가-힣]+|입니다|다)?(?![가-힣])"

_TENS = "(?:열|스물|서른|마흔|쉰|예순|일흔|여든|아흔)"
_FROM_THREE = "(?:세|네|석|넉|다섯|여섯|일곱|여덟|아홉)"
_SINO = "(?:[일이삼사오육칠팔구수]?[십백천만억])+[일이삼사오육칠팔구]?"
_NATIVE = f"(?:{_TENS}(?: ?(?:한|두|{_FROM_THREE}))?|스무|{_FROM_THREE})"
"""The forms that stand before a counter, from three up. 한 and 두 mostly serve as articles: `한 줄 요약`, `두 형태`."""
_STANDING_ALONE = f"(?:{_TENS}? ?(?:하나|둘|셋|넷|다섯|여섯|일곱|여덟|아홉)|{_TENS})"
_COUNTER = "(?:개|건|번|회|차례|명|배|곳|종|대|줄|장|점|초|분|시간|일|주|달|개월|년|퍼센트|문제|항목)"

_PASSES = "(?:통과|성공|합격|정상|충족|적합|승인|양호|패스|달성|해결)"
_FAILS = "(?:실패|불합격|미통과|불통과|탈락|비정상|미충족|미달|부적합|불량|반려|거절)"
PLAIN_OUTCOMES = ("통과", "성공", "합격", "실패", "불합격")
_OUTCOME = f"(?:{_FAILS}|{_PASSES})"
_FAULT = "(?:실패|오류|에러|결함|회귀|경고|취약점|문제|이상|버그|누수|장애|위반|충돌|누락|손실)"
_PAST = r"(?:했|하였|됐|되었|이었|였)(?!(?:는지|는가|을|나|다면|으면|던|어야|습니까))[가-힣]+"
_STATED = rf"(?:{_PAST}|함|됨|임|한다|된다|이다|합니다|됩니다|입니다|해요| ?완료{_END_OF_CLAUSE})(?![가-힣?])"
"""The endings of a statement. Those of a condition, a question or a modifier (`하면`, `했는지`, `한`) are not here."""
_ABSENT = (
    r"(?:없(?:음|다|습니다|어요|고|었[다고음으습][가-힣]*)|(?:발견|발생)(?:되|하)지 않(?:음|았[다음습][가-힣]*)|제로)"
)
_UNIVERSAL = "(?:모두|전부|모든|전체|전원|전 ?항목|전건|전수|다|빠짐없이|항상)"
_WORDS_BETWEEN = rf"(?: [\w{HOLE}]+){{0,3}}?"

_CLAIMS = (
    rf"{_UNIVERSAL}{_WORDS_BETWEEN} ?{_OUTCOME}(?:{_STATED}|{_END_OF_CLAUSE})",
    rf"{_FAULT}(?:[한된] \w+?)?[이가은는도]? ?(?:하나도 |전혀 |한 건도 )?{_ABSENT}(?![가-힣?])",
    rf"{_FAULT} 없이 {_OUTCOME}",
    rf"(?:하나도|한 건도) {_FAILS}하지 않[가-힣]+",
    rf"무(?:결점|결함|오류|장애){_END_OF_CLAUSE}",
    # These happen once, so `빌드 성공` is a result, where `테스트 통과` may head a count.
    rf"(?:빌드|배포|검증|심사|게이트|CI|QA) {_OUTCOME}{_END_OF_CLAUSE}",
)
_NUMBERS = (
    rf"{_NATIVE} {_COUNTER}{_PARTICLE}",
    # Without the space, only where the two do not spell another word, as 세대, 세일 and 열대 do.
    rf"{_NATIVE}(?:개|건|번|명|배){_PARTICLE}",
    rf"(?:{_SINO} |(?=[가-힣]{{3}}){_SINO}){_COUNTER}{_PARTICLE}",
    rf"두 ?(?:배|건|번|차례){_PARTICLE}",
    rf"(?:(?:한|두) ?{_COUNTER}|{_STANDING_ALONE})[이가만]? {_OUTCOME}(?:{_STATED}|{_END_OF_CLAUSE})",
    r"(?:절반|반)으로 (?:줄|감소|단축)[가-힣]*",
)
_BEFORE_NO_COUNT = (HOLE, *"0123456789", "최근", "지난", "처음", "첫", "마지막", "상위", "하위", "다음")
"""A number after one of these is a unit (`3 만 건`), or a choice of what to show (`최근 세 번`)."""
_STATISTIC = re.compile(r"(?: \w+){0,2} (?:평균|중앙값|중 최)")
"""In `세 번 실행한 평균` the number is the method, and no result."""


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Patterns over syllables are slow to compile, and a text without Hangul needs none."""
    return re.compile(pattern, re.MULTILINE)


def _has_hangul(text: str) -> bool:
    return any("가" <= character <= "힣" for character in text)


def find(text: str) -> Iterator[Wording]:
    if not _has_hangul(text):
        return
    rules = f"{_START}(?:(?P<claim>{'|'.join(_CLAIMS)})|(?P<number>{'|'.join(_NUMBERS)})|{_OUTCOME}{_STATED})"
    for match in _compiled(rules).finditer(text):
        kind: Literal["number", "claim"] = "number" if match["number"] else "claim"
        before = text[max(match.start() - 40, 0) : match.start()]
        if kind == "number" and (before.rstrip().endswith(_BEFORE_NO_COUNT) or _STATISTIC.match(text, match.end())):
            continue
        # With a figure in its sentence, a verb only says what was counted.
        if match.lastgroup or not re.search(rf"[\d{HOLE}][^.!\n]*$", before):
            yield Wording(kind, match[0], *match.span())
    if bare := _compiled(rf"(?:\A|[:—–] *)({'|'.join(PLAIN_OUTCOMES)})[.!]?\Z").search(text):
        yield Wording("claim", bare[1], *bare.span(1))


def outcome_of(text: str) -> Kind | None:
    if not _has_hangul(text):
        return None
    negated = f"{_PASSES} ?(?:못|안 ?|하지 [못않])[가-힣]+"
    whole = f"(?:{_UNIVERSAL} ?)?(?:(?P<fail>{_FAILS}|{negated})|{_PASSES}|완료)(?:{_STATED})?"
    if match := _compiled(whole).fullmatch(text):
        return "fail" if match["fail"] else "pass"
    return None


def is_number(text: str) -> bool:
    if not _has_hangul(text):
        return False
    counted = f"(?:{_NATIVE}|한|두|영|{_SINO}) {_COUNTER}|(?:{_NATIVE}|한|두|영|{_SINO})(?:개|건|번|명|배)"
    return bool(_compiled(f"(?:약 )?(?:{counted}|{_STANDING_ALONE}|{_SINO}|영|제로|절반|만점)").fullmatch(text))
