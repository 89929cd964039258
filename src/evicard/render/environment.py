"""How block templates are loaded and run. A project's own also have the limits of `custom/sandbox.py`."""

import re
from hashlib import sha256
from pathlib import Path
from typing import Any

import jinja2
from jinja2 import (
    BaseLoader,
    BytecodeCache,
    FileSystemBytecodeCache,
    FileSystemLoader,
    StrictUndefined,
    Template,
    nodes,
)
from jinja2.compiler import CodeGenerator, Frame
from jinja2.runtime import Context
from jinja2.utils import Namespace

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


def run_template(template: Template, context: dict[str, Any]) -> str:
    """As `Template.render`, which takes as long to set up as a small block takes to draw."""
    environment = template.environment
    running = Context(environment, {**environment.globals, **context}, template.name, template.blocks)
    try:
        return "".join(template.root_render_func(running))
    except Exception:
        environment.handle_exception()  # It raises again, with the template's lines in the traceback.
    finally:
        running.vars.clear()  # A macro refers back to its context, which would keep the card until a collection.


class _BlockCode(CodeGenerator):
    """Makes autoescape call `as_markup`, in place of the `escape` that a compiled template imports."""

    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline("from evicard.render.markup import as_markup as escape")


class BlockEnvironment(jinja2.Environment):
    """What built-in templates and a project's own have in common: autoescape, and a short list of filters."""

    code_generator_class: type[CodeGenerator] = _BlockCode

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
        self.globals = {"namespace": Namespace, "range": range}


class _DirectCode(_BlockCode):
    """Compiles `a.b` and `f(x)` to just that, where Jinja would ask the environment each time."""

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
    """Runs evicard's own templates, which need no sandbox. A test runs each in a project's sandbox too."""

    code_generator_class = _DirectCode
