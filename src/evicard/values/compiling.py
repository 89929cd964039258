"""Syntax trees to closures, over an allowlist of nodes. Names and calls are checked before any receipt is read."""

import operator
from collections.abc import Callable, Collection
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from jinja2 import nodes

from evicard.base import limits
from evicard.base.findings import UsageError, did_you_mean
from evicard.receipts.formats.rows import Rows
from evicard.receipts.receipt import step
from evicard.values.arithmetic import NUMBERS, OPERATIONS, subtract
from evicard.values.clauses import compile_each
from evicard.values.comparing import relation
from evicard.values.estimates import parts_of, transformed
from evicard.values.functions.registry import Functions
from evicard.values.key_units import unit_sources_after
from evicard.values.model import (
    FAIL,
    GAP,
    PASS,
    Formatted,
    Value,
    Verdict,
    exact,
    interval_of,
    merged,
    sources_of,
    with_records,
)
from evicard.values.numerals import followed_by
from evicard.values.operands import list_of, member, text_of, wrong_type
from evicard.values.operators import calculate, calculate_with_estimate
from evicard.values.quantities import Figure, align, figure_of, joined
from evicard.values.queries import free_names, resolve_call
from evicard.values.scope import Compiled, Scope
from evicard.values.verdicts import all_of, any_of, truth


class Context(NamedTuple):
    """What an expression may refer to."""

    names: Collection[str]
    functions: Functions
    has_outer: bool = False

    def with_it(self) -> "Context":
        return Context({*self.names, "it"}, self.functions, has_outer="it" in self.names)

    def uses_it(self, node: nodes.Node) -> bool:
        """Whether `node` changes from element to element, of this list or of the one around it."""
        return not free_names(node, self.functions).isdisjoint(("it", "outer") if self.has_outer else ("it",))


_UNSUPPORTED = {"Test": "`is`", "Dict": "a typed object", "Slice": "a slice here"}
_COSTLY = (nodes.Call, nodes.Filter, nodes.Getitem, nodes.List)


def compile_node(node: nodes.Node, context: Context) -> Compiled:
    for kind, compiler in _COMPILERS.items():
        if isinstance(node, kind):
            compiled = compiler(node, context)
            runs_for_each_element = "it" in context.names
            if runs_for_each_element and isinstance(node, _COSTLY) and not context.uses_it(node):
                return _once_per_pass(compiled)
            return compiled
    fix = "known(x) tells a GAP, and maybe(a.b) allows an absent key" if isinstance(node, nodes.Test) else None
    what = _UNSUPPORTED.get(type(node).__name__, "this syntax")
    raise UsageError("expression", f"{what} is not part of the expression language", fix=fix)


def _once_per_pass(compiled: Compiled) -> Compiled:
    """The mean in `count(xs, it > mean(xs))` is computed once, not for each element."""

    def run(scope: Scope) -> Value:
        if (known := scope.invariant) is None:
            return compiled(scope)
        if run not in known:
            known[run] = compiled(scope)
        return known[run]  # type: ignore[no-any-return]

    return run


def _constant(node: nodes.Const, context: Context) -> Compiled:
    value = Value(node.value)
    return lambda scope: value


def _name(node: nodes.Name, context: Context) -> Compiled:
    name = node.name
    if name in context.names:
        return operator.itemgetter(name) if name == "it" else lambda scope: with_records(scope[name])
    if name == "outer" and context.has_outer:
        return operator.attrgetter("outer")
    fix: str | None
    if name == "outer":
        fix = "`outer` exists only in a list function inside another one's second argument"
    elif name == "it":
        fix = "`it` exists only in a list function's second argument"
    elif name == "null":
        fix = "test for a GAP with known(x)"
    else:
        fix = did_you_mean(name, sorted(context.names))
    raise UsageError("expression", f"'{name}' is not the name of a receipt or a value", fix=fix)


def _list_or_rows(node: nodes.Node, context: Context) -> Compiled:
    """As `compile_node`, for a caller that can take `Rows`. Any other use of a receipt's name makes all its records."""
    is_name = isinstance(node, nodes.Name) and node.name in context.names
    return operator.itemgetter(node.name) if is_name else compile_node(node, context)  # type: ignore[attr-defined]


def _attribute(node: nodes.Getattr, context: Context) -> Compiled:
    container = _list_or_rows(node.node, context)
    key, suffix = node.attr, step(node.attr)

    def run(scope: Scope) -> Value:
        value = container(scope)
        if type(value.data) is dict and key in value.data:  # The usual case, without the cost of `member`.
            return value.part(key, suffix)
        return _member(value, key, scope)

    return run


def _member(value: Value, key: str | int, scope: Scope) -> Value:
    if isinstance(value.data, Rows) and isinstance(key, int) and -len(value.data) <= key < len(value.data):
        return value.part(key % len(value.data))
    if not interval_of(value.data):
        return member(with_records(value), key)
    if key == "value":
        scope.note_bare(value)
    return member(parts_of(value), key)


