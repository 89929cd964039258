"""What a capture leaves out of the text it records: who and where it ran, and the values that look secret."""

import getpass
import json
import os
import platform
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from urllib.parse import quote

from evicard.base.text import REMOVED
from evicard.privacy.names import RANDOM_RUN, Noun, secret_name

_SETTING = re.compile(r"true|false|none|null|(?:en|dis)abled|default|required", re.IGNORECASE)
_URL_PASSWORD = re.compile(r"://[^/\s:@]*:([^/\s]{4,})@")
_SHORTEST_PASSWORD = 4
_SHORTEST_TOKEN = 6
_SHORTEST_LINE_OF_KEY = 16
_SHORTEST_INSIDE_A_WORD = 8
"""A shorter secret may be part of an innocent word, so it is removed only where it stands alone."""


class Scrubber:
    """Call it on a text to replace each secret and personal name with `[removed]`. `removals` counts them."""

    def __init__(self, secrets: Iterable[str], personal: Iterable[str]) -> None:
        self.removals = 0
        must_stand_alone = {secret: len(secret) < _SHORTEST_INSIDE_A_WORD for secret in secrets}
        # /root is not the start of /rootfs, nor the end of /srv/root.
        must_stand_alone |= {name.rstrip("/\\"): True for name in personal if len(name) > 3}
        spellings = {spelling: alone for text, alone in must_stand_alone.items() for spelling in _spellings(text)}
        # Longest first, or a secret that starts with another would leave its end behind.
        self._patterns = [_pattern(text, spellings[text]) for text in sorted(spellings, key=len, reverse=True)]

    def __call__(self, text: str) -> str:
        for pattern in self._patterns:
            text, count = pattern.subn(REMOVED, text)
            self.removals += count
        return text


def personal_names() -> set[str]:
    """The home path, and the user and the host in forms that cannot be taken for a word, as `ubuntu` or `test` can."""
    home, host = os.path.expanduser("~"), platform.node()
    names = {home, os.path.realpath(home)} if os.path.isabs(home) else set()
    hosts = {host, host.partition(".")[0]}
    names |= {name for name in hosts if re.search("[A-Za-z]", name) and not name.isalpha()}
    with suppress(KeyError, OSError):  # A container's user may have no name.
        user = getpass.getuser()
        names |= {f"pytest-of-{user}", *(f"{user}@{name}" for name in hosts)}
    return names


def secrets_in_environment(environment: Mapping[str, str]) -> Iterator[str]:
    """The values of variables with secret names, and the password of a URL in any variable."""
    for name, value in environment.items():
        yield from _URL_PASSWORD.findall(value)
        if secret := secret_name(name):
            chosen_by_hand = secret.noun in (Noun.PASSWORD, Noun.SECRET)
            yield from _removable(value, _SHORTEST_PASSWORD if chosen_by_hand else _SHORTEST_TOKEN)


def secrets_in_arguments(argv: Sequence[str]) -> Iterator[str]:
    """The values in arguments such as `--token VALUE`, `--password=VALUE` and `API_KEY=VALUE`."""
    joined = [word.partition("=")[::2] for word in argv]
    separate = [(flag, value) for flag, value in pairwise(argv) if flag.startswith("--")]
    for name, value in joined + separate:
        secret = secret_name(name) if re.fullmatch(r"[\w.-]+", name) else None
        if secret is None or value.startswith("-"):
            continue
        # In `--key latency` the value is a word that the results need.
        if not secret.ambiguous or re.search(RANDOM_RUN, value.lower()):
            yield from _URL_PASSWORD.findall(value)
            yield from _removable(value, _SHORTEST_TOKEN)


def _removable(value: str, shortest: int) -> Iterator[str]:
    """The texts to remove for a secret's value. A setting such as `true` gives none."""
    value = value.strip()
    if _SETTING.fullmatch(value):
        return
    if value.isdigit():
        shortest = 2 * shortest - 2  # Removing `4096` from the output would change its figures.
    if len(value) >= shortest:
        yield value
    # The lines of a key may be printed indented, or with other line endings.
    lines = (line.strip() for line in value.splitlines())
    yield from (line for line in lines if len(line) >= _SHORTEST_LINE_OF_KEY)


def _spellings(text: str) -> set[str]:
    """`text` as it is, and as JSON, a URL and a portable path would write it."""
    return {text, json.dumps(text)[1:-1], quote(os.fsencode(text), safe=""), text.replace("\\", "/")}


def _pattern(text: str, must_stand_alone: bool) -> re.Pattern[str]:
    """Finds `text`. What precedes it is tested afterwards, since a pattern that starts with a literal is far faster."""
    literal = re.escape(text)
    if not must_stand_alone:
        return re.compile(literal)
    ends_word = "(?![A-Za-z0-9_])"
    if text.count("/") + text.count("\\") > 1:  # /home/me is a home under any prefix.
        return re.compile(literal + ends_word)
    starts_word = (
        rf"(?<![A-Za-z0-9_.]{literal})"
        rf"|(?<=[0-9;\[]m{literal})"  # after a colour code
        rf"|(?<=-[A-Za-z]{literal})"  # after a flag, as in -I/root
        rf"|(?<=\\[nt]{literal})"  # after an escape in a JSON string
    )
    return re.compile(f"{literal}{ends_word}(?:{starts_word})")
