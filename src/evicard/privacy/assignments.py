"""Finds a value that text gives to a secret name, as in `password: hunter2!` or `--api-key VALUE`.

As in `shapes`, a search starts from a literal and reads UTF-8 bytes.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from evicard.privacy.names import RANDOM_RUN, STEMS, Noun, secret_name
from evicard.privacy.shapes import ASSIGNED, CREDENTIAL, Hit, random_value

_PASSWORD_CHARACTERS = r"\w/+=~!@#%^&*-"
_VALUES = {
    Noun.PASSWORD: random_value(6, _PASSWORD_CHARACTERS),
    Noun.SECRET: random_value(12),
    Noun.KEY: random_value(16),
    Noun.TOKEN: random_value(16),
}
_AMBIGUOUS_VALUE = rf"(?=[\w/+=~-]{{0,80}}?{RANDOM_RUN})" + random_value(16)
# What the values above start with. Asking for it in the search keeps `passed: 43` and most paths out of the far slower
# look-up of the name.
_VALUE_AHEAD = rf"(?=[{_PASSWORD_CHARACTERS}]{{6}})(?=[{_PASSWORD_CHARACTERS}]{{0,80}}\d)"
_LONG_VALUE_AHEAD = r"(?=[\w/+=~-]{12})(?=[\w/+=~-]{0,80}\d)(?![\w/+=~-]{0,80}+\.\w)"
_LONGEST_PREFIX = 48


def hits(data: bytes, lowered: bytes) -> Iterator[Hit]:
    """The secret assignments in `data`, of which `lowered` is the lower-case copy."""
    seen: set[int] = set()  # `auth_token` is found from both of its stems.
    for found in _candidates(lowered):
        name = _name_at(data, found)
        if found["space"] and not name.startswith("--"):
            continue  # A space assigns only after a flag. In a sentence it just leads to the next word.
        pattern = _value_pattern(name)
        value = pattern.match(lowered, found.end()) if pattern else None
        if value and value.start() not in seen:
            seen.add(value.start())
            yield Hit(CREDENTIAL, found.start(), value.start(), value.end())


def may_hold(stem: str, lowered: bytes) -> bool:
    """A quick test: False means that no name with this stem is given a secret, in the text or in any of its lines."""
    return _candidate_pattern(stem).search(lowered) is not None


def _candidates(lowered: bytes) -> Iterator[re.Match[bytes]]:
    """Each name that holds a stem and is given a value. A match runs from the stem to the start of the value."""
    for stem in STEMS:
        if stem.encode() in lowered:
            yield from _candidate_pattern(stem).finditer(lowered)


def _name_at(data: bytes, found: re.Match[bytes]) -> str:
    """The whole name around a candidate's stem. It is read from `data`, because capitals may separate its words."""
    before = data[max(0, found.start() - _LONGEST_PREFIX) : found.start()].decode("utf-8", "ignore")
    *earlier, start = re.split(r"[^\w.-]", before)
    name = start + data[found.start() : found.end("name")].decode()
    if earlier and before.endswith(" ") and name.lower() in ("key", "keys", "키"):
        return f"{earlier[-1]} {name}"  # The word before it says what kind of key it is: `API key`, `cache key`.
    return name


@cache
def _candidate_pattern(stem: str) -> re.Pattern[bytes]:
    may_be_password = stem.startswith(("pass", "pw", "비밀"))  # Only a password may be short.
    ahead = _VALUE_AHEAD if may_be_password else _LONG_VALUE_AHEAD
    rest = rf"(?P<name>[\w-]{{0,40}}+)(?:{ASSIGNED}|(?P<space> )){ahead}"
    return re.compile((re.escape(stem) + rest).encode())


@lru_cache(maxsize=1024)
def _value_pattern(name: str) -> re.Pattern[bytes] | None:
    """What a secret looks like under `name`. None if that is no secret name."""
    secret = secret_name(name)
    if secret is None:
        return None
    if secret.abbreviated:
        pattern = "(?!/)" + random_value(8, _PASSWORD_CHARACTERS)  # `pwd` may be the current folder.
    elif secret.ambiguous:
        pattern = _AMBIGUOUS_VALUE
    elif name.endswith("토큰"):
        # Korean prose says "토큰은 text-embedding-3-small 기준", so words joined by hyphens are no token here.
        pattern = random_value(16, r"\w/+=")
    else:
        pattern = _VALUES[secret.noun]
    return re.compile(pattern.encode())
