"""Fills a post's markers and phrases. It reads and writes no file, and deletes none of the author's words."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence

from msgspec import Struct, field
from msgspec.structs import replace

from evicard.base.conflicts import Conflict, resolve
from evicard.base.findings import REBUILD, Finding
from evicard.base.outputs import EVIDENCE_SUFFIX, cards_with_file
from evicard.definitions.settings import Settings
from evicard.evidence.languages import language_of_post
from evicard.evidence.phrases import Phrase
from evicard.evidence.statement import Claim
from evicard.evidence.summary import Summary
from evicard.posts.addresses import addresses
from evicard.posts.authorship import Authorship, Published
from evicard.posts.bound import Bindings, Stretch, filled_ranges
from evicard.posts.catalog import Catalog
from evicard.posts.document import Document, Ranges, apply_edits
from evicard.posts.figures import CardLinks
from evicard.posts.marker_filler import MarkerFiller
from evicard.posts.markers import Marker, find_markers
from evicard.posts.merging import split_conflicts
from evicard.posts.phrases import PhraseFiller
from evicard.posts.placement import Placement, placement_of
from evicard.posts.plain_figures import PlainFigures
from evicard.posts.quoter import Quoter
from evicard.posts.rereading import CitedCard, LastBuilt, Rereading
from evicard.posts.scanner import scan
from evicard.posts.shown import Shown, particle_edits, sources_of, unit_joined_to_gap
from evicard.posts.stored_files import StoredFiles
from evicard.values.verdicts import vocabulary


class Filled(Struct):
    """A post with its markers and phrases filled, and what was found on the way."""

    content: bytes
    errors: list[Finding] = field(default_factory=list)
    """Phrases that do not fit, and markers that are malformed or hold the author's words. They stop a build."""
    stale: list[Finding] = field(default_factory=list)
    """Markers and holes whose content had to change."""
    stale_holes: list[tuple[str, Claim]] = field(default_factory=list)
    """The card and the claim of each phrase's hole among them."""
    replaced: list[Finding] = field(default_factory=list)
    """Notes, old beside new, on the stale markers and holes that held a figure."""
    unbound: list[Finding] = field(default_factory=list)
    figures: list[tuple[str, int]] = field(default_factory=list)
    """The card and the line of each figure."""
    reread: list[Finding] = field(default_factory=list)
    """Where a new value may make the author's words false."""
    phrases: list[Phrase] = field(default_factory=list)
    bound: list[Stretch] = field(default_factory=list)
    """What is bound or literal, in the post as it was given."""
    cited: dict[str, int] = field(default_factory=dict)
    """The line at which the post first cites each card: by a marker, a phrase, a picture or a link."""
    reads: list[tuple[int, Claim]] = field(default_factory=list)
    """The line and the claim of each value that a marker or a phrase shows."""


