"""The Jinja environment of block templates. They see evaluated values and drawing helpers, and nothing else."""

import re
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from types import FunctionType, MethodType
from typing import Any

import jinja2
from jinja2 import BaseLoader, BytecodeCache, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.exceptions import SecurityError
from jinja2.runtime import Context, LoopContext, Macro
from jinja2.sandbox import SandboxedEnvironment
from jinja2.utils import Namespace
from msgspec import Struct

from evicard.evidence.card import CardText
from evicard.render.canvas import Canvas

SUFFIX = ".svg.jinja"

_FILTERS: tuple[str, ...] = (
    "abs",
    "batch",
    "default",
    "first",
    "float",
    "int",
    "join",
    "last",
    "length",
    "list",
    "lower",
    "map",
    "max",
)
_FILTERS += (
    "min",
    "reject",
    "rejectattr",
    "reverse",
    "round",
    "select",
    "selectattr",
    "sort",
    "sum",
    "unique",
    "upper",
)
_HELPERS = frozenset({MethodType, partial, FunctionType, type(cache(len))})


class BuiltIn(FileSystemLoader):
    """The built-in templates without their indentation, which would be most of a card's source."""

    def __init__(self) -> None:
        super().__init__(Path(__file__).parent / "templates")

    def get_source(self, environment: Any, template: str) -> tuple[str, str, Any]:
        source, path, current = super().get_source(environment, template)
        return re.sub(r"(?<=}})\n", "{##}\n", re.sub(r"(?m)^ +", "", source)), path, current


def bytecode_cache() -> BytecodeCache | None:
    """Jinja keys bytecode by the template alone, but it depends on Jinja's version and on this module too."""
    try:
        key = sha256(Path(__file__).read_bytes() + jinja2.__version__.encode()).hexdigest()[:16]
        return FileSystemBytecodeCache(pattern=f"evicard-{key}-%s.cache")
    except (OSError, RuntimeError):
        return None


class Sandbox(SandboxedEnvironment):
    """An allowlist in place of Jinja's list of what is unsafe: it is stricter, and quicker for every value drawn."""

    def __init__(self, loader: BaseLoader, cache: BytecodeCache | None = None) -> None:
        super().__init__(
            loader=loader,
            autoescape=True,
            trim_blocks=True,
            lstrip_blocks=True,
            undefined=StrictUndefined,
            auto_reload=False,
            bytecode_cache=cache,
        )
        self.filters = {name: self.filters[name] for name in _FILTERS}
        self.globals = {"namespace": Namespace, "range": self.globals["range"]}

    def getattr(self, obj: Any, attribute: str) -> Any:
        if attribute[0] != "_" and isinstance(obj, (Struct, CardText, Canvas, LoopContext, Namespace)):
            try:
                return getattr(obj, attribute)
            except AttributeError:
                pass
        elif type(obj) is dict and attribute in obj:
            return obj[attribute]
        return self.undefined(obj=obj, name=attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        if not isinstance(obj, list | tuple | dict | str):
            return self.getattr(obj, str(argument) or "_")
        try:
            return obj[argument]
        except (LookupError, TypeError):
            return self.undefined(obj=obj, name=argument)

    def call(__self, __context: Context, __obj: Any, *args: Any, **kwargs: Any) -> Any:
        if type(__obj) in _HELPERS:
            # Jinja passes these along for functions that ask for the context, which no helper does.
            kwargs.pop("_loop_vars", None)
            kwargs.pop("_block_vars", None)
            return __obj(*args, **kwargs)
        if isinstance(__obj, Macro | StrictUndefined) or __obj is Namespace:
            return __context.call(__obj, *args, **kwargs)
        raise SecurityError("only helpers and macros can be called")


class _Direct(CodeGenerator):
    """Compiles attributes and calls to plain Python."""

    def visit_Getattr(self, node: nodes.Getattr, frame: Frame) -> None:
        self.visit(node.node, frame)
        self.write(f".{node.attr}")

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        self.visit(node.node, frame)
        self.write("(")
        for argument in (*node.args, *node.kwargs):
            self.visit(argument, frame)
            self.write(", ")
        self.write(")")


class TrustedEnvironment(Sandbox):
    """For the built-in templates alone, which the tests hold to the sandbox, so that a card need not.

    They write only numbers, colours and what helpers return, which is escaped already.
    """

    code_generator_class = _Direct

    def __init__(self, cache: BytecodeCache | None) -> None:
        super().__init__(BuiltIn(), cache)
        self.autoescape = False
