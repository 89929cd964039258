"""A card definition being put together, and its TOML, laid out as a person would write it."""

import json
import re
import textwrap
from dataclasses import dataclass, field
from typing import Any

Item = dict[str, Any]
Entry = str | dict[str, Any]
"""What names a receipt in `[receipts]`: its path, or a table that also says how to read it."""

_RESERVED = {"true", "false", "none", "and", "or", "not", "in", "is", "if", "else", "it"}
_NAMES_IN_USE = {"row", "title", "subtitle", "verdict", "at"}
_LINE_WIDTH = 116


@dataclass
class Draft:
    verdict: str | None = None
    """The expression of the card's verdict. It becomes a hole only at the end, since several may be joined."""
    header: dict[str, str] = field(default_factory=dict)
    receipts: dict[str, Entry] = field(default_factory=dict)
    values: dict[str, str] = field(default_factory=dict)
    blocks: list[dict[str, Any]] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    """Comments at the top of the file."""
    left_out: set[str] = field(default_factory=set)
    """What the receipt has more of than the card shows, such as `tables`. A last note on the card says so."""
    doubt: str = ""
    """What the draft could not tell, for a note on the terminal."""
    choices: str = ""
    """The options that would settle it."""

    def block(self, type: str, items: list[Item], **keys: Any) -> None:
        """Adds a block, unless it would be empty. Keys that are None are left out."""
        if items:
            self.blocks.append({"type": type, **_given(keys), "items": items})

    def note(self, text: str, title: str | None = None) -> None:
        self.blocks.append(_given({"type": "note", "title": title, "text": text}))

    def named(self, name: str, expression: str) -> str:
        """Adds `expression` to `[values]`, so that posts can cite it, and returns the hole that shows it."""
        while name in self.values:
            name += "_too"
        self.values[name] = hole(expression)
        return hole(name)

    def named_after(self, keys: tuple[str, ...], expression: str) -> str:
        """Like `named`, with a name made of `keys`. If they make no usable name, the value gets none."""
        name = "_".join(keys).replace(" ", "_").replace("-", "_")
        free = is_free_name(name) and name not in self.receipts
        return self.named(name, expression) if free else hole(expression)

    def toml(self) -> str:
        header = dict(self.header)
        if self.verdict:
            header["verdict"] = hole(self.verdict)
        order = [key for key in ("each", "title", "subtitle", "verdict", "at") if key in header]
        blocks = list(self.blocks)
        if self.left_out:
            more = " and ".join(sorted(self.left_out))
            blocks.append({"type": "note", "text": f"The receipt has more {more} than are shown here."})
        sections = [
            [f"# {line}" for hint in self.hints for line in textwrap.wrap(hint, _LINE_WIDTH, break_on_hyphens=False)],
            _pairs({key: header[key] for key in order}),
            ["[receipts]", *_pairs(self.receipts)],
            ["[values]", *_pairs(self.values)] if self.values else [],
            *(section for block in blocks for section in _block_sections(block)),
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


def is_free_name(name: str) -> bool:
    """Whether a receipt or a published value may have this name."""
    return _is_plain(name) and not name.startswith("_") and name not in _NAMES_IN_USE


def _given(keys: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value is not None}


def _is_plain(key: str) -> bool:
    """Whether an expression can spell the key after a dot."""
    return key.isidentifier() and key.lower() not in _RESERVED and bool(re.fullmatch(r"[\w가-힣]+", key, re.ASCII))


def _block_sections(block: dict[str, Any]) -> list[list[str]]:
    """Short items go one to a line; long ones get a table each."""
    items = block.get("items", [])
    head = ["[[block]]", *_pairs({key: value for key, value in block.items() if key != "items"})]
    if all(len(_inline(item)) <= _LINE_WIDTH for item in items):
        return [head + _pairs({"items": items} if items else {})]
    return [head, *(["[[block.items]]", *_pairs(item)] for item in items)]


def _pairs(table: dict[str, Any]) -> list[str]:
    return [f"{key if key.isascii() else _inline(key)} = {_wrapped(value)}" for key, value in table.items()]


def _wrapped(value: Any) -> str:
    """`value` in TOML, with one element to a line if it is a long list."""
    if isinstance(value, list) and len(_inline(value)) > _LINE_WIDTH - 10:
        return "[\n" + "".join(f"  {_inline(element)},\n" for element in value) + "]"
    return _inline(value)


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_inline(member)}" for key, member in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    # JSON spells a scalar as TOML does, except that TOML wants DEL escaped too.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
