"""What can be told from an expression's syntax tree alone: whom it calls, whether it varies, and what it types."""

from collections.abc import Iterator

from jinja2 import nodes

from evicard.base.findings import UsageError, did_you_mean
from evicard.values.functions import FUNCTIONS, Function

_INSTEAD = {
    "default": "there is no default; maybe(a.b) makes an absent key a GAP",
    "length": "use count(xs)",
    "len": "use count(xs)",
    "first": "use xs[0]",
    "last": "use xs[-1]",
}
_DRAWS = {
    **dict.fromkeys(("round", "signed", "thousands", "bytes", "verdict"), ("x",)),
    **dict.fromkeys(("sort", "unique", "one", "where", "without"), ("xs",)),
    "join": ("xs", "sep"),
    "map": ("xs", "each"),
    "maybe": ("lazy",),
    "duration": ("seconds",),
}
"""The arguments that a function may hand on to the card as they are."""


def call_of(node: nodes.Call | nodes.Filter) -> tuple[Function, dict[str, nodes.Expr]]:
    """The function that is called, and its arguments by name."""
    if isinstance(node, nodes.Filter):
        name, positional = node.name, [node.node or nodes.Const(None), *node.args]
    elif isinstance(node.node, nodes.Name):
        name, positional = node.node.name, node.args
    else:
        raise UsageError("expression", "values have no methods", fix="write f(x) or x | f; entries(x) lists an object")
    if name not in FUNCTIONS:
        fix = _INSTEAD.get(name) or did_you_mean(name, FUNCTIONS)
        raise UsageError("expression", f"there is no function '{name}'", fix=fix)
    function = FUNCTIONS[name]
    given = dict(zip(function.parameters, positional, strict=False))
    given |= {str(pair.key): pair.value for pair in node.kwargs}
    fits = set(function.parameters[: function.required]) <= given.keys() <= set(function.parameters)
    if not fits or len(given) != len(positional) + len(node.kwargs) or node.dyn_args or node.dyn_kwargs:
        raise UsageError("expression", f"wrong arguments for {name}()", fix=f"write {function.usage()}")
    return function, given


def _names(node: nodes.Node) -> set[str]:
    """The names that `node` takes from outside itself."""
    if isinstance(node, nodes.Name):
        return {node.name}
    if isinstance(node, nodes.Call | nodes.Filter):
        parts = call_of(node)[1].items()
        return {name for key, part in parts for name in _names(part) if (key, name) != ("each", "it")}
    return {name for part in node.iter_child_nodes() for name in _names(part)}


def varies(node: nodes.Node) -> bool:
    """Whether it depends on the element at hand."""
    return "it" in _names(node)


def drawn_literals(node: nodes.Node) -> Iterator[list[str]]:
    """Literals that a hole can put on a card, unlike indexes, operands and limits. Those in one list are choices."""
    if isinstance(node, nodes.CondExpr):
        branches = [list(drawn_literals(branch)) for branch in (node.expr1, node.expr2) if branch]
        yield [literal for branch in branches for choices in branch for literal in choices]
    elif isinstance(node, nodes.Getitem) and isinstance(node.node, nodes.List | nodes.Tuple) and _names(node.arg):
        yield [literal for choices in drawn_literals(node.node) for literal in choices]
    elif isinstance(node, nodes.Const):
        if node.value is not None and not isinstance(node.value, bool):
            yield [str(node.value)]
    else:
        for part in _drawn_parts(node):
            yield from drawn_literals(part)


def _drawn_parts(node: nodes.Node) -> list[nodes.Node]:
    if isinstance(node, nodes.Or):  # In Jinja, `r.status or 'PASS'` is how a default is written.
        return [nodes.Const("true") if side == nodes.Const(True) else side for side in (node.left, node.right)]
    if isinstance(node, nodes.Getitem | nodes.Neg | nodes.Pos):
        return [node.node]
    if isinstance(node, nodes.Call | nodes.Filter):
        function, given = call_of(node)
        return [part for key, part in given.items() if key in _DRAWS.get(function.name, ()) or not _names(node)]
    if isinstance(node, nodes.Concat | nodes.List | nodes.Tuple) or not _names(node):
        return list(node.iter_child_nodes())
    return []
