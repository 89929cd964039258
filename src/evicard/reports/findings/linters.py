"""The JSON of ruff, mypy and bandit. A clean run may say almost nothing, so only its exact form is taken."""

import re
from typing import Any, Literal

from msgspec import Struct

from evicard.reports.document import Document
from evicard.reports.findings.scan import Scan, result


class _Place(Struct, gc=False):
    row: int | None = None


class _Ruff(Struct, gc=False):
    message: str
    filename: str | None
    code: str | None = None
    location: _Place | None = None
    severity: str | None = None


class _Mypy(Struct, gc=False):
    message: str
    file: str
    severity: Literal["error", "warning", "note"]
    line: int | None = None
    code: str | None = None


class _Bandit(Struct, gc=False):
    issue_severity: str
    issue_text: str
    test_id: str
    filename: str
    line_number: int | None = None


def read_ruff(document: Document) -> Scan | None:
    clean = document.data == [] and _format(document) in ("json", "text")
    if not clean and not _starts_with(document.records, {"code", "filename", "location", "message"}):
        return None
    levels: dict[str | None, str] = {"warning": "warning", "info": "note"}
    results = [
        result(
            levels.get(each.severity, "error"), each.code, each.message, each.filename, (each.location or _Place()).row
        )
        for each in document.typed(list[_Ruff], "ruff", document.records)
    ]
    unread = any(each["rule"] == "E902" for each in results)
    return Scan(results, document.at(), "ruff could not read a file" if unread else None)


def read_bandit(document: Document) -> Scan | None:
    """The levels are those of bandit's own SARIF. It exits 0 when it cannot parse a file, and when it finds none."""
    if not document.has("errors", "generated_at", "metrics", "results"):
        return None
    levels = {"HIGH": "error", "LOW": "note"}
    results = [
        result(levels.get(it.issue_severity, "warning"), it.test_id, it.issue_text, it.filename, it.line_number)
        for it in document.typed(list[_Bandit], "bandit", document.data["results"])
    ]
    scanned = document.typed(dict[str, Any], "bandit", document.data["metrics"]).keys() - {"_totals"}
    fault = "bandit could not scan a file" if document.data["errors"] else None if scanned else "no file was scanned"
    return Scan(results, document.at("/results"), fault)


def read_mypy(document: Document) -> Scan | None:
    if _is_clean_mypy(document):
        return Scan([], document.at())
    if not _starts_with(document.records, {"file", "line", "message", "severity"}):
        return None
    found = document.typed(list[_Mypy], "mypy", document.records)
    results = [result(each.severity, each.code, each.message, each.file, each.line) for each in found]
    # mypy prints what stops it as text, whatever the output format.
    stopped = re.search(r"(?m)^[^{\n].*\berror: ", document.text)
    return Scan(results, document.at(), "mypy stopped at an error" if stopped else None)


def _is_clean_mypy(document: Document) -> bool:
    """One newline. An empty file is what a crash leaves, and an empty stream says nothing about any other command."""
    receipt, data = document.value.receipt, document.value.data
    if receipt:
        return bool(receipt.content) and (data == [] if receipt.format == "jsonl" else _is_newline(data))
    return _is_newline(data) and any("mypy" in word for word in document.argv)


def _is_newline(data: Any) -> bool:
    return data in ("\n", "\r\n")


def _format(document: Document) -> str:
    return document.value.receipt.format if document.value.receipt else "text"


def _starts_with(records: list[Any], keys: set[str]) -> bool:
    return bool(records) and isinstance(records[0], dict) and records[0].keys() >= keys
