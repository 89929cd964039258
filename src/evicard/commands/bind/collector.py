"""Walks receipts and lists the sources in them."""

import re
from collections.abc import Iterable
from decimal import Decimal
from itertools import islice
from typing import Any

from msgspec.structs import replace

from evicard.commands.bind import lists, logs
from evicard.commands.bind.public import Public
from evicard.commands.bind.source import Source, is_number
from evicard.commands.bind.words import Words, words_of
from evicard.commands.new.fields import Keys, value_at
from evicard.values.figures import read_figure
from evicard.values.model import Formatted, Value, Verdict
from evicard.values.verdicts import Vocabulary

FEW = 50
"""Of more rows, keys or files than this, only those that the post names or quotes are listed one by one."""
_LONG = 2000
_RUN = re.compile(r"[a-z]+|[0-9]+")
_MAX_DEPTH = 8
_WHOLES = words_of("total count n all cases")
_LIMITS = words_of("threshold limit target min max required tolerance slo")
_NOT_PARTS = words_of("exit seed version id")
_MEASURES = words_of("score value actual measured observed")
_EXIT = words_of("exit")


class Collector:
    def __init__(self, public: Public, verdicts: Vocabulary, post: str, quoted: set[Decimal]) -> None:
        """`quoted` are those of the post's numbers that chance would hardly give."""
        self.sources: list[Source] = []
        self.slow: list[str] = []
        """The expressions that go through a long list, and are worth evaluating only once."""
        self._public, self._verdicts = public, verdicts
        self._mentioned, self._runs, self._quoted = words_of(post), set(_RUN.findall(post.lower())), quoted
        self.shares = lists.shares_named(post)
        """The percentiles that the post names, as shares."""

    def is_mentioned(self, name: Words) -> bool:
        return bool(name) and name <= self._mentioned

    def add(self, source: Source, totals: Iterable[int] = (), depth: int = 0) -> None:
        """`totals` are the indexes of a table's total rows."""
        data = source.data = plain(source.data)
        if depth > _MAX_DEPTH:
            return
        if isinstance(data, dict):
            self._add_object(source, depth)
        elif isinstance(data, list):
            self._add_list(source, set(totals), depth)
        elif isinstance(data, str) and (depth == 0 or "\n" in data):
            self.sources += logs.figures_in(source, self._public)

    def _add_object(self, of: Source, depth: int) -> None:
        members = {key: plain(data) for key, data in of.data.items()}
        if len(members) > 4 * FEW:
            wanted = (
                key
                for key, data in members.items()
                if (self._may_be_mentioned(key) and self.is_mentioned(words_of(key))) or self._is_quoted(data)
            )
            members = {key: members[key] for key in islice(wanted, 4 * FEW)}
        scalars = []
        for key, data in members.items():
            if isinstance(data, dict | list) or (isinstance(data, str) and "\n" in data):
                if self._public.section(key):
                    self.add(of.member(key, data), depth=depth + 1)
                elif isinstance(data, list) and self._public.field("", key, len(data)):
                    self.sources += lists.summaries(of.member(key, None), len(data), {}, self._verdicts, self._public)
            elif data is not None and self._public.field(of.key, key, data):
                scalars.append(_with_unit(of.member(key, data), of.data[key]))
        for source in scalars:
            # The `attempt` of attempt 4 names the run, and is no result of it.
            if any(f"{word} {source.data}" in source.about for word in source.own):
                source.cost += 0.6
        self._add_siblings(scalars)
        if len(of.data) > 2 and len(members) == len(of.data) and len({type(data) for data in members.values()}) == 1:
            self._add_entries(of, members, scalars)

    def _add_entries(self, of: Source, members: dict[str, Any], scalars: list[Source]) -> None:
        """An object whose members are all of one type is a list by another spelling."""
        rows = [{"value": data} for data in members.values()]
        columns = lists.columns_of(rows, self._public)
        if isinstance(rows[0]["value"], dict | list) or len(scalars) == len(members):
            entries = of.derived(f"entries({of.expression})", None, 0.6 if is_number(rows[0]["value"]) else 0.2)
            entries.about |= words_of(" | ".join(members)) if len(members) <= FEW else frozenset()
            found = lists.summaries(entries, len(rows), columns, self._verdicts, self._public)
            # Members with names of their own, such as `passed` and `total`, make no column to add up.
            self.sources += (source for source in found if source.expression.startswith(("count(", "all(")))

    def _add_list(self, of: Source, totals: set[int], depth: int) -> None:
        rows = of.data
        if rows and type(rows[0]) is Value:
            rows = list(map(plain, rows))
        given = rows
        if rows and isinstance(rows[0], dict) and any(type(cell) is Value for cell in rows[0].values()):
            rows = [{key: plain(cell) for key, cell in row.items()} for row in rows]
        counted = [row for index, row in enumerate(rows) if index not in totals] if totals else rows
        columns = lists.columns_of(counted, self._public) if counted else {}
        self.add_summaries(of, len(counted), columns)
        naming = lists.naming_columns(columns)
        for index in self._rows_to_list(rows, naming, columns):
            row = rows[index]
            if naming and all(self._public.name(str(value_at(row, keys))) for keys in naming):
                expression, name = lists.row_expression(of.expression, naming, row), lists.row_name(naming, row)
                found = replace(of, expression=expression, data=row, row=of.row | name, cost=of.cost + 0.2)
                if len(rows) > _LONG:
                    found.is_slow = True
                    self.slow.append(expression)
            else:
                position = -1 if index == len(rows) - 1 and index else index
                found = of.derived(f"{of.expression}[{position}]", row, 0.7, "last final" if position < 0 else "")
                # No column names this row, but its texts still tell it from another that has the same figure.
                texts = (cells[index] for cells in columns.values() if not totals and isinstance(cells[index], str))
                found.about |= words_of(" | ".join(filter(self._public.name, texts)))
            if isinstance(row, dict | list):
                found.data = given[index]
                self.add(found, depth=depth + 1)
            elif row is not None and self._public.field("", of.key or "value", row):
                self.sources.append(_with_unit(found, row))

    def add_summaries(self, of: Source, length: int, columns: lists.Columns) -> None:
        of = replace(of, is_slow=of.is_slow or length > _LONG)
        found = list(lists.summaries(of, length, columns, self._verdicts, self._public, self.shares))
        self.slow += (source.expression for source in found if length > _LONG)
        self._add_siblings([source for source in found if source.expression.startswith("sum(")])
        self.sources += (source for source in found if not source.expression.startswith("sum("))

    def _rows_to_list(self, rows: list[Any], naming: list[Keys], columns: lists.Columns) -> Iterable[int]:
        if len(rows) <= FEW:
            return range(len(rows))
        # Splitting every name into words would be slow, and most names hold a letter or digit run that the post lacks.
        likely = (index for index, row in enumerate(rows) if self._may_be_mentioned(value_at(row, naming[-1])))
        named = (index for index in likely if self.is_mentioned(lists.row_name(naming, rows[index])))
        quoting = (
            index
            for keys, cells in columns.items()
            if keys not in naming and is_number(cells[0]) and any(map(self._is_quoted, cells))
            for index, row in enumerate(rows)
            if self._is_quoted(value_at(row, keys))
        )
        return sorted({0, len(rows) - 1, *islice(named if naming else (), FEW), *islice(quoting, FEW)})

    def _may_be_mentioned(self, name: Any) -> bool:
        return self._runs.issuperset(_RUN.findall(str(name).lower()))

    def _is_quoted(self, data: Any) -> bool:
        return is_number(data) and data in self._quoted

    def _add_siblings(self, siblings: list[Source]) -> None:
        """Adds the fields of one object, and what follows from two of them: a part of a whole, or a limit met."""
        self.sources += siblings
        numbers = [source for source in siblings if is_number(source.data)]
        wholes = [source for source in numbers if words_of(source.key) & _WHOLES and source.data % 1 == 0]
        limits = [source for source in numbers if words_of(source.key) & _LIMITS]
        # `min` and `max` together, or beside a `mean`, describe a sample and limit nothing.
        if {"min", "max"} <= {source.key for source in limits}:
            limits = [source for source in limits if source.key not in ("min", "max")]
        for source in numbers[:FEW]:
            if words_of(source.key) & _EXIT:
                self.sources.append(source.derived(f"{source.expression} == 0", source.data == 0, 0.6, "pass"))
            if source in limits or words_of(source.key) & _NOT_PARTS:
                continue
            if (whole := _whole_of(source, wholes)) and source.data % 1 == 0 and 0 <= source.data <= whole.data:
                source.whole = whole
                if "pass" in source.own:
                    condition = f"{source.expression} == {whole.expression}"
                    self.sources.append(source.derived(condition, source.data == whole.data, 0.3))
        for limit in limits:
            self._add_limit(limit, [source for source in numbers[:FEW] if source not in limits])

    def _add_limit(self, limit: Source, siblings: list[Source]) -> None:
        """`p95_budget_ms` limits `p95_ms`. A bare `threshold` may limit any number beside it."""
        subject = {word for word in words_of(limit.key) - _LIMITS if " " not in word or word.split()[0] not in _LIMITS}
        limited = [source for source in siblings if subject <= source.words and source.unit == limit.unit]
        limited = [source for source in limited if words_of(source.key) & _MEASURES] or limited
        limited = [source for source in limited if 0.1 < float(source.data) / (float(limit.data) or 1) < 5] or limited
        for source in limited[:4]:
            at_least, at_most = (f"{source.expression} {sign} {limit.expression}" for sign in (">=", "<="))
            if len(limited) == 1:
                is_upper = source.data < limit.data or (source.data == limit.data and "max" in limit.own)
                source.limit = limit.limit = at_most if is_upper else at_least
            # Nothing says which side of a limit is the good one, so both are offered.
            for condition, holds in ((at_least, source.data >= limit.data), (at_most, source.data <= limit.data)):
                self.sources.append(source.derived(condition, holds, 0.2 if holds else 0.6, f"{limit.key} | pass"))


def _whole_of(part: Source, wholes: list[Source]) -> Source | None:
    """The one that shares most words with `part`, as `tests_total` does with `tests_passed`."""
    if part in wholes:
        return None
    return max(wholes, key=lambda whole: len(words_of(whole.key) & words_of(part.key)), default=None)


def plain(data: Any) -> Any:
    """A report's data as a receipt would hold it."""
    if type(data) is Value:
        data = data.data
    if type(data) is Verdict:
        return data.word
    if type(data) is Formatted:
        return float(data.exact)
    return data


def _with_unit(source: Source, data: Any) -> Source:
    """A report's figure has a unit, and so has text such as `1.2 s` or `85%`."""
    figure = data.data if type(data) is Value else data
    if isinstance(figure, str):
        figure = read_figure(figure)
    if type(figure) is Formatted and figure.unit and figure.unit.is_known:
        return replace(source, data=float(figure.exact), unit=figure.unit)
    return source
