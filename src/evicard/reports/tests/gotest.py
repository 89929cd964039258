"""`go test -json`. Subtests count beside their parent; a package counts only when it fails with no test to blame."""

import re
from collections import defaultdict

from msgspec import Struct

from evicard.base.language import sentence
from evicard.reports.document import Document
from evicard.reports.tests.run import ERROR, FAILED, PASSED, SKIPPED, UNKNOWN, TestRun, case, worse

_RESULTS = {"pass": PASSED, "fail": FAILED, "skip": SKIPPED}
# Before Go 1.24 this was printed as text among the events.
_BUILD_FAILED = re.compile(r"^FAIL\s+(\S+) \[(?:build|setup) failed\]", re.MULTILINE)

Results = dict[str, str | None]
"""By test; None while it runs. The package's own failure is under the empty name."""


class _Event(Struct, rename="pascal", gc=False):
    action: str
    package: str = ""
    test: str = ""
    output: str = ""


def read(document: Document) -> TestRun | None:
    # The first event may have none of these: `go tool test2json` names the package only if it is given -p.
    if not any(isinstance(each, dict) and each.keys() & {"Package", "ImportPath", "Test"} for each in document.records):
        return None
    events = document.validated(list[_Event], "go test -json", document.records)
    running: defaultdict[str, Results] = defaultdict(dict)
    done: defaultdict[str, Results] = defaultdict(dict)
    for event in events:
        if event.test:
            _record(running[event.package], event)
        elif event.action in _RESULTS:
            # A package that is run again, as gotestsum does with failed tests, replaces its earlier results.
            done[event.package] |= _final_results(running.pop(event.package, {}), event.action == "fail")
        elif event.action == "start":
            running.setdefault(event.package, {})
    build_output = "".join(event.output for event in events if event.action == "build-output")
    for package in _BUILD_FAILED.findall(f"{document.text}\n{build_output}"):
        done[package][""] = ERROR
    for package, results in running.items():
        done[package] |= results
    cases = [
        case(test or package or None, status, package or None)
        for package, results in done.items()
        for test, status in results.items()
        if status
    ]
    run = TestRun.of(cases, document.at(), sentence("go_cut_short") if running else None)
    if not run.failures and any(event.action == "build-fail" for event in events):
        run.run_error = sentence("go_build_failed")
    return run


def _record(results: Results, event: _Event) -> None:
    if event.action in _RESULTS:  # With -count, one failure among the repeats fails the test.
        results[event.test] = worse(results.get(event.test) or PASSED, _RESULTS[event.action])
    elif event.action == "run":
        results.setdefault(event.test, None)


def _final_results(results: Results, failed: bool) -> Results:
    """A package's results once it has ended. If it failed, something in it must show that."""
    final = dict(results)
    for test, status in results.items():
        # A test that panicked, timed out or exited has no result of its own. Nor has a benchmark, which is no test.
        if status is None and not test.startswith("Benchmark"):
            final[test] = FAILED if failed else UNKNOWN
    if failed and FAILED not in final.values():
        final[""] = ERROR
    return final
