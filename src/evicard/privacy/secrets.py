"""The secrets that a run may print: the values in its environment and arguments, and how far to go for each."""

import os
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from itertools import pairwise
from pathlib import PureWindowsPath
from typing import NamedTuple
from urllib.parse import unquote

from evicard.privacy.names import RANDOM_RUN, Noun, secret_name
from evicard.values.verdicts import BUILT_IN


class Reach(Enum):
    """Where a secret is removed. The more it looks like a result, the fewer the places."""

    EVERYWHERE = auto()
    """No other text is spelt like it, so its pieces are removed too."""
    ALONE = auto()
    """It could be part of a word, so it is removed where it stands alone."""
    ASSIGNED = auto()
    """It is an everyday word or figure, such as `test`. It is a secret only in `NAME=test` or `user:test@host`."""


class Secret(NamedTuple):
    value: str
    name: str
    """The variable, flag or key that it was given to."""
    reach: Reach


FIGURE = re.compile(r"[-+]?(?:\d[\d,]*(?:\.\d+)?|\.\d+)(?:e[-+]?\d{1,3})? ?(?:%|[mµun]?s|[mhdx]|[kKMG]i?[Bb]?)?")
_WORDS = re.compile(r"[A-Z]?[a-z]+(?:[ _./-][A-Z]?[a-z]+)*|[A-Z]+(?:_[A-Z]+)*|[가-힣]+")
_LOWER_CASE_NAME = re.compile(r"[a-z]+\d{0,4}(?:[_./@-](?:[a-z]+\d{0,4}|\d{1,4}[a-z]?))*")
_SETTING = re.compile(r"true|false|none|null|yes|no|on|off|(?:en|dis)abled|default|required", re.IGNORECASE)
_DEFAULT_PASSWORD = re.compile(
    r"test(?:s|ing)?|pass(?:word)?|secret|token|admin|root|user|guest|demo|dev|local|dummy|fake|example|changeme"
    r"|postgres|mysql|redis|mongo|minio(?:admin)?|1234\d*|(\d)\1+|\d0+",
    re.IGNORECASE,
)
_URL_PASSWORD = re.compile(r"://[^/\s:@]*:([^/\s]+)@")
# The login of a database address that has no scheme: Go's `app:X@tcp(db)/shop`, and Oracle's `thin:app/X@db`.
_ADDRESS_PASSWORD = re.compile(r"(?:(?<![\w.-])[\w.-]+:(?=\S+@(?:tcp|unix)\()|:(?:thin|oci):\w+/)(\S+)@")
# What stands for a login in a URL: a token before the host, and the signature of a shared link.
_URL_TOKEN = re.compile(r"://([\w-]+)@|[?&](?i:(?:[\w-]+-)?sig(?:nature)?)=([^&\s]+)")
# `Pwd=x;` in a connection string, `?token=x&` in a URL, `-Dpassword=x` and `--env=API_KEY=x`.
_INNER_ASSIGNMENT = re.compile(r"(?<![\w.-])([\w.-]+)=(?=([^;&\s]+))")
_JSON_MEMBER = re.compile(r'"([\w-]+)"\s*:\s*"([^"]+)"')
_HEADER = re.compile(r"(?:--?[\w-]+=|-H)?([\w-]+): ?(?:(?i:bearer|basic|token) )?(.+)")
_SHORTEST_WORD = 4
_SHORTEST_NUMBER = 6
_SHORTEST_UNIQUE = 8
_SHORTEST_UNIQUE_PHRASE = 16

# A one-letter flag means something else to each program: `-p` is a port to psql and a plugin to pytest.
_JOINED_PASSWORD_FLAG = re.compile(r"(?:mysql|mariadb)[\w-]*|sshpass|7z[ar]?|(?:un)?rar")
_PASSWORD_FLAGS = {
    r"sshpass|mongo\w*|twine|login|cqlsh|cypher-shell": "-p",
    r"(?:redis|valkey)-\w+": "-a",
    r"sqlcmd|bcp|(?:un)?zip|mosquitto_\w+|ipmitool": "-P",
    r"ldap\w+": "-w",
    r"codecov(?:cli)?|coveralls": "-t",
}
# Programs that take the user and the password as one word.
_JOINED_LOGINS = {r"sqlplus|sqlldr|(?:exp|imp)dp|rman": r"\w+/([^@\s]+)(?:@.*)?", r"smb\w+|rpcclient": r"[^%]+%(.+)"}
# These have no value that is not a secret, whatever the program.
_SECRET_FLAG = re.compile(r"--?(?:\w*(?:store|key)pass|pass(?:in|out)|t?otp|jwt|(?:oauth2-)?bearer)")
_LOGIN_WORD = re.compile(r"(?:.*[._-])?(?:login|session|auth)")
_LOGIN = re.compile(
    r"(?:-[A-Za-z]*[uUaA] ?|--(?:[\w-]+-)?(?:user|auth|creds|credentials|login)[ =])[^\s:=]*:(?![/\\])(.+)"
)


