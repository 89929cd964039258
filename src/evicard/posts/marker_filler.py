"""Fills a post's markers from the cards. A marker that holds its author's words is left as it is."""

from collections.abc import Callable, Container, Iterable
from functools import partial
from typing import NamedTuple

from evicard.base.findings import REBUILD, CheckFailed, Finding, Related
from evicard.base.outputs import evidence_path
from evicard.base.patterns import lazy_pattern
from evicard.evidence.statement import Claim
from evicard.posts import figures, stale_messages
from evicard.posts.authorship import Authorship, Content, code_text, span_text
from evicard.posts.catalog import Catalog
from evicard.posts.document import Document, Edit
from evicard.posts.formats import Format
from evicard.posts.inline import parse_emphasis
from evicard.posts.markers import CARD, CODE, EDITION, EVIDENCE, INDEX, LITERAL, MARKDOWN, VALUE, Marker
from evicard.posts.quoter import Quoter
from evicard.posts.shown import Shown, sources_of

_TEMPLATE_TAG = lazy_pattern(r"\{[{%]")


class _Expected(NamedTuple):
    """What a marker should hold, and what to say if it does not."""

    content: str
    describe_staleness: Callable[[], str]
    """Called only for a stale marker, because quoting a post takes a privacy scan."""
    held: Callable[[], tuple[Content, str]]
    """What the marker holds now, with the text that tells. It is empty where that may not be quoted."""
    related: Iterable[Related] = ()
    shown: Shown | None = None


def _is_selected(marker: Marker, only: Container[str] | None) -> bool:
    if marker.kind in (LITERAL, EDITION):
        return False
    if only is None:
        return True
    card_or_batch = marker.name if marker.kind in (CARD, INDEX, EVIDENCE) else marker.name.rpartition(".")[0]
    return card_or_batch in only


