"""A card definition being put together, and its TOML, laid out as a person would write it."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

Item = dict[str, Any]

_RESERVED = {"true", "false", "none", "and", "or", "not", "in", "is", "if", "else", "it"}
_TAKEN = {"row", "title", "subtitle", "verdict", "at"}
_LINE = 116


@dataclass
class Draft:
    header: dict[str, str] = field(default_factory=dict)
    receipts: dict[str, str | dict[str, str]] = field(default_factory=dict)
    values: dict[str, str] = field(default_factory=dict)
    blocks: list[dict[str, Any]] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    """Comments at the top of the file."""

    def block(self, type: str, items: list[Item], **keys: Any) -> None:
        """Adds a block, unless it would be empty."""
        if items:
            self.blocks.append({"type": type, **keys, "items": items})

    def named(self, name: str, expression: str) -> str:
        """A hole that shows `expression`, by way of a name that posts can use too."""
        while name in self.values:
            name += "_too"
        self.values[name] = hole(expression)
        return hole(name)

    def figure(self, keys: tuple[str, ...], expression: str) -> str:
        """As `named`, after the keys that lead to it, if they make a name."""
        name = "_".join(keys).replace(" ", "_").replace("-", "_")
        free = _is_plain(name) and not name.startswith("_") and name not in {*_TAKEN, *self.receipts}
        return self.named(name, expression) if free else hole(expression)

    def toml(self) -> str:
        order = [key for key in ("title", "subtitle", "verdict", "at") if key in self.header]
        sections = [
            [f"# {hint}" for hint in self.hints],
            _pairs({key: self.header[key] for key in order}),
            ["[receipts]", *_pairs(self.receipts)],
            ["[values]", *_pairs(self.values)] if self.values else [],
            *(section for block in self.blocks for section in _block(block)),
        ]
        return "\n\n".join("\n".join(lines) for lines in sections if lines) + "\n"


def hole(expression: str) -> str:
    return "{{ " + expression + " }}"


def quoted(text: str) -> str:
    """`text` as a string in an expression."""
    escapes = {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r"}
    return "'" + text.translate(str.maketrans(escapes)) + "'"


def member(of: str, *keys: str) -> str:
    """The expression for a member, in the plainest form that its keys allow."""
    return of + "".join(f".{key}" if _is_plain(key) else f"[{quoted(key)}]" for key in keys)


def _is_plain(key: str) -> bool:
    return key.isidentifier() and key.lower() not in _RESERVED and bool(re.fullmatch(r"[\w가-힣]+", key, re.ASCII))


def _block(block: dict[str, Any]) -> list[list[str]]:
    """Short items go one to a line; long ones get a table each."""
    items = block.get("items", [])
    head = ["[[block]]", *_pairs({key: value for key, value in block.items() if key != "items"})]
    if all(len(_inline(item)) <= _LINE for item in items):
        return [head + _pairs({"items": items} if items else {})]
    return [head, *(["[[block.items]]", *_pairs(item)] for item in items)]


def _pairs(table: dict[str, Any]) -> list[str]:
    return [f"{key if key.isascii() else _inline(key)} = {_spread(value)}" for key, value in table.items()]


def _spread(value: Any) -> str:
    if isinstance(value, list) and len(_inline(value)) > _LINE - 10:
        return "[\n" + "".join(f"  {_inline(element)},\n" for element in value) + "]"
    return _inline(value)


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_inline(member)}" for key, member in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
