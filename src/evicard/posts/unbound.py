"""Finds the numbers and verdicts that a post's prose states without a marker. It suggests, and never binds."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from evicard.base.findings import Finding
from evicard.base.text import claims_in, escape
from evicard.definitions.settings import VerdictWords
from evicard.posts.catalog import Catalog
from evicard.posts.harmless import OPAQUE, Harmless, numbers_rows
from evicard.posts.inline import as_text
from evicard.posts.markers import Marker
from evicard.posts.passages import CELL, Document, Passage
from evicard.posts.quoting import Quoter
from evicard.privacy.scanner import BLANK

_UNIT = re.compile(r" ?(?:%|[A-Za-zµ]{1,3}(?![A-Za-z]))")


class Search:
    def __init__(self, path: str, document: Document, catalog: Catalog, quoter: Quoter, words: VerdictWords) -> None:
        self.path, self.document, self.catalog, self.quoter = path, document, catalog, quoter
        self.harmless = Harmless(passage.text() for passage in document.passages)
        self.own_words = _own_words(words)
        self.numbered: set[int] = set()

    def outside(self, markers: list[Marker]) -> list[Finding]:
        edges: list[int] = []
        for marker in markers:
            if edges and marker.opening.start < edges[-1]:
                edges[-1] = max(edges[-1], marker.closing.end)
            else:
                edges += [marker.opening.start, marker.closing.end]
        return [finding for passage in self.document.passages for finding in self._in(passage, edges)]

    def _in(self, passage: Passage, edges: list[int]) -> Iterator[Finding]:
        text = "".join(
            OPAQUE * len(piece.text) if piece.quiet or bisect_right(edges, piece.offset) % 2 else piece.text
            for piece in passage.pieces
        )
        text = self._without_row_numbers(text, passage)
        if not self._stated(text):
            return
        # A private number has its own finding, which does not repeat it.
        text = "".join(OPAQUE if b == BLANK else a for a, b in zip(text, self.quoter.public(passage), strict=True))
        text = self.harmless.hidden_in(text, heading=passage.role == "heading")
        for start, end, kind in self._stated(text):
            yield self._finding(passage, text, start, end, kind)

    def _without_row_numbers(self, text: str, passage: Passage) -> str:
        cells = text.split(CELL)
        if passage.role == "header":
            self.numbered = {column for column, header in enumerate(cells) if numbers_rows(header)}
        if passage.role != "row":
            return text
        named = [column in self.numbered and re.fullmatch(r"[\d.+x <>=~-]*", cell) for column, cell in enumerate(cells)]
        return CELL.join(OPAQUE * len(cell) if hide else cell for cell, hide in zip(cells, named, strict=True))

    def _stated(self, text: str) -> list[tuple[int, int, str]]:
        """Each number and verdict word, with `43/43` as one."""
        found = [(match.start(), match.end(), match.lastgroup or "") for match in claims_in(text)]
        if self.own_words:
            found += [(*match.span(), "verdict") for match in self.own_words.finditer(text)]
        stated: list[tuple[int, int, str]] = []
        for start, end, kind in sorted(found):
            if stated and (start < stated[-1][1] or (text[stated[-1][1] : start] == "/" and kind == stated[-1][2])):
                stated[-1] = stated[-1][0], max(end, stated[-1][1]), kind
            else:
                stated.append((start, end, kind))
        return stated

    def _finding(self, passage: Passage, text: str, start: int, end: int, kind: str) -> Finding:
        if re.fullmatch(r"\W?[-+−]", text[max(start - 2, 0) : start]):
            start -= 1
        stated, sentence = self.quoter.part(passage, start, end), self.quoter.sentence(passage, start, end)
        line = self.document.line(passage.offset_of(start))
        message = f"the {kind} {stated} is not bound to a receipt, in {sentence}"
        unit = _UNIT.match(text, end)
        return Finding("unbound", message, self.path, line, self._fix(text[start:end], unit[0] if unit else ""))

    def _fix(self, stated: str, unit: str) -> str:
        literal = f"if it claims nothing, write <span data-ev-literal>{as_text(stated)}</span>"
        offers = [
            f'<span data-ev="{escape(name)}">{as_text(text)}</span>'
            for text in dict.fromkeys((stated + unit, stated))
            for name in self.catalog.showing(text)
        ]
        if offers:
            return f"if that is what it means, write {' or '.join(offers)}; {literal}"
        return f'name it under a card\'s [values] and write <span data-ev="CARD.NAME"></span>; {literal}'


def _own_words(words: VerdictWords) -> re.Pattern[str] | None:
    """The project's verdict words. One that is also an ordinary word counts in capitals, or alone in a table cell."""
    patterns = []
    for word in sorted(filter(None, {*words.passing, *words.failing, *words.gap}), key=len, reverse=True):
        if "_" in word:
            patterns.append(f"(?i:{re.escape(word)})")
        elif word.upper() != word.lower():
            patterns.append(re.escape(word.upper()))
        patterns.append(rf"(?:^|(?<=\| ))(?i:{re.escape(word)})(?= \|)")
    return re.compile(rf"(?<![A-Za-z0-9_])(?:{'|'.join(patterns)})(?![A-Za-z0-9_])") if patterns else None