class MarkerFiller:
    """`fill` adds to its lists."""

    def __init__(
        self,
        path: str,
        document: Document,
        catalog: Catalog,
        quoter: Quoter,
        authorship: Authorship,
        links: figures.CardLinks,
    ) -> None:
        self.authorship = authorship
        self.path = path
        self.document = document
        self.catalog = catalog
        self.quoter = quoter
        self.links = links
        self.edits: list[Edit] = []
        self.errors: list[Finding] = []
        self.stale: list[Finding] = []
        self.replaced: list[Finding] = []
        """Those of the stale markers that held a figure."""
        self.figures: list[tuple[str, int]] = []
        self.shown: list[Shown] = []
        self.cited: list[tuple[int, str]] = []
        """The offset of each marker, with each card that it shows."""

    def fill(self, markers: list[Marker], only: Container[str] | None, cards_of_phrases: list[str]) -> None:
        by_kind = {VALUE: self._value, CARD: self._figure, CODE: self._code, INDEX: self._index}
        for marker in markers:
            if marker.kind == EVIDENCE and not marker.name:
                self._fill_links_of_phrases(marker, only, cards_of_phrases)
            elif _is_selected(marker, only):
                self._fill(marker, by_kind.get(marker.kind, self._evidence))

    def _fill_links_of_phrases(self, marker: Marker, only: Container[str] | None, names: list[str]) -> None:
        if only is None:
            self._fill(marker, partial(self._evidence, names=names))
            return
        # Only a whole build knows all the cards that have phrases here, so the links to the others stay.
        names = [name for name in names if name in only]
        old = new = marker.text_in(self.document)
        for name in names:
            new = self.links.with_evidence_link(new, self.catalog.card(name))
        if new != old:
            self._fill(marker, lambda marker, old: self._links(marker, old, new, names[0]))

    def _fill(self, marker: Marker, expect: Callable[[Marker, str], _Expected]) -> None:
        line, old = self.document.line(marker.opening.start), marker.text_in(self.document)
        try:
            expected = expect(marker, old)
        except CheckFailed as error:
            self.errors += error.at(self.path, line).findings
            return
        if marker.kind == CARD:
            self.figures.append((marker.name, line))
        if expected.content != old:
            held, typed = expected.held()
            if held is Content.WORDS:
                message, fix = stale_messages.of_typed_words(marker, typed, self.quoter)
                self.errors.append(Finding("marker", message, self.path, line, fix))
                return
            stale = Finding("stale", expected.describe_staleness(), self.path, line, REBUILD, tuple(expected.related))
            self.stale.append(stale)
            if held is Content.FIGURE:
                self.replaced.append(stale)
            self.edits.append(Edit(marker.opening.end, marker.closing.start, expected.content.encode()))
        if shown := expected.shown:
            if shown.old and shown.is_changed:
                shown = shown._replace(is_news=self.authorship.is_news(shown.old, shown.claim.text, shown.card))
            self.shown.append(shown)

    def _cite(self, marker: Marker, cards: Iterable[str]) -> None:
        self.cited += [(marker.opening.start, card) for card in cards]

    def _value(self, marker: Marker, old: str) -> _Expected:
        claim = self.catalog.value(marker.name)
        self._cite(marker, [card := marker.name.rpartition(".")[0]])
        emphasis = parse_emphasis(old)
        text = span_text(emphasis.value, in_code=emphasis.is_code_span)
        return _Expected(
            emphasis.with_value(claim.text),
            lambda: stale_messages.of_value(marker, claim, self.quoter),
            lambda: self._held_value(marker, text, claim),
            sources_of(claim),
            Shown(marker.opening.start, marker.closing.end, text, claim, card),
        )

    def _figure(self, marker: Marker, old: str) -> _Expected:
        card = self.catalog.card_with_picture(marker.name)
        self._cite(marker, [card.name])
        new = self._join_lines(marker, figures.figure(card, self.links))
        return _Expected(
            new,
            lambda: stale_messages.of_figure(marker, card, old, new, self.quoter),
            lambda: self.authorship.of_html(old, new, card.name),
            [Related(evidence_path(card.name))],
        )

    def _code(self, marker: Marker, old: str) -> _Expected:
        claim = self.catalog.value(marker.name)
        self._cite(marker, [marker.name.rpartition(".")[0]])
        on_one_line = marker.opening.indent is None or self.document.format is Format.HTML
        # Jekyll and Hugo run their templates even in a fenced block, where nothing can be escaped.
        if on_one_line or _TEMPLATE_TAG.search(claim.text):
            lines = figures.preformatted(claim.text)
        else:
            lines = figures.fenced(claim.text, old)
            self._ask_for_markdown(marker, is_stale=self._join_lines(marker, lines) != old)
        new = self._join_lines(marker, lines)
        return _Expected(
            new,
            lambda: stale_messages.of_code(marker, claim, old, new, self.quoter),
            lambda: self._held_value(marker, code_text(old), claim),
            sources_of(claim),
        )

    def _ask_for_markdown(self, marker: Marker, *, is_stale: bool) -> None:
        """Without this attribute, kramdown takes a fenced block in a `div` for HTML, and so its value too."""
        if marker.asks_for_markdown:
            return
        self.edits.append(Edit(marker.attribute.end, marker.attribute.end, f' {MARKDOWN}="1"'.encode()))
        if not is_stale:
            message = f'the code block of {marker.name} lacks {MARKDOWN}="1", which Jekyll needs'
            self.stale.append(Finding("stale", message, self.path, self.document.line(marker.opening.start), REBUILD))

    def _index(self, marker: Marker, old: str) -> _Expected:
        cards = self.catalog.batch(marker.name)
        self._cite(marker, (card.name for card in cards))
        new = self._join_lines(marker, figures.index(cards, self.links))
        return _Expected(
            new,
            lambda: stale_messages.of_lines(marker, old, new, self.quoter),
            lambda: self.authorship.of_html(old, new, marker.name),
        )

    def _evidence(self, marker: Marker, old: str, names: list[str] | None = None) -> _Expected:
        """`names` are the cards of the post's phrases, for a marker that names none."""
        if names == []:
            fix = f'give the post a [[phrase]], or name a card: {EVIDENCE}="NAME"'
            raise CheckFailed("marker", "the post has no phrase whose evidence this could link to", fix=fix)
        names = names or [marker.name]
        self._cite(marker, names)
        new = ", ".join(sorted(self.links.evidence_link(self.catalog.card(name)) for name in names))
        return self._links(marker, old, new, names[0])

    def _links(self, marker: Marker, old: str, new: str, card: str) -> _Expected:
        return _Expected(
            new,
            lambda: stale_messages.of_lines(marker, old, new, self.quoter),
            lambda: self.authorship.of_html(old.replace("</a>, <a ", "</a><a "), new, card),
            [Related(evidence_path(card))],
        )

    def _held_value(self, marker: Marker, text: str, claim: Claim) -> tuple[Content, str]:
        held = self.authorship.of_value(text, claim.text, marker.name.rpartition(".")[0])
        return held, "" if stale_messages.is_withheld(claim, self.quoter) else text

    def _join_lines(self, marker: Marker, lines: list[str]) -> str:
        return figures.join_lines(lines, marker.opening.indent, self.document.newline(marker.opening.start))
