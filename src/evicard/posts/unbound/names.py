"""The words that take a number as part of a name, by class, and the numbers that fit each class."""

import re

from evicard.base.patterns import lazy_pattern

LONGEST_ID = 20
"""In digits."""
HIGHEST_LABEL = 30
"""Few things are numbered beyond this, and few programs have reached such a version. Many scores lie above it."""
YEARS = frozenset(range(1970, 2040)) - {2000}
"""2000 is as often a count."""


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_PARTS_OF_A_TEXT = _words(
    "figure fig fig. table section sec. chapter ch. appendix part listing example equation eq. footnote note rule "
    "item vol. volume theorem lemma algorithm definition exercise lesson question article clause paragraph slide step "
    "그림 표 도표 사진 수식 식 부록 섹션 단계 예제 예시 예 각주 규칙 원칙 항목 질문 챕터 파트 목록"
)
_LABELS = _words(
    "attempt try trial run round phase stage level tier option case scenario experiment iteration epoch day week "
    "sprint milestone task problem method approach plan type class group batch candidate variant revision generation "
    "hypothesis finding observation review study claim goal requirement assumption principle scheme setup solution "
    "layer column row node worker shard fold test build gate check track season episode tip priority team model "
    "방법 시리즈 시도 실험 후보 사례 문제 과제 방안 유형 레벨 라운드 시나리오 케이스 옵션 그룹 버킷 노드 서버 모델 팁"
)
_ALSO_VERBS = _words("run try test build check list note plan type group batch track gate stage model shard fold rule")
_ADDRESSES = _words(
    "page pages p. pp. line lines no. port ports issue issues pr rfc pep iso iso/iec iec ieee ecma uax uts jep jsr cwe "
    "rtx gtx ticket commit seed pid uid id room error errno 이슈 포트 라인 줄 페이지 티켓 커밋 시드"
)
"""Labels whose numbers run high. `step 5000`, unlike `step 5`, is a result."""
_QUANTIFIERS = _words(
    "about around roughly nearly almost approximately approx. only just exactly least most more less up down all every "
    "another top first last next some plus minus times now then still reach hit get got see take add need use has have "
    "it we they you be by not"
)

_SLOW_RELEASES = (
    r"[CIJ]?Python|PyPy|GraalPy|Go(?:lang)?|Rust|Ruby|PHP|Perl|Swift|Kotlin|Scala|TypeScript|Lua|Julia|Dart|Deno|Bun|Zig"
    r"|Linux|WSL|glibc|CMake|Kubernetes|Git|Django|Flask|Rails|Vue|Spring|Boot|Vite|Tailwind|Qt|Bootstrap|webpack"
    r"|PyTorch|TensorFlow|NumPy|pandas|Pydantic|MySQL|SQLite|Redis|MongoDB|OpenSSL|OpenAPI|OAuth|Bash|Kafka|nginx"
    r"|TLS|HTTP|HTML|CSS|SVG|XML|XPath|XSLT|YAML|TOML|JSON-RPC|WCAG|USB|Bluetooth|Wi-Fi|Web|JUnit|Gradle|Maven"
    r"|Apache|Licen[cs]e|[AL]?GPL|BSD|MPL|BY(?:-\w\w)*|CC-BY(?:-\w\w)*|CC0"
    r"|Claude|Opus|Sonnet|Haiku|Gemini|Gemma|Llama|GPT|Qwen|Mi[sx]tral|Phi|Grok|DeepSeek|EXAONE|Diffusion"
    r"|파이썬|코틀린|러스트|타입스크립트|장고|스프링|부트|파이토치|쿠버네티스|리눅스|클로드|라마|제미나이"
)
"""Programs, standards and models whose versions have one digit before the point."""
_OTHER_RELEASES = (
    r"Node(?:\.?js)?|Java|(?:Open)?JDK|\.NET|C\+\+|C#|Windows|Server|macOS|OS|OSX|iOS|Android|Ubuntu|Debian|CentOS|RHEL"
    r"|Alpine|Safari|IE|Xcode|Studio|GCC|Clang|LLVM|CUDA|Docker|npm|pip|React|Angular|Next\.js|Unity|Postgres(?:QL)?"
    r"|Unicode|iPhone|Draft|자바|리액트|도커|윈도우|우분투|안드로이드"
)
_FAST_RELEASES = r"Chrome|Chromium|Firefox|Edge|WebKit|Electron|Fedora|API|크롬|파이어폭스"
_COUNTING_TOOLS = r"pytest|Jest|Vitest|Mocha|ruff|mypy|bandit|ESLint|hyperfine"
"""After one of these, a whole number may be what it counted."""
_SOFTWARE = lazy_pattern(
    f"(?P<slow>{_SLOW_RELEASES})|(?P<fast>{_FAST_RELEASES})|(?P<counting>{_COUNTING_TOOLS})|{_OTHER_RELEASES}",
    re.IGNORECASE,
)
_MAJOR_VERSIONS_BELOW = {"slow": 10, "fast": 200}

