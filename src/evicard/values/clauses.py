"""What the syntax of a list function's `each` argument tells of how it reads `it`."""

import operator
from collections.abc import Callable, Iterator
from functools import cache

from jinja2 import nodes

from evicard.values.columns import Field
from evicard.values.comparing import TESTS
from evicard.values.functions.registry import Functions
from evicard.values.queries import free_names, resolve_call
from evicard.values.scope import Compiled
from evicard.values.shortcuts import Clause, Comparison, Condition, Each, Junction, Negation


def compile_each(
    node: nodes.Node,
    functions: Functions,
    compile_part: Callable[[nodes.Node], Compiled],
    is_figure: Callable[[nodes.Node], bool],
) -> Each:
    """Compiles `node`, and notes which fields of `it` it reads and how.

    `is_figure` tells whether a side of a comparison changes with `it` or `outer`.
    """

    def comparison(part: nodes.Node) -> Comparison | None:
        if not isinstance(part, nodes.Compare) or len(part.ops) > 1 or part.ops[0].op not in TESTS:
            return None
        test, swapped = TESTS[part.ops[0].op]
        field, other = part.expr, part.ops[0].expr
        if not _field(field):
            field, other, test, swapped = other, field, swapped, test
        if not _field(field) or "it" in free_names(other, functions):
            return None
        test = operator.ne if part.ops[0].op == "ne" else test
        return Comparison(test, compile_part(other), swapped if is_figure(other) else None)

    def condition(part: nodes.Node) -> Condition:
        if isinstance(part, nodes.And | nodes.Or):
            return Junction(condition(part.left), condition(part.right), decisive=isinstance(part, nodes.Or))
        if isinstance(part, nodes.Not):
            return Negation(condition(part.node))
        read = dict.fromkeys(_fields_read(part, functions))
        fields = tuple(read) if all(read) else None
        return Clause(compile_part(part), fields, comparison(part), _asks_if_known(part, functions))

    each = Each(compile_part(node))
    each.field = _field(node)
    each.condition = cache(lambda: condition(node))
    return each


def _field(node: nodes.Node) -> Field:
    """The keys of `it.a.b` or `it['a']`. Empty for anything else."""
    keys: list[str] = []
    while not isinstance(node, nodes.Name):
        if isinstance(node, nodes.Getattr):
            keys.append(node.attr)
        elif isinstance(node, nodes.Getitem) and isinstance(node.arg, nodes.Const) and type(node.arg.value) is str:
            keys.append(node.arg.value)
        else:
            return ()
        node = node.node
    return tuple(reversed(keys)) if node.name == "it" else ()


def _fields_read(node: nodes.Node, functions: Functions) -> Iterator[Field]:
    """Each use of `it`: its field, or nothing where it may read more. In an inner list function, `it` is another."""
    if "it" not in free_names(node, functions):
        return
    if (field := _field(node)) or isinstance(node, nodes.Name):
        yield field
    elif isinstance(node, nodes.Call | nodes.Filter):
        _, arguments = resolve_call(node, functions)
        for parameter, argument in arguments.items():
            yield from [()] if parameter == "each" else _fields_read(argument, functions)
    else:
        for child in node.iter_child_nodes():
            yield from _fields_read(child, functions)


def _asks_if_known(node: nodes.Node, functions: Functions) -> bool:
    asked = _argument("known", node, functions)
    return asked is not None and bool(_field(_argument("maybe", asked, functions) or asked))


def _argument(name: str, node: nodes.Node, functions: Functions) -> nodes.Node | None:
    """The first argument, if `node` is a call of this function."""
    if not isinstance(node, nodes.Call | nodes.Filter):
        return None
    function, arguments = resolve_call(node, functions)
    return arguments[function.parameters[0]] if function.name == name else None
