"""What a capture leaves out of the text it records: the home path, and the values of secret-looking variables."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from urllib.parse import quote

REMOVED = "[removed]"

_ALWAYS = re.compile(r"passw(?:or)?d|passphrase|secret|(?:^|_)pass(?:$|_)|._pwd$", re.IGNORECASE)
_LIKELY = re.compile(
    r"token(?!iz)|credential|apikey|(?:^|_)(?:keys?|auth|pat|cookie|dsn|webhook)(?:$|_)", re.IGNORECASE
)
_ABOUT_ONE = re.compile(
    r"_(?:file|path|dir|sock|name|type|limit|count|length|ttl|timeout|enabled)$|^git_config_key", re.I
)
_SETTING = re.compile(r"true|false|none|null|(?:en|dis)abled|default|required", re.IGNORECASE)
_URL_PASSWORD = re.compile(r"://[^/\s:@]*:([^/\s]{4,})@")


class Scrubber:
    """Call it on each text; `removals` counts what it took out."""

    def __init__(self, environment: Mapping[str, str], homes: set[str]) -> None:
        self.removals = 0
        # A short secret may be part of an innocent word. /root is not the start of /rootfs, nor the end of /srv/root.
        edges = {secret: len(secret) < 8 for secret in _secrets(environment)}
        edges |= {home.rstrip("/\\"): True for home in homes if len(home) > 3}
        spelt = {spelling: alone for text, alone in edges.items() for spelling in _spellings(text)}
        self._patterns = [_pattern(text, spelt[text]) for text in sorted(spelt, key=len, reverse=True)]

    def __call__(self, text: str) -> str:
        for pattern in self._patterns:
            text, count = pattern.subn(REMOVED, text)
            self.removals += count
        return text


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
