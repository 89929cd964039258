"""coverage.py's JSON and text reports. Their own percentage mixes lines with branches, so it is never read."""

import re

from msgspec import Struct

from evicard.reports.coverage.measure import Coverage, Ratio, disagreement, sum_of
from evicard.reports.document import Count, Document

_HEADER = re.compile(r"^[ \t]*Name +Stmts +Miss( +Branch +BrPart)? +Cover\b.*\n", re.MULTILINE)
_MARKDOWN_ROW = re.compile(r"^[ \t]*\|.*", re.MULTILINE)


class _Summary(Struct):
    covered_lines: Count
    num_statements: Count
    covered_branches: Count | None = None
    num_branches: Count | None = None

    @property
    def lines(self) -> Ratio:
        return Ratio(self.covered_lines, self.num_statements)


class _File(Struct):
    summary: _Summary


class _Report(Struct):
    totals: _Summary
    files: dict[str, _File] = {}


def read_json(document: Document) -> Coverage | None:
    totals = document.get("totals")
    if not isinstance(totals, dict) or "num_statements" not in totals:
        return None
    report = document.validated(_Report, "coverage.py")
    branches = Ratio(report.totals.covered_branches, report.totals.num_branches)
    files = {name: file.summary.lines for name, file in report.files.items()}
    if files and (counted := sum_of([*files.values()])) != report.totals.lines:
        raise disagreement(document, report.totals.lines, counted)
    return Coverage(report.totals.lines, branches, files, document.at("/totals"))


def read_text(document: Document) -> Coverage | None:
    text = _MARKDOWN_ROW.sub(_as_plain_row, document.text)
    tables = [_table(document, text, header) for header in _HEADER.finditer(text)]
    if len({table.lines for table in tables}) > 1:
        raise document.error("the text holds coverage tables that disagree")
    return tables[-1] if tables else None


def _as_plain_row(row: re.Match[str]) -> str:
    """A row of the Markdown table as the plain table has it. Its length is kept, so that offsets still hold."""
    return re.sub(r"[|*]", " ", row[0]).strip().ljust(len(row[0]))


def _table(document: Document, text: str, header: re.Match[str]) -> Coverage:
    has_branches = bool(header[1])
    counts = r" +(\d{1,15})" * (4 if has_branches else 2)
    # Any ruled lines, then a name, the counts and a percentage.
    row = re.compile(rf"(?:[-: \t]*\n)*+[ \t]*+(\S.*?)(?<! ){counts} +[\d.]+%.*\n?")
    files: dict[str, Ratio] = {}
    rows: list[Ratio] = []
    offset = header.end()
    while found := row.match(text, offset):
        name, statements, missed = found[1], int(found[2]), int(found[3])
        lines = Ratio(statements - missed, statements)
        if name == "TOTAL":
            _check_total(document, lines, rows)
            # BrPart counts lines with a branch not taken, so the table does not say how many branches were taken.
            branches = Ratio(None, int(found[4]) if has_branches else None)
            return Coverage(lines, branches, files, document.at_offset(found.start(1)))
        files[name.replace("\\_", "_")] = lines  # The Markdown table escapes underscores.
        rows.append(lines)
        offset = found.end()
    raise document.error("the coverage table has no TOTAL row, so it may be cut short")


def _check_total(document: Document, stated: Ratio, rows: list[Ratio]) -> None:
    """The rows must add up to the total, but for the fully covered files that --skip-covered leaves out."""
    counted = sum_of(rows)
    left_out = (stated.total or 0) - (counted.total or 0)
    if rows and (left_out < 0 or stated.covered != (counted.covered or 0) + left_out):
        raise disagreement(document, stated, counted)
