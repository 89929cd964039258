"""`tests(r)`. Each test counts once, and no run that failed, crashed or ran nothing is PASS."""

from collections import Counter
from functools import reduce

from evicard.base.findings import EvidenceError
from evicard.base.language import ENGLISH, Language, Sentence, sentence
from evicard.reports.gathering import ReportType, Shard
from evicard.reports.signs import any_text, keys, reader, root, words
from evicard.reports.tests.failure_signs import find_failure
from evicard.reports.tests.repeats import drop_testng_copies, refuse_two_formats, without_parts
from evicard.reports.tests.run import ERROR, FAILED, NO_PLAN, PASSED, SKIPPED, TOTAL, UNKNOWN, Case, TestRun, case
from evicard.values.model import FAIL, GAP, PASS, Value, Verdict
from evicard.values.scope import Attached

MAX_TESTS = 20_000_000
"""Tests that the counts of a report may claim."""

_NO_TESTS_EXIT = 5  # What pytest and unittest return when they find nothing to run.
REPORT_TYPE = ReportType(
    "test",
    "JUnit XML, TRX, the XML of NUnit, xUnit.net or TestNG, pytest-json-report, "
    "the JSON of Jest, Mocha, mochawesome, Playwright or RSpec, CTRF, TAP, go test -json, "
    "or the summary printed by pytest, unittest, jest, vitest, node, cargo or prove",
    [
        # Structured reports come before console output, which says less.
        reader("tests.junit", root("testsuites", "testsuite")),
        reader("tests.trx", root("TestRun")),
        reader("tests.nunit", root("test-run", "test-results", "test-suite")),
        reader("tests.xunit", root("assemblies", "assembly")),
        reader("tests.testng", root("testng-results")),
        reader("tests.pytest_json", keys("exitcode", "summary")),
        reader("tests.jest", keys("numTotalTests"), function="read_json"),
        reader("tests.mocha", keys("stats", "passes")),
        reader("tests.mochawesome", keys("stats", "results")),
        reader("tests.playwright", keys("config", "suites")),
        reader("tests.rspec", keys("examples", "summary")),
        reader("tests.ctrf", keys("results")),
        reader("tests.gotest", keys("Action")),
        reader("tests.pytest_text", any_text),
        reader("tests.cargo", any_text),
        reader("tests.unittest", words("Ran ")),
        reader("tests.jest", any_text, function="read_text"),
        reader("tests.node", words("ℹ tests ")),
        reader("tests.mocha", words('"passes":'), function="read_printed"),
        reader("tests.playwright", words('"rootDir":'), function="read_printed"),
        reader("tests.rspec", words('"full_description":', '"example_count":'), function="read_printed"),
        reader("tests.tap", any_text),  # Last, because other tools' output may hold a line such as `ok 1`.
    ],
)


def read_tests(r: Value, attached: Attached, language: Language = ENGLISH) -> Value:
    shards = REPORT_TYPE.shards(r, attached)
    for shard in shards:
        drop_testng_copies(shard)
    # Each capture is a run of its own. Plain files may be parts of one, beside the file that merges them.
    kept = {id(report) for report in without_parts([each.reports[0] for each in shards if not each.sources])}
    shards = [shard for shard in shards if shard.sources or id(shard.reports[0]) in kept]
    refuse_two_formats(shards)
    runs = [_run_of(shard) for shard in shards]
    run = TestRun.merged(runs)
    # A shard with no counts leaves the sum with none, which would hide the others' failures. Then the worst decides.
    deciding = run if run.counts is not None else max(runs, key=_severity)
    verdict, reason = _verdict_and_reason(deciding)
    if verdict is PASS and any(map(_leaves_tests_out, shards)):
        reason = _both(reason, sentence("second_report_not_added"))
    judged_by = run.sources + tuple(source for shard in shards for source in shard.sources)
    cases = _cases(run)
    counted = {"total": TOTAL, "passed": PASSED, "failed": FAILED, "errors": ERROR, "skipped": SKIPPED}
    members: dict[str, object] = {name: run.count(key) for name, key in counted.items()}
    members["unknown"] = run.count(UNKNOWN)
    members["cases"] = None if run.unsure else cases
    members["failing"] = None
    if cases is not None and not run.unsure & {FAILED, ERROR}:
        members["failing"] = [each for each in cases if each["verdict"] is FAIL]
    result = {key: Value(data, run.sources) for key, data in members.items()}
    result["verdict"] = Value(verdict, judged_by)
    result["reason"] = Value(reason.said_in(language), judged_by)
    return Value(result, judged_by)


def is_test_report(text: str) -> bool:
    return REPORT_TYPE.recognises(Value(text))


