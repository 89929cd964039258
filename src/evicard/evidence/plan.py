"""A definition compiled once, for any number of cards: its expressions checked, and hard-coded numbers found."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from msgspec import Struct

from evicard.base.findings import EvicardError, Finding, UsageError, excerpt
from evicard.base.patterns import lazy_pattern
from evicard.base.text import printable
from evicard.definitions.card import BlockSpec, Definition, ItemSpec, PhraseSpec, TextWithHoles
from evicard.definitions.lines import KeyPath, line_of
from evicard.evidence.blocks import block_type
from evicard.evidence.blocks.base import BlockType
from evicard.evidence.card import Block, CardText, Item
from evicard.evidence.hard_coded import hard_coded_in
from evicard.evidence.languages import check_label
from evicard.evidence.tolerance import Tolerance, check_subject, read_tolerance
from evicard.evidence.typed_words import Place, typed_words
from evicard.evidence.wording import HOLE, SIGNS, Wording, is_answer, outcome_of
from evicard.reports.functions import FUNCTIONS
from evicard.values.model import Kind
from evicard.values.parsing import split_holes
from evicard.values.text import Text, typed_list

HEADER = ("title", "subtitle", "verdict", "at", "caption")
_HEADER_TEXTS = (("title",), ("subtitle",), ("caption",))
LIMITS = ("max", "at_least", "at_most")
LIST_KEYS = ("x", "y")
"""Keys whose value is a list, of which the block decides what to draw and to publish."""
_MAY_BE_HARD_CODED = (*LIMITS, "each", "best", "advisory")
_ONE_EXPRESSION = ("require", "each", "advisory", *LIST_KEYS)
_RESULTS = ("value", "verdict", *LIST_KEYS)
"""Keys that state a result, and so may hold no digit or verdict word of the author's at all."""
_READ_KEYS = frozenset({"value", "verdict", "gates", "cells", *LIST_KEYS})
"""The keys by which an item shows something beside its own words."""
_BLOCK_PLACES = {"title": Place.NAME, "yes": Place.COLUMN, "no": Place.COLUMN}
_BLOCK_PLACES |= {"x_title": Place.COLUMN, "y_title": Place.COLUMN}
_KEYWORDS = ("true", "false", "none", "True", "False", "None", "not")
_NUMBER = lazy_pattern(r"\s*-?\d+(\.\d+)?\s*")
_FIGURE_NUMBER = lazy_pattern(r"[\[<]?(?:그림|표|Figure|Fig\.|Table)[ \xa0]?\d{1,3}(?:[-.]\d{1,3})?[.:\]>](?!\S)")
"""The start of a caption such as `Figure 1.`, `그림 2-1.` or `[그림 1]`, whose number only names the figure."""
LOOP = re.compile(r"\s*(\w+)\s+in\s+(.+)", re.DOTALL)


def _keys_holding_text(holder: type) -> frozenset[str]:
    return frozenset(key for key, kind in holder.__annotations__.items() if kind == CardText | None)


_BLOCK_TEXTS, _ITEM_TEXTS = _keys_holding_text(Block), _keys_holding_text(Item)


class Field(Struct):
    """One compiled string of the definition."""

    key: str
    keys: KeyPath
    """Where it stands in the definition."""
    text: Text
    unanswered: Finding | None = None
    """For a label such as "All tests pass": the finding if its item shows no verdict, which makes it a question."""


class ItemPlan(Struct):
    keys: KeyPath
    fields: list[Field]
    expressions: dict[str, str]
    """The source of each field, by its key."""
    lists: dict[str, list["ItemPlan"]] = {}
    """The items inside it, such as `gates` and `cells`."""
    each: tuple[str, Field] | None = None
    """The loop's name and its list."""
    best: Field | None = None
    advisory: Field | None = None
    unanswered: Finding | None = None
    """That of its label, unless other items answer it, as a row's cells do."""


class BlockPlan(Struct):
    type: str
    meaning: BlockType
    keys: KeyPath
    fields: list[Field]
    lists: dict[str, list[ItemPlan]]
    """Its lists of items, such as `columns` and `items`."""
    best: Field | None
    options: dict[str, Any]
    """The keys that are plain settings, such as `scale`, which the block gets as they are."""


class PhrasePlan(Struct):
    spec: PhraseSpec
    words: list[str]
    holes: list[Field]
    require: list[Field]


