"""The tables in a receipt: records, lists under a header, columns, and objects with a result under each name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any

from evicard.commands.new import harmless
from evicard.commands.new.draft import member, quoted
from evicard.commands.new.fields import MAX_FIELDS, Keys, fields, value_at
from evicard.commands.new.results import vocabulary
from evicard.commands.new.results.vocabulary import Rank
from evicard.commands.new.rules import DraftRules, is_number
from evicard.values.model import Value
from evicard.values.totals import refuse_doubt

NAME: Keys = ("key",)
"""The field that names the rows of an object."""
_MAX_DEPTH = 3
_MAX_STRAYS = 12
_MAX_TILES = 12
_ROWS_LOOKED_AT = 2000
_BLANKS = ("", "-", "–", "—", "n/a", "na")
_HEADERS = ("columns", "cols", "header", "headers", "fields", "column_names")


@dataclass
class Table:
    path: Keys
    """The keys that lead to it in its receipt."""
    rows: list[dict[str, Any]]
    """Without a table's total rows. Those of an object are its entries, each a `key` and a `value`."""
    is_object: bool = False
    strays: list[str] = field(default_factory=list)
    """The members of the object that are no rows."""
    has_totals: bool = False
    lists: tuple[Keys, ...] = ()
    """For a table that is written as lists, the places of the arguments of `records`."""

    def expression(self, receipt: str) -> str:
        """The list of rows, in the receipt of this name."""
        found = member(receipt, *self.path)
        if self.lists:
            return f"records({', '.join(member(receipt, *keys) for keys in self.lists)})"
        if self.has_totals:
            return f"sort({found}, 0)"  # Sorting leaves total rows out, and by a constant it keeps the order.
        if not self.is_object:
            return found
        if self.strays:
            return f"where(entries({found}), it.key not in [{', '.join(map(quoted, self.strays))}])"
        return f"entries({found})"

    @cached_property
    def columns(self) -> dict[Keys, list[Any]]:
        """Each field that a row has, with its value in every row. It is None where a row lacks it."""
        cleared = {
            keys: [None if value == blank else value for value in self._written[keys]]
            for keys, blank in self.blanks.items()
        }
        return self._written | cleared

    @cached_property
    def blanks(self) -> dict[Keys, str]:
        """For each column of figures in which some rows have a text such as `N/A` instead, that text."""
        found = {}
        for keys, column in self._written.items():
            texts = {value for value in column if isinstance(value, str)}
            words = [text for text in texts if not re.fullmatch(r"-?\d+(?:\.\d+)?%?", text)]
            has_figures = len(texts) > 1 or any(map(is_number, column))
            if len(words) == 1 and words[0].lower() in _BLANKS and has_figures:
                found[keys] = words[0]
        return found

    @cached_property
    def _written(self) -> dict[Keys, list[Any]]:
        stride = len(self.rows) // _ROWS_LOOKED_AT + 1
        sample = self.rows[:_ROWS_LOOKED_AT] + self.rows[_ROWS_LOOKED_AT::stride]
        found = dict.fromkeys(keys for row in sample for keys in fields(row))
        return {keys: [value_at(row, keys) for row in self.rows] for keys in islice(found, MAX_FIELDS)}

    def covers(self, keys: Keys) -> bool:
        """Whether the field that `keys` lead to in the receipt is part of this table."""
        depth = len(self.path)
        if any(keys[: len(place)] == place for place in self.lists):
            return True
        if keys[:depth] != self.path:
            return False
        if self.is_object:
            return len(keys) > depth and keys[depth] not in self.strays
        return len(keys) == depth or keys[depth:] in self.columns

    def own(self, keys: Keys) -> Keys:
        """The keys of a field as its receipt spells them."""
        if not self.is_object:
            return keys
        return keys[1:] or self.path[-1:] or ("value" if keys != NAME else "name",)

    def spelt(self, keys: Keys) -> str:
        """The field as `--value` and `--by` name it."""
        return "key" if self.is_object and keys == NAME else ".".join(self.own(keys))

    def has(self, row: dict[str, Any], keys: Keys) -> bool:
        holder = value_at(row, keys[:-1])
        return isinstance(holder, dict) and keys[-1] in holder

    def holding(self, keys: Keys) -> "Table":
        """The rows that have this field, for an expression that meets no others."""
        return replace(self, rows=[row for row in self.rows if self.has(row, keys)])

    def cell(self, row: str, keys: Keys) -> str:
        """The expression for a field of `row`, which gives GAP if some rows lack it."""
        is_everywhere = all(self.has(each, keys) for each in self.rows)
        cell = member(row, *keys) if is_everywhere else f"maybe({member(row, *keys)})"
        return f"(none if {cell} == {quoted(self.blanks[keys])} else {cell})" if keys in self.blanks else cell

    def label(self, receipt: str, keys: Keys, rules: DraftRules) -> str:
        """The name of a field for the card, as its receipt spells it."""
        if self.is_object and len(keys) == 1:
            return rules.label(receipt, self.path) or "Value"
        if typed := rules.verbatim(" · ".join(self.own(keys))):
            return typed
        at = next(at for at, row in enumerate(self.rows) if self.has(row, keys))
        row = f"{self.expression(receipt)}[{at}]"
        return rules.label(f"{row}.value" if self.is_object else row, self.own(keys))


