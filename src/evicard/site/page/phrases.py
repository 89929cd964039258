"""Makes the holes of a post's phrases selectable on the page, although the post has no markup for them.

Each figure is put between two noncharacters, which pass through Markdown as text, in code too. They become a `span`
once the post is rendered.
"""

import re
from collections.abc import Iterator, Sequence

from lxml.html import Element, HtmlElement

from evicard.evidence.phrases import Phrase
from evicard.evidence.statement import Claim
from evicard.posts.bound import Bindings
from evicard.posts.document import Edit, apply_edits
from evicard.posts.escaping import is_shown_as_text
from evicard.posts.markers import find_markers
from evicard.posts.scanner import scan
from evicard.values.verdicts import BUILT_IN

_START, _AFTER_NUMBER, _END = "\ufdd0", "\ufdd1", "\ufdd2"
_FIGURE = re.compile(f"{_START}([0-9]{{1,9}}){_AFTER_NUMBER}([^{_START}{_END}]*){_END}")
_LEFT_OVER = re.compile(f"{_START}[0-9]*{_AFTER_NUMBER}|{_END}")


class Holes:
    """The holes of a filled post that show their present values."""

    def __init__(self, path: str, content: bytes, phrases: Sequence[Phrase], literals: Sequence[str]) -> None:
        self.content = content
        """The post, for rendering."""
        self._values: list[tuple[str, Claim]] = []
        if not phrases:
            return
        document = scan(content, path)
        bindings = Bindings(document, find_markers(document, path)[0], phrases, literals, BUILT_IN)
        found = {
            figure.start: (figure, phrase.card, claim)
            for phrase, places in bindings.phrases
            for place in places
            for figure, claim in zip(place.figures, phrase.values, strict=True)
            if figure.known == claim.text and figure.written and is_shown_as_text(document, figure.start)
        }
        edits: list[Edit] = []
        for _, (figure, card, claim) in sorted(found.items()):
            if not edits or edits[-1].end <= figure.start:
                marked = f"{_START}{len(self._values)}{_AFTER_NUMBER}{figure.written}{_END}"
                edits.append(Edit(figure.start, figure.end, marked.encode()))
                self._values.append((card, claim))
        self.content = apply_edits(content, edits)

    def spans(self, body: HtmlElement) -> list[tuple[HtmlElement, str, Claim]]:
        """Gives each figure in the rendered `body` its `span`, and returns those with their cards and claims."""
        if not self._values:
            return []
        spans = []
        for element in list(body.iter()):
            for name, value in element.items():
                element.set(name, _LEFT_OVER.sub("", value))
            element.text, inside = self._split(element.text or "")
            element.tail, after = self._split(element.tail or "")
            element[:0] = [span for span, _, _ in inside]
            if after and (parent := element.getparent()) is not None:
                at = parent.index(element) + 1
                parent[at:at] = [span for span, _, _ in after]
            spans += inside + after
        return spans

    def _split(self, text: str) -> tuple[str, list[tuple[HtmlElement, str, Claim]]]:
        """The text before the first figure, and a span for each figure, with the text after it as its tail."""
        first, *rest = _FIGURE.split(text)
        return _LEFT_OVER.sub("", first), list(self._spans(rest))

    def _spans(self, parts: list[str]) -> Iterator[tuple[HtmlElement, str, Claim]]:
        for number, figure, tail in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            span = Element("span")
            span.text, span.tail = figure, _LEFT_OVER.sub("", tail)
            yield span, *self._values[int(number) % len(self._values)]
