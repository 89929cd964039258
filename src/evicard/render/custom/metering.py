"""Rewrites a template's syntax tree, so that the sandbox also sees the work that Jinja's own hooks do not report.

Loops, literals, comparisons and output go through filters of the sandbox. No template can spell their names.
"""

from functools import reduce
from typing import Any

from jinja2 import TemplateSyntaxError, nodes
from jinja2.visitor import NodeTransformer

from evicard.render.custom.origins import Origins, numbered_lines, with_origin

WRITE_MARKUP = "#write_markup"
WRITE_VALUE = "#write_value"
CHARGE_ITERATIONS = "#charge_iterations"
CHARGE_SIZE = "#charge_size"
COMPARE = "#compare"


def _filtered(name: str, node: nodes.Expr, *constants: object) -> nodes.Filter:
    arguments = [nodes.Const(constant) for constant in constants]
    return nodes.Filter(node, name, arguments, [], None, None, lineno=node.lineno)


class MeteringTransformer(NodeTransformer):
    def __init__(self, origins: Origins, path: str) -> None:
        self._origins, self._path = origins, path

    def visit_Output(self, node: nodes.Output) -> nodes.Node:
        """Output is counted, and its elements are marked with the line that wrote them."""
        written: list[nodes.Expr] = []
        for child in node.nodes:
            if isinstance(child, nodes.TemplateData):
                markup = "".join(with_origin(text, self._origin(line)) for text, line in numbered_lines(child))
                written.append(_filtered(WRITE_MARKUP, nodes.Const(markup, lineno=child.lineno)))
            else:
                written.append(_filtered(WRITE_VALUE, self.visit(child), self._origin(child.lineno)))
        return nodes.Output(written, lineno=node.lineno)

    def _origin(self, line: int) -> str:
        return self._origins.encode(self._path, line)

    def visit_For(self, node: nodes.For) -> nodes.Node:
        self.generic_visit(node)
        node.iter = _filtered(CHARGE_ITERATIONS, node.iter)  # type: ignore[arg-type]
        return node

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:
        """`a ~ b` becomes a `join`, which counts the text that it makes."""
        self.generic_visit(node)
        return _filtered("join", nodes.List(node.nodes, lineno=node.lineno))

    def visit_Compare(self, node: nodes.Compare) -> nodes.Node:
        """`a < b < c` becomes `a < b and b < c`, with a filter for each comparison."""
        self.generic_visit(node)
        lefts = [node.expr, *(right.expr for right in node.ops)]
        pairs: list[nodes.Expr] = [
            nodes.Filter(left, COMPARE, [nodes.Const(right.op), right.expr], [], None, None, lineno=node.lineno)
            for left, right in zip(lefts, node.ops, strict=False)
        ]
        return reduce(lambda left, right: nodes.And(left, right, lineno=node.lineno), pairs)

    def _visit_collection(self, node: Any) -> Any:
        self.generic_visit(node)
        is_assignment_target = getattr(node, "ctx", "load") != "load"
        return node if is_assignment_target else _filtered(CHARGE_SIZE, node)

    def _visit_inclusion(self, node: Any) -> Any:
        node.template = _filtered(CHARGE_SIZE, self.visit(node.template))
        return node

    def _visit_filtered_block(self, node: Any) -> Any:
        """Jinja takes whatever a block's filter returns for markup, though it may be plain text."""
        self.generic_visit(node)
        if node.filter:
            node.filter = _filtered("escape", node.filter)
        return node

    visit_FilterBlock = visit_AssignBlock = _visit_filtered_block
    visit_List = visit_Tuple = visit_Dict = _visit_collection
    visit_Include = visit_Import = visit_FromImport = visit_Extends = _visit_inclusion

    def visit_ScopedEvalContextModifier(self, node: nodes.Node) -> nodes.Node:
        raise TemplateSyntaxError("autoescape cannot be turned off, because text must stay text", node.lineno)