def find_tables(receipt: Value, rules: DraftRules) -> Iterator[Table]:
    """Each table outside the receipt's settings, outermost first."""
    totals = receipt.receipt.totals if receipt.receipt else {}
    if totals:
        # A row that may or may not be a total stops every sum, so its author has to settle that first.
        refuse_doubt(list(totals.values()))
        if len(totals) < len(receipt.data):
            yield Table((), [row for at, row in enumerate(receipt.data) if at not in totals], has_totals=True)
    else:
        yield from _tables(receipt.data, (), rules)


def _tables(data: Any, path: Keys, rules: DraftRules) -> Iterator[Table]:
    if isinstance(data, list) and data and all(isinstance(row, dict) for row in data):
        yield Table(path, data)
    elif table := _list_table(data, path, rules):
        yield table
    elif isinstance(data, dict):
        if table := _object_table(data, path, rules):
            yield table
        if len(path) < _MAX_DEPTH:
            for key, inner in islice(data.items(), MAX_FIELDS):
                if isinstance(inner, dict | list) and _is_open((*path, key), rules):
                    yield from _tables(inner, (*path, key), rules)


def _list_table(data: Any, path: Keys, rules: DraftRules) -> Table | None:
    """Lists under their first, lists beside a list of headings, or an object of columns of which one holds names."""
    if isinstance(data, list) and data and (rows := _under(data[0], data[1:])):
        return Table(path, rows, lists=(path,))
    if not isinstance(data, dict):
        return None
    lists = {key: each for key, each in data.items() if isinstance(each, list)}
    for header in (key for key in lists if key.lower() in _HEADERS):
        bodies = {
            key: rows for key in lists if _is_open((*path, key), rules) and (rows := _under(data[header], data[key]))
        }
        if len(bodies) == 1:
            [(key, rows)] = bodies.items()
            return Table(path, rows, lists=((*path, key), (*path, header)))
    is_square = len(lists) == len(data) and len({*map(len, lists.values())}) == 1
    if is_square and any(each and isinstance(each[0], str) for each in lists.values()):
        rows = _under(list(data), [list(row) for row in zip(*lists.values(), strict=True)])
        return Table(path, rows, lists=(path,)) if rows else None
    return None


def _under(header: Any, rows: list[Any]) -> list[dict[str, Any]]:
    """The rows as records, or none unless `header` names their cells and some cell is a number."""
    if not isinstance(header, list) or not all(isinstance(name, str) for name in header):
        return []
    fits = len({*header}) == len(header) and all(isinstance(row, list) and len(row) == len(header) for row in rows)
    if not fits or not any(is_number(cell) for row in rows for cell in row):
        return []
    return [dict(zip(header, row, strict=True)) for row in rows]


def _is_open(path: Keys, rules: DraftRules) -> bool:
    return rules.can_show_field(path, []) and not harmless.is_private_section(path[-1])


def is_samples(data: Any) -> bool:
    return isinstance(data, list) and len(data) > 1 and all(each is None or is_number(each) for each in data)


def _object_table(data: dict[str, Any], path: Keys, rules: DraftRules) -> Table | None:
    """The object as a table, if its members are alike: one row under each name."""
    if all(map(is_number, data.values())) or all(map(is_samples, data.values())):
        rows = data if _are_names(data, path) else {}
    else:
        rows = {key: row for key, row in data.items() if isinstance(row, dict) and not harmless.is_private_section(key)}
        if not _are_alike(list(rows.values())) or (len(rows) == 1 and (not path or len(data) > 1)):
            return None
    strays = [key for key in data if key not in rows]
    if not rows or len(strays) > _MAX_STRAYS or not rules.can_show(*strays):
        return None
    return Table(path, [{"key": key, "value": row} for key, row in rows.items()], is_object=True, strays=strays)


def _are_names(data: dict[str, Any], path: Keys) -> bool:
    """Whether the keys of these figures name like things, as tasks do, and not measures such as `loss` and `p95`."""
    if len(data) < 2 or any(vocabulary.meaning((key,)).rank != Rank.UNKNOWN for key in islice(data, _MAX_TILES)):
        return False
    is_measured = vocabulary.meaning(path).rank < Rank.UNKNOWN
    return is_measured or len(data) > _MAX_TILES or not any(map(is_number, data.values()))


def _are_alike(records: list[dict[str, Any]]) -> bool:
    """Whether at least half of the records share half of their keys with those before them."""
    seen: set[str] = set()
    alike = 0
    for record in records:
        shared = len(seen.intersection(record))
        alike += shared > 0 and shared * 2 >= len(record)
        seen.update(record)
    return bool(records) and alike >= len(records) // 2
