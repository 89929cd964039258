"""pytest's summary counts a test whose teardown failed twice: as an error, and as whatever it was before."""

import re
from collections import Counter
from collections.abc import Collection

from evicard.reports.tests.run import ERROR, FAILED, PASSED, SKIPPED, TOTAL

# An error takes the place of a pass or a skip. After a failure or a setup error, it is the error that is dropped.
_MARKS_BEFORE = {PASSED: "[.X]", SKIPPED: "[sx]", ERROR: "[FE]"}


def fold(
    counts: Counter[str],
    errored: list[str],
    failing: Collection[str],
    headings: list[tuple[str, str]],
    marks: str,
    tests: int | None,
) -> set[str]:
    """Takes the second results out of `counts`, and returns the counts that the output leaves open.

    `errored` and `failing` are the tests in the short summary, `headings` the phase and title of each traceback,
    `marks` the progress line and `tests` the number that ran. Options can hide each, so each only narrows the bounds.
    """
    results, failures, errors = counts.total(), counts[FAILED], counts[ERROR]
    least = dict.fromkeys(_MARKS_BEFORE, 0)
    most = {PASSED: counts[PASSED], SKIPPED: counts[SKIPPED], ERROR: failures + errors // 2}
    if marks.count("E") == errors:
        most = {status: len(re.findall(f"{mark}(?=E)", marks)) for status, mark in _MARKS_BEFORE.items()}

    teardown_titles = [title for phase, title in headings if "teardown" in phase]
    has_headings = sum(bool(phase) for phase, _ in headings) >= errors
    earlier_titles = [title for phase, title in headings if "teardown" not in phase]
    if len(errored) == errors and len(failing) >= failures:
        least[ERROR] = most[ERROR] = errors - len({*errored} - {*failing})
    elif has_headings and len(earlier_titles) + len(teardown_titles) >= errors + failures:
        least[ERROR] = most[ERROR] = sum(title in earlier_titles for title in teardown_titles)

    if has_headings:
        fewest_teardowns = most_teardowns = len(teardown_titles)
    elif tests is not None:
        fewest_teardowns = most_teardowns = min(errors, max(0, results - tests))
    else:
        modules = sum("::" not in name for name in errored)  # A module that does not load has no teardown.
        fewest_teardowns, most_teardowns = least[ERROR], min(errors - modules, sum(most.values()))

    unsure = set() if fewest_teardowns == most_teardowns else {TOTAL}
    for status in _MARKS_BEFORE:
        low = max(least[status], fewest_teardowns - sum(most.values()) + most[status])
        high = min(most[status], most_teardowns - sum(least.values()) + least[status])
        counts[status] -= min(low, high)
        if low < high:
            unsure.add(status)
    # Second results that cannot be placed still come off the total. The counts that they are taken from are GAP.
    for status in _MARKS_BEFORE:
        if status in unsure:
            kept = 1 if status == ERROR and not failures else 0
            counts[status] -= max(0, min(counts[status] - kept, counts.total() - (results - fewest_teardowns)))
    return unsure