class Plan:
    def __init__(self, definition: Definition, words: dict[str, Kind]) -> None:
        """`words` are the project's verdict words."""
        self.definition, self.words = definition, words
        self.findings: list[Finding] = []
        """The numbers and verdicts that are hard-coded in the definition."""
        self.header_signs: list[tuple[Field, str]] = []
        """The ticks and crosses in the header's texts. They stand only while the card's verdict agrees with them."""
        self._all_fields: list[Field] = []
        card = definition.card
        self.literals = [printable(phrase) for phrase in card.literals if phrase]
        for key, label in card.labels.items():
            with self.errors_at(("labels", key)):
                check_label(key, label, words, of_card=True)
        names = self._declared_names()
        self._typed_lists = self._helpers_that_list_names()
        self.values = {name: self._field("value", ("values", name), text, names) for name, text in card.values.items()}
        header = {key: getattr(card, key) for key in HEADER}
        self.header = [self._field(key, (key,), text, names) for key, text in header.items() if text is not None]
        self.require = [self._field("require", ("require", at), text, names) for at, text in enumerate(card.require)]
        self.blocks = [self._block(spec, ("block", at), names) for at, spec in enumerate(definition.blocks)]
        self.phrases = [self._phrase(spec, ("phrase", at), names) for at, spec in enumerate(card.phrase)]
        self.tolerances = {name: self._tolerance(name, given) for name, given in card.tolerance.items()}

    def line(self, keys: KeyPath) -> int | None:
        return line_of(self.definition.source, keys)

    def field_of(self, source: str) -> Field | None:
        """The first field that was written as `source`."""
        for field in self._all_fields:
            if source in (field.text.source, printable(field.text.source)):
                return field
        return None

    def unused_helpers(self) -> set[str]:
        """The `_helper` values that nothing else reads, directly or through another helper."""
        unused = {name for name in self.values if name.startswith("_")}
        helpers = {self.values[name].keys for name in unused}
        readers = [field for field in self._all_fields if field.keys not in helpers]
        while readers:
            read = unused & readers.pop().text.names
            unused -= read
            readers += [self.values[name] for name in read]
        return unused

    @contextmanager
    def errors_at(self, keys: KeyPath) -> Iterator[None]:
        """Errors raised inside name this place in the definition."""
        try:
            yield
        except EvicardError as error:
            raise self.located(error, keys) from None

    def located(self, error: EvicardError, keys: KeyPath) -> EvicardError:
        return error.at(self.definition.path, self.line(keys))

    def mistake(self, keys: KeyPath, message: str, fix: str) -> UsageError:
        return UsageError("definition", message, self.definition.path, self.line(keys) or 1, fix)

    def _declared_names(self) -> set[str]:
        """The names of the receipts and the values, each checked."""
        card = self.definition.card
        if not card.receipts:
            raise self.mistake((), "the definition names no receipt", 'add [receipts] with r = "receipts/NAME.json"')
        if self.definition.blocks and card.title is None:
            raise self.mistake((), "the card has no title", 'add title = "..." at the top of the file')
        names: set[str] = set()
        for table, entries in (("receipts", card.receipts), ("values", card.values)):
            for name in entries:
                self._check_name(name, (table, name), ("it", *_KEYWORDS))
                if name in names:
                    raise self.mistake((table, name), f"the name '{name}' is already in use", "rename one of them")
                names.add(name)
        return names

    def _helpers_that_list_names(self) -> dict[str, list[str]]:
        lists = {}
        for name, given in self.definition.card.values.items():
            if name.startswith("_") and isinstance(given, str):
                with self.errors_at(("values", name)):
                    if texts := typed_list(given):
                        lists[name] = texts
        return lists

    def _tolerance(self, name: str, given: str | int | float) -> Tolerance:
        with self.errors_at(("tolerance", name)):
            check_subject(name, self.values, len(self.blocks))
            return read_tolerance(given)

    def _check_name(self, name: str, keys: KeyPath, reserved: tuple[str, ...] = _KEYWORDS) -> None:
        if not name.isidentifier() or name in reserved:
            fix = "use letters, digits and _, as in unit_tests"
            raise self.mistake(keys, f"'{name}' cannot be used as a name", fix)

    def _field(
        self, key: str, keys: KeyPath, given: TextWithHoles, names: set[str], place: Place = Place.PROSE
    ) -> Field:
        if not isinstance(given, str):
            source = "{{ " + str(given).lower() + " }}"
        elif key in LIMITS and _NUMBER.fullmatch(given):
            source = "{{ " + given + " }}"
        else:
            source = given
        with self.errors_at(keys):
            # The names in a typed list are judged where a hole draws them.
            may_be_typed = key in _MAY_BE_HARD_CODED or (keys[0] == "values" and keys[1] in self._typed_lists)
            text = _compiled(
                source,
                frozenset(names),
                tuple((name, tuple(texts)) for name, texts in self._typed_lists.items()),
                traced=not may_be_typed,
                may_show_names=key not in (*_RESULTS, "at", "require"),
            )
        if key in _ONE_EXPRESSION and (text.holes != 1 or "".join(text.fixed_text).strip()):
            raise self.mistake(keys, f"'{key}' takes exactly one expression", 'write it as "{{ ... }}"')
        field = Field(key, keys, text)
        if not may_be_typed and key != "require":
            self._find_hard_coded(field, place)
        self._all_fields.append(field)
        return field

    def _find_hard_coded(self, field: Field, place: Place) -> None:
        key, text = field.key, field.text
        strict = key in _RESULTS or (key == "at" and text.source not in self.literals)
        literals = self.literals
        if key == "caption" and (figure_number := _FIGURE_NUMBER.match(text.source)):
            literals = [*literals, printable(figure_number[0])]
        found = sorted(set(hard_coded_in(text, strict, literals, self.words)))
        if key == "verdict" and not text.holes:
            found = [text.source]
        if found:
            self._report_typed(field, found, may_be_literal=not strict)
        else:
            self._find_typed_words(field, Place.RESULT if strict else place)

    def _find_typed_words(self, field: Field, place: Place) -> None:
        typed = []
        for wording in typed_words(field.text, place, self.literals, self.words):
            if wording.is_claim and place is not Place.RESULT:
                self._require_backing(field, wording, place)
            elif wording.text in SIGNS and field.keys in _HEADER_TEXTS and self.definition.card.verdict is not None:
                self.header_signs.append((field, wording.text))
            else:
                typed.append(wording.text)
        if typed:
            may_be_literal = place is not Place.RESULT or is_answer(typed[0])
            self._report_typed(field, list(dict.fromkeys(typed)), may_be_literal)

    def _report_typed(self, field: Field, found: list[str], may_be_literal: bool) -> None:
        listed = ", ".join(excerpt(_shown(text)) for text in found)
        source = excerpt(field.text.source)
        message = f"{listed} is typed {'by hand' if source == listed else f'into {source}'}, not read from a receipt"
        fix = "read it with {{ receipt.key }}"
        if outcome_of(found[0]):
            fix += ", or draw a mark with {{ verdict(receipt.key) }}"
        if may_be_literal:
            fix += f", or if it is not a result, list it or its phrase: {_as_literal(found[0])}"
        self.findings.append(Finding("typed-number", message, self.definition.path, self.line(field.keys), fix))

    def _require_backing(self, field: Field, claim: Wording, place: Place) -> None:
        # Beside a value, an outcome may say what was counted: `Build failed` as a label, `passed` as a note.
        names_count = claim.kind == "outcome" and (field.key == "label" or " " not in claim.text)
        if self.definition.card.require or (names_count and place is Place.NAME and field.key != "title"):
            return
        message = f"{excerpt(_shown(claim.text))} states a result, but the card has no `require` that checks it"
        fix = 'add the condition that it relies on, as in require = ["{{ tests(run).verdict }}"], '
        fix += f"or if it is not a result, list its phrase: {_as_literal(claim.text)}"
        finding = Finding("require", message, self.definition.path, self.line(field.keys), fix)
        if field.key == "label" and place is Place.NAME:
            field.unanswered = finding
        else:
            self.findings.append(finding)

    def _phrase(self, spec: PhraseSpec, keys: KeyPath, names: set[str]) -> PhrasePlan:
        """Its words are the post's, so a number that is typed in them is reported there, as unbound."""
        if self.definition.card.each is not None:
            fix = "move it to a definition without `each`, which names the receipt"
            raise self.mistake(keys, "a batch cannot have a phrase, since each card would fill the same place", fix)
        if not spec.text.strip():
            raise self.mistake((*keys, "text"), "the phrase has no text", "copy the words from the post")
        with self.errors_at((*keys, "text")):
            words, sources = split_holes(spec.text)
        holes = [self._field("value", (*keys, "text"), source, names) for source in sources]
        require = [self._field("require", (*keys, "require"), source, names) for source in spec.conditions]
        return PhrasePlan(spec, words, holes, require)

    def _block(self, spec: BlockSpec, keys: KeyPath, names: set[str]) -> BlockPlan:
        block = BlockPlan(spec.type, block_type(spec.type), keys, [], {}, None, {})
        for key, given in _given_keys(spec):
            if key in _BLOCK_TEXTS:
                place = _BLOCK_PLACES.get(key, Place.PROSE)
                block.fields.append(self._field(key, (*keys, key), given, names, place))
            elif key == "best":
                block.best = self._field(key, (*keys, key), given, names)
            elif isinstance(given, list):
                block.lists[key] = self._items(given, (*keys, key), names)
            elif key != "type" and given != getattr(Block(spec.type), key):
                # An option equal to its default is left as that very object, so the evidence file always omits it.
                block.options[key] = given
        return block

    def _items(
        self, specs: list[ItemSpec | TextWithHoles], keys: KeyPath, names: set[str], first_is_name: bool = False
    ) -> list[ItemPlan]:
        """`first_is_name` is for the cells of a row that its first cell names."""
        return [
            self._item(spec, (*keys, at), names)
            if isinstance(spec, ItemSpec)
            else self._plain_item(spec, (*keys, at), names, first_is_name and at == 0)
            for at, spec in enumerate(specs)
        ]

    def _plain_item(self, text: TextWithHoles, keys: KeyPath, names: set[str], is_name: bool) -> ItemPlan:
        """A cell or a heading that is given as a string. It is often a name such as p95, so it is judged as a label."""
        place = Place.NAME if is_name else Place.CELL
        field = self._field("label", keys, text, names, place if keys[-2] == "cells" else Place.COLUMN)
        if keys[-2] == "cells":
            field.key = "value"
        return ItemPlan(keys, [field], {field.key: field.text.source})

    def _item(self, spec: ItemSpec, keys: KeyPath, names: set[str]) -> ItemPlan:
        item, typed_lists = ItemPlan(keys, [], {}), self._typed_lists
        if spec.each is not None:
            item.each = self._loop(spec.each, (*keys, "each"), names)
            names = {*names, item.each[0]}
            if typed_lists:
                self._typed_lists = typed_lists | {item.each[0]: item.each[1].text.typed_names}
        for key, given in _given_keys(spec):
            if key == "advisory":
                item.advisory = self._field(key, (*keys, key), given, names)
            elif key == "series":
                name = self._field(key, (*keys, key), given, names, Place.COLUMN)
                name.key = "series_name"  # An item's `series` holds its points.
                item.fields.append(name)
            elif key in _ITEM_TEXTS:
                item.fields.append(self._field(key, (*keys, key), given, names, _place_of(key, spec, keys)))
            elif key == "best":
                item.best = self._field(key, (*keys, key), given, names)
            elif isinstance(given, list):
                item.lists[key] = self._items(given, (*keys, key), names, _is_named_by_first(spec, given))
            elif key != "each":
                raise TypeError(f"{type(spec).__name__} has the key '{key}', for which Item has no field")
        if not item.lists:
            item.unanswered = next((field.unanswered for field in item.fields if field.unanswered), None)
        self._typed_lists = typed_lists
        item.expressions = {field.key: field.text.source for field in item.fields}
        return item

    def _loop(self, each: str, keys: KeyPath, names: set[str]) -> tuple[str, Field]:
        found = LOOP.fullmatch(each)
        if not found or "{{" in each:
            raise self.mistake(keys, f"cannot read each = {excerpt(each)}", 'write "name in list", without braces')
        name, expression = found.groups()
        self._check_name(name, keys)
        return name, self._field("each", keys, "{{ " + expression + " }}", names)


