"""Finds where a phrase's words stand in a post: in prose, headings, front matter, code, alt text and URLs alike."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from evicard.evidence.wording import leading_number
from evicard.posts import patterns
from evicard.posts.document import Document, Ranges
from evicard.values.estimates import with_signs_at_values
from evicard.values.verdicts import BUILT_IN, Vocabulary


class Figure(NamedTuple):
    """What stands in a hole. The offsets count bytes."""

    start: int
    end: int
    written: str
    """As the source has it."""
    known: str | None
    """Which of the hole's known texts it reads as. None for any other figure."""
    sign: str = ""
    """The sign that the phrase has after the hole, where the post has it before an interval: `2.0× [1.8, 2.3]`."""


class Place(NamedTuple):
    start: int
    end: int
    figures: tuple[Figure, ...]


def find_places(
    document: Document,
    words: Sequence[str],
    known: Sequence[Collection[str]],
    closed: Ranges | None = None,
    verdict_words: Vocabulary = BUILT_IN,
) -> list[Place]:
    """The places where `words` stand around figures. `known` has the texts that each hole is expected to hold.

    A place counts with any figure of the same kind too, since it may be about another run. No hole matches in what is
    `closed`: the markers and the literals. A phrase that is only a hole has just its known texts to go by.
    """
    return sorted(each_place(document, words, known, closed or Ranges(), verdict_words), key=lambda place: place.start)


def each_place(
    document: Document,
    words: Sequence[str],
    known: Sequence[Collection[str]],
    closed: Ranges,
    verdict_words: Vocabulary,
) -> Iterator[Place]:
    """The places of `find_places` as they are found, for a caller that may stop early. They may be out of order."""
    places = []
    for place in _find(document, words, known, closed, verdict_words):
        places.append(place)
        yield place
    signs = [_movable_sign(texts, after) for texts, after in zip(known, words[1:], strict=True)]
    if not any(signs):
        return
    words = [words[0], *(after.removeprefix(sign) for after, sign in zip(words[1:], signs, strict=True))]
    moved = [
        {with_signs_at_values(text + sign): text for text in texts} for texts, sign in zip(known, signs, strict=True)
    ]
    taken = Ranges(figure[:2] for place in places for figure in place.figures)
    for place in _find(document, words, moved, closed, verdict_words):
        if not any(taken.touch(figure.start, figure.end) for figure in place.figures):
            figures = (
                figure._replace(known=figure.known and texts[figure.known], sign=sign)
                for figure, texts, sign in zip(place.figures, moved, signs, strict=True)
            )
            yield place._replace(figures=tuple(figures))


def _movable_sign(texts: Collection[str], after: str) -> str:
    """The first character of `after`, if a card would write it before the interval of one of the `texts`."""
    return after[0] if any(with_signs_at_values(text + after[:2]) != text + after[:2] for text in texts) else ""


def _find(
    document: Document,
    words: Sequence[str],
    known: Sequence[Collection[str]],
    closed: Ranges,
    verdict_words: Vocabulary,
) -> Iterator[Place]:
    has_words = any(part.strip() for part in words)
    speller, figures = patterns.speller_for(document), []
    for texts in known:
        figure = speller.figure(texts, verdict_words, others=has_words)
        if any(map(is_in_words, texts)):
            figure += f"|(?<!{patterns.HANGUL}){patterns.WORD}"
        figures.append(figure)
    number_first = bool(known) and patterns.start_with_digits(known[0], verdict_words)
    places = _search(document, speller.phrase(words, figures, number_first=number_first), known, closed)
    return (place for place in places if all(map(_is_figure, place.figures, known)))


def find_near_places(document: Document, words: Sequence[str], closed: Ranges) -> list[Place]:
    """The places where `words` stand around anything at all. They help to explain why a phrase binds too few."""
    if not any(part.strip() for part in words):
        return []
    figures = [r"\S[^\r\n]{0,80}?"] * (len(words) - 1)
    # At an end of the phrase no words say how far the figure reaches.
    for index, outer in ((0, words[0]), (-1, words[-1])):
        if figures and not outer.strip():
            figures[index] = r"\S{1,80}"
    pattern = patterns.speller_for(document).phrase(words, figures)
    return list(_search(document, pattern, [()] * len(figures), closed))


def is_in_words(text: str) -> bool:
    """Whether the whole of `text` is a number in words, such as `twelve` or `세`."""
    if not re.fullmatch(patterns.WORD, text):
        return False
    found = leading_number(text) or leading_number(f"{text} 개")
    return found is not None and found[1] >= len(text)


def _is_figure(figure: Figure, known: Collection[str]) -> bool:
    """The pattern for a number in words takes any word."""
    if figure.known is not None or not any(map(is_in_words, known)):
        return True
    return is_in_words(figure.written) or not re.fullmatch(patterns.WORD, figure.written)


def _search(
    document: Document, pattern: re.Pattern[str], known: Sequence[Collection[str]], closed: Ranges
) -> Iterator[Place]:
    position = 0
    while position <= len(document.source) and (found := pattern.search(document.source, position)):
        figures = tuple(
            Figure(*document.offsets(*found.span(group)), found[group], _read(found[group], texts, document))
            for group, texts in enumerate(known, 1)
        )
        place = Place(*document.offsets(found.start(), found.end("end")), figures)
        if figures:
            is_closed = any(closed.touch(figure.start, figure.end) for figure in figures)
        else:
            is_closed = closed.hold(place.start, place.end)
        if not is_closed:
            yield place
        # The words after the last hole may begin the next place, as the bar between two table cells does.
        position = max(found.end(len(figures)), found.start() + 1)


def _read(written: str, known: Collection[str], document: Document) -> str | None:
    if written in known:
        return written
    speller = patterns.speller_for(document)
    for text in sorted(known):
        if re.fullmatch(speller.spelt(text), written) or (is_in_words(text) and written == text.capitalize()):
            return text
    return None
