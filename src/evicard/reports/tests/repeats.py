"""One run in several files: as a merged report beside its parts, or in two formats. Neither is added up."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from itertools import combinations

from evicard.base.findings import EvidenceError
from evicard.reports.gathering import Shard
from evicard.reports.tests.run import TOTAL, TestRun

_WORD = re.compile(r"[^\W_]+")


def without_parts(reports: list[TestRun]) -> list[TestRun]:
    """The reports, less those whose suites are all in another, as Ant's TESTS-TestSuites.xml holds its TEST-*.xml."""
    holder: dict[Hashable, TestRun] = {}
    parts = set()
    for report in sorted(reports, key=lambda each: -len(each.suite_runs)):
        holders = [holder[suite] for suite in report.suite_runs if suite in holder]
        is_repeat = bool(holders) and len(holders) == len(report.suite_runs)
        # A failure is never dropped with a part, unless the file that holds the part shows one too.
        if is_repeat and (not report.is_failed or any(each.is_failed for each in holders)):
            parts.add(id(report))
        elif holders:
            report.unsure |= {TOTAL, *+(report.counts or Counter())}
        holder |= dict.fromkeys(report.suite_runs - holder.keys(), report)
    return [report for report in reports if id(report) not in parts]


def drop_testng_copies(shard: Shard[TestRun]) -> None:
    """Where TestNG's own report is attached too, leaves out the JUnit files in which TestNG repeats it."""
    if originals := [other for other in shard.others if other.by_testng]:
        shard.reports = [report for report in shard.reports if not report.by_testng]
        if not shard.reports:
            shard.reports, shard.others = originals, [other for other in shard.others if not other.by_testng]


def refuse_two_formats(shards: Sequence[Shard[TestRun]]) -> None:
    """Raises where a list holds what may be one run in two formats, as a glob over a folder of reports does.

    A file is compared with each of another format, and so is the sum of its format: one may have a file for each class.
    """
    by_format: dict[int, list[Shard[TestRun]]] = defaultdict(list)
    for shard in shards:
        if shard.reports:
            by_format[shard.formats[0]].append(shard)
    if len(by_format) < 2:
        return
    by_total: dict[int, list[tuple[Shard[TestRun], TestRun]]] = defaultdict(list)
    for group in by_format.values():
        parts = [[shard] for shard in group]
        if len(group) > 1:
            parts.append(group)
        for part in parts:
            run = TestRun.merged([report for shard in part for report in shard.reports])
            if run.counts:
                by_total[run.counts.total()].append((part[0], run))
    for total, alike in by_total.items():
        for (first, first_run), (second, second_run) in combinations(alike, 2):
            are_captures = first.sources and second.sources  # Each capture is a run of its own.
            is_one_format = first.formats[0] == second.formats[0]
            if total and not is_one_format and not are_captures and _are_alike(first_run, second_run):
                path, other = (next((each.receipt for each in run.sources), None) for run in (first_run, second_run))
                message = f"this report and {other} may be one run in two formats, so their tests are not added up"
                fix = "name the files of one format; if they are two runs, write tests(a).passed + tests(b).passed"
                raise EvidenceError("report", message, path, fix=fix)


def _are_alike(first: TestRun, second: TestRun) -> bool:
    """Whether two runs of one size have the same tests. If only one names them all, their counts must do."""
    names = [_last_words(run) for run in (first, second)]
    if None not in names:
        return names[0] == names[1]
    return names != [None, None] and first.counts == second.counts


def _last_words(run: TestRun) -> Counter[str] | None:
    """How the names end, since each format puts its own path before them. None if a test has no name."""
    names = [each["name"] for each in run.named if each["name"]]
    if run.counts is None or len(names) != run.counts.total():
        return None
    return Counter("".join(_WORD.findall(name)[-1:]).casefold() for name in names)
