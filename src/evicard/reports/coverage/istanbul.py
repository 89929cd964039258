"""Istanbul's `json`, `json-summary` and `text-summary` reports, as nyc, c8, Jest and Vitest write them."""

import re
from typing import Any

from msgspec import Struct

from evicard.reports.coverage.measure import Coverage, Ratio, disagreement, ratio_of_hits, sum_of
from evicard.reports.document import Document
from evicard.values.arithmetic import NUMBERS

_COUNTS = r" *: *\S+ *\( *(\d{1,15})/(\d{1,15}) *\).*"
_TEXT_SUMMARY = re.compile(rf"^[ \t]*Branches{_COUNTS}\n[ \t]*Functions .*\n[ \t]*(Lines){_COUNTS}", re.MULTILINE)


class _Counts(Struct, gc=False):
    """Numbers of any kind. A summary that was averaged or scaled may hold fractions."""

    covered: Any
    total: Any

    def __post_init__(self) -> None:
        if not all(type(count) in NUMBERS and count >= 0 for count in (self.covered, self.total)):
            raise ValueError("Expected counts")

    @property
    def is_whole(self) -> bool:
        return bool(self.covered == int(self.covered) and self.total == int(self.total))

    @property
    def ratio(self) -> Ratio:
        return Ratio(int(self.covered), int(self.total))


class _Summary(Struct, gc=False):
    lines: _Counts
    branches: _Counts | None = None


class _Position(Struct, gc=False):
    line: int | None = None


class _Statement(Struct, gc=False):
    start: _Position


class _File(Struct, rename={"statements": "statementMap", "statement_hits": "s", "branch_hits": "b"}):
    statements: dict[str, _Statement]
    statement_hits: dict[str, int | None]
    branch_hits: dict[str, list[int | None]] = {}


def read_summary(document: Document) -> Coverage | None:
    total = document.get("total")
    if not isinstance(total, dict) or not all(isinstance(total.get(key), dict) for key in ("lines", "statements")):
        return None
    summaries = document.validated(dict[str, _Summary], "Istanbul")
    stated = summaries.pop("total")
    if not stated.lines.is_whole:
        raise document.error("the total of lines is not a whole number")
    lines = {name: summary.lines for name, summary in summaries.items()}
    if lines and (counted := _sum([*lines.values()])) != stated.lines:
        raise disagreement(document, stated.lines.ratio, Ratio(counted.covered, counted.total))
    files = (
        {name: each.ratio for name, each in lines.items()} if all(each.is_whole for each in lines.values()) else None
    )
    return Coverage(stated.lines.ratio, _branches(stated, [*summaries.values()]), files, document.at("/total"))


def _sum(parts: list[_Counts]) -> _Counts:
    return _Counts(sum(each.covered for each in parts), sum(each.total for each in parts))


def _branches(stated: _Summary, files: list[_Summary]) -> Ratio:
    """The total, or GAP if it is no count or the files contradict it."""
    total, parts = stated.branches, [each.branches for each in files if each.branches]
    if total is None or not total.total or not total.is_whole or (files and total != _sum(parts)):
        return Ratio()
    return total.ratio


def read_final(document: Document) -> Coverage | None:
    if not isinstance(document.data, dict):
        return None
    entries = {name: _unwrapped(entry) for name, entry in document.data.items()}
    if not any(isinstance(entry, dict) and "statementMap" in entry for entry in entries.values()):
        return None
    report = document.validated(dict[str, _File], "Istanbul", entries)
    files = {name: _lines(document, file) for name, file in report.items()}
    taken = [(hits or 0) > 0 for file in report.values() for branch in file.branch_hits.values() for hits in branch]
    branches = Ratio(sum(taken), len(taken)) if taken else Ratio()
    return Coverage(sum_of([*files.values()]), branches, files, document.at())


def _unwrapped(entry: Any) -> Any:
    """Some versions write a file's record under `data`."""
    return entry.get("data", entry) if isinstance(entry, dict) else entry


def _lines(document: Document, file: _File) -> Ratio:
    """As in Istanbul, a line is one where a statement starts, and is covered if any of those statements ran."""
    if not file.statement_hits.keys() >= file.statements.keys():
        raise document.error("the report lists a statement without saying whether it ran")
    hits: dict[str, bool] = {}
    for key, statement in file.statements.items():
        line = str(statement.start.line)
        hits[line] = hits.get(line, False) or (file.statement_hits[key] or 0) > 0
    return ratio_of_hits(hits)


def read_text(document: Document) -> Coverage | None:
    """The table of the `text` reporter is not read: it has only percentages, cut off after two decimals."""
    summaries = list(_TEXT_SUMMARY.finditer(document.text))
    if not summaries:
        return None
    if len({summary.groups() for summary in summaries}) > 1:
        raise document.error("the text holds coverage summaries that disagree")
    last = summaries[-1]
    branches = Ratio(int(last[1]), int(last[2])) if int(last[2]) else Ratio()
    return Coverage(Ratio(int(last[4]), int(last[5])), branches, None, document.at_offset(last.start(3)))
