"""Values that are private by where they were read: `17410` is any number until it comes from `/pid`."""

import re
from functools import lru_cache
from typing import NamedTuple

from evicard.privacy.names import RANDOM_RUN, STEMS, Noun, SecretName, secret_name, snake_case
from evicard.privacy.shapes import CREDENTIAL, PROCESS, SESSION, UUID


class PrivateKey(NamedTuple):
    """A key of a receipt, or a label, whose value may be private."""

    kind: str
    name: str
    value_pattern: str
    """What a private value looks like under this key. Any other value is public."""
    ambiguous: bool = False
    """Whether ordinary data has such keys too."""

    def matches(self, text: str) -> bool:
        return re.search(self.value_pattern, text) is not None


# For each kind of id: a pattern for its key in snake case, and one for its value.
_IDS = (
    (PROCESS, r"(?:^|_)(?:p?pids?|process_?ids?)$|^프로세스_?(?:id|번호)$", r"\d+"),
    (SESSION, r"(?:^|_)(?:session|세션)s?_?(?:uu)?ids?$", r"(?=[\w-]*\d)[\w-]{8,}"),
    (SESSION, r"(?:^|_)(?:sessions?|세션|conversation_id|thread_id)$", f"(?i){UUID}"),
)
_ID_STEMS = ("id", "session", "세션", "번호")
_find_stem = re.compile("|".join((*_ID_STEMS, *STEMS))).search

# A report of a secret scan says `"secret": "passed"`, which gives nothing away.
_NOT_A_STATUS = r"(?is)\A(?!\s*(?:passed|failed|skipped|success|(?:en|dis)abled|required|missing)\s*\Z).*?"
_ANY_PASSWORD = _NOT_A_STATUS + r"(?:[^\s\d]\S{5,}|\d{6,})"
# Under `pwd` or `first_pass`: neither a path, a figure, a date nor a verdict.
_WORD_WITH_DIGITS = r"(?<!\S)(?![/~.]|[A-Za-z]:|[\d.:TZ+e-]+(?!\S))(?=\S*\d)(?=\S*[A-Za-z]{2})\S{8,}"
# In a language model's output a token is a piece of a word, so a short one is public.
_LONG_TOKEN = r"(?=\S*\d)(?=\S*[A-Za-z])\S{16,}"


def may_name_private_key(text: str) -> bool:
    """A quick test: False means that no part of `text` names a private key."""
    return _find_stem(text.lower()) is not None


@lru_cache(maxsize=4096)
def private_key(place: str) -> PrivateKey | None:
    """The private key that a JSON Pointer, an XPath or a label ends in, or None."""
    if not may_name_private_key(place):
        return None
    without_xpath_syntax = re.sub(r"\[\d+\]|@|text\(\)", "", place)
    steps = [step for step in without_xpath_syntax.split("/") if step and not step.isdigit()]
    if not steps:
        return None
    name = steps[-1]
    # A bare `id` is named by its parent, as in `/session/id`.
    words = snake_case("_".join(steps[-2:]) if name in ("id", "uuid") else name)
    for kind, key_pattern, value_pattern in _IDS:
        if re.search(key_pattern, words):
            return PrivateKey(kind, name, value_pattern)
    if secret := secret_name(name):
        return PrivateKey(CREDENTIAL, name, _value_pattern(secret), secret.ambiguous)
    return None


def _value_pattern(secret: SecretName) -> str:
    if secret.abbreviated:
        return _WORD_WITH_DIGITS
    if secret.ambiguous:
        return f"(?i){RANDOM_RUN}"
    return _LONG_TOKEN if secret.noun is Noun.TOKEN else _ANY_PASSWORD
