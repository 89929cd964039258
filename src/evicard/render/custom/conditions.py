"""What a template's conditions ask. `if item.verdict` asks only whether there is one, and so decides no result."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import get_args

from jinja2 import nodes

from evicard.base.findings import UsageError, excerpt
from evicard.render.custom.origins import numbered_lines
from evicard.values.model import Kind

_RESULT_KEYS = frozenset({"value", "verdict"})
_KEYS = _RESULT_KEYS | {"label", "unit", "note", "max", "at_least", "at_most", "gates", "cells", "title"}
_LAYOUT_NAMES = frozenset({"items", "loop", "narrow", "width"})
_PRESENCE_TESTS = frozenset({"defined", "none", "undefined"})
_COMBINATIONS = (nodes.And, nodes.Or, nodes.Not, nodes.Compare, nodes.Operand)


class Condition(Enum):
    """What a line of a template depends on."""

    NO_RESULT = auto()
    PRESENCE = auto()
    """Whether an item has a value or a verdict, which is easily taken for whether it passed."""
    RESULT = auto()


class Conditions:
    """The conditions of one file."""

    def __init__(self, tree: nodes.Template) -> None:
        self._tree = tree
        self._branchings: list[nodes.If | nodes.CondExpr] = [*tree.find_all(nodes.If), *tree.find_all(nodes.CondExpr)]
        self._assigned: dict[str, list[nodes.Node]] = {}
        for assignment in tree.find_all(nodes.Assign):
            if isinstance(assignment.target, nodes.Name):
                self._assigned.setdefault(assignment.target.name, []).append(assignment.node)
        self._lines: dict[Condition, set[int]] = {condition: set() for condition in Condition}
        for branching in self._branchings:
            self._lines[self._condition(branching.test)] |= _lines_of(branching)

    def on(self, lines: list[int]) -> Condition:
        """The weightiest condition that any of the lines stands under."""
        found = (one for one in (Condition.RESULT, Condition.PRESENCE) if not self._lines[one].isdisjoint(lines))
        return next(found, Condition.NO_RESULT)

    def refuse_pass_by_presence(self, path: str) -> None:
        """Raises for `theme.passing if item.verdict else theme.failing`, which would draw a FAIL as a pass."""
        for branching in self._branchings:
            if self._keys_asked(branching.test, frozenset()) != {"verdict"}:
                continue
            for node in _undecided(branching):
                if _key_of(node) == "passing" or (isinstance(node, nodes.Const) and node.value == "pass"):
                    message = "this shows a pass wherever there is a verdict: `if item.verdict` holds for FAIL too"
                    fix = 'ask `item.verdict.kind == "pass"`, or use theme.of(item.verdict.kind)'
                    raise UsageError("template", message, path, node.lineno, fix)

    def refuse_unknown_kind(self, path: str) -> None:
        """Raises for `item.verdict.kind == "PASS"`, which never holds."""
        for test in self._tree.find_all(nodes.Compare):
            sides = [test.expr, *(other.expr for other in test.ops)]
            if "kind" in map(_key_of, sides):
                for word in (word for side in sides for word in getattr(side, "items", [side])):
                    if isinstance(word, nodes.Const) and word.value not in (*get_args(Kind), None):
                        message = f"no verdict's kind is {excerpt(str(word.value))}"
                        raise UsageError("template", message, path, test.lineno, 'write "pass", "fail" or "gap"')

    def _condition(self, test: nodes.Node) -> Condition:
        keys = self._keys_asked(test, frozenset())
        if keys is None:
            return Condition.RESULT
        return Condition.PRESENCE if keys & _RESULT_KEYS else Condition.NO_RESULT

    def _keys_asked(self, test: nodes.Node, followed: frozenset[str]) -> set[str] | None:
        """The keys whose presence a test asks about. None if it may read more. `followed` names stop a cycle."""
        parts: list[nodes.Node]
        if isinstance(test, nodes.Const) or (isinstance(test, nodes.Name) and test.name in _LAYOUT_NAMES):
            return set()
        if (key := _key_of(test)) in _KEYS:
            return {key}
        if isinstance(test, nodes.Getattr) and isinstance(test.node, nodes.Name) and test.node.name == "loop":
            return set()
        if isinstance(test, nodes.Name) and test.name in self._assigned.keys() - followed:
            parts, followed = self._assigned[test.name], followed | {test.name}
        elif isinstance(test, _COMBINATIONS) or (isinstance(test, nodes.Test) and test.name in _PRESENCE_TESTS):
            parts = list(test.iter_child_nodes())
        else:
            return None
        keys: set[str] = set()
        for part in parts:
            if (asked := self._keys_asked(part, followed)) is None:
                return None
            keys |= asked
        return None if keys and isinstance(test, nodes.Compare) and not _is_with_none(test) else keys


def _key_of(node: nodes.Node) -> str:
    """The `value` of `item.value` or `item["value"]`. Empty for any other expression."""
    if isinstance(node, nodes.Getitem) and isinstance(node.arg, nodes.Const):
        return str(node.arg.value)
    return node.attr if isinstance(node, nodes.Getattr) else ""


def _is_with_none(test: nodes.Compare) -> bool:
    return all(isinstance(other.expr, nodes.Const) and other.expr.value is None for other in test.ops)


def _lines_of(branching: nodes.Node) -> set[int]:
    lines = {node.lineno for node in branching.find_all(nodes.Node)}
    return lines | {line for data in branching.find_all(nodes.TemplateData) for _, line in numbered_lines(data)}


def _undecided(node: nodes.Node) -> Iterator[nodes.Node]:
    """All that stands in `node`, but for what a further condition, comparison or look-up decides."""
    for child in node.iter_child_nodes():
        if not isinstance(child, nodes.If | nodes.CondExpr | nodes.Compare | nodes.Test | nodes.Dict | nodes.List):
            yield child
            yield from _undecided(child)