def fill(
    path: str,
    content: bytes,
    cards: Mapping[str, Summary],
    settings: Settings,
    *,
    unbound: bool,
    only: Container[str] | None = None,
    published: Published = lambda card: (),
    phrases: Sequence[Phrase] = (),
    literals: Sequence[str] = (),
    last_built: LastBuilt = lambda card: (),
    files: StoredFiles | None = None,
) -> Filled:
    """Fills the post named `path`, and searches it for unbound numbers if `unbound` is set.

    With `only`, the markers of all other cards and batches are neither filled nor judged. `published` gives
    what earlier builds wrote, which may be replaced whatever its words. `phrases` and `literals` are the post's own.
    `files` tell a card's file from the author's own picture. Without them, no address leads to a file.
    """
    if error := _encoding_error(path, content):
        return Filled(content, [error])
    catalog, quoter, verdict_words = Catalog(cards), Quoter(settings.privacy), vocabulary(settings.verdicts)
    authorship = Authorship(published, verdict_words)
    links = CardLinks(placement_of(settings, path), language_of_post(settings, path))

    def bind(document: Document, markers: list[Marker]) -> tuple[Bindings, PlainFigures]:
        plain = PlainFigures(document, filled_ranges(markers), cards, links, files or StoredFiles(None), authorship)
        return Bindings(document, markers, phrases, literals, verdict_words, plain.written()), plain

    def bindings_in(content: bytes) -> Bindings:
        document = scan(content, path)
        return bind(document, find_markers(document, path)[0])[0]

    def fill_markers(content: bytes, unbound: bool = False) -> Filled:
        document = scan(content, path)
        markers, errors = find_markers(document, path)
        bindings, plain = bind(document, markers)
        plain.fill(only, catalog, quoter)
        by_marker = MarkerFiller(path, document, catalog, quoter, authorship, links)
        by_marker.fill(markers, only, sorted({phrase.card for phrase in phrases}))
        by_phrase = PhraseFiller(path, document, bindings, quoter)
        shown = by_marker.shown + by_phrase.shown
        edits = by_marker.edits + by_phrase.edits + [edit for one in shown for edit in particle_edits(document, one)]
        edits += plain.edits
        gaps = _joined_gaps(path, document, shown, quoter)
        filled = Filled(
            apply_edits(content, edits),
            errors=_by_line([*errors, *by_marker.errors, *by_phrase.errors, *plain.errors, *gaps]),
            stale=_by_line(by_marker.stale + by_phrase.stale + plain.stale),
            stale_holes=by_phrase.stale_holes,
            replaced=[_as_note(stale) for stale in _by_line(by_marker.replaced + by_phrase.stale + plain.replaced)],
            figures=by_marker.figures,
            phrases=list(phrases),
            bound=bindings.stretches(),
        )
        if edits and phrases and not filled.errors:
            filled.errors = by_phrase.unsettled(bindings_in(filled.content))
        cited = _first_citations(links.placement, document, cards, by_marker.cited + plain.cited, bindings)
        filled.cited = {name: document.line(offset) for name, offset in cited.items()}
        filled.reads = [(document.line(one.start), one.claim) for one in shown]
        covered = [stretch[:2] for stretch in filled.bound]
        rereading = Rereading(path, document, Ranges(covered), quoter, verdict_words)
        filled.reread = rereading.findings(
            shown, [CitedCard(cards[name], at) for name, at in cited.items()], last_built
        )
        unmet = [place.start for phrase, places in bindings.phrases if phrase.unmet for place in places]
        if unmet or rereading.turned:
            from evicard.posts.unguarded import unguarded_claims

            turned = rereading.turned
            filled.reread += unguarded_claims(path, document, filled.bound, quoter, verdict_words, unmet, turned)
        if unbound:
            # Imported here, because its many patterns are slow to compile and `build` does not need them.
            from evicard.posts.unbound import UnboundSearch

            filled.unbound = UnboundSearch(path, document, catalog, quoter, verdict_words).outside(markers, covered)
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
    said = {finding.message for finding in filled.reread}
    filled.reread += [finding for finding in theirs.reread if finding.message not in said]
    return filled


def written_outside_markers(
    path: str, document: Document, settings: Settings, files: StoredFiles
) -> list[tuple[int, int]]:
    """The ranges of a post that earlier builds wrote for its plain figures. No card need be built to tell."""
    links = CardLinks(placement_of(settings, path), language_of_post(settings, path))
    in_markers = filled_ranges(find_markers(document, path)[0])
    authorship = Authorship(lambda card: (), vocabulary(settings.verdicts))
    return list(PlainFigures(document, in_markers, {}, links, files, authorship).written())


def _joined_gaps(path: str, document: Document, shown: list[Shown], quoter: Quoter) -> Iterator[Finding]:
    """No reader can make sense of `GAP건`, so `--accept` does not let it through."""
    for one in shown:
        if unit := unit_joined_to_gap(document, one):
            sentence = quoter.source_sentence(document, one.start, one.end)
            message = f"a value becomes GAP, and would read {quoter.text('GAP' + unit)}, in {sentence}"
            fix = "measure it again, or reword the post and any phrase so that no unit is joined to the value"
            line, column = document.line(one.start), document.column(one.start)
            yield Finding("reread", message, path, line, fix, sources_of(one.claim), column=column)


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


def _by_line(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: finding.line or 0)


def _as_note(stale: Finding) -> Finding:
    return replace(stale, rule="change", fix=None, related=(), level="note")


def _first_citations(
    placement: Placement,
    document: Document,
    cards: Container[str],
    by_markers: Iterable[tuple[int, str]],
    bindings: Bindings,
) -> dict[str, int]:
    """The offset at which the post first cites each of the `cards`."""
    citations = [*by_markers, *((places[0].start, phrase.card) for phrase, places in bindings.phrases if places)]
    for address, offset in addresses(document):
        path = placement.file_at(address)
        if path and not bindings.markers.touch(offset, offset):
            # A copy's location may hold a picture of the author's. One that is a figure is cited already.
            original = placement.original_of(path) if path.endswith(EVIDENCE_SUFFIX) else path
            citations += [(offset, card) for card in cards_with_file(original or "")]
    return {card: offset for offset, card in sorted(citations, reverse=True) if card in cards}
