"""Names a figure in a table as a reader finds it: by its row and its column."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from evicard.editions.notice import Difference
from evicard.evidence.phrases import Phrase
from evicard.posts.document import CELL, Document, Ranges
from evicard.posts.places import Figure, find_places

_NAMING_CELLS = 2


class _Cell(NamedTuple):
    start: int
    end: int
    row: int
    header: str
    text: str


class Cells:
    """The table cells of a post, and the holes of `phrases` in them."""

    def __init__(self, document: Document, phrases: Sequence[Phrase]) -> None:
        self._cells = list(_cells(document))
        self._places = {phrase.wording: find_places(document, phrase.words, phrase.known_texts()) for phrase in phrases}
        self._holes = Ranges(
            figure[:2] for places in self._places.values() for place in places for figure in place.figures
        )

    def differences(self, old: Phrase, new: Phrase) -> list[Difference]:
        """A row of the notice for each figure that changes. None at all unless each of those stands in a table."""
        rows = [
            self._difference(figure, was.text, now.text)
            for place in self._places.get(new.wording, ())
            for figure, was, now in zip(place.figures, old.values, new.values, strict=False)
            if was.text != now.text
        ]
        return [row for row in rows if row] if all(rows) else []

    def _difference(self, figure: Figure, old: str, new: str) -> Difference | None:
        cell = next((one for one in self._cells if one.start <= figure.start < one.end), None)
        if cell is None:
            return None
        names = [one.text for one in self._cells if one.row == cell.row and not self._holes.touch(one.start, one.end)]
        before, found, after = cell.text.partition(figure.known or figure.written)
        # With another figure in the cell, its words would mix old values with new.
        around = (cell.start, figure.start), (figure.end, cell.end)
        if not found or any(start < end and self._holes.touch(start, end) for start, end in around):
            before = after = ""
        what = " · ".join(filter(None, [*names[:_NAMING_CELLS], cell.header]))
        return Difference(what, before + old + after, before + new + after)


def _cells(document: Document) -> Iterator[_Cell]:
    headers: list[str] = []
    for row, passage in enumerate(document.passages):
        texts = passage.text().split(CELL)[:-1]
        if passage.role != "row":
            headers = texts if passage.role == "header" else []
            continue
        start = 0
        for column, text in enumerate(texts):
            if text.strip():
                header = headers[column].strip() if column < len(headers) else ""
                yield _Cell(*passage.offsets(start, start + len(text)), row, header, text.strip())
            start += len(text) + len(CELL)
