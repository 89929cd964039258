"""What one card's expressions can see, and what they leave behind: words used, limits compared and work done."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from evicard.base import limits
from evicard.base.findings import UsageError
from evicard.values.guards import Guards
from evicard.values.model import Kind, Value
from evicard.values.verdicts import Verdicts, truth

Compiled: TypeAlias = Callable[["Scope"], Value]
Attached: TypeAlias = Callable[[str], Value]
"""Gives a value whose `receipt` is the verified file at a project path. It need not be parsed."""


class Scope(dict[str, Value]):
    """Values by name. A name in `pending` is computed when it is first used, so `[values]` may come in any order."""

    __slots__ = ("attached", "guards", "invariant", "pending", "redacted", "reports", "steps", "verdicts", "wording")

    def __init__(self, words: dict[str, Kind], attached: Attached) -> None:
        self.verdicts = Verdicts(words)
        self.attached = attached
        self.pending: dict[str, Compiled] = {}
        self.reports: dict[object, Value] = {}
        self.guards = Guards()
        self.redacted: list[str] = []
        """Texts that the card withholds. One may be a key too, and so stand in another value's pointer."""
        self.wording: set[str] = set()
        """The sentences that evicard itself, and not a receipt, put into values: a report's `reason`, for one."""
        self.steps = limits.EXPRESSION_STEPS
        self.invariant: dict[object, Any] | None = None
        """During a pass over a list, what is the same for every element, and so is computed once."""

    def __missing__(self, name: str) -> Value:
        if name not in self.pending:
            raise UsageError("expression", f"the value '{name}' depends on itself", fix="read it from a receipt")
        compute = self.pending.pop(name)
        try:
            value = self[name] = compute(self)
        finally:
            self.pending[name] = compute
        return value

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            fix = "name a result that is used inside a list function in [values], so that it is computed once"
            raise UsageError("limit", "the expressions are past the limit on list elements visited", fix=fix)

    def apply(self, function: Compiled, elements: Sequence[Value]) -> list[Value]:
        """The result of `function` with `it` as each of `elements`."""
        outer, invariant = self.get("it"), self.invariant
        if invariant is None:
            self.invariant = {}
        try:
            return [function(self) for self["it"] in elements]
        finally:
            self.invariant = invariant
            if outer is not None:
                self["it"] = outer

    def holds(self, value: Value) -> bool | None:
        """A boolean, verdict or GAP as true, false or unknown."""
        return value.data if type(value.data) is bool else truth(self.verdicts.read(value))