_INTRODUCED = lazy_pattern(
    r"(?i)(?:\b(?:versions?|ver\.|releases?|msrv|(?:id|pid|seed|port|isbn|orcid)(?: is| was)?"
    r"|(?:job|run|build|order|ticket|serial|issue|line|port|phone) number(?: is| was)?|pull request)"
    r"|버전[은이]?|릴리[스즈]|번호[는가]?|아이디[는가]?|포트[는가]|ID[는가])"
    r"(?::| \|)?\s?(?:[<>=~^≥]=?\s?)?\Z"
)
_BEFORE_SOFTWARE = lazy_pattern(
    r"(?i)\b(?:needs?|requires?|required|install(?:s|ed)?|supports?|uses?|used|using|with|on|under|in|since|for"
    r"|(?:up|down)grad\w+(?: from| to)?|(?:updat|migrat|switch|mov)\w+ (?:from"
    r"|to)|pins?|pinned|released?|announcing)\s\Z"
)
_BEFORE_RELEASE = lazy_pattern(
    r"(?i)\b(?:since|as of|stable|prior to|starting (?:with|in|from)"
    r"|(?:(?:up|down)grad|migrat)\w+ (?:from|to)"
    r"|(?:new|added|fixed|removed|changed|deprecated|introduced|shipped|released|landed|changes) in)\s\Z"
)
_AFTER_VERSION = lazy_pattern(
    r"\s(?:or (?:above|higher|greater)|and (?:above|up)|is (?:required|needed|out)|(?:was|is) released)"
    r"|(?: 이상| 이후)?[이가을를은는로으]{0,2} (?:필요|설치|사용|지원|출시|업그레이드|업데이트|요구|쓴|썼|올렸)|부터"
)
_ENVIRONMENT = lazy_pattern(
    r"(?i)\b(?:require\w*|prerequisites?|support\w*|tested|environment|stack|setup|platforms?|versions?|dependencies"
    r"|compatib\w+|machine|see|os|toolchain|matrix|ci|target)\b|환경|요구|지원|스택|사양|버전|의존"
)


def is_part_of_a_text(word: str) -> bool:
    return word in _PARTS_OF_A_TEXT or word.removesuffix("s") in _PARTS_OF_A_TEXT


def is_label(word: str) -> bool:
    return word in _LABELS or word.removesuffix("s") in _LABELS


def is_also_a_verb(word: str) -> bool:
    return word.lower().removesuffix("s") in _ALSO_VERBS


def is_address(word: str) -> bool:
    return word in _ADDRESSES


def is_quantifier(word: str) -> bool:
    return word.lower() in _QUANTIFIERS


def is_software(word: str, number: str) -> bool:
    found = _SOFTWARE.fullmatch(word)
    if not found or "." in number:
        return bool(found)
    # In lower case, `go`, `react` and `server` are ordinary words.
    return found.lastgroup != "counting" and (not word.isascii() or not word.islower() or word in ("python", "npm"))


def fits_version(word: str, number: str) -> bool:
    """Whether a number can be a version of this program, or of any program if the word is not known."""
    version = re.fullmatch(r"(\d{1,4})(?:\.\d{1,3})?", number)
    if not version:
        return False
    known = _SOFTWARE.fullmatch(word)
    kind = (known and known.lastgroup) or ""
    return int(version[1]) < _MAJOR_VERSIONS_BELOW.get(kind, HIGHEST_LABEL) or int(version[1]) in YEARS


def is_introduced(before: str) -> bool:
    """Whether the words before a number say that it is a version or an id."""
    return bool(_INTRODUCED.search(before[-40:]))


def is_release(before: str) -> bool:
    """Whether the words before a number such as 2.4 are those that go with a release."""
    return bool(_BEFORE_RELEASE.search(before[-40:]))


def ends_with_a_model(text: str) -> bool:
    return bool(re.search(r"[A-Z][\w.-]*\d\w*\Z", text[-30:]))


def introduces_software(before: str) -> bool:
    return bool(_BEFORE_SOFTWARE.search(before[-40:]))


def follows_version(after: str) -> bool:
    return bool(_AFTER_VERSION.match(after))


def is_environment(text: str) -> bool:
    return bool(_ENVIRONMENT.search(text))
