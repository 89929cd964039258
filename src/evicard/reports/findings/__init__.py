"""`findings(r)`: what a linter or scanner found, and whether the scan was complete. A broken scan is never clean."""

from collections import Counter
from collections.abc import Hashable
from pathlib import PureWindowsPath

from evicard.base.language import ENGLISH, Language, Sentence, sentence
from evicard.reports.findings.scan import Scan
from evicard.reports.gathering import ReportType, Shard
from evicard.reports.signs import any_text, empty_list, keys, reader, root
from evicard.values.model import FAIL, GAP, PASS, Value
from evicard.values.scope import Attached

REPORT_TYPE = ReportType(
    "findings",
    "SARIF, ruff --output-format=json, mypy --output=json, bandit --format=json, "
    "eslint --format=json, pyright --outputjson, Checkstyle XML",
    [
        reader("findings.sarif", keys("version", "runs")),
        reader("findings.ruff", keys("code", "filename"), empty_list),
        reader("findings.mypy", keys("file", "severity"), empty_list, any_text),
        reader("findings.bandit", keys("generated_at", "metrics")),
        reader("findings.eslint", keys("filePath", "messages"), keys("results", "metadata")),
        reader("findings.pyright", keys("generalDiagnostics")),
        reader("findings.checkstyle", root("checkstyle")),
    ],
)


def read_findings(r: Value, attached: Attached, language: Language = ENGLISH) -> Value:
    shards = REPORT_TYPE.shards(r, attached)
    scans = [scan for shard in shards for scan in shard.reports + shard.others]
    results = [result for scan in _without_second_formats(shards) for result in scan.results]
    levels = Counter(result["level"] for result in results)
    rules = Counter(result["rule"] for result in results)
    figures = {
        "total": len(results),
        "errors": levels["error"],
        "warnings": levels["warning"],
        "notes": levels["note"],
        "results": results,
        "rules": [{"name": rule, "count": count} for rule, count in rules.most_common()],
    }

    incomplete = next(filter(None, map(_why_incomplete, shards)), None)
    if incomplete:
        verdict, reason = GAP, sentence("scan_incomplete", reason=incomplete)
    elif undecided := sum(scan.undecided for scan in scans):
        verdict, reason = GAP, sentence("scan_undecided", count=undecided)
    else:
        verdict, reason = PASS, sentence("scan_findings", count=len(results))
    if any(map(_fails, scans)) or any(shard.failure for shard in shards):
        verdict = FAIL
    judgement = {"complete": incomplete is None, "verdict": verdict, "reason": reason.said_in(language)}

    # The figures rest on the reports. The judgement also rests on how each captured command ended.
    sources = tuple(source for scan in scans for source in scan.sources)
    judged_by = sources + tuple(source for shard in shards for source in shard.sources)
    all_reported = all(shard.reports for shard in shards)
    members = {key: Value(data if all_reported else None, sources or judged_by) for key, data in figures.items()}
    members |= {key: Value(data, judged_by) for key, data in judgement.items()}
    return Value(members, judged_by)


def _without_second_formats(shards: list[Shard[Scan]]) -> list[Scan]:
    """The scans, less each that lists the same rules at the same places as one in another format.

    Any other scan is another tool's, and leaving it out would hide its findings.
    """
    scans = [pair for shard in shards for pair in zip(shard.formats, shard.reports + shard.others, strict=True)]
    if len({format for format, _ in scans}) < 2:
        return [scan for _, scan in scans]
    first: dict[Hashable, int] = {}
    return [scan for format, scan in scans if first.setdefault(_places(scan), format) == format]


def _places(scan: Scan) -> Hashable:
    """Each format has its own start for a path, and may put the tool's name before a rule."""
    places = Counter(
        (PureWindowsPath(each["path"] or "").name, each["line"], str(each["rule"]).rpartition(".")[2])
        for each in scan.results
    )
    return frozenset(places.items())


def _fails(scan: Scan) -> bool:
    return any(result["level"] != "note" for result in scan.results)


def _why_incomplete(shard: Shard[Scan]) -> Sentence | None:
    scans = shard.reports + shard.others
    for scan in scans:
        if scan.incomplete:
            return scan.incomplete
    if shard.missing:
        return shard.missing
    if not any(map(_fails, scans)) and any(_fails(scan) or scan.incomplete for scan in REPORT_TYPE.in_output(shard)):
        return sentence("scan_output_disagrees")
    exit_means_findings = not shard.stopped and any(scan.results and shard.exit in scan.exits for scan in scans)
    return None if exit_means_findings else shard.failure