def secrets_in_environment(environment: Mapping[str, str]) -> Iterator[Secret]:
    """The values of variables with secret names, and the passwords inside any variable, as in a URL."""
    for name, value in environment.items():
        if name != "PWD":
            yield from secrets_under(name, value)
        yield from _secrets_inside(value)


def secrets_in_arguments(argv: Sequence[str]) -> Iterator[Secret]:
    """The values in `--token X`, `API_KEY=X`, `-u user:X`, `-H 'Api-Key: X'` and `mysql -pX`, also in `sh -c '...'`."""
    programs: set[str] = set()
    for previous, word in pairwise(["", *argv]):
        name, _, value = word.partition("=")
        if re.fullmatch(r"[\w.-]+", name):
            yield from _secrets_in_option(name, value)
        if re.fullmatch(r"--?[\w.-]{2,}", previous) and not word.startswith("-"):
            yield from _secrets_in_option(previous, word)
        if header := _HEADER.fullmatch(word):
            yield from _secrets_in_option(header[1], header[2])
        if _SECRET_FLAG.fullmatch(name):
            yield from _given_to(name, value)
        elif _SECRET_FLAG.fullmatch(previous) and not word.startswith("-"):
            yield from _given_to(previous, word)
        # `config set api_token X` and `login X` have no flag, so only a value that looks like nothing else counts.
        for label, text in ((previous, word), (name, value)):
            if _is_random(text) and (_LOGIN_WORD.fullmatch(label) or _is_surely_secret(label)):
                yield secret(text, label)
        yield from _passwords_after_flags(programs, previous, word)
        yield from _secrets_inside(word)
        if len(inner := _shell_words(word)) > 1:
            yield from secrets_in_arguments(inner)
        programs.add(PureWindowsPath(word).stem.lower())


def _given_to(flag: str, value: str) -> Iterator[Secret]:
    """OpenSSL's `pass:X` is the password itself, and its `env:X` and `file:X` say where that is."""
    if value and not _SETTING.fullmatch(value) and not re.match(r"(?:env|file|fd):|stdin$", value):
        yield secret(value.removeprefix("pass:"), flag)


def _is_surely_secret(name: str) -> bool:
    return (kind := secret_name(name)) is not None and not kind.ambiguous


def _is_random(text: str) -> bool:
    """Whether letters and digits alternate in a long word, as they do in no name."""
    return bool(re.fullmatch(r"[A-Za-z0-9_+=-]{12,}", text)) and len(re.findall(r"[A-Za-z]\d+(?=[A-Za-z])", text)) > 2


def secrets_under(name: str, value: str) -> Iterator[Secret]:
    """The secrets that `value` holds, given that it stands under `name`."""
    kind, value = secret_name(name), value.strip()
    if kind is None or not value or _SETTING.fullmatch(value) or _is_existing_path(value):
        return
    if kind.ambiguous and kind.noun not in (Noun.PASSWORD, Noun.SECRET) and _names_something(value):
        return
    is_long_number = value.isdigit() and len(value) >= _SHORTEST_UNIQUE
    if kind.ambiguous and FIGURE.fullmatch(value) and not is_long_number:
        return  # PASS_MARK=0.95 and KEY_SIZE=2048
    yield secret(value, name)
    yield from (secret(part, name) for part in _parts(value) if part != value)


def _names_something(value: str) -> bool:
    """Whether a value is like those of METRIC_KEY=eval_loss and AUTH_MODE=oauth2, which the results may need."""
    if len(value) >= _SHORTEST_UNIQUE_PHRASE or re.fullmatch(r"[a-z]+\d\d+", value):
        return False
    return bool(_LOWER_CASE_NAME.fullmatch(value) or re.fullmatch(r"\d{4}-\d\d-\d\d", value))


