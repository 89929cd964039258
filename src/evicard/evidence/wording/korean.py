"""Results in Korean words. Particles and endings join their word, so the rules are patterns over syllables."""

import re
from collections.abc import Iterator
from functools import cache

from evicard.base.patterns import lazy_pattern
from evicard.base.text import is_syllable
from evicard.evidence.wording.model import HOLE, Wording, WordingKind
from evicard.values.model import Kind

_START = rf"(?<![\w{HOLE}])"
_END_OF_CLAUSE = r"(?= *(?:$|[^\w ?/" + HOLE + "]))"
_PARTICLE = r"(?:[이가은는을를의도만와과로에씩나뿐]|으로|에서|이나|까지|부터|밖에|[이였]\w+|입니다|다)?(?!\w)"

_TENS = "(?:열|스물|서른|마흔|쉰|예순|일흔|여든|아흔)"
_FROM_THREE = "(?:세|네|석|넉|다섯|여섯|일곱|여덟|아홉)"
_SINO = "(?:[일이삼사오육칠팔구수]?[십백천만억])+[일이삼사오육칠팔구]?"
_NATIVE = f"(?:{_TENS}(?: ?(?:한|두|{_FROM_THREE}))?|스무|{_FROM_THREE})"
"""The forms that stand before a counter, from three up. 한 and 두 mostly serve as articles: `한 줄 요약`, `두 형태`."""
_STANDING_ALONE = f"(?:{_TENS}? ?(?:하나|둘|셋|넷|다섯|여섯|일곱|여덟|아홉)|{_TENS})"
_TENS_VALUES = {"스무": 20} | dict(zip(_TENS[3:-1].split("|"), range(10, 100, 10), strict=True))
_ONES_VALUES = {
    word: value
    for value, forms in enumerate(
        ("한 하나", "두 둘", "세 셋 석", "네 넷 넉", "다섯", "여섯", "일곱", "여덟", "아홉"), start=1
    )
    for word in forms.split()
}
_SINO_DIGITS = "일이삼사오육칠팔구"
_SINO_SCALES = {"십": 10, "백": 100, "천": 1000, "만": 10**4, "억": 10**8}
_COUNTER = "(?:개|건|번|회|차례|명|배|곳|종|대|줄|장|점|초|분|시간|일|주|달|개월|년|퍼센트|문제|항목)"

_PASSES = "(?:통과|성공|합격|정상|충족|적합|승인|양호|패스|달성|해결)"
_FAILS = "(?:실패|불합격|미통과|불통과|탈락|비정상|미충족|미달|부적합|불량|반려|거절)"
PLAIN_OUTCOMES = ("통과", "성공", "합격", "실패", "불합격")
_OUTCOME = f"(?:{_FAILS}|{_PASSES})"
_FAULT = "(?:실패|오류|에러|결함|회귀|경고|취약점|문제|이상|버그|누수|장애|위반|충돌|크래시|누락|손실)"
_PAST = r"(?:했|하였|됐|되었|이었|였)(?!(?:는지|는가|을|나|다면|으면|던|어야|습니까))\w+"
_STATED = rf"(?:{_PAST}|함|됨|임|한다|된다|이다|합니다|됩니다|입니다|해요| ?완료{_END_OF_CLAUSE})(?![\w?])"
"""The endings of a statement. Those of a condition, a question or a modifier (`하면`, `했는지`, `한`) are not here."""
_OCCUR = "(?:(?:발견|발생)[되하]|나오?|나타나|생기|일어나|보이)"
_ABSENT = rf"(?:없(?:음|다|습니다|어요|고|었[다고음으습]\w*)|{_OCCUR}지 않(?:음|았[다음습]\w*)|제로)"
_HAPPENED = r"(?=(?: \w+){0,3} (?!있었)\w*[았었였했됐])"
"""A verb in the past tense follows within a few words."""
_UNIVERSAL = "(?:모두|전부|모든|전원|전 ?항목|전건|전수|다|빠짐없이|항상|올)"
_WORDS_BETWEEN = rf"(?: (?!중 )[\w{HOLE}]+)"
_ANY_OUTCOME = f"(?:{_OUTCOME}|완료|초록|녹색|(?i:ok|pass|green))"
_CLOSED = f"(?:{_STATED}|{_END_OF_CLAUSE})"

