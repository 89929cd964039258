"""`bandit --format=json`. Severities map to levels as they do in bandit's own SARIF."""

from typing import Any

from msgspec import Struct

from evicard.base.language import Sentence, sentence
from evicard.reports.document import Document
from evicard.reports.findings.scan import Scan, result

_LEVELS = {"HIGH": "error", "LOW": "note"}


class _Issue(Struct, gc=False):
    issue_severity: str
    issue_text: str
    test_id: str
    filename: str
    line_number: int | None = None


def read(document: Document) -> Scan | None:
    if not document.has("errors", "generated_at", "metrics", "results"):
        return None
    results = []
    for issue in document.validated(list[_Issue], "bandit", document.data["results"]):
        level = _LEVELS.get(issue.issue_severity, "warning")
        results.append(result(level, issue.test_id, issue.issue_text, issue.filename, issue.line_number))
    return Scan(results, document.at("/results"), _why_incomplete(document))


def _why_incomplete(document: Document) -> Sentence | None:
    """bandit exits 0 when it cannot parse a file, and when it finds no file, so only its report tells."""
    metrics = document.validated(dict[str, Any], "bandit", document.data["metrics"])
    if document.data["errors"]:
        return sentence("bandit_skipped_file")
    scanned_files = metrics.keys() - {"_totals"}
    return None if scanned_files else sentence("nothing_scanned")
