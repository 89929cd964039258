"""The sandbox for a project's own templates, which may be a stranger's: their work and their output are bounded."""

import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from functools import wraps
from typing import Any

from jinja2 import ChoiceLoader, FunctionLoader, TemplateSyntaxError, Undefined, nodes
from jinja2.exceptions import SecurityError
from jinja2.runtime import Context
from jinja2.visitor import NodeTransformer
from markupsafe import Markup

from evicard.base import limits
from evicard.base.findings import EvicardError, UsageError
from evicard.base.text import printable
from evicard.base.watchdog import within
from evicard.blocks.sandbox import BuiltIn, Sandbox
from evicard.evidence.card import Piece

_MOST_OUTPUT = 40 * limits.CARD_TEXT
_LARGEST = 10**18


class _Meters(NodeTransformer):
    """Puts a meter on the loops and concatenations, which Jinja's sandbox does not see."""

    def visit_For(self, node: nodes.For) -> nodes.Node:
        self.generic_visit(node)
        node.iter = nodes.Filter(node.iter, "metered", [], [], None, None, lineno=node.lineno)
        return node

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:
        self.generic_visit(node)
        return nodes.Filter(nodes.List(node.nodes), "join", [], [], None, None, lineno=node.lineno)

    def visit_ScopedEvalContextModifier(self, node: nodes.Node) -> nodes.Node:
        raise TemplateSyntaxError("autoescape cannot be turned off, because text must stay text", node.lineno)


class Metered(Sandbox):
    intercepted_binops = frozenset({"+", "*", "**", "%"})

    def __init__(self, sources: Mapping[str, str]) -> None:
        """`sources` are the files of `templates/`, by project name."""
        by_leaf = {path.removeprefix("templates/"): (source, path, None) for path, source in sources.items()}
        super().__init__(ChoiceLoader([FunctionLoader(by_leaf.get), BuiltIn()]))
        self.optimized = False
        self.finalize = self._output
        self._sources = sources
        self._steps = self._written = 0
        self.filters = {name: self._charged(function) for name, function in self.filters.items()}
        self.filters |= {"metered": self._metered, "join": self._join}

    def render(self, path: str, context: dict[str, Any]) -> str:
        self._steps = self._written = 0
        try:
            with within(limits.REGEX_SECONDS, "drawing the block"):
                return self.get_template(path.removeprefix("templates/")).render(context)
        except EvicardError as error:
            raise error.at(*self._place(error, path)) if isinstance(error, UsageError) else error from None
        except TemplateSyntaxError as error:
            raise UsageError("template", str(error.message), error.filename or path, error.lineno) from None
        except Exception as error:  # A template can raise whatever an operator or a helper does.
            message = "the template calls itself without end" if isinstance(error, RecursionError) else str(error)
            fix = "docs/templates.md lists what a template can use"
            raise UsageError("template", message or type(error).__name__, *self._place(error, path), fix) from None

    def _place(self, error: Exception, path: str) -> tuple[str, int | None]:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in self._sources]
        return (frames[-1].filename, frames[-1].lineno) if frames else (path, None)

    def _parse(self, source: str, name: str | None, filename: str | None) -> nodes.Template:
        tree = _Meters().visit(super()._parse(source, name, filename))
        return tree.set_environment(self)  # type: ignore[no-any-return]

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > limits.TEMPLATE_STEPS:
            raise UsageError("limit", f"the template is past the limit of {limits.TEMPLATE_STEPS:,} steps")

    def _metered(self, elements: Iterable[Any]) -> Iterator[Any]:
        for element in elements:
            self._spend(1)
            yield element

    def _charged(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def charged(*args: Any, **kwargs: Any) -> Any:
            given = (*args, *kwargs.values())
            self._spend(1 + sum(len(one) for one in given if isinstance(one, list | tuple | range)) // 20)
            if "batch" in function.__name__ or "round" in function.__name__:
                self._spend(sum(abs(one) for one in given[1:] if isinstance(one, int)))
            if "upper" in function.__name__ or "lower" in function.__name__:
                self._output(args[0])
            return function(*args, **kwargs)

        return charged

    def _output(self, value: Any) -> Any:
        if value is None:
            return ""
        if not isinstance(value, str | int | float | Piece | Undefined) and not hasattr(value, "as_integer_ratio"):
            raise SecurityError("only text and numbers can be written; an item's are item.label, item.value and so on")
        self._written += len(str(value)) + 1
        if self._written > _MOST_OUTPUT:
            raise UsageError("limit", f"the template is past the limit of {_MOST_OUTPUT:,} characters of output")
        return printable(value) if type(value) is str else value

    def _join(self, parts: Iterable[Any], separator: Any = "") -> str:
        texts = [(self._output(separator), self._output(part))[1] for part in parts]
        if any(isinstance(text, Markup) for text in texts):
            return Markup.escape(separator).join(texts)
        return str(separator).join(map(str, texts))

    def call(__self, __context: Context, __obj: Any, *args: Any, **kwargs: Any) -> Any:
        __self._spend(1)
        return super().call(__context, __obj, *args, **kwargs)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if isinstance(left, Sized) or isinstance(right, Sized):
            if operator != "+":
                raise SecurityError(f"`{operator}` takes numbers only")
            self._spend((len(left) + len(right)) // 20)
        elif operator != "+" and (max(abs(left), abs(right)) > _LARGEST or (operator == "**" and abs(right) > 64)):
            raise SecurityError("the number is too large for a drawing")
        return super().call_binop(context, operator, left, right)
