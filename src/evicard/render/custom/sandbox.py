"""The sandbox for a project's own templates, which may be a stranger's: their work and their output are bounded."""

import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import wraps
from typing import Any

from jinja2 import FunctionLoader, TemplateNotFound, TemplateSyntaxError, Undefined, nodes, pass_context
from jinja2.exceptions import SecurityError
from jinja2.filters import make_attrgetter
from jinja2.runtime import Context
from jinja2.utils import Namespace
from jinja2.visitor import NodeTransformer
from markupsafe import Markup, escape

from evicard.base import limits
from evicard.base.findings import EvicardError, UsageError, did_you_mean
from evicard.base.text import printable
from evicard.base.watchdog import cpu_time_limit
from evicard.evidence.card import CardText
from evicard.render.custom import arithmetic
from evicard.render.custom.origins import Origins, lines_of, marked, typed_words
from evicard.render.environment import Sandbox

_MOST_OUTPUT = 40 * limits.CARD_TEXT
_BULK = 20
"""Elements or characters that count as one step."""
_HELP = "docs/templates.md lists what a template can use"


def _through(name: str, node: nodes.Expr, *constants: object) -> nodes.Filter:
    return nodes.Filter(node, name, [nodes.Const(one) for one in constants], [], None, None, lineno=node.lineno)


class _Meters(NodeTransformer):
    """Puts a meter on what Jinja's sandbox does not see. No template can spell these filters' names."""

    def __init__(self, origins: Origins, path: str) -> None:
        self._origins, self._path = origins, path

    def visit_Output(self, node: nodes.Output) -> nodes.Node:
        written: list[nodes.Expr] = []
        for child in node.nodes:
            if isinstance(child, nodes.TemplateData):
                text = "".join(marked(text, self._origins.number(self._path, at)) for text, at in lines_of(child))
                written.append(_through("#markup", nodes.Const(text, lineno=child.lineno)))
            else:
                written.append(_through("#written", self.visit(child), self._origins.number(self._path, child.lineno)))
        return nodes.Output(written, lineno=node.lineno)

    def visit_For(self, node: nodes.For) -> nodes.Node:
        self.generic_visit(node)
        node.iter = _through("#turns", node.iter)  # type: ignore[arg-type]
        return node

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:
        self.generic_visit(node)
        return _through("join", nodes.List(node.nodes, lineno=node.lineno))

    def _collection(self, node: Any) -> Any:
        self.generic_visit(node)
        return node if getattr(node, "ctx", "load") != "load" else _through("#weighed", node)

    def _inclusion(self, node: Any) -> Any:
        node.template = _through("#weighed", self.visit(node.template))
        return node

    visit_List = visit_Tuple = visit_Dict = _collection
    visit_Include = visit_Import = visit_FromImport = visit_Extends = _inclusion

    def visit_ScopedEvalContextModifier(self, node: nodes.Node) -> nodes.Node:
        raise TemplateSyntaxError("autoescape cannot be turned off, because text must stay text", node.lineno)


