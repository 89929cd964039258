"""The built-in shapes of private text, found in time linear in its length.

Each pattern starts with a literal, so a text that lacks the literal costs one substring search and compiles nothing.
Patterns read UTF-8 bytes, because lowering the case of bytes moves no offset. A value that is private only because it
is given to a secret name is found by `assignments`.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

HOME, CREDENTIAL, SESSION, PROCESS = "a home path", "a credential", "a session id", "a process id"
UUID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"


class Shape(NamedTuple):
    """One way in which a private value is written."""

    kind: str
    anchor: str
    """The literal that a match starts with."""
    rest: str
    """What follows it. A group named `secret` narrows the match to the part that must not be repeated."""
    before: str = ""
    """What the text in front of the anchor must end with, as it was written."""
    any_case: bool = False


class Hit(NamedTuple):
    """A private value in a text, by its byte offsets."""

    kind: str
    start: int
    secret: int
    """Where the private part begins: after the key, if the match starts with one."""
    end: int


# A JSON string spells a newline or a colour code with letters, and what follows them still starts a word.
_ESCAPE = r"\\[nrt]|\[[0-9;]*m|%[0-9A-F]{2}"
_WORD_START = rf"\A|[^A-Za-z0-9]|{_ESCAPE}"
# A home folder stands at the top of a path or under a usual mount, unlike `src/home/` or `example.org/home/`.
_MOUNT = r"/(?:var|usr|export|nfs|data\d?|(?:mnt/|cygdrive/|host_mnt/)?[a-z]|mnt|System/Volumes/Data)"
_PATH_START = (
    rf"(?:\A|[^\w./\\~)}}>\]*-]|\*\*|<[^/<>][^<>]*>|{_ESCAPE}|\B-[A-Za-z]|file:[/\\]*|//file|\.\.)(?:{_MOUNT})?\\?"
)
_PATH_CHARACTER = r"""[^\s/\\"'`<>|:;,*?$%{}()\[\]&]"""
# Shared folders, and what a manual writes in place of a user's name.
_NOT_A_PLACEHOLDER_USER = r"(?!(?i:shared|public|default|linuxbrew|user_?name|your[\w-]*|\w+\.html?)(?![\w.-])|\.|…)"
_USER_PATH = rf"{_NOT_A_PLACEHOLDER_USER}{_PATH_CHARACTER}{{1,255}}(?:[/\\]{{1,4}}{_PATH_CHARACTER}{{1,255}}){{0,40}}"
# What may stand between `pid` and its number, in JSON, a table or a sentence.
_ID_SEPARATOR = r"""(?:[ \t"'`*:=|#(\[>\\]|은|는|이|가|is ){1,12}"""
# What gives a name its value in JSON, a shell, Markdown, XML or a Korean sentence, with any quotes around it.
ASSIGNED = r"""\\?["'`*]{0,3}(?:[ \t]{0,3}[:=|]|>|은|는)[ \t]{0,3}\\?["'`]?"""
# Neither an example from a manual, nor the name of an algorithm such as sha256.
_NOT_A_PLACEHOLDER = r"(?![\w-]{0,40}(?:your|example|xxx|placeholder|changeme)|(?:sha|argon|pbkdf|base|string)\d)"


def random_value(shortest: int, characters: str = r"\w/+=~-") -> str:
    """A pattern for at least `shortest` of `characters`, with both letters and digits among them."""
    one = f"[{characters}]"
    has_digit_and_letter = rf"(?={one}{{0,80}}\d)(?={one}{{0,80}}[a-z])"
    not_code = r"(?![(\[]|\.\w)"  # `get_password2()` and `config2.token` are no values.
    return rf"{_NOT_A_PLACEHOLDER}{has_digit_and_letter}(?P<secret>{one}{{{shortest},}}+){not_code}"


def _token(anchor: str, rest: str) -> Shape:
    """A credential that its issuer marks with a prefix."""
    return Shape(CREDENTIAL, anchor, rest, _WORD_START)


def _any_case(kind: str, anchor: str, rest: str, before: str = "") -> Shape:
    return Shape(kind, anchor, rest, before, any_case=True)


# Not the start of a hash, a decimal, a date or a count of things.
_PROCESS_ID = rf"{_ID_SEPARATOR}(?P<secret>[1-9]\d{{1,9}})(?![\da-z]|\.\d|-\d\d-|개)"
# The lines of a key, which a failing test may print with a prefix. They end where ordinary words start again.
_LINE_BREAK = r"(?:\s|\\+[nr]|E |[-+] )*+"
_KEY_LINES = rf"(?:{_LINE_BREAK}[A-Za-z0-9+/]{{16,}}+=*)*+(?:{_LINE_BREAK}[A-Za-z0-9+/=]++(?={_LINE_BREAK}-----END))?"
SHAPES = (
    Shape(HOME, "/home", rf"\\?/{_USER_PATH}", _PATH_START),
    Shape(HOME, "/Users", rf"\\?/{_USER_PATH}", _PATH_START),
    Shape(HOME, "/root", rf"\\?/\.?{_USER_PATH}", _PATH_START),
    Shape(HOME, "\\home", rf"\\{{1,4}}{_USER_PATH}", r"wsl(?:\$|\.localhost)\\+[\w.-]+\\*"),
    _any_case(HOME, "/users", rf"/{_USER_PATH}", r"\b[A-Za-z]:"),
    _any_case(HOME, "\\users", rf"\\{{1,4}}{_USER_PATH}", r"[A-Za-z]:\\*"),
    _token("gh", r"[pousr]_[A-Za-z0-9]{30,}"),
    _token("github_pat_", r"\w{30,}"),
    _token("glpat-", r"[\w-]{20,}"),
    _token("AKIA", r"[A-Z0-9]{16}\b(?<!EXAMPLE)"),
    _token("ASIA", r"(?=[A-Z]{0,15}\d)[A-Z0-9]{16}\b"),
    _token("AIza", r"[\w-]{35}"),
    _token("sk-", r"(?:(?:ant|proj|svcacct|admin|or)-[\w-]{20,}|[A-Za-z0-9]{20,})"),
    Shape(CREDENTIAL, "k_live_", r"[A-Za-z0-9]{16,}", r"\b[sr]"),
    _token("xox", r"[abeprs]-[A-Za-z0-9-]{10,}"),
    _token("hf_", r"[A-Za-z0-9]{30,}"),
    _token("npm_", r"[A-Za-z0-9]{36}"),
    _token("pypi-AgE", r"[\w-]{30,}"),
    _token("eyJ", r"(?<![\w-]eyJ)[\w-]{8,}+\.eyJ[\w-]{4,}+\.[\w-]*"),
    Shape(CREDENTIAL, "PRIVATE KEY", rf"(?: BLOCK)?-----{_KEY_LINES}", "-----BEGIN [A-Z0-9 ]*"),
    Shape(
        CREDENTIAL, "://", r"(?:hooks\.slack\.com/services/T\w+/B\w+|discord(?:app)?\.com/api/webhooks/\d+)/[\w-]{16,}"
    ),
    # A token, and then a password, in the user part of a URL.
    _any_case(CREDENTIAL, "://", random_value(32, r"\w-") + "(?=@)"),
    _any_case(
        CREDENTIAL,
        "://",
        r"(?P<user>[^\s/:@\"]{0,80}):(?!(?:pass(?:word)?|pwd|secret|token)@|(?P=user)@localhost|\d+[?#]|[$<{\[*%])"
        + _NOT_A_PLACEHOLDER
        + r"(?P<secret>[^\s/@\"]{3,300})(?=@[\w\[])",
    ),
    _any_case(CREDENTIAL, "bearer ", random_value(16, r"\w/+=~.-")),
    _any_case(
        CREDENTIAL, "authorization", rf"{ASSIGNED}(?:basic|token) {_NOT_A_PLACEHOLDER}(?P<secret>[\w+/=]{{12,}})"
    ),
    _any_case(SESSION, "session", rf"[^\n]{{0,60}}?(?P<secret>{UUID})"),
    _any_case(SESSION, "session", rf"[_ -]?id{ASSIGNED}" + random_value(12)),
    _any_case(SESSION, "세션", rf"[^\n]{{0,60}}?(?P<secret>{UUID})"),
    # In a URL's query, `pid` is a product or a page.
    _any_case(PROCESS, "pid", f"s?{_PROCESS_ID}", rf"(?:\A|[^A-Za-z0-9?&]|{_ESCAPE})[pP]?|[a-z](?=P)"),
    _any_case(PROCESS, "process", f"[_ -]?id{_PROCESS_ID}"),
    _any_case(PROCESS, "프로세스", f" ?(?:id|아이디|번호){_PROCESS_ID}"),
)
BY_ANCHOR = {
    anchor: [shape for shape in SHAPES if shape.anchor.lower() == anchor]
    for anchor in (shape.anchor.lower() for shape in SHAPES)
}
"""The shapes by their anchor in lower case."""
_LOOK_BACK = 48


def hits(data: bytes, shape: Shape, lowered: bytes) -> Iterator[Hit]:
    """Where `shape` stands in `data`, of which `lowered` is the lower-case copy."""
    haystack = lowered if shape.any_case else data
    if shape.anchor.encode() not in haystack:
        return
    pattern, before = _compiled(shape)
    for found in pattern.finditer(haystack):
        start = found.start()
        if before is None or before.search(data[max(0, start - _LOOK_BACK) : start + 1]):
            secret = found.start("secret") if "secret" in pattern.groupindex else start
            yield Hit(shape.kind, start, secret, found.end())


def may_hold(data: bytes, shape: Shape, lowered: bytes) -> bool:
    """A quick test: False means that `shape` stands neither in `data` nor in any of its lines taken alone."""
    haystack = lowered if shape.any_case else data
    return shape.anchor.encode() in haystack and _compiled(shape)[0].search(haystack) is not None


@cache
def _compiled(shape: Shape) -> tuple[re.Pattern[bytes], re.Pattern[bytes] | None]:
    # `before` is shown the anchor's first byte too, so that it can tell `parentPid` from `rapid`.
    before = re.compile(rf"(?:{shape.before})(?s:.)\Z".encode()) if shape.before else None
    return re.compile((re.escape(shape.anchor) + shape.rest).encode()), before
