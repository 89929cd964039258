"""Digits that their own shape shows to be no result: addresses, dates, formulas, fixed terms and numbering."""

import re

from evicard.base.patterns import lazy_pattern
from evicard.posts.unbound.context import hide

UNIT = (
    r"\s?(?:[%％×‰℃°]|퍼센트|밀리초|마이크로초|나노초|(?:[mµμun]?s|[kKMGTP]i?[Bb](?:ps)?|[kMG]Hz|[xX]|pp|ms(?:ec)?s?"
    r"|(?:milli|micro|nano)?sec(?:ond)?s?|min(?:ute)?s?|h(?:ou)?rs?|days|weeks|months|years|times|percent|points|tokens"
    r"|bytes|million|billion|thousand|(?i:[fqrt]ps)|[A-Za-z]+/s(?:ec)?)(?![A-Za-z]))|[kK](?![A-Za-z])|\s?±"
    r"|[만천억여]|(?:개|건|명|회(?![차귀])|배|초|분(?!기)|점|번(?!째)|가지|종|곳|줄|시간|원|달러|토큰|바이트|문장|단어|위)"
    r"| (?:개|건|명|배|초|점)(?=[이가은는을를의로에도만였씩]|으로|(?![가-힣]))"
)
"""A unit or a Korean counter, as it follows a number."""
JOINER = r"(?:\s?(?:[-–~/&·|]|,?\s?(?:and|or|to|through)|,|및|또는|[와과]|이?나|부터)\s?)"
"""What joins the members of a list or a range."""

_MONTH = (
    r"\b(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?"
    r"|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?"
)
_YEAR, _DAY = r"(?:19\d|20[0-3])\d", r"(?:3[01]|[12]\d|0?[1-9])"
_RECENT_YEAR = r"20[1-3]\d"
"""Used where the context is weak evidence of a year, because 2000 is as often a count."""
_START = r"(?<![\w.,/])"
_END = rf"(?!\d|[.,/]\d|{UNIT})"

