"""Holds the tests that a report lists to the totals that it states, for tools that list every test."""

from collections import Counter

from evicard.base.language import sentence
from evicard.reports.tests.run import FAILED, PASSED, SKIPPED, UNKNOWN, TestRun


def apply_totals(
    run: TestRun, total: int | None, passed: int | None, failures: int | None, skipped: int | None = None
) -> None:
    """Adds the tests that only the totals count, and keeps a run from passing if they contradict its list.

    None is a total that the report does not state. An unlisted test is never a pass, since the list has lost something.
    """
    counts = run.counts = run.counts or Counter()
    unlisted = (total or 0) - counts.total()
    for status, surplus in ((FAILED, (failures or 0) - run.failures), (SKIPPED, (skipped or 0) - counts[SKIPPED])):
        added = max(0, min(surplus, unlisted))
        counts[status] += added
        unlisted -= added
    counts[UNKNOWN] += max(0, unlisted)

    if failures and not run.failures:
        run.run_error = run.run_error or sentence("header_failure")
    # Totals that leave some of the listed tests out say nothing against those.
    if passed is not None and passed - min(0, unlisted) < counts[PASSED]:
        run.unsure |= {PASSED, SKIPPED}
        run.doubt = run.doubt or sentence("header_passes")
