"""Fills a post's markers from the cards. It reads and writes no file, and deletes none of the author's words."""

from collections.abc import Callable, Container, Iterable, Mapping
from typing import NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from evicard.base.conflicts import Conflict, resolve
from evicard.base.findings import REBUILD, CheckFailed, Finding, Related
from evicard.base.outputs import evidence_path
from evicard.definitions.settings import Settings
from evicard.evidence.statement import Claim
from evicard.evidence.summary import Summary
from evicard.posts import figures, stale_messages
from evicard.posts.authorship import Authorship, Content, Published, code_text, span_text
from evicard.posts.catalog import Catalog
from evicard.posts.document import Document, Edit, apply_edits
from evicard.posts.inline import parse_emphasis
from evicard.posts.markers import CARD, CODE, EDITION, INDEX, LITERAL, VALUE, Marker, find_markers
from evicard.posts.merging import split_conflicts
from evicard.posts.quoter import Quoter
from evicard.posts.scanner import scan
from evicard.values.verdicts import vocabulary


class Filled(Struct):
    """A post with its markers filled, and what was found on the way."""

    content: bytes
    errors: list[Finding] = field(default_factory=list)
    """Markers that are malformed, name nothing or hold the author's words. They stay, and stop a build."""
    stale: list[Finding] = field(default_factory=list)
    """Markers whose content had to change."""
    replaced: list[Finding] = field(default_factory=list)
    """Notes, old beside new, on those of the stale markers that held a figure."""
    unbound: list[Finding] = field(default_factory=list)
    figures: list[tuple[str, int]] = field(default_factory=list)
    """The card and the line of each figure."""


class _Expected(NamedTuple):
    """What a marker should hold, and what to say if it does not."""

    content: str
    describe_staleness: Callable[[], str]
    """Called only for a stale marker, because quoting a post takes a privacy scan."""
    held: Callable[[], tuple[Content, str]]
    """What the marker holds now, with the text that tells. It is empty where that may not be quoted."""
    related: Iterable[Related] = ()


def fill(
    path: str,
    content: bytes,
    cards: Mapping[str, Summary],
    settings: Settings,
    *,
    unbound: bool,
    only: Container[str] | None = None,
    published: Published = lambda card: (),
) -> Filled:
    """Fills the post named `path`, and searches it for unbound numbers if `unbound` is set.

    With `only`, the markers of all other cards and batches are neither filled nor judged. `published` gives
    what earlier builds wrote, which may be replaced whatever its words.
    """
    if error := _encoding_error(path, content):
        return Filled(content, [error])
    catalog, quoter, verdict_words = Catalog(cards), Quoter(settings.privacy), vocabulary(settings.verdicts)
    authorship = Authorship(published, verdict_words)

    def fill_markers(content: bytes, unbound: bool = False) -> Filled:
        document = scan(content, path)
        markers, errors = find_markers(document, path)
        filler = _Filler(path, document, catalog, quoter, authorship, settings.base_url)
        filled = filler.fill([marker for marker in markers if _is_selected(marker, only)])
        filled.errors = sorted([*errors, *filled.errors], key=lambda finding: finding.line or 0)
        if unbound:
            # Imported here, because its many patterns are slow to compile and `build` does not need them.
            from evicard.posts.unbound import UnboundSearch

            filled.unbound = UnboundSearch(path, document, catalog, quoter, verdict_words).outside(markers)
        return filled

    generated, left = split_conflicts(content, lambda side: fill_markers(side).content)
    if left:
        fix = "settle it by hand; a conflict that is only about the markers' figures is settled by `evicard build`"
        return Filled(content, _at_conflicts(path, content, left, "conflict", fix))
    filled = fill_markers(resolve(content, generated), unbound)
    if not generated:
        return filled
    if filled.content == content:  # The markers are part of a value, as in the output of a merge.
        return fill_markers(content, unbound)
    filled.stale += _at_conflicts(path, content, generated, "stale", REBUILD)
    said = {note.message for note in filled.replaced}
    theirs = fill_markers(resolve(content, generated, set(generated)))
    filled.replaced += [note for note in theirs.replaced if note.message not in said]
    return filled


