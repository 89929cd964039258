"""How a Python function becomes a function of the expression language."""

from collections.abc import Callable, Iterable, Mapping
from types import ModuleType
from typing import TypeAlias

from msgspec import Struct

from evicard.values.model import Value


class Function(Struct, frozen=True):
    name: str
    run: Callable[..., Value]
    parameters: tuple[str, ...]
    """Those of `run` after `scope`. `each` (which may use `it`) and `lazy` get their argument unevaluated."""
    required: int
    """How many of the parameters have no default."""
    not_drawn: frozenset[str]
    conceals: frozenset[str]
    takes_rows: bool

    def usage(self) -> str:
        """The call as an error message shows it, such as `round(x[, digits])`."""
        shown_as = {"each": "it...", "lazy": "x"}
        names = [shown_as.get(parameter, parameter) for parameter in self.parameters]
        required = ", ".join(names[: self.required])
        optional = "".join(f"[, {name}]" for name in names[self.required :])
        return f"{self.name}({required}{optional})"


Functions: TypeAlias = Mapping[str, Function]
"""The functions that an expression may call, by name."""


def function(
    *, not_drawn: Iterable[str] = (), conceals: Iterable[str] = (), takes_rows: bool = False
) -> Callable[[Callable[..., Value]], Function]:
    """Declares a function of the language. Its name is the Python name, less a trailing underscore.

    A function that declares nothing gets the strictest reading from both of the rules below.

    `not_drawn` names the arguments that only steer or feed a computation, such as `digits`. A literal in any other
    argument is taken to reach the card, so the typed-number rule judges it.

    `conceals` names the arguments that cannot be told from the result, such as the list given to `count`. The privacy
    scan takes any other argument to be shown.

    `takes_rows` says that `xs` is read only through a `ListPass`, so that it may be `Rows` in place of a list.
    """

    def declare(run: Callable[..., Value]) -> Function:
        # The code object is read directly, because importing `inspect` would add to every start-up.
        parameters = run.__code__.co_varnames[1 : run.__code__.co_argcount]
        required = len(parameters) - len(run.__defaults__ or ())
        name = run.__name__.rstrip("_")
        declared = Function(name, run, parameters, required, frozenset(not_drawn), frozenset(conceals), takes_rows)
        if unknown := (declared.not_drawn | declared.conceals) - set(parameters):
            raise TypeError(f"{name}() has no parameter {', '.join(sorted(unknown))}")
        return declared

    return declare


def by_name(*functions: Function) -> dict[str, Function]:
    return {declared.name: declared for declared in functions}


def declared_in(*modules: ModuleType) -> dict[str, Function]:
    """The table of all functions that these modules declare."""
    members = [member for module in modules for member in vars(module).values()]
    return by_name(*(member for member in members if isinstance(member, Function)))
