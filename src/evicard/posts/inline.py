"""A value as text that no Markdown or HTML renderer takes for markup, inside the emphasis its author gave it."""

import re
from typing import NamedTuple

from evicard.base.text import printable

# Character references, unlike backslashes, mean the same in a paragraph, a table cell, raw HTML and an attribute.
# A URL is kept from becoming a link, whose text would show the references themselves.
_SPECIAL = re.compile(r"""(?i)[&<>"\\`*~|\[\]{}$\t\n]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|\A\s|\s\Z""")
_NAMED = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}

_MARGIN = re.compile(r"(?:[ \t]*(?:\r\n?|\n)[ \t>]*)*+[ \t]*")
_OPENER = re.compile(r"(?i)\*\*|__|~~|[*_`]|<(b|strong|i|em|code|mark|u|ins|s|del|kbd|sub|sup|small)(?:\s[^<>]*)?>")
_ELEMENTS = {"**": "strong", "__": "strong", "*": "em", "_": "em", "~~": "del"}
_DEEPEST = 6


def as_text(value: str) -> str:
    return _SPECIAL.sub(lambda found: _NAMED.get(found[0]) or f"&#{ord(found[0])};", printable(value))


class Dressed(NamedTuple):
    """A span's content. `as_text` leaves no markup or space at a value's edge, so any found there is the author's."""

    before: str
    pairs: tuple[tuple[str, str], ...]
    """Opening and closing emphasis, outermost first."""
    core: str
    after: str

    def holding(self, value: str) -> str:
        # Emphasis around nothing would show its asterisks.
        pairs = [pair for pair in self.pairs if value or pair[0].startswith("<")]
        if pairs[-1:] != [("`", "`")]:
            return self._around(as_text(value), pairs)
        if value == value.strip() == printable(value) and not re.search(r"[`|<&\n]", value):
            return self._around(value, pairs)
        return self._around(as_text(value), [*pairs[:-1], ("<code>", "</code>")])

    def with_tags(self) -> str:
        """The same content with HTML for its emphasis, which then does not depend on what stands next to it."""
        names = [_ELEMENTS.get(opener) for opener, _ in self.pairs]
        pairs = [(f"<{name}>", f"</{name}>") if name else pair for name, pair in zip(names, self.pairs, strict=True)]
        return self._around(self.core, pairs)

    def _around(self, core: str, pairs: list[tuple[str, str]]) -> str:
        for opener, closer in reversed(pairs):
            core = opener + core + closer
        return self.before + core + self.after


def undress(content: str) -> Dressed:
    if not content.strip(" "):
        return Dressed("", (), "", "")
    margin = _MARGIN.match(content)
    before = margin[0] if margin else ""
    rest = content[len(before) :]
    core = rest.rstrip(" \t\r\n")
    # In a quote, the closing tag on a line of its own has quote marks in front.
    if (bare := rest.rstrip(" \t>")).endswith(("\n", "\r")):
        core = bare.rstrip(" \t\r\n")
    # With no value yet between two line breaks, it goes before the second.
    if not rest and (cut := len(before.rstrip(" \t>").rstrip("\r\n"))):
        return Dressed(before[:cut], (), "", before[cut:])
    after = rest[len(core) :]
    pairs: list[tuple[str, str]] = []
    while len(pairs) < _DEEPEST and ("`", "`") not in pairs and (found := _OPENER.match(core)):
        closer = f"</{found[1]}>" if found[1] else found[0]
        if not core[found.end() :].endswith(closer):
            break
        pairs.append((found[0], closer))
        core = core[found.end() : -len(closer)]
    return Dressed(before, tuple(pairs), core, after)
