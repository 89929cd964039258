"""The sentences that state a figure, and how those of two versions of a post differ."""

from bisect import bisect_right
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import pairwise, zip_longest
from typing import NamedTuple

from evicard.base.text import NUMERAL, printable
from evicard.posts.document import Passage, Ranges
from evicard.posts.full_stops import SENTENCE_END
from evicard.posts.markers import CARD, EVIDENCE, INDEX, VALUE, Marker, find_markers
from evicard.posts.plain_figures.syntax import cited_digest
from evicard.posts.quoter import Quoter
from evicard.posts.scanner import scan
from evicard.posts.unbound.metadata import metadata
from evicard.privacy.scanner import spelt_out

_MOST_PAIRED = 2500
"""In a rewritten stretch with more pairs of sentences than this, they are paired by their order."""
_LEAST_LIKENESS = 0.4


class Sentence(NamedTuple):
    text: str
    line: int
    has_figure: bool


def changed_sentences(
    path: str, old: bytes, new: bytes, quoter: Quoter, bound: Ranges
) -> Iterator[tuple[Sentence | None, Sentence | None]]:
    """Each sentence with a figure that was changed, added or removed. One that only moved or wraps anew is the same.

    `bound` is what phrases bind in the `new` post. A verdict or a word there counts as a figure.
    """
    before, after = _sentences(path, old, quoter, Ranges()), _sentences(path, new, quoter, bound)
    matcher = SequenceMatcher(None, [one.text for one in before], [one.text for one in after])
    kept = {one.text for one in before} & {one.text for one in after}
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if tag == "equal":
            continue
        for was, now in _paired(before[old_start:old_end], after[new_start:new_end]):
            if any(one and one.has_figure and one.text not in kept for one in (was, now)):
                yield was, now


def _paired(old: list[Sentence], new: list[Sentence]) -> Iterator[tuple[Sentence | None, Sentence | None]]:
    """Each new sentence beside the old one that is most like it."""
    if len(old) == len(new) or len(old) * len(new) > _MOST_PAIRED:
        yield from zip_longest(old, new)
        return
    likeness = {
        (at_old, at_new): SequenceMatcher(None, was.text.split(), now.text.split()).ratio()
        for at_old, was in enumerate(old)
        for at_new, now in enumerate(new)
    }
    unpaired, partners = dict(enumerate(old)), dict[int, Sentence]()
    for (at_old, at_new), ratio in sorted(likeness.items(), key=lambda entry: -entry[1]):
        if ratio >= _LEAST_LIKENESS and at_old in unpaired and at_new not in partners:
            partners[at_new] = unpaired.pop(at_old)
    yield from ((was, None) for was in unpaired.values())
    yield from ((partners.get(at), now) for at, now in enumerate(new))


def _sentences(path: str, content: bytes, quoter: Quoter, bound: Ranges) -> list[Sentence]:
    document = scan(content.decode(errors="replace").encode(), path)
    markers, _ = find_markers(document, path)
    # What these hold is a card's own text, and a digest that changes with every run.
    generated = [marker for marker in markers if marker.kind in (CARD, EVIDENCE, INDEX)]
    edges = [offset for marker in generated for offset in (marker.opening.end, marker.closing.start)]
    digests = {found["digest"].decode() for link in document.links if (found := cited_digest(document, link))}
    values: dict[Passage, list[Marker]] = {}
    for marker in markers:
        if marker.kind == VALUE:
            values.setdefault(marker.opening.passage, []).append(marker)
    sentences = []
    for passage in [*document.passages, *metadata(document)]:
        text = quoter.public(passage)
        ends = [found.end() for found in SENTENCE_END.finditer(text)] if passage.role == "text" else []
        for start, end in pairwise([0, *ends, len(text)]):
            words = " ".join(printable(spelt_out(text[start:end])).split()).strip(" |")
            for digest in digests:
                words = words.replace(digest, "…")
            first = end - len(text[start:end].lstrip())  # The preamble of a LaTeX file reads as blanks.
            if words and bisect_right(edges, offset := passage.offsets(first, end)[0]) % 2 == 0:
                is_bound = any(start <= marker.opening.position < end for marker in values.get(passage, ()))
                is_bound = is_bound or bound.touch(*passage.offsets(start, end))
                sentences.append(Sentence(words, document.line(offset), is_bound or bool(NUMERAL.search(words))))
    return sorted(sentences, key=lambda sentence: sentence.line)
