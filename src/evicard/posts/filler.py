"""Fills a post's markers from the cards. It reads and writes no file, and changes no byte outside a marker."""

from collections.abc import Callable, Container, Iterable, Mapping
from typing import NamedTuple

from msgspec import Struct, field

from evicard.base.findings import REBUILD, CheckFailed, Finding, Related
from evicard.base.outputs import evidence_path
from evicard.definitions.settings import Settings
from evicard.evidence.statement import Claim
from evicard.evidence.summary import Summary
from evicard.posts import figures, stale_messages
from evicard.posts.catalog import Catalog
from evicard.posts.document import Document, Edit, apply_edits
from evicard.posts.inline import parse_emphasis
from evicard.posts.markers import CARD, CODE, INDEX, LITERAL, VALUE, Marker, find_markers
from evicard.posts.quoter import Quoter
from evicard.posts.scanner import scan
from evicard.values.verdicts import vocabulary


class Filled(Struct):
    """A post with its markers filled, and what was found on the way."""

    content: bytes
    errors: list[Finding] = field(default_factory=list)
    """Markers that are malformed or name nothing. They are left as they are, and stop a build."""
    stale: list[Finding] = field(default_factory=list)
    """Markers whose content had to change."""
    unbound: list[Finding] = field(default_factory=list)
    figures: list[tuple[str, int]] = field(default_factory=list)
    """The card and the line of each figure."""


class _Expected(NamedTuple):
    """What a marker should hold, and what to say if it does not."""

    content: str
    describe_staleness: Callable[[], str]
    """Called only for a stale marker, because quoting a post takes a privacy scan."""
    related: Iterable[Related] = ()


def fill(
    path: str,
    content: bytes,
    cards: Mapping[str, Summary],
    settings: Settings,
    *,
    unbound: bool,
    only: Container[str] | None = None,
) -> Filled:
    """Fills the post named `path`, and searches it for unbound numbers if `unbound` is set.

    With `only`, the markers of all other cards and batches are neither filled nor judged.
    """
    if error := _encoding_error(path, content):
        return Filled(content, [error])
    document = scan(content)
    markers, errors = find_markers(document, path)
    catalog = Catalog(cards)
    quoter = Quoter(settings.privacy)
    filler = _Filler(path, document, catalog, quoter, settings.base_url)
    filled = filler.fill([marker for marker in markers if marker.kind != LITERAL and _is_selected(marker, only)])
    filled.errors = sorted([*errors, *filled.errors], key=lambda finding: finding.line or 0)
    if unbound:
        # Imported here, because its many patterns are slow to compile and `build` does not need them.
        from evicard.posts.unbound import UnboundSearch

        search = UnboundSearch(path, document, catalog, quoter, vocabulary(settings.verdicts))
        filled.unbound = search.outside(markers)
    return filled


def _encoding_error(path: str, content: bytes) -> Finding | None:
    try:
        content.decode()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        return Finding("unreadable", "the post is not UTF-8", path, line, "save it as UTF-8")
    return None


def _is_selected(marker: Marker, only: Container[str] | None) -> bool:
    if only is None:
        return True
    card_or_batch = marker.name if marker.kind in (CARD, INDEX) else marker.name.rpartition(".")[0]
    return card_or_batch in only


class _Filler:
    def __init__(self, path: str, document: Document, catalog: Catalog, quoter: Quoter, base_url: str | None) -> None:
        self.path = path
        self.document = document
        self.catalog = catalog
        self.quoter = quoter
        self.links = figures.CardLinks(path, base_url)

    def fill(self, markers: list[Marker]) -> Filled:
        by_kind = {VALUE: self._value, CARD: self._figure, CODE: self._code, INDEX: self._index}
        filled = Filled(self.document.content)
        edits = []
        for marker in markers:
            start, end = marker.opening.end, marker.closing.start
            line = self.document.line(marker.opening.start)
            old = self.document.content[start:end].decode()
            try:
                expected = by_kind[marker.kind](marker, old)
            except CheckFailed as error:
                filled.errors += error.at(self.path, line).findings
                continue
            if marker.kind == CARD:
                filled.figures.append((marker.name, line))
            if expected.content != old:
                message = expected.describe_staleness()
                filled.stale.append(Finding("stale", message, self.path, line, REBUILD, tuple(expected.related)))
                edits.append(Edit(start, end, expected.content.encode()))
        filled.content = apply_edits(self.document.content, edits)
        return filled

    def _value(self, marker: Marker, old: str) -> _Expected:
        claim = self.catalog.value(marker.name)
        new = parse_emphasis(old).with_value(claim.text)
        return _Expected(new, lambda: stale_messages.of_value(marker, claim, self.quoter), _sources(claim))

    def _figure(self, marker: Marker, old: str) -> _Expected:
        card = self.catalog.card_with_picture(marker.name)
        new = self._join_lines(marker, figures.figure(card, self.links))
        evidence = Related(evidence_path(card.name))
        return _Expected(new, lambda: stale_messages.of_figure(marker, card, old, new, self.quoter), [evidence])

    def _code(self, marker: Marker, old: str) -> _Expected:
        claim = self.catalog.value(marker.name)
        on_one_line = marker.opening.indent is None
        lines = figures.preformatted(claim.text) if on_one_line else figures.fenced(claim.text, old)
        new = self._join_lines(marker, lines)
        return _Expected(new, lambda: stale_messages.of_code(marker, claim, old, new, self.quoter), _sources(claim))

    def _index(self, marker: Marker, old: str) -> _Expected:
        new = self._join_lines(marker, figures.index(self.catalog.batch(marker.name), self.links))
        return _Expected(new, lambda: stale_messages.of_lines(marker, old, new, self.quoter))

    def _join_lines(self, marker: Marker, lines: list[str]) -> str:
        return figures.join_lines(lines, marker.opening.indent, self.document.newline(marker.opening.start))


def _sources(claim: Claim) -> Iterable[Related]:
    return (Related(source.receipt, source.pointer or None) for source in claim.sources[:5])
