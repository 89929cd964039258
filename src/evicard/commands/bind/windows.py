"""The stretches of a post around a figure, from the shortest that reads well to ever longer ones."""

import re
from collections.abc import Iterator, Sequence
from heapq import heapify, heappop, heappush
from typing import TypeAlias

from evicard.base.text import NUMERAL
from evicard.commands.bind.words import is_linking

Span: TypeAlias = tuple[int, int]
"""Two positions in a post's source."""

_WORD = re.compile(r"[^\W\d_]{2,}(?:['’-]?[^\W\d_]+|\d+(?![\d.,/]))*|[가-힣]|[^\W\d_]\d*")
_BREAK = re.compile(r"[,;|&—·]|[.!?](?:\s|$)")
_END_OF_BLOCK = re.compile(r"\|[ \t\r]*\n|\n[ \t\r]*\n")
"""A phrase that runs on into another row or paragraph breaks when one is put between them."""
_UNTYPABLE = re.compile(r"\{[{%#]|\ufeff")
"""What a phrase's text would take for the start of a hole, and a byte order mark."""
_REACH = 300
_MAX_WORDS = 14


def windows(source: str, core: Span, bound: Sequence[Span], avoided: Sequence[Span]) -> Iterator[Span]:
    """Each holds `core` and whole words around it. It takes in all or nothing of a `bound` figure.

    Those that hold one of the `avoided` figures come last, since a phrase would break when that is edited.
    """
    start, end = core
    near = [span for span in (*bound, *avoided) if span[1] > start - _REACH and span[0] < end + _REACH]
    words = [found.span() for found in _WORD.finditer(source, max(start - _REACH, 0), end + _REACH)][
        int(start > _REACH) : -1 if end + _REACH < len(source) else None
    ]
    words = [span for span in words if not is_linking(source[span[0] : span[1]])]
    # The words of a claim around the figure, as in "all 9 tests pass", are the ones that say what it is.
    apart = [span for span in near if span in bound or span == core or not overlap(span, core)]
    stops = {span for span in words if not any(overlap(span, figure) for figure in apart)} | set(near)
    # The rest of a word that the figure is joined to, such as a particle or a unit, always belongs to it.
    if joined := re.compile(r"[^\W\d_]+|\\?%(?!\d\d)").match(source, end):
        end = joined.end() if not any(overlap(joined.span(), figure) for figure in near) else end
    lefts = [start, *sorted((span[0] for span in stops if span[1] <= start), reverse=True)[:_MAX_WORDS]]
    rights = [end, *sorted(span[1] for span in stops if span[0] >= end)[:_MAX_WORDS]]
    is_word = {position for span in stops.difference(near) for position in span}
    # A claim has words of its own, and needs none from the next sentence.
    has_words = len(_WORD.findall(source, *core)) > 1
    near_bound = [span for span in bound if span in near]
    near_avoided = [span for span in avoided if span in near and not overlap(core, span)]

    def whole_cost(total: float, left: int, right: int) -> float:
        """Adds to the cost of the two sides, and never lowers it."""
        window = lefts[left], rights[right]
        text = source[window[0] : window[1]]
        total += 2 * sum(text.count(opening) != text.count(closing) for opening, closing in ("()", "[]", "“”"))
        if left and source[window[0] - 1 : window[0]].isalnum():
            total += 4
        total += 0.5 * sum(overlap(window, span) for span in near_bound)
        total += 20 * sum(overlap(window, span) for span in near_avoided)
        total += 3 * len(NUMERAL.findall(_without(source, window, near)))
        is_named = has_words or is_word.intersection((*lefts[1 : left + 1], *rights[1 : right + 1]))
        return total if is_named else total + 60

    befores = [_side_cost(source[left:start], count) for count, left in enumerate(lefts)]
    afters = [_side_cost(source[end:right], count) for count, right in enumerate(rights)]
    # The caller seldom needs more than the first few, so a window's whole cost waits until its sides are the cheapest.
    queue = [
        (before + after, left, right, False)
        for left, before in enumerate(befores)
        for right, after in enumerate(afters)
    ]
    heapify(queue)
    while queue:
        cost, left, right, is_whole = heappop(queue)
        if not is_whole:
            heappush(queue, (whole_cost(cost, left, right), left, right, True))
        elif not _UNTYPABLE.search(source, lefts[left], rights[right]):
            yield lefts[left], rights[right]


def _side_cost(text: str, words: int) -> float:
    """The cost of taking in `text`, which has this many `words`, on one side of a figure."""
    breaks, lines = len(_BREAK.findall(text)), text.count("\n")
    # One word on each side tells a reader of the definition what the figure is.
    bonus = 1.6 if words and not breaks and not lines else 0
    return words + 1.5 * breaks + 8 * lines + 20 * len(_END_OF_BLOCK.findall(text)) - bonus


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _without(source: str, window: Span, spans: Sequence[Span]) -> str:
    parts, position = [], window[0]
    for start, end in sorted(span for span in spans if overlap(span, window)):
        parts.append(source[position:start])
        position = max(position, end)
    return " ".join([*parts, source[position : window[1]]])
