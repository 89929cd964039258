"""Checkstyle XML, which many other linters write too. Those list no file after a clean run, so none is no fault."""

from evicard.base.language import sentence
from evicard.reports.document import Document
from evicard.reports.findings.scan import Scan, result

_LEVELS = {"error": "error", "fatal": "error", "info": "note", "ignore": "note"}
"""Any other severity is a warning, so that it is not taken for clean."""
_PACKAGE = "com.puppycrawl.tools.checkstyle."
_CRASH = f"{_PACKAGE}Checker"
"""The source of the error that stands for an exception, or for a file that could not be read."""


def read(document: Document) -> Scan | None:
    root = document.xml
    if root is None:
        return None
    results = []
    crashed = root.find(".//exception") is not None
    for error in root.iter("error"):
        level = _LEVELS.get(error.get("severity", "error").strip().lower(), "warning")
        file, source, line = error.getparent(), error.get("source"), error.get("line", "")
        path = None if file is None else file.get("name")
        number = int(line) if line.isdecimal() and len(line) < 16 else None
        results.append(result(level, _rule(source), error.get("message"), path, number))
        crashed = crashed or source == _CRASH
    incomplete = sentence("file_not_checked", tool="Checkstyle") if crashed else None
    errors = sum(each["level"] == "error" for each in results)
    # Checkstyle exits with its number of errors, of which POSIX keeps one byte.
    return Scan(
        results, document.at_xpath("//error" if results else "/checkstyle"), incomplete, exits=(1, errors, errors % 256)
    )


def _rule(source: str | None) -> str | None:
    """Checkstyle's own checks by the name that a configuration gives them: `MagicNumber`."""
    if source and source.startswith(_PACKAGE):
        return source.rpartition(".")[2].removesuffix("Check")
    return source or None
