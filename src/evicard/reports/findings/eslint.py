"""ESLint's `json` and `json-with-metadata`. As in ESLint's own totals, suppressed messages do not count."""

from collections import Counter
from typing import Literal

from msgspec import Struct

from evicard.base.language import sentence
from evicard.reports.document import Count, Document
from evicard.reports.findings.scan import Scan, result


class _Message(Struct, rename="camel", gc=False):
    severity: Literal[1, 2]
    message: str | None = None
    rule_id: str | None = None
    line: int | None = None
    fatal: bool = False

    @property
    def level(self) -> str:
        return "error" if self.fatal or self.severity == 2 else "warning"


class _File(Struct, rename="camel"):
    file_path: str
    messages: list[_Message]
    error_count: Count | None = None
    warning_count: Count | None = None
    fatal_error_count: Count = 0


def read(document: Document) -> Scan | None:
    has_metadata = document.has("results", "metadata")
    entries = document.data["results"] if has_metadata else document.data
    first = entries[0] if isinstance(entries, list) and entries else None
    if not isinstance(first, dict) or not first.keys() >= {"filePath", "messages"}:
        return None
    files = document.validated(list[_File], "ESLint", entries)
    for file in files:
        listed = Counter(each.level for each in file.messages)
        for level, stated in (("error", file.error_count), ("warning", file.warning_count)):
            if stated not in (None, listed[level]):
                raise document.error(f"a file's {level}Count is {stated}, but it lists {listed[level]}")
    results = [
        result(each.level, each.rule_id, each.message, file.file_path, each.line)
        for file in files
        for each in file.messages
    ]
    # No rule is run on a file that does not parse.
    unparsed = any(file.fatal_error_count or any(each.fatal for each in file.messages) for file in files)
    incomplete = sentence("file_not_checked", tool="ESLint") if unparsed else None
    return Scan(results, document.at("/results" if has_metadata else ""), incomplete)
