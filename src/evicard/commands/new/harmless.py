"""Which of a receipt's fields a draft knows to be harmless. Any other field waits for its author to add it."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from evicard.privacy.keys import private_key
from evicard.privacy.machine import host_names
from evicard.privacy.names import snake_case
from evicard.receipts.receipt import step

_MAX_VISITED = 20_000
_LONGEST_NAME = 100


def _ending(words: str) -> re.Pattern[str]:
    """Finds a key in snake case whose last word is one of these, in the singular or the plural."""
    return re.compile(rf"(?:^|_|(?=[가-힣]))(?:{words})s?(?:_?(?:name|id|info|명|이름)s?)?$")


_HOST = _ending(
    "host|node|machine|server|computer|runner|worker|agent|pod|fqdn|domain|cluster|호스트|서버|노드|장비|머신"
)
_PERSON = _ending(
    "user|login|account|author|owner|committer|customer|employee|patient|member|e_?mail|mail|phone|ip|addr|address"
    "|사용자|작성자|담당자|고객|계정|메일|전화번호|주소"
)
_CONFIGURATION = _ending(
    "config|configuration|conf|cfg|setting|option|opt|arg|argv|argument|kwarg|flag|param|parameter|hparam"
    "|hyperparameter|env|environ|environment|var|context|header|connection|database|db|설정|환경|옵션"
)
_FREE_TEXT = _ending(
    "command|cmd|cmdline|script|query|sql|prompt|message|msg|text|note|comment|log|output|input|url|uri|path|dir|cwd"
    "|명령어?|메시지|비고|메모|경로"
)
# Numbers that identify or unlock something, and measure nothing.
_IDENTIFIER = re.compile(r"(?:^|_)(?:port|pin|otp|passcode|uid|gid|phone|ssn|serial|account_(?:id|no))$|전화번호")
_SUBJECT = _ending(
    "model|benchmark|bench|dataset|task|metric|suite|test|case|check|variant|method|algorithm|language|library|package"
    "|tool|category|split|mode|stage|version|unit|framework|engine|system|implementation|impl|backend|solver|algo"
    "|approach|solution|experiment|scenario|workload|operation|subset|lang|arch|architecture|optimizer|codec|compiler"
    "|classifier|compressor|format|dtype|quantization|strategy|technique|endpoint|route|도구|방법|모델|벤치마크|지표|항목|과제|버전|단위"
)
_MEASURE = _ending("metric|measure|statistic|stat|unit|지표|단위")
_ROW_NAME = re.compile("name|label|title|이름|명칭|구분")

_NAME = re.compile(r"[\w(\[][\w()\[\].,+/%·' -]*")
_OPTION_OR_PATH = re.compile(r"(?:^|\s)(?:-\S|[./~]+\w)")
_TEXT_FIGURE = re.compile(r"[-+~<>≤≥(]?[$€£₩]?\d{1,3}(?:,?\d{3}){0,3}(?:\.\d+)? ?(?:%|[^\W\d]{1,3}(?:/\w{1,3})?)\)?")
_ADDRESS = re.compile(
    r"\w@[A-Za-z][\w-]*\.[A-Za-z]{2}|://"
    r"|(?<![\w.])\d{1,3}(?:\.\d{1,3}){3}(?![\w.])|\bip-\d+-\d+-|(?:[0-9a-f]{2,4}:){5}|\bf[cde][0-9a-f]{2}::"
    r"|\w\.(?:local(?:domain)?|lan|internal|intranet|corp|home|svc|example|com|net|org|edu|gov|io|dev|cloud|kr)"
    r"(?![\w(-])(?!\.(?!(?-i:[a-z]{2})\b))"
    r"|\w-(?:laptop|macbook|mbp|imac|desktop|pc|workstation)\b|\b(?:desktop|laptop)-\w{7}\b",
    re.IGNORECASE,
)
# Three or more labels in lower case, the last of which is no file's extension, as in db1.acme.de.
_DOMAIN = re.compile(r"(?:[a-z][a-z0-9-]*\.){2,}(?!py|js|ts|rs|go|rb|md|sh|cc|cs|kt|gz)[a-z]{2}(?::\d+)?")


def is_private_section(key: str) -> bool:
    """Whether the object or list under `key` says how or where a run was made, and not what came of it."""
    words = snake_case(key)
    return any(pattern.search(words) for pattern in (_CONFIGURATION, _HOST, _PERSON))


def has_private_name(keys: tuple[str, ...], values: list[Any]) -> bool:
    """Whether the field, an object that holds it, or the label that it would get is named for something private."""
    if any(map(is_private_section, keys[:-1])) or _IDENTIFIER.search(snake_case(keys[-1])):
        return True
    pointers = ["".join(map(step, keys[:end])) for end in range(1, len(keys) + 1)]
    for place in (*pointers, " ".join(keys)):
        key = private_key(place)
        # An ambiguous name is judged by its values, since `pass` may well hold the verdict.
        if key and (not key.ambiguous or any(key.matches(str(data)) for data in values)):
            return True
        if key and re.search("(?i)(?:.pass|pwd?|key|auth)$", key.name) and any(map(_may_be_a_code, values)):
            return True
    return False


def _may_be_a_code(data: Any) -> bool:
    return type(data) is int and data >= 1000


def may_hold_text(key: str) -> bool:
    """Whether text under this key is not, by the key alone, a person, a host, a setting, a secret or free text."""
    secret = private_key(key) and key.lower() != "pass"
    return not (secret or is_private_section(key) or _FREE_TEXT.search(snake_case(key)))


def names_the_subject(key: str, *, of_a_row: bool) -> bool:
    """Whether the key says what was measured. A bare `name` does so in a row, while a whole file's may be anything."""
    words = snake_case(key)
    return bool(_SUBJECT.search(words) or (of_a_row and _ROW_NAME.fullmatch(words)))


