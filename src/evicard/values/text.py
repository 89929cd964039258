"""A definition's string, compiled once: typed text with holes. One that is exactly one hole keeps the value's type."""

from collections.abc import Iterator

from jinja2 import nodes

from evicard.base.findings import UnfitError, UsageError, excerpt
from evicard.values.compiling import Names, bounded, compile_node
from evicard.values.model import Source, Value
from evicard.values.operands import text_of
from evicard.values.parsing import parse_text
from evicard.values.scope import Compiled, Scope

_SHOWS_ITS_ARGUMENTS = frozenset({"join", "map", "maybe", "round", "signed", "thousands", "sort", "unique", "one"})


class Text:
    __slots__ = ("_parts", "_traced", "holes", "source", "typed", "typed_in_holes")

    def __init__(self, source: str, names: Names, *, traced: bool = True) -> None:
        """Unless `traced` is off, as for limits and helpers, each hole must read a receipt."""
        parts = parse_text(source)
        holes = [part for part in parts if not isinstance(part, nodes.TemplateData)]
        self.source = source
        self.holes = len(holes)
        self.typed = [part.data for part in parts if isinstance(part, nodes.TemplateData)]
        try:
            self.typed_in_holes = [literal for hole in holes for literal in _drawn_literals(hole)]
            self._parts: list[str | Compiled] = [
                part.data if isinstance(part, nodes.TemplateData) else compile_node(part, names) for part in parts
            ]
        except RecursionError:
            raise UsageError("limit", f"{excerpt(source)} is nested too deeply") from None
        self._traced = traced

    def __call__(self, scope: Scope) -> Value:
        text = ""
        sources: tuple[Source, ...] = ()
        for part in self._parts:
            if isinstance(part, str):
                text += part
                continue
            value = part(scope)
            if not value.sources and self._traced:
                message = f"a hole in {excerpt(self.source)} reads no receipt"
                raise UnfitError(
                    "typed-number", message, fix="read the value from a receipt, or write it as plain text"
                )
            if len(self._parts) == 1:
                return value
            text += text_of(value)
            sources += value.sources
        return Value(bounded(text), tuple(dict.fromkeys(sources)) if self.holes > 1 else sources)


def _drawn_literals(node: nodes.Node | None) -> Iterator[str]:
    """Literals that a hole can put on a card as they are, unlike indexes, operands and limits."""
    if isinstance(node, nodes.Const):
        if node.value is not None and not isinstance(node.value, bool):
            yield str(node.value)
    elif isinstance(node, nodes.CondExpr):
        yield from _drawn_literals(node.expr1)
        yield from _drawn_literals(node.expr2)
    elif isinstance(node, nodes.Concat | nodes.List | nodes.Tuple):
        for child in node.iter_child_nodes():
            yield from _drawn_literals(child)
    elif isinstance(node, nodes.Getitem | nodes.Neg | nodes.Pos):
        yield from _drawn_literals(node.node)
    elif isinstance(node, nodes.Call | nodes.Filter):
        name = node.name if isinstance(node, nodes.Filter) else getattr(node.node, "name", "")
        arguments = [node.node, *node.args] if isinstance(node, nodes.Filter) else node.args
        if name in _SHOWS_ITS_ARGUMENTS:
            for argument in arguments[: 2 if name in ("join", "map") else 1]:
                yield from _drawn_literals(argument)
