"""Reads the results out of a post's passages."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from evicard.base.patterns import lazy_pattern
from evicard.evidence.hard_coded import find_hard_coded
from evicard.evidence.wording import find_wording, leading_number, outcome_of
from evicard.posts.document import CELL, Passage, Ranges
from evicard.posts.unbound import code
from evicard.posts.unbound.context import HIDDEN, Context, hide, names_a_measure, names_a_trial
from evicard.posts.unbound.notation import UNIT, without_addresses, without_notation
from evicard.posts.unbound.numbers import NumberReader
from evicard.posts.unbound.outcomes import gives_result, gives_verdict, holds_results, winning_tries
from evicard.posts.unbound.settings import is_value_of_an_option
from evicard.posts.unbound.tables import Table
from evicard.values.verdicts import BUILT_IN, Vocabulary, folded

_REST_OF_NUMBER = lazy_pattern(r"(?::[0-5]\d){1,2}(?:\.\d+)?(?!\d)|[eE][-+]?\d{1,3}(?!\d)")
"""The minutes of a clock, or an exponent."""
_WIDEST_NUMBER = lazy_pattern(r"\d(?:[.,:eE+-]{0,2}\d)*")
"""Every number that is read lies within one of these."""


class Result(NamedTuple):
    """Positions count the characters of the passage's text."""

    start: int
    end: int
    kind: Literal["number", "verdict", "claim"]
    phrase_end: int
    """Where the words end that a number in words goes with, as in `twelve tools`. Else the same as `end`."""


class ResultReader:
    """Takes the passages of one post in order, since a table's header tells about the rows after it."""

    def __init__(self, passages: list[Passage], words: Vocabulary, bound: Ranges | None = None) -> None:
        """The caller has no use for a result that is `bound`, so some of those are not looked for."""
        self._words, self._bound = words, bound or Ranges()
        self._custom_words = words.keys() - BUILT_IN.keys()
        headings = (passage.text() for passage in passages if passage.role == "heading")
        self._numbers = NumberReader((passage.text() for passage in passages), headings)
        self._table = Table()

    def read(self, passage: Passage) -> list[Result]:
        if passage.role == "header":
            self._table = Table(passage.text())
        elif passage.role != "row":
            self._table = Table()
        if passage.length and self._bound.hold(*passage.offsets(0, passage.length)):
            return []  # Such as the alt text of a card.
        if passage.role == "code":
            lines = re.finditer(rf"(?m)^.*[^\s{HIDDEN}].*", code.only_results(passage.text(), passage.language))
            found = [_moved(result, line.start()) for line in lines for result in self._read(line[0], passage)]
        else:
            found = [one for one in self._read(_without_code(passage), passage) if not _is_typed_in(one, passage)]
        return sorted(found)

    def _read(self, text: str, passage: Passage) -> Iterator[Result]:
        if passage.role == "row":
            text = self._table.without_labels(text)
        cells = [] if passage.role == "header" else list(self._verdict_cells(text))
        yield from cells
        for start, end in winning_tries(text):
            yield Result(start, end, "number" if text[start].isdigit() else "claim", end)
        # Most passages hold nothing at all, and the steps below are the slow ones.
        if not find_hard_coded(text, self._words) and not find_wording(text):
            return
        text = hide(without_addresses(text), [(cell.start, cell.end) for cell in cells])
        verdicts = [found for found in find_hard_coded(text, self._words) if found.kind == "verdict"]
        for verdict in verdicts:
            if gives_verdict(Context(text, verdict.start, verdict.end)):
                yield Result(verdict.start, verdict.end, "verdict", verdict.end)
        if passage.role == "code" or self._has_unbound_digits(text, passage):
            yield from self._in_digits(text, passage)
        for result in self._in_words(text, passage):
            # In "all gates PASS", the verdict is what can be bound.
            if not any(result.start <= verdict.start < result.end for verdict in verdicts):
                yield result

    def _has_unbound_digits(self, text: str, passage: Passage) -> bool:
        """Not for a line of code, whose positions are not those of the passage."""
        return not all(self._bound.hold(*passage.offsets(*found.span())) for found in _WIDEST_NUMBER.finditer(text))

    def _in_digits(self, text: str, passage: Passage) -> Iterator[Result]:
        text = without_notation(text, heading=passage.role == "heading")
        if passage.role == "badge" and not (names_a_measure(text) or names_a_trial(text)):
            text = hide(text, [found.span() for found in re.finditer(rf"\d+\.\d+(?!\d|{UNIT})", text)])
        if passage.role == "row":
            text = self._table.with_cells_apart(text)
        spans: list[tuple[int, int]] = []
        for found in find_hard_coded(text, self._words):
            if found.kind == "number" and not (spans and found.start < spans[-1][1]):
                rest = _REST_OF_NUMBER.match(text, found.end)
                spans.append((found.start, rest.end() if rest else found.end))
        for start, end in self._numbers.results(text, spans, is_title=passage.role in ("heading", "title")):
            yield Result(start, end, "number", end)

    def _verdict_cells(self, text: str) -> Iterator[Result]:
        """Yields each table cell that is just a verdict word, in any letter case or script.

        Only the project's own words count in every column, because `true` and `Error` fill ordinary tables.
        """
        start = 0
        # Every cell ends with the separator, so what follows the last one is no cell.
        for cell in text.split(CELL)[:-1]:
            is_outcome = cell.isalpha() and outcome_of(cell) and holds_results(self._table.header_at(text, start))
            if folded(cell) in self._custom_words or is_outcome:
                yield Result(start, start + len(cell), "verdict", start + len(cell))
            start += len(cell) + len(CELL)

    def _in_words(self, text: str, passage: Passage) -> Iterator[Result]:
        if passage.role == "header":
            return  # A header names what stands under it.
        for wording in find_wording(text):
            column = self._table.header_at(text, wording.start)
            if not gives_result(wording, Context(text, wording.start, wording.end), column):
                continue
            if not wording.is_figure:
                yield Result(wording.start, wording.end, "claim", wording.end)
            elif number := leading_number(wording.text):
                yield Result(wording.start, wording.start + number[1], "number", wording.end)
            else:
                yield Result(wording.start, wording.end, "claim", wording.end)


def _moved(result: Result, by: int) -> Result:
    return Result(result.start + by, result.end + by, result.kind, result.phrase_end + by)


def _without_code(passage: Passage) -> str:
    return "".join(
        HIDDEN * len(piece.text)
        if piece.kind == "markup" or (piece.kind == "code" and not code.is_figure(piece.text))
        else piece.text
        for piece in passage.pieces
    )


def _is_typed_in(result: Result, passage: Passage) -> bool:
    is_code = passage.piece_at(result.start).kind == "code"
    return is_code and is_value_of_an_option(Context(passage.text(), result.start, result.end))
