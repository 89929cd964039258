"""The sandbox for a project's own templates, which may be a stranger's: their work and their output are bounded."""

import re
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cache, partial, wraps
from types import FunctionType, MethodType
from typing import Any, NamedTuple

import jinja2.sandbox
from jinja2 import (
    FunctionLoader,
    StrictUndefined,
    TemplateNotFound,
    TemplateSyntaxError,
    Undefined,
    meta,
    nodes,
    pass_context,
)
from jinja2.compiler import CodeGenerator, Frame
from jinja2.environment import TemplateModule
from jinja2.exceptions import SecurityError
from jinja2.filters import make_attrgetter
from jinja2.runtime import Context, LoopContext, Macro
from jinja2.utils import Namespace
from markupsafe import Markup, escape
from msgspec import Struct

from evicard.base import limits
from evicard.base.findings import EvicardError, UsageError, did_you_mean
from evicard.base.text import printable
from evicard.evidence.card import Block, CardText, Item, Series
from evicard.render.canvas import Canvas
from evicard.render.custom import arithmetic, comparing, metering
from evicard.render.custom.conditions import Conditions
from evicard.render.custom.hard_coded import HardCodedText, hard_coded_texts
from evicard.render.custom.origins import Origins, with_origin
from evicard.render.environment import BlockEnvironment, run_template
from evicard.render.markup import as_markup, fragment

_FOLDER = "templates/"
_MOST_OUTPUT = 40 * limits.CARD_TEXT
_ELEMENTS_PER_STEP = 20
"""This many elements of a collection, or characters of a text, count as one step."""
_LARGEST_EXPONENT = 64
_SMALL = 2**30
"""Nothing but a power takes two whole numbers under this size past what a drawing allows."""
_LONGEST_MESSAGE = 300
_NUMBERS = (int, float)
_SIZED = (str, list, tuple, dict, range)
_HOLDERS = (*_SIZED, Namespace)
_WRITABLE = (str, CardText, int, float, type(None), Decimal, Undefined, Fraction)
_JINJA_ARGUMENTS = ("_loop_vars", "_block_vars")
"""Jinja passes these along for functions that ask for the context, which no helper does."""
_HELPER_TYPES = frozenset({MethodType, FunctionType, type(cache(len))})
"""Methods of strings, lists and dicts are of other types, so a template cannot call them."""
_READABLE_TYPES = (Struct, Canvas, CardText, Series, LoopContext, Namespace, TemplateModule)
_FREE_ARGUMENTS = frozenset({int, bool, CardText, Item, type(None)})
"""Most arguments are of these types, which have no size and need no conversion."""
_TAG_OR_ENTITY = re.compile(r"(<[^<>]*>|&#?\w+;)")
_HELP = "docs/templates.md lists what a template can use"


class TemplateOutput(NamedTuple):
    svg: str
    hard_coded: list[HardCodedText]
    """The text that is written out in the template's source, and in the files that it uses."""
    rounded: set[str]
    """The figures that it made by rounding values."""


class _SourceFacts(NamedTuple):
    hard_coded: list[HardCodedText]
    referenced: list[str]
    """The paths of the files that it imports, includes or extends by a literal name."""


class _EscapedOnce(CodeGenerator):
    """Leaves out Jinja's own escaping of output, which `_write_value` has escaped already.

    The two methods are private to Jinja. If they were no longer called, every card's markup would be escaped twice.
    """

    def _output_child_pre(self, node: nodes.Expr, frame: Frame, finalize: object) -> None:
        assert isinstance(node, nodes.Filter)
        assert node.name in (metering.WRITE_MARKUP, metering.WRITE_VALUE)

    def _output_child_post(self, node: nodes.Expr, frame: Frame, finalize: object) -> None:
        pass


