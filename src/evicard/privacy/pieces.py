"""Finds the pieces of a secret that are left when a tool shortens it, as pytest does in `'ghp_q7Lm2...6Ht3JrP5'`."""

import re
from collections.abc import Iterator
from typing import TypeAlias

from evicard.privacy.secrets import FIGURE, is_words

Span: TypeAlias = tuple[int, int]

# What stands for the part that was left out. unittest writes `[20 chars]`.
_CUT = re.compile(r"\.\.\.|…|\*\*\*|\[\d+ chars\]")
_DIFF_LINE = re.compile(r"^(?:E +| *)[-+] ", re.MULTILINE)
_CHANGE_OF_CLASS = re.compile(r"(?=[a-z][A-Z]|[A-Za-z][0-9]|[0-9][A-Za-z])")
_QUOTES = ("'", '"')
_SHORTEST_BESIDE_A_CUT = 4
_SHORTEST_PIECE = 8
_LONG_PIECE = 16
_LONG_SECRET = 200
_LINE_LOOK_BACK = 200


def cuts(text: str) -> list[Span]:
    """Each mark of an omission, unless spaces part it from the text on both sides, as in `test_a ... ok`."""
    marks = (found.span() for found in _CUT.finditer(text))
    return [(start, end) for start, end in marks if (text[start - 1 : start] + text[end : end + 1]).strip(" .*\n")]


def pieces(secret: str, text: str, marks: list[Span]) -> Iterator[Span]:
    """Where `text`, whose `cuts` are `marks`, holds a part of `secret` that is not there by chance."""
    for cut_start, cut_end in marks:
        start, end = cut_start, cut_end
        while start > 0 and text[start - 1 : cut_start] in secret:
            start -= 1
        while end < len(text) and text[cut_end : end + 1] in secret:
            end += 1
        before, after = text[start:cut_start], text[cut_end:end]
        if _is_remnant(before, secret.startswith(before), text[start - 1 : start] in _QUOTES):
            yield start, cut_start
        if _is_remnant(after, secret.endswith(after), text[end : end + 1] in _QUOTES):
            yield cut_end, end
    for start, end in _shared_runs(secret, text):
        piece = text[start:end]
        if len(piece) < _SHORTEST_PIECE or FIGURE.fullmatch(piece.strip()):
            continue
        is_random = len(_CHANGE_OF_CLASS.findall(piece)) >= 3
        # Words, such as the `integration-test` of a token, may well stand in the results too.
        share = 0.75 if is_words(piece.strip(" _./-")) else 0.5
        is_most = len(piece) >= max(_LONG_PIECE, share * len(secret))
        if is_random or is_most or _is_on_diff_line(text, start):
            yield start, end


def _is_remnant(piece: str, is_an_end: bool, is_quoted: bool) -> bool:
    """Whether `piece`, which is part of a secret and touches a cut, is what the cut left of it."""
    if is_an_end and is_quoted:
        return len(piece) > 1
    if is_words(piece) or FIGURE.fullmatch(piece):  # `Running test...`
        return len(piece) >= (_SHORTEST_PIECE if is_an_end else _LONG_PIECE)
    return len(piece) >= (_SHORTEST_BESIDE_A_CUT if is_an_end else _SHORTEST_PIECE)


def _shared_runs(secret: str, text: str) -> Iterator[Span]:
    """The stretches that both have, found from samples so close together that no piece worth removing lacks one."""
    size, stride = (5, 4) if len(secret) < _LONG_SECRET else (12, 12)
    seen: dict[int, int] = {}  # For each alignment of the secret on the text, where its latest stretch ends.
    for offset in range(0, len(secret) - size + 1, stride):
        sample = secret[offset : offset + size]
        at = text.find(sample)
        while at >= 0:
            origin = at - offset
            if seen.get(origin, 0) <= at:
                start, end = at, at + size
                while start > max(0, origin) and text[start - 1] == secret[start - 1 - origin]:
                    start -= 1
                while end < min(len(text), origin + len(secret)) and text[end] == secret[end - origin]:
                    end += 1
                seen[origin] = end
                yield start, end
            at = text.find(sample, at + 1)


def _is_on_diff_line(text: str, position: int) -> bool:
    """pytest starts such a line in the middle of a value, with no mark, where it skips identical characters."""
    earliest = max(0, position - _LINE_LOOK_BACK)
    return _DIFF_LINE.match(text, max(earliest, text.rfind("\n", earliest, position) + 1)) is not None
