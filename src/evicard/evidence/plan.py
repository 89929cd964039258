"""A definition compiled once, for any number of cards: expressions checked, and typed numbers found."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from msgspec import Struct

from evicard.base.findings import EvicardError, Finding, UsageError, excerpt
from evicard.base.text import printable
from evicard.definitions.card import BlockSpec, Definition, ItemSpec, Typed
from evicard.definitions.lines import KeyPath, line_of
from evicard.evidence.hard_coded import typed_in
from evicard.reports.functions import FUNCTIONS
from evicard.values.model import Kind
from evicard.values.text import Text

HEADER = ("title", "subtitle", "verdict", "at", "caption")
LIMITS = ("max", "at_least", "at_most")
_ITEM = ("label", "value", "unit", "verdict", "note", *LIMITS, "x", "y")
_KEYWORDS = ("true", "false", "none", "True", "False", "None", "not")
_NUMBER = re.compile(r"\s*-?\d+(\.\d+)?\s*")
_EACH = re.compile(r"\s*(\w+)\s+in\s+(.+)", re.DOTALL)


class Field(Struct):
    key: str
    keys: KeyPath
    text: Text
    published: bool
    """Whether it is listed in the evidence file, as anything read from a receipt and any limit is."""


class ItemPlan(Struct):
    keys: KeyPath
    fields: list[Field]
    lists: dict[str, list["ItemPlan"]] = {}
    """`gates` and `cells`."""
    each: tuple[str, Field] | None = None
    best: Field | None = None


class BlockPlan(Struct):
    spec: BlockSpec
    keys: KeyPath
    fields: list[Field]
    lists: dict[str, list[ItemPlan]]
    """`columns` and `items`."""
    best: Field | None


class Plan:
    def __init__(self, definition: Definition, words: dict[str, Kind]) -> None:
        self.definition, self.words = definition, words
        self.findings: list[Finding] = []
        self._all: list[Field] = []
        card = definition.card
        self.literals = [printable(phrase) for phrase in card.literals if phrase]
        names = self._names()
        self.values = [self._field("value", ("values", name), text, names) for name, text in card.values.items()]
        self.header = self._fields(card, HEADER, (), names)
        self.require = [self._field("require", ("require", at), text, names) for at, text in enumerate(card.require)]
        self.blocks = [self._block(spec, ("block", at), names) for at, spec in enumerate(definition.blocks)]

    def line(self, keys: KeyPath) -> int | None:
        return line_of(self.definition.source, keys)

    def field_of(self, source: str) -> Field | None:
        """The first field that was written as `source`."""
        return next((field for field in self._all if source in (field.text.source, printable(field.text.source))), None)

    @contextmanager
    def at(self, keys: KeyPath) -> Iterator[None]:
        """Errors raised inside name this place in the definition."""
        try:
            yield
        except EvicardError as error:
            raise error.at(self.definition.path, self.line(keys)) from None

    def mistake(self, keys: KeyPath, message: str, fix: str) -> UsageError:
        return UsageError("definition", message, self.definition.path, self.line(keys) or 1, fix)

    def _names(self) -> set[str]:
        card, names = self.definition.card, set[str]()
        if not card.receipts:
            raise self.mistake((), "the definition names no receipt", 'add [receipts] with r = "receipts/NAME.json"')
        if self.definition.blocks and card.title is None:
            raise self.mistake((), "the card has no title", 'add title = "..." at the top of the file')
        for table, keys in (("receipts", card.receipts), ("values", card.values)):
            for name in keys:
                self._check_name(name, (table, name), ("it", *_KEYWORDS))
                if name in names:
                    raise self.mistake((table, name), f"the name '{name}' is already in use", "rename one of them")
                names.add(name)
        return names

    def _check_name(self, name: str, keys: KeyPath, reserved: tuple[str, ...] = _KEYWORDS) -> None:
        if not name.isidentifier() or name in reserved:
            fix = "use letters, digits and _, as in unit_tests"
            raise self.mistake(keys, f"'{name}' cannot be used as a name", fix)

    def _field(self, key: str, keys: KeyPath, given: Typed, names: set[str]) -> Field:
        free = key in (*LIMITS, "each", "best")
        source = given if isinstance(given, str) else "{{ " + str(given).lower() + " }}"
        source = "{{ " + source + " }}" if key in LIMITS and _NUMBER.fullmatch(source) else source
        with self.at(keys):
            text = Text(source, names, FUNCTIONS, traced=not free)
        if key in ("require", "x", "y", "each") and (text.holes != 1 or "".join(text.typed).strip()):
            raise self.mistake(keys, f"'{key}' takes exactly one expression", 'write it as "{{ ... }}"')
        if not free and key != "require":
            self._find_typed(key, keys, text)
        self._all.append(Field(key, keys, text, bool(text.holes)))
        return self._all[-1]

    def _find_typed(self, key: str, keys: KeyPath, text: Text) -> None:
        strict = key in ("value", "verdict", "x", "y") or (key == "at" and text.source not in self.literals)
        typed = sorted(set(typed_in(text, strict, self.literals, self.words)))
        if key == "verdict" and not text.holes:
            typed = [text.source]
        if typed:
            message = f"{', '.join(map(excerpt, typed))} is typed into {excerpt(text.source)}, not read from a receipt"
            fix = "read it with {{ receipt.key }}"
            if not strict:
                fix += f', or if it claims nothing, list it or its phrase: literals = ["{typed[0]}"]'
            self.findings.append(Finding("typed-number", message, self.definition.path, self.line(keys), fix))

    def _fields(self, spec: Any, wanted: tuple[str, ...], keys: KeyPath, names: set[str]) -> list[Field]:
        given = {key: getattr(spec, key, None) for key in wanted}
        return [self._field(key, (*keys, key), text, names) for key, text in given.items() if text is not None]

    def _lists(self, spec: Any, wanted: tuple[str, ...], keys: KeyPath, names: set[str]) -> dict[str, list[ItemPlan]]:
        given = {key: getattr(spec, key, None) for key in wanted}
        return {
            key: [self._item(item, (*keys, key, at), names) for at, item in enumerate(items)]
            for key, items in given.items()
            if items is not None
        }

    def _best(self, spec: Any, keys: KeyPath, names: set[str]) -> Field | None:
        return next(iter(self._fields(spec, ("best",), keys, names)), None)

    def _block(self, spec: BlockSpec, keys: KeyPath, names: set[str]) -> BlockPlan:
        fields = self._fields(spec, ("title", "text", "yes", "no"), keys, names)
        return BlockPlan(
            spec, keys, fields, self._lists(spec, ("columns", "items"), keys, names), self._best(spec, keys, names)
        )

    def _item(self, spec: ItemSpec | Typed, keys: KeyPath, names: set[str]) -> ItemPlan:
        if not isinstance(spec, ItemSpec):
            # A plain cell is often a name such as p95, so it is held to the rule for labels.
            field = self._field("label", keys, spec, names)
            field.key = "value" if keys[-2] == "cells" else "label"
            return ItemPlan(keys, [field])
        each = None
        if spec.each is not None:
            if not (found := _EACH.fullmatch(spec.each)) or "{{" in spec.each:
                raise self.mistake(
                    (*keys, "each"), f"cannot read each = {excerpt(spec.each)}", 'write "name in list", without braces'
                )
            self._check_name(found[1], (*keys, "each"))
            each = found[1], self._field("each", (*keys, "each"), "{{ " + found[2] + " }}", names)
            names = {*names, found[1]}
        fields, lists = self._fields(spec, _ITEM, keys, names), self._lists(spec, ("gates", "cells"), keys, names)
        return ItemPlan(keys, fields, lists, each, self._best(spec, keys, names))
