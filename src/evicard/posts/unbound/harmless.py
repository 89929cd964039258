"""Numbers and verdict words in prose that report no result: dates, versions, addresses and labels.

A number with a unit or a counter (`200 ms`, `99개`, `3배`) is a result. Where a form could be either, it is left
to be reported: a false alarm costs one `data-ev-literal`, and a miss can cost a wrong figure.
"""

import re
from collections.abc import Iterable

from evicard.values.verdicts import Vocabulary, prose_pattern

OPAQUE = "\ufffc"
"""Replaces each character that is not to be searched, so that positions in the text stay the same."""

_MONTH = (
    r"\b(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?"
    r"|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?"
)
_YEAR, _DAY = r"(?:19\d|20[0-3])\d", r"(?:3[01]|[12]\d|0?[1-9])"
_RECENT_YEAR = r"20[1-3]\d"
"""Used where the context is weak evidence of a year, because 2000 is as often a count."""
_START = r"(?<![\w.,/])"
# What follows a label's number is not more of a number, nor a unit or a counter.
_END = (
    r"(?![\d%]|[.,/]\d|\s?(?:[%×]|퍼센트|밀리초|마이크로초|나노초|(?:[mµμun]?s|[kKMGT]i?B|x|(?:milli)?sec(?:ond)?s?"
    r"|min(?:ute)?s?|hours?|times|tests?|percent|points|tokens|(?i:[fqrt]ps)|[a-z]+/s(?:ec)?)(?![A-Za-z]))"
    r"|(?:[만천억] ?)?(?:개|건|명|회|배|초|분|점|번|가지|종|곳|줄|시간))"
)
# What joins the members of a list or a range.
_JOINER = r"(?:\s?(?:[-–~/&]|,? ?(?:and|or|to|through)|,|및|또는|[와과]|이나)\s?)"
# Few programs are at version 92.1, and many scores are.
_VERSION = rf"(?![3-9]\d\.[1-9](?!\d*\.\d))\d{{1,3}}(?:\.(?:\d+|x|\*))*(?:[ab]\d+|rc\d+)?(?:/\d+\.\d+)*{_END}\+?"
_VERSIONS = rf"\s?(?:[<>=~^≥]=?\s?)?v?{_VERSION}(?:{_JOINER}{_VERSION})*"
_LABEL_NUMBER = rf"\d\d?(?:[.-]\d+)*[a-z]?{_END}"
_NEXT_NUMBER = rf"{_JOINER}\d\d?(?:\.\d+)*{_END}(?! [a-z]+s\b)"
_SOFTWARE = (
    r"[CIJ]?Python|PyPy|Node(?:\.?js)?|Java|JDK|Go|Rust|Ruby|PHP|Perl|Swift|Kotlin|Scala|TypeScript"
    r"|\.NET|C\+\+|C#|GraalPy|WebKit"
    r"|Windows(?: Server)?|macOS|OS ?X|iOS|Android|Ubuntu|Debian|Fedora|CentOS|RHEL|Alpine"
    r"|Linux|WSL|glibc"
    r"|Chrome|Chromium|Firefox|Safari|IE|Xcode|Visual Studio|GCC|Clang|LLVM|CMake|CUDA|Docker|Kubernetes|Git|npm|pip"
    r"|Django|Flask|Rails|React|Vue|Angular|Next\.js|Spring(?: Boot)?|Vite|Electron|Tailwind(?: CSS)?|Qt|Unity|Gradle"
    r"|PyTorch|TensorFlow|NumPy|pandas|Pydantic|Postgres(?:QL)?|MySQL|SQLite|Redis|MongoDB|OpenSSL|OpenAPI|OAuth"
    r"|TLS|HTML|CSS|SVG|XML|XPath|XSLT|YAML|TOML|JSON-RPC|Unicode|WCAG|USB|Apache(?: License,?)?|[AL]?GPL|BSD|MPL"
    r"|CC[ -]BY(?:-\w\w)*|Claude|Opus|Sonnet|Haiku|Gemini|Llama|GPT|Qwen|iPhone|Draft|Bash|Kafka|nginx|Wi-Fi|Web"
)
_SOFTWARE_IN_KOREAN = (
    "파이썬|자바|코틀린|러스트|타입스크립트|리액트|장고|스프링(?: ?부트)?|파이토치|도커|쿠버네티스"
    "|윈도우|리눅스|우분투|안드로이드|크롬"
)
_COUNTING_TOOLS = r"pytest|Jest|Vitest|Mocha|ruff|mypy|bandit|ESLint|hyperfine"
"""After one of these, a whole number may be what it counted."""
_LABELS = (
    r"fig(?:ure)?|table|section|sec\.|chapter|ch\.|appendix|step|phase|stage|part|listing|example|equation|eq\."
    r"|footnote|note|option|rule|level|tier|item|vol\."
)
_HIGH_LABELS = (
    r"page|pp?\.|line|no\.|ports?|issue|PR|pull request|RFC|PEP|ISO(?:/IEC)?|IEEE|ECMA|UAX|UTS|HTTP/?|status code"
    r"|[RG]TX"
)
"""Labels whose numbers run high. `step 5000`, unlike `step 5`, is a result."""

