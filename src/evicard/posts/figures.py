"""What the `div` markers hold, as lines. Figures and indexes are HTML, which reads the same wherever it stands."""

import posixpath
import re
from collections.abc import Iterable
from urllib.parse import quote

from evicard.base.outputs import EVIDENCE_SUFFIX
from evicard.base.text import escape, printable
from evicard.evidence.summary import Summary
from evicard.posts.inline import as_text

LONGEST_ALT = 1500
"""Characters. A screen reader cannot pause in alt text; the evidence link has the rest."""

_NARROW, _DARK = "(max-width: 600px)", "(prefers-color-scheme: dark)"
# A browser takes the first source that matches.
_MEDIA = {".narrow.dark": f"{_NARROW} and {_DARK}", ".narrow": _NARROW, ".dark": _DARK}


class Links:
    """The addresses of cards' files, as seen from one post."""

    def __init__(self, post: str, base_url: str | None) -> None:
        if base_url:
            self._cards = quote(base_url.rstrip("/"), safe="%/:@?=&+,;!#[]") + "/cards/"
        else:
            self._cards = quote(posixpath.relpath("/cards", "/" + posixpath.dirname(post))) + "/"

    def to(self, card: Summary, suffix: str) -> str:
        return escape(self._cards + quote(card.name + suffix))

    def evidence(self, card: Summary) -> str:
        return f'<a href="{self.to(card, EVIDENCE_SUFFIX)}">evidence <code>{card.digest}</code></a>'


def figure(card: Summary, links: Links) -> list[str]:
    """The `img` is always the light card, because PyPI and feed readers drop `source`."""
    image = f'<img src="{links.to(card, ".svg")}" alt="{as_text(_alt(card))}">'
    sources = [
        f'<source media="{media}" srcset="{links.to(card, f"{infix}.svg")}">'
        for infix, media in _MEDIA.items()
        if infix in card.variants
    ]
    picture = ["<picture>", *sources, image, "</picture>"] if sources else [image]
    caption = f"{as_text(card.caption)}<br>" if card.caption else ""
    return [*picture, f"<p>{caption}<sub>{links.evidence(card)}</sub></p>"]


def index(cards: Iterable[Summary], links: Links) -> list[str]:
    rows = []
    for card in cards:
        name = as_text(card.name.rpartition("/")[2])
        name = f'<a href="{links.to(card, ".svg")}">{name}</a>' if card.variants else name
        cells = name, as_text(card.title), as_text(card.verdict or ""), links.evidence(card)
        rows.append(f"<tr><td>{'</td><td>'.join(cells)}</td></tr>")
    return ["<table>", "<tr><th>Card</th><th>Title</th><th>Verdict</th><th>Evidence</th></tr>", *rows, "</table>"]


def fenced(value: str, old: str) -> list[str]:
    """A fence that the value cannot close, in the language that the author wrote on the `old` one."""
    text = printable(value)
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    language = re.match(r"[\s>]*+(?:`{3,}|~{3,})([^`\r\n]*)[\r\n]", old)
    return ["", fence + (language[1] if language else ""), *text.removesuffix("\n").split("\n"), fence, ""]


def preformatted(value: str) -> list[str]:
    """Code for a place that allows no blank line, such as a table cell."""
    return [f"<pre><code>{as_text(value)}</code></pre>"]


def laid_out(lines: list[str], indent: bytes | None, newline: str) -> str:
    if indent is None:
        return "".join(lines)
    margin = indent.decode()
    return newline + "".join((margin + line if line else margin.rstrip()) + newline for line in lines) + margin


def _alt(card: Summary) -> str:
    text = card.description if card.description.startswith(card.title) else f"{card.title}. {card.description}"
    text = " ".join(text.split())
    if len(text) <= LONGEST_ALT:
        return text
    # Whole sentences only: half of a number, or of a Korean sentence, says something else.
    return f"{text[:LONGEST_ALT].rpartition('. ')[0] or card.name}. …"
