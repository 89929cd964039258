"""What a post says of a list: its length, how many rows match, and the sum, mean or extremes of a column."""

import re
import statistics
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import combinations
from math import fsum
from typing import Any, TypeAlias

from msgspec.structs import replace

from evicard.commands.bind.public import Public
from evicard.commands.bind.source import Source, is_number
from evicard.commands.bind.words import Words, words_of
from evicard.commands.new.draft import member, quoted
from evicard.commands.new.fields import Keys, fields, value_at
from evicard.values.figures import read_figure
from evicard.values.verdicts import Vocabulary

Columns: TypeAlias = dict[Keys, list[Any]]

_MAX_COLUMNS = 60
_MAX_GROUPS = 12
_MAX_PERCENTILES = 8
_PERCENTILE = re.compile(
    r"(?i)(?<![a-z\d])p(\d\d(?:\.\d{1,3})?)(?!\d)"
    r"|(?<![\d.])(\d\d?(?:\.\d{1,3})?)(?:st|nd|rd|th|번째)? ?(?:percentile|백분위)"
)
_AGGREGATES: dict[str, Callable[[list[float]], float]] = {
    "sum": fsum,
    "mean": statistics.fmean,
    "median": statistics.median,
    "min": min,
    "max": max,
}


def columns_of(rows: list[Any], public: Public) -> Columns:
    """The public columns. A list of plain values has one, under no key."""
    if not isinstance(rows[0], dict):
        return {} if isinstance(rows[0], list) else {(): rows}
    columns = {}
    for keys, first in list(fields(rows[0]).items())[:_MAX_COLUMNS]:
        if not isinstance(first, list) and public.field(keys[-2] if len(keys) > 1 else "", keys[-1], first):
            columns[keys] = [value_at(row, keys) for row in rows]
    return columns


def shares_named(post: str) -> list[Decimal]:
    """0.999 for a post that says `p99.9` or "99.9th percentile". The median is offered in any case."""
    named = {Decimal(found[1] or found[2]) for found in _PERCENTILE.finditer(post)} - {Decimal(50)}
    return [percent / 100 for percent in sorted(named)[-_MAX_PERCENTILES:]]


def percentiles(
    column: Source, rows: str, each: str, numbers: list[float], shares: Sequence[Decimal]
) -> Iterator[Source]:
    """`each` reads the column from a row, and is empty for a list of plain numbers."""
    ordered = sorted(numbers) if shares else []
    for share in shares if len(ordered) > 1 else ():
        below, beyond = divmod(share * (len(ordered) - 1), 1)
        low, high = ordered[int(below)], ordered[int(below) + 1]
        expression = f"quantile({rows}, {share}, {each})" if each else f"quantile({rows}, {share})"
        found = column.derived(expression, low + (high - low) * float(beyond), 0.4, f"p{int(share * 100)} | percentile")
        yield replace(found, key="")


def summaries(
    of: Source, length: int, columns: Columns, verdicts: Vocabulary, public: Public, shares: Sequence[Decimal] = ()
) -> Iterator[Source]:
    count = replace(of.derived(f"count({of.expression})", length, 0.1, "total"), parent=of.expression, unit=None)
    yield count
    sums = {}
    for keys, cells in columns.items():
        column = of
        for key in keys:
            column = column.member(key, None)
        column = replace(column, parent=of.expression)
        each = member("it", *keys)
        if numbers := _numbers(cells):
            arguments = f"{of.expression}, {each}" if keys else of.expression
            if isinstance(cells[0], str) and (figure := read_figure(cells[0])):
                column = replace(column, unit=figure.unit)
            for name, compute in _AGGREGATES.items() if length > 1 else ():
                found = column.derived(f"{name}({arguments})", compute(numbers), 0.6 if name == "sum" else 0.4, name)
                if name == "sum":
                    sums[column.key] = found
                else:
                    yield replace(found, key="", row=found.row | words_of(name))
            yield from percentiles(column, of.expression, each if keys else "", numbers, shares)
        elif all(cell is None or isinstance(cell, str | bool) for cell in cells):
            yield from _counts(replace(column, key="", unit=None), count, each, Counter(cells), verdicts, public)
    yield from sums.values()


