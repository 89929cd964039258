"""`coverage(r)`: lines or statements covered. 0 of 0 is GAP, and less than all never shows as 100."""

from fractions import Fraction
from pathlib import PureWindowsPath
from typing import Any

from evicard.base.findings import EvidenceError
from evicard.reports.coverage.measure import Coverage, Ratio, sum_of
from evicard.reports.gathering import ReportType, Shard
from evicard.reports.signs import child, entry_with, keys, reader, root, words
from evicard.values.guards import Guards
from evicard.values.model import Formatted, Value
from evicard.values.quantities import bare_quantity
from evicard.values.rounding import rounded
from evicard.values.scope import Attached
from evicard.values.units import PERCENT

REPORT_TYPE = ReportType(
    "coverage",
    "coverage.py JSON or text, Cobertura, JaCoCo or Clover XML, LCOV, a Go cover profile, "
    "or Istanbul's json, json-summary or text-summary (its table of percentages has no counts)",
    [
        reader("coverage.coveragepy", keys("totals"), function="read_json"),
        reader("coverage.cobertura", root("coverage")),
        reader("coverage.lcov", words("SF:", "KF:")),
        reader("coverage.istanbul", keys("total"), function="read_summary"),
        reader("coverage.istanbul", entry_with("statementMap", "data"), function="read_final"),
        reader("coverage.jacoco", root("report")),
        reader("coverage.clover", child("project")),
        reader("coverage.goprofile", words("mode: ")),
        reader("coverage.coveragepy", words("Stmts"), function="read_text"),
        reader("coverage.istanbul", words("Branches "), function="read_text"),
    ],
)


def read_coverage(r: Value, attached: Attached, guards: Guards | None = None) -> Value:
    """`guards` are those of the card that shows the percentages."""
    guards = guards or Guards()
    path = r.sources[0].receipt if r.sources else None
    shards = REPORT_TYPE.shards(r, attached)
    if len(shards) > 1 or len(shards[0].reports) > 1 or _measures_two_things(shards[0]):
        message = "coverage reports cannot be added up, because they may cover the same lines"
        raise EvidenceError("report", message, path, fix="merge them with the tool that wrote them, or name one")
    (shard,) = shards
    report = shard.reports[0] if shard.reports else Coverage(Ratio(), Ratio(), None, shard.sources)
    for covered, total in (report.lines, report.branches, *(report.files or {}).values()):
        if covered is not None and total is not None and not 0 <= covered <= total:
            raise EvidenceError("report", f"the report says that {covered} of {total} are covered", path)
    figures = {
        **_figures(report.lines, guards),
        "unit": report.unit if shard.reports else None,
        "branches": _figures(report.branches, guards),
        "files": _files(report, guards),
    }
    members = {key: Value(data, report.sources) for key, data in figures.items()}
    members["complete"] = Value(not (shard.failure or shard.missing), report.sources + shard.sources)
    return Value(members, report.sources)


def _measures_two_things(shard: Shard[Coverage]) -> bool:
    """Whether a report in a second format shares no file with the first. It is then no copy, but another tool's."""
    if not shard.others:
        return False
    first, *others = (
        {PureWindowsPath(name).name for name in each.files or ()} for each in shard.reports + shard.others
    )
    return any(first and other and first.isdisjoint(other) for other in others)


def _files(report: Coverage, guards: Guards) -> list[dict[str, Any]] | None:
    """The figures of each file, or GAP if they do not add up to the total, as when the report skips covered files."""
    if report.files is None or sum_of(list(report.files.values())) != report.lines:
        return None
    return [{"name": name, **_figures(ratio, guards)} for name, ratio in report.files.items()]


def _figures(ratio: Ratio, guards: Guards) -> dict[str, Any]:
    covered, total = ratio
    missed = percent = None
    if covered is not None and total is not None:
        missed = total - covered
        percent = _percentage(Fraction(100 * covered, total), guards) if total else None
    return {"covered": covered, "total": total, "missed": missed, "percent": percent}


def _percentage(share: Fraction, guards: Guards) -> Formatted:
    """To two decimals, or to more where those would cross a limit that the card compares it with."""
    return bare_quantity(rounded(share, 2, guards.on(share)), PERCENT)
