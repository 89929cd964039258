"""The state of one card's evaluation: the names that its expressions can read, and what they record as they run."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias

from evicard.base import limits
from evicard.base.findings import UsageError
from evicard.base.language import ENGLISH, Language
from evicard.receipts.receipt import Receipt
from evicard.values.estimates import SPREAD, ends_of
from evicard.values.guards import Guards
from evicard.values.model import Kind, Number, Source, Value, exact, interval_of
from evicard.values.verdicts import Verdicts, truth

Compiled: TypeAlias = Callable[["Scope"], Value]
Attached: TypeAlias = Callable[[str], Value]
"""Gives a value whose `receipt` is the verified file at a project path. It need not be parsed."""


class Scope(dict[str, Value]):
    """Values by name. A name in `pending` is computed when it is first used, so `[values]` may come in any order."""

    __slots__ = (
        "attached",
        "bare_estimates",
        "benchmarks",
        "guards",
        "invariant",
        "language",
        "outer",
        "pending",
        "quoted_estimates",
        "receipts",
        "redacted",
        "reports",
        "speed_ups",
        "steps",
        "tables",
        "verdicts",
        "wording",
    )

    def __init__(self, words: dict[str, Kind], attached: Attached, language: Language = ENGLISH) -> None:
        self.language = language
        self.verdicts = Verdicts(words)
        self.attached = attached
        self.pending: dict[str, Compiled] = {}
        self.reports: dict[object, Value] = {}
        """The results of the report functions, so that each report is read once."""
        self.guards = Guards()
        self.redacted: list[str] = []
        """The texts given to `redact`. One may also be an object's key, so it must be cut from pointers too."""
        self.wording: set[str] = set()
        """The sentences that evicard itself, and not a receipt, put into values: a report's `reason`, for one."""
        self.quoted_estimates: dict[str, list[Value]] = {}
        """The estimates that became part of a longer text, by their spreads. The card still says what they mean."""
        self.bare_estimates: dict[tuple[Number, tuple[Source, ...]], Value] = {}
        """The estimates whose `.value` was taken, by that number and its sources. Rounding changes neither."""
        self.speed_ups: set[tuple[Number, tuple[Source, ...]]] = set()
        """Each speed-up that was computed, with its sources. None of them may be written as "% faster"."""
        self.benchmarks: dict[int, Value] = {}
        """Each entry that `benchmarks` gave, by the `id` of its data."""
        self.outer: Value | None = None
        """The `it` of the list function around the one that is running."""
        self.steps = limits.EXPRESSION_STEPS
        """How many more list elements may be visited."""
        self.receipts: dict[str, Receipt] = {}
        """The card's receipts by path. Each keeps the tables of its own lists, for the next card."""
        self.tables: dict[object, Any] = {}
        """The tables of other lists."""
        self.invariant: dict[object, Any] | None = None
        """Results that do not depend on `it`, kept for the length of a pass over a list. None outside such a pass."""

    def __missing__(self, name: str) -> Value:
        if name not in self.pending:
            raise UsageError("expression", f"the value '{name}' depends on itself", fix="read it from a receipt")
        # The name is out of `pending` while it is computed, which is how a cycle is noticed above.
        compute = self.pending.pop(name)
        try:
            value = self[name] = compute(self)
        finally:
            self.pending[name] = compute
        return value

    def learn_limits(self) -> bool:
        """Returns whether a limit may change a rounded figure. If so, an evaluation from now on knows that limit."""
        learned = self.guards.with_limits()
        self.guards = learned or self.guards
        return learned is not None

    def note_quoted(self, values: Iterable[Value]) -> None:
        """Records the estimates among `values`, which are about to be joined into a text."""
        for value in values:
            if interval_of(value.data) and (spread := SPREAD.search(value.data.text)):
                self.quoted_estimates.setdefault(spread[0], []).append(value)

    def quoted_as(self, spread: str, text: Value) -> list[Value]:
        """The estimates that a spread in `text` may belong to. Of several, those whose sources the text cites."""
        alike, cited = self.quoted_estimates.get(spread, []), set(text.sources)
        return [value for value in alike if cited.issuperset(value.sources)] or alike

    def note_bare(self, estimate: Value) -> None:
        self.bare_estimates[exact(estimate.data), estimate.sources] = estimate

    def note_benchmarks(self, entries: list[Value]) -> None:
        self.benchmarks |= {id(entry.data): entry for entry in entries}

    def note_speed_up(self, ratio: Value) -> Value:
        if ratio.data is not None:
            figures = (ratio, *ends_of(ratio)) if interval_of(ratio.data) else (ratio,)
            self.speed_ups |= {(exact(figure.data), ratio.sources) for figure in figures}
        return ratio

    def estimate_behind(self, number: Value) -> Value | None:
        """The estimate whose `.value` this number is, if any."""
        return self.bare_estimates.get((exact(number.data), number.sources))

    def spend(self, steps: int) -> None:
        """Counts visited list elements against the limit, which stops nested list functions from running for ever."""
        self.steps -= steps
        if self.steps < 0:
            fix = "name a result that is used inside a list function in [values], so that it is computed once"
            raise UsageError(
                "limit", "the expressions are past the limit on how many list elements they may read", fix=fix
            )

    def apply(self, function: Compiled, elements: Sequence[Value]) -> list[Value]:
        """The result of `function` with `it` as each of `elements`."""
        if self.invariant is None:
            with self.keeping_invariants():
                return self.apply(function, elements)
        outer, outermost = self.get("it"), self.outer
        self.outer = outer
        try:
            results = []
            for element in elements:
                self["it"] = element
                results.append(function(self))
            return results
        finally:
            self.outer = outermost
            if outer is not None:
                self["it"] = outer

    @contextmanager
    def keeping_invariants(self) -> Iterator[None]:
        before = self.invariant
        if before is None:
            self.invariant = {}
        try:
            yield
        finally:
            self.invariant = before

    def holds(self, value: Value) -> bool | None:
        """A boolean, verdict or GAP as true, false or unknown."""
        return value.data if type(value.data) is bool else truth(self.verdicts.read(value))
