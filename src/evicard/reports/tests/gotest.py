"""`go test -json`. Subtests count beside their parent; a package counts only when it fails with no test to blame."""

import re
from collections import defaultdict

from msgspec import Struct

from evicard.reports.document import Document
from evicard.reports.tests.run import ERROR, FAILED, PASSED, SKIPPED, Run, case, worse

_RESULTS = {"pass": PASSED, "fail": FAILED, "skip": SKIPPED}
# Before Go 1.24 this was printed as text among the events.
_UNBUILT = re.compile(r"^FAIL\s+(\S+) \[(?:build|setup) failed\]", re.MULTILINE)

Results = dict[str, str | None]
"""By test; None while it runs. The package's own failure is under the empty name."""


class _Event(Struct, rename="pascal", gc=False):
    action: str
    package: str = ""
    test: str = ""


def read(document: Document) -> Run | None:
    first = document.records[0] if document.records else None
    if not isinstance(first, dict) or "Action" not in first or not first.keys() & {"Package", "ImportPath", "Test"}:
        return None
    events = document.typed(list[_Event], "go test -json", document.records)
    running: defaultdict[str, Results] = defaultdict(dict)
    done: defaultdict[str, Results] = defaultdict(dict)
    for event in events:
        if event.test:
            _note(running[event.package], event)
        elif event.action in _RESULTS:
            # A package that is run again, as gotestsum does with failed tests, replaces its earlier results.
            done[event.package] |= _closed(running.pop(event.package, {}), event.action == "fail")
        elif event.action == "start":
            running.setdefault(event.package, {})
    for package in _UNBUILT.findall(document.text):
        done[package][""] = ERROR
    for package, results in running.items():
        done[package] |= results
    cases = [
        case(test or package, status, package)
        for package, results in done.items()
        for test, status in results.items()
        if status
    ]
    run = Run.of(cases, document.at(), "the output ends before a package's result" if running else None)
    if not run.failures and any(event.action == "build-fail" for event in events):
        run.broke = "a package failed to build"
    return run


def _note(results: Results, event: _Event) -> None:
    if event.action in _RESULTS:  # With -count, one failure among the repeats fails the test.
        results[event.test] = worse(results.get(event.test) or PASSED, _RESULTS[event.action])
    elif event.action == "run":
        results.setdefault(event.test, None)


def _closed(results: Results, failed: bool) -> Results:
    """A test that panicked or timed out may have no result of its own; nor has a benchmark, which is no test."""
    if not failed:
        return results
    results = {test: status or (None if test.startswith("Benchmark") else FAILED) for test, status in results.items()}
    return results if FAILED in results.values() else results | {"": ERROR}
