"""`ruff check --output-format=json`, and its JSON Lines."""

from msgspec import Struct

from evicard.base.language import sentence
from evicard.reports.document import Document, first_record_has
from evicard.reports.findings.scan import Scan, result

_LEVELS: dict[str | None, str] = {"warning": "warning", "info": "note"}
_IO_ERROR = "E902"


class _Location(Struct, gc=False):
    row: int | None = None


class _Diagnostic(Struct, gc=False):
    message: str
    filename: str | None
    code: str | None = None
    location: _Location | None = None
    severity: str | None = None


def read(document: Document) -> Scan | None:
    if not _is_clean(document) and not first_record_has(document, "code", "filename", "location", "message"):
        return None
    results = []
    for each in document.validated(list[_Diagnostic], "ruff", document.records):
        line = each.location.row if each.location else None
        results.append(result(_LEVELS.get(each.severity, "error"), each.code, each.message, each.filename, line))
    skipped_a_file = any(each["rule"] == _IO_ERROR for each in results)
    return Scan(results, document.at(), sentence("ruff_skipped_file") if skipped_a_file else None)


def _is_clean(document: Document) -> bool:
    """A clean run writes `[]`. An empty CSV or JSON Lines file parses to the same data, but is no such proof."""
    receipt = document.value.receipt
    return document.data == [] and (receipt is None or receipt.format in ("json", "text"))
