"""What the readers of each language share."""

from typing import Literal, NamedTuple

HOLE = "\ufffc"
"""Stands in a text for a value that is read from a receipt."""


class Wording(NamedTuple):
    """A result that is stated without digits, and where it stands in the text that was searched.

    A `number` is a count or a multiple in words, a `sign` is a tick, a cross or the like, and a `claim` says how
    something turned out: "all tests pass", "no regressions".
    """

    kind: Literal["number", "sign", "claim"]
    text: str
    start: int
    end: int
