"""The Jinja environments of block templates. They see evaluated values and drawing helpers, and nothing else."""

import re
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import FunctionType, MethodType
from typing import Any

import jinja2
import jinja2.sandbox
from jinja2 import BaseLoader, BytecodeCache, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.environment import TemplateModule
from jinja2.exceptions import SecurityError
from jinja2.runtime import Context, LoopContext, Macro
from jinja2.utils import Namespace
from msgspec import Struct

from evicard.evidence.card import CardText, Series
from evicard.render.canvas import Canvas

SUFFIX = ".svg.jinja"

_FILTERS = (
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
_HELPER_TYPES = frozenset({MethodType, FunctionType, type(cache(len))})
"""Methods of strings, lists and dicts are of other types, so a template cannot call them."""
_READABLE_TYPES = (Canvas, CardText, Series, Struct, LoopContext, Namespace, TemplateModule)
_INDENTATION = re.compile(r"(?m)^ +")


class BuiltInLoader(FileSystemLoader):
    """Loads the built-in templates without their indentation, which would be most of a card's source."""

    def __init__(self) -> None:
        super().__init__(Path(__file__).parent / "templates")

    def get_source(self, environment: Any, template: str) -> tuple[str, str, Any]:
        source, path, is_current = super().get_source(environment, template)
        # Helpers end their own lines. `trim_blocks` drops a newline after a comment, though not after an expression.
        source = _INDENTATION.sub("", source).replace("}}\n", "}}{##}\n")
        return source, path, is_current


def bytecode_cache() -> BytecodeCache | None:
    """Jinja keys bytecode by the template alone, but it depends on Jinja's version and on this module too."""
    try:
        key = sha256(Path(__file__).read_bytes() + jinja2.__version__.encode()).hexdigest()[:16]
        return FileSystemBytecodeCache(pattern=f"evicard-{key}-%s.cache")
    except (OSError, RuntimeError):
        return None  # There is no safe temporary folder, so each run compiles the templates.


class BlockEnvironment(jinja2.sandbox.SandboxedEnvironment):
    """What a block template may do: it has autoescape, and a short list of what it may read and call.

    That list replaces Jinja's own list of what is unsafe. It is stricter, and quicker for every value drawn.
    """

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
        if attribute[0] != "_" and isinstance(obj, _READABLE_TYPES):
            try:
                return getattr(obj, attribute)
            except AttributeError:
                pass
        elif type(obj) is dict and attribute in obj:
            return obj[attribute]
        return self.undefined(obj=obj, name=attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        if not isinstance(obj, list | tuple | dict | str):
            return self.getattr(obj, str(argument) or "_")  # An empty name is undefined, like a private one.
        try:
            return obj[argument]
        except (LookupError, TypeError):
            return self.undefined(obj=obj, name=argument)

    def call(__self, __context: Context, __obj: Any, *args: Any, **kwargs: Any) -> Any:
        if type(__obj) in _HELPER_TYPES:
            # Jinja passes these along for functions that ask for the context, which no helper does.
            kwargs.pop("_loop_vars", None)
            kwargs.pop("_block_vars", None)
            return __obj(*args, **kwargs)
        if isinstance(__obj, Macro | StrictUndefined) or __obj is Namespace:
            return __context.call(__obj, *args, **kwargs)
        raise SecurityError("only helpers and macros can be called")


class _DirectCode(CodeGenerator):
    """Compiles `a.b` and `f(x)` to just that, where Jinja would ask the environment each time."""

    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline("from evicard.render.markup import as_markup as escape")

    def visit_Getattr(self, node: nodes.Getattr, frame: Frame) -> None:
        self.visit(node.node, frame)
        self.write(f".{node.attr}")

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        if forward_caller or node.dyn_args or node.dyn_kwargs:
            super().visit_Call(node, frame, forward_caller=forward_caller)
            return
        self.visit(node.node, frame)
        self.write("(")
        for argument in (*node.args, *node.kwargs):
            self.visit(argument, frame)
            self.write(", ")
        self.write(")")


class BuiltInEnvironment(BlockEnvironment):
    """Runs evicard's own templates, without the checks. A test runs each in a project's sandbox too."""

    code_generator_class = _DirectCode