def _at_conflicts(path: str, content: bytes, conflicts: list[Conflict], rule: str, fix: str) -> list[Finding]:
    lines = (content.count(b"\n", 0, conflict.start) + 1 for conflict in conflicts)
    return [Finding(rule, "the post holds merge-conflict markers", path, line, fix) for line in lines]


def _encoding_error(path: str, content: bytes) -> Finding | None:
    try:
        content.decode()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        return Finding("unreadable", "the post is not UTF-8", path, line, "save it as UTF-8")
    return None


def _is_selected(marker: Marker, only: Container[str] | None) -> bool:
    if marker.kind in (LITERAL, EDITION):
        return False
    if only is None:
        return True
    card_or_batch = marker.name if marker.kind in (CARD, INDEX) else marker.name.rpartition(".")[0]
    return card_or_batch in only


class _Filler:
    def __init__(
        self,
        path: str,
        document: Document,
        catalog: Catalog,
        quoter: Quoter,
        authorship: Authorship,
        base_url: str | None,
    ) -> None:
        self.authorship = authorship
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
            if expected.content == old:
                continue
            held, typed = expected.held()
            if held is Content.WORDS:
                message, fix = stale_messages.of_typed_words(marker, typed, self.quoter)
                filled.errors.append(Finding("marker", message, self.path, line, fix))
                continue
            stale = Finding("stale", expected.describe_staleness(), self.path, line, REBUILD, tuple(expected.related))
            filled.stale.append(stale)
            if held is Content.FIGURE:
                filled.replaced.append(replace(stale, rule="change", fix=None, related=(), level="note"))
            edits.append(Edit(start, end, expected.content.encode()))
        filled.content = apply_edits(self.document.content, edits)
        return filled

    def _value(self, marker: Marker, old: str) -> _Expected:
        claim = self.catalog.value(marker.name)
        emphasis = parse_emphasis(old)
        return _Expected(
            emphasis.with_value(claim.text),
            lambda: stale_messages.of_value(marker, claim, self.quoter),
            lambda: self._held_value(marker, span_text(emphasis.value, in_code=emphasis.is_code_span), claim),
            _sources(claim),
        )

    def _figure(self, marker: Marker, old: str) -> _Expected:
        card = self.catalog.card_with_picture(marker.name)
        new = self._join_lines(marker, figures.figure(card, self.links))
        return _Expected(
            new,
            lambda: stale_messages.of_figure(marker, card, old, new, self.quoter),
            lambda: self.authorship.of_html(old, new, card.name),
            [Related(evidence_path(card.name))],
        )

    def _code(self, marker: Marker, old: str) -> _Expected:
        claim = self.catalog.value(marker.name)
        on_one_line = marker.opening.indent is None
        lines = figures.preformatted(claim.text) if on_one_line else figures.fenced(claim.text, old)
        new = self._join_lines(marker, lines)
        return _Expected(
            new,
            lambda: stale_messages.of_code(marker, claim, old, new, self.quoter),
            lambda: self._held_value(marker, code_text(old), claim),
            _sources(claim),
        )

    def _index(self, marker: Marker, old: str) -> _Expected:
        new = self._join_lines(marker, figures.index(self.catalog.batch(marker.name), self.links))
        return _Expected(
            new,
            lambda: stale_messages.of_lines(marker, old, new, self.quoter),
            lambda: self.authorship.of_html(old, new, marker.name),
        )

    def _held_value(self, marker: Marker, text: str, claim: Claim) -> tuple[Content, str]:
        held = self.authorship.of_value(text, claim.text, marker.name.rpartition(".")[0])
        return held, "" if stale_messages.is_withheld(claim, self.quoter) else text

    def _join_lines(self, marker: Marker, lines: list[str]) -> str:
        return figures.join_lines(lines, marker.opening.indent, self.document.newline(marker.opening.start))


def _sources(claim: Claim) -> Iterable[Related]:
    return (Related(source.receipt, source.pointer or None) for source in claim.sources[:5])