# In order: URLs, e-mail addresses, file names, paths, hashes and ids, then references, colours and emoji.
_ADDRESSES = (
    r"(?<![\w+.-])(?:[a-z][a-z0-9+.-]{1,20}://|www\.|(?i:doi:|arxiv:) ?)[!-;=?-~]+",
    r"(?<![\w.+-])[\w.+-]{1,64}@[\w.-]+",
    r"(?<![\w./-])(?:[\w.-]{0,80}/){0,12}[\w.-]{1,80}\.(?=[A-Za-z])[a-z][a-z0-9]{1,4}\b"
    r"(?::\d+(?:[-–:]\d+)?|[/#][!-~]*)?",
    r"(?<![^\s(])(?:~|\.{1,2})?/[A-Za-z][\w./-]*|(?:localhost|(?<!\S)):\d{2,5}\b",
    r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b0x[0-9A-Fa-f]+",
    r"\b(?=[0-9a-f]{0,63}(?:[a-df]|e\b|e\d{3}))[0-9a-f]{7,}\b",
    r"(?<!ranks )(?<!ranked )[#§^]\s?\d+(?:\.\d+)*+(?!\s?%| on the )|#[0-9A-Fa-f]{3,8}\b",
    r"(?<!\S)<3(?=\s*$| \()|\b0-9\b|U\+[0-9A-F]{4,6}|(?<!\d):[\w+-]{1,30}:(?!\d)|\d\ufe0f?\u20e3",
    r":(?:(?:fig)?width|height|scale): [\d.]+[%a-z]*",  # The option of a directive, whose name looks like an emoji.
)
# In order: TeX, template tags, sizes of images and big O, then fixed terms such as 64-bit, 1:N and 404 Not Found.
_NOTATION = (
    r"\$\$[^$]{1,2000}\$\$|(?<![\w$])\$(?=[^\s$])(?![\d.,]+ ?\\(?:pm|%|times\$))"
    r"(?=[^$\n]{0,200}[\\^_=])[^$\n]{1,200}(?<!\s)\$(?!\d)",
    r"""\{(?![^}]{0,300}\b(?:caption|title|alt)=["'][^"'}]*\d)"""  # A reader sees these arguments.
    r"(?:\{[^{}]{0,300}\}\}|%[^{}]{0,300}%\}|[#:][^{}]{0,100}\})",
    r"""\b(?:width|height|scale|[wh])=["']?[\d.]+[%a-z]*(?=[^{}\n]{0,300}\})""",
    r"\bO\([^()]{1,30}\)",
    r"\b(?:8|16|32|64|128|256)[ -]?(?:bits?\b|비트)|\b24/7\b|\b(?:HTTP|TLS)/\d(?:\.\d)?|\b\d-Clause",
    r"\b1(?::[1NM]|대 ?[1N다])(?![\w.])|\bN ?\+ ?1\b|\b[01]-(?:based|indexed)|\b[345]G ?(?:LTE|network|망|네트워크)",
    r"\b\d{3,4} ?[x×] ?\d{3,4}\b|\b\d-(?:grams?|tuples?|[Dd])\b|\b(?:2|8|10|16)진[수법]|\b[1-4]차원",
    r"\+\d{1,3}(?:[ -]\d{2,4}){2,4}\b|\b(?:19|20)\d0s\b|\bchmod(?: \w+){0,2} [0-7]{3}\b",
    r"\b[1-5](?:xx|XX)\b|\b(?:rgb|hsl)a?\([\d ,./%]+\)|\d부작|\b\d{3,4}p\b|\b0\d{1,2}-\d{3,4}-\d{4}\b",
)
# The numbers of a method: a level of confidence, a modifier such as 5-shot, a scale, and the folds of a validation.
_METHODS = (
    r"\b(?:9[059]|99\.9) ?% ?(?:CIs?\b|confidence|credible|신뢰)|(?:신뢰 ?수준|유의 ?수준|confidence level of) [\d.]+",
    r"(?<![\d.])\d{1,3}-(?!(?:fold|point|percent|second|minute|hour|day|week|month|year|line|test|byte|to)\b)[a-z]{3,}",
    r"\bbetween [01] and (?:1|5|10|100)\b(?![.,]\d|%| [a-z]+s\b)|\bscale (?:of|from) \d+ to \d+",
    r"\branges? from [01] to (?:1|5|10|100)\b(?![.,]\d|%)|(?<=[a-z])\(\d\)",
    r"(?<![\d.])[01] ?(?:에서|과|~|부터) ?(?:1|10|100) ?사이",
    r"\b(?:start|count|number|index)\w* (?:at|from) [01]\b(?![.,]\d)",
    r"\b\d\d?(?:-fold|겹|-?폴드) (?:cross|CV|교차)",
)
# In order: dates in digits, dates in English and in Korean, years, and times that can be no duration.
_TIMES = (
    rf"(?<!\d){_YEAR}(?:-[01]\d(?:-[0-3]\d)?(?!\d)|[/.] ?[01]?\d[/.] ?{_DAY}(?!\d))(?:T[\d:.]+(?:Z|[+-][\d:]+)?)?",
    rf"{_START}(?:{_DAY}[/.]{_DAY}[/.]{_YEAR}|{_YEAR}(?:0[1-9]|1[0-2])[0-3]\d{_END})",
    r"(?<![\d.])[01]\d-[0-3]\d(?= [012]\d:\d\d)",
    rf"{_MONTH} (?:{_DAY}(?:st|nd|rd|th)?(?:[-–]{_DAY})?(?:,? {_YEAR})?|{_YEAR}){_END}",
    rf"{_START}{_DAY}(?:st|nd|rd|th)? (?:of )?{_MONTH}(?:,? {_YEAR})?",
    rf"(?<!\d)(?:{_YEAR} ?[년年]|1?\d[월月](?: ?{_DAY}[일日](?: ?[~-] ?{_DAY}일)?)?|[1-4]분기)",
    r"(?<!\d)\d\d년 (?:1?\d ?[~-] ?)?1?\d월|\b\d+\.\.=?\d+",
    rf"['\u2019]\d\d년|(?:지난|오는|이달) {_DAY}일(?! ?동안|간)|{_START}{_DAY}일에(?! ?걸쳐)",
    rf"{_START}{_RECENT_YEAR}(?:\.(?:0[1-9]|1[0-2]){_END}| (?:Q[1-4]|회고|[상하]반기))",
    rf"(?:(?:\b(?i:in|since|until|as of|early|late|copyright|Q[1-4]|H[12])|©|\([cC]\)|al\.,?) ?{_YEAR}"
    rf"|\b(?:(?i:from|by)|[A-Z][a-z]+(?:Con|Conf|IPS)(?: [A-Z][a-z]+)?) {_RECENT_YEAR})"
    rf"(?:[-–]{_YEAR})?{_END}(?! (?!and\b|the\b|by\b|to\b|was\b|is\b|as\b)[a-z]+s\b)",
    rf"\((?:[^()\d]{{2,40}}, )?{_YEAR}\)|{_START}{_YEAR} ?[-–~] ?(?:{_YEAR}|present){_END}",
    r"\b1?\d(?::[0-5]\d)? ?(?i:[ap]\.?m)\b|(?:UTC|GMT) ?[+-][\d:]+|(?<![\d.])[+-][01]\d:[03]0\b",
    r"(?<!\d)[012]?\d시(?!간)(?: ?[0-5]?\d분)?(?: ?[0-5]?\d초)?",
)
# In order: versions of three parts or with a wildcard, versions that the words after them mark, and sizes of models.
_RELEASES = (
    r"(?<![\d.])\d+(?:\.\d+){2,}(?:[-+]?[a-z][\w.]*|[:/]\d+)?|(?<![\d.])\d+(?:\.\d+)?\.[x*](?![a-z])",
    r"(?<![\d.])\d+(?:\.\d+)?(?: ?버전| 릴리[스즈]| (?:release|series|LTS|[Ee]dition|Licen[cs]e)\b)",
    r"(?<=[a-z\]])(?:[=~]=|@)\d+(?:\.\d+)*|(?<![\d.])\d+\.\d+-?(?:alpha|beta|rc|dev)\d*",
    r"(?<![\d.])[1-9]\d?\.\d+(?:\+(?![\dx%])| (?:or|and) (?:later|newer|earlier|older))",
    r"(?<![\d.])(?:\d+x)?\d+(?:\.\d)?[BbM](?=[ -](?:model|모델|[Ii]nstruct|[Cc]hat|[Bb]ase|variant))",
)
# In order: ordinals, Korean numbers of things, lines, citations and list numbers, and ids with a leading zero.
_NUMBERING = (
    r"(?<![\d.])\d{1,9}(?:[.,~·-] ?\d{1,9}){0,6}(?:st\b|nd\b|rd\b|th\b| ?번째|단계"
    r"| ?절(?![감약반])|차(?![례이])|부(?:[에는의를]|(?![가-힣]))"
    r"|인칭|순위|[주회일년](?:차| 차(?![례이]))| ?세대|학년|호선?(?![가-힣])"
    r"|[장편](?=에서)|장(?=[의은]| ?참[고조]|을 (?:보|참)))",
    r"제 ?\d+[장절조항회편자]|(?<=의 )\d\d?[편장](?=[이입으])",
    r"\b1인(?= ?[개기가])|\b[Tt]op \d{1,3}\b(?!%)|상위 \d+(?=개|건)",
    r"(?<![\d.])\d+ ?번 ?(?:과정|항목|그림|표|줄|단계|포트|이슈|문제|규칙|후보|서버|노드|라인|행)",
    r"\b\d{4,5}번? 포트|포트[는가]? ?\d{2,5}번",
    r"(?<![\d.])\d+(?: ?[-–~] ?\d+ ?(?:행|줄|라인|쪽|페이지)(?=[에을의은이]|\W|$)(?!이었|이다)"
    r"|(?:행|쪽)(?=에|을 (?:보|참|고[치친쳐]|수정)))",
    r"\[\d{1,3}(?:[,–-] ?\d{1,3})*\]|(?m:^[ \t]*(?:\(\d\d?\)|\d\d?장?[.)](?=\s)|\d\d?(?:-\d\d?)+[.)]))",
    r"(?<![\d.,:])0\d{2,}(?![.,]\d)|\b[Pp]art \d/\d\b",
)
_ADDRESS_PATTERNS = [lazy_pattern(pattern, re.ASCII) for pattern in _ADDRESSES]
_PATTERNS = [lazy_pattern(pattern, re.ASCII) for pattern in (*_NOTATION, *_METHODS, *_TIMES, *_RELEASES, *_NUMBERING)]
_SECTION_NUMBER = lazy_pattern(rf"^\W*(?:\d+(?:[.-]\d+)*(?:[.):](?!\d)|장| [-–—·])|1?\d(?<!\b0)(?:\.\d+)+{_END}|0\d )")
# `(1) this and (2) that`, unlike a count in brackets, starts at one and goes on.
_ENUMERATION = lazy_pattern(r"(?s)(?<![\w.])(?:\(1\) ?|1\) )\w.{1,300}(?<![\w.])2\) ?\w|\A[^()]{1,80} 2\) \w")
_ENUMERATION_ITEM = lazy_pattern(r"(?<![\w.])[1-9]\)")


def without_addresses(text: str) -> str:
    """Hides URLs, file names, hashes and the like, whose words state no more than their digits do."""
    return hide(text, [match.span() for pattern in _ADDRESS_PATTERNS for match in pattern.finditer(text)])


def without_notation(text: str, *, heading: bool) -> str:
    """Hides the other digits that are no result, whatever their sentence says."""
    patterns = list(_PATTERNS)
    if heading:
        patterns.append(_SECTION_NUMBER)
    if _ENUMERATION.search(text):
        patterns.append(_ENUMERATION_ITEM)
    return hide(text, [match.span() for pattern in patterns for match in pattern.finditer(text)])
