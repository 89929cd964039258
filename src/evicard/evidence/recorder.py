"""The list of a card's claims. A value can reach a card only by being recorded here."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from evicard.base.text import printable
from evicard.evidence.card import CardText, value_of
from evicard.evidence.statement import Claim
from evicard.values.arithmetic import NUMBERS
from evicard.values.estimates import SPREAD, with_signs_at_values
from evicard.values.model import Formatted, Value, Verdict, interval_of
from evicard.values.numerals import followed_by
from evicard.values.operands import text_of
from evicard.values.quantities import figures_of, labelled
from evicard.values.scope import Scope
from evicard.values.units import unit_named


def _with_signs_placed(value: Value) -> Value:
    data = value.data
    if type(data) is str:
        return replace(value, data=with_signs_at_values(data))
    if interval_of(data):
        return replace(value, data=replace(data, text=with_signs_at_values(data.text)))
    return value


class ClaimRecorder:
    __slots__ = ("benchmark_of", "claims", "scope")

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.claims: list[Claim] = []
        self.benchmark_of: dict[int | None, Value] = {}
        """By a claim's index, the benchmark that the nearest `each` over benchmarks was at when it was recorded."""

    def record(self, value: Value, id: str, expression: str, label: str | None) -> CardText:
        """Lists `value` as a claim, and returns the text that shows it on the card."""
        data = value.data
        if self.scope.quoted_estimates:
            value = _with_signs_placed(value)
            data = value.data
        text = CardText(printable(data if type(data) is str else text_of(value)), len(self.claims), value)
        if type(data) is Verdict:
            text.kind = data.kind
            text.gap = data.kind == "gap"
        elif type(data) in NUMBERS:
            text.number = data
        elif data is None:
            text.gap = True
        self.claims.append(Claim(id, text.text, expression, value.sources, label, text.kind))
        if type(data) is Formatted:
            self.set_quantity(text, data)
            if data.interval:
                self.note_intervals(text, [value])
        elif self.scope.quoted_estimates and type(data) is str:
            quoted = (one for spread in SPREAD.finditer(data) for one in self.scope.quoted_as(spread[0], value))
            self.note_intervals(text, quoted)
        return text

    def note_intervals(self, text: CardText, values: Iterable[Value]) -> None:
        """Lists what the intervals of the estimates among `values` mean, under the claim of `text`, which shows them.

        The card's note on its intervals is made from these, so a block that draws a list of estimates calls this.
        """
        if text.claim is not None:
            meanings = (interval.uncertainty for value in values if (interval := interval_of(value.data)))
            self.claims[text.claim].intervals = tuple(dict.fromkeys(meanings))

    def note_benchmark(self, entry: Value, first: int) -> None:
        """Notes that the claims from `first` on were recorded for this benchmark."""
        for index in range(first, len(self.claims)):
            self.benchmark_of.setdefault(index, entry)

    def set_quantity(self, text: CardText, quantity: Formatted) -> None:
        """Notes the number and the unit that a recorded text stands for. The text stays as it is."""
        text.number, text.unit, text.shows_unit = quantity.exact, quantity.unit, quantity.shows_unit
        text.interval = quantity.interval
        if value_of(text).data is not quantity:
            text._value = replace(value_of(text), data=quantity)
        if quantity.unit and text.claim is not None:
            self.claims[text.claim].unit = quantity.unit.name

    def respell(self, text: CardText | None, following: str) -> None:
        """Gives a Korean number in words the form that it takes before `following`."""
        if text and text.claim is not None and (value := followed_by(value_of(text), following)) is not text._value:
            text._value = value
            text.text = self.claims[text.claim].text = text_of(value)

    def label(self, text: CardText | None, unit: CardText | None) -> None:
        """Gives a number the `unit` that the card writes beside it. Raises if it is known to be in another."""
        if text and text.number is not None and unit and unit.text.strip() and not unit.gap:
            quantity = labelled(value_of(text), unit_named(unit.text))
            if type(quantity) is Formatted:
                self.set_quantity(text, quantity)

    def read_quantities(self, texts: Sequence[CardText]) -> None:
        """Reads texts such as `1.2 s` as quantities, each in the light of the others. Raises for any other text."""
        for text, figure in zip(texts, figures_of([value_of(text) for text in texts]), strict=True):
            if type(figure) is Formatted:
                self.set_quantity(text, figure)
