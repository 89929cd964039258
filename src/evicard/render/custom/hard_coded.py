"""Finds the text that is written out in a template's source, as opposed to read from its block."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from jinja2 import nodes

from evicard.render.custom.conditions import Condition, Conditions
from evicard.render.custom.origins import numbered_lines

_EXPRESSION = "\0"
"""Stands for the unknown result of a `{{ ... }}`."""
# Comments are matched too, so that a `<text>` inside one is passed over.
_TEXT_ELEMENT = re.compile(r"<!--.*?(?:-->|\Z)|<text(?=[\s>\0])[^<>]*(?<!/)>(.*?)(?:</text>|\Z)", re.DOTALL)
_NOT_WORDS = re.compile(r"<[^<>]*>|&#?\w+;|\0")
_PASS_THROUGH_FILTERS = frozenset({"default", "escape", "string", "trim", "upper"})


class HardCodedText(NamedTuple):
    text: str
    path: str
    line: int
    condition: Condition


def hard_coded_texts(tree: nodes.Template, path: str, conditions: Conditions) -> Iterator[HardCodedText]:
    """What the template writes out inside a `<text>`, or gives to `text(...)`."""
    skeleton = ""
    line_of_character: list[int] = []
    for text, line in _output_skeleton(tree):
        skeleton += text
        line_of_character += [line] * len(text)
    for element in _TEXT_ELEMENT.finditer(skeleton):
        if (words := _NOT_WORDS.sub(" ", element[1] or "")).strip():
            lines = line_of_character[element.start(1) : element.end(1)]
            yield HardCodedText(words, path, lines[0], conditions.on(lines))
    for call in tree.find_all(nodes.Call):
        if call.args and _called_name(call) == "text":
            for text in _constants(call.args[0]):
                yield HardCodedText(text, path, call.lineno, conditions.on([call.lineno]))


def _output_skeleton(tree: nodes.Template) -> Iterator[tuple[str, int]]:
    """The template's output as far as its source shows it, in parts, each with its line."""
    for output in tree.find_all(nodes.Output):
        for child in output.nodes:
            if isinstance(child, nodes.TemplateData):
                yield from numbered_lines(child)
            else:
                # An expression's result is escaped, so its angle brackets start and end no tag.
                constants = _EXPRESSION.join(_constants(child)).replace("<", _EXPRESSION).replace(">", _EXPRESSION)
                yield _EXPRESSION + constants + _EXPRESSION, child.lineno


def _called_name(call: nodes.Call) -> str | None:
    if isinstance(call.node, nodes.Name):
        return call.node.name
    if isinstance(call.node, nodes.Getattr):
        return call.node.attr
    return None


def _constants(node: nodes.Node | None) -> Iterator[str]:
    """The literals that can appear unchanged in an expression's result."""
    passes_through = isinstance(node, nodes.Filter) and node.name in _PASS_THROUGH_FILTERS
    if isinstance(node, nodes.Const):
        yield str(node.value)
    elif isinstance(node, nodes.CondExpr):
        yield from _constants(node.expr1)
        yield from _constants(node.expr2)
    elif node is not None and (passes_through or isinstance(node, nodes.Concat | nodes.Or)):
        for child in node.iter_child_nodes():
            yield from _constants(child)
