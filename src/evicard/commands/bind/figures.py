"""The figures of a post that are still to be bound, each with the words around it."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import TypeAlias

from msgspec import Struct

from evicard.commands.bind.model import FigureKind, Place
from evicard.commands.bind.source import Source, is_number, unit_of_key
from evicard.commands.bind.words import Context, context_of
from evicard.posts.document import Document, Ranges
from evicard.posts.patterns import speller_for
from evicard.posts.unbound.figure import UnboundFigure
from evicard.privacy import Scanner
from evicard.values.functions.verdict_fields import VERDICT_KEYS
from evicard.values.stated_units import unit_at_start
from evicard.values.units import Unit, unit_named

_HEADING = re.compile(r"^(?:#{1,6} |\\(?:sub)*section\*?\{|<h[1-6]\b[^>]*>)(.*)", re.MULTILINE)
_UNIT = re.compile(r"[*_`}]{0,2}(?:[ ~]|\\[, ])?\\?(%|×|[A-Za-zµμ]+|배)")
_TERM = r"\d ?(?:[십백천만억조]+|시간|분|초|일|(?:h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?|days?)(?![a-z]))"
_TERM_BEFORE, _TERM_AFTER = re.compile(rf"{_TERM} ?\Z"), re.compile(rf"{_TERM} ?\d")
_VERSION = re.compile(r"v?\d+(?:\.\d+){2,}(?:[-+]?[a-z][a-z0-9.]*)?")
_HASH = re.compile(r"(?=.*\d)(?=.*[a-f])[0-9a-f]{7,}")
_REACH = 400
"""How many characters on either side of a figure are read."""

Column: TypeAlias = tuple[int, int]
"""A table's column: the position of the table's header, and which of its cells it is."""


class Figure(Struct, eq=False):
    kind: FigureKind
    text: str
    start: int
    """A position in the post's source, in characters."""
    end: int
    numbers: tuple[Decimal, ...]
    following: str
    """The source after it."""
    unit: Unit | None
    place: Place
    context: Context
    column: Column | None = None

    @property
    def in_words(self) -> bool:
        return self.kind == "number" and not any(map(str.isdigit, self.text))

    @property
    def is_term(self) -> bool:
        """Whether it is one part of an amount such as `1만 2천` or `1 min 30 s`."""
        return bool(_TERM_BEFORE.search(self.place.before) or _TERM_AFTER.match(self.text[-1] + self.following))


def is_distinctive(number: Decimal) -> bool:
    """Whether a receipt would hardly hold this number by chance, as it might 12, 0.98 or 4096."""
    digits = len(number.normalize().as_tuple().digits)
    if number % 1:
        return digits >= 3
    return digits >= 4 and int(number).bit_count() > 1 and not 1900 < number < 2100


class FigureReader:
    def __init__(self, document: Document, scanner: Scanner) -> None:
        self._document, self._source, self._scanner = document, document.source, scanner
        self._headings = [(found.start(), found[1]) for found in _HEADING.finditer(self._source)]

    def of_unbound(self, found: UnboundFigure) -> Figure:
        start, end = self._document.positions(found.start, found.end)
        before, after = found.sentence[: found.position], found.sentence[found.position + len(found.text) :]
        numbers = found.numbers if all(map(is_number, found.numbers)) else ()
        return self._figure(found.kind, found.text, start, end, numbers, before, after)

    def quoted_texts(self, sources: Iterable[Source], taken: Ranges) -> Iterator[Figure]:
        """Versions, hashes and status words of the receipts. `check` does not ask for them, but they go stale too."""
        spans = set()
        for pattern in {pattern for source in sources for pattern in self._patterns(source)}:
            spans |= {found.span() for found in pattern.finditer(self._source)}
        reached = 0
        for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
            if start < reached or taken.touch(*self._document.offsets(start, end)):
                continue
            reached = end
            first, last = self._line(start)
            line = self._scanner.blanked(self._source[first:last])
            if (text := self._source[start:end]) == line[start - first : end - first]:
                yield self._figure("text", text, start, end, (), line[: start - first], line[end - first :])

    def _patterns(self, source: Source) -> Iterator[re.Pattern[str]]:
        text = source.data
        if not isinstance(text, str):
            return
        if _VERSION.fullmatch(text):
            # Any release of the same series, since the post may be behind already.
            series = text.removeprefix("v").rpartition(".")[0]
            if series in self._source:
                yield re.compile(rf"(?<![\w.])v?{re.escape(series)}\.\d+(?:[-+]?(?:a|b|rc|dev)\d*)?(?!\.?[\da-z])")
        elif _HASH.fullmatch(text):
            if text[:7] in self._source:
                yield re.compile(rf"(?<![0-9A-Za-z]){text[:7]}[0-9a-f]*")
        elif source.key in VERDICT_KEYS and "_" in text and text in self._source:
            yield speller_for(self._document).standing_alone(text)

    def _figure(
        self, kind: FigureKind, text: str, start: int, end: int, numbers: tuple[Decimal, ...], before: str, after: str
    ) -> Figure:
        before, after = before[-_REACH:], after[:_REACH]
        column, row, in_column = self._titles(start)
        heading = next((title for position, title in reversed(self._headings) if position < start), "")
        paragraph = "\n".join(re.split(r"\n\s*\n", self._source[max(start - _REACH, 0) : start])[-2:])
        is_count = "." not in text and not after.startswith("%")
        rest = f"{text} {after}" if kind == "claim" else after  # A claim names its own subject.
        context = context_of(
            before, rest, is_count=is_count, titles=f"{column} | {row}", heading=heading, paragraph=paragraph
        )
        if kind in ("verdict", "claim"):
            context.weights.pop("pass", None)  # Every source that is offered has passed, so this tells none apart.
        following = self._source[end : end + 40]
        unit = unit_named(found[1]) if (found := _UNIT.match(following)) else unit_at_start(following)
        if following.startswith("%20") or not (unit and unit.is_known):
            unit = unit_of_key(column) or unit_of_key(row)
        offset, _ = self._document.offsets(start, end)
        place = Place(self._document.line(offset), self._document.column(offset), before, after)
        return Figure(kind, text, start, end, numbers, following, unit, place, context, in_column)

    def _line(self, position: int) -> tuple[int, int]:
        end = self._source.find("\n", position)
        return self._source.rfind("\n", 0, position) + 1, len(self._source) if end < 0 else end

    def _titles(self, position: int) -> tuple[str, str, Column | None]:
        """The titles of a table cell's column and row, and the column itself."""
        first, last = self._line(position)
        separator = "&" if self._source[first:last].rstrip().endswith("\\\\") else "|"
        if separator not in self._source[first:last]:
            return "", "", None
        cells = self._source[first:position].strip().removeprefix("|").split(separator)
        header, top = "", None
        while first:
            first, last = self._line(first - 1)
            line = self._source[first:last].strip()
            if separator in line:
                header, top = line, first
            elif not re.match(r"\\(?:hline|\w+rule)", line):
                break
        titles = header.removeprefix("|").split(separator)
        column = titles[len(cells) - 1] if len(cells) <= len(titles) else ""
        labels = [cell for cell in cells[:-1] if re.search(r"[^\W\d]{2}|^\s*[^\W\d]\s*$", cell)]
        # A row may be named by a number, as the 8 under `Threads` is.
        if len(cells) > 1 and cells[0].strip().isdigit():
            labels.append(f"{titles[0]} {cells[0]}")
        return column.strip(" *`\\"), " | ".join(labels).strip(" *`"), None if top is None else (top, len(cells))
