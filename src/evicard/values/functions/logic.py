"""Functions of verdicts and of GAP."""

from evicard.values.functions.lists import ListPass
from evicard.values.functions.registry import function
from evicard.values.model import Value, sources_of
from evicard.values.operands import AbsentError, error_citing, is_gap, text_of, where_from
from evicard.values.scope import Compiled, Scope
from evicard.values.verdicts import all_of


@function(conceals=["x"])
def verdict(scope: Scope, x: Value) -> Value:
    return Value(scope.verdicts.read(x), x.sources)


@function(not_drawn=["xs", "each"], conceals=["xs", "each"])
def all_(scope: Scope, xs: Value, each: Compiled | None = None) -> Value:
    walk = ListPass(scope, xs, each)
    return walk.result(all_of([scope.verdicts.read(result) for result in walk]))


@function(not_drawn=["claimed", "recomputed"], conceals=["claimed", "recomputed"])
def agree(scope: Scope, claimed: Value, recomputed: Value) -> Value:
    """The claimed verdict, provided that the recomputed one is of the same kind."""
    said, found = scope.verdicts.read(claimed), scope.verdicts.read(recomputed)
    sources = sources_of((claimed, recomputed))
    if said.kind != found.kind:
        basis = ", ".join(map(str, recomputed.sources[:4]))
        message = f"{where_from(claimed)} says {text_of(claimed)}, but recomputed from {basis} it is {found.word}"
        raise error_citing(
            "contradiction", message, sources, "run the tool again; its verdict and its figures must agree"
        )
    return Value(said, sources)


@function()
def maybe(scope: Scope, lazy: Compiled) -> Value:
    """The argument's value, or GAP if a key or index in it is absent."""
    try:
        return lazy(scope)
    except AbsentError as error:
        return Value(None, error.container.sources)


@function(not_drawn=["x"], conceals=["x"])
def known(scope: Scope, x: Value) -> Value:
    return Value(not is_gap(x.data), x.sources)
