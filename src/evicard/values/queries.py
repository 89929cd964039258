"""Questions about an expression, answered from its syntax tree. No receipt is read, and no text is searched."""

from collections.abc import Iterator
from typing import NamedTuple

from jinja2 import nodes

from evicard.base.findings import UsageError, did_you_mean
from evicard.values.functions.registry import Function, Functions
from evicard.values.parsing import parse_text

_ADVICE_FOR_JINJA_FILTERS = {
    "default": "there is no default; maybe(a.b) makes an absent key a GAP",
    "length": "use count(xs)",
    "len": "use count(xs)",
    "first": "use xs[0]",
    "last": "use xs[-1]",
}


class Hole:
    """The expression between one `{{` and its `}}`."""

    def __init__(self, tree: nodes.Expr, functions: Functions) -> None:
        self.tree = tree
        self._functions = functions

    @property
    def names(self) -> frozenset[str]:
        """The receipts and values that it reads: `r` and `_a` for `r.total_a + _a`."""
        return frozenset(free_names(self.tree, self._functions))

    @property
    def keys(self) -> frozenset[str]:
        """The keys that it spells out: `run` and `my-pid` for `r.run['my-pid']`.

        Any quoted text counts, because it can select a key too, as in `one(entries(r), it.key == 'pid')`.
        """
        return frozenset(_spelt_keys(self.tree))

    @property
    def bare_name(self) -> str | None:
        """The name, if the hole is nothing but a name."""
        return self.tree.name if isinstance(self.tree, nodes.Name) else None

    @property
    def is_field(self) -> bool:
        """Whether it is a name followed by one or more dotted keys and nothing else, such as `r.run.status`."""
        node = self.tree
        while isinstance(node, nodes.Getattr):
            node = node.node
        return node is not self.tree and isinstance(node, nodes.Name)

    @property
    def is_concealed(self) -> bool:
        """Whether its outermost operation is a call that conceals every argument that reads anything."""
        if not isinstance(self.tree, nodes.Call | nodes.Filter):
            return False
        function, arguments = resolve_call(self.tree, self._functions)
        exposed = [argument for parameter, argument in arguments.items() if parameter not in function.conceals]
        return bool(function.conceals) and not any(free_names(argument, self._functions) for argument in exposed)


class SplitText(NamedTuple):
    fixed_text: list[str]
    """The text before, between and after the holes. There is one more of these than holes, and any may be empty."""
    holes: list[Hole]


def split_text(source: str, functions: Functions) -> SplitText:
    """A definition's string as typed text and holes. Raises `UsageError` if it does not parse."""
    split = SplitText([""], [])
    for part in parse_text(source):
        if isinstance(part, nodes.TemplateData):
            split.fixed_text[-1] += part.data
        else:
            split.holes.append(Hole(part, functions))
            split.fixed_text.append("")
    return split


def resolve_call(node: nodes.Call | nodes.Filter, functions: Functions) -> tuple[Function, dict[str, nodes.Expr]]:
    """The function that `f(x)` or `x | f` calls, and its arguments by parameter name."""
    if isinstance(node, nodes.Filter):
        name, positional = node.name, [node.node or nodes.Const(None), *node.args]
    elif isinstance(node.node, nodes.Name):
        name, positional = node.node.name, node.args
    else:
        raise UsageError("expression", "values have no methods", fix="write f(x) or x | f; entries(x) lists an object")
    if name not in functions:
        fix = _ADVICE_FOR_JINJA_FILTERS.get(name) or did_you_mean(name, functions)
        raise UsageError("expression", f"there is no function '{name}'", fix=fix)

    function = functions[name]
    arguments = dict(zip(function.parameters, positional, strict=False))
    arguments |= {str(keyword.key): keyword.value for keyword in node.kwargs}
    missing = set(function.parameters[: function.required]) - arguments.keys()
    unknown = arguments.keys() - set(function.parameters)
    surplus_or_repeated = len(arguments) != len(positional) + len(node.kwargs)
    if missing or unknown or surplus_or_repeated or node.dyn_args or node.dyn_kwargs:
        raise UsageError("expression", f"wrong arguments for {name}()", fix=f"write {function.usage()}")
    return function, arguments


