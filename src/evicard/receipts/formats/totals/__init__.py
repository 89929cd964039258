"""Finds the rows of a table that sum up the others. It takes both a label and the arithmetic to be sure of one.

A row with only one of the two is marked as doubtful, and whatever depends on it asks for the `total` option.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import localcontext
from typing import TypeAlias

from evicard.base.findings import EvidenceError, excerpt
from evicard.base.numbers import EXACT
from evicard.receipts.formats import cells
from evicard.receipts.formats.options import Total
from evicard.receipts.formats.totals.judging import Certainty, Columns, Judge
from evicard.receipts.formats.totals.labels import Label, has_word_by_itself, kind_of, labels_in

Labelled: TypeAlias = dict[tuple[str, str], list[int]]
"""The rows under each column and label."""

_STATISTIC = re.compile(
    r"std(?:dev)?|stdev|s[de]|var(?:iance)?|min|max|count|accuracy|표준 ?편차|최[소대솟댓]값?", re.IGNORECASE
)
"""What names a record by itself, and a summary where it stands next to one."""
_NOTE = re.compile(r"[#*※]|[^:]{1,20}: \S")


def find(columns: Columns, lines: Sequence[int], named: tuple[str, ...] | None) -> list[Total]:
    """The marks, in the order of their rows. `named` is the `total` option, which leaves nothing to find out."""
    if named is not None:
        return _named(columns, lines, named)
    if len(lines) < 2:
        return []
    labelled = _labelled_rows(columns)
    with localcontext(EXACT):
        judge = Judge(columns, _rows_of(labelled))
        totals = _judge_labelled(judge, labelled, lines)
        for fewer in _fewer_labels(labelled, len(lines)):
            other = judge.with_labelled(_rows_of(fewer))
            for index, total in _judge_labelled(other, fewer, lines).items():
                if total.is_sure or index not in totals:
                    totals[index] = total
        judges = [judge] if judge.labelled == totals.keys() else [judge, judge.with_labelled(set(totals))]
        for each in judges:
            for index in _unlabelled_subtotals(columns, each):
                totals[index] = Total(index, lines[index], None, f"line {lines[index]}", is_sure=False)
        for index, name in ((len(lines) - 1, "last"), (0, "first")):
            if index not in judge.labelled and any(each.looks_like_total(index) for each in judges):
                totals[index] = Total(index, lines[index], None, name, is_sure=False)
    for index, key in _closing_rows(columns, lines, totals):
        totals[index] = Total(index, lines[index], key, columns[key][index], is_sure=False)
    return [totals[index] for index in sorted(totals)]


def _rows_of(labelled: Labelled) -> set[int]:
    return {index for rows in labelled.values() for index in rows}


def _fewer_labels(labelled: Labelled, length: int) -> list[Labelled]:
    """Other readings of the labels, in which names such as `test_sum` are records and so are part of the total.

    Plain words such as `Total` stay labels in each. With them go the phrases, or the first row, or the last.
    """
    plain = {name: rows for name, rows in labelled.items() if kind_of(name[1]) is Label.TOTAL}
    readings = [plain | {name: rows for name, rows in labelled.items() if has_word_by_itself(name[1])}]
    readings += [plain | {name: rows for name, rows in labelled.items() if end in rows} for end in (0, length - 1)]
    distinct = {frozenset(reading): reading for reading in readings if 0 < len(reading) < len(labelled)}
    return list(distinct.values())


def _unlabelled_subtotals(columns: Columns, judge: Judge) -> list[int]:
    """The rows that leave the last column of names empty, if most of them are the sum of the rows just above."""
    names = [column for column in columns.values() if type(column[0]) is str and not cells.is_figure(column[0])]
    if not names or not names[-1].has_missing:
        return []
    blanks = [index for index, cell in enumerate(names[-1]) if cell is None and index not in judge.labelled]
    if not blanks or blanks == [len(names[-1]) - 1] or 2 * len(blanks) > len(names[-1]):
        return []
    judge = judge.with_labelled(judge.labelled | set(blanks))
    return blanks if 2 * sum(map(judge.sums_rows_above, blanks)) >= len(blanks) else []


def _closing_rows(columns: Columns, lines: Sequence[int], totals: dict[int, Total]) -> list[tuple[int, str]]:
    """The rows at the end that may be no records, each with its label's column: notes, and `Std` next to `Mean`."""
    key, *others = columns
    notes, statistics = [], []
    index = len(lines) - 1
    while index > 0 and (index in totals or type(columns[key][index]) is str):
        text = columns[key][index]
        if index in totals:
            pass
        elif others and all(columns[other][index] is None for other in others):
            is_set_apart = index - 1 in totals or lines[index] - lines[index - 1] > lines[1] - lines[0]
            if not is_set_apart and not _NOTE.match(text):
                break
            notes.append(index)
        elif _STATISTIC.fullmatch(text):
            statistics.append(index)
        else:
            break
        index -= 1
    has_summary = any(marked > index for marked in totals)
    return [(row, key) for row in (notes + statistics if has_summary else notes)]


def _named(columns: Columns, lines: Sequence[int], names: tuple[str, ...]) -> list[Total]:
    totals: dict[int, Total] = {}
    by_place = {"first": 0, "last": len(lines) - 1} if lines else {}
    if any(name.startswith("line ") for name in names):
        by_place |= {f"line {line}": index for index, line in enumerate(lines)}
    for name in () if names == ("none",) else names:
        places: list[tuple[int, str | None]]
        if name in by_place:
            index = by_place[name]
            places = [(index, next((key for key, column in columns.items() if type(column[index]) is str), None))]
        else:
            places = [
                (index, key)
                for key, column in columns.items()
                for index, cell in enumerate(column)
                if type(cell) is str and cell.casefold() == name.casefold()
            ]
        if not places:
            fix = 'set total to a row\'s label as the file has it, or to "first", "last" or "none"'
            raise EvidenceError("missing-field", f"the table has no total row {excerpt(name)}", fix=fix)
        totals |= {index: Total(index, lines[index], key, name, is_sure=True) for index, key in places}
    return [totals[index] for index in sorted(totals)]


def _labelled_rows(columns: Columns) -> Labelled:
    """A label that every row has sets none of them apart."""
    found: Labelled = defaultdict(list)
    for key, column in columns.items():
        if column.has_text and (labels := labels_in(column)):
            rows = [index for index, cell in enumerate(column) if type(cell) is str and cell in labels]
            if len(rows) == len(column):  # Such as `mean_ms`, `total_ms` and `Total`: only a plain word stands out.
                rows = [index for index in rows if kind_of(column[index]) is Label.TOTAL]
            for index in rows if len(rows) < len(column) else ():
                found[key, column[index]].append(index)
    return found


def _judge_labelled(judge: Judge, labelled: Labelled, lines: Sequence[int]) -> dict[int, Total]:
    """Rows with one label, such as the subtotals of groups, are judged together: one of many may add up by chance."""
    totals: dict[int, Total] = {}
    for (key, text), rows in labelled.items():
        found = [judge.certainty(index, key) for index in rows]
        suspects = sum(certainty > Certainty.RECORD for certainty in found)
        if 2 * suspects < len(rows):
            continue
        is_sure = min(found) is Certainty.TOTAL
        for index in rows:
            if is_sure or index not in totals:
                totals[index] = Total(index, lines[index], key, text, is_sure)
    return totals
