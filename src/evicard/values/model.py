"""A value is data together with the places in receipts that it was read from.

Data is None (GAP), a bool, a number (int, Decimal, or Fraction for an inexact quotient), a str, a `Verdict`, a
`Formatted` number, or a list or dict. A list or dict may hold `Value`s, which then carry their own sources.
"""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal, TypeAlias

from msgspec import Struct

from evicard.receipts.receipt import Receipt, step

Number: TypeAlias = int | Decimal | Fraction
Kind: TypeAlias = Literal["pass", "fail", "gap"]


class Source(Struct, frozen=True, gc=False):
    """A place in a receipt: a JSON Pointer, or for XML an XPath and for text `#L3` (a line). Empty means all of it."""

    receipt: str
    pointer: str

    def __str__(self) -> str:
        return f"{self.receipt} {self.pointer}".rstrip()


class Verdict(Struct, frozen=True, gc=False):
    """PASS, FAIL or GAP, in the word that the receipt used."""

    kind: Kind
    word: str


class Formatted(Struct, frozen=True, gc=False):
    """A number with the text that shows it, as `round` gives. Comparisons and arithmetic use only `exact`."""

    exact: Number
    text: str


PASS, FAIL, GAP = Verdict("pass", "PASS"), Verdict("fail", "FAIL"), Verdict("gap", "GAP")


class Value(Struct, gc=False):
    """What every expression gives. One with no sources was typed into the definition."""

    data: Any
    sources: tuple[Source, ...] = ()
    located: bool = False
    """Whether the data is exactly what stands at `sources[0]`. Only then do its parts have their own pointers."""
    receipt: Receipt | None = None
    """Set when this is a whole receipt."""

    def part(self, key: str | int, suffix: str = "") -> "Value":
        """The member or element `key`, which must exist. A caller in a loop may pass `step(key)` as `suffix`."""
        data = self.data[key]
        if type(data) is Value:
            return data
        if not self.located:
            return Value(data, self.sources)
        source = self.sources[0]
        return Value(data, (Source(source.receipt, source.pointer + (suffix or step(key))),), True)

    def elements(self) -> Iterator["Value"]:
        return map(self.part, range(len(self.data)))


def exact(data: Any) -> Any:
    """The exact number behind a `Formatted` one. Any other data is returned as it is."""
    return data.exact if type(data) is Formatted else data


def receipt_value(receipt: Receipt) -> Value:
    """The whole of a receipt as a value. This parses it."""
    return Value(receipt.data, (Source(receipt.path, ""),), True, receipt)


def merged(first: tuple[Source, ...], second: tuple[Source, ...]) -> tuple[Source, ...]:
    """The sources of both, each once, in order."""
    if first and second:
        return tuple(dict.fromkeys(first + second))
    return first or second


def sources_of(values: Iterable[Value]) -> tuple[Source, ...]:
    """The sources of all `values`, each once, in order."""
    return tuple({source: None for value in values for source in value.sources})
