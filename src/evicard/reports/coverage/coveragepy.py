"""coverage.py's JSON and text reports. Their own percentage mixes lines with branches, so it is never read."""

import re

from msgspec import Struct

from evicard.reports.coverage.measure import Measure, Share
from evicard.reports.document import Count, Document

_HEADER = re.compile(r"^Name +Stmts +Miss( +Branch +BrPart)? +Cover\b.*\n", re.MULTILINE)


class _Summary(Struct):
    covered_lines: Count
    num_statements: Count
    covered_branches: Count | None = None
    num_branches: Count | None = None

    @property
    def lines(self) -> Share:
        return Share(self.covered_lines, self.num_statements)


class _File(Struct):
    summary: _Summary


class _Report(Struct):
    totals: _Summary
    files: dict[str, _File] = {}


def read_json(document: Document) -> Measure | None:
    totals = document.data["totals"] if document.has("totals") else None
    if not isinstance(totals, dict) or "num_statements" not in totals:
        return None
    report = document.typed(_Report, "coverage.py")
    branches = Share(report.totals.covered_branches, report.totals.num_branches)
    files = {name: file.summary.lines for name, file in report.files.items()}
    return Measure(report.totals.lines, branches, files, document.at("/totals"))


def read_text(document: Document) -> Measure | None:
    if "Stmts" not in document.text:
        return None
    # Blanking keeps the offsets, and makes the Markdown table the same as the plain one.
    text = re.sub(r"(?m)^\|.*", lambda row: re.sub(r"[|*]", " ", row[0]).strip().ljust(len(row[0])), document.text)
    tables = [_table(document, text, header) for header in _HEADER.finditer(text)]
    if len({table.lines for table in tables}) > 1:
        raise document.fault("the text holds coverage tables that disagree")
    return tables[-1] if tables else None


def _table(document: Document, text: str, header: re.Match[str]) -> Measure:
    """BrPart counts lines with a branch not taken, so the table does not say how many branches were."""
    counts = r" +(\d{1,15})" * (4 if header[1] else 2)
    row = re.compile(rf"(?:[-: ]*\n)*+(\S.*?)(?<! ){counts} +[\d.]+%.*\n?")
    files: dict[str, Share] = {}
    offset = header.end()
    while found := row.match(text, offset):
        lines = Share(int(found[2]) - int(found[3]), int(found[2]))
        if found[1] == "TOTAL":
            branches = Share(None, int(found[4]) if header[1] else None)
            return Measure(lines, branches, files, document.at_offset(found.start(1)))
        files[found[1].replace("\\_", "_")], offset = lines, found.end()
    raise document.fault("the coverage table has no TOTAL row, so it may be cut short")
