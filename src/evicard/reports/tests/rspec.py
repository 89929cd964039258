"""RSpec's JSON formatter. A file that does not load, or a failed suite hook, is one error."""

from typing import Any

from msgspec import Struct

from evicard.reports.document import Count, Document
from evicard.reports.tests import printed
from evicard.reports.tests.run import (
    FAILED,
    PASSED,
    SKIPPED,
    UNKNOWN,
    TestRun,
    case,
    doubt_if_dry,
    in_name_order,
    status_counts,
    without_folders,
)
from evicard.reports.tests.totals import apply_totals

_STATUSES = {"passed": PASSED, "failed": FAILED, "pending": SKIPPED}


class _Example(Struct, gc=False):
    status: str | None = None
    """Empty for the example in which the process exited."""
    full_description: str | None = None
    file_path: str = ""


class _Summary(Struct):
    example_count: Count
    failure_count: Count
    pending_count: Count = 0
    duration: Any = None
    errors_outside_of_examples_count: Count | None = None


class _Report(Struct):
    examples: list[_Example]
    summary: _Summary
    messages: list[str] = []


def read(document: Document) -> TestRun | None:
    summary = document.data["summary"] if document.has("examples", "summary") else None
    if not isinstance(summary, dict) or "example_count" not in summary:
        return None
    report = document.validated(_Report, "RSpec")
    cases = [
        case(each.full_description, _STATUSES.get(each.status or "", UNKNOWN), without_folders(each.file_path) or None)
        for each in report.examples
    ]
    run = TestRun.of(in_name_order(cases), document.at("/examples"))
    total, failed, pending = report.summary.example_count, report.summary.failure_count, report.summary.pending_count
    apply_totals(run, total, total - failed - pending, failed, pending)

    errors = report.summary.errors_outside_of_examples_count
    if errors is None:  # Older versions tell of them only in a message.
        errors = sum(message.lstrip().startswith("An error occurred") for message in report.messages)
    run = TestRun.merged([run, TestRun(status_counts(errors=errors), document.at("/summary") if errors else ())])
    if report.summary.duration and cases:  # RSpec writes no date, but its durations are to the microsecond.
        run.suite_runs = {(str(report.summary.duration), tuple(each["name"] for each in cases))}
    run.doubt = run.doubt or doubt_if_dry(document.argv)
    return run


def read_printed(document: Document) -> TestRun | None:
    return printed.read_printed(
        document, r'\{"(?:version":"[\w.]{1,30}",")?(?:examples":\[|messages":\["|seed":\d)', read
    )
