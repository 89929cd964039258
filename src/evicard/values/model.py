"""A value is data together with the places in receipts that it was read from.

Data is None (GAP), a bool, a number (int, Decimal, or Fraction for an inexact quotient), a str, a `Verdict`, a
`Formatted` number (an estimate, if it has an interval), or a list or dict. A list or dict may hold `Value`s, which
then carry their own sources.
"""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import replace

from evicard.receipts.formats.options import Total
from evicard.receipts.formats.rows import Rows
from evicard.receipts.receipt import Receipt, step
from evicard.values.units import Unit

Number: TypeAlias = int | Decimal | Fraction
Kind: TypeAlias = Literal["pass", "fail", "gap"]
IntervalKind: TypeAlias = Literal["ci", "se", "sd"]
Notation: TypeAlias = Literal["bare", "display", "named", "written", "multiple"]
"""How a quantity's text gives its unit.

- `bare`: not at all, as for the figures of a report.
- `display`: as `duration`, `bytes` or `percent` chose. What is computed from it is bare.
- `named`: as the definition named it. What is computed from it shows the unit too.
- `written`: as a receipt wrote it. The next run may write another, so no bare number is taken to be in that unit.
- `multiple`: as a percentage times a number. That may be meant as a share of the number, so the same holds for it.
"""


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


class Uncertainty(Struct, frozen=True, omit_defaults=True, gc=False):
    """What the interval of an estimate means, and how it was found."""

    kind: Annotated[
        IntervalKind, Meta(description="A confidence interval, or one standard error or deviation to each side.")
    ]
    method: Annotated[str, Meta(description="How it was computed; `given` if the definition supplied the error.")]
    level: Annotated[float | None, Meta(description="The level of a confidence interval, such as 0.95.")] = None
    n: Annotated[
        int | tuple[int, int] | None, Meta(description="The sample size; for a speed-up, the new and the old one.")
    ] = None


class Interval(Struct, frozen=True, gc=False):
    """The ends of an estimate, exact and in the unit of its value."""

    low: Number
    high: Number
    uncertainty: Uncertainty
    is_symmetric: bool
    """Whether it is shown as `65.0 ± 4.2`, and not as `65.0 [60.7, 69.1]`."""
    texts: tuple[str, str, str] | None = None
    """Once it is rounded: the value, the low end and the high end, each as it is shown alone."""


class Formatted(Struct, frozen=True, gc=False):
    """A number with its unit, if it has one, and the text that shows it. Nothing is computed from the text."""

    exact: Number
    text: str
    """Empty for an inexact quotient, which must be rounded before it is shown."""
    unit: Unit | None = None
    """The unit of `exact`. The text of a duration may be in another."""
    notation: Notation = "bare"
    is_rounded: bool = True
    """Whether the text may hide digits of `exact`."""
    interval: Interval | None = None
    """Set for an estimate. The text then shows the interval too."""

    @property
    def shows_unit(self) -> bool:
        return self.unit is not None and self.notation != "bare"


PASS, FAIL, GAP = Verdict("pass", "PASS"), Verdict("fail", "FAIL"), Verdict("gap", "GAP")


class Value(Struct, gc=False):
    """What every expression gives. One with no sources was typed into the definition."""

    data: Any
    sources: tuple[Source, ...] = ()
    located: bool = False
    """Whether the data is exactly what stands at `sources[0]`. Only then do its parts have their own pointers."""
    receipt: Receipt | None = None
    """Set when this is a whole receipt."""
    total: Total | None = None
    """Set on an element of a list that is a table's total row, or was computed from one by `map`."""
    measured_like: tuple[Source, ...] = ()
    """For a computed number, places whose unit it still has: that of `r.ms` for `r.ms * 2`, none for `r.ms / 1000`."""
    is_siblings: bool = False
    """Set on the list of an XML element's children of one name. A key of that list is a key of its only element."""

    @property
    def unit_sources(self) -> tuple[Source, ...]:
        """The places whose keys may name this value's unit."""
        return self.sources if self.located else self.measured_like

    def part(self, key: str | int, suffix: str = "") -> "Value":
        """The member or element `key`, which must exist. A caller in a loop may pass `step(key)` as `suffix`."""
        data = self.data[key]
        if type(data) is Value:
            return replace(data, total=None) if data.total else data  # Taken by itself, a total is a row like any.
        if not self.located:
            return Value(data, self.sources)
        source = self.sources[0]
        return Value(data, (Source(source.receipt, source.pointer + (suffix or step(key))),), True)

    def elements(self) -> Iterator["Value"]:
        """The elements of a list. Those that are totals carry their mark."""
        totals = self.receipt.totals if self.receipt else {}
        for index, data in enumerate(self.data):
            element = data if type(data) is Value else self.part(index)
            yield replace(element, total=totals[index]) if index in totals else element


def exact(data: Any) -> Any:
    """The exact number behind a `Formatted` one. Any other data is returned as it is."""
    return data.exact if type(data) is Formatted else data


def interval_of(data: Any) -> Interval | None:
    """The interval of an estimate. None for any other data."""
    return data.interval if type(data) is Formatted else None


def receipt_value(receipt: Receipt) -> Value:
    """The whole of a receipt as a value. This parses it."""
    return Value(receipt.data, (Source(receipt.path, ""),), True, receipt)


def rows_value(receipt: Receipt) -> Value:
    """As `receipt_value`, but the data of a table or a log is `Rows`. Only a name in a `Scope` may stand for this."""
    return Value(receipt.parsed, (Source(receipt.path, ""),), True, receipt)


def with_records(value: Value) -> Value:
    """`value`, with a list in place of `Rows`."""
    return receipt_value(value.receipt) if value.receipt and isinstance(value.data, Rows) else value


def merged(first: tuple[Source, ...], second: tuple[Source, ...]) -> tuple[Source, ...]:
    """The sources of both, each once, in order."""
    if first and second:
        return tuple(dict.fromkeys(first + second))
    return first or second


def sources_of(values: Iterable[Value]) -> tuple[Source, ...]:
    """The sources of all `values`, each once, in order."""
    return tuple({source: None for value in values for source in value.sources})
