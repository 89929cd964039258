"""Finds the numbers and verdicts that a post's prose states without a marker.

A finding may suggest a marker, but nothing is bound for the author, because two values can be equal by chance.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from decimal import Decimal

from evicard.base.findings import Finding
from evicard.base.text import escape
from evicard.definitions.settings import Settings
from evicard.evidence.hard_coded import HardCoded, find_hard_coded
from evicard.posts.catalog import Catalog
from evicard.posts.document import CELL, Document, Passage
from evicard.posts.inline import as_text
from evicard.posts.markers import Marker, find_markers
from evicard.posts.quoter import Quoter
from evicard.posts.scanner import scan
from evicard.posts.unbound.figure import UnboundFigure
from evicard.posts.unbound.harmless import OPAQUE, Harmless, is_label_column
from evicard.privacy.scanner import BLANK
from evicard.values.verdicts import BUILT_IN, Vocabulary, folded, vocabulary

_UNIT = re.compile(r" ?(?:%|[A-Za-zµ]{1,3}(?![A-Za-z]))")
_LABEL_CELL = re.compile(r"[\d.+x <>=~-]*")
_SIGN = re.compile(r"\W?[-+−]")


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
        self._custom_words = words.keys() - BUILT_IN.keys()
        self._harmless = Harmless((passage.text() for passage in document.passages), words)
        self._label_columns: set[int] = set()
        """Of the table that is being searched."""

    def outside(self, markers: list[Marker], covered: Iterable[tuple[int, int]] = ()) -> list[Finding]:
        """Returns a finding for each figure that is in no marker, and in none of the `covered` ranges of bytes."""
        return [self._finding(figure) for figure in self.figures(markers, covered)]

    def figures(self, markers: list[Marker], covered: Iterable[tuple[int, int]] = ()) -> list[UnboundFigure]:
        edges, covered = _edges(markers), list(covered)
        found = (figure for passage in self._document.passages for figure in self._search(passage, edges))
        return [one for one in found if not any(start <= one.start and one.end <= end for start, end in covered)]

    def _search(self, passage: Passage, edges: list[int]) -> Iterator[UnboundFigure]:
        text = self._hide_label_columns(_unmarked_prose(passage, edges), passage)
        # Most passages hold no number at all, and the steps below are the slow ones.
        if not self._find(text):
            return
        # A private number gets a finding of its own, which does not repeat it.
        characters = zip(text, self._quoter.public(passage), strict=True)
        text = "".join(OPAQUE if public == BLANK else character for character, public in characters)
        text = self._harmless.hide(text, heading=passage.role == "heading")
        for found in self._find(text):
            yield self._figure(passage, text, found)

    def _hide_label_columns(self, text: str, passage: Passage) -> str:
        cells = text.split(CELL)
        if passage.role == "header":
            self._label_columns = {column for column, header in enumerate(cells) if is_label_column(header)}
        elif passage.role == "row":
            for column, cell in enumerate(cells):
                if column in self._label_columns and _LABEL_CELL.fullmatch(cell):
                    cells[column] = OPAQUE * len(cell)
        return CELL.join(cells)

    def _find(self, text: str) -> list[HardCoded]:
        """Returns the numbers and verdicts in order. Those that overlap are joined, as are the halves of `43/43`."""
        found = [*find_hard_coded(text, self._words), *self._verdict_cells(text)]
        joined: list[HardCoded] = []
        for current in sorted(found, key=lambda one: one.start):
            if joined and _continues(joined[-1], current, text):
                start, end = joined[-1].start, max(joined[-1].end, current.end)
                joined[-1] = HardCoded(joined[-1].kind, text[start:end], start, end)
            else:
                joined.append(current)
        return joined

    def _verdict_cells(self, text: str) -> Iterator[HardCoded]:
        """Yields each table cell that is just one of the project's own verdict words, in any letter case or script.

        Built-in words are left out, because `timeout`, `true` and `Error` fill the cells of ordinary tables.
        """
        start = 0
        # Every cell ends with the separator, so what follows the last one is no cell.
        for cell in text.split(CELL)[:-1]:
            if folded(cell) in self._custom_words:
                yield HardCoded("verdict", cell, start, start + len(cell))
            start += len(cell) + len(CELL)

    def _figure(self, passage: Passage, text: str, found: HardCoded) -> UnboundFigure:
        start, end = found.start, found.end
        if _SIGN.fullmatch(text[max(start - 2, 0) : start]):
            start -= 1
        written, (first, last) = text[start:end], passage.offsets(start, end)
        digits = re.findall(r"-?[\d.]+", written.replace(",", "").replace("−", "-"))
        unit = re.match(r" ?(%|[A-Za-zµ]+|[가-힣])?", text[end:])
        public = self._quoter.public(passage)
        before = re.split(r"[.!?]\s", public[:start])[-1]
        return UnboundFigure(
            found.kind,
            written,
            first,
            last,
            self._document.line(first),
            self._document.column(first),
            tuple(Decimal(one) for one in digits if one.count(".") < 2 and found.kind == "number"),
            self._words.get(folded(written)),
            (unit and unit[1]) or "",
            before + re.split(r"(?<=[.!?])\s", public[start:])[0],
            len(before),
            passage,
            start,
        )

    def _finding(self, figure: UnboundFigure) -> Finding:
        passage, start = figure.passage, figure.passage_position
        end = start + len(figure.text)
        quoted = self._quoter.part(passage, start, end)
        sentence = self._quoter.sentence(passage, start, end)
        message = f"the {figure.kind} {quoted} is not bound to a receipt, in {sentence}"
        unit = _UNIT.match(passage.text(), end)
        fix = self._fix(figure.text, unit[0] if unit else "")
        return Finding("unbound", message, self._path, figure.line, fix, column=figure.column)

    def _fix(self, written: str, unit: str) -> str:
        literal = f"if it claims nothing, write <span data-ev-literal>{as_text(written)}</span>"
        # A published value may include its unit (`98%`), or leave it to the prose.
        offers = [
            f'<span data-ev="{escape(name)}">{as_text(text)}</span>'
            for text in dict.fromkeys((written + unit, written))
            for name in self._catalog.names_of_text(text)
        ]
        if offers:
            return f"if that is what it means, write {' or '.join(offers)}; {literal}"
        return f'name it under a card\'s [values] and write <span data-ev="CARD.NAME"></span>; {literal}'


def _edges(markers: list[Marker]) -> list[int]:
    """Returns the offsets at which the outermost markers start and end, by turns."""
    edges: list[int] = []
    for marker in markers:
        if edges and marker.opening.start < edges[-1]:
            edges[-1] = max(edges[-1], marker.closing.end)
        else:
            edges += [marker.opening.start, marker.closing.end]
    return edges


def _unmarked_prose(passage: Passage, edges: list[int]) -> str:
    """Returns the passage's text with its code, links and markers made opaque."""
    parts = []
    for piece in passage.pieces:
        in_marker = bisect_right(edges, piece.offset) % 2 == 1
        parts.append(OPAQUE * len(piece.text) if piece.kind != "prose" or in_marker else piece.text)
    return "".join(parts)


def _continues(previous: HardCoded, current: HardCoded, text: str) -> bool:
    overlaps = current.start < previous.end
    return overlaps or (text[previous.end : current.start] == "/" and current.kind == previous.kind)
