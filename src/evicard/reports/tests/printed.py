"""JSON reports in console output, where the tests and the package manager print their own lines around them."""

import json
import re
from collections.abc import Callable

from evicard.base.findings import EvidenceError
from evicard.base.language import sentence
from evicard.receipts import formats
from evicard.reports.document import Document
from evicard.reports.tests.run import TestRun
from evicard.values.model import Value


def read_printed(document: Document, opening: str, read: Callable[[Document], TestRun | None]) -> TestRun | None:
    """The sum of the reports that start where the pattern `opening` matches. One that is cut short leaves no counts."""
    if isinstance(document.data, dict):
        return None  # The whole text is JSON, and `read` has had it.
    text, pattern = document.text, re.compile(opening)
    runs, end = [], 0
    while found := pattern.search(text, end):
        try:
            end = json.JSONDecoder().raw_decode(text, found.start())[1]
            data = formats.parse(text[found.start() : end].encode(), "json")
        except (ValueError, RecursionError, EvidenceError):
            runs.append(TestRun(None, document.at(), run_error=sentence("unreadable_run_report")))
            break
        if run := read(Document(Value(data, document.at()), document.argv)):
            runs.append(run)
    return TestRun.merged(runs) if runs else None
