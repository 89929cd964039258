"""The one vocabulary of secret names: for variables, arguments, keys of receipts, labels and `name = value` in text.

This module says only whether a name is a secret's. Which values count under such a name is for the caller to say:
scrubbing removes even a short one, while a scan, which stops a build, asks that it looks like a secret.
"""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple


class Noun(Enum):
    """What a name calls its secret."""

    PASSWORD = auto()
    SECRET = auto()
    KEY = auto()
    TOKEN = auto()


class SecretName(NamedTuple):
    noun: Noun
    ambiguous: bool
    """Whether ordinary data has such names too, as with `s3_key`, `first_pass` or `password_policy`."""
    abbreviated: bool = False
    """Whether it ends in a short form of `password`, as `db_pass` and `pwd` do. Such a name is ambiguous too."""


STEMS = (
    *("pass", "pw", "secret", "token", "key", "cred", "auth", "cookie", "dsn", "webhook", "pat", "jwt"),
    *("비밀번호", "비밀 번호", "비밀_번호", "토큰", "키"),
)
"""Every secret name holds one of these in lower case, so a search for names can start from them."""

RANDOM_RUN = r"(?<![a-z0-9])(?![0-9a-f]+(?![a-z0-9]))(?=(?:[a-z]*+[0-9]++){3})[a-z0-9]{16}"
"""What makes a value secret under an ambiguous name: a long run of letters and scattered digits that is no hash.

It is written for lower-case text.
"""

# These patterns read a name as `snake_case` gives it. A long noun may be joined to a prefix, as in PGPASSWORD.
_KEY_PURPOSE = (
    "api|access|secret|private|account|service|signing|encryption|master|deploy|licen[cs]e|ssh|인증|비밀|시크릿|액세스"
)
_CERTAIN_ENDINGS = {
    Noun.PASSWORD: r"(?:passw(?:or)?d|pass_?(?:phrase|code)|비밀_?번호)$",
    Noun.SECRET: r"secret$|secret_?keys?$",
    Noun.KEY: rf"(?:{_KEY_PURPOSE})_?(?:keys?|키)$",
    Noun.TOKEN: r"(?:token|토큰|credentials?|(?:^|_)creds|authorization|(?:^|_)cookie)$",
}
_AMBIGUOUS_PARTS = {
    Noun.PASSWORD: r"passw(?:or)?d|passphrase|비밀_?번호|(?:^|_)pass(?:$|_)",
    Noun.SECRET: r"secret(?!ar)",
    Noun.KEY: r"apikey|(?:^|_)(?:keys?|키)(?:$|_)",
    Noun.TOKEN: r"token(?!i[sz])|토큰|credential|(?:^|_)(?:auth|pat|cookie|dsn|webhook|jwt)(?:$|_)",
}
_ABBREVIATED = r"._pass$|(?:^|_)(?:pwd|pw)$"
_LOOK_ALIKES = (
    # Something about a secret, such as the file that holds it.
    r"_(?:file|path|dir|sock|name|type|enabled)$",
    # An answer, or a pass over some data.
    r"^(?:has|is|contains|needs|uses)_",
    r"(?:^|_)(?:first|second|third|last|final|next|forward|backward|single|multi|one|two|per|min|max)_pass$",
    # A figure.
    r"_(?:limit|count|length|ttl|timeout|rate|ratio|threshold)$",
    r"(?:^|_)(?:max|min|num|total)_(?:[a-z]+_)?tokens$|(?:^|_)(?:max|min)_token$|tokens?_per_",
    # A key that opens nothing.
    r"(?:^|_)(?:cache|sort|partition|foreign|public|캐시|공개)_(?:keys?|키)$|^git_config_key",
)


@lru_cache(maxsize=4096)
def secret_name(name: str) -> SecretName | None:
    """What kind of secret `name` stands for, or None. Letter case and the style of joining words make no difference."""
    lowered = name.lower()
    if not any(stem in lowered for stem in STEMS):
        return None
    words = snake_case(name).rstrip("0123456789_")  # TOKEN_2 is a token.
    if any(re.search(pattern, words) for pattern in _LOOK_ALIKES):
        return None
    for noun, pattern in _CERTAIN_ENDINGS.items():
        if re.search(pattern, words):
            return SecretName(noun, ambiguous=False)
    if re.search(_ABBREVIATED, words):
        return SecretName(Noun.PASSWORD, ambiguous=True, abbreviated=True)
    for noun, pattern in _AMBIGUOUS_PARTS.items():
        if re.search(pattern, words):
            return SecretName(noun, ambiguous=True)
    return None


def snake_case(name: str) -> str:
    """`apiKey`, `API key` and `--api-key` all give `api_key`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[ ._-]+", "_", name).lower().strip("_")
