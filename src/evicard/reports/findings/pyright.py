"""`pyright --outputjson`. Its summary must agree with its diagnostics."""

from collections import Counter
from typing import Literal

from msgspec import Struct

from evicard.base.language import Sentence, sentence
from evicard.reports.document import Count, Document
from evicard.reports.findings.scan import Scan, result

_LEVELS = {"error": "error", "warning": "warning", "information": "note"}


class _Position(Struct, gc=False):
    line: int
    """The first line is 0."""


class _Range(Struct, gc=False):
    start: _Position


class _Diagnostic(Struct, gc=False):
    severity: Literal["error", "warning", "information"]
    message: str
    file: str | None = None
    rule: str | None = None
    range: _Range | None = None


class _Summary(Struct, rename="camel"):
    files_analyzed: Count
    error_count: Count
    warning_count: Count
    information_count: Count


class _Report(Struct, rename="camel"):
    general_diagnostics: list[_Diagnostic]
    summary: _Summary


def read(document: Document) -> Scan | None:
    # --verifytypes writes a report of another kind, whose diagnostics are under its symbols.
    if not document.has("generalDiagnostics", "summary") or document.has("typeCompleteness"):
        return None
    report = document.validated(_Report, "Pyright")
    results = []
    for each in report.general_diagnostics:
        line = each.range.start.line + 1 if each.range else None
        results.append(result(_LEVELS[each.severity], each.rule, each.message, each.file, line))
    return Scan(results, document.at("/generalDiagnostics"), _why_incomplete(document, report))


def _why_incomplete(document: Document, report: _Report) -> Sentence | None:
    summary = report.summary
    stated = {"error": summary.error_count, "warning": summary.warning_count, "information": summary.information_count}
    listed: Counter[str] = Counter(each.severity for each in report.general_diagnostics)
    for severity, count in stated.items():
        is_filtered = severity != "error" and not listed[severity]  # --level leaves it out of the list alone.
        if count != listed[severity] and not is_filtered:
            raise document.error(f"the summary's {severity}Count is {count}, but the report lists {listed[severity]}")
    if not summary.files_analyzed:
        return sentence("nothing_scanned")
    return sentence("findings_unlisted") if stated["warning"] > listed["warning"] else None