def may_be_a_factor(key: str, names: list[Any]) -> bool:
    """Whether these may be the levels of a comparison: a few words each, under no key of a person, host or secret.

    A `database` or a `query` is private among settings, but is what a benchmark of databases compares.
    """
    is_open = may_hold_text(key) or key.lower() in ("database", "db", "query")
    are_short = all(re.fullmatch(r"[\w+-]{1,24}(?: [\w+-]{1,16}){0,2}", str(name)) for name in names)
    return is_open and are_short and not any(map(could_be_a_host, names))


def names_a_measure(key: str) -> bool:
    """Whether the text under this key says which measure a row holds, or its unit."""
    return _MEASURE.search(snake_case(key)) is not None


def is_name(text: str) -> bool:
    """Whether `text` is written like the name of a model or a test, and not like a sentence or a command."""
    is_short = len(text) <= _LONGEST_NAME and text.count(" ") < 8
    return is_short and bool(_NAME.fullmatch(text)) and not _OPTION_OR_PATH.search(text)


def is_route(text: str) -> bool:
    """Whether `text` is the path of a request, such as `GET /users/{id}`, with no query and no long token."""
    return re.fullmatch(r"(?:[A-Z]{3,7} )?(?:/[\w{}\[\]:.-]{0,24})+", text) is not None


def could_be_a_host(data: Any) -> bool:
    """Whether a name is spelt as machines' names are: `gpu-box-3` or `ci07`. Only a key can show otherwise."""
    return isinstance(data, str) and re.fullmatch(r"(?i)[a-z][a-z0-9]*(?:-[a-z0-9]+)+|[a-z]+0\d+", data) is not None


def is_figure(text: str) -> bool:
    """Whether `text` is a number with a sign or a short unit, such as `85%` or `1.2 s`."""
    return _TEXT_FIGURE.fullmatch(text) is not None


def hosts_in(data: Any) -> set[str]:
    """This machine's names, and those that a receipt gives under keys such as `hostname`, in lower case."""
    named = (text for key, text in islice(_texts(data, ""), _MAX_VISITED) if _HOST.search(snake_case(key)))
    # A plain word such as `ubuntu` is a host only under a key that says so.
    hosts = {name for name in host_names() if not name.isalpha()}
    hosts |= {name for text in named for name in (text, text.partition(".")[0]) if re.search("[A-Za-z]{2}", name)}
    return {name.lower() for name in hosts}


def shows_an_address(text: str, hosts: set[str]) -> bool:
    """Whether `text` holds a host name, a URL, or an e-mail or network address."""
    lowered = text.lower()
    if _ADDRESS.search(text) or _DOMAIN.fullmatch(text):
        return True
    return any(re.search(rf"(?<![a-z0-9]){re.escape(host)}(?![a-z0-9])", lowered) for host in hosts if host in lowered)


def _texts(data: Any, key: str) -> Iterator[tuple[str, str]]:
    if isinstance(data, dict):
        for inner_key, member in data.items():
            yield from _texts(member, inner_key)
    elif isinstance(data, list):
        for element in data[:100]:
            yield from _texts(element, key)
    elif isinstance(data, str):
        yield key, data
