"""Which line of a project's template drew each element, so that a finding about the drawing can name that line."""

import re
from collections.abc import Iterator

from jinja2 import nodes

ORIGIN = "data-origin"
_UNMARKED = re.compile(rf"<[A-Za-z][\w:-]*(?=[\s/>])(?! {ORIGIN}=)")
_MARK = re.compile(rf' {ORIGIN}="(\d+)"')
_TEXT = re.compile(r"<!--.*?(?:-->|\Z)|<text(?=[\s>\0])[^<>]*(?<!/)>(.*?)(?:</text>|\Z)", re.DOTALL)
_NO_WORDS = re.compile(r"<[^<>]*>|&#?\w+;|\0")
_FILTERED = frozenset({"default", "escape", "string", "trim", "upper"})
Place = tuple[str, int | None]


class Origins:
    def __init__(self) -> None:
        self._places: list[Place] = []

    def number(self, path: str, line: int) -> int:
        self._places.append((path, line))
        return len(self._places) - 1

    def place(self, number: str | None, otherwise: str) -> Place:
        known = number and re.fullmatch("[0-9]{1,9}", number) and int(number) < len(self._places)
        return self._places[int(number or 0)] if known else (otherwise, None)

    def before(self, drawn: str, line: int, otherwise: str) -> Place:
        """The place of the last element that starts by `line` of the output."""
        numbers = _MARK.findall("\n".join(drawn.split("\n")[:line]))
        return self.place(numbers[-1] if numbers else None, otherwise)


def marked(markup: str, number: int) -> str:
    return _UNMARKED.sub(rf'\g<0> {ORIGIN}="{number}"', str(markup))


def lines_of(data: nodes.TemplateData) -> Iterator[tuple[str, int]]:
    return ((line, data.lineno + at) for at, line in enumerate(re.findall(r".*\n|.+", data.data)))


def typed_words(tree: nodes.Template) -> Iterator[tuple[str, int]]:
    """What a template spells out for a `<text>` or for `text(...)`, each with its line."""
    source, lines = "", list[int]()
    for child in (child for output in tree.find_all(nodes.Output) for child in output.nodes):
        plain = isinstance(child, nodes.TemplateData)
        for text, line in lines_of(child) if isinstance(child, nodes.TemplateData) else [("\0", child.lineno)]:
            text += "" if plain else "\0".join(_constants(child)).replace("<", "\0").replace(">", "\0") + "\0"
            source += text
            lines += [line] * len(text)
    for found in _TEXT.finditer(source):
        if found[1]:
            yield _NO_WORDS.sub(" ", found[1]), lines[found.start(1)]
    for call in tree.find_all(nodes.Call):
        if call.args and (getattr(call.node, "name", None) or getattr(call.node, "attr", None)) == "text":
            yield from ((text, call.lineno) for text in _constants(call.args[0]))


def _constants(node: nodes.Node | None) -> Iterator[str]:
    """The literals that an expression can give as they are."""
    if isinstance(node, nodes.Const):
        yield str(node.value)
    elif isinstance(node, nodes.CondExpr):
        yield from (*_constants(node.expr1), *_constants(node.expr2))
    elif isinstance(node, nodes.Concat | nodes.Or) or (isinstance(node, nodes.Filter) and node.name in _FILTERED):
        yield from (text for child in node.iter_child_nodes() for text in _constants(child))
