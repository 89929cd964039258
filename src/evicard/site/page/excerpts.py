"""A few lines of a published receipt, around the place from which a value was read."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from lxml import etree

from evicard.base.findings import EvicardError
from evicard.definitions.card import ReceiptSpec
from evicard.editions.archive import read_frozen
from evicard.receipts.formats.options import NO_OPTIONS, table_options
from evicard.receipts.globs import Tree
from evicard.receipts.receipt import Receipt, unescaped
from evicard.reports import xml
from evicard.site.links import Links
from evicard.values.matching import console_text
from evicard.values.model import receipt_value

_NEIGHBOURS = 2
"""How many lines are shown on either side of the place."""
_MOST_PARTS = 4
"""How many members, lines or elements are shown of a place that has many."""
_WIDEST = 120
_LINE = re.compile("#L([0-9]{1,9})")
_INDENT = "  "


class Line(NamedTuple):
    text: str
    is_read: bool = False
    """Whether it is part of the place, and not of its surroundings."""


class Excerpts:
    """Reads only receipts that are published, and only if they still have the hash that the evidence file cites."""

    def __init__(self, links: Links) -> None:
        self._links = links
        self._receipt = lru_cache(maxsize=32)(self._read)
        self._xml = lru_cache(maxsize=4)(lambda receipt: xml.root(receipt_value(receipt)))

    def around(self, path: str, sha256: str, pointer: str, readings: set[ReceiptSpec | None]) -> list[Line]:
        """Returns no lines if the place cannot be told, as in a receipt that a card reads in two ways."""
        if not self._links.publishes(path) or len(readings) != 1:
            return []
        try:
            receipt = self._receipt(path, sha256, *readings)
            if not pointer or not isinstance(receipt.data, str):
                lines = _in_data(receipt.data, pointer)
            elif line := _LINE.fullmatch(pointer):
                lines = _in_text(receipt.data, int(line[1]))
            else:
                lines = _in_xml(self._xml(receipt), pointer)
            return [Line(_clipped(text), is_read) for text, is_read in lines]
        except (EvicardError, LookupError, ValueError, TypeError, etree.XPathError):
            return []

    def _read(self, path: str, sha256: str, spec: ReceiptSpec | None) -> Receipt:
        content = read_frozen(self._links.root, path, sha256)
        if spec is None:
            return Receipt(path, content, sha256, table=NO_OPTIONS)
        table = table_options(spec.header, spec.total, spec.empty_rows)
        return Receipt(path, content, sha256, None, spec.format, spec.encoding, table)


def readings_of(receipt: str, entries: Iterable[ReceiptSpec]) -> set[ReceiptSpec | None]:
    """The ways in which a card's `entries` read a receipt. None is the default, by which an attachment is read."""
    tree = Tree(None, [receipt])
    matching = [spec for spec in entries if spec.path == receipt or tree.match(spec.path)]
    readings = {
        ReceiptSpec("", None, one.format, one.encoding, one.header, one.total, one.empty_rows) for one in matching
    }
    return {*readings} or {None}


def _clipped(text: str) -> str:
    return text if len(text) <= _WIDEST else text[:_WIDEST] + "…"


def _in_text(text: str, number: int) -> Iterator[Line]:
    lines = console_text(text).removesuffix("\n").split("\n")
    for index in _window(number - 1, len(lines)):
        yield Line(f"{index + 1}  {lines[index]}", index == number - 1)


def _in_xml(root: Any, xpath: str) -> Iterator[Line]:
    found = root.xpath(xpath)
    for element in found[:_MOST_PARTS]:
        source = etree.tostring(element, encoding="unicode", with_tail=False)
        start_tag = source if element.tag is etree.Comment else source[: source.index(">") + 1]
        yield Line(" ".join(start_tag.split()), True)
    if len(found) > _MOST_PARTS:
        yield Line("…")


def _in_data(data: Any, pointer: str) -> Iterator[Line]:
    """An outline: the keys that lead to the place, and the place among its neighbours."""
    if not pointer:
        yield from _parts(data, "")
        return
    *outer, last = map(unescaped, pointer.split("/")[1:])
    indent = ""
    for step in outer:
        key = _key(data, step)
        yield Line(f"{indent}{_named(key)}")
        data, indent = data[key], indent + _INDENT
    keys: Sequence[Any] = range(len(data)) if isinstance(data, list) else list(data)
    place = keys.index(_key(data, last))
    shown = _window(place, len(keys))
    # A row's first field usually says what the row is about, so it is shown however far away it is.
    first = [0] if isinstance(data, dict) and shown.start > 0 else []
    yield from (_member(keys[index], data, indent) for index in first)
    if shown.start > len(first):
        yield Line(f"{indent}…")
    for index in shown:
        value = data[keys[index]]
        if index == place and _has_parts(value):
            yield Line(f"{indent}{_named(keys[index])}", True)
            yield from _parts(value, indent + _INDENT)
        else:
            yield _member(keys[index], data, indent, is_read=index == place)
    if shown.stop < len(keys):
        yield Line(f"{indent}…")


def _window(index: int, length: int) -> range:
    return range(max(0, index - _NEIGHBOURS), min(length, index + _NEIGHBOURS + 1))


def _key(container: Any, step: str) -> Any:
    return int(step) if isinstance(container, list) else step


def _named(key: str | int) -> str:
    return f"[{key}]:" if isinstance(key, int) else f"{key}:"


def _member(key: Any, container: Any, indent: str, *, is_read: bool = False) -> Line:
    return Line(f"{indent}{_named(key)} {_inline(container[key])}", is_read)


def _has_parts(value: Any) -> bool:
    return "\n" in value.strip() if isinstance(value, str) else isinstance(value, list | dict) and bool(value)


def _parts(value: Any, indent: str) -> Iterator[Line]:
    """The first members of a list or an object, or the last lines of a text, which is where tools print results."""
    if isinstance(value, str):
        lines = console_text(value).strip().split("\n")
        if len(lines) > _MOST_PARTS:
            yield Line(f"{indent}…", True)
        yield from (Line(indent + line, True) for line in lines[-_MOST_PARTS:])
    elif isinstance(value, list | dict):
        keys = range(len(value)) if isinstance(value, list) else value
        yield from (_member(key, value, indent, is_read=True) for key in islice(keys, _MOST_PARTS))
        if len(value) > _MOST_PARTS:
            yield Line(f"{indent}…", True)
    else:
        yield Line(indent + _inline(value), True)


def _inline(value: Any, *, is_nested: bool = False) -> str:
    """One line in the manner of JSON, with each number as it was written."""
    if isinstance(value, list | dict):
        opening, closing = "[]" if isinstance(value, list) else "{}"
        if is_nested:
            return f"{opening}…{closing}" if value else opening + closing
        members = (("", one) for one in value) if isinstance(value, list) else ((f"{k}: ", v) for k, v in value.items())
        texts = [key + _inline(member, is_nested=True) for key, member in islice(members, _MOST_PARTS)]
        return opening + ", ".join(texts if len(value) <= _MOST_PARTS else [*texts, "…"]) + closing
    if isinstance(value, str):
        return json.dumps(value[: _WIDEST + 1], ensure_ascii=False)
    return json.dumps(value) if value is None or isinstance(value, bool) else str(value)