def _parts(value: str) -> Iterator[str]:
    """What a program may take out of a value and print: a line of a key, a member of JSON, or one of several tokens."""
    if value.startswith("{"):
        yield from (text for key, text in _JSON_MEMBER.findall(value) if secret_name(key))
    elif "\n" in value:
        lines = (line.strip() for line in value.splitlines())
        yield from (line for line in lines if len(line) >= _SHORTEST_UNIQUE_PHRASE)
    elif re.fullmatch(r"[^\s,]{6,}(?:, ?[^\s,]{6,})+", value):
        yield from map(str.strip, value.split(","))
    elif scheme := re.fullmatch(r"(?i:bearer|basic|token) (\S+)", value):
        yield scheme[1]


def secret(value: str, name: str = "") -> Secret:
    return Secret(value, name, _reach(value))


def _reach(value: str) -> Reach:
    if len(value) < _SHORTEST_WORD or value.lower() in BUILT_IN or _DEFAULT_PASSWORD.fullmatch(value):
        return Reach.ASSIGNED
    if FIGURE.fullmatch(value) and not (value.isdigit() and len(value) >= _SHORTEST_NUMBER):
        return Reach.ASSIGNED
    shortest = _SHORTEST_UNIQUE_PHRASE if value.isdigit() or is_words(value) else _SHORTEST_UNIQUE
    return Reach.EVERYWHERE if len(value) >= shortest else Reach.ALONE


def is_words(text: str) -> bool:
    """Whether ordinary output could hold this text too, as it does `checkout` and `test_user`."""
    return _WORDS.fullmatch(text) is not None


def _secrets_in_option(name: str, value: str) -> Iterator[Secret]:
    kind = secret_name(name)
    if kind is None:
        return
    # In `--key latency` and `--s3-key runs/v2` the value is a name that the results need.
    is_name = _LOWER_CASE_NAME.fullmatch(value) or is_words(value) or value.isalnum()
    takes_a_secret = not kind.ambiguous or kind.abbreviated or name == "--pass"
    if takes_a_secret or not is_name or re.search(RANDOM_RUN, value.lower()):
        yield from secrets_under(name, value)


def _secrets_inside(text: str) -> Iterator[Secret]:
    for password in _URL_PASSWORD.findall(text):
        yield from map(secret, {password, unquote(password)})
    if "@" in text:
        yield from map(secret, _ADDRESS_PASSWORD.findall(text))
    for user, signature in _URL_TOKEN.findall(text):
        if _is_random(user) or len(signature) >= _SHORTEST_UNIQUE:
            yield from map(secret, {user or signature, unquote(user or signature)})
    for name, value in _INNER_ASSIGNMENT.findall(text):
        yield from _secrets_in_option(name, value.strip("'\""))


def _passwords_after_flags(programs: set[str], previous: str, word: str) -> Iterator[Secret]:
    """`programs` are the earlier words of the command, since a program may follow `env`, `docker exec` or `&&`."""
    login = _LOGIN.fullmatch(word) or _LOGIN.fullmatch(f"{previous} {word}")
    if login and not FIGURE.fullmatch(login[1]):  # `docker run -u 1000:1000`
        yield secret(login[1], login.string[: login.start(1)].split()[-1])
    if word.startswith("-p") and word != "-p" and any(map(_JOINED_PASSWORD_FLAG.fullmatch, programs)):
        yield secret(word[2:], "-p")
    for pattern, flag in _PASSWORD_FLAGS.items():
        if previous == flag and word and any(re.fullmatch(pattern, program) for program in programs):
            yield secret(word, flag)
    for pattern, shape in _JOINED_LOGINS.items():
        if any(re.fullmatch(pattern, program) for program in programs) and (joined := re.fullmatch(shape, word)):
            yield secret(joined[1], word[: joined.start(1)])


def _shell_words(script: str) -> list[str]:
    """The words that a shell would make of an argument. Each is shorter than the argument, if there are several."""
    lexer = shlex.shlex(script, posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    try:
        return list(lexer)
    except ValueError:  # A lone quote.
        return script.split()


def _is_existing_path(value: str) -> bool:
    """GOOGLE_APPLICATION_CREDENTIALS, for one, names the file that holds the secret."""
    return os.path.isabs(value) and os.path.exists(value)
