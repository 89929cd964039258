"""Findings for GitHub Actions. Text from a user's files can neither end a workflow command nor become markup."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from evicard.base.findings import Finding, location
from evicard.posts.inline import as_text

SUMMARY_BYTES = 900_000
"""GitHub drops a step's summary of more than 1 MiB."""

_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


def annotations(findings: Sequence[Finding], root: Path) -> list[str]:
    """One workflow command for each finding, with its path as the repository knows it."""
    workspace = Path(os.environ.get("GITHUB_WORKSPACE") or ".").resolve()
    return [_annotation(finding, root.resolve(), workspace) for finding in findings]


def write_summary(findings: Sequence[Finding], title: str) -> None:
    """Appends to the job's summary, if there is one. A summary that cannot be written changes no result."""
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with suppress(OSError), open(path, "a", encoding="utf-8", errors="replace", newline="\n") as summary:
            summary.write(f"\n### {as_text(title)}\n\n{_table(findings)}")


def _annotation(finding: Finding, root: Path, workspace: Path) -> str:
    properties = {}
    if finding.path:
        file = Path(os.path.normpath(root / finding.path))
        properties["file"] = (file.relative_to(workspace) if file.is_relative_to(workspace) else file).as_posix()
        if finding.line:
            properties["line"] = str(finding.line)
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


def _table(findings: Sequence[Finding]) -> str:
    if not findings:
        return ""
    rows, size = ["| Level | Where | Rule | Finding |\n|---|---|---|---|\n"], 0
    for number, finding in enumerate(findings):
        cell = "<br>".join(map(as_text, [finding.message, *_details(finding)]))
        row = f"| {finding.level} | {as_text(location(finding.path, finding.line))} | {finding.rule} | {cell} |\n"
        size += len(row.encode(errors="replace"))
        if size > SUMMARY_BYTES:
            return "".join(rows) + f"\n{len(findings) - number} more are in the log.\n"
        rows.append(row)
    return "".join(rows)
