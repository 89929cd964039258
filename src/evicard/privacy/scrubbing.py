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

_ALWAYS = re.compile(r"passw(?:or)?d|passphrase|secret|(?:^|_)pass(?:$|_)|._pwd$", re.IGNORECASE)
_LIKELY = re.compile(
    r"token(?!iz)|credential|apikey|(?:^|_)(?:keys?|auth|pat|cookie|dsn|webhook)(?:$|_)", re.IGNORECASE
)
_ABOUT_ONE = re.compile(
    r"_(?:file|path|dir|sock|name|type|limit|count|length|ttl|timeout|enabled)$|^git_config_key", re.I
)
_SETTING = re.compile(r"true|false|none|null|(?:en|dis)abled|default|required", re.IGNORECASE)
_SECRET_ARGUMENT = re.compile(r"(?:--[\w-]*|[A-Z_]*)(?i:passw(?:or)?d|secret|token|api[_-]?key)")
_URL_PASSWORD = re.compile(r"://[^/\s:@]*:([^/\s]{4,})@")


class Scrubber:
    """Call it on each text; `removals` counts what it took out."""

    def __init__(self, environment: Mapping[str, str], personal: Iterable[str]) -> None:
        self.removals = 0
        # A short secret may be part of an innocent word. /root is not the start of /rootfs, nor the end of /srv/root.
        edges = {secret: len(secret) < 8 for secret in _secrets(environment)}
        edges |= {name.rstrip("/\\"): True for name in personal if len(name) > 3}
        spelt = {spelling: alone for text, alone in edges.items() for spelling in _spellings(text)}
        self._patterns = [_pattern(text, spelt[text]) for text in sorted(spelt, key=len, reverse=True)]

    def __call__(self, text: str) -> str:
        for pattern in self._patterns:
            text, count = pattern.subn(REMOVED, text)
            self.removals += count
        return text


def personal_names() -> set[str]:
    """The home path, and the user and the host where they cannot be taken for a word, as `ubuntu` or `test` can."""
    home, host = os.path.expanduser("~"), platform.node()
    names = {home, os.path.realpath(home)} if os.path.isabs(home) else set()
    hosts = {host, host.partition(".")[0]}
    names |= {name for name in hosts if re.search("[A-Za-z]", name) and not name.isalpha()}
    with suppress(KeyError, OSError):  # A container's user may have no name.
        user = getpass.getuser()
        names |= {f"pytest-of-{user}", *(f"{user}@{name}" for name in hosts)}
    return names


def given_secrets(argv: Sequence[str]) -> dict[str, str]:
    """The arguments `--token VALUE`, `--password=VALUE` and `API_KEY=VALUE`, as variables."""
    pairs = [*(word.partition("=")[::2] for word in argv), *(pair for pair in pairwise(argv) if pair[0][:2] == "--")]
    values = (value for name, value in pairs if _SECRET_ARGUMENT.fullmatch(name) and not value.startswith("-"))
    return {f"argument_{number}_token": value for number, value in enumerate(values)}


def _secrets(environment: Mapping[str, str]) -> Iterator[str]:
    """A flag or a small number is no secret, and removing `1` or `4096` from the output would change its figures."""
    for name, value in environment.items():
        yield from _URL_PASSWORD.findall(value)
        shortest = 4 if _ALWAYS.search(name) else 6 if _LIKELY.search(name) else None
        if shortest and not _ABOUT_ONE.search(name) and not _SETTING.fullmatch(value := value.strip()):
            if len(value) >= (2 * shortest - 2 if value.isdigit() else shortest):
                yield value
            # The lines of a key may be printed indented, or with other line endings.
            yield from (line.strip() for line in value.splitlines() if len(line.strip()) >= 16)


def _spellings(text: str) -> set[str]:
    """As it is, and as JSON, a URL and a portable path would write it."""
    return {text, json.dumps(text)[1:-1], quote(os.fsencode(text), safe=""), text.replace("\\", "/")}


def _pattern(text: str, alone: bool) -> re.Pattern[str]:
    """The literal comes first, which makes the search fast. A colour code or a flag, as in -I, may touch it."""
    literal = re.escape(text)
    before = rf"(?<![A-Za-z0-9_.]{literal})|(?<=[0-9;\[]m{literal})|(?<=-[A-Za-z]{literal})|(?<=\\[nt]{literal})"
    if not alone:
        return re.compile(literal)
    nested = text.count("/") + text.count("\\") > 1  # /home/me is a home under any prefix.
    return re.compile(rf"{literal}(?![A-Za-z0-9_]){'' if nested else f'(?:{before})'}")
