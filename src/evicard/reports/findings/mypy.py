"""`mypy --output=json`: one JSON line for each message."""

import re
from typing import Literal

from msgspec import Struct

from evicard.base.language import sentence
from evicard.reports.document import Document, first_record_has
from evicard.reports.findings.scan import Scan, result

# mypy prints what stops it as text, whatever the output format.
_FATAL_ERROR = re.compile(r"^[^{\n].*\berror: ", re.MULTILINE)


class _Message(Struct, gc=False):
    message: str
    file: str
    severity: Literal["error", "warning", "note"]
    line: int | None = None
    code: str | None = None


def read(document: Document) -> Scan | None:
    if _is_clean(document):
        return Scan([], document.at())
    if not first_record_has(document, "file", "line", "message", "severity"):
        return None
    messages = document.validated(list[_Message], "mypy", document.records)
    results = [result(each.severity, each.code, each.message, each.file, each.line) for each in messages]
    stopped = _FATAL_ERROR.search(document.text)
    return Scan(results, document.at(), sentence("mypy_stopped") if stopped else None)


def _is_clean(document: Document) -> bool:
    """A clean run writes exactly one newline. An empty file is what a crash leaves."""
    receipt, data = document.value.receipt, document.value.data
    is_newline = data in ("\n", "\r\n")
    if receipt is None:
        # A captured stream. Any command might print a newline, so this one must be mypy.
        return is_newline and any("mypy" in word for word in document.argv)
    if not receipt.content:
        return False
    return data == [] if receipt.format == "jsonl" else is_newline