class Metered(Sandbox):
    intercepted_binops = frozenset({"+", "-", "*", "/", "//", "**", "%"})

    def __init__(self, sources: Mapping[str, str]) -> None:
        """`sources` are the files of `templates/`, by project name."""
        by_leaf = {path.removeprefix("templates/"): (source, path, None) for path, source in sources.items()}
        super().__init__(FunctionLoader(by_leaf.get))
        self.optimized = False
        self.origins = Origins()
        self.typed: dict[str, list[tuple[str, int]]] = {}
        """By file, what it spells out as text, with the line."""
        self.used: dict[str, None] = {}
        """The files that the last drawing came from."""
        self._sources = sources
        self._steps = self._written = 0
        self.filters |= {
            "join": self._join,
            "sum": self._sum,
            "round": arithmetic.rounded,
            "float": arithmetic.as_float,
        }
        self.filters |= {
            "int": lambda value: int(arithmetic.as_float(value)),
            "abs": lambda x: abs(arithmetic.amount(x)),
        }
        self.filters |= {"string": self._text, "trim": lambda value: self._text(value).strip()}
        self.filters |= dict.fromkeys(("e", "escape"), lambda value: escape(self._text(value)))
        self.filters = {name: self._charged(name, function) for name, function in self.filters.items()}
        self.tests = {name: self._charged(name, function) for name, function in self.tests.items()}
        self.filters |= {
            "#markup": pass_context(lambda _, text: self._text(Markup(text))),
            "#written": pass_context(lambda _, value, origin: Markup(marked(escape(self._text(value)), origin))),
            "#turns": pass_context(lambda _, elements: self._turns(elements)),
            "#weighed": pass_context(lambda _, value: self._weighed(value)),
        }

    def render(self, path: str, context: dict[str, Any]) -> str:
        self._steps = self._written = 0
        self.used = {}
        try:
            with cpu_time_limit(limits.REGEX_SECONDS, "drawing the block"):
                return self.get_template(path.removeprefix("templates/")).render(context)
        except EvicardError as error:
            raise error.at(*self._place(error, path)) from None
        except TemplateSyntaxError as error:
            raise UsageError("template", str(error.message), error.filename or path, error.lineno, _HELP) from None
        except Exception as error:  # A template can raise whatever an operator or a helper does.
            raise UsageError("template", _worded(error), *self._place(error, path), _HELP) from None

    def _place(self, error: Exception, path: str) -> tuple[str, int | None]:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in self._sources]
        return (frames[-1].filename, frames[-1].lineno) if frames else (path, None)

    def _load_template(self, name: str, globals: Any) -> Any:
        template = super()._load_template(name, globals)
        self.used[str(template.filename)] = None
        return template

    def _parse(self, source: str, name: str | None, filename: str | None) -> nodes.Template:
        if len(source) > limits.CARD_TEXT:
            raise UsageError("limit", f"the template is past the limit of {limits.CARD_TEXT:,} characters", filename)
        tree = super()._parse(source, name, filename)
        self.typed[str(filename)] = list(typed_words(tree))
        return _Meters(self.origins, str(filename)).visit(tree).set_environment(self)  # type: ignore[no-any-return]

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > limits.TEMPLATE_STEPS:
            raise UsageError("limit", f"the template is past the limit of {limits.TEMPLATE_STEPS:,} steps")

    def _weighed(self, value: Any) -> Any:
        """Charges for all that `value` holds: a list of a list twice over is cheap to make, but not to compare."""
        pending = [value]
        while pending:
            one = pending.pop()
            if isinstance(one, Namespace):
                one = one._Namespace__attrs
            self._spend(1 + (len(one) // _BULK if isinstance(one, str | list | tuple | dict | range) else 0))
            if isinstance(one, list | tuple | dict):
                inside = (*one, *one.values()) if isinstance(one, dict) else one
                pending += [each for each in inside if isinstance(each, str | list | tuple | dict | range | Namespace)]
        return value

    def _turns(self, elements: Iterable[Any]) -> Iterator[Any]:
        for element in elements:
            self._spend(1)
            yield element

    def _charged(self, name: str, function: Any) -> Callable[..., Any]:
        @wraps(function)
        def charged(*args: Any, **kwargs: Any) -> Any:
            given = self._weighed((*args, *kwargs.values()))
            if name == "batch":
                self._spend(sum(abs(one) for one in given if isinstance(one, int)))
            if name in ("odd", "even", "divisibleby"):  # On text, their `%` would be formatting.
                args = tuple(map(arithmetic.amount, args))
            if name in ("upper", "lower"):
                args = (self._text(args[0]),)
            result = function(*args, **kwargs)
            return map(self._weighed, result) if isinstance(result, Iterator) else self._weighed(result)

        return charged

    def _text(self, value: Any) -> str:
        if not isinstance(value, str | int | float | Decimal | Fraction | CardText | Undefined | None):
            raise SecurityError("only text and numbers can be written; an item's are item.label, item.value and so on")
        if isinstance(value, float | Fraction):
            value = arithmetic.spelt(arithmetic.amount(value))
        text = value if isinstance(value, Markup) else printable("" if value is None else str(value))
        self._written += len(text) + 1
        if self._written > _MOST_OUTPUT:
            raise UsageError("limit", f"the template is past the limit of {_MOST_OUTPUT:,} characters of output")
        return text

    def _join(self, parts: Iterable[Any], separator: Any = "", attribute: str | None = None) -> str:
        # The separator is charged for each time that it is written.
        texts = [(self._text(separator), self._text(part))[1] for part in map(make_attrgetter(self, attribute), parts)]
        glue = self._text(separator)
        return (escape(glue) if any(isinstance(text, Markup) for text in texts) else glue).join(texts)

    def _sum(self, parts: Iterable[Any], attribute: str | None = None) -> int | float:
        return arithmetic.total(map(make_attrgetter(self, attribute), parts))

    def getattr(self, obj: Any, attribute: str) -> Any:
        if not isinstance(found := super().getattr(obj, attribute), Undefined) or isinstance(obj, Undefined):
            return found
        keys = [key for key in getattr(obj, "__struct_fields__", getattr(obj, "__slots__", ())) if key[0] != "_"]
        hint = did_you_mean(attribute, keys, "the keys") if keys else "what it is asked of is absent, or has no keys"
        return self.undefined(f"there is no '{attribute}' here: {hint}")

    def getitem(self, obj: Any, argument: Any) -> Any:
        if not isinstance(argument, int | str | slice | None):
            raise SecurityError("an index is a whole number or a name")
        return super().getitem(obj, argument)

    def call(__self, __context: Context, __obj: Any, *args: Any, **kwargs: Any) -> Any:
        __self._weighed((*args, *(value for key, value in kwargs.items() if key[0] != "_")))
        __self._spend(sum(len(one) for one in args if type(one) is str))  # Shaping text is the dearest work.
        named = {key: arithmetic.plain(value) for key, value in kwargs.items()}
        return super().call(__context, __obj, *map(arithmetic.plain, args), **named)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        self._spend(1)
        if operator == "+" and isinstance(left, str | list | tuple):
            return self._weighed(left + right)
        left, right = arithmetic.amount(left), arithmetic.amount(right)
        if operator == "**" and abs(right) > 64:
            raise SecurityError("the number is too large for a drawing")
        return arithmetic.amount(super().call_binop(context, operator, left, right))


def _worded(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "the template nests too deeply, or calls itself without end"
    if isinstance(error, TemplateNotFound):
        return f"there is no '{error.name}' in templates/"
    if isinstance(error, ZeroDivisionError):
        return "the template divides by zero"
    return str(error)[:300] or type(error).__name__
