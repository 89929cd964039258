"""Tells what evicard wrote into a marker from what its author typed there. Only the author's figures are replaced.

Nothing in a post records who wrote what. A text is evicard's if the card publishes it now or did so earlier. Any other
text is typed: a figure if it has no word that the card's text lacks, and otherwise words, which no build could restore.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from enum import Enum, auto
from html import unescape
from itertools import chain
from typing import NamedTuple, TypeAlias
from urllib.parse import unquote

from evicard.base.labels import LABELS, POST
from evicard.base.outputs import CARDS, EVIDENCE_SUFFIX, SVG_SUFFIX, possible_variants
from evicard.base.patterns import lazy_pattern
from evicard.base.text import escape, printable
from evicard.posts.tags import RAW_TEXT_ELEMENTS, HtmlText, Tag, scan_html
from evicard.values.verdicts import Vocabulary, folded

Published: TypeAlias = Callable[[str], Iterable[Collection[str]]]
"""Gives the texts of each earlier build of a card, the latest first. Each further one may be slow to get."""

_NUMBER = r"\d+(?:[.,:/-]\d+)*(?:[eE][-+]?\d+)?"
_TOKEN = lazy_pattern(rf"(?P<number>{_NUMBER})|(?P<word>[^\W\d_]+)|\S")
_PLACEHOLDER = lazy_pattern(r"(?i)(?:todo|tbd|fixme|n/?a|[nx]+(?:[./][nx]+)?)%?")
_ZERO = lazy_pattern(r"0[0./]*%?")
_HASH = lazy_pattern(r"(?=.*\d)[0-9a-f]{7,}")
_WITH_UNIT = lazy_pattern(rf"{_NUMBER} ?[A-Za-zµ]{{1,3}}(?:/[a-z]{{1,3}})?")
_LINE_MARGIN = lazy_pattern(r"^[ \t>]+", re.MULTILINE)
_FENCED = lazy_pattern(r"\s*(`{3,}|~{3,})[^`\n]*\n(?P<code>.*?)^\1[`~]*\s*", re.DOTALL | re.MULTILINE)
_PREFORMATTED = lazy_pattern(r"\s*<pre><code>(?P<code>[^<]*)</code></pre>\s*")
_UNSCANNED = lazy_pattern(rf"(?is)<(?:!|\?|{'|'.join(RAW_TEXT_ELEMENTS)}).*")
_DIGEST = lazy_pattern("[0-9a-f]{12}")
_EVIDENCE_STEM = lazy_pattern(rf'href="([^"]*){re.escape(EVIDENCE_SUFFIX)}"')
_WRITTEN_BETWEEN = {("p", "br"), ("a", "code"), ("code", "code"), ("a", "a"), ("td", "td"), ("th", "th")}
"""The pairs of an opening tag and the next tag between which a figure or an index has text."""
_CUT_SHORT = " …"
_BUILT_IN = {text for key in ("evidence", *POST) for text in LABELS[key]}
"""The words of figures and indexes in every language, since a post's language can change."""


class Content(Enum):
    """What a stale marker holds, which decides how it is replaced."""

    GENERATED = auto()
    """Nothing to lose: it is replaced."""
    FIGURE = auto()
    """It is replaced, and shown beside the new text."""
    WORDS = auto()
    """The author's: it stays."""


class _Text(NamedTuple):
    """A text in a marker, and the card that it is about."""

    text: str
    card: str
    is_stray: bool
    """Whether it stands where evicard writes no text."""


class Authorship:
    def __init__(self, published: Published, verdict_words: Vocabulary) -> None:
        self._published = published
        self._verdict_words = verdict_words

    def of_value(self, old: str, new: str, card: str) -> Content:
        """`old` and `new` are the plain texts of a span or a code block."""
        old, new = _normal(old), _normal(new)
        if not old or old == new:
            return Content.GENERATED
        # A value is never replaced unseen: that the card once published it does not show that it did so here.
        if self._is_figure(old, new) or self._by_earlier_builds(old, card) is Content.GENERATED:
            return Content.FIGURE
        return Content.WORDS

    def is_news(self, old: str, new: str, card: str) -> bool:
        """Whether the words around a value that is replaced may have been written about the `old` one.

        They were not if that is a typed zero, which holds a place, or if it was typed over a value that stays.
        """
        old, new = _normal(old), _normal(new)
        if self._by_earlier_builds(old, card) is Content.GENERATED:
            return True
        last_build = next(iter(self._published(card)), ())
        return not _ZERO.fullmatch(old) and new not in map(_normal, last_build)

    def of_html(self, old: str, new: str, card: str) -> tuple[Content, str]:
        """What a figure or an index holds, with the text that tells."""
        current: dict[str, set[str]] = {}
        for text, about, _ in _texts(new, card):
            current.setdefault(about, set()).add(text)
        written_now = set(chain.from_iterable(current.values()))
        result = Content.GENERATED, ""
        for text, about, is_stray in _texts(old, card):
            if is_stray:
                held = Content.FIGURE if self._is_figure(text, "") else Content.WORDS
            elif text in written_now or text in _BUILT_IN:
                continue
            else:
                held = self._by_earlier_builds(text, about, current.get(about, ()))
            if held is Content.WORDS:
                return held, text
            if held is Content.FIGURE:
                result = held, text
        return result

    def differ_in_figures_only(self, old: str, new: str) -> bool:
        return self._parts(old) == self._parts(new)

    def _by_earlier_builds(self, text: str, card: str, current: Iterable[str] = ()) -> Content:
        # The same words, and not only some of them: a description has most words that a caption would use.
        parts = self._parts(text)
        is_figure = any(self._parts(other) == parts for other in current)
        for build in self._published(card):
            texts = set(map(_normal, build))
            if text in texts or _is_alt_text(text, texts):
                return Content.GENERATED
            if is_figure:
                break
        return Content.FIGURE if is_figure else Content.WORDS

    def _is_figure(self, old: str, new: str) -> bool:
        """Whether `new` keeps all that `old` says, but for its numbers and verdicts."""
        if _PLACEHOLDER.fullmatch(old) or folded(old) in self._verdict_words:
            return True
        if any(kind.fullmatch(old) and kind.fullmatch(new) for kind in (_HASH, _WITH_UNIT)):
            return True
        (old_words, old_numbers), (new_words, new_numbers) = self._parts(old), self._parts(new)
        return old_words <= new_words and old_numbers <= max(new_numbers, 1)

    def _parts(self, text: str) -> tuple[Counter[str], int]:
        """The words of a text, among which pictographs count, and how many numbers and verdicts it has."""
        words: Counter[str] = Counter()
        figures = 0
        for token in _TOKEN.finditer(text):
            if token["number"] or (token[0].isupper() and folded(token[0]) in self._verdict_words):
                figures += 1
            elif token["word"] or unicodedata.category(token[0]) == "So":
                words[token[0].casefold()] += 1
        return words, figures


