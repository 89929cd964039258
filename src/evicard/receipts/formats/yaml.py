"""YAML by the 1.2 core schema, built from parser events, so that no tag runs code and no scalar is reinterpreted.

`no`, `12:30`, `010` and dates are text, `1.10` is the number as written, and a key is its own text.
"""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from evicard.base import limits
from evicard.base.findings import EvidenceError, excerpt
from evicard.base.numbers import parse_integer, parse_number
from evicard.receipts.formats.errors import check_nesting, duplicate_key, invalid_line, too_deep

MAX_ALIASED_VALUES = 1_000_000
"""Values that aliases may stand for in one file, beyond one for each of its characters."""

_NULL_OR_NOT_FINITE = re.compile(r"|~|null|Null|NULL|[-+]?\.(?:inf|Inf|INF|nan|NaN|NAN)")
_BOOLEANS = {"true": True, "True": True, "TRUE": True, "false": False, "False": False, "FALSE": False}
_NUMBER = re.compile(
    r"(?P<integer>-?(?:0|[1-9][0-9]*))|(?P<based>0x[0-9a-fA-F]{1,999}|0o[0-7]{1,999})"
    r"|[-+]?(?:\.[0-9]+|(?:0|[1-9][0-9]*)(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?"
)
_CORE_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("int", "float", "bool", "null")}


def parse(text: str) -> Any:
    """The document, or a list of them if the file holds several."""
    try:
        events = yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        documents = _Builder(events, MAX_ALIASED_VALUES + len(text)).documents()
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in str(error.problem):  # libyaml reads ahead, and may meet its own limit first.
            raise too_deep() from None
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise invalid_line("YAML", str(error.problem), text, line) from None
    except (yaml.YAMLError, UnicodeError) as error:
        raise EvidenceError("unreadable", f"not valid YAML: {str(error).splitlines()[0]}") from None
    if not documents:
        raise EvidenceError("unreadable", "the file holds no YAML document", fix="run the tool again")
    data = documents[0] if len(documents) == 1 else documents
    check_nesting(data)  # Aliases can nest deeper than the text does.
    return data


class _Builder:
    """Builds data from events, and counts what aliases expand to, so that a small file cannot stand for a huge one."""

    def __init__(self, events: Iterator[Any], allowance: int) -> None:
        self.events = events
        self.allowance = allowance
        """How many more values aliases may stand for."""
        self.size = 0
        """The values so far, with aliases expanded."""
        self.anchors: dict[str, tuple[Any, int]] = {}
        """The data and size of each anchor."""

    def documents(self) -> list[Any]:
        starts = (event for event in self.events if isinstance(event, yaml.DocumentStartEvent))
        firsts = (next(self.events) for _ in starts)
        return [self.node(event, 0) for event in firsts if not _is_unwritten(event)]

    def node(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            return self.alias(event)
        if depth > limits.NESTING:
            raise too_deep()
        before = self.size
        self.size += 1
        if isinstance(event, yaml.ScalarEvent):
            data = _scalar(event)
        elif isinstance(event, yaml.SequenceStartEvent):
            data = [self.node(child, depth + 1) for child in self.children()]
        else:
            data = self.mapping(depth + 1)
        if event.anchor:
            self.anchors[event.anchor] = data, self.size - before
        return data

    def children(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def mapping(self, depth: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for event in self.children():
            key = self.key(event)
            value = self.node(next(self.events), depth)
            parents = value if isinstance(value, list) else [value]
            if key == "<<" and all(isinstance(parent, dict) for parent in parents):
                for parent in parents:  # A merge key. Earlier parents win, and the mapping's own keys win over all.
                    merged |= {name: member for name, member in parent.items() if name not in merged}
            elif key in own:
                raise duplicate_key(key, _line(event))
            else:
                own[key] = value
        return merged | own

    def key(self, event: Any) -> str:
        if isinstance(event, yaml.ScalarEvent):
            if event.anchor:
                self.anchors[event.anchor] = _scalar(event), 1
            return str(event.value)
        if isinstance(event, yaml.AliasEvent) and isinstance(name := self.alias(event), str):
            return name
        raise EvidenceError("unreadable", "a key is not plain text", line=_line(event), fix="quote the key")

    def alias(self, event: Any) -> Any:
        if event.anchor not in self.anchors:
            message = f"the alias {excerpt(event.anchor)} names no anchor that is complete before it"
            raise EvidenceError("unreadable", message, line=_line(event))
        data, size = self.anchors[event.anchor]
        self.size += size
        self.allowance -= size
        if self.allowance < 0:
            raise EvidenceError(
                "limit", f"aliases expand past the limit of {MAX_ALIASED_VALUES:,} values", line=_line(event)
            )
        return data


def _is_unwritten(event: Any) -> bool:
    """Whether a document holds nothing at all, as after a closing `---`. A `null` or `.nan` is something."""
    return isinstance(event, yaml.ScalarEvent) and not (event.value or event.style or event.tag or event.anchor)


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _scalar(event: Any) -> Any:
    token = event.value
    if event.tag not in _CORE_TAGS and (event.tag or event.style):
        return token  # Quoted, a block of text, or tagged as something else.
    if number := _NUMBER.fullmatch(token):
        if number.lastgroup == "integer":
            return parse_integer(token)
        if number.lastgroup == "based":
            return parse_number(token, str(int(token, 0)))
        return parse_number(token)
    return None if _NULL_OR_NOT_FINITE.fullmatch(token) else _BOOLEANS.get(token, token)
