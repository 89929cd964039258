"""The stretches of a post that are accounted for: bound by a marker or a phrase, or declared to claim nothing."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from evicard.base.text import NUMERAL
from evicard.evidence.phrases import Phrase
from evicard.posts.document import Document, Ranges
from evicard.posts.markers import LITERAL, Marker
from evicard.posts.places import Place, find_places
from evicard.values.verdicts import Vocabulary


class Stretch(NamedTuple):
    """The offsets count bytes. Stretches may overlap."""

    start: int
    end: int
    kind: Literal["marker", "hole", "guarded", "literal"]
    """`guarded` is the wording of a phrase that has a `require`. Without one, only a phrase's holes are bound."""


class Binding(NamedTuple):
    phrase: Phrase
    places: list[Place]


class Bindings:
    """Where a post's markers, `literals` patterns and phrases stand."""

    def __init__(
        self,
        document: Document,
        markers: Sequence[Marker],
        phrases: Sequence[Phrase],
        literals: Sequence[str],
        verdict_words: Vocabulary,
        written: Iterable[tuple[int, int]] = (),
    ) -> None:
        """`written` is what evicard wrote outside of markers, for plain figures."""
        self._document = document
        self._declared = [*map(_of_marker, markers), *_literals(document, literals)]
        self._declared += [Stretch(start, end, "marker") for start, end in written]
        self.markers = filled_ranges(markers)
        """What evicard fills."""
        self.closed = Ranges(stretch[:2] for stretch in self._declared)
        """Where no phrase matches."""
        self.phrases = [
            Binding(phrase, find_places(document, phrase.words, phrase.known_texts(), self.closed, verdict_words))
            for phrase in phrases
        ]

    def stretches(self) -> list[Stretch]:
        """All that is bound or literal, in order."""
        found = list(self._declared)
        for phrase, places in self.phrases:
            for place in places:
                found += [Stretch(figure.start, figure.end, "hole") for figure in place.figures]
                if phrase.require:
                    found += self._guarded(phrase, place)
        return sorted(found)

    def _guarded(self, phrase: Phrase, place: Place) -> Iterator[Stretch]:
        """The wording, less each number that is typed in it and that no condition mentions."""
        mentioned = set(NUMERAL.findall(" ".join(phrase.require)))
        typed = set(NUMERAL.findall(" ".join(phrase.words))) - mentioned
        start, end = self._document.positions(place.start, place.end)
        for number in NUMERAL.finditer(self._document.source, start, end):
            if number[0] in typed:
                yield Stretch(*self._document.offsets(start, number.start()), "guarded")
                start = number.end()
        yield Stretch(*self._document.offsets(start, end), "guarded")


def filled_ranges(markers: Iterable[Marker]) -> Ranges:
    return Ranges(_of_marker(marker)[:2] for marker in markers if marker.kind != LITERAL)


def _of_marker(marker: Marker) -> Stretch:
    return Stretch(marker.opening.start, marker.closing.end, "literal" if marker.kind == LITERAL else "marker")


def _literals(document: Document, literals: Sequence[str]) -> Iterator[Stretch]:
    for pattern in literals:
        for found in re.finditer(pattern, document.source, re.MULTILINE):
            if found[0]:
                yield Stretch(*document.offsets(*found.span()), "literal")
