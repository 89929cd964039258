"""Line breaking. Korean and English break at spaces, a long token at `_ / - .` and then anywhere, a number never."""

import re
from collections.abc import Iterator
from itertools import pairwise

from unicode_segmentation_rs import graphemes, line_break_units

from evicard.base.findings import CheckFailed, excerpt
from evicard.typeset.shaping import Face

_UNSPACED = re.compile("[\u0e00-\u0eff\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uff9f\U00020000-\U0003ffff]")
_NUMBER = re.compile(r"(?:(?<![^\W_])[-+−])?\.?\d+(?:[.,]\d+)*(?:[eE][-+]?\d{1,4}(?![0-9a-zA-Z]))?%?")
_UNIT = re.compile(r"(?:[nµum]?s|min|h|[kKMGTP]?i?B|%)(?![A-Za-z])").match
_JOINT = re.compile(r"[_/.-]+|(?<=.)(?=[(\[])")


def wrap(text: str, face: Face, limit: float) -> list[str]:
    """The lines of `text`, none wider than `limit` thousandths of an em. Only white space is ever left out."""
    if (known := face.lines.get(text)) and known.advance <= limit:
        return [text.strip(" ")] if "  " not in text else [" ".join(filter(None, text.split(" ")))]
    if "\n" in text or "\t" in text:
        return [line for part in text.replace("\t", " ").strip("\n").split("\n") for line in wrap(part, face, limit)]
    words, space = face.words, face.space
    lines, line, used = [], "", -space
    for word in text.split(" "):
        if not word:
            continue
        advance = words[word].advance if len(word) < 2000 else int(limit) + 1
        if used + space + advance <= limit:
            line = f"{line} {word}" if line else word
            used += space + advance
        elif advance <= limit and not _UNSPACED.search(word):
            rest, _, figure = line.rpartition(" ")
            if rest and figure[-1].isdigit() and _UNIT(word) and face.lines[f"{figure} {word}"].advance <= limit:
                line, word = rest, f"{figure} {word}"
                advance = face.lines[word].advance
            lines.append(line)
            line, used = word, advance
        else:
            *full, line = _spill(line, word, face, limit)
            lines += full
            used = face.lines[line].advance
    lines.append(line)
    return lines


def _spill(line: str, word: str, face: Face, limit: float) -> Iterator[str]:
    """`word` in parts, starting on `line` if it is of a script without spaces. The last line is still open."""
    if line and not _UNSPACED.search(word):
        yield line
        line = ""
    glue = " " if line else ""
    for part in _parts(word, face, limit, 0):
        if line and face.lines[line + glue + part].advance > limit:
            yield line
            line = glue = ""
        line, glue = line + glue + part, ""
    yield line


def _parts(word: str, face: Face, limit: float, level: int) -> Iterator[str]:
    for part in _split(word, level):
        if len(part) < 2000 and face.words[part].advance <= limit:
            yield part
        elif level < 2:
            yield from _parts(part, face, limit, level + 1)
        else:
            fix = "round it, or give it more room; a number is never broken across lines"
            raise CheckFailed("overflow", f"{excerpt(part)} is too wide for its place on the card", fix=fix)


def _split(word: str, level: int) -> list[str]:
    """By UAX 14 where the script has no spaces, then at joints, then between any two characters."""
    if level == 1:
        cuts = [found.end() for found in _JOINT.finditer(word)]
    else:
        units = graphemes(word, True) if level else line_break_units(word) if _UNSPACED.search(word) else [word]
        cuts, at = [], 0
        for unit in units:
            cuts.append(at := at + len(unit))
    inside = {at for number in _NUMBER.finditer(word) for at in range(number.start() + 1, number.end())}
    return [word[a:b] for a, b in pairwise(sorted({0, len(word), *cuts} - inside))]


def narrowest(text: str, face: Face, *, words: bool = True) -> int:
    """The least width at which no word of `text` is broken, or without `words`, no number."""
    parts = [part for word in text.split() for part in _split(word, 0)] if words else _NUMBER.findall(text)
    return max((face.words[part].advance for part in parts), default=0)