@lru_cache(maxsize=1024)
def _compiled(
    source: str, names: frozenset[str], typed_lists: tuple[tuple[str, tuple[str, ...]], ...], **options: bool
) -> Text:
    """A `Text` never changes, so definitions that are alike share theirs."""
    return Text(source, names, FUNCTIONS, typed_lists=dict(typed_lists), **options)


def _place_of(key: str, spec: ItemSpec, keys: KeyPath) -> Place:
    """Where one of an item's texts stands. Beside a value, `passed` says what was counted; alone, it is the result."""
    if keys[-2] == "columns":
        return Place.COLUMN
    if key == "label":
        shows_more = any(given_key in _READ_KEYS for given_key, _ in _given_keys(spec))
        if shows_more:
            return Place.NAME
        return Place.CELL if keys[-2] == "cells" else Place.PROSE
    return Place.CELL if key == "note" and spec.value is None else Place.NAME


def _is_named_by_first(row: ItemSpec, cells: list[Any]) -> bool:
    """Whether a row's first cell is its name, as in `["Passed", "{{ r.passed }}"]`."""
    is_read = any(isinstance(cell, ItemSpec) or "{{" in str(cell) for cell in cells[1:])
    return row.label is None and (is_read or row.value is not None or row.verdict is not None)


def _shown(typed: str) -> str:
    return typed.replace(HOLE, "{{ ... }}")


def _as_literal(typed: str) -> str:
    """The line that allows `typed`. Of a phrase with a hole in it, the words on one side are enough."""
    return f'literals = ["{max(typed.split(HOLE), key=len).strip()}"]'


def _given_keys(spec: BlockSpec | ItemSpec) -> Iterator[tuple[str, Any]]:
    """The keys that are set, in the order in which the spec declares them. The claims follow that order."""
    for key in spec.__struct_fields__:
        if (given := getattr(spec, key)) is not None:
            yield key, given
