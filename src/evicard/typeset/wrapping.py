"""Line breaking. Korean and English break at spaces, a long token at `_ / - .` and then anywhere, a number never."""

from bisect import bisect
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from itertools import accumulate, pairwise

from unicode_segmentation_rs import graphemes, line_break_units

from evicard.base.findings import CheckFailed, excerpt
from evicard.base.patterns import lazy_pattern
from evicard.typeset.shaping import Face

_UNSPACED_EDGES = "\u0e00\u0f00\u2e80\u3100\u3400\ua000\uf900\ufb00\uff00\uffa0\U00020000\U00040000"
"""The start and the end of each range of Thai, Lao, kana and Han, which are written without spaces between words.

As a regular expression, these would add two milliseconds to every build.
"""
_NUMBER = lazy_pattern(r"(?:(?<![^\W_])[-+−])?\.?\d+(?:[.,]\d+)*(?:[eE][-+]?\d{1,4}(?![0-9a-zA-Z]))?%?")
_UNIT = lazy_pattern(r"(?:[nµum]?s|min|h|[kKMGTP]?i?B|%)(?![A-Za-z])")
_JOINT = lazy_pattern(r"[_/.-]+|(?<=.)(?=[(\[])")
_LONGEST_WORD = 2000
"""A word of this many characters fits on no line, so it is split without being shaped whole."""


class _Break(IntEnum):
    """Where a word that is too wide may be broken, from the most to the least welcome."""

    BETWEEN_WORDS = 0  # By Unicode's line breaking rules, in a script without spaces.
    AT_JOINTS = 1
    ANYWHERE = 2


def wrap(text: str, face: Face, limit: float) -> list[str]:
    """The lines of `text`, none wider than `limit` thousandths of an em. Only white space is ever left out."""
    # Layout has usually measured the text already, and it usually fits.
    measured = face.lines.get(text)
    if measured and measured.advance <= limit:
        if "  " in text:
            return [" ".join(word for word in text.split(" ") if word)]
        return [text.strip(" ")]
    if "\n" in text or "\t" in text:
        paragraphs = text.replace("\t", " ").strip("\n").split("\n")
        return [line for paragraph in paragraphs for line in wrap(paragraph, face, limit)]

    words, space = face.words, face.space
    lines, line = [], ""
    used = -space  # The first word has no space before it.
    for word in text.split(" "):
        if not word:
            continue
        advance = words[word].advance if len(word) < _LONGEST_WORD else int(limit) + 1
        if used + space + advance <= limit:
            line = f"{line} {word}" if line else word
            used += space + advance
        elif advance <= limit and not _is_unspaced(word):
            # A unit takes its number along to the next line, so that `767 ms` stays together.
            before, _, last = line.rpartition(" ")
            if before and last[-1].isdigit() and _UNIT.match(word) and face.lines[f"{last} {word}"].advance <= limit:
                line, word = before, f"{last} {word}"
                advance = face.lines[word].advance
            lines.append(line)
            line, used = word, advance
        else:
            *full, line = _break_word(line, word, face, limit)
            lines += full
            used = face.lines[line].advance
    lines.append(line)
    return lines


@lru_cache(4096)  # A table asks about each of its words several times.
def _is_unspaced(word: str) -> bool:
    """A character is inside one of the ranges if an odd number of edges come before it."""
    return any(bisect(_UNSPACED_EDGES, character) % 2 for character in word)


def _break_word(line: str, word: str, face: Face, limit: float) -> Iterator[str]:
    """The lines that `line` and then `word` fill. The last may have room for more.

    The word starts a new line, unless it is of a script without spaces, where it is really a run of many words.
    """
    if line and not _is_unspaced(word):
        yield line
        line = ""
    separator = " " if line else ""
    for part in _fitting_parts(word, face, limit, _Break.BETWEEN_WORDS):
        if line and face.lines[line + separator + part].advance > limit:
            yield line
            line = separator = ""
        line += separator + part
        separator = ""
    yield line


def _fitting_parts(word: str, face: Face, limit: float, where: _Break) -> Iterator[str]:
    """`word` in parts that each fit on a line. Only a part that is still too wide gets a less welcome break."""
    for part in _split(word, where):
        if len(part) < _LONGEST_WORD and face.words[part].advance <= limit:
            yield part
        elif where < _Break.ANYWHERE:
            yield from _fitting_parts(part, face, limit, _Break(where + 1))
        else:
            fix = "round it, or give it more room; a number is never broken across lines"
            raise CheckFailed("overflow", f"{excerpt(part)} is too wide for its place on the card", fix=fix)


def _split(word: str, where: _Break) -> list[str]:
    """`word` cut at every break of one kind, except inside a number."""
    if where is _Break.AT_JOINTS:
        cuts = {joint.end() for joint in _JOINT.finditer(word)}
    elif where is _Break.ANYWHERE:
        cuts = set(accumulate(map(len, graphemes(word, True))))
    elif _is_unspaced(word):
        cuts = set(accumulate(map(len, line_break_units(word))))
    else:
        return [word]
    for number in _NUMBER.finditer(word):
        cuts.difference_update(range(number.start() + 1, number.end()))
    return [word[start:end] for start, end in pairwise(sorted({0, len(word), *cuts}))]


def widest_word(text: str, face: Face) -> int:
    """The least width at which no word of `text` is broken."""
    parts = [part for word in text.split() for part in _split(word, _Break.BETWEEN_WORDS)]
    return max((face.words[part].advance for part in parts), default=0)


def widest_number(text: str, face: Face) -> int:
    """The least width at which no number in `text` is broken."""
    return max((face.words[number].advance for number in _NUMBER.findall(text)), default=0)