_CLAIMS: dict[WordingKind, tuple[str, ...]] = {
    "universal": (
        # 전체 needs a noun after it, because `전체 통과` also means "passed in total".
        rf"(?:{_UNIVERSAL}|(?:전체|전){_WORDS_BETWEEN}){_WORDS_BETWEEN}{{0,3}}? ?{_ANY_OUTCOME}{_CLOSED}",
        rf"{_FAULT}(?:[한된] \w+?)?[이가은는도]? ?(?:전혀 |(?:단 )?(?:하나|한 [건번])도 )?"
        rf"{_ABSENT}(?![\w?]| (?:여부|비율|기준))",
        rf"(?:모두|전부|아무도){_WORDS_BETWEEN}{{0,3}}? \w+지 못{_PAST}",
        rf"{_FAULT} ?없이 (?:{_OUTCOME}|(?:끝났|마쳤|돌았)[다고습어]\w*)",
        r"\w+[한된뛴진] (?:테스트|검사)[는가도] 없었[다고음습]\w*",
        rf"(?:하나도|한 건도) {_FAILS}하지 않\w+",
        rf"(?:무(?:결점|결함|오류|장애)|이상 ?무){_END_OF_CLAUSE}",
    ),
    "outcome": (
        # These happen once, so `빌드 성공` is a result, where `테스트 통과` may head a count.
        rf"(?:빌드|배포|검증|심사|게이트|CI|QA) {_PASSES}(?!·){_END_OF_CLAUSE}",
        _OUTCOME + _STATED,
    ),
}
_FIGURES: dict[WordingKind, tuple[str, ...]] = {
    "number": (
        rf"(?:{_NATIVE}|두|{_SINO}) ?배{_PARTICLE}",
        rf"(?:(?:한|두|{_NATIVE}) ?{_COUNTER}|{_STANDING_ALONE})[이가만]? {_OUTCOME}{_CLOSED}",
        rf"절반(?: 이상)?[이은만](?: {_OUTCOME}{_CLOSED}|{_HAPPENED})",
        rf"(?:{_SINO}|[{_SINO_DIGITS}])분의 ?[{_SINO_DIGITS}](?:으?로|만큼|[이가만]){_HAPPENED}",
        r"(?:한|두) ?(?:건|개|번)(?:뿐|밖에)\w*",
        r"(?:하루|이틀|사흘|나흘|열흘)[이가]? ?(?:걸렸|만에)\w*",
        r"(?:(?:절반|반)으|하루|이틀|사흘|나흘|열흘|반나절|[곱갑]절)로 (?:줄|늘|감소|단축)\w*",
        rf"(?:(?<=중 )|(?<=가운데 ))(?!하나|둘){_STANDING_ALONE}[은이만]{_HAPPENED}",
    ),
    "count": (
        # With 가지 or no counter, a number mostly points at a list, unless its noun is the subject of an event.
        # 네 and 열 are also "your" and "column".
        rf"(?:{_NATIVE} ?가지|(?![네열] ){_NATIVE}(?! {_COUNTER}))(?= \w+[이가만]{_HAPPENED})",
        # With no space, only where the two do not spell another word, as 세대, 세일, 열대 and 천장 do.
        rf"(?:(?:{_NATIVE}|{_SINO}) {_COUNTER}|{_NATIVE}(?:개|건|번|명)|"
        rf"두 ?(?:건|번|차례)|두 ?개(?=[를가] (?:찾|발견|고[쳤치]|수정|나왔))|(?=\w{{3}}){_SINO}{_COUNTER})"
        rf"{_PARTICLE}(?! (?:만점|단위|요약))",
    ),
}
_BEFORE_NO_COUNT = (HOLE, *"0123456789", "최근", "지난", "처음", "첫", "마지막", "상위", "하위", "다음")
"""A number after one of these is a unit (`3 만 건`), or a choice of what to show (`최근 세 번`)."""
_STATISTIC = lazy_pattern(r"(?: \w+){0,2} (?:평균|중앙값|중 최)")
"""In `세 번 실행한 평균` the number is the method, and no result."""


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Patterns over syllables are slow to compile, and a text without Hangul needs none."""
    return re.compile(pattern, re.MULTILINE)


def _has_hangul(text: str) -> bool:
    return not text.isascii() and any(map(is_syllable, set(text)))


def _matches(rules: dict[WordingKind, tuple[str, ...]], text: str) -> Iterator[Wording]:
    groups = "|".join(f"(?P<{kind}>{'|'.join(patterns)})" for kind, patterns in rules.items())
    for match in _compiled(f"{_START}(?:{groups})").finditer(text):
        yield Wording(next(kind for kind in rules if match[kind]), match[0], *match.span())


def find(text: str) -> Iterator[Wording]:
    if not _has_hangul(text):
        return
    if _compiled(f"{_ANY_OUTCOME}|{_FAULT}|무결|지 못|없었").search(text):
        yield from (claim for claim in _matches(_CLAIMS, text) if _is_asserted(claim, text))
        if bare := _compiled(rf"(?:\A|[:—–] *)({'|'.join(PLAIN_OUTCOMES)})[.!]?\Z").search(text):
            yield Wording("outcome", bare[1], *bare.span(1))
    if _compiled(
        f"{_START}(?:{_NATIVE}|{_STANDING_ALONE}|{_SINO}|한|두|절반|반|.분의|하루|이틀|[사나]흘|[곱갑]절)"
    ).search(text):
        for figure in _matches(_FIGURES, text):
            if not _before(figure, text).rstrip().endswith(_BEFORE_NO_COUNT) and not _STATISTIC.match(text, figure.end):
                yield figure


def _before(wording: Wording, text: str) -> str:
    """The last few words of its sentence before `wording`."""
    return re.split(r"[.!?] |\n", text[max(wording.start - 40, 0) : wording.start])[-1]


def _is_asserted(claim: Wording, text: str) -> bool:
    """After a condition (`넘으면`), a verb gives a rule. After a figure, it only says what was counted."""
    before = _before(claim, text)
    if _compiled(r"(?:[으이하되다]면|경우|때)[에는만,]* ").search(before):
        return False
    return claim.kind == "universal" or not (HOLE in before or any(map(str.isdigit, before)))


def outcome_of(text: str) -> Kind | None:
    if not _has_hangul(text):
        return None
    if not _compiled(f"{_OUTCOME}|완료").search(text):
        return None
    negated = rf"{_PASSES} ?(?:못|안 ?|하지 [못않])\w+"
    whole = f"(?:(?:{_UNIVERSAL}|전체) ?)?(?:(?P<fail>{_FAILS}|{negated})|{_PASSES}적?|완료)(?:{_STATED})?"
    if match := _compiled(whole).fullmatch(text):
        return "fail" if match["fail"] else "pass"
    return None


def is_number(text: str) -> bool:
    if not _has_hangul(text):
        return False
    counted = f"(?:{_NATIVE}|한|두|영|{_SINO}) {_COUNTER}|(?:{_NATIVE}|한|두|영|{_SINO})(?:개|건|번|명|배)"
    return bool(_compiled(f"(?:약 )?(?:{counted}|{_STANDING_ALONE}|{_SINO}|영|제로|절반|만점)").fullmatch(text))


def leading_number(text: str) -> tuple[int, int] | None:
    native = _compiled(f"({_TENS}|스무)? ?({'|'.join(_ONES_VALUES)})?").match(text)
    if native and native.lastindex:
        return _TENS_VALUES.get(native[1], 0) + _ONES_VALUES.get(native[2], 0), native.end(native.lastindex)
    sino = _compiled(_SINO).match(text)
    if not sino or "수" in sino[0]:
        return None
    value = group = digit = 0
    for syllable in sino[0]:
        if syllable in "만억":
            value, group, digit = value + (group + digit or 1) * _SINO_SCALES[syllable], 0, 0
        elif syllable in _SINO_SCALES:
            group, digit = group + (digit or 1) * _SINO_SCALES[syllable], 0
        else:
            digit = _SINO_DIGITS.index(syllable) + 1
    return value + group + digit, sino.end()