def _checked_index(value: Value, allowed: tuple[type, ...]) -> Any:
    if type(value.data) not in allowed:
        raise wrong_type(value, "a key or a whole number")
    return value.data


def _item(node: nodes.Getitem, context: Context) -> Compiled:
    if isinstance(node.arg, nodes.Slice):
        return _slice(compile_node(node.node, context), node.arg, context)
    container, index = _list_or_rows(node.node, context), compile_node(node.arg, context)

    def run(scope: Scope) -> Value:
        key = index(scope)
        part = Value(None) if key.data is None else _member(container(scope), _checked_index(key, (str, int)), scope)
        if not key.sources:
            return part
        # A key that was read from a receipt is part of the evidence too.
        return Value(part.data, sources_of((part, key)), part.located, part.receipt)

    return run


def _slice(container: Compiled, node: nodes.Slice, context: Context) -> Compiled:
    parts = [compile_node(part or nodes.Const(None), context) for part in (node.start, node.stop, node.step)]

    def run(scope: Scope) -> Value:
        value = container(scope)
        start, stop, stride = bounds = [part(scope) for part in parts]
        if stride.data == 0:
            raise wrong_type(stride, "a step")
        cut = slice(*(_checked_index(bound, (int, type(None))) for bound in bounds))
        sources = sources_of((value, start, stop, stride))
        # A bound that was left out is None too, but has no sources.
        bound_is_gap = any(bound.data is None and bound.sources for bound in bounds)
        if value.data is None or bound_is_gap:
            return Value(None, sources)
        elements = value.data if type(value.data) is str else list_of(value) or []
        scope.spend(len(elements))
        return Value(elements[cut], sources)

    return run


def _list(node: nodes.List | nodes.Tuple, context: Context) -> Compiled:
    items = [compile_node(item, context) for item in node.items]

    def run(scope: Scope) -> Value:
        values = [item(scope) for item in items]
        return Value(values, sources_of(values))

    return run


def _arithmetic(node: nodes.BinExpr, context: Context) -> Compiled:
    left, right = compile_node(node.left, context), compile_node(node.right, context)
    operation = OPERATIONS[node.operator]
    # A product is a multiple of both operands, and a quotient of its left one. Their limits then hold for it too.
    scales_left, scales_right = node.operator in ("*", "/"), node.operator == "*"
    subtracts = node.operator == "-"

    def run(scope: Scope) -> Value:
        a, b = left(scope), right(scope)
        x, y = a.data, b.data
        if type(x) in NUMBERS and type(y) in NUMBERS:
            result = number = operation(x, y)
        elif interval_of(x) or interval_of(y):
            return Value(calculate_with_estimate(node.operator, a, b, scope.guards), merged(a.sources, b.sources))
        else:
            result = calculate(node.operator, a, b)
            number, x, y = exact(result), exact(figure_of(a)), exact(figure_of(b))
        if number and scales_left and a.sources:
            scope.guards.note_multiple(number, x, by_constant=not b.sources)
        if number and scales_right and b.sources:
            scope.guards.note_multiple(number, y, by_constant=not a.sources)
        if number and subtracts and a.sources and number == subtract(x, y):
            scope.guards.shifted.append((number, x))
        return Value(result, merged(a.sources, b.sources), measured_like=unit_sources_after(node.operator, a, b))

    return run


def _sign(node: nodes.Neg | nodes.Pos, context: Context) -> Compiled:
    operand, negate = compile_node(node.node, context), isinstance(node, nodes.Neg)

    def with_sign(value: Value) -> Figure:
        aligned = align([value])
        (number,) = aligned.numbers
        if negate and number is not None:
            number = subtract(0, number)
        return aligned.figure(number)

    def run(scope: Scope) -> Value:
        value = operand(scope)
        return Value(transformed(value, with_sign), value.sources)

    return run


def _is_boolean_or_null(value: Value) -> bool:
    """Logic on these gives a boolean or null again. Logic on a verdict, or on a verdict word, gives a verdict."""
    return value.data is None or type(value.data) is bool


def _logic(node: nodes.And | nodes.Or, context: Context) -> Compiled:
    left, right = compile_node(node.left, context), compile_node(node.right, context)
    decisive, combine = (False, all_of) if isinstance(node, nodes.And) else (True, any_of)

    def run(scope: Scope) -> Value:
        a = left(scope)
        if a.data is decisive:  # The right side is not evaluated, so it may read a key that is absent.
            return Value(decisive, a.sources)
        b = right(scope)
        result = combine([scope.verdicts.read(a), scope.verdicts.read(b)])
        sources = merged(a.sources, b.sources)
        if _is_boolean_or_null(a) and _is_boolean_or_null(b):
            return Value(truth(result), sources)
        return Value(result, sources)

    return run


def _not(node: nodes.Not, context: Context) -> Compiled:
    operand = compile_node(node.node, context)
    opposite: dict[bool | None, Verdict] = {True: FAIL, False: PASS, None: GAP}

    def run(scope: Scope) -> Value:
        value = operand(scope)
        result = opposite[scope.holds(value)]
        return Value(truth(result) if _is_boolean_or_null(value) else result, value.sources)

    return run