def _numbers(cells: list[Any]) -> list[float]:
    """The column's figures, if that is all that it holds, and in one unit."""
    if all(map(is_number, cells)):
        return list(map(float, cells))
    if not (isinstance(cells[0], str) and read_figure(cells[0])):
        return []
    figures = [figure for cell in cells if isinstance(cell, str) and (figure := read_figure(cell))]
    is_uniform = len(figures) == len(cells) and len({figure.unit for figure in figures}) == 1
    return [float(figure.exact) for figure in figures] if is_uniform else []


def _counts(
    column: Source, count: Source, each: str, groups: Counter[Any], verdicts: Vocabulary, public: Public
) -> Iterator[Source]:
    rows = column.parent

    def matching(condition: str, number: int, words: str) -> Source:
        found = column.derived(f"count({rows}, {condition})", number, 0.5)
        own = words_of(words) or column.own
        return replace(found, own=own, about=column.words, whole=count)

    if all(isinstance(cell, bool) for cell in groups):
        yield matching(each, groups[True], "")
        yield replace(matching(f"not {each}", groups[False], "fail"), cost=column.cost + 0.8)
        yield column.derived(f"all({rows}, {each})", not groups[False], 0.4)
    elif all(cell is None or verdicts.get(str(cell).lower()) for cell in groups):
        kinds = Counter[str]()
        for cell, number in groups.items():
            kinds[verdicts.get(str(cell).lower(), "gap")] += number
        for kind, words in (("pass", "pass"), ("fail", "fail"), ("gap", "skip gap")):
            if kinds[kind] or kind != "gap":
                yield matching(f"verdict({each}) == '{kind.upper()}'", kinds[kind], words)
        if kinds["fail"] or not kinds["gap"]:
            yield column.derived(f"all({rows}, {each})", not kinds["fail"], 0.4)
    elif len(groups) < count.data and None not in groups:
        yield column.derived(f"count(unique({rows}, {each}))", len(groups), 0.5)
        for cell, number in groups.items() if len(groups) <= _MAX_GROUPS else ():
            if isinstance(cell, str) and public.name(cell):
                yield matching(f"{each} == {quoted(cell)}", number, cell)


def naming_columns(columns: Columns) -> list[Keys]:
    """The one or two columns that tell the rows apart. A row that is found by its name may move."""
    texts = [keys for keys, cells in columns.items() if keys and all(isinstance(cell, str) for cell in cells)]
    texts = [keys for keys in texts if not read_figure(columns[keys][0])][:4]
    # A first column of whole numbers, such as `epoch` or `threads`, names its rows too.
    counters = [keys for keys, cells in list(columns.items())[:2] if keys and all(type(cell) is int for cell in cells)]
    choices = [[keys] for keys in texts] + list(map(list, combinations(texts + counters[:1], 2)))
    choices += [[keys] for keys in counters if keys == next(iter(columns)) and len(columns) > 1]
    for choice in choices:
        if len(set(zip(*(columns[keys] for keys in choice), strict=True))) == len(columns[choice[0]]):
            return choice
    return []


def row_name(naming: list[Keys], row: Any) -> Words:
    cells = ((keys[-1], value_at(row, keys)) for keys in naming)
    names = [words_of(cell) if isinstance(cell, str) else words_of(f"{key} {cell}") for key, cell in cells]
    return frozenset().union(*names)


def row_expression(rows: str, naming: list[Keys], row: Any) -> str:
    cells = ((member("it", *keys), value_at(row, keys)) for keys in naming)
    tests = [f"{each} == {quoted(cell) if isinstance(cell, str) else cell}" for each, cell in cells]
    return f"one({rows}, {' and '.join(tests)})"
