"""xUnit.net's XML, versions 1 to 3. A failed cleanup or a fatal error stands apart from the tests, and is one error."""

from typing import TYPE_CHECKING

from evicard.base.language import sentence
from evicard.reports.document import Document, count_attribute
from evicard.reports.tests.run import (
    ERROR,
    FAILED,
    PASSED,
    SKIPPED,
    UNKNOWN,
    TestRun,
    case,
    in_name_order,
    stamps_of,
    without_folders,
)
from evicard.reports.tests.totals import apply_totals

if TYPE_CHECKING:
    from lxml.etree import _Element

_STATUSES = {"Pass": PASSED, "Fail": FAILED, "Skip": SKIPPED, "NotRun": SKIPPED}


def read(document: Document) -> TestRun | None:
    root = document.xml
    if root is None:
        return None
    assemblies = list(root.iter("assembly"))
    # Maven's descriptors and Windows' manifests have such a root too.
    is_by_xunit = any({"total", "test-framework"} & set(each.keys()) for each in assemblies)
    is_empty = root.tag == "assemblies" and not any(len(each) or each.keys() for each in root.iterchildren("*"))
    if not is_by_xunit and not is_empty:
        return None
    run = TestRun.merged([_assembly(each) for each in assemblies])
    run.named = in_name_order(run.named)
    run.suite_runs = stamps_of(assemblies, "run-time", "run-date", "name", "environment", "time", "total")
    run.sources = document.at_xpath("//test" if root.find(".//test") is not None else f"/{root.tag!s}")
    return run


def _assembly(assembly: "_Element") -> TestRun:
    cases = [case(test.get("name"), _status(test), test.get("type")) for test in assembly.iter("test")]
    # Version 1 writes the failure of a fixture inside its class, and counts it in the totals.
    cases += [case(each.get("name"), ERROR) for each in assembly.iterfind("class[failure]")]
    run = TestRun.of(cases, ())
    total, passed, failed, skipped = (
        count_attribute(assembly, key) for key in ("total", "passed", "failed", "skipped")
    )
    apply_totals(run, total, passed, failed, skipped)
    if total is None and assembly.keys():
        run.doubt = sentence("not_completed")  # The totals are written when the assembly ends.

    errors = [case(_error_name(error), ERROR) for error in assembly.iterfind("errors/error")]
    run = TestRun.merged([run, TestRun.of(errors, ())])
    if not run.failures and count_attribute(assembly, "errors"):
        run.run_error = sentence("header_failure")
    return run


def _status(test: "_Element") -> str:
    status = _STATUSES.get(test.get("result", ""), UNKNOWN)
    return FAILED if status == PASSED and test.find("failure") is not None else status


def _error_name(error: "_Element") -> str | None:
    name = error.get("name") or error.get("type")
    return without_folders(name) if name and error.get("type") == "assembly-cleanup" else name