def _conditional(node: nodes.CondExpr, context: Context) -> Compiled:
    if node.expr2 is None:
        raise UsageError("expression", "an `if` has no `else`", fix="write `x if c else y`")
    test, yes, no = (compile_node(part, context) for part in (node.test, node.expr1, node.expr2))

    def run(scope: Scope) -> Value:
        condition = test(scope)
        if (holds := scope.holds(condition)) is None:
            return Value(None, condition.sources)
        chosen = (yes if holds else no)(scope)
        return Value(chosen.data, sources_of((chosen, condition)), chosen.located, chosen.receipt)

    return run


def _comparison(node: nodes.Compare, context: Context) -> Compiled:
    sides = [node.expr, *(operand.expr for operand in node.ops)]
    if any(isinstance(side, nodes.Const) and side.value is None for side in sides):
        raise UsageError("expression", "a comparison with none is always GAP", fix="test for a GAP with known(x)")
    if "it" in context.names and any(a == b and context.uses_it(a) for a, b in pairwise(sides)):
        fix = "`it` is the innermost list's element, and `outer` that of the list around it: write it.id == outer.id"
        raise UsageError("expression", "both sides of a comparison are the same element", fix=fix)
    first, *rest = (compile_node(side, context) for side in sides)
    # In `count(xs, it > mean(xs))` the mean meets every element. Those are not limits that its rounding must keep to.
    is_figure = ["it" not in context.names or context.uses_it(side) for side in sides]
    relations = [relation(op.op, *pair) for op, pair in zip(node.ops, pairwise(is_figure), strict=True)]
    steps = list(zip(relations, rest, strict=True))

    def run(scope: Scope) -> Value:
        left = first(scope)
        sources = left.sources
        holds: bool | None = True
        for test, side in steps:
            right = side(scope)
            answer = test(left, right, scope)
            # In a chain such as `a < b < c`, false outweighs unknown, and unknown outweighs true.
            if holds is not False and answer is not True:
                holds = answer
            left, sources = right, merged(sources, right.sources)
        return Value(holds, sources)

    return run


def _concatenation(node: nodes.Concat, context: Context) -> Compiled:
    parts = [compile_node(part, context) for part in node.nodes]

    def run(scope: Scope) -> Value:
        values = [part(scope) for part in parts]
        scope.note_quoted(values)
        return Value(concatenated(values), sources_of(values))

    return run


def concatenated(values: list[Value]) -> Formatted | str:
    """The values' texts, joined. One formatted number with its unit stays a number."""
    values = [followed_by(value, text_of(after)) for value, after in pairwise(values)] + values[-1:]
    texts = [text_of(value) for value in values]
    text = bounded("".join(texts))
    places = [at for at, value in enumerate(values) if type(value.data) is not str]
    if len(places) != 1 or type(values[at := places[0]].data) is not Formatted:
        return text
    return joined("".join(texts[:at]), values[at], "".join(texts[at + 1 :]))


def bounded(text: str) -> str:
    """`text`, or an error if it is too long for a card. Values that repeat each other could otherwise fill memory."""
    if len(text) > limits.CARD_TEXT:
        fix = "show a part of it, with match(...) or a slice such as x[:500]"
        raise UsageError("limit", f"a text is past the limit of {limits.CARD_TEXT:,} characters", fix=fix)
    return text


def _call(node: nodes.Call | nodes.Filter, context: Context) -> Compiled:
    function, given = resolve_call(node, context.functions)
    # The function evaluates these two itself: `each` once for every element, and `lazy` where it can catch an error.
    deferred: dict[str, Compiled] = {}
    if "each" in given:
        inner = context.with_it()
        deferred["each"] = compile_each(
            given.pop("each"), inner.functions, partial(compile_node, context=inner), inner.uses_it
        )
    if "lazy" in given:
        deferred["lazy"] = compile_node(given.pop("lazy"), context)
    compilers = {"xs": _list_or_rows} if function.takes_rows else {}
    arguments = [(key, compilers.get(key, compile_node)(argument, context)) for key, argument in given.items()]
    call = partial(function.run, **deferred)

    def run(scope: Scope) -> Value:
        values = {}
        for key, argument in arguments:
            values[key] = argument(scope)
        return call(scope, **values)

    return run


_COMPILERS: dict[Any, Callable[[Any, Context], Compiled]] = {
    nodes.Const: _constant,
    nodes.Name: _name,
    nodes.Getattr: _attribute,
    nodes.Getitem: _item,
    (nodes.List, nodes.Tuple): _list,
    (nodes.And, nodes.Or): _logic,  # Before BinExpr, of which they are subclasses.
    nodes.BinExpr: _arithmetic,
    (nodes.Neg, nodes.Pos): _sign,
    nodes.Not: _not,
    nodes.CondExpr: _conditional,
    nodes.Compare: _comparison,
    nodes.Concat: _concatenation,
    (nodes.Call, nodes.Filter): _call,
}