# In order: URLs, e-mail addresses, file names, paths, hashes and ids, then references, colours and emoji.
_ADDRESSES = (
    r"(?<![\w+.-])(?:[a-z][a-z0-9+.-]{1,20}://|www\.|(?i:doi:|arxiv:) ?)[!-;=?-~]+",
    r"(?<![\w.+-])[\w.+-]{1,64}@[\w.-]+",
    r"(?<![\w./-])(?:[\w.-]{0,80}/){0,12}[\w.-]{1,80}\.(?=[A-Za-z])[a-z][a-z0-9]{1,4}\b(?::\d+|/[!-~]*)?",
    r"(?<![^\s(])(?:~|\.{1,2})?/[A-Za-z][\w./-]*|localhost:\d+",
    r"\b(?=[0-9a-f]{0,63}[a-df])[0-9a-f]{7,}\b|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b0x[0-9A-Fa-f]+",
    r"[#§^]\s?\d+(?:\.\d+)*(?!\s?%)|#[0-9A-Fa-f]{3,8}\b|U\+[0-9A-F]{4,6}|:[\w+-]{1,30}:(?!\d)|\d\ufe0f?\u20e3",
)
# In order: TeX, template tags and big O, then fixed terms such as 64-bit, 1:N and 404 Not Found.
_NOTATION = (
    r"\$\$[^$]{1,2000}\$\$|(?<![\w$])\$(?=[^\s$])(?=[^$\n]{0,200}[\\^_=])[^$\n]{1,200}(?<!\s)\$(?!\d)",
    r"\{\{[^{}]{0,300}\}\}|\{%[^{}]{0,300}%\}|\{[#:][^{}]{0,100}\}|\bO\([^()]{1,30}\)",
    r"\b(?:8|16|32|64|128|256)[ -]?(?:bits?\b|비트)|\b24/7\b|\b\d-Clause|\b\d{3,4}p\b|\bJUnit [3-6]\b",
    r"\b1(?::[1NM]|대 ?[1N다])(?![\w.])|\bN ?\+ ?1\b|\b[01]-(?:based|indexed)|\b[345]G ?(?:LTE|network|망|네트워크)",
    r"\b[45]0\d (?:오류|에러|error\b|[A-Z][a-z]+ (?:Found|Request|Gateway))|\b01\d-\d{3,4}-\d{4}\b",
)
# In order: dates in digits, dates in English and in Korean, years, and times of day.
_TIMES = (
    rf"(?<!\d){_YEAR}(?:-[01]\d(?:-[0-3]\d)?(?!\d)|[/.] ?[01]?\d[/.] ?{_DAY}(?!\d))(?:T[\d:.]+(?:Z|[+-][\d:]+)?)?",
    rf"{_START}(?:{_DAY}[/.]{_DAY}[/.]{_YEAR}|{_YEAR}(?:0[1-9]|1[0-2])[0-3]\d{_END})",
    r"(?<![\d.])[01]\d-[0-3]\d(?= [012]\d:\d\d)",
    rf"{_MONTH} (?:{_DAY}(?:st|nd|rd|th)?(?:[-–]{_DAY})?(?:,? {_YEAR})?|{_YEAR}){_END}",
    rf"{_START}{_DAY}(?:st|nd|rd|th)? (?:of )?{_MONTH}(?:,? {_YEAR})?",
    rf"(?<!\d)(?:{_YEAR} ?[년年]|1?\d[월月](?: ?{_DAY}[일日](?: ?[~-] ?{_DAY}일)?)?|[1-4]분기)",
    rf"['\u2019]\d\d년|(?:지난|오는|이달) {_DAY}일(?! ?동안|간)|{_START}{_DAY}일에(?! ?걸쳐)",
    rf"{_START}{_RECENT_YEAR}(?:\.(?:0[1-9]|1[0-2]){_END}| (?:Q[1-4]|회고|[상하]반기))",
    rf"(?:(?:\b(?i:in|since|until|as of|early|late|copyright|Q[1-4]|H[12])|©|\([cC]\)|al\.,?) ?{_YEAR}"
    rf"|\b(?:(?i:from|by)|[A-Z][a-z]+(?:Con|Conf|IPS)(?: [A-Z][a-z]+)?) {_RECENT_YEAR})"
    rf"(?:[-–]{_YEAR})?{_END}(?! (?!and\b|the\b|by\b|to\b|was\b|is\b|as\b)[a-z]+s\b)",
    rf"\((?:[^()\d]{{2,40}}, )?{_YEAR}\)|{_START}{_YEAR} ?[-–~] ?(?:{_YEAR}|present){_END}",
    r"(?<![\d:])[012]?\d:[0-5]\d(?::[0-5]\d)?(?!\d)(?:[+-]\d\d:\d\d)?|\b1?\d ?(?i:[ap]\.?m)\b|(?:UTC|GMT) ?[+-][\d:]+",
    r"(?<!\d)[012]?\d시(?!간)(?: ?[0-5]?\d분)?(?: ?[0-5]?\d초)?",
)
# A version is known by its three parts, by the program named before it, or by the words after it.
_RELEASES = (
    r"(?<![\d.])\d+(?:\.\d+){2,}(?:[-+]?[a-z][\w.]*|[:/]\d+)?|(?<![\d.])\d+(?:\.\d+)?\.[x*](?![a-z])",
    rf"(?:\b(?i:versions?|ver\.|releases?|{_SOFTWARE})|{_SOFTWARE_IN_KOREAN}|버전[은이]?|릴리스):?{_VERSIONS}",
    rf"\b(?i:{_COUNTING_TOOLS})(?=[ <>=~v]+\d+\.\d){_VERSIONS}",
    r"(?<![\d.])\d+(?:\.\d+)?(?: ?버전| (?:release|series|LTS)\b)|(?<=[a-z\]])(?:[=~]=|@)\d+(?:\.\d+)*",
    r"(?<![\d.])[1-9]\d?\.\d+(?:\+(?!\d)| (?:or|and) (?:later|newer|earlier|older))",
)
# In order: English labels, Korean labels, ordinals, citations and list numbers, and ids with a leading zero.
_NUMBERING = (
    rf"\b(?i:{_LABELS})(?:\.? ?{_LABEL_NUMBER}|s\.? {_LABEL_NUMBER}{_NEXT_NUMBER})(?:{_NEXT_NUMBER})*|\bPart \d/\d\b",
    rf"(?:\b(?i:{_HIGH_LABELS})|이슈|포트|상태 ?코드) ?\d{{1,5}}(?:[.-]\d+)*[a-z]?{_END}(?:{_NEXT_NUMBER})*",
    rf"(?<![가-힣])(?:그림|표|도표|사진|수식|식|부록|섹션|단계|예제|예시|예|방법|각주|시리즈|제) ?{_LABEL_NUMBER}",
    r"(?<![\d.])\d+(?:[.-]\d+)*(?:st\b|nd\b|rd\b|th\b| ?번째|단계| ?절(?![감약반])|차(?![례이])|부(?![가-힣])"
    r"|인칭|순위|주차|세대|[장편](?=에서)|장(?=의| ?참[고조]))",
    r"(?<![\d.])\d+번 ?(?:항목|그림|표|줄|단계|포트|이슈|문제)|\b\d{4,5} 포트|포트 ?\d{2,5}번",
    r"\[\d{1,3}(?:[,–-] ?\d{1,3})*\]|(?m:^[ \t]*(?:\(\d\d?\)|\d\d?장?[.)](?=\s)|\d\d?(?:-\d\d?)+[.)]))",
    r"(?<![\d.,:])0\d{4,}(?![.,]\d)",
)
_PATTERNS = [re.compile(pattern, re.ASCII) for pattern in (*_ADDRESSES, *_NOTATION, *_TIMES, *_RELEASES, *_NUMBERING)]
_SECTION_NUMBER = re.compile(
    rf"^[^\w{OPAQUE}]*(?:\d+(?:[.-]\d+)*(?:[.):](?!\d)|장| [-–—·])|1?\d(?<!\b0)(?:\.\d+)+{_END}|0\d )"
)
# `(1) this and (2) that`, unlike a count in brackets, starts at one and goes on.
_ENUMERATION = re.compile(r"(?s)\(1\) ?\w.{1,300}\(2\) ?\w")
_ENUMERATION_ITEM = re.compile(r"\([1-9]\)")
_PROGRAM_WITH_VERSION = re.compile(r"\b([A-Za-z][\w.+-]{2,30}) v?\d+\.\d+\.\d", re.ASCII)
_NUMBERED_COLUMN = re.compile(
    r"(?i)#|no\.?|step|phase|(?:\w+ )?version|python|year|date|port|번호|순번|순서|단계|버전|연도|날짜|포트"
)
_DOTTED_VERSION = re.compile(rf"\b([A-Za-z][\w.+-]{{2,30}}) (?=[1-9]\d?\.\d){_VERSIONS}", re.ASCII)