def free_names(node: nodes.Node, functions: Functions) -> set[str]:
    """The names that `node` takes from outside itself. A list function supplies `it` to its own `each` argument."""
    if isinstance(node, nodes.Name):
        return {node.name}
    names: set[str] = set()
    if isinstance(node, nodes.Call | nodes.Filter):
        _, arguments = resolve_call(node, functions)
        for parameter, argument in arguments.items():
            inner = free_names(argument, functions)
            if parameter == "each":
                # Its `outer` is the caller's `it`, unless the definition has a value of that name.
                inner = inner | {"it"} if "outer" in inner else inner - {"it"}
            names |= inner
    else:
        for child in node.iter_child_nodes():
            names |= free_names(child, functions)
    return names


def _spelt_keys(node: nodes.Node) -> Iterator[str]:
    if isinstance(node, nodes.Getattr):
        yield node.attr
    elif isinstance(node, nodes.Const) and isinstance(node.value, str):
        yield node.value
    for child in node.iter_child_nodes():
        yield from _spelt_keys(child)


def drawn_literals(node: nodes.Node, functions: Functions) -> Iterator[list[str]]:
    """The literals that `node` can put on a card. Indexes, operands and limits are not among them.

    Each list holds alternatives between which the data decide: `'PASS' if ok else 'FAIL'` gives one list of two.
    """
    if isinstance(node, nodes.CondExpr):
        alternatives = _as_alternatives([branch for branch in (node.expr1, node.expr2) if branch], functions)
        yield [*alternatives, ""] if _chooses_against_data(node, functions) else alternatives
    elif isinstance(node, nodes.Getitem) and _picks_from_typed_list(node, functions):
        yield _as_alternatives([node.node], functions)
    elif isinstance(node, nodes.Const):
        if node.value is not None and not isinstance(node.value, bool):
            yield [str(node.value)]
    else:
        for child in _drawn_children(node, functions):
            yield from drawn_literals(child, functions)


def drawn_names(node: nodes.Node, functions: Functions) -> Iterator[str]:
    """The names that `node` can put on a card, whole or by their elements, where `drawn_literals` finds literals."""
    if isinstance(node, nodes.Name):
        yield node.name
        return
    children = [node.expr1, node.expr2] if isinstance(node, nodes.CondExpr) else _drawn_children(node, functions)
    for child in filter(None, children):
        yield from drawn_names(child, functions)


def _chooses_against_data(node: nodes.CondExpr, functions: Functions) -> bool:
    """Whether the other alternative to a literal is a value, as in `'Passed' if r.ok else r.reason`.

    Not where the condition asks for that same value: `r.status if known(r.status) else 'PASS'` is a typed default.
    A comparison with a number, as in `'none' if r.n == 0 else r.n`, is a real choice.
    """
    tested = [node.test, *node.test.find_all(nodes.Expr)]
    if isinstance(node.test, nodes.Compare) and any(_is_number(side.expr) for side in node.test.ops):
        tested = []
    branches = [branch for branch in (node.expr1, node.expr2) if branch and free_names(branch, functions)]
    return any(branch not in tested and not _as_alternatives([branch], functions) for branch in branches)


def _is_number(node: nodes.Expr) -> bool:
    return isinstance(node, nodes.Const) and not isinstance(node.value, str | bool | None)


def _picks_from_typed_list(node: nodes.Getitem, functions: Functions) -> bool:
    """Whether it is of the form `['PASS', 'FAIL'][r.exit]`."""
    return isinstance(node.node, nodes.List | nodes.Tuple) and bool(free_names(node.arg, functions))


def _as_alternatives(branches: list[nodes.Expr], functions: Functions) -> list[str]:
    return [literal for branch in branches for group in drawn_literals(branch, functions) for literal in group]


def _drawn_children(node: nodes.Node, functions: Functions) -> list[nodes.Node]:
    """The children of `node` whose values can reach the card. Where it reads no name, all of it is typed."""
    if isinstance(node, nodes.Or):
        # In Jinja, `r.status or 'PASS'` is how a default is written. A default of `true` is a typed verdict too.
        return [nodes.Const("true") if side == nodes.Const(True) else side for side in (node.left, node.right)]
    if isinstance(node, nodes.Getitem | nodes.Neg | nodes.Pos):
        return [node.node]
    if isinstance(node, nodes.Call | nodes.Filter):
        function, arguments = resolve_call(node, functions)
        if not free_names(node, functions):
            return list(arguments.values())
        return [argument for parameter, argument in arguments.items() if parameter not in function.not_drawn]
    if isinstance(node, nodes.Concat | nodes.List | nodes.Tuple) or not free_names(node, functions):
        return list(node.iter_child_nodes())
    return []
