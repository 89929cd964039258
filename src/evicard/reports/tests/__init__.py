"""`tests(r)`. Each test counts once, and no run that failed, broke or ran nothing is PASS."""

from collections import Counter

from evicard.base.findings import EvidenceError
from evicard.base.text import plural
from evicard.reports.gathering import Gathered, Kind
from evicard.reports.tests import cargo, ctrf, gotest, jest, junit, node, pytest_json, pytest_text, tap, unittest
from evicard.reports.tests.run import ERROR, FAILED, PASSED, SKIPPED, Case, Run, case
from evicard.values.model import FAIL, GAP, PASS, Value, Verdict
from evicard.values.scope import Attached

MOST_TESTS = 20_000_000
"""Tests that the counts of a report may claim."""

_NO_TESTS_EXIT = 5  # What pytest and unittest return when they find nothing to run.
_KIND = Kind(
    "test",
    "JUnit XML, pytest-json-report, Jest JSON, CTRF, TAP, go test -json, "
    "or the summary printed by pytest, unittest, jest, vitest, node, cargo or prove",
    [
        *(junit.read, pytest_json.read, jest.read_json, ctrf.read, gotest.read),
        *(pytest_text.read, cargo.read, unittest.read, jest.read_text, node.read, tap.read),
    ],
)


def read_tests(r: Value, attached: Attached) -> Value:
    shards = _KIND.shards(r, attached)
    runs = [_run(shard) for shard in shards]
    run = Run.merged(runs)
    # Judged shard by shard as well, because a shard with no counts hides the failures of the others from the sum.
    verdict, reason = _judged(run if run.counts is not None else max(runs, key=_gravity))
    if verdict is PASS and any(map(_leaves_tests_out, shards)):
        reason += "; a second report, with other counts, is not added"
    judged_by = run.sources + tuple(source for shard in shards for source in shard.sources)
    counts, cases = run.counts, _cases(run)
    statuses = {"passed": PASSED, "failed": FAILED, "errors": ERROR, "skipped": SKIPPED}
    members = {
        "total": None if counts is None else counts.total(),
        **{key: None if counts is None else counts[status] for key, status in statuses.items()},
        "cases": cases,
        "failing": None if cases is None else [each for each in cases if each["verdict"] is FAIL],
    }
    result = {key: Value(data, run.sources) for key, data in members.items()}
    return Value(result | {"verdict": Value(verdict, judged_by), "reason": Value(reason, judged_by)}, judged_by)


def _run(gathered: Gathered[Run]) -> Run:
    """One receipt's run, with what its capture knows and its report does not."""
    if not gathered.reports:
        lack = gathered.missing or "it left no test report"
        return Run(None, gathered.sources, [], gathered.failure and f"{gathered.failure}, and {lack}", lack)
    run = Run.merged(gathered.reports)
    run.doubt = run.doubt or gathered.missing
    run.broke = gathered.stopped or run.broke
    if not run.failures and not run.broke:
        ran = bool(run.counts and run.counts[PASSED])
        if gathered.failure and (ran or gathered.exit != _NO_TESTS_EXIT):
            run.broke = f"{gathered.failure} although no test failed"
        elif any(other.failures or other.broke for other in _others(gathered)):
            run.broke = "a second report of the run shows a failure"
    return run


def _others(gathered: Gathered[Run]) -> list[Run]:
    """A test that prints `ok 1` has not written a second report."""
    return [other for other in gathered.others if other.failures or other.broke != tap.UNPLANNED]


def _leaves_tests_out(gathered: Gathered[Run]) -> bool:
    """As when `make test` runs two tools. Nothing tells that from one run that is reported twice, in two ways."""
    total = sum(report.counts.total() for report in gathered.reports if report.counts)
    return any(other.counts and other.counts.total() != total for other in _others(gathered))


def _gravity(run: Run) -> tuple[bool, bool]:
    return bool(run.failures or run.broke), run.counts is None


def _judged(run: Run) -> tuple[Verdict, str]:
    counts = run.counts or Counter()
    faults = [
        counts[FAILED] and f"{plural(counts[FAILED], 'test')} failed",
        counts[ERROR] and f"{plural(counts[ERROR], 'error')} occurred",
        run.broke,
    ]
    if any(faults):
        return FAIL, "; ".join(fault for fault in faults if isinstance(fault, str))
    if run.doubt:
        return GAP, run.doubt
    if not counts[PASSED]:
        return GAP, "every test was skipped" if counts[SKIPPED] else "no test ran"
    return PASS, "every test that ran passed"


def _cases(run: Run) -> list[Case] | None:
    """One entry for each test counted, so that counting them gives the same figures. An unknown name is GAP."""
    if run.counts is None:
        return None
    if run.counts.total() > MOST_TESTS:
        path = run.sources[0].receipt if run.sources else None
        raise EvidenceError("limit", f"the report counts more than the limit of {MOST_TESTS:,} tests", path)
    named = Counter([each["status"] for each in run.named])
    unsure = named - run.counts
    cases = [each for each in run.named if each["status"] not in unsure] if unsure else run.named
    for status, count in run.counts.items():
        cases += [case(None, status)] * (count if status in unsure else count - named[status])
    return cases