# Ordinary prose writes these verdict words in capitals too: "it is OK to retry", "the column is NOT NULL".
_EVERYDAY_WORD = re.compile(r"\b(?:OK|TRUE|FALSE|NULL)\b", re.ASCII)
_OPENS_FIELD = re.compile(r"(?:^|[:|→])[ \t]*\Z", re.MULTILINE)
_CLOSES_FIELD = re.compile(r"[ \t]*(?:\.?$|\.\s|[|(])", re.MULTILINE)
_OTHER_LOG_LEVEL = r"(?:TRACE|DEBUG|INFO|WARN(?:ING)?|FATAL|CRITICAL)"
_LOG_LEVEL = re.compile(
    rf"{_OTHER_LOG_LEVEL}{_JOINER}ERROR|ERROR{_JOINER}{_OTHER_LOG_LEVEL}"
    r"|ERROR[ -](?:level|log|레벨|로그)|(?:level|레벨[은을이]?)(?: to| is|:)? ERROR"
)


class Harmless:
    """Hides the harmless numbers and verdict words of one post."""

    def __init__(self, texts: Iterable[str], words: Vocabulary) -> None:
        """`texts` are all the passages of the post."""
        # A word that stands before `1.2.3` anywhere in the post names a program, so `1.2` after it is a version too.
        # Short lower-case words, such as `to` and `from`, stand there without naming one.
        names = {name for text in texts for name in _PROGRAM_WITH_VERSION.findall(text)}
        self._programs = {name.lower() for name in names if len(name) > 4 or not name.islower()}
        # `PASS or FAIL` lists what a verdict can be, and does not give one.
        verdict = prose_pattern(words)
        self._alternatives = re.compile(rf"{verdict}(?:(?:, {verdict}){{0,20}}(?:\s?/\s?|,? or | 또는 ){verdict})+")

    def hide(self, text: str, *, heading: bool) -> str:
        """Returns `text` with `OPAQUE` in place of each character of a harmless number or word."""
        patterns = [*_PATTERNS, self._alternatives, _LOG_LEVEL]
        if heading:
            patterns.append(_SECTION_NUMBER)
        if _ENUMERATION.search(text):
            patterns.append(_ENUMERATION_ITEM)
        found = [match for pattern in patterns for match in pattern.finditer(text)]
        found += [match for match in _DOTTED_VERSION.finditer(text) if match[1].lower() in self._programs]
        found += [match for match in _EVERYDAY_WORD.finditer(text) if not _is_whole_field(text, *match.span())]
        characters = list(text)
        for match in found:
            characters[match.start() : match.end()] = OPAQUE * len(match[0])
        return "".join(characters)


def _is_whole_field(text: str, start: int, end: int) -> bool:
    """Whether a word stands as results do: alone in a table cell or on a line, or after a label as in `Build: OK`."""
    return bool(_OPENS_FIELD.search(text, max(start - 20, 0), start) and _CLOSES_FIELD.match(text, end))


def is_label_column(header: str) -> bool:
    """Whether the numbers under this table header are labels, such as row numbers, versions or years."""
    return bool(_NUMBERED_COLUMN.fullmatch(header.strip()))
