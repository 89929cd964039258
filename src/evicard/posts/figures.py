"""Makes the lines that fill `div` markers. Figures and indexes are HTML, with every tag closed as MDX demands."""

import re
from collections.abc import Iterable
from html import unescape

from evicard.base.language import Language
from evicard.base.outputs import Variant, evidence_path, svg_path
from evicard.base.patterns import lazy_pattern
from evicard.base.text import escape, printable
from evicard.evidence.summary import Summary
from evicard.posts.inline import as_text
from evicard.posts.placement import Placement

LONGEST_ALT = 1500
"""In characters. A screen reader cannot pause in alt text; the evidence link has the rest."""

# A browser takes the first source that matches, and on a phone it matters more that the card can be read. No source
# names both, because GitHub replaces the whole of a `media` that names a colour scheme.
_MEDIA = {Variant.NARROW: "(max-width: 600px)", Variant.DARK: "(prefers-color-scheme: dark)"}
_HARMLESS_IN_ALT = lazy_pattern(r"&quot;|&gt;|&(?:amp|lt);(?= )|&#91;[-+−\d.,% ]+, [-+−\d.,%]+&#93;(?![(:]|&#91;)")
"""The last is the interval of an estimate."""
# Matched in the text and not asked of the scanner, because a fence just under the div's tag is not yet Markdown.
_OPENING_FENCE = lazy_pattern(r"[\s>]*+(?:`{3,}|~{3,})(?P<language>[^`\r\n]*)[\r\n]")


class CardLinks:
    """The addresses of cards' files as seen from one post, escaped for an HTML attribute."""

    def __init__(self, placement: Placement, language: Language) -> None:
        self.placement = placement
        self.language = language
        self.word = as_text(language.say("evidence"))

    def svg(self, card: Summary, variant: Variant = Variant.LIGHT) -> str:
        return escape(self.placement.address(svg_path(card.name, variant)))

    def evidence_link(self, card: Summary) -> str:
        address = escape(self.placement.address(evidence_path(card.name)))
        return f'<a href="{address}">{self.word} <code>{card.digest}</code></a>'

    def with_evidence_link(self, links: str, card: Summary) -> str:
        """Returns a list of evidence links with the card's brought up to date, or added."""
        new = self.evidence_link(card)
        opening = new.partition(">")[0]
        others = [link for link in re.split("(?<=</a>), ", links) if link and not link.startswith(opening)]
        return ", ".join(sorted([*others, new]))


def figure(card: Summary, links: CardLinks) -> list[str]:
    """Returns a card's picture, with its caption and a link to its evidence file."""
    # The `img` is always the light card, because PyPI and feed readers drop `source`.
    image = f'<img src="{links.svg(card)}" alt="{as_text(alt_text(card.name, card.title, card.description))}" />'
    sources = [
        f'<source media="{media}" srcset="{links.svg(card, variant)}" />'
        for variant, media in _MEDIA.items()
        if variant in card.variants
    ]
    picture = ["<picture>", *sources, image, "</picture>"] if sources else [image]
    caption = f"{as_text(card.caption)}<br />" if card.caption else ""
    return [*picture, f"<p>{caption}<sub>{links.evidence_link(card)}</sub></p>"]


def index(cards: Iterable[Summary], links: CardLinks) -> list[str]:
    """Returns a table with a row for each card of a batch."""
    rows = []
    for card in cards:
        name = as_text(card.name.rpartition("/")[2])
        if card.variants:
            name = f'<a href="{links.svg(card)}">{name}</a>'
        cells = name, as_text(card.title), as_text(card.verdict or ""), links.evidence_link(card)
        rows.append(f"<tr><td>{'</td><td>'.join(cells)}</td></tr>")
    keys = "index_card", "index_title", "index_verdict", "index_evidence"
    headings = "</th><th>".join(as_text(links.language.say(key)) for key in keys)
    return ["<table>", f"<tr><th>{headings}</th></tr>", *rows, "</table>"]


def fenced(value: str, old: str) -> list[str]:
    """Returns `value` as a fenced code block, in the language that the author gave the block in `old`."""
    text = printable(value)
    # The fence is longer than any run of backticks in the value, which therefore cannot close it.
    longest_run = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * max(3, longest_run + 1)
    old_fence = _OPENING_FENCE.match(old)
    language = old_fence["language"] if old_fence else ""
    # Markdown inside a div needs a blank line on either side.
    return ["", fence + language, *text.removesuffix("\n").split("\n"), fence, ""]


def preformatted(value: str) -> list[str]:
    """Returns `value` as code for a place that allows no blank line, such as a table cell."""
    return [f"<pre><code>{as_text(value)}</code></pre>"]


def join_lines(lines: list[str], indent: bytes | None, newline: str) -> str:
    """Returns what stands between a marker's tags: each line under `indent`, or all on one line if that is None."""
    if indent is None:
        return "".join(lines)
    margin = indent.decode()
    indented = [margin + line if line else margin.rstrip() for line in lines]
    return newline.join(["", *indented, margin])


def alt_text(name: str, title: str, description: str) -> str:
    text = description if description.startswith(title) else f"{title}. {description}"
    text = " ".join(printable(text).split())
    if len(text) <= LONGEST_ALT:
        return text
    # Whole sentences only: half of a number, or of a Korean sentence, says something else.
    sentences = text[:LONGEST_ALT].rpartition(". ")[0]
    return f"{sentences or name}. …"


def as_alt_text(text: str) -> str:
    """Escapes `text` for a Markdown image, and no more than it must: Hugo does not decode what is escaped there."""
    return _HARMLESS_IN_ALT.sub(lambda reference: unescape(reference[0]), as_text(text))
