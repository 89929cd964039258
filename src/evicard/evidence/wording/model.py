"""What the readers of each language share."""

from typing import Literal, NamedTuple, TypeAlias

HOLE = "\ufffc"
"""Stands in a text for a value that is read from a receipt."""

WordingKind: TypeAlias = Literal["number", "count", "sign", "outcome", "universal"]
"""
- `number`: a result in words, such as "twice as fast" or "three failures".
- `count`: a number of anything else, such as "twelve tools". It may be a result, or only describe the set-up.
- `sign`: a tick, a cross or the like.
- `outcome`: how one thing turned out, such as "the build passed".
- `universal`: a claim about all or none, such as "all tests pass" or "no regressions".
"""


class Wording(NamedTuple):
    """A result that is stated without digits, and where it stands in the text that was searched."""

    kind: WordingKind
    text: str
    start: int
    end: int

    @property
    def is_claim(self) -> bool:
        return self.kind in ("outcome", "universal")

    @property
    def is_figure(self) -> bool:
        return self.kind in ("number", "count")
