"""Writes a value into a post as plain text, and keeps the emphasis that the author put around it."""

import re
from typing import NamedTuple

from evicard.base.patterns import lazy_pattern
from evicard.base.text import printable
from evicard.posts.tags import leading_tag

_SPECIAL = lazy_pattern(
    r"""
      [&<>"\\`*~|\[\]{}$^\t\n]          # markup in Markdown, HTML, math or a site's templates
    | (?<![^\W_])_ | _(?![^\W_])        # an underscore, unless it is inside a word
    | :(?=//) | (?<=www)\.              # a URL would become a link, whose text shows the references undecoded
    | -(?=-) | (?<=-)- | \.(?=\.\.)     # kramdown, Hugo and pandoc would set a dash or an ellipsis
    | \A\s | \s\Z                       # space at either end would be dropped
    """,
    re.IGNORECASE | re.VERBOSE,
)
_NAMED = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}

# White space and line breaks, with the quote marks that start a line.
_MARGIN = lazy_pattern(r"(?:[ \t]*(?:\r\n?|\n)[ \t>]*)*+[ \t]*")
_MARKDOWN_OPENER = lazy_pattern(r"\*\*|__|~~|[*_`]")
_EMPHASIS_ELEMENTS = {"b", "strong", "i", "em", "code", "mark", "u", "ins", "s", "del", "kbd", "sub", "sup", "small"}
_ELEMENT_OF_MARKDOWN = {"**": "strong", "__": "strong", "*": "em", "_": "em", "~~": "del"}
_MOST_LAYERS = 6


class Delimiters(NamedTuple):
    opener: str
    closer: str


_CODE_SPAN = Delimiters("`", "`")


def as_text(value: str) -> str:
    """Escapes `value` so that no Markdown or HTML renderer takes any of it for markup.

    It uses character references. Unlike backslashes, they mean the same in a paragraph, a table cell, raw HTML and an
    attribute.
    """
    return _SPECIAL.sub(lambda found: _NAMED.get(found[0]) or f"&#{ord(found[0])};", printable(value))


class Emphasis(NamedTuple):
    """The content of a span, split into the value and what stands around it.

    `as_text` leaves no markup or space at the edge of a value, so any that is found there is the author's.
    """

    before: str
    layers: tuple[Delimiters, ...]
    """Outermost first."""
    value: str
    after: str

    @property
    def is_code_span(self) -> bool:
        return self.layers[-1:] == (_CODE_SPAN,)

    def with_value(self, value: str) -> str:
        """Returns the content with another value in it, escaped."""
        layers = list(self.layers)
        if not value:
            # Markdown emphasis around nothing would show its asterisks.
            layers = [layer for layer in layers if layer.opener.startswith("<")]
        if not layers or layers[-1] != _CODE_SPAN:
            return self._wrap(as_text(value), layers)
        # A code span decodes no character references, so a value that needs them gets a <code> element instead.
        if value == value.strip() == printable(value) and not re.search(r"[`|<&\n]", value):
            return self._wrap(value, layers)
        return self._wrap(as_text(value), [*layers[:-1], _tags("code")])

    def with_tags(self) -> str:
        """Returns the content with HTML for its emphasis, which works whatever characters stand next to it."""
        layers = []
        for layer in self.layers:
            element = _ELEMENT_OF_MARKDOWN.get(layer.opener)
            layers.append(_tags(element) if element else layer)
        return self._wrap(self.value, layers)

    def _wrap(self, text: str, layers: list[Delimiters]) -> str:
        for opener, closer in reversed(layers):
            text = opener + text + closer
        return self.before + text + self.after


def parse_emphasis(content: str) -> Emphasis:
    """Splits the content of a span into its margins, its layers of emphasis and its value."""
    before, value, after = _split_margins(content)
    layers: list[Delimiters] = []
    # Inside a code span, nothing is markup.
    while len(layers) < _MOST_LAYERS and _CODE_SPAN not in layers and (layer := _outer_layer(value)):
        layers.append(layer)
        value = value[len(layer.opener) : -len(layer.closer)]
    return Emphasis(before, tuple(layers), value, after)


def _split_margins(content: str) -> tuple[str, str, str]:
    """Returns the leading margin, what is between the margins, and the trailing margin."""
    if not content.strip(" "):
        return "", "", ""
    margin = _MARGIN.match(content)
    before = margin[0] if margin else ""
    rest = content[len(before) :]
    if not rest:
        # There is no value yet. If the span has two line breaks, the value belongs on the line between them.
        last_break = len(before.rstrip(" \t>").rstrip("\r\n"))
        if last_break:
            return before[:last_break], "", before[last_break:]
    # In a quote, a closing tag on a line of its own has quote marks before it.
    without_marks = rest.rstrip(" \t>")
    middle = without_marks if without_marks.endswith(("\n", "\r")) else rest
    middle = middle.rstrip(" \t\r\n")
    return before, middle, rest[len(middle) :]


def _outer_layer(text: str) -> Delimiters | None:
    """Returns the emphasis that encloses the whole of `text`, if any does."""
    if markdown := _MARKDOWN_OPENER.match(text):
        opener = closer = markdown[0]
    elif (tag := leading_tag(text)) and tag.name in _EMPHASIS_ELEMENTS and not tag.is_closing:
        opener, closer = tag.source.decode(), f"</{tag.name}>"
    else:
        return None
    ending = text[len(opener) :][-len(closer) :]
    return Delimiters(opener, ending) if ending.lower() == closer else None


def _tags(element: str) -> Delimiters:
    return Delimiters(f"<{element}>", f"</{element}>")
