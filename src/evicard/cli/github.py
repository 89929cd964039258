"""Findings for GitHub Actions. Text from a user's files can neither end a workflow command nor become markup."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from evicard.base.findings import Finding, location
from evicard.base.report import PublishedChange
from evicard.posts.inline import as_text

TABLE_BYTES = 450_000
"""A step's summary has two tables at most, and GitHub drops one of more than 1 MiB."""

_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


def annotations(findings: Sequence[Finding], root: Path) -> list[str]:
    """One workflow command for each finding, with its path as the repository knows it."""
    workspace = Path(os.environ.get("GITHUB_WORKSPACE") or ".").resolve()
    return [_annotation(finding, root.resolve(), workspace) for finding in findings]


def write_summary(findings: Sequence[Finding], title: str) -> None:
    rows = []
    for finding in findings:
        text = "<br>".join(map(as_text, [finding.message, *_details(finding)]))
        rows.append([finding.level, as_text(location(finding.path, finding.line, finding.column)), finding.rule, text])
    _append(f"\n### {as_text(title)}\n\n{_table(['Level', 'Where', 'Rule', 'Finding'], rows)}")


def write_changes(changes: Sequence[PublishedChange]) -> None:
    """Adds a table of old beside new. Verdicts come first, since a long table is cut short."""
    rows = []
    for change in sorted(changes, key=lambda change: change.kind != "verdict"):
        texts = (location(change.path, change.line), change.name, change.old, change.new)
        rows.append(["*nothing*" if text is None else as_text(text) for text in texts])
    if rows:
        _append(f"\n#### Published changes\n\n{_table(['Where', 'What', 'Before', 'After'], rows)}")


def _annotation(finding: Finding, root: Path, workspace: Path) -> str:
    properties = {}
    if finding.path:
        file = Path(os.path.normpath(root / finding.path))
        properties["file"] = (file.relative_to(workspace) if file.is_relative_to(workspace) else file).as_posix()
        if finding.line:
            properties["line"] = str(finding.line)
            if finding.column:
                properties["col"] = str(finding.column)
    properties["title"] = f"evicard {finding.rule}"
    listed = ",".join(f"{name}={value.translate(_PROPERTY_ESCAPES)}" for name, value in properties.items())
    message = "\n".join([finding.message, *_details(finding)]).translate(_MESSAGE_ESCAPES)
    command = "notice" if finding.level == "note" else "error"
    return f"::{command} {listed}::{message}"


def _details(finding: Finding) -> list[str]:
    details = [f"see {place}" for place in finding.related]
    if finding.fix:
        details.append(f"fix: {finding.fix}")
    return details


def _append(markdown: str) -> None:
    """Appends to the job's summary, if there is one. A summary that cannot be written changes no result."""
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with suppress(OSError), open(path, "a", encoding="utf-8", errors="replace", newline="\n") as summary:
            summary.write(markdown)


def _table(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """The cells are Markdown already."""
    if not rows:
        return ""
    lines, size = [f"| {' | '.join(columns)} |\n", "|---" * len(columns) + "|\n"], 0
    for number, cells in enumerate(rows):
        line = f"| {' | '.join(cells)} |\n"
        size += len(line.encode(errors="replace"))
        if size > TABLE_BYTES:
            return "".join(lines) + f"\n{len(rows) - number} more are in the log.\n"
        lines.append(line)
    return "".join(lines)