def span_text(value: str, *, in_code: bool) -> str:
    """The text of a span's value. Markup stays in it, since a link or a comment there is the author's."""
    return value if in_code else unescape(_LINE_MARGIN.sub("", value))


def code_text(content: str) -> str:
    """The code in a code marker. If anything stands beside the block, all of the content."""
    content = _LINE_MARGIN.sub("", content.replace("\r\n", "\n").replace("\r", "\n"))
    if found := _PREFORMATTED.fullmatch(content):
        return unescape(found["code"])
    return found["code"] if (found := _FENCED.fullmatch(content)) else content


def _normal(text: str) -> str:
    """Indentation, quote marks and wrapping depend on where a marker stands, and are nobody's words."""
    return " ".join(_LINE_MARGIN.sub("", printable(text)).split())


def _is_alt_text(text: str, published: set[str]) -> bool:
    """Whether `text` is a published description as alt text has it: perhaps after the title, perhaps cut short."""
    forms = [text, *(text.removeprefix(f"{title}. ") for title in published if text.startswith(f"{title}. "))]
    if not text.endswith(_CUT_SHORT):
        return not published.isdisjoint(forms)
    return any(whole.startswith(form.removesuffix("…").rstrip()) for form in forms for whole in published)


def _texts(html: str, card: str) -> Iterator[_Text]:
    """All that a figure or an index says, but for its digests and its links to cards.

    A text is about the card whose evidence link comes next, which differs from `card` in a marker that was renamed.
    """
    html = _LINE_MARGIN.sub("", html)
    waiting = [(text, True) for text in _UNSCANNED.findall(html)]
    tokens = [None, *scan_html(html.encode()), None]
    stems = set(_EVIDENCE_STEM.findall(html))
    for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if isinstance(token, HtmlText):
            between = (before.name, after.name) if isinstance(before, Tag) and isinstance(after, Tag) else None
            is_in_place = between in _WRITTEN_BETWEEN and isinstance(before, Tag) and not before.is_closing
            waiting.append((unescape(token.source.decode()), not is_in_place))
            continue
        for name, value, *_ in token.attributes() if token else ():
            is_address = name in ("href", "src", "srcset")
            if is_address and value.endswith(EVIDENCE_SUFFIX):
                card = _card_of_evidence(value, card)
                yield from _about(card, waiting)
                waiting = []
            elif name in ("alt", "title", "aria-label") or (is_address and not _is_drawing(value, stems)):
                waiting.append((value, name != "alt"))
    yield from _about(card, waiting)


def _card_of_evidence(address: str, card: str) -> str:
    """The card of an evidence file or of its copy. `card` is the marker's card or batch, or that of the row before."""
    path = "/" + unquote(address).removesuffix(EVIDENCE_SUFFIX)
    if path.endswith(f"/{card}"):
        return card
    folder, _, leaf = path.rpartition("/")
    for batch in filter(None, (card, card.rpartition("/")[0])):
        if folder.endswith(f"/{batch}"):
            return f"{batch}/{leaf}"
    _, found, below = path.rpartition(f"/{CARDS}/")
    return below if found else leaf


def _is_drawing(address: str, stems: Collection[str]) -> bool:
    """Whether `address` is that of a card: in `cards/`, or beside one of the evidence files with these `stems`."""
    if not address.endswith(SVG_SUFFIX):
        return False
    names = (escape(name) for name, _ in possible_variants(address.removesuffix(SVG_SUFFIX)))
    return f"/{CARDS}/" in f"/{address}" or any(name in stems for name in names)


def _about(card: str, texts: list[tuple[str, bool]]) -> Iterator[_Text]:
    for source, is_stray in texts:
        text = _normal(source)
        is_reference = text == card.rpartition("/")[2] or _DIGEST.fullmatch(text)
        if text and (is_stray or not is_reference):
            yield _Text(text, card, is_stray)
