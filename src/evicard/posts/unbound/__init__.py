"""Finds the numbers, verdicts and claims that a post states with nothing to bind them to a receipt.

`reader.py` decides what is a result, and is the place to start reading. A finding may suggest a marker, but nothing
is bound for the author, because two values can be equal by chance.
"""

from collections.abc import Iterable, Iterator
from decimal import Decimal

from evicard.base.findings import Finding
from evicard.base.patterns import lazy_pattern
from evicard.base.text import NUMERAL, escape
from evicard.definitions.settings import Settings
from evicard.evidence.wording import leading_number
from evicard.posts.catalog import Catalog
from evicard.posts.document import Document, Passage, Ranges
from evicard.posts.inline import as_text
from evicard.posts.markers import Marker, find_markers
from evicard.posts.quoter import Quoter
from evicard.posts.scanner import scan
from evicard.posts.unbound.context import Context
from evicard.posts.unbound.figure import UnboundFigure
from evicard.posts.unbound.metadata import metadata
from evicard.posts.unbound.notation import UNIT
from evicard.posts.unbound.reader import Result, ResultReader
from evicard.privacy.scanner import BLANK
from evicard.values.verdicts import Vocabulary, folded, vocabulary

_SHORT_UNIT = lazy_pattern(r" ?(?:%|[A-Za-zµ]{1,3}(?![A-Za-z]))")
_UNIT_OR_WORD = lazy_pattern(rf"{UNIT}| ?[A-Za-zµ]+")
_SIGN = lazy_pattern(r"[^\w%)-]?[-+−]")
_GROUPED = lazy_pattern(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?(?:[eE][-+]?\d+)?")


def find_unbound(
    path: str, content: bytes, settings: Settings, covered: Iterable[tuple[int, int]] = ()
) -> list[UnboundFigure]:
    """Lists a UTF-8 post's unbound figures in order. `covered` are the ranges of bytes that are bound or literal."""
    document = scan(content, path)
    search = UnboundSearch(path, document, Catalog({}), Quoter(settings.privacy), vocabulary(settings.verdicts))
    return search.figures(find_markers(document, path)[0], covered)


class UnboundSearch:
    """The search of one post."""

    def __init__(self, path: str, document: Document, catalog: Catalog, quoter: Quoter, words: Vocabulary) -> None:
        self._path = path
        self._document = document
        self._catalog = catalog
        self._quoter = quoter
        self._words = words

    def outside(self, markers: list[Marker], covered: Iterable[tuple[int, int]] = ()) -> list[Finding]:
        """Returns a finding for each figure that is in no marker, and in none of the `covered` ranges of bytes."""
        return [self._finding(figure) for figure in self.figures(markers, covered)]

    def figures(self, markers: list[Marker], covered: Iterable[tuple[int, int]] = ()) -> list[UnboundFigure]:
        bound = Ranges([*covered, *((marker.opening.start, marker.closing.end) for marker in markers)])
        passages = [*self._document.passages, *metadata(self._document)]
        reader = ResultReader(passages, self._words, bound)
        found = [
            self._figure(passage, result)
            for passage in passages
            for result in _joined(self._unbound(passage, reader.read(passage), bound), passage)
        ]
        # In plain text, a badge's address is part of a paragraph too.
        by_place = {figure.start: figure for figure in found}
        return [by_place[start] for start in sorted(by_place)]

    def _unbound(self, passage: Passage, results: list[Result], bound: Ranges) -> Iterator[Result]:
        for result in results:
            # A claim may hold a bound figure, as "all 43 tests pass" does. Its last word is what asserts.
            start = result.end - 1 if result.kind == "claim" else result.start
            # A private number gets a finding of its own, which does not repeat it.
            if not bound.hold(*passage.offsets(start, result.end)) and (
                BLANK not in self._quoter.public(passage)[result.start : result.end]
            ):
                yield result

    def _figure(self, passage: Passage, result: Result) -> UnboundFigure:
        text, start, end = self._quoter.public(passage), result.start, result.end
        if text[start].isdigit() and _SIGN.fullmatch(text[max(start - 2, 0) : start]):
            start -= 1
        context = Context(text, start, end, by_line=passage.role == "code")
        first, last = passage.offsets(start, end)
        unit = _UNIT_OR_WORD.match(text, end) if result.kind == "number" else None
        return UnboundFigure(
            kind=result.kind,
            text=context.text,
            start=first,
            end=last,
            line=self._document.line(first),
            column=self._document.column(first),
            numbers=_numbers(context.text) if result.kind == "number" else (),
            verdict=self._words.get(folded(context.text)),
            unit=(unit[0] if unit else text[end : result.phrase_end]).strip(),
            sentence=context.sentence,
            position=len(context.before),
            passage=passage,
            passage_position=start,
        )

    def _finding(self, figure: UnboundFigure) -> Finding:
        passage, start = figure.passage, figure.passage_position
        end = start + len(figure.text)
        quoted = self._quoter.part(passage, start, end)
        sentence = self._quoter.sentence(passage, start, end)
        where = "the badge " if passage.role == "badge" else ""
        message = f"the {figure.kind} {quoted} is not bound to a receipt, in {where}{sentence}"
        return Finding("unbound", message, self._path, figure.line, self._fix(figure), column=figure.column)

    def _fix(self, figure: UnboundFigure) -> str:
        literal = "if it is not a result, add its words to the post's `literals` in evicard.toml"
        if figure.kind == "claim":
            return f"give its words a [[phrase]] whose `require` says when they are true; {literal}"
        phrase = "bind it with a [[phrase]], which `evicard bind` drafts"
        is_prose = figure.passage.piece_at(figure.passage_position).kind == "prose"
        if not (self._document.format.has_markers and is_prose and figure.passage.role != "title"):
            return f"{phrase}; {literal}"
        # A published value may include its unit (`98%`), or leave it to the prose.
        unit = _SHORT_UNIT.match(figure.sentence, figure.position + len(figure.text))
        offers = [
            f'<span data-ev="{escape(name)}">{as_text(text)}</span>'
            for text in dict.fromkeys((figure.text + (unit[0] if unit else ""), figure.text))
            for name in self._catalog.names_of_text(text)
        ]
        if offers:
            return f"{phrase}, or write {' or '.join(offers)} if that is what it means; {literal}"
        return f"{phrase}; {literal}"


def _joined(results: Iterable[Result], passage: Passage) -> list[Result]:
    """The halves of `43/43` are one figure."""
    joined: list[Result] = []
    for result in results:
        last = joined[-1] if joined else None
        if last and last.kind == result.kind and last.end + 1 == result.start and passage.text()[last.end] == "/":
            joined[-1] = result._replace(start=last.start)
        else:
            joined.append(result)
    return joined


def _numbers(text: str) -> tuple[Decimal, ...]:
    """What a figure reads as. A clock, or digits such as `1,5` that are grouped in another way, has no reading."""
    if not NUMERAL.search(text):
        in_words = leading_number(text)
        return (Decimal(in_words[0]),) if in_words else ()
    parts = text.lstrip("+-−").split("/")
    if not all(map(_GROUPED.fullmatch, parts)):
        return ()
    first, *others = (Decimal(part.replace(",", "")) for part in parts)
    return (first.copy_negate() if text[0] in "-−" else first, *others)