def _run_of(shard: Shard[TestRun]) -> TestRun:
    """One receipt's run, with what its capture knows and its report does not."""
    if not shard.reports:
        lack = shard.missing or sentence("no_report")
        run_error = sentence("failed_and_lacking", failure=shard.failure, lack=lack) if shard.failure else None
        return TestRun(None, shard.sources, run_error=run_error, doubt=lack)
    run = TestRun.merged(without_parts(shard.reports))
    if run.unsure:
        _settle_counts(run, shard)
    if any(map(_names_no_test, shard.copied)):
        # Two files of bare `ok` lines may be one run saved twice, or two runs that went alike.
        run.unsure |= {TOTAL, *(status for report in shard.copied for status in +(report.counts or Counter()))}
    run.doubt = run.doubt or shard.missing
    run.run_error = shard.stopped or run.run_error
    if not run.failures and not run.run_error:
        any_passed = bool(run.counts and run.counts[PASSED])
        found_no_tests = shard.exit == _NO_TESTS_EXIT and not any_passed
        if shard.failure and not found_no_tests:
            run.run_error = sentence("failed_without_test", failure=shard.failure)
        elif any(other.is_failed for other in _second_reports(shard)):
            run.run_error = sentence("second_report_fails")
        else:
            _check_output(run, shard)
    return run


def _names_no_test(run: TestRun) -> bool:
    return bool(run.named) and not any(each["name"] for each in run.named)


def _settle_counts(run: TestRun, shard: Shard[TestRun]) -> None:
    """Takes the counts that `run` leaves open from another report of it, if that agrees on all the rest."""
    settled = {TOTAL, PASSED, FAILED, ERROR, SKIPPED, UNKNOWN} - run.unsure
    if TOTAL not in settled:
        return
    for other in shard.others + REPORT_TYPE.in_output(shard):
        if not other.unsure and all(other.count(key) == run.count(key) for key in settled):
            run.counts, run.doubt, run.unsure = other.counts, other.doubt, set()
            run.sources += other.sources
            return


def _check_output(run: TestRun, shard: Shard[TestRun]) -> None:
    """Keeps a green report from passing if the output shows a failure, as it may after `a; b` or `a | tee`."""
    for other in REPORT_TYPE.in_output(shard):
        if other.failures:
            run.run_error = sentence("output_fails")
            shard.sources += other.sources
            return
        if other.run_error and other.run_error != NO_PLAN and not run.doubt:
            run.doubt = sentence("output_disagrees", reason=other.run_error)
            shard.sources += other.sources
    for document in shard.documents + shard.output:
        if not run.doubt and (offset := find_failure(document.text)) is not None:
            run.doubt = sentence("uncounted_failure")
            shard.sources += document.at_offset(offset)


def _second_reports(shard: Shard[TestRun]) -> list[TestRun]:
    """The reports in other formats. TAP with no plan and no failure is left out: a test may just print `ok 1`."""
    return [other for other in shard.others if other.failures or other.run_error != NO_PLAN]


def _leaves_tests_out(shard: Shard[TestRun]) -> bool:
    """Whether a second report counts another number of tests, as when `make test` runs two tools.

    That cannot be told from one run that is reported in two formats, so the counts are not added.
    """
    total = sum(report.counts.total() for report in without_parts(shard.reports) if report.counts)
    return any(other.counts and other.counts.total() != total for other in _second_reports(shard))


def _severity(run: TestRun) -> tuple[bool, bool]:
    """A sort key: a failed run is worst, and then one with no counts."""
    return run.is_failed, run.counts is None


def _verdict_and_reason(run: TestRun) -> tuple[Verdict, Sentence]:
    counts = run.counts or Counter()
    problems = []
    if counts[FAILED]:
        problems.append(sentence("tests_failed", count=counts[FAILED]))
    if counts[ERROR] and ERROR in run.unsure:
        problems.append(sentence("some_error"))
    elif counts[ERROR]:
        problems.append(sentence("errors", count=counts[ERROR]))
    if run.run_error:
        problems.append(run.run_error)
    if problems:
        return FAIL, reduce(_both, problems)
    if run.doubt:
        return GAP, run.doubt
    if counts[UNKNOWN]:
        return GAP, sentence("unknown_results", count=counts[UNKNOWN])
    if not counts[PASSED] and PASSED in run.unsure:
        return GAP, sentence("unknown_passes")
    if not counts[PASSED]:
        return GAP, sentence("all_skipped") if counts[SKIPPED] else sentence("no_test_ran")
    return PASS, sentence("tests_passed")


def _both(first: Sentence, second: Sentence) -> Sentence:
    return sentence("both_reasons", first=first, second=second)


def _cases(run: TestRun) -> list[Case] | None:
    """One entry for each test counted, so that counting them gives the same figures. An unknown name is GAP."""
    if run.counts is None:
        return None
    if run.counts.total() > MAX_TESTS:
        path = run.sources[0].receipt if run.sources else None
        raise EvidenceError("limit", f"the report counts more than the limit of {MAX_TESTS:,} tests", path)
    named = Counter([each["status"] for each in run.named])
    # Where more tests are named than counted, some names are wrong and nothing tells which. All of them are dropped.
    overnamed = named - run.counts
    cases = [each for each in run.named if each["status"] not in overnamed] if overnamed else run.named
    for status, count in run.counts.items():
        nameless = count if status in overnamed else count - named[status]
        cases += [case(None, status)] * nameless
    return cases