class SandboxedEnvironment(BlockEnvironment, jinja2.sandbox.SandboxedEnvironment):
    """A short list of what may be read and called replaces Jinja's list of what is unsafe. It is stricter."""

    code_generator_class = _EscapedOnce
    intercepted_binops = frozenset({"+", "-", "*", "/", "//", "**", "%"})

    def __init__(self, sources: Mapping[str, str]) -> None:
        """`sources` gives the text of each file of `templates/` by its path in the project."""
        by_name = {path.removeprefix(_FOLDER): (source, path, None) for path, source in sources.items()}
        super().__init__(FunctionLoader(by_name.get))
        self.globals["range"] = jinja2.sandbox.safe_range
        self.optimized = False  # Folding constants would do a template's work before any limit applies.
        self.origins = Origins(sources)
        self._sources = sources
        self._facts_of = cache(self._read_facts)
        self._template_at = cache(lambda path: self.get_template(path.removeprefix(_FOLDER)))
        self._steps = self._written = 0
        self._numbers = arithmetic.BlockNumbers(Block(""))

        # These replace Jinja's own, which would take a GAP for zero or write any object as text.
        self.filters |= {
            "abs": lambda value: abs(self._number(value)),
            "e": self._escape,
            "escape": self._escape,
            "float": self._float,
            "int": lambda value: self._numbers.note_rounding(value, int(self._float(value))),
            "join": self._join,
            "lower": lambda value: _recased(self._text(value), str.lower),
            "round": self._round,
            "string": self._text,
            "sum": self._sum,
            "trim": lambda value: self._text(value).strip(),
            "upper": lambda value: _recased(self._text(value), str.upper),
        }
        self.filters = {name: self._charged(name, function) for name, function in self.filters.items()}
        tests = {**self.tests, **{test: partial(self._test, name) for test, name in comparing.TESTS.items()}}
        self.tests = {name: self._charged(name, function) for name, function in tests.items()}
        # Jinja never evaluates a filter that takes the context while it compiles, so these run for every drawing.
        self.filters |= {
            metering.WRITE_MARKUP: self._write_markup,
            metering.WRITE_VALUE: self._write_value,
            metering.CHARGE_ITERATIONS: pass_context(lambda _, elements: self._charge_iterations(elements)),
            metering.CHARGE_SIZE: pass_context(lambda _, value: self._charge_size(value)),
            metering.COMPARE: pass_context(lambda _, left, name, right: self._test(name, left, right)),
        }

    def render(self, path: str, block: Block, context: dict[str, Any]) -> TemplateOutput:
        """Runs one template within the limits on steps and output. The caller limits its time.

        Whatever goes wrong becomes a finding on the template's line.
        """
        self._steps = self._written = 0
        self._numbers = arithmetic.BlockNumbers(block)
        try:
            svg = run_template(self._template_at(path), context)
            # A file that is included by a computed name is known by what it drew.
            hard_coded = self._hard_coded_in([path, *self.origins.files_in(svg, path)])
            return TemplateOutput(svg, hard_coded, self._numbers.rounded)
        except EvicardError as error:
            raise error.at(*self._place_of(error, path)) from None
        except TemplateSyntaxError as error:
            raise UsageError("template", str(error.message), error.filename or path, error.lineno, _HELP) from None
        except Exception as error:  # A template can raise whatever an operator or a helper does.
            raise UsageError("template", _message_for(error), *self._place_of(error, path), _HELP) from None

    def _place_of(self, error: Exception, path: str) -> tuple[str, int | None]:
        """The innermost template line in the traceback."""
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in self._sources]
        return (frames[-1].filename, frames[-1].lineno) if frames else (path, None)

    def _hard_coded_in(self, paths: Iterable[str]) -> list[HardCodedText]:
        """The hard-coded text of these files, and of all that they refer to."""
        pending, seen = list(paths), set()
        found: list[HardCodedText] = []
        while pending:
            path = pending.pop(0)
            if path in self._sources and path not in seen:
                seen.add(path)
                facts = self._facts_of(path)
                found += facts.hard_coded
                pending += facts.referenced
        return found

    def _read_facts(self, path: str) -> _SourceFacts:
        tree = self._parse_unmetered(self._sources[path], path.removeprefix(_FOLDER), path)
        referenced = [_FOLDER + name for name in meta.find_referenced_templates(tree) if name]
        conditions = Conditions(tree)
        conditions.refuse_pass_by_presence(path)
        conditions.refuse_unknown_kind(path)
        return _SourceFacts(list(hard_coded_texts(tree, path, conditions)), referenced)

    def _parse_unmetered(self, source: str, name: str | None, filename: str | None) -> nodes.Template:
        if len(source) > limits.CARD_TEXT:
            raise UsageError("limit", f"the template is past the limit of {limits.CARD_TEXT:,} characters", filename)
        return super()._parse(source, name, filename)

    def _parse(self, source: str, name: str | None, filename: str | None) -> nodes.Template:
        tree = self._parse_unmetered(source, name, filename)
        metered: nodes.Template = metering.MeteringTransformer(self.origins, str(filename)).visit(tree)
        metered.set_environment(self)
        return metered

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > limits.TEMPLATE_STEPS:
            raise UsageError("limit", f"the template is past the limit of {limits.TEMPLATE_STEPS:,} steps")

    def _charge_size(self, value: Any) -> Any:
        """Charges for all that `value` holds, at every depth, and returns it.

        A list that holds another list twice is cheap to make, but doubles the cost of comparing or writing it.
        """
        pending = [value]
        while pending:
            current = pending.pop()
            if isinstance(current, Namespace):
                current = current._Namespace__attrs
            size = len(current) if isinstance(current, _SIZED) else 0
            self._spend(1 + size // _ELEMENTS_PER_STEP)
            if isinstance(current, list | tuple | dict):
                children = (*current, *current.values()) if isinstance(current, dict) else current
                pending += [child for child in children if isinstance(child, _HOLDERS)]
        return value

    def _charge_iterations(self, elements: Iterable[Any]) -> Iterator[Any]:
        for element in elements:
            self._spend(1)
            yield element

    def _charged(self, name: str, function: Any) -> Callable[..., Any]:
        """A filter or test that is charged for the size of its arguments and of its result."""

        @wraps(function)
        def charged(*args: Any, **kwargs: Any) -> Any:
            given = self._charge_size((*args, *kwargs.values()))
            if name == "batch":  # It pads the last batch to the size asked for.
                self._spend(sum(abs(one) for one in given if isinstance(one, int)))
            if name in ("odd", "even", "divisibleby"):  # On text, their `%` would be formatting.
                args = tuple(map(arithmetic.as_number, args))
            result = function(*args, **kwargs)
            return map(self._charge_size, result) if isinstance(result, Iterator) else self._charge_size(result)

        return charged

    def _text(self, value: Any) -> str:
        """`value` as text, counted towards the limit on output."""
        return self._counted(value if isinstance(value, Markup) else _plain_text(value))

    def _counted(self, text: str) -> str:
        self._written += len(text) + 1
        if self._written > _MOST_OUTPUT:
            raise UsageError("limit", f"the template is past the limit of {_MOST_OUTPUT:,} characters of output")
        return text

    def _escape(self, value: Any) -> Markup:
        return as_markup(self._text(value))

    @pass_context
    def _write_markup(self, _: Context, markup: str) -> str:
        return self._counted(markup)

    @pass_context
    def _write_value(self, _: Context, value: Any, origin: str) -> str:
        if isinstance(value, Markup):
            return with_origin(self._counted(value), origin)
        text = self._counted(_plain_text(value))
        return text if type(value) in _NUMBERS else escape(text)

    def _join(self, parts: Iterable[Any], separator: Any = "", attribute: str | None = None) -> str:
        texts = []
        for part in map(make_attrgetter(self, attribute), parts):
            self._text(separator)  # It counts as output each time that it is written.
            texts.append(self._text(part))
        joiner = self._text(separator)
        if any(isinstance(text, Markup) for text in texts):
            joiner = escape(joiner)  # Joining with markup escapes the plain parts, and keeps the drawn ones.
        return joiner.join(texts)

    def _sum(self, parts: Iterable[Any], attribute: str | None = None) -> int | float:
        return arithmetic.total(map(self._numbers.scaled, map(make_attrgetter(self, attribute), parts)))

    def _number(self, value: Any) -> int | float:
        return arithmetic.as_number(self._numbers.scaled(value) if type(value) is CardText else value)

    def _float(self, value: Any) -> float:
        return arithmetic.as_float(self._numbers.scaled(value))

    def _round(self, value: Any, precision: int = 0, method: str = "common") -> float:
        return self._numbers.note_rounding(value, arithmetic.rounded(self._number(value), precision, method))

    def _test(self, name: str, left: Any, right: Any) -> bool:
        if name in ("in", "notin") and isinstance(right, _SIZED):
            self._spend(len(right) // _ELEMENTS_PER_STEP)
        return comparing.compare(left, name, right, self._numbers.scaled)

    def getattr(self, obj: Any, attribute: str) -> Any:
        """The error for an unknown key says which keys there are."""
        if type(obj) is CardText and attribute == "number":
            return self._numbers.number_of(obj)
        if type(obj) is CardText and attribute == "interval":
            # Its exact ends are in no evidence file, so a card that was drawn from them could not be drawn again.
            return self.undefined("a template cannot read an interval: bars(...) and whiskers(...) give its place")
        if attribute[0] != "_" and isinstance(obj, _READABLE_TYPES):
            try:
                return getattr(obj, attribute)
            except AttributeError:
                pass
        elif type(obj) is dict and attribute in obj:
            return obj[attribute]
        if isinstance(obj, Undefined):
            return self.undefined(obj=obj, name=attribute)
        fields = getattr(obj, "__struct_fields__", getattr(obj, "__slots__", ()))
        keys = [key for key in fields if not key.startswith("_")]
        hint = did_you_mean(attribute, keys, "the keys") if keys else "what it is asked of is absent, or has no keys"
        return self.undefined(f"there is no '{attribute}' here: {hint}")

    def getitem(self, obj: Any, argument: Any) -> Any:
        is_index = isinstance(argument, int | str | slice | None)
        if not is_index:
            raise SecurityError("an index is a whole number or a name")
        if not isinstance(obj, list | tuple | dict | str):
            return self.getattr(obj, str(argument) or "_")  # An empty name is undefined, like a private one.
        try:
            return obj[argument]
        except (LookupError, TypeError):
            return self.undefined(obj=obj, name=argument)

    def call(__self, __context: Context, __obj: Any, *args: Any, **kwargs: Any) -> Any:
        __self._spend(1 + (len(args) + len(kwargs)) // _ELEMENTS_PER_STEP)
        given, named = [], {}
        for one in args:
            given.append(one if type(one) in _FREE_ARGUMENTS else __self._argument(one))
        for key, value in kwargs.items():
            if key not in _JINJA_ARGUMENTS:
                named[key] = __self._argument(value)
        if type(__obj) in _HELPER_TYPES:
            return __obj(*given, **named)
        if isinstance(__obj, Macro | StrictUndefined) or __obj is Namespace:
            return __context.call(__obj, *given, **named)
        raise SecurityError("only helpers and macros can be called")

    def _argument(self, value: Any) -> Any:
        """Charges for an argument of a call, and returns it in the form that a helper takes."""
        if type(value) is str:
            self._spend(1 + len(value))  # Shaping text is the slowest work.
            return value
        return self._charge_size(value) if isinstance(value, _HOLDERS) else arithmetic.to_layout_number(value)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        self._spend(1)
        if type(left) is type(right) is int and operator != "**" and max(abs(left), abs(right)) < _SMALL:
            return self.binop_table[operator](left, right)
        if operator == "+" and isinstance(left, (str, list, tuple)):
            return self._charge_size(left + right)
        left, right = self._number(left), self._number(right)
        if operator == "**" and abs(right) > _LARGEST_EXPONENT:
            raise SecurityError("the number is too large for a drawing")
        return arithmetic.as_number(self.binop_table[operator](left, right))


def _plain_text(value: Any) -> str:
    if not isinstance(value, _WRITABLE):
        raise SecurityError("only text and numbers can be written; an item's are item.label, item.value and so on")
    if type(value) in (float, Fraction):
        return arithmetic.format_number(arithmetic.as_number(value))
    return "" if value is None else printable(str(value))


def _recased(text: str, change: Callable[[str], str]) -> str:
    """Markup keeps the case of its tags and entities, on which their meaning depends."""
    if not isinstance(text, Markup):
        return change(text)
    parts = _TAG_OR_ENTITY.split(str(text))
    parts[::2] = map(change, parts[::2])
    return fragment("".join(parts))


def _message_for(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "the template nests too deeply, or calls itself without end"
    if isinstance(error, TemplateNotFound):
        return f"there is no '{error.name}' in templates/"
    if isinstance(error, ZeroDivisionError):
        return "the template divides by zero"
    return str(error).removeprefix("Canvas.")[:_LONGEST_MESSAGE] or type(error).__name__
