"""Which parts of a receipt may be offered. A definition is published, so the keys and names in it count too."""

import re
from functools import lru_cache
from typing import Any

from evicard.commands.new import harmless
from evicard.privacy import Scanner
from evicard.privacy.names import snake_case

_SET_UP = re.compile(r"(?:^|_)(?:config|configuration|conf|cfg|setting|option|opt|arg|h?param|(?:hyper)?parameter)s?$")
"""`new` shows nothing under these keys. But "12 seeds" is read from there, and the post states it already."""
_LONGEST = 100


class Public:
    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        self._hosts: set[str] = set()
        self.text = lru_cache(maxsize=4096)(self._text)

    def note_hosts(self, data: Any) -> None:
        if hosts := harmless.hosts_in(data) - self._hosts:
            self._hosts |= hosts
            self.text.cache_clear()

    def _text(self, text: str) -> bool:
        if len(text) > _LONGEST or not text.isprintable() or self._scanner.kinds(text):
            return False
        return not harmless.shows_an_address(text, self._hosts)

    def name(self, text: str) -> bool:
        """Whether a row may be selected by this text, which is then typed in the definition."""
        return harmless.is_name(text) and self.text(text)

    def section(self, key: str) -> bool:
        """Whether the object or the rows under `key` may be searched."""
        if harmless.is_private_section(key) and not _SET_UP.search(snake_case(key)):
            return False
        return self.text(key) and not harmless.has_private_name((key,), [])

    def field(self, parent_key: str, key: str, data: Any) -> bool:
        keys = (key,) if not parent_key or harmless.is_private_section(parent_key) else (parent_key, key)
        if not self.text(key) or harmless.has_private_name(keys, [data]):
            return False
        if isinstance(data, str) and not harmless.may_hold_text(key):
            return False
        return self.text(str(data))
