"""Fills a post's markers from the cards. It reads and writes no file, and changes no byte outside a marker."""

from collections.abc import Callable, Container, Iterable, Mapping
from typing import NamedTuple

from msgspec import Struct, field

from evicard.base.findings import REBUILD, CheckFailed, Finding, Related
from evicard.base.outputs import EVIDENCE_SUFFIX
from evicard.definitions.settings import Settings
from evicard.evidence.statement import Claim
from evicard.evidence.summary import Summary
from evicard.posts import figures, stale_messages
from evicard.posts.catalog import Catalog
from evicard.posts.document import Document
from evicard.posts.inline import undress
from evicard.posts.markers import CARD, CODE, INDEX, LITERAL, VALUE, Marker, find_markers
from evicard.posts.quoter import Quoter
from evicard.posts.scanner import read
from evicard.values.verdicts import vocabulary


class Filled(Struct):
    content: bytes
    errors: list[Finding] = field(default_factory=list)
    """Markers that are ill-formed or name nothing. They are left as they are, and stop a build."""
    stale: list[Finding] = field(default_factory=list)
    """Markers whose content was not what it now is."""
    unbound: list[Finding] = field(default_factory=list)
    figures: list[tuple[str, int]] = field(default_factory=list)
    """The card and the line of each figure."""


class _Due(NamedTuple):
    """What a marker should hold, and what to say if it does not."""

    content: str
    complaint: Callable[[], str]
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
    """Fill the post named `path`. With `only`, markers of other cards and batches are neither filled nor judged."""
    if refusal := _not_utf8(path, content):
        return Filled(content, [refusal])
    document = read(content)
    markers, errors = find_markers(document, path)
    filler = _Filler(path, document, Catalog(cards), settings, Filled(content, errors))
    edits = [filler.edit(marker) for marker in markers if marker.kind != LITERAL and _chosen(marker, only)]
    filled = filler.filled
    filled.content = spliced(content, filter(None, edits))
    filled.errors.sort(key=lambda finding: finding.line or 0)
    if unbound:
        from evicard.posts.unbound import UnboundSearch

        filled.unbound = UnboundSearch(
            path, document, filler.catalog, filler.quoter, vocabulary(settings.verdicts)
        ).outside(markers)
    return filled


def spliced(content: bytes, edits: Iterable[tuple[int, int, bytes]]) -> bytes:
    """`content` with each range replaced. The ranges are in order and apart."""
    parts, done = [], 0
    for start, end, new in edits:
        parts += [content[done:start], new]
        done = end
    return b"".join([*parts, content[done:]])


def _not_utf8(path: str, content: bytes) -> Finding | None:
    try:
        content.decode()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        return Finding("unreadable", "the post is not UTF-8", path, line, "save it as UTF-8")
    return None


def _chosen(marker: Marker, only: Container[str] | None) -> bool:
    return only is None or (marker.name if marker.kind in (CARD, INDEX) else marker.name.rpartition(".")[0]) in only


class _Filler:
    def __init__(self, path: str, document: Document, catalog: Catalog, settings: Settings, filled: Filled) -> None:
        self.path, self.document, self.catalog, self.filled = path, document, catalog, filled
        self.links = figures.Links(path, settings.base_url)
        self.quoter = Quoter(settings.privacy)
        self._kinds = {VALUE: self._value, CARD: self._figure, CODE: self._code, INDEX: self._index}

    def edit(self, marker: Marker) -> tuple[int, int, bytes] | None:
        start, end = marker.opening.end, marker.closing.start
        old = self.document.content[start:end].decode()
        try:
            due = self._kinds[marker.kind](marker, old)
        except CheckFailed as error:
            self.filled.errors += error.at(self.path, self._line(marker)).findings
            return None
        if due.content == old:
            return None
        self.filled.stale.append(
            Finding("stale", due.complaint(), self.path, self._line(marker), REBUILD, (*due.related,))
        )
        return start, end, due.content.encode()

    def _value(self, marker: Marker, old: str) -> _Due:
        claim = self.catalog.value(marker.name)
        new = undress(old).holding(claim.text)
        return _Due(new, lambda: stale_messages.of_value(marker, claim, self.quoter), _sources(claim))

    def _figure(self, marker: Marker, old: str) -> _Due:
        card = self.catalog.drawn(marker.name)
        self.filled.figures.append((card.name, self._line(marker)))
        new = self._laid_out(marker, figures.figure(card, self.links))
        evidence = Related(f"cards/{card.name}{EVIDENCE_SUFFIX}")
        return _Due(new, lambda: stale_messages.of_figure(marker, card, old, new, self.quoter), [evidence])

    def _code(self, marker: Marker, old: str) -> _Due:
        claim = self.catalog.value(marker.name)
        inline = marker.opening.indent is None
        new = self._laid_out(marker, figures.preformatted(claim.text) if inline else figures.fenced(claim.text, old))
        return _Due(new, lambda: stale_messages.of_code(marker, claim, old, new, self.quoter), _sources(claim))

    def _index(self, marker: Marker, old: str) -> _Due:
        new = self._laid_out(marker, figures.index(self.catalog.batch(marker.name), self.links))
        return _Due(new, lambda: stale_messages.of_lines(marker, old, new, self.quoter))

    def _laid_out(self, marker: Marker, lines: list[str]) -> str:
        return figures.laid_out(lines, marker.opening.indent, self.document.newline(marker.opening.start))

    def _line(self, marker: Marker) -> int:
        return self.document.line(marker.opening.start)


def _sources(claim: Claim) -> Iterable[Related]:
    return (Related(source.receipt, source.pointer or None) for source in claim.sources[:5])
