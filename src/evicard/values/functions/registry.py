"""How a Python function becomes one of the language's: its parameters after `scope` are the language's too."""

from collections.abc import Callable
from typing import TypeVar

from msgspec import Struct

from evicard.values.model import Value

_F = TypeVar("_F", bound=Callable[..., Value])


class Function(Struct, frozen=True):
    name: str
    run: Callable[..., Value]
    parameters: tuple[str, ...]
    """One named `each` gets the unevaluated argument, in which `it` is known; one named `lazy` gets it without."""
    required: int

    def usage(self) -> str:
        names = [parameter.replace("each", "it...").replace("lazy", "x") for parameter in self.parameters]
        optional = "".join(f"[, {one}]" for one in names[self.required :])
        return f"{self.name}({', '.join(names[: self.required])}{optional})"


FUNCTIONS: dict[str, Function] = {}


def function(run: _F) -> _F:
    parameters = run.__code__.co_varnames[1 : run.__code__.co_argcount]
    name = run.__name__.rstrip("_")
    FUNCTIONS[name] = Function(name, run, parameters, len(parameters) - len(run.__defaults__ or ()))
    return run
