"""What the names in a value's expression stand for, as the definition in the card's evidence file gives them."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple, TypeAlias

import msgspec
from jinja2 import nodes

from evicard.base.files import project_name
from evicard.base.findings import UsageError
from evicard.definitions.card import ReceiptSpec
from evicard.evidence.statement import Claim, Predicate
from evicard.reports.functions import FUNCTIONS
from evicard.values.parsing import parse_text
from evicard.values.queries import free_names

_LOOP = re.compile(r"\s*(\w+)\s+in\s+(.*?)\s*", re.DOTALL)
_BLOCK = re.compile(r"block([0-9]+)\.")

_Loops: TypeAlias = tuple[tuple[str, str], ...]
"""The name and the list of each `each` around an expression, the outermost first."""


class Meaning(NamedTuple):
    name: str
    kind: Literal["receipt", "value", "loop", "it", "outer"]
    text: str = ""
    """A receipt's path or glob, a value's expression, or the list that a loop goes through."""


class Names:
    def __init__(self, predicate: Predicate) -> None:
        self._definition, self._each = predicate.definition, predicate.each or ""

    @cached_property
    def receipts(self) -> dict[str, ReceiptSpec]:
        """The entries of `[receipts]`, with `{each}` filled in."""
        specs = {}
        for name, given in self._definition.get("receipts", {}).items():
            spec = ReceiptSpec(given) if isinstance(given, str) else msgspec.convert(given, ReceiptSpec)
            specs[name] = msgspec.structs.replace(spec, path=project_name(spec.path).replace("{each}", self._each))
        return specs

    def used_by(self, claim: Claim) -> list[Meaning]:
        """Each name that the claim reads, followed by those that it reads in turn."""
        found: dict[Meaning, None] = {}
        # A block can hold the same expression under two loops, and the evidence does not say which. Both are listed.
        waiting = [(claim.expression, loops) for loops in self._loops_around(claim) or [()]]
        for expression, loops in waiting:
            for name in _names_in(expression):
                meaning, behind = self._meaning(name, loops)
                if meaning and meaning not in found:
                    found[meaning] = None
                    waiting += behind
        return sorted(found, key=lambda meaning: meaning.kind == "receipt")

    def _meaning(self, name: str, loops: _Loops) -> tuple[Meaning | None, list[tuple[str, _Loops]]]:
        """What `name` stands for inside `loops`, and the expression behind it, if there is one."""
        for depth in reversed(range(len(loops))):
            if loops[depth][0] == name:
                elements = loops[depth][1]
                return Meaning(name, "loop", elements), [("{{ " + elements + " }}", loops[:depth])]
        if isinstance(expression := self._definition.get("values", {}).get(name), str):
            return Meaning(name, "value", expression), [(expression, ())]
        if name in self.receipts:
            return Meaning(name, "receipt", self.receipts[name].path), []
        if name in ("it", "outer"):
            return Meaning(name, "it" if name == "it" else "outer"), []
        return None, []

    def _loops_around(self, claim: Claim) -> list[_Loops]:
        block = _BLOCK.match(claim.id)
        return self._loops.get((int(block[1]), claim.expression), []) if block else []

    @cached_property
    def _loops(self) -> dict[tuple[int, str], list[_Loops]]:
        """By the number of the block, and the expression in it."""
        loops: dict[tuple[int, str], list[_Loops]] = {}
        for number, block in enumerate(self._definition.get("block", []), 1):
            for expression, around in _expressions_in(block, ()):
                loops.setdefault((number, expression), []).append(around)
        return loops


def _expressions_in(part: Any, loops: _Loops) -> Iterator[tuple[str, _Loops]]:
    if isinstance(part, str):
        yield part, loops
    elif isinstance(part, list):
        for element in part:
            yield from _expressions_in(element, loops)
    elif isinstance(part, Mapping):
        if loop := _LOOP.fullmatch(str(part.get("each", ""))):
            loops = (*loops, (loop[1], loop[2]))
        yield from _expressions_in(list(part.values()), loops)


@lru_cache(maxsize=1024)
def _names_in(expression: str) -> tuple[str, ...]:
    """In the order in which they are written. It is cached, because the cards of a batch share expressions."""
    try:
        parts = parse_text(expression)
        read = {"it", "outer"}.union(*(free_names(part, FUNCTIONS) for part in parts))
    except UsageError:
        # A header field that is typed text stands as its own expression, and need not parse as one.
        return ()
    written = (node for part in parts for node in (part, *part.find_all(nodes.Name)))
    return tuple(dict.fromkeys(node.name for node in written if isinstance(node, nodes.Name) and node.name in read))
